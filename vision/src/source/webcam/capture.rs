//! The thread that reads a webcam. nokhwa's camera cannot leave its thread, and a read may never return.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nokhwa::Camera;

use super::controls::{HeldControls, Locks};
use super::device::{Device, mode_of};
use super::mode::CameraMode;
use super::raw;
use crate::{Frame, SourceError};

/// A mode is given up after this many bad frames in a row.
const MAX_BAD_FRAMES: u32 = 30;
/// Automatic focus and exposure need this long after the start before they are worth holding.
const SETTLING: Duration = Duration::from_millis(1500);

/// What the thread and its handle share.
#[derive(Default)]
pub(super) struct Mailbox {
    latest: Mutex<Latest>,
    arrived: Condvar,
    pub(super) damaged: AtomicU64,
    pub(super) lock_controls: AtomicBool,
    pub(super) darken: AtomicBool,
    pub(super) abandoned: AtomicBool,
}

#[derive(Default)]
pub(super) struct Latest {
    /// The newest frame that has not been taken, or why there will be no more.
    pub(super) frame: Option<Result<Frame, SourceError>>,
    pub(super) mode: Option<CameraMode>,
    pub(super) locks: Locks,
}

impl Mailbox {
    pub(super) fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn take(&self, timeout: Duration) -> Option<Result<Frame, SourceError>> {
        let waited = self.arrived.wait_timeout_while(self.latest(), timeout, |latest| latest.frame.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.frame.take()
    }

    fn send(&self, latest: Latest) {
        *self.latest() = latest;
        self.arrived.notify_all();
    }
}

/// Why a mode was left.
enum Stop {
    /// Another mode may work.
    Mode(SourceError),
    /// The camera has gone.
    Camera(SourceError),
}

pub(super) struct CaptureThread {
    pub(super) device: Device,
    pub(super) mailbox: Arc<Mailbox>,
    pub(super) started: Instant,
}

impl CaptureThread {
    /// Sends frames until they are no longer wanted, or an error.
    pub(super) fn run(self) {
        if let Err(error) = self.try_modes() {
            self.mailbox.send(Latest { frame: Some(Err(error)), ..Latest::default() });
        }
    }

    fn try_modes(&self) -> Result<(), SourceError> {
        let mut modes = self.device.modes()?;
        let mut first_failure = None;
        while let Some(&mode) = modes.first() {
            match self.stream(mode) {
                Ok(()) => return Ok(()),
                Err(Stop::Camera(error)) => return Err(error),
                Err(Stop::Mode(error)) => _ = first_failure.get_or_insert(error),
            }
            modes.retain(|other| (other.size, other.format) != (mode.size, mode.format));
        }
        let no_mode = || self.device.error("offers no video", "choose one that `brikscope cameras` lists");
        Err(first_failure.unwrap_or_else(no_mode))
    }

    fn stream(&self, mode: CameraMode) -> Result<(), Stop> {
        let mut camera = self.device.start(mode).map_err(Stop::Mode)?;
        let mut held = None;
        let mode = mode_of(camera.camera_format()).unwrap_or(mode);
        let outcome = self.read(&mut camera, mode, &mut held);
        if let Some(held) = held {
            held.release(&mut camera);
        }
        outcome
    }

    fn read(&self, camera: &mut Camera, mode: CameraMode, held: &mut Option<HeldControls>) -> Result<(), Stop> {
        let (opened, mut bad_run, mut proven) = (Instant::now(), 0, false);
        while !self.mailbox.abandoned.load(Ordering::Relaxed) {
            // Unlike `frame_raw`, this empties the queue on macOS, which would otherwise grow without end.
            let buffer = camera.frame().map_err(|cause| {
                let error =
                    self.device.error(format!("cannot be read ({cause})"), "check its cable, or try another socket");
                // A mode that needs more than the USB bus has left fails at its first frame.
                if proven { Stop::Camera(error) } else { Stop::Mode(error) }
            })?;
            let time = self.started.elapsed();
            match raw::decode(mode.format, mode.size, buffer.buffer()) {
                Ok(pixels) => {
                    bad_run = 0;
                    proven = true;
                    let locks = held.as_ref().map(HeldControls::locks).unwrap_or_default();
                    self.mailbox.send(Latest { frame: Some(Ok(Frame::new(pixels, time))), mode: Some(mode), locks });
                }
                Err(mismatch) if bad_run >= MAX_BAD_FRAMES => {
                    let cause = format!("sends frames that do not fit its mode, {mode}: {mismatch}");
                    let error = self.device.error(cause, "try another socket or another camera");
                    // Once a mode has worked, a lens and a pose may depend on its size.
                    return Err(if proven { Stop::Camera(error) } else { Stop::Mode(error) });
                }
                Err(_) => {
                    bad_run += 1;
                    self.mailbox.damaged.fetch_add(1, Ordering::Relaxed);
                }
            }
            self.adjust(camera, held, opened.elapsed() > SETTLING);
        }
        Ok(())
    }

    fn adjust(&self, camera: &mut Camera, held: &mut Option<HeldControls>, settled: bool) {
        match (self.mailbox.lock_controls.load(Ordering::Relaxed), held.take()) {
            (true, None) if settled => *held = Some(HeldControls::new(camera)),
            (false, Some(old)) => old.release(camera),
            (_, unchanged) => *held = unchanged,
        }
        if let (Some(held), true) = (held, self.mailbox.darken.load(Ordering::Relaxed)) {
            held.darken(camera);
        }
    }
}
