//! Choosing a file in any of three ways, since a system may have no file dialog.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use egui::{Button, Ui};

use crate::widgets;

/// What a [`FileField`] asks for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// A file that exists.
    File,
    /// A folder.
    Folder,
}

/// A path that is typed, browsed for or dropped on the window.
#[derive(Default)]
pub(crate) struct FileField {
    /// The path as it stands in the box.
    pub(crate) typed: String,
    dialog: Option<Receiver<Option<PathBuf>>>,
}

impl FileField {
    /// A field that starts with `path` in it.
    pub(crate) fn with(path: &std::path::Path) -> Self {
        Self { typed: path.display().to_string(), dialog: None }
    }

    /// The path in the box, less the quotes that a file manager's "copy as path" puts round it.
    pub(crate) fn path(&self) -> PathBuf {
        let typed = self.typed.trim().trim_matches(['"', '\'']);
        match (typed.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => typed.into(),
        }
    }

    /// Shows the field, with a button named `action` if there is one. Returns a path once it is chosen.
    pub(crate) fn show(&mut self, ui: &mut Ui, name: &str, wanted: Wanted, action: Option<&str>) -> Option<PathBuf> {
        let dropped = ui.input_mut(|input| input.raw.dropped_files.pop()).map(|file| file.path().to_owned());
        let picked = self.answer().or(dropped);
        if let Some(path) = &picked {
            self.typed = path.display().to_string();
        }
        let hint = "Type a path, or drop it on this window";
        let mut entered = widgets::entered(&widgets::text_box(ui, name, hint, &mut self.typed, f32::INFINITY));
        ui.horizontal(|ui| {
            let browse = ui.add_enabled(self.dialog.is_none(), Button::new("Browse…"));
            if browse.on_hover_text("If no dialog opens, type the path or drop the file here").clicked() {
                self.browse(ui.ctx().clone(), name.to_owned(), wanted);
            }
            if let Some(action) = action {
                entered |= ui.add_enabled(!self.typed.trim().is_empty(), Button::new(action)).clicked();
            }
        });
        picked.or_else(|| (entered && !self.typed.trim().is_empty()).then(|| self.path()))
    }

    /// Opens the system's dialog, and waits for it on another thread so that the window stays live.
    fn browse(&mut self, context: egui::Context, title: String, wanted: Wanted) {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let dialog = rfd::FileDialog::new().set_title(title);
            let path = match wanted {
                Wanted::File => dialog.pick_file(),
                Wanted::Folder => dialog.pick_folder(),
            };
            if sender.send(path).is_ok() {
                context.request_repaint();
            }
        });
        self.dialog = Some(receiver);
    }

    fn answer(&mut self) -> Option<PathBuf> {
        let answer = self.dialog.as_ref()?.try_recv();
        if answer != Err(TryRecvError::Empty) {
            self.dialog = None;
        }
        answer.ok()?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_path_loses_its_quotes() {
        let field = FileField { typed: r#" "C:\Game night\table.jpg" "#.to_owned(), dialog: None };
        assert_eq!(field.path(), PathBuf::from(r"C:\Game night\table.jpg"));
    }
}
