//! One picture from a camera or a file.

mod convert;
mod file;
pub(crate) mod jpeg;
pub(crate) mod pixels;

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use calibration::PictureSize;
use image::{GrayImage, RgbaImage, imageops};

pub use self::file::checksum_of;
pub(crate) use self::file::has_picture_extension;
use self::pixels::{Colour, Pixels};
use crate::SourceError;
use crate::cv::colour::Conversion;

/// An upright picture and its time. Clones share their pixels.
///
/// Brightness is ready to read. Colour stays as the source delivered it, and is converted on each request.
#[derive(Clone)]
pub struct Frame {
    pixels: Arc<Pixels>,
    time: Duration,
    quarter_turns: u8,
    checksum: Option<u64>,
}

impl Frame {
    pub(crate) fn new(pixels: Pixels, time: Duration) -> Self {
        Self { pixels: Arc::new(pixels), time, quarter_turns: 0, checksum: None }
    }

    /// A frame of a colour picture.
    pub fn from_rgba(picture: RgbaImage, time: Duration) -> Self {
        let size = PictureSize { width: picture.width(), height: picture.height() };
        let mut rgba = picture.into_raw();
        rgba.truncate(size.area() * 4);
        let luma = convert::converted(&rgba, size, Conversion::RgbaToGrey);
        Self::new(Pixels { size, luma, colour: Colour::Rgba(rgba) }, time)
    }

    /// A grey frame of one byte a pixel, row by row. Surplus bytes are ignored and missing ones are black.
    pub fn from_luma(size: PictureSize, mut luma: Vec<u8>, time: Duration) -> Self {
        luma.resize(size.area(), 0);
        Self::new(Pixels { size, luma, colour: Colour::Grey }, time)
    }

    /// Reads a JPEG, PNG, WebP, TIFF, BMP or GIF file, turned upright as its EXIF data says. Its time is zero. HEIC
    /// and AVIF need another program.
    pub fn read(path: &Path) -> Result<Self, SourceError> {
        file::read(path)
    }

    /// Decodes a picture file that is already in memory; `name` stands for it in messages.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, SourceError> {
        file::decode(name, bytes)
    }

    /// What tells the file that it was decoded from apart from any other.
    pub fn checksum(&self) -> Option<u64> {
        self.checksum
    }

    /// The same picture at another time.
    pub fn at(&self, time: Duration) -> Self {
        Self { time, ..self.clone() }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> PictureSize {
        self.pixels.size
    }

    /// How many quarter turns clockwise made it upright, from the way that its camera's sensor took it.
    pub(crate) fn quarter_turns(&self) -> u8 {
        self.quarter_turns
    }

    /// Its brightness, turned back to the way that the sensor took it.
    pub(crate) fn as_taken(&self) -> Self {
        let PictureSize { width, height } = self.size();
        let Some(grey) = GrayImage::from_raw(width, height, self.luma().to_vec()) else { return self.clone() };
        let grey = (0..self.quarter_turns).fold(grey, |grey, _| imageops::rotate270(&grey));
        Self::from_luma(PictureSize::new(grey.width(), grey.height()), grey.into_raw(), self.time)
    }

    /// The time since its source began.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// Brightness from 0 (black) to 255 (white), one byte a pixel, row by row with no padding.
    pub fn luma(&self) -> &[u8] {
        &self.pixels.luma
    }

    /// The picture in colour.
    pub fn rgba(&self) -> RgbaImage {
        let PictureSize { width, height } = self.size();
        RgbaImage::from_raw(width, height, convert::rgba(&self.pixels)).unwrap_or_else(|| RgbaImage::new(width, height))
    }

    /// The Y, U and V planes that video encoders take: BT.601, video range, less an odd last row or column.
    pub fn i420(&self) -> Vec<u8> {
        convert::i420(&self.pixels)
    }

    /// The picture with left and right exchanged.
    pub fn mirrored(&self) -> Self {
        Self { checksum: self.checksum, ..Self::new(convert::mirrored(&self.pixels), self.time) }
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("size", &self.size()).field("time", &self.time).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_of_any_size_convert_whole() {
        for (width, height) in [(0, 0), (0, 3), (3, 0), (1, 1), (1, 4), (4, 1), (2, 2), (5, 3)] {
            let grey = Frame::from_luma(PictureSize::new(width, height), vec![9], Duration::ZERO);
            for frame in [Frame::from_rgba(grey.rgba(), Duration::ZERO).mirrored(), grey] {
                assert_eq!(frame.luma().len(), frame.size().area());
                assert!(frame.rgba().pixels().all(|pixel| pixel[3] == 255));
                assert_eq!(frame.i420().len(), pixels::even(frame.size()).area() * 3 / 2);
            }
        }
    }
}
