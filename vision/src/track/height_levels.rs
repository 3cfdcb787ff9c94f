//! Pieces stand on few levels, so each one's height says something of the others'.
//!
//! A piece's prior is a mixture of Gaussians: one for each way to stand on a known surface, weighted by how many others
//! stand so; one at each piece that is on no known surface; and a flat rest. Near pieces count for most. It is a
//! distance-dependent Chinese restaurant process, solved by a few rounds of mean-field updates.

use std::f64::consts::TAU;

use calibration::{Height, Mounting};
use tabletop::{Inches, Point};

/// The thickness of a plate, in inches.
const PLATE: f64 = 0.128;
/// The ways that a tag is on a surface: flat, on a tile on a plate, the same on a baseplate, and on any other base.
const STANCES: [Height; 4] = [
    Mounting::FLAT,
    Height { mean: 2.0 * PLATE, sigma: 0.025 },
    Height { mean: 3.0 * PLATE, sigma: 0.025 },
    Mounting::ON_BASE,
];
/// The standard deviation of the heights of tags that share any other level, in inches.
const SHARED_SIGMA: f64 = 0.04;
/// Squads stand together, so a piece on the same spot counts as this many more. A quarter of that is left at this
/// distance.
const NEIGHBOUR_WEIGHT: f64 = 20.0;
const NEIGHBOURHOOD: Inches = Inches(3.0);
/// The weight in the prior of a height of its own: this much, and this much more for each piece. More leaves flyers
/// alone, and steadies the rest less.
const FREE_WEIGHT: f64 = 3.0;
const FREE_WEIGHT_A_PIECE: f64 = 0.15;
/// Such heights fall off exponentially, with a mean of this many inches.
const MEAN_FREE_HEIGHT: f64 = 5.0;
/// A height is Huber's estimate with its knee at this many inches: the mean of levels that are near each other, but the
/// likeliest of those that are far apart, since a piece between two roofs is on neither.
const HUBER_KNEE: f64 = 0.25;
const HUBER_ROUNDS: usize = 6;
/// The share of the variance from the camera that all tags have alike. The rest varies across the picture.
const ALIKE_SHARE: f64 = 0.9;
/// How often every height is estimated from the others'.
const ROUNDS: usize = 3;

/// The share of measurements that are outliers, and how many times wider their errors are than they claim.
const OUTLIER_SHARE: f64 = 0.1;
const OUTLIER_WIDTH: f64 = 3.0;
/// The chance that a height is simply wrong, which is the only way for it to be far below the table.
const BLUNDER_CHANCE: f64 = 1e-3;
/// For speed, a level is left out if its squared distance is over this many variances, or its weight under this.
const NEGLIGIBLE_CHI_SQUARED: f64 = 20.0;
const NEGLIGIBLE_WEIGHT: f64 = 0.02;
/// The steepness at which the logistic function is nearest to the normal distribution function.
const LOGISTIC_STEEPNESS: f64 = 1.7;

/// The weight in the prior of each of the [`STANCES`], beside 1 for each piece that is so, and that of any other level
/// for each piece on it. Figures share roofs, but few vehicles are built alike.
fn weights(mounting: Mounting) -> ([f64; 4], f64) {
    match mounting {
        Mounting::Base => ([0.3, 1.0, 0.5, 1.0], 1.0),
        Mounting::Vehicle => ([0.5, 0.1, 0.05, 0.1], 0.4),
        Mounting::Loose => ([6.0, 0.02, 0.02, 0.1], 0.1),
    }
}

/// A tag's height as its own pixels give it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measurement {
    pub(super) at: Point,
    pub(super) height: Height,
    /// The part of its standard deviation that comes from the camera, in inches.
    pub(super) shared_sigma: f64,
}

impl Measurement {
    /// How many pieces `other` counts as, towards this one's being on its level.
    fn affinity(&self, other: &Self) -> f64 {
        let [x, y] = [self.at.x - other.at.x, self.at.y - other.at.y].map(|apart| apart.0 / NEIGHBOURHOOD.0);
        1.0 + NEIGHBOUR_WEIGHT / (1.0 + x * x + y * y).powi(2)
    }

    /// `height` less the error that other tags have too, which does not count when they are compared.
    fn relative(self, height: Height) -> Height {
        let alike = ALIKE_SHARE * self.shared_sigma.min(height.sigma).powi(2);
        Height { sigma: (height.sigma.powi(2) - alike).sqrt(), ..height }
    }
}

/// A height that tags may have, and its weight in the prior.
#[derive(Clone, Copy)]
struct Level {
    height: Height,
    weight: f64,
}

/// What is believed of one tag's height.
struct Belief {
    height: Height,
    /// The chance that it is at each of the known levels.
    chances: Vec<f64>,
}

/// The `measured` heights of tags of one size and `mounting`, each drawn towards the levels that it agrees with: those
/// of the others, the table, and the `surfaces`. A tag may also be at a height of its own, and then keeps its
/// measurement.
pub(super) fn settle(measured: &[Measurement], mounting: Mounting, surfaces: &[Inches]) -> Vec<Height> {
    let (stance_weights, shared_weight) = weights(mounting);
    let surfaces = std::iter::once(0.0).chain(surfaces.iter().map(|surface| surface.0).filter(|z| z.is_finite()));
    let stances = |z: f64| {
        STANCES
            .into_iter()
            .zip(stance_weights)
            .map(move |(it, weight)| Level { height: Height { mean: z + it.mean, ..it }, weight })
    };
    let known: Vec<Level> = surfaces.flat_map(stances).collect();
    let anywhere = FREE_WEIGHT + FREE_WEIGHT_A_PIECE * measured.len().saturating_sub(1) as f64;
    let mut beliefs: Vec<Belief> = measured.iter().map(|&own| posterior(own, &known, &[], FREE_WEIGHT)).collect();
    for _ in 0..ROUNDS {
        let level_of = |(measured, belief): (&Measurement, &Belief)| {
            let Height { mean, sigma } = measured.relative(belief.height);
            let weight = shared_weight * (1.0 - belief.chances.iter().sum::<f64>());
            Level { height: Height { mean, sigma: sigma.hypot(SHARED_SIGMA) }, weight }
        };
        let levels: Vec<Level> = measured.iter().zip(&beliefs).map(level_of).collect();
        let next = |index: usize| {
            let (own, mut known, mut others) = (measured[index], known.clone(), Vec::new());
            for other in (0..measured.len()).filter(|&other| other != index) {
                let (affinity, level) = (own.affinity(&measured[other]), levels[other]);
                known.iter_mut().zip(&beliefs[other].chances).for_each(|(it, chance)| it.weight += affinity * chance);
                if level.weight > NEGLIGIBLE_WEIGHT {
                    others.push(Level { weight: affinity * level.weight, ..level });
                }
            }
            posterior(own, &known, &others, anywhere)
        };
        beliefs = (0..measured.len()).map(next).collect();
    }
    beliefs.into_iter().map(|belief| belief.height).collect()
}

/// One Gaussian of a posterior mixture.
#[derive(Clone, Copy)]
struct Component {
    weight: f64,
    mean: f64,
    variance: f64,
}

/// The height under a prior of weighted levels, `known` and `others`, and of a weight of being `anywhere`.
fn posterior(measurement: Measurement, known: &[Level], others: &[Level], anywhere: f64) -> Belief {
    let measured = measurement.height;
    // The share of the measurement that is above the table, by a logistic stand-in for the normal distribution.
    let above = 1.0 / (1.0 + (-LOGISTIC_STEEPNESS * measured.mean / measured.sigma).exp());
    let density = (-measured.mean.max(0.0) / MEAN_FREE_HEIGHT).exp() / MEAN_FREE_HEIGHT;
    let variance = measured.sigma.powi(2) + (measured.mean.min(0.0) / 2.0).powi(2);
    let mut mixture = vec![Component {
        weight: anywhere * density * above.max(BLUNDER_CHANCE),
        mean: measured.mean.max(0.0),
        variance,
    }];
    let mut chances = Vec::with_capacity(known.len());
    for &level in known {
        let first = mixture.len();
        mixture.extend(at_level(measured, level));
        chances.push(mixture[first..].iter().map(|part| part.weight).sum::<f64>());
    }
    let relative = measurement.relative(measured);
    let alike = measured.sigma.powi(2) - relative.sigma.powi(2);
    let beside_others = others.iter().flat_map(|&level| at_level(relative, level));
    mixture.extend(beside_others.map(|part| Component { variance: part.variance + alike, ..part }));

    let total: f64 = mixture.iter().map(|part| part.weight).sum();
    let mut mean = mixture.iter().map(|part| part.weight * part.mean).sum::<f64>() / total;
    for _ in 0..HUBER_ROUNDS {
        let weight = |part: &Component| part.weight * (HUBER_KNEE / (part.mean - mean).abs()).min(1.0);
        mean =
            mixture.iter().map(|part| weight(part) * part.mean).sum::<f64>() / mixture.iter().map(weight).sum::<f64>();
    }
    let mean = mean.max(0.0);
    let squares: f64 = mixture.iter().map(|part| part.weight * (part.variance + (part.mean - mean).powi(2))).sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    Belief { height: Height { mean, sigma: (squares / total).sqrt() }, chances }
}

/// The posterior if the tag is at `level`: once for an ordinary measurement, and once for an outlier.
fn at_level(measured: Height, Level { height: level, weight }: Level) -> impl Iterator<Item = Component> {
    let (own, gap) = (level.sigma.powi(2), level.mean - measured.mean);
    [(1.0 - OUTLIER_SHARE, 1.0), (OUTLIER_SHARE, OUTLIER_WIDTH)].into_iter().filter_map(move |(share, width)| {
        let variance = (measured.sigma * width).powi(2);
        let both = own + variance;
        (gap * gap < NEGLIGIBLE_CHI_SQUARED * both).then(|| Component {
            weight: share * weight * (-0.5 * gap * gap / both).exp() / (TAU * both).sqrt(),
            mean: measured.mean + gap * variance / both,
            variance: own * variance / both,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pieces in a row, 10 in apart.
    fn heights(means: &[f64]) -> Vec<Measurement> {
        let measured = |(index, &mean): (u8, &f64)| Measurement {
            at: Point::new(10.0 * f64::from(index), 0.0, mean),
            height: Height { mean, sigma: 0.15 },
            shared_sigma: 0.05,
        };
        (0..).zip(means).map(measured).collect()
    }

    #[test]
    fn a_piece_between_two_levels_goes_to_that_of_its_neighbour() {
        for (beside, level) in [(0, 2.0), (3, 3.0)] {
            let mut measured = heights(&[2.0, 2.0, 3.0, 3.0, 2.5]);
            measured[4] = Measurement {
                at: Point { x: measured[beside].at.x + Inches(1.5), ..measured[4].at },
                height: Height { mean: 2.5, sigma: 0.5 },
                ..measured[4]
            };
            let settled = settle(&measured, Mounting::Base, &[]);
            assert!((settled[4].mean - level).abs() < 0.2, "{settled:?}");
        }
    }

    #[test]
    fn pieces_on_one_roof_draw_together_and_a_flyer_is_left_alone() {
        let settled = settle(&heights(&[2.85, 3.0, 3.05, 2.95, 3.15, 6.4]), Mounting::Base, &[]);
        assert!(
            settled[..5].iter().all(|height| (height.mean - 3.0).abs() < 0.07 && height.sigma < 0.11),
            "{settled:?}"
        );
        assert!((settled[5].mean - 6.4).abs() < 1e-3 && settled[5].sigma > 0.149);
    }

    #[test]
    fn a_known_surface_draws_only_a_piece_that_agrees_with_it() {
        let settled = settle(&heights(&[4.5, 6.0]), Mounting::Base, &[Inches(4.0)]);
        assert!(settled[0].mean < 4.38, "{settled:?}");
        assert!((settled[1].mean - 6.0).abs() < 0.01, "{settled:?}");
    }

    #[test]
    fn nothing_is_under_the_table_and_the_error_owns_up_to_it() {
        let settled = settle(&heights(&[-2.0]), Mounting::Base, &[]);
        assert!(settled[0].mean == 0.0 && settled[0].sigma > 0.9, "{settled:?}");
    }
}
