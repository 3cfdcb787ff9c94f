//! Watching a battle again, rewording its captions, starring its moments and exporting it.

mod clip;
mod close_ups;
mod export;
mod playhead;
mod timeline;

use std::time::Duration;

use battle::{Battle, Command};
use egui::text::LayoutJob;
use egui::{Align, Button, Key, Label, Panel, ScrollArea, Ui};
use media::{Replay, ReplayEntry};

use self::export::Export;
use self::playhead::{Playhead, clock};
use crate::forms::{self, HeaderBar, HeaderButton};
use crate::job::Job;
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::table::{Backdrop, Painting, Pixels, TableView};
use crate::{theme, widgets};

const SPEEDS: [(f64, &str); 5] = [(0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (16.0, "16×")];
/// A star this near the playhead is the one that the Star button takes away.
const STAR_REACH: Duration = Duration::from_millis(1500);

/// The replay screen.
pub(crate) struct ReplayScreen {
    loading: Job<Replay>,
    replay: Option<Replay>,
    playhead: Playhead,
    view: TableView,
    painting: Painting,
    export: Export,
    shows_export: bool,
    /// The entry that the list last scrolled to.
    followed: Option<usize>,
}

impl ReplayScreen {
    pub(crate) fn new(shell: &Shell, OpenBattle { session, battle }: &OpenBattle) -> Self {
        // A battle that is only being watched must not be moved on by whatever is on the table today.
        session.set_watching(session.is_recording());
        let export = Export::new(battle.folder());
        Self {
            loading: start_loading(shell, battle, export.shows_whole_picture()),
            replay: None,
            playhead: Playhead::default(),
            view: TableView::default(),
            painting: Painting::default(),
            export,
            shows_export: false,
            followed: None,
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, battle }: &OpenBattle) {
        let pressed = HeaderBar { back: "Battle", title: "Replay", next: "", why_disabled: None }.show(ui, |ui| {
            widgets::pick(ui, &mut self.shows_export, [(false, "Story"), (true, "Export")]);
        });
        self.export.follow(shell);
        if let Some(replay) = self.loading.finished(&mut shell.notices) {
            self.replay = Some(replay);
        }
        if self.replay.is_none() {
            forms::page(ui, 480.0, |ui| self.loading.show(ui));
        }
        let is_open = self.replay.is_some() || self.loading.is_running();
        let was_whole = self.export.shows_whole_picture();
        if let Some(mut replay) = self.replay.take() {
            if shell.reply() == Some(true) {
                shell.notices.check(replay.refresh(battle));
            }
            self.watch(ui, shell, battle, &mut replay);
            self.replay = Some(replay);
        }
        // The host sees what an export would show before making it.
        if self.export.shows_whole_picture() != was_whole {
            self.loading = start_loading(shell, battle, !was_whole);
            self.replay = None;
            self.view = TableView::default();
        }
        if pressed == Some(HeaderButton::Back) && self.export.is_running() {
            self.shows_export = true;
            shell.notices.warn("An export is under way. Wait for it, or cancel it");
        } else if pressed == Some(HeaderButton::Back) || !is_open {
            session.set_watching(true);
            shell.go_to(Route::Resume);
        }
    }

    fn watch(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle, replay: &mut Replay) {
        self.playhead.advance(ui.ctx(), replay.length());
        let transport = Panel::bottom("transport").frame(theme::bar());
        if let Some(star) = transport.show(ui, |ui| self.transport(ui, battle, replay)).inner {
            shell.send(star);
        }
        let current = self.playhead.entry(replay.entries());
        if self.shows_export {
            let entry = replay.entries().get(current.unwrap_or(0));
            forms::side().show(ui, |ui| {
                self.export.show(ui, shell, battle, clip::Playing { replay, at: self.playhead.at, entry })
            });
        } else if let Some(caption) = forms::side().show(ui, |ui| self.story(ui, replay, current)).inner {
            shell.send(caption);
        }
        forms::centre(ui, |ui| self.picture(ui, replay));
    }

    fn picture(&mut self, ui: &mut Ui, replay: &mut Replay) {
        let view = replay.view(self.playhead.at);
        let strip = Panel::bottom("caption").exact_size(56.0).show_separator_line(false);
        strip.frame(theme::page().inner_margin(6)).show(ui, |ui| subtitle(ui, &view.caption));
        let table = view.game.settings().table;
        let backdrop = view.picture.as_ref().map_or(Backdrop::map(view.game.settings()), |picture| Backdrop::Picture {
            frame: Pixels::Whole(&picture.frame),
            serial: picture.serial,
            camera: picture.camera.as_ref(),
            table: (!self.export.shows_whole_picture()).then_some(table),
        });
        let shown = self.view.show(ui, backdrop);
        self.painting.paint(&shown, &view.overlay);
    }

    fn transport(&mut self, ui: &mut Ui, battle: &Battle, replay: &Replay) -> Option<Command> {
        let (length, stars) = (replay.length(), replay.stars());
        if let Some(time) = timeline::show(ui, battle.game(), replay, &stars, self.playhead.at) {
            self.playhead.seek(time);
        }
        ui.spacing_mut().interact_size.y = 34.0;
        let is_typing = ui.ctx().text_edit_focused();
        let pressed = |ui: &Ui, key| !is_typing && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        let row = |ui: &mut Ui| {
            if pressed(ui, Key::ArrowLeft) | ui.button("Previous event").on_hover_text("Left arrow").clicked() {
                self.playhead.step_back(replay.entries());
            }
            let space = pressed(ui, Key::Space);
            let play = widgets::primary_button(if self.playhead.is_playing { "Pause" } else { "Play" });
            if space | ui.add(play.min_size([84.0, 34.0].into())).on_hover_text("Space").clicked() {
                self.playhead.toggle(length);
            }
            if pressed(ui, Key::ArrowRight) | ui.button("Next event").on_hover_text("Right arrow").clicked() {
                self.playhead.step_on(replay.entries(), length);
            }
            let star = stars.iter().position(|star| star.abs_diff(self.playhead.at) <= STAR_REACH);
            let chip = widgets::chip(ui, "★ Star", star.is_some()).accessible_name("Star this moment");
            let stars = pressed(ui, Key::S) | chip.on_hover_text("Starred moments are in the highlights").clicked();
            ui.add_sized([130.0, 30.0], Label::new(format!("{} of {}", clock(self.playhead.at), clock(length))));
            widgets::pick(ui, &mut self.playhead.speed, SPEEDS);
            stars.then(|| {
                let old = star.and_then(|index| battle.stars().get(index).copied());
                Command::StarAt { time: old.unwrap_or(replay.battle_time(self.playhead.at)), on: old.is_none() }
            })
        };
        ui.horizontal(row).inner
    }

    /// The events, with the `current` one's caption open for rewording.
    fn story(&mut self, ui: &mut Ui, replay: &Replay, current: Option<usize>) -> Option<Command> {
        replay.notes().iter().for_each(|note| forms::warning(ui, note));
        let entries = replay.entries();
        let reworded =
            ui.add_enabled_ui(current.is_some(), |ui| caption_box(ui, current.and_then(|index| entries.get(index))));
        if ui.ctx().text_edit_focused() {
            self.playhead.is_playing = false;
        }
        ui.separator();
        let (height, mut list) = (ui.spacing().interact_size.y, ScrollArea::vertical().auto_shrink(false));
        ui.spacing_mut().item_spacing.y = 2.0;
        if std::mem::replace(&mut self.followed, current) != current {
            let middle = current.unwrap_or(0) as f32 * (height + 2.0) - ui.available_height() / 2.0;
            list = list.vertical_scroll_offset(middle.max(0.0));
        }
        list.show_rows(ui, height, entries.len(), |ui, rows| {
            ui.with_layout(egui::Layout::top_down_justified(Align::LEFT), |ui| {
                for (index, entry) in entries.iter().enumerate().take(rows.end).skip(rows.start) {
                    if line(ui, entry, current == Some(index)).clicked() {
                        self.playhead.stop_at(entries, index);
                        self.followed = Some(index);
                    }
                }
            });
        });
        reworded.inner
    }
}

fn start_loading(shell: &Shell, battle: &Battle, whole_picture: bool) -> Job<Replay> {
    let (folder, wake) = (battle.folder().to_owned(), shell.waker());
    Job::start(shell.context(), "Reading the footage", move |_| {
        Ok(Replay::new(&Battle::read(&folder)?, whole_picture, wake)?)
    })
}

/// `text` in the middle of `ui`, cut short after two lines.
fn subtitle(ui: &mut Ui, text: &str) {
    let mut job = LayoutJob::simple(text.to_owned(), theme::bold(17.0), theme::TEXT, ui.available_width() - 24.0);
    job.wrap.max_rows = 2;
    job.halign = Align::Center;
    let (galley, middle) = (ui.painter().layout_job(job), ui.available_rect_before_wrap().center());
    ui.painter().galley(middle - egui::vec2(0.0, galley.size().y / 2.0), galley, theme::TEXT);
}

fn caption_box(ui: &mut Ui, entry: Option<&ReplayEntry>) -> Option<Command> {
    widgets::section(ui, "Caption: type over it, and every export follows");
    let (id, text) = (entry.map(|entry| entry.id), entry.map_or("", |entry| &entry.text));
    let text = ui.push_id(id.map(|id| id.0), |ui| widgets::edit_box(ui, "Caption", text, f32::INFINITY)).inner?;
    Some(Command::Caption { id: id?, text })
}

fn line(ui: &mut Ui, entry: &ReplayEntry, is_current: bool) -> egui::Response {
    let text = match entry.kind {
        media::Happening::Turn => theme::strong(&entry.text),
        media::Happening::Kill => egui::RichText::new(&entry.text).color(theme::BAD),
        _ => egui::RichText::new(&entry.text),
    };
    let button = Button::selectable(is_current, text).right_text(theme::muted(clock(entry.at))).truncate();
    ui.add(button).accessible_name(&entry.text)
}
