//! Which parts of the picture are changing, and the mean of the frames since each part last did.
//!
//! All of it is in the reference picture's pixels and light. A quiet frame costs one pass that sums its blocks.

use std::ops::Range;
use std::time::Duration;

use calibration::{PictureSize, Pixel, Quad};
use multiversion::multiversion;

use super::change_threshold::ChangeThreshold;
use super::registered_frame::RegisteredFrame;
use super::relighting::Relighting;
use crate::grey::{Area, Picture};

/// Pixels along a block's side. Smaller blocks notice smaller changes, and more noise.
pub(super) const BLOCK: usize = 8;
/// The ticks that a block must hold still for before it is read. More is slower to follow, and reads fewer hands.
const STOPPED_TICKS: u8 = 3;
/// The ticks that are averaged in all, before it is read once more. More takes out more noise, later.
const AVERAGED_TICKS: u8 = 9;
/// The share by which a passing shadow may change a block from one frame to the next. A moving tag changes it by more.
const MAX_LIGHT_CHANGE: f32 = 0.2;
/// One block in this many may lag behind the rest of an area. One at an edge may flicker for ever.
const LAGGING_ONE_IN: usize = 5;

/// Noise is judged beside the grey plus this, since what is darker holds no tag that could be read.
const BLACK_FLOOR: f32 = 20.0;

const TICKS_A_SECOND: f64 = 30.0;
/// Frames this many ticks apart are separate pictures, and a longer gap than this is counted as this.
const GAP_TICKS: u32 = 20;
const MAX_TICKS: u32 = 300;

/// The time between two frames, in thirtieths of a second. Every frame is at least one tick after the last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ticks(pub(super) u32);

impl Ticks {
    pub(super) fn between(before: Duration, after: Duration) -> Self {
        Self(((after.abs_diff(before).as_secs_f64() * TICKS_A_SECOND).round() as u32).clamp(1, MAX_TICKS))
    }

    /// Whether these are separate pictures and not a film, so that nothing can be waited for.
    pub(super) fn is_gap(self) -> bool {
        self.0 >= GAP_TICKS
    }
}

/// How far a block has come since it last changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stillness {
    Moving,
    /// Nothing there moves, though its light may be changing.
    Stopped,
    /// Its mean is complete.
    Averaged,
}

/// A block that changed in this frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlockChange {
    /// Its column and row.
    pub(super) at: [usize; 2],
    /// How far back it has gone: a soft shadow leaves it stopped.
    pub(super) to: Stillness,
}

/// One camera's recent frames.
#[derive(Debug)]
pub(super) struct FrameAverage {
    size: PictureSize,
    columns: usize,
    first: Vec<u8>,
    mean: Vec<u8>,
    /// Each block's mean grey in this frame, in the last, and in `mean`.
    now: Vec<f32>,
    before: Vec<f32>,
    block_greys: Vec<f32>,
    /// The ticks in each block's mean.
    ages: Vec<u8>,
    /// The ticks that each block must yet hold still for to count as stopped.
    countdown: Vec<u8>,
    /// Whether each block changed in this frame, and those that did.
    changed: Vec<bool>,
    changes: Vec<BlockChange>,
    threshold: ChangeThreshold,
    light: Relighting,
}

impl FrameAverage {
    /// Starts from one picture.
    pub(super) fn new(picture: Picture) -> Self {
        let (columns, rows) = (picture.width.div_ceil(BLOCK), picture.height.div_ceil(BLOCK));
        let mut now = vec![0.0; columns * rows];
        RegisteredFrame { picture, motion: None }.block_means(&mut now);
        Self {
            size: picture.size(),
            columns,
            first: picture.pixels.to_vec(),
            mean: picture.pixels.to_vec(),
            before: now.clone(),
            block_greys: now.clone(),
            ages: vec![1; now.len()],
            countdown: vec![0; now.len()],
            changes: Vec::new(),
            changed: vec![false; now.len()],
            threshold: ChangeThreshold::default(),
            light: Relighting::new(rows),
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
    pub(super) fn block_greys(&self) -> &[f32] {
        &self.block_greys
    }

    /// The change in a block's grey that noise cannot explain.
    pub(super) fn threshold(&self) -> f32 {
        self.threshold.noise
    }

    /// How the last frame's light differed from the reference picture's.
    pub(super) fn light(&self) -> &Relighting {
        &self.light
    }

    /// The mean of the recent frames.
    pub(super) fn picture(&self) -> Picture<'_> {
        Picture::new(&self.mean, self.size)
    }

    /// How far the mean of `area` is from the first picture, as a share of its grey. That is the noise that averaging
    /// has taken out, and in good light there is hardly any.
    pub(super) fn refinement(&self, area: &Area) -> f32 {
        let (mut change, mut grey) = (0, 0);
        for y in area.rows.clone() {
            let [first, mean] =
                [&self.first, &self.mean].map(|pixels| &Picture::new(pixels, self.size).row(y)[area.columns.clone()]);
            change += first.iter().zip(mean).map(|(&first, &mean)| u32::from(first.abs_diff(mean))).sum::<u32>();
            grey += mean.iter().map(|&mean| u32::from(mean)).sum::<u32>();
        }
        change as f32 / (grey as f32 + BLACK_FLOOR * (area.columns.len() * area.rows.len()).max(1) as f32)
    }

    /// Takes in the next frame, which must be of the same size.
    pub(super) fn update(&mut self, frame: RegisteredFrame, ticks: Ticks) {
        let _stage = tracing::debug_span!("average frames").entered();
        std::mem::swap(&mut self.now, &mut self.before);
        frame.block_means(&mut self.now);
        self.light.update(&mut self.now, &self.block_greys, ticks);
        if frame.motion.is_some() {
            // What has left the frame is taken to be as it was.
            for (now, &grey) in self.now.iter_mut().zip(&self.block_greys) {
                *now = if now.is_nan() { grey } else { *now };
            }
        }
        self.threshold = ChangeThreshold::measure(&self.now, &self.block_greys, self.columns, self.light.depth());
        self.find_changes();
        let passed = ticks.0.min(STOPPED_TICKS.into()) as u8;
        self.countdown.iter_mut().for_each(|countdown| *countdown = countdown.saturating_sub(passed));
        for &BlockChange { at: [column, row], to } in &self.changes {
            for start in (row.saturating_sub(1)..row + 2).map(|row| row * self.columns) {
                let near = start + column.saturating_sub(1)..start + self.columns.min(column + 2);
                self.ages.get_mut(near.clone()).unwrap_or_default().fill(0);
                if to == Stillness::Moving && !ticks.is_gap() {
                    self.countdown.get_mut(near).unwrap_or_default().fill(STOPPED_TICKS - 1);
                }
            }
        }
        self.accumulate(frame, ticks);
    }

    fn find_changes(&mut self) {
        let Self { now, before, block_greys, threshold, columns, .. } = self;
        for ((now, grey), changed) in now.iter().zip(&*block_greys).zip(&mut self.changed) {
            *changed = (now - grey).abs() > threshold.noise;
        }
        self.changes.clear();
        for (y, row) in self.changed.chunks_mut((*columns).max(1)).enumerate().filter(|(_, row)| any(row)) {
            for (x, changed) in row.iter_mut().enumerate().filter(|(_, changed)| **changed) {
                let block = y * *columns + x;
                let (now, before) = (now[block], before[block]);
                *changed = (now - block_greys[block]).abs() > threshold.at(block_greys, *columns, block);
                if *changed {
                    let relit = (now - before).abs() < MAX_LIGHT_CHANGE * now.max(before);
                    let to = if relit { Stillness::Stopped } else { Stillness::Moving };
                    self.changes.push(BlockChange { at: [x, y], to });
                }
            }
        }
    }

    fn accumulate(&mut self, frame: RegisteredFrame, ticks: Ticks) {
        let mut runs = Vec::new();
        for (row, ages) in self.ages.chunks_mut(self.columns.max(1)).enumerate() {
            if ages.iter().fold(AVERAGED_TICKS, |least, &age| least.min(age)) == AVERAGED_TICKS {
                continue;
            }
            let mut next = 0;
            for run in ages.chunk_by_mut(|a, b| a == b) {
                let (first, age) = (next, run[0]);
                next += run.len();
                if age == AVERAGED_TICKS {
                    continue;
                }
                let step =
                    if age == 0 && !ticks.is_gap() { 1 } else { ticks.0.min((AVERAGED_TICKS - age).into()) as u8 };
                let share = f32::from(step) / f32::from(age + step);
                run.fill(age + step);
                for block in row * self.columns + first..row * self.columns + next {
                    self.block_greys[block] += (self.now[block] - self.block_greys[block]) * share;
                }
                runs.push(Run { row, columns: first..next, share });
            }
        }
        blend(&mut self.mean, frame, &self.light, &runs);
    }

    /// The pixels within `margin` sides of `quad`.
    pub(super) fn around(&self, quad: &Quad, margin: f64) -> Area {
        let corners = quad.corners().map(|corner| [corner.x as f32, corner.y as f32]);
        self.picture().around(corners, (margin * quad.side()) as f32)
    }

    /// The blocks within `margin` sides of `quad`.
    pub(super) fn blocks(&self, quad: &Quad, margin: f64) -> impl Iterator<Item = usize> + use<> {
        let Area { columns, rows } = self.around(quad, margin);
        let stride = self.columns;
        let span = |pixels: &Range<usize>| pixels.start / BLOCK..pixels.end.div_ceil(BLOCK);
        span(&rows).flat_map(move |row| span(&columns).map(move |column| row * stride + column))
    }

    /// Whether any of `quad` changed in this frame.
    pub(super) fn has_changed(&self, quad: &Quad) -> bool {
        self.blocks(quad, 0.0).any(|block| self.changed[block])
    }

    /// How still `quad` is.
    pub(super) fn stillness(&self, quad: &Quad) -> Stillness {
        self.stillness_of(self.blocks(quad, 0.0))
    }

    /// How still nearly all of `blocks` are.
    pub(super) fn stillness_of(&self, blocks: impl Iterator<Item = usize>) -> Stillness {
        let mut counts = [0; 3];
        blocks.for_each(|block| counts[self.stillness_at(block) as usize] += 1);
        let few = counts.iter().sum::<usize>() / LAGGING_ONE_IN;
        match counts {
            [moving, ..] if moving > few => Stillness::Moving,
            [moving, stopped, _] if moving + stopped > few => Stillness::Stopped,
            _ => Stillness::Averaged,
        }
    }

    fn stillness_at(&self, block: usize) -> Stillness {
        match (self.countdown[block], self.ages[block]) {
            (1.., _) => Stillness::Moving,
            (_, ..AVERAGED_TICKS) => Stillness::Stopped,
            _ => Stillness::Averaged,
        }
    }

    /// The blocks that changed in this frame.
    pub(super) fn changes(&self) -> &[BlockChange] {
        &self.changes
    }

    /// How many pixels went back to `stillness` or further in this frame, of those that `count`.
    pub(super) fn changed_area(&self, stillness: Stillness, count: impl Fn(Pixel) -> bool) -> usize {
        let changes = self.changes.iter().filter(|change| change.to <= stillness);
        let middles = changes.map(|change| change.at.map(|index| (index * BLOCK + BLOCK / 2) as f64));
        middles.filter(|&[x, y]| count(Pixel::new(x, y))).count() * BLOCK * BLOCK
    }
}

/// Whether any is set. With no early exit, this takes many at a time.
fn any(flags: &[bool]) -> bool {
    flags.iter().fold(false, |any, &flag| any | flag)
}

/// Blocks side by side, and the share that the latest frame is to have in their mean.
struct Run {
    row: usize,
    columns: Range<usize>,
    share: f32,
}

#[multiversion(targets("x86_64+avx2"))]
fn blend(mean: &mut [u8], frame: RegisteredFrame, light: &Relighting, runs: &[Run]) {
    let (mut resampled, mut relit) = (Vec::new(), Vec::new());
    for Run { row, columns, share } in runs {
        for (y, greys) in (row * BLOCK..).zip(frame.band(*row, columns.clone(), &mut resampled)) {
            let greys = match light.of_row(y) {
                Some(gain) => gain.of_pixels(greys, &mut relit),
                None => greys,
            };
            let means = &mut mean[y * frame.picture.width + columns.start * BLOCK..][..greys.len()];
            if *share >= 1.0 {
                means.copy_from_slice(greys);
                continue;
            }
            let parts = (256.0 * share) as u16;
            for (mean, &grey) in means.iter_mut().zip(greys) {
                *mean = ((u16::from(*mean) * (256 - parts) + u16::from(grey) * parts + 128) >> 8) as u8;
            }
        }
    }
}
