//! An action from its declaration, through its dice and questions, to its transaction.

use rules::{Action, Answer, Card, Cup, Event, Game, Need, Order, Phrase, Progress, Target, verbs};

use super::command::storable;
use crate::record::{Declaration, Record};
use crate::{Battle, Error, Origin, Tagging};

/// An action that waits for dice or answers. Meanwhile the camera moves nobody, so its distances stay as declared.
#[derive(Clone, Debug, PartialEq)]
pub struct Pending {
    /// What was declared.
    pub action: Action,
    /// What it is, in plain speech.
    pub caption: Phrase,
    /// What has happened so far, and what it needs.
    pub progress: Progress,
}

impl Battle {
    /// The action that waits for dice or answers.
    pub fn pending(&self) -> Option<&Pending> {
        self.pending.as_ref()
    }

    /// An order's card, measured as it would be if it were declared now.
    pub fn card(&self, order: &Order) -> Card {
        self.referee.card(&self.game_with(&self.nudges(order)), order)
    }

    /// The battle's next seeded dice, or the question's default.
    pub fn own_answer(&self, need: &Need) -> Answer {
        need.answer_with(&mut Cup::new(self.ledger.seed, self.ledger.answers_given))
    }

    pub(super) fn declare(&mut self, origin: Origin, action: Action) -> Result<(), Error> {
        if action.orders.is_empty() {
            return Err(Error::Invalid("nobody there can act; pick another piece".to_owned()));
        }
        let mut measured: Vec<Event> = Vec::new();
        for nudge in action.orders.iter().flat_map(|order| self.nudges(order)) {
            if !measured.contains(&nudge) {
                measured.push(nudge);
            }
        }
        let declaration = Declaration { origin, action, measured };
        let progress = self.progress(&declaration, &[])?;
        if self.pending.is_some() {
            self.cancel();
        }
        if progress.need.is_some() {
            self.log(Record::Declared(declaration.clone()));
        }
        self.advance(declaration, progress)
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<(), Error> {
        let idle = || Error::Invalid("nothing is waiting for dice or an answer; give an order first".to_owned());
        let (declaration, mut answers) = self.ledger.open.clone().ok_or_else(idle)?;
        answers.push(answer.clone());
        let progress = self.progress(&declaration, &answers)?;
        self.log(Record::Answered(answer));
        self.advance(declaration, progress)
    }

    /// Rolls until the action ends or, unless `defaults` may answer it, has a question.
    pub(super) fn roll_on(&mut self, defaults: bool) -> Result<(), Error> {
        while let Some(need) = self.pending.as_ref().and_then(|pending| pending.progress.need.as_ref()) {
            if matches!(need, Need::Question(_)) && !defaults {
                break;
            }
            self.answer(self.own_answer(need))?;
        }
        Ok(())
    }

    pub(super) fn cancel(&mut self) {
        self.pending = None;
        let Some((declaration, _)) = self.ledger.open.clone() else { return };
        self.log(Record::Cancelled);
        // The piece has moved whatever the players make of it, and the camera would only ask again.
        if declaration.origin == Origin::Camera {
            self.place_freely(&declaration.action.orders);
        }
    }

    /// Puts pieces where their move orders end, without the rules.
    pub(super) fn place_freely(&mut self, moves: &[Order]) {
        let placed = |order: &Order| Some(Event::Placed { piece: order.actor?, to: Some(order.to?) });
        self.commit(Origin::Sighting, Phrase::default(), moves.iter().filter_map(placed).collect(), Vec::new());
    }

    /// Works the open action out again, after reopening or an edit. One that no longer makes sense is dropped.
    pub(super) fn resume_action(&mut self) {
        let Some((declaration, answers)) = self.ledger.open.clone() else { return };
        if self.progress(&declaration, &answers).and_then(|progress| self.advance(declaration, progress)).is_err() {
            self.cancel();
        }
    }

    fn progress(&self, declaration: &Declaration, answers: &[Answer]) -> Result<Progress, Error> {
        Ok(self.referee.resolve(&self.game_with(&declaration.measured), &declaration.action, answers)?)
    }

    fn advance(&mut self, declaration: Declaration, progress: Progress) -> Result<(), Error> {
        let Declaration { origin, action, measured } = declaration;
        let caption = self.caption(&action);
        if progress.need.is_some() {
            self.pending = Some(Pending { action, caption, progress });
            return Ok(());
        }
        let events = storable([measured, progress.events].concat())?;
        let movers = action.orders.iter().filter(|order| order.to.is_some()).filter_map(|order| order.actor);
        let tagging = match origin {
            Origin::Camera => movers.filter(|&piece| self.tags.is_pinned(piece)).map(Tagging::Unpinned).collect(),
            _ => movers.map(Tagging::Pinned).collect(),
        };
        self.pending = None;
        self.commit(origin, caption, events, tagging);
        Ok(())
    }

    fn caption(&self, action: &Action) -> Phrase {
        let Some((first, rest)) = action.orders.split_first() else { return Phrase::default() };
        let title = || self.referee.card(&self.game, first).title;
        if rest.is_empty() {
            return title();
        }
        let squad = |order: &Order| self.game.piece(order.actor?)?.squad.as_deref();
        let count = action.orders.len();
        let who = squad(first).filter(|&name| rest.iter().all(|order| squad(order) == Some(name)));
        let mark = |order: &Order| {
            let Some(Target::Piece(target)) = order.target else { return None };
            self.game.piece(target).map(|target| target.squad.as_deref().unwrap_or(&target.name))
        };
        let at = mark(first).filter(|&name| rest.iter().all(|order| mark(order) == Some(name)));
        let at = at.map(|name| format!(" at {name}")).unwrap_or_default();
        Phrase::literal(&match (who, first.verb.as_str()) {
            (Some(name), verbs::MOVE) => format!("{name} moves"),
            (Some(name), verbs::ATTACK) => format!("{name} fires a volley of {count}{at}"),
            (None, verbs::MOVE) => format!("{count} pieces move"),
            (None, verbs::ATTACK) => format!("A volley of {count}{at}"),
            _ => format!("{}, and {} more likewise", self.game.say(&title()), rest.len()),
        })
    }

    /// The present places of the pieces that an order measures, where they differ from the log by less than a move.
    fn nudges(&self, order: &Order) -> Vec<Event> {
        if order.target.is_none() {
            return Vec::new();
        }
        let involved =
            order.actor.into_iter().chain(order.target_piece()).chain(self.referee.card(&self.game, order).caught);
        let nudge =
            |piece| Some(Event::Placed { piece, to: Some(self.reconciler.nudge(&self.game, &self.tags, piece)?) });
        involved.filter_map(nudge).collect()
    }

    fn game_with(&self, events: &[Event]) -> Game {
        let mut game = self.game.clone();
        game.extend(events);
        game
    }
}
