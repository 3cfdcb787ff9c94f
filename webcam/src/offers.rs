//! The modes that a camera offers, and the ways in which each can be had.

use std::time::Duration;

use serde::Serialize;
use system::System;

use crate::child::Child;
use crate::device::Device;
use crate::protocol::{Reply, Request, Way};
use crate::{CameraChoice, CameraId, CameraMode, Error, Fault, PixelFormat, ffmpeg};

/// How long a driver may take to open a camera and answer.
pub(crate) const ANSWER_PATIENCE: Duration = Duration::from_secs(10);

/// A connected webcam.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CameraInfo {
    /// The N of `camera:N`, for now.
    pub index: u32,
    /// What tells it from other cameras, today and next week.
    pub id: CameraId,
    /// Its maker's name for it.
    pub name: String,
    /// Its modes, best first.
    pub modes: Vec<CameraMode>,
    /// Why it cannot be used now, and the remedy.
    pub problem: Option<String>,
}

impl CameraInfo {
    /// The connected webcam that `choice` means.
    pub fn find(choice: &CameraChoice) -> Result<Self, Error> {
        let device = Device::find(choice)?;
        Self::of(&device).ok_or_else(|| device.error(Fault::NoModes))
    }

    /// The choice that means this camera, whatever its number.
    pub fn choice(&self) -> CameraChoice {
        CameraChoice::Id(self.id.clone())
    }

    /// Whether `choice` means this camera now.
    pub fn is(&self, choice: &CameraChoice) -> bool {
        [self.choice(), CameraChoice::Index(self.index)].contains(choice)
    }

    /// The mode for a thumbnail.
    pub fn preview_mode(&self) -> Option<CameraMode> {
        self.modes.iter().copied().min_by_key(CameraMode::preview_rank)
    }

    /// None for a device that is no camera, such as a webcam's metadata channel.
    fn of(device: &Device) -> Option<Self> {
        let (modes, problem) = match offers(device) {
            Ok(offers) if offers.is_empty() => return None,
            Ok(offers) => (offers.iter().map(|offer| offer.mode).collect(), None),
            Err(fault) => (Vec::new(), Some(device.error(fault).to_string())),
        };
        Some(Self { index: device.index, id: device.id.clone(), name: device.name.clone(), modes, problem })
    }
}

/// The connected webcams. It takes a moment, so keep it off a window's thread.
pub fn webcams() -> Result<Vec<CameraInfo>, Error> {
    Ok(Device::all()?.iter().filter_map(CameraInfo::of).collect())
}

/// A mode, and the ways to it in the order in which they are tried.
#[derive(Debug, PartialEq)]
pub(crate) struct Offer {
    pub(crate) mode: CameraMode,
    pub(crate) ways: &'static [Way],
}

/// The camera's modes, best first.
pub(crate) fn offers(device: &Device) -> Result<Vec<Offer>, Fault> {
    let own = match device.listed.clone().map(|listed| Child::ask(Request::Modes(listed), ANSWER_PATIENCE)) {
        Some(Ok(Reply::Modes(modes))) => Ok(modes),
        Some(Err(fault)) if fault.is_final() || System::HERE == System::Linux => return Err(fault),
        Some(Err(fault)) => Err(fault),
        Some(Ok(_)) | None => Err(Fault::NoModes),
    };
    let through_ffmpeg = device.input.as_ref().map(ffmpeg::modes).unwrap_or_default();
    match own {
        Err(_) if system::ffmpeg::command().is_err() => Err(Fault::NeedsFfmpeg),
        Err(fault) if through_ffmpeg.is_empty() => Err(fault),
        own => Ok(merged(System::HERE, &own.unwrap_or_default(), &through_ffmpeg)),
    }
}

fn merged(system: System, own: &[CameraMode], through_ffmpeg: &[CameraMode]) -> Vec<Offer> {
    let own = own.iter().map(|&mode| Offer { mode, ways: ways(system, mode) });
    let others = through_ffmpeg.iter().map(|&mode| Offer { mode, ways: &[Way::Ffmpeg] });
    let mut offers: Vec<Offer> = own.chain(others).filter(|offer| offer.mode.fps.per_second() > 0.0).collect();
    offers.sort_by_key(|offer| offer.mode.rank());
    offers.dedup_by_key(|offer| offer.mode);
    offers
}

fn ways(system: System, mode: CameraMode) -> &'static [Way] {
    match (system, mode.format) {
        (System::Mac | System::Windows, _) => &[Way::Nokhwa, Way::Ffmpeg],
        (System::Linux, PixelFormat::H264) => &[Way::Ffmpeg],
        // nokhwa knows neither format here, and cannot read back a rate that has a fraction.
        (System::Linux, PixelFormat::I420 | PixelFormat::Grey) => &[Way::V4l2],
        (System::Linux, _) if mode.fps.whole().is_none() => &[Way::V4l2],
        (System::Linux, _) => &[Way::Nokhwa, Way::V4l2],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PixelFormat::Mjpeg;
    use crate::mode::mode;

    #[test]
    fn a_fractional_mode_that_nokhwa_hides_on_windows_is_had_through_ffmpeg() {
        let [small, large] = [mode(640, 480, Mjpeg, 30.0), mode(1920, 1080, Mjpeg, 29.97)];
        assert_eq!(
            merged(System::Windows, &[small], &[small, large]),
            [Offer { mode: large, ways: &[Way::Ffmpeg] }, Offer { mode: small, ways: &[Way::Nokhwa, Way::Ffmpeg] }]
        );
    }
}
