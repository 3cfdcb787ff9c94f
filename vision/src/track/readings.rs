//! What one camera has read, and whether each tag is still there.

use rayon::prelude::*;
use tabletop::{Presence, TagId};

use super::memory::Memory;
use super::steady::{Rest, Steady, Ticks};
use crate::fit::{Fit, Quad};
use crate::search::{Find, Reader};

/// The least shift of a tag's corners that is a move, in pixels. It grows as less of the tag is in view.
const NUDGED: f64 = 0.9;
/// The shift of a tag's edges, in pixels, below which it needs no new fit.
const STAYED: f64 = 0.28;
/// The share of a tag in view from which no later view is much better.
const WHOLE: f32 = 0.9;
/// How many ticks a missing tag's spot must lie at rest before it is looked at for being empty, and between looks.
const VIGIL: u32 = 12;
/// How many ticks an id's spot must stay empty before a spare with that id takes its place.
const SUCCESSION: u32 = 60;

/// What has happened to a tag since the pieces were last placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum News {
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
    pub(super) fit: Fit,
    pub(super) presence: Presence,
    pub(super) news: News,
    /// Whether another tag with this id is the piece.
    pub(super) spare: bool,
    /// How far its part of the picture had come to rest when it was last checked.
    checked: Rest,
    /// How far it had when `fit` was made.
    pub(super) fitted: Rest,
    /// The tag's own blocks when it was fitted, and those around it when the table was last at rest.
    imprint: Memory,
    perimeter: Memory,
    ticks_missing: u32,
}

impl Reading {
    fn new(Find { id, fit }: Find, news: News, steady: &Steady) -> Self {
        let rest = steady.rest(&fit.quad).max(Rest::Calm);
        let (imprint, perimeter) = (Memory::imprint(steady, &fit.quad), Memory::perimeter(steady, &fit.quad));
        let presence = Presence::Seen;
        Self {
            id,
            fit,
            presence,
            news,
            spare: false,
            checked: rest,
            fitted: rest,
            imprint,
            perimeter,
            ticks_missing: 0,
        }
    }

    pub(super) fn is_seen(&self) -> bool {
        self.presence == Presence::Seen
    }

    /// Whether the tag looks just as it did when it was fitted.
    pub(super) fn is_unchanged(&self, steady: &Steady) -> bool {
        self.imprint.is_unchanged(steady)
    }

    /// Whether its part of the picture has come wholly to rest since it was last checked.
    pub(super) fn ripens(&self, steady: &Steady) -> bool {
        self.checked < Rest::Ripe && steady.rest(&self.fit.quad) == Rest::Ripe
    }

    /// Whether its edges are plainly where they were. Most changes are only of a tag's light.
    pub(super) fn has_stayed(&self, reader: &Reader) -> bool {
        reader.slip(self.id, &self.fit.quad).is_some_and(|slip| slip < STAYED)
    }

    /// Takes a new fit of the same tag, if it has moved or the fit is the better one.
    fn update(&mut self, fit: Fit, steady: &Steady) {
        let (rest, hidden) = (steady.rest(&fit.quad), 1.0 - f64::from(fit.visible.min(self.fit.visible)));
        let moved =
            fit.quad.distance(&self.fit.quad) > NUDGED * (1.0 + 3.0 * hidden) * (fit.quad.side() / 40.0).max(1.0);
        let margin = if rest > self.fitted { -0.05 } else { 0.05 };
        if moved || fit.visible > self.fit.visible + margin {
            self.news = self.news.max(if moved { News::Moved } else { News::Measured });
            (self.imprint, self.fitted) = (Memory::imprint(steady, &fit.quad), rest);
            self.fit = fit;
        }
        self.presence = Presence::Seen;
    }

    /// Checks the tag as far as the state of its part of the picture allows.
    fn check(&mut self, reader: &Reader, steady: &Steady, ticks: Ticks) {
        let (quad, rest) = (self.fit.quad, steady.rest(&self.fit.quad));
        if rest > std::mem::replace(&mut self.checked, rest) {
            self.examine(reader, steady, rest);
        } else if steady.stirred(&quad) {
            self.set_shown(reader.shows(self.id, &quad));
        }
        let missing = !self.is_seen() && rest == Rest::Ripe;
        let before = self.ticks_missing;
        self.ticks_missing = if missing { before.saturating_add(ticks.0) } else { 0 };
        let looks = self.presence == Presence::Remembered && self.ticks_missing / VIGIL > before / VIGIL;
        if looks && self.perimeter.surrounds_bare(steady, &quad) && !reader.has_trace(self.id, &self.fit) {
            self.presence = Presence::Gone;
        }
    }

    /// Looks at a tag that has come further to `rest`, and fits it again unless that could tell nothing new.
    fn examine(&mut self, reader: &Reader, steady: &Steady, rest: Rest) {
        let quad = self.fit.quad;
        // A ripe fit can be bettered only by another, of a tag that is less hidden.
        let is_best = rest <= self.fitted && (rest < Rest::Ripe || self.fit.visible > WHOLE);
        if (rest <= self.fitted && self.is_unchanged(steady))
            || (is_best && self.has_stayed(reader) && reader.shows(self.id, &quad))
        {
            self.presence = Presence::Seen;
        } else if let Some(find) = reader.revisit(self.id, &quad) {
            self.update(find.fit, steady);
        } else {
            self.set_shown(reader.shows(self.id, &quad));
        }
    }

    fn set_shown(&mut self, shown: bool) {
        self.presence = match self.presence {
            _ if shown => Presence::Seen,
            Presence::Gone => Presence::Gone,
            _ => Presence::Remembered,
        };
    }
}

/// Every tag that one camera has read since it was last moved. Each id has one reading that is not a spare.
#[derive(Debug, Default)]
pub(super) struct Readings(pub(super) Vec<Reading>);

impl Readings {
    /// Starts afresh. Of finds with one id, the first is the piece.
    pub(super) fn new(finds: Vec<Find>, steady: &Steady) -> Self {
        let mut readings = Self::default();
        for find in finds {
            readings.add(find, News::Measured, steady);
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
    pub(super) fn add(&mut self, find: Find, news: News, steady: &Steady) -> Option<Quad> {
        let here = |reading: &&mut Reading| reading.id == find.id && reading.fit.quad.contains(find.fit.quad.centre());
        if let Some(reading) = self.0.iter_mut().find(here) {
            let was = reading.fit.quad;
            reading.update(find.fit, steady);
            return (reading.news == News::Moved).then_some(was);
        }
        let left = self.0.iter().position(|reading| reading.id == find.id && !reading.spare && !reading.is_seen());
        let left = left.map(|index| self.0.remove(index).fit.quad);
        let spare = self.of(find.id).is_some();
        self.0.push(Reading { spare, ..Reading::new(find, news, steady) });
        left
    }

    /// Checks every tag whose part of the picture has changed.
    pub(super) fn check(&mut self, reader: &Reader, steady: &Steady, ticks: Ticks) {
        // Waking other threads costs more than a quiet frame does.
        let (mut busy, mut idle): (Vec<_>, Vec<_>) =
            self.0.iter_mut().partition(|reading| steady.rest(&reading.fit.quad) > reading.checked);
        idle.iter_mut().for_each(|reading| reading.check(reader, steady, ticks));
        if !busy.is_empty() {
            busy.par_iter_mut().for_each(|reading| reading.check(reader, steady, ticks));
        }
        self.0.retain(|reading| !(reading.spare && reading.presence == Presence::Gone));
        let vacant =
            |id| self.of(id).is_some_and(|piece| piece.presence == Presence::Gone && piece.ticks_missing > SUCCESSION);
        if let Some(heir) = self.0.iter().position(|reading| reading.spare && reading.is_seen() && vacant(reading.id)) {
            let heir = Reading { spare: false, news: News::Moved, ..self.0.remove(heir) };
            self.0.retain(|reading| reading.id != heir.id || reading.spare);
            self.0.push(heir);
        }
    }

    /// Notes what lies around each tag in view, while no hand is over the table.
    pub(super) fn note_perimeters(&mut self, steady: &Steady) {
        for reading in self.0.iter_mut().filter(|reading| reading.is_seen()) {
            reading.perimeter = Memory::perimeter(steady, &reading.fit.quad);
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
