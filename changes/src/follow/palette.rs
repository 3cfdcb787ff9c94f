//! Histograms of colour and texture, for a piece and for the ground.

use super::body::PARTS;
use crate::plan::{Colour, brightness};

/// The bins along each axis: texture, blueness, redness and brightness.
const AXES: [usize; 4] = [4, 12, 12, 14];
const BINS: usize = AXES[0] * AXES[1] * AXES[2] * AXES[3];
/// What each bin gives to each neighbour along each axis, since a piece's colours vary with its place and its turn.
const SPREAD: [f32; 4] = [0.1, 0.15, 0.15, 0.2];
/// Added to the brightness that hue and texture are shares of, since the darkest colours are mostly noise.
const BLACK: f32 = 20.0;
/// The shares of the brightness at which hue and texture are half way to their last bins.
const HALF_HUE: f32 = 0.45;
const HALF_TEXTURE: f32 = 0.035;
/// A part's palette is mixed with this share of the whole body's, since parts' borders are only guessed.
const WHOLE_SHARE: f32 = 0.3;

/// One bin of a histogram.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tone(u16);

impl Tone {
    /// That of a cell with this `colour`, where the brightness has this `steepness`.
    #[inline(always)]
    pub(super) fn of(colour: Colour, steepness: f32) -> Self {
        let level = brightness(colour) + BLACK;
        let hue = |excess: f32| 0.5 + 0.5 * excess / (excess.abs() + HALF_HUE * level);
        let bin =
            |share: f32, axis: usize| ((share * AXES[axis] as f32) as i32).clamp(0, AXES[axis] as i32 - 1) as usize;
        let texture = bin(steepness / (steepness + HALF_TEXTURE * level), 0);
        let blueness = bin(hue(colour.z - (colour.x + colour.y) / 2.0), 1);
        let redness = bin(hue(colour.x - colour.y), 2);
        let lightness = bin((level / BLACK).ln() / (255.0 / BLACK + 1.0).ln(), 3);
        Self((texture + AXES[0] * (blueness + AXES[1] * (redness + AXES[2] * lightness))) as u16)
    }
}

/// The share of something that has each tone.
#[derive(Clone, Debug)]
pub(super) struct Palette(Vec<f32>);

impl Palette {
    /// From tones with their weights. With none, every share is nothing.
    pub(super) fn of(tones: impl Iterator<Item = (Tone, f32)>) -> Self {
        let mut shares = vec![0.0; BINS];
        tones.for_each(|(Tone(bin), weight)| shares[usize::from(bin)] += weight);
        let mut stride = 1;
        for (bins, spread) in AXES.into_iter().zip(SPREAD) {
            let unspread = shares.clone();
            for (shares, unspread) in shares.chunks_mut(stride * bins).zip(unspread.chunks(stride * bins)) {
                for low in 0..stride * (bins - 1) {
                    let flow = spread * (unspread[low] - unspread[low + stride]);
                    shares[low] -= flow;
                    shares[low + stride] += flow;
                }
            }
            stride *= bins;
        }
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Self(shares.into_iter().map(|share| share.max(0.0) / total).collect())
    }

    #[inline(always)]
    pub(super) fn share(&self, Tone(bin): Tone) -> f32 {
        self.0[usize::from(bin)]
    }

    fn mixed(&self, other: &Self, share: f32) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own + (other - own) * share).collect())
    }
}

/// The palette of each part of a body.
#[derive(Clone, Debug)]
pub(super) struct Appearance {
    pub(super) parts: [Palette; PARTS],
    /// The square root of each share, part after part.
    roots: Vec<f32>,
}

impl Appearance {
    /// From the tone, part and weight of each cell.
    pub(super) fn of(cells: impl Iterator<Item = (Tone, usize, f32)> + Clone) -> Self {
        let whole = Palette::of(cells.clone().map(|(tone, _, weight)| (tone, weight)));
        let parts: [Palette; PARTS] = std::array::from_fn(|wanted| {
            let mut own = cells.clone().filter(|&(_, part, _)| part == wanted).peekable();
            let share = if own.peek().is_some() { WHOLE_SHARE } else { 1.0 };
            Palette::of(own.map(|(tone, _, weight)| (tone, weight))).mixed(&whole, share)
        });
        let roots = parts.iter().flat_map(|part| &part.0).map(|share| share.sqrt()).collect();
        Self { parts, roots }
    }

    /// From 0 for no tone in common to 1 for the same: the Bhattacharyya coefficient.
    pub(super) fn likeness(&self, other: &Self) -> f32 {
        nalgebra::DVectorView::from(&self.roots[..]).dot(&nalgebra::DVectorView::from(&other.roots[..])) / PARTS as f32
    }
}
