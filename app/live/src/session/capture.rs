//! The capture thread: shows and records each frame, and passes the newest on to the vision thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use battle::{Footing, Rig};
use vision::{Feed, FeedState, FeedStatus, Frame};

use super::watching::Job;
use super::{Picture, Shared};
use crate::Error;
use crate::footage::Footage;
use crate::lookout::{footing_of, source_of, upright};

/// The longest that the thread goes without looking at the rig, the disk and the Record button.
const PATIENCE: Duration = Duration::from_millis(100);
const SAVE_RETRY: Duration = Duration::from_secs(2);

/// The feeds of one rig.
struct Cameras {
    rig: Arc<Rig>,
    feeds: Vec<Feed>,
    footing: Footing,
    /// Whether the vision thread has had frames from them.
    has_sent: bool,
}

struct Capture<'a> {
    shared: &'a Shared,
    folder: PathBuf,
    cameras: Option<Cameras>,
    footage: Footage,
    serial: u64,
    last_save: Instant,
}

pub(super) fn run(shared: &Shared) {
    let folder = shared.battle().folder().to_owned();
    let footage = Footage::new(&folder, true);
    let mut capture = Capture { shared, folder, cameras: None, footage, serial: 0, last_save: Instant::now() };
    while !shared.state().closing {
        capture.follow_battle();
        let frame = capture.next_frame();
        if let Err(error) = capture.record(frame.as_ref()) {
            shared.state().recording = false;
            shared.report(format!("Recording has stopped: {error}"));
        }
        capture.publish(frame);
    }
    if let Err(error) = capture.footage.finish() {
        shared.report(error);
    }
}

impl Capture<'_> {
    /// Restarts the feeds if the rig has changed, and retries a log that could not be written.
    fn follow_battle(&mut self) {
        let mut battle = self.shared.battle();
        if self.last_save.elapsed() > SAVE_RETRY {
            self.last_save = Instant::now();
            battle.save();
        }
        let unsaved = battle.write_failure().map(ToString::to_string);
        let running = self.cameras.as_ref().map(|cameras| cameras.rig.as_ref());
        let changed = battle.rig().filter(|&rig| Some(rig) != running).cloned();
        drop(battle);
        if std::mem::replace(&mut self.shared.state().health.unsaved, unsaved.clone()) != unsaved {
            (self.shared.wake)();
        }
        if self.shared.state().resting {
            self.cameras = None;
        } else if let Some(rig) = changed {
            self.start(rig);
        }
    }

    fn start(&mut self, rig: Rig) {
        self.cameras = None;
        let specs: Result<Vec<_>, _> = rig.cameras.iter().map(|camera| source_of(camera, &self.folder)).collect();
        let specs = specs.map_err(|error| self.shared.report(error)).unwrap_or_default();
        let footing = specs.first().map_or(Footing::Video, footing_of);
        let mut state = self.shared.state();
        (state.picture, state.job, state.health.warnings) = (None, None, Vec::new());
        state.camera = rig.cameras.first().and_then(|camera| camera.fixed.clone());
        let feeds = specs.into_iter().map(Feed::start).collect();
        self.cameras = Some(Cameras { rig: Arc::new(rig), feeds, footing, has_sent: false });
    }

    fn next_frame(&self) -> Option<Frame> {
        let first = self.cameras.as_ref().and_then(|cameras| cameras.feeds.first().zip(cameras.rig.cameras.first()));
        let Some((feed, camera)) = first else {
            std::thread::sleep(PATIENCE);
            return None;
        };
        let asked = Instant::now();
        let frame = feed.next(PATIENCE);
        if frame.is_none() {
            std::thread::sleep(PATIENCE.saturating_sub(asked.elapsed()));
        }
        Some(upright(&frame?, camera, self.shared.now()))
    }

    fn record(&mut self, frame: Option<&Frame>) -> Result<(), Error> {
        if !self.shared.state().recording {
            return self.footage.finish();
        }
        // Photographs are kept as stills, which an export shows in the same way.
        let is_video = self.cameras.as_ref().is_some_and(|cameras| cameras.footing == Footing::Video);
        if let Some(frame) = frame.filter(|_| is_video)
            && let Some(take) = self.footage.push(frame)?
        {
            self.shared.battle().log_take(frame.time(), take);
        }
        Ok(())
    }

    fn publish(&mut self, frame: Option<Frame>) {
        let Some(cameras) = &mut self.cameras else { return };
        let feeds: Vec<FeedStatus> = cameras.feeds.iter().map(Feed::status).collect();
        let mut state = self.shared.state();
        let is_new = frame.is_some()
            || !feeds.iter().map(|feed| &feed.state).eq(state.health.feeds.iter().map(|feed| &feed.state));
        if let Some(frame) = frame.clone() {
            self.serial += 1;
            state.picture = Some(Picture { frame, camera: None, serial: self.serial });
        }
        let is_starting =
            feeds.iter().any(|feed| feed.state == FeedState::Connecting) && cameras.footing == Footing::Photograph;
        if let Some(shown) = state.picture.as_ref().filter(|_| !is_starting && (frame.is_some() || !cameras.has_sent)) {
            state.job = Some(cameras.job(&shown.frame));
            self.shared.work.notify_all();
        }
        let hold = state.controls_locked && state.camera.is_some();
        cameras.feeds.iter().for_each(|feed| feed.lock_controls(hold));
        state.health.feeds = feeds;
        drop(state);
        if is_new {
            (self.shared.wake)();
        }
    }
}

impl Cameras {
    /// The first camera's frame with the others' newest. One that has sent nothing yet is taken as dark.
    fn job(&mut self, shown: &Frame) -> Job {
        self.has_sent = true;
        let dark = || Frame::from_luma(shown.size(), Vec::new(), shown.time());
        let others = self.feeds.iter().zip(&self.rig.cameras).skip(1);
        let others =
            others.map(|(feed, camera)| feed.latest().map_or_else(dark, |frame| upright(&frame, camera, shown.time())));
        Job {
            rig: Arc::clone(&self.rig),
            frames: std::iter::once(shown.clone()).chain(others).collect(),
            footing: self.footing,
        }
    }
}
