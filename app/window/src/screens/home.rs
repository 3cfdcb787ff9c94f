//! The first screen: a quick start, the sample battle, a new one, or one to go on with.

mod chores;
mod library;
mod poster;
mod row;
mod saved;
mod thumbnails;

use battle::overlay::Icon;
use egui::{RichText, Stroke, Ui};
use rules::SideColour;

use library::Library;
use poster::Poster;

use crate::ffmpeg_hint::FfmpegHint;
use crate::route::Route;
use crate::shell::Shell;
use crate::table::colour;
use crate::{bricks, forms, theme, widgets};

/// The home screen.
pub(crate) struct HomeScreen {
    library: Library,
    poster: Poster,
    ffmpeg: FfmpegHint,
}

impl HomeScreen {
    /// Closes any battle, and lists those that can be opened.
    pub(crate) fn new(shell: &mut Shell) -> Self {
        shell.close();
        shell.notices.check(shell.home.preferences());
        Self { library: Library::new(shell), poster: Poster::new(shell.context()), ffmpeg: FfmpegHint::default() }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        forms::page(ui, 940.0, |ui| {
            self.poster.show(ui, if self.library.known == 0 { 340.0 } else { 150.0 });
            ui.add_space(12.0);
            Self::ways_to_start(ui, shell, self.library.known == 0);
            self.ffmpeg.show(ui);
            ui.add_space(12.0);
            self.library.show(ui, shell);
        });
    }

    fn ways_to_start(ui: &mut Ui, shell: &mut Shell, is_new: bool) {
        let beginning =
            |ui: &mut Ui, leads: bool, (icon, tint): (Icon, SideColour), [title, about, action]: [&str; 3]| {
                let tint = colour(tint.into());
                let card = theme::card().stroke(Stroke::new(2.0, tint)).show(ui, |ui| {
                    ui.take_available_width();
                    ui.horizontal(|ui| {
                        ui.label(RichText::new(icon.to_string()).size(28.0).color(tint));
                        ui.label(theme::heading(title));
                    });
                    ui.vertical(|ui| ui.label(about));
                    ui.add_space(6.0);
                    ui.vertical(|ui| if leads { widgets::primary(ui, action) } else { widgets::secondary(ui, action) })
                        .inner
                });
                bricks::studs(ui.painter(), card.response.rect, tint);
                card.inner
            };
        ui.columns_const(|[left, quick, right]| {
            let about = "Point a camera at the table, click its corners and your figures, and fight. Nothing to print.";
            if beginning(quick, !is_new, (Icon::Camera, SideColour::Red), ["Play now", about, "Quick start"]).clicked()
            {
                shell.go_to(Route::QuickStart);
            }
            let about = "A guided battle of five minutes. You need no camera, no printer and no bricks.";
            if beginning(
                left,
                is_new,
                (Icon::Play, SideColour::Green),
                ["Learn to play", about, "Play the sample battle"],
            )
            .clicked()
            {
                let sample = live::sample(&shell.home.new_battle_folder("sample battle"));
                if let Some(battle) = shell.notices.check(sample) {
                    shell.open(battle);
                    shell.go_to(Route::Tutorial);
                }
            }
            let about = "Pick the rules and sides, field whole armies, and use one camera, several or none.";
            if beginning(right, false, (Icon::Swords, SideColour::Blue), ["Plan a battle", about, "New battle"])
                .clicked()
            {
                shell.go_to(Route::NewBattle);
            }
        });
    }
}
