//! A control for any value that a ruleset lets players set.

use egui::{ComboBox, Ui};
use rules::{Choice, Field, Input, Values};
use text::Key;

use super::{chip, edit_box, helped, pick, remark, wrapping_row};
use crate::theme;

/// Up to this many choices are shown side by side; more go in a menu.
const MOST_CHIPS: usize = 4;
/// A choice with more letters than this sends them all to a menu.
const LONGEST_CHIP: usize = 16;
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
        Input::Number | Input::Length | Input::Dice | Input::Words => {
            ui.push_id(salt, |ui| typed(ui, field, value)).inner
        }
    }
}

/// Shows toggles as a row of chips and the other fields under them. A field has its value from `values`, or else its
/// own.
pub(crate) fn fields(ui: &mut Ui, fields: &[Field], values: &mut Values) {
    let (toggles, others): (Vec<&Field>, Vec<&Field>) = fields.iter().partition(|one| one.input == Input::Toggle);

    let mut show = |ui: &mut Ui, one: &Field| {
        if let Some(value) = field(ui, one, values.get(&one.key).unwrap_or(&one.value)) {
            rules::set_value(values, &one.key, &value);
        }
    };
    if !toggles.is_empty() {
        wrapping_row(ui, |ui| toggles.iter().for_each(|one| show(ui, one)));
    }
    others.iter().for_each(|one| show(ui, one));
}

fn toggle(ui: &mut Ui, field: &Field, value: &str) -> Option<String> {
    let on = text::yes_or_no(value) == Some(true);
    helped(chip(ui, &field.label, on), &field.help).clicked().then(|| if on { "off" } else { "on" }.to_owned())
}

fn choose(ui: &mut Ui, field: &Field, choices: &[Choice], value: &str) -> Option<String> {
    helped(ui.label(theme::muted(&field.label)), &field.help);
    let mut key = Key::new(value);
    if choices.len() <= MOST_CHIPS && choices.iter().all(|choice| choice.label.len() <= LONGEST_CHIP) {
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
    let line = |ui: &mut Ui| {
        let label = helped(ui.label(theme::muted(&field.label)), &field.help);
        ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
        edit_box(ui, &field.label, value, if matches!(field.input, Input::Words | Input::Dice) { 140.0 } else { 72.0 })
    };
    let changed = ui.horizontal(line).inner;
    if let Some(remedy) = field.remedy(value) {
        remark(ui, selection::words::sentence(&remedy), theme::WARN);
    }
    changed
}
