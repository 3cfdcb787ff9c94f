//! The first screen: the sample battle, a new one, or one to go on with.

mod new_battle;
mod poster;
mod saved;

use std::path::Path;

use battle::{Battle, LOG_FILE};
use egui::{Sides, Ui};

pub(crate) use new_battle::NewBattle;
use poster::Poster;
use saved::Saved;

use crate::app::Screen;
use crate::forms::{self, FileField, Wanted};
use crate::job::{Ended, Job};
use crate::shell::Shell;
use crate::{theme, widgets};

/// How many more battles are read each time the list grows.
const PAGE: usize = 12;

/// Makes the screen that an opened battle is shown on.
type Opening = fn(&mut Shell) -> Screen;

/// The home screen.
pub(crate) struct HomeScreen {
    /// How many battles there are, read or not.
    known: usize,
    saved: Vec<Saved>,
    reading: Option<Job<Vec<Saved>>>,
    elsewhere: FileField,
    poster: Poster,
}

impl Screen {
    /// Closes any battle, and lists those that can be opened.
    pub(crate) fn home(shell: &mut Shell) -> Self {
        shell.close();
        shell.notices.check(shell.home.preferences());
        let known = shell.home.battles().len();
        Self::Home(Box::new(HomeScreen {
            known,
            saved: Vec::new(),
            reading: None,
            elsewhere: FileField::default(),
            poster: Poster::default(),
        }))
    }

    /// Where an opened battle goes on: laying out again, set-up, the armies or play.
    pub(crate) fn where_left(shell: &mut Shell) -> Self {
        let Some(session) = shell.session() else { return Self::home(shell) };
        let battle = session.battle();
        let (packed, empty, rigged) =
            (battle.is_packed(), battle.game().pieces().next().is_none(), battle.rig().is_some());
        drop(battle);
        match (packed, empty, rigged) {
            (true, ..) => Self::lay_out(shell),
            (_, true, false) => Self::camera(shell),
            (_, true, true) => Self::armies(shell),
            _ => Self::play(shell),
        }
    }
}

impl HomeScreen {
    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.read(ui, shell, PAGE);
        forms::page(ui, 860.0, |ui| {
            self.poster.show(ui, if self.known == 0 { 340.0 } else { 150.0 });
            ui.add_space(4.0);
            self.beginnings(ui, shell);
            ui.add_space(12.0);
            self.list(ui, shell);
            ui.collapsing("Open a battle from another folder", |ui| {
                if let Some(path) = self.elsewhere.show(ui, "Battle folder", Wanted::Folder, Some("Open")) {
                    let log = path.file_name().is_some_and(|name| name == LOG_FILE);
                    self.open(shell, path.parent().filter(|_| log).unwrap_or(&path), Screen::where_left);
                }
            });
        });
    }

    /// Has the first `count` battles read on another thread.
    fn read(&mut self, ui: &Ui, shell: &mut Shell, count: usize) {
        match self.reading.as_ref().map(Job::poll) {
            Some(None) => {}
            Some(Some(ended)) => {
                self.reading = None;
                match ended {
                    Ended::Done(saved) if !saved.is_empty() => self.saved.extend(saved),
                    _ => self.known = self.saved.len(),
                }
            }
            None if self.saved.len() < count.min(self.known) => {
                let unread = shell.home.battles().into_iter().take(count).skip(self.saved.len());
                self.reading = Some(Job::start(ui.ctx(), "Reading battles", |_| unread.map(Saved::read).collect()));
            }
            None => {}
        }
    }

    fn beginnings(&self, ui: &mut Ui, shell: &mut Shell) {
        let first_start = self.known == 0;
        let beginning = |ui: &mut Ui, leads: bool, [title, about, action]: [&str; 3]| {
            forms::card(ui, leads, |ui| {
                ui.label(theme::heading(title));
                ui.label(about);
                ui.add_space(4.0);
                if leads {
                    widgets::primary(ui, action)
                } else {
                    ui.add(egui::Button::new(action).min_size([0.0, 34.0].into()))
                }
            })
        };
        ui.columns_const(|[left, right]| {
            let about = "Two armies are already on a table. You need no camera, no printer and no bricks.";
            if beginning(left, first_start, ["See how it plays", about, "Play the sample battle"]).clicked() {
                let sample = live::sample(&shell.home.new_battle_folder("sample battle"));
                if let Some(battle) = shell.notices.check(sample) {
                    shell.open(battle);
                    shell.go_to(Screen::play);
                }
            }
            let about = "Pick the rules, point a camera at the table, and field your armies. A photo will do too.";
            if beginning(right, !first_start, ["Fight on your own table", about, "New battle"]).clicked() {
                shell.go_to(Screen::new_battle);
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if self.known > 0 {
            widgets::section(ui, "Your battles");
        }
        let mut chosen: Option<(Saved, Opening)> = None;
        for saved in &self.saved {
            let buttons = |ui: &mut Ui| {
                let mut button = |action: &str, screen: Opening| {
                    if ui.button(action).accessible_name(format!("{action} {}", saved.title)).clicked() {
                        chosen = Some((saved.clone(), screen));
                    }
                };
                if saved.is_damaged {
                    button("Salvage", Screen::where_left);
                } else {
                    button("Continue", Screen::where_left);
                    button("Replay", Screen::replay);
                }
            };
            forms::card(ui, false, |ui| Sides::new().height(44.0).shrink_left().show(ui, |ui| saved.show(ui), buttons));
        }
        if let Some((saved, screen)) = chosen {
            if saved.is_damaged
                && let Some(kept) = shell.notices.check(Battle::salvage(&saved.folder))
            {
                shell.notices.info(format!("The damaged log is kept as {}", kept.display()));
            }
            self.open(shell, &saved.folder, screen);
        }
        if self.reading.is_none() && self.saved.len() < self.known && ui.button("Show older battles").clicked() {
            self.read(ui, shell, self.saved.len() + PAGE);
        }
    }

    fn open(&mut self, shell: &mut Shell, folder: &Path, screen: Opening) {
        if open(shell, folder) {
            shell.go_to(screen);
        } else {
            (self.known, self.saved, self.reading) = (shell.home.battles().len(), Vec::new(), None);
        }
    }
}

/// Opens the battle in `folder`, and returns whether that worked.
pub(crate) fn open(shell: &mut Shell, folder: &Path) -> bool {
    // Listed first, so that a damaged battle from elsewhere can be salvaged from the list.
    if folder.join(LOG_FILE).exists() {
        shell.notices.check(shell.home.note_battle(folder));
    }
    shell.notices.check(Battle::open(folder)).map(|battle| shell.open(battle)).is_some()
}
