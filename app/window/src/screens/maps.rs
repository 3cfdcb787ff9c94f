//! A map for each remote player, with their ranges and the moves that they have left.

use std::path::PathBuf;
use std::sync::Arc;

use battle::{Battle, files};
use egui::Ui;
use rules::SideId;

use crate::forms::{self, HeaderBar, HeaderButton};
use crate::job::Job;
use crate::picture::Picture;
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::{theme, widgets};

const FOLDER: &str = "exports/maps";
const SHOWN_PX: u32 = 1100;

pub(crate) struct Maps {
    drawing: Job<Vec<SidesMap>>,
    maps: Vec<SidesMap>,
}

struct SidesMap {
    side: SideId,
    file: PathBuf,
    picture: Picture,
}

impl Maps {
    pub(crate) fn new(shell: &Shell, battle: &Arc<Battle>) -> Self {
        let (battle, context) = (Arc::clone(battle), shell.context().clone());
        let drawing = Job::start(shell.context(), "Drawing the maps", move |_| {
            let mut maps = Vec::new();
            for (side, png) in media::players_maps(&battle)? {
                let path = files::inside(battle.folder(), format!("{FOLDER}/side-{}.png", u16::from(side.0) + 1))?;
                let file = files::write(&path, &png)?.path;
                maps.push(SidesMap { side, file, picture: Picture::new(&context, png.into(), SHOWN_PX)? });
            }
            Ok(maps)
        });
        Self { drawing, maps: Vec::new() }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { battle, .. }: &OpenBattle) {
        self.maps.extend(self.drawing.finished(&mut shell.notices).into_iter().flatten());
        let folder = self.maps.first().and_then(|map| map.file.parent());
        let why_disabled = folder.is_none().then_some("There are no maps yet");
        let header = HeaderBar { back: "Battle", title: "Maps for the players", next: "Show the files", why_disabled };
        match (header.show(ui, |_| {}), folder) {
            (Some(HeaderButton::Back), _) => shell.go_to(Route::Resume),
            (Some(HeaderButton::Next), Some(folder)) => _ = shell.notices.check(forms::reveal(folder)),
            _ => {}
        }
        forms::page(ui, 760.0, |ui| {
            self.drawing.show(ui);
            widgets::note(ui, "The numbers along the edges are how orders name a spot: Ann moves to 12,8.");
            for SidesMap { side, file, picture } in &self.maps {
                let name = selection::words::side(battle.game(), Some(*side));
                ui.horizontal(|ui| {
                    widgets::emblem(ui, battle.game(), Some(*side));
                    ui.label(theme::heading(name));
                    widgets::note(ui, file.file_name().unwrap_or_default().display());
                });
                picture.show(ui, &format!("{} map", text::possessive(name)), &mut shell.notices);
            }
        });
    }
}
