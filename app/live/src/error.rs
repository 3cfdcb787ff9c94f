//! Why a battle could not be watched or recorded.

/// A failure whose message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The battle refused, or its log failed.
    #[error(transparent)]
    Battle(#[from] battle::Error),
    /// A source could not be read.
    #[error(transparent)]
    Source(#[from] vision::SourceError),
    /// Something that the user gave is at fault.
    #[error("{0}")]
    Input(String),
    /// Footage or a picture could not be written.
    #[error("{0}")]
    Writing(String),
}

impl Error {
    /// Whether what the user gave is at fault, rather than the machine.
    pub fn is_input(&self) -> bool {
        match self {
            Self::Battle(error) => error.is_input(),
            Self::Source(error) => error.is_input(),
            Self::Input(_) => true,
            Self::Writing(_) => false,
        }
    }

    pub(crate) fn writing(cause: impl ToString) -> Self {
        Self::Writing(cause.to_string())
    }
}

impl From<text::Problem> for Error {
    fn from(problem: text::Problem) -> Self {
        Self::Input(problem.to_string())
    }
}

impl From<battle::files::Error> for Error {
    fn from(error: battle::files::Error) -> Self {
        Self::Battle(error.into())
    }
}
