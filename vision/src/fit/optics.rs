//! How a camera spoils a sharp black-and-white pattern.

use std::ops::Range;

use crate::statistics::{clamped, median};

/// The tone curves that are believed of a camera. Glare and spreading ink can suggest others.
const SHADOW_LIFT: Range<f32> = -0.1..2.5;
const S_CURVE: Range<f32> = -0.5..2.0;
/// From this grey up, a pixel may be clipped. It is under 255, since compression ruffles a clipped white.
pub(crate) const SATURATED: f32 = 249.0;
/// The variances that a pixel's own area and bilinear sampling add to a blur, in pixels squared.
const PIXEL_VARIANCE: f32 = 1.0 / 12.0;
const INTERPOLATION_VARIANCE: f32 = 1.0 / 6.0;
/// The least variance that is left to the lens, in pixels squared.
const MIN_LENS_VARIANCE: f32 = 0.01;

/// Light is blurred, then goes through the tone curve, then is sharpened. Blur before the curve is what makes white
/// seem to spread into black.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Optics {
    /// The standard deviation of the blur, in pixels.
    pub(crate) blur: f32,
    /// How much the tone curve lifts the darks: `(gamma - 1) / 2` for a power law.
    pub(crate) shadow_lift: f32,
    /// How S-shaped the tone curve is.
    pub(crate) s_curve: f32,
    /// The amount of the unsharp mask.
    pub(crate) sharpening: f32,
    /// The standard deviation of the unsharp mask's blur, in pixels.
    pub(crate) sharpening_radius: f32,
}

/// A starting point for learning.
impl Default for Optics {
    fn default() -> Self {
        Self { blur: 0.9, shadow_lift: 0.5, s_curve: 0.0, sharpening: 0.3, sharpening_radius: 1.3 }
    }
}

impl Optics {
    /// The median of each term, or `None` if there is nothing to pool.
    pub(crate) fn pooled(each: &[Self]) -> Option<Self> {
        let pool = |term: fn(&Self) -> f32| median(each.iter().map(term));
        (!each.is_empty()).then(|| Self {
            blur: pool(|optics| optics.blur),
            shadow_lift: pool(|optics| optics.shadow_lift),
            s_curve: pool(|optics| optics.s_curve),
            sharpening: pool(|optics| optics.sharpening),
            sharpening_radius: pool(|optics| optics.sharpening_radius),
        })
    }

    /// The nearest optics that a camera could have.
    pub(crate) fn plausible(self) -> Self {
        Self { shadow_lift: clamped(self.shadow_lift, SHADOW_LIFT), s_curve: clamped(self.s_curve, S_CURVE), ..self }
    }

    /// The same camera after averaging squares of `bin` pixels a side. A fraction undoes that.
    pub(crate) fn binned(self, bin: f32) -> Self {
        let lens_variance = (self.blur * self.blur - PIXEL_VARIANCE).max(MIN_LENS_VARIANCE);
        let blur = (lens_variance / (bin * bin) + PIXEL_VARIANCE).sqrt();
        Self { blur, sharpening_radius: self.sharpening_radius / bin, ..self }
    }

    /// Whether the blur runs cells together that are this many pixels wide.
    pub(crate) fn is_soft(self, cell: f32) -> bool {
        /// From this share of a cell, a border beside white cells is pale.
        const SOFT_BLUR: f32 = 0.38;
        self.blur > SOFT_BLUR * cell
    }

    /// The standard deviation of the blur in greys that are sampled between pixels.
    pub(crate) fn sampled_blur(self) -> f32 {
        (self.blur * self.blur + INTERPOLATION_VARIANCE).sqrt()
    }

    /// The logarithm of the tone curve's slope at `black`, where its mean slope from there to `white` is 1.
    pub(crate) fn tone_slope(self, black: f32, white: f32) -> f32 {
        /// What is added for a white that is clipped, by an unknown amount.
        const BURNT_OUT: f32 = 0.7;
        self.shadow_lift * stops(black, white) + if white > SATURATED { BURNT_OUT } else { 0.0 }
    }

    /// How many pixels white seems to spread into black, at an edge between these greys.
    pub(crate) fn swelling(self, black: f32, white: f32) -> f32 {
        /// The logistic curve of this multiple of `z` is close to a step blurred by one standard deviation.
        const LOGISTIC_RATE: f32 = 1.7;
        self.blur * (self.tone_slope(black, white) / LOGISTIC_RATE).clamp(0.0, 1.0)
    }
}

/// The logarithm of the ratio of two greys, which says how much of the tone curve lies between them.
pub(super) fn stops(black: f32, white: f32) -> f32 {
    /// The greys that are added to both, for the tone curve's linear toe.
    const TOE: f32 = 15.0;
    /// The least result, which keeps what is divided by it finite.
    const MIN_STOPS: f32 = 0.1;
    ((white + TOE) / (black.max(0.0) + TOE)).ln().max(MIN_STOPS)
}

/// The height and slope of a blurred unit step, `z` standard deviations past its edge.
///
/// The blur is `(1 - t²)⁴`, which is close to a Gaussian and needs no exponential.
#[inline(always)]
pub(crate) fn blurred_step(z: f32) -> (f32, f32) {
    /// The kernel's half-width in standard deviations, √11, and one over its integral.
    const REACH: f32 = 3.316_625;
    const NORM: f32 = 315.0 / 256.0;
    let t = (z * (1.0 / REACH)).clamp(-1.0, 1.0);
    let (t2, rest) = (t * t, 1.0 - t * t);
    let area = t * (1.0 + t2 * (-4.0 / 3.0 + t2 * (6.0 / 5.0 + t2 * (-4.0 / 7.0 + t2 * (1.0 / 9.0)))));
    (0.5 + NORM * area, (NORM / REACH) * (rest * rest) * (rest * rest))
}
