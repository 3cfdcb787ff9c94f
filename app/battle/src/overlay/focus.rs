//! Whom and where some events are about, for a closer look at them.

use rules::{Event, Game, PieceId, Shape};
use tabletop::{Degrees, Inches, Outline, Point};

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

/// The points that a close-up of `shape` must take in.
pub fn extent(shape: &Shape) -> Vec<Point> {
    match shape {
        Shape::Ring { centre, radius } | Shape::Sector { centre, radius, .. } => rim(*centre, *radius).to_vec(),
        Shape::Path(points) | Shape::Area(Outline(points)) => points.clone(),
        Shape::Ground(region, _) => region.rims().flat_map(|rim| rim.0).collect(),
        Shape::Arrow { from, to } => vec![*from, *to],
    }
}

fn rim(centre: Point, radius: Inches) -> [Point; 4] {
    [0.0, 90.0, 180.0, 270.0].map(|heading| centre.stepped(Degrees(heading), radius))
}
