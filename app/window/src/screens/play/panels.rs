//! Sheets that players open for a moment. None stops the table from being used.

mod help;
mod log;
mod roll_call;
mod settings;

use egui::Ui;
use selection::{Intent, PlayPanel};

pub(super) use help::show as help;

use super::context::PlayContext;
use super::controls::Control;
use crate::widgets;

/// Shows a panel as a card in the column.
pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>, panel: PlayPanel) {
    if widgets::card_header(ui, Control::Panel(panel).name(), "Close") {
        cx.ask(Intent::Show(None));
    }
    match panel {
        PlayPanel::Log => log::show(ui, cx),
        PlayPanel::RollCall => roll_call::show(ui, cx),
        PlayPanel::Settings => settings::show(ui, cx),
        PlayPanel::Help => {}
    }
}
