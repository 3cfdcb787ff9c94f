//! The ways in which a webcam can deliver frames, and which to prefer.

use std::cmp::Reverse;
use std::fmt;

use calibration::PictureSize;
use serde::Serialize;

use crate::frame::pixels::within_limits;

/// Below this many frames a second, a hand's movement is hard to follow.
const SMOOTH_RATE: u32 = 10;
/// Above this, frames only cost time and light.
const AMPLE_RATE: u32 = 30;
/// More pixels than 4K cost time, and are often interpolated.
const AMPLE_AREA: usize = 4096 * 2160;

/// How a webcam encodes a frame. Other things being equal, the first is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum PixelFormat {
    /// Y, U, Y, V for each pair of pixels.
    Yuyv,
    /// A Y plane, then one of interleaved U and V.
    Nv12,
    /// A JPEG a frame.
    Mjpeg,
    /// Red, green, blue.
    Rgb,
    /// Blue, green, red.
    Bgr,
    /// Brightness alone.
    Grey,
}

/// One of a webcam's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct CameraMode {
    /// The size of a frame.
    #[serde(flatten)]
    pub size: PictureSize,
    /// The encoding of a frame.
    pub format: PixelFormat,
    /// Frames a second, as the camera claims. In dim light it gives fewer.
    pub fps: u32,
}

/// The modes from best to worst: smooth enough, then as many pixels as are useful, then near 30 frames a second.
pub(super) fn ranked(mut modes: Vec<CameraMode>) -> Vec<CameraMode> {
    // nokhwa reports a fractional rate by its numerator: 30000 for 29.97.
    modes.retain(|mode| within_limits(mode.size) && (1..1000).contains(&mode.fps));
    modes.sort_by_key(|&CameraMode { size, format, fps }| {
        let (pixels, rate) = (size.area(), Reverse(fps.min(AMPLE_RATE)));
        (
            Reverse(fps.min(SMOOTH_RATE)),
            pixels.saturating_sub(AMPLE_AREA),
            Reverse(pixels),
            rate,
            format,
            fps,
            size.width,
        )
    });
    modes.dedup();
    modes
}

impl fmt::Display for CameraMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {} {} at {} fps", self.size.width, self.size.height, self.format, self.fps)
    }
}

#[cfg(test)]
mod tests {
    use super::PixelFormat::{Mjpeg, Yuyv};
    use super::*;

    #[test]
    fn smooth_modes_come_first_and_then_large_ones() {
        let mode = |width, height, format, fps| CameraMode { size: PictureSize { width, height }, format, fps };
        let best_first = vec![
            mode(3840, 2160, Mjpeg, 15),
            mode(1920, 1080, Mjpeg, 30),
            mode(1920, 1080, Mjpeg, 60),
            mode(640, 480, Yuyv, 30),
            mode(640, 480, Mjpeg, 30),
            mode(8000, 6000, Mjpeg, 10),
            mode(3840, 2160, Yuyv, 2),
        ];
        let offered = best_first.iter().rev().copied().chain([mode(1920, 1080, Mjpeg, 30_000)]).collect();
        assert_eq!(ranked(offered), best_first);
    }
}
