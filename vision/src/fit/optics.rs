//! How a camera spoils a sharp black-and-white pattern.

use std::ops::Range;

use crate::statistics::{clamped, median};

/// The tone curves that are believed of a camera. Glare and spreading ink can suggest others.
const SHADOW_LIFT: Range<f32> = -0.1..1.2;
const S_CURVE: Range<f32> = -0.5..0.9;
const GAMMA: Range<f32> = 1.0..3.0;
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

    /// The power that turns greys back into light.
    pub(crate) fn gamma(self) -> f32 {
        clamped(1.0 + 2.0 * self.shadow_lift, GAMMA)
    }

    /// The share of a sample from the middle of a cell `width` pixels wide that comes from one neighbour.
    pub(crate) fn crosstalk(self, width: f32) -> f32 {
        let narrow = self.blur * self.blur + INTERPOLATION_VARIANCE;
        let tail = |variance: f32| blurred_step(-0.5 * width / variance.sqrt()).0;
        (1.0 + self.sharpening) * tail(narrow)
            - self.sharpening * tail(narrow + self.sharpening_radius * self.sharpening_radius)
    }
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
