//! Finds the pieces whose places have changed, and learns what each looked like from the cells that it left.

use tabletop::Inches;

use super::body::{Body, Silhouette};
use super::comparison::Comparison;
use super::outline_fit::fitted;
use super::palette::Appearance;
use crate::plane::{Cell, Plane};

/// A piece may have left if this share of it has changed. Less costs time; more misses a piece of the ground's colour.
const CHANGED_SHARE: f32 = 0.22;
/// What a cell of the ground's colour counts for, beside one that stands out.
const PLAIN_WEIGHT: f32 = 0.25;
/// What an unchanged cell counts for in a piece's appearance, beside one that has changed.
const UNCHANGED_WEIGHT: f32 = 0.08;
/// A cell is part of the piece that left if its evidence is over this.
const BREAK_EVEN: f32 = 0.25;
/// How far from its known place a piece may really have stood.
const SLACK: Inches = Inches(0.5);

/// A piece that may have left its place.
#[derive(Clone, Debug)]
pub(super) struct Departure {
    /// As it was known to stand.
    pub(super) known: Body,
    /// As it stood, going by the cells that changed.
    pub(super) body: Body,
    pub(super) appearance: Appearance,
    /// The share of it that changed.
    pub(super) changed: f32,
}

/// Which of some bodies shows at each cell of the earlier still.
pub(super) struct Lineup<'a> {
    comparison: &'a Comparison,
    bodies: &'a [Body],
    outlines: Vec<Silhouette>,
    foremost: Plane<Option<u16>>,
}

impl<'a> Lineup<'a> {
    pub(super) fn new(comparison: &'a Comparison, bodies: &'a [Body]) -> Self {
        let view = &comparison.before.view;
        let outlines: Vec<Silhouette> = bodies.iter().map(|body| body.silhouette(view)).collect();
        let mut from_back: Vec<usize> = (0..bodies.len()).collect();
        let range = |index: &usize| bodies[*index].middle().distance(view.eye).0;
        from_back.sort_by(|a, b| range(b).total_cmp(&range(a)));
        let mut foremost = Plane::filled(view.grid.size, None);
        for index in from_back {
            outlines[index].cells().for_each(|cell| foremost.set(cell, Some(index as u16)));
        }
        Self { comparison, bodies, outlines, foremost }
    }

    fn is_anothers(&self, cell: Cell, index: usize) -> bool {
        self.foremost.at(cell).is_some_and(|foremost| usize::from(foremost) != index)
    }

    fn weight(&self, cell: Cell) -> f32 {
        PLAIN_WEIGHT + (1.0 - PLAIN_WEIGHT) * self.comparison.before.contrast.at(cell)
    }

    /// Whether enough of what showed of one body has changed for it to have left.
    pub(super) fn has_changed(&self, index: usize) -> bool {
        self.changed(index) > CHANGED_SHARE
    }

    fn changed(&self, index: usize) -> f32 {
        let own = self.outlines[index].cells().filter(|&cell| !self.is_anothers(cell, index));
        let changed: f32 = own.clone().map(|cell| self.weight(cell) * self.comparison.strength.at(cell)).sum();
        changed / own.map(|cell| self.weight(cell)).sum::<f32>().max(f32::EPSILON)
    }

    /// The body as it is known gives a first idea of its colours, which help to find its true outline.
    pub(super) fn departure(&self, index: usize) -> Departure {
        let (comparison, known) = (self.comparison, self.bodies[index]);
        let colours = &self.appearance(&known, index).parts[1];
        let evidence = |cell| {
            let alike = comparison.differs(cell) * comparison.before.contrast.likeness(cell, colours);
            if self.is_anothers(cell, index) { 0.0 } else { comparison.emptied(cell).max(alike) - BREAK_EVEN }
        };
        let body = fitted(known, SLACK, &comparison.before.view, evidence);
        Departure { known, body, appearance: self.appearance(&body, index), changed: self.changed(index) }
    }

    fn appearance(&self, body: &Body, index: usize) -> Appearance {
        let Comparison { before, strength, .. } = self.comparison;
        let outline = body.silhouette(&before.view);
        let own = outline.parts().filter(|&(cell, _)| !self.is_anothers(cell, index));
        let weight = |cell| self.weight(cell) * (UNCHANGED_WEIGHT + strength.at(cell).powi(2));
        Appearance::of(own.map(|(cell, part)| (before.contrast.tones.at(cell), part, weight(cell))))
    }
}
