//! A camera as the parameters that a solver moves.

use nalgebra::{Matrix3, Vector3};
use tabletop::Point;

use super::SurveyError;
use crate::lens::USUAL_FOCAL;
use crate::{Camera, Homography, Lens, LensSigmas, PictureSize, Pixel};

/// Rotation (3), translation (3), log of focal length, aspect, centre (2, in picture diagonals), k1 and k2.
pub(super) const COUNT: usize = 12;
pub(super) const LOG_FOCAL: usize = 6;

/// The priors on a lens from a lens file, and on a webcam with none. Tangential distortion is not fitted here.
const CALIBRATED_LENS: LensSigmas =
    LensSigmas { log_focal: 0.003, aspect: 0.0003, centre: 0.0007, k1: 0.002, k2: 0.001, tangential: 0.0 };
const UNKNOWN_LENS: LensSigmas =
    LensSigmas { log_focal: 0.4, aspect: 0.002, centre: 0.012, k1: 0.15, k2: 0.08, tangential: 0.0 };
/// The priors on the pose are all but flat: radians, and multiples of one inch more than the camera's distance from
/// the origin.
const ROTATION_SIGMA: f64 = 3.0;
const TRANSLATION_SIGMA: f64 = 10.0;

/// A first guess at a camera, from which the parameters are steps.
#[derive(Clone)]
pub(super) struct CameraParameters {
    pub(super) start: Camera,
    pub(super) calibrated: bool,
}

/// The given lens fitted to the picture, or else a usual webcam's.
pub(super) fn starting_lens(lens: Option<&Lens>, size: PictureSize) -> Result<Lens, SurveyError> {
    Ok(lens.map_or_else(|| Ok(Lens::pinhole(USUAL_FOCAL * size.diagonal(), size)), |lens| lens.fitted_to(size))?)
}

/// The homography from the table to the rays of `lens`.
pub(super) fn table_to_rays(lens: &Lens, pairs: impl IntoIterator<Item = (Point, Pixel)>) -> Option<Homography> {
    let pairs = pairs.into_iter().filter_map(|(point, pixel)| Some(([point.x.0, point.y.0], lens.ray(pixel)?)));
    Homography::fit(&pairs.collect::<Vec<_>>())
}

impl CameraParameters {
    /// Decomposes a homography into the pose behind `lens` that comes nearest to it around `middle`.
    pub(super) fn from_homography(homography: Homography, middle: Point, lens: Lens, calibrated: bool) -> Option<Self> {
        let (h, middle) = (homography.matrix(), Vector3::new(middle.x.0, middle.y.0, 0.0));
        let seen = h * (middle + Vector3::z());
        let scale = seen.z.signum() / (h.column(0).norm() * h.column(1).norm()).sqrt();
        let (x, y) = ((h.column(0) * scale).try_normalize(0.0)?, (h.column(1) * scale).try_normalize(0.0)?);
        // The nearest pair of axes at right angles lies evenly about the two's bisector.
        let (between, across) = ((x + y).try_normalize(1e-9)?, (x - y).try_normalize(1e-9)?);
        let (x, y) = ((between + across).normalize(), (between - across).normalize());
        let rotation = Matrix3::from_columns(&[x, y, x.cross(&y)]);
        let at = middle - rotation.transpose() * seen * scale;
        Some(Self { start: Camera::new(lens, rotation.transpose().into(), Point::new(at.x, at.y, at.z)), calibrated })
    }

    pub(super) fn lens_sigmas(&self) -> LensSigmas {
        if self.calibrated { CALIBRATED_LENS } else { UNKNOWN_LENS }
    }

    /// Each parameter's prior standard deviation.
    pub(super) fn prior_sigmas(&self, lens: LensSigmas) -> Vec<f64> {
        let far = TRANSLATION_SIGMA * self.start.position().distance(Point::default()).0 + TRANSLATION_SIGMA;
        [ROTATION_SIGMA; 3].into_iter().chain([far; 3]).chain(lens.to_array()).take(COUNT).collect()
    }

    /// The camera at these parameters. Its lens is unchecked: see [`Self::finished`].
    pub(super) fn camera(&self, values: &[f64]) -> Camera {
        let [turn, shift, [zoom, aspect, x], [y, k1, k2]] =
            [0, 3, 6, 9].map(|i| [values[i], values[i + 1], values[i + 2]]);
        let (lens, diagonal) = (self.start.lens(), self.start.size().diagonal());
        let focal = [lens.focal()[0] * zoom.exp(), lens.focal()[1] * (zoom + aspect).exp()];
        let centre = Pixel::new(lens.centre().x + x * diagonal, lens.centre().y + y * diagonal);
        let mut distortion = lens.distortion().to_vec();
        distortion[0] += k1;
        // Real barrel lenses have k2 near k1 squared, which also keeps the model from folding in the corners.
        distortion[1] += k2 + if self.calibrated { 0.0 } else { k1.min(0.0).powi(2) };
        // The camera turns about the spot that it looks at, and backs away as it zooms. That keeps the picture much the
        // same, which makes the problem more nearly linear.
        let mut posed = self.start.nudged(turn, [0.0; 3]);
        let (ahead, depth) = (posed.rotation()[2], self.start.axis_depth());
        let (was_ahead, back) = (self.start.rotation()[2], depth * zoom.exp());
        posed = posed.nudged([0.0; 3], std::array::from_fn(|i| shift[i] + was_ahead[i] * depth - ahead[i] * back));
        posed.with_lens(Lens::unchecked(lens.size(), focal, centre, &distortion))
    }

    /// The camera at these parameters, fit for use.
    pub(super) fn finished(&self, values: &[f64]) -> Camera {
        let camera = self.camera(values);
        camera.with_lens(camera.lens().clone().limited_to_fold())
    }
}

/// Where `point` appears, even beyond the lens's fold. Not a number if it is behind the camera.
pub(super) fn project(camera: &Camera, point: Point) -> Pixel {
    let [x, y, z] = camera.to_camera_frame(point);
    if z > 0.0 { camera.lens().project_unchecked([x / z, y / z]) } else { Pixel::new(f64::NAN, f64::NAN) }
}
