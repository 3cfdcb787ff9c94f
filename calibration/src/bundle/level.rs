//! The height that most pieces share. They cover the middle of the picture as anchors do not, so their one plane tells
//! much of the lens. And since they stand on something, it tells whether their tags are of the stated size.

use std::f64::consts::TAU;

use tabletop::{Inches, Point};

use super::hypotheses::{Hypothesis, Prior};
use crate::{Height, Mounting, Table};

/// The index of the level's [parameter](LevelHeight) among the bundle's parameters.
pub(super) const LEVEL: usize = super::print::COUNT;

/// A tag's height above the table, in inches, on a figure's head and on a vehicle's roof.
const ON_HEAD: Height = Height { mean: 1.8, sigma: 0.15 };
const ON_VEHICLE: Height = Height { mean: 2.2, sigma: 0.7 };
/// The chance that the lowest pieces are on a surface that is known, and on one that is not.
const KNOWN_SURFACE_CHANCE: f64 = 0.3;
const UNKNOWN_SURFACE_CHANCE: f64 = 0.15;
/// The standard deviation of a known one's height, in inches, since it was drawn by eye.
const SURFACE_SIGMA: f64 = 0.3;
/// Where one that is not known may be. These tile the heights above the table, and leave out those under it.
const UNKNOWN_SURFACES: [(f64, Height); 4] = [
    (0.25, Height { mean: 1.0, sigma: 0.35 }),
    (0.4, Height { mean: 2.7, sigma: 0.8 }),
    (0.25, Height { mean: 5.0, sigma: 1.3 }),
    (0.1, Height { mean: 9.0, sigma: 2.5 }),
];
/// Pieces this far apart would need another roof of just the same height, which is this likely. So is each further
/// piece on those roofs while none is on the table. But the whole battle may be on a platform.
const ROOF_SIZE: Inches = Inches(10.0);
const ANOTHER_ROOF_CHANCE: f64 = 0.3;
const ANOTHER_PIECE_CHANCE: f64 = 0.6;
const PLATFORM_CHANCE: f64 = 0.001;
/// The prior on a level that pieces stand under, which says nothing.
pub(super) const ANYWHERE: Prior = Prior::within(LEVEL, 20.0);

/// The standard deviation about the level of a piece that is not at it, which says nothing either.
pub(super) const OFF_LEVEL: f64 = 1e3;
/// That is any piece with less than this chance of being there.
const MIN_MEMBERSHIP: f64 = 0.01;

/// A piece is first taken to be at a level if it is within this many standard deviations of it, and this share of the
/// camera's height, which allows for a lens that is not yet known.
const LEVEL_SIGMAS: f64 = 2.0;
const TOLERANCE: f64 = 0.008;
/// The lowest level is taken that has this many pieces, and this share of the most that any has.
const MIN_PIECES: usize = 2;
const MIN_SHARE: f64 = 0.3;
/// It is the ground unless more than this share of the pieces are plainly under it.
const MAX_SHARE_BELOW: f64 = 0.1;
/// The chance that a piece is at the level, before looking, if its tag is loose like those that are, if it is
/// otherwise like them, and if it is not. If it is not there, it is anywhere in so many inches.
const LOOSE_CHANCE: f64 = 0.98;
const ALIKE_CHANCE: f64 = 0.7;
const OTHER_CHANCE: f64 = 0.1;
const OTHER_HEIGHTS: f64 = 5.0;
/// The standard deviation of the heights about the level shrinks by this factor a round, to that of their mount.
const ANNEALING: f64 = 0.5;

/// The level's height as a parameter. That is nearly the height in inches, but goes with the logarithm of the level's
/// distance below the camera. A change of the tags' size then trades against it linearly, however large it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct LevelHeight {
    pub(super) parameter: f64,
    pub(super) camera_height: f64,
}

impl LevelHeight {
    pub(super) fn new(inches: f64, camera_height: f64) -> Self {
        Self { parameter: -camera_height * (-inches / camera_height).ln_1p(), camera_height }
    }

    pub(super) fn inches(self) -> f64 {
        self.camera_height * (1.0 - self.slope())
    }

    /// The derivative of that by the parameter.
    pub(super) fn slope(self) -> f64 {
        (-self.parameter / self.camera_height).exp()
    }
}

/// A piece's tag as measured by itself.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) at: Point,
    /// The standard deviation of its height, in inches.
    pub(super) sigma: f64,
    /// Its stated side.
    pub(super) side: Inches,
}

/// A level that has been found.
#[derive(Clone, Debug)]
pub(super) struct Level {
    /// The stated side of the tags that it was found from.
    pub(super) side: Inches,
    mounting: Mounting,
    /// Its height when it was found, and the standard deviation of the pieces about it now.
    pub(super) height: Height,
    /// The heights that it may have.
    pub(super) hypotheses: Vec<Hypothesis>,
}

impl Level {
    /// The lowest level that many of the commonest size of tag share, under a camera at this height.
    pub(super) fn find(samples: &[Sample], camera_height: f64, table: &Table, surfaces: &[Inches]) -> Option<Self> {
        let count_of = |side: Inches| samples.iter().filter(|sample| sample.side == side).count();
        let side = samples.iter().map(|sample| sample.side).max_by_key(|&side| count_of(side))?;
        let samples: Vec<&Sample> = samples.iter().filter(|sample| sample.side == side).collect();
        let reach = |sample: &Sample| LEVEL_SIGMAS * sample.sigma + TOLERANCE * camera_height;
        let near = |z: f64| samples.iter().filter(move |sample| (sample.at.z.0 - z).abs() < reach(sample));
        let heights = || samples.iter().map(|sample| (sample.at.z.0, near(sample.at.z.0).count()));
        let needed = (MIN_SHARE * heights().map(|(_, count)| count).max()? as f64).max(MIN_PIECES as f64);
        let mut mean = heights().filter(|&(_, count)| count as f64 >= needed).map(|(z, _)| z).reduce(f64::min)?;
        // Mean shift, from the level's lower edge to its middle.
        for _ in 0..3 {
            let weighted = near(mean).map(|sample| (sample.at.z.0, reach(sample).powi(-2)));
            let (sum, total) =
                weighted.fold((0.0, 0.0), |(sum, total), (z, weight)| (sum + z * weight, total + weight));
            mean = sum / total;
        }
        let below = samples.iter().filter(|sample| mean - sample.at.z.0 > 2.0 * reach(sample)).count();
        let hypotheses = if below as f64 > MAX_SHARE_BELOW * samples.len() as f64 {
            vec![Hypothesis::new(1.0, [ANYWHERE])]
        } else {
            ground_hypotheses(
                Mounting::of(side, table),
                chance_of_raised(&near(mean).map(|sample| sample.at).collect::<Vec<_>>()),
                surfaces,
                camera_height,
            )
        };
        mean.is_finite().then_some(Self {
            side,
            mounting: Mounting::of(side, table),
            height: Height { mean, sigma: TOLERANCE * camera_height / 2.0 },
            hypotheses,
        })
    }

    /// Draws the pieces closer to the level, which is now at `height`. Returns whether they are as close as they get.
    pub(super) fn anneal(&mut self, height: f64) -> bool {
        let least = if height.abs() < Mounting::ON_BASE.sigma { Mounting::FLAT.sigma } else { Mounting::ON_BASE.sigma };
        self.height.sigma = least.max(self.height.sigma * ANNEALING);
        self.height.sigma <= least
    }

    /// The standard deviation about the level of a tag of this `side`, if it is otherwise known to be so far `above`
    /// it. It gives the tag only such a share of its weight as is its chance of being there.
    pub(super) fn sigma_of(&self, side: Inches, above: Height) -> f64 {
        let chance = match (side == self.side, self.mounting) {
            (true, Mounting::Loose) => LOOSE_CHANCE,
            (true, _) => ALIKE_CHANCE,
            (false, _) => OTHER_CHANCE,
        };
        let variance = above.sigma.powi(2) + self.height.sigma.powi(2);
        let here = chance * (-0.5 * above.mean.powi(2) / variance).exp() / (TAU * variance).sqrt();
        let share = here / (here + (1.0 - chance) / OTHER_HEIGHTS);
        if share > MIN_MEMBERSHIP { (variance / share - above.sigma.powi(2)).sqrt() } else { OFF_LEVEL }
    }
}

/// Where the lowest pieces may stand, given the chance that they are on something `unknown`.
fn ground_hypotheses(mounting: Mounting, unknown: f64, surfaces: &[Inches], camera_height: f64) -> Vec<Hypothesis> {
    let mounts: &[(f64, Height)] = match mounting {
        Mounting::Base => &[(0.75, Mounting::ON_BASE), (0.08, Mounting::FLAT), (0.05, ON_HEAD)],
        Mounting::Vehicle => &[(0.15, Mounting::ON_BASE), (0.2, Mounting::FLAT), (0.5, ON_VEHICLE)],
        Mounting::Loose => &[(0.01, Mounting::ON_BASE), (0.8, Mounting::FLAT)],
    };
    let on_known = surfaces.iter().filter(|surface| surface.0.is_finite()).map(|surface| {
        (
            KNOWN_SURFACE_CHANCE / surfaces.len() as f64,
            Height { mean: surface.0 + Mounting::ON_BASE.mean, sigma: SURFACE_SIGMA },
        )
    });
    let all = mounts.iter().copied().chain(on_known).chain(UNKNOWN_SURFACES.map(|(share, it)| (share * unknown, it)));
    let under_camera = all.filter(|(_, height)| height.mean < camera_height);
    let hypothesis = |(chance, Height { mean, sigma })| {
        let level = LevelHeight::new(mean, camera_height);
        Hypothesis::new(chance, [Prior { index: LEVEL, mean: level.parameter, sigma: sigma / level.slope() }])
    };
    under_camera.map(hypothesis).collect()
}

/// The chance that pieces at these `places` all stand on something that is not known.
fn chance_of_raised(places: &[Point]) -> f64 {
    let span = places.iter().flat_map(|a| places.iter().map(|&b| a.plan_distance(b))).fold(Inches::ZERO, Inches::max);
    let others = places.len().saturating_sub(1) as i32;
    let other_roofs = others.min((span.0 / ROOF_SIZE.0) as i32);
    let chance = ANOTHER_ROOF_CHANCE.powi(other_roofs) * ANOTHER_PIECE_CHANCE.powi(others - other_roofs);
    PLATFORM_CHANCE.max(UNKNOWN_SURFACE_CHANCE * chance)
}
