//! A straight side of something, and what runs into it.

use crate::{Inches, Point};

/// The line between two points, as seen from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge(pub Point, pub Point);

impl Edge {
    /// Its spot that is nearest to `point`, at the height of `point`.
    pub fn nearest(self, point: Point) -> Point {
        point.nearest_on(self.0, self.1).at_height(point.z)
    }

    /// How far `point` is from it.
    pub fn gap(self, point: Point) -> Inches {
        point.distance(self.nearest(point))
    }

    /// The share of the way from `start` to `end` at which that line crosses it.
    #[inline]
    pub fn crossing(self, start: Point, end: Point) -> Option<f64> {
        let (way, side, gap) = (step(start, end), step(self.0, self.1), step(start, self.0));
        let whole = cross(way, side);
        // Most lines miss, and that is seen with no division.
        let is_within = |part: f64| part * whole >= 0.0 && part.abs() <= whole.abs();
        (is_within(cross(gap, way)) && is_within(cross(gap, side)) && whole != 0.0).then(|| cross(gap, side) / whole)
    }

    /// The share of the way from `start` to `end` at which a disc of `radius` first touches it.
    pub fn contact(self, start: Point, end: Point, radius: Inches) -> Option<f64> {
        let (way, side, off) = (step(start, end), step(self.0, self.1), step(self.0, start));
        let length = dot(side, side).sqrt();
        let (across, closing) = (cross(side, off) / length, cross(side, way) / length);
        let share = (radius.0.copysign(across) - across) / closing;
        let along = (dot(off, side) + dot(way, side) * share) / length;
        if across * closing < 0.0 && (0.0..=1.0).contains(&share) && (0.0..=length).contains(&along) {
            return Some(share);
        }
        let at_end = |end: Point| {
            let gap = step(start, end);
            let (speed, ahead) = (dot(way, way), dot(gap, way));
            let share = (ahead - (ahead * ahead - speed * (dot(gap, gap) - radius.0 * radius.0)).sqrt()) / speed;
            (0.0..=1.0).contains(&share).then_some(share)
        };
        [at_end(self.0), at_end(self.1), self.crossing(start, end)].into_iter().flatten().reduce(f64::min)
    }
}

#[inline]
fn step(from: Point, to: Point) -> [f64; 2] {
    [to.x.0 - from.x.0, to.y.0 - from.y.0]
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

#[inline]
fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disc_touches_the_side_or_an_end_or_passes_by() {
        let edge = Edge(Point::new(5.0, 0.0, 0.0), Point::new(5.0, 4.0, 0.0));
        let contact = |y: f64| edge.contact(Point::new(0.0, y, 0.0), Point::new(10.0, y, 0.0), Inches(1.25));
        assert_eq!([2.0, 4.75, 5.5].map(contact), [Some(0.375), Some(0.4), None]);
        assert_eq!(edge.contact(Point::new(3.0, 2.0, 0.0), Point::new(0.0, 2.0, 0.0), Inches(1.0)), None);
    }
}
