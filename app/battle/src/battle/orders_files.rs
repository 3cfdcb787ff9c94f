//! The battle's side of running an orders file: which lines are left to run, and how far the run has got.

use std::time::Duration;

use crate::Battle;
use crate::orders_runs::{Bookmark, Checksum, Opening, Resumption};
use crate::record::{Record, duration};

/// What an earlier run of the same orders file has done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AlreadyRun {
    /// The indices of the lines that it carried out, in order.
    pub lines: Vec<usize>,
    /// How much of the source it watched, if any.
    pub watched: Option<Duration>,
}

/// The line at this index has brought its army in already, but the file has changed too much to go on with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WouldDouble(pub usize);

impl Battle {
    /// Begins to run an orders file of these `lines`. Until [`end_orders`](Self::end_orders), the log says how far.
    ///
    /// A file goes on from where it stopped, at a fault or in a crash. So does one that has set up a side and its army,
    /// even if it ran to its end. Any other file that ran to its end is run again.
    pub fn begin_orders(&mut self, lines: &[String]) -> Result<AlreadyRun, WouldDouble> {
        let lines: Vec<Checksum> = lines.iter().map(|line| Checksum::of(line)).collect();
        let (done, watched_s) = match self.ledger.orders.resumption(&lines) {
            Resumption::Skip(done, watched_s) => (done, watched_s),
            Resumption::WouldDouble(line) => return Err(WouldDouble(line)),
        };
        let left = (0..lines.len()).filter(|index| done.binary_search(index).is_err());
        let lines = done.iter().copied().chain(left).map(|index| lines[index]).collect();
        let opening = Opening { lines, taken_over: done.len() };
        self.bookmark = Some(Bookmark { opening: Some(opening), done: done.len(), watched_s: None });
        Ok(AlreadyRun { lines: done, watched: watched_s.map(duration) })
    }

    /// Says that whatever is logged next finishes so many of the file's lines.
    pub fn reach_line(&mut self, done: usize) {
        self.bookmark.iter_mut().for_each(|bookmark| bookmark.done = done);
    }

    /// Says that the source has been watched up to this time of its own.
    pub fn reach_frame(&mut self, time: Duration) {
        self.bookmark.iter_mut().for_each(|bookmark| bookmark.watched_s = Some(time.as_secs_f64()));
    }

    /// Ends the run, with so many of the file's lines done.
    pub fn end_orders(&mut self, done: usize) {
        self.reach_line(done);
        let has_logged = self.bookmark.as_ref().is_some_and(|bookmark| bookmark.opening.is_none());
        // Lines such as `wait` log nothing themselves. No action is open, so this record changes nothing else.
        if has_logged && self.ledger.orders.lines_done() < done && self.pending.is_none() {
            self.log(Record::Cancelled);
        }
        self.bookmark = None;
    }
}
