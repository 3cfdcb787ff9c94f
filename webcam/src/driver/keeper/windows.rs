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
use crate::protocol::{Automatic, Listed};

/// A control's level, and whether it is automatic or manual. Both interfaces have the same numbers for that.
#[derive(Clone, Copy, Default)]
struct Setting {
    level: i32,
    flags: i32,
}

pub(super) struct WindowsControls {
    path: HSTRING,
    /// Opened at the first hold, when the stream is running already and cannot be kept from its camera.
    source: Option<IMFMediaSource>,
    found: Vec<(Automatic, Setting)>,
}

impl WindowsControls {
    pub(super) fn new(camera: &Listed) -> Self {
        Self { path: camera.unique.as_str().into(), source: None, found: Vec::new() }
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

    fn get(&mut self, automatic: Automatic) -> Result<Setting> {
        let (source, mut setting) = (self.source()?, Setting::default());
        let Setting { level, flags } = &mut setting;
        // SAFETY: both pointers are to fields of `setting`, which outlives the call.
        unsafe {
            match automatic {
                Automatic::Colour => source.cast::<IAMVideoProcAmp>()?.Get(property(automatic), level, flags)?,
                _ => source.cast::<IAMCameraControl>()?.Get(property(automatic), level, flags)?,
            }
        }
        Ok(setting)
    }

    fn set(&mut self, automatic: Automatic, Setting { level, flags }: Setting) -> Result<()> {
        let source = self.source()?;
        // SAFETY: these take only numbers, and refuse those that are out of range.
        unsafe {
            match automatic {
                Automatic::Colour => source.cast::<IAMVideoProcAmp>()?.Set(property(automatic), level, flags),
                _ => source.cast::<IAMCameraControl>()?.Set(property(automatic), level, flags),
            }
        }
    }
}

impl Controls for WindowsControls {
    fn hold(&mut self, automatic: Automatic) -> bool {
        let Ok(found) = self.get(automatic) else { return false };
        self.found.push((automatic, found));
        self.set(automatic, Setting { flags: CameraControl_Flags_Manual.0, ..found }).is_ok()
    }

    fn let_go(&mut self, automatic: Automatic) {
        if let Some(index) = self.found.iter().position(|found| found.0 == automatic) {
            let (_, found) = self.found.remove(index);
            let _ = self.set(automatic, found);
        }
    }

    /// The level is the time's logarithm to base 2.
    fn darken(&mut self) -> bool {
        let Ok(now) = self.get(Automatic::Exposure) else { return false };
        self.set(Automatic::Exposure, Setting { level: now.level - 1, ..now }).is_ok()
    }
}

fn property(automatic: Automatic) -> i32 {
    match automatic {
        Automatic::Focus => CameraControl_Focus.0,
        Automatic::Exposure => CameraControl_Exposure.0,
        Automatic::Colour => VideoProcAmp_WhiteBalance.0,
    }
}
