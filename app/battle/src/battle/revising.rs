//! Undo, redo and amendments. Each changes some lines of the story, and the lines after them are settled again.

use std::sync::Arc;

use rules::{Event, Phrase, PieceId, Referee};

use super::actions::dice_stand;
use crate::ledger::{Patch, Undone};
use crate::record::{Cause, Record, Revision};
use crate::resettle::{Resettled, Resettler};
use crate::{Amendment, Battle, Changes, Error, Origin, Rewrite, State, Tagging, Transaction, TransactionId};

impl Battle {
    /// What [`Command::Undo`](crate::Command::Undo) would take back, with no action pending.
    pub fn undoable(&self) -> Option<&Transaction> {
        self.ledger.undoable()
    }

    /// Whether [`Command::Redo`](crate::Command::Redo) has anything to bring back.
    pub fn can_redo(&self) -> bool {
        !self.ledger.undone.is_empty() && !self.pending.as_ref().is_some_and(|pending| pending.has_dice)
    }

    /// What the last undo, redo or amendment changed.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    pub(super) fn undo(&mut self) -> Result<(), Error> {
        if self.pending.is_some() {
            self.changes = Arc::default();
            self.cancel();
            return Ok(());
        }
        let id = self.undoable().ok_or_else(|| nothing_to("undo"))?.id;
        let resettled = self.resettler().complete(self.ledger.undoing(id))?;
        let record = match resettled.patch.len() {
            1 => Record::Undo(id),
            _ => Record::Revised(Revision::new(Cause::Undo(id), &resettled.patch)),
        };
        self.revise(record, resettled)
    }

    pub(super) fn redo(&mut self) -> Result<(), Error> {
        if self.pending.as_ref().is_some_and(|pending| pending.has_dice) {
            return Err(dice_stand());
        }
        let (id, restoring) = match self.ledger.undone.last().ok_or_else(|| nothing_to("redo"))? {
            Undone::Line { id, restoring } => (*id, restoring.clone()),
            Undone::Action(declaration) => {
                self.changes = Arc::default();
                return self.take_up(declaration.clone());
            }
        };
        let mut resettler = self.resettler();
        let patch = match restoring.get(&id) {
            Some(Some(line)) if self.belongs_last(line) => self.appended(line, &mut resettler)?,
            _ => restoring.clone(),
        };
        let resettled = resettler.complete(patch)?;
        let record = if restoring.len() == 1 && resettled.patch == restoring {
            Record::Redo(id)
        } else {
            Record::Revised(Revision::new(Cause::Redo, &resettled.patch))
        };
        self.revise(record, resettled)
    }

    pub(super) fn amend(&mut self, amendment: Amendment) -> Result<(), Error> {
        if self.pending.as_ref().is_some_and(|pending| pending.has_dice) {
            return Err(dice_stand());
        }
        let resettled = self.amended(amendment)?;
        self.revise(Record::Revised(Revision::new(Cause::Amendment, &resettled.patch)), resettled)
    }

    /// Has two pieces change places. If the camera has charged each its move, each is charged the other's instead.
    pub(super) fn swap(&mut self, one: PieceId, other: PieceId) -> Result<(), Error> {
        if self.pending.as_ref().is_some_and(|pending| pending.has_dice) {
            return Err(dice_stand());
        }
        let place = |id: PieceId| self.piece(id)?.placement.ok_or_else(|| nothing_to("swap"));
        let places = [(one, place(other)?), (other, place(one)?)];
        let (mut resettler, mut patch) = (self.resettler(), Patch::new());
        for (piece, to) in places {
            let Some(mut line) = self.last_placing(piece).filter(|line| line.origin == Origin::Camera).cloned() else {
                break;
            };
            let orders = line.basis.iter_mut().flat_map(|basis| &mut basis.action.orders);
            orders.filter(|order| order.actor == Some(piece)).for_each(|order| order.to = Some(to));
            let state = State::after(self.history().take_while(|earlier| earlier.id < line.id));
            patch.extend(resettler.afresh(&line, &state)?.map(|again| (line.id, Some(again))));
        }
        if patch.len() < places.len() {
            return self.pin(&places);
        }
        let (id, caption) = (self.ledger.next_id(), format!("Corrected: {one} and {other} had been mixed up.").into());
        // The pins tell the camera who is who.
        let tagging = vec![Tagging::Pinned(one), Tagging::Pinned(other)];
        let own =
            Transaction { id, time: self.now(), tagging, ..Transaction::new(Origin::Amendment, caption, Vec::new()) };
        patch.insert(id, Some(own));
        let resettled = resettler.complete(patch)?;
        self.revise(Record::Revised(Revision::new(Cause::Amendment, &resettled.patch)), resettled)
    }

    /// A line is redone where it stood, but for the end of a turn: moves made while it was undone are in that turn.
    /// The lines that were undone with it then follow it to the end.
    fn belongs_last(&self, line: &Transaction) -> bool {
        let ends_a_turn = line.is_groundwork() && line.events.iter().any(|event| matches!(event, Event::Turn { .. }));
        self.ledger.range(line.id..).any(|later| match later.origin {
            Origin::Sighting => false,
            Origin::Camera => ends_a_turn,
            Origin::Order | Origin::Edit | Origin::Amendment => true,
        })
    }

    fn appended(&self, line: &Transaction, resettler: &mut Resettler<'_>) -> Result<Patch, Error> {
        let again = if line.origin == Origin::Amendment { None } else { resettler.afresh(line, &self.state)? };
        let again = again.ok_or_else(|| {
            let caption = self.state.game.say(&line.caption);
            Error::Invalid(format!("\"{caption}\" no longer fits the moves that have been made since; do it anew"))
        })?;
        let id = self.ledger.next_id();
        Ok(Patch::from([(id, Some(Transaction { id, time: self.now(), ..again }))]))
    }

    /// The story after an amendment. The amendment is itself its last line, which is what lets Undo take it back.
    fn amended(&self, amendment: Amendment) -> Result<Resettled, Error> {
        let line = self.ledger.get(amendment.line()).filter(|line| line.id != TransactionId(0));
        let line = line.ok_or_else(|| nothing_to("amend there"))?;
        let (changed, caption) = match amendment {
            Amendment::StrikeOut(_) if !line.can_be_struck() => {
                return Err(Error::Invalid("all that follows rests on that line; take it back with Undo".to_owned()));
            }
            Amendment::StrikeOut(_) => {
                (None, Phrase::literal(&format!("Struck out: {}", self.game().say(&line.caption))))
            }
            Amendment::Fate(_, fate) => {
                let state = State::after(self.history().take_while(|earlier| earlier.id < line.id));
                (Some(self.resettler().overruled(line, fate, &state)?), fate.correction())
            }
        };
        let id = self.ledger.next_id();
        let own = Transaction { id, time: self.now(), ..Transaction::new(Origin::Amendment, caption, Vec::new()) };
        self.resettler().complete(Patch::from([(line.id, changed), (id, Some(own))]))
    }

    fn resettler(&self) -> Resettler<'_> {
        Resettler::new(&self.ledger, &self.state.game)
    }

    fn revise(&mut self, record: Record, resettled: Resettled) -> Result<(), Error> {
        let Resettled { patch, state, newly_rolled } = resettled;
        if state.game.settings() != self.state.game.settings() {
            let referee = Referee::new(state.game.settings())?;
            referee.check_marks(&state.game)?;
            self.referee = Arc::new(referee);
        }
        let rewrite = |(id, after)| Rewrite {
            before: self.ledger.get(id).cloned(),
            after,
            newly_rolled: newly_rolled.get(&id).copied().unwrap_or(0),
        };
        let rewrites = patch.into_iter().map(rewrite).collect();
        self.changes = Arc::new(Changes::new(rewrites, &self.referee, &self.state.game, &state.game));
        self.state = Arc::new(state);
        self.log(record);
        Ok(())
    }
}

fn nothing_to(verb: &str) -> Error {
    Error::Invalid(format!("there is nothing to {verb}"))
}
