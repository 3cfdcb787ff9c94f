//! A battle on disk, in two lines.

use std::path::PathBuf;

use battle::{Battle, Error, SavedBattle};
use egui::{Label, Ui};

use crate::{forms, theme, widgets};

#[derive(Clone)]
pub(super) struct Saved {
    pub(super) folder: PathBuf,
    pub(super) title: String,
    pub(super) is_damaged: bool,
    about: Result<String, String>,
    /// What salvaging it would lose.
    losses: Vec<String>,
}

impl Saved {
    pub(super) fn read(saved: SavedBattle) -> Self {
        let battle = Battle::read(&saved.folder);
        let title = battle.as_ref().map(|battle| battle.game().settings().title.clone()).unwrap_or_default();
        let folder_name = saved.folder.file_name().unwrap_or_default().to_string_lossy();
        let played =
            jiff::ZonedDateTime::try_from(saved.played).map(|time| time.strftime(" · %-d %B %Y, %H:%M").to_string());
        let is_damaged = matches!(battle, Err(Error::Damaged { .. }));
        Self {
            title: if title.is_empty() { folder_name.into_owned() } else { title },
            is_damaged,
            losses: if is_damaged { Battle::losses(&saved.folder).unwrap_or_default() } else { Vec::new() },
            about: battle.map(|battle| progress(&battle) + &played.unwrap_or_default()).map_err(|why| why.to_string()),
            folder: saved.folder,
        }
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.add(Label::new(theme::strong(&self.title)).truncate()).on_hover_text(self.folder.display().to_string());
            match &self.about {
                Ok(about) => widgets::note(ui, about),
                Err(why) => forms::problem(ui, why),
            }
            self.losses.iter().for_each(|loss| forms::warning(ui, loss));
        });
    }
}

fn progress(battle: &Battle) -> String {
    let game = battle.game();
    let sides: Vec<&str> = game.sides().map(|(_, side)| side.name.as_str()).collect();
    let state = match (game.winners(), game.turn().round) {
        (Some(_), _) => "Finished".to_owned(),
        (None, 0) => "Not started".to_owned(),
        (None, round) => format!("Turn {round}"),
    };
    let packed = if battle.is_packed() { ", packed up" } else { "" };
    let parts = [format!("{state}{packed}"), sides.join(" v "), battle.referee().ruleset().name.to_owned()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
