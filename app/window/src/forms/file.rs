//! Choosing a file in any of three ways, since a system may have no file dialog.

use std::path::PathBuf;

use egui::{Button, Ui};

use crate::desktop::Desktop;
use crate::job::Job;
use crate::widgets;

/// What a [`FileField`] asks for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// A file that exists.
    File,
    /// A folder.
    Folder,
    /// Either, with a dialog for each.
    FileOrFolder,
}

/// A path that is typed, browsed for or dropped on the window.
#[derive(Default)]
pub(crate) struct FileField {
    /// The path as it stands in the box.
    pub(crate) typed: String,
    dialog: Job<Option<PathBuf>>,
}

impl FileField {
    /// A field that starts with `path` in it.
    pub(crate) fn with(path: &std::path::Path) -> Self {
        Self { typed: path.display().to_string(), dialog: Job::default() }
    }

    /// The path in the box.
    pub(crate) fn path(&self) -> PathBuf {
        typed_path(&self.typed)
    }

    /// Shows the field, with a button named `action` if there is one. Returns a path once it is chosen.
    pub(crate) fn show(&mut self, ui: &mut Ui, name: &str, wanted: Wanted, action: Option<&str>) -> Option<PathBuf> {
        let picked = self.dialog.poll().and_then(Result::ok).flatten().or_else(|| dropped_file(ui));
        if let Some(path) = &picked {
            self.typed = path.display().to_string();
        }
        let Desktop { dialog, ignores_drops } = Desktop::of(ui.ctx());
        let hint = if ignores_drops { "Type or paste a path" } else { "Type a path, or drop it on this window" };
        let mut entered = widgets::entered(&widgets::text_box(ui, name, hint, &mut self.typed, f32::INFINITY));
        ui.horizontal(|ui| {
            let buttons: &[_] = match wanted {
                Wanted::FileOrFolder => &[("Browse for a file…", false), ("Browse for a folder…", true)],
                _ => &[("Browse…", matches!(wanted, Wanted::Folder))],
            };
            for &(label, is_folder) in buttons {
                let browse = ui.add_enabled(!self.dialog.is_running(), Button::new(label));
                if browse.on_hover_text("If no dialog opens, type or paste the path").clicked() {
                    let dialog = dialog.clone().set_title(name);
                    let ask = move || if is_folder { dialog.pick_folder() } else { dialog.pick_file() };
                    self.dialog = Job::start(ui.ctx(), "Browsing", move |_| Ok(ask()));
                }
            }
            if let Some(action) = action {
                entered |= ui.add_enabled(!self.typed.trim().is_empty(), Button::new(action)).clicked();
            }
        });
        picked.or_else(|| (entered && !self.typed.trim().is_empty()).then(|| self.path()))
    }
}

/// A path as it is typed, or as a file manager copies it: in quotes, or as a `file:` address.
pub(crate) fn typed_path(typed: &str) -> PathBuf {
    let typed = typed.trim().trim_matches(['"', '\'']);
    match (typed.strip_prefix("~/"), std::env::home_dir(), typed.strip_prefix("file://")) {
        (Some(rest), Some(home), _) => home.join(rest),
        (.., Some(address)) => percent_encoding::percent_decode_str(address).decode_utf8_lossy().into_owned().into(),
        _ => typed.into(),
    }
}

/// Takes a file or a folder that has just been dropped on the window.
pub(crate) fn dropped_file(ui: &Ui) -> Option<PathBuf> {
    ui.input_mut(|input| input.raw.dropped_files.pop()).map(|file| file.path().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_path_loses_its_quotes() {
        let field = FileField { typed: r#" "C:\Game night\table.jpg" "#.to_owned(), dialog: Job::default() };
        assert_eq!(field.path(), PathBuf::from(r"C:\Game night\table.jpg"));
    }
}
