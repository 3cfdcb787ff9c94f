//! Which parts of a steady picture are worth searching.
//!
//! An arm, its shadow, and the table that they leave behind all change the picture, and none can hold a new tag.

use std::ops::Range;

use super::steady::{BLOCK, Change, Rest, Steady};
use crate::fit::Quad;
use crate::grey::Area;

/// Blocks along a side of the tiles by which the picture is judged.
const TILE: usize = 4;
/// The fewest tiles along a side of the districts by which it is searched.
const DISTRICT: usize = 8;

/// What the picture looked like when it was searched.
#[derive(Debug)]
pub(super) struct Newsdesk {
    /// Each block's grey when it was last searched at rest, and when the whole table last was.
    recent: Vec<f32>,
    lasting: Vec<f32>,
    /// How far each tile had come to rest when it was last judged.
    judged: Vec<Rest>,
    /// Tiles that are searched once they are ripe, whatever they look like.
    owed: Vec<bool>,
    /// Tiles along a row.
    wide: usize,
}

impl Newsdesk {
    /// Starts from a first frame that has just been searched. The mean of the next few is owed a second look.
    pub(super) fn new(steady: &Steady) -> Self {
        let [wide, high] = steady.blocks_across_and_down().map(|blocks| blocks.div_ceil(TILE));
        let (recent, lasting) = (steady.levels().to_vec(), steady.levels().to_vec());
        Self { recent, lasting, judged: vec![Rest::Calm; wide * high], owed: vec![true; wide * high], wide }
    }

    /// Has the whole picture searched again.
    pub(super) fn forget(&mut self) {
        self.owed.fill(true);
    }

    /// Forgets how a spot looked, since the tag that explained its look is now known to be elsewhere.
    pub(super) fn vacate(&mut self, steady: &Steady, quad: &Quad) {
        for block in steady.blocks(quad, 0.0) {
            (self.recent[block], self.lasting[block]) = (steady.levels()[block], steady.levels()[block]);
        }
    }

    /// Notes the tiles that changed in this frame.
    pub(super) fn stir(&mut self, steady: &Steady) {
        for &Change { at: [x, y], to } in steady.changes() {
            let judged = &mut self.judged[y / TILE * self.wide + x / TILE];
            *judged = to.min(*judged);
        }
    }

    /// The areas that have come to rest looking new, each with `margin` pixels to spare. They now count as searched.
    pub(super) fn take_fresh(&mut self, steady: &Steady, margin: usize) -> Vec<Area> {
        let mut fresh = vec![false; self.judged.len()];
        for (tile, fresh) in fresh.iter_mut().enumerate() {
            if self.judged[tile] == Rest::Ripe && !self.owed[tile] {
                continue;
            }
            let blocks: Vec<usize> = self.blocks(steady, tile).collect();
            let rest = steady.rest_of(blocks.iter().copied());
            let owed = rest == Rest::Ripe && std::mem::take(&mut self.owed[tile]);
            let due = rest > self.judged[tile];
            *fresh = owed || (due && [&self.lasting, &self.recent].iter().all(|then| is_new(steady, &blocks, then)));
            self.judged[tile] = rest;
            if due && rest == Rest::Ripe {
                blocks.into_iter().for_each(|block| self.recent[block] = steady.levels()[block]);
            }
        }
        self.areas(&fresh, steady, margin)
    }

    /// The areas that look new since the whole table was last at rest, as it is now.
    pub(super) fn take_lasting(&mut self, steady: &Steady, margin: usize) -> Vec<Area> {
        let changed = |tile| is_new(steady, &self.blocks(steady, tile).collect::<Vec<_>>(), &self.lasting);
        let changed: Vec<bool> = (0..self.judged.len()).map(changed).collect();
        self.lasting.copy_from_slice(steady.levels());
        self.areas(&changed, steady, margin)
    }

    fn blocks(&self, steady: &Steady, tile: usize) -> impl Iterator<Item = usize> + use<> {
        let ([across, down], x, y) =
            (steady.blocks_across_and_down(), tile % self.wide * TILE, tile / self.wide * TILE);
        (y..down.min(y + TILE)).flat_map(move |y| y * across + x..y * across + across.min(x + TILE))
    }

    /// The bounds of the `chosen` tiles in each district.
    fn areas(&self, chosen: &[bool], steady: &Steady, margin: usize) -> Vec<Area> {
        let district = DISTRICT.max(6 * margin / (TILE * BLOCK));
        let mut bounds = std::collections::BTreeMap::<_, [Range<usize>; 2]>::new();
        for at in (0..chosen.len()).filter(|&tile| chosen[tile]).map(|tile| [tile % self.wide, tile / self.wide]) {
            let spans = bounds.entry(at.map(|tile| tile / district)).or_insert(at.map(|tile| tile..tile));
            for (span, tile) in spans.iter_mut().zip(at) {
                *span = span.start.min(tile)..span.end.max(tile + 1);
            }
        }
        let pixels = |tiles: Range<usize>, limit: u32| {
            (tiles.start * TILE * BLOCK).saturating_sub(margin)..(tiles.end * TILE * BLOCK + margin).min(limit as usize)
        };
        let size = steady.size();
        bounds
            .into_values()
            .map(|[x, y]| Area { columns: pixels(x, size.width), rows: pixels(y, size.height) })
            .collect()
    }
}

/// Whether `blocks` show more than how they looked `then` with the light turned up or down, or painted over.
fn is_new(steady: &Steady, blocks: &[usize], then: &[f32]) -> bool {
    let now = steady.levels();
    let mean = |greys: &[f32]| blocks.iter().map(|&block| greys[block]).sum::<f32>() / blocks.len() as f32;
    let (mean_now, mean_then) = (mean(now), mean(then));
    let pairs = || blocks.iter().map(|&block| (now[block] - mean_now, then[block] - mean_then));
    let spread: f32 = pairs().map(|(_, then)| then * then).sum();
    let gain = (pairs().map(|(now, then)| now * then).sum::<f32>() / (spread + 1.0)).clamp(0.0, 1.3);
    pairs().any(|(now, then)| (now - gain * then).abs() > 2.0 * steady.threshold())
}
