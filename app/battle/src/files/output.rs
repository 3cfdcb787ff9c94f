//! One file that is made for the user, and that a later run may make again.

use std::fs;
use std::path::{Path, PathBuf};

use super::draft::{self, Draft};
use super::{Error, disk, exists, first_name, is_vacant, is_writable_file, seal, unused, with_suffix};

/// Where an output went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// The file.
    pub path: PathBuf,
    /// The name that was asked for, if it belongs to a file that may not be replaced.
    pub spared: Option<PathBuf>,
    /// Whether that file was spared only because another program has it open.
    pub is_held: bool,
}

impl Written {
    pub(super) fn new(path: PathBuf, wanted: &Path) -> Self {
        Self { spared: (path != wanted).then(|| wanted.to_owned()), path, is_held: false }
    }

    /// What to tell the user, if the output had to take another name.
    pub fn note(&self) -> Option<String> {
        let (spared, name) = (self.spared.as_ref()?.display(), self.path.file_name()?.display());
        let reason = if self.is_held {
            "another program has it open"
        } else {
            "brikscope did not make it or it has been changed since"
        };
        Some(format!("The file {spared} is left as it is, since {reason}. The new one is beside it, as {name}."))
    }
}

/// An MP4, GIF, PNG, PDF, YAML or zip file in the making, for one that another program writes. Dropped, it leaves nothing.
pub struct Output {
    draft: Draft,
    destination: PathBuf,
    inputs: usize,
}

impl Output {
    /// Begins what will be at `destination`. Its folder is made if need be.
    pub fn begin(destination: &Path) -> Result<Self, Error> {
        Ok(Self { draft: Draft::beside(destination)?, destination: destination.to_owned(), inputs: 0 })
    }

    /// Where to write it meanwhile.
    pub fn path(&self) -> PathBuf {
        self.draft.path(0)
    }

    /// Writes a file that is needed only to make the output, and returns where it is.
    pub fn input(&mut self, bytes: &[u8]) -> Result<PathBuf, Error> {
        self.inputs += 1;
        self.draft.write(self.inputs, bytes).map_err(Error::io(&self.destination))
    }

    /// Puts it in its place, or beside that if a file there may not be replaced or is held open.
    pub fn publish(self) -> Result<Written, Error> {
        seal::add(&self.path()).map_err(Error::io(&self.destination))?;
        let mut held = Vec::new();
        loop {
            let path = first_name(&self.destination, |name| !held.iter().any(|it| it == name) && is_replaceable(name));
            match draft::place(&self.path(), &path) {
                Err(Error::Held(_)) => held.push(path),
                Err(error) => return Err(error),
                Ok(()) => {
                    return Ok(Written {
                        is_held: held.contains(&self.destination),
                        ..Written::new(path, &self.destination)
                    });
                }
            }
        }
    }
}

/// Writes an [`Output`] that is ready in memory.
pub fn write(destination: &Path, bytes: &[u8]) -> Result<Written, Error> {
    let output = Output::begin(destination)?;
    fs::write(output.path(), bytes).map_err(Error::io(destination))?;
    output.publish()
}

/// Refuses a name that an [`Output`] could not take. Call it before the slow work, where the user gave that very name.
pub fn check(destination: &Path) -> Result<(), Error> {
    if destination.is_dir() {
        Err(Error::Folder(destination.to_owned()))
    } else if let Some(file) = destination.ancestors().skip(1).find(|folder| folder.is_file()) {
        Err(Error::NotAFolder(file.to_owned()))
    } else if is_replaceable(destination) {
        Ok(())
    } else {
        Err(Error::NotOurs(destination.to_owned()))
    }
}

/// Frees a name. An unchanged output is removed, and anything else is renamed `name-old.ext`.
pub fn discard(path: &Path) -> Result<(), Error> {
    if !exists(path) {
        return Ok(());
    }
    let freed = if is_replaceable(path) {
        disk::patiently(|| fs::remove_file(path))
    } else {
        disk::rename(path, &old_name(path))
    };
    freed.map_err(Error::io(path))
}

/// Copies a file that is about to be replaced to `name-old.ext`, and returns where that is.
pub fn keep_copy(path: &Path) -> Result<PathBuf, Error> {
    let copy = old_name(path);
    super::create(&copy, &fs::read(path).map_err(Error::io(path))?)?;
    Ok(copy)
}

fn old_name(path: &Path) -> PathBuf {
    unused(&with_suffix(path, "old"))
}

fn is_replaceable(path: &Path) -> bool {
    is_vacant(path) || is_writable_file(path) && seal::is_intact(path)
}
