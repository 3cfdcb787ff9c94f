//! What is believed of the camera and of each tag before looking.

use calibration::LensSigmas;
use nalgebra::{Vector2, Vector3};
use tabletop::Pose;

use super::noise::NoiseModel;
use super::parameters::Parameters;
use crate::fit::{TILT_SIGMA, TagPose};

/// The mean of the prior on the focal length of a webcam with no lens file, in picture diagonals.
pub(super) const USUAL_FOCAL: f64 = 0.72;
/// The prior on a webcam with no lens file. Wider ones suit odd lenses, but loosen heights.
const UNKNOWN_LENS: LensSigmas =
    LensSigmas { log_focal: 0.35, aspect: 0.0005, centre: 0.012, k1: 0.2, k2: 0.06, tangential: 0.001 };
/// The errors of a lens file that is up to date. [`NoiseModel::lens_file`] multiplies them.
const CALIBRATED_LENS: LensSigmas =
    LensSigmas { log_focal: 0.003, aspect: 0.0003, centre: 0.001, k1: 0.002, k2: 0.002, tangential: 0.0003 };

/// Standard deviations so wide that they only damp the steps: of the camera's rotation and a tag's heading in radians,
/// and of a place that may be anywhere, as a share of the camera's height.
const ROTATION_SIGMA: f64 = 1.0;
const HEADING_SIGMA: f64 = 0.3;
const ANYWHERE_SIGMA: f64 = 0.1;
/// That of a piece's height about the common level, as a share of the camera's height. A narrower one tells more of
/// the lens, and suffers more from uneven bases.
const LEVEL_SIGMA: f64 = 0.0012;
/// That of an anchor's tilt in radians, as a multiple of [`NoiseModel::corner`]: curled paper causes both.
const CURL_RATIO: f64 = 3.0;

/// What is known of a tag's pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PosePrior {
    /// An anchor at about this pose. `extra_sigma` is a further standard deviation of its place, in inches.
    Anchor { pose: Pose, extra_sigma: f64 },
    /// A piece on the level that most share.
    CommonLevel,
    /// A piece at any height.
    Free,
}

impl PosePrior {
    pub(super) fn is_anchor(self) -> bool {
        matches!(self, Self::Anchor { .. })
    }

    /// The standard deviation of each term of the pose, under a camera at `camera_height` inches.
    pub(super) fn sigmas(self, camera_height: f64, noise: NoiseModel) -> TagPose {
        let anywhere = ANYWHERE_SIGMA * camera_height;
        let (place, height, tilt) = match self {
            Self::Anchor { extra_sigma, .. } => {
                (extra_sigma.hypot(noise.anchor_place * camera_height), 0.0, CURL_RATIO * noise.corner)
            }
            Self::CommonLevel => (anywhere, LEVEL_SIGMA * camera_height, TILT_SIGMA),
            Self::Free => (anywhere, anywhere, TILT_SIGMA),
        };
        TagPose { centre: Vector3::new(place, place, height), heading: HEADING_SIGMA, tilt: Vector2::repeat(tilt) }
    }
}

/// The standard deviation of each parameter, for a camera at `camera_height` inches.
pub(super) fn parameter_sigmas(camera_height: f64, calibrated: bool, noise: NoiseModel) -> Parameters {
    let lens = if calibrated {
        CALIBRATED_LENS.to_array().map(|sigma| sigma * noise.lens_file)
    } else {
        UNKNOWN_LENS.to_array()
    };
    let pose = [ROTATION_SIGMA; 3].into_iter().chain([camera_height; 3]);
    Parameters::from_iterator(pose.chain(lens).chain([noise.log_print_scale, ANYWHERE_SIGMA * camera_height]))
}
