//! The keys that work the cursor on the table.

use egui::{Context, FocusDirection, Key, Modifiers, Vec2, vec2};
use selection::{CursorKey, Intent, Mode};
use tabletop::Inches;

use super::context::PlayContext;
use crate::table::Mapping;

/// An arrow's step with Shift, and without. Shift comes first, since the plain key matches with it too.
const STEPS: [(Modifiers, Inches); 2] = [(Modifiers::SHIFT, Inches(0.25)), (Modifiers::NONE, Inches(1.0))];
const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, vec2(-1.0, 0.0)),
    (Key::ArrowRight, vec2(1.0, 0.0)),
    (Key::ArrowUp, vec2(0.0, -1.0)),
    (Key::ArrowDown, vec2(0.0, 1.0)),
];

/// Takes the keys that mean something on the table now. Call it before any control is shown, or Tab would go to that.
pub(super) fn take_keys(context: &Context, cx: &mut PlayContext<'_>, mapping: &Mapping) {
    let play = cx.play;
    if context.memory(|memory| memory.focused().is_some()) || egui::Popup::is_any_open(context) {
        return;
    }
    let is_pressed = |held, key| context.input_mut(|input| input.consume_key(held, key));
    let has_cursor = play.cursor().is_some();
    let mut keys = Vec::new();
    // With no cursor, Shift and Tab lead to the controls.
    let is_directing = matches!(play.mode(), Mode::Selected(_)) && play.tool().is_none() && play.panel().is_none();
    if (is_directing || !play.cursor_targets().is_empty())
        && (has_cursor || !context.input(|input| input.modifiers.shift))
    {
        keys.extend(is_pressed(Modifiers::SHIFT, Key::Tab).then_some(CursorKey::PreviousTarget));
        keys.extend(is_pressed(Modifiers::NONE, Key::Tab).then_some(CursorKey::NextTarget));
    }
    if let Some(from) = play.cursor_origin() {
        for ((held, length), (key, way)) in STEPS.into_iter().flat_map(|step| ARROWS.map(|arrow| (step, arrow))) {
            let heading = || Some(from.heading_to(mapping.to_table(mapping.to_screen(from)? + way, from.z)?));
            keys.extend(is_pressed(held, key).then(heading).flatten().map(|heading| CursorKey::Step(heading, length)));
        }
    }
    if has_cursor {
        keys.extend(is_pressed(Modifiers::NONE, Key::Enter).then_some(CursorKey::Click));
        keys.extend(context.input(|input| input.pointer.delta() != Vec2::ZERO).then_some(CursorKey::Leave));
    }
    if !keys.is_empty() {
        context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    keys.into_iter().for_each(|key| cx.ask(Intent::Cursor(key)));
}
