//! What can go wrong in recording and exporting.

use std::io;
use std::path::{Path, PathBuf};

use battle::files;
use vision::SourceError;

/// Why a recording or an export stopped. Each message names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what the fields are")]
pub enum Error {
    #[error("cancelled; no file was changed")]
    Cancelled,
    #[error("cancelled; already made: {}", text::listed(.0.iter().map(|path| path.display())))]
    CancelledAfter(Vec<PathBuf>),
    #[error("cannot write {}: {cause}; check the folder, its permissions and the free space", path.display())]
    Write { path: PathBuf, cause: String },
    #[error("the disk is full, so {} stops here; free some space and start again", path.display())]
    DiskFull { path: PathBuf },
    #[error("ffmpeg could not write {} ({cause}); check that ffmpeg is 5.1 or later", path.display())]
    Encode { path: PathBuf, cause: String },
    #[error("this ffmpeg has no H.264 encoder that works; install a build with libx264 or OpenH264")]
    NoEncoder,
    #[error(transparent)]
    NoFfmpeg(#[from] system::ffmpeg::Missing),
    #[error("ffmpeg was stopped while it wrote {}, by another program or by the system for lack of memory", path.display())]
    Killed { path: PathBuf },
    #[error("ffmpeg ran out of memory while it wrote {}; close other programs, or use a smaller picture", path.display())]
    OutOfMemory { path: PathBuf },
    #[error("cannot write {}: {cause}", path.display())]
    Destination { path: PathBuf, cause: &'static str },
    #[error("{0}")]
    Request(String),
    #[error("a picture could not be converted ({0}); try one of another size")]
    Picture(String),
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Source(#[from] SourceError),
}

impl Error {
    /// Whether the fault lies in what the user asked for, rather than in the computer.
    pub fn is_input(&self) -> bool {
        match self {
            Self::Destination { .. } | Self::Request(_) => true,
            Self::File(error) => error.is_input(),
            Self::Source(error) => error.is_input(),
            _ => false,
        }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::StorageFull => Self::DiskFull { path: path.to_owned() },
            // The message of a temporary file's error would name that file too.
            io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
                Self::Write { path: path.to_owned(), cause: cause.kind().to_string() }
            }
            _ => Self::Write { path: path.to_owned(), cause: cause.to_string() },
        }
    }
}

impl From<vision::planes::PlaneError> for Error {
    fn from(error: vision::planes::PlaneError) -> Self {
        Self::Picture(error.to_string())
    }
}

impl From<image::ImageError> for Error {
    fn from(error: image::ImageError) -> Self {
        Self::Picture(error.to_string())
    }
}
