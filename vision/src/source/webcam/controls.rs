//! Holding a webcam's focus and exposure still.

use nokhwa::Camera;
use nokhwa::utils::{ControlValueSetter, KnownCameraControl};

/// Which automatic controls are being held. Only Linux lets them be switched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locks {
    /// Autofocus is off, so the picture does not zoom as it hunts.
    pub focus: bool,
    /// Automatic exposure is off, so a sleeve does not change the picture's brightness.
    pub exposure: bool,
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
}

impl HeldControls {
    pub(super) fn new(camera: &mut Camera) -> Self {
        Self { focus: FOCUS.hold(camera), exposure: EXPOSURE.hold(camera) }
    }

    pub(super) fn locks(&self) -> Locks {
        Locks { focus: self.focus.is_some(), exposure: self.exposure.is_some() }
    }

    pub(super) fn release(self, camera: &mut Camera) {
        for (control, found) in [(FOCUS, self.focus), (EXPOSURE, self.exposure)] {
            // An unplugged camera has forgotten its settings anyway.
            let _ = found.map(|found| camera.set_camera_control(KnownCameraControl::Other(control.switch), found));
        }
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
