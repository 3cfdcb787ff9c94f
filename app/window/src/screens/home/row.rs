//! One battle in the library, with all that can be done to it.

use std::path::Path;

use battle::{Home, Sequel};
use egui::{Sides, Ui};

use super::chores::Chore;
use super::saved::Saved;
use super::thumbnails::Thumbnails;
use crate::forms;
use crate::notices::Notices;
use crate::route::Route;

pub(super) enum Choice {
    Open(Route),
    Salvage,
    Sequel(Sequel),
    Rename,
    ShowFolder,
    Chore(Chore),
}

pub(super) fn show(
    ui: &mut Ui,
    saved: &Saved,
    has_namesake: bool,
    home: &Home,
    thumbnails: &mut Thumbnails,
) -> Option<Choice> {
    let about = |ui: &mut Ui| {
        thumbnails.show(ui, &saved.folder, &saved.title);
        saved.show(ui, has_namesake);
    };
    let buttons = |ui: &mut Ui| {
        let menu = ui.menu_button("More", |ui| pressed(ui, more(saved, home), ""));
        menu.response.accessible_name(format!("More for {}", saved.title));
        let usual = if saved.is_damaged {
            vec![("Salvage", Choice::Salvage)]
        } else {
            vec![("Continue", Choice::Open(Route::Resume)), ("Replay", Choice::Open(Route::Replay))]
        };
        pressed(ui, usual, &saved.title).or(menu.inner.flatten())
    };
    Sides::new().height(68.0).shrink_left().show(ui, about, buttons).1
}

/// Says where a battle's one file is.
pub(super) fn packed(ui: &mut Ui, file: &Path, notices: &mut Notices) {
    forms::good(ui, format!("Saved as {}", file.display()));
    if ui.button("Show the file").clicked() {
        notices.check(forms::reveal(file.parent().unwrap_or(file)));
    }
}

fn pressed(ui: &mut Ui, choices: Vec<(&str, Choice)>, title: &str) -> Option<Choice> {
    let mut is_pressed = |label: &str| ui.button(label).accessible_name(format!("{label} {title}").trim()).clicked();
    choices.into_iter().filter(|(label, _)| is_pressed(label)).last().map(|(_, choice)| choice)
}

fn more(saved: &Saved, home: &Home) -> Vec<(&'static str, Choice)> {
    let (folder, is_readable) = (|| saved.folder.clone(), saved.is_readable());
    let pack = |with_footage| Choice::Chore(Chore::Pack { folder: folder(), with_footage });
    // A folder elsewhere may hold the player's other files too.
    let is_kept = home.keeps(&saved.folder);
    let choices = [
        (saved.has_begun, "Next battle, with the survivors", Choice::Sequel(Sequel::Survivors)),
        (saved.has_begun, "Rematch", Choice::Sequel(Sequel::Rematch)),
        (is_readable, "Rename", Choice::Rename),
        (is_readable, "Make a copy", Choice::Chore(Chore::Copy(folder()))),
        (is_readable, "Save as one file", pack(true)),
        (is_readable, "Save as one file, without footage", pack(false)),
        (true, "Show the folder", Choice::ShowFolder),
        (is_kept, "Delete to the bin", Choice::Chore(Chore::Delete(folder()))),
        (!is_kept, "Take off this list", Choice::Chore(Chore::Forget(folder()))),
    ];
    choices.into_iter().filter(|(is_offered, ..)| *is_offered).map(|(_, label, choice)| (label, choice)).collect()
}
