//! A webcam driver's buffer, checked against the mode that it should be in.

use calibration::PictureSize;

use super::mode::PixelFormat;
use crate::frame::jpeg;
use crate::frame::pixels::{Colour, Pixels, full_range, within_limits};

/// Drivers round a buffer up to a whole page of memory.
const PAGE: usize = 4096;
/// The most that a driver adds to a row to align the next.
const MAX_PADDING: usize = 256;

/// Why a buffer is not a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BufferError {
    #[error("they are not whole JPEG pictures")]
    NotJpeg,
    #[error("they have {found} bytes where {expected} are expected")]
    Length { found: usize, expected: usize },
    #[error("their size does not suit their format")]
    Size,
}

pub(crate) fn decode(format: PixelFormat, size: PictureSize, buffer: &[u8]) -> Result<Pixels, BufferError> {
    if !within_limits(size) {
        return Err(BufferError::Size);
    }
    let (width, height) = (size.width as usize, size.height as usize);
    let (luma, colour) = match format {
        PixelFormat::Mjpeg => return compressed(buffer).ok_or(BufferError::NotJpeg),
        PixelFormat::Grey => (unpadded(buffer, width, height)?, Colour::Grey),
        PixelFormat::Yuyv if width % 2 == 0 => {
            let pairs = unpadded(buffer, width * 2, height)?;
            (pairs.as_chunks::<2>().0.iter().map(|&[y, _]| full_range(y)).collect(), Colour::Yuyv(pairs))
        }
        PixelFormat::Nv12 if width % 2 == 0 && height % 2 == 0 => {
            let planes = unpadded(buffer, width, height / 2 * 3)?;
            (planes[..size.area()].iter().copied().map(full_range).collect(), Colour::Nv12(planes))
        }
        PixelFormat::Yuyv | PixelFormat::Nv12 => return Err(BufferError::Size),
        PixelFormat::Rgb | PixelFormat::Bgr => {
            let mut rgb = unpadded(buffer, width * 3, height)?;
            if format == PixelFormat::Bgr {
                rgb.as_chunks_mut::<3>().0.iter_mut().for_each(|pixel| pixel.reverse());
            }
            (rgb.as_chunks::<3>().0.iter().map(brightness).collect(), Colour::Rgb(rgb))
        }
    };
    Ok(Pixels { size, luma, colour })
}

fn compressed(buffer: &[u8]) -> Option<Pixels> {
    let picture = jpeg::complete(buffer)?;
    let (size, luma) = jpeg::luma(picture)?;
    Some(Pixels { size, luma, colour: Colour::Jpeg(picture.to_vec()) })
}

/// BT.601's weights, in 256ths.
fn brightness(&[red, green, blue]: &[u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue) + 128) >> 8) as u8
}

/// `rows` rows of `row` bytes. nokhwa does not pass on the stride, so it is inferred from the buffer's length.
fn unpadded(buffer: &[u8], row: usize, rows: usize) -> Result<Vec<u8>, BufferError> {
    let (found, expected) = (buffer.len(), row * rows);
    if found == expected || found == expected.next_multiple_of(PAGE) {
        return Ok(buffer[..expected].to_vec());
    }
    let stride = found / rows;
    let aligned = (2..=MAX_PADDING.ilog2()).any(|power| stride == row.next_multiple_of(1 << power));
    if !aligned {
        return Err(BufferError::Length { found, expected });
    }
    Ok(buffer.chunks_exact(stride).take(rows).map(|padded| &padded[..row]).collect::<Vec<_>>().concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: PictureSize = PictureSize { width: 100, height: 60 };

    #[test]
    fn padded_rows_are_trimmed() {
        let row = [[235, 128].repeat(50), [16, 128].repeat(50), vec![99; 56]].concat();
        let pixels = decode(PixelFormat::Yuyv, SIZE, &[row.repeat(60), vec![0; 32]].concat()).unwrap();
        assert_eq!(pixels.luma, [[255; 50], [0; 50]].concat().repeat(60));
    }

    #[test]
    fn a_buffer_of_another_format_is_named() {
        let size = PictureSize { width: 640, height: 480 };
        let mismatch = decode(PixelFormat::Nv12, size, &vec![128; 640 * 480 * 2]).err();
        assert_eq!(mismatch, Some(BufferError::Length { found: 614_400, expected: 460_800 }));
        assert_eq!(
            decode(PixelFormat::Yuyv, SIZE, &[]).err(),
            Some(BufferError::Length { found: 0, expected: 12_000 })
        );
    }

    #[test]
    fn red_and_blue_are_told_apart() {
        let buffer = [255, 0, 0].repeat(6000);
        assert_eq!(decode(PixelFormat::Rgb, SIZE, &buffer).unwrap().luma[0], 77);
        assert_eq!(decode(PixelFormat::Bgr, SIZE, &buffer).unwrap().luma[0], 29);
    }
}
