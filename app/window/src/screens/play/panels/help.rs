//! The help sheet: what the mouse and each key do.

use egui::{Label, RichText, Ui};
use selection::words;

use crate::screens::play::controls::{CONTROLS, legend};
use crate::{theme, widgets};

const MOUSE: &[(&str, &str)] = &[
    ("Click", "Selects a squad; again, one piece"),
    ("Click", "On an enemy, attacks with the selection"),
    ("Shift", "With a click, adds to the selection"),
    ("Drag", "Moves a piece, or corrects one the camera sees"),
    ("Shift", "With a drag, swaps those two meanings"),
    ("Drag", "Onto a vehicle or building, boards it"),
    ("Drag", "On bare table, selects all in the box"),
    ("Wheel", "Zooms; the right button pans"),
];

const ON_A_CARD: &[(&str, &str)] = &[
    ("Space", "Rolls for you, or gives the usual answer"),
    ("1 to 9", "Types real dice, or picks an answer"),
    ("K", "Marks the result with no dice"),
    ("V", "Overrules sight: clear, cover, blocked"),
    ("[  ]", "Turns the selected piece"),
];

const RINGS: &[(&str, &str)] = &[
    ("Solid", "The camera sees it"),
    ("Dashed", "Hidden, and remembered where it was"),
    ("Pin", "Placed by hand"),
    ("Faint", "It has acted"),
    ("Cross", "Dead; one bar is knocked down"),
];

pub(super) fn sheet(columns: &mut [Ui]) {
    let [left, right] = columns else { return };
    for (name, lines) in [("On the table", MOUSE), ("On a card", ON_A_CARD), ("Rings", RINGS)] {
        widgets::section(left, name);
        lines.iter().for_each(|(key, text)| line(left, key, text));
    }
    widgets::section(right, "At any time");
    for &(_, name, key, help) in CONTROLS {
        line(right, legend(key), &format!("{name}: {}", words::uncapitalised(help)));
    }
}

fn line(ui: &mut Ui, key: &str, text: &str) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        let key = ui.label(RichText::new(key).font(theme::bold(13.0)).color(theme::ACCENT));
        ui.add_space(48.0 - key.rect.width());
        ui.add(Label::new(RichText::new(text).size(13.0)).wrap());
    });
}
