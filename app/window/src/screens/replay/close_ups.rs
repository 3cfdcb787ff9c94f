//! Adding the players' own pictures to the report.

use std::path::{Path, PathBuf};

use egui::Ui;
use selection::words;

use crate::forms::{FileField, Wanted};
use crate::job::{Job, JobProgress};
use crate::shell::Shell;
use crate::widgets;

#[derive(Default)]
pub(super) struct CloseUpForm {
    file: FileField,
    adding: Job<Added>,
}

#[derive(Default)]
struct Added {
    count: usize,
    failures: Vec<String>,
}

impl CloseUpForm {
    /// Whether pictures are being copied.
    pub(super) fn is_adding(&self) -> bool {
        self.adding.is_running()
    }

    /// Takes in the outcome of the copying, whether or not its panel is on show.
    pub(super) fn follow(&mut self, shell: &mut Shell) {
        if let Some(Added { count, failures }) = self.adding.finished(&mut shell.notices) {
            failures.iter().for_each(|why| shell.notices.error(why));
            shell.notices.info(format!("{} added", words::counted(count, "close-up")));
        }
    }

    /// Asks for pictures, and copies them into the `battle` in that folder.
    pub(super) fn show(&mut self, ui: &mut Ui, battle: &Path) {
        if self.adding.is_running() {
            self.adding.show(ui);
            return;
        }
        widgets::note(
            ui,
            "Give a picture, or a folder of them. Each goes into the report at the time when it was taken. The \
             battle's copy does not say where that was.",
        );
        // The field takes one dropped file, and a player drops a handful.
        let dropped = ui.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        let mut chosen: Vec<PathBuf> = dropped.iter().map(|file| file.path().to_owned()).collect();
        chosen.extend(self.file.show(ui, "Close-up", Wanted::File, Some("Add")));
        if !chosen.is_empty() {
            let battle = battle.to_owned();
            self.file.typed.clear();
            self.adding = Job::start(ui.ctx(), "Adding close-ups", move |progress| Ok(add(&battle, chosen, progress)));
        }
    }
}

fn add(battle: &Path, chosen: Vec<PathBuf>, progress: &JobProgress) -> Added {
    let (mut added, mut pictures) = (Added::default(), Vec::new());
    for path in chosen {
        match if path.is_dir() { vision::pictures_in(&path) } else { Ok(vec![path]) } {
            Ok(found) => pictures.extend(found),
            Err(why) => added.failures.push(why.to_string()),
        }
    }
    for (index, picture) in pictures.iter().enumerate().take_while(|_| !progress.is_cancelled()) {
        progress.report(index as f32 / pictures.len() as f32, "Adding close-ups");
        match media::add_close_up(battle, picture) {
            Ok(_) => added.count += 1,
            Err(why) => added.failures.push(why.to_string()),
        }
    }
    added
}
