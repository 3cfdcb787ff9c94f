//! Why a command stopped, and the exit status that says so.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// A command's failure. Messages name the cause and the remedy.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Bad usage or input: status 2.
    Input(String),
    /// Anything else: status 1.
    Other(String),
    /// Whoever was reading standard output has had enough, as `head` does. Not an error.
    ReaderLeft,
}

impl Failure {
    pub(crate) fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    pub(crate) fn other(cause: impl Display) -> Self {
        Self::Other(cause.to_string())
    }

    pub(crate) fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::Input(message) => (message, 2),
            Self::Other(message) => (message, 1),
            Self::ReaderLeft => return ExitCode::SUCCESS,
        };
        // With standard error closed too, the status is all that is left to say.
        let _ = writeln!(io::stderr(), "brikscope: {}", crate::private::redacted(&message));
        ExitCode::from(status)
    }
}

impl From<text::Problem> for Failure {
    fn from(problem: text::Problem) -> Self {
        Self::input(problem)
    }
}

impl From<vision::SourceError> for Failure {
    fn from(error: vision::SourceError) -> Self {
        if error.is_input() { Self::input(error) } else { Self::other(error) }
    }
}

impl From<battle::Error> for Failure {
    fn from(error: battle::Error) -> Self {
        if error.is_input() { Self::input(error) } else { Self::other(error) }
    }
}

impl From<live::Error> for Failure {
    fn from(error: live::Error) -> Self {
        if error.is_input() { Self::input(error) } else { Self::other(error) }
    }
}

impl From<battle::files::Error> for Failure {
    fn from(error: battle::files::Error) -> Self {
        if error.is_input() { Self::input(error) } else { Self::other(error) }
    }
}
