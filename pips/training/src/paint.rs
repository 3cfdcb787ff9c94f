//! Random colours, and noise to vary them by.

use nalgebra::{Vector2, Vector3};
use rand::RngExt;

use crate::Random;

/// Red, green and blue as a picture codes them, from 0 to 1.
pub(crate) type Colour = Vector3<f32>;
pub(crate) type Spot = Vector2<f32>;

pub(crate) fn brightness(colour: Colour) -> f32 {
    colour.dot(&Colour::new(0.3, 0.59, 0.11))
}

/// White, black, a grey, a plastic's strong colour, or any at all.
pub(crate) fn any_colour(random: &mut Random) -> Colour {
    let any = Colour::from_fn(|_, _| random.random());
    match random.random_range(0..12) {
        0 | 1 => (any * 0.14).add_scalar(random.random_range(0.68..0.86)),
        2 => (any * 0.07).add_scalar(random.random_range(0.02..0.16)),
        3 => (any * 0.15).add_scalar(random.random_range(0.2..0.65)),
        4..=8 => {
            let spread = any.add_scalar(-any.min()) / (any.max() - any.min() + 1e-3);
            (spread * random.random_range(0.3..0.85)).add_scalar(random.random_range(0.02..0.15))
        }
        _ => any,
    }
}

/// A number between two others whose logarithm is evenly spread, as sizes are.
pub(crate) fn any_size(random: &mut Random, least: f32, most: f32) -> f32 {
    random.random_range(least.ln()..most.ln()).exp()
}

/// From 0 to 1, and unrelated to that of any other cell.
pub(crate) fn hash(x: i32, y: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D);
    ((mixed ^ (mixed >> 13)).wrapping_mul(0x297A_2D39) >> 8) as f32 / (1 << 24) as f32
}

/// The cell of a unit grid that a spot is in, and its place there from 0 to 1.
pub(crate) fn in_grid(at: Spot) -> ([i32; 2], Spot) {
    // Truncating is quicker than flooring, and is the same this far from the origin.
    let at = at.add_scalar(2048.0);
    let [x, y] = [at.x as i32, at.y as i32];
    ([x, y], at - Spot::new(x as f32, y as f32))
}

/// Smooth value noise from -0.5 to 0.5, with a hill or a hollow about every unit.
pub(crate) fn noise(at: Spot) -> f32 {
    let ([x, y], within) = in_grid(at);
    let share = within.map(|share| share * share * (3.0 - 2.0 * share));
    let row = |y| hash(x, y) + (hash(x + 1, y) - hash(x, y)) * share.x;
    row(y) + (row(y + 1) - row(y)) * share.y - 0.5
}

pub(crate) fn distance_to_segment(at: Spot, [from, to]: [Spot; 2]) -> f32 {
    let along = to - from;
    (at - from - along * ((at - from).dot(&along) / (along.norm_squared() + 1e-6)).clamp(0.0, 1.0)).norm()
}

/// How much lighter or darker a field of studs makes a spot, in units of their pitch, under a lamp that is this way.
pub(crate) fn stud_shade(at: Spot, lamp: Spot) -> f32 {
    const RADIUS: f32 = 0.3;
    let from_middle = in_grid(at).1.add_scalar(-0.5);
    match from_middle.norm() {
        ..0.22 => 1.06,
        ..RADIUS => 1.1 + 1.6 * from_middle.dot(&lamp),
        _ if (from_middle + lamp * 0.17).norm() < RADIUS + 0.02 => 0.55,
        _ => 1.0,
    }
}
