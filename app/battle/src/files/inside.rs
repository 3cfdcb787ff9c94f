//! Paths that stay in a battle's folder. A battle from someone else may hold links, and its log may name anything.

use std::path::{self, Component, Path, PathBuf};

use super::Error;

/// The path of `name`, such as `stills/0001.jpg`, in a battle's `folder`, whether or not it is there yet.
///
/// It is refused if the name climbs out, if any part of it is a link, or if it is a pipe or a device, on which a reader
/// would wait for ever. `folder` itself is the user's choice, and may be a link.
pub fn inside(folder: &Path, name: impl AsRef<Path>) -> Result<PathBuf, Error> {
    let name = name.as_ref();
    let is_plain = |part: Component<'_>| matches!(part, Component::Normal(_));
    if name.as_os_str().is_empty() || !name.components().all(is_plain) {
        return Err(Error::Outside(name.to_string_lossy().into_owned()));
    }
    let mut path = folder.to_owned();
    for part in name.components() {
        path.push(part);
        match path.symlink_metadata() {
            Ok(about) if about.is_symlink() => return Err(Error::Link(path)),
            Ok(about) if !about.is_file() && !about.is_dir() => return Err(Error::Special(path)),
            _ => {}
        }
    }
    Ok(path)
}

/// Holds a path that the user chose to the rules of [`inside`], if it leads through the battle's `folder`.
pub fn inside_if_within(folder: &Path, path: &Path) -> Result<(), Error> {
    let (Ok(folder), Ok(path)) = (dunce::canonicalize(folder), path::absolute(path)) else { return Ok(()) };
    for entrance in path.ancestors().filter(|ancestor| dunce::canonicalize(ancestor).is_ok_and(|real| real == folder)) {
        let rest = path.components().skip(entrance.components().count());
        let name: PathBuf = rest.take_while(|part| *part != Component::ParentDir).collect();
        if !name.as_os_str().is_empty() {
            inside(entrance, name)?;
        }
    }
    Ok(())
}
