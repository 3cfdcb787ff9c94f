//! Outputs that belong together in a folder. Some of their formats have no room for a seal, so a hidden list in the
//! folder holds their checksums, by names that are relative to it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::draft::{self, Draft};
use super::{Error, Written, first_name, inside, is_vacant, is_writable_file, seal};

const LIST: &str = ".brikscope.json";

/// What brikscope has written in a folder.
#[derive(Default, Serialize, Deserialize)]
struct List {
    /// Each file's CRC-32. It has two while it is being replaced, so that a run that is killed then disowns neither.
    files: BTreeMap<String, Vec<u32>>,
    /// The name that each output of the latest run got, by the name that it asked for.
    latest: BTreeMap<String, String>,
}

impl List {
    /// With a list that cannot be read, nothing counts as brikscope's, which loses nothing.
    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(inside(folder, LIST).ok()?).ok()?).ok()
    }

    /// The path of `name`, if it is as brikscope left it.
    fn unchanged(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let path = inside(folder, name).ok()?;
        self.files.get(name)?.contains(&checksum(&path)?).then_some(path)
    }
}

fn checksum(path: &Path) -> Option<u32> {
    if !is_writable_file(path) {
        return None;
    }
    Some(seal::checksum(File::open(path).ok()?).ok()?.finalize())
}

/// A folder's outputs in the making. They replace those of the last run, and nothing else. Dropped, it changes nothing.
pub struct OutputSet {
    folder: PathBuf,
    draft: Draft,
    earlier: List,
    files: Vec<Drafted>,
}

struct Drafted {
    wanted: String,
    name: String,
    checksum: u32,
}

impl OutputSet {
    /// Begins the outputs of `folder`, which is made if need be.
    pub fn begin(folder: &Path) -> Result<Self, Error> {
        let draft = Draft::within(folder, folder)?;
        inside(folder, LIST)?;
        let earlier = List::read(folder).unwrap_or_default();
        Ok(Self { folder: folder.to_owned(), draft, earlier, files: Vec::new() })
    }

    /// Adds a file, such as `pictures/001-map.png`. Returns the name that it will have, which differs if `wanted`
    /// belongs to a file that may not be replaced.
    pub fn write(&mut self, wanted: &str, bytes: &[u8]) -> Result<String, Error> {
        if let Some((subfolder, _)) = wanted.rsplit_once('/') {
            inside(&self.folder, subfolder)?;
        }
        let checksum = crc32fast::hash(bytes);
        let suits = |name: &Path| self.may_take(&portable(name), checksum);
        let name = portable(&first_name(Path::new(wanted), suits));
        self.draft.write(self.files.len(), bytes).map_err(Error::io(&self.folder.join(&name)))?;
        self.files.push(Drafted { wanted: wanted.to_owned(), name: name.clone(), checksum });
        Ok(name)
    }

    /// A file that holds the same already loses nothing by being written again.
    fn may_take(&self, name: &str, new: u32) -> bool {
        let path = self.folder.join(name);
        let is_ours = |now| now == new || self.earlier.files.get(name).is_some_and(|written| written.contains(&now));
        is_vacant(&path) || checksum(&path).is_some_and(is_ours)
    }

    /// Puts every file in its place, in the order that they were added, and removes the earlier ones that are left over.
    pub fn publish(mut self) -> Result<Vec<Written>, Error> {
        for (number, file) in self.files.iter().enumerate() {
            let path = self.folder.join(&file.name);
            if !self.may_take(&file.name, file.checksum) {
                return Err(Error::Changed(path));
            }
            draft::flush(&self.draft.path(number)).map_err(Error::io(&path))?;
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::io(&path))?;
            self.earlier.files.entry(file.name.clone()).or_default().push(file.checksum);
        }
        self.save(&self.earlier)?;
        let mut list = List::default();
        let mut written = Vec::new();
        for (number, file) in self.files.iter().enumerate() {
            let path = self.folder.join(&file.name);
            draft::place(&self.draft.path(number), &path)?;
            list.files.insert(file.name.clone(), vec![file.checksum]);
            list.latest.insert(file.wanted.clone(), file.name.clone());
            written.push(Written::new(path, &self.folder.join(&file.wanted)));
        }
        // A document that the user has edited may still show the earlier pictures.
        let keeps_leftovers = written.iter().any(|file| file.spared.is_some());
        for (name, checksums) in &self.earlier.files {
            if !list.files.contains_key(name)
                && let Some(leftover) = self.earlier.unchanged(&self.folder, name)
                && (keeps_leftovers || fs::remove_file(leftover).is_err())
            {
                list.files.insert(name.clone(), checksums.clone());
            }
        }
        self.save(&list)?;
        Ok(written)
    }

    fn save(&self, list: &List) -> Result<(), Error> {
        let path = self.folder.join(LIST);
        let bytes = serde_json::to_vec_pretty(list).map_err(Into::into);
        draft::place(
            &bytes.and_then(|bytes| self.draft.write(self.files.len(), &bytes)).map_err(Error::io(&path))?,
            &path,
        )
    }

    /// Where the latest run put the output that asked for the name `wanted`, if it made one and that is still there.
    pub fn find(folder: &Path, wanted: &str) -> Option<PathBuf> {
        let name = match List::read(folder) {
            Some(mut list) => list.latest.remove(wanted)?,
            None => wanted.to_owned(),
        };
        inside(folder, name).ok().filter(|path| path.is_file())
    }

    /// Lists files that were made in place as the outputs of `folder`.
    pub fn adopt<'a>(folder: &Path, names: impl IntoIterator<Item = &'a str>) -> Result<(), Error> {
        let listed = |name: &str| Some((name.to_owned(), vec![checksum(&inside(folder, name).ok()?)?]));
        Self::begin(folder)?.save(&List { files: names.into_iter().filter_map(listed).collect(), ..List::default() })
    }

    /// Whether `name` is an output of `folder` that nobody has changed.
    pub fn is_unchanged(folder: &Path, name: &str) -> bool {
        List::read(folder).is_some_and(|list| list.unchanged(folder, name).is_some())
    }
}

/// A relative path as the list holds it on every system.
fn portable(name: &Path) -> String {
    name.to_string_lossy().replace('\\', "/")
}
