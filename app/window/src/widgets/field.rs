//! A control for any value that a ruleset lets players set.

use egui::{ComboBox, Ui, vec2};
use rules::{Choice, Dice, Field, Figures, Input, Key};

use super::{chip, edit_box, pick};
use crate::theme;

/// Up to this many choices are shown side by side; more go in a menu.
const MOST_CHIPS: usize = 4;
/// Boxes line up after labels up to this wide.
const LABEL_WIDTH: f32 = 104.0;

/// Shows `field` with `value`, and returns the new value when the player sets one.
pub(crate) fn field(ui: &mut Ui, field: &Field, value: &str) -> Option<String> {
    let salt = field.key.as_str();
    match &field.input {
        Input::Toggle => toggle(ui, field, value),
        Input::Choice(choices) => {
            ui.push_id(salt, |ui| ui.horizontal_wrapped(|ui| choose(ui, field, choices, value)).inner).inner
        }
        _ => ui.push_id(salt, |ui| ui.horizontal(|ui| typed(ui, field, value)).inner).inner,
    }
}

/// Shows toggles as a row of chips and the other fields under them. A field has its value from `values`, or else its
/// own.
pub(crate) fn fields(ui: &mut Ui, fields: &[Field], values: &mut Figures) {
    let (toggles, others): (Vec<&Field>, Vec<&Field>) = fields.iter().partition(|one| one.input == Input::Toggle);

    let mut show = |ui: &mut Ui, one: &Field| {
        if let Some(value) = field(ui, one, values.get(&one.key).unwrap_or(&one.value)) {
            set_figure(values, &one.key, &value);
        }
    };
    if !toggles.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
            toggles.iter().for_each(|one| show(ui, one));
        });
    }
    others.iter().for_each(|one| show(ui, one));
}

/// Sets a figure, or with a blank goes back to the book's.
pub(crate) fn set_figure(figures: &mut Figures, key: &Key, value: &str) {
    match value.trim() {
        "" => figures.remove(key),
        value => figures.insert(key.clone(), value.to_owned()),
    };
}

pub(super) fn is_on(field: &Field, value: &str) -> bool {
    let mut present = field.clone();
    value.clone_into(&mut present.value);
    present.is_on()
}

fn toggle(ui: &mut Ui, field: &Field, value: &str) -> Option<String> {
    let on = is_on(field, value);
    helped(chip(ui, &field.label, on), field).clicked().then(|| if on { "off" } else { "on" }.to_owned())
}

fn choose(ui: &mut Ui, field: &Field, choices: &[Choice], value: &str) -> Option<String> {
    helped(ui.label(theme::muted(&field.label)), field);
    let mut key = Key::new(value);
    if choices.len() <= MOST_CHIPS && choices.iter().all(|choice| choice.label.len() <= 16) {
        pick(ui, &mut key, choices.iter().map(|choice| (choice.key.clone(), &choice.label)));
    } else {
        let label = choices.iter().find(|choice| choice.key == key).map_or(value, |choice| &choice.label);
        let menu = ComboBox::from_id_salt("choices").selected_text(label).truncate().show_ui(ui, |ui| {
            for choice in choices {
                ui.selectable_value(&mut key, choice.key.clone(), &choice.label);
            }
        });
        menu.response.accessible_name(&field.label);
    }
    (key != Key::new(value)).then(|| key.to_string())
}

fn typed(ui: &mut Ui, field: &Field, value: &str) -> Option<String> {
    let label = helped(ui.label(theme::muted(&field.label)), field);
    ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
    let width = if field.input == Input::Words { 160.0 } else { 72.0 };
    let changed = edit_box(ui, &field.label, value, width);
    let complaint = match field.input {
        _ if value.trim().is_empty() => None,
        Input::Number if value.trim().parse::<f64>().is_err() => Some("needs a number"),
        Input::Length if value.trim_end_matches(char::is_alphabetic).trim().parse::<f64>().is_err() => {
            Some("needs a length, such as 12 or 30 cm")
        }
        Input::Dice if value.parse::<Dice>().is_err() => Some("needs dice, such as 2d6+1"),
        _ => None,
    };
    if let Some(complaint) = complaint {
        ui.label(theme::muted(complaint).color(theme::WARN));
    }
    changed
}

fn helped(response: egui::Response, field: &Field) -> egui::Response {
    if field.help.is_empty() { response } else { response.on_hover_text(&field.help) }
}
