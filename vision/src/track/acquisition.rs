//! Finds the camera from one frame, and every tag in it.

use calibration::{Camera, CameraEstimate, Lens, MeasuredTag, Survey, SurveyError, Surveyor, Tag, TagPose, View};
use tabletop::TagId;

use super::anchor_map::AnchorMap;
use super::camera_fix::CameraFix;
use crate::Frame;
use crate::fit::OpticsField;
use crate::grey::Picture;
use crate::guided::{Effort, FittedTag, GuidedReader, Leads, PictureReading, TagSet, UnplacedReader};

/// The most pieces that help to place the camera before the picture is searched. They show where the table's plane is
/// when few anchors do, and whether their own tags are of the size to search for.
const MAX_FIRST_PIECES: usize = 16;

/// How a camera is to be found.
#[derive(Clone, Debug, Default)]
pub(super) struct PoseSource {
    pub(super) lens: Option<Lens>,
    /// Where it was when it was last known, if it was placed by hand. Only the pieces can then tell that it has moved.
    pub(super) by_hand: Option<Camera>,
}

/// One attempt to find the camera.
pub(super) struct Acquisition<'a> {
    pub(super) frame: &'a Frame,
    pub(super) tag_set: &'a TagSet,
    pub(super) pose_source: &'a PoseSource,
    /// Where pieces were last known to stand.
    pub(super) held_poses: &'a [(TagId, TagPose)],
    /// The optics of a moment ago, while the camera is still shaking. Then the guided search is skipped, for speed.
    pub(super) shaking_optics: Option<OpticsField>,
}

impl Acquisition<'_> {
    /// The camera and every tag in view, anchors included. The camera is good enough to search by; the tracker goes on
    /// to [survey](super::surveying) it with all of those tags.
    pub(super) fn run(&self, anchor_map: &AnchorMap) -> Result<(CameraFix, Vec<FittedTag>), SurveyError> {
        let _stage = tracing::debug_span!("find table").entered();
        let (table, picture) = (&self.tag_set.table, Picture::of(self.frame));
        let effort = if self.shaking_optics.is_some() { Effort::Quick } else { Effort::Full };
        let unplaced = UnplacedReader { picture, tag_set: self.tag_set };
        let detected = unplaced.detect(effort);
        let (anchors, pieces): (Vec<Tag>, Vec<Tag>) = detected.iter().partition(|tag| self.tag_set.is_anchor(tag.id));
        let optics = self.shaking_optics.unwrap_or_else(|| unplaced.learn_optics(&[&anchors[..], &pieces].concat()));
        let fitted = unplaced.measure(&anchors, &optics);

        let surveyor = anchor_map.surveyor(table, self.held_poses);
        let rough = pieces.iter().step_by(pieces.len().div_ceil(MAX_FIRST_PIECES).max(1));
        let rough: Vec<FittedTag> = rough.map(|tag| FittedTag::rough(tag, optics.at(tag.centre()))).collect();
        let mut survey = self.first_survey(&surveyor, &measured(fitted.iter().chain(&rough)))?;

        let camera = survey.cameras()[0].camera();
        let laid = table.anchors().iter().map(|anchor| (anchor.id, TagPose::level(anchor_map.pose(anchor))));
        let expected: Vec<_> = laid.chain(self.held_poses.iter().copied()).collect();
        let PictureReading { tags, optics, plan } =
            GuidedReader::new(picture, self.tag_set, &camera, &optics, survey.print())
                .read_picture(Leads { fitted, detected: &detected, expected: &expected }, effort);

        // Two anchors are enough to search by, and the search may have found a third that is partly hidden.
        let all = measured(&tags);
        if self.pose_source.by_hand.is_none() && surveyor.check(&camera, &all).is_err() {
            survey = self.first_survey(&surveyor, &all)?;
            surveyor.check(&survey.cameras()[0].camera(), &all)?;
        }
        Ok((CameraFix::new(survey, optics, plan), tags))
    }

    fn first_survey(&self, surveyor: &Surveyor, tags: &[MeasuredTag]) -> Result<Survey, SurveyError> {
        let (size, lens) = (self.frame.size(), self.lens());
        let Some(by_hand) = &self.pose_source.by_hand else { return surveyor.resect(tags, size, lens.as_ref()) };
        let before = by_hand.with_lens(by_hand.lens().fitted_to(size)?);
        let now = surveyor.resect(tags, size, Some(before.lens())).map(|survey| survey.cameras()[0].camera());
        let now = now.ok().filter(|camera| !surveyor.landmarks.is_empty() && surveyor.check(camera, tags).is_ok());
        let camera = CameraEstimate::by_hand(&now.unwrap_or(before), surveyor.table.size(), lens.as_ref());
        surveyor.survey(&[View { camera: &camera, tags }]).ok_or(SurveyError::BadCorners)
    }

    /// The lens file, turned as the picture was to make it upright, unless it was made for upright pictures.
    fn lens(&self) -> Option<Lens> {
        let given = self.pose_source.lens.as_ref()?;
        let turned = given.turned(self.frame.quarter_turns());
        Some(if turned.fitted_to(self.frame.size()).is_ok() { turned } else { given.clone() })
    }
}

fn measured<'a>(tags: impl IntoIterator<Item = &'a FittedTag>) -> Vec<MeasuredTag> {
    tags.into_iter().map(|tag| MeasuredTag { id: tag.id, corners: tag.fit.inflated() }).collect()
}
