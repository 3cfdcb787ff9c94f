//! Holding a webcam's focus and exposure still, darkening it, and leaving it as it was found.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use nokhwa::Camera;
use nokhwa::utils::{ControlValueSetter, KnownCameraControl};

/// The most stops by which a camera is darkened. Any more would lose the tags in the shade.
const MAX_STOPS: u8 = 3;
/// The time from one stop to the next. It must outlast the tracker's seeing that the last was enough.
const STOP_EVERY: Duration = Duration::from_secs(4);
/// The longest wait for cameras to be put back, since one that has stalled never will be.
const RELEASE_PATIENCE: Duration = Duration::from_secs(1);

/// How many cameras are held, and a signal that one no longer is.
static HELD: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

/// Waits until the webcams of dropped feeds are as they were found. Call it before the program ends.
pub fn await_webcams() {
    let held = HELD.0.lock().unwrap_or_else(PoisonError::into_inner);
    drop(HELD.1.wait_timeout_while(held, RELEASE_PATIENCE, |held| *held > 0));
}

/// Which automatic controls are being held. Only Linux lets them be switched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locks {
    /// Autofocus is off, so the picture does not zoom as it hunts.
    pub focus: bool,
    /// Automatic exposure is off, so a sleeve does not change the picture's brightness.
    pub exposure: bool,
    /// How many times the exposure has been halved since.
    pub stops_darker: u8,
}

/// A V4L2 control and its switch, by number: nokhwa's `Focus` and `Exposure` are other controls.
struct Control {
    switch: u128,
    manual: ControlValueSetter,
    level: u128,
}

const FOCUS: Control = Control { switch: 0x009a_090c, manual: ControlValueSetter::Boolean(false), level: 0x009a_090a };
const EXPOSURE: Control = Control { switch: 0x009a_0901, manual: ControlValueSetter::Integer(1), level: 0x009a_0902 };

/// The switches as they were found. A camera keeps its settings for the next program, so they must be put back.
pub(super) struct HeldControls {
    focus: Option<ControlValueSetter>,
    exposure: Option<ControlValueSetter>,
    darkened: Option<Darkened>,
}

/// An exposure that has been shortened.
#[derive(Clone, Copy)]
struct Darkened {
    /// What it was, in the camera's own units.
    found: i64,
    stops: u8,
    last_stop: Instant,
}

impl HeldControls {
    pub(super) fn new(camera: &mut Camera) -> Self {
        *HELD.0.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        Self { focus: FOCUS.hold(camera), exposure: EXPOSURE.hold(camera), darkened: None }
    }

    pub(super) fn locks(&self) -> Locks {
        let stops_darker = self.darkened.map_or(0, |darkened| darkened.stops);
        Locks { focus: self.focus.is_some(), exposure: self.exposure.is_some(), stops_darker }
    }

    /// Halves the exposure, if the camera allows it and the last halving has had time to tell.
    pub(super) fn darken(&mut self, camera: &mut Camera) {
        let level = KnownCameraControl::Other(EXPOSURE.level);
        let (found, stops) = match self.darkened {
            _ if self.exposure.is_none() => return,
            Some(Darkened { stops, last_stop, .. }) if stops >= MAX_STOPS || last_stop.elapsed() < STOP_EVERY => return,
            Some(Darkened { found, stops, .. }) => (found, stops + 1),
            None => match camera.camera_control(level).map(|control| control.value()) {
                Ok(ControlValueSetter::Integer(found)) => (found, 1),
                _ => return,
            },
        };
        let shorter = found >> stops;
        if shorter > 0 && camera.set_camera_control(level, ControlValueSetter::Integer(shorter)).is_ok() {
            self.darkened = Some(Darkened { found, stops, last_stop: Instant::now() });
        }
    }

    pub(super) fn release(self, camera: &mut Camera) {
        // An unplugged camera refuses all this, and has forgotten its settings anyway.
        if let Some(Darkened { found, .. }) = self.darkened {
            let _ = camera
                .set_camera_control(KnownCameraControl::Other(EXPOSURE.level), ControlValueSetter::Integer(found));
        }
        for (control, found) in [(FOCUS, self.focus), (EXPOSURE, self.exposure)] {
            let _ = found.map(|found| camera.set_camera_control(KnownCameraControl::Other(control.switch), found));
        }
        *HELD.0.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        HELD.1.notify_all();
    }
}

impl Control {
    /// Switches to manual at the present level, and returns the switch's old position.
    fn hold(&self, camera: &mut Camera) -> Option<ControlValueSetter> {
        let (switch, level) = (KnownCameraControl::Other(self.switch), KnownCameraControl::Other(self.level));
        let (found, present) = (camera.camera_control(switch).ok()?.value(), camera.camera_control(level));
        camera.set_camera_control(switch, self.manual.clone()).ok()?;
        // Some cameras jump to their last manual level; those that have no level stay where they are.
        let _ = present.map(|present| camera.set_camera_control(level, present.value()));
        Some(found)
    }
}
