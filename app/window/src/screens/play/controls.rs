//! The things that a key or a button does at any time. Bars, menus and the help sheet all read this one list.

use egui::{Button, Context, Key, Modifiers, Response, RichText, Ui};

use super::desk::{Desk, Request};
use super::panels::Panel;
use super::tools::Tool;
use crate::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Tool(Tool),
    Panel(Panel),
    Rest,
    Star,
    Undo,
    Redo,
    EndTurn,
    NextPiece,
    Record,
    Map,
    Television,
    Names,
    Odds,
    TurnView,
    ZoomIn,
    ZoomOut,
    Fit,
}

/// Each control with its name, its key and what it does.
pub(super) const CONTROLS: &[(Control, &str, Key, &str)] = &[
    (Control::Rest, "Back to rest", Key::Escape, "Drops whatever is in hand, until dice have been rolled for it"),
    (Control::Tool(Tool::Ruler), "Ruler", Key::R, "Measures between pieces or spots"),
    (Control::Tool(Tool::Blast), "Blast", Key::B, "Shows any blast's rings, and sets it off"),
    (Control::Tool(Tool::Terrain), "Terrain", Key::T, "Draws, breaches and changes terrain"),
    (Control::Tool(Tool::Anything), "Do anything", Key::D, "Settles whatever the rules never thought of"),
    (Control::Star, "Star", Key::S, "Keeps this moment for the video"),
    (Control::Undo, "Undo", Key::U, "Takes back the last thing; also Ctrl+Z"),
    (Control::Redo, "Redo", Key::Y, "Brings it back with the same dice"),
    (Control::EndTurn, "End turn", Key::E, "Starts the battle, or ends the turn"),
    (Control::NextPiece, "Next to act", Key::W, "Selects a piece that is still waiting"),
    (Control::Panel(Panel::Log), "Log", Key::L, "Reads and corrects the story so far"),
    (Control::Panel(Panel::RollCall), "Roll call", Key::C, "Lists what the camera cannot see"),
    (Control::Panel(Panel::Settings), "Battle settings", Key::G, "Changes sides, close calls and house rules"),
    (Control::Record, "Record", Key::F9, "Starts or stops keeping footage"),
    (Control::Map, "Map view", Key::M, "Shows the table from above, with no picture"),
    (Control::Television, "TV mode", Key::F, "Fills the screen, large enough for across the room"),
    (Control::Names, "Names", Key::N, "Shows every piece's name"),
    (Control::Odds, "Odds", Key::P, "Shows or hides the chances"),
    (Control::TurnView, "Turn the view", Key::O, "Turns the table a quarter, to match the room"),
    (Control::ZoomIn, "Zoom in", Key::Plus, "The wheel zooms too, and the right button pans"),
    (Control::ZoomOut, "Zoom out", Key::Minus, "Steps back"),
    (Control::Fit, "Whole table", Key::Z, "Undoes zooming and panning"),
    (Control::Panel(Panel::Help), "Help", Key::F1, "Shows this sheet"),
];

/// The box for dice faces. It takes only digits, so the keys work while it has the focus.
pub(super) fn faces_box() -> egui::Id {
    egui::Id::unique("faces")
}

/// A key as it is printed on a keyboard.
pub(super) fn legend(key: Key) -> &'static str {
    if key == Key::Escape { "Esc" } else { key.symbol_or_name() }
}

impl Control {
    /// The controls whose keys were pressed.
    pub(super) fn pressed(context: &Context) -> Vec<Self> {
        // Esc closes an open menu first.
        let is_writing = context.text_edit_focused() && !context.memory(|memory| memory.has_focus(faces_box()));
        if is_writing || egui::Popup::is_any_open(context) {
            return Vec::new();
        }
        let chords = [
            (Self::Redo, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z),
            (Self::Redo, Modifiers::COMMAND, Key::Y),
            (Self::Undo, Modifiers::COMMAND, Key::Z),
            (Self::Television, Modifiers::NONE, Key::F11),
            (Self::ZoomIn, Modifiers::NONE, Key::Equals),
            (Self::Panel(Panel::Help), Modifiers::NONE, Key::Questionmark),
        ];
        let plain = CONTROLS.iter().map(|&(control, _, key, _)| (control, Modifiers::NONE, key));
        context.input_mut(|input| {
            let struck = chords.into_iter().chain(plain).filter(|&(_, held, key)| input.consume_key(held, key));
            struck.map(|(control, ..)| control).collect()
        })
    }

    pub(super) fn name(self) -> &'static str {
        CONTROLS.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }

    fn is_on(self, desk: &Desk<'_>) -> bool {
        match self {
            Self::Tool(tool) => desk.tool == Some(tool),
            Self::Panel(panel) => desk.panel == Some(panel),
            Self::Record => desk.watch.is_recording,
            Self::Map => desk.looks.map,
            Self::Television => desk.looks.television,
            Self::Names => desk.looks.names,
            Self::Odds => !desk.looks.hide_odds,
            _ => false,
        }
    }

    pub(super) fn is_possible(self, desk: &Desk<'_>) -> bool {
        match self {
            Self::Undo => desk.battle.undoable().is_some() || desk.battle.pending().is_some(),
            Self::Redo => desk.battle.can_redo(),
            Self::Record => desk.watch.has_picture() || desk.watch.is_recording,
            Self::Map => desk.watch.has_picture(),
            _ => true,
        }
    }

    /// Its button, with its key beside its name.
    pub(super) fn button(self, ui: &mut Ui, desk: &Desk<'_>) {
        let Some(&(_, name, key, help)) = CONTROLS.iter().find(|entry| entry.0 == self) else { return };
        let button = Button::new(name).right_text(key_hint(legend(key))).selected(self.is_on(desk));
        let response = ui.add_enabled(self.is_possible(desk), button);
        self.answer(response.on_hover_text(help).accessible_name(name), desk);
    }

    /// Asks for the control if `response` was clicked.
    pub(super) fn answer(self, response: Response, desk: &Desk<'_>) {
        if response.clicked() {
            desk.ask(Request::Use(self));
        }
    }
}

pub(super) fn key_hint(key: &str) -> RichText {
    RichText::new(key).size(11.0).color(theme::MUTED)
}

/// Whether `key` was pressed with no control holding the keyboard.
pub(super) fn struck(ui: &Ui, key: Key) -> bool {
    ui.memory(|memory| memory.focused().is_none()) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}
