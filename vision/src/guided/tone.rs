//! From the greys of a rectified square back to its light.

use std::ops::Range;

use super::rectified::{NO_SAMPLES, ROW, Rectified, Samples, sample_places};
use crate::fit::Optics;
use crate::statistics::{clamped, quantile};

/// Black, white, the curve's slope, and the glare's gradient.
pub(super) const TONE_TERMS: usize = 5;

/// The quantiles of a square's greys that are first taken for black and for white.
const BLACK_QUANTILE: f32 = 0.08;
const WHITE_QUANTILE: f32 = 0.85;
/// With no more greys than this between them, there is only noise to match.
const MIN_CONTRAST: f32 = 6.0;
/// The logarithm of the tone curve's slope stays within this. Its upper end stands for whites that are burnt out.
const TONE_SLOPE: Range<f32> = -0.7..3.0;

/// The greys that one tag's light shows as.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tone {
    pub(super) black: f32,
    white: f32,
    /// The logarithm of the tone curve's slope at black.
    pub(super) slope: f32,
    /// How much lighter black is at the right and bottom sides than in the middle, as under glare.
    pub(super) glare: [f32; 2],
}

impl Tone {
    /// A guess that needs no id, or `None` if the square is all one grey.
    pub(super) fn guess(square: &Rectified, optics: Optics) -> Option<Self> {
        let side = square.side();
        let inner = (1..side - 1).flat_map(|row| square.greys[row][1 + row % 2..side - 1].iter().step_by(2));
        let mut greys: Vec<f32> = inner.copied().collect();
        let (black, white) = (quantile(&mut greys, BLACK_QUANTILE), quantile(&mut greys, WHITE_QUANTILE));
        let slope = clamped(optics.tone_slope(black, white), TONE_SLOPE);
        (white - black > MIN_CONTRAST).then_some(Self { black, white, slope, glare: [0.0; 2] })
    }

    pub(super) fn contrast(&self) -> f32 {
        self.white - self.black
    }

    /// The light of each sample, from 0 at black to 1 at white, and the weight that it deserves. Where the curve is
    /// flat, a grey says little of the light.
    pub(super) fn lights(&self, square: &Rectified) -> (Samples, Samples) {
        let (places, steepness) = (sample_places(square.grid), self.slope.exp());
        let (mut lights, mut weights) = (NO_SAMPLES, NO_SAMPLES);
        for row in 0..square.side() {
            for at in 0..ROW {
                let black = self.black + self.glare[0] * places[at] + self.glare[1] * places[row];
                let tone = ((square.greys[row][at] - black) / (self.white - black).max(MIN_CONTRAST)).clamp(0.0, 1.0);
                let stretch = tone + (1.0 - tone) * steepness;
                lights[row][at] = tone / stretch;
                weights[row][at] = square.present[row][at] * stretch * stretch;
            }
        }
        (lights, weights)
    }

    /// The tone after a step in its terms, which are shares of the contrast but for the slope.
    pub(super) fn stepped(self, [black, white, slope, right, down]: [f32; TONE_TERMS]) -> Option<Self> {
        let contrast = self.contrast();
        let next = Self {
            black: self.black + contrast * black,
            white: self.white + contrast * white,
            slope: clamped(self.slope + slope, TONE_SLOPE),
            glare: [self.glare[0] + contrast * right, self.glare[1] + contrast * down],
        };
        (next.contrast() > MIN_CONTRAST).then_some(next)
    }
}
