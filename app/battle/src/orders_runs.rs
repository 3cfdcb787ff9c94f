//! How far orders files have been run, so that a mended file goes on where it stopped.
//!
//! Each record that an orders file brings about carries a [`Bookmark`], so the two cannot disagree after a crash.

use std::collections::BTreeSet;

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

/// Where a run of an orders file has got to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bookmark {
    /// On a run's first record: how it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) opening: Option<Opening>,
    /// How many of its lines are done, with this record.
    pub(crate) done: usize,
    /// The time in the source of the last frame that has been watched, if that has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) watched_s: Option<f64>,
}

impl Bookmark {
    /// The bookmark for the next record. What a run says only once is not said again.
    pub(crate) fn next(&mut self) -> Self {
        Self { opening: self.opening.take(), done: self.done, watched_s: self.watched_s.take() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opening {
    /// The lines in the order that they are run.
    pub(crate) lines: Vec<Checksum>,
    /// How many of them an earlier run did.
    pub(crate) taken_over: usize,
}

#[derive(Default)]
struct Run {
    lines: Vec<Checksum>,
    done: usize,
    watched_s: Option<f64>,
    /// The lines that brought pieces in.
    musters: BTreeSet<Checksum>,
    has_added_a_side: bool,
}

impl Run {
    fn done_lines(&self) -> &[Checksum] {
        &self.lines[..self.done.min(self.lines.len())]
    }

    /// Whether it set up a side with its army. Such a file is never meant twice, though one that only spawns may be.
    fn is_set_up(&self) -> bool {
        self.has_added_a_side && !self.musters.is_empty()
    }

    /// Where in `lines` each done line is, if all are there in order. Lines may have been put in between, but only a
    /// file that has an army in common is then surely the same one.
    fn find_in(&self, lines: &[Checksum]) -> Option<Vec<usize>> {
        // A file that has had its done lines cut off may begin with their like.
        let is_the_rest = lines.len() < self.lines.len() && self.lines.ends_with(lines);
        if self.done == 0 || is_the_rest || (self.musters.is_empty() && !lines.starts_with(self.done_lines())) {
            return None;
        }
        let mut rest = lines.iter().enumerate();
        self.done_lines().iter().map(|done| Some(rest.find(|(_, line)| *line == done)?.0)).collect()
    }

    /// A line of `lines` that would bring the same pieces in a second time.
    fn repeated_muster(&self, lines: &[Checksum]) -> Option<usize> {
        let left = &self.lines[self.done_lines().len()..];
        let count = |among: &[Checksum], line: &Checksum| among.iter().filter(|other| *other == line).count();
        lines.iter().position(|line| self.musters.contains(line) && count(lines, line) > count(left, line))
    }
}

/// What to do with an orders file.
pub(crate) enum Resumption {
    /// The lines at these indices have been run, if any, and the source watched up to this time.
    Skip(Vec<usize>, Option<f64>),
    /// The line at this index would double an army, and the file has changed too much to go on from where it stopped.
    WouldDouble(usize),
}

#[derive(Default)]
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
        run.done = done;
        run.watched_s = watched_s.or(run.watched_s);
        run.has_added_a_side |= adds_a_side;
        if events.iter().any(|event| matches!(event, Event::Added { piece } if piece.kind != Kind::Object)) {
            run.musters.extend(run.done_lines().last().copied());
        }
    }

    fn open(&mut self, Opening { lines, taken_over }: Opening) {
        let is_continued = |run: &Run| taken_over > 0 && lines.get(..taken_over) == Some(run.done_lines());
        let continued = self.runs.iter().rposition(is_continued).map(|index| self.runs.remove(index));
        self.runs.retain(Run::is_set_up);
        self.runs.push(Run { lines, ..continued.unwrap_or_default() });
    }

    /// How many lines of the latest run are done.
    pub(crate) fn lines_done(&self) -> usize {
        self.runs.last().map_or(0, |run| run.done)
    }

    pub(crate) fn resumption(&self, lines: &[Checksum]) -> Resumption {
        let open = || self.runs.iter().rev().filter(|run| run.done < run.lines.len() || run.is_set_up());
        if let Some(skip) = open().find_map(|run| Some(Resumption::Skip(run.find_in(lines)?, run.watched_s))) {
            return skip;
        }
        open()
            .find_map(|run| run.repeated_muster(lines))
            .map_or(Resumption::Skip(Vec::new(), None), Resumption::WouldDouble)
    }
}
