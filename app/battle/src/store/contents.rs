//! The bytes of a log as records, and whatever is amiss in them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use rules::MarkChecker;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::record::Line;

const FORMAT: &str = "brikscope battle";
/// The newest format. A log's header names the oldest that has all its records, so that older programs open what they can.
const VERSION: u64 = 2;
/// A thousand years. No battle's clock gets there, and sums of such times are far from overflowing.
const LATEST_TIME_S: f64 = 3.2e10;

/// A log's first line.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    version: u64,
    /// In a salvaged log, the transactions that are known to be lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<Vec<Range<u32>>>,
}

impl Header {
    /// The header of a log of these `lines`.
    pub(super) fn new(lines: &[Line], lost: Option<Vec<Range<u32>>>) -> Self {
        let version = lines.iter().map(|line| line.record.version()).max().unwrap_or(1);
        Self { format: FORMAT.to_owned(), version: version.into(), lost }
    }

    /// The version's one digit in a log whose header has been read, and its offset.
    pub(super) fn version_in(log: &[u8]) -> Option<(u8, u64)> {
        let key = b"\"version\"";
        let after_key = log.windows(key.len()).position(|bytes| bytes == key)?;
        let offset = after_key + log[after_key..].iter().position(u8::is_ascii_digit)?;
        Some((log[offset] - b'0', offset as u64))
    }
}

/// A line that cannot be read.
pub(super) struct Unreadable<'a> {
    pub(super) number: usize,
    pub(super) row: &'a [u8],
    cause: String,
}

/// Transactions that are not in the log, although a later one is.
pub(super) struct Gap {
    pub(super) ids: Range<u32>,
    /// The lines of the transactions on either side, by their numbers. The first transaction has 0 before it.
    pub(super) between: Range<usize>,
    /// Whether an earlier salvage has told the players of it.
    pub(super) is_known: bool,
}

/// What a log holds.
pub(crate) struct Contents<'a> {
    pub(crate) lines: Vec<Line>,
    /// Each of those as it is written.
    pub(super) rows: Vec<&'a [u8]>,
    /// A torn last line is not among these.
    pub(super) unreadable: Vec<Unreadable<'a>>,
    pub(super) gaps: Vec<Gap>,
    pub(super) has_header: bool,
    lists_losses: bool,
    /// The bytes before any torn last line.
    pub(super) sound_length: usize,
}

impl<'a> Contents<'a> {
    pub(crate) fn parse(path: &Path, bytes: &'a [u8]) -> Result<Self, Error> {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut rows = text.split_inclusive(|&byte| byte == b'\n').zip(1..).peekable();
        let header = rows.peek().and_then(|(row, _)| serde_json::from_slice::<Header>(row).ok());
        let header = header.filter(|header| header.format == FORMAT);
        if let Some(Header { version, .. }) = header {
            if version > VERSION {
                return Err(Error::Newer { path: path.to_owned(), version });
            }
            rows.next();
        }
        let has_header = header.is_some();
        let known = header.and_then(|header| header.lost);
        let mut contents = Self {
            lines: Vec::new(),
            rows: Vec::new(),
            unreadable: Vec::new(),
            gaps: Vec::new(),
            has_header,
            lists_losses: known.is_some(),
            sound_length: bytes.len(),
        };
        let mut transactions = BTreeMap::new();
        let mut marks = MarkChecker::default();
        for (row, number) in rows.filter(|(row, _)| !row.trim_ascii().is_empty()) {
            let line = match serde_json::from_slice::<Line>(row) {
                Ok(line) => check_marks(line, &mut marks),
                // A write that was cut short was never reported as done.
                Err(_) if !row.ends_with(b"\n") => {
                    contents.sound_length -= row.len();
                    continue;
                }
                Err(cause) => Err(format!("it cannot be read beyond column {}", cause.column())),
            };
            match line {
                Ok(line) => {
                    for transaction in line.record.transactions() {
                        transactions.entry(transaction.id.0).or_insert(number);
                    }
                    contents.push(line, row);
                }
                Err(cause) => contents.unreadable.push(Unreadable { number, row, cause }),
            }
        }
        if !has_header && contents.lines.is_empty() {
            return Err(Error::Foreign(path.to_owned()));
        }
        contents.gaps = gaps(&transactions, &known.unwrap_or_default());
        Ok(contents)
    }

    /// A record with an impossible time takes that of the one before it.
    fn push(&mut self, mut line: Line, row: &'a [u8]) {
        if !(0.0..=LATEST_TIME_S).contains(&line.time_s) {
            line.time_s = self.lines.last().map_or(0.0, |last| last.time_s);
        }
        self.lines.push(line);
        self.rows.push(row);
    }

    /// Takes the gaps as known, in a log that version 0.1.0 salvaged: it listed none.
    pub(super) fn excuse_unlisted_gaps(&mut self) {
        if !self.lists_losses {
            self.gaps.iter_mut().for_each(|gap| gap.is_known = true);
        }
    }

    pub(crate) fn undamaged(self, path: &Path) -> Result<Self, Error> {
        let (line, cause) = if !self.has_header {
            (1, "its header cannot be read".to_owned())
        } else if let Some(first) = self.unreadable.first() {
            (first.number, first.cause.clone())
        } else if let Some(gap) = self.gaps.iter().find(|gap| !gap.is_known) {
            (gap.between.end, format!("transaction {} is missing before this line", gap.ids.start))
        } else {
            return Ok(self);
        };
        Err(Error::Damaged { path: path.to_owned(), line, cause, readable: self.lines.len() })
    }
}

fn check_marks(line: Line, marks: &mut MarkChecker) -> Result<Line, String> {
    line.record.events().try_for_each(|event| marks.check(event)).map_err(|why| why.to_string())?;
    Ok(line)
}

/// Transactions are numbered from 0 with none left out. `lines` has the line of each that is there.
fn gaps(lines: &BTreeMap<u32, usize>, known: &[Range<u32>]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let (mut expected, mut last_line) = (0, 0);
    for (&id, &line) in lines {
        if id > expected {
            let is_known = known.iter().any(|lost| lost.start <= expected && id <= lost.end);
            gaps.push(Gap { ids: expected..id, between: last_line..line, is_known });
        }
        expected = id.saturating_add(1);
        last_line = line;
    }
    gaps
}
