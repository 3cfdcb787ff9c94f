//! Why the tracker takes a square for a tag, or refuses it.
//!
//! A square is refused if the odds of its id are too low, if its id is not the table's, if its size puts it at an
//! impossible height, if too few of its pixels agree with its fit, or if it is too blurred to be fitted. Looser limits
//! read more hidden tags, and make false pieces likelier.

use std::ops::Range;

use calibration::{CornerGaussian, Quad, Tag, TagPose};
use tabletop::TagId;

use super::codes::Code;
use super::decode::Decoded;
use super::{Candidate, FittedTag, GuidedReader, max_tag_height};
use crate::detect::refine_corners;
use crate::fit::{FitMode, Optics, PatternFit, fit};
use crate::verdict::{Reader, Refusal};

/// The odds, in bits, that a new reading needs. Random cells reach them at most once in 2¹⁰ squares.
pub(super) const ACCEPTED_BITS: f32 = 10.0;
/// The same for a tag of a small family, if over this share of its pixels agree with its fit. With sixteen cells and
/// fifty ids that allows no wrong cell.
const WHOLE_BITS: f32 = 6.0;
const WHOLE_VISIBLE: f32 = 0.9;
/// The odds, in bits, that make a square worth the cost of a fit.
const CANDIDATE_BITS: f32 = 2.0;
/// The odds, in bits, that a tag needs in the very place where it is expected.
const EXPECTED_BITS: f32 = 8.0;
/// The least share of a tag's pixels that must agree with its fit.
const MIN_VISIBLE: f32 = 0.36;

/// How far under the table a tag may seem, as a share of the camera's height: before its fit, while its size is rough,
/// and after.
const MAX_CANDIDATE_DEPTH: f64 = 0.12;
const MAX_FITTED_DEPTH: f64 = 0.06;
/// The same for a tag that the general detector has read. Any deeper is on the floor.
const MAX_DETECTED_DEPTH: f64 = 0.3;
/// The same if its size is only assumed, so that it may be a third as large.
const MAX_ASSUMED_DEPTH: f64 = 2.0;
/// How high a tag may seem, as a multiple of the greatest height that is searched.
const HEIGHT_ALLOWANCE: f64 = 1.3;
/// How high one that the general detector has read may seem, as a share of the camera's height.
const MAX_DETECTED_HEIGHT: f64 = 0.8;

/// A quarter of an unreadable tag is still there if it shows this share of its old contrast.
const TRACE_CONTRAST: f32 = 0.35;
/// The standard deviation of a corner from the general detector: this many pixels, and this share of a side more.
const DETECTED_SIGMA: f64 = 0.7;
const DETECTED_SIGMA_SHARE: f64 = 0.005;
/// The contrast, in greys, that is assumed of a tag that could not be fitted.
const ASSUMED_CONTRAST: f32 = 60.0;

impl GuidedReader<'_> {
    /// The square as a tag, if it is worth fitting.
    pub(super) fn candidate(&self, quad: Quad) -> Option<Candidate> {
        let candidate = read(self.tag_set.identify(self.picture, &quad, self.optics_at(&quad)), CANDIDATE_BITS)
            .and_then(|candidate| {
                let height =
                    self.check_height(candidate.id, &candidate.quad, self.searched_heights(MAX_CANDIDATE_DEPTH));
                // A faint likeness of an impossible size is chance, as on a chequered wall.
                height
                    .map(|()| candidate)
                    .map_err(|it| if candidate.bits > ACCEPTED_BITS { it } else { Refusal::NoCode })
            });
        candidate.inspect_err(|&refusal| self.note(Reader::Guided, &quad, Err(refusal))).ok()
    }

    /// Fits a candidate, and accepts it if it then reads as the same tag beyond doubt.
    pub(super) fn confirm(&self, &Candidate { id, quad, bits }: &Candidate) -> Option<FittedTag> {
        let unread = if bits > ACCEPTED_BITS { Refusal::PoorFit(id) } else { Refusal::LowOdds { id, bits } };
        let tag = self.measure(id, quad).ok_or(unread).and_then(|tag| {
            let again = self.tag_set.decode(id, self.picture, &tag.fit.quad, tag.fit.optics);
            let again = read(again.map(|decoded| (tag.fit.quad, decoded)), self.least_bits(&tag.fit))?;
            self.check_height(id, &tag.fit.quad, self.searched_heights(MAX_FITTED_DEPTH))?;
            if again.id != id || again.quad != tag.fit.quad {
                return Err(Refusal::NoCode);
            }
            if tag.fit.is_renderable(self.tag_set.grid) { Ok(tag) } else { Err(Refusal::TooBlurred(id)) }
        });
        self.noted(Reader::Guided, &quad, tag)
    }

    /// Measures a tag that the general detector has read. If it will not fit, its corners are taken as they are.
    pub(crate) fn accept_detected(&self, tag: &Tag) -> Option<FittedTag> {
        let (id, quad, height) = (tag.id, Quad::new(tag.corners), self.camera.position().z.0);
        let is_size_assumed = self.tag_set.get(id).is_some_and(|printed| printed.is_size_assumed);
        let depth = if is_size_assumed { MAX_ASSUMED_DEPTH } else { MAX_DETECTED_DEPTH };
        let fitted = self.check_height(id, &quad, -depth * height..MAX_DETECTED_HEIGHT * height).and_then(|()| {
            let rough = || self.shows(id, &quad).then(|| FittedTag::rough(tag, self.optics_at(&quad)));
            self.measure(id, quad).or_else(rough).ok_or(Refusal::PoorFit(id))
        });
        self.noted(Reader::General, &quad, fitted)
    }

    /// The odds that a new tag needs. A small family has too few cells for the usual ones, so a tag that is wholly in
    /// view may do with fewer.
    fn least_bits(&self, fit: &PatternFit) -> f32 {
        if !self.tag_set.survives_erasures() && fit.visible > WHOLE_VISIBLE { WHOLE_BITS } else { ACCEPTED_BITS }
    }

    fn optics_at(&self, quad: &Quad) -> Optics {
        self.optics.at(quad.centre())
    }

    fn note(&self, reader: Reader, quad: &Quad, verdict: Result<TagId, Refusal>) {
        if let Some(log) = self.verdicts {
            log.note(reader, quad, verdict);
        }
    }

    fn noted(&self, reader: Reader, quad: &Quad, outcome: Result<FittedTag, Refusal>) -> Option<FittedTag> {
        self.note(reader, quad, outcome.as_ref().map(|tag| tag.id).map_err(|&refusal| refusal));
        outcome.ok()
    }

    /// Measures the tag `id` if it is within a pixel or two of `quad`, where it is expected.
    pub(crate) fn refit(&self, id: TagId, quad: &Quad) -> Option<FittedTag> {
        self.tag_set.odds_of(id, self.picture, quad, self.optics_at(quad)).filter(|&bits| bits > CANDIDATE_BITS)?;
        self.measure(id, *quad).filter(|tag| self.shows(id, &tag.fit.quad))
    }

    /// Whether the tag `id` is at `quad`, where it is expected.
    pub(crate) fn shows(&self, id: TagId, quad: &Quad) -> bool {
        self.tag_set.odds_of(id, self.picture, quad, self.optics_at(quad)).is_some_and(|bits| bits > EXPECTED_BITS)
    }

    /// How far the edges of the tag `id` say that its corners are from `quad`, in pixels. It is good to a tenth or two,
    /// at a small share of the cost of a fit.
    pub(crate) fn edge_shift(&self, id: TagId, quad: &Quad) -> Option<f64> {
        Some(refine_corners(self.picture, *quad, self.tag_set.get(id)?.pattern)?.distance(quad))
    }

    /// Whether any quarter of a tag that cannot be read still looks as it did when it was `fit`.
    pub(crate) fn has_trace(&self, id: TagId, fit: &PatternFit) -> bool {
        let Some(printed) = self.tag_set.get(id) else { return false };
        let warp = fit.quad.warp();
        // For each quarter, the sum and the count of its black cells' greys, and of its white cells'.
        let mut quarters = [[(0.0, 0.0); 2]; 4];
        for ([x, y], is_white) in printed.pattern.grid.middles().zip(printed.pattern.whites()) {
            let Some(grey) = self.picture.sample(warp.map([x, y])) else { return true };
            let (sum, count) = &mut quarters[usize::from(x > 0.0) + 2 * usize::from(y > 0.0)][usize::from(is_white)];
            *sum += grey;
            *count += 1.0;
        }
        let mut means = quarters.into_iter().map(|quarter| quarter.map(|(sum, count)| sum / count));
        means.any(|[black, white]| white - black > TRACE_CONTRAST * fit.contrast)
    }

    /// Fits the tag `id` as a square that stands somewhere over the table.
    fn measure(&self, id: TagId, start: Quad) -> Option<FittedTag> {
        let (side, pattern) = (self.side(id)?, self.tag_set.get(id)?.pattern);
        let mut pose = TagPose::guess(self.camera, &start, side)?;
        let fit = fit(self.picture, pattern, start, self.optics_at(&start), FitMode::Measure, |gaussian| {
            pose = pose.refined(&[(self.camera, gaussian)], side)?;
            pose.seen_by(self.camera, side)
        })?;
        (fit.visible > MIN_VISIBLE).then_some(FittedTag { id, fit })
    }

    /// In inches, from a `depth` under the table that is a share of the camera's height.
    fn searched_heights(&self, depth: f64) -> Range<f64> {
        -depth * self.camera.position().z.0..HEIGHT_ALLOWANCE * max_tag_height(self.camera).0
    }

    /// Refuses a tag unless its size in the picture puts it within `heights`, in inches.
    fn check_height(&self, id: TagId, quad: &Quad, heights: Range<f64>) -> Result<(), Refusal> {
        let pose = TagPose::guess(self.camera, quad, self.side(id).ok_or(Refusal::ForeignId(id))?);
        let is_possible = pose.is_some_and(|pose| heights.contains(&pose.centre.z));
        if is_possible { Ok(()) } else { Err(Refusal::ImpossibleHeight(id)) }
    }
}

/// A decoded square, upright, if its odds are over `least_bits`.
fn read(decoded: Option<(Quad, Decoded)>, least_bits: f32) -> Result<Candidate, Refusal> {
    let (quad, Decoded { code: Code { id, turn, .. }, bits }) = decoded.ok_or(Refusal::BrokenOutline)?;
    if bits > least_bits {
        return Ok(Candidate { id, quad: quad.turned(turn), bits });
    }
    Err(if bits > 0.0 { Refusal::LowOdds { id, bits } } else { Refusal::NoCode })
}

impl FittedTag {
    /// A tag known only by the general detector's corners.
    pub(crate) fn rough(tag: &Tag, optics: Optics) -> Self {
        let quad = Quad::new(tag.corners);
        let gaussian = CornerGaussian::isotropic(quad, DETECTED_SIGMA + DETECTED_SIGMA_SHARE * quad.side());
        Self {
            id: tag.id,
            fit: PatternFit { quad, gaussian, optics, contrast: ASSUMED_CONTRAST, visible: MIN_VISIBLE, bend: 0.0 },
        }
    }
}
