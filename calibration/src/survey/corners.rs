//! A camera from the table's four corners, for play with no anchors.

use tabletop::TableSize;

use super::SurveyError;
use super::parameters::{self, CameraParameters};
use crate::least_squares::solve;
use crate::{Camera, Lens, LensSigmas, PictureSize, Pixel};

/// The standard deviation of a click, in picture diagonals.
const CLICK: f64 = 0.0005;
/// The furthest that a corner may end from its click, in picture diagonals.
const WORST_CLICK: f64 = 0.012;
/// The widest prior on k1 and k2. Four points say nothing of distortion, so it must not soak up a slip of the hand.
const MAX_DISTORTION_SIGMA: f64 = 0.01;

impl Camera {
    /// The camera that sees the table's near-left, near-right, far-right and far-left corners at `corners`.
    /// With no `lens` the focal length is estimated, and distortion is taken to be slight.
    pub fn from_corners(
        corners: [Pixel; 4],
        table: TableSize,
        size: PictureSize,
        lens: Option<&Lens>,
    ) -> Result<Self, SurveyError> {
        check_order(corners)?;
        let start = parameters::starting_lens(lens, size)?;
        let pairs = || table.corners().into_iter().zip(corners);
        let fitted = || {
            let homography = parameters::table_to_rays(&start, pairs())?;
            let model = CameraParameters::from_homography(homography, table.centre(), start.clone(), lens.is_some())?;
            let residuals = |values: &[f64]| {
                let camera = model.camera(values);
                let expected = pairs().map(|(corner, seen)| (parameters::project(&camera, corner), seen));
                expected.flat_map(|(expected, seen)| [expected.x - seen.x, expected.y - seen.y]).collect()
            };
            let usual = model.lens_sigmas();
            let [k1, k2] = [usual.k1, usual.k2].map(|sigma| sigma.min(MAX_DISTORTION_SIGMA));
            let sigmas = model.prior_sigmas(LensSigmas { k1, k2, ..usual });
            let fit = solve(residuals, CLICK * size.diagonal(), &sigmas, vec![0.0; sigmas.len()])?;
            let close = fit.residuals.iter().all(|residual| residual.abs() < WORST_CLICK * size.diagonal());
            let camera = model.finished(&fit.values);
            (close && camera.position().z.0 > 0.0).then_some(camera)
        };
        fitted().ok_or(SurveyError::BadCorners)
    }
}

fn check_order(corners: [Pixel; 4]) -> Result<(), SurveyError> {
    let turns = [0, 1, 2, 3].map(|i| Pixel::twice_area(corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4]));
    if turns.iter().all(|&turn| turn < 0.0) {
        Ok(())
    } else if turns.iter().all(|&turn| turn > 0.0) {
        Err(SurveyError::Mirrored)
    } else {
        Err(SurveyError::BadCorners)
    }
}
