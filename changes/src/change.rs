//! How surely each spot of a picture differs from the one before, once the light is evened out.

mod light;
mod obstruction;

use std::ops::Range;

use vision::statistics::median;

pub(crate) use self::obstruction::Obstruction;
use crate::plan::{Colour, brightness};
use crate::plane::{Cell, Plane};

/// A difference is tolerated up to this many times the picture's median one, or this many greys if that is more,
const NOISE_MEDIANS: f32 = 2.5;
const MIN_NOISE: f32 = 3.0;
/// plus this share of the brightness, for light that was not evened out,
const GAIN_ERROR: f32 = 0.06;
/// plus what a shift by this many cells would cause at an edge that both pictures have.
const MISALIGNMENT: f32 = 0.8;
/// From no change to a sure one, in multiples of that tolerance.
const DIFFERENCE: Range<f32> = 0.8..1.8;
/// Where the cells within this many of one keep their pattern, only the light has changed. This is the correlation from
/// which that may be so, to that at which it is. Greys that vary by less than this much have no pattern.
const PATTERN_REACH: i32 = 4;
const SAME_PATTERN: Range<f32> = 0.8..0.93;
const PLAIN: f32 = 1.0;
/// What a change counts for if a shadow could have caused it. More takes shadows for pieces, and less loses a white
/// piece on a white table.
pub(crate) const SHADOW_WEIGHT: f32 = 0.35;
/// A shadow tints the ground by up to this share of its brightness,
const SHADOW_TINT: f32 = 0.06;
/// darkens it by a ratio whose logarithm is seldom past the start of this range and never past its end,
const SHADOW_DEPTH: Range<f32> = 0.6..1.1;
/// and has edges no steeper than this share of the brightness in a cell.
const SHADOW_EDGE: f32 = 0.035;
/// Its tint and edge grow by this share for each unit of its depth.
const SHADOW_GROWTH: f32 = 3.0;
/// Added to brightnesses before they are divided, since the darkest are mostly noise.
const BLACK: f32 = 10.0;
/// Gaps in a change are filled from this many cells to each side. A piece of the ground's colour shows only its edges.
const GAP_REACH: i32 = 2;
/// What a cell in such a gap counts for if it has not changed at all.
const GAP_WEIGHT: f32 = 0.3;
/// A picture is of another view if this share of the cells on edges this steep have changed, and this many.
const OTHER_VIEW: f32 = 0.5;
const SCENERY_EDGE: f32 = 8.0;
const MIN_SCENERY: usize = 300;
/// The picture's noise is judged by one cell in this many along each axis.
const NOISE_STEP: usize = 7;

/// A picture, with the steepness of its brightness.
pub(crate) struct Shaded {
    pub(crate) colours: Plane<Colour>,
    greys: Plane<f32>,
    pub(crate) steepness: Plane<f32>,
}

impl Shaded {
    pub(crate) fn new(colours: Plane<Colour>) -> Self {
        let greys = colours.map(brightness);
        Self { steepness: greys.steepness(), greys, colours }
    }
}

/// Two pictures that lie on each other, and where they differ.
pub(crate) struct Change {
    /// The earlier picture, in the later one's light.
    pub(crate) before: Shaded,
    pub(crate) after: Shaded,
    /// From 0 where they agree, or where either is blank, to 1 where something has surely come or gone.
    pub(crate) strength: Plane<f32>,
}

impl Change {
    /// Compares two pictures of one size. Light is taken to be even over a `patch` of so many cells a side.
    pub(crate) fn between(before: &Plane<Colour>, after: Plane<Colour>, patch: i32) -> Self {
        let _stage = tracing::debug_span!("compare stills").entered();
        let (before, after) = (Shaded::new(light::relit(before, &after, patch)), Shaded::new(after));
        let differences = after.colours.cells(NOISE_STEP).map(|cell| after.colours.at(cell) - before.colours.at(cell));
        let noise = NOISE_MEDIANS * median(differences.map(|by| by.norm()).filter(|by| by.is_finite()));
        let noise = noise.max(MIN_NOISE);
        let shared_edges = before.steepness.with(&after.steepness, f32::min);
        let misses = before
            .colours
            .with(&after.colours, |then, now| ((now - then).norm(), brightness(then).min(brightness(now))));
        let differs = misses.with(&shared_edges, |(by, level), edge| {
            ramp(by / (noise + GAIN_ERROR * (level + BLACK) + MISALIGNMENT * edge), DIFFERENCE)
        });
        let differs = Plane::from_fn(differs.size(), |cell| match differs.at(cell) {
            0.0 => 0.0,
            differs => differs * (1.0 - ramp(correlation(&before.greys, &after.greys, cell), SAME_PATTERN)),
        });
        let solid = Plane::from_fn(differs.size(), |cell| match differs.at(cell) {
            0.0 => 0.0,
            differs => {
                differs
                    * is_no_shadow(
                        [&before, &after].map(|side| (side.colours.at(cell), side.steepness.at(cell))),
                        noise,
                    )
            }
        });
        let strength = differs.with(&solid.closed(GAP_REACH), |differs, solid| {
            (differs * SHADOW_WEIGHT).max(solid * (GAP_WEIGHT + differs).min(1.0))
        });
        Self { before, after, strength }
    }

    /// Whether the scenery is no longer where it was, as when the camera has been turned or covered. The cells that
    /// `may_change` do not count.
    pub(crate) fn is_other_view(&self, may_change: &Plane<bool>) -> bool {
        let is_edge = |&cell: &Cell| !may_change.at(cell) && self.before.steepness.at(cell) > SCENERY_EDGE;
        let edges: Vec<Cell> = self.strength.cells(2).filter(is_edge).collect();
        let changed = edges.iter().filter(|&&cell| self.strength.at(cell) > SHADOW_WEIGHT).count();
        changed > MIN_SCENERY && changed as f32 > OTHER_VIEW * edges.len() as f32
    }
}

/// 0 before `range`, 1 after it, and linear within. NaN gives 0.
#[inline(always)]
fn ramp(value: f32, range: Range<f32>) -> f32 {
    if value > range.start { ((value - range.start) / (range.end - range.start)).min(1.0) } else { 0.0 }
}

/// From 0 to 1: how surely no shadow took a cell from one colour and steepness to the other.
fn is_no_shadow([(then, then_steepness), (now, now_steepness)]: [(Colour, f32); 2], noise: f32) -> f32 {
    let (then_level, now_level) = (brightness(then) + BLACK, brightness(now) + BLACK);
    let (level, depth) = (then_level.min(now_level), (now_level / then_level).ln().abs());
    // Both are taken to the darker one's brightness, which leaves what a shadow cannot change.
    let (then_gain, now_gain) = (level / then_level, level / now_level);
    let tint = (now.add_scalar(BLACK) * now_gain - then.add_scalar(BLACK) * then_gain).norm();
    let texture = (now_steepness * now_gain - then_steepness * then_gain).abs();
    let deeper = 1.0 + SHADOW_GROWTH * depth;
    ramp(tint / (noise + SHADOW_TINT * deeper * level), DIFFERENCE)
        .max(ramp(texture / (noise / 4.0 + SHADOW_EDGE * deeper * level), DIFFERENCE))
        .max(ramp(depth, SHADOW_DEPTH))
}

/// The normalised cross-correlation of two pictures round `middle`.
fn correlation(then: &Plane<f32>, now: &Plane<f32>, middle: Cell) -> f32 {
    let mut sums = [0.0; 6];
    for y in (-PATTERN_REACH..=PATTERN_REACH).step_by(2) {
        for x in (-PATTERN_REACH..=PATTERN_REACH).step_by(2) {
            let [a, b] = [then, now].map(|greys| greys.at(middle + Cell::new(x, y)) - greys.at(middle));
            sums.iter_mut().zip([1.0, a, b, a * a, b * b, a * b]).for_each(|(sum, term)| *sum += term);
        }
    }
    let [_, a, b, aa, bb, ab] = sums.map(|sum| sum / sums[0]);
    (ab - a * b) / ((aa - a * a + PLAIN * PLAIN) * (bb - b * b + PLAIN * PLAIN)).sqrt()
}
