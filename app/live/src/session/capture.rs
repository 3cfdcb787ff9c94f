//! The capture thread: shows and records each frame, and passes the newest on to the tracking thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use battle::{PhotographId, Rig, SourceKind};
use vision::{Feed, FeedState, FeedStatus, Frame, SourceSpec, Warning};

use super::inspecting::Inspections;
use super::tracking::FrameSet;
use super::{Picture, Shared};
use crate::Error;
use crate::footage::FootageWriter;
use crate::frames::{source_kind, upright};
use crate::photographs::{Showing, SourceWatch};
use crate::sources::source_of;
use crate::stepper::photograph_lasts;

/// The longest that the thread goes without looking at the rig and the Record button.
const PATIENCE: Duration = Duration::from_millis(100);
/// How often a folder of photographs is looked at for new ones.
const LOOK_EVERY: Duration = Duration::from_secs(2);

const FALLING_BEHIND: &str =
    "the recording drops more than half of the frames; close other programs, or use a smaller picture";

/// The feeds of one rig.
struct Cameras {
    rig: Arc<Rig>,
    feeds: Vec<Feed>,
    kind: SourceKind,
    /// Whether the tracking thread has had frames from them.
    has_sent: bool,
    /// Whether the table has been found in the first one's picture.
    has_found: bool,
    /// When each file was first found to have ended.
    ended: Vec<Option<Duration>>,
    /// As in a [`FrameSet`].
    showing: Option<Showing>,
    latest: Option<PhotographId>,
}

struct Capture<'a> {
    shared: &'a Shared,
    folder: PathBuf,
    cameras: Option<Cameras>,
    footage: FootageWriter,
    serial: u64,
    photographs: SourceWatch,
    /// When they were last looked at, and the battle's revision then.
    looked: (Instant, u64),
}

pub(super) fn run(shared: &Shared) {
    let folder = shared.snapshot().folder().to_owned();
    let footage = FootageWriter::new(&shared.snapshot(), true);
    let (photographs, looked) = (SourceWatch::default(), (Instant::now(), 0));
    let mut capture = Capture { shared, folder, cameras: None, footage, serial: 0, photographs, looked };
    while !shared.state().closing {
        capture.send_scheduled();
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
    fn send_scheduled(&self) {
        let now = self.shared.now();
        let due: Vec<_> = self.shared.state().scheduled.extract_if(.., |(time, _)| *time <= now).collect();
        for (_, command) in due {
            self.shared.change(|battle| battle.run(command));
        }
    }

    /// Restarts the feeds if the rig has changed.
    fn follow_battle(&mut self) {
        let running = self.cameras.as_ref().map(|cameras| cameras.rig.as_ref());
        let changed = self.shared.snapshot().rig().filter(|&rig| Some(rig) != running).cloned();
        if self.shared.state().resting {
            self.cameras = None;
        } else if let Some(rig) = changed {
            match &mut self.cameras {
                // Only sizes have changed, and a file must not start again for that.
                Some(running) if running.rig.cameras == rig.cameras => {
                    running.rig = Arc::new(rig);
                    running.has_sent = false;
                }
                _ => self.start(rig),
            }
        } else if let Some(Cameras { rig, showing, latest, .. }) = &self.cameras {
            let (battle, rig, showing) = (self.shared.snapshot(), Arc::clone(rig), showing.clone());
            let is_overtaken = battle.latest_photograph().is_some_and(|now| {
                Some(now.id) != *latest && showing.as_ref().is_none_or(|showing| showing.id != Some(now.id))
            });
            let is_due = self.looked.0.elapsed() >= LOOK_EVERY || self.looked.1 != battle.revision();
            if is_overtaken || (showing.is_some() && is_due && self.look(&rig) != showing) {
                self.start(Rig::clone(&rig));
            }
        }
    }

    /// The picture that a rig of one source of photographs shows. The session is told of any that are new.
    fn look(&mut self, rig: &Rig) -> Option<Showing> {
        let (battle, mut new, mut showing) = (self.shared.snapshot(), Vec::new(), None);
        if let [camera] = &rig.cameras[..]
            && let Ok(source) = source_of(camera, &self.folder, &self.shared.home)
            && let (SourceKind::Photograph, SourceSpec::File(path)) =
                (source_kind(std::slice::from_ref(&source)), &source)
        {
            let found = self.photographs.look(&battle, path);
            (showing, new) = (Some(found.0), found.1);
        }
        self.looked = (Instant::now(), battle.revision());
        if std::mem::replace(&mut self.shared.state().new_in_folder, new.clone()) != new {
            (self.shared.wake)();
        }
        showing
    }

    fn start(&mut self, rig: Rig) {
        let fixed = |rig: &Rig| rig.cameras.first().and_then(|camera| camera.fixed.clone());
        let was_fixed = self.cameras.take().and_then(|cameras| fixed(&cameras.rig));
        let (latest, showing) = (self.shared.snapshot().latest_photograph().map(|it| it.id), self.look(&rig));
        let sources: Vec<_> =
            rig.cameras.iter().map(|camera| source_of(camera, &self.folder, &self.shared.home)).collect();
        let kind = source_kind(&sources.iter().flatten().cloned().collect::<Vec<_>>());
        // Several cameras' photographs are of one moment, so their folders show their last.
        let one_picture = |source: SourceSpec| match (&showing, &source) {
            (Some(showing), _) => SourceSpec::File(showing.path.clone()),
            (None, SourceSpec::File(path)) if path.is_dir() => {
                vision::pictures_in(path).ok().and_then(|mut all| all.pop()).map_or(source, SourceSpec::File)
            }
            _ => source,
        };
        let sources: Vec<_> = sources.into_iter().map(|source| source.map(one_picture)).collect();
        let mut state = self.shared.state();
        state.picture = None;
        // A photograph from the same spot stays on show until the next has been placed.
        state.photograph.take_if(|_| kind != SourceKind::Photograph || was_fixed.is_none() || was_fixed != fixed(&rig));
        state.swaying = None;
        state.others = Arc::default();
        state.inspections = Inspections::default();
        state.frame_set = None;
        state.health.warnings.clear();
        state.mask = None;
        state.health.is_table_missing = false;
        state.health.is_video_over = false;
        state.health.is_photographed = kind == SourceKind::Photograph;
        state.end_agreement();
        state.camera = fixed(&rig);
        let feeds = sources
            .into_iter()
            .map(|source| source.map_or_else(|foreign| Feed::failed(foreign.to_string()), Feed::start))
            .collect();
        let ended = vec![None; rig.cameras.len()];
        self.cameras = Some(Cameras {
            rig: Arc::new(rig),
            feeds,
            kind,
            has_sent: false,
            has_found: false,
            ended,
            showing,
            latest,
        });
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
        let is_video = self.cameras.as_ref().is_some_and(|cameras| cameras.kind == SourceKind::Video);
        let (Some(frame), true) = (frame, is_video) else { return Ok(()) };
        let state = self.shared.state();
        let (keep, mask) = (state.health.keep, state.mask.clone());
        drop(state);
        let Some(kept) = keep.of(frame, mask.as_ref()) else { return self.footage.skip(frame.time()) };
        if let Some(record) = self.footage.push(&kept)? {
            self.shared.log_camera_record(frame.time(), record);
        }
        if self.footage.is_falling_behind() {
            self.shared.state().health.trouble.get_or_insert_with(|| FALLING_BEHIND.to_owned());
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
            state.picture = Some(Picture::new(frame, self.serial));
        }
        let is_starting =
            feeds.iter().any(|feed| feed.state == FeedState::Connecting) && cameras.kind == SourceKind::Photograph;
        let others_lead = feeds.first().is_some_and(|first| first.state == FeedState::Ended)
            && feeds.iter().any(|feed| feed.state == FeedState::Running);
        if let Some(shown) = &state.picture
            && !is_starting
            && (frame.is_some() || !cameras.has_sent || others_lead)
        {
            let time = if others_lead { self.shared.now() } else { shown.frame.time() };
            state.frame_set = Some(cameras.frame_set(&shown.frame.at(time), shown.serial));
            self.shared.work.notify_all();
        }
        cameras.has_found |= state.camera.is_some();
        for (camera, feed) in cameras.feeds.iter().enumerate() {
            feed.lock_controls(state.controls_locked && cameras.has_found);
            feed.darken(state.health.warnings.contains(&Warning::overexposed(camera)));
        }
        state.health.is_video_over =
            cameras.kind == SourceKind::Video && feeds.iter().all(|feed| feed.state == FeedState::Ended);
        state.health.feeds = feeds;
        drop(state);
        if is_new {
            (self.shared.wake)();
        }
    }
}

impl Cameras {
    /// The first camera's frame with the others' newest, less any that no longer shows the table as it is.
    fn frame_set(&mut self, shown: &Frame, serial: u64) -> FrameSet {
        self.has_sent = true;
        let (time, mut frames) = (shown.time(), Vec::new());
        for (index, (feed, camera)) in self.feeds.iter().zip(&self.rig.cameras).enumerate() {
            let is_current = match feed.status().state {
                FeedState::Running => true,
                FeedState::Ended => time < *self.ended[index].get_or_insert(time) + photograph_lasts(self.kind),
                _ => index == 0,
            };
            frames.push(match (is_current, index) {
                (false, _) => None,
                (true, 0) => Some(shown.clone()),
                (true, _) => feed.latest().map(|frame| upright(&frame, camera, time)),
            });
        }
        let (showing, latest) = (self.showing.clone(), self.latest);
        FrameSet { rig: Arc::clone(&self.rig), frames, kind: self.kind, serial, showing, latest }
    }
}
