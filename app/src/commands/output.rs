//! Results on standard output, as text or as JSON.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use crate::failure::Failure;

/// Where a command prints its results.
#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub(crate) json: bool,
}

impl Output {
    /// Prints progress on standard error.
    pub(crate) fn note(self, text: impl Display) {
        let _ = writeln!(io::stderr(), "{text}");
    }

    /// Prints a warning on standard error. If that is closed, the work goes on.
    pub(crate) fn warn(self, text: impl Display) {
        let _ = writeln!(io::stderr(), "warning: {}", crate::private::redacted(&text.to_string()));
    }

    /// Prints one result: `value` as a line of JSON, or else `text`.
    pub(crate) fn show(self, value: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        let line = if self.json { serde_json::to_string(value).map_err(Failure::other)? } else { text.to_string() };
        writeln!(io::stdout(), "{line}").map_err(|cause| match cause.kind() {
            io::ErrorKind::BrokenPipe => Failure::ReaderLeft,
            _ => Failure::other(format!("cannot write the results ({cause}); check where the output goes")),
        })
    }
}
