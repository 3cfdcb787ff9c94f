//! Results on standard output, as text or as JSON.

use std::fmt::Display;
use std::io;

use serde::Serialize;

use crate::failure::Failure;
use crate::terminal;

/// Where a command prints its results.
#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub(crate) json: bool,
}

impl Output {
    /// Prints progress on standard error.
    pub(crate) fn note(self, text: impl Display) {
        terminal::note(&text.to_string());
    }

    /// Prints a warning on standard error. If that is closed, the work goes on.
    pub(crate) fn warn(self, text: impl Display) {
        terminal::complaint(&format!("warning: {text}"));
    }

    /// Prints one result: `value` as a line of JSON, or else `text`.
    pub(crate) fn show(self, value: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        let line = if self.json { serde_json::to_string(value).map_err(Failure::other)? } else { text.to_string() };
        terminal::result(&line).map_err(|cause| match cause.kind() {
            io::ErrorKind::BrokenPipe => Failure::ReaderLeft,
            _ => Failure::other(format!("cannot write the results ({cause}); check where the output goes")),
        })
    }
}
