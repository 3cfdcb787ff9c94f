//! Undoes what exposure, white balance and flickering lamps have done to a frame since the reference picture.
//!
//! A rolling shutter takes each row at another moment, so flicker is a gain for each row. The shoulder of a tone curve
//! passes less of a gain on to the highlights. The gains and the shoulder are found from the blocks' means.

use std::ops::Range;

use multiversion::multiversion;

use super::frame_average::{BLOCK, Ticks};
use super::registered_frame::nearest_grey;
use crate::statistics::{clamped, median, quantile};

/// The gains that are divided out. Beyond them the picture has changed.
const GAINS: Range<f32> = 0.45..2.2;
/// A row whose gain is this near to 1 is left alone.
const NEGLIGIBLE_GAIN: f32 = 0.015;
/// So is the whole frame, if this share of its blocks are.
const UNCHANGED_SHARE: f32 = 0.6;
/// About this many blocks of each row are sampled, and one in this many of those for the whole picture's gain.
const ROW_SAMPLES: usize = 24;
const EXPOSURE_STEP: usize = 7;
/// A row in which fewer of them can be used has the gain of the row above.
const MIN_ROW_SAMPLES: usize = 5;
/// Gains are taken from these greys. Darker ones are noisy, and lighter ones are flattened by the tone curve.
const MID_GREYS: Range<f32> = 16.0..215.0;
/// A row keeps the whole picture's gain unless all but this share of it says otherwise. Flicker crosses the whole
/// picture, and an arm does not.
const DISSENTING_SHARE: f32 = 0.2;
/// Blocks within this much of that first gain are then averaged.
const GAIN_TOLERANCE: f32 = 0.04;
/// The shoulder is found from the blocks that it holds back by this share of its most, in rows whose gain is this far
/// from 1, if there are this many.
const MIN_HIGHLIGHT: f32 = 0.25;
const MIN_SHOULDER_GAIN: f32 = 0.04;
const MIN_SHOULDER_BLOCKS: usize = 5;

/// A row is in a band if its gain, beside the whole picture's, is this far from its own mean over this many ticks.
const BAND_DEPTH: f32 = 0.025;
const BAND_MEMORY_TICKS: f32 = 30.0;
/// Flicker goes from light to dark or back this often down the picture. The shadow of a passer-by does so less.
const MIN_BAND_EDGES: usize = 3;
/// Flicker is named after this many ticks of bands, and for up to this many after the last.
const FLICKER_TICKS: Range<u32> = 20..90;

/// What takes the last frame's greys to those of the reference picture.
#[derive(Debug)]
pub(super) struct Relighting {
    /// The gain of the whole picture, and of each row of blocks.
    exposure: f32,
    gains: Vec<f32>,
    shoulder: f32,
    /// The recent mean of each row's gain over the whole picture's.
    usual_bands: Vec<f32>,
    /// Counts up while there are bands, and down while there are none.
    banded_ticks: u32,
}

impl Relighting {
    /// No change, for this many `rows` of blocks.
    pub(super) fn new(rows: usize) -> Self {
        let (gains, usual_bands) = (vec![1.0; rows], vec![1.0; rows]);
        Self { exposure: 1.0, gains, shoulder: 0.0, usual_bands, banded_ticks: 0 }
    }

    /// The factor by which the frame as a whole must be lightened.
    pub(super) fn exposure(&self) -> f32 {
        self.exposure
    }

    /// The furthest that any row's gain is from 1.
    pub(super) fn depth(&self) -> f32 {
        self.gains.iter().map(|gain| (gain - 1.0).abs()).fold(0.0, f32::max)
    }

    /// Whether bands of light have been rolling through the picture.
    pub(super) fn flickers(&self) -> bool {
        self.banded_ticks >= FLICKER_TICKS.start
    }

    /// Finds the change of light from the blocks as they were `then` to how they are `now`, and undoes it in `now`.
    pub(super) fn update(&mut self, now: &mut [f32], then: &[f32], ticks: Ticks) {
        let columns = (now.len() / self.gains.len().max(1)).max(1);
        let step = (columns / ROW_SAMPLES).max(1);
        let pairs = |row: usize| {
            let blocks = (row * columns + row % step..(row + 1) * columns).step_by(step);
            blocks.map(|block| (now[block], then[block]))
        };
        let is_mid = |(now, then): &(f32, f32)| MID_GREYS.contains(now) && MID_GREYS.contains(then);
        let ratios = |row: usize| pairs(row).filter(is_mid).map(|(now, then)| then / now);
        let some: Vec<f32> = (0..self.gains.len())
            .flat_map(|row| pairs(row).step_by(EXPOSURE_STEP))
            .filter(is_mid)
            .map(|(now, then)| then / now)
            .collect();
        let unchanged = some.iter().filter(|&&ratio| is_negligible(ratio)).count();
        if unchanged as f32 >= UNCHANGED_SHARE * some.len() as f32 {
            self.exposure = 1.0;
            self.gains.fill(1.0);
            return self.note_bands(ticks);
        }
        self.exposure = clamped(median(some), GAINS);
        let (mut sample, mut last) = (Vec::with_capacity(2 * ROW_SAMPLES), self.exposure);
        for (row, gain) in self.gains.iter_mut().enumerate() {
            sample.clear();
            sample.extend(ratios(row));
            if sample.len() >= MIN_ROW_SAMPLES {
                last = clamped(row_gain(&mut sample, self.exposure), GAINS);
            }
            *gain = last;
        }
        self.note_bands(ticks);
        let rows = self.gains.iter().enumerate().filter(|(_, gain)| (*gain - 1.0).abs() > MIN_SHOULDER_GAIN);
        let shoulders = rows.flat_map(|(row, &gain)| pairs(row).filter_map(move |pair| shoulder(gain, pair)));
        let shoulders: Vec<f32> = shoulders.collect();
        if shoulders.len() >= MIN_SHOULDER_BLOCKS {
            self.shoulder = median(shoulders).clamp(0.0, 1.0);
        }
        for (greys, &gain) in now.chunks_mut(columns).zip(&self.gains).filter(|(_, gain)| !is_negligible(**gain)) {
            relight(greys, Gain { gain, shoulder: self.shoulder });
        }
    }

    fn note_bands(&mut self, ticks: Ticks) {
        let share = (ticks.0 as f32 / BAND_MEMORY_TICKS).min(1.0);
        let (mut edges, mut was_light) = (0, None);
        for (gain, usual) in self.gains.iter().zip(&mut self.usual_bands) {
            let depth = gain / self.exposure - *usual;
            *usual += share * depth;
            if depth.abs() > BAND_DEPTH {
                edges += usize::from(was_light.replace(depth < 0.0) == Some(depth > 0.0));
            }
        }
        self.banded_ticks = if edges >= MIN_BAND_EDGES && !ticks.is_gap() {
            (self.banded_ticks + ticks.0).min(FLICKER_TICKS.start + FLICKER_TICKS.end)
        } else {
            self.banded_ticks.saturating_sub(ticks.0)
        };
    }

    /// What undoes the change in the row of pixels `y`, unless it is negligible there.
    #[inline(always)]
    pub(super) fn of_row(&self, y: usize) -> Option<Gain> {
        if is_negligible(self.gains[y / BLOCK]) {
            return None;
        }
        let at = ((y as f32 + 0.5) / BLOCK as f32 - 0.5).max(0.0);
        let [above, below] = [at as usize, (at as usize + 1).min(self.gains.len() - 1)].map(|row| self.gains[row]);
        Some(Gain { gain: above + at.fract() * (below - above), shoulder: self.shoulder })
    }
}

/// A change of light, as the camera shows it.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    /// The factor for the middle greys.
    gain: f32,
    /// The share of the change that white is spared.
    shoulder: f32,
}

impl Gain {
    #[inline(always)]
    fn of(self, grey: f32) -> f32 {
        grey + grey * (self.gain - 1.0) * (1.0 - self.shoulder * highlight(grey, self.gain))
    }

    /// `greys` in the changed light. `spare` is working space.
    #[inline(always)]
    pub(super) fn of_pixels<'a>(self, greys: &[u8], spare: &'a mut Vec<u8>) -> &'a [u8] {
        if spare.len() < greys.len() {
            spare.resize(greys.len(), 0);
        }
        for (relit, &grey) in spare.iter_mut().zip(greys) {
            *relit = nearest_grey(self.of(grey.into()));
        }
        &spare[..greys.len()]
    }
}

/// How far up a tone curve's shoulder `grey` is, before or after `gain`, from 0 to 1.
#[inline(always)]
fn highlight(grey: f32, gain: f32) -> f32 {
    let level = grey * (gain.max(1.0) / 255.0);
    let square = if level < 1.0 { level * level } else { 1.0 };
    square * square * square
}

/// The shoulder with which `gain` takes a highlight from its grey `now` to its grey `then`.
fn shoulder(gain: f32, (now, then): (f32, f32)) -> Option<f32> {
    let highlight = highlight(now, gain);
    (!now.is_nan() && highlight > MIN_HIGHLIGHT).then(|| (1.0 - (then / now - 1.0) / (gain - 1.0)) / highlight)
}

#[multiversion(targets("x86_64+avx2"))]
fn relight(greys: &mut [f32], gain: Gain) {
    greys.iter_mut().for_each(|grey| *grey = gain.of(*grey));
}

fn is_negligible(gain: f32) -> bool {
    (gain - 1.0).abs() < NEGLIGIBLE_GAIN
}

/// The gain of a row whose blocks have these `ratios`, in a picture with this `exposure`.
fn row_gain(ratios: &mut [f32], exposure: f32) -> f32 {
    let dissenting = (DISSENTING_SHARE * ratios.len() as f32) as usize;
    let lower = ratios.iter().filter(|&&ratio| ratio < exposure).count();
    let first = match lower {
        _ if lower <= dissenting => quantile(ratios, DISSENTING_SHARE),
        _ if ratios.len() - lower <= dissenting => quantile(ratios, 1.0 - DISSENTING_SHARE),
        _ => exposure,
    };
    let near = ratios.iter().filter(|&ratio| (ratio - first).abs() < GAIN_TOLERANCE * first);
    let (sum, count) = near.fold((first, 1.0), |(sum, count), ratio| (sum + ratio, count + 1.0));
    sum / count
}
