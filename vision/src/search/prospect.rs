//! What to look for: the sizes, shapes and contrast that tags have through one camera.

use calibration::{Camera, Pixel};
use tabletop::Inches;

use super::Catalogue;
use super::ground::Ground;
use super::segments::Scale;

/// The ratio between one size of square that is tried and the next.
const SIZE_STEP: f32 = 1.065;

/// The highest that a tag is looked for: a foot, or less under a low camera.
pub(crate) fn ceiling(camera: &Camera) -> Inches {
    Inches(12.0).min(camera.position().z * 0.4)
}

/// What one camera's tags look like, by spot.
#[derive(Debug)]
pub(crate) struct Prospect {
    pub(super) ground: Ground,
    /// The sides, in inches, of the squares on the table that tags can look like.
    pub(super) sides: Vec<f32>,
    pub(super) scale: Scale,
    /// The least contrast that is looked for, in greys.
    pub(super) contrast: f32,
    tag_side: usize,
}

impl Prospect {
    /// `printed` is the tags' size over their stated size, and `contrast` the anchors'.
    pub(crate) fn new(catalogue: &Catalogue, camera: &Camera, printed: f64, contrast: f32) -> Self {
        let (ground, height) = (Ground::new(camera, catalogue.table.size(), ceiling(camera)), camera.position().z);
        let loom = (height.0 / (height - ceiling(camera)).0) as f32;
        let mut spans: Vec<_> =
            catalogue.prints().map(|print| ((print.side.0 * printed) as f32, print.is_anchor)).collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        spans.dedup();
        let mut sides: Vec<f32> = Vec::new();
        for (side, is_anchor) in spans {
            let first = sides.last().map_or(side, |last| (last * SIZE_STEP).max(side)) * 1.005;
            let ladder = std::iter::successors(Some(first), |side| Some(side * SIZE_STEP));
            sides.extend(ladder.take_while(|&rung| rung < side * if is_anchor { 1.03 } else { loom * 1.03 }));
        }
        let smallest = sides.first().map_or(0.0, |side| side * ground.resolution());
        let cell = smallest / (catalogue.grid.data + 2) as f32;
        let (bin, contrast) = ((cell / 2.5).max(1.0).floor(), (0.2 * contrast).max(8.0));
        let scale =
            Scale { bin: bin as usize, slope: 0.25 * contrast, length: (0.2 * smallest / bin).max(5.0) as usize };
        Self { ground, sides, scale, contrast, tag_side: smallest as usize }
    }

    /// Whether a piece could appear at `pixel`.
    pub(crate) fn is_over_table(&self, pixel: Pixel) -> bool {
        self.ground.slant([pixel.x as f32, pixel.y as f32]).is_some()
    }

    /// The side of the smallest tag at a typical spot, in pixels.
    pub(crate) fn tag_side(&self) -> usize {
        self.tag_side
    }
}
