//! Webcams, through nokhwa.

mod capture;
mod controls;
mod device;
mod mode;
mod raw;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use self::capture::{CaptureThread, Mailbox};
pub use self::controls::{Locks, await_webcams};
use self::device::Device;
pub use self::mode::{CameraMode, PixelFormat};
use crate::{CameraChoice, CameraId, FeedStatus, Frame, SourceError, SourceSpec};

/// How long a camera may take over a frame. The first can take several seconds.
const FRAME_TIMEOUT: Duration = Duration::from_secs(10);

/// A connected webcam.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CameraInfo {
    /// The N of `camera:N`, for now.
    pub index: u32,
    /// What tells it from other cameras, today and next week.
    pub id: CameraId,
    /// Its maker's name for it.
    pub name: String,
    /// Its modes, in the order in which they are tried.
    pub modes: Vec<CameraMode>,
    /// Why it cannot be used now, and the remedy.
    pub problem: Option<String>,
}

impl CameraInfo {
    /// The source that means this camera, whatever its number.
    pub fn spec(&self) -> SourceSpec {
        SourceSpec::Camera(CameraChoice::Id(self.id.clone()))
    }
}

/// The connected webcams. The first call opens each for a moment, so keep it off a window's thread.
pub fn webcams() -> Result<Vec<CameraInfo>, SourceError> {
    let describe = |device: Device| {
        let (modes, problem) = match device.modes() {
            Ok(modes) if modes.is_empty() => return None,
            Ok(modes) => (modes, None),
            Err(problem) => (Vec::new(), Some(problem.to_string())),
        };
        Some(CameraInfo { index: device.index, id: device.id, name: device.name, modes, problem })
    };
    Ok(Device::all()?.into_iter().filter_map(describe).collect())
}

/// The handle of a capture thread. Dropping it asks the thread to end, and does not wait.
pub(super) struct Webcam {
    device: Device,
    mailbox: Arc<Mailbox>,
}

impl Webcam {
    pub(super) fn open(choice: &CameraChoice) -> Result<Self, SourceError> {
        let (device, mailbox) = (Device::find(choice)?, Arc::default());
        let capture = CaptureThread { device: device.clone(), mailbox: Arc::clone(&mailbox), started: Instant::now() };
        match thread::Builder::new().name("webcam".to_owned()).spawn(|| capture.run()) {
            Ok(_) => Ok(Self { device, mailbox }),
            Err(cause) => Err(device.error(format!("cannot be started ({cause})"), "close some other programs")),
        }
    }

    /// The newest frame that has not been taken yet.
    pub(super) fn next_frame(&self) -> Result<Frame, SourceError> {
        let silent = || Err(self.device.error("has stopped sending pictures", "unplug it and plug it in again"));
        self.mailbox.take(FRAME_TIMEOUT).unwrap_or_else(silent)
    }

    pub(super) fn id(&self) -> &CameraId {
        &self.device.id
    }

    pub(super) fn damaged(&self) -> u64 {
        self.mailbox.damaged.load(Ordering::Relaxed)
    }

    pub(super) fn lock_controls(&self, locked: bool) {
        self.mailbox.lock_controls.store(locked, Ordering::Relaxed);
    }

    pub(super) fn darken(&self, is_overexposed: bool) {
        self.mailbox.darken.store(is_overexposed, Ordering::Relaxed);
    }

    pub(super) fn describe(&self, status: &mut FeedStatus) {
        let latest = self.mailbox.latest();
        status.camera.get_or_insert_with(|| self.id().clone());
        status.mode = latest.mode;
        status.locks = latest.locks;
    }
}

impl Drop for Webcam {
    fn drop(&mut self) {
        self.mailbox.abandoned.store(true, Ordering::Relaxed);
    }
}
