//! Keeps one camera's readings up to date in the pixels of the picture that it was found in.

use calibration::{Camera, PictureSize, Pixel, Tag, TagPose};
use tabletop::{Inches, Pose, TagId};

use super::camera_fix::CameraFix;
use super::frame_average::{FrameAverage, Stillness, Ticks};
use super::readings::{Reading, Readings, TagUpdate};
use super::registered_frame::RegisteredFrame;
use super::schedule::SearchScheduler;
use super::steadiness::{Steadiness, Verdict};
use crate::detect::detect_until;
use crate::grey::{Area, Picture};
use crate::guided::{FittedTag, TagSet, any_covers};

/// The table is still while less of it changes than the area of this many tags.
const STILL_TAG_AREAS: usize = 2;
/// Changed areas are gathered for this many ticks, and searched together. More is cheaper, and slower to follow.
const SEARCH_EVERY: u32 = 3;
/// After this many still ticks, the general detector looks wherever the table has changed.
const IDLE_TICKS: u32 = 30;

#[derive(Debug)]
pub(super) struct TagFollower {
    pub(super) fix: CameraFix,
    pub(super) average: FrameAverage,
    pub(super) readings: Readings,
    scheduler: SearchScheduler,
    steadiness: Steadiness,
    /// Whether the last frame was passed over.
    is_waiting: bool,
    /// The ticks since the last search, and since anything changed.
    unsearched: u32,
    still_for: u32,
}

impl TagFollower {
    /// Starts from the frame that the camera was found in. Of `found` with one id, the first is the piece.
    pub(super) fn new(fix: CameraFix, picture: Picture, found: Vec<FittedTag>, tag_set: &TagSet) -> Self {
        let average = FrameAverage::new(picture);
        let (readings, scheduler) = (Readings::new(found, &average), SearchScheduler::new(&average));
        let steadiness = Steadiness::new(picture, &fix.camera, tag_set.table.size());
        Self { fix, average, readings, scheduler, steadiness, is_waiting: false, unsearched: 0, still_for: 1 }
    }

    /// The camera that took the last frame.
    pub(super) fn camera(&self) -> Camera {
        self.steadiness.camera(&self.fix.camera)
    }

    /// Has everything searched again, as when other ids are expected.
    pub(super) fn search_again(&mut self) {
        self.scheduler.search_all_again();
    }

    /// Whether nothing much moved over the table in the last frame. Its light may be drifting.
    pub(super) fn is_still(&self) -> bool {
        !self.is_waiting && (self.still_for > 0 || self.little_went_to(Stillness::Moving))
    }

    /// Whether little of the table went back as far as `stillness` in the last frame.
    fn little_went_to(&self, stillness: Stillness) -> bool {
        let plan = &self.fix.plan;
        self.average.changed_area(stillness, |pixel| plan.is_over_table(pixel)) < STILL_TAG_AREAS * plan.tag_side.pow(2)
    }

    /// Registers the next frame, and says what it is good for.
    pub(super) fn judge(&mut self, picture: Picture, ticks: Ticks) -> Verdict {
        self.readings.0.iter_mut().for_each(|reading| reading.update = TagUpdate::None);
        self.is_waiting = true;
        self.steadiness.judge(picture, self.average.light().exposure(), ticks)
    }

    /// Makes do with its reference picture for a while longer.
    pub(super) fn carry_on(&mut self) {
        self.steadiness.carry_on();
    }

    /// Takes in the frame that was just judged. Known tags are checked and new ones looked for, wherever it has
    /// changed.
    pub(super) fn follow(&mut self, picture: Picture, ticks: Ticks, tag_set: &TagSet) {
        self.is_waiting = false;
        self.note_changes(picture, ticks);
        self.readings.check(&self.fix.reader(self.average.picture(), tag_set), &self.average, ticks);
        let is_idle = (IDLE_TICKS..IDLE_TICKS + ticks.0).contains(&self.still_for) || ticks.is_gap();
        self.search(is_idle, tag_set);
        if is_idle {
            self.steadiness.renew(self.average.picture(), &self.fix.camera, tag_set.table.size());
        }
    }

    fn note_changes(&mut self, picture: Picture, ticks: Ticks) {
        self.average.update(RegisteredFrame { picture, motion: self.steadiness.motion() }, ticks);
        self.scheduler.note_changes(&self.average);
        let still = self.little_went_to(Stillness::Stopped);
        let before = if still { self.still_for } else { 0 };
        self.still_for = if still || ticks.is_gap() { before.saturating_add(ticks.0) } else { 0 };
        self.unsearched = self.unsearched.saturating_add(ticks.0);
    }

    fn search(&mut self, is_idle: bool, tag_set: &TagSet) {
        let _stage = tracing::debug_span!("search changes").entered();
        let Self { fix, average, readings, scheduler, .. } = self;
        let (reader, side) = (fix.reader(average.picture(), tag_set), fix.plan.tag_side);
        // The general detector needs a whole tag, so it takes a wider margin than the guided search does.
        let (guided_margin, whole_margin) = (side / 2, 2 * side);
        let mut fresh = Vec::new();
        if self.unsearched >= SEARCH_EVERY {
            self.unsearched = 0;
            fresh =
                scheduler.take_changed(average, if tag_set.survives_erasures() { guided_margin } else { whole_margin });
        }
        // Only the general detector reads tags on steep slopes, and those of families too small for erasures.
        let (mut found, mut to_detect) = if tag_set.survives_erasures() {
            (reader.search(&fix.plan, &fresh, &readings.seen().collect::<Vec<_>>()), Vec::new())
        } else {
            (Vec::new(), fresh)
        };
        if is_idle {
            readings.note_perimeters(average);
            to_detect.extend(scheduler.take_changed_since_idle(average, whole_margin));
        }
        for tag in to_detect.iter().flat_map(|area| detect_in(reader.picture, area, tag_set)) {
            if !readings.seen().any(|quad| quad.contains(tag.centre())) && !any_covers(&found, tag.centre()) {
                found.extend(reader.accept_detected(&tag));
            }
        }
        // A tag that is still in a hand is left until it is put down.
        for tag in found.into_iter().filter(|tag| average.stillness(&tag.fit.quad) > Stillness::Moving) {
            if let Some(left) = readings.add(tag, TagUpdate::Moved, average) {
                scheduler.forget_spot(average, &left);
            }
        }
    }

    /// The anchors that have just turned up somewhere new.
    pub(super) fn moved_anchors(&self, tag_set: &TagSet) -> Vec<(TagId, Pose)> {
        let reader = self.fix.reader(self.average.picture(), tag_set);
        let moved = self.readings.0.iter().filter(|reading| reading.update == TagUpdate::Moved && !reading.spare);
        let anchors = moved.filter(|reading| tag_set.is_anchor(reading.id));
        let pose = |tag: &Reading| TagPose::lying_at(reader.camera, &tag.fit.quad, reader.side(tag.id)?, Inches::ZERO);
        anchors.filter_map(|anchor| Some((anchor.id, pose(anchor)?))).collect()
    }
}

/// What the general detector finds in `area`.
fn detect_in(picture: Picture, area: &Area, tag_set: &TagSet) -> Vec<Tag> {
    let size = PictureSize::new(area.columns.len() as u32, area.rows.len() as u32);
    let rows: Vec<&[u8]> = area.rows.clone().map(|y| &picture.row(y)[area.columns.clone()]).collect();
    let tags = detect_until(Picture::new(&rows.concat(), size), tag_set.table.family(), |_| false);
    let shifted = |corner: Pixel| Pixel::new(corner.x + area.columns.start as f64, corner.y + area.rows.start as f64);
    tags.into_iter().map(|tag| Tag { corners: tag.corners.map(shifted), ..tag }).collect()
}
