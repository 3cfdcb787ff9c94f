//! Least squares, linear and non-linear, with a Gaussian prior on each parameter.

use nalgebra::{DMatrix, DVector, RealField, SMatrix, SVector};

/// Levenberg-Marquardt gives up after this many steps.
const MAX_STEPS: usize = 60;
/// It starts as nearly pure Gauss-Newton. The damping is divided or multiplied by the factor after each step.
const FIRST_DAMPING: f64 = 1e-7;
const DAMPING_FACTOR: f64 = 10.0;
/// It has converged when a step promises to lower chi-squared by less than this.
const CONVERGED_GAIN: f64 = 1e-3;
/// The step of a finite difference, in each parameter's own unit.
pub(crate) const DIFFERENCE_STEP: f64 = 1e-7;

/// The `x` that best solves each weighted equation `(row, value, weight)`, which says that `row · x = value`.
/// `ridge` is the weight that holds each unknown at zero. `None` if the equations leave `x` open.
#[inline]
pub fn linear_least_squares<T: RealField + Copy, const N: usize>(
    ridge: SVector<T, N>,
    equations: impl IntoIterator<Item = (SVector<T, N>, T, T)>,
) -> Option<SVector<T, N>> {
    let mut normal = SMatrix::from_diagonal(&ridge);
    let mut right = SVector::zeros();
    for (row, value, weight) in equations {
        normal += row * (row.transpose() * weight);
        right += row * (value * weight);
    }
    Some(normal.cholesky()?.solve(&right))
}

/// The most probable parameters.
pub(crate) struct Fit {
    pub(crate) values: Vec<f64>,
    pub(crate) covariance: DMatrix<f64>,
    pub(crate) residuals: Vec<f64>,
}

impl Fit {
    /// How far the measurements rather than a prior of `sigma` set parameter `index`, from 0 to 1.
    pub(crate) fn determined(&self, index: usize, sigma: f64) -> f64 {
        (1.0 - self.covariance[(index, index)] / sigma.powi(2)).clamp(0.0, 1.0)
    }
}

pub(crate) fn sum_of_squares(values: &[f64]) -> f64 {
    dot(values, values)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Levenberg-Marquardt from `values`, for residuals with standard deviation `noise`. `None` if they are not finite.
/// Each parameter's prior has a mean of zero and the standard deviation in `prior_sigmas`.
pub(crate) fn solve(
    residuals: impl Fn(&[f64]) -> Vec<f64>,
    noise: f64,
    prior_sigmas: &[f64],
    mut values: Vec<f64>,
) -> Option<Fit> {
    let cost = |values: &[f64]| {
        let prior_costs = values.iter().zip(prior_sigmas).map(|(value, sigma)| (value / sigma).powi(2));
        sum_of_squares(&residuals(values)) / (noise * noise) + prior_costs.sum::<f64>()
    };
    let mut lowest = Some(cost(&values)).filter(|cost| cost.is_finite())?;
    let mut damping = FIRST_DAMPING;
    let (mut hessian, mut gradient) = normal_equations(&residuals, noise, prior_sigmas, &values);
    for _ in 0..MAX_STEPS {
        let mut damped = hessian.clone();
        damped.set_diagonal(&(hessian.diagonal() * (1.0 + damping)));
        let step = damped.cholesky()?.solve(&gradient);
        if step.dot(&gradient) < CONVERGED_GAIN {
            break;
        }
        let trial: Vec<f64> = values.iter().zip(&step).map(|(value, step)| value - step).collect();
        let trial_cost = cost(&trial);
        if trial_cost < lowest {
            values = trial;
            lowest = trial_cost;
            damping /= DAMPING_FACTOR;
            (hessian, gradient) = normal_equations(&residuals, noise, prior_sigmas, &values);
        } else {
            damping *= DAMPING_FACTOR;
        }
    }
    Some(Fit { covariance: hessian.cholesky()?.inverse(), residuals: residuals(&values), values })
}

/// The Gauss-Newton Hessian and the gradient of half the cost.
fn normal_equations(
    residuals: &impl Fn(&[f64]) -> Vec<f64>,
    noise: f64,
    prior_sigmas: &[f64],
    values: &[f64],
) -> (DMatrix<f64>, DVector<f64>) {
    let (here, count) = (residuals(values), values.len());
    let column = |index: usize| {
        let mut nudged = values.to_vec();
        nudged[index] += DIFFERENCE_STEP;
        residuals(&nudged).iter().zip(&here).map(|(there, here)| (there - here) / (DIFFERENCE_STEP * noise)).collect()
    };
    let jacobian: Vec<Vec<f64>> = (0..count).map(column).collect();
    let weight = |index: usize| prior_sigmas[index].powi(-2);
    let hessian =
        DMatrix::from_fn(count, count, |i, j| dot(&jacobian[i], &jacobian[j]) + if i == j { weight(i) } else { 0.0 });
    let gradient = DVector::from_fn(count, |i, _| dot(&jacobian[i], &here) / noise + values[i] * weight(i));
    (hessian, gradient)
}
