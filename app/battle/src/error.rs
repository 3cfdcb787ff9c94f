//! Why a battle could not be opened or changed.

use std::io;
use std::path::PathBuf;

use rules::Refusal;

use crate::files::{self, is_full};

/// A failure that leaves the battle as it was. Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each is")]
pub enum Error {
    #[error("there is no battle in {}; give the folder that holds battle.jsonl", .0.display())]
    NotFound(PathBuf),
    #[error("{} holds a battle already; continue it, or choose another folder", .0.display())]
    Exists(PathBuf),
    #[error("{} is open in another brikscope; close that one first", .0.display())]
    InUse(PathBuf),
    #[error("{} is not a battle's log; give the folder that brikscope made, or save an edited log as UTF-8", .0.display())]
    Foreign(PathBuf),
    #[error("{} is in battle format {version}, from a newer brikscope; update brikscope to open it", path.display())]
    Newer { path: PathBuf, version: u64 },
    #[error(
        "{}, line {line}: the log is damaged ({cause}). {readable} of its records can be read; salvage it (in the \
         window, or with `brikscope play --salvage`) to go on from those. The original will be kept",
        path.display()
    )]
    Damaged { path: PathBuf, line: usize, cause: String, readable: usize },
    #[error("{} would go over the limit of {megabytes} MB for a log; start a new battle", path.display())]
    TooLong { path: PathBuf, megabytes: u64 },
    #[error("cannot use {} ({cause}); {}", path.display(), remedy(cause))]
    Disk { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the battle has just moved on, so that was not done; look again")]
    Stale,
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn disk(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Disk { path: path.into(), cause }
    }

    /// Whether what the user gave is at fault, rather than the machine.
    pub fn is_input(&self) -> bool {
        match self {
            Self::Disk { cause, .. } => !is_full(cause.kind()),
            Self::File(error) => error.is_input(),
            _ => true,
        }
    }
}

fn remedy(cause: &io::Error) -> &'static str {
    match cause.kind() {
        kind if is_full(kind) => "free some disk space",
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "copy the battle's folder somewhere that you can write to"
        }
        _ => "check the path and the disk",
    }
}
