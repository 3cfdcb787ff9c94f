//! Several screens on one battle: what a seat may do, and which commands come too late.
//!
//! The owner checks both as it carries a command out, so two screens that act at once cannot both get through.

use rules::{Event, Need, Order, Piece, PieceId, SideId, verbs};

use crate::{Author, Battle, Command, Error, StoryVersion, TransactionId};

impl Battle {
    /// How far the story has come.
    pub fn story_version(&self) -> StoryVersion {
        self.ledger.authors.version
    }

    /// Who gave a transaction, and then who else threw or answered in it. It is empty if no seat did either.
    pub fn authors(&self, id: TransactionId) -> &[Author] {
        self.ledger.authors.done.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Who declared the pending action.
    pub fn pending_author(&self) -> Option<Author> {
        self.ledger.authors.open.first().copied()
    }

    pub(super) fn run_from(&mut self, author: Author, seen: Option<StoryVersion>, order: Command) -> Result<(), Error> {
        if seen.is_some_and(|seen| seen != self.story_version()) {
            return Err(Error::Stale);
        }
        self.author = author;
        let outcome = self.run(order);
        self.author = Author::Host;
        outcome
    }

    /// Refuses a command that a seat of this `side` may not give just now. Those in an `All` are each checked as they
    /// come.
    pub fn check_seat(&self, side: SideId, command: &Command) -> Result<(), Error> {
        let owns = |&(piece, _): &(PieceId, _)| self.is_of_side(piece, side);
        let (is_allowed, otherwise) = match command {
            Command::All(_) | Command::CloseUp(_) => return Ok(()),
            Command::Declare(_) | Command::PinAll(_) if self.pending.is_some() => {
                (false, "another order is waiting for dice or an answer; let it finish first")
            }
            Command::Declare(action) => (
                action.marked.is_none() && action.orders.iter().all(|order| self.may_order(side, order)),
                "a seat orders only its own side, and by the rules; ask the host",
            ),
            Command::PinAll(places) => (places.iter().all(owns), "a seat places only its own pieces; ask the host"),
            // It does nothing unless dice are wanted.
            Command::RollForMe if !matches!(self.need(), Some(Need::Rolls(_))) => return Ok(()),
            Command::Answer(_) | Command::Throw(_) | Command::RollForMe => {
                (self.waits_for(side), "that is for another side to give")
            }
            Command::Cancel | Command::Undo => {
                (self.may_take_back(side), "a seat takes back only its own order, before any dice; ask the host")
            }
            _ => (false, "only the host can do that"),
        };
        if is_allowed { Ok(()) } else { Err(Error::Invalid(otherwise.to_owned())) }
    }

    /// Whether a seat of this `side` may give `order`. One with no actor must be on offer, and is for the side whose
    /// turn it is, if any. No seat cuts another's deployment or phase short.
    pub fn may_order(&self, side: SideId, order: &Order) -> bool {
        let game = self.game();
        let is_usual = order.verb == verbs::START || order.verb == verbs::END_TURN;
        let is_offered =
            || is_usual || self.referee.offers(game, None).iter().any(|offer| offer.order.verb == order.verb);
        let is_its_own = match order.actor {
            Some(actor) => self.is_of_side(actor, side),
            None if order.verb == verbs::END_PHASE => false,
            None if !game.turn().has_begun() && is_usual => self.still_deploying().all(|other| other == side),
            None => game.turn().side.is_none_or(|active| active == side) && is_offered(),
        };
        let names_no_other = order.side(game).is_none_or(|named| named == side);
        is_its_own && names_no_other && order.stats.is_empty() && !self.referee.is_by_hand(order)
    }

    /// The sides with a piece that is not on the table yet.
    pub fn still_deploying(&self) -> impl Iterator<Item = SideId> {
        let game = self.game();
        let is_unplaced = |piece: &Piece| piece.is_alive() && piece.placement.is_none() && piece.aboard.is_none();
        let sides = game.sides().map(|(side, _)| side);
        sides.filter(move |&side| game.pieces().any(|piece| piece.side == Some(side) && is_unplaced(piece)))
    }

    /// Whether the pending action's dice or answer are for `side` to give.
    pub fn waits_for(&self, side: SideId) -> bool {
        match self.need() {
            Some(Need::Question(question)) => {
                question.side.map_or_else(|| self.has_declared(side), |chooser| chooser == side)
            }
            Some(Need::Rolls(rolls)) => {
                let mut rollers = rolls.iter().filter_map(|roll| roll.piece);
                self.has_declared(side) || rollers.any(|piece| self.is_of_side(piece, side))
            }
            None => false,
        }
    }

    fn need(&self) -> Option<&Need> {
        self.pending.as_ref()?.progress.need.as_ref()
    }

    fn is_of_side(&self, piece: PieceId, side: SideId) -> bool {
        self.game().piece(piece).is_some_and(|piece| piece.side == Some(side))
    }

    /// Whether the pending action is `side`'s: its seat declared it, or the host did on its behalf.
    fn has_declared(&self, side: SideId) -> bool {
        let Some(pending) = &self.pending else { return false };
        match self.pending_author() {
            Some(Author::Seat(author)) => author == side,
            _ => pending.action.orders.iter().all(|order| self.may_order(side, order)),
        }
    }

    /// Dice that have been seen stand, unless the host says otherwise.
    fn may_take_back(&self, side: SideId) -> bool {
        let own = [Author::Seat(side)];
        match &self.pending {
            Some(pending) => !pending.has_dice && self.ledger.authors.open == own,
            None => self.undoable().is_some_and(|last| {
                self.authors(last.id) == own && !last.events.iter().any(|event| matches!(event, Event::Rolled { .. }))
            }),
        }
    }
}
