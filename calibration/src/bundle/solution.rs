//! The outcome of a bundle adjustment, through which any tag can be placed.

use nalgebra::DMatrix;
use tabletop::Inches;

use super::camera_model::{CameraModel, LinearisedCamera};
use super::hypotheses::NormalEquations;
use super::tag_block::TagBlock;
use super::{Bundle, Print, Shared};
use crate::PoseEstimate;
use crate::tag_pose::{HEIGHT, error_of};

/// A tag is fitted for at least and at most this many steps, and until one is below this many inches and radians.
const MIN_STEPS: usize = 3;
const MAX_STEPS: usize = 16;
const CONVERGED: f64 = 2e-3;
/// The factor on the cameras' covariance for the spreads' being estimates themselves, with heavy tails.
const UNSURE_SPREADS: f64 = 1.6;

/// The cameras and the print, with their joint covariance.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    cameras: Vec<LinearisedCamera>,
    shared: Shared,
    covariance: DMatrix<f64>,
    /// What is added to that by hypotheses that the pictures could not rule out.
    rival_covariance: DMatrix<f64>,
}

impl Solution {
    pub(super) fn new(bundle: &Bundle, covariance: DMatrix<f64>, rival_covariance: DMatrix<f64>) -> Self {
        let (cameras, shared) = (bundle.cameras.clone(), bundle.shared.clone());
        Self { cameras, shared, covariance, rival_covariance }
    }

    pub(crate) fn model(&self, camera: usize) -> Option<&CameraModel> {
        Some(&self.cameras.get(camera)?.model)
    }

    pub(crate) fn print(&self) -> &Print {
        &self.shared.print
    }

    /// Fits a `tag` through the cameras as they are. Its covariance allows for all that is unsure about them.
    pub(crate) fn locate(&self, mut tag: TagBlock) -> Option<PoseEstimate> {
        let mut steps = 0;
        loop {
            steps += 1;
            let solution = tag.solve(&self.cameras, &self.shared)?;
            if steps == MAX_STEPS || (steps >= MIN_STEPS && solution.step.amax() < CONVERGED) {
                let mut equations = NormalEquations::zeros(self.covariance.nrows());
                let following = tag.eliminate(&solution, &self.cameras, &mut equations)?;
                let following = following.fixed_rows::<6>(0);
                let own = solution.covariance.fixed_view::<6, 6>(0, 0).into_owned();
                let covariance = own + following * &self.covariance * following.transpose() * UNSURE_SPREADS;
                let line_of_sight = own.column(HEIGHT) / own[(HEIGHT, HEIGHT)];
                let of_centre = following.fixed_rows::<3>(0);
                let doubt = error_of(&(of_centre * &self.rival_covariance * of_centre.transpose()));
                let shared_height_sigma = Inches((covariance[(HEIGHT, HEIGHT)] - own[(HEIGHT, HEIGHT)]).sqrt());
                return Some(PoseEstimate { pose: tag.pose(), covariance, line_of_sight, shared_height_sigma, doubt });
            }
            tag.step(&solution.step);
            let deviations = tag.deviations(&solution, &solution.covariance.diagonal(), &self.shared);
            tag.reweigh(deviations, &self.cameras, &self.shared);
        }
    }
}
