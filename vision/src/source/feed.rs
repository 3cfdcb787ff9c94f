//! A source that keeps up with the clock, on a thread of its own.

mod status;

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use webcam::LockWishes;

pub use self::status::{FeedState, FeedStatus};
use super::Backend;
use crate::{Frame, Source, SourceError, SourceSpec};

/// A live source that is silent for this long has stalled.
const STALL: Duration = Duration::from_secs(2);
/// A live picture that stays exactly the same for this long is frozen. Less would blame H.264 for a still table, of
/// which it may send nothing new between key frames.
const FROZEN_AFTER: Duration = Duration::from_secs(5);
/// The pause before a lost source is opened again.
const RETRY: Duration = Duration::from_secs(1);
/// The frame rate is averaged over this long.
const RATE_SPAN: Duration = Duration::from_secs(3);

/// The newest frame of a source. Files play at their own pace; live sources reconnect by themselves.
///
/// No method waits for the source, and neither does dropping the feed. A live frame's time counts from
/// [`Feed::start`], and runs on through any gap.
#[derive(Debug)]
pub struct Feed {
    shared: Arc<SharedSlot>,
    live: bool,
}

#[derive(Debug, Default)]
struct SharedSlot {
    slot: Mutex<Slot>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Slot {
    newest: Option<Frame>,
    unread: bool,
    arrivals: VecDeque<Instant>,
    status: FeedStatus,
    failure: Option<SourceError>,
    wishes: LockWishes,
    abandoned: bool,
}

impl Feed {
    /// Starts reading. Failures show in [`Self::status`].
    pub fn start(spec: SourceSpec) -> Self {
        let feed = Self { shared: Arc::default(), live: spec.is_live() };
        let reader = FeedThread { spec, shared: Arc::clone(&feed.shared), started: Instant::now() };
        if let Err(cause) = thread::Builder::new().name("feed".to_owned()).spawn(|| reader.run()) {
            feed.shared.slot().status.state = FeedState::Failed(format!("{cause}; close some other programs"));
        }
        feed
    }

    /// A feed of a source that is not to be opened, for this reason.
    pub fn failed(reason: String) -> Self {
        let feed = Self { shared: Arc::default(), live: false };
        feed.shared.slot().status.state = FeedState::Failed(reason);
        feed
    }

    /// The newest frame that has not been taken yet, waiting up to `timeout` for one.
    pub fn next(&self, timeout: Duration) -> Option<Frame> {
        let mut slot = self.shared.wait(timeout, |slot| slot.unread);
        std::mem::take(&mut slot.unread).then(|| slot.newest.clone()).flatten()
    }

    /// The newest frame, whether or not it has been taken.
    pub fn latest(&self) -> Option<Frame> {
        self.shared.slot().newest.clone()
    }

    /// How the source is doing.
    pub fn status(&self) -> FeedStatus {
        let slot = self.shared.slot();
        let mut status = slot.status.clone();
        if let (Some(&first), Some(&last)) = (slot.arrivals.front(), slot.arrivals.back()) {
            status.rate = (last > first).then(|| (slot.arrivals.len() - 1) as f64 / (last - first).as_secs_f64());
            if self.live && status.state == FeedState::Running && last.elapsed() > STALL {
                status.state = FeedState::Stalled;
            }
        }
        status
    }

    /// The error that the last attempt to read the source ended in, if it did.
    pub fn last_failure(&self) -> Option<SourceError> {
        self.shared.slot().failure.clone()
    }

    /// Holds a webcam's focus, exposure and colour, or lets them go. [`FeedStatus::locks`] says what it allowed.
    pub fn lock_controls(&self, locked: bool) {
        self.shared.slot().wishes.hold = locked;
    }

    /// Darkens a webcam whose exposure is held, a stop at a time, for as long as it is said to be overexposed.
    pub fn darken(&self, is_overexposed: bool) {
        self.shared.slot().wishes.darken = is_overexposed;
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.shared.slot().abandoned = true;
        self.shared.changed.notify_all();
    }
}

impl SharedSlot {
    fn slot(&self) -> MutexGuard<'_, Slot> {
        self.slot.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self, timeout: Duration, until: impl Fn(&Slot) -> bool) -> MutexGuard<'_, Slot> {
        let waited = self.changed.wait_timeout_while(self.slot(), timeout, |slot| !until(slot));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Sleeps, and says whether the feed is still wanted.
    fn wanted_after(&self, pause: Duration) -> bool {
        !self.wait(pause, |slot| slot.abandoned).abandoned
    }
}

impl Slot {
    fn receive(&mut self, frame: Frame) {
        let now = Instant::now();
        self.arrivals.push_back(now);
        while self.arrivals.len() > 2 && self.arrivals.front().is_some_and(|&first| now - first > RATE_SPAN) {
            self.arrivals.pop_front();
        }
        self.status.state = FeedState::Running;
        self.status.size = Some(frame.size());
        self.status.skipped += u64::from(self.unread);
        self.newest = Some(frame);
        self.unread = true;
    }
}

/// The thread's side of a feed.
struct FeedThread {
    spec: SourceSpec,
    shared: Arc<SharedSlot>,
    started: Instant,
}

impl FeedThread {
    fn run(mut self) {
        loop {
            let outcome = self.play();
            let state = match &outcome {
                Err(error @ SourceError::NoFfmpeg(_)) => FeedState::Failed(error.to_string()),
                Err(error) if self.spec.is_live() => FeedState::Reconnecting(error.to_string()),
                Ok(()) if self.spec.is_live() => FeedState::Reconnecting(format!("{} has stopped", self.spec.name())),
                Err(error) => FeedState::Failed(error.to_string()),
                Ok(()) => FeedState::Ended,
            };
            let again = matches!(state, FeedState::Reconnecting(_));
            let mut slot = self.shared.slot();
            slot.status.breaks += u64::from(again && slot.status.state == FeedState::Running);
            slot.status.state = state;
            slot.status.is_frozen = false;
            slot.failure = outcome.err();
            slot.arrivals.clear();
            drop(slot);
            if !again || !self.shared.wanted_after(RETRY) {
                return;
            }
        }
    }

    /// Opens the source and passes on its frames until it ends or the feed is dropped.
    fn play(&mut self) -> Result<(), SourceError> {
        let mut source = Source::open(&self.spec)?;
        let damaged_before = self.shared.slot().status.damaged;
        let (mut first_frame, mut last_change) = (None, None);
        while let Some(frame) = self.next_frame(&mut source)? {
            let (frame, early) = if self.spec.is_live() {
                (frame.at(self.started.elapsed()), Duration::ZERO)
            } else {
                let early = frame.time().saturating_sub(first_frame.get_or_insert_with(Instant::now).elapsed());
                (frame, early)
            };
            if !self.shared.wanted_after(early) {
                break;
            }
            let is_frozen = self.spec.is_live() && unchanged_for(&mut last_change, &frame) >= FROZEN_AFTER;
            let wishes = self.shared.slot().wishes;
            let describe = match &mut source.0 {
                Backend::Webcam(webcam) => {
                    // From now on wait for this very camera and this mode, whichever takes its number.
                    self.spec = webcam.spec();
                    Some(webcam.adjust(wishes, &frame))
                }
                _ => None,
            };
            let mut slot = self.shared.slot();
            slot.receive(frame);
            slot.status.is_frozen = is_frozen;
            slot.status.damaged = damaged_before + source.damaged();
            if let Some(describe) = describe {
                describe(&mut slot.status);
            }
            self.shared.changed.notify_all();
        }
        Ok(())
    }

    /// A webcam is let go of as soon as the feed is dropped, since its next owner may be waiting.
    fn next_frame(&self, source: &mut Source) -> Result<Option<Frame>, SourceError> {
        let Backend::Webcam(webcam) = &mut source.0 else { return source.next_frame() };
        while self.shared.wanted_after(Duration::ZERO) {
            if let Some(frame) = webcam.poll()? {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }
}

/// How long the picture has been exactly `frame`. `last_change` keeps the first of the frames that are alike.
fn unchanged_for(last_change: &mut Option<Frame>, frame: &Frame) -> Duration {
    last_change.take_if(|last| last.luma() != frame.luma());
    frame.time().saturating_sub(last_change.get_or_insert_with(|| frame.clone()).time())
}
