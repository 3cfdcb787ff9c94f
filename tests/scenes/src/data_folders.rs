//! Where the photographs and ray-traced scenes are.

use std::path::{Path, PathBuf};

/// A file or folder among the photographs, which `BRIKSCOPE_PHOTOS` points to. Without them, says so and gives `None`.
pub fn photos(name: &str) -> Option<PathBuf> {
    within("BRIKSCOPE_PHOTOS", name)
}

/// The folder of a ray-traced scene: one in the repository, or else one in the folder that `BRIKSCOPE_SCENES` points
/// to. Without it, says so and gives `None`.
pub fn ray_traced(name: &str) -> Option<PathBuf> {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("ray-traced").join(name);
    if kept.exists() { Some(kept) } else { within("BRIKSCOPE_SCENES", name) }
}

fn within(variable: &str, name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os(variable).filter(|folder| !folder.is_empty());
    if folder.is_none() {
        eprintln!("{name} needs {variable}");
    }
    Some(Path::new(&folder?).join(name))
}
