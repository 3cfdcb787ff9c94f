//! Pictures that players take themselves. A battle's folder gets passed on, so none in it says where it was taken.

mod metadata;
mod position;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use battle::files;
use image::RgbaImage;
use image::buffer::ConvertBuffer;
use vision::Frame;

use self::metadata::Stripped;
use crate::Error;
use crate::paint::png;

/// The folder for them, inside the battle's.
pub const CLOSE_UPS: &str = "close-ups";
/// The limit that [`Frame::read`] sets on any picture file.
const LARGEST_FILE_BYTES: u64 = 500_000_000;
/// Phones export one of these beside each live photo.
const VIDEOS: [&str; 4] = ["mov", "mp4", "m4v", "3gp"];

/// Puts a copy of the `picture` among the close-ups of the `battle` in that folder, and returns where.
/// Of all that the camera noted, the copy keeps the time and the rotation.
pub fn add_close_up(battle: &Path, picture: &Path) -> Result<PathBuf, Error> {
    let frame = Frame::read(picture)?;
    let original = read(picture).map_err(Error::Request)?;
    keep(battle, picture.file_name().unwrap_or_default().into(), &frame, &original)
}

/// The same for the bytes of a `picture` that has no name, which is given one from its contents.
pub fn add_sent_close_up(battle: &Path, picture: &[u8]) -> Result<PathBuf, Error> {
    let name = format!("phone-{:08x}", crc32fast::hash(picture));
    keep(battle, name.into(), &Frame::decode("the photograph", picture)?, picture)
}

fn keep(battle: &Path, mut name: PathBuf, frame: &Frame, original: &[u8]) -> Result<PathBuf, Error> {
    let (copy, extension) = match Stripped::of(original) {
        Some(stripped) if pixels(&stripped.bytes) == Some(frame.rgba()) => (stripped.bytes, stripped.extension),
        _ => (metadata::dated_like(png(&frame.rgba().convert())?, original), "png"),
    };
    name.set_extension(extension);
    let path = files::inside(battle, Path::new(CLOSE_UPS).join(name))?;
    if read(&path).is_ok_and(|there| there == copy) {
        return Ok(path);
    }
    let path = files::unused(&path);
    files::create(&path, &copy)?;
    Ok(path)
}

/// Removes the position from each picture that was copied into the `battle`'s close-ups by hand, and returns what to
/// tell the players. No pixel changes, and a picture with no position is not touched.
pub fn remove_positions(battle: &Path) -> Vec<String> {
    let (mut cleared, mut notes) = (Vec::new(), Vec::new());
    let mut folders: Vec<PathBuf> = files::inside(battle, CLOSE_UPS).into_iter().collect();
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            // An entry's own type is that of a link, not of what it leads to.
            let (Ok(kind), path) = (entry.file_type(), entry.path()) else { continue };
            let name = path.strip_prefix(battle).unwrap_or(&path).display().to_string();
            if kind.is_dir() {
                folders.push(path);
            } else if kind.is_file() {
                match remove_position(&path) {
                    Ok(true) => cleared.push(name),
                    Ok(false) => {}
                    Err(why) => notes.push(format!(
                        "{name} may say where it was taken, and is left as it is: {why}. Take it out before you pass \
                         the battle on."
                    )),
                }
            }
        }
    }
    cleared.sort();
    notes.sort();
    notes.extend(match &cleared[..] {
        [] => None,
        [one] => Some(format!("The position was removed from {one}. Its picture, time and rotation are as they were.")),
        [first, rest @ ..] => Some(format!(
            "The position was removed from {first} and {} more. Their pictures, times and rotations are as they were.",
            rest.len()
        )),
    });
    notes
}

/// Returns whether the file had a position.
pub(crate) fn remove_position(path: &Path) -> Result<bool, String> {
    if path.extension().is_some_and(|found| VIDEOS.iter().any(|video| found.eq_ignore_ascii_case(video))) {
        return Err("it is a video, which the report does not use".to_owned());
    }
    let original = read(path)?;
    let cleared = match Stripped::of(&original) {
        Some(stripped) if stripped.had_position => stripped.bytes,
        Some(_) => return Ok(false),
        None => position::erased(&original),
    };
    if cleared == original {
        return Ok(false);
    }
    // This may be the only copy.
    if pixels(&cleared) != pixels(&original) {
        return Err("its picture would change".to_owned());
    }
    files::update(path, &original, &cleared).map_err(|error| error.to_string())?;
    Ok(true)
}

fn pixels(file: &[u8]) -> Option<RgbaImage> {
    Frame::decode("a close-up", file).ok().map(|frame| frame.rgba())
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let file = File::open(path).and_then(|file| file.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes));
    match file {
        Ok(length) if length as u64 > LARGEST_FILE_BYTES => Err("it is too large for a picture".to_owned()),
        Ok(_) => Ok(bytes),
        Err(cause) => Err(format!("it cannot be read ({cause})")),
    }
}
