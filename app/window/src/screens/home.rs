//! The first screen: a quick start, the sample battle, a new one, or one to go on with.

mod poster;
mod saved;

use std::path::Path;

use battle::{Battle, LOG_FILE};
use egui::{Sides, Ui};

use poster::Poster;
use saved::Saved;

use crate::ffmpeg_hint::FfmpegHint;
use crate::forms::{self, FileField, Wanted};
use crate::job::Job;
use crate::route::Route;
use crate::shell::Shell;
use crate::{theme, widgets};

/// How many more battles are read each time the list grows.
const PAGE: usize = 12;

/// The home screen.
pub(crate) struct HomeScreen {
    /// How many battles there are, read or not.
    known: usize,
    saved: Vec<Saved>,
    reading: Job<Vec<Saved>>,
    elsewhere: FileField,
    poster: Poster,
    ffmpeg: FfmpegHint,
}

impl HomeScreen {
    /// Closes any battle, and lists those that can be opened.
    pub(crate) fn new(shell: &mut Shell) -> Self {
        shell.close();
        shell.notices.check(shell.home.preferences());
        Self {
            known: shell.home.battles().len(),
            saved: Vec::new(),
            reading: Job::default(),
            elsewhere: FileField::default(),
            poster: Poster::new(shell.context()),
            ffmpeg: FfmpegHint::default(),
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.read(ui, shell, PAGE);
        forms::page(ui, 940.0, |ui| {
            self.poster.show(ui, if self.known == 0 { 340.0 } else { 150.0 });
            ui.add_space(4.0);
            Self::ways_to_start(ui, shell);
            self.ffmpeg.show(ui);
            ui.add_space(12.0);
            self.list(ui, shell);
            ui.collapsing("Open a battle from another folder", |ui| {
                if let Some(path) = self.elsewhere.show(ui, "Battle folder", Wanted::Folder, Some("Open")) {
                    let is_log = path.file_name().is_some_and(|name| name == LOG_FILE);
                    let folder = if is_log { path.parent() } else { None };
                    self.open(shell, folder.unwrap_or(&path), Route::Resume);
                }
            });
        });
    }

    /// Has the first `count` battles read on another thread.
    fn read(&mut self, ui: &Ui, shell: &mut Shell, count: usize) {
        match self.reading.poll() {
            Some(Ok(saved)) if !saved.is_empty() => self.saved.extend(saved),
            Some(_) => self.known = self.saved.len(),
            None if !self.reading.is_running() && self.saved.len() < count.min(self.known) => {
                let unread = shell.home.battles().into_iter().take(count).skip(self.saved.len());
                self.reading = Job::start(ui.ctx(), "Reading battles", |_| Ok(unread.map(Saved::read).collect()));
            }
            None => {}
        }
    }

    fn ways_to_start(ui: &mut Ui, shell: &mut Shell) {
        let beginning = |ui: &mut Ui, leads: bool, [title, about, action]: [&str; 3]| {
            forms::card(ui, leads, |ui| {
                ui.label(theme::heading(title));
                ui.label(about);
                ui.add_space(4.0);
                if leads { widgets::primary(ui, action) } else { widgets::secondary(ui, action) }
            })
        };
        ui.columns_const(|[quick, left, right]| {
            let about = "Point a camera at the table, click its corners and your figures, and fight. Nothing to print.";
            if beginning(quick, true, ["Play now", about, "Quick start"]).clicked() {
                shell.go_to(Route::QuickStart);
            }
            let about = "Two armies are already on a table. You need no camera, no printer and no bricks.";
            if beginning(left, false, ["See how it plays", about, "Play the sample battle"]).clicked() {
                let sample = live::sample(&shell.home.new_battle_folder("sample battle"));
                if let Some(battle) = shell.notices.check(sample) {
                    shell.open(battle);
                    shell.go_to(Route::Play);
                }
            }
            let about = "Pick the rules and sides, field whole armies, and use one camera, several or none.";
            if beginning(right, false, ["Plan a battle", about, "New battle"]).clicked() {
                shell.go_to(Route::NewBattle);
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if self.known > 0 {
            widgets::section(ui, "Your battles");
        }
        let mut chosen: Option<(Saved, Route)> = None;
        for saved in &self.saved {
            let buttons = |ui: &mut Ui| {
                let mut button = |action: &str, route: Route| {
                    if ui.button(action).accessible_name(format!("{action} {}", saved.title)).clicked() {
                        chosen = Some((saved.clone(), route));
                    }
                };
                if saved.is_damaged {
                    button("Salvage", Route::Resume);
                } else {
                    button("Continue", Route::Resume);
                    button("Replay", Route::Replay);
                }
            };
            forms::card(ui, false, |ui| Sides::new().height(44.0).shrink_left().show(ui, |ui| saved.show(ui), buttons));
        }
        if let Some((saved, route)) = chosen {
            if saved.is_damaged
                && let Some(kept) = shell.notices.check(Battle::salvage(&saved.folder))
            {
                shell.notices.info(format!("The damaged log is kept as {}", kept.display()));
            }
            self.open(shell, &saved.folder, route);
        }
        if !self.reading.is_running() && self.saved.len() < self.known && ui.button("Show older battles").clicked() {
            self.read(ui, shell, self.saved.len() + PAGE);
        }
    }

    fn open(&mut self, shell: &mut Shell, folder: &Path, route: Route) {
        if shell.open_folder(folder) {
            shell.go_to(route);
        } else {
            self.known = shell.home.battles().len();
            self.saved.clear();
            self.reading = Job::default();
        }
    }
}
