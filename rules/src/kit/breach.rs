//! Breaking walls and buildings open, whether they were drawn or bought.

use tabletop::{Inches, Outline, Point};

use crate::kit::Resolver;
use crate::model::{
    AnyMark, Event, Ground, HOLES, Kind, Piece, PieceId, RUBBLE_HEIGHT, Region, Target, Terrain, TerrainId,
};

pub(crate) const MARKS: &[&dyn AnyMark] = &[&HOLES];

/// What a broken part of drawn terrain leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remains {
    Gap,
    Rubble,
}

/// Breaks whatever is built under a stroke `width` wide, or `only` one thing, and says who stood in or on that part.
/// A stroke of one point is a square hole; one of none takes the whole of a drawn feature.
pub(crate) fn cut(
    resolver: &mut Resolver<'_>,
    only: Option<Target>,
    stroke: &[Point],
    width: Inches,
    remains: Remains,
) -> Vec<PieceId> {
    let (game, swath) = (resolver.game.clone(), swath(stroke, width));
    let is_built = |terrain: &Terrain| match terrain.ground {
        Ground::Wall | Ground::Building | Ground::Cover => true,
        Ground::Rubble => remains == Remains::Gap,
        Ground::Hill | Ground::Water => false,
    };
    let mut broken = Vec::new();
    for (&id, terrain) in game.terrain() {
        if !only.map_or(is_built(terrain), |only| only == id.into()) {
            continue;
        }
        let whole = Region::under([&terrain.outline]);
        let (lost, kept) = match stroke {
            [] => (vec![terrain.outline.clone()], Vec::new()),
            _ => (whole.within(&swath).parts(), whole.without(&swath).parts()),
        };
        if !lost.is_empty() {
            rebuild(resolver, id, terrain, kept, &lost, remains);
            broken.extend(lost);
        }
    }
    for building in game.buildings().filter(|it| it.is_alive() && only.is_none_or(|only| only == it.id.into())) {
        broken.extend(pierce(resolver, building, &swath));
    }
    let is_there = |piece: &&Piece| {
        let is_under = |at: Point| broken.iter().any(|part| part.contains(at));
        piece.is_alive() && piece.kind != Kind::Building && piece.at().is_some_and(is_under)
    };
    resolver.game.pieces().filter(is_there).map(|piece| piece.id).collect()
}

/// Replaces a feature with its standing parts and any rubble. The first of them keeps its number.
fn rebuild(
    resolver: &mut Resolver<'_>,
    id: TerrainId,
    old: &Terrain,
    kept: Vec<Outline>,
    lost: &[Outline],
    remains: Remains,
) {
    let openings = if old.ground == Ground::Building { [&old.openings, lost].concat() } else { Vec::new() };
    let standing = kept.into_iter().map(|outline| Terrain { outline, openings: openings.clone(), ..old.clone() });
    let rubble = if remains == Remains::Rubble { lost } else { &[] };
    let fallen =
        rubble.iter().map(|it| Terrain::new("Rubble", Ground::Rubble, it.clone(), old.height.min(RUBBLE_HEIGHT)));
    let mut parts = standing.chain(fallen);
    resolver.emit(Event::Terrain { id, terrain: parts.next() });
    for part in parts {
        resolver.emit(Event::Terrain { id: resolver.game.next_terrain(), terrain: Some(part) });
    }
}

/// Makes holes in a bought wall or building, and gives their outlines. One with nothing left standing is destroyed.
fn pierce(resolver: &mut Resolver<'_>, building: &Piece, swath: &Region) -> Vec<Outline> {
    let standing = Region::under(&building.standing_parts());
    let lost = standing.within(swath).parts();
    let Some(placement) = building.placement.filter(|_| !lost.is_empty()) else { return lost };
    // Whole, since a hole that ended exactly on a face could leave a film of it standing.
    let corners = |hole: Outline| hole.0.into_iter().map(|corner| placement.pose.offset_to(corner)).collect();
    resolver.amend(building.id, &HOLES, |holes| holes.extend(swath.merged().parts().into_iter().map(corners)));
    if standing.without(swath).parts().is_empty() {
        resolver.kill(building.id, None);
    }
    lost
}

/// The ground under a stroke.
fn swath(stroke: &[Point], width: Inches) -> Region {
    let joints = stroke.iter().map(|&at| {
        let shifted = |by: f64| Point { x: at.x + width * by, ..at };
        Outline::strip(shifted(-0.5), shifted(0.5), width)
    });
    let legs = stroke.windows(2).map(|leg| Outline::strip(leg[0], leg[1], width));
    Region::under(&joints.chain(legs).collect::<Vec<_>>())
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

    #[test]
    fn a_stroke_opens_a_bought_wall_and_the_hole_moves_with_it() {
        let mut bench = Bench::new("tome", "spawn Wall as wall at 12,10 facing 90\nbreach via 10,10 14,10");
        bench.run("place Wall at 30,20 facing 0");
        let stands =
            |x: f64| bench.piece("Wall").standing_parts().iter().any(|it| it.contains(Point::new(x, 20.0, 0.0)));
        assert_eq!([28.0, 30.0, 32.0].map(stands), [true, false, true]);
        assert!(!bench.run("breach Wall width=9").piece("Wall").is_alive());
    }
}
