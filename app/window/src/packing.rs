//! Clearing the table in mid-battle, and laying it out again on another day.

mod lay_out;
mod pack_up;

use std::path::{Path, PathBuf};

use battle::files;

pub(crate) use lay_out::LayOut;
pub(crate) use pack_up::PackUp;

const PHOTO: &str = "table.jpg";
const MAP: &str = "map.png";
const ROSTER: &str = "roster.txt";

/// Where a battle keeps what was saved when it was last packed up.
fn keepsakes(battle: &Path) -> Result<PathBuf, files::Error> {
    files::inside(battle, "packed")
}
