//! Where the camera last saw each model, whatever has been undone since.
//!
//! A battle that is opened again compares its first sight of a model with this. One that has stayed put has not moved,
//! though an undo, an amendment or a knockback has left the log with it elsewhere.

use std::collections::BTreeMap;

use rules::{Condition, Event, PieceId, Placement};
use tabletop::Inches;

use crate::{Tagging, Transaction};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    At(Placement),
    /// The camera stopped following it when it died or went aboard, so hands may have put it anywhere.
    Unknown,
}

#[derive(Clone, Default)]
pub(crate) struct LastSeen(BTreeMap<PieceId, Place>);

impl LastSeen {
    /// Takes in a transaction as it is first logged.
    pub(crate) fn note(&mut self, transaction: &Transaction) {
        for change in &transaction.tagging {
            if let Tagging::Bound(binding) = change {
                self.0.remove(&binding.piece);
            }
        }
        for event in &transaction.events {
            match *event {
                // Only a measured place has an error; players and rules place exactly.
                Event::Moved { piece, to, .. } | Event::Placed { piece, to: Some(to) } if to.error > Inches::ZERO => {
                    self.0.insert(piece, Place::At(to));
                }
                Event::Became { piece, condition: Condition::Dead, .. }
                | Event::Boarded { piece, carrier: Some(_) } => {
                    self.0.insert(piece, Place::Unknown);
                }
                _ => {}
            }
        }
    }

    /// Where a model was last seen, if that is known.
    pub(crate) fn at(&self, piece: PieceId) -> Option<Placement> {
        match self.0.get(&piece)? {
            Place::At(placement) => Some(*placement),
            Place::Unknown => None,
        }
    }

    /// Gives a piece's place once. From its first sighting on, the reconciler knows better.
    pub(crate) fn take(&mut self, piece: PieceId) -> Option<Place> {
        self.0.remove(&piece)
    }
}
