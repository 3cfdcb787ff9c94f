//! Which parts of the averaged frame are worth searching.
//!
//! An arm, its shadow, and the table that they leave behind all change the picture, and none can hold a new tag.

use std::ops::Range;

use calibration::Quad;

use super::frame_average::{BLOCK, BlockChange, FrameAverage, Stillness};
use crate::grey::Area;

/// Blocks along a side of the tiles by which the picture is judged.
const TILE: usize = 4;
/// Changed tiles are searched together in regions of at least this many tiles a side, and this many margins. Larger
/// regions search fewer margins twice, and more that has not changed.
const MIN_REGION_TILES: usize = 8;
const MIN_REGION_MARGINS: usize = 6;
/// The most that a change of light is believed to multiply a tile's contrast by.
const MAX_GAIN: f32 = 1.3;
/// What light does not explain is new if it is over this multiple of the threshold of change.
const NOVELTY_THRESHOLD: f32 = 2.0;
/// A tile of the first picture is searched again once averaging has changed it by this share of its grey. Less noise
/// than that hides no tag.
const MIN_REFINEMENT: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Owed {
    #[default]
    Nothing,
    /// A search, if the mean has less noise than the first picture.
    SecondLook,
    Search,
}

/// What the picture looked like when it was searched.
#[derive(Debug)]
pub(super) struct SearchScheduler {
    /// Each block's grey when its average was last searched, and when the whole table was last idle.
    at_search: Vec<f32>,
    at_idle: Vec<f32>,
    /// How still each tile was when it was last judged.
    judged: Vec<Stillness>,
    /// What is owed to each tile once it is averaged, even if it looks no different.
    owed: Vec<Owed>,
    /// Tiles along a row.
    wide: usize,
}

impl SearchScheduler {
    /// Starts from a first frame that has just been searched.
    pub(super) fn new(average: &FrameAverage) -> Self {
        let [wide, high] = average.blocks_across_and_down().map(|blocks| blocks.div_ceil(TILE));
        let (at_search, at_idle) = (average.block_greys().to_vec(), average.block_greys().to_vec());
        Self {
            at_search,
            at_idle,
            judged: vec![Stillness::Stopped; wide * high],
            owed: vec![Owed::SecondLook; wide * high],
            wide,
        }
    }

    /// Has the whole picture searched again.
    pub(super) fn search_all_again(&mut self) {
        self.owed.fill(Owed::Search);
    }

    /// Forgets how a spot looked, since the tag that explained its look is now known to be elsewhere.
    pub(super) fn forget_spot(&mut self, average: &FrameAverage, quad: &Quad) {
        for block in average.blocks(quad, 0.0) {
            self.at_search[block] = average.block_greys()[block];
            self.at_idle[block] = self.at_search[block];
        }
    }

    /// Notes the tiles that changed in this frame.
    pub(super) fn note_changes(&mut self, average: &FrameAverage) {
        for &BlockChange { at: [x, y], to } in average.changes() {
            let judged = &mut self.judged[y / TILE * self.wide + x / TILE];
            *judged = to.min(*judged);
        }
    }

    /// The areas that have become still and look new, each with `margin` pixels to spare. They now count as searched.
    pub(super) fn take_changed(&mut self, average: &FrameAverage, margin: usize) -> Vec<Area> {
        let (mut fresh, mut blocks) = (vec![false; self.judged.len()], Vec::new());
        for (tile, fresh) in fresh.iter_mut().enumerate() {
            if self.judged[tile] == Stillness::Averaged && self.owed[tile] == Owed::Nothing {
                continue;
            }
            self.list_blocks(average, tile, &mut blocks);
            let stillness = average.stillness_of(blocks.iter().copied());
            let owed =
                if stillness == Stillness::Averaged { std::mem::take(&mut self.owed[tile]) } else { Owed::Nothing };
            let at = [tile % self.wide, tile / self.wide];
            let must_search = owed == Owed::Search
                || (owed == Owed::SecondLook
                    && average.refinement(&area(at.map(|tile| tile..tile + 1), average, 0)) > MIN_REFINEMENT);
            let due = stillness > self.judged[tile];
            *fresh = must_search
                || (due && [&self.at_idle, &self.at_search].iter().all(|then| is_new(average, &blocks, then)));
            self.judged[tile] = stillness;
            if due && stillness == Stillness::Averaged {
                blocks.iter().for_each(|&block| self.at_search[block] = average.block_greys()[block]);
            }
        }
        self.areas(&fresh, average, margin)
    }

    /// The areas that look new since the whole table was last idle, as it is now.
    pub(super) fn take_changed_since_idle(&mut self, average: &FrameAverage, margin: usize) -> Vec<Area> {
        let mut blocks = Vec::new();
        let changed = |tile| {
            self.list_blocks(average, tile, &mut blocks);
            is_new(average, &blocks, &self.at_idle)
        };
        let changed: Vec<bool> = (0..self.judged.len()).map(changed).collect();
        self.at_idle.copy_from_slice(average.block_greys());
        self.areas(&changed, average, margin)
    }

    fn list_blocks(&self, average: &FrameAverage, tile: usize, blocks: &mut Vec<usize>) {
        let ([across, down], x, y) =
            (average.blocks_across_and_down(), tile % self.wide * TILE, tile / self.wide * TILE);
        blocks.clear();
        (y..down.min(y + TILE)).for_each(|y| blocks.extend(y * across + x..y * across + across.min(x + TILE)));
    }

    /// The bounds of the `chosen` tiles in each region.
    fn areas(&self, chosen: &[bool], average: &FrameAverage, margin: usize) -> Vec<Area> {
        let region = MIN_REGION_TILES.max(MIN_REGION_MARGINS * margin / (TILE * BLOCK));
        let mut bounds = std::collections::BTreeMap::<_, [Range<usize>; 2]>::new();
        for at in (0..chosen.len()).filter(|&tile| chosen[tile]).map(|tile| [tile % self.wide, tile / self.wide]) {
            let spans = bounds.entry(at.map(|tile| tile / region)).or_insert(at.map(|tile| tile..tile));
            for (span, tile) in spans.iter_mut().zip(at) {
                *span = span.start.min(tile)..span.end.max(tile + 1);
            }
        }
        bounds.into_values().map(|tiles| area(tiles, average, margin)).collect()
    }
}

/// The pixels of these columns and rows of tiles, with `margin` to spare.
fn area([columns, rows]: [Range<usize>; 2], average: &FrameAverage, margin: usize) -> Area {
    let pixels = |tiles: Range<usize>, limit: u32| {
        (tiles.start * TILE * BLOCK).saturating_sub(margin)..(tiles.end * TILE * BLOCK + margin).min(limit as usize)
    };
    Area { columns: pixels(columns, average.size().width), rows: pixels(rows, average.size().height) }
}

/// Whether `blocks` differ from how they looked `then` by more than a gain and an offset, which are what a change of
/// light or a plain sleeve gives.
fn is_new(average: &FrameAverage, blocks: &[usize], then: &[f32]) -> bool {
    let now = average.block_greys();
    let mean = |greys: &[f32]| blocks.iter().map(|&block| greys[block]).sum::<f32>() / blocks.len() as f32;
    let (mean_now, mean_then) = (mean(now), mean(then));
    let pairs = || blocks.iter().map(|&block| (now[block] - mean_now, then[block] - mean_then));
    let spread: f32 = pairs().map(|(_, then)| then * then).sum();
    let gain = (pairs().map(|(now, then)| now * then).sum::<f32>() / (spread + 1.0)).clamp(0.0, MAX_GAIN);
    pairs().any(|(now, then)| (now - gain * then).abs() > NOVELTY_THRESHOLD * average.threshold())
}
