//! Which pieces the thing in hand concerns. The rest of the table recedes, and cards keep off these.

use std::collections::BTreeSet;

use battle::overlay::cast;
use rules::{PieceId, SideId};

use crate::{Mode, PlayState, tutorial};

/// The pieces that matter now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attention {
    /// Those that act or are acted on.
    pub cast: BTreeSet<PieceId>,
    /// Those that could be attacked.
    pub targets: BTreeSet<PieceId>,
    /// Whether all others recede.
    pub is_narrow: bool,
}

impl Attention {
    /// Whether `piece` is among them.
    pub fn has(&self, piece: PieceId) -> bool {
        self.cast.contains(&piece) || self.targets.contains(&piece)
    }
}

impl PlayState {
    /// The side of whoever is selected or has just acted, or else the side whose go it is.
    pub fn side_in_hand(&self) -> Option<SideId> {
        let acted = || cast(&self.last_action.result(&self.battle)?.events).next();
        let piece = self.mode.pieces().first().copied().or_else(acted).and_then(|piece| self.game().piece(piece));
        piece.map_or(self.game().turn().side, |piece| piece.side)
    }

    /// The pieces that matter now.
    pub fn attention(&self) -> Attention {
        let pending = self.battle.pending().map(|pending| pending.progress.events.as_slice());
        let events = pending.or(self.last_action.result(&self.battle).map(|result| result.events.as_slice()));
        let mut cast: BTreeSet<PieceId> = events.into_iter().flat_map(cast).collect();
        cast.extend(self.mode.pieces());
        cast.extend(self.info.cards.iter().flat_map(|card| &card.caught));
        cast.extend(self.cursor.and_then(|cursor| cursor.piece));
        cast.extend(tutorial::pointed_out(self).map(|piece| piece.id));
        let legal = self.info.targets.iter().filter(|target| target.view.objections.is_empty());
        let targets: BTreeSet<PieceId> = legal.map(|target| target.view.piece).collect();
        let is_narrow = match &self.mode {
            Mode::Proposing(proposal) => {
                cast.extend(proposal.targets());
                !proposal.targets().is_empty() && proposal.marked.is_none()
            }
            // Whoever aims at a spot or moves must see all who stand about.
            Mode::Selected(selection) => {
                selection.aiming.is_none() && self.tool.is_none() && self.game().turn().has_begun()
            }
            _ => false,
        };
        Attention { cast, targets, is_narrow }
    }
}
