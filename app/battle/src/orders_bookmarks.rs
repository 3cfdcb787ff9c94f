//! How far orders files have been run, so that a mended file goes on where it stopped.
//!
//! Each record that an orders file brings about carries a [`Bookmark`], so the two cannot disagree after a crash.

use std::collections::{BTreeMap, BTreeSet};

use rules::{Event, Kind, SideId};
use serde::{Deserialize, Serialize};

use crate::record::Record;

/// A checksum of a line of orders. The log keeps no line itself, since one may hold a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Checksum(u32);

impl Checksum {
    pub(crate) fn of(line: &str) -> Self {
        Self(crc32fast::hash(line.to_lowercase().as_bytes()))
    }
}

/// How a run of an orders file has got on since its last record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bookmark {
    /// On a run's first record: how it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) opening: Option<Opening>,
    /// The lines that are newly done, with this record.
    pub(crate) done: Vec<Checksum>,
    /// The time in the source of the last frame that has been watched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) watched_s: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opening {
    /// How many lines the file has.
    pub(crate) lines: usize,
    /// The earlier run that it goes on with, by its place among those that could be gone on with.
    pub(crate) continues: Option<usize>,
}

#[derive(Clone, Default)]
struct Run {
    length: usize,
    done: Vec<Checksum>,
    watched_s: Option<f64>,
    /// The lines that brought pieces in.
    musters: BTreeSet<Checksum>,
    has_added_a_side: bool,
}

impl Run {
    /// Whether it set up a side with its army. Such a file is never meant twice, though one that only spawns may be.
    fn is_set_up(&self) -> bool {
        self.has_added_a_side && !self.musters.is_empty()
    }

    fn can_go_on(&self) -> bool {
        !self.done.is_empty() && (self.done.len() < self.length || self.is_set_up())
    }

    /// Whether `lines` are as many as were left, as they are when the done lines have been cut off the file.
    fn is_the_rest(&self, lines: &[Checksum]) -> bool {
        // Cutting off one done line looks like removing the faulty one, which is likelier.
        self.done.len() > 1 && self.done.len() + lines.len() == self.length
    }

    /// Where in `lines` the done lines are, if all are there. Only a file with an army in common is surely the same one
    /// when lines have been put in among them.
    fn find_in(&self, lines: &[Checksum]) -> Option<Vec<usize>> {
        if self.musters.is_empty() && (!lines.starts_with(&self.done) || self.is_the_rest(lines)) {
            return None;
        }
        let mut unfound: BTreeMap<Checksum, usize> = BTreeMap::new();
        self.done.iter().for_each(|&line| *unfound.entry(line).or_default() += 1);
        let mut found = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            if let Some(count @ 1..) = unfound.get_mut(line) {
                *count -= 1;
                found.push(index);
            }
        }
        (found.len() == self.done.len()).then_some(found)
    }

    /// A line of `lines` that would bring the same pieces in a second time.
    fn repeated_muster(&self, lines: &[Checksum]) -> Option<usize> {
        if self.is_the_rest(lines) { None } else { lines.iter().position(|line| self.musters.contains(line)) }
    }
}

/// What to do with an orders file.
pub(crate) enum Resumption {
    /// Run it all.
    Afresh,
    /// Go on with an earlier run, which did the `lines` at these indices and watched the source up to this time.
    GoOn { run: usize, lines: Vec<usize>, watched_s: Option<f64> },
    /// The line at this index would double an army, and the file has changed too much to go on from where it stopped.
    WouldDouble(usize),
}

#[derive(Clone, Default)]
pub(crate) struct OrdersRuns {
    /// The runs that set up sides, and last the latest run.
    runs: Vec<Run>,
    sides: BTreeSet<SideId>,
}

impl OrdersRuns {
    pub(crate) fn enter(&mut self, bookmark: Option<Bookmark>, record: &Record) {
        let events = if let Record::Done(transaction) = record { transaction.events.as_slice() } else { &[] };
        let is_new_side = |event: &&Event| matches!(event, Event::Side { id, .. } if self.sides.insert(*id));
        let adds_a_side = events.iter().filter(is_new_side).count() > 0;
        let Some(Bookmark { opening, done, watched_s }) = bookmark else {
            if let Record::Rig(_) = record {
                // Another source is watched from its start.
                self.runs.iter_mut().for_each(|run| run.watched_s = None);
            }
            return;
        };
        if let Some(opening) = opening {
            self.open(opening);
        }
        let Some(run) = self.runs.last_mut() else { return };
        run.done.extend(done);
        run.watched_s = watched_s.or(run.watched_s);
        run.has_added_a_side |= adds_a_side;
        if events.iter().any(|event| matches!(event, Event::Added { piece } if piece.kind != Kind::Object)) {
            run.musters.extend(run.done.last());
        }
    }

    fn open(&mut self, Opening { lines, continues }: Opening) {
        let continued = continues.filter(|&run| run < self.runs.len()).map(|run| self.runs.remove(run));
        self.runs.retain(Run::is_set_up);
        self.runs.push(Run { length: lines, ..continued.unwrap_or_default() });
    }

    pub(crate) fn resumption(&self, lines: &[Checksum]) -> Resumption {
        let earlier = || self.runs.iter().enumerate().rev().filter(|(_, run)| run.can_go_on());
        let go_on = |(index, run): (usize, &Run)| {
            Some(Resumption::GoOn { run: index, lines: run.find_in(lines)?, watched_s: run.watched_s })
        };
        let would_double = || earlier().find_map(|(_, run)| run.repeated_muster(lines)).map(Resumption::WouldDouble);
        earlier().find_map(go_on).or_else(would_double).unwrap_or(Resumption::Afresh)
    }
}
