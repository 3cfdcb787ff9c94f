//! The log on disk: JSON Lines under a version header, only ever appended to.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::record::Line;

/// The name of the log in a battle's folder.
pub const LOG_FILE: &str = "battle.jsonl";
/// Locked while a battle is open. The log itself stays unlocked, so that an export can read it on Windows too.
const LOCK_FILE: &str = "battle.lock";
const FORMAT: &str = "brikscope battle";
const VERSION: u64 = 1;
const LARGEST_LOG_BYTES: u64 = 512 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

/// What a log holds.
pub(crate) struct Contents {
    pub(crate) lines: Vec<Line>,
    /// The number and the fault of each line that cannot be read, a torn last line aside.
    damage: Vec<(usize, String)>,
    /// The bytes before any torn last line.
    sound_length: usize,
}

impl Contents {
    pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let mut rows = bytes.split_inclusive(|&byte| byte == b'\n');
        let first = rows.next().unwrap_or_default();
        let header = serde_json::from_slice::<Header>(first.strip_prefix("\u{feff}".as_bytes()).unwrap_or(first));
        match header.ok().filter(|header| header.format == FORMAT) {
            None => return Err(Error::Foreign(path.to_owned())),
            Some(Header { version, .. }) if version > VERSION => {
                return Err(Error::Newer { path: path.to_owned(), version });
            }
            Some(_) => {}
        }
        let mut contents = Self { lines: Vec::new(), damage: Vec::new(), sound_length: bytes.len() };
        for (row, number) in rows.zip(2..).filter(|(row, _)| !row.trim_ascii().is_empty()) {
            match serde_json::from_slice(row) {
                Ok(line) => contents.lines.push(line),
                // A write that was cut short was never reported as done.
                Err(_) if !row.ends_with(b"\n") => contents.sound_length -= row.len(),
                Err(cause) => contents.damage.push((number, cause.to_string().replace(" at line 1", " at"))),
            }
        }
        Ok(contents)
    }

    pub(crate) fn undamaged(self, path: &Path) -> Result<Self, Error> {
        let Some((line, cause)) = self.damage.first().cloned() else { return Ok(self) };
        let readable = self.lines.len();
        Err(Error::Damaged { path: path.to_owned(), line, cause, readable, lines: readable + self.damage.len() })
    }
}

fn read_bytes(folder: &Path) -> Result<(PathBuf, Vec<u8>), Error> {
    let path = folder.join(LOG_FILE);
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

/// Reads a log without opening it for writing.
pub(crate) fn read(folder: &Path) -> Result<Vec<Line>, Error> {
    let (path, bytes) = read_bytes(folder)?;
    Ok(Contents::parse(&path, &bytes)?.undamaged(&path)?.lines)
}

/// An open log. Lines that cannot be written wait in memory, so a full disk does not stop the game.
pub(crate) struct Store {
    path: PathBuf,
    file: File,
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
        if folder.join(LOG_FILE).exists() {
            return Err(Error::Exists(folder.to_owned()));
        }
        replace_log(folder, lines)
    }

    pub(crate) fn open(folder: &Path) -> Result<(Self, Vec<Line>), Error> {
        // Read first, so that nothing is written into a folder that holds no battle, or a newer one.
        read(folder)?;
        let lock = lock(folder)?;
        let (path, bytes) = read_bytes(folder)?;
        let Contents { lines, sound_length, .. } = Contents::parse(&path, &bytes)?.undamaged(&path)?;
        let file = File::options().write(true).open(&path).map_err(Error::disk(&path))?;
        file.set_len(sound_length as u64).map_err(Error::disk(&path))?;
        let unsaved = if bytes[..sound_length].ends_with(b"\n") { Vec::new() } else { b"\n".to_vec() };
        Ok((Self { path, file, saved_length: sound_length as u64, unsaved, failure: None, _lock: lock }, lines))
    }

    /// Rewrites a damaged log with the lines that can be read, and returns where the original now is.
    pub(crate) fn salvage(folder: &Path) -> Result<PathBuf, Error> {
        let (path, bytes) = read_bytes(folder)?;
        let contents = Contents::parse(&path, &bytes)?;
        let _lock = lock(folder)?;
        let mut names = (1..).map(|number| folder.join(format!("battle.damaged-{number}.jsonl")));
        let kept = names.find(|name| !name.exists()).unwrap_or_default();
        File::create(&kept)
            .and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_all()))
            .map_err(Error::disk(&kept))?;
        replace_log(folder, &contents.lines)?;
        Ok(kept)
    }

    pub(crate) fn append(&mut self, line: &Line) {
        write_row(&mut self.unsaved, line);
        self.save();
    }

    /// Writes whatever is waiting. After a failure the next try starts at the same byte, over any part that got out.
    pub(crate) fn save(&mut self) {
        if self.unsaved.is_empty() {
            return;
        }
        let written =
            self.file.seek(SeekFrom::Start(self.saved_length)).and_then(|_| self.file.write_all(&self.unsaved));
        self.failure = written.and_then(|()| self.file.sync_data()).map_err(Error::disk(&self.path)).err();
        if self.failure.is_none() {
            self.saved_length += std::mem::take(&mut self.unsaved).len() as u64;
        }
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

fn replace_log(folder: &Path, lines: &[Line]) -> Result<(), Error> {
    let mut bytes = Vec::new();
    write_row(&mut bytes, &Header { format: FORMAT.to_owned(), version: VERSION });
    lines.iter().for_each(|line| write_row(&mut bytes, line));
    let (draft, path) = (folder.join("battle.draft"), folder.join(LOG_FILE));
    let written = File::create(&draft).and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&draft, &path)).map_err(Error::disk(path))
}

fn lock(folder: &Path) -> Result<Lock, Error> {
    let path = folder.join(LOCK_FILE);
    let file = File::options().write(true).create(true).truncate(false).open(&path).map_err(Error::disk(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(Lock(file)),
        Err(TryLockError::WouldBlock) => Err(Error::InUse(folder.to_owned())),
        // Some network drives have no locks. A battle there still opens.
        Err(TryLockError::Error(cause)) if cause.kind() == io::ErrorKind::Unsupported => Ok(Lock(file)),
        Err(TryLockError::Error(cause)) => Err(Error::Disk { path, cause }),
    }
}
