//! Pieces stand on few levels, so each one's height says something of the others'.

use std::f64::consts::TAU;

use tabletop::Inches;

use crate::statistics::median;

/// How high a tag on an ordinary base is above what the base stands on, in inches.
const BASE: Height = Height { mean: 0.3, sigma: 0.09 };
/// The standard deviation of the heights of tags that share a level, in inches.
const SHARED: f64 = 0.03;
/// How many pieces' worth of belief goes to a base on a known surface, and to a tag that lies flat on one.
const ON_BASE: f64 = 2.0;
const LYING_FLAT: f64 = 1.0;

/// The thickness of a plate, in inches. A level that seems lower than this is the table itself.
const THINNEST_BASE: f64 = 0.126;
/// The share of measurements that are wilder than they claim, and by how many times.
const WILD: (f64, f64) = (0.1, 3.0);
/// The chance that a height is simply wrong, which is the only way for it to be far below the table.
const BLUNDER: f64 = 1e-3;

/// A height in inches, with its standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Height {
    pub(super) mean: f64,
    pub(super) sigma: f64,
}

/// Each `measured` height, drawn towards the levels that it agrees with: those of the other pieces, the table, and
/// the `surfaces`. A piece may also be at a height of its own, up to the `ceiling`, and then keeps its measurement.
pub(super) fn settle(measured: &[Height], surfaces: &[Inches], ceiling: Inches) -> Vec<Height> {
    let surfaces = std::iter::once(0.0).chain(surfaces.iter().map(|surface| surface.0).filter(|z| z.is_finite()));
    let mut known: Vec<(Height, f64)> = surfaces
        .flat_map(|z| {
            [(Height { mean: z + BASE.mean, ..BASE }, ON_BASE), (Height { mean: z, sigma: 0.01 }, LYING_FLAT)]
        })
        .collect();
    let anywhere = (3.0 + 0.15 * measured.len() as f64) / ceiling.0;
    let mut measured = measured.to_vec();
    if let Some(bias) = lying_flat(&measured) {
        known.push((Height { mean: 0.0, sigma: 0.005 }, 10.0 * measured.len() as f64));
        measured.iter_mut().for_each(|height| height.mean -= bias);
    }
    let mut settled = measured.clone();
    for _ in 0..3 {
        let next = measured.iter().enumerate().map(|(own, &height)| {
            let others = settled.iter().enumerate().filter(|(other, _)| *other != own);
            let shared = others.map(|(_, other)| {
                (Height { mean: other.mean, sigma: (other.sigma * other.sigma + SHARED * SHARED).sqrt() }, 1.0)
            });
            posterior(height, known.iter().copied().chain(shared), anywhere)
        });
        settled = next.collect();
    }
    settled
}

/// If most tags lie flat on the table, the height that they all seem to have.
fn lying_flat(measured: &[Height]) -> Option<f64> {
    let middle = f64::from(median(measured.iter().map(|height| height.mean as f32)));
    (measured.len() >= 5 && middle < THINNEST_BASE).then_some(middle)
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
    let above = 1.0 / (1.0 + (-1.7 * measured.mean / measured.sigma).exp());
    add(anywhere * above.max(BLUNDER), measured.mean.max(0.0), variance + (measured.mean.min(0.0) / 2.0).powi(2));
    for (level, weight) in levels {
        let (own, gap) = (level.sigma * level.sigma, level.mean - measured.mean);
        for (share, variance) in [(1.0 - WILD.0, variance), (WILD.0, variance * WILD.1 * WILD.1)] {
            let both = own + variance;
            if gap * gap < 20.0 * both {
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

    fn heights(means: &[f64]) -> Vec<Height> {
        means.iter().map(|&mean| Height { mean, sigma: 0.15 }).collect()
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
