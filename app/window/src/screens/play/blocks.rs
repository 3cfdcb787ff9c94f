//! The one painter of cards: a control for each kind of block.

use battle::overlay::{Drawing, Icon, Livery};
use egui::text_edit::TextEditState;
use egui::{
    Align2, DragValue, Event, Key, Label, Response, RichText, Sense, Stroke, StrokeKind, TextEdit, Ui, Vec2, vec2,
};
use rules::PieceId;
use selection::card_parts::{Block, Button, ButtonKind, CardInput, Ink, Layout, TableRow, TextSize};
use selection::{Intent, Setting};

use super::context::PlayContext;
use super::controls::{faces_box, is_letter, key_hint, key_pressed};
use crate::bricks::Brick;
use crate::table::{colour, paint_drawing};
use crate::{theme, widgets};

const PORTRAIT: f32 = 48.0;
/// The height of a line of small controls.
const LOW_LINE: f32 = 22.0;

pub(super) fn paint(ui: &mut Ui, cx: &mut PlayContext<'_>, blocks: &[Block]) {
    for block in blocks {
        match block {
            Block::Header { title, close: None } => _ = ui.label(theme::heading(title)),
            Block::Header { title, close: Some(close) } => {
                if widgets::card_header(ui, title, &close.name) {
                    cx.ask(Intent::clone(&close.intent));
                }
            }
            Block::Text { text, style, ink, help } => {
                widgets::helped(ui.add(Label::new(styled(text, *style, *ink)).wrap()), help);
            }
            Block::Button(one) => button(ui, cx, one),
            Block::Input(setting, control) => input(ui, cx, setting, control),
            Block::Emblem(side) => widgets::emblem(ui, cx.play.game(), *side),
            Block::Portrait(piece) => portrait(ui, cx, *piece, PORTRAIT),
            Block::Thumbnail(piece) => portrait(ui, cx, *piece, LOW_LINE + 4.0),
            Block::Die { sides, face } => _ = die(ui, *sides, *face, LOW_LINE, Sense::hover()),
            Block::Table(rows) => table(ui, rows),
            Block::Separator => _ = ui.separator(),
            Block::Group(_, blocks) if blocks.is_empty() => {}
            Block::Group(layout, blocks) => group(ui, *layout, |ui| paint(ui, cx, blocks)),
            Block::Fold(name, blocks) => {
                egui::CollapsingHeader::new(theme::muted(*name))
                    .id_salt(name)
                    .show_unindented(ui, |ui| paint(ui, cx, blocks));
            }
            Block::Split { text, ink, end } => {
                let start = |ui: &mut Ui| ui.add(Label::new(styled(text, TextSize::Small, *ink)).truncate());
                egui::Sides::new().shrink_left().truncate().show(ui, start, |ui| paint(ui, cx, end));
            }
        }
    }
}

fn group(ui: &mut Ui, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    let (gap, line_height) = match layout {
        Layout::Line => return ui.horizontal(contents).inner,
        Layout::Row => return widgets::wrapping_row(ui, contents),
        Layout::Compact => (8.0, 26.0),
        Layout::Close => (3.0, LOW_LINE),
        Layout::Tight => (1.0, LOW_LINE),
    };
    ui.vertical(|ui| {
        let spacing = ui.spacing_mut();
        spacing.item_spacing.y = gap;
        spacing.interact_size.y = line_height;
        spacing.button_padding.y = 4.0;
        contents(ui);
    });
}

fn styled(text: &str, style: TextSize, ink: Ink) -> RichText {
    let text = match style {
        TextSize::Title => theme::title(text),
        TextSize::Large => theme::heading(text).size(23.0),
        TextSize::Heading => theme::heading(text),
        TextSize::Strong => theme::strong(text),
        TextSize::Body => RichText::new(text).size(14.0),
        TextSize::Section => RichText::new(text).font(theme::bold(13.0)),
        TextSize::Small => theme::muted(text),
    };
    text.color(theme::ink(ink))
}

fn button(ui: &mut Ui, cx: &mut PlayContext<'_>, button: &Button) {
    let label = button.label.as_str();
    let hint = key_hint(button.key.unwrap_or_default());
    let width = ui.available_width();
    let wide = |height| vec2(width, height);
    let response = match button.kind {
        ButtonKind::Finish => {
            ui.add_space(2.0);
            Some(ui.add(Brick::new(RichText::new(label).font(theme::bold(17.0))).min_size(wide(42.0)).key(hint)))
        }
        ButtonKind::Overrule => {
            let text = RichText::new(format!("{} {label}", Icon::Alert)).font(theme::bold(15.0)).color(theme::WARN);
            let button = egui::Button::new(text).fill(theme::CARD).stroke(Stroke::new(1.5, theme::WARN));
            Some(ui.add(button.min_size(wide(38.0)).right_text(hint)))
        }
        ButtonKind::Choice => Some(ui.add(egui::Button::new(label).right_text(hint).wrap().min_size(wide(36.0)))),
        ButtonKind::Primary => Some(widgets::primary(ui, label)),
        ButtonKind::Plain => Some(ui.button(label)),
        ButtonKind::Order => {
            let order = egui::Button::new(RichText::new(label).size(14.0)).truncate();
            Some(ui.add(if button.key.is_some() { order.shortcut_text(hint) } else { order }))
        }
        ButtonKind::Small => Some(ui.add(egui::Button::new(label).small().min_size(vec2(0.0, LOW_LINE + 2.0)))),
        ButtonKind::Quiet => Some(widgets::quiet(ui, label)),
        ButtonKind::Icon => Some(widgets::symbol(ui, label)),
        ButtonKind::SmallIcon => Some(ui.add(egui::Button::new(label).small().frame_when_inactive(false))),
        ButtonKind::Chip(is_lit) => Some(widgets::chip(ui, label, is_lit)),
        ButtonKind::Check(mut is_ticked) => {
            let text = styled(label, TextSize::Strong, if is_ticked { Ink::Muted } else { Ink::Plain });
            Some(ui.checkbox(&mut is_ticked, text))
        }
        ButtonKind::Die(sides, face) => Some(die(ui, sides, face, 40.0, Sense::click())),
        ButtonKind::SmallDie(face) => Some(die(ui, 6, face, 20.0, Sense::click())),
        ButtonKind::Hidden => None,
    };
    let is_clicked =
        response.is_some_and(|it| widgets::helped(it, button.help).accessible_name(&button.name).clicked());
    if is_clicked || button.key.and_then(Key::from_name).is_some_and(|key| key_pressed(ui, key)) {
        cx.ask(Intent::clone(&button.intent));
    }
}

fn input(ui: &mut Ui, cx: &mut PlayContext<'_>, setting: &Setting, input: &CardInput) {
    let mut on_enter = None;
    let value = match input {
        // A chip stays in its row's own `Ui`, or the row could not wrap.
        CardInput::Field(field) if field.input == rules::Input::Toggle => widgets::field(ui, field, &field.value),
        CardInput::Field(field) => ui.push_id(setting, |ui| widgets::field(ui, field, &field.value)).inner,
        CardInput::Edit { name, text, is_short } => {
            let width = if *is_short { 48.0 } else { f32::INFINITY };
            ui.push_id(setting, |ui| widgets::edit_box(ui, name, text, width)).inner
        }
        CardInput::Typing { name, hint, text, confirms } => {
            let mut typed = text.clone();
            let response = widgets::text_box(ui, name, hint, &mut typed, f32::INFINITY);
            if *setting == Setting::Caption {
                widgets::start_typing_when_new(&response);
            }
            if widgets::entered(&response) && *confirms {
                on_enter = Some(Intent::Confirm);
            }
            (typed != *text).then_some(typed)
        }
        CardInput::Lines { name, hint, text } => {
            let mut typed = text.clone();
            let pasted =
                |event: &egui::Event| if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None };
            if !ui.ctx().text_edit_focused()
                && let Some(pasted) = ui.input(|input| input.events.iter().find_map(pasted))
            {
                typed = format!("{typed}\n{pasted}").trim().to_owned();
            }
            widgets::paste_area(ui, name, hint, &mut typed);
            (typed != *text).then_some(typed)
        }
        &CardInput::Number { name, mut value, ref range, decimals } => {
            let number = DragValue::new(&mut value).range(range.clone()).speed(0.1).max_decimals(decimals);
            ui.add(number).accessible_name(name).changed().then(|| value.to_string())
        }
        CardInput::Faces { hint, typed } => {
            let mut now = typed.clone();
            on_enter = faces(ui, hint, &mut now);
            if now == *typed { None } else { now }
        }
    };
    for intent in value.map(|value| Intent::Set(setting.clone(), value)).into_iter().chain(on_enter) {
        cx.ask(intent);
    }
}

/// The box for dice faces, which opens at the first digit typed and keeps the keyboard. Returns what a key asks of it.
fn faces(ui: &mut Ui, hint: &str, typed: &mut Option<String>) -> Option<Intent> {
    let id = faces_box();
    if !ui.ctx().text_edit_focused()
        && let Some(digits) = ui.input_mut(take_digits)
    {
        *typed.get_or_insert_default() += &digits;
        // Whatever Tab had reached lets go, so that the box takes the rest of the faces and Enter.
        ui.memory_mut(egui::Memory::stop_text_input);
    }
    let typed = typed.as_mut()?;
    let rolls = typed.trim().is_empty() && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Space));
    if ui.memory(|memory| memory.has_focus(id)) {
        // Letters are the play screen's keys, here as anywhere.
        ui.input_mut(|input| input.events.retain(|event| !is_letter(event)));
    }
    let edit = TextEdit::singleline(typed).id(id).hint_text(hint).margin(vec2(8.0, 8.0)).char_limit(2000);
    let response = ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Dice faces");
    let is_entered = widgets::entered(&response);
    if ui.memory(|memory| memory.focused().is_none()) && (is_entered || !response.lost_focus()) {
        response.request_focus();
        // The text may have grown meanwhile, and typing goes on at its end.
        TextEdit::store_state(ui.ctx(), id, TextEditState::default());
    }
    if rolls { Some(Intent::Roll) } else { is_entered.then_some(Intent::EnterFaces) }
}

/// Takes any digits that were just typed.
fn take_digits(input: &mut egui::InputState) -> Option<String> {
    let is_digits =
        |event: &mut Event| matches!(event, Event::Text(text) if text.chars().all(|one| one.is_ascii_digit()));
    let text = |event| if let Event::Text(text) = event { text } else { String::new() };
    Some(input.events.extract_if(.., is_digits).map(text).collect::<String>()).filter(|digits| !digits.is_empty())
}

fn table(ui: &mut Ui, rows: &[TableRow]) {
    egui::Grid::new("table").num_columns(2).min_row_height(17.0).spacing([12.0, 2.0]).show(ui, |ui| {
        for TableRow { label, value, help } in rows {
            widgets::helped(ui.label(theme::muted(label)), help);
            widgets::helped(ui.add(Label::new(styled(value, TextSize::Small, Ink::Plain)).wrap()), help);
            ui.end_row();
        }
    });
}

/// A piece's picture framed in its side's colour, or else its initial on its side's shape.
pub(super) fn portrait(ui: &mut Ui, cx: &mut PlayContext<'_>, piece: PieceId, size: f32) {
    let livery = Livery::of(cx.play.game(), cx.play.game().piece(piece).and_then(|piece| piece.side));
    let picture = |ui: &mut Ui| {
        if !cx.portraits.show(ui, cx.play.battle(), cx.cameras.picture.as_ref(), piece, size) {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
            ui.painter().rect_filled(rect, 6.0, theme::BACKDROP);
            let mut drawing = Drawing::default();
            drawing.emblem(livery, rect.center().into(), size * 0.3, 1.0);
            paint_drawing(ui.painter(), drawing);
            let initial: String = cx.play.game().name(piece).chars().take(1).collect();
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, initial, theme::bold(size * 0.32), theme::INK);
        }
    };
    let rect = ui.scope(picture).response.rect;
    ui.painter().rect_stroke(rect, 6.0, Stroke::new(2.0, colour(livery.colour)), StrokeKind::Inside);
}

/// A die that shows `face`.
fn die(ui: &mut Ui, sides: i32, face: u16, size: f32, sense: Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), sense);
    let role = if sense.senses_click() { egui::Role::Button } else { egui::Role::Image };
    response.widget_info(|| egui::WidgetInfo::labeled(role, true, format!("Die {face}")));
    let is_lit = sense.senses_click() && (response.hovered() || response.has_focus());
    let mut drawing = Drawing::default();
    drawing.die(rect.center().into(), if is_lit { size } else { size * 0.9 }, sides, face, 1.0);
    paint_drawing(ui.painter(), drawing);
    response
}
