//! What the library shows of a battle on disk.

use std::path::PathBuf;

use battle::{Battle, Error, SavedBattle};
use egui::{Label, Ui};
use rules::Campaign;
use selection::words;

use crate::{forms, theme, widgets};

#[derive(Clone)]
pub(super) struct Saved {
    pub(super) folder: PathBuf,
    pub(super) title: String,
    pub(super) campaign: Option<Campaign>,
    /// The team or the sides that won it.
    pub(super) winner: Option<String>,
    pub(super) has_begun: bool,
    pub(super) is_damaged: bool,
    about: Result<String, String>,
    /// What salvaging it would lose.
    losses: Vec<String>,
}

impl Saved {
    pub(super) fn read(saved: SavedBattle) -> Self {
        let battle = Battle::read(&saved.folder);
        let game = battle.as_ref().ok().map(Battle::game);
        let title = game.map(|game| game.settings().title.clone()).unwrap_or_default();
        let folder_name = saved.folder.file_name().unwrap_or_default().to_string_lossy();
        let played =
            jiff::ZonedDateTime::try_from(saved.played).map(|time| time.strftime(" · %-d %B %Y, %H:%M").to_string());
        let is_damaged = matches!(battle, Err(Error::Damaged { .. }));
        Self {
            title: if title.is_empty() { folder_name.into_owned() } else { title },
            campaign: game.and_then(|game| game.settings().campaign.clone()),
            winner: game.and_then(|game| Some(game.names_of(game.winners().filter(|sides| !sides.is_empty())?))),
            has_begun: game.is_some_and(|game| game.turn().has_begun()),
            is_damaged,
            losses: if is_damaged { Battle::losses(&saved.folder).unwrap_or_default() } else { Vec::new() },
            about: battle.map(|battle| progress(&battle) + &played.unwrap_or_default()).map_err(|why| why.to_string()),
            folder: saved.folder,
        }
    }

    pub(super) fn is_readable(&self) -> bool {
        self.about.is_ok()
    }

    /// Whether a search for these words finds it.
    pub(super) fn is_found(&self, search: &str) -> bool {
        let campaign = self.campaign.as_ref().map_or("", |campaign| &campaign.name);
        widgets::is_found(search, &format!("{} {campaign} {}", self.title, self.about.as_deref().unwrap_or_default()))
    }

    /// With its folder's name if it `has_namesake`.
    pub(super) fn show(&self, ui: &mut Ui, has_namesake: bool) {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.add(Label::new(theme::strong(&self.title)).truncate()).on_hover_text(self.folder.display().to_string());
            match &self.about {
                Ok(about) => widgets::note(ui, about),
                Err(why) => forms::problem(ui, why),
            }
            if has_namesake {
                widgets::note(ui, format!("In {}", self.folder.file_name().unwrap_or_default().display()));
            }
            self.losses.iter().for_each(|loss| forms::warning(ui, loss));
        });
    }
}

fn progress(battle: &Battle) -> String {
    let game = battle.game();
    let sides = |team: rules::Team| match text::listed(team.sides.iter().map(|&side| words::side(game, Some(side)))) {
        sides if sides == team.name => sides,
        sides => format!("{} ({sides})", team.name),
    };
    let teams: Vec<String> = game.teams().into_iter().map(sides).collect();
    let state = match (game.winners(), game.turn().round) {
        (Some(_), _) => words::turn(game),
        (None, 0) => "Not started".to_owned(),
        (None, round) => format!("Turn {round}"),
    };
    let packed = if battle.is_packed() { ", packed up" } else { "" };
    let parts = [format!("{state}{packed}"), teams.join(" v "), battle.referee().ruleset().name.to_owned()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
