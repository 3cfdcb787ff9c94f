//! The things that a key or a button does at any time. Bars, menus and the help sheet all read this one list.

use battle::overlay::Icon;
use egui::{Button, Context, Event, Id, Key, Modifiers, RichText, Ui};
use selection::{Intent, PlayPanel, PlayState, Tool};

use super::context::PlayContext;
use crate::{theme, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Tool(Tool),
    Panel(PlayPanel),
    Rest,
    Star,
    Undo,
    Redo,
    EndTurn,
    NextPiece,
    Record,
    NextPhotograph,
    Post,
    Map,
    WatchWindow,
    Grid,
    Names,
    Odds,
    Tags,
    NextCamera,
    TurnView,
    ZoomIn,
    ZoomOut,
    Fit,
}

/// Each control with its name, its key and what it does.
pub(super) const CONTROLS: &[(Control, &str, Key, &str)] = &[
    (Control::Rest, "Back to rest", Key::Escape, "Drops whatever is in hand, until dice have been rolled for it"),
    (Control::Tool(Tool::Ruler), Tool::Ruler.name(), Key::R, "Measures between pieces or spots"),
    (Control::Tool(Tool::Blast), Tool::Blast.name(), Key::B, "Shows any blast's rings, and sets it off"),
    (Control::Tool(Tool::Terrain), Tool::Terrain.name(), Key::T, "Draws, breaches and changes terrain"),
    (Control::Tool(Tool::Objectives), Tool::Objectives.name(), Key::J, "Sets zones, things to carry and a turn limit"),
    (Control::Tool(Tool::Anything), Tool::Anything.name(), Key::D, "Settles whatever the rules never thought of"),
    (Control::Star, "Star", Key::S, "Keeps this moment for the video"),
    (Control::Undo, "Undo", Key::U, "Takes back the last thing; also Ctrl+Z"),
    (Control::Redo, "Redo", Key::Y, "Brings it back with the same dice"),
    (Control::EndTurn, "End turn", Key::E, "Starts the battle, or offers to end the turn"),
    (Control::NextPiece, "Next to act", Key::W, "Selects a piece that is still waiting"),
    (Control::Panel(PlayPanel::Log), "Log", Key::L, "Reads and corrects the story so far"),
    (Control::Panel(PlayPanel::Rules), "Rules", Key::Slash, "Searches the rules, in plain words"),
    (Control::Panel(PlayPanel::RollCall), "Roll call", Key::C, "Lists what the camera cannot see"),
    (Control::Panel(PlayPanel::Settings), "Battle settings", Key::G, "Changes sides, close calls and house rules"),
    (Control::Record, "Record", Key::F9, "Starts or stops keeping footage"),
    (Control::Map, "Map view", Key::M, "Shows the table from above, with no picture"),
    (Control::Panel(PlayPanel::Invite), "Invite", Key::F2, "Opens the battle to phones on this Wi-Fi"),
    (Control::NextPhotograph, "Next photo", Key::F3, "Checks what has moved in a new photo; or drop or paste it"),
    (Control::Tool(Tool::Orders), Tool::Orders.name(), Key::F4, "Shows a remote player's orders, and carries them out"),
    (Control::Post, "Post", Key::F5, "Writes up a turn for a forum, Discord or Reddit"),
    (Control::WatchWindow, "Watcher's window", Key::F, "Opens a second window, for a TV or a stream"),
    (Control::Grid, "Grid", Key::X, "Letters the squares and numbers the pieces"),
    (Control::Names, "Names", Key::N, "Shows every piece's name"),
    (Control::Odds, "Odds", Key::P, "Shows or hides the chances"),
    (Control::NextCamera, "Next camera", Key::F6, "Shows another camera's picture"),
    (Control::Tags, "Show tags", Key::F7, "Leaves the tags and anchors in the picture"),
    (Control::TurnView, "Turn the view", Key::O, "Turns the table a quarter, to match the room"),
    (Control::ZoomIn, "Zoom in", Key::Plus, "The wheel zooms too, and the right button pans"),
    (Control::ZoomOut, "Zoom out", Key::Minus, "Steps back"),
    (Control::Fit, "Whole table", Key::Z, "Undoes zooming and panning"),
    (Control::Panel(PlayPanel::Help), "Help", Key::F1, "Shows this sheet"),
];

/// The box for dice faces. It takes only digits, so the keys work while it has the focus.
pub(super) fn faces_box() -> Id {
    Id::unique("faces")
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
            (Self::ZoomIn, Modifiers::NONE, Key::Equals),
            (Self::Panel(PlayPanel::Help), Modifiers::NONE, Key::Questionmark),
        ];
        // A word that ends in E has a space after it, which would end the turn.
        let is_in_a_word = is_in_a_word(context);
        let plain = CONTROLS.iter().map(|&(control, _, key, _)| (control, Modifiers::NONE, key));
        let plain = plain.filter(|&(control, ..)| !(is_in_a_word && control == Self::EndTurn));
        context.input_mut(|input| {
            let pressed = chords.into_iter().chain(plain).filter(|&(_, held, key)| input.consume_key(held, key));
            pressed.map(|(control, ..)| control).collect()
        })
    }

    pub(super) fn name(self) -> &'static str {
        CONTROLS.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }

    /// Its key, as it is printed on a keyboard.
    pub(super) fn legend(self) -> &'static str {
        CONTROLS.iter().find(|entry| entry.0 == self).map_or("", |entry| legend(entry.2))
    }

    fn is_on(self, cx: &PlayContext<'_>) -> bool {
        match self {
            Self::Tool(tool) => cx.play.tool() == Some(tool),
            Self::Panel(panel) => cx.play.panel() == Some(panel),
            Self::Record => cx.cameras.is_recording,
            Self::Map => cx.play.options().map,
            Self::WatchWindow => cx.sharing.has_watch_window,
            Self::Grid => cx.play.options().grid,
            Self::Names => cx.play.options().names,
            Self::Tags => cx.play.options().tags,
            Self::Odds => !cx.play.options().hide_odds,
            _ => false,
        }
    }

    pub(super) fn is_possible(self, cx: &PlayContext<'_>) -> bool {
        match self {
            Self::Undo => cx.play.battle().undoable().is_some() || cx.play.battle().pending().is_some(),
            Self::Redo => cx.play.battle().can_redo(),
            Self::Record => cx.cameras.picture.is_some() || cx.cameras.is_recording,
            Self::Map | Self::Tags => cx.cameras.picture.is_some(),
            Self::NextCamera => cx.cameras.picture.as_ref().is_some_and(|it| it.other_cameras().next().is_some()),
            _ => true,
        }
    }

    /// Its button, with its key beside its name.
    pub(super) fn button(self, ui: &mut Ui, cx: &mut PlayContext<'_>) {
        let Some(&(_, name, key, help)) = CONTROLS.iter().find(|entry| entry.0 == self) else { return };
        let button = Button::new(name).right_text(key_hint(legend(key))).selected(self.is_on(cx));
        let response = ui.add_enabled(self.is_possible(cx), button);
        cx.on_click(response.on_hover_text(help).accessible_name(name), self);
    }

    /// Its button on a bar, as an icon over its name.
    pub(super) fn bar_button(self, ui: &mut Ui, cx: &mut PlayContext<'_>, icon: Icon) {
        let Some(&(_, name, key, help)) = CONTROLS.iter().find(|entry| entry.0 == self) else { return };
        let button = |ui: &mut Ui| widgets::bar_button(ui, icon, name, theme::TEXT, self.is_on(cx));
        let response = ui.add_enabled_ui(self.is_possible(cx), button).inner;
        cx.on_click(response.on_hover_text(format!("{help}. Key: {}", legend(key))), self);
    }

    /// What it asks of the play state. The view and the recording are the window's own.
    pub(super) fn intent(self, play: &PlayState) -> Intent {
        let mut options = play.options();
        match self {
            Self::Tool(tool) => return Intent::ToggleTool(tool),
            Self::Panel(panel) => return Intent::Show((play.panel() != Some(panel)).then_some(panel)),
            Self::Rest => return Intent::Rest,
            Self::Star => return Intent::Star,
            Self::Undo => return Intent::Undo,
            Self::Redo => return Intent::Redo,
            Self::EndTurn => return Intent::ProposeEndTurn,
            Self::NextPiece => return Intent::NextPiece,
            Self::NextPhotograph | Self::Post | Self::NextCamera => return Intent::Nothing,
            Self::Record | Self::WatchWindow | Self::TurnView | Self::ZoomIn | Self::ZoomOut | Self::Fit => {
                return Intent::Nothing;
            }
            Self::Map => options.map ^= true,
            Self::Grid => options.grid ^= true,
            Self::Names => options.names ^= true,
            Self::Tags => options.tags ^= true,
            Self::Odds => options.hide_odds ^= true,
        }
        Intent::Display(options)
    }
}

pub(super) fn is_letter(event: &Event) -> bool {
    matches!(event, Event::Text(text) if text.contains(char::is_alphabetic))
}

/// Whether a letter has just been typed, hard on the heels of another.
fn is_in_a_word(context: &Context) -> bool {
    const LONGEST_GAP_S: f64 = 0.5;
    let (letters, now) = context.input(|input| (input.events.iter().filter(|it| is_letter(it)).count(), input.time));
    let last_letter =
        || context.data_mut(|data| data.get_temp_mut_or_default::<Option<f64>>(Id::unique("letter")).replace(now));
    letters > 0 && (last_letter().is_some_and(|then| now - then < LONGEST_GAP_S) || letters > 1)
}

pub(super) fn key_hint(key: &str) -> RichText {
    RichText::new(key).size(11.0).color(theme::MUTED)
}

/// Whether `key` was pressed with no control holding the keyboard.
pub(super) fn key_pressed(ui: &Ui, key: Key) -> bool {
    ui.memory(|memory| memory.focused().is_none()) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}
