//! Why a command stopped, and the exit status that says so.

use std::fmt::Display;
use std::process::ExitCode;

/// A command's failure. Messages name the cause and the remedy.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Arguments that cannot be parsed, with a message that is whole: status 2.
    Usage(String),
    /// Bad input: status 2.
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
            Self::Usage(message) => (message.trim_end().to_owned(), 2),
            Self::Input(message) => (format!("brikscope: {message}"), 2),
            Self::Other(message) => (format!("brikscope: {message}"), 1),
            Self::ReaderLeft => return ExitCode::SUCCESS,
        };
        crate::terminal::complaint(&message);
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

impl From<system::ffmpeg::Missing> for Failure {
    fn from(missing: system::ffmpeg::Missing) -> Self {
        Self::other(missing)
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
