//! Ground of any shape, and what is left when one shape is cut from another.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::stroke::offset::StrokeOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle, StrokeStyle};
use serde::Serialize;
use tabletop::{Edge, Inches, Outline, Point};

/// In radians. A sharper bend is cut off square, since its point would reach far beyond the spot.
const SHARPEST_MITRE: f64 = 0.5;

type Contour = Vec<[f64; 2]>;

/// Ground in any number of parts, each of which is a rim and then the rims of its holes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Region(Vec<Vec<Contour>>);

impl Region {
    /// The ground under any of `outlines`. They may overlap until it is [merged](Self::merged) or cut.
    pub(crate) fn under<'a>(outlines: impl IntoIterator<Item = &'a Outline>) -> Self {
        Self(outlines.into_iter().map(|outline| vec![anticlockwise(outline)]).collect())
    }

    /// The strip `width` wide that runs through `points`, with mitred bends.
    pub(crate) fn strip(points: &[Point], width: Inches) -> Self {
        let mut path = contour(points);
        let is_loop = path.len() > 3 && path.first() == path.last();
        if is_loop {
            path.pop();
        }
        Self(path.stroke(StrokeStyle::new(width.0).line_join(LineJoin::Miter(SHARPEST_MITRE)), is_loop))
    }

    /// The ground under `outlines`, merged. Neighbours in the list are joined first, so that inner edges never meet.
    pub(crate) fn union(outlines: &[Outline]) -> Self {
        if outlines.len() <= 4 {
            return Self::under(outlines).merged();
        }
        let (first, second) = outlines.split_at(outlines.len() / 2);
        Self::union(first).with(&Self::union(second))
    }

    pub(crate) fn merged(&self) -> Self {
        Self(self.0.simplify_shape(FillRule::NonZero))
    }

    pub(crate) fn grown(&self, by: Inches) -> Self {
        Self(self.0.outline(&OutlineStyle::new(by.0).line_join(LineJoin::Miter(SHARPEST_MITRE))))
    }

    pub(crate) fn with(&self, other: &Self) -> Self {
        Self(self.0.overlay(&other.0, OverlayRule::Union, FillRule::NonZero))
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        Self(self.0.overlay(&other.0, OverlayRule::Difference, FillRule::NonZero))
    }

    pub(crate) fn within(&self, other: &Self) -> Self {
        Self(self.0.overlay(&other.0, OverlayRule::Intersect, FillRule::NonZero))
    }

    /// Whether `point` is over it.
    pub fn contains(&self, point: Point) -> bool {
        self.parts().iter().any(|part| part.contains(point))
    }

    /// Its edges, those round its holes included.
    pub fn rims(&self) -> impl Iterator<Item = Outline> {
        self.0.iter().flatten().map(|rim| outline(rim))
    }

    /// Each part. An [`Outline`] has no holes, so each hole is joined to the outside by a seam of no width.
    pub fn parts(&self) -> Vec<Outline> {
        let joined = |part: &Vec<Contour>| {
            let mut rims = part.iter().map(|rim| outline(rim));
            let outer = rims.next().unwrap_or_default();
            let mut holes: Vec<Outline> = rims.map(starting_at_the_right).collect();
            // From the right, so that no seam crosses a hole that has yet to be joined.
            holes.sort_by(|a, b| b.0[0].x.0.total_cmp(&a.0[0].x.0));
            holes.iter().fold(outer, seamed)
        };
        self.0.iter().map(joined).collect()
    }
}

fn contour(points: &[Point]) -> Contour {
    points.iter().map(|corner| [corner.x.0, corner.y.0]).collect()
}

fn outline(contour: &[[f64; 2]]) -> Outline {
    Outline(contour.iter().map(|&[x, y]| Point::new(x, y, 0.0)).collect())
}

fn anticlockwise(outline: &Outline) -> Contour {
    let mut corners = contour(&outline.0);
    if outline.edges().map(|Edge(a, b)| a.x.0 * b.y.0 - b.x.0 * a.y.0).sum::<f64>() < 0.0 {
        corners.reverse();
    }
    corners
}

fn starting_at_the_right(mut hole: Outline) -> Outline {
    let rightmost = (0..hole.0.len()).max_by(|&a, &b| hole.0[a].x.0.total_cmp(&hole.0[b].x.0));
    hole.0.rotate_left(rightmost.unwrap_or_default());
    hole
}

/// Joins a hole to `outer`, by a seam that runs to the right from its first corner.
fn seamed(mut outer: Outline, hole: &Outline) -> Outline {
    let start = hole.0[0];
    let end = Point { x: outer.0.iter().fold(start.x, |most, corner| most.max(corner.x)) + Inches(1.0), ..start };
    let crossings = outer.edges().enumerate().filter_map(|(index, edge)| Some((index, edge.crossing(start, end)?)));
    if let Some((index, share)) = crossings.min_by(|a, b| a.1.total_cmp(&b.1)) {
        let joint = start.towards(end, share);
        outer.0.splice(index + 1..index + 1, [&[joint], &hole.0[..], &[start, joint]].concat());
    }
    outer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_with_holes_is_one_outline_that_leaves_them_out() {
        let square = |x: f64, side: f64| Outline::rectangle(Point::new(x, x, 0.0), Point::new(x + side, x + side, 0.0));
        let ground =
            Region::under([&square(0.0, 10.0)]).without(&Region::under([&square(2.0, 1.0), &square(6.0, 2.0)]));
        assert_eq!((ground.parts().len(), ground.rims().count()), (1, 3));
        let is_ground = [1.0, 2.5, 5.0, 7.0, 9.0, 11.0].map(|at| ground.contains(Point::new(at, at + 0.1, 0.0)));
        assert_eq!(is_ground, [true, false, true, false, true, false]);
    }
}
