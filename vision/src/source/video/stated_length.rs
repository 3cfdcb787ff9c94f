//! What the header of an AVI, ASF or FLV file says of its length. ffmpeg reads a part of one as if it were whole.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

/// How much of a file is searched for the header's fields.
const HEADER_BYTES: u64 = 4096;
const ASF_HEADER: &[u8] = b"\x30\x26\xb2\x75\x8e\x66\xcf\x11";
const ASF_FILE_PROPERTIES: &[u8] = b"\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65";

/// The length of the whole file.
pub(super) struct StatedLength {
    bytes: u64,
    /// None where ffmpeg reports it rightly.
    pub(super) duration: Option<Duration>,
}

impl StatedLength {
    /// The header's figures, if the file has fewer bytes than they say.
    pub(super) fn if_unmet(path: &Path) -> Option<Self> {
        let (file, mut header) = (File::open(path).ok()?, Vec::new());
        let present = file.metadata().ok()?.len();
        file.take(HEADER_BYTES).read_to_end(&mut header).ok()?;
        let stated = avi(&header).or_else(|| asf(&header)).or_else(|| flv(&header))?;
        (stated.bytes > present).then_some(stated)
    }
}

fn avi(header: &[u8]) -> Option<StatedLength> {
    if !header.starts_with(b"RIFF") || header.get(24..28)? != b"avih" {
        return None;
    }
    let number = |at| field(header, at).map(u32::from_le_bytes);
    // A file that was written to a pipe never had its size filled in.
    let riff_size = number(4).filter(|&size| size != u32::MAX)?;
    let (frame_micros, frames) = (number(32)?, number(48)?);
    let duration = Duration::from_micros(u64::from(frame_micros) * u64::from(frames));
    Some(StatedLength { bytes: u64::from(riff_size) + 8, duration: Some(duration) })
}

fn asf(header: &[u8]) -> Option<StatedLength> {
    let properties = after(header.strip_prefix(ASF_HEADER)?, ASF_FILE_PROPERTIES)?;
    let number = |at| field(properties, at).map(u64::from_le_bytes);
    let (playing, preroll) = (Duration::from_micros(number(48)? / 10), Duration::from_millis(number(64)?));
    Some(StatedLength { bytes: number(24)?, duration: Some(playing.saturating_sub(preroll)) })
}

fn flv(header: &[u8]) -> Option<StatedLength> {
    let size = after(header.strip_prefix(b"FLV")?, b"\x08filesize\0")?;
    Some(StatedLength { bytes: f64::from_be_bytes(field(size, 0)?) as u64, duration: None })
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn after<'a>(bytes: &'a [u8], label: &[u8]) -> Option<&'a [u8]> {
    bytes.get(bytes.windows(label.len()).position(|window| window == label)? + label.len()..)
}
