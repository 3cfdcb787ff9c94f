//! Runs an orders file against a battle, with no window.

mod events;
mod photographs;
mod resuming;

use std::path::{Path, PathBuf};
use std::time::Duration;

use battle::{Battle, Binding, Command, TransactionId};
use calibration::{Lens, Table};
use rules::{Event, Mount, Phrase, Script, Step};
use text::Document;
use vision::SourceSpec;

pub use self::events::{Listener, RunEvent};
use crate::Error;
use crate::masking::Keep;
use crate::playback::{FIRST_LOOK, Playback};
use crate::rig::rig_for;

/// How long a live source is recorded after the last order, so that its outcome is in the video.
const LAST_LOOK: Duration = Duration::from_secs(3);

/// Carries out orders, watching the battle's sources wherever they say to wait.
pub struct ScriptRunner<'a> {
    battle: &'a mut Battle,
    listener: &'a mut Listener<'a>,
    /// What each of the rig's cameras reads; none if the battle is played on the map.
    sources: Vec<SourceSpec>,
    record: bool,
    keep: Keep,
    /// Whether the orders give the table's size, so that it is not to be measured.
    is_table_stated: bool,
    playback: Option<Playback>,
    /// How much of the source an earlier run of the orders file watched.
    watched: Option<Duration>,
    told_to: Option<TransactionId>,
    warned: Vec<String>,
}

impl<'a> ScriptRunner<'a> {
    /// A runner with no source.
    pub fn new(battle: &'a mut Battle, listener: &'a mut Listener<'a>) -> Self {
        let told_to = battle.history().next_back().map(|last| last.id);
        Self {
            battle,
            listener,
            sources: Vec::new(),
            record: false,
            keep: Keep::default(),
            is_table_stated: false,
            playback: None,
            watched: None,
            told_to,
            warned: Vec::new(),
        }
    }

    /// Watches a source for each of the rig's cameras from the first order on, and with `record` keeps footage.
    pub fn watching(self, sources: Vec<SourceSpec>, record: bool) -> Self {
        Self { sources, record, ..self }
    }

    /// Keeps so much of the first camera's picture, instead of the table alone.
    pub fn keeping(self, keep: Keep) -> Self {
        Self { keep, ..self }
    }

    /// Runs the lines of `orders`, whose files are in `folder`. The lines before a bad one stand, and are passed over
    /// when the mended file is run again.
    pub fn run(&mut self, orders: Document, folder: &Path) -> Result<(), Error> {
        self.battle.end_orders();
        self.finish_pending()?;
        let mut script = Script::new(orders);
        self.is_table_stated = script.states_table();
        let numbers = self.begin_orders(&mut script)?;
        let lines_before = |script: &Script| numbers.partition_point(|&number| number < script.line_number());
        let failure = loop {
            let step = match script.next_step(self.battle.referee(), self.battle.game()) {
                Ok(Some(step)) => step,
                Ok(None) => {
                    self.battle.reach_line(numbers.len());
                    return Ok(());
                }
                Err(problem) => break problem.into(),
            };
            self.battle.reach_line(lines_before(&script));
            match self.carry_out(step, folder, lines_before(&script) + usize::from(script.is_line_done())) {
                Ok(()) => self.tell()?,
                Err(error) if error.is_input() => break script.problem(error).into(),
                Err(error) => return Err(error),
            }
        };
        self.battle.reach_line(lines_before(&script));
        self.battle.end_orders();
        Err(failure)
    }

    /// Carries out one command.
    pub fn command(&mut self, command: Command) -> Result<(), Error> {
        self.battle.run(command)?;
        self.tell()
    }

    /// Plays a file to its end and closes the footage.
    pub fn finish(mut self) -> Result<(), Error> {
        self.start_watching()?;
        let is_live = self.playback.as_ref().is_some_and(Playback::is_live);
        self.wait(is_live.then_some(if self.record { LAST_LOOK } else { Duration::ZERO }))?;
        self.battle.end_orders();
        self.playback.map_or(Ok(()), Playback::finish)
    }

    /// Carries out one step, after which so many lines are `done`.
    fn carry_out(&mut self, step: Step, folder: &Path, done: usize) -> Result<(), Error> {
        let file = |path: &str| -> PathBuf { folder.join(path) };
        let command = match step {
            Step::Act { action, replies } => {
                self.look_first()?;
                Command::Settle { action, replies }
            }
            Step::Wait(span) => return self.start_watching().and_then(|()| self.wait(span)),
            Step::Photo { path } => return self.take_photograph(file(&path), done),
            Step::TableFile { .. } | Step::LensFile { .. } if self.playback.is_some() => {
                return Err(Error::Input(
                    "the source is being watched already; put this before the first order".into(),
                ));
            }
            Step::TableFile { path } => Command::SetRig(rig_for(self.battle, Some(Table::read(&file(&path))?), None)?),
            Step::LensFile { path } => Command::SetRig(rig_for(self.battle, None, Some(Lens::read(&file(&path))?))?),
            Step::Undo => Command::Undo,
            Step::Redo => Command::Redo,
            Step::Edit { caption, events } => return self.log_events(caption, events, done),
            Step::Muster { side, army } => Command::Muster { side, army },
            Step::ArmyFile { side, path } => {
                let army = self
                    .battle
                    .referee()
                    .read_army(&Document::read(&file(&path))?)
                    .map_err(|why| Error::Input(why.to_string()))?;
                for note in army.all_notes() {
                    (self.listener)(
                        self.battle,
                        RunEvent::Warning(&format!("kept as a note, for the players to apply: {note}")),
                    )?;
                }
                Command::Muster { side, army }
            }
            Step::HouseRules { path } => {
                let settings =
                    self.battle.game().settings().clone().with_house_rules(&Document::read(&file(&path))?)?;
                return self.log_events("The players adopt house rules".into(), vec![Event::Agreed { settings }], done);
            }
            Step::Bind { piece, tag, mount } => {
                let piece = self.battle.game().piece(piece);
                Command::Bind(
                    piece
                        .map(|piece| Binding::new(piece, tag, mount.unwrap_or(Mount::usual(piece))))
                        .into_iter()
                        .collect(),
                )
            }
            Step::Seed(seed) => Command::Seed(seed),
            Step::Star => Command::Star,
        };
        let is_revision = matches!(command, Command::Undo | Command::Redo);
        // A rig may take two records, and is harmless to set twice.
        if !matches!(command, Command::SetRig(_)) {
            self.battle.reach_line(done);
        }
        self.battle.run(command)?;
        if is_revision { self.tell_rewrites() } else { Ok(()) }
    }

    fn log_events(&mut self, caption: Phrase, events: Vec<Event>, done: usize) -> Result<(), Error> {
        self.battle.reach_line(done);
        Ok(self.battle.log_events(caption, events)?)
    }

    /// Begins to watch, if there is a source, so that the first order finds the pieces in their places.
    fn look_first(&mut self) -> Result<(), Error> {
        if self.playback.is_some() || self.sources.is_empty() {
            return Ok(());
        }
        self.start_watching()?;
        let needs_time = self.playback.as_ref().is_some_and(Playback::needs_first_look);
        self.wait(Some(if needs_time { FIRST_LOOK } else { Duration::ZERO }))
    }

    fn start_watching(&mut self) -> Result<(), Error> {
        if self.playback.is_none() && !self.sources.is_empty() {
            let mut rig = rig_for(self.battle, None, None)?;
            rig.assumed.table_size &= !self.is_table_stated;
            self.playback = Some(
                Playback::open(self.battle, rig.clone(), &self.sources, self.record, self.keep)?.after(self.watched),
            );
            self.battle.run(Command::SetRig(rig))?;
        }
        Ok(())
    }

    /// Watches for `span`, or with none to the source's end. The clock runs on even where there is nothing to watch.
    fn wait(&mut self, span: Option<Duration>) -> Result<(), Error> {
        let until = span.map(|span| self.battle.now() + span);
        while let Some(playback) = &mut self.playback
            && let Some(warnings) = playback.step(self.battle, until.unwrap_or(Duration::MAX))?
        {
            for warning in warnings {
                if !self.warned.contains(&warning) {
                    (self.listener)(self.battle, RunEvent::Warning(&warning))?;
                    self.warned.push(warning);
                }
            }
            self.finish_pending()?;
        }
        self.battle.advance_to(until.unwrap_or_default());
        Ok(())
    }

    /// Rolls for what nobody typed dice for: a move that the camera saw, or a roll left half finished by a crash.
    fn finish_pending(&mut self) -> Result<(), Error> {
        self.command(Command::Finish)
    }
}
