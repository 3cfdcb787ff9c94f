//! Keeps one camera's readings up to date for as long as the camera stays put.

use calibration::{PictureSize, Pixel, Tag};
use tabletop::{Inches, Pose, TagId};

use super::camera_fix::CameraFix;
use super::frame_average::{FrameAverage, Stillness, Ticks};
use super::readings::{Reading, Readings, TagUpdate};
use super::schedule::SearchScheduler;
use crate::detect::detect_until;
use crate::fit::TagPose;
use crate::grey::{Area, Picture};
use crate::guided::{FittedTag, TagSet, any_covers};
use crate::statistics::median;

/// The shift of the anchors, in pixels, at which the camera is fitted again. Less would refit it for noise.
const MAX_DRIFT: f32 = 0.3;
/// With fewer anchors in view than this, up to this many pieces are checked for drift instead.
const DRIFT_CHECK_ANCHORS: usize = 2;
const DRIFT_CHECK_PIECES: usize = 8;
/// If none of those can be fitted, the camera has moved unless over one piece in this many is still in its place.
const IN_PLACE_ONE_IN: usize = 3;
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
    /// The time before the last frame, since the last search, and since anything changed.
    ticks: Ticks,
    unsearched: u32,
    still_for: u32,
}

impl TagFollower {
    /// Starts from the frame that the camera was found in. Of `found` with one id, the first is the piece.
    pub(super) fn new(fix: CameraFix, picture: Picture, found: Vec<FittedTag>) -> Self {
        let average = FrameAverage::new(picture);
        let (readings, scheduler) = (Readings::new(found, &average), SearchScheduler::new(&average));
        Self { fix, average, readings, scheduler, ticks: Ticks(1), unsearched: 0, still_for: 1 }
    }

    /// Has everything searched again, as when other ids are expected.
    pub(super) fn search_again(&mut self) {
        self.scheduler.search_all_again();
    }

    /// Whether nothing much moved over the table in the last frame. Its light may be drifting.
    pub(super) fn is_still(&self) -> bool {
        self.still_for > 0 || self.little_went_to(Stillness::Moving)
    }

    /// Whether little of the table went back as far as `stillness` in the last frame.
    fn little_went_to(&self, stillness: Stillness) -> bool {
        let plan = &self.fix.plan;
        self.average.changed_area(stillness, |pixel| plan.is_over_table(pixel)) < STILL_TAG_AREAS * plan.tag_side.pow(2)
    }

    /// Notes what has changed in the next frame.
    pub(super) fn observe(&mut self, picture: Picture, ticks: Ticks) {
        self.average.update(picture, ticks);
        self.scheduler.note_changes(&self.average);
        let still = self.little_went_to(Stillness::Stopped);
        let before = if still { self.still_for } else { 0 };
        self.still_for = if still || ticks.is_gap() { before.saturating_add(ticks.0) } else { 0 };
        self.ticks = ticks;
        self.unsearched = self.unsearched.saturating_add(ticks.0);
    }

    /// Whether the camera has been knocked, has refocused or has crept. The anchors are asked first, then the pieces.
    /// Unless it is `suspect`, it is given the benefit of the doubt while most of them look the same.
    pub(super) fn has_moved(&self, picture: Picture, tag_set: &TagSet, suspect: bool) -> bool {
        let (average, reader) = (&self.average, self.fix.reader(picture, tag_set));
        let seen = self.readings.0.iter().filter(|reading| reading.is_seen() && !reading.spare);
        let (anchors, pieces): (Vec<&Reading>, Vec<_>) = seen.partition(|reading| tag_set.is_anchor(reading.id));
        let shift = |reading: &&Reading| {
            let now = reader.refit(reading.id, &reading.fit.quad)?;
            Some(now.fit.quad.diagonal_crossing().distance(reading.fit.quad.diagonal_crossing()) as f32)
        };
        let references = if anchors.len() >= DRIFT_CHECK_ANCHORS {
            &anchors[..]
        } else {
            &pieces[..pieces.len().min(DRIFT_CHECK_PIECES)]
        };
        let changed = references.iter().filter(|reading| average.has_changed(&reading.fit.quad)).count();
        let averaged = references.iter().filter(|reading| reading.is_newly_averaged(average));
        let altered = averaged.filter(|reading| !reading.is_unchanged(average) && !reading.has_stayed(&reader));
        if !(suspect || 2 * changed > references.len() || altered.filter_map(shift).any(|shift| shift > MAX_DRIFT)) {
            return false;
        }
        let shifts: Vec<f32> = references.iter().filter_map(shift).collect();
        let in_place = pieces.iter().filter(|piece| reader.shows(piece.id, &piece.fit.quad));
        match shifts.len() {
            0 => IN_PLACE_ONE_IN * in_place.count() <= pieces.len(),
            1 | 2 => shifts.iter().all(|&shift| shift > MAX_DRIFT),
            _ => median(shifts) > MAX_DRIFT,
        }
    }

    /// Checks the known tags and looks for new ones, wherever the picture has changed.
    pub(super) fn follow(&mut self, tag_set: &TagSet) {
        let Self { fix, average, readings, scheduler, .. } = self;
        let (reader, side) = (fix.reader(average.picture(), tag_set), fix.plan.tag_side);
        readings.check(&reader, average, self.ticks);
        let is_idle = (IDLE_TICKS..IDLE_TICKS + self.ticks.0).contains(&self.still_for) || self.ticks.is_gap();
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
