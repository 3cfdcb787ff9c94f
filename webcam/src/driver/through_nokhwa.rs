//! The calls to nokhwa that can be trusted. Its controls are never touched: they panic, abort or do nothing.

use std::sync::mpsc;

use calibration::PictureSize;
use nokhwa::Camera;
use nokhwa::utils::{ApiBackend, CameraFormat, CameraIndex, FrameFormat, RequestedFormat, RequestedFormatType};

use super::FrameSink;
use crate::protocol::Listed;
use crate::{Buffer, CameraMode, Fault, Layout, PixelFormat};

const FORMATS: [(PixelFormat, FrameFormat); 6] = [
    (PixelFormat::Mjpeg, FrameFormat::MJPEG),
    (PixelFormat::Yuyv, FrameFormat::YUYV),
    (PixelFormat::Nv12, FrameFormat::NV12),
    (PixelFormat::Grey, FrameFormat::GRAY),
    (PixelFormat::Rgb, FrameFormat::RAWRGB),
    (PixelFormat::Bgr, FrameFormat::RAWBGR),
];

/// Every video device. On macOS it first waits for the player to allow the camera, or to refuse.
pub(super) fn list() -> Result<Vec<Listed>, Fault> {
    let (answer, answered) = mpsc::channel();
    nokhwa::nokhwa_initialize(move |granted| _ = answer.send(granted));
    if answered.recv() != Ok(true) {
        return Err(Fault::Forbidden);
    }
    let listed = |info: nokhwa::utils::CameraInfo| {
        Some(Listed { index: info.index().as_index().ok()?, name: info.human_name(), unique: info.misc() })
    };
    Ok(nokhwa::query(ApiBackend::Auto).map_err(Fault::worded)?.into_iter().filter_map(listed).collect())
}

/// Each format is asked for by itself, since nokhwa's own list stops after two.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(super) fn modes(camera: &Listed) -> Result<Vec<CameraMode>, Fault> {
    let (mut camera, mut modes) = (open(camera, RequestedFormatType::None)?, Vec::new());
    for (format, own_name) in FORMATS {
        for (size, rates) in camera.compatible_list_by_resolution(own_name).map_err(Fault::worded)? {
            let size = PictureSize::new(size.width(), size.height());
            modes.extend(rates.into_iter().map(|fps| CameraMode { size, format, fps: f64::from(fps).into() }));
        }
    }
    Ok(modes)
}

/// Goes round `Camera::new`, which sets a format, and so fails on built-in cameras and aborts on many others.
///
/// Only each format's highest rate is a mode, since nokhwa starts it at that whatever is asked.
#[cfg(target_os = "macos")]
pub(super) fn modes(camera: &Listed) -> Result<Vec<CameraMode>, Fault> {
    let device = nokhwa_bindings_macos::AVCaptureDevice::new(&index(camera)).map_err(Fault::worded)?;
    let mode = |own: nokhwa_bindings_macos::AVCaptureDeviceFormat| {
        let size = PictureSize::new(own.resolution.width.try_into().ok()?, own.resolution.height.try_into().ok()?);
        Some(CameraMode { size, format: our_format(own.fourcc)?, fps: own.fps_list.last()?.floor().into() })
    };
    Ok(device.supported_formats_raw().map_err(Fault::worded)?.into_iter().filter_map(mode).collect())
}

pub(super) fn stream(camera: &Listed, mode: CameraMode, sink: FrameSink<'_>) -> Result<(), Fault> {
    let format = FORMATS.iter().find(|pair| pair.0 == mode.format).ok_or(Fault::NoModes)?.1;
    let fps = mode.fps.whole().ok_or(Fault::NoModes)?;
    let wanted = CameraFormat::new_from(mode.size.width, mode.size.height, format, fps);
    let mut camera = open(camera, RequestedFormatType::Exact(wanted))?;
    camera.open_stream().map_err(Fault::worded)?;
    loop {
        // Unlike `frame_raw`, this empties the queue on macOS, which would otherwise grow without end.
        let frame = camera.frame().map_err(Fault::worded)?;
        let size = PictureSize::new(frame.resolution().width(), frame.resolution().height());
        let format = our_format(frame.source_frame_format()).unwrap_or(mode.format);
        // Windows gives each frame its own buffer, and lays out RGB as in a bitmap file.
        let is_bottom_up = cfg!(windows) && matches!(format, PixelFormat::Rgb | PixelFormat::Bgr);
        let layout = Layout { is_bottom_up, is_trimmed: cfg!(windows), ..Layout::plain(size, format) };
        if !sink(Buffer { layout, bytes: frame.buffer().to_vec() }) {
            return Ok(());
        }
    }
}

fn open(camera: &Listed, wanted: RequestedFormatType) -> Result<Camera, Fault> {
    Camera::new(index(camera), RequestedFormat::with_formats(wanted, &FORMATS.map(|pair| pair.1)))
        .map_err(Fault::worded)
}

/// By the system's own name where there is one, since numbers change as cameras come and go.
fn index(camera: &Listed) -> CameraIndex {
    if camera.unique.is_empty() { CameraIndex::Index(camera.index) } else { CameraIndex::String(camera.unique.clone()) }
}

fn our_format(format: FrameFormat) -> Option<PixelFormat> {
    FORMATS.iter().find(|pair| pair.1 == format).map(|pair| pair.0)
}
