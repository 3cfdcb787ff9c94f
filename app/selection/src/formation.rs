//! Which pieces go on the table together, and how they stand there.

use rules::{Event, Game, Kind, Piece, PieceId, Placement, SideId};
use tabletop::{Degrees, Inches, Offset, Point, Pose, TableSize};

/// The ground that a figure takes in a rank.
const ELBOW_ROOM: Inches = Inches(1.5);
/// From a side's table edge to the middle of its first rank.
const FIRST_RANK: Inches = Inches(3.0);
/// The most figures abreast in a group that is put down by a click.
const WIDEST_GROUP: f64 = 6.0;
/// The share of an edge that an army lines up along. More would crowd the corners, where the next side stands.
const EDGE_SHARE: f64 = 0.85;
/// The most ranks that a group goes in from its edge to find free ground.
const MOST_STEPS: u8 = 10;

/// A squad's figures on foot, or any other piece alone.
pub struct PieceGroup<'a> {
    /// The squad's name, or the piece's.
    pub name: &'a str,
    /// There is at least one.
    pub members: Vec<&'a Piece>,
}

impl PieceGroup<'_> {
    /// Its members' ids.
    pub fn ids(&self) -> Vec<PieceId> {
        self.members.iter().map(|piece| piece.id).collect()
    }
}

/// The squad that a piece stands with on foot.
pub(crate) fn squad(piece: &Piece) -> Option<&str> {
    if piece.kind == Kind::Figure || piece.footprint.is_none() { piece.squad.as_deref() } else { None }
}

/// Whether two figures are of one squad.
pub(crate) fn are_mates(one: &Piece, other: &Piece) -> bool {
    squad(one).is_some() && (one.side, squad(one)) == (other.side, squad(other))
}

/// Those of `pieces` that stand on the table by themselves, in the groups that one click each puts down.
pub fn groups<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Vec<PieceGroup<'a>> {
    let mut groups: Vec<PieceGroup<'_>> = Vec::new();
    for piece in pieces.filter(|piece| piece.is_alive() && piece.aboard.is_none()) {
        match groups.iter_mut().find(|group| are_mates(group.members[0], piece)) {
            Some(group) => group.members.push(piece),
            None => groups.push(PieceGroup { name: squad(piece).unwrap_or(&piece.name), members: vec![piece] }),
        }
    }
    groups.sort_by_key(|group| group.members[0].side);
    groups
}

/// The middle of the near, far, left or right edge, facing in, and its length.
fn edge(table: TableSize, number: u8) -> (Pose, Inches) {
    let (middle, zero) = (table.centre(), Inches::ZERO);
    let (at, heading, length) = match number {
        0 => (Point { y: zero, ..middle }, 90.0, table.width),
        1 => (Point { y: table.depth, ..middle }, 270.0, table.width),
        2 => (Point { x: zero, ..middle }, 0.0, table.depth),
        _ => (Point { x: table.width, ..middle }, 180.0, table.depth),
    };
    (Pose { at, heading: Degrees(heading) }, length)
}

/// Whether a piece, such as a wall, is too long to face in from an edge and stay on the table.
fn lies_along(piece: &Piece) -> bool {
    piece.footprint.is_some_and(|hull| hull.length > FIRST_RANK * 2.0 && hull.length > hull.width)
}

fn frontage(piece: &Piece) -> Inches {
    piece
        .footprint
        .map_or(ELBOW_ROOM, |hull| ELBOW_ROOM / 2.0 + if lies_along(piece) { hull.length } else { hull.width })
}

/// Steps from the middle of a formation to each of `pieces`, in ranks no wider than `widest`, the first at the back.
pub fn ranks(pieces: &[&Piece], widest: Inches) -> Vec<Offset> {
    let mut offsets = Vec::new();
    let mut rest = pieces;
    let mut ahead = Inches::ZERO;
    while !rest.is_empty() {
        // A gap either side of each squad.
        let gap =
            |place: usize| ELBOW_ROOM * f64::from(u8::from(place > 0 && squad(rest[place - 1]) != squad(rest[place])));
        let width = |count: usize| (0..count).map(|place| gap(place) + frontage(rest[place])).sum::<Inches>();
        let count = (1..=rest.len()).take_while(|&count| width(count) <= widest).last().unwrap_or(1);
        let middles = (0..count).map(|place| (width(count) + frontage(rest[place])) / 2.0 - width(place + 1));
        offsets.extend(middles.map(|left| Offset { ahead, left, up: Inches::ZERO }));
        rest = &rest[count..];
        ahead += ELBOW_ROOM;
    }
    offsets
}

fn formed(pieces: &[&Piece], middle: Pose, widest: Inches) -> Vec<(PieceId, Placement)> {
    let place = |(piece, offset): (&&Piece, Offset)| {
        let turn = Degrees(if lies_along(piece) { 90.0 } else { 0.0 });
        (piece.id, Placement::exact(middle.point(offset), (middle.heading + turn).normalised()))
    };
    pieces.iter().zip(ranks(pieces, widest)).map(place).collect()
}

/// Places for `pieces` in ranks round `at`, facing away from the nearest edge.
pub fn around(game: &Game, pieces: &[PieceId], at: Point) -> Vec<(PieceId, Placement)> {
    let table = game.settings().table;
    let gaps = [at.y, table.depth - at.y, at.x, table.width - at.x].into_iter().zip(0..);
    let nearest = gaps.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).map_or(0, |(_, number)| number);
    let pieces: Vec<&Piece> = pieces.iter().filter_map(|&piece| game.piece(piece)).collect();
    formed(&pieces, Pose { at, ..edge(table, nearest).0 }, ELBOW_ROOM * WIDEST_GROUP)
}

/// The living pieces that are neither on the table nor aboard anything.
fn absentees(game: &Game) -> impl Iterator<Item = &Piece> {
    game.pieces().filter(|piece| piece.is_alive() && piece.placement.is_none() && piece.aboard.is_none())
}

/// Whether `side` has pieces to put on the table, and none there yet.
pub(crate) fn is_undeployed(game: &Game, side: Option<SideId>) -> bool {
    absentees(game).any(|piece| piece.side == side)
        && !game.pieces().any(|piece| piece.side == side && piece.placement.is_some())
}

/// Whether that holds for any side that is playing.
pub(crate) fn is_any_undeployed(game: &Game) -> bool {
    game.sides().any(|(id, side)| !side.out && is_undeployed(game, Some(id)))
}

/// A place for every piece that has none, along its side's edge. Sides take the four edges in turn.
pub fn line_up(game: &Game) -> Vec<(PieceId, Placement)> {
    let (mut table, mut lined_up) = (game.clone(), Vec::new());
    for edge_number in 0..4 {
        let (edge, length) = edge(game.settings().table, edge_number);
        let is_here = |piece: &&Piece| piece.side.map_or(0, |side| side.0 % 4) == edge_number;
        let pieces: Vec<&Piece> = absentees(game).filter(is_here).collect();
        let inwards = |step: u8| {
            let middle = edge.at.stepped(edge.heading, FIRST_RANK + ELBOW_ROOM * f64::from(step));
            formed(&pieces, Pose { at: middle, ..edge }, length * EDGE_SHARE)
        };
        // Each group goes in from the edge until it is clear of all who stand there.
        let tries: Vec<_> = (0..MOST_STEPS).map(inwards).collect();
        for group in groups(pieces.iter().copied()).iter().map(PieceGroup::ids) {
            let own = |places: &Vec<(PieceId, Placement)>| {
                Vec::from_iter(places.iter().copied().filter(|it| group.contains(&it.0)))
            };
            let is_clear = |places: &Vec<_>| places.iter().all(|&(piece, to)| is_free(&table, piece, to));
            let places = tries.iter().map(own).find(is_clear).unwrap_or_else(|| own(&tries[0]));
            table.extend(&places.iter().map(|&(piece, to)| Event::Placed { piece, to: Some(to) }).collect::<Vec<_>>());
            lined_up.extend(places);
        }
    }
    lined_up
}

/// Whether a piece at `to` would be clear of every other.
fn is_free(game: &Game, piece: PieceId, to: Placement) -> bool {
    let Some(placed) = game.piece(piece).map(|piece| Piece { placement: Some(to), ..piece.clone() }) else {
        return true;
    };
    let mut others = game.pieces().filter(|other| other.id != piece && other.aboard.is_none());
    others.all(|other| placed.distance_to(other).is_none_or(|gap| gap.value >= ELBOW_ROOM / 2.0 - Inches(0.01)))
}

#[cfg(test)]
mod tests {
    use rules::{Army, Recruit, Referee, Settings};

    use super::*;

    #[test]
    fn a_building_is_lined_up_clear_of_a_squad_that_stands_there() {
        let settings = Settings::new("freeplay");
        let (referee, mut game) = (Referee::new(&settings).unwrap(), Game::new(settings));
        let units = ["figure", "building"].map(|unit| Recruit::new(unit, rules::Design::new(unit, &[]))).into();
        game.extend(&referee.muster(&game, SideId(0), &Army { units, ..Army::new("Red", "freeplay") }).unwrap());
        game.apply(&Event::Placed {
            piece: PieceId(1),
            to: Some(Placement::exact(Point::new(24.0, 3.0, 0.0), Degrees(90.0))),
        });
        let [(_, outpost)] = line_up(&game)[..] else { panic!("one piece waits") };
        assert_eq!(outpost.pose.at.y.rounded(), Inches(7.5));
    }

    #[test]
    fn a_crowd_lines_up_on_the_table_with_nobody_on_anyones_toes() {
        let settings = Settings::new("freeplay");
        let (referee, mut game) = (Referee::new(&settings).unwrap(), Game::new(settings));
        let mut army = Army::new("Crowd", "freeplay");
        army.units.push(Recruit::new("Trooper", referee.catalogue().starter.clone()));
        army.units[0].count = 40;
        for side in [SideId(0), SideId(1)] {
            game.extend(&referee.muster(&game, side, &army).unwrap());
        }
        let placed = |(piece, to)| Event::Placed { piece, to: Some(to) };
        game.extend(&line_up(&game).into_iter().map(placed).collect::<Vec<_>>());

        let table = tabletop::Outline(game.settings().table.corners().to_vec());
        for piece in game.pieces() {
            let at = piece.at().unwrap();
            assert!(table.contains(at) && (at.y < Inches(6.0)) == (piece.side == Some(SideId(0))), "{at:?}");
            assert_eq!(game.pieces().filter(|other| other.at().unwrap().distance(at) < Inches(1.4)).count(), 1);
        }
    }
}
