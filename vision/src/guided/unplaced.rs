//! Reads and measures tags before the camera is known.

use calibration::{Quad, Tag};
use rayon::prelude::*;

use super::decode::Decoded;
use super::{FittedTag, TagSet};
use crate::detect::detect_noting;
use crate::fit::{FitMode, Optics, OpticsField, fit};
use crate::grey::Picture;
use crate::pattern::CellRole;
use crate::statistics::{median, quantile};
use crate::verdict::{Refusal, VerdictLog};

/// How many tags the optics are learned from, and the most that are tried for it. Each costs a slow fit.
const OPTICS_TAGS: usize = 4;
const MAX_OPTICS_TRIES: usize = 12;
/// With this many anchors read, the general detector tries no further thresholds.
const ENOUGH_ANCHORS: usize = 6;
/// An outline that has not been read is tried with each of these blurs, in pixels. It needs odds of so many bits, which
/// are more than in the guided search since nothing checks its size.
const GUESSED_BLURS: [f32; 2] = [1.0, 2.0];
const UNPLACED_BITS: f32 = 15.0;
/// Its data cells, but for this share of the darkest and of the lightest, must span this share of its contrast.
const DATA_QUANTILE: f32 = 0.15;
const MIN_DATA_CONTRAST: f32 = 0.4;
/// The least share of a tag that must be in view to fit its four corners freely.
const MIN_VISIBLE: f32 = 0.6;

/// How hard a whole picture is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Only the general detector's tags and the expected ones are read, as while the camera shakes.
    Quick,
    /// The guided search reads the rest.
    Full,
}

/// Reads one picture from a camera that has not been placed.
#[derive(Clone, Copy)]
pub(crate) struct UnplacedReader<'a> {
    pub(crate) picture: Picture<'a>,
    pub(crate) tag_set: &'a TagSet,
}

impl UnplacedReader<'_> {
    /// The table's tags that the general detector finds. At full `effort` it stops once there are enough to place the
    /// camera by, and leaves the rest to the guided search.
    pub(crate) fn detect(&self, effort: Effort) -> Vec<Tag> {
        let enough = self.tag_set.table.anchors().len().min(ENOUGH_ANCHORS);
        self.detect_wanting((effort == Effort::Full).then_some(enough))
    }

    /// The table's tags, looked for ever harder until the `wanted` number of anchors is among them. If none is given,
    /// or the family cannot be read softly, they are what the general detector finds at all its thresholds.
    pub(crate) fn detect_wanting(&self, wanted: Option<usize>) -> Vec<Tag> {
        let wanted = wanted.filter(|_| self.tag_set.survives_erasures());
        let anchors = self.tag_set.table.anchors();
        let are_enough = |tags: &[Tag]| {
            let seen = anchors.iter().filter(|anchor| tags.iter().any(|tag| tag.id == anchor.id));
            wanted.is_some_and(|wanted| seen.count() >= wanted)
        };
        let refusals = wanted.map(|_| VerdictLog::default());
        let mut tags = detect_noting(self.picture, self.tag_set.table.family(), are_enough, refusals.as_ref());
        if let Some(refusals) = refusals
            && !are_enough(&tags)
        {
            let is_new = |quad: &Quad| !tags.iter().any(|tag| Quad::new(tag.corners).contains(quad.centre()));
            let unread: Vec<Quad> = refusals.refused_for(Refusal::NoCode).into_iter().filter(is_new).collect();
            for tag in unread.par_iter().filter_map(|quad| self.read_softly(quad)).collect::<Vec<_>>() {
                if !tags.iter().any(|other| Quad::new(other.corners).contains(tag.centre())) {
                    tags.push(tag);
                }
            }
        }
        tags.retain(|tag| self.tag_set.get(tag.id).is_some());
        tags
    }

    /// Reads an outline whose cells were too blurred, bent or hidden for the general detector.
    fn read_softly(&self, quad: &Quad) -> Option<Tag> {
        if !self.is_patterned(quad) {
            return None;
        }
        GUESSED_BLURS.into_iter().find_map(|blur| {
            let (quad, Decoded { code, bits }) =
                self.tag_set.identify(self.picture, quad, Optics { blur, ..Optics::default() })?;
            (bits > UNPLACED_BITS).then(|| Tag { id: code.id, corners: quad.turned(code.turn).corners() })
        })
    }

    /// Whether the data cells differ as a tag's do, which those of a dark brick or a chequered cloth do not.
    fn is_patterned(&self, quad: &Quad) -> bool {
        let (warp, grid) = (quad.warp(), self.tag_set.grid);
        let (mut data, mut margin) = (Vec::new(), Vec::new());
        for (middle, role) in grid.middles().zip(grid.roles()) {
            match role {
                CellRole::Bit(_) => data.extend(self.picture.nearest(warp.map(middle))),
                CellRole::Margin => margin.extend(self.picture.nearest(warp.map(middle))),
                CellRole::Border => {}
            }
        }
        let [dark, light] = [DATA_QUANTILE, 1.0 - DATA_QUANTILE].map(|share| quantile(&mut data, share));
        light - dark > MIN_DATA_CONTRAST * (median(margin) - dark).abs()
    }

    /// Learns the optics from a few of `tags`. Each fit starts from the median of those before it.
    pub(crate) fn learn_optics(&self, tags: &[Tag]) -> OpticsField {
        let _stage = tracing::debug_span!("learn optics").entered();
        let mut estimates = Vec::new();
        for tag in tags.iter().take(MAX_OPTICS_TRIES) {
            let fitted = self.fit_freely(tag, Optics::pooled(&estimates).unwrap_or_default(), FitMode::LearnOptics);
            estimates.extend(fitted.map(|tag| tag.fit.optics.plausible()));
            if estimates.len() == OPTICS_TAGS {
                break;
            }
        }
        OpticsField::uniform(Optics::pooled(&estimates).unwrap_or_default())
    }

    /// Measures each of `tags` as any four corners. One that will not fit keeps the general detector's.
    pub(crate) fn measure(&self, tags: &[Tag], optics: &OpticsField) -> Vec<FittedTag> {
        let _stage = tracing::debug_span!("fit anchors").entered();
        let measured = |tag: &Tag| {
            let optics = optics.at(tag.centre());
            self.fit_freely(tag, optics, FitMode::Measure).unwrap_or_else(|| FittedTag::rough(tag, optics))
        };
        tags.par_iter().map(measured).collect()
    }

    fn fit_freely(&self, tag: &Tag, optics: Optics, mode: FitMode) -> Option<FittedTag> {
        let pattern = self.tag_set.get(tag.id)?.pattern;
        let fit = fit(self.picture, pattern, Quad::new(tag.corners), optics, mode, |gaussian| Some(gaussian.quad))?;
        (fit.visible > MIN_VISIBLE).then_some(FittedTag { id: tag.id, fit })
    }
}
