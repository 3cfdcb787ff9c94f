//! Which picture a source of photographs shows in a session, and which others in its folder are new.
//!
//! A folder is never played through, since its earlier pictures would move the pieces back.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use battle::{Battle, CameraRecord, PhotographId, files};

/// The picture that stands for the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Showing {
    pub(crate) path: PathBuf,
    /// None if it cannot be read.
    pub(crate) id: Option<PhotographId>,
    /// Whether it is the battle's own still of that photograph.
    pub(crate) is_stored: bool,
}

/// A file's length and when it was last written.
type Stamp = Option<(u64, SystemTime)>;

/// Remembers files' checksums, so that a folder can be looked at often.
#[derive(Default)]
pub(crate) struct SourceWatch(HashMap<PathBuf, (Stamp, Option<PhotographId>)>);

impl SourceWatch {
    /// What a `source` that is a picture or a folder shows, and the pictures after that which `battle` has not had.
    pub(crate) fn look(&mut self, battle: &Battle, source: &Path) -> (Showing, Vec<PathBuf>) {
        let paths = if source.is_dir() { vision::pictures_in(source).unwrap_or_default() } else { Vec::new() };
        let ids: Vec<Option<PhotographId>> = paths.iter().map(|path| self.id(path)).collect();
        let is_had = |id: &Option<PhotographId>| id.is_some_and(|id| battle.has_photograph(id));
        // A battle from before photographs were logged has seen them all.
        let has_stills = battle.camera_records().iter().any(|(_, record)| matches!(record, CameraRecord::Still(_)));
        let latest = battle.latest_photograph();
        let (current, first_new) = match ids.iter().rposition(is_had) {
            Some(index) => (paths.get(index), index + 1),
            None if latest.is_some() => (None, 0),
            None if has_stills => (paths.last(), paths.len()),
            None => (paths.first(), 1),
        };
        let new = paths.iter().zip(&ids).skip(first_new).filter(|(_, id)| !is_had(id)).map(|(path, _)| path.clone());

        let path = current.map_or(source, PathBuf::as_path);
        let id = self.id(path);
        let stored = latest.and_then(|latest| {
            let still = files::inside(battle.folder(), latest.still.as_ref()?).ok().filter(|still| still.is_file())?;
            let is_replaced = is_had(&id) && (latest.is_accepted || id != Some(latest.id));
            let is_wanted = is_replaced || (current.is_none() && source.is_dir()) || files::is_same(&still, path);
            is_wanted.then_some(Showing { path: still, id: Some(latest.id), is_stored: true })
        });
        (stored.unwrap_or(Showing { path: path.to_owned(), id, is_stored: false }), new.collect())
    }

    fn id(&mut self, path: &Path) -> Option<PhotographId> {
        let stamp = fs::metadata(path).ok().and_then(|about| Some((about.len(), about.modified().ok()?)));
        match self.0.get(path) {
            Some(&(known, id)) if known == stamp => id,
            _ => {
                let id = vision::checksum_of(path).map(PhotographId);
                self.0.insert(path.to_owned(), (stamp, id));
                id
            }
        }
    }
}
