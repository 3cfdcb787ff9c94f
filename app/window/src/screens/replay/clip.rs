//! Which part of the replay a clip is, and what kind of file.

use std::ops::Range;
use std::time::Duration;

use egui::Ui;
use media::{Clip, Replay, ReplayEntry};

use super::playhead::clock;
use crate::widgets;

#[derive(Default)]
pub(super) struct ClipForm {
    is_gif: bool,
    /// With none it is about the event at the playhead.
    trim: Option<Range<Duration>>,
}

/// The replay, the time at its playhead, and the event there.
#[derive(Clone, Copy)]
pub(super) struct Playing<'a> {
    pub(super) replay: &'a Replay,
    pub(super) at: Duration,
    pub(super) entry: Option<&'a ReplayEntry>,
}

impl ClipForm {
    pub(super) fn show(&mut self, ui: &mut Ui, Playing { replay, at, entry }: Playing<'_>) {
        widgets::pick(ui, &mut self.is_gif, [(false, "MP4"), (true, "GIF")]);
        let times = self.trim.clone().or(entry.map(|entry| replay.clip(entry.id))).unwrap_or(at..at);
        let length = times.end - times.start;
        widgets::note(
            ui,
            format!("From {} to {}. Move the playhead to trim it.", clock(times.start), clock(times.end)),
        );
        widgets::wrapping_row(ui, |ui| {
            if ui.button("Start here").clicked() {
                self.trim = Some(at..if times.end > at { times.end } else { (at + length).min(replay.length()) });
            }
            if ui.button("End here").clicked() {
                self.trim = Some(if times.start < at { times.start } else { at.saturating_sub(length) }..at);
            }
            if self.trim.is_some() && ui.button("Just this event").clicked() {
                self.trim = None;
            }
        });
    }

    /// The clip, and a name for its file.
    pub(super) fn clip(&self, entry: Option<&ReplayEntry>) -> Option<(Clip, String)> {
        let (clip, name) = match self.trim.clone() {
            Some(times) => (Clip::Times(times.clone()), format!("{}s-{}s", times.start.as_secs(), times.end.as_secs())),
            None => (Clip::Event(entry?.id), entry?.id.0.to_string()),
        };
        Some((clip, format!("clip-{name}.{}", if self.is_gif { "gif" } else { "mp4" })))
    }
}
