//! Files that appear whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::Error;

/// A hidden folder beside the destination, in which files are made before they take their places.
/// Dropping it removes whatever has not.
pub(crate) struct Draft {
    scratch: TempDir,
    /// Each file's place in the scratch folder, and its destination.
    files: Vec<(PathBuf, PathBuf)>,
}

impl Draft {
    /// A draft for files in `folder` or below it. The folder is made if need be.
    pub(crate) fn inside(folder: &Path) -> Result<Self, Error> {
        if folder.ancestors().any(Path::is_file) {
            return Err(Error::Destination {
                path: folder.to_owned(),
                cause: "a file is in the way; name another folder",
            });
        }
        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        let scratch =
            tempfile::Builder::new().prefix(".brikscope-").tempdir_in(folder).map_err(Error::writing(folder))?;
        Ok(Self { scratch, files: Vec::new() })
    }

    /// A draft for the one file at `path`.
    pub(crate) fn beside(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            return Err(Error::Destination { path: path.to_owned(), cause: "it is a folder; name a file" });
        }
        Self::inside(path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")))
    }

    /// Where to write what will become `destination`.
    pub(crate) fn file(&mut self, destination: &Path) -> PathBuf {
        let path = self.scratch.path().join(self.files.len().to_string());
        self.files.push((path.clone(), destination.to_owned()));
        path
    }

    /// Writes what will become `destination`.
    pub(crate) fn write(&mut self, destination: &Path, bytes: &[u8]) -> Result<(), Error> {
        fs::write(self.file(destination), bytes).map_err(Error::writing(destination))
    }

    /// Writes a file that is needed only meanwhile.
    pub(crate) fn aside(&self, name: &str, text: &str) -> Result<PathBuf, Error> {
        let path = self.scratch.path().join(name);
        fs::write(&path, text).map_err(Error::writing(self.scratch.path()))?;
        Ok(path)
    }

    /// Puts every file in its place, in the order that they were named, and lists them.
    pub(crate) fn publish(self) -> Result<Vec<PathBuf>, Error> {
        for (path, destination) in &self.files {
            let flushed = fs::File::options().write(true).open(path).and_then(|file| file.sync_all());
            flushed
                .and_then(|()| destination.parent().map_or(Ok(()), fs::create_dir_all))
                .map_err(Error::writing(destination))?;
        }
        for (path, destination) in &self.files {
            fs::rename(path, destination).map_err(Error::writing(destination))?;
        }
        Ok(self.files.into_iter().map(|(_, destination)| destination).collect())
    }
}
