//! JPEG data as cameras deliver it: perhaps cut short, perhaps followed by other bytes.

use std::io::Cursor;

use calibration::PictureSize;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::pixels::within_limits;

const START: u8 = 0xd8;
const END: u8 = 0xd9;

/// The picture that `bytes` begins with, up to its end marker. Decoders accept half a picture; this does not.
pub fn complete(bytes: &[u8]) -> Option<&[u8]> {
    let mut rest = bytes.strip_prefix(&[0xff, START])?;
    loop {
        rest = &rest[rest.iter().position(|&byte| byte == 0xff)? + 1..];
        match *rest {
            [END, ..] => return Some(&bytes[..bytes.len() - rest.len() + 1]),
            [START, ..] => return None,
            // A segment, which may hold a thumbnail with markers of its own.
            [0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                rest = rest.get(1 + usize::from(u16::from_be_bytes([high, low]))..)?;
            }
            _ => {}
        }
    }
}

/// A picture that lacks nothing but its end marker, with that added.
pub(crate) fn with_end_marker(bytes: &[u8]) -> Option<Vec<u8>> {
    let whole = [bytes, &[0xff, END]].concat();
    complete(&whole)?;
    decode(&whole, ColorSpace::Luma, true).map(|_| whole)
}

/// Decodes brightness alone, which skips most of the work on colour.
pub(crate) fn luma(bytes: &[u8]) -> Option<(PictureSize, Vec<u8>)> {
    decode(bytes, ColorSpace::Luma, false)
}

/// Decodes to four bytes a pixel.
pub(crate) fn rgba(bytes: &[u8]) -> Option<Vec<u8>> {
    decode(bytes, ColorSpace::RGBA, false).map(|(_, rgba)| rgba)
}

fn decode(bytes: &[u8], space: ColorSpace, is_strict: bool) -> Option<(PictureSize, Vec<u8>)> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(space).set_strict_mode(is_strict);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers().ok()?;
    let info = decoder.info()?;
    let size = PictureSize { width: info.width.into(), height: info.height.into() };
    // Even a blank picture takes a bit for each block of 8 x 8 pixels, so a header cannot claim more than that.
    if !within_limits(size) || size.area() > bytes.len().saturating_mul(8 * 64) {
        return None;
    }
    let samples = decoder.decode().ok()?;
    (samples.len() == size.area() * space.num_components()).then_some((size, samples))
}
