//! A camera's controls on Windows. nokhwa cannot switch one to manual, and no crate wraps these few calls safely.
#![expect(unsafe_code, reason = "COM calls, each with pointers only to values on this stack")]

use windows::Win32::Media::DirectShow::{
    CameraControl_Exposure, CameraControl_Flags_Manual, CameraControl_Focus, IAMCameraControl, IAMVideoProcAmp,
    VideoProcAmp_WhiteBalance,
};
use windows::Win32::Media::MediaFoundation::{
    IMFMediaSource, MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE, MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE_VIDCAP_GUID,
    MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE_VIDCAP_SYMBOLIC_LINK, MF_VERSION, MFCreateAttributes, MFCreateDeviceSource,
    MFSTARTUP_NOSOCKET, MFStartup,
};
use windows::Win32::System::Com::{COINIT_MULTITHREADED, CoInitializeEx};
use windows::core::{Error, HSTRING, Interface, Result};

use super::Controls;
use crate::protocol::{Automatic, Change, Listed, Setting};

/// A control's level, and whether it is automatic or manual. Both interfaces have the same numbers for that.
#[derive(Clone, Copy, Default)]
struct Property {
    level: i32,
    flags: i32,
}

pub(super) struct WindowsControls {
    path: HSTRING,
    /// Opened at the first hold, when the stream is running already and cannot be kept from its camera.
    source: Option<IMFMediaSource>,
}

impl WindowsControls {
    pub(super) fn new(camera: &Listed) -> Self {
        Self { path: camera.unique.as_str().into(), source: None }
    }

    fn source(&mut self) -> Result<&IMFMediaSource> {
        let source = match self.source.take() {
            Some(source) => source,
            // SAFETY: COM and Media Foundation are started on this thread before they are used.
            None => unsafe {
                CoInitializeEx(None, COINIT_MULTITHREADED).ok()?;
                MFStartup(MF_VERSION, MFSTARTUP_NOSOCKET)?;
                let mut attributes = None;
                MFCreateAttributes(&mut attributes, 2)?;
                let attributes = attributes.ok_or_else(Error::empty)?;
                attributes
                    .SetGUID(&MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE, &MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE_VIDCAP_GUID)?;
                attributes.SetString(&MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE_VIDCAP_SYMBOLIC_LINK, &self.path)?;
                MFCreateDeviceSource(&attributes)?
            },
        };
        Ok(self.source.insert(source))
    }

    fn get(&mut self, automatic: Automatic) -> Result<Property> {
        let (source, mut property) = (self.source()?, Property::default());
        let Property { level, flags } = &mut property;
        // SAFETY: both pointers are to fields of `property`, which outlives the call.
        unsafe {
            match automatic {
                Automatic::Colour => source.cast::<IAMVideoProcAmp>()?.Get(number(automatic), level, flags)?,
                _ => source.cast::<IAMCameraControl>()?.Get(number(automatic), level, flags)?,
            }
        }
        Ok(property)
    }

    fn set(&mut self, automatic: Automatic, Property { level, flags }: Property) -> Result<()> {
        let source = self.source()?;
        // SAFETY: these take only numbers, and refuse those that are out of range.
        unsafe {
            match automatic {
                Automatic::Colour => source.cast::<IAMVideoProcAmp>()?.Set(number(automatic), level, flags),
                _ => source.cast::<IAMCameraControl>()?.Set(number(automatic), level, flags),
            }
        }
    }
}

impl Controls for WindowsControls {
    fn hold(&mut self, automatic: Automatic) -> Vec<Setting> {
        let held = self.get(automatic).and_then(|found| {
            self.set(automatic, Property { flags: CameraControl_Flags_Manual.0, ..found })?;
            Ok([found.level, found.flags].map(i64::from))
        });
        held.into_iter().collect()
    }

    fn put_back(&mut self, Change { holds, found: [level, flags] }: Change) {
        let _ = self.set(holds, Property { level: level as i32, flags: flags as i32 });
    }

    /// The level is the time's logarithm to base 2.
    fn darken(&mut self) -> bool {
        let Ok(now) = self.get(Automatic::Exposure) else { return false };
        self.set(Automatic::Exposure, Property { level: now.level - 1, ..now }).is_ok()
    }
}

fn number(automatic: Automatic) -> i32 {
    match automatic {
        Automatic::Focus => CameraControl_Focus.0,
        Automatic::Exposure => CameraControl_Exposure.0,
        Automatic::Colour => VideoProcAmp_WhiteBalance.0,
    }
}
