//! How a tag and the ground around it once looked.

use calibration::Quad;

use super::frame_average::FrameAverage;
use crate::statistics::quantile;

/// The share of a perimeter that must look as it did for nothing to be crossing it.
const UNCROSSED: f32 = 0.88;
/// A perimeter runs from this many tag sides outside the tag, which clears its piece, to this many.
const PERIMETER_INSIDE: f64 = 1.7;
const PERIMETER_OUTSIDE: f64 = 2.2;
/// Ground may differ from how it looked by this multiple of the threshold of change, as when the light has drifted.
const GROUND_TOLERANCE: f32 = 1.5;
/// The ground's greys lie between these quantiles of a perimeter's.
const DARKEST_GROUND: f32 = 0.08;
const LIGHTEST_GROUND: f32 = 0.92;
/// A spot is bare if over this many of its blocks look like ground for each that does not. Fewer would call a piece
/// gone that is only hidden.
const MIN_BARE_RATIO: usize = 4;

/// The mean greys of some blocks, for telling later whether they are as they were.
#[derive(Debug)]
pub(super) struct PatchSnapshot(Vec<(usize, f32)>);

impl PatchSnapshot {
    /// The blocks of the tag itself.
    pub(super) fn interior(average: &FrameAverage, quad: &Quad) -> Self {
        Self::of(average, average.blocks(quad, 0.0))
    }

    /// A ring of blocks around the tag. An arm that reaches the tag must cross it.
    pub(super) fn perimeter(average: &FrameAverage, quad: &Quad) -> Self {
        let inside: Vec<usize> = average.blocks(quad, PERIMETER_INSIDE).collect();
        Self::of(average, average.blocks(quad, PERIMETER_OUTSIDE).filter(|block| inside.binary_search(block).is_err()))
    }

    fn of(average: &FrameAverage, blocks: impl Iterator<Item = usize>) -> Self {
        Self(blocks.map(|block| (block, average.block_greys()[block])).collect())
    }

    /// Whether every block looks as it did.
    pub(super) fn is_unchanged(&self, average: &FrameAverage) -> bool {
        self.alike(average, average.threshold()) == self.0.len()
    }

    /// Whether nothing is crossing this perimeter, and `quad` looks like the ground out here.
    pub(super) fn surrounds_bare(&self, average: &FrameAverage, quad: &Quad) -> bool {
        let tolerance = GROUND_TOLERANCE * average.threshold();
        let mut ground: Vec<f32> = self.0.iter().map(|&(_, grey)| grey).collect();
        let usual =
            quantile(&mut ground, DARKEST_GROUND) - tolerance..quantile(&mut ground, LIGHTEST_GROUND) + tolerance;
        let (plain, odd): (Vec<_>, Vec<_>) =
            average.blocks(quad, 0.0).partition(|&block| usual.contains(&average.block_greys()[block]));
        self.alike(average, tolerance) as f32 > UNCROSSED * self.0.len() as f32
            && plain.len() > MIN_BARE_RATIO * odd.len()
    }

    fn alike(&self, average: &FrameAverage, tolerance: f32) -> usize {
        self.0.iter().filter(|&&(block, grey)| (average.block_greys()[block] - grey).abs() < tolerance).count()
    }
}
