//! Bayesian model selection among Gaussian priors.
//!
//! A lens file is right or wrong, and a sheet is printed true or not: no one Gaussian says that. Each such *doubt*
//! lists its hypotheses, and the one that makes the picture likeliest is taken. Any that is nearly as likely widens the
//! covariance, so that what the picture cannot decide shows in every error.

use nalgebra::{DMatrix, DVector, SMatrix, SVector};

/// A hypothesis that is less likely than this, beside the best, adds nothing to errors that cover 95 cases in 100.
const NEGLIGIBLE_ODDS: f64 = 0.06;
/// The logarithm of the odds by which a hypothesis must beat the present one, so that two do not take turns for ever.
const HYSTERESIS: f64 = 0.3;

/// What is believed of one parameter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prior {
    pub(super) index: usize,
    pub(super) mean: f64,
    pub(super) sigma: f64,
}

impl Prior {
    /// A prior with a mean of zero.
    pub(super) const fn within(index: usize, sigma: f64) -> Self {
        Self { index, mean: 0.0, sigma }
    }
}

/// One way that things may be. A parameter that it does not name has its usual prior.
#[derive(Clone, Debug)]
pub(super) struct Hypothesis {
    pub(super) probability: f64,
    pub(super) priors: Vec<Prior>,
}

impl Hypothesis {
    pub(super) fn new(probability: f64, priors: impl IntoIterator<Item = Prior>) -> Self {
        Self { probability, priors: priors.into_iter().collect() }
    }
}

/// Hypotheses of which just one holds. No two doubts name the same parameter.
#[derive(Clone, Debug)]
pub(super) struct Doubt {
    hypotheses: Vec<Hypothesis>,
    /// The parameters that any of them names.
    indices: Vec<usize>,
    chosen: Option<usize>,
}

impl Doubt {
    /// None of the `hypotheses` is chosen to begin with, so their parameters have their usual priors.
    pub(super) fn new(hypotheses: Vec<Hypothesis>) -> Self {
        let mut indices: Vec<usize> =
            hypotheses.iter().flat_map(|each| &each.priors).map(|prior| prior.index).collect();
        indices.sort_unstable();
        indices.dedup();
        Self { hypotheses, indices, chosen: None }
    }

    fn choice(&self) -> Option<&Hypothesis> {
        self.hypotheses.get(self.chosen?)
    }

    /// Every pairing of a hypothesis from each, for two doubts whose effects look alike and so must be settled
    /// together.
    pub(super) fn joint(first: &[Hypothesis], second: &[Hypothesis]) -> Self {
        let pair = |a: &Hypothesis, b: &Hypothesis| {
            Hypothesis::new(a.probability * b.probability, a.priors.iter().chain(&b.priors).copied())
        };
        Self::new(first.iter().flat_map(|a| second.iter().map(move |b| pair(a, b))).collect())
    }
}

/// A least-squares problem in the step of the parameters: the cost is `constant - 2 gradient·step + step·normal·step`.
#[derive(Clone)]
pub(super) struct NormalEquations {
    pub(super) normal: DMatrix<f64>,
    pub(super) gradient: DVector<f64>,
    pub(super) constant: f64,
}

/// The most probable step, and how sure it is.
pub(super) struct Posterior {
    pub(super) step: DVector<f64>,
    pub(super) covariance: DMatrix<f64>,
    /// The logarithm of the marginal likelihood.
    pub(super) log_evidence: f64,
}

impl NormalEquations {
    pub(super) fn zeros(count: usize) -> Self {
        Self { normal: DMatrix::zeros(count, count), gradient: DVector::zeros(count), constant: 0.0 }
    }

    /// Adds the equations of the parameters from `first` on.
    pub(super) fn add_block<const N: usize>(
        &mut self,
        first: usize,
        normal: &SMatrix<f64, N, N>,
        gradient: &SVector<f64, N>,
    ) {
        let (mut block, mut rows) =
            (self.normal.fixed_view_mut::<N, N>(first, first), self.gradient.fixed_rows_mut::<N>(first));
        block += normal;
        rows += gradient;
    }

    /// Solves under a prior on each parameter in turn, whose present `values` are given.
    fn solve(mut self, priors: impl Iterator<Item = (Prior, f64)>) -> Option<Posterior> {
        for (row, (Prior { mean, sigma, .. }, value)) in priors.enumerate() {
            let (precision, to_mean) = (1.0 / (sigma * sigma), mean - value);
            self.normal[(row, row)] += precision;
            self.gradient[row] += precision * to_mean;
            self.constant += precision * to_mean * to_mean - precision.ln();
        }
        let root = self.normal.cholesky()?;
        let step = root.solve(&self.gradient);
        let log_evidence = -0.5 * (self.constant - step.dot(&self.gradient) + root.ln_determinant());
        Some(Posterior { step, covariance: root.inverse(), log_evidence })
    }
}

/// All that is believed of the parameters before looking.
#[derive(Clone, Debug)]
pub(super) struct Beliefs {
    /// One for each parameter, in order.
    pub(super) usual: Vec<Prior>,
    pub(super) doubts: Vec<Doubt>,
}

impl Beliefs {
    /// The prior on a parameter under the chosen hypotheses.
    pub(super) fn prior(&self, index: usize) -> Prior {
        let chosen = self.doubts.iter().filter_map(Doubt::choice).flat_map(|hypothesis| &hypothesis.priors);
        chosen.copied().find(|prior| prior.index == index).unwrap_or(self.usual[index])
    }

    /// The step from `values` under the chosen hypotheses.
    pub(super) fn posterior(&self, equations: &NormalEquations, values: &[f64]) -> Option<Posterior> {
        let priors = values.iter().enumerate().map(|(index, &value)| (self.prior(index), value));
        let mut posterior = equations.clone().solve(priors)?;
        let chosen = self.doubts.iter().filter_map(Doubt::choice).map(|hypothesis| hypothesis.probability.ln());
        posterior.log_evidence += chosen.sum::<f64>();
        Some(posterior)
    }

    /// Settles each doubt given the rest, from the last, and returns the step under the new choices.
    pub(super) fn choose(&mut self, equations: &NormalEquations, values: &[f64]) -> Option<Posterior> {
        let mut posterior = self.posterior(equations, values)?;
        for index in (0..self.doubts.len()).rev() {
            let rivals = self.rivals(&self.doubts[index], &posterior, values).unwrap_or_default();
            let best = rivals.iter().max_by(|(_, a), (_, b)| a.log_evidence.total_cmp(&b.log_evidence));
            if let Some((choice, best)) = best
                && (best.log_evidence > HYSTERESIS || self.doubts[index].chosen.is_none())
            {
                self.doubts[index].chosen = Some(*choice);
                posterior = self.posterior(equations, values)?;
            }
        }
        Some(posterior)
    }

    /// What the near rivals of the chosen hypotheses add to the second moment about the `posterior`'s mean.
    pub(super) fn rival_covariance(&self, posterior: &Posterior, values: &[f64]) -> DMatrix<f64> {
        let mut added = DMatrix::zeros(values.len(), values.len());
        let mut total = 1.0;
        for doubt in &self.doubts {
            let across = posterior.covariance.select_columns(&doubt.indices);
            let (own, step) = (across.select_rows(&doubt.indices), posterior.step.select_rows(&doubt.indices));
            let Some(root) = own.clone().cholesky() else { continue };
            // How every parameter follows those of the doubt.
            let regression = root.solve(&across.transpose());
            let mut spread = DMatrix::zeros(own.nrows(), own.ncols());
            for (choice, rival) in self.rivals(doubt, posterior, values).unwrap_or_default() {
                let odds = rival.log_evidence.min(HYSTERESIS).exp() - NEGLIGIBLE_ODDS;
                if odds > 0.0 && Some(choice) != doubt.chosen {
                    let apart = &rival.step - &step;
                    spread += (rival.covariance + &apart * apart.transpose() - &own) * odds;
                    total += odds;
                }
            }
            added += regression.tr_mul(&(spread * &regression));
        }
        added / total
    }

    /// The posterior of a doubt's own parameters under each of its hypotheses, with the evidence as odds against the
    /// chosen one.
    fn rivals(&self, doubt: &Doubt, posterior: &Posterior, values: &[f64]) -> Option<Vec<(usize, Posterior)>> {
        // Taking the chosen prior out of their marginal posterior leaves what everything else says of them.
        let indices = &doubt.indices;
        let normal = posterior.covariance.select_rows(indices).select_columns(indices).cholesky()?.inverse();
        let gradient = &normal * posterior.step.select_rows(indices);
        let mut rest = NormalEquations { normal, gradient, constant: 0.0 };
        for (row, &index) in indices.iter().enumerate() {
            let Prior { mean, sigma, .. } = self.prior(index);
            rest.normal[(row, row)] -= 1.0 / (sigma * sigma);
            rest.gradient[row] -= (mean - values[index]) / (sigma * sigma);
        }
        let under = |hypothesis: &Hypothesis| {
            let named = |index: usize| hypothesis.priors.iter().find(|prior| prior.index == index);
            let priors = indices.iter().map(|&index| (*named(index).unwrap_or(&self.usual[index]), values[index]));
            let rival = rest.clone().solve(priors)?;
            Some(Posterior { log_evidence: rival.log_evidence + hypothesis.probability.ln(), ..rival })
        };
        let present = under(doubt.choice().unwrap_or(&Hypothesis::new(1.0, [])))?.log_evidence;
        let rivals = doubt.hypotheses.iter().enumerate().filter_map(|(choice, each)| Some((choice, under(each)?)));
        Some(rivals.map(|(choice, it)| (choice, Posterior { log_evidence: it.log_evidence - present, ..it })).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The step and the standard deviation of a parameter that is 0 within 0.1 or, one time in ten, within 10, once it
    /// has been measured to within 1.
    fn after_measuring(measured: f64) -> (f64, f64) {
        let doubt = Doubt::new(vec![Hypothesis::new(0.9, []), Hypothesis::new(0.1, [Prior::within(0, 10.0)])]);
        let mut beliefs = Beliefs { usual: vec![Prior::within(0, 0.1)], doubts: vec![doubt] };
        let (normal, gradient) = (DMatrix::identity(1, 1), DVector::repeat(1, measured));
        let posterior = beliefs.choose(&NormalEquations { normal, gradient, constant: 0.0 }, &[0.0]).unwrap();
        (posterior.step[0], (posterior.covariance[0] + beliefs.rival_covariance(&posterior, &[0.0])[0]).sqrt())
    }

    #[test]
    fn a_stated_value_stands_until_the_measurement_refutes_it_and_a_close_call_widens_the_error() {
        let [(agreeing, narrow), (doubted, wide), (refuted, measured)] = [1.0, 2.9, 6.0].map(after_measuring);
        assert!(agreeing < 0.02 && narrow < 0.11, "{agreeing} {narrow}");
        assert!(doubted < 0.05 && 2.0 * wide > 2.9, "{doubted} {wide}");
        assert!(refuted > 5.9 && (measured - 1.0).abs() < 0.01, "{refuted} {measured}");
    }
}
