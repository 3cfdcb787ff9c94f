//! The table with everything solid on it. Sight, reach, paths, knockback, falls and blasts all ask this.

use tabletop::{Degrees, Edge, Footprint, Inches, MINIFIG_HEIGHT, Outline, Point, Pose, TableSize};

use crate::model::{Bulk, Game, Ground, Index, Kind, Matter, Piece, ROOF_TOLERANCE, Solid, Target};

/// Half a minifig's width.
pub(crate) const FIGURE_RADIUS: Inches = Inches(0.3);
/// A minifig looks, and strikes, over what is lower than this.
pub(crate) const EYE_HEIGHT: Inches = Inches(1.3);
/// One who seems to be this far inside something stands beside it, since neither was measured any better.
pub(crate) const MOST_OVERLAP: Inches = Inches(0.5);
/// Far less than anything that players measure, and far more than rounding.
pub(crate) const HAIR: Inches = Inches(0.01);

/// What a ruleset says of its pieces' bodies.
pub(crate) trait Bodies {
    /// The room that a piece takes up, if any.
    fn bulk(&self, piece: &Piece) -> Option<Bulk> {
        Bulk::usual(piece)
    }

    /// Where its feet or its underside are, at the height that the rules put them.
    fn feet(&self, _: &Game, piece: &Piece) -> Option<Point> {
        piece.at()
    }
}

/// A game's solids.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub(crate) game: &'a Game,
    pub(crate) bodies: &'a dyn Bodies,
    pub(crate) solids: &'a Index<Solid>,
}

/// Something solid between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall {
    /// The terrain feature or the piece.
    pub(crate) target: Target,
    /// Where the line first meets it.
    pub(crate) at: Point,
}

/// What stops a piece that is pushed or thrown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    Solid(Target),
    TableEdge,
}

impl<'a> Space<'a> {
    pub(crate) fn new(game: &'a Game, bodies: &'a dyn Bodies) -> Self {
        Self { game, bodies, solids: game.solids.get(|| solids(game, bodies)) }
    }

    /// The top of the highest hill at `spot`.
    pub(crate) fn hill_at(self, spot: Point) -> Option<Inches> {
        let hills = self.at(spot).filter(|solid| solid.matter == Matter::Hill);
        hills.map(|hill| hill.top).reduce(Inches::max)
    }

    /// The height of feet at `spot`: a piece put on a hill by hand stands on it, whatever height it was given.
    pub(crate) fn footing(self, spot: Point) -> Inches {
        self.hill_at(spot).map_or(spot.z, |hill| hill.max(spot.z))
    }

    /// The solids that are over or under `spot`.
    pub(crate) fn at(self, spot: Point) -> impl Iterator<Item = &'a Solid> {
        self.solids.near(spot, Inches::ZERO).filter(move |solid| solid.covers(spot))
    }

    /// Where something that is let go at `spot` comes to rest: on the table, on a floor, or on top of whatever is there
    /// but `itself`.
    pub(crate) fn surface(self, spot: Point, itself: Option<&Piece>) -> Point {
        let bears = |solid: &&Solid| match solid.matter {
            _ if !solid.is_opaque() || itself.is_some_and(|piece| solid.target == piece.id.into()) => false,
            _ if solid.bottom > spot.z + MINIFIG_HEIGHT => false,
            Matter::Hill => true,
            Matter::Building => !solid.rises_above(spot.z),
            _ => !solid.rises_above(spot.z) || solid.gap(spot) > HAIR,
        };
        spot.at_height(self.at(spot).filter(bears).map(|solid| solid.top).fold(Inches::ZERO, Inches::max))
    }

    /// The walls, buildings and hills that the straight line from `from` to `to` passes through, nearest first.
    pub(crate) fn walls_between(self, from: Point, to: Point) -> Vec<Wall> {
        let (from, to) = (from.at_height(self.footing(from)), to.at_height(self.footing(to)));
        let is_wall = |solid: &&Solid| match solid.matter {
            Matter::Hill => !solid.covers(from) && !solid.covers(to),
            matter => matches!(matter, Matter::Wall | Matter::Building),
        };
        let met = |solid: &Solid| {
            let spots = inner_crossings(solid, from, to).map(|share| (share, from.towards(to, share)));
            let within = spots.filter(|(_, at)| solid.rises_above(at.z) && solid.bottom < at.z + MINIFIG_HEIGHT);
            within.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| Wall { target: solid.target, at })
        };
        let mut walls: Vec<Wall> = self.solids.along(from, to, Inches::ZERO).filter(is_wall).filter_map(met).collect();
        walls.sort_by(|a, b| from.distance(a.at).0.total_cmp(&from.distance(b.at).0));
        walls
    }

    /// The top of the tallest thing that the line from `from` to `to` passes over or through.
    pub(crate) fn tallest_between(self, from: Point, to: Point) -> Inches {
        let crossed =
            self.solids.along(from, to, Inches::ZERO).filter(|solid| solid.crossings(from, to).next().is_some());
        crossed.filter(|solid| solid.is_opaque()).map(|solid| solid.top).fold(Inches::ZERO, Inches::max)
    }

    /// The spot of what still stands of a piece that is nearest to `from`.
    pub(crate) fn nearest_face(self, piece: &Piece, from: Point) -> Option<Point> {
        let parts = self.solids.near(piece.at()?, self.game.extent(piece));
        let spots = parts.filter(|solid| solid.target == piece.id.into()).filter_map(|solid| solid.nearest_face(from));
        spots.min_by(|a, b| from.distance(*a).0.total_cmp(&from.distance(*b).0))
    }

    /// What stands between two pieces and is too high to reach over.
    pub(crate) fn barrier_between(self, a: &Piece, b: &Piece) -> Option<Target> {
        let (a, b) = (self.handled(a), self.handled(b));
        let (from, to) = a.line_to(b).filter(|_| a.aboard.is_none() || a.aboard != b.aboard)?;
        let hands = self.footing(from).max(self.footing(to)) + EYE_HEIGHT;
        let is_barrier = |solid: &&Solid| {
            let is_own = [a, b].iter().any(|piece| solid.target == piece.id.into());
            let is_high = solid.is_firm() && solid.top > hands && solid.bottom < hands;
            is_high && !is_own && inner_crossings(solid, beside(solid, from), beside(solid, to)).next().is_some()
        };
        self.solids.along(from, to, Inches::ZERO).find(is_barrier).map(|solid| solid.target)
    }

    /// One who rides is reached at his vehicle's hull, and one in a building through its walls.
    fn handled<'p>(self, piece: &'p Piece) -> &'p Piece
    where
        'a: 'p,
    {
        let carrier = piece.aboard.and_then(|id| self.game.piece(id));
        carrier
            .filter(|carrier| self.bodies.bulk(carrier).is_none_or(|it| it.matter != Matter::Building))
            .unwrap_or(piece)
    }

    /// How far `piece` goes if it is pushed from `from` along `heading`, `far` at most, and what stops it sooner.
    pub(crate) fn run(self, piece: &Piece, from: Point, heading: Degrees, far: Inches) -> (Inches, Option<Stop>) {
        let (end, feet) = (from.stepped(heading, far), self.footing(from));
        let pose = Pose { at: from, ..piece.placement.map(|placement| placement.pose).unwrap_or_default() };
        let hull = piece.footprint.map(|hull| shrunk(hull, HAIR).outline(pose));
        let margin = self.game.extent(piece).max(FIGURE_RADIUS);
        let stops = |solid: &&Solid| solid.is_firm() && is_level_with(solid, feet) && solid.target != piece.id.into();
        let contact = |solid: &Solid| {
            let start = beside(solid, from);
            let share = match &hull {
                _ if solid.matter != Matter::Building && solid.covers(start) => None,
                Some(hull) if !cuts(solid, hull) => swept(solid, hull, heading, far),
                _ => solid.contact(start, start.stepped(heading, far), FIGURE_RADIUS.min(solid.gap(start) * 0.99)),
            };
            Some((share?, Stop::Solid(solid.target)))
        };
        let edge = self.share_on_table(from, end).map(|share| (share, Stop::TableEdge));
        let stops = self.solids.along(from, end, margin).filter(stops).filter_map(contact).chain(edge);
        match stops.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((share, stop)) => (far * share, Some(stop)),
            None => (far, None),
        }
    }

    /// The share of a line that is over the table, if it starts there and leaves it.
    pub(crate) fn share_on_table(self, from: Point, to: Point) -> Option<f64> {
        let table = self.game.settings().table;
        let leaves = table.reaches(from, HAIR) && !table.reaches(to, Inches::ZERO);
        leaves.then(|| share_to_edge(table, from, to))
    }

    /// Whether a minifig could stand at `spot`, having come straight from `piece`.
    pub(crate) fn has_room(self, piece: &Piece, spot: Point) -> bool {
        let Some(from) = piece.at() else { return false };
        let own = [Some(piece.id), piece.aboard].map(|id| id.map(Target::Piece));
        let is_in_the_way = |solid: &Solid| {
            let is_inside = solid.matter != Matter::Building && solid.covers(spot);
            let is_crossed = solid.crossings(beside(solid, from), spot).next().is_some();
            let is_own = own.contains(&Some(solid.target));
            solid.is_firm() && is_level_with(solid, spot.z) && (is_inside || (is_crossed && !is_own))
        };
        self.share_on_table(from, spot).is_none() && !self.solids.along(from, spot, Inches::ZERO).any(is_in_the_way)
    }

    /// The living pieces within `radius` of a blast. Those aboard something are caught only where a fellow passenger is
    /// `struck`, and their carrier keeps such a blast in.
    pub(crate) fn caught(self, centre: Point, radius: Inches, struck: Option<&Piece>) -> Vec<&'a Piece> {
        let inside = struck.and_then(|piece| self.game.piece(piece.aboard?)).filter(|it| it.footprint.is_some());
        let is_caught = |piece: &&Piece| match inside {
            _ if !piece.is_alive() => false,
            Some(carrier) => piece.id == carrier.id || piece.aboard == Some(carrier.id),
            None => piece.aboard.is_none() && piece.nearest(centre).is_some_and(|at| at.distance(centre) <= radius),
        };
        self.game.pieces_near(centre, radius).filter(is_caught).collect()
    }

    /// Whether a wall stands between a blast and a piece.
    pub(crate) fn shields(self, centre: Point, piece: &Piece) -> bool {
        let walls = piece.nearest(centre).map(|at| self.walls_between(centre, at)).unwrap_or_default();
        walls
            .iter()
            .any(|wall| wall.target != piece.id.into() && wall.target.piece().is_none_or(|id| Some(id) != piece.aboard))
    }
}

fn solids(game: &Game, bodies: &dyn Bodies) -> Vec<Solid> {
    let hills: Vec<_> = game.terrain().values().filter(|terrain| terrain.ground == Ground::Hill).collect();
    let of_piece = |piece: &Piece| {
        let (bulk, at) = (bodies.bulk(piece)?, piece.at()?);
        let under = hills.iter().filter(|hill| hill.outline.contains(at));
        Some(Solid::of_piece(piece, bulk, under.fold(at.z, |bottom, hill| bottom.max(hill.height))))
    };
    let boxes = game.pieces().filter(|piece| piece.footprint.is_some() && piece.kind != Kind::Figure);
    let standing = boxes.filter(|piece| piece.aboard.is_none()).filter_map(of_piece).flatten();
    game.terrain().iter().map(|(&id, terrain)| Solid::of_terrain(id, terrain)).chain(standing).collect()
}

/// The share of a line that leaves the table at which it does so.
pub(super) fn share_to_edge(table: TableSize, from: Point, to: Point) -> f64 {
    Outline(table.corners().into()).crossings(from, to).fold(0.0, f64::max)
}

/// Whether a body with its feet at that height would meet it, and neither stand on it nor pass under it.
pub(super) fn is_level_with(solid: &Solid, feet: Inches) -> bool {
    solid.rises_above(feet) && solid.bottom + ROOF_TOLERANCE < feet + MINIFIG_HEIGHT
}

/// A line that only starts or ends on a face, as a blast against a wall does, passes through nothing there.
fn inner_crossings(solid: &Solid, from: Point, to: Point) -> impl Iterator<Item = f64> {
    solid.crossings(from, to).filter(|share| (1e-6..1.0 - 1e-6).contains(share))
}

/// `spot`, or if that is on a face of a solid with no inside, or only just within it, the nearest spot outside.
pub(super) fn beside(solid: &Solid, spot: Point) -> Point {
    let face = solid.nearest_face(spot).filter(|_| solid.matter != Matter::Building);
    let is_within = |face: &Point| match solid.covers(spot) {
        true => spot.distance(*face) <= MOST_OVERLAP,
        false => spot.distance(*face) < HAIR,
    };
    let Some(face) = face.filter(is_within) else { return spot };
    let around = (0..8).map(|eighth| face.stepped(Degrees(45.0 * f64::from(eighth)), HAIR * 2.0));
    let outside = around.filter(|&at| !solid.covers(at));
    outside.max_by(|a, b| solid.gap(*a).0.total_cmp(&solid.gap(*b).0)).unwrap_or(spot)
}

/// A hull with `margin` taken off each side, as far as it has that to lose.
pub(super) fn shrunk(hull: Footprint, margin: Inches) -> Footprint {
    let [length, width] = [hull.length, hull.width].map(|side| (side - margin * 2.0).max(HAIR));
    Footprint { length, width, ..hull }
}

/// Whether a hull and a solid take up the same room. A hull that is wholly inside a building does not.
pub(super) fn cuts(solid: &Solid, hull: &Outline) -> bool {
    match solid.matter {
        Matter::Building => solid.faces.iter().any(|&Edge(start, end)| hull.meets(start, end)),
        _ => solid.outline.overlaps(hull),
    }
}

/// The share of `far` after which a sliding hull touches a solid: with a corner of its own, or on one of the solid's.
fn swept(solid: &Solid, hull: &Outline, heading: Degrees, far: Inches) -> Option<f64> {
    let own = hull.0.iter().flat_map(|&corner| solid.crossings(corner, corner.stepped(heading, far)));
    let corners = solid.faces.iter().flat_map(|face| [face.0, face.1]);
    let theirs = corners.flat_map(|corner| hull.crossings(corner, corner.stepped(heading, -far)));
    // It stops short by what was taken off the hull, and as much again, so that it is free to move on.
    own.chain(theirs).reduce(f64::min).map(|share| (share - 2.0 * HAIR.0 / far.0).max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Bench;

    #[test]
    fn walls_are_listed_nearest_first_unless_the_line_clears_them() {
        let walls = "terrain wall from 12,5 to 12,15 height 1\nterrain wall from 6,5 to 6,15 height 3";
        let bench = Bench::new("freeplay", walls);
        let met = |height: f64| {
            let walls = bench.space().walls_between(Point::new(2.0, 10.0, height), Point::new(20.0, 10.0, height));
            walls.iter().map(|wall| wall.at.x.0.round()).collect::<Vec<_>>()
        };
        assert_eq!((met(0.0), met(2.0), met(4.0)), (vec![6.0, 12.0], vec![6.0], vec![]));
    }

    #[test]
    fn a_hull_slides_until_a_corner_touches() {
        let bench = Bench::new("freeplay", "spawn Car as vehicle at 10,10\nterrain wall from 20,10.9 to 20,15");
        let run = |heading: f64| {
            let (far, stop) =
                bench.space().run(bench.piece("Car"), Point::new(10.0, 10.0, 0.0), Degrees(heading), Inches(12.0));
            (far.rounded().0, stop.map(|stop| stop == Stop::TableEdge))
        };
        assert_eq!([0.0, 90.0, 180.0].map(run), [(7.82, Some(false)), (12.0, None), (10.0, Some(true))]);
    }
}
