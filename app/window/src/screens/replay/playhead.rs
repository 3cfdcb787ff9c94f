//! Where in a replay the viewer is, and how that moves.

use std::time::Duration;

use battle::overlay::Overlay;
use media::ReplayEntry;

/// The longest step between two frames, in seconds, so that a window that was hidden does not leap ahead.
const LONGEST_STEP: f32 = 0.25;

pub(super) struct Playhead {
    pub(super) at: Duration,
    pub(super) is_playing: bool,
    pub(super) speed: f64,
    /// The entry that it was stopped on, which may share its time with others.
    stopped_on: Option<usize>,
}

impl Default for Playhead {
    fn default() -> Self {
        Self { at: Duration::ZERO, is_playing: false, speed: 1.0, stopped_on: None }
    }
}

impl Playhead {
    pub(super) fn advance(&mut self, context: &egui::Context, length: Duration) {
        if self.is_playing {
            let step = context.input(|input| input.unstable_dt).clamp(0.0, LONGEST_STEP);
            self.seek((self.at + Duration::from_secs_f64(f64::from(step) * self.speed)).min(length));
            self.is_playing = self.at < length;
            context.request_repaint_after_secs(1.0 / 30.0);
        }
    }

    /// Plays or pauses. At the end it plays from the start.
    pub(super) fn toggle(&mut self, length: Duration) {
        if !self.is_playing && self.at >= length {
            self.at = Duration::ZERO;
        }
        self.is_playing = !self.is_playing;
    }

    pub(super) fn seek(&mut self, time: Duration) {
        self.at = time;
        self.stopped_on = None;
    }

    /// The entry that is on show.
    pub(super) fn entry(&self, entries: &[ReplayEntry]) -> Option<usize> {
        self.stopped_on.filter(|&index| index < entries.len()).or_else(|| current(entries, self.at))
    }

    /// Pauses on an entry, late enough for its dice and outcome to be on show.
    pub(super) fn stop_at(&mut self, entries: &[ReplayEntry], index: usize) {
        let Some(entry) = entries.get(index) else { return };
        let next = entries.iter().skip(index).map(|later| later.at).find(|&at| at > entry.at);
        let last_chance = next.map_or(Duration::MAX, |next| next.saturating_sub(Duration::from_millis(1)));
        self.at = (entry.at + Overlay::SETTLED).min(last_chance).max(entry.at);
        self.is_playing = false;
        self.stopped_on = Some(index);
    }

    pub(super) fn step_on(&mut self, entries: &[ReplayEntry], length: Duration) {
        let next = self.entry(entries).map_or(0, |index| index + 1);
        self.seek(length);
        self.stop_at(entries, next);
    }

    pub(super) fn step_back(&mut self, entries: &[ReplayEntry]) {
        match self.entry(entries).and_then(|index| index.checked_sub(1)) {
            Some(previous) => self.stop_at(entries, previous),
            None => self.seek(Duration::ZERO),
        }
    }
}

/// The last entry that has begun by `at`.
pub(super) fn current(entries: &[ReplayEntry], at: Duration) -> Option<usize> {
    entries.partition_point(|entry| entry.at <= at).checked_sub(1)
}

/// `4:05`, or `1:04:05`.
pub(super) fn clock(time: Duration) -> String {
    match (time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
