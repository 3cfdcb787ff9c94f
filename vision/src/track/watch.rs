//! Keeps one camera's readings up to date for as long as the camera stays put.

use std::time::Duration;

use calibration::{PictureSize, Pixel, Tag};
use tabletop::{Inches, Pose, TagId};

use super::lock::Lock;
use super::news::Newsdesk;
use super::readings::{News, Reading, Readings};
use super::steady::{Rest, Steady, Ticks};
use crate::fit::Stance;
use crate::grey::{Area, Picture};
use crate::search::{Catalogue, Find, Reader};
use crate::statistics::median;
use crate::{Frame, detect};

/// The shift of the anchors, in pixels, at which the camera is fitted again.
const DRIFT: f32 = 0.3;
/// How many pieces stand in for the anchors when those are not in view.
const WITNESSES: usize = 8;
/// Changed areas are gathered for this many ticks, and searched together.
const SEARCH_EVERY: u32 = 3;
/// After this many still ticks, the general detector looks wherever the table has changed.
const LULL: u32 = 30;

#[derive(Debug)]
pub(super) struct Watch {
    pub(super) lock: Lock,
    pub(super) steady: Steady,
    pub(super) readings: Readings,
    desk: Newsdesk,
    /// The time before the last frame, since the last search, and since anything changed.
    ticks: Ticks,
    unsearched: u32,
    still_for: u32,
}

impl Watch {
    /// Starts from the frame that the camera was found in. Of `finds` with one id, the first is the piece.
    pub(super) fn new(lock: Lock, frame: &Frame, finds: Vec<Find>) -> Self {
        let steady = Steady::new(Picture::of(frame), frame.size());
        let (readings, desk) = (Readings::new(finds, &steady), Newsdesk::new(&steady));
        Self { lock, steady, readings, desk, ticks: Ticks(1), unsearched: 0, still_for: 1 }
    }

    /// Has everything searched again, as when other ids are expected.
    pub(super) fn look_again(&mut self) {
        self.desk.forget();
    }

    /// Whether nothing much moved over the table in the last frame. Its light may be drifting.
    pub(super) fn is_still(&self) -> bool {
        self.still_for > 0 || self.little_went_to(Rest::Moving)
    }

    /// Whether less than two tags' area of the table went back as far as `rest` in the last frame.
    fn little_went_to(&self, rest: Rest) -> bool {
        let prospect = &self.lock.prospect;
        self.steady.changed_area(rest, |pixel| prospect.is_over_table(pixel)) < 2 * prospect.tag_side().pow(2)
    }

    /// Notes what has changed in the next frame.
    pub(super) fn take_in(&mut self, picture: Picture, ticks: Ticks) {
        self.steady.update(picture, ticks);
        self.desk.stir(&self.steady);
        let still = self.little_went_to(Rest::Calm);
        let before = if still { self.still_for } else { 0 };
        self.still_for = if still || ticks.is_leap() { before.saturating_add(ticks.0) } else { 0 };
        (self.ticks, self.unsearched) = (ticks, self.unsearched.saturating_add(ticks.0));
    }

    /// Whether the camera has been knocked, has refocused or has crept. The anchors are asked first, then the pieces.
    /// Unless it is `suspect`, it is given the benefit of the doubt while most of them look the same.
    pub(super) fn has_moved(&self, picture: Picture, catalogue: &Catalogue, suspect: bool) -> bool {
        let (steady, reader) = (&self.steady, self.lock.reader(picture, catalogue));
        let seen = self.readings.0.iter().filter(|reading| reading.is_seen() && !reading.spare);
        let (anchors, pieces): (Vec<&Reading>, Vec<_>) = seen.partition(|reading| catalogue.is_anchor(reading.id));
        let shift = |reading: &&Reading| {
            let now = reader.revisit(reading.id, &reading.fit.quad)?;
            Some(now.fit.quad.middle().distance(reading.fit.quad.middle()) as f32)
        };
        let witnesses = if anchors.len() >= 2 { &anchors[..] } else { &pieces[..pieces.len().min(WITNESSES)] };
        let stirred = witnesses.iter().filter(|reading| steady.stirred(&reading.fit.quad)).count();
        let ripe = witnesses.iter().filter(|reading| reading.ripens(steady));
        let altered = ripe.filter(|reading| !reading.is_unchanged(steady) && !reading.has_stayed(&reader));
        if !(suspect || 2 * stirred > witnesses.len() || altered.filter_map(shift).any(|shift| shift > DRIFT)) {
            return false;
        }
        let shifts: Vec<f32> = witnesses.iter().filter_map(shift).collect();
        match shifts.len() {
            0 => 3 * pieces.iter().filter(|piece| reader.shows(piece.id, &piece.fit.quad)).count() <= pieces.len(),
            1 | 2 => shifts.iter().all(|&shift| shift > DRIFT),
            _ => median(shifts) > DRIFT,
        }
    }

    /// Checks the known tags and looks for new ones, wherever the picture has changed.
    pub(super) fn follow(&mut self, catalogue: &Catalogue) {
        let Self { lock, steady, readings, desk, .. } = self;
        let (reader, side) = (lock.reader(steady.picture(), catalogue), lock.prospect.tag_side());
        readings.check(&reader, steady, self.ticks);
        let lull = (LULL..LULL + self.ticks.0).contains(&self.still_for) || self.ticks.is_leap();
        let due = self.unsearched >= SEARCH_EVERY;
        if due {
            self.unsearched = 0;
        }
        let fresh = if due {
            desk.take_fresh(steady, if catalogue.survives_erasures() { side / 2 } else { 2 * side })
        } else {
            Vec::new()
        };
        // Only the general detector reads tags on steep slopes, and those of families too small for erasures.
        let (mut finds, mut plain) = if catalogue.survives_erasures() {
            (reader.search(&lock.prospect, &fresh, &readings.seen().collect::<Vec<_>>()), Vec::new())
        } else {
            (Vec::new(), fresh)
        };
        if lull {
            readings.note_perimeters(steady);
            plain.extend(desk.take_lasting(steady, 2 * side));
        }
        for tag in plain.iter().flat_map(|area| detect_in(reader.picture, area, catalogue)) {
            if !readings.seen().chain(finds.iter().map(|find| find.fit.quad)).any(|quad| quad.contains(tag.centre())) {
                finds.extend(reader.adopt(&tag));
            }
        }
        // A tag that is still in a hand is left until it is put down.
        for find in finds.into_iter().filter(|find| steady.rest(&find.fit.quad) > Rest::Moving) {
            if let Some(left) = readings.add(find, News::Moved, steady) {
                desk.vacate(steady, &left);
            }
        }
    }

    /// The anchors that have just turned up somewhere new.
    pub(super) fn moved_anchors(&self, catalogue: &Catalogue) -> Vec<(TagId, Pose)> {
        let reader = self.lock.reader(self.steady.picture(), catalogue);
        let moved = self.readings.0.iter().filter(|reading| reading.news == News::Moved && !reading.spare);
        let anchors = moved.filter(|reading| catalogue.is_anchor(reading.id));
        anchors.filter_map(|anchor| Some((anchor.id, lying(&reader, anchor)?))).collect()
    }
}

/// Where a tag is if it lies on the table.
fn lying(reader: &Reader, reading: &Reading) -> Option<Pose> {
    let pose = Stance::guess(reader.camera, &reading.fit.quad, reader.side(reading.id)?)?.pose();
    Some(Pose { at: reader.camera.locate(reading.fit.quad.middle(), Inches::ZERO)?, ..pose })
}

/// What the general detector finds in `area`.
fn detect_in(picture: Picture, area: &Area, catalogue: &Catalogue) -> Vec<Tag> {
    let size = PictureSize::new(area.columns.len() as u32, area.rows.len() as u32);
    let rows: Vec<&[u8]> = area.rows.clone().map(|y| &picture.row(y)[area.columns.clone()]).collect();
    let tags = detect(&Frame::from_luma(size, rows.concat(), Duration::ZERO), catalogue.table.family());
    let shifted = |corner: Pixel| Pixel::new(corner.x + area.columns.start as f64, corner.y + area.rows.start as f64);
    tags.into_iter().map(|tag| Tag { corners: tag.corners.map(shifted), ..tag }).collect()
}
