//! Places on and above the table.

use serde::{Deserialize, Serialize};

use crate::{Degrees, Inches};

/// A place on or above the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Right of the left edge.
    pub x: Inches,
    /// Away from the near edge.
    pub y: Inches,
    /// Above the bare table.
    pub z: Inches,
}

impl Point {
    /// A point from its coordinates in inches.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x: Inches(x), y: Inches(y), z: Inches(z) }
    }

    /// The same spot at another height.
    pub fn at_height(self, z: Inches) -> Self {
        Self { z, ..self }
    }

    /// The straight line to `other`, height included.
    pub fn distance(self, other: Self) -> Inches {
        let (x, y, z) = ((other.x - self.x).0, (other.y - self.y).0, (other.z - self.z).0);
        Inches((x * x + y * y + z * z).sqrt())
    }

    /// The distance to `other` as seen from above.
    pub fn plan_distance(self, other: Self) -> Inches {
        self.distance(other.at_height(self.z))
    }

    /// The heading that faces `other`.
    pub fn heading_to(self, other: Self) -> Degrees {
        Degrees::from_radians((other.y - self.y).0.atan2((other.x - self.x).0)).normalised()
    }

    /// The point `distance` away along `heading`, at the same height.
    pub fn stepped(self, heading: Degrees, distance: Inches) -> Self {
        let (sin, cos) = heading.radians().sin_cos();
        Self { x: self.x + distance * cos, y: self.y + distance * sin, z: self.z }
    }

    /// The point a `share` of the way to `other`: 0 is here and 1 is there.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: Inches, to: Inches| from + (to - from) * share;
        Self { x: mix(self.x, other.x), y: mix(self.y, other.y), z: mix(self.z, other.z) }
    }

    /// The point between `start` and `end` that is nearest to this one as seen from above.
    pub fn nearest_on(self, start: Self, end: Self) -> Self {
        let (x, y) = ((end.x - start.x).0, (end.y - start.y).0);
        let along = ((self.x - start.x).0 * x + (self.y - start.y).0 * y) / (x * x + y * y);
        if along.is_finite() { start.towards(end, along.clamp(0.0, 1.0)) } else { start }
    }
}

/// A step measured from something that has a front, and so turns with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Offset {
    /// Along the heading.
    pub ahead: Inches,
    /// To the left of the heading.
    pub left: Inches,
    /// Upwards.
    pub up: Inches,
}

/// Where something stands and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Its place.
    pub at: Point,
    /// The way its front faces.
    pub heading: Degrees,
}

impl Pose {
    /// The point at `offset` from this pose.
    pub fn point(self, offset: Offset) -> Point {
        let at = self.at.stepped(self.heading, offset.ahead).stepped(self.heading + Degrees(90.0), offset.left);
        at.at_height(at.z + offset.up)
    }

    /// The offset at which `point` lies from this pose.
    pub fn offset_to(self, point: Point) -> Offset {
        let (sin, cos) = self.heading.radians().sin_cos();
        let (x, y) = (point.x - self.at.x, point.y - self.at.y);
        Offset { ahead: x * cos + y * sin, left: y * cos - x * sin, up: point.z - self.at.z }
    }

    /// How far `point` lies off straight ahead, from 0 to 180 degrees.
    pub fn bearing(self, point: Point) -> Degrees {
        self.heading.away_from(self.at.heading_to(point))
    }
}

/// The playing area.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableSize {
    /// Along x.
    pub width: Inches,
    /// Along y.
    pub depth: Inches,
}

impl TableSize {
    /// The middle of the table.
    pub fn centre(self) -> Point {
        Point::new(self.width.0 / 2.0, self.depth.0 / 2.0, 0.0)
    }

    /// Whether a point is over the table, or no more than `margin` beyond its edge.
    pub fn reaches(self, point: Point, margin: Inches) -> bool {
        let is_within = |along: Inches, length: Inches| along >= -margin && along <= length + margin;
        is_within(point.x, self.width) && is_within(point.y, self.depth)
    }

    /// The near-left, near-right, far-right and far-left corners.
    pub fn corners(self) -> [Point; 4] {
        let (width, depth) = (self.width.0, self.depth.0);
        [(0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)].map(|(x, y)| Point::new(x, y, 0.0))
    }
}

/// Four feet by three.
impl Default for TableSize {
    fn default() -> Self {
        Self { width: Inches(48.0), depth: Inches(36.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_turns_with_its_pose() {
        let pose = Pose { at: Point::new(10.0, 10.0, 1.0), heading: Degrees(90.0) };
        let point = pose.point(Offset { ahead: Inches(2.0), left: Inches(1.0), up: Inches(-1.0) });
        assert!(point.distance(Point::new(9.0, 12.0, 0.0)) < Inches(1e-9));
        assert!(pose.point(pose.offset_to(point)).distance(point) < Inches(1e-9));
    }
}
