//! Sheets that players open for a moment. None stops the table from being used.

mod help;
mod log;
mod roll_call;
mod settings;

use egui::Ui;

pub(super) use help::show as help;

use super::controls::Control;
use super::desk::{Desk, Request};
use super::parts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Panel {
    Log,
    RollCall,
    Settings,
    Help,
}

impl Panel {
    /// Shows the panel as a card in the column.
    pub(super) fn show(self, ui: &mut Ui, desk: &Desk<'_>) {
        if parts::header(ui, Control::Panel(self).name(), "Close") {
            desk.ask(Request::Show(None));
        }
        match self {
            Self::Log => log::show(ui, desk),
            Self::RollCall => roll_call::show(ui, desk),
            Self::Settings => settings::show(ui, desk),
            Self::Help => {}
        }
    }
}
