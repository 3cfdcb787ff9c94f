//! Shows an earlier picture in a later one's light: first the camera's exposure and white balance, then broad shadows.

use calibration::linear_least_squares;
use nalgebra::Vector3;
use vision::statistics::{median, quantile};

use super::BLACK;
use crate::plan::Colour;
use crate::plane::{Cell, Plane, cells_around};

/// The tone curves are fitted to one cell in this many along each axis.
const CURVE_STEP: usize = 11;
/// The misses, as logarithms of a ratio, at which a cell loses all its weight, round by round.
const CURVE_TOLERANCES: [f32; 3] = [0.4, 0.2, 0.1];
/// Holds a curve's slope and bend at nothing in a picture that has few greys.
const CURVE_RIDGE: f32 = 0.5;
/// A patch tells of the light if half its cells' gains lie within this of their median, and if the colours' gains
/// differ by no more than this. Otherwise something has come or gone there.
const EVEN_GAIN: f32 = 0.06;
const GREY_GAIN: f32 = 0.15;
/// The light on a patch is the median over those within so many of it. Fewer would take a grey tank for a shadow.
const REACH: i32 = 3;

/// `before` as it would look in the light of `after`, which is even over a `patch` of so many cells a side.
pub(super) fn relit(before: &Plane<Colour>, after: &Plane<Colour>, patch: i32) -> Plane<Colour> {
    let curves = [0, 1, 2].map(|channel| ToneCurve::fit(before, after, channel));
    let toned = before.map(|colour| Colour::from([0, 1, 2].map(|channel| curves[channel].apply(colour[channel]))));
    let knots = (before.size() / patch).add_scalar(2);
    let measured = Plane::from_fn(knots, |knot| patch_gain(&toned, after, knot * patch, patch));
    let gains = Plane::from_fn(knots, |knot| {
        let near: Vec<Colour> = cells_around(knot, REACH, 1).filter_map(|knot| measured.get(knot)?).collect();
        Colour::from_fn(|channel, _| median(near.iter().map(|gain| gain[channel])).exp())
    });
    toned.with(&gains.enlarged(patch, before.size()), |colour, gain| {
        Colour::from([0, 1, 2].map(|channel| ((colour[channel] + BLACK) * gain[channel] - BLACK).clamp(0.0, 255.0)))
    })
}

/// The logarithm of the ratio of two levels.
fn log_gain(then: f32, now: f32) -> f32 {
    ((now + BLACK) / (then + BLACK)).ln()
}

/// The logarithm of each colour's gain round `middle`, if only the light has changed there.
fn patch_gain(before: &Plane<Colour>, after: &Plane<Colour>, middle: Cell, patch: i32) -> Option<Colour> {
    let cells = cells_around(middle, patch / 2, (patch as usize / 3).max(1));
    let gains = cells.filter_map(|cell| Some(before.get(cell)?.zip_map(&after.get(cell)?, log_gain)));
    let gains: Vec<Colour> = gains.filter(|gain| gain.sum().is_finite()).collect();
    let gain = Colour::from_fn(|channel, _| median(gains.iter().map(|gain| gain[channel])));
    let spread = quantile(&mut gains.iter().map(|each| (each - gain).mean().abs()).collect::<Vec<_>>(), 0.5);
    (!gains.is_empty() && spread < EVEN_GAIN && gain.max() - gain.min() < GREY_GAIN).then_some(gain)
}

/// The gain of each level of one colour. Its logarithm is a quadratic, since a camera spares the highlights.
struct ToneCurve([f32; 256]);

impl ToneCurve {
    /// By Tukey's biweight, from the median gain.
    fn fit(before: &Plane<Colour>, after: &Plane<Colour>, channel: usize) -> Self {
        let terms = |level: f32| Vector3::new(1.0, level / 255.0 - 0.5, (level / 255.0 - 0.5).powi(2));
        let pairs = before.cells(CURVE_STEP).map(|cell| (before.at(cell)[channel], after.at(cell)[channel]));
        let samples = pairs.map(|(then, now)| (terms(then), log_gain(then, now)));
        let samples: Vec<_> = samples.filter(|(_, gain)| gain.is_finite()).collect();
        let mut curve = Vector3::x() * median(samples.iter().map(|&(_, gain)| gain));
        for tolerance in CURVE_TOLERANCES {
            let weighted = |&(terms, gain): &(Vector3<f32>, f32)| {
                let miss = (gain - curve.dot(&terms)) / tolerance;
                (terms, gain, (1.0 - miss * miss).max(0.0).powi(2))
            };
            let ridge = Vector3::new(0.0, CURVE_RIDGE, CURVE_RIDGE);
            curve = linear_least_squares(ridge, samples.iter().map(weighted)).unwrap_or(curve);
        }
        Self(std::array::from_fn(|level| curve.dot(&terms(level as f32)).exp()))
    }

    #[inline]
    fn apply(&self, level: f32) -> f32 {
        (level + BLACK) * self.0[usize::from(level as u8)] - BLACK
    }
}
