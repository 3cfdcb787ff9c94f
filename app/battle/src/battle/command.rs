//! Everything that players can do to a battle. The window and the command line both speak this.

use std::time::Duration;

use rules::{
    Action, Answer, Army, Design, Event, Mount, Phrase, PieceId, Placement, Replies, Settings, Side, SideId, Terrain,
    TerrainId, ThrownDie,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tabletop::{Inches, TagId};

use crate::record::Record;
use crate::{
    Amendment, Author, Battle, Binding, Error, NextPhotograph, Origin, Photograph, Rig, StatChange, StoryEdit,
    StoryVersion, Tagging, TransactionId,
};

/// One change to a battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Command {
    /// Carries out several in order, and stops at the first that is refused. Those before it stand.
    All(Vec<Command>),
    /// Carries one out if its author may give it, and if the story is still as its screen had `seen` it.
    From { author: Author, seen: Option<StoryVersion>, command: Box<Command> },
    /// Starts an action, in place of a pending one that has no dice. If it needs any, it becomes [`Battle::pending`].
    Declare(Action),
    /// Carries out an action at once, with the dice and answers typed for it. The rest are rolled, or are the defaults.
    #[serde(skip)]
    Settle { action: Action, replies: Replies },
    /// Gives the pending action real dice, or an answer.
    Answer(Answer),
    /// Gives it real dice [by the handful](rules::Handful), in the order of their sides. Any that are missing are rolled.
    Throw(Vec<Option<ThrownDie>>),
    /// Rolls for the pending action until it ends or has a question.
    RollForMe,
    /// Ends the pending action, with rolled dice and every question's default.
    Finish,
    /// Drops the pending action. If it has dice, Redo brings it back with them.
    Cancel,
    /// Agrees on the battle's settings and on these sides. What is as it was is not logged again.
    Agree { settings: Settings, sides: Vec<(SideId, Side)> },
    /// Hands a side the turn, out of order.
    GiveTurn(SideId),
    /// Draws a terrain feature, changes it, or with none removes it.
    SetTerrain { id: TerrainId, terrain: Option<Terrain> },
    /// Changes a stat for good.
    SetStat(StatChange),
    /// Brings one piece in, perhaps on a tag. Only a figure's tag can be anywhere but on top.
    Recruit { name: String, side: Option<SideId>, design: Design, tag: Option<(TagId, Mount)> },
    /// Brings one piece in where its model stands.
    RecruitAt { name: String, side: Option<SideId>, design: Design, at: Placement },
    /// Takes one piece out of the battle, as if it had never joined.
    Remove(PieceId),
    /// Takes a side's pieces out of the battle.
    Withdraw(SideId),
    /// Brings an army in for a side. A side that is not there yet joins under the army's name.
    #[serde(skip)]
    Muster { side: SideId, army: Army },
    /// Ties pieces to tags. Any other piece that had one of those tags loses it.
    Bind(Vec<Binding>),
    /// Notes the tags that are printed for some pieces. Each is bound once it is seen to have been put on.
    Reserve(Vec<Binding>),
    /// Takes a piece's tag away; it stays where it is.
    Unbind(PieceId),
    /// Sets the height that a piece stands at; with none the camera measures it.
    SetLevel { piece: PieceId, level: Option<Inches> },
    /// Puts pieces in place by hand, at no charge, until their tags are first seen.
    Deploy(Vec<(PieceId, Placement)>),
    /// Puts a piece in place by hand, at no charge. It stays there until it is seen to move.
    Pin { piece: PieceId, at: Placement },
    /// Pins several pieces, as one transaction.
    PinAll(Vec<(PieceId, Placement)>),
    /// Lets a piece go to where its tag is, at no charge.
    Unpin(PieceId),
    /// Says that the camera has taken each of two pieces for the other.
    Swap(PieceId, PieceId),
    /// Says that the camera has a piece right, and need not ask.
    Dismiss(PieceId),
    /// Cancels the pending action, or with none takes back the last transaction or amendment.
    Undo,
    /// Brings back what was last undone, with the same dice.
    Redo,
    /// Changes an earlier line, and settles the later ones again with their own dice.
    Amend(Amendment),
    /// Rewrites a transaction's caption.
    Caption { id: TransactionId, text: String },
    /// Changes the report's story.
    EditStory(StoryEdit),
    /// Stars the present moment.
    Star,
    /// Stars a moment, or takes its star away.
    StarAt { time: Duration, on: bool },
    /// Puts the close-up with this file name into the report at the present moment.
    CloseUp(String),
    /// Takes in a photograph, and any moves that it shows. One that the battle has had changes nothing.
    #[serde(skip)]
    Photograph(Photograph, Option<Box<NextPhotograph>>),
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
    /// Carries out a command. One that is refused changes nothing, though those before it in an `All` stand.
    pub fn run(&mut self, command: Command) -> Result<(), Error> {
        self.check_room(&())?;
        if let Some(side) = self.author.seat() {
            self.check_seat(side, &command)?;
        }
        match command {
            Command::From { author, seen, command } => return self.run_from(author, seen, *command),
            Command::All(commands) => return commands.into_iter().try_for_each(|command| self.run(command)),
            Command::Declare(action) => return self.declare(Origin::Order, storable(action)?),
            Command::Settle { action, replies } => return self.settle(storable(action)?, replies),
            Command::Answer(answer) => return self.answer(answer),
            Command::Throw(dice) => return self.throw(storable(dice)?),
            Command::RollForMe => return self.roll_on(false),
            Command::Finish => return self.roll_on(true),
            Command::Cancel => self.cancel(),
            Command::Agree { settings, sides } => self.agree(settings, sides)?,
            Command::GiveTurn(side) => self.give_turn(side)?,
            Command::SetTerrain { id, terrain } => self.set_terrain(id, terrain)?,
            Command::SetStat(change) => self.set_stat(&change)?,
            Command::Recruit { name, side, design, tag } => self.recruit(&name, side, design, tag)?,
            Command::RecruitAt { name, side, design, at } => self.recruit_at(&name, side, design, at)?,
            Command::Reserve(bindings) => self.reserve(storable(bindings)?)?,
            Command::Swap(one, other) => self.swap(one, other)?,
            Command::Dismiss(piece) => self.dismiss(piece),
            Command::Remove(piece) => {
                let caption = Phrase::literal(&format!("{} leaves the battle", self.piece(piece)?.name));
                self.edit(caption, vec![Event::Removed { piece }], vec![Tagging::Unbound(piece)])?;
            }
            Command::Withdraw(side) => self.withdraw(side)?,
            Command::SetLevel { piece, level } => self.set_level(piece, level)?,
            Command::Deploy(places) => self.place(&places, Vec::new())?,
            Command::Muster { side, army } => self.muster(side, &army)?,
            Command::Bind(bindings) => self.bind(storable(bindings)?)?,
            Command::Unbind(piece) => self.unbind(piece)?,
            Command::Pin { piece, at } => self.pin(&[(piece, at)])?,
            Command::PinAll(places) => self.pin(&places)?,
            Command::Unpin(piece) => self.unpin(piece)?,
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,
            Command::Amend(amendment) => self.amend(amendment)?,
            Command::Caption { id, text } => self.log(Record::Caption { id, text }),
            Command::EditStory(edit) => {
                edit.check()?;
                self.log(Record::Story(storable(edit)?));
            }
            Command::Star => return self.run(Command::StarAt { time: self.now(), on: true }),
            Command::StarAt { time, on } => self.log(Record::Star { at_s: time.as_secs_f64(), on }),
            Command::CloseUp(file) => self.log(Record::CloseUp(file)),
            Command::Photograph(photograph, _) if self.has_photograph(photograph.id) => {}
            Command::Photograph(photograph, next) => {
                next.map_or(Ok(()), |next| self.follow_photograph(&next))?;
                self.log_photograph(photograph);
            }
            Command::Seed(seed) => self.log(Record::Seed(seed)),
            Command::SetRig(rig) => self.set_rig(storable(rig)?)?,
            Command::PackUp => self.log(Record::Packed(true)),
            Command::Resume => self.resume(),
        }
        self.resume_action();
        Ok(())
    }

    /// Logs events that the rules have already worked out, as for a line of an orders file. No screen can send these.
    pub fn log_events(&mut self, caption: Phrase, events: Vec<Event>) -> Result<(), Error> {
        self.edit(caption, events, Vec::new())?;
        self.resume_action();
        Ok(())
    }

    pub(super) fn check_room(&self, data: &impl Serialize) -> Result<(), Error> {
        self.store.as_ref().map_or(Ok(()), |store| store.check_room(data))
    }
}

/// Refuses a value that the log could not give back. JSON has no NaN or infinity, and one would spoil its whole line.
pub(super) fn storable<T: Serialize + DeserializeOwned>(value: T) -> Result<T, Error> {
    serde_json::to_value(&value)
        .and_then(serde_json::from_value)
        .map_err(|_| Error::Invalid("a position or a size is not a finite number; type it again".to_owned()))
}
