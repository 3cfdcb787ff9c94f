//! Finding webcams and telling them apart, without disturbing any.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, MutexGuard, Once, PoisonError, mpsc};
use std::time::Duration;

use calibration::PictureSize;
use nokhwa::Camera;
use nokhwa::utils::{ApiBackend, CameraFormat, CameraIndex, FrameFormat, RequestedFormat, RequestedFormatType};

use super::mode::{CameraMode, PixelFormat, ranked};
use crate::{CameraChoice, CameraId, SourceError, SourceSpec};

const FORMATS: [(PixelFormat, FrameFormat); 6] = [
    (PixelFormat::Mjpeg, FrameFormat::MJPEG),
    (PixelFormat::Yuyv, FrameFormat::YUYV),
    (PixelFormat::Nv12, FrameFormat::NV12),
    (PixelFormat::Grey, FrameFormat::GRAY),
    (PixelFormat::Rgb, FrameFormat::RAWRGB),
    (PixelFormat::Bgr, FrameFormat::RAWBGR),
];
/// How long macOS may take to ask the user for the camera.
const PERMISSION_WAIT: Duration = Duration::from_secs(60);

/// The modes of the cameras seen so far. Asking again would change the mode of one that is running.
static MODES: Mutex<BTreeMap<CameraId, Vec<CameraMode>>> = Mutex::new(BTreeMap::new());

/// A connected camera, or another video device.
#[derive(Clone, Debug)]
pub(super) struct Device {
    pub(super) index: u32,
    pub(super) id: CameraId,
    pub(super) name: String,
}

impl Device {
    /// Every video device, by number.
    pub(super) fn all() -> Result<Vec<Self>, SourceError> {
        static PERMISSION: Once = Once::new();
        PERMISSION.call_once(|| {
            let (answer, answered) = mpsc::channel();
            nokhwa::nokhwa_initialize(move |granted| _ = answer.send(granted));
            // The answer is asked for again below, since the user may give it later.
            let _ = answered.recv_timeout(PERMISSION_WAIT);
        });
        Self::from_listing(nokhwa::query(ApiBackend::Auto), nokhwa::nokhwa_check())
    }

    /// Where camera access is not `permitted`, the system gives an empty list and no error.
    fn from_listing(
        listing: Result<Vec<nokhwa::utils::CameraInfo>, nokhwa::NokhwaError>,
        permitted: bool,
    ) -> Result<Vec<Self>, SourceError> {
        let listed = listing.map_err(|cause| SourceError::NoCameraList { cause: cause.to_string() })?;
        if listed.is_empty() && !permitted {
            return Err(SourceError::NoCameraList { cause: "camera access is not allowed".to_owned() });
        }
        let mut devices: Vec<Self> = listed.iter().filter_map(Self::listed).collect();
        devices.sort_by_key(|device| device.index);
        Ok(devices)
    }

    pub(super) fn find(choice: &CameraChoice) -> Result<Self, SourceError> {
        let chosen = |device: &Self| match choice {
            CameraChoice::Index(index) => device.index == *index,
            CameraChoice::Id(id) => device.id == *id,
        };
        // The list of devices may be closed to us while a device itself is not.
        let unlisted = || match *choice {
            CameraChoice::Index(index) if cfg!(target_os = "linux") => {
                fs::File::open(format!("/dev/video{index}")).ok().map(|_| Self::new(index, "Camera", ""))
            }
            _ => None,
        };
        let found = match Self::all() {
            Ok(devices) => devices.into_iter().find(chosen).or_else(unlisted),
            Err(error) => Some(unlisted().ok_or(error)?),
        };
        found.ok_or_else(|| SourceError::NoCamera { name: SourceSpec::Camera(choice.clone()).name() })
    }

    fn listed(info: &nokhwa::utils::CameraInfo) -> Option<Self> {
        Some(Self::new(info.index().as_index().ok()?, &info.human_name(), &info.misc()))
    }

    /// Windows and macOS give a `unique` text of their own; on Linux it is empty.
    fn new(index: u32, name: &str, unique: &str) -> Self {
        let name = name.trim().to_owned();
        let unique = Some(unique.to_owned()).filter(|unique| !unique.is_empty());
        let unique = unique.or_else(|| usb_identity(index)).unwrap_or_else(|| format!("number {index}"));
        Self { index, id: CameraId::new(&name, &unique), name }
    }

    /// The camera's modes, best first. A device that is no camera, such as a webcam's metadata channel, has none.
    pub(super) fn modes(&self) -> Result<Vec<CameraMode>, SourceError> {
        if let Some(modes) = known_modes().get(&self.id) {
            return Ok(modes.clone());
        }
        let formats = match self.request(RequestedFormatType::None).and_then(|mut it| offered(&mut it)) {
            Ok(formats) => formats,
            // nokhwa's spelling of "no format suits".
            Err(cause) if cause.to_string().contains("Failed to Fufill") => Vec::new(),
            Err(cause) => return Err(self.refused(&cause)),
        };
        let modes = ranked(formats.into_iter().filter_map(mode_of).collect());
        known_modes().insert(self.id.clone(), modes.clone());
        Ok(modes)
    }

    /// Starts the camera in one of its modes.
    pub(super) fn start(&self, mode: CameraMode) -> Result<Camera, SourceError> {
        let format = FORMATS.iter().find(|pair| pair.0 == mode.format).map_or(FrameFormat::MJPEG, |pair| pair.1);
        let wanted = CameraFormat::new_from(mode.size.width, mode.size.height, format, mode.fps);
        let mut camera = self.request(RequestedFormatType::Exact(wanted)).map_err(|cause| self.refused(&cause))?;
        camera.open_stream().map_err(|cause| self.refused(&cause))?;
        Ok(camera)
    }

    pub(super) fn error(&self, cause: impl Into<String>, remedy: &'static str) -> SourceError {
        SourceError::Camera { name: format!("camera:{} ({})", self.index, self.name), cause: cause.into(), remedy }
    }

    fn request(&self, wanted: RequestedFormatType) -> Result<Camera, nokhwa::NokhwaError> {
        let formats = FORMATS.map(|pair| pair.1);
        let open = || Camera::new(CameraIndex::Index(self.index), RequestedFormat::with_formats(wanted, &formats));
        // A change of size resets the rate, which nokhwa sets only if it was wrong beforehand.
        open().or_else(|_| open())
    }

    /// nokhwa passes on the system's errors only as text.
    fn refused(&self, cause: &nokhwa::NokhwaError) -> SourceError {
        match cause.to_string() {
            text if text.contains("(os error 16)") => self.error("is busy", "close the program that is using it"),
            text if text.contains("(os error 13)") => {
                self.error("may not be used by you", "run `sudo usermod -aG video $USER` and log in again")
            }
            text if text.contains("Framerate not whole") => self.error(
                "is set to a fractional frame rate",
                "choose a whole one in its own settings, or with `v4l2-ctl --set-parm 30`",
            ),
            text => self.error(
                format!("cannot be opened ({text})"),
                "close other programs that use it, allow camera access in the system's settings, or plug it in again",
            ),
        }
    }
}

fn offered(camera: &mut Camera) -> Result<Vec<CameraFormat>, nokhwa::NokhwaError> {
    if !cfg!(target_os = "macos") {
        return camera.compatible_camera_formats();
    }
    // Here nokhwa lists the modes of every format but the one asked for. The system converts them all to YUYV.
    let mut formats = Vec::new();
    for asked in [FrameFormat::GRAY, FrameFormat::YUYV] {
        for (size, rates) in camera.compatible_list_by_resolution(asked)? {
            formats.extend(rates.into_iter().map(|rate| CameraFormat::new(size, FrameFormat::YUYV, rate)));
        }
    }
    Ok(formats)
}

/// The mode that a camera says it is in.
pub(super) fn mode_of(format: CameraFormat) -> Option<CameraMode> {
    Some(CameraMode {
        size: PictureSize { width: format.width(), height: format.height() },
        format: FORMATS.iter().find(|pair| pair.1 == format.format())?.0,
        fps: format.frame_rate(),
    })
}

fn known_modes() -> MutexGuard<'static, BTreeMap<CameraId, Vec<CameraMode>>> {
    MODES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A USB camera's serial number or else its socket, and which of its channels this is, as Linux gives them.
fn usb_identity(index: u32) -> Option<String> {
    let read = |file: &str| {
        let text = fs::read_to_string(format!("/sys/class/video4linux/video{index}/{file}")).ok()?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    };
    // Cheap cameras all leave the factory with one serial number, such as 0001 or SN0001.
    let serial = read("device/../serial").filter(|serial| serial.len() >= 8 && !serial.contains("0000"));
    let socket = || Some(format!("USB socket {}-{}", read("device/../busnum")?, read("device/../devpath")?));
    let device = serial.map(|serial| format!("serial {serial}")).or_else(socket)?;
    let channel = [read("device/bInterfaceNumber"), read("index")].map(|number| number?.parse().ok());
    Some(match channel.map(Option::unwrap_or_default) {
        [0_u32, 0] => device,
        [interface, node] => format!("{device}, channel {interface}.{node}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_that_fails_is_not_an_empty_one() {
        let failure = Err(nokhwa::NokhwaError::GeneralError("the service has stopped".to_owned()));
        assert!(Device::from_listing(failure, true).unwrap_err().to_string().contains("the service has stopped"));
        assert!(Device::from_listing(Ok(Vec::new()), false).unwrap_err().to_string().contains("not allowed"));
        assert!(Device::from_listing(Ok(Vec::new()), true).unwrap().is_empty());
    }
}
