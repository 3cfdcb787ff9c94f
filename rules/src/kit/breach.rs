//! Terrain along a stroke: building it, and breaking it open.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::stroke::offset::StrokeOffset;
use i_overlay::mesh::float::style::{LineJoin, StrokeStyle};
use tabletop::{Inches, Outline, Point};

use crate::kit::Resolver;
use crate::model::{Event, Ground, PieceId, Terrain, TerrainId};

/// Two bricks.
const RUBBLE_HEIGHT: Inches = Inches(0.8);

/// In radians. A sharper bend is cut off square, since its point would reach far beyond the spot.
const SHARPEST_MITRE: f64 = 0.5;

type Contour = Vec<[f64; 2]>;

/// What a broken part leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remains {
    Gap,
    Rubble,
}

/// Breaks whatever is built under a stroke `width` wide, or `only` one feature, and says who stood in or on it.
/// A stroke of one point is a square hole; one of none takes the whole feature.
pub(crate) fn cut(
    resolver: &mut Resolver<'_>,
    only: Option<TerrainId>,
    stroke: &[Point],
    width: Inches,
    remains: Remains,
) -> Vec<PieceId> {
    let swath = swath(stroke, width);
    let is_built = |terrain: &Terrain| match terrain.ground {
        Ground::Wall | Ground::Building | Ground::Cover => true,
        Ground::Rubble => remains == Remains::Gap,
        Ground::Hill | Ground::Water => false,
    };
    let mut broken = Vec::new();
    for (id, terrain) in resolver.game.terrain().clone() {
        if !only.map_or(is_built(&terrain), |only| only == id) {
            continue;
        }
        let part = |rule| outlines(contour(&terrain.outline).overlay(&swath, rule, FillRule::NonZero));
        let (lost, kept) = match stroke {
            [] => (vec![terrain.outline.clone()], Vec::new()),
            _ => (part(OverlayRule::Intersect), part(OverlayRule::Difference)),
        };
        if !lost.is_empty() {
            rebuild(resolver, id, &terrain, kept, if remains == Remains::Rubble { &lost } else { &[] });
            broken.extend(lost);
        }
    }
    let is_there = |at: Point| broken.iter().any(|part| part.contains(at));
    let there = resolver.game.pieces().filter(|piece| piece.is_alive() && piece.at().is_some_and(is_there));
    there.map(|piece| piece.id).collect()
}

/// Replaces a feature with its standing parts and its rubble. The first of them keeps its number.
fn rebuild(resolver: &mut Resolver<'_>, id: TerrainId, old: &Terrain, kept: Vec<Outline>, rubble: &[Outline]) {
    let standing = kept.into_iter().map(|outline| Terrain { outline, ..old.clone() });
    let fallen = rubble.iter().map(|outline| Terrain {
        name: "Rubble".to_owned(),
        ground: Ground::Rubble,
        outline: outline.clone(),
        height: old.height.min(RUBBLE_HEIGHT),
        material: None,
    });
    let mut parts = standing.chain(fallen);
    resolver.emit(Event::Terrain { id, terrain: parts.next() });
    for part in parts {
        resolver.emit(Event::Terrain { id: resolver.game.next_terrain(), terrain: Some(part) });
    }
}

/// The strip `width` wide that runs through `points`, with mitred bends; none if it covers no ground.
pub(crate) fn bent_strip(points: &[Point], width: Inches) -> Option<Outline> {
    let mut path = contour(&Outline(points.to_vec()));
    let is_loop = path.len() > 3 && path.first() == path.last();
    if is_loop {
        path.pop();
    }
    let style = StrokeStyle::new(width.0).line_join(LineJoin::Miter(SHARPEST_MITRE));
    let [strip] = outlines(path.stroke(style, is_loop)).try_into().ok()?;
    Some(strip)
}

/// The ground under a stroke, as overlapping boxes that all wind one way.
fn swath(stroke: &[Point], width: Inches) -> Vec<Contour> {
    let joints = stroke.iter().map(|&at| {
        let shifted = |by: f64| Point { x: at.x + width * by, ..at };
        Outline::strip(shifted(-0.5), shifted(0.5), width)
    });
    let legs = stroke.windows(2).map(|leg| Outline::strip(leg[0], leg[1], width));
    joints.chain(legs).map(|outline| contour(&outline)).collect()
}

fn contour(outline: &Outline) -> Contour {
    outline.0.iter().map(|corner| [corner.x.0, corner.y.0]).collect()
}

/// An [`Outline`] has no holes, so each hole is joined to the outside by a seam of no width.
fn outlines(shapes: Vec<Vec<Contour>>) -> Vec<Outline> {
    let joined = |shape: Vec<Contour>| {
        let mut rings = shape.into_iter();
        let mut corners = rings.next().unwrap_or_default();
        for hole in rings {
            let seam = corners.first().copied();
            corners.extend(seam.iter().chain(&hole).chain(hole.first()).chain(&seam));
        }
        Outline(corners.into_iter().map(|[x, y]| Point::new(x, y, 0.0)).collect())
    };
    shapes.into_iter().map(joined).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Bench;

    fn ground_at(bench: &Bench, x: f64, y: f64) -> Option<Ground> {
        let mut terrain = bench.game.terrain().values();
        terrain.find(|terrain| terrain.outline.contains(Point::new(x, y, 0.0))).map(|terrain| terrain.ground)
    }

    #[test]
    fn a_stroke_opens_a_wall_or_leaves_rubble() {
        for (verb, left) in [("breach", None), ("rubble", Some(Ground::Rubble))] {
            let bench = Bench::new("freeplay", &format!("terrain wall from 10,0 to 10,20\n{verb} via 8,10 12,10"));
            let along = [8.5, 10.0, 11.5].map(|y| ground_at(&bench, 10.0, y));
            assert_eq!(along, [Some(Ground::Wall), left, Some(Ground::Wall)]);
        }
    }

    #[test]
    fn a_hole_in_a_building_names_who_was_there() {
        let orders = "terrain building from 0,0 to 10,10\nspawn Ann at 5,5\nspawn Bob at 8,8\nbreach at 5,5";
        let bench = Bench::new("freeplay", orders);
        assert_eq!((ground_at(&bench, 5.2, 5.1), ground_at(&bench, 8.0, 7.0)), (None, Some(Ground::Building)));
        assert!(bench.story().contains("Ann") && !bench.story().contains("Bob"), "{}", bench.story());
    }
}
