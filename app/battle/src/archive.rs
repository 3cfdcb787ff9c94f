//! A battle as one zip file, to send or to back up.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::files::{self, Output, Written};
use crate::store::LARGEST_LOG_BYTES;
use crate::{Battle, Error, LOG_FILE};

const MOST_FILES: usize = 100_000;
/// Pictures and footage hardly shrink, so all but the log may unpack to twice the file's size and this much.
const SLACK_BYTES: u64 = 64 << 20;

/// A battle's file in the making. Dropped, it leaves nothing.
pub struct Packer {
    zip: ZipWriter<BufWriter<File>>,
    output: Output,
    destination: PathBuf,
}

impl Packer {
    /// Begins the file at `destination` with a battle's `log`.
    pub fn begin(destination: &Path, log: &[u8]) -> Result<Self, files::Error> {
        let output = Output::begin(destination)?;
        let file = File::create(output.path()).map_err(files::Error::io(destination))?;
        let mut packer =
            Self { zip: ZipWriter::new(BufWriter::new(file)), output, destination: destination.to_owned() };
        packer.write(LOG_FILE, log, SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))?;
        Ok(packer)
    }

    /// Adds a file of so many bytes, under its `name` in the battle's folder.
    pub fn add(&mut self, name: &str, length: u64, contents: impl Read) -> Result<(), files::Error> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.write(name, contents.take(length), options.large_file(length >= u32::MAX.into()))
    }

    fn write(&mut self, name: &str, mut contents: impl Read, options: SimpleFileOptions) -> Result<(), files::Error> {
        let begun = self.zip.start_file(name, options).map_err(io::Error::from);
        begun
            .and_then(|()| io::copy(&mut contents, &mut self.zip))
            .map(drop)
            .map_err(files::Error::io(&self.destination))
    }

    /// Puts the file in its place.
    pub fn publish(self) -> Result<Written, files::Error> {
        let finished = self.zip.finish().map_err(io::Error::from).and_then(|mut file| file.flush());
        finished.map_err(files::Error::io(&self.destination))?;
        self.output.publish()
    }
}

/// What a battle's one file is called, unless the player names it.
pub fn file_name(battle: &Battle) -> String {
    let title = crate::home::file_name(&battle.game().settings().title);
    format!("{}.zip", if title.is_empty() { "battle" } else { &title })
}

/// Whether a path that stands for a battle is its one file, rather than its folder or its log.
pub fn is_archive(path: &Path) -> bool {
    path.is_file() && path.file_name().is_some_and(|name| name != LOG_FILE)
}

/// A battle that has been unpacked into a hidden folder, which goes when this does.
pub struct Unpacked {
    /// The battle, only read.
    pub battle: Battle,
    _draft: tempfile::TempDir,
}

/// Unpacks the battle's own files from `archive` into a hidden folder within `parent`. Anything else in it is left out.
pub fn unpack(archive: &Path, parent: &Path) -> Result<Unpacked, Error> {
    let refusal = |why: &str| Error::Invalid(format!("{} {why}", archive.display()));
    let damaged = || refusal("is damaged, or is no battle's file; ask for it again");
    let file = File::open(archive).map_err(Error::disk(archive))?;
    let most = 2 * file.metadata().map_err(Error::disk(archive))?.len() + SLACK_BYTES;
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|_| damaged())?;
    if zip.len() > MOST_FILES {
        return Err(refusal(&format!("holds over the limit of {MOST_FILES} files; ask for the battle alone")));
    }
    let count = zip.len();
    let entry = |index| {
        let entry = zip.by_index_raw(index)?;
        Ok::<_, zip::result::ZipError>((entry.name()?.replace('\\', "/"), entry.size(), entry.is_file()))
    };
    let entries: Vec<(String, u64, bool)> = (0..count).map(entry).collect::<Result<_, _>>().map_err(|_| damaged())?;
    // A folder that was zipped by hand has its own name before each file's.
    let root_of =
        |name: &str| name.strip_suffix(LOG_FILE).filter(|root| root.is_empty() || root.ends_with('/')).map(str::len);
    let logs = entries.iter().enumerate().filter_map(|(index, entry)| Some((root_of(&entry.0)?, index)));
    let (root, log) = logs.min().ok_or_else(|| refusal("holds no battle; give a file that brikscope has exported"))?;
    let others = entries.iter().enumerate().filter(|(index, _)| *index != log);
    if entries[log].1 > LARGEST_LOG_BYTES || others.fold(0, |sum: u64, (_, entry)| sum.saturating_add(entry.1)) > most {
        return Err(refusal(&format!(
            "would unpack past the limit: {} MB for the log, and twice its own size and {} MB for the rest; ask for it again",
            LARGEST_LOG_BYTES >> 20,
            SLACK_BYTES >> 20
        )));
    }

    let (draft, folder) = draft_within(parent)?;
    let mut extract = |index: usize, name: &str| {
        let path = files::inside(&folder, name).map_err(|_| damaged())?;
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::disk(parent))?;
        let (mut file, size) = (File::create_new(&path).map_err(|_| damaged())?, entries[index].1);
        match io::copy(&mut zip.by_index(index).map_err(|_| damaged())?.take(size + 1), &mut file) {
            Err(cause) if files::is_full(cause.kind()) => Err(Error::disk(parent)(cause)),
            copied => copied.ok().filter(|&length| length == size).map(drop).ok_or_else(damaged),
        }
    };
    extract(log, LOG_FILE)?;
    let battle = Battle::read(&folder).map_err(|error| match error {
        Error::Newer { version, .. } => Error::Newer { path: archive.to_owned(), version },
        _ => damaged(),
    })?;
    for (index, (name, _, is_file)) in entries.iter().enumerate() {
        let own = name.strip_prefix(&entries[log].0[..root]).filter(|name| *is_file && battle.owns(name));
        own.map_or(Ok(()), |name| extract(index, name))?;
    }
    Ok(Unpacked { battle, _draft: draft })
}

/// A hidden folder in `parent`, and an empty one in that. A killed run so leaves nothing that passes for a battle.
pub(crate) fn draft_within(parent: &Path) -> Result<(tempfile::TempDir, PathBuf), Error> {
    let draft =
        tempfile::Builder::new().prefix(".brikscope-battle-").tempdir_in(parent).map_err(Error::disk(parent))?;
    let folder = draft.path().join("battle");
    fs::create_dir(&folder).map_err(Error::disk(parent))?;
    Ok((draft, folder))
}
