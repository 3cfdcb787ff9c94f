//! Undoes what exposure, white balance and flickering lamps have done to a frame since the reference picture.
//!
//! A rolling shutter takes each row at another moment, so flicker is a gain for each row. A tone curve passes less of
//! a gain on to the highlights, so there is also a response for each grey. Both are found from the blocks' means.

use std::ops::Range;

use multiversion::multiversion;

use super::frame_average::{BLOCK, Ticks};
use crate::grey::ROUND;
use crate::statistics::{clamped, median, quantile};

/// The gains that are divided out. Beyond them the picture has changed.
const GAINS: Range<f32> = 0.45..2.2;
/// With every gain this near to 1, the frame is left alone.
const NEGLIGIBLE_GAIN: f32 = 0.012;
/// About this many blocks of each row are sampled.
const ROW_SAMPLES: usize = 32;
/// Gains are taken from these greys. Darker ones are noisy, and lighter ones are flattened by the tone curve.
const MID_GREYS: Range<f32> = 16.0..215.0;
/// A row keeps the whole picture's gain unless all but this share of it says otherwise. Flicker crosses the whole
/// picture, and an arm does not.
const DISSENTING_SHARE: f32 = 0.2;
/// Blocks within this much of that first gain are then averaged.
const GAIN_TOLERANCE: f32 = 0.04;
/// The response is found in this many ranges of grey, each from this many blocks whose gain is this far from 1.
const RESPONSE_BINS: usize = 16;
const MIN_RESPONSE_BLOCKS: usize = 5;
const MIN_RESPONSE_GAIN: f32 = 0.03;
/// The responses that a tone curve can have, where 1 is in proportion to the grey.
const RESPONSES: Range<f32> = 0.0..1.5;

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
    /// What a whole unit of gain adds to each grey, in rows that must be darkened and in those that must be lightened.
    response: [[f32; 256]; 2],
    is_negligible: bool,
    /// The recent mean of each row's gain over the whole picture's.
    usual_bands: Vec<f32>,
    /// Counts up while there are bands, and down while there are none.
    banded_ticks: u32,
}

impl Relighting {
    /// No change, for this many `rows` of blocks.
    pub(super) fn new(rows: usize) -> Self {
        let (gains, usual_bands) = (vec![1.0; rows], vec![1.0; rows]);
        Self { exposure: 1.0, gains, response: [[0.0; 256]; 2], is_negligible: true, usual_bands, banded_ticks: 0 }
    }

    /// The factor by which the frame as a whole must be lightened.
    pub(super) fn exposure(&self) -> f32 {
        self.exposure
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
        let some: Vec<f32> = (0..self.gains.len()).flat_map(|row| ratios(row).step_by(BLOCK)).collect();
        self.exposure = if some.is_empty() { 1.0 } else { clamped(median(some), GAINS) };
        let mut sample = Vec::with_capacity(2 * ROW_SAMPLES);
        for (row, gain) in self.gains.iter_mut().enumerate() {
            sample.clear();
            sample.extend(ratios(row));
            *gain = clamped(row_gain(&mut sample, self.exposure), GAINS);
        }
        self.note_bands(ticks);
        self.is_negligible = self.gains.iter().all(|gain| (gain - 1.0).abs() < NEGLIGIBLE_GAIN);
        if self.is_negligible {
            return;
        }
        self.response = response(self.gains.iter().enumerate().map(|(row, &gain)| (gain, pairs(row))));
        for (greys, &gain) in now.chunks_mut(columns).zip(&self.gains) {
            let response = &self.response[usize::from(gain > 1.0)];
            greys.iter_mut().for_each(|grey| *grey += (gain - 1.0) * response[usize::from(*grey as u8)]);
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

    /// Undoes it in some `greys` of the row of pixels `y`.
    pub(super) fn apply(&self, greys: &mut [u8], y: usize) {
        if self.is_negligible {
            return;
        }
        let at = ((y as f32 + 0.5) / BLOCK as f32 - 0.5).max(0.0);
        let [above, below] = [at as usize, (at as usize + 1).min(self.gains.len() - 1)].map(|row| self.gains[row]);
        let gain = above + at.fract() * (below - above);
        add_response(greys, &self.response[usize::from(gain > 1.0)], gain - 1.0);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_response(greys: &mut [u8], response: &[f32; 256], amount: f32) {
    for grey in greys {
        let relit = f32::from(*grey) + amount * response[usize::from(*grey)];
        *grey = (relit.clamp(0.0, 255.0) + ROUND).to_bits() as u8;
    }
}

/// The gain of a row whose blocks have these `ratios`, in a picture with this `exposure`.
fn row_gain(ratios: &mut [f32], exposure: f32) -> f32 {
    let dissenting = (DISSENTING_SHARE * ratios.len() as f32) as usize;
    let lower = ratios.iter().filter(|&&ratio| ratio < exposure).count();
    let first = match lower {
        _ if ratios.len() < ROW_SAMPLES / 4 => return exposure,
        _ if lower <= dissenting => quantile(ratios, DISSENTING_SHARE),
        _ if ratios.len() - lower <= dissenting => quantile(ratios, 1.0 - DISSENTING_SHARE),
        _ => exposure,
    };
    let near = ratios.iter().filter(|&ratio| (ratio - first).abs() < GAIN_TOLERANCE * first);
    let (sum, count) = near.fold((first, 1.0), |(sum, count), ratio| (sum + ratio, count + 1.0));
    sum / count
}

/// The response at each grey, from each row's gain and its blocks' greys now and then.
fn response(rows: impl Iterator<Item = (f32, impl Iterator<Item = (f32, f32)>)>) -> [[f32; 256]; 2] {
    const WIDTH: f32 = (256 / RESPONSE_BINS) as f32;
    let mut bins: [[Vec<f32>; RESPONSE_BINS]; 2] = Default::default();
    for (gain, pairs) in rows.filter(|(gain, _)| (gain - 1.0).abs() > MIN_RESPONSE_GAIN) {
        for (now, then) in pairs.filter(|&(now, _)| now >= 1.0) {
            bins[usize::from(gain > 1.0)][(now / WIDTH) as usize].push((then - now) / (now * (gain - 1.0)));
        }
    }
    bins.map(|bins| {
        // A range of grey that is not in the picture responds as the one below it does.
        let mut last = 1.0;
        let found = bins.map(|mut bin| {
            if bin.len() >= MIN_RESPONSE_BLOCKS {
                last = clamped(quantile(&mut bin, 0.5), RESPONSES);
            }
            last
        });
        std::array::from_fn(|grey| {
            let at = (grey as f32 / WIDTH - 0.5).max(0.0);
            let [below, above] = [at as usize, (at as usize + 1).min(RESPONSE_BINS - 1)].map(|bin| found[bin]);
            grey as f32 * (below + at.fract() * (above - below))
        })
    })
}
