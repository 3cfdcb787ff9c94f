//! Whom and where some events are about, for a closer look at them.

use rules::{Event, Game, PieceId};
use tabletop::{Degrees, Inches, Point};

use super::ring_radius;

/// The pieces that act or are acted on in `events`, some of them more than once.
pub fn cast(events: &[Event]) -> impl Iterator<Item = PieceId> {
    let named = |event: &Event| match event {
        Event::Attack { attacker, target, .. } => [Some(*attacker), *target],
        Event::Moved { piece, .. } | Event::Became { piece, .. } => [Some(*piece), None],
        Event::Outcome { piece, .. } => [*piece, None],
        _ => [None; 2],
    };
    events.iter().flat_map(named).flatten()
}

/// The points that a close-up of `events` must take in, with the pieces where `game` has them.
pub fn focus(game: &Game, events: &[Event]) -> Vec<Point> {
    let rim = |centre: Point, radius: Inches| {
        [0.0, 90.0, 180.0, 270.0].map(|heading| centre.stepped(Degrees(heading), radius))
    };
    let pieces = cast(events).filter_map(|piece| game.piece(piece));
    let mut points: Vec<Point> =
        pieces.filter_map(|piece| Some(rim(piece.at()?, ring_radius(piece)))).flatten().collect();
    for event in events {
        match event {
            Event::Attack { from, to, .. } => points.extend([from, to]),
            Event::Blast { centre, rings } => points.extend(rim(*centre, rings.last().copied().unwrap_or_default())),
            _ => {}
        }
    }
    points
}
