//! How a tag and the ground around it once looked.

use super::steady::Steady;
use crate::fit::Quad;
use crate::statistics::quantile;

/// The share of a perimeter that must look as it did for nothing to be crossing it.
const UNCROSSED: f32 = 0.88;

/// The mean greys of some blocks, for telling later whether they are as they were.
#[derive(Debug)]
pub(super) struct Memory(Vec<(usize, f32)>);

impl Memory {
    /// The blocks of the tag itself.
    pub(super) fn imprint(steady: &Steady, quad: &Quad) -> Self {
        Self::of(steady, steady.blocks(quad, 0.0))
    }

    /// A ring of blocks around the tag, wide enough to clear its piece. An arm that reaches the tag must cross it.
    pub(super) fn perimeter(steady: &Steady, quad: &Quad) -> Self {
        let inside: Vec<usize> = steady.blocks(quad, 1.7).collect();
        Self::of(steady, steady.blocks(quad, 2.2).filter(|block| inside.binary_search(block).is_err()))
    }

    fn of(steady: &Steady, blocks: impl Iterator<Item = usize>) -> Self {
        Self(blocks.map(|block| (block, steady.levels()[block])).collect())
    }

    /// Whether every block looks as it did.
    pub(super) fn is_unchanged(&self, steady: &Steady) -> bool {
        self.alike(steady, steady.threshold()) == self.0.len()
    }

    /// Whether nothing is crossing this perimeter, and `quad` looks like the ground out here.
    pub(super) fn surrounds_bare(&self, steady: &Steady, quad: &Quad) -> bool {
        let slack = 1.5 * steady.threshold();
        let mut ground: Vec<f32> = self.0.iter().map(|&(_, level)| level).collect();
        let usual = quantile(&mut ground, 0.08) - slack..quantile(&mut ground, 0.92) + slack;
        let (plain, odd): (Vec<_>, Vec<_>) =
            steady.blocks(quad, 0.0).partition(|&block| usual.contains(&steady.levels()[block]));
        self.alike(steady, slack) as f32 > UNCROSSED * self.0.len() as f32 && plain.len() > 4 * odd.len()
    }

    fn alike(&self, steady: &Steady, slack: f32) -> usize {
        self.0.iter().filter(|&&(block, level)| (steady.levels()[block] - level).abs() < slack).count()
    }
}
