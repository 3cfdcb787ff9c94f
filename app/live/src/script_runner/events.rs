//! Telling the players what the orders and the camera have brought about.

use battle::{Battle, Rewrite, Transaction};

use super::ScriptRunner;
use crate::Error;

/// Something for the players to hear. A transaction is on disk before it is told.
#[derive(Clone, Copy, Debug)]
pub enum RunEvent<'a> {
    /// A transaction was settled, or brought back by redo.
    Done(&'a Transaction),
    /// A transaction was taken back.
    Undone(&'a Transaction),
    /// Something is amiss, or not as the players may expect. Each warning is given once.
    Warning(&'a str),
}

/// Hears each event. An error stops the run.
pub type Listener<'a> = dyn FnMut(&Battle, RunEvent<'_>) -> Result<(), Error> + 'a;

impl ScriptRunner<'_> {
    /// Tells each line that an undo or a redo has changed as taken back, and then as it now stands.
    pub(super) fn tell_rewrites(&mut self) -> Result<(), Error> {
        self.check_saved()?;
        for Rewrite { before, after, .. } in &self.battle.changes().rewrites {
            for event in before.iter().map(RunEvent::Undone).chain(after.iter().map(RunEvent::Done)) {
                (self.listener)(self.battle, event)?;
            }
        }
        self.told_to = self.told_to.max(self.battle.history().next_back().map(|last| last.id));
        Ok(())
    }

    fn check_saved(&self) -> Result<(), Error> {
        self.battle.write_failure().map_or(Ok(()), |failure| Err(Error::writing(failure)))
    }

    pub(super) fn tell(&mut self) -> Result<(), Error> {
        self.check_saved()?;
        if let Some(recovered) = self.battle.take_recovered() {
            (self.listener)(self.battle, RunEvent::Done(&recovered))?;
        }
        let untold: Vec<&Transaction> =
            self.battle.history().rev().take_while(|one| Some(one.id) > self.told_to).collect();
        for transaction in untold.into_iter().rev() {
            self.told_to = Some(transaction.id);
            (self.listener)(self.battle, RunEvent::Done(transaction))?;
        }
        for warning in self.battle.take_warnings() {
            (self.listener)(self.battle, RunEvent::Warning(&warning))?;
        }
        Ok(())
    }
}
