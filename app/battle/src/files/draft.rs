//! The hidden folder in which files are made before they take their places.

use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Error, disk, exists, folder_of};

const PREFIX: &str = ".brikscope-";
const RANDOM_LETTERS: usize = 6;
/// Locked for as long as the draft's maker lives, which tells a draft in use from one that a killed run left.
const LOCK: &str = "lock";
/// How often a draft is begun again because another run cleared it away in the instant before it was locked.
const ATTEMPTS: usize = 8;

/// Dropping it removes whatever has not taken its place.
pub(super) struct Draft {
    // Closed before the folder is removed, as Windows and NFS need.
    _lock: File,
    folder: TempDir,
}

impl Draft {
    /// A draft for the one file at `path`.
    pub(super) fn beside(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            return Err(Error::Folder(path.to_owned()));
        }
        Self::within(folder_of(path), path)
    }

    /// A draft for files in `folder`, which is made if need be and cleared of abandoned drafts. Errors name `purpose`.
    pub(super) fn within(folder: &Path, purpose: &Path) -> Result<Self, Error> {
        if folder.ancestors().any(Path::is_file) {
            return Err(Error::NotAFolder(folder.to_owned()));
        }
        fs::create_dir_all(folder).map_err(Error::io(purpose))?;
        fs::read_dir(folder).into_iter().flatten().flatten().for_each(|entry| clear_if_abandoned(&entry));
        let mut begun = Self::begin(folder);
        for _ in 1..ATTEMPTS {
            if begun.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound) {
                begun = Self::begin(folder);
            }
        }
        begun.map_err(Error::io(purpose))
    }

    fn begin(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // A file gets its permissions only as it takes its place.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).tempdir_in(parent)?;
        let lock = open_lock(folder.path())?;
        // On a drive with no locks nobody else can take this one either, so the draft is safe.
        let _ = lock.lock();
        fs::metadata(folder.path().join(LOCK))?;
        Ok(Self { _lock: lock, folder })
    }

    /// Where the draft's file of this number is.
    pub(super) fn path(&self, number: usize) -> PathBuf {
        self.folder.path().join(number.to_string())
    }

    /// Writes the file of this number, and returns where it is.
    pub(super) fn write(&self, number: usize, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.path(number);
        fs::write(&path, bytes)?;
        Ok(path)
    }
}

/// Puts a draft's `file` at `destination` in one step, with the permissions of any file that it replaces.
pub(super) fn place(file: &Path, destination: &Path) -> Result<(), Error> {
    flush(file).map_err(Error::io(destination))?;
    if let Ok(replaced) = fs::metadata(destination) {
        // A memory card's file system has no permissions to keep.
        let _ = fs::set_permissions(file, replaced.permissions());
    }
    disk::rename(file, destination).map_err(|cause| {
        if disk::is_held(&cause) && exists(destination) {
            Error::Held(destination.to_owned())
        } else {
            Error::io(destination)(cause)
        }
    })
}

/// Waits until `file` is on the disk. Some file systems only now find that they are full.
pub(super) fn flush(file: &Path) -> io::Result<()> {
    disk::sync(&disk::patiently(|| File::options().write(true).open(file))?)
}

fn open_lock(draft: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(draft.join(LOCK))
}

/// A draft that cannot be removed only wastes space.
fn clear_if_abandoned(entry: &DirEntry) {
    if is_draft(entry)
        && let Ok(lock) = open_lock(&entry.path())
        && lock.try_lock().is_ok()
    {
        let _ = fs::remove_dir_all(entry.path());
        // On some drives the lock's file goes only when it is closed, and until then keeps its folder.
        drop(lock);
        let _ = fs::remove_dir(entry.path());
    }
}

/// Goes by what the folder holds as well as by its name, since `.brikscope-backup` could be the user's.
fn is_draft(entry: &DirEntry) -> bool {
    let is_draft_file = |file: io::Result<DirEntry>| {
        let Ok(file) = file else { return false };
        let name = file.file_name().to_string_lossy().into_owned();
        // Version 0.1.0 gave two of a video's files names.
        let is_known = name.parse::<usize>().is_ok() || [LOCK, "chapters", "subtitles"].contains(&name.as_str());
        is_known && file.file_type().is_ok_and(|kind| kind.is_file())
    };
    entry.file_name().to_string_lossy().strip_prefix(PREFIX).is_some_and(|rest| rest.len() == RANDOM_LETTERS)
        && entry.file_type().is_ok_and(|kind| kind.is_dir())
        && fs::read_dir(entry.path()).is_ok_and(|mut files| files.all(is_draft_file))
}
