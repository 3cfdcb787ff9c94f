//! Scaling and colour conversion of video planes, for those who paint on frames without leaving I420.

use calibration::PictureSize;
use image::RgbaImage;
use opencv::core::{BORDER_REPLICATE, Mat, Rect, Scalar};
use opencv::imgproc;
use opencv::prelude::*;

use super::colour::{Conversion, convert};
use super::picture;

/// Shrinking by more than this factor averages areas. That is slower than interpolating, but does not alias.
const MAX_LINEAR_STEP: f32 = 1.6;

/// OpenCV's reason for refusing a plane.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlaneError(String);

impl From<opencv::Error> for PlaneError {
    fn from(error: opencv::Error) -> Self {
        Self(error.message)
    }
}

/// Fills `target` with the part of `source` that starts at `origin` and takes `step` of its pixels for each of
/// `target`'s. Wherever that reaches beyond `source`, `target` is left as it is. Both have a byte a pixel.
pub fn resample(
    (source, from): (&[u8], PictureSize),
    (target, to): (&mut [u8], PictureSize),
    origin: [f32; 2],
    step: f32,
) -> Result<(), PlaneError> {
    let far = [(from.width as f32 - origin[0]) / step, (from.height as f32 - origin[1]) / step];
    let covered = whole_pixels(origin.map(|low| -low / step), far, to);
    let start = [origin[0] + covered.x as f32 * step, origin[1] + covered.y as f32 * step];
    let end = [start[0] + covered.width as f32 * step, start[1] + covered.height as f32 * step];
    if covered.empty() {
        return Ok(());
    }
    let source = picture(source, from)?;
    let mut target = Mat::new_rows_cols_with_data_mut(to.height as i32, to.width as i32, target)?;
    let mut target = Mat::roi_mut(&mut target, covered)?;
    if step >= 1.0 {
        let way = if step > MAX_LINEAR_STEP { imgproc::INTER_AREA } else { imgproc::INTER_LINEAR };
        let part = source.roi(whole_pixels(start, end, from))?;
        return Ok(imgproc::resize(&part, &mut target, covered.size(), 0.0, 0.0, way)?);
    }
    // A zoom that snapped to whole pixels would shudder.
    let [x, y] = start.map(|low| f64::from(low + (step - 1.0) / 2.0));
    let map = Mat::from_slice_2d(&[[f64::from(step), 0.0, x], [0.0, f64::from(step), y]])?;
    let (way, size) = (imgproc::INTER_LINEAR | imgproc::WARP_INVERSE_MAP, covered.size());
    opencv::not_opencv_branch_5! {
        let warped = imgproc::warp_affine(&source, &mut target, &map, size, way, BORDER_REPLICATE, Scalar::default());
    }
    opencv::opencv_branch_5! {
        let hint = opencv::core::AlgorithmHint::ALGO_HINT_DEFAULT;
        let warped = imgproc::warp_affine(&source, &mut target, &map, size, way, BORDER_REPLICATE, Scalar::default(), hint);
    }
    Ok(warped?)
}

/// The colours of I420 `planes` in BT.601's video range.
pub fn rgba(planes: &[u8], size: PictureSize) -> Result<RgbaImage, PlaneError> {
    let colours = RgbaImage::from_raw(size.width, size.height, convert(planes, size, Conversion::I420ToRgba)?);
    colours.ok_or_else(|| PlaneError(format!("the planes do not fill a picture of {size}")))
}

/// The whole pixels nearest to the rectangle from `low` to `high`, in a plane of `size`.
fn whole_pixels(low: [f32; 2], high: [f32; 2], size: PictureSize) -> Rect {
    let nearest =
        |[x, y]: [f32; 2]| [(x.round() as u32).min(size.width) as i32, (y.round() as u32).min(size.height) as i32];
    let ([left, top], [right, bottom]) = (nearest(low), nearest(high));
    Rect::new(left, top, right - left, bottom - top)
}
