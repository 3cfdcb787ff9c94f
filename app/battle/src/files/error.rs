//! Why a file was not written.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A failure that leaves every file as it was. Each message names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each is")]
pub enum Error {
    #[error(
        "{} is left as it is, since brikscope did not make it or it has been changed since; choose another name, or \
         move that file away",
        .0.display()
    )]
    NotOurs(PathBuf),
    #[error("{} is there already; move it away, or choose another name", .0.display())]
    Exists(PathBuf),
    #[error("{} was changed meanwhile, so it is left as it is; try again", .0.display())]
    Changed(PathBuf),
    #[error("cannot replace {}: it is open in another program, or protected; close it there and try again", .0.display())]
    Held(PathBuf),
    #[error("cannot write {}: it is a folder; name a file", .0.display())]
    Folder(PathBuf),
    #[error("cannot write in {}: a file is in the way; name another folder", .0.display())]
    NotAFolder(PathBuf),
    #[error("{0:?} is not a name within the battle's folder, so it is not used")]
    Outside(String),
    #[error("{} is a link, and none in a battle's folder is followed; put the file or folder itself there", .0.display())]
    Link(PathBuf),
    #[error("{} is not an ordinary file; remove it from the battle's folder", .0.display())]
    Special(PathBuf),
    #[error("the disk is full, so {} is not written; free some space and try again", .0.display())]
    Full(PathBuf),
    #[error("cannot write {} ({cause}); check the folder and its permissions, or choose another", path.display())]
    Io { path: PathBuf, kind: ErrorKind, cause: String },
}

impl Error {
    /// Whether what the user gave is at fault, rather than the machine.
    pub fn is_input(&self) -> bool {
        match self {
            Self::Full(_) => false,
            Self::Io { kind, .. } => is_bad_place(*kind),
            _ => true,
        }
    }

    /// Describes a failure to write `path`.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| match cause.kind() {
            kind if is_full(kind) => Self::Full(path.to_owned()),
            // The error's own message would name the hidden draft.
            kind if is_bad_place(kind) => Self::Io { path: path.to_owned(), kind, cause: kind.to_string() },
            kind => Self::Io { path: path.to_owned(), kind, cause: cause.to_string() },
        }
    }
}

pub(crate) fn is_full(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

fn is_bad_place(kind: ErrorKind) -> bool {
    use ErrorKind::{InvalidFilename, NotADirectory, NotFound, PermissionDenied, ReadOnlyFilesystem};
    matches!(kind, InvalidFilename | NotADirectory | NotFound | PermissionDenied | ReadOnlyFilesystem)
}
