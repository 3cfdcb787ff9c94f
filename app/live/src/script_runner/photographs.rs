//! `photo FILE`: the table's next picture, accepted as it is read.

use std::path::PathBuf;
use std::time::Duration;

use super::{RunEvent, ScriptRunner};
use crate::following::Pointing;
use crate::photographs::{NewPhotograph, Review, id_of};
use crate::{Error, source_kind};

/// The time on the battle's clock before and after a photograph, by which a report tells whose picture it is.
const APART: Duration = Duration::from_secs(1);

impl ScriptRunner<'_> {
    /// After it, so many lines are `done`.
    pub(super) fn take_photograph(&mut self, path: PathBuf, done: usize) -> Result<(), Error> {
        if source_kind(&self.sources) == battle::SourceKind::Video {
            return Err(Error::Input("a video is being watched; give photographs with no --source".to_owned()));
        }
        self.start_watching()?;
        self.wait(None)?;
        let new = NewPhotograph::File(path);
        let (picture, name) = (new.read()?, new.name());
        if id_of(&picture).is_some_and(|id| self.battle.has_photograph(id)) {
            return self.warn(&format!("the battle has had {name} already, so it changes nothing"));
        }
        self.battle.advance_to(self.battle.now() + APART);
        let command = match Review::pointed(self.battle, &picture, None, Pointing::Typed) {
            Ok(review) => {
                review.warnings.iter().try_for_each(|warning| self.warn(&format!("{name}: {warning}")))?;
                review.accept(self.battle, false)?
            }
            Err(why) if why.is_input() => {
                self.warn(&format!("{name} is kept as a close-up, since it cannot be placed: {why}"))?;
                new.keep_as_close_up(self.battle.folder(), &picture)?
            }
            Err(error) => return Err(error),
        };
        self.battle.run(command)?;
        self.battle.reach_line(done);
        self.battle.advance_to(self.battle.now() + APART);
        Ok(())
    }

    fn warn(&mut self, warning: &str) -> Result<(), Error> {
        (self.listener)(self.battle, RunEvent::Warning(warning))
    }
}
