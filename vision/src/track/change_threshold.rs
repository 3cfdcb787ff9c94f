//! How much a block's grey may change with nothing having moved.
//!
//! Noise changes every block alike. Blur, video compression, and whatever registration and relighting leave over
//! change a block in proportion to the contrast around it. Both are measured in each frame.

use std::ops::Range;

use crate::statistics::{clamped, median};

/// A block has changed if its mean grey has by this multiple of the median change.
const MEDIAN_MULTIPLE: f32 = 7.0;
/// What is put down to noise is kept within these greys.
const NOISE: Range<f32> = 5.0..11.0;
/// The largest share of the contrast around a block that is put down to the rest. A tag that leaves changes more.
const MAX_SHARE: f32 = 0.3;
/// Noise is estimated from about this many blocks. The share is estimated from those of this many that have this much
/// contrast around them, in greys, if there are this many of those.
const NOISE_SAMPLES: usize = 200;
const SHARE_SAMPLES: usize = 1000;
const BUSY_CONTRAST: f32 = 50.0;
const MIN_BUSY_BLOCKS: usize = 10;

#[derive(Clone, Copy, Debug)]
pub(super) struct ChangeThreshold {
    /// In greys.
    pub(super) noise: f32,
    share: f32,
}

impl Default for ChangeThreshold {
    fn default() -> Self {
        Self { noise: NOISE.start, share: 0.0 }
    }
}

impl ChangeThreshold {
    /// From the blocks' greys `now` and `then`, in rows of `columns`.
    pub(super) fn measure(now: &[f32], then: &[f32], columns: usize) -> Self {
        let sample = |count: usize| (0..now.len()).step_by((now.len() / count) | 1);
        let change = |block: usize| (now[block] - then[block]).abs();
        let contrasts = sample(SHARE_SAMPLES).map(|block| (block, contrast(then, columns, block)));
        let busy = contrasts.filter(|&(_, contrast)| contrast > BUSY_CONTRAST);
        let shares: Vec<f32> = busy.map(|(block, contrast)| change(block) / contrast).collect();
        let share = if shares.len() < MIN_BUSY_BLOCKS { 0.0 } else { MEDIAN_MULTIPLE * median(shares) };
        let noise = clamped(MEDIAN_MULTIPLE * median(sample(NOISE_SAMPLES).map(change)), NOISE);
        Self { noise, share: share.min(MAX_SHARE) }
    }

    /// The threshold for one `block` of `greys`, which lie in rows of `columns`.
    pub(super) fn at(&self, greys: &[f32], columns: usize, block: usize) -> f32 {
        self.noise.max(self.share * contrast(greys, columns, block))
    }
}

/// The range of greys over a block and its four neighbours.
fn contrast(greys: &[f32], columns: usize, block: usize) -> f32 {
    let own = greys[block];
    let near = [block.wrapping_sub(columns), block.wrapping_sub(1), block + 1, block + columns];
    let [a, b, c, d] = near.map(|block| greys.get(block).copied().unwrap_or(own));
    own.max(a.max(b)).max(c.max(d)) - own.min(a.min(b)).min(c.min(d))
}
