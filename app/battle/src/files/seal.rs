//! A checksum that an output carries in a comment of its own format. By it brikscope knows a file that it made and
//! that nobody has changed, wherever the file has been moved, with no record kept anywhere else.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crc32fast::Hasher;

use super::disk;

/// The seal, and whatever its format puts after it, lie within this many bytes of the file's end.
const ENDING_BYTES: u64 = 256;
/// A PNG ends with an empty `IEND` chunk, of this length.
const IEND_BYTES: usize = 12;

/// Adds the seal to a finished file. One of a format with no comments is left as it is, and so is never replaced.
pub(super) fn add(path: &Path) -> io::Result<()> {
    let mut file = disk::patiently(|| File::options().read(true).write(true).open(path))?;
    let Some(Parts { format, mut body, before, after }) = Parts::read(&mut file)? else { return Ok(()) };
    body.update(&before);
    body.update(&after);
    file.seek(SeekFrom::End(-(after.len() as i64)))?;
    file.write_all(&[format.seal(body.finalize()), after].concat())
}

/// Whether a file has a seal, and is otherwise byte for byte what was sealed.
pub(super) fn is_intact(path: &Path) -> bool {
    let parts = File::open(path).and_then(|mut file| Parts::read(&mut file));
    let Ok(Some(Parts { format, mut body, before, after })) = parts else { return false };
    let Some(start) = before.len().checked_sub(format.seal(0).len()) else { return false };
    body.update(&before[..start]);
    body.update(&after);
    before[start..] == format.seal(body.finalize())
}

/// The checksum of all that `reader` gives, ready for more.
pub(super) fn checksum(mut reader: impl Read) -> io::Result<Hasher> {
    let mut hasher = Hasher::new();
    let mut block = vec![0; 1 << 16];
    loop {
        match reader.read(&mut block)? {
            0 => return Ok(hasher),
            length => hasher.update(&block[..length]),
        }
    }
}

/// A file, divided where its format takes a last comment.
struct Parts {
    format: Format,
    /// The checksum of all but its ending.
    body: Hasher,
    /// Its ending, up to that place and from there on.
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Parts {
    fn read(file: &mut File) -> io::Result<Option<Self>> {
        let mut start = Vec::new();
        Read::take(&*file, 8).read_to_end(&mut start)?;
        let Some(format) = Format::of(&start) else { return Ok(None) };
        file.rewind()?;
        let body = checksum(Read::take(&*file, file.metadata()?.len().saturating_sub(ENDING_BYTES)))?;
        let mut before = Vec::new();
        file.read_to_end(&mut before)?;
        let Some(place) = format.comment_place(&before) else { return Ok(None) };
        let after = before.split_off(place);
        Ok(Some(Self { format, body, before, after }))
    }
}

#[derive(Clone, Copy)]
enum Format {
    Mp4,
    Gif,
    Png,
    Pdf,
    Yaml,
    Zip,
}

impl Format {
    fn of(start: &[u8]) -> Option<Self> {
        match start {
            [_, _, _, _, b'f', b't', b'y', b'p'] => Some(Self::Mp4),
            [b'G', b'I', b'F', ..] => Some(Self::Gif),
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'%', b'P', b'D', b'F', ..] => Some(Self::Pdf),
            [b'%', b'Y', b'A', b'M', b'L', ..] => Some(Self::Yaml),
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            _ => None,
        }
    }

    /// The last place in a file's `ending` at which a comment may stand.
    fn comment_place(self, ending: &[u8]) -> Option<usize> {
        match self {
            Self::Mp4 | Self::Yaml => Some(ending.len()),
            Self::Gif => ending.len().checked_sub(1),
            // In place of the length of its empty comment, which then ends the new one.
            Self::Zip => ending.len().checked_sub(2),
            Self::Png => ending.len().checked_sub(IEND_BYTES),
            Self::Pdf => ending.windows(b"startxref".len()).rposition(|word| word == b"startxref"),
        }
    }

    /// The comment that holds `checksum`. Its length depends only on the format.
    fn seal(self, checksum: u32) -> Vec<u8> {
        let text = format!("Made by brikscope, CRC-32 {checksum:08x}");
        match self {
            Self::Mp4 => [&(8 + text.len() as u32).to_be_bytes(), b"free".as_slice(), text.as_bytes()].concat(),
            Self::Gif => [&[0x21, 0xfe, text.len() as u8], text.as_bytes(), &[0]].concat(),
            Self::Png => {
                let chunk = format!("tEXtComment\0{text}").into_bytes();
                let length = (chunk.len() - "tEXt".len()) as u32;
                [&length.to_be_bytes(), chunk.as_slice(), &crc32fast::hash(&chunk).to_be_bytes()].concat()
            }
            Self::Zip => [&(text.len() as u16 + 2).to_le_bytes(), text.as_bytes()].concat(),
            Self::Pdf => format!("% {text}\n").into_bytes(),
            Self::Yaml => format!("# {text}\n").into_bytes(),
        }
    }
}
