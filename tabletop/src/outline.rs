//! The ground that things cover.

use serde::{Deserialize, Serialize};

use crate::{Degrees, Edge, Inches, Millimetres, Offset, Point, Pose};

/// From one stud to the next, on every brick.
pub const STUD_PITCH: Millimetres = Millimetres(8.0);
/// From the feet of a minifig to the top of its head: four bricks and a stud.
pub const MINIFIG_HEIGHT: Inches = Inches(1.6);

/// The box that a large piece fills, centred on its pose and turning with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    /// From front to back.
    pub length: Inches,
    /// From side to side.
    pub width: Inches,
    /// From underside to roof.
    pub height: Inches,
    /// What of it counts when it is measured to.
    #[serde(default, skip_serializing_if = "Build::is_hull")]
    pub build: Build,
}

/// How a footprint is filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Build {
    /// A box that is measured at its underside, as the rulebooks measure a vehicle.
    #[default]
    Hull,
    /// A box that is measured at its nearest point, however high.
    Block,
    /// The same over a round base, whose diameter is the footprint's length.
    Round,
}

impl Build {
    fn is_hull(&self) -> bool {
        *self == Self::Hull
    }
}

impl Footprint {
    /// The outline of a round base has so many corners.
    const ROUND_CORNERS: u8 = 16;

    /// A [hull](Build::Hull) of this size.
    pub const fn new(length: Inches, width: Inches, height: Inches) -> Self {
        Self { length, width, height, build: Build::Hull }
    }

    /// The radius of a round base.
    pub fn radius(self) -> Option<Inches> {
        (self.build == Build::Round).then(|| self.length / 2.0)
    }

    /// The ground covered at `pose`.
    pub fn outline(self, pose: Pose) -> Outline {
        if let Some(radius) = self.radius() {
            let heading = |corner: u8| Degrees(360.0 * f64::from(corner) / f64::from(Self::ROUND_CORNERS));
            return Outline((0..Self::ROUND_CORNERS).map(|corner| pose.at.stepped(heading(corner), radius)).collect());
        }
        let corner = |(ahead, left): (f64, f64)| {
            pose.point(Offset { ahead: self.length * ahead, left: self.width * left, up: Inches::ZERO })
        };
        Outline([(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(corner).to_vec())
    }

    /// The spot of that ground that is nearest to `point`, at the height of `point`.
    pub fn nearest(self, pose: Pose, point: Point) -> Point {
        match self.radius() {
            Some(radius) if pose.at.plan_distance(point) <= radius => point,
            Some(radius) => pose.at.stepped(pose.at.heading_to(point), radius).at_height(point.z),
            None => self.outline(pose).nearest(point),
        }
    }
}

/// A closed polygon as seen from above, given by its corners in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline(pub Vec<Point>);

impl Outline {
    /// The rectangle with these opposite corners and sides along the table's, at the height of `a`.
    pub fn rectangle(a: Point, b: Point) -> Self {
        Self(vec![a, Point { x: b.x, ..a }, b.at_height(a.z), Point { y: b.y, ..a }])
    }

    /// The strip `width` wide along the line from `start` to `end`.
    pub fn strip(start: Point, end: Point, width: Inches) -> Self {
        let pose = Pose { at: start.towards(end, 0.5), heading: start.heading_to(end) };
        Footprint::new(start.plan_distance(end), width, Inches::ZERO).outline(pose)
    }

    /// Each side.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&start, &end)| Edge(start, end))
    }

    /// The mean of the corners.
    pub fn centre(&self) -> Point {
        self.0.iter().zip(1..).fold(Point::default(), |mean, (&corner, n)| mean.towards(corner, 1.0 / f64::from(n)))
    }

    /// Whether `point` is over or under the polygon.
    pub fn contains(&self, point: Point) -> bool {
        let crosses = |Edge(a, b): &Edge| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * ((point.y - a.y).0 / (b.y - a.y).0)
        };
        self.edges().filter(crosses).count() % 2 == 1
    }

    /// The spot of the polygon nearest to `point`, at the height of `point`. A point inside is its own nearest.
    pub fn nearest(&self, point: Point) -> Point {
        if self.contains(point) {
            return point;
        }
        self.edges()
            .map(|edge| edge.nearest(point))
            .min_by(|a, b| point.distance(*a).0.total_cmp(&point.distance(*b).0))
            .unwrap_or(point)
    }

    /// The shares of the way from `start` to `end` at which that line crosses a side, in no order.
    pub fn crossings(&self, start: Point, end: Point) -> impl Iterator<Item = f64> {
        self.edges().filter_map(move |edge| edge.crossing(start, end))
    }

    /// Whether any part of the line from `start` to `end` is over the polygon.
    pub fn meets(&self, start: Point, end: Point) -> bool {
        self.contains(start) || self.crossings(start, end).next().is_some()
    }

    /// Whether it and `other` have any ground in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.edges().any(|Edge(start, end)| other.meets(start, end)) || other.0.iter().any(|&at| self.contains(at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square() -> Outline {
        Outline::rectangle(Point::new(2.0, 2.0, 0.0), Point::new(4.0, 4.0, 0.0))
    }

    #[test]
    fn the_nearest_spot_is_on_a_side_or_a_corner_or_inside() {
        assert_eq!(square().nearest(Point::new(0.0, 3.0, 1.0)), Point::new(2.0, 3.0, 1.0));
        assert_eq!(square().nearest(Point::new(9.0, 9.0, 0.0)), Point::new(4.0, 4.0, 0.0));
        assert_eq!(square().nearest(Point::new(3.0, 3.5, 0.0)), Point::new(3.0, 3.5, 0.0));
    }

    #[test]
    fn a_line_crosses_on_the_way_in_and_out() {
        let mut shares: Vec<f64> = square().crossings(Point::new(0.0, 3.0, 0.0), Point::new(8.0, 3.0, 0.0)).collect();
        shares.sort_by(f64::total_cmp);
        assert_eq!(shares, [0.25, 0.5]);
        assert!(!square().meets(Point::new(0.0, 5.0, 0.0), Point::new(8.0, 5.0, 0.0)));
    }
}
