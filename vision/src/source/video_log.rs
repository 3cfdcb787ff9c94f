//! Reads ffmpeg's log, which describes each frame before its pixels come down the pipe.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::Sender;
use std::time::Duration;

use calibration::PictureSize;

use crate::frame::pixels::{Coding, Matrix};

/// What ffmpeg 5 and later versions say when they give up on a frame.
const UNDECODABLE: [&str; 3] = ["Error while decoding stream", "Error submitting packet to decoder", "Decoding error"];

/// A line of the log that matters.
#[derive(Debug, PartialEq)]
pub(super) enum Note {
    Frame(Stamp),
    /// A frame was left out.
    Damaged,
    Error(String),
}

/// What the `showinfo` filter says of a frame.
#[derive(Debug, PartialEq)]
pub(super) struct Stamp {
    pub(super) time: Option<Duration>,
    pub(super) size: PictureSize,
    pub(super) coding: Coding,
}

/// Passes on notes until the log ends or nobody listens.
pub(super) fn follow(log: impl Read, notes: &Sender<Note>) {
    let mut begun = None;
    for line in BufReader::new(log).split(b'\n').map_while(Result::ok) {
        if note(&String::from_utf8_lossy(&line), &mut begun).is_some_and(|note| notes.send(note).is_err()) {
            return;
        }
    }
}

/// A frame takes two lines: the first begins its stamp, and the one about colour completes it.
fn note(line: &str, begun: &mut Option<Stamp>) -> Option<Note> {
    if !line.starts_with("[Parsed_showinfo") {
        let (_, message) = line.split_once("[error] ").or_else(|| line.split_once("[fatal] "))?;
        let undecodable = UNDECODABLE.iter().any(|words| message.starts_with(words));
        return Some(if undecodable { Note::Damaged } else { Note::Error(message.trim().to_owned()) });
    }
    if let Some(pts) = field(line, " pts:") {
        let (width, height) = field(line, " s:")?.split_once('x')?;
        *begun = Some(Stamp {
            time: pts.parse::<i64>().ok().map(|micros| Duration::from_micros(micros.max(0).unsigned_abs())),
            size: PictureSize { width: width.parse().ok()?, height: height.parse().ok()? },
            coding: Coding { full_range: field(line, " fmt:") == Some("yuvj420p"), ..Coding::default() },
        });
    }
    let range = field(line, "color_range:")?;
    let mut stamp = begun.take()?;
    stamp.coding.full_range |= range == "pc";
    stamp.coding.matrix = match field(line, "color_space:") {
        Some("bt709") => Matrix::Bt709,
        Some("bt2020nc" | "bt2020c") => Matrix::Bt2020,
        _ => Matrix::Bt601,
    };
    Some(Note::Frame(stamp))
}

fn field<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    line.split_once(label)?.1.split_whitespace().next()
}
