//! How a frame's pixels are held, and how many there may be.

use calibration::PictureSize;

use super::jpeg;

/// The longest side of a picture, in pixels.
pub(crate) const MAX_SIDE: u32 = 20_000;
/// The most pixels in a picture, in millions.
pub(crate) const MAX_MEGAPIXELS: usize = 120;

/// Full-range brightness, and whatever is needed to recover the colours. No row is padded.
pub(crate) struct Pixels {
    pub(crate) size: PictureSize,
    pub(crate) luma: Vec<u8>,
    pub(crate) colour: Colour,
}

/// A picture in the layout in which it arrived.
pub(crate) enum Colour {
    Grey,
    Rgb(Vec<u8>),
    Rgba(Vec<u8>),
    /// Y, U and V planes; the size is even.
    I420(Vec<u8>, Coding),
    /// A Y plane and one of interleaved U and V; the size is even.
    Nv12(Vec<u8>),
    /// Y, U, Y, V for each pair of pixels; the width is even.
    Yuyv(Vec<u8>),
    /// Still compressed.
    Jpeg(Vec<u8>),
}

/// What Y, U and V values mean. The default is BT.601 in video range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coding {
    /// Black is 0 and white 255, instead of 16 and 235.
    pub(crate) full_range: bool,
    pub(crate) matrix: ColourMatrix,
    /// Red, green and blue are the deeper ones of BT.2020, as in a phone's HDR video.
    pub(crate) is_wide_gamut: bool,
}

/// The standard that weighs red, green and blue into brightness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ColourMatrix {
    #[default]
    Bt601,
    Bt709,
    Bt2020,
}

impl Pixels {
    /// Decodes a JPEG picture's brightness, and keeps the rest for when it is asked for.
    pub(crate) fn from_jpeg(picture: Vec<u8>) -> Option<Self> {
        let (size, luma) = jpeg::luma(&picture)?;
        Some(Self { size, luma, colour: Colour::Jpeg(picture) })
    }

    /// Wraps the three planes of a picture of even size.
    pub(crate) fn from_i420(size: PictureSize, planes: Vec<u8>, coding: Coding) -> Self {
        let y = &planes[..size.area()];
        let luma = if coding.full_range { y.to_vec() } else { y.iter().copied().map(full_range).collect() };
        Self { size, luma, colour: Colour::I420(planes, coding) }
    }
}

/// Stretches video-range brightness (16 to 235) over 0 to 255, in arithmetic that vectorises.
pub(crate) fn full_range(y: u8) -> u8 {
    let y = u16::from(y.clamp(16, 235) - 16);
    (y + ((y * 42 + 134) >> 8)) as u8
}

/// The size without an odd last row or column.
pub(crate) fn even(size: PictureSize) -> PictureSize {
    PictureSize { width: size.width & !1, height: size.height & !1 }
}

/// Whether a picture of this size is one that we read.
pub(crate) fn within_limits(size: PictureSize) -> bool {
    [size.width, size.height].iter().all(|side| (1..=MAX_SIDE).contains(side))
        && size.area() <= MAX_MEGAPIXELS * 1_000_000
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn video_range_stretches_to_the_nearest_level() {
        for y in 0..=255_u8 {
            let exact = ((f64::from(y) - 16.0) * 255.0 / 219.0).clamp(0.0, 255.0);
            assert!((f64::from(full_range(y)) - exact).abs() < 0.56, "{y}");
        }
    }
}
