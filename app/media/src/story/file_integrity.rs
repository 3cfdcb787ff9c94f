//! Quick looks for the damage that a failed copy or a bad disk does to stills and footage. Decoders pass over it
//! without a word, and decoding everything before an export would take minutes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use vision::Frame;

/// A lost sector reads as 512 zeros or more, which fill one aligned block of this size. Compressed pixels never do.
const ZEROED_BYTES: usize = 256;
const JPEG_SCAN: [u8; 2] = [0xff, 0xda];
const JPEG_END: [u8; 2] = [0xff, 0xd9];

/// Whether a still has a header, an end, and no hole between them.
pub(super) fn is_sound_still(path: &Path) -> bool {
    if image::image_dimensions(path).is_err() {
        return false;
    }
    let Ok(bytes) = fs::read(path) else { return false };
    let Some(hole) = bytes.chunks_exact(ZEROED_BYTES).rposition(|block| block == [0; ZEROED_BYTES]) else {
        return bytes.ends_with(&JPEG_END) || Frame::read(path).is_ok();
    };
    // Picture editors pad the headers with zeros.
    bytes[hole * ZEROED_BYTES..].windows(2).any(|marker| marker == JPEG_SCAN) && Frame::read(path).is_ok()
}

/// Whether an MP4's boxes follow one another to the very end of the file. Footage has two for every half second.
pub(super) fn is_sound_footage(path: &Path) -> bool {
    File::open(path).and_then(boxes_fill).unwrap_or(false)
}

fn boxes_fill(mut file: File) -> io::Result<bool> {
    let length = file.metadata()?.len();
    let mut start = 0;
    while start < length {
        let (mut size, mut kind, mut long_size) = ([0; 4], [0; 4], [0; 8]);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut size)?;
        file.read_exact(&mut kind)?;
        let size = match u32::from_be_bytes(size) {
            1 => file.read_exact(&mut long_size).map(|()| u64::from_be_bytes(long_size))?,
            size => u64::from(size),
        };
        if size < 8 || !kind.iter().all(u8::is_ascii_alphanumeric) {
            return Ok(false);
        }
        start = start.saturating_add(size);
    }
    Ok(start == length)
}
