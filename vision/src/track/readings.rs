//! What one camera has read, and whether each tag is still there.

use calibration::Quad;
use rayon::prelude::*;
use tabletop::{Presence, TagId};

use super::frame_average::{FrameAverage, Stillness, Ticks};
use super::patch_snapshot::PatchSnapshot;
use crate::fit::PatternFit;
use crate::guided::{FittedTag, GuidedReader};

/// The least shift of a tag's corners that is a move, in pixels. Less follows smaller nudges, and noise too.
const MIN_MOVE: f64 = 0.9;
/// It grows by this many times the share of the tag that is hidden, and in proportion to a side beyond these pixels.
const MOVE_BY_HIDDEN: f64 = 3.0;
const MOVE_SIDE: f64 = 40.0;
/// The shift of a tag's edges, in pixels, below which it needs no new fit.
const MAX_EDGE_SHIFT: f64 = 0.28;
/// The share of a tag in view from which no later view is much better.
const NEARLY_WHOLE: f32 = 0.9;
/// A new fit replaces the old if this much more of the tag is in view, or if it is stiller and not this much less is.
const VISIBLE_MARGIN: f32 = 0.05;
/// A tag of the first picture is fitted again once averaging has changed it by this share of its grey. Less costs a
/// second fit of every tag for no better place.
const MIN_REFINEMENT: f32 = 0.022;
/// How many ticks a missing tag's spot must be still before it is checked for being empty, and between checks.
const EMPTY_CHECK_TICKS: u32 = 12;
/// How many ticks an id's spot must stay empty before a spare with that id takes its place.
const REPLACEMENT_TICKS: u32 = 60;

/// What has happened to a tag since the pieces were last placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TagUpdate {
    None,
    /// It has been measured again, perhaps through a camera that has moved.
    Measured,
    /// It is somewhere new.
    Moved,
}

/// One printed tag in one camera's picture.
#[derive(Debug)]
pub(super) struct Reading {
    pub(super) id: TagId,
    pub(super) fit: PatternFit,
    pub(super) presence: Presence,
    pub(super) update: TagUpdate,
    /// Whether another tag with this id is the piece.
    pub(super) spare: bool,
    /// How still its part of the picture was when it was last checked.
    checked: Stillness,
    /// How still it was when `fit` was made.
    pub(super) fitted: Stillness,
    /// The tag's own blocks when it was fitted, and those around it when the table was last idle.
    interior: PatchSnapshot,
    perimeter: PatchSnapshot,
    ticks_missing: u32,
}

impl Reading {
    fn new(FittedTag { id, fit }: FittedTag, update: TagUpdate, average: &FrameAverage) -> Self {
        let stillness = average.stillness(&fit.quad).max(Stillness::Stopped);
        Self {
            id,
            presence: Presence::Seen,
            update,
            spare: false,
            checked: stillness,
            fitted: stillness,
            interior: PatchSnapshot::interior(average, &fit.quad),
            perimeter: PatchSnapshot::perimeter(average, &fit.quad),
            fit,
            ticks_missing: 0,
        }
    }

    pub(super) fn is_seen(&self) -> bool {
        self.presence == Presence::Seen
    }

    /// Whether the tag looks just as it did when it was fitted.
    fn is_unchanged(&self, average: &FrameAverage) -> bool {
        self.interior.is_unchanged(average)
    }

    /// Whether its edges are plainly where they were. Most changes are only of a tag's light.
    fn has_stayed(&self, reader: &GuidedReader) -> bool {
        reader.edge_shift(self.id, &self.fit.quad).is_some_and(|shift| shift < MAX_EDGE_SHIFT)
    }

    /// Takes a new fit of the same tag, if it has moved or the fit is the better one.
    fn take_fit(&mut self, fit: PatternFit, average: &FrameAverage) {
        let (stillness, hidden) = (average.stillness(&fit.quad), 1.0 - f64::from(fit.visible.min(self.fit.visible)));
        let min_move = MIN_MOVE * (1.0 + MOVE_BY_HIDDEN * hidden) * (fit.quad.side() / MOVE_SIDE).max(1.0);
        let moved = fit.quad.distance(&self.fit.quad) > min_move;
        let margin = if stillness > self.fitted { -VISIBLE_MARGIN } else { VISIBLE_MARGIN };
        if moved || fit.visible > self.fit.visible + margin {
            self.update = self.update.max(if moved { TagUpdate::Moved } else { TagUpdate::Measured });
            self.interior = PatchSnapshot::interior(average, &fit.quad);
            self.fitted = stillness;
            self.fit = fit;
        }
        self.presence = Presence::Seen;
    }

    /// Checks the tag as far as the state of its part of the picture allows.
    fn check(&mut self, reader: &GuidedReader, average: &FrameAverage, ticks: Ticks) {
        let (quad, stillness) = (self.fit.quad, average.stillness(&self.fit.quad));
        if stillness > std::mem::replace(&mut self.checked, stillness) {
            self.examine(reader, average, stillness);
        } else if average.has_changed(&quad) {
            self.set_shown(reader.shows(self.id, &quad));
        }
        let missing = !self.is_seen() && stillness == Stillness::Averaged;
        let before = self.ticks_missing;
        self.ticks_missing = if missing { before.saturating_add(ticks.0) } else { 0 };
        let is_due = self.ticks_missing / EMPTY_CHECK_TICKS > before / EMPTY_CHECK_TICKS;
        if is_due
            && self.presence == Presence::Remembered
            && self.perimeter.surrounds_bare(average, &quad)
            && !reader.has_trace(self.id, &self.fit)
        {
            self.presence = Presence::Gone;
        }
    }

    /// Looks at a tag whose surroundings have become stiller, and fits it again unless that could tell nothing new.
    fn examine(&mut self, reader: &GuidedReader, average: &FrameAverage, stillness: Stillness) {
        let quad = self.fit.quad;
        // A fit to a full average can be bettered only by another, of a tag that is less hidden.
        let is_best = stillness <= self.fitted && (stillness < Stillness::Averaged || self.fit.visible > NEARLY_WHOLE);
        if stillness > self.fitted
            && self.is_unchanged(average)
            && average.refinement(&average.around(&quad, 0.0)) < MIN_REFINEMENT
        {
            self.fitted = stillness;
        }
        if (stillness <= self.fitted && self.is_unchanged(average))
            || (is_best && self.has_stayed(reader) && reader.shows(self.id, &quad))
        {
            self.presence = Presence::Seen;
        } else if let Some(tag) = reader.refit(self.id, &quad) {
            self.take_fit(tag.fit, average);
        } else {
            self.set_shown(reader.shows(self.id, &quad));
        }
    }

    fn set_shown(&mut self, shown: bool) {
        self.presence = match self.presence {
            _ if shown => Presence::Seen,
            Presence::Gone => Presence::Gone,
            Presence::Seen | Presence::Doubled | Presence::Remembered => Presence::Remembered,
        };
    }
}

/// Every tag that one camera has read since it was last moved. Each id has one reading that is not a spare.
#[derive(Debug, Default)]
pub(super) struct Readings(pub(super) Vec<Reading>);

impl Readings {
    /// Starts afresh. Of tags with one id, the first is the piece.
    pub(super) fn new(found: Vec<FittedTag>, average: &FrameAverage) -> Self {
        let mut readings = Self::default();
        for tag in found {
            readings.add(tag, TagUpdate::Measured, average);
        }
        readings
    }

    pub(super) fn of(&self, id: TagId) -> Option<&Reading> {
        self.0.iter().find(|reading| reading.id == id && !reading.spare)
    }

    /// Where each tag in view is.
    pub(super) fn seen(&self) -> impl Iterator<Item = Quad> {
        self.0.iter().filter(|reading| reading.is_seen()).map(|reading| reading.fit.quad)
    }

    /// Takes in a tag from a search. It is a spare if its id is in view elsewhere. Otherwise it has moved here, and
    /// the place that it left is returned.
    pub(super) fn add(&mut self, tag: FittedTag, update: TagUpdate, average: &FrameAverage) -> Option<Quad> {
        let here = |reading: &&mut Reading| reading.id == tag.id && reading.fit.quad.contains(tag.fit.quad.centre());
        if let Some(reading) = self.0.iter_mut().find(here) {
            let was = reading.fit.quad;
            reading.take_fit(tag.fit, average);
            return (reading.update == TagUpdate::Moved).then_some(was);
        }
        let left = self.0.iter().position(|reading| reading.id == tag.id && !reading.spare && !reading.is_seen());
        let left = left.map(|index| self.0.remove(index).fit.quad);
        let spare = self.of(tag.id).is_some();
        self.0.push(Reading { spare, ..Reading::new(tag, update, average) });
        left
    }

    /// Checks every tag whose part of the picture has changed.
    pub(super) fn check(&mut self, reader: &GuidedReader, average: &FrameAverage, ticks: Ticks) {
        let _stage = tracing::debug_span!("check tags").entered();
        // Waking other threads costs more than a quiet frame does.
        let (mut busy, mut idle): (Vec<_>, Vec<_>) =
            self.0.iter_mut().partition(|reading| average.stillness(&reading.fit.quad) > reading.checked);
        idle.iter_mut().for_each(|reading| reading.check(reader, average, ticks));
        if !busy.is_empty() {
            busy.par_iter_mut().for_each(|reading| reading.check(reader, average, ticks));
        }
        self.0.retain(|reading| !(reading.spare && reading.presence == Presence::Gone));
        let vacant = |id| {
            self.of(id).is_some_and(|piece| piece.presence == Presence::Gone && piece.ticks_missing > REPLACEMENT_TICKS)
        };
        if let Some(index) = self.0.iter().position(|reading| reading.spare && reading.is_seen() && vacant(reading.id))
        {
            let replacement = Reading { spare: false, update: TagUpdate::Moved, ..self.0.remove(index) };
            self.0.retain(|reading| reading.id != replacement.id || reading.spare);
            self.0.push(replacement);
        }
    }

    /// Notes what lies around each tag in view, while no hand is over the table.
    pub(super) fn note_perimeters(&mut self, average: &FrameAverage) {
        for reading in self.0.iter_mut().filter(|reading| reading.is_seen()) {
            reading.perimeter = PatchSnapshot::perimeter(average, &reading.fit.quad);
        }
    }

    /// The readings of `id` besides the one that is taken for the piece. A hidden one counts until its spot is empty.
    pub(super) fn spares(&self, id: TagId) -> impl Iterator<Item = &Reading> {
        self.0.iter().filter(move |reading| reading.id == id && reading.spare)
    }

    /// The ids that are in view twice.
    pub(super) fn duplicates(&self) -> impl Iterator<Item = TagId> {
        let spares = self.0.iter().filter(|reading| reading.spare && reading.is_seen());
        spares.map(|spare| spare.id).filter(|&id| self.of(id).is_some_and(|piece| piece.presence != Presence::Gone))
    }
}
