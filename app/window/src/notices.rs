//! Messages that float over the window and never stop play.

use std::fmt::Display;

use egui::{Align2, Area, Color32, Context, Id, Label, Order, Stroke, Ui, Vec2};
use selection::words;

use crate::{theme, widgets};

/// The most notices shown at once; the oldest give way.
const MOST: usize = 3;
/// How many seconds each kind stays up: the worse the news, the likelier that hands were busy on the table.
const INFO_S: f64 = 4.0;
const WARNING_S: f64 = 10.0;
const ERROR_S: f64 = 20.0;
/// The side of the square that a notice keeps free for its cross.
const CROSS: f32 = 30.0;

struct Notice {
    text: String,
    colour: Color32,
    seconds: f64,
    shown_at: Option<f64>,
}

/// The notices on show.
#[derive(Default)]
pub(crate) struct Notices(Vec<Notice>);

impl Notices {
    /// Says that something was done.
    pub(crate) fn info(&mut self, text: impl Display) {
        self.push(text, theme::GOOD, INFO_S);
    }

    /// Says that something needs a look.
    pub(crate) fn warn(&mut self, text: impl Display) {
        self.push(text, theme::WARN, WARNING_S);
    }

    /// Says that something failed.
    pub(crate) fn error(&mut self, text: impl Display) {
        self.push(text, theme::BAD, ERROR_S);
    }

    /// Takes down the notices that begin so, which are no longer true.
    pub(crate) fn retract(&mut self, start: &str) {
        self.0.retain(|notice| !notice.text.starts_with(start));
    }

    /// The value, or else nothing and a notice of the error.
    pub(crate) fn check<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|why| self.error(why)).ok()
    }

    fn push(&mut self, text: impl Display, colour: Color32, seconds: f64) {
        let text = words::sentence(&text.to_string());
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, colour, seconds, shown_at: None });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub(crate) fn show(&mut self, context: &Context) {
        let now = context.input(|input| input.time);
        self.0.retain_mut(|notice| {
            let left = *notice.shown_at.get_or_insert(now) + notice.seconds - now;
            if left > 0.0 {
                context.request_repaint_after_secs(left.max(0.5) as f32);
            }
            left > 0.0
        });
        if self.0.is_empty() {
            return;
        }
        // Only their crosses take the pointer, so that the pieces under them can still be played.
        let area = Area::new(Id::unique("notices")).order(Order::Foreground).interactable(false);
        let area = area.anchor(Align2::CENTER_TOP, [0.0, 64.0]);
        area.show(context, |ui| {
            let mut places = 0..;
            self.0.retain(|notice| !notice.show(ui, places.next().unwrap_or_default()));
        });
    }
}

impl Notice {
    /// Shows it at this `place` from the top, and returns whether it was dismissed.
    fn show(&self, ui: &mut Ui, place: usize) -> bool {
        let frame =
            theme::floating().stroke(Stroke::new(1.0, self.colour)).inner_margin(egui::Margin::symmetric(12, 6));
        let row = |ui: &mut Ui| {
            widgets::light(ui, self.colour);
            ui.scope(|ui| {
                ui.set_max_width(440.0);
                ui.add(Label::new(&self.text).wrap().selectable(false));
            });
            ui.allocate_space(Vec2::splat(CROSS)).1
        };
        let corner = frame.show(ui, |ui| ui.horizontal(row).inner).inner.min;
        let cross = Area::new(Id::unique(("dismiss", place))).order(Order::Foreground).fixed_pos(corner);
        ui.ctx().set_sublayer(ui.layer_id(), cross.layer());
        cross.show(ui.ctx(), |ui| widgets::icon_button(ui, "×", "Dismiss").clicked()).inner
    }
}
