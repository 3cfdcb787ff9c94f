//! Picture files.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::time::Duration;

use calibration::PictureSize;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::convert::converted;
use super::jpeg;
use super::pixels::{Colour, MAX_MEGAPIXELS, Pixels, within_limits};
use crate::cv::colour::Conversion;
use crate::{Frame, SourceError};

const MAX_FILE_MEGABYTES: u64 = 500;
const EXTENSIONS: &[&str] =
    &["jpg", "jpeg", "jpe", "jfif", "png", "webp", "tif", "tiff", "bmp", "gif", "heic", "heif", "avif"];

/// Whether a file is named like a picture, in any letter case.
pub(crate) fn has_picture_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub(super) fn read(path: &Path) -> Result<Frame, SourceError> {
    decode(&path.display().to_string(), &bytes(path)?)
}

/// The [checksum](Frame::checksum) of a picture file, without decoding it.
pub fn checksum_of(path: &Path) -> Option<u64> {
    bytes(path).ok().map(|bytes| checksum(&bytes))
}

/// A CRC, and above it the low bits of the length. It is small enough for any reader of JSON.
fn checksum(bytes: &[u8]) -> u64 {
    ((bytes.len() as u64 % (1 << 20)) << 32) | u64::from(crc32fast::hash(bytes))
}

fn bytes(path: &Path) -> Result<Vec<u8>, SourceError> {
    let unreadable = |cause| SourceError::unreadable(path, &cause);
    let file = File::open(path).map_err(unreadable)?;
    let limit = MAX_FILE_MEGABYTES * 1_000_000;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(SourceError::FileTooLarge { name: path.display().to_string(), megabytes: MAX_FILE_MEGABYTES });
    }
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Decodes by content, since files are often renamed without being converted.
pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<Frame, SourceError> {
    let frame = match bytes.get(4..12) {
        Some(b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypmif1" | b"ftypmsf1" | b"ftypavif") => {
            let converted = system::heic::to_jpeg(bytes).ok_or_else(|| SourceError::Heic { name: name.to_owned() })?;
            decode_plain(name, &converted.jpeg, converted.is_upright)
        }
        _ => decode_plain(name, bytes, false),
    };
    Ok(Frame { checksum: Some(checksum(bytes)), ..frame? })
}

fn decode_plain(name: &str, bytes: &[u8], is_upright: bool) -> Result<Frame, SourceError> {
    let damaged = |cause: ImageError| SourceError::Damaged { name: name.to_owned(), cause: cause.to_string() };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format(name, bytes)?);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_MEGAPIXELS as u64 * 8_000_000);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if !within_limits(PictureSize { width, height }) {
        return Err(SourceError::TooLarge { name: name.to_owned(), size: PictureSize { width, height } });
    }
    let orientation = decoder.orientation().ok().filter(|_| !is_upright).unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    let quarter_turns = match orientation {
        Orientation::Rotate90 => 1,
        Orientation::Rotate180 => 2,
        Orientation::Rotate270 => 3,
        _ => 0,
    };
    Ok(Frame { quarter_turns, ..Frame::new(pixels(picture), Duration::ZERO) })
}

fn format(name: &str, bytes: &[u8]) -> Result<ImageFormat, SourceError> {
    let name = name.to_owned();
    match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) if jpeg::complete(bytes).is_none() => {
            Err(SourceError::Damaged { name, cause: "the file ends before the picture does".to_owned() })
        }
        Ok(format) if format.reading_enabled() => Ok(format),
        _ => Err(SourceError::NotAPicture { name }),
    }
}

fn pixels(picture: DynamicImage) -> Pixels {
    let size = PictureSize { width: picture.width(), height: picture.height() };
    if !picture.color().has_color() {
        return Pixels { size, luma: picture.into_luma8().into_raw(), colour: Colour::Grey };
    }
    let rgb = picture.into_rgb8().into_raw();
    Pixels { size, luma: converted(&rgb, size, Conversion::RgbToGrey), colour: Colour::Rgb(rgb) }
}
