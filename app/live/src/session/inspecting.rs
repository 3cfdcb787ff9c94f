//! Inspections of the cameras' frames, made by the tracking thread for as long as a screen asks for them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use vision::Inspection;

use super::Session;

/// The time from one inspection of a moving picture to the next. Each holds tracking up for a tenth of a second or so.
const EVERY: Duration = Duration::from_secs(1);

/// What passes between a screen and the tracking thread.
#[derive(Default)]
pub(super) struct Inspections {
    /// One for each camera that had a frame.
    latest: Vec<Option<Arc<Inspection>>>,
    made: Option<Instant>,
    /// Whether a screen has asked since they were made, and whether a frame has been tracked since.
    is_wanted: bool,
    is_stale: bool,
}

impl Inspections {
    pub(super) fn note_frame(&mut self) {
        self.is_stale = true;
    }

    pub(super) fn is_due(&self) -> bool {
        self.is_wanted && self.is_stale && self.made.is_none_or(|then| then.elapsed() >= EVERY)
    }

    pub(super) fn publish(&mut self, latest: Vec<Option<Arc<Inspection>>>) {
        *self = Self { latest, made: Some(Instant::now()), is_wanted: false, is_stale: false };
    }
}

impl Session {
    /// What each camera was last found to see. Asking has it looked into again, so the first answer is empty or old.
    pub fn inspections(&self) -> Vec<Option<Arc<Inspection>>> {
        let inspections = &mut self.shared.state().inspections;
        inspections.is_wanted = true;
        inspections.latest.clone()
    }
}
