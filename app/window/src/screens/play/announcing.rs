//! Telling screen readers and the Tab key where the pieces are.

use egui::{Sense, Ui};
use rules::PieceId;
use selection::{Handles, PlayState};

/// What the keyboard or a screen reader is doing with the pieces.
#[derive(Clone, Copy, Default)]
pub(super) struct Announced {
    pub(super) pressed: Option<PieceId>,
    pub(super) focused: Option<PieceId>,
}

/// Gives each piece a button, and returns the one that was pressed or has the focus. Call it before the table is
/// shown, which then lies over them and takes the pointer.
pub(super) fn announce(ui: &Ui, play: &PlayState, handles: &Handles) -> Announced {
    let mut announced = Announced::default();
    for (piece, rect) in handles.each() {
        let response = ui.interact(rect, ui.scope_id().with(("piece", piece.0)), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, play.describe(piece)));
        if response.clicked() {
            announced.pressed = Some(piece);
            // The keys now go to the card that this puts up.
            response.surrender_focus();
        }
        announced.focused = announced.focused.or(response.has_focus().then_some(piece));
    }
    announced
}
