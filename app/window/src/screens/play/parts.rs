//! Small things that cards are made of.

use battle::overlay::{Colour, Drawing};
use egui::{Align, Align2, Label, Layout, Response, RichText, Sense, Ui, Vec2, vec2};
use rules::PieceId;

use super::controls::key_hint;
use super::desk::Desk;
use crate::table::{colour, paint_drawing};
use crate::{theme, widgets};

/// A piece's picture, or else its initial on its side's shape.
pub(super) fn portrait(ui: &mut Ui, desk: &Desk<'_>, piece: PieceId, size: f32) {
    if desk.shell.borrow_mut().portraits.show(ui, desk.battle, desk.watch.picture.as_ref(), piece, size) {
        return;
    }
    let side = desk.game.piece(piece).and_then(|piece| piece.side);
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    ui.painter().rect_filled(rect, 8.0, colour(Colour::of(side).faded(0.16)));
    let mut drawing = Drawing::default();
    drawing.emblem(side, rect.center().into(), size * 0.3, 1.0);
    paint_drawing(ui.painter(), drawing);
    let initial: String = desk.game.name(piece).chars().take(1).collect();
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, initial, theme::bold(size * 0.32), theme::BACKDROP);
}

/// A die that shows `face`.
pub(super) fn die(ui: &mut Ui, sides: i32, face: u16, size: f32, sense: Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), sense);
    let role = if sense.senses_click() { egui::Role::Button } else { egui::Role::Image };
    response.widget_info(|| egui::WidgetInfo::labeled(role, true, format!("Die {face}")));
    let lit = sense.senses_click() && (response.hovered() || response.has_focus());
    let mut drawing = Drawing::default();
    drawing.die(rect.center().into(), if lit { size } else { size * 0.9 }, sides, face, 1.0);
    paint_drawing(ui.painter(), drawing);
    response
}

/// A card's title, with a cross called `close`. Returns whether that was clicked.
pub(super) fn header(ui: &mut Ui, title: &str, close: &str) -> bool {
    let row = |ui: &mut Ui| {
        let closed = widgets::icon_button(ui, "×", close).clicked();
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.add_space(4.0);
            ui.add(Label::new(theme::heading(title).size(17.0)).wrap());
        });
        closed
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 30.0), Layout::right_to_left(Align::Min), row).inner
}

/// The button that finishes a card, across its whole width. Space presses it too.
pub(super) fn finish(ui: &mut Ui, text: &str) -> bool {
    let label = RichText::new(text).font(theme::bold(17.0)).color(theme::ON_ACCENT);
    let button = egui::Button::new(label).fill(theme::ACCENT).min_size(vec2(ui.available_width(), 42.0));
    let response = ui.add(button.right_text(key_hint("Space").color(theme::CHOSEN))).accessible_name(text);
    response.clicked() || super::controls::struck(ui, egui::Key::Space)
}

/// A wrapping row of buttons or chips.
pub(super) fn row<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        ui.spacing_mut().button_padding.x = 10.0;
        contents(ui)
    };
    ui.horizontal_wrapped(row).inner
}

/// A part of a card that opens when its `name` is clicked.
pub(super) fn fold(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(theme::muted(name)).id_salt(name).show_unindented(ui, contents);
}
