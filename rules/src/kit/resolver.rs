//! What a rule runs against: it emits events, and pauses for dice or an answer that it has not been given.

use std::collections::{BTreeSet, VecDeque};

use serde_json::Value;
use tabletop::{Inches, Measured};
use text::Key;

use crate::model::{
    Answer, AnyMark, Choice, CloseCall, Condition, Design, Dice, Event, Form, Game, Item, Lifetime, Mark, MarkValue,
    Need, NewSlot, Order, Phrase, Piece, PieceId, Question, Roll, Rolled, Verdict,
};

pub(super) const NO_ACTOR: &str = "the order needs a piece that is in the battle; name one";

/// Why a procedure stopped short.
#[derive(Debug)]
pub(crate) enum Pause {
    /// It is run again from the start once this is answered.
    Need(Need),
    /// An answer was impossible.
    BadAnswer(String),
    /// The order makes no sense, so that not even a waiver can carry it out.
    Impossible(Phrase),
}

impl Pause {
    /// The order is impossible, for a reason in which nothing stands for a piece.
    pub(crate) fn impossible(why: impl ToString) -> Self {
        Self::Impossible(Phrase::literal(&why.to_string()))
    }
}

/// A step of a procedure; `?` pauses it.
pub(crate) type Pausable<T = ()> = Result<T, Pause>;

/// Where a procedure's dice come from: the players' answers, or every branch in turn for exact odds.
pub(crate) trait Roller {
    /// Rolls `dice`. `describe` is called only when someone will read it. Fixed values need no answer.
    fn roll(&mut self, dice: Dice, describe: &dyn Fn() -> Roll) -> Pausable<Rolled>;
}

/// Gives the next answer, or none to pause.
type Answers<'a> = Box<dyn FnMut(&Need) -> Option<Answer> + 'a>;

pub(crate) struct Resolver<'a> {
    /// The game with the events so far folded in.
    pub(crate) game: Game,
    pub(crate) events: Vec<Event>,
    answers: Answers<'a>,
    /// How many of the events have been followed up.
    pub(crate) settled: usize,
    /// Every mark of the ruleset.
    declared: &'a [&'a dyn AnyMark],
    /// Why a mark could not be written, which refuses the whole action.
    pub(crate) failed_mark: Option<String>,
    /// Dice that a volley rolled ahead for the present order, in the order that it will want them.
    pub(crate) rolled_ahead: VecDeque<(Dice, Vec<u16>)>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        game: &Game,
        declared: &'a [&'a dyn AnyMark],
        answers: impl FnMut(&Need) -> Option<Answer> + 'a,
    ) -> Self {
        Self {
            game: game.clone(),
            events: Vec::new(),
            answers: Box::new(answers),
            settled: 0,
            declared,
            failed_mark: None,
            rolled_ahead: VecDeque::new(),
        }
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.game.apply(&event);
        self.events.push(event);
    }

    /// The pieces that have died since the last order was followed up, in order, and are still dead.
    pub(crate) fn newly_dead(&self) -> impl Iterator<Item = &Piece> {
        let died = |event: &Event| match event {
            Event::Became { piece, condition: Condition::Dead, .. } => self.game.piece(*piece),
            _ => None,
        };
        self.events[self.settled..].iter().filter_map(died).filter(|piece| !piece.is_alive())
    }

    /// The pieces that may need following up: all of them at first, and then those whose lot has changed since.
    pub(crate) fn unsettled(&self) -> Vec<PieceId> {
        let changed = |event: &Event| match event {
            Event::Became { piece, .. } | Event::Boarded { piece, .. } | Event::Assigned { piece, .. } => Some(*piece),
            Event::Marked { piece, .. } => *piece,
            Event::Added { piece } => Some(piece.id),
            _ => None,
        };
        match self.settled {
            0 => self.game.pieces().map(|piece| piece.id).collect(),
            since => Vec::from_iter(self.events[since..].iter().filter_map(changed).collect::<BTreeSet<_>>()),
        }
    }

    fn answer(&mut self, need: Need) -> Pausable<Answer> {
        (self.answers)(&need).ok_or(Pause::Need(need))
    }

    /// A copy of the piece that an order names, to read while events are emitted.
    pub(crate) fn piece(&self, id: impl Into<Option<PieceId>>) -> Pausable<Piece> {
        let piece = id.into().and_then(|id| self.game.piece(id));
        piece.cloned().ok_or_else(|| Pause::impossible(NO_ACTOR))
    }

    pub(crate) fn say(&mut self, text: impl Into<Phrase>) {
        self.emit(Event::Said { text: text.into(), aside: false });
    }

    /// Says something that only those at the table need to hear.
    pub(crate) fn say_aside(&mut self, text: impl Into<Phrase>) {
        self.emit(Event::Said { text: text.into(), aside: true });
    }

    pub(crate) fn outcome(&mut self, piece: Option<PieceId>, verdict: Verdict, word: impl Into<String>) {
        self.emit(Event::Outcome { piece, verdict, word: word.into() });
    }

    pub(crate) fn kill(&mut self, piece: PieceId, by: Option<PieceId>) {
        if self.game.piece(piece).is_some_and(Piece::is_alive) {
            self.emit(Event::Became { piece, condition: Condition::Dead, by });
        }
    }

    /// Puts the order's actor in or on its target.
    pub(crate) fn board(&mut self, order: &Order) -> Pausable {
        let (piece, carrier) = (self.piece(order.actor)?.id, self.piece(order.target_piece())?.id);
        let under = std::iter::successors(Some(carrier), |&id| self.game.piece(id)?.aboard);
        if under.take(self.game.pieces().count()).any(|id| id == piece) {
            return Err(Pause::Impossible(
                "a piece cannot board itself or what it carries; pick another carrier".into(),
            ));
        }
        self.emit(Event::Boarded { piece, carrier: Some(carrier) });
        Ok(())
    }

    /// Sets a mark on a piece, or with `None` on the game. The default clears it, and no change logs nothing.
    pub(crate) fn mark<T: MarkValue>(&mut self, piece: impl Into<Option<PieceId>>, mark: &Mark<T>, value: T) {
        self.store(piece.into(), mark.name, mark.write(&value));
    }

    /// Changes a piece's mark in place.
    pub(crate) fn amend<T: MarkValue>(&mut self, piece: PieceId, mark: &Mark<T>, change: impl FnOnce(&mut T)) {
        let mut value = self.game.piece(piece).map(|piece| piece.marks.get(mark)).unwrap_or_default();
        change(&mut value);
        self.mark(piece, mark, value);
    }

    /// Clears a piece's marks of one lifetime, or with `None` the game's.
    pub(crate) fn expire(&mut self, piece: Option<PieceId>, lifetime: Lifetime) {
        for mark in self.declared.iter().filter(|mark| mark.lifetime() == lifetime) {
            self.store(piece, mark.name(), Ok(Value::Null));
        }
    }

    fn store(&mut self, piece: Option<PieceId>, name: &str, value: Result<Value, String>) {
        let Some(marks) = piece.map_or(Some(&self.game.marks), |id| Some(&self.game.piece(id)?.marks)) else { return };
        match value {
            Ok(value) if *marks.0.get(name).unwrap_or(&Value::Null) == value => {}
            Ok(value) => self.emit(Event::Marked { piece, mark: name.to_owned(), value }),
            Err(why) => self.failed_mark = Some(why),
        }
    }

    /// Takes one of a piece's items from it.
    pub(crate) fn take_item(&mut self, piece: PieceId, slot: usize) -> Option<Item> {
        let mut design = self.game.piece(piece)?.design.clone();
        let item = (slot < design.items.len()).then(|| design.items.remove(slot))?;
        self.refit(piece, design, &|old| (old != slot).then(|| old - usize::from(old > slot)));
        Some(item)
    }

    pub(crate) fn give_item(&mut self, piece: PieceId, item: Item) {
        if let Some(mut design) = self.game.piece(piece).map(|piece| piece.design.clone()) {
            design.items.push(item);
            self.emit(Event::Redesigned { piece, design });
        }
    }

    /// Gives a piece a design with any items in any order. Those of one key are taken to have kept their order.
    pub(crate) fn redesign(&mut self, piece: &Piece, design: Design) {
        let (old, new) = (&piece.design.items, design.items.clone());
        self.refit(piece.id, design, &|slot| {
            let key = &old.get(slot)?.key;
            let earlier = old[..slot].iter().filter(|item| item.key == *key).count();
            (0..new.len()).filter(|&slot| new[slot].key == *key).nth(earlier)
        });
    }

    /// Changes a piece's items, and with them the marks that name items by their slots.
    fn refit(&mut self, piece: PieceId, design: Design, new_slot: NewSlot<'_>) {
        self.emit(Event::Redesigned { piece, design });
        for mark in self.declared {
            if let Some(stored) = self.game.piece(piece).and_then(|piece| piece.marks.0.get(mark.name())) {
                self.store(Some(piece), mark.name(), mark.renumbered(stored, new_slot));
            }
        }
    }

    /// The faces for several rolls that are asked for as one, checked and split.
    pub(crate) fn faces(&mut self, rolls: Vec<Roll>) -> Pausable<Vec<Vec<u16>>> {
        let count: usize = rolls.iter().map(|roll| roll.dice.count()).sum();
        let mut faces = match self.answer(Need::Rolls(rolls.clone()))? {
            Answer::Faces(faces) if faces.len() == count => faces.into_iter(),
            _ => {
                return Err(Pause::BadAnswer(format!(
                    "{}: give one face a die, {count} in all",
                    Roll::instruction(&rolls)
                )));
            }
        };
        let split = |roll: &Roll| {
            let own: Vec<u16> = faces.by_ref().take(roll.dice.count()).collect();
            roll.dice.check(&own).map(|()| own).map_err(Pause::BadAnswer)
        };
        rolls.iter().map(split).collect()
    }

    /// The players' answer, which is of the question's form.
    pub(crate) fn ask(&mut self, question: Question) -> Pausable<Answer> {
        let answer = self.answer(Need::Question(Box::new(question.clone())))?;
        question.check(&answer).map_err(Pause::BadAnswer)?;
        self.emit(Event::Answered { rule: question.rule, question: question.text, answer: answer.clone() });
        Ok(answer)
    }

    pub(crate) fn confirm(&mut self, rule: &str, text: impl Into<Phrase>, default: bool) -> Pausable<bool> {
        let word = |yes: bool| Answer::Choice(Key::new(if yes { "yes" } else { "no" }));
        let form = Form::Choice(vec![Choice::new("yes", "Yes"), Choice::new("no", "No")]);
        Ok(self.ask(Question::new(rule, text, form, word(default)))? == word(true))
    }
}

impl Roller for Resolver<'_> {
    fn roll(&mut self, dice: Dice, describe: &dyn Fn() -> Roll) -> Pausable<Rolled> {
        if dice.count() == 0 {
            return Ok(dice.read(&[]));
        }
        let mut roll = Roll { dice, ..describe() };
        let (mut faces, mut wanted) = (Vec::new(), roll.clone());
        while wanted.dice.count() > 0 {
            faces.extend(match self.rolled_ahead.pop_front_if(|(ahead, _)| ahead.each().eq(wanted.dice.each())) {
                Some((_, faces)) => faces,
                None => self.faces(vec![wanted.clone()])?.concat(),
            });
            wanted = Roll {
                dice: dice.owed(&faces),
                need: None,
                harms_from: None,
                modifiers: Vec::new(),
                is_bonus: true,
                ..wanted
            };
        }
        let rolled = dice.read(&faces);
        roll.modifiers.iter_mut().for_each(|modifier| modifier.option = None);
        self.emit(Event::Rolled { roll, faces, total: rolled.total });
        Ok(rolled)
    }
}

impl Resolver<'_> {
    /// Settles a distance that is too close to call by the group's policy, and says whether the order may go on.
    /// One that is plainly beyond `limit` was an objection, which the players have waived.
    pub(crate) fn settle_close_call(&mut self, distance: Measured, limit: Inches) -> Pausable<bool> {
        let Some(call) = self.game.settings().close_calls.call(distance, limit) else { return Ok(true) };
        let doubt = self.too_close_to_call(distance, limit);
        match call {
            CloseCall::Favoured => {
                self.say_aside(format!("{doubt}, so it goes in the shooter's favour."));
                Ok(true)
            }
            CloseCall::RolledOff => {
                Ok(self.roll(Dice::new(1, 6), &|| Roll::new("a close call", None).needing(4))?.total >= 4)
            }
            CloseCall::Taped { is_likely_within } => {
                let limit = self.game.settings().length(limit);
                self.confirm("", format!("{doubt}. Is it within {limit} by the tape?"), is_likely_within)
            }
        }
    }

    /// The words for a doubt: `10.2 in, give or take 0.3 in, against 10.0 in: too close to call`.
    pub(crate) fn too_close_to_call(&self, distance: Measured, limit: Inches) -> String {
        let [value, error, limit] = [distance.value, distance.error, limit].map(|it| self.game.settings().length(it));
        format!("{value}, give or take {error}, against {limit}: too close to call")
    }
}
