//! Runs an orders file against a battle, with no window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use battle::{Battle, Binding, Command, Mount, Transaction, TransactionId};
use calibration::{Lens, Table};
use rules::{Action, Event, Need, Replies, Script, Step};
use text::Document;
use vision::SourceSpec;

use crate::Error;
use crate::masking::Keep;
use crate::playback::{FIRST_LOOK, Playback};
use crate::rig::rig_for;

/// How long a live source is recorded after the last order, so that its outcome is in the video.
const LAST_LOOK: Duration = Duration::from_secs(3);

/// Something for the players to hear. A transaction is on disk before it is told.
#[derive(Clone, Copy, Debug)]
pub enum News<'a> {
    /// A transaction was settled, or brought back by redo.
    Done(&'a Transaction),
    /// A transaction was taken back.
    Undone(&'a Transaction),
    /// The camera finds something amiss. Each warning is given once.
    Warning(&'a str),
}

/// Hears the news. An error stops the run.
pub type Listener<'a> = dyn FnMut(&Battle, News<'_>) -> Result<(), Error> + 'a;

/// Carries out orders, watching the battle's sources wherever they say to wait.
pub struct Director<'a> {
    battle: &'a mut Battle,
    listener: &'a mut Listener<'a>,
    /// What each of the rig's cameras reads; none if the battle is played on the map.
    sources: Vec<SourceSpec>,
    record: bool,
    keep: Keep,
    /// Whether the orders give the table's size, so that it is not to be measured.
    is_table_stated: bool,
    playback: Option<Playback>,
    told_to: Option<TransactionId>,
    warned: Vec<String>,
}

impl<'a> Director<'a> {
    /// A director with no source.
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

    /// Runs every line of `orders`, whose files are in `folder`. The lines before a bad one stand.
    pub fn run(&mut self, orders: Document, folder: &Path) -> Result<(), Error> {
        self.finish_pending()?;
        let mut script = Script::new(orders);
        self.is_table_stated = script.states_table();
        while let Some(step) = script.next_step(self.battle.referee(), self.battle.game())? {
            self.take(step, folder)
                .map_err(|error| if error.is_input() { script.problem(error).into() } else { error })?;
            self.tell()?;
        }
        Ok(())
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
        self.playback.map_or(Ok(()), Playback::finish)
    }

    fn take(&mut self, step: Step, folder: &Path) -> Result<(), Error> {
        let file = |path: &str| -> PathBuf { folder.join(path) };
        let command = match step {
            Step::Act { action, replies } => return self.act(action, replies),
            Step::Wait(span) => return self.start_watching().and_then(|()| self.wait(span)),
            Step::TableFile { .. } | Step::LensFile { .. } if self.playback.is_some() => {
                return Err(Error::Input(
                    "the source is being watched already; put this before the first order".into(),
                ));
            }
            Step::TableFile { path } => Command::SetRig(rig_for(self.battle, Some(Table::read(&file(&path))?), None)?),
            Step::LensFile { path } => Command::SetRig(rig_for(self.battle, None, Some(Lens::read(&file(&path))?))?),
            Step::Undo => {
                let undone = self.battle.undoable().cloned();
                self.command(Command::Undo)?;
                return undone.map_or(Ok(()), |undone| (self.listener)(self.battle, News::Undone(&undone)));
            }
            Step::Redo => {
                let redone = self.battle.redoable().cloned();
                self.command(Command::Redo)?;
                return redone.map_or(Ok(()), |redone| (self.listener)(self.battle, News::Done(&redone)));
            }
            Step::Edit { caption, events } => Command::Edit { caption, events },
            Step::Muster { side, army } => Command::Muster { side, army },
            Step::ArmyFile { side, path } => {
                let army = self
                    .battle
                    .referee()
                    .read_army(&Document::read(&file(&path))?)
                    .map_err(|why| Error::Input(why.to_string()))?;
                Command::Muster { side, army }
            }
            Step::HouseRules { path } => {
                let settings =
                    self.battle.game().settings().clone().with_house_rules(&Document::read(&file(&path))?)?;
                Command::Edit {
                    caption: "The players adopt house rules".into(),
                    events: vec![Event::Agreed { settings }],
                }
            }
            Step::Bind { piece, tag, mount } => {
                let mount = Mount::ALL.into_iter().find(|&(_, word)| Some(word) == mount).map(|(mount, _)| mount);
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
            _ => return Err(Error::Input("this line needs a newer brikscope; update it".into())),
        };
        Ok(self.battle.run(command)?)
    }

    /// Settles an action with the dice and answers typed for it, rolling the rest. On an error it has changed nothing.
    fn act(&mut self, action: Action, mut replies: Replies) -> Result<(), Error> {
        if self.playback.is_none() && !self.sources.is_empty() {
            self.start_watching()?;
            let is_video = self.playback.as_ref().is_some_and(Playback::is_video);
            self.wait(Some(if is_video { FIRST_LOOK } else { Duration::ZERO }))?;
        }
        self.battle.run(Command::Declare(action))?;
        while let Some(need) = self.battle.pending().and_then(|pending| pending.progress.need.clone()) {
            if let Err(error) = self.reply(&need, &mut replies) {
                self.battle.run(Command::Cancel)?;
                return Err(error);
            }
        }
        replies
            .unused()
            .map_or(Ok(()), |why| self.battle.run(Command::Undo).map_err(Error::from).and(Err(Error::Input(why))))
    }

    fn reply(&mut self, need: &Need, replies: &mut Replies) -> Result<(), Error> {
        let typed = replies.answer(self.battle.game(), need).map_err(Error::Input)?;
        let answer = typed.unwrap_or_else(|| self.battle.own_answer(need));
        Ok(self.battle.run(Command::Answer(answer))?)
    }

    fn start_watching(&mut self) -> Result<(), Error> {
        if self.playback.is_none() && !self.sources.is_empty() {
            let mut rig = rig_for(self.battle, None, None)?;
            rig.assumed.table_size &= !self.is_table_stated;
            self.playback = Some(Playback::open(self.battle, rig.clone(), &self.sources, self.record, self.keep)?);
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
                    (self.listener)(self.battle, News::Warning(&warning))?;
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

    fn tell(&mut self) -> Result<(), Error> {
        if let Some(failure) = self.battle.write_failure() {
            return Err(Error::writing(failure));
        }
        let news: Vec<&Transaction> =
            self.battle.history().rev().take_while(|one| Some(one.id) > self.told_to).collect();
        for transaction in news.into_iter().rev() {
            self.told_to = Some(transaction.id);
            (self.listener)(self.battle, News::Done(transaction))?;
        }
        Ok(())
    }
}
