//! What dice are thrown on: cloth, carpet, wood, baseplates and printed paper, in patches.

use std::f32::consts::TAU;

use nalgebra::Rotation2;
use rand::RngExt;

use crate::Random;
use crate::paint::{Colour, Spot, any_colour, any_size, hash, in_grid, noise, stud_shade};

#[derive(Clone, Copy)]
enum Pattern {
    Mottled,
    /// Flecks of every size and colour, as on a carpet or a lawn.
    Flecked,
    Grain,
    Studs,
    /// Squares of two colours, as on a tag, a chequered floor or a page.
    Squares,
    Dots,
}

/// A stretch of one material.
struct Patch {
    pattern: Pattern,
    colours: [Colour; 2],
    contrast: f32,
    /// From the table to the pattern's own units.
    turn: Rotation2<f32>,
    origin: Spot,
    pitch: f32,
    /// It covers the table up to this far from its origin along each of its own axes.
    reach: Spot,
}

pub(crate) struct Ground {
    /// The topmost first. The last has no end.
    patches: Vec<Patch>,
    lamp: Spot,
}

impl Ground {
    /// For a picture of so many pixels a `side`, with studs of about this `pitch`, and a `lamp` this way.
    pub(crate) fn new(random: &mut Random, side: f32, pitch: f32, lamp: Spot) -> Self {
        let count = random.random_range(1..=4);
        let patch = |index: u32| {
            let (pattern, pitch, contrast) = match random.random_range(0..20) {
                0..=3 => (Pattern::Mottled, any_size(random, 1.5, 40.0), any_size(random, 0.02, 0.4)),
                4..=7 => (Pattern::Flecked, any_size(random, 1.6, 6.0), any_size(random, 0.2, 1.3)),
                8 | 9 => (Pattern::Mottled, any_size(random, 1.5, 14.0), any_size(random, 0.5, 3.0)),
                10..=12 => (Pattern::Grain, any_size(random, 1.5, 10.0), any_size(random, 0.1, 0.9)),
                13..=17 => (Pattern::Studs, pitch, any_size(random, 0.3, 1.2)),
                18 => (Pattern::Squares, any_size(random, 2.0, 14.0), 1.0),
                _ => (Pattern::Dots, any_size(random, 4.0, 30.0), 1.0),
            };
            let mut spot = || Spot::from_fn(|_, _| random.random_range(-0.7..0.7) * side);
            let (origin, reach) = (spot(), if index == count { Spot::repeat(f32::MAX) } else { spot().abs() });
            let (colours, turn) = ([any_colour(random), any_colour(random)], random.random_range(0.0..TAU));
            Patch { pattern, colours, contrast, turn: Rotation2::new(turn), origin, pitch, reach }
        };
        Self { patches: (1..=count).map(patch).collect(), lamp }
    }

    pub(crate) fn colour(&self, at: Spot) -> Colour {
        let covering = |patch: &Patch| {
            let own = patch.turn * (at - patch.origin);
            (own.abs() < patch.reach).then(|| patch.colour(own / patch.pitch, self.lamp))
        };
        self.patches.iter().find_map(covering).unwrap_or_default()
    }
}

impl Patch {
    fn colour(&self, at: Spot, lamp: Spot) -> Colour {
        let [own, other] = self.colours;
        let mixed = |share: f32| own.lerp(&other, (share * self.contrast).clamp(-0.2, 1.0));
        match self.pattern {
            Pattern::Mottled => mixed(noise(at) + 0.5 * noise(at * 2.7)),
            Pattern::Flecked => {
                let (tint, shade) = (noise(at * 0.21) + 0.6 * noise(at * 0.57), noise(at) + 0.6 * noise(at * 0.37));
                (own.lerp(&Colour::repeat(0.45), 0.6) + (other - own) * tint * self.contrast)
                    * (1.0 + self.contrast * shade)
            }
            Pattern::Grain => own * (1.0 + self.contrast * noise(Spot::new(at.x * 0.06, at.y))),
            Pattern::Studs => own * (1.0 + self.contrast * (stud_shade(at, self.turn * lamp) - 1.0)),
            Pattern::Squares => {
                let ([x, y], _) = in_grid(at);
                mixed(hash(x, y).round())
            }
            Pattern::Dots => mixed(f32::from(in_grid(at).1.add_scalar(-0.5).norm() < 0.25)),
        }
    }
}
