//! Finds a position in metadata, and erases one where it lies in a file that cannot be taken apart: TIFF, HEIC or raw.

use std::ops::Range;

use memchr::memmem;

/// How EXIF data starts, in each byte order. It is a TIFF file in small.
const TIFF_HEADERS: [&[u8]; 2] = [b"II*\0", b"MM\0*"];
const GPS_DIRECTORY_TAG: usize = 0x8825;
/// Latitude and longitude, of the camera and of its subject.
const COORDINATE_TAGS: [usize; 4] = [0x02, 0x04, 0x14, 0x16];
const ENTRY_BYTES: usize = 12;
/// The bytes in one value of each TIFF type.
const TYPE_BYTES: [usize; 13] = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8];
/// Parts of the names of XMP's properties for a place, in lower case.
const XMP_NAMES: [&[u8]; 5] = [b"latitude", b"longitude", b"gpscoordinates", b"location", b":city"];
/// The position of an embedded video, and IPTC's city and sublocation.
const OTHER_SIGNS: [&[u8]; 4] = [b"\xa9xyz", b"loci\0\0\0\0", b"\x1c\x02\x5a\0", b"\x1c\x02\x5c\0"];

/// Whether some metadata says where a picture was taken.
pub(super) fn is_in(metadata: &[u8]) -> bool {
    let has = |text: &[u8], signs: &[&[u8]]| signs.iter().any(|sign| memmem::find(text, sign).is_some());
    !gps_data(metadata).is_empty() || has(metadata, &OTHER_SIGNS) || has(&metadata.to_ascii_lowercase(), &XMP_NAMES)
}

/// `file` with its GPS data zeroed and its XMP places blanked. Everything else stays at its offset.
pub(super) fn erased(file: &[u8]) -> Vec<u8> {
    let mut erased = file.to_vec();
    gps_data(file).into_iter().for_each(|range| erased[range].fill(0));
    xmp_places(file).into_iter().for_each(|range| erased[range].fill(b' '));
    erased
}

/// Where the GPS directories with coordinates lie, and their values, in any EXIF data within `bytes`.
fn gps_data(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for start in TIFF_HEADERS.into_iter().flat_map(|header| memmem::find_iter(bytes, header)) {
        let ranges = Tiff(&bytes[start..]).gps_data().unwrap_or_default();
        found.extend(ranges.into_iter().map(|range| start + range.start..start + range.end));
    }
    found
}

struct Tiff<'a>(&'a [u8]);

impl Tiff<'_> {
    fn gps_data(&self) -> Option<Vec<Range<usize>>> {
        let pointer =
            self.entries(self.number(4, 4)?)?.find(|&entry| self.number(entry, 2) == Some(GPS_DIRECTORY_TAG))?;
        let directory = self.number(pointer + 8, 4)?;
        let entries: Vec<usize> = self.entries(directory)?.collect();
        if !entries.iter().filter_map(|&entry| self.number(entry, 2)).any(|tag| COORDINATE_TAGS.contains(&tag)) {
            return None;
        }
        // With its count zeroed the directory is empty, and the zeros after that say that none follows it.
        let mut ranges: Vec<_> = entries.iter().filter_map(|&entry| self.value(entry)).collect();
        ranges.push(directory..directory + 2 + entries.len() * ENTRY_BYTES);
        ranges.retain(|range| range.end <= self.0.len());
        Some(ranges)
    }

    fn entries(&self, directory: usize) -> Option<impl Iterator<Item = usize>> {
        Some((0..self.number(directory, 2)?).map(move |index| directory + 2 + index * ENTRY_BYTES))
    }

    /// Where an entry's value lies, if it is too long to be in the entry itself.
    fn value(&self, entry: usize) -> Option<Range<usize>> {
        let length = TYPE_BYTES.get(self.number(entry + 2, 2)?)?.checked_mul(self.number(entry + 4, 4)?)?;
        let start = self.number(entry + 8, 4)?;
        (length > 4).then_some(start..start.checked_add(length)?)
    }

    fn number(&self, at: usize, length: usize) -> Option<usize> {
        let bytes = self.0.get(at..)?.get(..length)?.iter();
        let push = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        Some(if self.0[0] == b'M' { bytes.fold(0, push) } else { bytes.rfold(0, push) })
    }
}

/// Where the values of XMP's properties for a place lie, whether they are attributes or elements.
fn xmp_places(file: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for start in memmem::find_iter(file, b"<rdf:RDF") {
        let Some(length) = memmem::find(&file[start..], b"</rdf:RDF>") else { break };
        let packet = file[start..start + length].to_ascii_lowercase();
        for name in XMP_NAMES.into_iter().flat_map(|name| memmem::find_iter(&packet, name)) {
            found.extend(value_after(&packet, name).map(|value| start + value.start..start + value.end));
        }
    }
    found
}

/// The value of the property whose name goes on at `name`.
pub(super) fn value_after(xml: &[u8], name: usize) -> Option<Range<usize>> {
    let name_end = name + xml[name..].iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b':')?;
    let (start, closer) = match xml[name_end..] {
        [b'=', quote @ (b'"' | b'\''), ..] => (name_end + 2, quote),
        [b'>', ..] => (name_end + 1, b'<'),
        _ => return None,
    };
    let value = start..start + memchr::memchr(closer, &xml[start..])?;
    (!xml[value.clone()].trim_ascii().is_empty()).then_some(value)
}
