//! When a photograph was taken, by its EXIF data.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use exif::{Exif, In, Tag, Value};
use jiff::civil::DateTime;

/// The tags for a time, its fraction of a second and its zone, best first. An editor rewrites the last.
const TAGS: [[Tag; 3]; 3] = [
    [Tag::DateTimeOriginal, Tag::SubSecTimeOriginal, Tag::OffsetTimeOriginal],
    [Tag::DateTimeDigitized, Tag::SubSecTimeDigitized, Tag::OffsetTimeDigitized],
    [Tag::DateTime, Tag::SubSecTime, Tag::OffsetTime],
];

/// When a photograph was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExifTime {
    /// What the camera's clock showed.
    pub local: DateTime,
    /// The same moment in UTC, if the camera named its zone.
    pub utc: Option<DateTime>,
}

impl ExifTime {
    /// The time that a picture file states, if it states one.
    pub fn read(path: &Path) -> Option<Self> {
        let exif = exif::Reader::new().read_from_container(&mut BufReader::new(File::open(path).ok()?)).ok()?;
        TAGS.into_iter().find_map(|tags| Self::from_tags(&exif, tags))
    }

    fn from_tags(exif: &Exif, [time, fraction, zone]: [Tag; 3]) -> Option<Self> {
        let ascii = |tag| match &exif.get_field(tag, In::PRIMARY)?.value {
            Value::Ascii(texts) => texts.first(),
            _ => None,
        };
        let mut stated = exif::DateTime::from_ascii(ascii(time)?).ok()?;
        // Cameras leave these two blank when they do not know them, and the time stands without.
        let _ = ascii(fraction).map(|fraction| stated.parse_subsec(fraction));
        let _ = ascii(zone).map(|zone| stated.parse_offset(zone));
        let whole = DateTime::strptime("%Y-%m-%d %H:%M:%S", stated.to_string()).ok()?;
        let local = whole.checked_add(std::time::Duration::from_nanos(stated.nanosecond.unwrap_or(0).into())).ok()?;
        let utc = stated.offset.and_then(|minutes| local.checked_sub(jiff::Span::new().minutes(minutes)).ok());
        Some(Self { local, utc })
    }
}
