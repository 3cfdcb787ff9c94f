//! A folder of pictures.

use std::fs;
use std::path::{Path, PathBuf};

use crate::SourceError;
use crate::frame::has_picture_extension;

/// The pictures in a folder as a person would order them: `IMG_2` before `img_10`.
///
/// Hidden files, subfolders and files that are not named like pictures are passed over.
pub fn pictures_in(folder: &Path) -> Result<Vec<PathBuf>, SourceError> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| SourceError::unreadable(folder, &cause))?;
    paths.retain(|path| has_picture_extension(path) && !stem(path).starts_with('.') && path.is_file());
    paths.sort_by(|a, b| alphanumeric_sort::compare_str(stem(a), stem(b)).then_with(|| a.cmp(b)));
    if paths.is_empty() { Err(SourceError::EmptyFolder { name: folder.display().to_string() }) } else { Ok(paths) }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}
