//! What the program and a driver say to each other: a line of JSON each, and after a frame's line its bytes.

use std::io::{self, BufRead, Read, Write};

use calibration::PictureSize;
use serde::{Deserialize, Serialize};

use crate::{CameraMode, Fault, Locks, PixelFormat};

/// What a driver is asked. Its first request is its job, and only a keeper takes more.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    List,
    Modes(Listed),
    Stream(Listed, CameraMode, Way),
    /// Puts back what an earlier keeper could not, notes how the camera is, and leaves it so when the requests end.
    Keep(Listed, Vec<Change>),
    Hold,
    Darken,
    LetGo(Automatic),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    Listed(Vec<Listed>),
    Modes(Vec<CameraMode>),
    Frame(Buffer),
    /// A keeper's state: what it holds, and what it has to put back.
    Kept(Locks, Vec<Change>),
    Failed(Fault),
}

/// A video device as nokhwa lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub(crate) index: u32,
    pub(crate) name: String,
    /// The system's own name for it; empty on Linux.
    pub(crate) unique: String,
}

/// A way to a camera's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Way {
    Nokhwa,
    V4l2,
    Ffmpeg,
}

/// Something that a camera adjusts by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Automatic {
    Focus,
    Exposure,
    Colour,
}

impl Automatic {
    pub(crate) const ALL: [Self; 3] = [Self::Focus, Self::Exposure, Self::Colour];
}

/// A control as it was found, in two of its system's own numbers.
pub(crate) type Setting = [i64; 2];

/// A control that was changed in order to hold something.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) holds: Automatic,
    pub(crate) found: Setting,
}

/// A frame as the driver gave it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Buffer {
    /// What the bytes should be.
    pub layout: Layout,
    /// They may be too few or too many for that.
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// What a driver says of a frame's bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Layout {
    /// The size of the picture.
    pub size: PictureSize,
    /// Its encoding.
    pub format: PixelFormat,
    /// Bytes from one row to the next, if the driver tells.
    pub stride: Option<usize>,
    /// Whether Y runs from 0 to 255, and not from 16 to 235.
    pub is_full_range: bool,
    /// Whether the last row comes first.
    pub is_bottom_up: bool,
    /// Whether the bytes end where the frame does. Otherwise older frames' bytes may follow.
    pub is_trimmed: bool,
}

impl Layout {
    /// With nothing known but the size and the format.
    pub fn plain(size: PictureSize, format: PixelFormat) -> Self {
        Self { size, format, stride: None, is_full_range: false, is_bottom_up: false, is_trimmed: false }
    }
}

pub(crate) fn write_request(pipe: &mut impl Write, request: &Request) -> io::Result<()> {
    writeln!(pipe, "{}", serde_json::to_string(request)?)
}

pub(crate) fn read_requests(pipe: impl BufRead) -> impl Iterator<Item = Request> {
    pipe.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok())
}

pub(crate) fn write_reply(pipe: &mut impl Write, reply: &Reply) -> io::Result<()> {
    let bytes = if let Reply::Frame(buffer) = reply { &buffer.bytes[..] } else { &[] };
    write!(pipe, "\n{}\n", serde_json::to_string(&(reply, bytes.len()))?)?;
    pipe.write_all(bytes)?;
    pipe.flush()
}

/// The next reply, or none at the end. Other lines are passed over, since a camera's libraries may print too.
pub(crate) fn read_reply(pipe: &mut impl BufRead) -> Option<Reply> {
    let mut lines = pipe.by_ref().split(b'\n').map_while(Result::ok);
    let (mut reply, length): (Reply, usize) = lines.find_map(|line| serde_json::from_slice(&line).ok())?;
    if let Reply::Frame(buffer) = &mut reply {
        buffer.bytes = read_exactly(pipe, length)?;
    }
    Some(reply)
}

pub(crate) fn read_exactly(pipe: &mut impl Read, length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    (pipe.take(length as u64).read_to_end(&mut bytes).ok()? == length).then_some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_come_through_whole_among_a_librarys_chatter_and_half_a_frame_does_not() {
        let layout = Layout::plain(PictureSize::new(2, 2), PixelFormat::Grey);
        let mut pipe = Vec::new();
        for bytes in [b"\n{\n\xff", b"1234"] {
            pipe.extend(b"a plug-in has loaded");
            write_reply(&mut pipe, &Reply::Frame(Buffer { layout, bytes: bytes.to_vec() })).unwrap();
        }
        let mut cut_short = &pipe[..pipe.len() - 1];
        assert!(matches!(read_reply(&mut cut_short), Some(Reply::Frame(buffer)) if buffer.bytes == b"\n{\n\xff"));
        assert!(read_reply(&mut cut_short).is_none());
    }
}
