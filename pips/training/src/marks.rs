//! What is on the faces of a die or a brick. A face runs from -0.5 to 0.5 each way.

use std::f32::consts::TAU;

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::Random;
use crate::paint::{Colour, Spot, any_colour, brightness, distance_to_segment, noise};

/// The faces of a box are in the order up, down, and the two of each other axis.
pub(crate) const UP: usize = 0;

pub(crate) enum Marks {
    None,
    Pips(Pips),
    /// The same few strokes on every face, which pass for any numeral.
    Numerals {
        ink: Colour,
        strokes: Vec<[Spot; 2]>,
        weight: f32,
    },
    /// A tag's black square on the top, with the cells that this number stands for.
    Code(i32),
    /// On the top, so many pixels apart.
    Studs {
        pitch: f32,
    },
}

impl Marks {
    pub(crate) fn numerals(random: &mut Random, body: Colour) -> Self {
        let size = random.random_range(0.12..0.3);
        let points: Vec<Spot> = (0..random.random_range(3..9))
            .map(|_| Spot::new(0.7 * random.random_range(-size..size), random.random_range(-size..size)))
            .collect();
        let strokes = points.windows(2).map(|ends| [ends[0], ends[1]]).collect();
        Self::Numerals { ink: ink_on(random, body), strokes, weight: random.random_range(0.02..0.045) }
    }
}

pub(crate) struct Pips {
    values: [u8; 6],
    /// Whether each face's pattern is given a quarter turn.
    is_turned: [bool; 6],
    ink: Colour,
    /// That of the one and the four, which some dice have in red.
    odd_ink: Colour,
    spacing: f32,
    /// Those across and along the rows of the six, which are often nearer to each other.
    sixes_spacing: Spot,
    radius: f32,
    ones_radius: f32,
    /// The value that has an emblem in place of its pips.
    emblem: Option<(u8, Emblem)>,
}

impl Pips {
    pub(crate) fn new(random: &mut Random, body: Colour) -> Self {
        let mut pairs = [[1, 6], [2, 5], [3, 4]];
        pairs.shuffle(random);
        pairs.iter_mut().for_each(|pair| pair.shuffle(random));
        let (ink, spacing) = (ink_on(random, body), random.random_range(0.18..0.3_f32));
        let radius = spacing * random.random_range(0.27..0.5);
        let is_eastern = brightness(body) > 0.6 && random.random_bool(0.2);
        Self {
            values: std::array::from_fn(|face| pairs[face / 2][face % 2]),
            is_turned: random.random(),
            ink,
            odd_ink: if is_eastern { Colour::new(0.8, 0.12, 0.1) } else { ink },
            spacing,
            sixes_spacing: Spot::new(random.random_range(0.55..1.05), random.random_range(0.9..1.15)) * spacing,
            radius,
            ones_radius: if is_eastern || random.random_bool(0.1) { random.random_range(0.12..0.2) } else { radius },
            emblem: random.random_bool(0.15).then(|| (if random.random() { 1 } else { 6 }, Emblem::new(random))),
        }
    }

    /// The pips on its top, unless an emblem is there.
    pub(crate) fn top(&self) -> Option<u8> {
        Some(self.values[UP]).filter(|&value| self.emblem.as_ref().is_none_or(|(has_it, _)| *has_it != value))
    }

    /// If a spot of a `face` is inked: the colour, and the way to it from the middle of its pip, in radii.
    pub(crate) fn ink(&self, face: usize, at: Spot) -> Option<(Colour, Spot)> {
        let value = self.values[face];
        if let Some((_, emblem)) = self.emblem.as_ref().filter(|(has_it, _)| *has_it == value) {
            return emblem.covers(at).then_some((self.ink, Spot::zeros()));
        }
        let at = if self.is_turned[face] { Spot::new(at.y, -at.x) } else { at };
        let spacing = if value == 6 { self.sixes_spacing } else { Spot::repeat(self.spacing) };
        let mut nearest = at.component_div(&spacing).map(|along| f32::from(along > 0.5) - f32::from(along < -0.5));
        nearest.x = if value == 6 { at.x.signum() } else { nearest.x };
        let has_pip = match (nearest.x as i8, nearest.y as i8) {
            _ if value == 1 => return (at.norm() < self.ones_radius).then(|| (self.odd_ink, at / self.ones_radius)),
            (0, 0) => value % 2 == 1,
            (0, _) => false,
            (_, 0) => value == 6,
            (x, y) => value >= 4 || x == y,
        };
        let within = (at - nearest.component_mul(&spacing)) / self.radius;
        (has_pip && within.norm() < 1.0).then_some((if value == 4 { self.odd_ink } else { self.ink }, within))
    }
}

/// A blot with lobes and holes, which passes for a skull, a star or a club's badge.
struct Emblem {
    radius: f32,
    lobes: f32,
    depth: f32,
    /// Where its holes are in the noise.
    origin: Spot,
    strokes: [[Spot; 2]; 2],
}

impl Emblem {
    fn new(random: &mut Random) -> Self {
        let mut spot = |reach: f32| Spot::from_fn(|_, _| random.random_range(-reach..reach));
        let (origin, strokes) = (spot(100.0), [[spot(0.36), spot(0.36)], [spot(0.36), spot(0.36)]]);
        let (radius, depth) = (random.random_range(0.22..0.34), random.random_range(0.0..0.4));
        Self { radius, lobes: f32::from(random.random_range(1..7_u8)), depth, origin, strokes }
    }

    fn covers(&self, at: Spot) -> bool {
        let rim = self.radius * (1.0 + self.depth * (self.lobes * at.y.atan2(at.x) + self.origin.x % TAU).cos());
        (at.norm() < rim && noise(self.origin + at * 8.0) < 0.1)
            || self.strokes.iter().any(|&stroke| distance_to_segment(at, stroke) < 0.04)
    }
}

/// White, black, gold or any colour that a player could read on this `body`.
fn ink_on(random: &mut Random, body: Colour) -> Colour {
    let least_contrast = random.random_range(0.17..0.4);
    loop {
        let ink = match random.random_range(0..10) {
            0..=3 => Colour::repeat(random.random_range(0.8..1.0)),
            4 | 5 => Colour::repeat(random.random_range(0.02..0.2)),
            6 | 7 => Colour::new(0.95, 0.75, 0.4) * random.random_range(0.55..1.0),
            _ => any_colour(random),
        };
        if (brightness(ink) - brightness(body)).abs() > least_contrast {
            return ink;
        }
    }
}
