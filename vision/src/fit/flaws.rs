//! How a tag's shape departs from a flat, cleanly seen square.
//!
//! Most tags have no flaw and a few have large ones. So each term's prior is narrow, and widens once the pixels insist:
//! a Student's t prior, by iterative reweighting.

use std::ops::Range;

use crate::statistics::clamped;

/// Four of the bow, then one for each side.
pub(super) const FLAW_TERMS: usize = 8;

/// The standard deviations of a sound tag's bow and of the shift of its sides, in tag coordinates. Wider ones are
/// quicker to follow a flaw, and loosen the size of every tag.
const BOW_SIGMA: f32 = 0.004;
const SIDE_SIGMA: f32 = 0.002;
/// Both while they are in doubt: early in the fit of a tag that does not all agree with it, before the rest can bend to
/// suit a flaw.
const DOUBTED_SIGMA: f32 = 0.012;
/// Each prior widens until its flaw is no more than this many standard deviations.
const MAX_BOW_SIGMAS: f32 = 2.5;
const MAX_SIDE_SIGMAS: f32 = 1.5;
/// A shifted side does this share of the harm of a bow of its size, since the cells within are still true.
const SIDE_HARM: f32 = 0.3;
/// No term goes beyond this, which keeps a bad step from folding the pattern.
const LIMITS: Range<f32> = -0.2..0.2;

/// Shifts of the pattern, in tag coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flaws {
    /// What curled paper does: x by x, x by y, y by x, then y by y.
    bow: [f32; 4],
    /// Of the outer edge alone, on the right, left, bottom and top. A rifle or a shadow along a side does this, and so
    /// does a margin that was cut too thin.
    sides: [f32; 4],
}

/// How far each term moves a point: the first two of the bow and of the sides along x, and the rest along y.
///
/// A bow's mean over the tag is zero, so the corners stay those of the flat square that is most like the tag. A side's
/// shift fades out in the middle of the border.
#[inline(always)]
fn basis([x, y]: [f32; 2], per_cell: f32) -> ([f32; 2], [f32; 4]) {
    let bow = |at: f32| at * at - 1.0 / 3.0;
    let side = |at: f32| ((at - 1.0) * 2.0 * per_cell + 1.5).clamp(0.0, 1.0);
    ([bow(x), bow(y)], [side(x), side(-x), side(y), side(-y)])
}

fn length(terms: [f32; 4]) -> f32 {
    terms.iter().map(|term| term * term).sum::<f32>().sqrt()
}

impl Flaws {
    /// The spot of the pattern that shows `at` this spot of the flat square. `per_cell` is one over a cell's width.
    #[inline(always)]
    pub(super) fn undone(&self, at: [f32; 2], per_cell: f32) -> [f32; 2] {
        let (Self { bow, sides }, ([across, down], [right, left, bottom, top])) = (self, basis(at, per_cell));
        [
            at[0] - bow[0] * across - bow[1] * down - sides[0] * right - sides[1] * left,
            at[1] - bow[2] * across - bow[3] * down - sides[2] * bottom - sides[3] * top,
        ]
    }

    /// A grey's derivative by each term, from those by shifts of the whole pattern.
    #[inline(always)]
    pub(super) fn jacobian(at: [f32; 2], per_cell: f32, [by_x, by_y]: [f32; 2]) -> [f32; FLAW_TERMS] {
        let ([across, down], [right, left, bottom, top]) = basis(at, per_cell);
        [by_x * across, by_x * down, by_y * across, by_y * down, by_x * right, by_x * left, by_y * bottom, by_y * top]
    }

    /// The size of the bow and the shifts together, as that of a bow that would do the fit as much harm.
    pub(super) fn size(&self) -> f32 {
        length(self.bow).hypot(SIDE_HARM * length(self.sides))
    }

    pub(super) fn prior_sigmas(&self, is_doubted: bool) -> [f32; FLAW_TERMS] {
        let [bow, side] = if is_doubted { [DOUBTED_SIGMA; 2] } else { [BOW_SIGMA, SIDE_SIGMA] };
        let bow = [bow.max(length(self.bow) / MAX_BOW_SIGMAS); 4];
        Self { bow, sides: self.sides.map(|shift| side.max(shift.abs() / MAX_SIDE_SIGMAS)) }.to_array()
    }

    pub(super) fn to_array(self) -> [f32; FLAW_TERMS] {
        std::array::from_fn(|term| [self.bow, self.sides][term / 4][term % 4])
    }

    pub(super) fn from_array(terms: [f32; FLAW_TERMS]) -> Self {
        let [bow, sides] = [0, 4].map(|first| std::array::from_fn(|term| clamped(terms[first + term], LIMITS)));
        Self { bow, sides }
    }
}
