//! The ways in which a webcam can deliver frames, and which to prefer.

use std::cmp::Reverse;
use std::fmt;

use calibration::PictureSize;
use serde::{Deserialize, Serialize, Serializer};

/// Below this, a hand's movement is hard to follow.
const SMOOTH_RATE: FrameRate = FrameRate(10_000);
/// Above this, frames only cost time and light. Television's 29.97 counts as 30.
const AMPLE_RATE: FrameRate = FrameRate(29_900);
/// More pixels than 4K cost time, and are often interpolated.
const AMPLE_AREA: usize = 4096 * 2160;
/// A thumbnail from a narrower picture than this would be soft.
const PREVIEW_WIDTH: u32 = 320;

/// How a webcam encodes a frame. Other things being equal, the first is preferred.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub enum PixelFormat {
    /// Y, U, Y, V for each pair of pixels.
    Yuyv,
    /// A JPEG a frame.
    Mjpeg,
    /// A Y plane, then one of interleaved U and V. Windows makes it from MJPEG, in a range that nokhwa does not tell.
    Nv12,
    /// Y, U and V planes.
    I420,
    /// Red, green, blue.
    Rgb,
    /// Blue, green, red.
    Bgr,
    /// Brightness alone.
    Grey,
    /// Video, which ffmpeg decodes.
    H264,
}

/// Frames a second, to a thousandth. In JSON a whole rate is an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "f64")]
pub struct FrameRate(u32);

impl FrameRate {
    /// The rate, unless it has a fraction.
    pub(crate) fn whole(self) -> Option<u32> {
        self.0.is_multiple_of(1000).then_some(self.0 / 1000)
    }

    pub(crate) fn per_second(self) -> f64 {
        f64::from(self.0) / 1000.0
    }
}

impl From<f64> for FrameRate {
    fn from(per_second: f64) -> Self {
        Self((per_second * 1000.0).round() as u32)
    }
}

impl Serialize for FrameRate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(whole) => serializer.serialize_u32(whole),
            None => serializer.serialize_f64(self.per_second()),
        }
    }
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.per_second().fmt(f)
    }
}

/// One of a webcam's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CameraMode {
    /// The size of a frame.
    #[serde(flatten)]
    pub size: PictureSize,
    /// The encoding of a frame.
    pub format: PixelFormat,
    /// As the camera claims. In dim light it gives fewer frames.
    pub fps: FrameRate,
}

impl CameraMode {
    /// Sorts better modes first: smooth enough, landscape, as many pixels as are useful, near 30 frames a second.
    ///
    /// H.264 comes last, since it smears whatever moves. Square and upright modes are crops for video calls.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let Self { size, format, fps } = *self;
        let usable = (format == PixelFormat::H264, Reverse(fps.min(SMOOTH_RATE)), size.width <= size.height);
        let detail = (size.area().saturating_sub(AMPLE_AREA), Reverse(size.area()));
        (usable, detail, Reverse(fps.min(AMPLE_RATE)), format, fps, size.width)
    }

    /// Sorts first the modes that suit a thumbnail, and leave the USB bus to other cameras.
    pub(crate) fn preview_rank(&self) -> impl Ord + use<> {
        let is_unfit = self.format == PixelFormat::H264 || self.size.width < PREVIEW_WIDTH;
        (is_unfit, self.format != PixelFormat::Mjpeg, self.size.area(), self.rank())
    }
}

impl fmt::Display for CameraMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {} {} at {} fps", self.size.width, self.size.height, self.format, self.fps)
    }
}

/// The modes that a player allows, written as `1280x720`, with any of `,MJPEG` and `,30` after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModeChoice {
    size: PictureSize,
    format: Option<PixelFormat>,
    fps: Option<FrameRate>,
}

impl ModeChoice {
    /// Reads a choice as it is written.
    pub fn parse(typed: &str) -> Option<Self> {
        let mut parts = typed.split(',').map(str::trim);
        let (width, height) = parts.next()?.split_once(['x', 'X', '×'])?;
        let size = PictureSize::new(width.trim().parse().ok()?, height.trim().parse().ok()?);
        let mut choice = Self { size, format: None, fps: None };
        for part in parts {
            match (part.parse(), part.parse::<f64>()) {
                (Ok(format), _) if choice.format.is_none() => choice.format = Some(format),
                (_, Ok(fps)) if choice.fps.is_none() && fps > 0.0 => choice.fps = Some(fps.into()),
                _ => return None,
            }
        }
        Some(choice)
    }

    /// Whether `mode` is one of them.
    pub fn allows(&self, mode: &CameraMode) -> bool {
        self.size == mode.size
            && self.format.is_none_or(|format| format == mode.format)
            && self.fps.is_none_or(|fps| fps == mode.fps)
    }
}

impl From<CameraMode> for ModeChoice {
    fn from(CameraMode { size, format, fps }: CameraMode) -> Self {
        Self { size, format: Some(format), fps: Some(fps) }
    }
}

impl fmt::Display for ModeChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.size.width, self.size.height)?;
        self.format.iter().try_for_each(|format| write!(f, ",{format}"))?;
        self.fps.iter().try_for_each(|fps| write!(f, ",{fps}"))
    }
}

#[cfg(test)]
pub(crate) fn mode(width: u32, height: u32, format: PixelFormat, fps: f64) -> CameraMode {
    CameraMode { size: PictureSize { width, height }, format, fps: fps.into() }
}

#[cfg(test)]
mod tests {
    use super::PixelFormat::{H264, Mjpeg, Nv12, Yuyv};
    use super::*;

    #[test]
    fn smooth_landscape_modes_come_first_and_then_large_ones() {
        let best_first = vec![
            mode(3840, 2160, Mjpeg, 15.0),
            mode(1920, 1080, Mjpeg, 29.97),
            mode(1920, 1080, Mjpeg, 60.0),
            mode(1920, 1080, Nv12, 30.0),
            mode(640, 480, Yuyv, 30.0),
            mode(640, 480, Mjpeg, 30.0),
            mode(8000, 6000, Mjpeg, 10.0),
            mode(1552, 1552, Yuyv, 30.0),
            mode(1080, 1920, Yuyv, 30.0),
            mode(1280, 720, Yuyv, 7.5),
            mode(3840, 2160, Yuyv, 2.0),
            mode(3840, 2160, H264, 30.0),
        ];
        let mut modes: Vec<_> = best_first.iter().rev().copied().collect();
        modes.sort_by_key(CameraMode::rank);
        assert_eq!(modes, best_first);
        assert_eq!(modes.into_iter().min_by_key(CameraMode::preview_rank), Some(mode(640, 480, Mjpeg, 30.0)));
    }

    #[test]
    fn a_choice_may_leave_out_the_format_and_the_rate() {
        let television = mode(1280, 720, Mjpeg, 30_000.0 / 1001.0);
        assert_eq!(ModeChoice::from(television).to_string(), "1280x720,MJPEG,29.97");
        for typed in ["1280x720", "1280 X 720, mjpeg", "1280x720,29.97", "1280x720,29.97,MJPEG"] {
            assert!(ModeChoice::parse(typed).unwrap().allows(&television), "{typed}");
        }
        for typed in ["1280x720,30", "1280x720,YUYV", "720x1280"] {
            assert!(!ModeChoice::parse(typed).unwrap().allows(&television), "{typed}");
        }
        for typed in ["", "720p", "1280x720,", "1280x720,30,15", "1280x720,nan", "1280x-1"] {
            assert_eq!(ModeChoice::parse(typed), None, "{typed}");
        }
    }
}
