//! What is drawn over the table: shapes and labels in table space, and their layout on a screen.
//!
//! Build an [`Overlay`] from a game, then [`project`](Overlay::project) it through any camera or map. The resulting
//! [`Drawing`] is plain lines, fills and text, which the window and the video paint alike.

mod colour;
mod dice;
mod drawing;
mod emblem;
mod focus;
mod grid;
mod guides;
mod icon;
mod insignia;
mod label;
mod layout;
mod moment;
mod objectives;
mod outcome;
mod pieces;
mod project;
#[cfg(test)]
mod tests;

pub use colour::Colour;
pub use drawing::{Drawing, Primitive, Rect, Spot, triangles};
pub use emblem::{Emblem, Livery};
pub use focus::{cast, extent, focus};
pub use guides::Pen;
pub use icon::Icon;
use label::Label;
pub use layout::LabelLayout;
pub use pieces::{RingKind, RingStyle, Sight, ring_radius};
pub use project::Viewport;
use serde::Serialize;
use tabletop::Point;

/// Shapes and labels in table space. Each builder method adds to it; the order of the calls does not matter.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Overlay {
    strokes: Vec<Stroke>,
    labels: Vec<Label>,
    marks: Vec<insignia::RingMarks>,
    /// The ground that pieces take up, which labels never cover.
    bodies: Vec<label::Attachment>,
    /// What labels keep clear of while they can.
    keep_clear: Vec<label::Attachment>,
}

/// What lies over what, from the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Layer {
    Ground,
    Guides,
    Pieces,
    Action,
}

/// How a line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
enum Ends {
    Open,
    Closed,
    Arrow,
    /// A bar across each end, as on a drawing's dimension.
    Bars,
    /// No line: a pin stuck in at the only point.
    Pin,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Stroke {
    layer: Layer,
    points: Vec<Point>,
    ends: Ends,
    pen: Pen,
}

impl Overlay {
    /// An empty overlay.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds everything in `other`.
    pub fn add(&mut self, other: Self) -> &mut Self {
        self.strokes.extend(other.strokes);
        self.labels.extend(other.labels);
        self.marks.extend(other.marks);
        self.bodies.extend(other.bodies);
        self.keep_clear.extend(other.keep_clear);
        self
    }

    /// Makes everything so far fainter: 1 changes nothing and 0 hides it.
    pub fn fade(&mut self, opacity: f32) -> &mut Self {
        self.strokes.iter_mut().for_each(|stroke| stroke.pen = stroke.pen.faded(opacity));
        self.labels.iter_mut().for_each(|label| label.opacity *= opacity);
        self.marks.iter_mut().for_each(|marks| marks.opacity *= opacity);
        self
    }

    /// Drops the labels so far, and keeps the shapes.
    pub fn without_labels(&mut self) -> &mut Self {
        self.labels.clear();
        self
    }

    /// Drops the shapes so far, and keeps the labels and what they must not cover.
    pub fn without_shapes(&mut self) -> &mut Self {
        self.strokes.clear();
        self.marks.iter_mut().for_each(|marks| marks.opacity = 0.0);
        self
    }

    fn stroke(&mut self, layer: Layer, points: Vec<Point>, ends: Ends, pen: Pen) -> &mut Self {
        self.strokes.push(Stroke { layer, points, ends, pen });
        self
    }
}
