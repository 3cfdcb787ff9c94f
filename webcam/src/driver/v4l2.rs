//! Linux's cameras with no nokhwa in between.

use calibration::PictureSize;
use v4l::buffer::{Flags, Type};
use v4l::format::Quantization;
use v4l::frameinterval::FrameIntervalEnum;
use v4l::framesize::FrameSizeEnum;
use v4l::io::traits::CaptureStream;
use v4l::prelude::{Device, MmapStream};
use v4l::video::Capture;
use v4l::video::capture::Parameters;
use v4l::{Format, FourCC, Fraction};

use super::FrameSink;
use crate::protocol::Listed;
use crate::{Buffer, CameraMode, Fault, FrameRate, Layout, PixelFormat};

const FORMATS: [(PixelFormat, &[u8; 4]); 8] = [
    (PixelFormat::Yuyv, b"YUYV"),
    (PixelFormat::Mjpeg, b"MJPG"),
    (PixelFormat::Nv12, b"NV12"),
    (PixelFormat::I420, b"YU12"),
    (PixelFormat::Rgb, b"RGB3"),
    (PixelFormat::Bgr, b"BGR3"),
    (PixelFormat::Grey, b"GREY"),
    (PixelFormat::H264, b"H264"),
];
/// What is asked of a device that takes any rate, or does not say, in frames a second.
const USUAL_RATE: f64 = 30.0;

pub(super) fn open(camera: &Listed) -> Result<Device, Fault> {
    Device::new(camera.index as usize).map_err(Fault::worded)
}

/// Asks without changing anything. A device that is no camera has no formats at all.
pub(super) fn modes(camera: &Listed) -> Result<Vec<CameraMode>, Fault> {
    let (device, mut modes) = (open(camera)?, Vec::new());
    let offered = device.enum_formats().unwrap_or_default();
    for (format, code) in FORMATS.map(|(format, code)| (format, FourCC::new(code))) {
        if !offered.iter().any(|description| description.fourcc == code) {
            continue;
        }
        for sizes in device.enum_framesizes(code).unwrap_or_default() {
            let size = match sizes.size {
                FrameSizeEnum::Discrete(size) => PictureSize::new(size.width, size.height),
                FrameSizeEnum::Stepwise(range) => PictureSize::new(range.max_width, range.max_height),
            };
            modes.extend(rates(&device, code, size).into_iter().map(|fps| CameraMode { size, format, fps }));
        }
    }
    if modes.is_empty() && !offered.is_empty() { Err(Fault::NoModes) } else { Ok(modes) }
}

fn rates(device: &Device, code: FourCC, size: PictureSize) -> Vec<FrameRate> {
    let per_second = |interval: Fraction| f64::from(interval.denominator) / f64::from(interval.numerator.max(1));
    let rate = |intervals: v4l::FrameInterval| match intervals.interval {
        FrameIntervalEnum::Discrete(interval) => per_second(interval).into(),
        FrameIntervalEnum::Stepwise(range) => USUAL_RATE.min(per_second(range.min)).max(per_second(range.max)).into(),
    };
    let listed = device.enum_frameintervals(code, size.width, size.height).unwrap_or_default();
    if listed.is_empty() { vec![USUAL_RATE.into()] } else { listed.into_iter().map(rate).collect() }
}

/// Sets the camera to `mode`, and returns what its frames will be like.
pub(super) fn set_mode(camera: &Listed, mode: CameraMode) -> Result<(Device, Layout), Fault> {
    let code = FORMATS.iter().find(|pair| pair.0 == mode.format).ok_or(Fault::NoModes)?.1;
    let (device, wanted) = (open(camera)?, Format::new(mode.size.width, mode.size.height, FourCC::new(code)));
    let granted = device.set_format(&wanted).map_err(Fault::worded)?;
    if (granted.width, granted.height, granted.fourcc) != (wanted.width, wanted.height, wanted.fourcc) {
        return Err(Fault::NoSuchMode(mode.to_string()));
    }
    // A new format has its own default rate. The driver takes the nearest that it has, and some have no say at all.
    let interval = Fraction::new(1000, (mode.fps.per_second() * 1000.0).round() as u32);
    let _ = device.set_params(&Parameters::new(mode.fps.whole().map_or(interval, |fps| Fraction::new(1, fps))));
    let stride = (granted.stride > 0).then_some(granted.stride as usize);
    let is_full_range = matches!(granted.quantization, Quantization::FullRange);
    Ok((device, Layout { stride, is_full_range, ..Layout::plain(mode.size, mode.format) }))
}

pub(super) fn stream(device: &Device, layout: Layout, sink: FrameSink<'_>) -> Result<(), Fault> {
    let mut stream = MmapStream::new(device, Type::VideoCapture).map_err(Fault::worded)?;
    let layout = Layout { is_trimmed: true, ..layout };
    loop {
        let (bytes, about) = stream.next().map_err(Fault::worded)?;
        let used = if about.flags.contains(Flags::ERROR) { 0 } else { bytes.len().min(about.bytesused as usize) };
        if !sink(Buffer { layout, bytes: bytes[..used].to_vec() }) {
            return Ok(());
        }
    }
}
