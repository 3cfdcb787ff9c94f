//! How a camera spoils a sharp black-and-white pattern.

use crate::statistics::median;

/// Light is blurred, then bent by the tone curve, then sharpened. Blur before the bend is what makes white swell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Optics {
    /// The standard deviation of the blur, in pixels.
    pub(crate) blur: f32,
    /// How much the tone curve lifts the darks: `(gamma - 1) / 2` for a power law.
    pub(crate) lift: f32,
    /// How S-shaped the tone curve is.
    pub(crate) punch: f32,
    /// The amount of the unsharp mask.
    pub(crate) halo: f32,
    /// The standard deviation of the unsharp mask's blur, in pixels.
    pub(crate) halo_radius: f32,
}

/// A starting point for learning.
impl Default for Optics {
    fn default() -> Self {
        Self { blur: 0.9, lift: 0.5, punch: 0.0, halo: 0.3, halo_radius: 1.3 }
    }
}

impl Optics {
    /// The median of each term, or `None` if there is nothing to pool.
    pub(crate) fn pooled(each: &[Self]) -> Option<Self> {
        let pool = |term: fn(&Self) -> f32| median(each.iter().map(term));
        (!each.is_empty()).then(|| Self {
            blur: pool(|optics| optics.blur),
            lift: pool(|optics| optics.lift),
            punch: pool(|optics| optics.punch),
            halo: pool(|optics| optics.halo),
            halo_radius: pool(|optics| optics.halo_radius),
        })
    }

    /// The nearest optics that a camera could have. Glare and spreading ink can teach nonsense.
    pub(crate) fn plausible(self) -> Self {
        Self { lift: self.lift.clamp(-0.1, 1.2), punch: self.punch.clamp(-0.5, 0.9), ..self }
    }

    /// The same camera after averaging squares of `bin` pixels a side. A fraction undoes that.
    pub(crate) fn binned(self, bin: f32) -> Self {
        const PIXEL: f32 = 1.0 / 12.0;
        let blur = ((self.blur * self.blur - PIXEL).max(0.01) / (bin * bin) + PIXEL).sqrt();
        Self { blur, halo_radius: self.halo_radius / bin, ..self }
    }

    /// The power that turns greys back into light.
    pub(crate) fn gamma(self) -> f32 {
        (1.0 + 2.0 * self.lift).clamp(1.0, 3.0)
    }

    /// The share of a sample from the middle of a cell `width` pixels wide that comes from one neighbour.
    pub(crate) fn leak(self, width: f32) -> f32 {
        const INTERPOLATION: f32 = 1.0 / 6.0;
        let narrow = self.blur * self.blur + INTERPOLATION;
        let tail = |variance: f32| blurred_step(-0.5 * width / variance.sqrt()).0;
        (1.0 + self.halo) * tail(narrow) - self.halo * tail(narrow + self.halo_radius * self.halo_radius)
    }
}

/// The height and slope of a blurred unit step, `z` standard deviations past its edge.
///
/// The blur is `(1 - t²)⁴`, which is close to a Gaussian and needs no exponential.
#[inline(always)]
pub(crate) fn blurred_step(z: f32) -> (f32, f32) {
    const REACH: f32 = 3.316_625;
    const NORM: f32 = 315.0 / 256.0;
    let t = (z * (1.0 / REACH)).clamp(-1.0, 1.0);
    let (t2, rest) = (t * t, 1.0 - t * t);
    let area = t * (1.0 + t2 * (-4.0 / 3.0 + t2 * (6.0 / 5.0 + t2 * (-4.0 / 7.0 + t2 * (1.0 / 9.0)))));
    (0.5 + NORM * area, (NORM / REACH) * (rest * rest) * (rest * rest))
}
