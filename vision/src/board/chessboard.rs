//! The corners of a plain chessboard.

use calibration::{PictureSize, Pixel};

use super::Corners;
use crate::{Frame, cv};

/// Larger pictures are searched at this width or height, where OpenCV is both quicker and surer.
const SEARCHED_SIDE: u32 = 1280;

/// Every inner corner, or `None` unless the whole board is in view.
pub(super) fn corners(frame: &Frame, inner: [u16; 2], hurried: bool) -> Option<Corners> {
    let size = frame.size();
    let shrink = (f64::from(size.width.max(size.height)) / f64::from(SEARCHED_SIDE)).max(1.0);
    let small = PictureSize::new((f64::from(size.width) / shrink) as u32, (f64::from(size.height) / shrink) as u32);
    let found = cv::chessboard_corners(&cv::resize(frame.luma(), size, small).ok()?, small, inner, hurried).ok()??;
    let rough: Vec<Pixel> = found.into_iter().map(|corner| corner.rescaled(small, size)).collect();
    let across = usize::from(inner[0]);
    let sharpened = |(index, &corner): (usize, &Pixel)| {
        let others = rough.iter().filter(|&&other| other != corner);
        let spacing = others.map(|&other| corner.distance(other)).fold(f64::INFINITY, f64::min);
        let reach = (0.3 * spacing).clamp(2.0, 8.0 * shrink) as i32;
        let place = [(index % across) as f64, (index / across) as f64];
        Some((place, cv::sharpen_corner(frame.luma(), size, corner, reach).ok()?))
    };
    rough.iter().enumerate().map(sharpened).collect()
}
