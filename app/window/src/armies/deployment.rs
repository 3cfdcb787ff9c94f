//! Putting pieces on the table by hand.

use rules::{Event, Game, Piece, Placement, SideId};
use tabletop::{Degrees, Inches, Offset, Point, Pose, TableSize};

/// The ground that a figure takes in a rank.
const ELBOW_ROOM: Inches = Inches(1.5);
/// From a side's table edge to the middle of its first rank.
const FIRST_RANK: Inches = Inches(3.0);

/// The middle of a side's own edge, facing in. Sides take the near, far, left and right edges in turn.
fn edge(table: TableSize, side: Option<SideId>) -> (Pose, Inches) {
    let (middle, zero) = (table.centre(), Inches::ZERO);
    let (at, heading, length) = match side.map_or(0, |side| side.0 % 4) {
        0 => (Point { y: zero, ..middle }, 90.0, table.width),
        1 => (Point { y: table.depth, ..middle }, 270.0, table.width),
        2 => (Point { x: zero, ..middle }, 0.0, table.depth),
        _ => (Point { x: table.width, ..middle }, 180.0, table.depth),
    };
    (Pose { at, heading: Degrees(heading) }, length)
}

fn frontage(piece: &Piece) -> Inches {
    piece.footprint.map_or(ELBOW_ROOM, |hull| hull.width + ELBOW_ROOM / 2.0)
}

/// Steps from the middle of a formation to each of `pieces`, in ranks no wider than `widest`, the first at the back.
pub(super) fn ranks(pieces: &[&Piece], widest: Inches) -> Vec<Offset> {
    let (mut offsets, mut rest, mut ahead) = (Vec::new(), pieces, Inches::ZERO);
    while !rest.is_empty() {
        let width = |count: usize| rest[..count].iter().map(|piece| frontage(piece)).sum::<Inches>();
        let count = (1..=rest.len()).take_while(|&count| width(count) <= widest).last().unwrap_or(1);
        let middles = (0..count).map(|place| (width(count) - frontage(rest[place])) / 2.0 - width(place));
        offsets.extend(middles.map(|left| Offset { ahead, left, up: Inches::ZERO }));
        (rest, ahead) = (&rest[count..], ahead + ELBOW_ROOM);
    }
    offsets
}

fn formed(pieces: &[&Piece], middle: Pose, widest: Inches) -> Vec<Event> {
    let placed = |(piece, offset): (&&Piece, Offset)| Event::Placed {
        piece: piece.id,
        to: Some(Placement::exact(middle.point(offset), middle.heading)),
    };
    pieces.iter().zip(ranks(pieces, widest)).map(placed).collect()
}

/// Stands pieces of one side in a rank round `at`, facing away from their own edge.
pub(super) fn around(game: &Game, pieces: &[&Piece], at: Point) -> Vec<Event> {
    let (edge, _) = edge(game.settings().table, pieces.first().and_then(|piece| piece.side));
    formed(pieces, Pose { at, ..edge }, ELBOW_ROOM * 6.0)
}

/// The living pieces that are neither on the table nor aboard anything.
pub(super) fn absentees(game: &Game) -> impl Iterator<Item = &Piece> {
    game.pieces().filter(|piece| piece.is_alive() && piece.placement.is_none() && piece.aboard.is_none())
}

/// Stands every absentee along its side's edge.
pub(super) fn line_up(game: &Game) -> Vec<Event> {
    let along = |edge_number: u8| {
        let (edge, length) = edge(game.settings().table, Some(SideId(edge_number)));
        let is_here = |piece: &&Piece| piece.side.map_or(0, |side| side.0 % 4) == edge_number;
        let middle = Pose { at: edge.at.stepped(edge.heading, FIRST_RANK), ..edge };
        formed(&absentees(game).filter(is_here).collect::<Vec<_>>(), middle, length * 0.85)
    };
    (0..4).flat_map(along).collect()
}

#[cfg(test)]
mod tests {
    use rules::{Army, Recruit, Referee, Settings};

    use super::*;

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
        game.extend(&line_up(&game));

        let table = tabletop::Outline(game.settings().table.corners().to_vec());
        for piece in game.pieces() {
            let at = piece.at().unwrap();
            assert!(table.contains(at) && (at.y < Inches(6.0)) == (piece.side == Some(SideId(0))), "{at:?}");
            assert_eq!(game.pieces().filter(|other| other.at().unwrap().distance(at) < Inches(1.4)).count(), 1);
        }
    }
}
