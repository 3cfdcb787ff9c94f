//! Sheets that players open for a moment. None stops the table from being used.

mod help;
mod log;
mod roll_call;
mod settings;

use egui::Ui;
use selection::{Panel, Request};

pub(super) use help::show as help;

use super::context::PlayContext;
use super::controls::Control;
use crate::widgets;

/// Shows a panel as a card in the column.
pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>, panel: Panel) {
    if widgets::card_header(ui, Control::Panel(panel).name(), "Close") {
        cx.ask(Request::Show(None));
    }
    match panel {
        Panel::Log => log::show(ui, cx),
        Panel::RollCall => roll_call::show(ui, cx),
        Panel::Settings => settings::show(ui, cx),
        Panel::Help => {}
    }
}
