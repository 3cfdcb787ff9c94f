//! Orders tell look-alikes apart: a model that turns up where a piece was ordered to is that piece.

use std::collections::BTreeMap;
use std::time::Duration;

use battle::{Battle, Observation, Origin};
use rules::{Event, Game, Piece, PieceId, Placement};
use tabletop::{Inches, Point, Presence};

/// A host puts a model down this near to where it was ordered.
const NEAR: Inches = Inches(1.5);

/// Where the model of each piece that has been ordered to move `since` a time stood then.
pub(super) fn starts(battle: &Battle, since: Duration) -> BTreeMap<PieceId, Placement> {
    let mut starts = BTreeMap::new();
    for line in battle.history().filter(|line| line.time > since) {
        for event in &line.events {
            match (line.origin, event) {
                (Origin::Order, Event::Moved { piece, path, to, .. }) => {
                    let at = path.first().copied().unwrap_or(to.pose.at);
                    starts.entry(*piece).or_insert(Placement::exact(at, to.pose.heading));
                }
                (Origin::Edit, Event::Placed { piece, .. }) => _ = starts.remove(piece),
                _ => {}
            }
        }
    }
    starts
}

/// Gives each piece that was ordered somewhere the model of its side that has moved there since `before`.
pub(super) fn heed(game: &Game, before: &[Observation], after: &mut [Observation]) {
    let ordered = |seen: &Observation| spot(game.piece(seen.piece)?, before);
    let side = |seen: &Observation| game.piece(seen.piece).map(|piece| (piece.side, piece.kind));
    for piece in after.iter().map(|seen| seen.piece).collect::<Vec<_>>() {
        let Some(own) = after.iter().position(|seen| seen.piece == piece) else { continue };
        let has_left = after[own].presence != Presence::Seen || has_moved(&after[own], before);
        let Some(spot) = ordered(&after[own]).filter(|&spot| has_left && !is_at(&after[own], spot)) else { continue };
        let is_it = |other: &Observation| {
            let is_free = has_moved(other, before) && !ordered(other).is_some_and(|its| is_at(other, its));
            side(other) == side(&after[own]) && is_at(other, spot) && is_free
        };
        let Some(other) = after.iter().position(is_it) else { continue };
        let mistaken = after[other].piece;
        after[own] = match before.iter().find(|seen| seen.piece == mistaken) {
            // The model that is not seen was the other's, which stays where it was.
            Some(was) if after[own].presence != Presence::Seen => Observation { presence: after[own].presence, ..*was },
            _ => Observation { piece: mistaken, ..after[own] },
        };
        after[other] = Observation { piece, suspicion: None, ..after[other] };
    }
}

/// Where the log has a piece, if that is not where its model was `before`.
pub(super) fn spot(piece: &Piece, before: &[Observation]) -> Option<Point> {
    let was = before.iter().find(|seen| seen.piece == piece.id)?;
    piece.at().filter(|&logged| was.placement.pose.at.plan_distance(logged) > NEAR)
}

pub(super) fn has_moved(seen: &Observation, before: &[Observation]) -> bool {
    before.iter().any(|was| was.piece == seen.piece && !is_at(seen, was.placement.pose.at))
}

pub(super) fn is_at(seen: &Observation, spot: Point) -> bool {
    seen.presence == Presence::Seen && seen.placement.pose.at.plan_distance(spot) <= NEAR
}
