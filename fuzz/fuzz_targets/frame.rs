//! A webcam's buffer is refused, or else gives a picture of the size it claims.
//!
//! The first three bytes choose a format, a width and a height. The modules are included by path, since the crate that
//! holds them needs OpenCV.
#![no_main]
#![allow(dead_code)]

#[path = "../../vision/src/frame"]
mod frame {
    pub(crate) mod jpeg;
    pub(crate) mod pixels;
}
#[path = "../../vision/src/source/webcam"]
mod webcam {
    pub(crate) mod mode;
    pub(crate) mod raw;
}

use calibration::PictureSize;
use frame::pixels::Colour;
use webcam::mode::PixelFormat::{Bgr, Grey, Mjpeg, Nv12, Rgb, Yuyv};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [format, width, height, buffer @ ..] = bytes else { return };
    let format = [Mjpeg, Yuyv, Nv12, Rgb, Bgr, Grey][usize::from(format % 6)];
    let size = PictureSize { width: (*width).into(), height: (*height).into() };
    let Ok(pixels) = webcam::raw::decode(format, size, buffer) else { return };
    assert_eq!(pixels.luma.len(), pixels.size.area());
    match pixels.colour {
        Colour::Jpeg(bytes) => {
            assert!(frame::jpeg::rgba(&bytes).is_none_or(|rgba| rgba.len() == 4 * pixels.luma.len()))
        }
        Colour::Yuyv(bytes) => assert_eq!(bytes.len(), size.area() * 2),
        Colour::Nv12(bytes) => assert_eq!(bytes.len(), size.area() * 3 / 2),
        Colour::Rgb(bytes) => assert_eq!(bytes.len(), size.area() * 3),
        _ => assert_eq!(format, Grey),
    }
});
