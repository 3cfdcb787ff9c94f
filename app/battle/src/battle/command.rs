//! Everything that players can do to a battle. The window and the command line both speak this.

use std::time::Duration;

use rules::{Action, Answer, Army, Event, Game, Kind, Phrase, PieceId, Placement, Referee, Replies, Settings, SideId};
use tabletop::Inches;

use crate::record::Record;
use crate::{Amendment, Battle, Binding, Error, Origin, Rig, Tagging, Transaction, TransactionId};

const LONGEST_TABLE: Inches = Inches(1200.0);

/// One change to a battle.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Command {
    /// Starts an action, in place of a pending one that has no dice. If it needs any, it becomes [`Battle::pending`].
    Declare(Action),
    /// Carries out an action at once, with the dice and answers typed for it. The rest are rolled, or are the defaults.
    Settle { action: Action, replies: Replies },
    /// Gives the pending action real dice, or an answer.
    Answer(Answer),
    /// Rolls for the pending action until it ends or has a question.
    RollForMe,
    /// Ends the pending action, with rolled dice and every question's default.
    Finish,
    /// Drops the pending action. If it has dice, Redo brings it back with them.
    Cancel,
    /// Changes the game outright, as one transaction.
    Edit { caption: Phrase, events: Vec<Event> },
    /// Brings an army in for a side. A side that is not there yet joins under the army's name.
    Muster { side: SideId, army: Army },
    /// Ties pieces to tags. Any other piece that had one of those tags loses it.
    Bind(Vec<Binding>),
    /// Takes a piece's tag away; it stays where it is.
    Unbind(PieceId),
    /// Puts a piece in place by hand, at no charge. It stays there until its tag is seen to move.
    Pin { piece: PieceId, at: Placement },
    /// Pins several pieces, as one transaction.
    PinAll(Vec<(PieceId, Placement)>),
    /// Lets a piece go to where its tag is, at no charge.
    Unpin(PieceId),
    /// Cancels the pending action, or with none takes back the last transaction or amendment.
    Undo,
    /// Brings back what was last undone, with the same dice.
    Redo,
    /// Changes an earlier line, and settles the later ones again with their own dice.
    Amend(Amendment),
    /// Rewrites a transaction's caption.
    Caption { id: TransactionId, text: String },
    /// Stars the present moment.
    Star,
    /// Stars a moment, or takes its star away.
    StarAt { time: Duration, on: bool },
    /// Rolls from this seed from now on. One that the battle has had goes on where it was.
    Seed(u64),
    /// Sets the table and cameras, and the game's table size with them.
    SetRig(Rig),
    /// Holds every position while the table is cleared and laid out again.
    PackUp,
    /// Takes the pieces as they now stand as close enough, at no charge, and goes on.
    Resume,
}

impl Battle {
    /// Carries out a command. On an error nothing has changed.
    pub fn run(&mut self, command: Command) -> Result<(), Error> {
        self.check_room(&())?;
        match command {
            Command::Declare(action) => return self.declare(Origin::Order, storable(action)?),
            Command::Settle { action, replies } => return self.settle(storable(action)?, replies),
            Command::Answer(answer) => return self.answer(answer),
            Command::RollForMe => return self.roll_on(false),
            Command::Finish => return self.roll_on(true),
            Command::Cancel => self.cancel(),
            Command::Edit { caption, events } => self.edit(caption, events, Vec::new())?,
            Command::Muster { side, army } => self.muster(side, &army)?,
            Command::Bind(bindings) => self.bind(storable(bindings)?)?,
            Command::Unbind(piece) => {
                let events = vec![Event::Based { piece, based: false }];
                self.edit(format!("{piece} has no tag").into(), events, vec![Tagging::Unbound(piece)])?;
            }
            Command::Pin { piece, at } => self.pin(&[(piece, at)])?,
            Command::PinAll(places) => self.pin(&places)?,
            Command::Unpin(piece) => {
                let events = self.as_seen([piece]);
                self.edit(format!("{piece} follows its tag").into(), events, vec![Tagging::Unpinned(piece)])?;
            }
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,
            Command::Amend(amendment) => self.amend(amendment)?,
            Command::Caption { id, text } => self.log(Record::Caption { id, text }),
            Command::Star => return self.run(Command::StarAt { time: self.now(), on: true }),
            Command::StarAt { time, on } => self.log(Record::Star { at_s: time.as_secs_f64(), on }),
            Command::Seed(seed) => self.log(Record::Seed(seed)),
            Command::SetRig(rig) => self.set_rig(storable(rig)?)?,
            Command::PackUp => self.log(Record::Packed(true)),
            Command::Resume => self.resume(),
        }
        self.resume_action();
        Ok(())
    }

    fn edit(&mut self, caption: Phrase, events: Vec<Event>, tagging: Vec<Tagging>) -> Result<(), Error> {
        self.check_events(&events)?;
        let before = self.state.game.settings().clone();
        self.commit(Transaction { tagging, ..Transaction::new(Origin::Edit, caption, events) });
        if *self.state.game.settings() != before {
            self.referee = Referee::new(self.state.game.settings())?;
        }
        Ok(())
    }

    fn check_room(&self, data: &impl serde::Serialize) -> Result<(), Error> {
        self.store.as_ref().map_or(Ok(()), |store| store.check_room(data))
    }

    fn check_events(&self, events: &[Event]) -> Result<(), Error> {
        self.check_room(&events)?;
        storable(events.to_vec())?;
        events.iter().try_for_each(|event| match event {
            Event::Agreed { settings }
                if settings.rules != self.state.game.settings().rules && self.state.game.pieces().next().is_some() =>
            {
                Err(Error::Invalid(format!(
                    "this battle's pieces follow the {} rules; start a new battle to play {}",
                    self.state.game.settings().rules,
                    settings.rules
                )))
            }
            Event::Agreed { settings } => check_settings(settings),
            Event::Side { id, .. } if usize::from(id.0) >= Game::MOST_SIDES => {
                Err(Error::Invalid(format!("a battle has {} sides at most; let players share one", Game::MOST_SIDES)))
            }
            Event::Redesigned { design, .. } => Ok(self.referee.price(design).map(drop)?),
            _ => Ok(()),
        })
    }

    fn muster(&mut self, side: SideId, army: &Army) -> Result<(), Error> {
        let joining = Event::Side { id: side, side: rules::Side { name: army.name.clone(), ..rules::Side::default() } };
        let joining = self.state.game.side(side).is_none().then_some(joining);
        let events = joining.into_iter().chain(self.referee.muster(&self.state.game, side, army)?).collect();
        self.edit(Phrase::literal(&format!("{} takes the field", army.name)), events, Vec::new())
    }

    fn bind(&mut self, bindings: Vec<Binding>) -> Result<(), Error> {
        let (mut events, mut tagging) = (Vec::new(), Vec::new());
        for old in self.state.tags.bindings().filter(|old| bindings.iter().any(|new| new.tag == old.tag)) {
            // Adjusting one member of a squad that shares a tag leaves the others on it.
            if !bindings.iter().any(|new| {
                self.state.tags.binding(new.piece).is_some_and(|had| had.tag == old.tag && new.tag == old.tag)
            }) {
                events.push(Event::Based { piece: old.piece, based: false });
                tagging.push(Tagging::Unbound(old.piece));
            }
        }
        for binding in &bindings {
            let missing =
                || Error::Invalid("that piece is not in the battle; add it before giving it a tag".to_owned());
            let piece = self.state.game.piece(binding.piece).ok_or_else(missing)?;
            events.push(Event::Based { piece: piece.id, based: piece.kind == Kind::Figure && binding.is_base() });
            if let Some(sighting) = self.reconciler.sighting(binding.tag).filter(|_| piece.aboard.is_none()) {
                events.push(Event::Placed { piece: piece.id, to: Some(binding.placement(&self.state.game, sighting)) });
            }
            tagging.extend([Tagging::Bound(*binding), Tagging::Unpinned(piece.id)]);
        }
        let caption = match bindings.as_slice() {
            [] => return Ok(()),
            [one] => format!("{} has tag {}", one.piece, one.tag),
            many => format!("{} pieces have their tags", many.len()),
        };
        self.edit(caption.into(), events, tagging)
    }

    fn pin(&mut self, places: &[(PieceId, Placement)]) -> Result<(), Error> {
        let caption = match places {
            [] => return Ok(()),
            [(piece, _)] => format!("{piece} is placed by hand"),
            [(first, _), rest @ ..] => format!("{first} and {} more are placed by hand", rest.len()),
        };
        let events = places.iter().map(|&(piece, at)| Event::Placed { piece, to: Some(at) }).collect();
        self.edit(caption.into(), events, places.iter().map(|&(piece, _)| Tagging::Pinned(piece)).collect())
    }

    fn set_rig(&mut self, rig: Rig) -> Result<(), Error> {
        let mut settings = self.state.game.settings().clone();
        settings.table = rig.table.size();
        if settings != *self.state.game.settings() {
            self.edit("The table is measured".into(), vec![Event::Agreed { settings }], Vec::new())?;
        }
        if self.rig() != Some(&rig) {
            self.log(Record::Rig(Box::new(rig)));
        }
        Ok(())
    }

    fn resume(&mut self) {
        let events = self.as_seen(self.state.game.pieces().map(|piece| piece.id));
        if !events.is_empty() {
            self.commit(Transaction::new(Origin::Sighting, "The pieces are close enough".into(), events));
        }
        self.log(Record::Packed(false));
    }
}

pub(super) fn check_settings(settings: &Settings) -> Result<(), Error> {
    for length in [settings.table.width, settings.table.depth] {
        if !(length > Inches::ZERO && length <= LONGEST_TABLE) {
            return Err(Error::Invalid(format!("a table's side cannot be {length}; give up to {LONGEST_TABLE:.0}")));
        }
    }
    Referee::new(settings)?;
    Ok(())
}

/// Refuses a value that the log could not give back. JSON has no NaN or infinity, and one would spoil its whole line.
pub(super) fn storable<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> Result<T, Error> {
    serde_json::to_value(&value)
        .and_then(serde_json::from_value)
        .map_err(|_| Error::Invalid("a position or a size is not a finite number; type it again".to_owned()))
}
