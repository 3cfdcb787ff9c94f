//! Turns observations of pieces into moves.
//!
//! For each piece this remembers where it was seen when the table and the log last agreed. If it has left that spot, the
//! table has changed and the log follows. If it has not, then it is the log that changed, by an undo, a pin or a
//! knockback, and the table is left to catch up.

use std::collections::BTreeMap;

use rules::{Game, Piece, PieceId, Placement};
use tabletop::{Degrees, Inches, Point, Pose, Presence, TagId};

use crate::Observation;
use crate::last_seen::{LastSeen, Place};

/// Anything shorter is a nudge, not a move. Less charges a piece that was brushed; more gives inches away.
const SHORTEST_MOVE: Inches = Inches(0.5);
/// Heights are measured less well than places, so a climb must be longer to count.
const SHORTEST_CLIMB: Inches = Inches(1.0);
/// A smaller turn is taken for the noise in a heading.
pub(crate) const SMALLEST_TURN: Degrees = Degrees(10.0);
/// A piece that is put back this near its logged place is back. Hands do no better without a ruler.
const CLOSE_ENOUGH: Inches = Inches(0.75);

/// How a piece's place is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whereabouts {
    /// It is not on the table yet.
    Unplaced,
    /// It is in view, where the log has it.
    Seen,
    /// It is hidden. It was last seen in this round, if at all since the battle was opened.
    Remembered(Option<u32>),
    /// It has been picked up. It may be in view, and is then here.
    Lifted(Option<Point>),
    /// A player placed it, or nothing follows it, or it is dead and stays where it fell.
    Pinned,
    /// The log has it elsewhere than here, where the model stands; the model should be put back.
    PutBack(Point),
    /// It rides with another piece.
    Aboard,
}

/// What the log must do to follow the table.
pub(crate) enum Change {
    /// Take the piece's place at no charge.
    Found,
    /// Charge a move.
    Moved,
}

#[derive(Clone, Default)]
pub(crate) struct Reconciler {
    /// Where each piece, or its tag, was seen when the table and the log last agreed.
    agreed: BTreeMap<PieceId, (Option<TagId>, Pose)>,
    /// Where the models were when the battle was last closed.
    last_seen: LastSeen,
}

impl Reconciler {
    pub(crate) fn after(last_seen: LastSeen) -> Self {
        Self { last_seen, ..Self::default() }
    }

    /// Notes that the log has taken a piece where it is now seen.
    pub(crate) fn accept(&mut self, seen: &Observation) {
        self.agreed.insert(seen.piece, (seen.tag(), seen.seen_pose()));
    }

    /// Takes the spot of a piece that is not in view as the one to compare with, unless there is one already.
    pub(crate) fn expect(&mut self, hidden: &Observation) {
        if self.agreed.get(&hidden.piece).is_none_or(|(tag, _)| *tag != hidden.tag()) {
            self.accept(hidden);
        }
    }

    /// How the log must change for a piece at rest. While `is_packed`, pieces are being laid out and nothing is a move.
    pub(crate) fn change(
        &mut self,
        game: &Game,
        seen: &Observation,
        is_pinned: bool,
        is_packed: bool,
    ) -> Option<Change> {
        let piece = game.piece(seen.piece)?;
        let agreed = self.agreed.get(&piece.id).filter(|(tag, _)| *tag == seen.tag()).map(|(_, pose)| *pose);
        let last_seen = self.last_seen.take(piece.id);
        let comparison = match (piece.placement, agreed) {
            _ if !is_followed(piece) => Comparison::Agreed,
            (None, _) => Comparison::Change(Change::Found),
            _ if is_packed => Comparison::Agreed,
            (Some(logged), _) if (is_pinned || logged.error == Inches::ZERO) && seen.confirms(logged) => {
                Comparison::Change(Change::Found)
            }
            (Some(_), None) if is_pinned => Comparison::Agreed,
            (Some(logged), None) => compare_at_first_sight(game, logged, seen, last_seen),
            (Some(logged), Some(agreed)) => compare(game, logged, seen, agreed),
        };
        if matches!(comparison, Comparison::Agreed | Comparison::Change(Change::Found)) {
            self.accept(seen);
        }
        match comparison {
            Comparison::Change(change) => Some(change),
            Comparison::Agreed | Comparison::Unchanged => None,
        }
    }
}

/// How a place is known that the log has as `logged`, for a piece that is followed.
pub(crate) fn whereabouts(logged: Placement, seen: &Observation) -> Whereabouts {
    let now = seen.placement.pose.at;
    match seen.presence {
        Presence::Gone => Whereabouts::Lifted(None),
        Presence::Remembered | Presence::Doubled => Whereabouts::Remembered(Some(seen.last_round)),
        Presence::Seen if now.plan_distance(logged.pose.at) <= CLOSE_ENOUGH => Whereabouts::Seen,
        Presence::Seen if !is_apart_in_plan(seen.placement, logged, seen.bias) => Whereabouts::Seen,
        Presence::Seen if seen.is_settled => Whereabouts::PutBack(now),
        Presence::Seen => Whereabouts::Lifted(Some(now)),
    }
}

/// Whether a piece is at rest off its logged place, but too near it to have moved.
pub(crate) fn is_nudged(logged: Placement, seen: &Observation) -> bool {
    seen.is_at_rest() && seen.placement != logged && !is_apart(seen.placement, logged, seen.bias)
}

enum Comparison {
    /// The present spot becomes the one to compare with.
    Agreed,
    /// Nothing to do. The spot to compare with stays, so that nudges cannot creep.
    Unchanged,
    Change(Change),
}

/// Compares a piece's logged place with the one where it is seen, knowing where it was seen when they last `agreed`.
fn compare(game: &Game, logged: Placement, seen: &Observation, agreed: Pose) -> Comparison {
    let now = seen.placement;
    let then = seen.placement_if(agreed);
    let has_turned = agreed.heading.away_from(now.pose.heading) > SMALLEST_TURN;
    let has_shifted =
        is_apart(Placement::exact(agreed.at, agreed.heading), Placement { pose: seen.seen_pose(), ..now }, seen.bias);
    if !has_shifted && !has_turned {
        return Comparison::Unchanged;
    }
    // Turning a base on the spot is not a move, whether it turns about the tag or about the figure.
    let has_stayed = !has_shifted || !is_apart(now, then, seen.bias);
    let was_out_of_place = is_apart_in_plan(then, logged, seen.bias);
    if was_out_of_place && has_stayed {
        return if has_turned { Comparison::Agreed } else { Comparison::Unchanged };
    }
    let is_put_back = was_out_of_place && now.pose.at.distance(logged.pose.at) <= CLOSE_ENOUGH;
    if !has_shifted || is_put_back { Comparison::Change(Change::Found) } else { shift(game, logged, seen) }
}

/// The same for the first sight of a piece since the battle was opened.
fn compare_at_first_sight(game: &Game, logged: Placement, seen: &Observation, last: Option<Place>) -> Comparison {
    let now = seen.placement;
    let has_turned = logged.pose.heading.away_from(now.pose.heading) > SMALLEST_TURN;
    match last {
        Some(Place::Unknown) if now.pose.at.distance(logged.pose.at) <= CLOSE_ENOUGH => {
            Comparison::Change(Change::Found)
        }
        Some(Place::Unknown) => Comparison::Agreed,
        Some(Place::At(left)) if is_apart_in_plan(left, logged, seen.bias) => {
            match compare(game, logged, seen, seen.seen_pose_if(left.pose)) {
                Comparison::Unchanged => Comparison::Agreed,
                comparison => comparison,
            }
        }
        _ if !is_apart(now, logged, seen.bias) && !has_turned => Comparison::Agreed,
        _ => shift(game, logged, seen),
    }
}

/// A shift is a move, unless it is only a nudge or the armies are still deploying.
fn shift(game: &Game, logged: Placement, seen: &Observation) -> Comparison {
    let is_free = !is_apart(seen.placement, logged, seen.bias) || !game.turn().has_begun();
    Comparison::Change(if is_free { Change::Found } else { Change::Moved })
}

/// Whether `at` is by either of the `ends` of a move that was hardly one.
pub(crate) fn is_to_and_fro(ends: [Point; 2], at: Point) -> bool {
    ends[0].distance(ends[1]) < SHORTEST_MOVE * 2.0 && ends.iter().any(|end| end.distance(at) < SHORTEST_MOVE / 2.0)
}

/// Corpses stay where they fell, and passengers go with their carrier.
pub(crate) fn is_followed(piece: &Piece) -> bool {
    piece.is_alive() && piece.aboard.is_none()
}

/// Whether two places differ by more than a nudge, and by more than their errors could explain without the `bias` that
/// they share.
fn is_apart(a: Placement, b: Placement, bias: Inches) -> bool {
    is_apart_in_plan(a, b, bias) || (a.pose.at.z - b.pose.at.z).abs() >= SHORTEST_CLIMB + a.error.max(b.error) - bias
}

fn is_apart_in_plan(a: Placement, b: Placement, bias: Inches) -> bool {
    a.pose.at.plan_distance(b.pose.at) >= SHORTEST_MOVE.max(a.error.max(b.error) - bias)
}

/// Whether two places in the log differ by more than a nudge.
pub(crate) fn is_elsewhere(a: Placement, b: Placement) -> bool {
    is_apart(a, b, a.error.max(b.error))
}
