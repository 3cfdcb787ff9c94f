//! Turns sightings into moves.
//!
//! A tag counts once it has been still for a second. For each piece this remembers where its tag lay when the table
//! and the log last agreed. If the tag has left that spot, the table has changed and the log follows. If it has not,
//! then it is the log that changed, by an undo, a pin or a knockback, and the table is left to catch up.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rules::{Game, Piece, PieceId, Placement};
use tabletop::{Degrees, Inches, Offset, Point, Pose, Presence, Sighting, TagId};

use crate::last_seen::{LastSeen, Place};
use crate::{Binding, Tags};

const SETTLING_TIME: Duration = Duration::from_secs(1);
/// A tag that strays less than this is lying still.
const TREMOR: Inches = Inches(0.2);
/// Anything shorter is a nudge, not a move.
const SHORTEST_MOVE: Inches = Inches(0.5);
/// Heights are measured less well than places, so a climb must be longer to count.
const SHORTEST_CLIMB: Inches = Inches(1.0);
const SMALLEST_TURN: Degrees = Degrees(10.0);
/// A piece that is put back this near its logged place is back.
const CLOSE_ENOUGH: Inches = Inches(0.75);

/// How far one frame can be trusted to show pieces at rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// It is one of many, so a piece must be seen to stay.
    Video,
    /// It is a photograph, taken with every hand away.
    Photograph,
}

/// How a piece's place is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whereabouts {
    /// It is not on the table yet.
    Unplaced,
    /// Its tag is in view, where the log has it.
    Seen,
    /// Its tag is hidden. It was last seen in this round, if at all since the battle was opened.
    Remembered(Option<u32>),
    /// It has been picked up. Its tag may be in view, and then puts it here.
    Lifted(Option<Point>),
    /// A player placed it, or it has no tag, or it is dead and stays where it fell.
    Pinned,
    /// The log has it elsewhere than here, where the model stands; the model should be put back.
    PutBack(Point),
    /// It rides with another piece.
    Aboard,
}

/// What the log must do to follow the table.
pub(crate) enum Change {
    /// Take the piece's place at no charge.
    Found(Placement),
    /// Charge a move.
    Moved(Placement),
}

/// The recent past of one tag.
struct Watch {
    latest: Sighting,
    /// Where it has lain since `since`.
    spot: Pose,
    since: Duration,
    is_settled: bool,
    last_round: u32,
}

#[derive(Default)]
pub(crate) struct Reconciler {
    watches: BTreeMap<TagId, Watch>,
    /// Where each piece's tag lay when the table and the log last agreed.
    agreed: BTreeMap<PieceId, (TagId, Pose)>,
    /// Where the models were when the battle was last closed.
    last_seen: LastSeen,
}

impl Reconciler {
    pub(crate) fn after(last_seen: LastSeen) -> Self {
        Self { last_seen, ..Self::default() }
    }

    /// Takes in a frame, and says whether anything about any tag changed visibly.
    pub(crate) fn watch(&mut self, sightings: &[Sighting], footing: Footing, now: Duration, round: u32) -> bool {
        let mut changed = false;
        let reported: BTreeSet<TagId> = sightings.iter().map(|sighting| sighting.id).collect();
        for watch in self.watches.values_mut().filter(|watch| !reported.contains(&watch.latest.id)) {
            changed |= std::mem::replace(&mut watch.latest.presence, Presence::Remembered) != Presence::Remembered;
        }
        for &sighting in sightings {
            let watch = self.watches.entry(sighting.id).or_insert_with(|| {
                changed = true;
                Watch { latest: sighting, spot: sighting.pose, since: now, is_settled: false, last_round: round }
            });
            let before = (watch.latest.presence, watch.is_settled, watch.spot);
            let strayed = sighting.pose.at.plan_distance(watch.spot.at) > TREMOR
                || sighting.pose.heading.away_from(watch.spot.heading) > SMALLEST_TURN;
            if strayed {
                (watch.spot, watch.since, watch.is_settled) = (sighting.pose, now, false);
            }
            if sighting.presence == Presence::Seen {
                watch.is_settled |= footing == Footing::Photograph || now.saturating_sub(watch.since) >= SETTLING_TIME;
                watch.last_round = round;
            }
            watch.latest = sighting;
            changed |= before != (watch.latest.presence, watch.is_settled, watch.spot);
        }
        changed
    }

    pub(crate) fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.watches.values().map(|watch| &watch.latest)
    }

    pub(crate) fn presence(&self, tag: TagId) -> Option<Presence> {
        Some(self.watches.get(&tag)?.latest.presence)
    }

    /// Where a tag is or was last seen, unless it has plainly gone from there or is in two places.
    pub(crate) fn sighting(&self, tag: TagId) -> Option<&Sighting> {
        Some(&self.watches.get(&tag)?.latest)
            .filter(|sighting| !matches!(sighting.presence, Presence::Gone | Presence::Doubled))
    }

    fn at_rest(&self, tag: TagId) -> Option<&Sighting> {
        let watch = self.watches.get(&tag)?;
        (watch.is_settled && watch.latest.presence == Presence::Seen).then_some(&watch.latest)
    }

    /// Where a piece's tag puts it, if that is in view and at rest.
    pub(crate) fn settled(&self, game: &Game, binding: &Binding) -> Option<Placement> {
        Some(binding.placement(game, self.at_rest(binding.tag)?))
    }

    /// A piece's present place, if that is too near its logged one to be a move.
    pub(crate) fn nudge(&self, game: &Game, tags: &Tags, piece: PieceId) -> Option<Placement> {
        let logged = game.piece(piece).filter(|piece| follows_tag(piece) && !tags.is_pinned(piece.id))?.placement?;
        let binding = tags.binding(piece)?;
        let tag = self.at_rest(binding.tag)?;
        Some(binding.placement(game, tag)).filter(|&now| now != logged && !is_apart(now, logged, tag.bias))
    }

    /// Notes that the log has taken these pieces' tags where they now lie.
    pub(crate) fn accept(&mut self, tags: &Tags, pieces: impl Iterator<Item = PieceId>) {
        for binding in pieces.filter_map(|piece| tags.binding(piece)) {
            self.agreed
                .extend(self.watches.get(&binding.tag).map(|watch| (binding.piece, (binding.tag, watch.latest.pose))));
        }
    }

    /// How the log must change. While `packed`, pieces are being laid out again and nothing is a move.
    pub(crate) fn changes(&mut self, game: &Game, tags: &Tags, packed: bool) -> Vec<(Binding, Change)> {
        let mut changes = Vec::new();
        for binding in tags.bindings() {
            let (Some(piece), Some(&tag)) = (game.piece(binding.piece), self.at_rest(binding.tag)) else { continue };
            let agreed = self.agreed.get(&piece.id).filter(|(id, _)| *id == tag.id).map(|(_, pose)| *pose);
            let last_seen = self.last_seen.take(piece.id);
            let now = binding.placement(game, &tag);
            let verdict = match (piece.placement, agreed) {
                _ if !follows_tag(piece) => Verdict::Agreed,
                (None, _) => Verdict::Change(Change::Found(now)),
                _ if packed => Verdict::Agreed,
                (Some(_), None) if tags.is_pinned(piece.id) => Verdict::Agreed,
                (Some(logged), None) => judge_first_sight(game, binding, logged, &tag, last_seen),
                (Some(logged), Some(agreed)) => judge(game, binding, logged, &tag, agreed),
            };
            if matches!(verdict, Verdict::Agreed | Verdict::Change(Change::Found(_))) {
                self.agreed.insert(piece.id, (tag.id, tag.pose));
            }
            if let Verdict::Change(change) = verdict {
                changes.push((*binding, change));
            }
        }
        changes
    }

    pub(crate) fn whereabouts(&self, game: &Game, tags: &Tags, piece: PieceId) -> Whereabouts {
        let Some((piece, logged)) = game.piece(piece).and_then(|piece| Some((piece, piece.placement?))) else {
            return Whereabouts::Unplaced;
        };
        if piece.aboard.is_some() {
            return Whereabouts::Aboard;
        }
        let Some(binding) = tags.binding(piece.id).filter(|_| piece.is_alive() && !tags.is_pinned(piece.id)) else {
            return Whereabouts::Pinned;
        };
        let Some(watch) = self.watches.get(&binding.tag) else { return Whereabouts::Remembered(None) };
        let now = binding.placement(game, &watch.latest).pose.at;
        match watch.latest.presence {
            Presence::Gone => Whereabouts::Lifted(None),
            Presence::Remembered | Presence::Doubled => Whereabouts::Remembered(Some(watch.last_round)),
            Presence::Seen if now.plan_distance(logged.pose.at) <= CLOSE_ENOUGH => Whereabouts::Seen,
            Presence::Seen if watch.is_settled => Whereabouts::PutBack(now),
            Presence::Seen => Whereabouts::Lifted(Some(now)),
        }
    }
}

enum Verdict {
    /// The tag's present spot becomes the one to compare with.
    Agreed,
    /// Nothing to do. The spot to compare with stays, so that nudges cannot creep.
    Unchanged,
    Change(Change),
}

/// Compares a piece's logged place with the one that its tag gives, knowing where the tag lay when they last `agreed`.
fn judge(game: &Game, binding: &Binding, logged: Placement, tag: &Sighting, agreed: Pose) -> Verdict {
    let now = binding.placement(game, tag);
    let then = binding.placement(game, &Sighting { pose: agreed, ..*tag });
    let has_turned = agreed.heading.away_from(tag.pose.heading) > SMALLEST_TURN;
    let has_tag_shifted = is_apart(
        Placement { pose: agreed, error: Inches::ZERO },
        Placement { pose: tag.pose, error: tag.error },
        tag.bias,
    );
    if !has_tag_shifted && !has_turned {
        return Verdict::Unchanged;
    }
    // Turning a base on the spot is not a move, whether it turns about the tag or about the figure.
    let has_stayed = !has_tag_shifted || !is_apart(now, then, tag.bias);
    let was_out_of_place = is_apart_in_plan(then, logged, tag.bias);
    if was_out_of_place && has_stayed {
        return if has_turned { Verdict::Agreed } else { Verdict::Unchanged };
    }
    let is_put_back = was_out_of_place && now.pose.at.distance(logged.pose.at) <= CLOSE_ENOUGH;
    if !has_tag_shifted || is_put_back {
        Verdict::Change(Change::Found(now))
    } else {
        shift(game, logged, now, tag.bias)
    }
}

/// The same for the first sight of a tag since the battle was opened.
fn judge_first_sight(
    game: &Game,
    binding: &Binding,
    logged: Placement,
    tag: &Sighting,
    last: Option<Place>,
) -> Verdict {
    let now = binding.placement(game, tag);
    match last {
        Some(Place::Unknown) if now.pose.at.distance(logged.pose.at) <= CLOSE_ENOUGH => {
            Verdict::Change(Change::Found(now))
        }
        Some(Place::Unknown) => Verdict::Agreed,
        Some(Place::At(left)) if is_apart_in_plan(left, logged, tag.bias) => {
            let Offset { ahead, left: aside, .. } = binding.offset;
            let height = tag.pose.at.z + left.pose.at.z - now.pose.at.z;
            let at = left.pose.point(Offset { ahead: -ahead, left: -aside, up: Inches::ZERO }).at_height(height);
            match judge(game, binding, logged, tag, Pose { at, ..left.pose }) {
                Verdict::Unchanged => Verdict::Agreed,
                verdict => verdict,
            }
        }
        _ if !is_apart(now, logged, tag.bias) && logged.pose.heading.away_from(tag.pose.heading) <= SMALLEST_TURN => {
            Verdict::Agreed
        }
        _ => shift(game, logged, now, tag.bias),
    }
}

/// A shift is a move, unless it is only a nudge or the armies are still deploying.
fn shift(game: &Game, logged: Placement, now: Placement, bias: Inches) -> Verdict {
    let is_free = !is_apart(now, logged, bias) || game.turn().round == 0;
    Verdict::Change(if is_free { Change::Found(now) } else { Change::Moved(now) })
}

/// Corpses stay where they fell, and passengers go with their carrier.
pub(crate) fn follows_tag(piece: &Piece) -> bool {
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
