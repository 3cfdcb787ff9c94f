//! A camera from the table's four corners, for play with no anchors.

use tabletop::TableSize;

use super::SurveyError;
use super::rig::{self, Rig};
use crate::least_squares::solve;
use crate::{Camera, Lens, PictureSize, Pixel};

/// The standard deviation of a click, in picture diagonals.
const CLICK: f64 = 0.0005;
/// The furthest that a corner may end from its click, in picture diagonals.
const WORST_CLICK: f64 = 0.012;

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
        let start = rig::starting_lens(lens, size)?;
        let pairs = || table.corners().into_iter().zip(corners);
        let fitted = || {
            let rig =
                Rig::from_mapping(rig::table_to_rays(&start, pairs())?, table.centre(), start.clone(), lens.is_some())?;
            let misses = |values: &[f64]| {
                let camera = rig.camera(values);
                let expected = pairs().map(|(corner, seen)| (rig::project(&camera, corner), seen));
                expected.flat_map(|(expected, seen)| [expected.x - seen.x, expected.y - seen.y]).collect()
            };
            let mut priors = rig.priors();
            // Four points say nothing of distortion, so it must not soak up a slip of the hand.
            priors.iter_mut().rev().take(2).for_each(|prior| prior.sigma = prior.sigma.min(0.01));
            let fit = solve(misses, CLICK * size.diagonal(), &priors, vec![0.0; priors.len()])?;
            let close = fit.residuals.iter().all(|miss| miss.abs() < WORST_CLICK * size.diagonal());
            Some(rig.finished(&fit.values)).filter(|camera| close && camera.position().z.0 > 0.0)
        };
        fitted().ok_or(SurveyError::BadCorners)
    }
}

fn check_order(corners: [Pixel; 4]) -> Result<(), SurveyError> {
    let turns = [0, 1, 2, 3].map(|i| {
        let [a, b, c] = [0, 1, 2].map(|step| corners[(i + step) % 4]);
        (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x)
    });
    if turns.iter().all(|&turn| turn < 0.0) {
        Ok(())
    } else if turns.iter().all(|&turn| turn > 0.0) {
        Err(SurveyError::Mirrored)
    } else {
        Err(SurveyError::BadCorners)
    }
}
