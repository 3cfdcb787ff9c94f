//! What is believed of a camera before looking. Every number is a standard deviation or a probability.

use super::camera_model::{
    BARREL, CENTRE, COUNT, CameraModel, EDGE_BIAS, LOG_ASPECT, LOG_FOCAL, MOUSTACHE, RIPPLE, ROTATION, TANGENTIAL,
    TRANSLATION,
};
use super::hypotheses::{Doubt, Hypothesis, Prior};
use crate::PictureSize;

/// A prior on a lens, in the units of its parameters. Wider ones suit odd lenses, but let the lens absorb other errors.
#[derive(Clone, Copy)]
struct LensSigmas {
    log_focal: f64,
    log_aspect: f64,
    centre: f64,
    barrel: f64,
    moustache: f64,
    ripple: f64,
    tangential: f64,
}

/// A webcam or a phone with no lens file. Their makers leave little barrel distortion.
const USUAL_LENS: LensSigmas = LensSigmas {
    log_focal: 0.35,
    log_aspect: 0.0003,
    centre: 0.011,
    barrel: 0.03,
    moustache: 0.03,
    ripple: 0.006,
    tangential: 0.0007,
};
/// The barrel distortion of a wide-angle lens, and how common those are.
const WIDE_ANGLE_BARREL: Prior = Prior { index: BARREL, mean: 0.15, sigma: 0.15 };
const WIDE_ANGLE_CHANCE: f64 = 0.25;
/// The principal point of a picture that was cropped off centre.
const CROPPED_CENTRE: f64 = 0.17;
/// The chance of that for a picture of a shape that cameras give, and for any other.
const CROPPED_CHANCE: f64 = 0.02;
const ODD_SHAPE_CROPPED_CHANCE: f64 = 0.7;
/// Those shapes, as the longer side over the shorter, and how near one a picture must be, as a share.
const CAMERA_SHAPES: [f64; 5] = [5.0 / 4.0, 4.0 / 3.0, 3.0 / 2.0, 16.0 / 10.0, 16.0 / 9.0];
const SHAPE_TOLERANCE: f64 = 0.01;

/// The errors of a lens file that is up to date, of one that has been refocused or was made carelessly, and of one that
/// is for another camera or zoom, each with its chance.
const LENS_FILES: [(f64, LensSigmas); 3] = [
    (0.65, GOOD_FILE),
    (0.3, LensSigmas { log_focal: 0.02, centre: 0.005, barrel: 0.006, moustache: 0.006, ripple: 0.003, ..GOOD_FILE }),
    (0.05, LensSigmas { barrel: 0.2, moustache: 0.1, ripple: 0.02, centre: 0.03, tangential: 0.01, ..USUAL_LENS }),
];
const GOOD_FILE: LensSigmas = LensSigmas {
    log_focal: 0.003,
    log_aspect: 0.0003,
    centre: 0.001,
    barrel: 0.001,
    moustache: 0.001,
    ripple: 0.0005,
    tangential: 0.0003,
};

/// In pixels. A wider one is harder to tell from the tags' size.
const EDGE_BIAS_SIGMA: f64 = 0.025;
/// In radians. This and the translation's, which is the camera's distance, only damp the steps.
const ROTATION_SIGMA: f64 = 1.0;

impl LensSigmas {
    /// For a camera whose parameters begin at `first`.
    fn priors(self, first: usize) -> [Prior; 9] {
        [
            (LOG_FOCAL, self.log_focal),
            (LOG_ASPECT, self.log_aspect),
            (CENTRE, self.centre),
            (CENTRE + 1, self.centre),
            (BARREL, self.barrel),
            (MOUSTACHE, self.moustache),
            (RIPPLE, self.ripple),
            (TANGENTIAL, self.tangential),
            (TANGENTIAL + 1, self.tangential),
        ]
        .map(|(index, sigma)| Prior::within(first + index, sigma))
    }
}

/// The usual prior on each parameter of a camera, whose parameters begin at `first`.
pub(super) fn usual(model: &CameraModel, first: usize) -> impl Iterator<Item = Prior> {
    let pose = (ROTATION..TRANSLATION + 3).map(move |index| {
        Prior::within(first + index, if index < TRANSLATION { ROTATION_SIGMA } else { model.camera.axis_depth() })
    });
    let lens = if model.calibrated { GOOD_FILE } else { USUAL_LENS };
    const { assert!(EDGE_BIAS + 1 == COUNT) };
    pose.chain(lens.priors(first)).chain([Prior::within(first + EDGE_BIAS, EDGE_BIAS_SIGMA)])
}

/// The ways that its lens may be unusual.
pub(super) fn doubt(model: &CameraModel, first: usize) -> Doubt {
    if model.calibrated {
        return Doubt::new(LENS_FILES.map(|(chance, sigmas)| Hypothesis::new(chance, sigmas.priors(first))).into());
    }
    let wide = Prior { index: first + BARREL, ..WIDE_ANGLE_BARREL };
    let cropped = if is_camera_shape(model.camera.size()) { CROPPED_CHANCE } else { ODD_SHAPE_CROPPED_CHANCE };
    let off_centre = [CENTRE, CENTRE + 1].map(|index| Prior::within(first + index, CROPPED_CENTRE));
    Doubt::joint(
        &[Hypothesis::new(1.0 - WIDE_ANGLE_CHANCE, []), Hypothesis::new(WIDE_ANGLE_CHANCE, [wide])],
        &[Hypothesis::new(1.0 - cropped, []), Hypothesis::new(cropped, off_centre)],
    )
}

/// Whether this prior on a focal length is that of a lens file that is up to date.
pub(super) fn is_of_good_file(log_focal: Prior) -> bool {
    log_focal.sigma <= GOOD_FILE.log_focal
}

/// Whether this prior on a focal length takes no notice of a lens file.
pub(super) fn is_of_wrong_file(log_focal: Prior) -> bool {
    log_focal.sigma >= USUAL_LENS.log_focal
}

impl CameraModel {
    /// Whether its principal point is further from the middle than a whole picture's is.
    pub(crate) fn is_cropped(&self) -> bool {
        /// In standard deviations of a usual lens.
        const FAR: f64 = 4.0;
        !self.calibrated && self.parameters.fixed_rows::<2>(CENTRE).norm() > FAR * USUAL_LENS.centre
    }
}

fn is_camera_shape(size: PictureSize) -> bool {
    let shape = f64::from(size.width.max(size.height)) / f64::from(size.width.min(size.height));
    CAMERA_SHAPES.iter().any(|usual| (shape / usual - 1.0).abs() < SHAPE_TOLERANCE)
}
