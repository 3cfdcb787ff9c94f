//! The battle's side of following pieces that have no tag: whom to follow from where, and what comes of it.

use std::collections::BTreeMap;

use rules::{Event, Kind, Piece, PieceId, Placement};
use tabletop::Inches;

use crate::reconcile::is_followed;
use crate::{Battle, Observation, Origin, Transaction};

/// A piece for the camera to follow by its looks.
#[derive(Clone, Copy, Debug)]
pub struct Lead<'a> {
    /// The piece.
    pub piece: &'a Piece,
    /// Where the log has it.
    pub logged: Placement,
    /// Whether it is held there until it is seen to move.
    pub is_pinned: bool,
}

impl Battle {
    /// The living figures and machines that stand on the table with no tag. There are none while it is packed away.
    pub fn leads(&self) -> impl Iterator<Item = Lead<'_>> {
        let is_led = |piece: &&Piece| {
            matches!(piece.kind, Kind::Figure | Kind::Vehicle | Kind::Flyer)
                && is_followed(piece)
                && self.tags().binding(piece.id).is_none()
                && !self.is_packed()
        };
        let pieces = self.game().pieces().filter(is_led);
        pieces.filter_map(|piece| {
            Some(Lead { piece, logged: piece.placement?, is_pinned: self.tags().is_pinned(piece.id) })
        })
    }

    /// Where a lead's model most likely stands. After an undo or a knockback that is not where the log has it.
    pub fn model_place(&self, lead: &Lead<'_>) -> Placement {
        let is_given = lead.is_pinned || self.is_pointed_out(lead);
        self.ledger.last_seen.at(lead.piece.id).filter(|_| !is_given).unwrap_or(lead.logged)
    }

    /// Whether the players have said outright where a lead's model stands. An order says only where it should go.
    pub fn is_pointed_out(&self, lead: &Lead<'_>) -> bool {
        (lead.is_pinned && lead.logged.error > Inches::ZERO)
            || self.last_placing(lead.piece.id).is_some_and(|line| line.origin == Origin::Edit)
    }

    /// The last line that put a piece somewhere.
    pub(super) fn last_placing(&self, piece: PieceId) -> Option<&Transaction> {
        let places = |event: &Event| matches!(event, Event::Placed { piece: it, .. } | Event::Moved { piece: it, .. } if *it == piece);
        self.history().rev().find(|line| line.events.iter().any(places))
    }

    /// Takes in all that is known of the pieces with no tag, and logs the moves that it shows. A tag outranks it.
    pub fn observe_pieces(&mut self, observations: &[Observation]) {
        let mut latest = BTreeMap::new();
        for &(mut seen) in observations {
            if !seen.is_at_rest() {
                self.reconciler.expect(&seen);
                seen.last_round = self.untagged.get(&seen.piece).map_or(seen.last_round, |before| before.last_round);
            }
            latest.insert(seen.piece, seen);
        }
        if latest != self.untagged {
            self.untagged = latest;
            self.revision += 1;
        }
        self.reconcile();
    }

    /// Whether the camera follows a piece by its looks.
    pub fn is_followed_by_looks(&self, piece: PieceId) -> bool {
        self.observation(piece).is_some_and(|seen| seen.marker.is_none())
    }
}
