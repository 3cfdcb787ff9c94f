//! What to look for: the sizes, shapes and contrast that tags have through one camera.

use calibration::{Camera, Pixel, Print};
use tabletop::Inches;

use super::TagSet;
use super::jacobians::JacobianGrid;
use super::segments::SegmentLimits;

/// Tags are looked for up to this height, or this share of the camera's if that is less. Higher means more sizes.
const MAX_HEIGHT: Inches = Inches(12.0);
const MAX_HEIGHT_SHARE: f64 = 0.4;
/// The ratio between one size of square that is tried and the next. A larger one is quicker, but leaves more to the
/// alignment.
const SIZE_STEP: f32 = 1.065;
/// The sizes start this factor above a tag's own, and go on to this factor above the largest that it can look.
const FIRST_SIZE: f32 = 1.005;
const LAST_SIZE: f32 = 1.03;
/// The picture is binned as far as leaves the smallest cell this many pixels wide. Fewer is quicker, and blurs edges.
const BINNED_CELL: f32 = 2.5;
/// A tag must have this share of the usual contrast, and this many greys. Less finds tags in deeper shadow, and tries
/// more of the table's own texture.
const CONTRAST_SHARE: f32 = 0.2;
const MIN_CONTRAST: f32 = 8.0;
/// An edge must climb by this share of that contrast in a binned pixel.
const GRADIENT_SHARE: f32 = 0.25;
/// A segment must be this share of the smallest tag's side, and this many binned pixels.
const LENGTH_SHARE: f32 = 0.2;
const MIN_LENGTH: f32 = 5.0;

/// The highest that a tag is looked for.
pub(crate) fn max_tag_height(camera: &Camera) -> Inches {
    MAX_HEIGHT.min(camera.position().z * MAX_HEIGHT_SHARE)
}

/// What one camera's tags look like, by spot.
#[derive(Debug)]
pub(crate) struct SearchPlan {
    pub(super) jacobians: JacobianGrid,
    /// The sides, in inches, of the squares on the table that tags can look like.
    pub(super) sides: Vec<f32>,
    pub(super) limits: SegmentLimits,
    /// The least contrast that is looked for, in greys.
    pub(super) contrast: f32,
    /// The side of the smallest tag at a typical spot, in pixels.
    pub(crate) tag_side: usize,
}

impl SearchPlan {
    /// `contrast` is that of the tags found so far.
    pub(crate) fn new(tag_set: &TagSet, camera: &Camera, print: &Print, contrast: f32) -> Self {
        let (jacobians, height) =
            (JacobianGrid::new(camera, tag_set.table.size(), max_tag_height(camera)), camera.position().z);
        let magnification = (height.0 / (height - max_tag_height(camera)).0) as f32;
        let mut spans: Vec<_> =
            tag_set.printed_tags().map(|tag| (print.side(tag.side, tag.is_anchor).0 as f32, tag.is_anchor)).collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        spans.dedup();
        let mut sides: Vec<f32> = Vec::new();
        for (side, is_anchor) in spans {
            let first = sides.last().map_or(side, |last| (last * SIZE_STEP).max(side)) * FIRST_SIZE;
            let largest = side * if is_anchor { LAST_SIZE } else { magnification * LAST_SIZE };
            let sizes = std::iter::successors(Some(first), |side| Some(side * SIZE_STEP));
            sides.extend(sizes.take_while(|&size| size < largest));
        }
        let smallest = sides.first().map_or(0.0, |side| side * jacobians.resolution());
        let cell = smallest / (tag_set.grid.data + 2) as f32;
        let bin = (cell / BINNED_CELL).max(1.0).floor();
        let contrast = (CONTRAST_SHARE * contrast).max(MIN_CONTRAST);
        let length = (LENGTH_SHARE * smallest / bin).max(MIN_LENGTH) as usize;
        let limits = SegmentLimits { bin: bin as usize, gradient: GRADIENT_SHARE * contrast, length };
        Self { jacobians, sides, limits, contrast, tag_side: smallest as usize }
    }

    /// Whether a piece could appear at `pixel`.
    pub(crate) fn is_over_table(&self, pixel: Pixel) -> bool {
        self.jacobians.at([pixel.x as f32, pixel.y as f32]).is_some()
    }
}
