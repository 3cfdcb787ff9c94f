//! All that two stills have to say of the pieces in them.

use super::body::Body;
use super::contrast::Contrast;
use crate::change::{Change, SHADOW_WEIGHT};
use crate::plan::{Colour, Perspective};
use crate::plane::{Cell, Plane};

/// The ground is learnt wherever a cell has changed by this much.
const NOTICEABLE: f32 = 0.5;

/// One of the two stills.
pub(super) struct Still {
    pub(super) view: Perspective,
    /// In the later one's light.
    pub(super) colours: Plane<Colour>,
    pub(super) contrast: Contrast,
}

pub(super) struct Comparison {
    pub(super) before: Still,
    pub(super) after: Still,
    /// How surely each cell has changed, but for those that tags or an obstruction account for.
    pub(super) strength: Plane<f32>,
}

impl Comparison {
    /// From the `change` between two `views`, in the first of which `bodies` stood.
    pub(super) fn new(change: Change, [then, now]: [Perspective; 2], bodies: &[Body]) -> Self {
        let Change { before, after, strength } = change;
        let changed = strength.cells(3).filter(|&cell| strength.at(cell) > NOTICEABLE);
        let outlines: Vec<_> = bodies.iter().map(|body| body.silhouette(&then)).collect();
        let wanted = changed.chain(outlines.iter().flat_map(|outline| outline.cells()));
        let [then_contrast, now_contrast] = Contrast::of([&before, &after], &then, bodies, wanted);
        Self {
            before: Still { view: then, colours: before.colours, contrast: then_contrast },
            after: Still { view: now, colours: after.colours, contrast: now_contrast },
            strength,
        }
    }

    /// From 0 to 1: how surely `cell` has changed, be it only by a shadow.
    #[inline(always)]
    pub(super) fn differs(&self, cell: Cell) -> f32 {
        (self.strength.at(cell) / SHADOW_WEIGHT).min(1.0)
    }

    /// From 0 to 1: how surely something has left `cell`. A change from ground to a thing does not count.
    pub(super) fn emptied(&self, cell: Cell) -> f32 {
        self.strength.at(cell) * (1.0 - self.after.contrast.at(cell) * (1.0 - self.before.contrast.at(cell)))
    }

    /// The reverse: how surely something has come.
    pub(super) fn filled(&self, cell: Cell) -> f32 {
        self.strength.at(cell) * (1.0 - self.before.contrast.at(cell) * (1.0 - self.after.contrast.at(cell)))
    }
}

impl Still {
    /// From 0 to 1: how much a body there stands out from the ground.
    pub(super) fn prominence(&self, body: &Body) -> f32 {
        self.contrast.of_outline(&body.silhouette(&self.view))
    }
}
