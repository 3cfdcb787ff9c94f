//! Reading a throw from a photograph that is browsed for, or dropped on the window.

use std::path::PathBuf;

use battle::SeenDie;
use egui::Context;
use selection::Intent;
use vision::Frame;

use crate::desktop::Desktop;
use crate::job::Job;
use crate::shell::Shell;

#[derive(Default)]
pub(super) struct DicePhotograph {
    is_asked_for: bool,
    /// It gives none if no photograph was chosen.
    reading: Job<Option<Vec<SeenDie>>>,
}

impl DicePhotograph {
    pub(super) fn browse(&mut self) {
        self.is_asked_for = true;
    }

    /// Starts on any new photograph if dice `are_wanted`, and gives the intent for one that has been read.
    pub(super) fn poll(&mut self, context: &Context, shell: &mut Shell, are_wanted: bool) -> Option<Intent> {
        let dropped = are_wanted.then(|| context.input_mut(|input| input.raw.dropped_files.pop())).flatten();
        let dropped = dropped.map(|file| file.path().to_owned());
        if are_wanted && (std::mem::take(&mut self.is_asked_for) || dropped.is_some()) {
            let dialog = Desktop::of(context).dialog.set_title("A photo of the dice");
            self.reading = Job::start(context, "Reading the dice", move |_| {
                let path: Option<PathBuf> = dropped.or_else(|| dialog.pick_file());
                Ok(path.as_deref().map(Frame::read).transpose()?.as_ref().map(live::dice_in_photograph))
            });
        }
        match self.reading.poll()? {
            Ok(Some(dice)) if dice.is_empty() => {
                shell.notices.warn("No pipped dice are in that photo. Take it from above.")
            }
            Ok(dice) => return dice.filter(|_| are_wanted).map(Intent::AddDice),
            Err(why) => shell.notices.error(why),
        }
        None
    }
}
