//! A webcam driver's buffer, checked against the mode that it should be in.

use webcam::{Layout, PixelFormat};

use crate::frame::jpeg;
use crate::frame::pixels::{Coding, Colour, Pixels, full_range, within_limits};

/// Drivers round a buffer up to a whole page of memory. Apple's processors have the larger ones.
const PAGES: [usize; 2] = [4096, 16_384];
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

pub(crate) fn decode(layout: Layout, buffer: &[u8]) -> Result<Pixels, BufferError> {
    let Layout { size, format, .. } = layout;
    if !within_limits(size) {
        return Err(BufferError::Size);
    }
    let (width, height) = (size.width as usize, size.height as usize);
    let is_even = width % 2 == 0 && height % 2 == 0;
    let level = |y: u8| if layout.is_full_range { y } else { full_range(y) };
    let (luma, colour) = match format {
        PixelFormat::Mjpeg => return compressed(buffer, layout.is_trimmed).ok_or(BufferError::NotJpeg),
        PixelFormat::Grey => (unpadded(buffer, layout, width, height)?, Colour::Grey),
        PixelFormat::Yuyv if width % 2 == 0 => {
            let pairs = unpadded(buffer, layout, width * 2, height)?;
            (pairs.as_chunks::<2>().0.iter().map(|&[y, _]| level(y)).collect(), Colour::Yuyv(pairs))
        }
        PixelFormat::Nv12 if is_even => {
            let planes = unpadded(buffer, layout, width, height / 2 * 3)?;
            (planes[..size.area()].iter().copied().map(level).collect(), Colour::Nv12(planes))
        }
        PixelFormat::I420 if is_even => {
            let coding = Coding { full_range: layout.is_full_range, ..Coding::default() };
            return Ok(Pixels::from_i420(size, unpadded_planes(buffer, layout)?, coding));
        }
        PixelFormat::Yuyv | PixelFormat::Nv12 | PixelFormat::I420 | PixelFormat::H264 => return Err(BufferError::Size),
        PixelFormat::Rgb | PixelFormat::Bgr => {
            let mut rgb = unpadded(buffer, layout, width * 3, height)?;
            if format == PixelFormat::Bgr {
                rgb.as_chunks_mut::<3>().0.iter_mut().for_each(|pixel| pixel.reverse());
            }
            (rgb.as_chunks::<3>().0.iter().map(brightness).collect(), Colour::Rgb(rgb))
        }
    };
    Ok(Pixels { size, luma, colour })
}

/// Some cameras leave out the end marker. That can be made good only where it is known that no older frame follows.
fn compressed(buffer: &[u8], is_trimmed: bool) -> Option<Pixels> {
    match jpeg::complete(buffer) {
        Some(picture) => Pixels::from_jpeg(picture.to_vec()),
        None if is_trimmed => Pixels::from_jpeg(jpeg::with_end_marker(buffer)?),
        None => None,
    }
}

/// BT.601's weights, in 256ths.
fn brightness(&[red, green, blue]: &[u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue) + 128) >> 8) as u8
}

/// `rows` rows of `row` bytes, from the top.
fn unpadded(buffer: &[u8], layout: Layout, row: usize, rows: usize) -> Result<Vec<u8>, BufferError> {
    let (found, expected) = (buffer.len(), row * rows);
    let stride = match layout.stride {
        Some(stride) => (stride >= row && stride.saturating_mul(rows) <= found).then_some(stride),
        None => inferred_stride(found, row, rows),
    };
    let stride = stride.ok_or(BufferError::Length { found, expected })?;
    let mut rows: Vec<&[u8]> = buffer.chunks_exact(stride).take(rows).map(|padded| &padded[..row]).collect();
    if layout.is_bottom_up {
        rows.reverse();
    }
    Ok(rows.concat())
}

/// The rows of U and V have half the stride of those of Y.
fn unpadded_planes(buffer: &[u8], layout: Layout) -> Result<Vec<u8>, BufferError> {
    let (width, height) = (layout.size.width as usize, layout.size.height as usize);
    let stride = layout.stride.unwrap_or(width);
    let mismatch = BufferError::Length { found: buffer.len(), expected: width * height * 3 / 2 };
    let (y, chroma) = buffer.split_at_checked(stride.saturating_mul(height)).ok_or(mismatch)?;
    let plane = |bytes, share: usize| {
        unpadded(bytes, Layout { stride: Some(stride / share), ..layout }, width / share, height).map_err(|_| mismatch)
    };
    Ok([plane(y, 1)?, plane(chroma, 2)?].concat())
}

/// nokhwa does not pass on the stride, but a buffer's `length` tells it.
fn inferred_stride(length: usize, row: usize, rows: usize) -> Option<usize> {
    if length == row * rows || PAGES.iter().any(|&page| length == (row * rows).next_multiple_of(page)) {
        return Some(row);
    }
    let stride = length / rows;
    (2..=MAX_PADDING.ilog2()).any(|power| stride == row.next_multiple_of(1 << power)).then_some(stride)
}

#[cfg(test)]
mod tests {
    use calibration::PictureSize;

    use super::*;

    const SIZE: PictureSize = PictureSize { width: 100, height: 60 };

    #[test]
    fn padded_rows_are_trimmed() {
        let row = [[235, 128].repeat(50), [16, 128].repeat(50), vec![99; 56]].concat();
        let pixels = decode(Layout::plain(SIZE, PixelFormat::Yuyv), &[row.repeat(60), vec![0; 32]].concat()).unwrap();
        assert_eq!(pixels.luma, [[255; 50], [0; 50]].concat().repeat(60));
    }

    #[test]
    fn a_buffer_of_another_format_is_named() {
        let size = PictureSize { width: 640, height: 480 };
        let mismatch = decode(Layout::plain(size, PixelFormat::Nv12), &vec![128; 640 * 480 * 2]).err();
        assert_eq!(mismatch, Some(BufferError::Length { found: 614_400, expected: 460_800 }));
        assert_eq!(
            decode(Layout::plain(SIZE, PixelFormat::Yuyv), &[]).err(),
            Some(BufferError::Length { found: 0, expected: 12_000 })
        );
    }

    #[test]
    fn red_and_blue_are_told_apart() {
        let buffer = [255, 0, 0].repeat(6000);
        assert_eq!(decode(Layout::plain(SIZE, PixelFormat::Rgb), &buffer).unwrap().luma[0], 77);
        assert_eq!(decode(Layout::plain(SIZE, PixelFormat::Bgr), &buffer).unwrap().luma[0], 29);
    }

    #[test]
    fn a_buffer_may_be_rounded_up_to_one_of_apples_pages() {
        let layout = Layout::plain(PictureSize::new(1920, 1080), PixelFormat::Yuyv);
        assert!(decode(layout, &vec![128; 4_161_536]).is_ok());
    }

    #[test]
    fn what_the_driver_says_of_rows_and_range_is_honoured() {
        let plain = |format| Layout::plain(PictureSize::new(2, 2), format);
        let upside_down = Layout { is_bottom_up: true, ..plain(PixelFormat::Bgr) };
        assert_eq!(decode(upside_down, &[[0; 6], [255; 6]].concat()).unwrap().luma, [255, 255, 0, 0]);
        let padded = Layout { stride: Some(4), is_full_range: true, ..plain(PixelFormat::I420) };
        let pixels = decode(padded, &[1, 2, 99, 99, 3, 250, 99, 99, 5, 99, 6, 99]).unwrap();
        assert!(matches!(pixels.colour, Colour::I420(planes, _) if planes == [1, 2, 3, 250, 5, 6]));
        assert_eq!(pixels.luma, [1, 2, 3, 250]);
    }
}
