//! How brikscope writes files, and how it keeps within a battle's folder.
//!
//! Every file is made in a hidden draft folder and then renamed into place, so it appears whole or not at all. What
//! may be replaced depends on what the file is for.
//!
//! | The file is | Write it with | It replaces |
//! |---|---|---|
//! | One output: a video, a map, a PDF, a lens | [`write`](fn@write), [`Output`] | An output that is as brikscope left it |
//! | One of a folder of outputs: a report | [`OutputSet`] | The same |
//! | Read, changed and saved: settings, an army | [`update`] | The bytes that were read |
//! | New: a still, a copy | [`create`] | Nothing |
//!
//! An output whose name is taken by anything else is written beside that, under a number. [`check`] refuses instead.
//! A path in a battle's folder comes from [`inside`].

mod disk;
mod draft;
mod error;
mod inside;
mod output;
mod seal;
mod set;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use self::disk::{rename, sync};
use self::draft::Draft;
pub use self::error::Error;
pub(crate) use self::error::is_full;
pub use self::inside::{inside, inside_if_within};
pub use self::output::{Output, Written, check, discard, keep_copy, write};
pub use self::set::OutputSet;

/// Writes a file under a name that nothing has yet. Its folder is made if need be.
pub fn create(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    create_with(path, bytes, |_| {})
}

/// `prepare` is given the draft's file while that is still empty.
fn create_with(path: &Path, bytes: &[u8], prepare: fn(&Path)) -> Result<(), Error> {
    let draft = Draft::beside(path)?;
    prepare(&draft.write(0, b"").map_err(Error::io(path))?);
    let file = draft.write(0, bytes).map_err(Error::io(path))?;
    if exists(path) {
        return Err(Error::Exists(path.to_owned()));
    }
    draft::place(&file, path)
}

/// Like [`create`], for a file that only this user may read.
pub fn create_private(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    create_with(path, bytes, make_private)
}

/// Lets only this user read a file. On Windows, that holds already for all in the user's own folders.
#[cfg_attr(not(unix), expect(unused_variables, reason = "there is nothing to do"))]
pub fn make_private(path: &Path) {
    #[cfg(unix)]
    // A memory card's file system has no permissions to set.
    let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600));
}

/// Replaces a file that still holds `read`, the bytes from which `bytes` were made.
pub fn update(path: &Path, read: &[u8], bytes: &[u8]) -> Result<(), Error> {
    // A link that the user made to their own settings stays a link.
    let target = dunce::canonicalize(path).map_err(Error::io(path))?;
    let draft = Draft::beside(&target)?;
    let file = draft.write(0, bytes).map_err(Error::io(path))?;
    if fs::read(&target).map_err(Error::io(path))? != read {
        return Err(Error::Changed(path.to_owned()));
    }
    draft::place(&file, &target)
}

/// `path`, or else the first of `name-2.ext`, `name-3.ext` and so on that nothing has.
pub fn unused(path: &Path) -> PathBuf {
    first_name(path, |name| !exists(name))
}

/// Whether two paths lead to one file that is there.
pub fn is_same(one: &Path, other: &Path) -> bool {
    matches!((dunce::canonicalize(one), dunce::canonicalize(other)), (Ok(one), Ok(other)) if one == other)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn first_name(path: &Path, suits: impl Fn(&Path) -> bool) -> PathBuf {
    let mut name = path.to_owned();
    let mut number = 1;
    while !suits(&name) {
        number += 1;
        name = with_suffix(path, &number.to_string());
    }
    name
}

/// `name.ext` as `name-suffix.ext`.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path.file_stem().unwrap_or_default());
    name.push(format!("-{suffix}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Unlike [`Path::exists`], this counts a link that leads nowhere.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether `path` is an ordinary file that the user has not protected. Links and pipes are not.
fn is_writable_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| about.is_file() && !about.permissions().readonly())
}

/// Whether nothing is lost by writing at `path`. Scripts make empty files to reserve a name.
fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().map_or(true, |about| about.len() == 0 && is_writable_file(path))
}
