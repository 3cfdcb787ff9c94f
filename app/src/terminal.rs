//! The one way for text to reach standard output and standard error.
//!
//! Names and paths come from other people's files, so no control character of theirs is passed on.

use std::io::{self, Write};

use doctor::redacted;

/// Prints a line of results.
pub(crate) fn result(line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{}", text::printable(line))
}

/// Prints a line of progress. With standard error closed, the work goes on.
pub(crate) fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", text::printable(line));
}

/// Prints a warning or an error, which may be pasted into a bug report.
pub(crate) fn complaint(line: &str) {
    note(&redacted(line));
}
