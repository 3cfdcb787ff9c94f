//! Reads every tag in a picture, once its camera is known.

use calibration::{Pixel, Quad, Tag, TagPose};
use rayon::prelude::*;
use tabletop::TagId;

use super::segments::segments;
use super::{Effort, FittedTag, GuidedReader, SearchPlan, any_covers};
use crate::detect::detect_noting;
use crate::fit::OpticsField;
use crate::statistics::median;
use crate::verdict::{JudgedSquare, Reader, VerdictLog};

/// What is known of a picture's tags before it is searched.
pub(crate) struct Leads<'a> {
    /// Those that have been measured already.
    pub(crate) fitted: Vec<FittedTag>,
    /// Those that the general detector has read.
    pub(crate) detected: &'a [Tag],
    /// Where anchors and pieces were last known to be.
    pub(crate) expected: &'a [(TagId, TagPose)],
}

/// Every tag in a picture, and what they show of how to read the next one.
pub(crate) struct PictureReading {
    pub(crate) tags: Vec<FittedTag>,
    pub(crate) optics: OpticsField,
    pub(crate) plan: SearchPlan,
}

impl GuidedReader<'_> {
    /// Follows the `leads`, and then at full `effort` searches the rest of the picture.
    pub(crate) fn read_picture(&self, leads: Leads, effort: Effort) -> PictureReading {
        let _stage = tracing::debug_span!("read picture").entered();
        let mut tags = leads.fitted;
        let optics = self.optics_of(&tags);
        let reader = GuidedReader { optics: &optics, ..*self };
        let detected: Vec<&Tag> = leads.detected.iter().filter(|tag| !any_covers(&tags, tag.centre())).collect();
        tags.par_extend(detected.into_par_iter().filter_map(|tag| reader.accept_detected(tag)));
        tags.extend(reader.refit_expected(leads.expected, &tags));
        let contrast = median(tags.iter().map(|tag| tag.fit.contrast));
        let plan = SearchPlan::new(self.tag_set, self.camera, self.print, contrast);
        if effort == Effort::Full {
            let optics = self.optics_of(&tags);
            let known: Vec<Quad> = tags.iter().map(|tag| tag.fit.quad).collect();
            tags.extend(GuidedReader { optics: &optics, ..*self }.search(&plan, &[self.picture.whole()], &known));
        }
        PictureReading { optics: self.optics_of(&tags), tags, plan }
    }

    /// The optics, as `tags` show them to vary over the picture.
    fn optics_of(&self, tags: &[FittedTag]) -> OpticsField {
        let telling = tags.iter().filter(|tag| tag.fit.tells_optics());
        let samples: Vec<_> = telling.map(|tag| (tag.fit.quad.centre(), tag.fit.optics.plausible())).collect();
        self.optics.relearned(self.picture.size(), &samples)
    }

    /// The verdict on every spot that looks like a tag to either reader. The tags that are `known` are taken as read.
    /// It costs about as much as reading the picture did.
    pub(crate) fn inspect(&self, plan: &SearchPlan, known: &[(TagId, Quad)]) -> Vec<JudgedSquare> {
        let log = VerdictLog::default();
        let reader = GuidedReader { verdicts: Some(&log), ..*self };
        known.iter().for_each(|(id, quad)| log.note(Reader::Guided, quad, Ok(*id)));
        let quads: Vec<Quad> = known.iter().map(|&(_, quad)| quad).collect();
        reader.search(plan, &[self.picture.whole()], &quads);
        for tag in detect_noting(self.picture, self.tag_set.table.family(), |_| false, Some(&log)) {
            if !quads.iter().any(|quad| quad.contains(tag.centre())) {
                reader.accept_detected(&tag);
            }
        }
        log.into_squares()
    }

    /// The straight edges over the table, from which the search proposes squares.
    pub(crate) fn edges(&self, plan: &SearchPlan) -> Vec<[Pixel; 2]> {
        let all = segments(self.picture, &self.picture.whole(), plan.limits).into_iter();
        let ends = all.map(|segment| [segment.start, segment.end].map(|[x, y]| Pixel::new(x.into(), y.into())));
        ends.filter(|&[start, _]| plan.is_over_table(start)).collect()
    }

    /// The tags that are where they were last known to be, and not among those `found`.
    fn refit_expected(&self, expected: &[(TagId, TagPose)], found: &[FittedTag]) -> Vec<FittedTag> {
        let refit = |&(id, pose): &(TagId, TagPose)| {
            let quad = pose.seen_by(self.camera, self.side(id)?).filter(|quad| !any_covers(found, quad.centre()))?;
            self.refit(id, &quad)
        };
        expected.par_iter().filter_map(refit).collect()
    }
}
