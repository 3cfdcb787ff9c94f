//! Bundle adjustment: fits the camera, the anchors' true places and the pieces together, by Gauss-Newton.
//!
//! Each tag's own pose is marginalised out, which leaves a small Gaussian problem in the camera's [`parameters`]. Its
//! marginal likelihood then chooses the [`noise`] model (empirical Bayes): how far to trust the anchors' places, the
//! print, the lens and the table's flatness.

mod noise;
mod parameters;
mod priors;
mod solution;

use calibration::{Camera, Lens};
use nalgebra::{Matrix6, SMatrix, Vector3, Vector6};
use tabletop::{Inches, Pose};

use self::noise::{NoiseModel, SEARCH_ORDER};
use self::parameters::{
    COMMON_LEVEL, CameraJacobian, Covariance, K1, K2, LOG_PRINT_SCALE, LinearisedCamera, Parameters, lens_parameters,
};
pub(super) use self::priors::PosePrior;
use self::priors::{USUAL_FOCAL, parameter_sigmas};
pub(super) use self::solution::CameraSolution;
use crate::fit::{CornerGaussian, CornerMatrix, HEIGHT, TagPose};
use crate::quad::CornerVector;
use crate::statistics::median;

/// The steps, counted from 0, before which the noise model is chosen. The first must bring the residuals near.
const NOISE_MODEL_STEPS: [usize; 2] = [1, 3];
/// Gauss-Newton takes from this many steps to this many, and stops once no parameter moves by this much.
const MIN_STEPS: usize = 5;
const MAX_STEPS: usize = 8;
const CONVERGED: f64 = 2e-3;
/// A piece is weighted as by Student's t with this many degrees of freedom: one that is far from what was assumed of it
/// is more likely wrong than the camera. Fewer discount it sooner.
const STUDENT_DEGREES: f64 = 4.0;

/// A tag that takes part.
#[derive(Clone, Debug)]
pub(super) struct Observation {
    pub(super) gaussian: CornerGaussian,
    /// Its stated side.
    pub(super) side: Inches,
    pub(super) prior: PosePrior,
    pub(super) pose: TagPose,
}

/// One observation, linearised.
#[derive(Clone, Copy)]
struct Linearised {
    /// Its corners less where they would be at the mean of its pose's prior.
    residual: CornerVector,
    by_parameters: CameraJacobian,
    by_pose: SMatrix<f64, 8, 6>,
    /// Its pose less that mean.
    from_prior: Vector6<f64>,
}

/// One Gauss-Newton step of the parameters.
struct CameraStep {
    change: Parameters,
    covariance: Covariance,
    log_marginal_likelihood: f64,
}

/// The problem: a camera near `start`, behind the `calibrated` lens if there is one.
pub(super) struct Bundle {
    start: Camera,
    /// The parameters at which the lens is just as expected.
    prior_mean: Parameters,
    calibrated: bool,
    parameters: Parameters,
    noise: NoiseModel,
    pub(super) observations: Vec<Observation>,
}

impl Bundle {
    pub(super) fn new(
        start: Camera,
        calibrated: Option<&Lens>,
        print_scale: f64,
        observations: Vec<Observation>,
    ) -> Self {
        let diagonal = start.size().diagonal();
        let usual = Lens::pinhole(USUAL_FOCAL * diagonal, start.size());
        let prior_mean =
            lens_parameters(calibrated.unwrap_or(&usual), diagonal) - lens_parameters(start.lens(), diagonal);
        let on_level = observations.iter().filter(|tag| tag.prior == PosePrior::CommonLevel);
        let level = median(on_level.map(|tag| tag.pose.centre.z as f32));
        let parameters =
            Parameters::ith(LOG_PRINT_SCALE, print_scale.ln()) + Parameters::ith(COMMON_LEVEL, level.into());
        Self { start, prior_mean, calibrated: calibrated.is_some(), parameters, noise: NoiseModel::FIRST, observations }
    }

    /// Solves, and leaves each observation at its most probable pose. `None` if the problem is singular or diverges.
    pub(super) fn solve(&mut self) -> Option<CameraSolution> {
        let mut covariance = Covariance::zeros();
        for round in 0..MAX_STEPS {
            let camera = LinearisedCamera::new(&self.start, &self.parameters)?;
            let rows: Vec<_> = self.observations.iter().map(|tag| self.linearise(tag, &camera)).collect();
            if NOISE_MODEL_STEPS.contains(&round) {
                self.choose_noise(&rows);
            }
            let step = self.camera_step(&rows, self.noise)?;
            for (index, row) in rows.iter().enumerate() {
                if let Some(row) = row
                    && let Some(pose) = self.next_pose(&self.observations[index], row, &step.change)
                {
                    self.observations[index].pose = pose;
                }
            }
            self.parameters += step.change;
            covariance = step.covariance;
            if round + 1 >= MIN_STEPS && step.change.amax() < CONVERGED {
                break;
            }
        }
        let linearised = LinearisedCamera::new(&self.start, &self.parameters)?;
        let solution = CameraSolution {
            camera: linearised.camera.clone(),
            print_scale: self.print_scale(),
            noise: self.noise,
            uncertainty: Some((linearised, covariance)),
        };
        (solution.camera.position().z.0 > 0.0).then_some(solution)
    }

    fn print_scale(&self) -> f64 {
        self.parameters[LOG_PRINT_SCALE].exp()
    }

    fn linearise(&self, tag: &Observation, linearised: &LinearisedCamera) -> Option<Linearised> {
        let (side, level) = (tag.side * self.print_scale(), self.parameters[COMMON_LEVEL]);
        let (quad, by_pose) = tag.pose.linearised(&linearised.camera, side)?;
        // A Jacobian at the fitted pose would bend the camera so as to make the pieces' tilts and heights seem smaller.
        let mut expected = TagPose::level(tag.pose.without_tilt());
        if tag.prior == PosePrior::CommonLevel {
            let at = linearised.camera.locate(quad.diagonal_crossing(), Inches(level))?;
            expected = TagPose::level(Pose { at, ..expected.without_tilt() });
        }
        let mut by_parameters = linearised.jacobian(&expected, side)?;
        let centre = match tag.prior {
            PosePrior::Anchor { pose, .. } => tag.pose.centre - TagPose::level(pose).centre,
            PosePrior::CommonLevel => {
                by_parameters.set_column(COMMON_LEVEL, &by_pose.column(HEIGHT));
                Vector3::new(0.0, 0.0, tag.pose.centre.z - level)
            }
            PosePrior::Free => Vector3::zeros(),
        };
        let from_prior = TagPose { centre, heading: 0.0, tilt: tag.pose.tilt }.to_vector();
        let residual = tag.gaussian.quad.0 - quad.0 + by_pose * from_prior;
        Some(Linearised { residual, by_parameters, by_pose, from_prior })
    }

    fn prior_covariance(&self, tag: &Observation, noise: NoiseModel) -> Matrix6<f64> {
        let sigmas = tag.prior.sigmas(self.start.position().z.0, noise).to_vector();
        Matrix6::from_diagonal(&sigmas.map(|sigma| sigma * sigma))
    }

    /// The covariance of a tag's residual once its pose is marginalised out.
    fn residual_covariance(&self, tag: &Observation, row: &Linearised, noise: NoiseModel) -> Option<CornerMatrix> {
        let own = noise.inflated(&tag.gaussian).covariance()?;
        Some(own + row.by_pose * self.prior_covariance(tag, noise) * row.by_pose.transpose())
    }

    /// Back-substitution: a tag's most probable pose after this `change` of the parameters.
    fn next_pose(&self, tag: &Observation, row: &Linearised, change: &Parameters) -> Option<TagPose> {
        let covariance = self.residual_covariance(tag, row, self.noise)?.cholesky()?;
        let unexplained = covariance.solve(&(row.residual - row.by_parameters * change));
        let rise = Vector6::ith(HEIGHT, if tag.prior == PosePrior::CommonLevel { change[COMMON_LEVEL] } else { 0.0 });
        let from_prior = self.prior_covariance(tag, self.noise) * row.by_pose.tr_mul(&unexplained);
        Some(tag.pose.stepped(from_prior - row.from_prior + rise))
    }

    fn camera_step(&self, rows: &[Option<Linearised>], noise: NoiseModel) -> Option<CameraStep> {
        let prior_sigmas = parameter_sigmas(self.start.position().z.0, self.calibrated, noise);
        let precision = prior_sigmas.map(|sigma| 1.0 / (sigma * sigma));
        let mut to_prior = self.prior_mean - self.parameters;
        if !self.calibrated {
            // Real barrel lenses have k2 near k1 squared.
            to_prior[K2] += (self.parameters[K1] - self.prior_mean[K1]).min(0.0).powi(2);
        }
        let mut normal = Covariance::from_diagonal(&precision);
        let mut gradient = precision.component_mul(&to_prior);
        let mut cost = to_prior.dot(&gradient) - precision.map(f64::ln).sum();
        for (tag, row) in self.observations.iter().zip(rows) {
            let Some(row) = row else { continue };
            let covariance = self.residual_covariance(tag, row, noise)?.cholesky()?;
            let chi_squared = row.residual.dot(&covariance.solve(&row.residual));
            let student = (STUDENT_DEGREES + row.residual.len() as f64) / (STUDENT_DEGREES + chi_squared);
            let weight = if tag.prior.is_anchor() { 1.0 } else { student.min(1.0) };
            let weighted = covariance.solve(&row.by_parameters) * weight;
            normal += row.by_parameters.tr_mul(&weighted);
            gradient += weighted.tr_mul(&row.residual);
            cost += weight * chi_squared + covariance.ln_determinant();
        }
        let normal = normal.cholesky()?;
        let change = normal.solve(&gradient);
        let log_marginal_likelihood = -0.5 * (cost - change.dot(&gradient) + normal.ln_determinant());
        Some(CameraStep { change, covariance: normal.inverse(), log_marginal_likelihood })
    }

    /// Picks the noise model that best explains the anchors, by coordinate ascent.
    fn choose_noise(&mut self, rows: &[Option<Linearised>]) {
        let anchors: Vec<_> = rows
            .iter()
            .zip(&self.observations)
            .map(|(&row, tag)| if tag.prior.is_anchor() { row } else { None })
            .collect();
        for term in SEARCH_ORDER {
            let scored = self.noise.variants(term).into_iter().filter_map(|(noise, log_prior)| {
                Some((noise, log_prior + self.camera_step(&anchors, noise)?.log_marginal_likelihood))
            });
            if let Some((best, _)) = scored.max_by(|(_, a), (_, b)| a.total_cmp(b)) {
                self.noise = best;
            }
        }
    }
}
