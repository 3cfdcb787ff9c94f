//! What the window needs to know of the desktop that it is on.

use egui::{Context, Id};
use rfd::FileDialog;

/// A window with no real desktop, as in the tests, has the default.
#[derive(Clone, Default)]
pub(crate) struct Desktop {
    /// What every file dialog starts from.
    pub(crate) dialog: FileDialog,
    /// Whether files that are dropped on the window go unnoticed, as they do under Wayland.
    pub(crate) ignores_drops: bool,
}

impl Desktop {
    pub(crate) fn note(made: &eframe::CreationContext<'_>) {
        // On Windows a dialog with no owner can fall behind the window.
        let dialog = if cfg!(windows) { FileDialog::new().set_parent(made) } else { FileDialog::new() };
        // winit chooses Wayland by these.
        let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
        let ignores_drops = cfg!(target_os = "linux") && (is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET"));
        made.egui_ctx.data_mut(|data| data.insert_temp(Id::NULL, Self { dialog, ignores_drops }));
    }

    pub(crate) fn of(context: &Context) -> Self {
        context.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }
}

/// Tells a player who has no terminal why there will be no window.
pub(crate) fn alert(message: &str) {
    use std::io::IsTerminal;
    // On Linux the box would need a display too. Elsewhere, a program with no terminal was started by a double click.
    if !cfg!(target_os = "linux") && !std::io::stderr().is_terminal() {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("brikscope")
            .set_description(message)
            .show();
    }
}
