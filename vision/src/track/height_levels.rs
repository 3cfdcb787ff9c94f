//! Pieces stand on few levels, so each one's height says something of the others'.
//!
//! A piece's prior is a mixture of Gaussians: one at each known surface, one at each other piece, and a flat rest.

use std::f64::consts::TAU;

use calibration::{Height, LARGEST_ON_BASE, ON_BASE};
use tabletop::Inches;

/// The standard deviation of the heights of tags that share a level, and of one that lies flat, in inches.
const SHARED_SIGMA: f64 = 0.03;
const FLAT_SIGMA: f64 = 0.01;
/// The weight in the mixture, where another piece has 1, of a base on a known surface and of a tag that lies on one.
const ON_BASE_WEIGHT: f64 = 2.0;
const LARGE_ON_BASE_WEIGHT: f64 = 0.3;
const FLAT_WEIGHT: f64 = 1.0;
/// That of a height of its own: this much, and this much more for each piece. More leaves flyers alone, and steadies
/// the rest less.
const FREE_WEIGHT: f64 = 3.0;
const FREE_WEIGHT_A_PIECE: f64 = 0.15;
/// How often every height is estimated again from the others'.
const ROUNDS: usize = 3;

/// The share of measurements that are outliers, and how many times wider their errors are than they claim.
const OUTLIER_SHARE: f64 = 0.1;
const OUTLIER_WIDTH: f64 = 3.0;
/// The chance that a height is simply wrong, which is the only way for it to be far below the table.
const BLUNDER_CHANCE: f64 = 1e-3;
/// A level whose squared distance is over this many variances is left out of the sum, for speed.
const NEGLIGIBLE_CHI_SQUARED: f64 = 20.0;
/// The steepness at which the logistic function is nearest to the normal distribution function.
const LOGISTIC_STEEPNESS: f64 = 1.7;

/// Each `measured` height of a tag with some side, drawn towards the levels that it agrees with: those of the other tags
/// of that side, the table, and the `surfaces`. A piece may also be at a height of its own, up to the `max_height`, and
/// then keeps its measurement.
pub(super) fn settle(measured: &[(Height, Inches)], surfaces: &[Inches], max_height: Inches) -> Vec<Height> {
    let surfaces = || std::iter::once(0.0).chain(surfaces.iter().map(|surface| surface.0).filter(|z| z.is_finite()));
    let mut settled: Vec<Height> = measured.iter().map(|&(height, _)| height).collect();
    for _ in 0..ROUNDS {
        let next = measured.iter().enumerate().map(|(own, &(height, side))| {
            let base_weight = if side <= LARGEST_ON_BASE { ON_BASE_WEIGHT } else { LARGE_ON_BASE_WEIGHT };
            let known = surfaces().flat_map(|z| {
                [
                    (Height { mean: z + ON_BASE.mean, ..ON_BASE }, base_weight),
                    (Height { mean: z, sigma: FLAT_SIGMA }, FLAT_WEIGHT),
                ]
            });
            let alike = || (0..measured.len()).filter(|&other| other != own && measured[other].1 == side);
            let shared = alike()
                .map(|other| (Height { sigma: settled[other].sigma.hypot(SHARED_SIGMA), ..settled[other] }, 1.0));
            let anywhere = (FREE_WEIGHT + FREE_WEIGHT_A_PIECE * alike().count() as f64) / max_height.0;
            posterior(height, known.chain(shared), anywhere)
        });
        settled = next.collect();
    }
    settled
}

/// The height under a prior of weighted `levels`, and a density of `anywhere` an inch above the table.
fn posterior(measured: Height, levels: impl Iterator<Item = (Height, f64)>, anywhere: f64) -> Height {
    let variance = measured.sigma * measured.sigma;
    let (mut total, mut sum, mut squares) = (0.0, 0.0, 0.0);
    let mut add = |weight: f64, mean: f64, variance: f64| {
        total += weight;
        sum += weight * mean;
        squares += weight * (mean * mean + variance);
    };
    // The share of the measurement that is above the table, by a logistic stand-in for the normal distribution.
    let above = 1.0 / (1.0 + (-LOGISTIC_STEEPNESS * measured.mean / measured.sigma).exp());
    add(
        anywhere * above.max(BLUNDER_CHANCE),
        measured.mean.max(0.0),
        variance + (measured.mean.min(0.0) / 2.0).powi(2),
    );
    let errors = [(1.0 - OUTLIER_SHARE, variance), (OUTLIER_SHARE, variance * OUTLIER_WIDTH * OUTLIER_WIDTH)];
    for (level, weight) in levels {
        let (own, gap) = (level.sigma * level.sigma, level.mean - measured.mean);
        for (share, variance) in errors {
            let both = own + variance;
            if gap * gap < NEGLIGIBLE_CHI_SQUARED * both {
                let likelihood = (-0.5 * gap * gap / both).exp() / (TAU * both).sqrt();
                add(share * weight * likelihood, measured.mean + gap * variance / both, own * variance / both);
            }
        }
    }
    let mean = sum / total;
    Height { mean: mean.max(0.0), sigma: (squares / total - mean * mean).max(0.0).sqrt() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heights(means: &[f64]) -> Vec<(Height, Inches)> {
        means.iter().map(|&mean| (Height { mean, sigma: 0.15 }, Inches(1.0))).collect()
    }

    #[test]
    fn pieces_on_one_roof_draw_together_and_a_flyer_is_left_alone() {
        let settled = settle(&heights(&[2.85, 3.0, 3.05, 2.95, 3.15, 6.4]), &[], Inches(12.0));
        assert!(
            settled[..5].iter().all(|height| (height.mean - 3.0).abs() < 0.07 && height.sigma < 0.11),
            "{settled:?}"
        );
        assert!((settled[5].mean - 6.4).abs() < 1e-6 && settled[5].sigma > 0.149);
    }

    #[test]
    fn a_known_surface_draws_only_a_piece_that_agrees_with_it() {
        let settled = settle(&heights(&[4.5, 6.0]), &[Inches(4.0)], Inches(12.0));
        assert!(settled[0].mean < 4.38, "{settled:?}");
        assert!((settled[1].mean - 6.0).abs() < 0.01, "{settled:?}");
    }

    #[test]
    fn nothing_is_under_the_table_and_the_error_owns_up_to_it() {
        let settled = settle(&heights(&[-2.0]), &[], Inches(12.0));
        assert!(settled[0].mean == 0.0 && settled[0].sigma > 0.9, "{settled:?}");
    }
}
