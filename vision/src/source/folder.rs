//! A folder of pictures.

mod exif_time;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::exif_time::ExifTime;
use crate::SourceError;
use crate::frame::has_picture_extension;

/// The pictures in a folder in the order that they were taken. Where their EXIF times do not tell, they go by name as a
/// person would order them: `IMG_2` before `img_10`.
///
/// Hidden files, subfolders and files that are not named like pictures are passed over.
pub fn pictures_in(folder: &Path) -> Result<Vec<PathBuf>, SourceError> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| SourceError::unreadable(folder, &cause))?;
    paths.retain(|path| has_picture_extension(path) && !stem(path).starts_with('.') && path.is_file());
    if paths.is_empty() {
        return Err(SourceError::EmptyFolder { name: folder.display().to_string() });
    }
    Ok(in_order_taken(paths))
}

/// Any pictures in that order. One with no time stays behind the one whose name comes before its own.
pub fn in_order_taken(mut by_name: Vec<PathBuf>) -> Vec<PathBuf> {
    by_name.sort_by(|a, b| alphanumeric_sort::compare_str(stem(a), stem(b)).then_with(|| a.cmp(b)));
    let stated: Vec<Option<ExifTime>> = by_name.iter().map(|path| ExifTime::read(path)).collect();
    let all_have_zones = stated.iter().flatten().all(|time| time.utc.is_some());
    let comparable = |time: &ExifTime| if all_have_zones { time.utc } else { Some(time.local) };
    let mut time = stated.iter().flatten().next().and_then(comparable);
    let mut timed = Vec::new();
    for (path, stated) in by_name.into_iter().zip(&stated) {
        time = stated.as_ref().and_then(comparable).or(time);
        timed.push((time, path));
    }
    timed.sort_by_key(|(time, _)| *time);
    timed.into_iter().map(|(_, path)| path).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}
