//! Reads and measures tags before the camera is known.

use calibration::Tag;
use rayon::prelude::*;

use super::{FittedTag, TagSet};
use crate::detect::detect_until;
use crate::fit::{FitMode, Optics, OpticsField, fit};
use crate::grey::Picture;
use crate::quad::Quad;

/// How many tags the optics are learned from, and the most that are tried for it. Each costs a slow fit.
const OPTICS_TAGS: usize = 4;
const MAX_OPTICS_TRIES: usize = 12;
/// With this many anchors read, the general detector tries no further thresholds.
const ENOUGH_ANCHORS: usize = 6;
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
        let anchors = self.tag_set.table.anchors();
        let are_enough = |tags: &[Tag]| {
            let seen = anchors.iter().filter(|anchor| tags.iter().any(|tag| tag.id == anchor.id)).count();
            effort == Effort::Full && self.tag_set.survives_erasures() && seen >= anchors.len().min(ENOUGH_ANCHORS)
        };
        let mut tags = detect_until(self.picture, self.tag_set.table.family(), are_enough);
        tags.retain(|tag| self.tag_set.get(tag.id).is_some());
        tags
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
