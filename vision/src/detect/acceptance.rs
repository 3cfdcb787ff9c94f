//! Why the general detector takes a quad for a tag, or refuses it.
//!
//! In order, a quad is refused if it is not [plausible](is_plausible) as a square, if too little of its outline is
//! dark inside, if its edges cannot be found, if its cells lack contrast or match no code, or if the match is not
//! [convincing](is_convincing). Looser limits find more tags, and more false ones among bricks.

use calibration::{Pixel, Quad, Tag};

use super::decode::HammingDecoder;
use super::refine;
use super::sampler::QuadSampler;
use crate::grey::Picture;
use crate::verdict::Refusal;

/// The least width of a quad, in pixels, and as a share of its longest side: the cosine of a slant of 78 degrees.
const MIN_WIDTH: f64 = 5.5;
const MIN_ASPECT: f64 = 0.2;
/// The share of a quad's outline that must be darker inside than outside.
const MIN_OUTLINED: f64 = 0.7;
/// How often a tag that has been read is refined to its pattern.
const REFINEMENTS: usize = 3;

/// The cells that are corrected may together be this sure of themselves, where one crisp cell is 1.
const MAX_CORRECTED_CONFIDENCE: f64 = 1.3;
/// A data cell is faint if it is less sure than this.
const FAINT: f64 = 0.3;
/// Deblurring by more than this can make a code out of noise, so a match that chance often gives may not rest on it.
const STRONG_DEBLURRING: f64 = 0.5;

/// How much like print a quad must look. The likelier its match is by chance, the stricter.
struct Limits {
    /// They hold for a match that random cells make less often than this.
    chance: f64,
    /// The most cells of the border and the margin that may have the wrong shade.
    border_errors: usize,
    /// No more than one data cell in this many may be faint.
    faint_one_in: usize,
}

/// A match that is likelier than any of these needs a perfect border, and may have one faint cell.
const LIMITS: [Limits; 3] = [
    Limits { chance: 1e-6, border_errors: 8, faint_one_in: 1 },
    Limits { chance: 5e-5, border_errors: 4, faint_one_in: 3 },
    Limits { chance: 1e-3, border_errors: 1, faint_one_in: 5 },
];

/// The tag that `quad` shows.
pub(super) fn read_tag(picture: Picture, quad: Quad, decoder: &HammingDecoder) -> Result<Tag, Refusal> {
    let rough = QuadSampler::new(picture, quad, decoder.book.family.cells() + 2);
    let outlined = rough.filter(|rough| rough.outlined() >= MIN_OUTLINED);
    let outlined = outlined.and_then(|rough| refine::to_outline(&refine::to_outline(&rough)?));
    let outlined = outlined.ok_or(Refusal::BrokenOutline)?;
    let (id, first_corner) = decoder.decode(&outlined).ok_or(Refusal::NoCode)?;
    let cells = decoder.book.cells(id).ok_or(Refusal::NoCode)?;
    let upright = QuadSampler::new(picture, outlined.quad.turned(first_corner), outlined.side);
    let upright = upright.ok_or(Refusal::BrokenOutline)?;
    let refined = (0..REFINEMENTS).fold(upright, |sampler, _| refine::to_pattern(&sampler, cells).unwrap_or(sampler));
    Ok(Tag { id, corners: refined.quad.corners() })
}

/// Whether a quad is convex, large enough, and not seen too nearly edge on.
pub(super) fn is_plausible(quad: &Quad) -> bool {
    let corners = quad.corners();
    let longest = (0..4).map(|i| corners[i].distance(corners[(i + 1) % 4])).fold(0.0, f64::max);
    let corner_area = |i: usize| Pixel::twice_area(corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4]);
    (0..4).all(|i| corner_area(i) > longest * (MIN_ASPECT * longest).max(MIN_WIDTH))
}

/// Whether `data` cells, from -1 to 1, are believed to be a code that differs from them in the `corrected` bits.
/// Random cells make as good a match with this `chance`.
pub(super) fn is_convincing(data: &[f64], corrected: u64, chance: f64, border_errors: usize, deblurring: f64) -> bool {
    let confidences = data.iter().map(|cell| cell.abs().min(1.0));
    let of_corrected = confidences.clone().enumerate().filter(|(bit, _)| corrected >> bit & 1 == 1);
    let faint = confidences.filter(|&confidence| confidence < FAINT).count();
    let looks_printed = match LIMITS.iter().find(|limits| chance < limits.chance) {
        Some(limits) => border_errors <= limits.border_errors && faint <= data.len() / limits.faint_one_in,
        None => border_errors == 0 && faint <= 1 && deblurring <= STRONG_DEBLURRING,
    };
    looks_printed && of_corrected.map(|(_, confidence)| confidence).sum::<f64>() <= MAX_CORRECTED_CONFIDENCE
}
