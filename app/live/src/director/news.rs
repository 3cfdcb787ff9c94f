//! Telling the players what the orders and the camera have brought about.

use battle::{Battle, Rewrite, Transaction};

use super::Director;
use crate::Error;

/// Something for the players to hear. A transaction is on disk before it is told.
#[derive(Clone, Copy, Debug)]
pub enum News<'a> {
    /// A transaction was settled, or brought back by redo.
    Done(&'a Transaction),
    /// A transaction was taken back.
    Undone(&'a Transaction),
    /// Something is amiss, or not as the players may expect. Each warning is given once.
    Warning(&'a str),
}

/// Hears the news. An error stops the run.
pub type Listener<'a> = dyn FnMut(&Battle, News<'_>) -> Result<(), Error> + 'a;

impl Director<'_> {
    /// Tells each line that an undo or a redo has changed as taken back, and then as it now stands.
    pub(super) fn tell_rewrites(&mut self) -> Result<(), Error> {
        self.check_saved()?;
        for Rewrite { before, after, .. } in &self.battle.changes().rewrites {
            for news in before.iter().map(News::Undone).chain(after.iter().map(News::Done)) {
                (self.listener)(self.battle, news)?;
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
            (self.listener)(self.battle, News::Done(&recovered))?;
        }
        let news: Vec<&Transaction> =
            self.battle.history().rev().take_while(|one| Some(one.id) > self.told_to).collect();
        for transaction in news.into_iter().rev() {
            self.told_to = Some(transaction.id);
            (self.listener)(self.battle, News::Done(transaction))?;
        }
        for warning in self.battle.take_warnings() {
            (self.listener)(self.battle, News::Warning(&warning))?;
        }
        Ok(())
    }
}
