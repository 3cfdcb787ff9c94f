//! Which parts of the picture are changing, and the mean of the frames since each part last did.
//!
//! A quiet frame costs one pass that sums its blocks.

use std::time::Duration;

use calibration::{PictureSize, Pixel};
use multiversion::multiversion;

use crate::fit::Quad;
use crate::grey::{Area, Picture};
use crate::statistics::median;

/// Pixels along a block's side.
pub(super) const BLOCK: usize = 8;
/// The ticks that a block must hold still for before it is read.
const CALM: u8 = 3;
/// The ticks that are averaged in all, before it is read once more.
const RIPE: u8 = 9;
/// The least and the most that a block's mean grey must change by to count. Between them, noise decides.
const CHANGE: [f32; 2] = [5.0, 11.0];
/// The share by which a passing shadow may change a block from one frame to the next. A moving tag changes it by more.
const RELIT: f32 = 0.2;

/// The time between two frames, in thirtieths of a second. Every frame is at least one tick after the last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ticks(pub(super) u32);

impl Ticks {
    pub(super) fn between(before: Duration, after: Duration) -> Self {
        Self(((after.abs_diff(before).as_secs_f64() * 30.0).round() as u32).clamp(1, 300))
    }

    /// Whether these are separate pictures and not a film, so that nothing can be waited for.
    pub(super) fn is_leap(self) -> bool {
        self.0 >= 20
    }
}

/// How far a block has come since it last changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rest {
    Moving,
    /// Nothing there moves, though its light may be changing.
    Calm,
    /// Its mean is complete.
    Ripe,
}

/// A block that changed in this frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    /// Its column and row.
    pub(super) at: [usize; 2],
    /// How far back it has gone: a soft shadow leaves it calm.
    pub(super) to: Rest,
}

/// One camera's recent frames.
#[derive(Debug)]
pub(super) struct Steady {
    size: PictureSize,
    columns: usize,
    mean: Vec<u8>,
    /// Each block's mean grey in this frame, in the last, and in `mean`. Exposure is divided out.
    now: Vec<f32>,
    before: Vec<f32>,
    levels: Vec<f32>,
    /// The ticks in each block's mean.
    ages: Vec<u8>,
    /// The ticks that each block must yet hold still for to be calm.
    unrest: Vec<u8>,
    /// Whether each block changed in this frame, and those that did.
    changed: Vec<bool>,
    changes: Vec<Change>,
    threshold: f32,
}

impl Steady {
    /// Starts from one picture.
    pub(super) fn new(picture: Picture, size: PictureSize) -> Self {
        let (columns, rows) = (picture.width.div_ceil(BLOCK), picture.height.div_ceil(BLOCK));
        let mut now = vec![0.0; columns * rows];
        block_means(picture, &mut now);
        Self {
            size,
            columns,
            mean: picture.pixels.to_vec(),
            before: now.clone(),
            levels: now.clone(),
            ages: vec![1; now.len()],
            unrest: vec![0; now.len()],
            changes: Vec::new(),
            changed: vec![false; now.len()],
            threshold: CHANGE[0],
            now,
        }
    }

    pub(super) fn size(&self) -> PictureSize {
        self.size
    }

    pub(super) fn blocks_across_and_down(&self) -> [usize; 2] {
        [self.columns, self.ages.len() / self.columns.max(1)]
    }

    /// Each block's grey in the mean of the recent frames, row by row.
    pub(super) fn levels(&self) -> &[f32] {
        &self.levels
    }

    /// The change in a block's grey that noise cannot explain.
    pub(super) fn threshold(&self) -> f32 {
        self.threshold
    }

    /// The mean of the recent frames.
    pub(super) fn picture(&self) -> Picture<'_> {
        Picture::new(&self.mean, self.size)
    }

    /// Takes in the next frame, which must be of the same size.
    pub(super) fn update(&mut self, picture: Picture, ticks: Ticks) {
        std::mem::swap(&mut self.now, &mut self.before);
        block_means(picture, &mut self.now);
        let some = || self.now.iter().zip(&self.levels).step_by((self.now.len() / 200) | 1);
        let exposure = median(some().map(|(now, level)| (level + 1.0) / (now + 1.0))).clamp(0.88, 1.14);
        let noise = median(some().map(|(now, level)| (now * exposure - level).abs()));
        self.threshold = (7.0 * noise).clamp(CHANGE[0], CHANGE[1]);
        for ((now, level), changed) in self.now.iter_mut().zip(&self.levels).zip(&mut self.changed) {
            *now *= exposure;
            *changed = (*now - level).abs() > self.threshold;
        }
        self.changes = self.find_changes();
        let passed = ticks.0.min(CALM.into()) as u8;
        self.unrest.iter_mut().for_each(|unrest| *unrest = unrest.saturating_sub(passed));
        for &Change { at: [column, row], to } in &self.changes {
            for start in (row.saturating_sub(1)..row + 2).map(|row| row * self.columns) {
                let near = start + column.saturating_sub(1)..start + self.columns.min(column + 2);
                self.ages.get_mut(near.clone()).unwrap_or_default().fill(0);
                if to == Rest::Moving && !ticks.is_leap() {
                    self.unrest.get_mut(near).unwrap_or_default().fill(CALM - 1);
                }
            }
        }
        self.average(picture, ticks);
    }

    fn find_changes(&self) -> Vec<Change> {
        let mut changes = Vec::with_capacity(self.changes.len());
        for (y, row) in self.changed.chunks(self.columns.max(1)).enumerate().filter(|(_, row)| any(row)) {
            changes.extend((0..row.len()).filter(|&x| row[x]).map(|x| {
                let (now, before) = (self.now[y * self.columns + x], self.before[y * self.columns + x]);
                let relit = (now - before).abs() < RELIT * now.max(before);
                Change { at: [x, y], to: if relit { Rest::Calm } else { Rest::Moving } }
            }));
        }
        changes
    }

    fn average(&mut self, picture: Picture, ticks: Ticks) {
        for (row, ages) in self.ages.chunks_mut(self.columns.max(1)).enumerate() {
            if ages.iter().fold(RIPE, |least, &age| least.min(age)) == RIPE {
                continue;
            }
            let mut next = 0;
            for run in ages.chunk_by_mut(|a, b| a == b) {
                let (first, age) = (next, run[0]);
                next += run.len();
                if age == RIPE {
                    continue;
                }
                let step = if age == 0 && !ticks.is_leap() { 1 } else { ticks.0.min((RIPE - age).into()) as u8 };
                let share = f32::from(step) / f32::from(age + step);
                run.fill(age + step);
                for block in row * self.columns + first..row * self.columns + next {
                    self.levels[block] += (self.now[block] - self.levels[block]) * share;
                }
                for start in (row * BLOCK..picture.height.min((row + 1) * BLOCK)).map(|y| y * picture.width) {
                    let pixels = start + first * BLOCK..start + picture.width.min(next * BLOCK);
                    blend(&mut self.mean[pixels.clone()], &picture.pixels[pixels], share);
                }
            }
        }
    }

    /// The blocks within `margin` sides of `quad`.
    pub(super) fn blocks(&self, quad: &Quad, margin: f64) -> impl Iterator<Item = usize> + use<> {
        let corners = quad.corners().map(|corner| [corner.x as f32, corner.y as f32]);
        let Area { columns, rows } = self.picture().around(corners, (margin * quad.side()) as f32);
        let stride = self.columns;
        let span = |pixels: &std::ops::Range<usize>| pixels.start / BLOCK..pixels.end.div_ceil(BLOCK);
        span(&rows).flat_map(move |row| span(&columns).map(move |column| row * stride + column))
    }

    /// Whether any of `quad` changed in this frame.
    pub(super) fn stirred(&self, quad: &Quad) -> bool {
        self.blocks(quad, 0.0).any(|block| self.changed[block])
    }

    /// How far `quad` has come to rest.
    pub(super) fn rest(&self, quad: &Quad) -> Rest {
        self.rest_of(self.blocks(quad, 0.0))
    }

    /// How far nearly all of `blocks` have come to rest. One or two may flicker at an edge for ever.
    pub(super) fn rest_of(&self, blocks: impl Iterator<Item = usize>) -> Rest {
        let mut counts = [0; 3];
        blocks.for_each(|block| counts[self.rest_at(block) as usize] += 1);
        let few = counts.iter().sum::<usize>() / 5;
        match counts {
            [moving, ..] if moving > few => Rest::Moving,
            [moving, calm, _] if moving + calm > few => Rest::Calm,
            _ => Rest::Ripe,
        }
    }

    fn rest_at(&self, block: usize) -> Rest {
        match (self.unrest[block], self.ages[block]) {
            (1.., _) => Rest::Moving,
            (_, ..RIPE) => Rest::Calm,
            _ => Rest::Ripe,
        }
    }

    /// The blocks that changed in this frame.
    pub(super) fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// How many pixels went back to `rest` or further in this frame, of those that `count`.
    pub(super) fn changed_area(&self, rest: Rest, count: impl Fn(Pixel) -> bool) -> usize {
        let changes = self.changes.iter().filter(|change| change.to <= rest);
        let middles = changes.map(|change| change.at.map(|index| (index * BLOCK + BLOCK / 2) as f64));
        middles.filter(|&[x, y]| count(Pixel::new(x, y))).count() * BLOCK * BLOCK
    }
}

/// Whether any is set. With no early exit, this takes many at a time.
fn any(flags: &[bool]) -> bool {
    flags.iter().fold(false, |any, &flag| any | flag)
}

/// The mean grey of each block. A ragged last column is left at zero.
#[multiversion(targets("x86_64+avx2"))]
fn block_means(picture: Picture, means: &mut [f32]) {
    let mut sums = vec![0u16; picture.width];
    let bands = picture.pixels.chunks(picture.width.max(1) * BLOCK);
    for (band, means) in bands.zip(means.chunks_mut(picture.width.div_ceil(BLOCK).max(1))) {
        sums.fill(0);
        for row in band.chunks_exact(picture.width) {
            for (sum, &grey) in sums.iter_mut().zip(row) {
                *sum += u16::from(grey);
            }
        }
        let share = 1.0 / (band.len() / picture.width * BLOCK) as f32;
        for (mean, columns) in means.iter_mut().zip(sums.as_chunks::<BLOCK>().0) {
            *mean = f32::from(columns.iter().sum::<u16>()) * share;
        }
    }
}

/// Moves `mean` a `share` of the way to `latest`.
#[multiversion(targets("x86_64+avx2"))]
fn blend(mean: &mut [u8], latest: &[u8], share: f32) {
    let share = (256.0 * share) as u16;
    for (mean, &grey) in mean.iter_mut().zip(latest) {
        *mean = ((u16::from(*mean) * (256 - share) + u16::from(grey) * share + 128) >> 8) as u8;
    }
}
