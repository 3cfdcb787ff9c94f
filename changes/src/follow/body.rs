//! The solid that a piece is taken to be, and the cells of a plan that it covers.

use calibration::Table;
use tabletop::{Degrees, Footprint, Inches, MINIFIG_HEIGHT, Point, Pose, Presence, Sighting};

use crate::plan::Perspective;
use crate::plane::{Cell, Spot, cell_of, cells_around};

/// A body is split into this many parts, each with its own colours: legs, torso and head, or a hull's back, middle and
/// front.
pub(super) const PARTS: usize = 3;
/// A hull is drawn as this many slices, from its roof down.
const SLICES: usize = 4;

/// What a piece looks like from any side, roughly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// An upright cylinder. Both sizes are first guesses, which are mended when the figure moves.
    Figure {
        /// From its feet to the top of its head.
        height: Inches,
        /// Half its width, without what it holds out.
        radius: Inches,
    },
    /// A box.
    Hull(Footprint),
}

impl Shape {
    /// A standing minifig.
    pub const MINIFIG: Self = Self::figure(MINIFIG_HEIGHT);

    /// A figure of a minifig's width.
    pub const fn figure(height: Inches) -> Self {
        Self::Figure { height, radius: Inches(0.32) }
    }

    pub(super) fn height(self) -> Inches {
        match self {
            Self::Figure { height, .. } | Self::Hull(Footprint { height, .. }) => height,
        }
    }

    /// Half its least width.
    pub(super) fn radius(self) -> Inches {
        match self {
            Self::Figure { radius, .. } => radius,
            Self::Hull(hull) => hull.width.min(hull.length) * 0.5,
        }
    }

    pub(super) fn is_hull(self) -> bool {
        matches!(self, Self::Hull(_))
    }
}

/// A shape at a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Its feet, or the ground under the middle of its hull.
    pub pose: Pose,
    /// Its shape when it stands.
    pub shape: Shape,
    /// The way from its feet to its head, if it has fallen.
    pub(super) fallen: Option<Degrees>,
}

impl Body {
    /// One that stands.
    pub fn new(pose: Pose, shape: Shape) -> Self {
        Self { pose, shape, fallen: None }
    }

    /// Each of `tags` that lies on `table`, with whatever may stand on a base with it.
    pub fn of_tags(tags: &[Sighting], table: &Table) -> Vec<Self> {
        let body = |tag: &Sighting| {
            let side = Inches::from(table.tag_size(tag.id)?);
            Some(Self::new(tag.pose, Shape::Hull(Footprint::new(side * 3.0, side * 1.5, MINIFIG_HEIGHT))))
        };
        tags.iter().filter(|tag| tag.presence != Presence::Gone).filter_map(body).collect()
    }

    pub(super) fn at(self, at: Point) -> Self {
        Self { pose: Pose { at, ..self.pose }, ..self }
    }

    /// The same at its own height, appearing so many cells further on.
    pub(super) fn shifted(self, by: Cell, view: &Perspective) -> Self {
        self.at(view.point(view.spot(self.pose.at) + by.cast(), self.pose.at.z))
    }

    /// Whether `other` is less than `slack` away, at its middle and at the ends of a hull.
    pub(super) fn is_like(&self, other: &Self, slack: Inches) -> bool {
        let reach = if let Shape::Hull(hull) = self.shape { hull.length * 0.5 } else { Inches::ZERO };
        let end = |body: &Self, way: f64| body.pose.at.stepped(body.pose.heading, reach * way);
        [1.0, -1.0].into_iter().all(|way| end(self, way).plan_distance(end(other, way)) < slack)
    }

    /// Whether it and `other` cannot both be there. Figures may lean close, so it takes more than a touch.
    pub(super) fn collides(&self, other: &Self) -> bool {
        const SQUEEZE: f64 = 0.7;
        self.pose.at.distance(other.pose.at) < (self.shape.radius() + other.shape.radius()) * SQUEEZE
    }

    /// Wider by so much all round.
    pub(super) fn grown(self, by: Inches) -> Self {
        let shape = match self.shape {
            Shape::Figure { height, radius } => Shape::Figure { height, radius: radius + by },
            Shape::Hull(hull) => {
                Shape::Hull(Footprint { length: hull.length + by * 2.0, width: hull.width + by * 2.0, ..hull })
            }
        };
        Self { shape, ..self }
    }

    /// The two ends of its axis.
    fn ends(&self) -> [Point; 2] {
        let (feet, height) = (self.pose.at, self.shape.height());
        match self.fallen {
            None => [feet, feet.at_height(feet.z + height)],
            Some(towards) => {
                // A fallen body's ends are round, where a standing one's are flat.
                let radius = self.shape.radius();
                [radius, (height - radius).max(radius)]
                    .map(|along| feet.at_height(feet.z + radius * 0.5).stepped(towards, along))
            }
        }
    }

    pub(super) fn middle(&self) -> Point {
        let [feet, head] = self.ends();
        feet.towards(head, 0.5)
    }

    /// The cells that it covers in a plan.
    pub(super) fn silhouette(&self, view: &Perspective) -> Silhouette {
        let [feet, head] = self.ends().map(|end| view.spot(end));
        let (axis, middle) = (head - feet, cell_of((feet + head) / 2.0));
        let span = |length: Inches| view.grid.span(length) * view.magnification(self.middle().z);
        let (sin, cos) = (self.pose.heading.radians() as f32).sin_cos();
        let (radius, half_sides) = match self.shape {
            Shape::Figure { radius, .. } => (span(radius), None),
            Shape::Hull(hull) => {
                let half_sides = Spot::new(span(hull.length), span(hull.width)) / 2.0;
                (half_sides.norm(), Some(half_sides))
            }
        };
        let part = |from_feet: Spot| match half_sides {
            None => cylinder_part(from_feet, axis, radius),
            Some(half_sides) => hull_part(from_feet, axis, Spot::new(cos, sin), half_sides),
        };
        let around = cells_around(Cell::zeros(), (axis.amax() / 2.0 + radius) as i32 + 1, 1);
        let steps = around.filter_map(|step| Some((step, part((middle + step).cast() - feet)?))).collect();
        Silhouette { middle, steps }
    }
}

/// The cells that a body covers. A body nearby covers the same ones round another middle.
#[derive(Clone, Debug)]
pub(super) struct Silhouette {
    pub(super) middle: Cell,
    /// From the middle to each, with the part that shows there.
    pub(super) steps: Vec<(Cell, usize)>,
}

impl Silhouette {
    pub(super) fn parts(&self) -> impl Iterator<Item = (Cell, usize)> + Clone {
        self.steps.iter().map(|&(step, part)| (self.middle + step, part))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.parts().map(|(cell, _)| cell)
    }

    pub(super) fn part(&self, wanted: usize) -> Self {
        Self { middle: self.middle, steps: self.steps.iter().filter(|&&(_, part)| part == wanted).copied().collect() }
    }

    /// About `count` of its cells, evenly spread.
    pub(super) fn thinned(&self, count: usize) -> Self {
        let step = ((self.steps.len() as f32 / count as f32).sqrt().round() as i32).max(1);
        let kept = self.steps.iter().filter(|(at, _)| at.x % step == 0 && at.y % step == 0);
        Self { middle: self.middle, steps: kept.copied().collect() }
    }
}

fn part_at(share: f32) -> usize {
    ((share * PARTS as f32) as usize).min(PARTS - 1)
}

/// The part of a cylinder that shows at a spot: that of its highest slice there.
fn cylinder_part(from_feet: Spot, axis: Spot, radius: f32) -> Option<usize> {
    let length = axis.norm().max(f32::EPSILON);
    let along = from_feet.dot(&axis) / length;
    let half_chord = (radius * radius - from_feet.norm_squared() + along * along).sqrt();
    (along + half_chord >= 0.0 && along - half_chord <= length).then(|| part_at((along + half_chord / 2.0) / length))
}

fn hull_part(from_feet: Spot, axis: Spot, ahead: Spot, half_sides: Spot) -> Option<usize> {
    (0..SLICES).rev().find_map(|slice| {
        let at = from_feet - axis * (slice as f32 / (SLICES - 1) as f32);
        let (along, across) = (at.dot(&ahead) / half_sides.x, at.perp(&ahead) / half_sides.y);
        (along.abs() <= 1.0 && across.abs() <= 1.0).then(|| part_at((along + 1.0) / 2.0))
    })
}
