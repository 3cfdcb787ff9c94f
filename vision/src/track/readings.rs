//! What one camera has read, and whether each tag is still there.

use calibration::Pixel;
use rayon::prelude::*;
use tabletop::{Presence, TagId};

use super::steady::{Rest, Steady, Surroundings};
use crate::fit::Fit;
use crate::search::{Find, Reader};

/// The least shift of a tag's corners that is a move, in pixels. It grows as less of the tag is in view.
const NUDGED: f64 = 0.9;
/// The share of a missing tag's surroundings that must look as they did for its spot to count as empty.
const UNCOVERED: f32 = 0.6;
/// How many frames an id's spot must stay empty before a spare with that id takes its place.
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
    pub(super) checked: Rest,
    /// How far it had when `fit` was made.
    fitted: Rest,
    surroundings: Surroundings,
    frames_gone: u32,
}

impl Reading {
    fn new(Find { id, fit }: Find, news: News, steady: &Steady) -> Self {
        let rest = steady.rest(&fit.quad).max(Rest::Calm);
        let surroundings = steady.surroundings(&fit.quad);
        let presence = Presence::Seen;
        Self { id, fit, presence, news, spare: false, checked: rest, fitted: rest, surroundings, frames_gone: 0 }
    }

    pub(super) fn is_seen(&self) -> bool {
        self.presence == Presence::Seen
    }

    /// Takes a new fit of the same tag, if it has moved or the fit is the better one.
    fn update(&mut self, fit: Fit, steady: &Steady) {
        let (rest, hidden) = (steady.rest(&fit.quad), 1.0 - f64::from(fit.visible.min(self.fit.visible)));
        let moved =
            fit.quad.distance(&self.fit.quad) > NUDGED * (1.0 + 3.0 * hidden) * (fit.quad.side() / 40.0).max(1.0);
        let margin = if rest > self.fitted { -0.05 } else { 0.05 };
        if moved || fit.visible > self.fit.visible + margin {
            self.news = self.news.max(if moved { News::Moved } else { News::Measured });
            (self.fit, self.fitted) = (fit, rest);
        }
        self.presence = Presence::Seen;
        if rest == Rest::Ripe {
            self.surroundings = steady.surroundings(&self.fit.quad);
        }
    }

    /// Checks the tag as far as the state of its part of the picture allows.
    fn check(&mut self, reader: &Reader, steady: &Steady) {
        let (quad, rest) = (self.fit.quad, steady.rest(&self.fit.quad));
        let due = rest > self.checked || (rest == Rest::Moving && steady.stirred(&quad));
        self.checked = if due { rest } else { self.checked.min(rest) };
        if due && rest == Rest::Moving {
            self.set_shown(reader.shows(self.id, &quad));
        } else if due {
            match reader.revisit(self.id, &quad) {
                Some(find) => self.update(find.fit, steady),
                None => self.set_shown(reader.shows(self.id, &quad)),
            }
        }
        let missing = self.presence == Presence::Remembered && rest == Rest::Ripe;
        if missing && steady.likeness(&self.surroundings) > UNCOVERED && !reader.has_trace(self.id, &self.fit) {
            self.presence = Presence::Gone;
        }
        self.frames_gone = if self.presence == Presence::Gone { self.frames_gone.saturating_add(1) } else { 0 };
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
        finds.into_iter().for_each(|find| readings.add(find, News::Measured, steady));
        readings
    }

    pub(super) fn of(&self, id: TagId) -> Option<&Reading> {
        self.0.iter().find(|reading| reading.id == id && !reading.spare)
    }

    pub(super) fn covers(&self, pixel: Pixel) -> bool {
        self.0.iter().any(|reading| reading.is_seen() && reading.fit.quad.contains(pixel))
    }

    /// Takes in a tag from a search. It is a spare if its id is in view elsewhere, and otherwise has moved here.
    pub(super) fn add(&mut self, find: Find, news: News, steady: &Steady) {
        let here = |reading: &&mut Reading| reading.id == find.id && reading.fit.quad.contains(find.fit.quad.centre());
        if let Some(reading) = self.0.iter_mut().find(here) {
            return reading.update(find.fit, steady);
        }
        self.0.retain(|reading| reading.id != find.id || reading.spare || reading.is_seen());
        let spare = self.of(find.id).is_some();
        self.0.push(Reading { spare, ..Reading::new(find, news, steady) });
    }

    /// Checks every tag whose part of the picture has changed.
    pub(super) fn check(&mut self, reader: &Reader, steady: &Steady) {
        let (mut busy, mut idle): (Vec<_>, Vec<_>) =
            self.0.iter_mut().partition(|reading| steady.rest(&reading.fit.quad) > reading.checked);
        idle.iter_mut().for_each(|reading| reading.check(reader, steady));
        if !busy.is_empty() {
            busy.par_iter_mut().for_each(|reading| reading.check(reader, steady));
        }
        self.0.retain(|reading| !(reading.spare && reading.presence == Presence::Gone));
        let vacant = |id| self.of(id).is_some_and(|piece| piece.frames_gone > SUCCESSION);
        if let Some(heir) = self.0.iter().position(|reading| reading.spare && reading.is_seen() && vacant(reading.id)) {
            let heir = Reading { spare: false, news: News::Moved, ..self.0.remove(heir) };
            self.0.retain(|reading| reading.id != heir.id || reading.spare);
            self.0.push(heir);
        }
    }

    /// The ids that are in view twice.
    pub(super) fn duplicates(&self) -> impl Iterator<Item = TagId> {
        let spares = self.0.iter().filter(|reading| reading.spare && reading.is_seen());
        spares.map(|spare| spare.id).filter(|&id| self.of(id).is_some_and(|piece| piece.presence != Presence::Gone))
    }
}
