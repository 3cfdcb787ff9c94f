//! Each side's colour, and its shape, so that sides can be told apart without colour.

use std::f32::consts::{FRAC_PI_2, TAU};

use rules::{Game, SideId};
use serde::Serialize;

use super::{Colour, Drawing, Spot};

/// What a side is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Livery {
    /// Its colour.
    pub colour: Colour,
    /// Its shape.
    pub emblem: Emblem,
}

impl Livery {
    /// A side's; a grey hexagon for neutrals.
    pub fn of(game: &Game, side: Option<SideId>) -> Self {
        Self { colour: side.map_or(Colour::GREY, |side| game.colour_of(side).into()), emblem: Emblem::of(side) }
    }
}

/// The outline of a side's rings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[expect(missing_docs, reason = "the names are the shapes")]
pub enum Emblem {
    Circle,
    Square,
    Triangle,
    Star,
    Diamond,
    Clover,
    Hexagon,
}

impl Emblem {
    /// Past six sides, colours come round again with other shapes.
    pub(super) fn of(side: Option<SideId>) -> Self {
        const SIDES: [Emblem; 6] =
            [Emblem::Circle, Emblem::Square, Emblem::Triangle, Emblem::Star, Emblem::Diamond, Emblem::Clover];
        side.map(|side| usize::from(side.0)).map_or(Self::Hexagon, |side| SIDES[(side + side / 6) % 6])
    }

    /// Its corners, with y up, enclosing about the area of the unit circle.
    pub fn corners(self) -> Vec<Spot> {
        match self {
            Self::Circle => polar(28, |_| 1.0),
            Self::Square => vec![[0.9, 0.9], [-0.9, 0.9], [-0.9, -0.9], [0.9, -0.9]],
            Self::Triangle => polar(3, |_| 1.4),
            Self::Star => polar(10, |corner| if corner % 2 == 0 { 1.35 } else { 0.72 }),
            Self::Diamond => polar(4, |corner| if corner % 2 == 0 { 1.4 } else { 1.05 }),
            Self::Clover => polar(32, |corner| 0.72 + 0.46 * (corner as f32 * TAU / 16.0).cos().abs()),
            Self::Hexagon => polar(6, |_| 1.0),
        }
    }
}

fn polar(count: usize, radius: impl Fn(usize) -> f32) -> Vec<Spot> {
    let corner = |index: usize| {
        let (sin, cos) = (FRAC_PI_2 + TAU * index as f32 / count as f32).sin_cos();
        [radius(index) * cos, radius(index) * sin]
    };
    (0..count).map(corner).collect()
}

impl Drawing {
    /// A side's shape, filled with its colour.
    pub fn emblem(&mut self, Livery { colour, emblem }: Livery, centre: Spot, radius: f32, opacity: f32) {
        let place = |[x, y]: Spot| [centre[0] + x * radius, centre[1] - y * radius];
        let points: Vec<Spot> = emblem.corners().into_iter().map(place).collect();
        self.fill(points.clone(), colour.faded(opacity));
        self.line(points, true, radius * 0.16, colour.faded(opacity));
    }
}
