//! The log on disk: JSON Lines under a version header, only ever appended to.

mod contents;
mod numbering;
mod salvage;

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

pub(crate) use self::contents::Contents;
use self::contents::Header;
use crate::record::{Line, Record};
use crate::{Error, files};

/// The name of the log in a battle's folder.
pub const LOG_FILE: &str = "battle.jsonl";
/// Locked while a battle is open. The log itself stays unlocked, so that an export can read it on Windows too.
const LOCK_FILE: &str = "battle.lock";
pub(crate) const LARGEST_LOG_BYTES: u64 = 512 << 20;
/// Commands are refused this far short of the limit, so that one under way, and the camera's records, still fit.
const RESERVE_BYTES: u64 = 8 << 20;

fn read_bytes(folder: &Path) -> Result<(PathBuf, Vec<u8>), Error> {
    let path = files::inside(folder, LOG_FILE)?;
    match fs::metadata(&path) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Err(Error::NotFound(folder.to_owned()))
        }
        Ok(about) if about.len() > LARGEST_LOG_BYTES => Err(Error::Invalid(format!(
            "{} is over the limit of {} MB for a log; start a new battle",
            path.display(),
            LARGEST_LOG_BYTES >> 20
        ))),
        _ => Ok((path.clone(), fs::read(&path).map_err(Error::disk(path))?)),
    }
}

fn parse<'a>(path: &Path, bytes: &'a [u8]) -> Result<Contents<'a>, Error> {
    let mut contents = Contents::parse(path, bytes)?;
    if path.with_file_name("battle.damaged-1.jsonl").symlink_metadata().is_ok() {
        contents.excuse_unlisted_gaps();
    }
    Ok(contents)
}

/// Reads a log without opening it for writing.
pub(crate) fn read(folder: &Path) -> Result<Vec<Line>, Error> {
    let (path, bytes) = read_bytes(folder)?;
    Ok(parse(&path, &bytes)?.undamaged(&path)?.lines)
}

/// A log with each record as `edit` leaves it, and without those for which it returns false.
pub(crate) fn edited(folder: &Path, edit: impl Fn(&mut Record) -> bool) -> Result<Vec<u8>, Error> {
    let (path, bytes) = read_bytes(folder)?;
    let contents = parse(&path, &bytes)?.undamaged(&path)?;
    let lost =
        Some(contents.gaps.iter().map(|gap| gap.ids.clone()).collect::<Vec<_>>()).filter(|lost| !lost.is_empty());
    let mut log = Vec::new();
    write_row(&mut log, &Header::new(&contents.lines, lost));
    for (line, row) in contents.lines.iter().zip(&contents.rows) {
        let mut changed = line.clone();
        match edit(&mut changed.record) {
            true if changed == *line => log.extend([row.trim_ascii_end(), b"\n"].concat()),
            true => write_row(&mut log, &changed),
            false => {}
        }
    }
    Ok(log)
}

/// An open log. Lines that cannot be written wait in memory, so a full disk does not stop the game.
pub(crate) struct Store {
    path: PathBuf,
    file: File,
    /// The format that the header names, and where.
    version: Option<(u8, u64)>,
    /// The format that the lines appended so far need.
    needed_version: u8,
    saved_length: u64,
    unsaved: Vec<u8>,
    failure: Option<Error>,
    _lock: Lock,
}

impl Store {
    /// Makes a log that appears whole or not at all.
    pub(crate) fn create(folder: &Path, lines: &[Line]) -> Result<(), Error> {
        fs::create_dir_all(folder).map_err(Error::disk(folder))?;
        let _lock = lock(folder)?;
        let path = files::inside(folder, LOG_FILE)?;
        if path.exists() {
            return Err(Error::Exists(folder.to_owned()));
        }
        let mut bytes = Vec::new();
        write_row(&mut bytes, &Header::new(lines, None));
        lines.iter().for_each(|line| write_row(&mut bytes, line));
        Ok(files::create(&path, &bytes)?)
    }

    pub(crate) fn open(folder: &Path) -> Result<(Self, Vec<Line>), Error> {
        // Read first, so that nothing is written into a folder that holds no battle, or a newer one.
        read(folder)?;
        let lock = lock(folder)?;
        let (path, bytes) = read_bytes(folder)?;
        let Contents { lines, sound_length, .. } = parse(&path, &bytes)?.undamaged(&path)?;
        let file = File::options().write(true).open(&path).map_err(Error::disk(&path))?;
        file.set_len(sound_length as u64).map_err(Error::disk(&path))?;
        let unsaved = if bytes[..sound_length].ends_with(b"\n") { Vec::new() } else { b"\n".to_vec() };
        let (version, saved_length) = (Header::version_in(&bytes), sound_length as u64);
        Ok((Self { path, file, version, needed_version: 1, saved_length, unsaved, failure: None, _lock: lock }, lines))
    }

    /// Refuses a change of which `data` would be logged, if the log might then be too long to open.
    pub(crate) fn check_room(&self, data: &impl Serialize) -> Result<(), Error> {
        let room = (LARGEST_LOG_BYTES - RESERVE_BYTES).saturating_sub(self.length());
        serde_json::to_writer(Room(room), data).map_err(|_| self.too_long())
    }

    fn length(&self) -> u64 {
        self.saved_length + self.unsaved.len() as u64
    }

    fn too_long(&self) -> Error {
        Error::TooLong { path: self.path.clone(), megabytes: LARGEST_LOG_BYTES >> 20 }
    }

    pub(crate) fn append(&mut self, line: &Line) {
        self.needed_version = self.needed_version.max(line.record.version());
        write_row(&mut self.unsaved, line);
        self.save();
    }

    /// Writes whatever is waiting. After a failure the next try starts at the same byte, over any part that got out.
    pub(crate) fn save(&mut self) {
        if self.unsaved.is_empty() {
            return;
        }
        if self.length() > LARGEST_LOG_BYTES {
            self.failure = Some(self.too_long());
            return;
        }
        self.failure = self.write_unsaved().map_err(Error::disk(&self.path)).err();
        if self.failure.is_none() {
            self.saved_length += std::mem::take(&mut self.unsaved).len() as u64;
        }
    }

    fn write_unsaved(&mut self) -> io::Result<()> {
        if let Some((version, offset)) = &mut self.version
            && *version < self.needed_version
        {
            self.file.seek(SeekFrom::Start(*offset))?;
            self.file.write_all(&[b'0' + self.needed_version])?;
            *version = self.needed_version;
        }
        self.file.seek(SeekFrom::Start(self.saved_length))?;
        self.file.write_all(&self.unsaved)?;
        files::sync(&self.file)
    }

    pub(crate) fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.save();
    }
}

/// Takes so many bytes, and fails at the next.
struct Room(u64);

impl Write for Room {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child process that is being started holds a copy of the handle for a moment.
        let _ = self.0.unlock();
    }
}

fn write_row(bytes: &mut Vec<u8>, row: &impl Serialize) {
    // Plain data with text keys always serialises, and a vector never refuses a write.
    let _ = serde_json::to_writer(&mut *bytes, row);
    bytes.push(b'\n');
}

fn lock(folder: &Path) -> Result<Lock, Error> {
    let path = files::inside(folder, LOCK_FILE)?;
    let file = File::options().write(true).create(true).truncate(false).open(&path).map_err(Error::disk(&path))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::InUse(folder.to_owned())),
        // Some network drives have no locks, and each says so in its own way. A battle there still opens.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(Lock(file)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_never_written_past_the_length_that_can_be_opened() {
        let folder = tempfile::tempdir().unwrap();
        Store::create(folder.path(), &[]).unwrap();
        let (mut store, _) = Store::open(folder.path()).unwrap();
        store.saved_length = LARGEST_LOG_BYTES - RESERVE_BYTES - 100;
        assert!(store.check_room(&"x".repeat(90)).is_ok());
        assert!(matches!(store.check_room(&"x".repeat(110)), Err(Error::TooLong { .. })));

        store.saved_length = LARGEST_LOG_BYTES - 10;
        store.append(&Line::new(std::time::Duration::ZERO, Record::Seed(1)));
        assert!(matches!(store.failure(), Some(Error::TooLong { .. })));
        assert!(fs::metadata(&store.path).unwrap().len() < 100);
    }
}
