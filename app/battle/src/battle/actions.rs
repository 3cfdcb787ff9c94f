//! An action from its declaration, through its dice and questions, to its transaction.

use rules::{Action, Answer, Event, Need, Order, Phrase, Progress, Replies};

use super::command::storable;
use crate::caption::caption;
use crate::kept_dice::Die;
use crate::record::{Basis, Declaration, Record};
use crate::{Battle, Error, Origin, Transaction};

/// An action that waits for dice or answers. Meanwhile the camera moves nobody, so its distances stay as declared.
#[derive(Clone, Debug, PartialEq)]
pub struct Pending {
    /// What was declared.
    pub action: Action,
    /// What it is, in plain speech.
    pub caption: Phrase,
    /// What has happened so far, and what it needs.
    pub progress: Progress,
    /// Whether any of its dice have been rolled or typed. If so, it can be finished or undone, but not dropped.
    pub has_dice: bool,
}

impl Battle {
    /// The action that waits for dice or answers.
    pub fn pending(&self) -> Option<&Pending> {
        self.pending.as_ref()
    }

    /// The action that opening the battle finished, since a crash had left it with all its dice. It is given once.
    pub fn take_recovered(&mut self) -> Option<Transaction> {
        self.recovered.take()
    }

    pub(super) fn declare(&mut self, origin: Origin, action: Action) -> Result<(), Error> {
        let declaration = self.declaration(origin, action)?;
        let progress = self.progress(&declaration)?;
        self.begin(declaration, progress)
    }

    /// Settles an action with the dice and answers that were typed for it, and rolls the rest. They are all logged in
    /// one line, so a crash leaves either none of them or all.
    pub(super) fn settle(&mut self, action: Action, mut replies: Replies) -> Result<(), Error> {
        let mut declaration = self.declaration(Origin::Order, action)?;
        let (mut answers, mut unfit) = (Vec::new(), None);
        let answer = |need: &Need| {
            let own = || need.answer_with(&mut self.ledger.dice.cup(answers.len()));
            let typed = replies.answer(&self.state.game, need).map_err(Error::Invalid);
            let answer =
                typed.and_then(|typed| storable(typed.unwrap_or_else(own))).map_err(|why| unfit = Some(why)).ok()?;
            answers.push(answer.clone());
            Some(answer)
        };
        let progress = self.progress_asking(&declaration, answer)?;
        declaration.answers = answers;
        match unfit.or_else(|| replies.unused().map(Error::Invalid)) {
            Some(why) => Err(why),
            None => self.begin(declaration, progress),
        }
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<(), Error> {
        let mut declaration = self.open_declaration()?;
        declaration.answers.push(answer.clone());
        let progress = self.progress(&declaration)?;
        self.log(Record::Answered(answer));
        self.advance(declaration, progress)
    }

    pub(super) fn open_declaration(&self) -> Result<Declaration, Error> {
        let idle = || Error::Invalid("nothing is waiting for dice or an answer; give an order first".to_owned());
        self.ledger.open.clone().ok_or_else(idle)
    }

    /// Rolls until the action ends or, unless `defaults` may answer it, has a question.
    pub(super) fn roll_on(&mut self, defaults: bool) -> Result<(), Error> {
        while let Some(need) = self.pending.as_ref().and_then(|pending| pending.progress.need.as_ref()) {
            match need {
                _ if defaults => self.answer(need.answer_with(&mut self.ledger.dice.cup(0)))?,
                Need::Rolls(_) => self.throw_on()?,
                Need::Question(_) => break,
            }
        }
        Ok(())
    }

    /// Drops the open action. One that has dice is set aside with them, for Redo to bring back.
    pub(super) fn cancel(&mut self) {
        self.pending = None;
        let Some(declaration) = self.ledger.open.clone() else { return };
        if declaration.has_dice() {
            return self.log(Record::SetAside);
        }
        self.log(Record::Cancelled);
        // The piece has moved whatever the players make of it, and the camera would only ask again.
        if declaration.origin == Origin::Camera {
            self.place_freely(&declaration.action.orders);
        }
    }

    /// Opens again the action that was set aside.
    pub(super) fn take_up(&mut self, declaration: Declaration) -> Result<(), Error> {
        let progress = self.progress(&declaration)?;
        self.log(Record::TakenUp);
        self.advance(declaration, progress)
    }

    /// Puts pieces where their move orders end, without the rules.
    pub(super) fn place_freely(&mut self, moves: &[Order]) {
        let placed = |order: &Order| Some(Event::Placed { piece: order.actor?, to: Some(order.to?) });
        self.commit(Transaction::new(Origin::Sighting, Phrase::default(), moves.iter().filter_map(placed).collect()));
    }

    /// Works the open action out again, after reopening or an edit. One that no longer makes sense is cancelled.
    pub(super) fn resume_action(&mut self) {
        let Some(declaration) = self.ledger.open.clone() else { return };
        if let Err(why) = self.progress(&declaration).and_then(|progress| self.advance(declaration.clone(), progress)) {
            let caption = self.game().say(&caption(&self.referee, self.game(), &declaration.action));
            self.warnings.push(format!("\"{caption}\" is cancelled, since it no longer fits the battle: {why}"));
            self.cancel();
        }
    }

    fn declaration(&self, origin: Origin, action: Action) -> Result<Declaration, Error> {
        if action.orders.is_empty() {
            return Err(Error::Invalid("nobody there can act; pick another piece".to_owned()));
        }
        let mut prelude = self.measure(&action)?;
        if let Some(pending) = self.pending.as_ref().filter(|pending| pending.has_dice) {
            if action.marked.is_none() || action.orders != pending.action.orders {
                return Err(dice_stand());
            }
            // The players finish it by marking the result, and the dice so far stay in the log.
            let so_far = self.ledger.open.iter().flat_map(|open| &open.prelude).chain(&pending.progress.events);
            prelude
                .extend(so_far.filter(|event| matches!(event, Event::Thrown { .. } | Event::Rolled { .. })).cloned());
        }
        Ok(Declaration { origin, action, prelude, answers: Vec::new() })
    }

    /// Logs a new action, in place of any that is open.
    fn begin(&mut self, declaration: Declaration, progress: Progress) -> Result<(), Error> {
        if self.pending.as_ref().is_some_and(|pending| !pending.has_dice) {
            self.cancel();
        }
        if progress.need.is_some() || !declaration.answers.is_empty() {
            self.log(Record::Declared(declaration.clone()));
        }
        self.advance(declaration, progress)
    }

    pub(super) fn progress(&self, declaration: &Declaration) -> Result<Progress, Error> {
        self.progress_asking(declaration, |_| None)
    }

    /// How far an action gets with its own answers, and then with those of `more`.
    pub(super) fn progress_asking(
        &self,
        declaration: &Declaration,
        mut more: impl FnMut(&Need) -> Option<Answer>,
    ) -> Result<Progress, Error> {
        let (game, mut known) = (self.game_with(&declaration.prelude), declaration.answers.iter().cloned());
        Ok(self.referee.resolve_asking(&game, &declaration.action, |need| known.next().or_else(|| more(need)))?)
    }

    pub(super) fn advance(&mut self, declaration: Declaration, progress: Progress) -> Result<(), Error> {
        let caption = caption(&self.referee, &self.state.game, &declaration.action);
        if progress.need.is_some() {
            let has_dice = declaration.has_dice();
            self.pending = Some(Pending { action: declaration.action, caption, progress, has_dice });
            return Ok(());
        }
        let spare_dice = Die::unused(self.volleys_dice(&declaration), &progress.events);
        let Declaration { origin, action, prelude, .. } = declaration;
        let basis = Basis { prelude: prelude.len(), spare_dice, action };
        let transaction = Transaction {
            tagging: self.state.pins_after(origin, &basis.action),
            basis: Some(basis),
            ..Transaction::new(origin, caption, storable([prelude, progress.events].concat())?)
        };
        self.pending = None;
        self.commit(transaction);
        Ok(())
    }
}

pub(super) fn dice_stand() -> Error {
    Error::Invalid("dice have been rolled for the order in hand; finish it first, or take it back with Undo".to_owned())
}
