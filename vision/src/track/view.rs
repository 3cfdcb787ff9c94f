//! One camera's watch over the table.

use std::time::Duration;

use calibration::{PictureSize, Pixel, SurveyError, Tag};
use tabletop::{Inches, TagId};

use super::Warning;
use super::layout::Layout;
use super::lock::{Attempt, Lock, Mounting};
use super::readings::{News, Reading, Readings};
use super::steady::{Rest, Steady};
use crate::fit::{Area, Picture, Stance, median};
use crate::search::{Catalogue, Find, Reader};
use crate::{Frame, detect, looks_mirrored};

/// The shift of the anchors, in pixels, at which the camera is fitted again.
const DRIFT: f32 = 0.3;
/// A camera that moves again within this time is still shaking.
const SHAKING: Duration = Duration::from_millis(200);
/// How long a knock is spoken of.
const NOTICE: Duration = Duration::from_secs(2);
/// Changed areas are gathered for this many frames, and searched together.
const SEARCH_EVERY: u32 = 3;
/// While the table is lost and nothing changes, it is looked for once in this many frames.
const RETRY_EVERY: u32 = 15;
/// How far off its stated size a print must be for a warning, as a share.
const MISPRINT: f64 = 0.02;

/// What the cameras share.
pub(super) struct Shared<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) layout: &'a mut Layout,
    /// Where each piece is held to stand.
    pub(super) hints: &'a [(TagId, Stance)],
}

#[derive(Debug)]
pub(super) struct View {
    index: usize,
    mounting: Mounting,
    steady: Option<Steady>,
    /// The camera as last found. It is out of date while there is `trouble`.
    lock: Option<Lock>,
    trouble: Option<Warning>,
    pub(super) readings: Readings,
    frames: u32,
    time: Duration,
    /// When the camera was last found, and whether it had been found before.
    found: Option<(Duration, bool)>,
    /// Whether the last lock was made in a hurry.
    hasty: bool,
}

impl View {
    pub(super) fn new(index: usize, mounting: Mounting) -> Self {
        let (readings, time) = (Readings::default(), Duration::ZERO);
        Self {
            index,
            mounting,
            steady: None,
            lock: None,
            trouble: None,
            readings,
            frames: 0,
            time,
            found: None,
            hasty: false,
        }
    }

    pub(super) fn lock(&self) -> Option<&Lock> {
        self.lock.as_ref()
    }

    /// Whether its readings can be believed now.
    pub(super) fn is_sound(&self) -> bool {
        self.lock.is_some() && self.trouble.is_none()
    }

    /// Whether they come from a camera in motion.
    pub(super) fn is_shaking(&self) -> bool {
        self.hasty
    }

    /// Has everything searched again, as when other ids are expected.
    pub(super) fn look_again(&mut self) {
        self.steady.iter_mut().for_each(Steady::forget_searches);
    }

    pub(super) fn observe(&mut self, frame: &Frame, shared: &mut Shared) {
        (self.frames, self.time) = (self.frames.wrapping_add(1), frame.time());
        let picture = Picture::new(frame.luma(), frame.size());
        let Some(steady) = self.steady.as_mut().filter(|steady| steady.size() == frame.size()) else {
            self.steady = Some(Steady::new(picture, frame.size()));
            (self.lock, self.readings) = (None, Readings::default());
            return self.find_table(frame, shared);
        };
        steady.update(picture);
        let retry =
            steady.changed_area(|_| true) > frame.size().area() / 200 || self.frames.is_multiple_of(RETRY_EVERY);
        // The first steady moment after a shake is the time for a careful look.
        let recovered = self.hasty && self.found.is_some_and(|(then, _)| self.time.abs_diff(then) > SHAKING / 2);
        if self.lock.is_some() && !self.has_moved(picture, shared.catalogue) && !recovered {
            self.trouble = None;
            self.follow(shared);
        } else if retry || self.trouble.is_none() {
            self.find_table(frame, shared);
        }
    }

    fn find_table(&mut self, frame: &Frame, shared: &mut Shared) {
        let shaking = self.found.is_some_and(|(then, _)| then < self.time && self.time - then < SHAKING / 2);
        let hurry = self.lock.as_ref().filter(|_| shaking).map(|lock| lock.optics);
        let attempt =
            Attempt { frame, catalogue: shared.catalogue, mounting: &self.mounting, hints: shared.hints, hurry };
        match attempt.run(shared.layout) {
            Ok((lock, mut finds)) => {
                let steady = Steady::new(Picture::new(frame.luma(), frame.size()), frame.size());
                let reader = lock.reader(steady.picture(), shared.catalogue);
                finds.sort_by_cached_key(|find| (strangeness(find, &reader, shared).unwrap_or(f64::MAX) * 1e3) as i64);
                self.readings = Readings::new(finds, &steady);
                (self.found, self.hasty) = (Some((self.time, self.found.is_some())), hurry.is_some());
                (self.lock, self.steady, self.trouble) = (Some(lock), Some(steady), None);
            }
            Err(error) => (self.trouble, self.hasty) = (Some(self.diagnose(&error, frame, shared.catalogue)), false),
        }
    }

    fn diagnose(&self, error: &SurveyError, frame: &Frame, catalogue: &Catalogue) -> Warning {
        let camera = self.index;
        // Looking in the mirror costs two more searches, so the verdict stands for a while.
        let mirrored = match &self.trouble {
            _ if matches!(error, SurveyError::Lens(_)) => false,
            Some(last) if !self.frames.is_multiple_of(RETRY_EVERY) => matches!(last, Warning::Mirrored { .. }),
            _ => looks_mirrored(frame, &catalogue.table),
        };
        if mirrored { Warning::Mirrored { camera } } else { Warning::NoTable { camera, why: error.to_string() } }
    }

    /// Whether the camera has been knocked, has refocused or has crept. The anchors are asked first, then the pieces.
    fn has_moved(&self, picture: Picture, catalogue: &Catalogue) -> bool {
        let (Some(lock), Some(steady), Mounting::Surveyed(_)) = (&self.lock, &self.steady, &self.mounting) else {
            return false;
        };
        let seen = self.readings.0.iter().filter(|reading| reading.is_seen() && !reading.spare);
        let (anchors, pieces): (Vec<&Reading>, Vec<_>) = seen.partition(|reading| catalogue.is_anchor(reading.id));
        let reader = lock.reader(picture, catalogue);
        let shift = |reading: &Reading| {
            Some(reader.revisit(reading.id, &reading.fit.quad)?.fit.quad.middle().distance(reading.fit.quad.middle())
                as f32)
        };
        let stirred =
            |readings: &[&Reading]| readings.iter().filter(|reading| steady.stirred(&reading.fit.quad)).count();
        let witnesses = if anchors.len() >= 2 { &anchors } else { &pieces };
        let jolted = 2 * stirred(witnesses) > witnesses.len() || self.trouble.is_some();
        let settling = |anchor: &&&Reading| anchor.checked == Rest::Calm && steady.rest(&anchor.fit.quad) == Rest::Ripe;
        if !jolted && !anchors.iter().filter(settling).any(|anchor| shift(anchor).is_some_and(|shift| shift > DRIFT)) {
            return false;
        }
        let shifts: Vec<f32> = anchors.iter().filter_map(|anchor| shift(anchor)).collect();
        if shifts.len() >= 3 {
            return median(shifts) > DRIFT;
        }
        let staying = pieces.iter().filter(|piece| reader.shows(piece.id, &piece.fit.quad)).count();
        if shifts.is_empty() { 3 * staying <= pieces.len() } else { shifts.iter().all(|&shift| shift > DRIFT) }
    }

    /// Follows what has changed under a camera that has not moved.
    fn follow(&mut self, shared: &mut Shared) {
        let (Some(lock), Some(steady)) = (&self.lock, &mut self.steady) else { return };
        let due = self.frames.is_multiple_of(SEARCH_EVERY);
        let news = if due { steady.take_news(lock.prospect.reach() / 2) } else { Vec::new() };
        let reader = lock.reader(steady.picture(), shared.catalogue);
        self.readings.check(&reader, steady);
        if !news.is_empty() {
            let areas: Vec<Area> = news.iter().map(|(area, _)| area.clone()).collect();
            let mut finds = reader.search(&lock.prospect, &areas, &|pixel| self.readings.covers(pixel));
            let plain = news.iter().filter(|(_, rest)| *rest == Rest::Ripe || !shared.catalogue.survives_erasures());
            let tags = plain.flat_map(|(area, _)| detect_in(reader.picture, area, shared.catalogue));
            for tag in tags.filter(|tag| !self.readings.covers(tag.centre())) {
                if !finds.iter().any(|find| find.fit.quad.contains(tag.centre())) {
                    finds.extend(reader.adopt(&tag));
                }
            }
            // A tag that is still in a hand is left until it is put down.
            finds.retain(|find| steady.rest(&find.fit.quad) > Rest::Moving);
            finds.into_iter().for_each(|find| self.readings.add(find, News::Moved, steady));
        }
        for reading in self.readings.0.iter().filter(|reading| reading.news == News::Moved && !reading.spare) {
            let flat = || {
                let pose = Stance::guess(reader.camera, &reading.fit.quad, reader.side(reading.id)?)?.pose();
                Some(tabletop::Pose { at: reader.camera.locate(reading.fit.quad.middle(), Inches::ZERO)?, ..pose })
            };
            if let Some(pose) = flat().filter(|_| shared.catalogue.is_anchor(reading.id)) {
                shared.layout.move_anchor(reading.id, pose);
            }
        }
    }

    /// Whether nothing much is moving over the table.
    pub(super) fn is_still(&self) -> bool {
        let (Some(lock), Some(steady)) = (&self.lock, &self.steady) else { return true };
        let over_table = steady.changed_area(|pixel| lock.prospect.is_over_table(pixel));
        !self.hasty && over_table < lock.prospect.reach().pow(2) / 2
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let knocked = self.found.filter(|&(then, again)| again && self.time.abs_diff(then) < NOTICE && self.is_sound());
        let printed = self.lock.as_ref().map(|lock| lock.placement.printed);
        let misprint = printed.filter(|printed| printed.ln().abs() > MISPRINT);
        (self.trouble.clone().into_iter())
            .chain(knocked.map(|_| Warning::CameraMoved { camera: self.index }))
            .chain(misprint.map(|printed| Warning::Scale { printed }))
    }
}

/// Ranks tags that share an id. The piece is the one nearest to where it was, or else to the middle of the table.
fn strangeness(find: &Find, reader: &Reader, shared: &Shared) -> Option<f64> {
    let table = &shared.catalogue.table;
    let at = Stance::guess(reader.camera, &find.fit.quad, reader.side(find.id)?)?.at();
    let held = shared.hints.iter().find(|hint| hint.0 == find.id).map(|hint| hint.1.at());
    let laid = table.anchor(find.id).map(|anchor| shared.layout.pose(anchor).at);
    Some(at.distance(held.or(laid).unwrap_or(table.size().centre())).0)
}

/// What the general detector finds in `area`: tags on steep slopes, and those of families too small for erasures.
fn detect_in(picture: Picture, area: &Area, catalogue: &Catalogue) -> Vec<Tag> {
    let size = PictureSize::new(area.columns.len() as u32, area.rows.len() as u32);
    let rows: Vec<&[u8]> = area.rows.clone().map(|y| &picture.row(y)[area.columns.clone()]).collect();
    let tags = detect(&Frame::from_luma(size, rows.concat(), Duration::ZERO), catalogue.table.family());
    let shifted = |corner: Pixel| Pixel::new(corner.x + area.columns.start as f64, corner.y + area.rows.start as f64);
    tags.into_iter().map(|tag| Tag { corners: tag.corners.map(shifted), ..tag }).collect()
}
