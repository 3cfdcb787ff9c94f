//! The corners of a plain chessboard.

use calibration::{PictureSize, Pixel};

use super::BoardCorners;
use crate::{Frame, cv};

/// Larger pictures are searched at this width or height, where OpenCV is both quicker and surer.
const SEARCHED_SIDE: u32 = 1280;
/// A corner is refined in a window that reaches this share of the way to the next corner: at least this many pixels,
/// and at most this many of the searched picture's. A wider one averages more noise, but bends with the lens.
const WINDOW_SHARE: f64 = 0.3;
const MIN_WINDOW: f64 = 2.0;
const MAX_WINDOW: f64 = 8.0;

/// Every inner corner, or `None` unless the whole board is in view.
pub(super) fn corners(frame: &Frame, inner: [u16; 2], fast_check: bool) -> Option<BoardCorners> {
    let size = frame.size();
    let shrink = (f64::from(size.width.max(size.height)) / f64::from(SEARCHED_SIDE)).max(1.0);
    let small = PictureSize::new((f64::from(size.width) / shrink) as u32, (f64::from(size.height) / shrink) as u32);
    let found =
        cv::chessboard_corners(&cv::resize(frame.luma(), size, small).ok()?, small, inner, fast_check).ok()??;
    let rough: Vec<Pixel> = found.into_iter().map(|corner| corner.rescaled(small, size)).collect();
    let across = usize::from(inner[0]);
    let refined = |(index, &corner): (usize, &Pixel)| {
        let others = rough.iter().filter(|&&other| other != corner);
        let spacing = others.map(|&other| corner.distance(other)).fold(f64::INFINITY, f64::min);
        let reach = (WINDOW_SHARE * spacing).clamp(MIN_WINDOW, MAX_WINDOW * shrink) as i32;
        let place = [(index % across) as f64, (index / across) as f64];
        Some((place, cv::refine_corner(frame.luma(), size, corner, reach).ok()?))
    };
    rough.iter().enumerate().map(refined).collect()
}
