//! Where the photographs and ray-traced scenes are, and how their folders are read.

use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

/// The ray-traced living rooms with a fixed camera.
pub const HOME_STILLS: [&str; 14] = [
    "home-plain",
    "home-soft-lens",
    "home-phone-look",
    "home-clipped",
    "home-sunlight",
    "home-stream",
    "home-upscaled",
    "home-paper",
    "home-glare",
    "home-anchors",
    "home-small-1080p",
    "home-small-4k",
    "home-carpet",
    "home-evening",
];
/// The ray-traced hand-held photographs of one battle. The last shows too few anchors to be placed alone.
pub const HOME_PHOTOGRAPHS: [&str; 4] = ["home-photo-1", "home-photo-2", "home-photo-3", "home-photo-4"];
/// The real board games among the photographs.
pub const BOARD_GAMES: [&str; 4] = ["boards/tripod", "boards/webcam-clip", "boards/dim-room", "boards/flat-discs"];

/// A file or folder among the photographs, which `BRIKSCOPE_PHOTOS` points to. Without them, says so and gives `None`.
pub fn photos(name: &str) -> Option<PathBuf> {
    within("BRIKSCOPE_PHOTOS", name)
}

/// The folder of a ray-traced scene: one in the repository, or else one in the folder that `BRIKSCOPE_SCENES` points
/// to. Without it, says so and gives `None`.
pub fn ray_traced(name: &str) -> Option<PathBuf> {
    kept(name).or_else(|| within("BRIKSCOPE_SCENES", name))
}

/// The same for a ray-traced sequence of untagged pieces, and `BRIKSCOPE_UNTAGGED`.
pub fn untagged(name: &str) -> Option<PathBuf> {
    kept(name).or_else(|| within("BRIKSCOPE_UNTAGGED", name))
}

fn kept(name: &str) -> Option<PathBuf> {
    Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("ray-traced").join(name)).filter(|kept| kept.exists())
}

/// What is in a folder, in order of name.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// What a JSON file holds.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}

fn within(variable: &str, name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os(variable).filter(|folder| !folder.is_empty());
    if folder.is_none() {
        eprintln!("{name} needs {variable}");
    }
    Some(Path::new(&folder?).join(name))
}
