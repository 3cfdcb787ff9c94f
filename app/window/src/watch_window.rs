//! The watcher's window, for a TV or a stream. It has no controls, and shows the table and not the room.

use std::sync::Arc;
use std::time::Duration;

use battle::overlay::Overlay;
use egui::{
    Align, Align2, Area, CentralPanel, Context, Id, Key, Label, Layout, Panel, Rect, RichText, Ui, ViewportBuilder,
    ViewportCommand, ViewportId, vec2,
};
use media::MaskedFrame;
use selection::card_parts::Ink;
use selection::{Cache, CameraStatus, DisplayOptions, Headline, WatchState, WatchView, overlay};

use crate::shell::OpenBattle;
use crate::table::{Backdrop, Painting, Pixels, TableView};
use crate::{theme, widgets};

/// Text is this share of the window's height, or of its width if that is short.
const TEXT_SHARE: egui::Vec2 = vec2(0.018, 0.032);
/// The size of that text at which the overlay has its scale of 1.
const OVERLAY_TEXT: f32 = 20.0;

pub(crate) struct WatchWindow {
    state: WatchState,
    view: TableView,
    painting: Painting,
    /// By the state's version.
    settled: Cache<u64, Overlay>,
    /// The newest frame that could be masked, with its serial number.
    picture: Option<(u64, MaskedFrame)>,
}

impl WatchWindow {
    pub(crate) fn new(open: &OpenBattle) -> Self {
        Self {
            state: WatchState::new(Arc::clone(&open.battle)),
            view: TableView::default(),
            painting: Painting::default(),
            settled: Cache::default(),
            picture: None,
        }
    }

    /// Shows one frame of it, and says whether it stays open.
    pub(crate) fn show(&mut self, context: &Context, open: &OpenBattle, options: DisplayOptions) -> bool {
        let window = ViewportBuilder::default()
            .with_title("brikscope: watcher's view")
            .with_inner_size([960.0, 540.0])
            .with_min_inner_size([480.0, 270.0]);
        context.show_viewport_immediate(ViewportId::from_hash_of("watcher"), window, |ui, _| {
            self.draw(ui, open, options);
            let (is_full, is_closed) =
                ui.input(|input| (input.viewport().fullscreen, input.viewport().close_requested()));
            let is_full = is_full == Some(true);
            let toggles = ui.input(|input| {
                let is_pressed = |key| input.key_pressed(key);
                let is_clicked = input.pointer.button_double_clicked(egui::PointerButton::Primary);
                is_clicked || is_pressed(Key::F) || is_pressed(Key::F11) || (is_full && is_pressed(Key::Escape))
            });
            if toggles {
                ui.ctx().send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            !is_closed
        })
    }

    fn draw(&mut self, ui: &mut Ui, OpenBattle { session, battle }: &OpenBattle, options: DisplayOptions) {
        let picture = session.picture().filter(|picture| picture.camera.is_some());
        match &picture {
            Some(picture) if self.picture.as_ref().is_some_and(|&(serial, _)| serial == picture.serial) => {}
            Some(picture) => self.picture = picture.table_only().map(|it| (picture.serial, it)).or(self.picture.take()),
            None => self.picture = None,
        }
        let has_table = self.picture.is_some();
        let camera = CameraStatus { has_picture: has_table, has_table, ..CameraStatus::default() };
        let now = Duration::try_from_secs_f64(ui.input(|input| input.time)).unwrap_or_default();
        self.state.update(Arc::clone(battle), camera, DisplayOptions { map: false, ..options }, now);

        let (view, play) = (self.state.view(), self.state.play());
        let text = (ui.available_size() * TEXT_SHARE).min_elem().round().max(12.0);
        Panel::top("watcher's turn").frame(theme::bar()).show(ui, |ui| top(ui, battle.game(), &view, text));
        Panel::bottom("watcher's line").frame(theme::bar()).show(ui, |ui| {
            ui.add(Label::new(theme::muted(&view.last_line).size(text * 0.85)).truncate());
        });
        let (mut overlay, wait) = overlay::animation(play);
        overlay.add(self.settled.get(play.version(), || overlay::settled(play)).clone());
        if let Some(wait) = wait.into_iter().chain(self.state.result_left()).min() {
            ui.ctx().request_repaint_after(wait);
        }
        let (table, camera) = (battle.game().settings().table, picture.and_then(|picture| picture.camera));
        let backdrop = self.picture.as_ref().map_or(Backdrop::map(battle.game().settings()), |(serial, frame)| {
            Backdrop::Picture {
                frame: Pixels::Masked(frame),
                serial: *serial,
                camera: camera.as_ref(),
                table: Some(table),
            }
        });
        self.view.cover_tags((!options.tags).then_some(battle));
        CentralPanel::no_frame().show(ui, |ui| {
            let shown = self.view.show_close_up(ui, backdrop, &view.focus, text / OVERLAY_TEXT);
            self.painting.paint(&shown, &overlay);
            if let Some(headline) = &view.headline {
                banner(ui.ctx(), shown.response.rect, headline, text);
            }
        });
    }
}

fn top(ui: &mut Ui, game: &rules::Game, view: &WatchView, text: f32) {
    ui.horizontal(|ui| {
        ui.set_height(text * 2.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let longest_name = ui.available_width() * 0.3 / view.score.len() as f32;
            for score in view.score.iter().rev() {
                let (rest, figure) = match (score.points, score.head_count()) {
                    (Some(points), (left, all)) => (format!("· {left} of {all}"), format!("{points} pts")),
                    (None, (left, all)) => (format!("of {all}"), left.to_string()),
                };
                ui.label(theme::muted(rest).size(text));
                ui.label(RichText::new(figure).font(theme::bold(text)));
                ui.scope(|ui| {
                    ui.set_max_width(longest_name);
                    ui.add(Label::new(RichText::new(&score.name).size(text)).truncate());
                });
                score.sides.iter().rev().for_each(|side| widgets::sized_emblem(ui, game, Some(side.side), text * 1.3));
                ui.add_space(text * 0.5);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if view.side.is_some() {
                    widgets::sized_emblem(ui, game, view.side, text * 1.8);
                }
                ui.add(Label::new(theme::heading(&view.turn).size(text * 1.45)).truncate());
            });
        });
    });
}

fn banner(context: &Context, room: Rect, Headline { title, ink, line }: &Headline, text: f32) {
    let area = Area::new(Id::unique("watcher's banner")).pivot(Align2::CENTER_BOTTOM).interactable(false);
    area.fixed_pos(room.center_bottom() - vec2(0.0, text * 0.6)).show(context, |ui| {
        ui.set_max_width(room.width() - 2.0 * text);
        theme::bar().fill(theme::BACKDROP.gamma_multiply(0.9)).corner_radius(text * 0.5).show(ui, |ui| {
            let mut words = egui::text::LayoutJob::default();
            words.wrap.max_rows = 3;
            let format = |font, ink| egui::TextFormat {
                valign: Align::Center,
                ..egui::TextFormat::simple(font, theme::ink(ink))
            };
            words.append(title, 0.0, format(theme::bold(text * 1.8), *ink));
            words.append(line, text * 0.8, format(egui::FontId::proportional(text), Ink::Plain));
            ui.add(Label::new(words).wrap());
        });
    });
}
