//! How much a block's grey may change with nothing having moved.
//!
//! Noise changes every block alike. Blur, video compression, and whatever registration and relighting leave over
//! change a block in proportion to the contrast around it. Both are measured in each frame. A change of light is never
//! undone exactly either, least of all in compressed video.

use std::ops::Range;

use crate::statistics::{clamped, median, quantile};

/// A block has changed if its mean grey has by this multiple of the median change.
const MEDIAN_MULTIPLE: f32 = 7.0;
/// What is put down to noise is kept within these greys.
const NOISE: Range<f32> = 5.0..11.0;
/// The largest share of the contrast around a block that is put down to the rest. A tag that leaves changes more.
const MAX_SHARE: f32 = 0.3;
/// The share of a change of light that may be left over, and the most of a block's grey that this comes to.
const RELIGHTING_ERROR: f32 = 0.25;
const MAX_RELIGHTING_ERROR: f32 = 0.06;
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
    /// As shares of the contrast around a block, and of its grey.
    share: f32,
    relit: f32,
}

impl Default for ChangeThreshold {
    fn default() -> Self {
        Self { noise: NOISE.start, share: 0.0, relit: 0.0 }
    }
}

impl ChangeThreshold {
    /// From the blocks' greys `now` and `then`, in rows of `columns`, after their light was changed by up to this
    /// `depth`.
    pub(super) fn measure(now: &[f32], then: &[f32], columns: usize, depth: f32) -> Self {
        let sample = |count: usize| (0..now.len()).step_by((now.len() / count) | 1);
        let change = |block: usize| (now[block] - then[block]).abs();
        let mut shares = Vec::with_capacity(SHARE_SAMPLES);
        for block in sample(SHARE_SAMPLES) {
            let contrast = contrast(then, columns, block);
            if contrast > BUSY_CONTRAST {
                shares.push(change(block) / contrast);
            }
        }
        let share = if shares.len() < MIN_BUSY_BLOCKS { 0.0 } else { MEDIAN_MULTIPLE * quantile(&mut shares, 0.5) };
        let noise = clamped(MEDIAN_MULTIPLE * median(sample(NOISE_SAMPLES).map(change)), NOISE);
        Self { noise, share: share.min(MAX_SHARE), relit: (RELIGHTING_ERROR * depth).min(MAX_RELIGHTING_ERROR) }
    }

    /// The threshold for one `block` of `greys`, which lie in rows of `columns`.
    pub(super) fn at(&self, greys: &[f32], columns: usize, block: usize) -> f32 {
        (self.noise + self.relit * greys[block]).max(self.share * contrast(greys, columns, block))
    }
}

/// The range of greys over a block and its four neighbours.
#[inline(always)]
fn contrast(greys: &[f32], columns: usize, block: usize) -> f32 {
    let own = greys[block];
    let near = [block.wrapping_sub(columns), block.wrapping_sub(1), block + 1, block + columns];
    let [a, b, c, d] = near.map(|block| greys.get(block).copied().unwrap_or(own));
    own.max(a.max(b)).max(c.max(d)) - own.min(a.min(b)).min(c.min(d))
}
