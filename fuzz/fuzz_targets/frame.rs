//! A webcam's buffer is refused, or else gives a picture of the size it claims.
//!
//! The first three bytes choose a layout, a width and a height. The modules are included by path, since the crate that
//! holds them needs OpenCV.
#![no_main]
#![allow(dead_code)]

#[path = "../../vision/src/frame"]
mod frame {
    pub(crate) mod jpeg;
    pub(crate) mod pixels;
}
#[path = "../../vision/src/source/webcam"]
mod buffers {
    pub(crate) mod raw;
}

use calibration::PictureSize;
use frame::pixels::Colour;
use webcam::Layout;
use webcam::PixelFormat::{Bgr, Grey, I420, Mjpeg, Nv12, Rgb, Yuyv};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [kind, width, height, buffer @ ..] = bytes else { return };
    let format = [Mjpeg, Yuyv, Nv12, Rgb, Bgr, Grey, I420][usize::from(kind % 8 % 7)];
    let size = PictureSize { width: (*width).into(), height: (*height).into() };
    let stride = (kind & 0x80 != 0).then(|| usize::from(kind >> 4 & 7) * usize::from(*width));
    let layout = Layout { stride, is_trimmed: kind & 8 != 0, ..Layout::plain(size, format) };
    let Ok(pixels) = buffers::raw::decode(layout, buffer) else { return };
    assert_eq!(pixels.luma.len(), pixels.size.area());
    match pixels.colour {
        Colour::Jpeg(bytes) => {
            assert!(frame::jpeg::rgba(&bytes).is_none_or(|rgba| rgba.len() == 4 * pixels.luma.len()))
        }
        Colour::Yuyv(bytes) => assert_eq!(bytes.len(), size.area() * 2),
        Colour::Nv12(bytes) | Colour::I420(bytes, _) => assert_eq!(bytes.len(), size.area() * 3 / 2),
        Colour::Rgb(bytes) => assert_eq!(bytes.len(), size.area() * 3),
        _ => assert_eq!(format, Grey),
    }
});
