//! Least squares with a Gaussian prior on each parameter, and the uncertainty that is left.

use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 60;

/// What is believed of a parameter before anything is measured.
#[derive(Clone, Copy)]
pub(crate) struct Prior {
    pub(crate) mean: f64,
    pub(crate) sigma: f64,
}

impl Prior {
    /// Zero, give or take `sigma`.
    pub(crate) const fn within(sigma: f64) -> Self {
        Self { mean: 0.0, sigma }
    }
}

/// The most probable parameters.
pub(crate) struct Fit {
    pub(crate) values: Vec<f64>,
    pub(crate) covariance: DMatrix<f64>,
    pub(crate) residuals: Vec<f64>,
}

impl Fit {
    /// How far the measurements rather than the prior set parameter `index`, from 0 to 1.
    pub(crate) fn determined(&self, index: usize, prior: Prior) -> f64 {
        (1.0 - self.covariance[(index, index)] / prior.sigma.powi(2)).clamp(0.0, 1.0)
    }
}

pub(crate) fn sum_of_squares(values: &[f64]) -> f64 {
    dot(values, values)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Levenberg-Marquardt from `values`, for residuals with standard deviation `noise`. `None` if they are not finite.
pub(crate) fn solve(
    residuals: impl Fn(&[f64]) -> Vec<f64>,
    noise: f64,
    priors: &[Prior],
    mut values: Vec<f64>,
) -> Option<Fit> {
    let cost = |values: &[f64]| {
        let surprise = values.iter().zip(priors).map(|(value, prior)| ((value - prior.mean) / prior.sigma).powi(2));
        sum_of_squares(&residuals(values)) / (noise * noise) + surprise.sum::<f64>()
    };
    let mut lowest = Some(cost(&values)).filter(|cost| cost.is_finite())?;
    let mut damping = 1e-7;
    let (mut curvature, mut slope) = normal_equations(&residuals, noise, priors, &values);
    for _ in 0..MOST_STEPS {
        let mut damped = curvature.clone();
        damped.set_diagonal(&(curvature.diagonal() * (1.0 + damping)));
        let step = damped.cholesky()?.solve(&slope);
        if step.dot(&slope) < 1e-3 {
            break;
        }
        let trial: Vec<f64> = values.iter().zip(&step).map(|(value, step)| value - step).collect();
        let trial_cost = cost(&trial);
        if trial_cost < lowest {
            (values, lowest, damping) = (trial, trial_cost, damping / 10.0);
            (curvature, slope) = normal_equations(&residuals, noise, priors, &values);
        } else {
            damping *= 10.0;
        }
    }
    Some(Fit { covariance: curvature.cholesky()?.inverse(), residuals: residuals(&values), values })
}

fn normal_equations(
    residuals: &impl Fn(&[f64]) -> Vec<f64>,
    noise: f64,
    priors: &[Prior],
    values: &[f64],
) -> (DMatrix<f64>, DVector<f64>) {
    const NUDGE: f64 = 1e-7;
    let (here, count) = (residuals(values), values.len());
    let column = |index: usize| {
        let mut nudged = values.to_vec();
        nudged[index] += NUDGE;
        residuals(&nudged).iter().zip(&here).map(|(there, here)| (there - here) / (NUDGE * noise)).collect()
    };
    let jacobian: Vec<Vec<f64>> = (0..count).map(column).collect();
    let weight = |index: usize| priors[index].sigma.powi(-2);
    let curvature =
        DMatrix::from_fn(count, count, |i, j| dot(&jacobian[i], &jacobian[j]) + if i == j { weight(i) } else { 0.0 });
    let slope =
        DVector::from_fn(count, |i, _| dot(&jacobian[i], &here) / noise + (values[i] - priors[i].mean) * weight(i));
    (curvature, slope)
}
