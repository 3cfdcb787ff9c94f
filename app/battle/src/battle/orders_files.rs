//! The battle's side of running an orders file: which lines are left to run, and how far the run has got.

use std::time::Duration;

use crate::Battle;
use crate::orders_bookmarks::{Bookmark, Checksum, Opening, Resumption};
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

/// An orders file while it is being run.
pub(super) struct OrdersFile {
    /// The lines that no earlier run did.
    lines: Vec<Checksum>,
    /// How many of those are done with the next record, and how many the log has as done.
    reached: usize,
    logged: usize,
    /// What the next record is to say besides.
    next: Bookmark,
}

impl OrdersFile {
    /// The bookmark for a record that is about to be logged.
    pub(super) fn bookmark(&mut self) -> Bookmark {
        let done = self.lines.get(self.logged..self.reached).unwrap_or_default().to_vec();
        self.logged += done.len();
        Bookmark { done, ..std::mem::take(&mut self.next) }
    }
}

impl Battle {
    /// Begins to run an orders file of these `lines`. Until [`end_orders`](Self::end_orders), the log says how far.
    ///
    /// A file goes on from where it stopped, at a fault or in a crash. So does one that has set up a side and its army,
    /// even if it ran to its end. Any other file that ran to its end is run again.
    pub fn begin_orders(&mut self, lines: &[String]) -> Result<AlreadyRun, WouldDouble> {
        let lines: Vec<Checksum> = lines.iter().map(|line| Checksum::of(line)).collect();
        let (continues, already) = match self.ledger.orders.resumption(&lines) {
            Resumption::Afresh => (None, AlreadyRun::default()),
            Resumption::GoOn { run, lines, watched_s } => {
                (Some(run), AlreadyRun { lines, watched: watched_s.map(duration) })
            }
            Resumption::WouldDouble(line) => return Err(WouldDouble(line)),
        };
        let next = Bookmark { opening: Some(Opening { lines: lines.len(), continues }), ..Bookmark::default() };
        let left = (0..lines.len()).filter(|index| already.lines.binary_search(index).is_err());
        self.orders_file =
            Some(OrdersFile { lines: left.map(|index| lines[index]).collect(), reached: 0, logged: 0, next });
        Ok(already)
    }

    /// Says that with whatever is logged next, this run has done so many lines.
    pub fn reach_line(&mut self, done: usize) {
        self.orders_file.iter_mut().for_each(|file| file.reached = done);
    }

    /// Says that the source has been watched up to this time of its own.
    pub fn reach_frame(&mut self, time: Duration) {
        self.orders_file.iter_mut().for_each(|file| file.next.watched_s = Some(time.as_secs_f64()));
    }

    /// Ends the run, at the line that it has reached.
    pub fn end_orders(&mut self) {
        let is_behind = |file: &OrdersFile| file.next.opening.is_none() && file.logged < file.reached;
        // Lines such as `wait` log nothing themselves. No action is open, so this record changes nothing else.
        if self.orders_file.as_ref().is_some_and(is_behind) && self.pending.is_none() {
            self.log(Record::Cancelled);
        }
        self.orders_file = None;
    }
}
