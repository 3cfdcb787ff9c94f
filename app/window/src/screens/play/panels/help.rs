//! The help sheet: what the mouse and each key do.

use battle::overlay::Icon;
use egui::{Label, RichText, Ui};
use rules::Insignia;
use selection::words;
use strum::VariantArray;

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

const WITH_A_PIECE: &[(&str, &str)] = &[
    ("Tab", "Goes through its targets, nearest first"),
    ("Arrows", "Move it or its aim by an inch; with Shift, a quarter"),
    ("Enter", "Picks that target or spot"),
    ("1 to 7", "Takes up an order on its card"),
    ("Shift", "With Tab, goes to the buttons"),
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
    ("Line", "It ties a squad together"),
    ("Bar", "The hit points that it has left"),
    ("Cross", "Dead; one bar is knocked down"),
];

pub(super) fn sheet(columns: &mut [Ui]) {
    let [left, right] = columns else { return };
    for (name, lines) in
        [("On the table", MOUSE), ("With a piece selected", WITH_A_PIECE), ("On a card", ON_A_CARD), ("Rings", RINGS)]
    {
        widgets::section(left, name);
        lines.iter().for_each(|(key, text)| line(left, key, text));
    }
    for &insignia in Insignia::VARIANTS {
        line(left, &Icon::from(insignia).to_string(), &words::sentence(insignia.meaning()));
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
        let key = ui.label(RichText::new(key).font(theme::bold(13.0)).color(theme::TEXT));
        ui.add_space(48.0 - key.rect.width());
        ui.add(Label::new(theme::muted(text)).wrap());
    });
}
