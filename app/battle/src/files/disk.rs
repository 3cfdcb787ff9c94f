//! Renaming and syncing, on disks that do not always allow it: Windows' while a file is open, and network drives.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::Duration;

/// A virus scanner or a cloud drive holds a new file for a moment, so it gets a second in all. A video player holds
/// one for as long as it likes.
const RETRIES: u32 = 20;
const PAUSE: Duration = Duration::from_millis(50);

/// `ERROR_ACCESS_DENIED`, `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`. Other systems rename open files.
const HELD: &[i32] = if cfg!(windows) { &[5, 32, 33] } else { &[] };

/// What a drive that cannot sync answers, beyond the kinds that std knows: `ERROR_INVALID_FUNCTION` and
/// `ERROR_NOT_SUPPORTED`.
#[cfg(not(unix))]
const NO_SYNC: [i32; 2] = [1, 50];
#[cfg(unix)]
const NO_SYNC: [i32; 2] = [rustix::io::Errno::NOTSUP.raw_os_error(), rustix::io::Errno::NOTTY.raw_os_error()];

/// Whether a step may have failed only because another program has the file open.
pub(super) fn is_held(cause: &io::Error) -> bool {
    cause.raw_os_error().is_some_and(|code| HELD.contains(&code))
}

/// Tries `step` again for a while, if another program has its file open.
pub(super) fn patiently<T>(mut step: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..RETRIES {
        match step() {
            Err(cause) if is_held(&cause) => thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
    step()
}

/// Renames a file, and waits until the new name is on the disk.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))?;
    // The file has its name by now whatever happens, and some drives cannot sync a folder.
    #[cfg(unix)]
    let _ = File::open(super::folder_of(to)).map(rustix::fs::fsync);
    Ok(())
}

/// Waits until what has been written to `file` is on the disk, as far as its drive can tell.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    let outcome = file.sync_data();
    // There std asks the drive to empty its own cache too, which a shared folder refuses.
    #[cfg(target_os = "macos")]
    let outcome = outcome.or_else(|cause| if cannot_sync(&cause) { Ok(rustix::fs::fsync(file)?) } else { Err(cause) });
    outcome.or_else(|cause| if cannot_sync(&cause) { Ok(()) } else { Err(cause) })
}

fn cannot_sync(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || cause.raw_os_error().is_some_and(|code| NO_SYNC.contains(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_that_cannot_be_synced_is_no_failure() {
        let file = File::options().write(true).open("/dev/null").unwrap();
        assert!(file.sync_data().is_err() && sync(&file).is_ok());
    }

    #[test]
    fn a_sync_that_lost_data_is_still_a_failure() {
        // No room and a fault of the device, then a network drive's refusal.
        let [full, broken, refused] = match () {
            () if cfg!(windows) => [112, 1117, 50],
            () if cfg!(target_os = "macos") => [28, 5, 45],
            () => [28, 5, 95],
        }
        .map(|code| cannot_sync(&io::Error::from_raw_os_error(code)));
        assert!(!full && !broken && refused);
    }
}
