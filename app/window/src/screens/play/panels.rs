//! Sheets that players open for a moment. None stops the table from being used.

mod help;
mod invite;
mod log;
mod roll_call;
mod rules;
mod settings;

use egui::{Align2, Area, Context, Id, Rect, ScrollArea, Ui, vec2};
use selection::{Intent, PlayPanel};

pub(super) use self::log::Narration;
use super::context::PlayContext;
use super::controls::Control;
use crate::{theme, widgets};

/// Whether a panel is too wide for the column, and so [floats](float) over the table.
pub(super) fn is_wide(panel: PlayPanel) -> bool {
    matches!(panel, PlayPanel::Invite | PlayPanel::Help)
}

/// Shows a panel as a card in the column.
pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>, panel: PlayPanel) {
    header(ui, cx, panel);
    body(ui, cx, panel);
}

/// Shows a panel in the middle of `room`, and returns what it covers.
pub(super) fn float(context: &Context, room: Rect, cx: &mut PlayContext<'_>, panel: PlayPanel) -> Rect {
    let size = vec2(900.0, 560.0).min(room.size() - vec2(60.0, 50.0));
    Area::new(Id::unique("wide panel"))
        .pivot(Align2::CENTER_CENTER)
        .fixed_pos(room.center())
        .show(context, |ui| {
            theme::floating().show(ui, |ui| {
                ui.set_width(size.x);
                header(ui, cx, panel);
                let height = size.y - 40.0;
                let scroll = ScrollArea::vertical().id_salt(panel).max_height(height).min_scrolled_height(height);
                scroll.show(ui, |ui| body(ui, cx, panel));
            });
        })
        .response
        .rect
}

fn header(ui: &mut Ui, cx: &mut PlayContext<'_>, panel: PlayPanel) {
    if widgets::card_header(ui, Control::Panel(panel).name(), "Close") {
        cx.ask(Intent::Show(None));
    }
}

fn body(ui: &mut Ui, cx: &mut PlayContext<'_>, panel: PlayPanel) {
    match panel {
        PlayPanel::Log => log::show(ui, cx),
        PlayPanel::Rules => rules::show(ui, cx),
        PlayPanel::RollCall => roll_call::show(ui, cx),
        PlayPanel::Settings => settings::show(ui, cx),
        PlayPanel::Invite => invite::show(ui, cx),
        PlayPanel::Help => ui.columns(2, help::sheet),
    }
}
