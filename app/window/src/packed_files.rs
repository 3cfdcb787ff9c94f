//! The files that packing up saves with a battle, for laying the table out again on another day.

use std::path::{Path, PathBuf};

use battle::files;

pub(crate) const PHOTO: &str = "table.jpg";
pub(crate) const MAP: &str = "map.png";
pub(crate) const ROSTER: &str = "roster.txt";

/// Where the battle in the folder `battle` keeps them.
pub(crate) fn packed_folder(battle: &Path) -> Result<PathBuf, files::Error> {
    files::inside(battle, "packed")
}
