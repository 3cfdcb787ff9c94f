//! Controls that every screen uses. Each has a name for screen readers.

mod field;
mod terms;

use std::fmt::Display;
use std::ops::RangeInclusive;

use battle::overlay::{Drawing, Icon, Livery};
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{
    Align, Align2, Button, Color32, DragValue, Key, Label, Layout, Response, RichText, Sense, TextEdit, Ui, vec2,
};
use rules::{Game, Measure, SideId};
use tabletop::Inches;

pub(crate) use field::{field, fields};
pub(crate) use terms::{close_calls, colour_menu, switches, team, team_names, units};

use crate::bricks::Brick;
use crate::table::paint_drawing;
use crate::theme;

/// The one thing to press next.
pub(crate) fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(primary_button(text))
}

/// A [`primary`] button, to be sized or disabled.
pub(crate) fn primary_button(text: &str) -> Brick {
    Brick::new(theme::strong(text))
}

/// An icon over its name, on a bar. It is lit when `on`.
pub(crate) fn bar_button(ui: &mut Ui, icon: Icon, name: &str, colour: Color32, on: bool) -> Response {
    let words = ui.painter().layout_no_wrap(name.to_owned(), egui::FontId::proportional(11.5), colour);
    let size = vec2((words.size().x + 14.0).max(48.0), 42.0);
    let response = ui.add(Button::selectable(on, "").min_size(size)).accessible_name(name);
    let (rect, painter) = (response.rect, ui.painter());
    painter.text(rect.center() - vec2(0.0, 7.0), Align2::CENTER_CENTER, icon, theme::bold(21.0), colour);
    painter.galley(rect.center_bottom() - vec2(words.size().x / 2.0, 16.0), words, colour);
    response
}

/// Another answer, as tall as the [`primary`] one beside it.
pub(crate) fn secondary(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(text).min_size(vec2(0.0, 34.0)))
}

/// A button with no frame until it is pointed at.
pub(crate) fn quiet(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(text).frame_when_inactive(false))
}

/// A symbol that stands for `name`.
pub(crate) fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    symbol(ui, icon).on_hover_text(name).accessible_name(name)
}

/// An [`icon_button`] that is still to be named.
pub(crate) fn symbol(ui: &mut Ui, icon: &str) -> Response {
    let narrow = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.add(Button::new(icon).frame_when_inactive(false).min_size(vec2(30.0, 30.0)))
    };
    ui.scope(narrow).inner
}

/// Shows `help`, if there is any, while a control is pointed at.
pub(crate) fn helped(response: Response, help: &str) -> Response {
    if help.is_empty() { response } else { response.on_hover_text(help) }
}

/// A card's title, with a cross called `close`. Returns whether that was clicked.
pub(crate) fn card_header(ui: &mut Ui, title: &str, close: &str) -> bool {
    let row = |ui: &mut Ui| {
        let closed = icon_button(ui, "×", close).clicked();
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.add_space(4.0);
            ui.add(Label::new(theme::heading(title).size(17.0)).wrap());
        });
        closed
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 30.0), Layout::right_to_left(Align::Min), row).inner
}

/// A wrapping row of buttons or chips.
pub(crate) fn wrapping_row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        ui.spacing_mut().button_padding.x = 10.0;
        contents(ui);
    });
}

/// A pill that is lit when `on`.
pub(crate) fn chip(ui: &mut Ui, text: &str, on: bool) -> Response {
    let (colour, fill) = if on { (theme::INK, theme::TEXT) } else { (theme::TEXT, theme::CONTROL) };
    let button = Button::new(RichText::new(text).size(14.0).color(colour)).selected(on);
    ui.add(button.corner_radius(15).fill(fill))
}

/// A row of chips of which one is lit. Returns whether another was picked.
pub(crate) fn pick<T: PartialEq, S: AsRef<str>>(
    ui: &mut Ui,
    value: &mut T,
    choices: impl IntoIterator<Item = (T, S)>,
) -> bool {
    let mut changed = false;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        for (choice, label) in choices {
            if chip(ui, label.as_ref(), *value == choice).clicked() && *value != choice {
                *value = choice;
                changed = true;
            }
        }
    });
    changed
}

/// A line of text to type, called `name` and showing `hint` while it is empty.
pub(crate) fn text_box(ui: &mut Ui, name: &str, hint: &str, text: &mut String, width: f32) -> Response {
    let edit = TextEdit::singleline(text).hint_text(hint.to_owned()).desired_width(width).margin(vec2(8.0, 6.0));
    let response = ui.add(edit.char_limit(500)).accessible_name(name);
    if response.gained_focus() && ui.input(|input| input.key_pressed(Key::Tab)) {
        start_typing(&response);
    }
    response
}

/// Gives a text box the keyboard, with all its text selected, and scrolls to it.
pub(crate) fn start_typing(text_box: &Response) {
    let mut state = TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(500))));
    state.store(&text_box.ctx, text_box.id);
    text_box.request_focus();
    text_box.scroll_to_me(None);
}

/// The same, if the box was not on show in the last frame.
pub(crate) fn start_typing_when_new(text_box: &Response) {
    let (id, frame) = (text_box.id.with("last shown"), text_box.ctx.cumulative_frame_nr());
    let last = text_box.ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<u64>(id), frame));
    if frame > last + 1 {
        start_typing(text_box);
    }
}

/// Whether `text` has each of the words in a `search`, in any case and order.
pub(crate) fn is_found(search: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// Several lines of text to type, as wide as there is room for.
fn text_area(ui: &mut Ui, name: &str, hint: &str, text: &mut String, rows: usize) -> Response {
    let edit = TextEdit::multiline(text).hint_text(hint.to_owned()).desired_width(f32::INFINITY).desired_rows(rows);
    ui.add(edit.margin(vec2(8.0, 6.0)).char_limit(100_000)).accessible_name(name)
}

/// A few lines to paste into, which scroll once there are more.
pub(crate) fn paste_area(ui: &mut Ui, name: &str, hint: &str, text: &mut String) -> Response {
    egui::ScrollArea::vertical().max_height(110.0).id_salt(name).show(ui, |ui| text_area(ui, name, hint, text, 3)).inner
}

/// Whether Enter was pressed in a text box.
pub(crate) fn entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// A box that edits a copy of `value`, and gives it back changed once the player leaves it or presses Enter.
pub(crate) fn edit_box(ui: &mut Ui, name: &str, value: &str, width: f32) -> Option<String> {
    edited(ui, name, value, |ui, draft| text_box(ui, name, "", draft, width))
}

/// The same for a paragraph, in which Enter starts a new line.
pub(crate) fn edit_area(ui: &mut Ui, name: &str, hint: &str, value: &str) -> Option<String> {
    edited(ui, name, value, |ui, draft| text_area(ui, name, hint, draft, 1))
}

fn edited(ui: &mut Ui, name: &str, value: &str, show: impl FnOnce(&mut Ui, &mut String) -> Response) -> Option<String> {
    let id = ui.scope_id().with(("draft", name));
    let mut draft = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
    // The box keeps its id, and so the keyboard, when a line above it comes or goes.
    let response = ui.scope_builder(egui::UiBuilder::new().scope_id(id), |ui| show(ui, &mut draft)).inner;
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let abandoned = ui.input(|input| input.key_pressed(Key::Escape));
    (!abandoned && draft != value).then_some(draft)
}

/// A length to drag or to type, shown in `measure`. What is typed may name any unit.
pub(crate) fn length(ui: &mut Ui, length: &mut Inches, measure: Measure, range: RangeInclusive<f64>) -> Response {
    let value = DragValue::new(&mut length.0).range(range).clamp_existing_to_range(false).speed(0.1);
    let value =
        value.custom_formatter(move |inches, _| format!("{} {}", measure.count(Inches(inches)), measure.symbol()));
    ui.add(value.custom_parser(move |typed| Some(measure.taped(typed)?.0)).update_while_editing(false))
}

/// A small coloured lamp.
pub(crate) fn light(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 5.0, colour);
}

/// A side's shape in its colour.
pub(crate) fn emblem(ui: &mut Ui, game: &Game, side: Option<SideId>) {
    sized_emblem(ui, game, side, 20.0);
}

/// The same in a square of this `size`.
pub(crate) fn sized_emblem(ui: &mut Ui, game: &Game, side: Option<SideId>, size: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(size, size), Sense::hover());
    let mut drawing = Drawing::default();
    drawing.emblem(Livery::of(game, side), rect.center().into(), size * 0.375, 1.0);
    paint_drawing(ui.painter(), drawing);
}

/// Small print.
pub(crate) fn note(ui: &mut Ui, text: impl Display) {
    remark(ui, text, theme::MUTED);
}

/// Small print in `colour`.
pub(crate) fn remark(ui: &mut Ui, text: impl Display, colour: Color32) {
    ui.add(Label::new(theme::muted(text.to_string()).color(colour)).wrap());
}

/// A small heading over a group of controls.
pub(crate) fn section(ui: &mut Ui, name: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(name).font(theme::bold(13.0)).color(theme::MUTED));
}
