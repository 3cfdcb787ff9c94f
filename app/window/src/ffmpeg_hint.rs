//! The one line that says how to get ffmpeg, on a computer that has none.

use std::time::{Duration, Instant};

use egui::Ui;
use system::ffmpeg;

use crate::{forms, widgets};

/// How often ffmpeg is looked for again while it is missing, so that the line goes once it is installed.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

/// Whether ffmpeg is missing, and if so when that was last found.
pub(crate) struct FfmpegHint(Option<Instant>);

impl Default for FfmpegHint {
    fn default() -> Self {
        Self(ffmpeg::command().is_err().then(Instant::now))
    }
}

impl FfmpegHint {
    pub(crate) fn is_missing(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        if self.0.is_some_and(|looked| looked.elapsed() > LOOK_AGAIN) {
            *self = Self::default();
        }
        if !self.is_missing() {
            return;
        }
        ui.ctx().request_repaint_after(LOOK_AGAIN);
        widgets::wrapping_row(ui, |ui| {
            let Some(command) = ffmpeg::install_command() else {
                return forms::warning(ui, format!("Video needs ffmpeg; {}.", ffmpeg::how_to_install()));
            };
            forms::warning(ui, format!("Video needs ffmpeg. To get it, run in a terminal: {command}"));
            if ui.button("Copy").accessible_name("Copy the command").clicked() {
                ui.ctx().copy_text(command.to_owned());
            }
        });
    }
}
