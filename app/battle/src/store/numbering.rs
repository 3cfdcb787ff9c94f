//! The numbers of footage and stills. None is used twice, since a file that was moved away may come back.

use std::fs;
use std::path::Path;

use crate::{Battle, files};

impl Battle {
    /// The highest number among the files that one of the battle's folders holds, or that the log says it held.
    pub fn last_file_number(&self, folder: &str) -> u64 {
        let number = |name: &Path| name.file_stem()?.to_str()?.parse::<u32>().ok();
        let logged =
            self.camera_records().iter().filter_map(|(_, record)| Path::new(record.file()?).strip_prefix(folder).ok());
        let entries = files::inside(self.folder(), folder).ok().and_then(|folder| fs::read_dir(folder).ok());
        let present = entries.into_iter().flatten().flatten().filter_map(|entry| number(&entry.path()));
        logged.filter_map(number).chain(present).max().map_or(0, u64::from)
    }
}
