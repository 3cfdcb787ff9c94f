//! Which files in a battle's folder are its own. The folder may hold anything else of the user's.

use std::fs;
use std::path::Path;

use crate::record::Record;
use crate::{Battle, Error, files, store};

/// The folders that brikscope fills, but for its exports.
const FOLDERS: [&str; 5] = ["footage", "stills", "portraits", "close-ups", "packed"];

impl Battle {
    /// Those folders, and the sources that lie in the battle's own.
    fn places(&self) -> impl Iterator<Item = &str> {
        let cameras = self.rig().into_iter().flat_map(|rig| &rig.cameras);
        FOLDERS.into_iter().chain(cameras.filter(|camera| camera.key.is_none()).map(|camera| camera.source.as_str()))
    }

    /// Whether the file of this name would be one of its [`belongings`](Self::belongings).
    pub(crate) fn owns(&self, name: &str) -> bool {
        name != crate::LOG_FILE && self.places().any(|place| !place.is_empty() && Path::new(name).starts_with(place))
    }

    /// The names of the files that it keeps beside its log. Links are left out.
    pub fn belongings(&self) -> Vec<String> {
        let (mut names, mut unread): (Vec<String>, Vec<String>) =
            (Vec::new(), self.places().map(str::to_owned).collect());
        while let Some(name) = unread.pop() {
            let Ok(path) = files::inside(self.folder(), &name) else { continue };
            let within = fs::read_dir(&path)
                .into_iter()
                .flatten()
                .flatten()
                .filter_map(|entry| entry.file_name().into_string().ok());
            unread.extend(within.filter(|file| !file.starts_with(".brikscope-")).map(|file| format!("{name}/{file}")));
            names.extend((path.is_file() && self.owns(&name)).then_some(name));
        }
        names.sort();
        names.dedup();
        names
    }

    /// Copies those of its belongings that are `wanted` into another `folder`.
    pub(crate) fn copy_belongings(&self, folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<(), Error> {
        for name in self.belongings().into_iter().filter(|name| wanted(name)) {
            let copy = files::inside(folder, &name)?;
            copy.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::disk(&copy))?;
            fs::copy(self.folder().join(&name), &copy).map_err(Error::disk(&copy))?;
        }
        Ok(())
    }

    /// Its log, to pass on: with only the pictures that `is_sent`, and each source by its `harmless` name.
    pub fn log_to_send(
        &self,
        is_sent: impl Fn(&str) -> bool,
        harmless: impl Fn(&str) -> String,
    ) -> Result<Vec<u8>, Error> {
        store::edited(self.folder(), |record| match record {
            Record::Camera(taken) => taken.file().is_none_or(&is_sent),
            Record::Rig(rig) => {
                let unkeyed = rig.cameras.iter_mut().filter(|camera| camera.key.is_none());
                unkeyed.for_each(|camera| camera.source = harmless(&camera.source));
                true
            }
            _ => true,
        })
    }
}
