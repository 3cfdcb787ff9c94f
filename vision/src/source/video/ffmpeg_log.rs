//! Reads ffmpeg's log, which describes each frame before its pixels come down the pipe.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::Sender;
use std::time::Duration;

use calibration::PictureSize;

use crate::frame::pixels::{Coding, ColourMatrix};

/// What ffmpeg 5 and later versions say when they give up on a frame.
const UNDECODABLE: [&str; 3] = ["Error while decoding stream", "Error submitting packet to decoder", "Decoding error"];
/// How the lines begin that come from the readers of containers which state their length.
const DEMUXERS: [&str; 6] = ["mov,", "matroska,", "flv ", "asf ", "avi ", "mxf "];
/// The tag in which an Android phone states how many frames a second it really took.
const CAPTURE_RATE: &str = "com.android.capture.fps";
/// The fewest lines of a high-definition picture.
const HIGH_DEFINITION: u32 = 720;

/// A line of the log that matters.
#[derive(Debug, PartialEq)]
pub(super) enum LogLine {
    Frame(FrameInfo),
    /// A frame was left out.
    Damaged,
    /// The container breaks off or cannot be followed, in these words.
    Broken(String),
    Error(String),
    /// How long the file says that its longest track is.
    Duration(Duration),
    /// Frames a second as they were taken.
    CaptureRate(f64),
    /// Frames a second as a video track is played.
    PlayingRate(f64),
}

/// What the `showinfo` filter says of a frame.
#[derive(Debug, PartialEq)]
pub(super) struct FrameInfo {
    pub(super) time: Option<Duration>,
    pub(super) size: PictureSize,
    pub(super) coding: Coding,
}

/// What earlier lines have said.
#[derive(Default)]
struct LogState {
    /// The frame whose description has begun.
    begun: Option<FrameInfo>,
    /// Whether the input is Y, U and V. ffmpeg converts any other by BT.601, and may not say so.
    is_yuv: Option<bool>,
}

/// Passes on the lines that matter until the log ends or nobody listens.
pub(super) fn follow(log: impl Read, log_lines: &Sender<LogLine>) {
    let mut state = LogState::default();
    for line in BufReader::new(log).split(b'\n').map_while(Result::ok) {
        if parse_line(&String::from_utf8_lossy(&line), &mut state)
            .is_some_and(|log_line| log_lines.send(log_line).is_err())
        {
            return;
        }
    }
}

/// A frame takes two lines: the first begins its description, and the one about colour completes it.
fn parse_line(line: &str, LogState { begun, is_yuv }: &mut LogState) -> Option<LogLine> {
    if let Some((_, track)) = line.split_once(": Video: ") {
        is_yuv.get_or_insert(track.contains(", yuv"));
    }
    if !line.starts_with("[Parsed_showinfo") {
        return parse_error(line).or_else(|| parse_header(line.split_once("[info] ")?.1.trim()));
    }
    if let Some(pts) = field(line, " pts:") {
        let (width, height) = field(line, " s:")?.split_once('x')?;
        *begun = Some(FrameInfo {
            time: pts.parse::<i64>().ok().map(|micros| Duration::from_micros(micros.max(0).unsigned_abs())),
            size: PictureSize { width: width.parse().ok()?, height: height.parse().ok()? },
            coding: Coding { full_range: field(line, " fmt:") == Some("yuvj420p"), ..Coding::default() },
        });
    }
    let range = field(line, "color_range:")?;
    let mut info = begun.take()?;
    info.coding.full_range |= range == "pc";
    info.coding.matrix = match field(line, "color_space:") {
        Some("bt709") => ColourMatrix::Bt709,
        Some("bt2020nc" | "bt2020c") => ColourMatrix::Bt2020,
        // Players take untagged high definition for BT.709.
        Some("unknown") if *is_yuv == Some(true) && info.size.width.min(info.size.height) >= HIGH_DEFINITION => {
            ColourMatrix::Bt709
        }
        _ => ColourMatrix::Bt601,
    };
    info.coding.is_wide_gamut = field(line, "color_primaries:") == Some("bt2020");
    Some(LogLine::Frame(info))
}

fn parse_error(line: &str) -> Option<LogLine> {
    let (context, message) = match line.split_once("[warning] ") {
        Some((context, message)) if message.starts_with("Packet corrupt") => (context, message),
        _ => line.split_once("[error] ").or_else(|| line.split_once("[fatal] "))?,
    };
    Some(if UNDECODABLE.iter().any(|words| message.starts_with(words)) {
        LogLine::Damaged
    } else if DEMUXERS.iter().any(|name| context.contains(name)) {
        LogLine::Broken(message.trim().to_owned())
    } else {
        LogLine::Error(message.trim().to_owned())
    })
}

/// A line of the description that ffmpeg gives of its input.
fn parse_header(line: &str) -> Option<LogLine> {
    let (label, value) = line.split_once(": ")?;
    if label == "Duration" {
        let mut clock = value.split(',').next()?.split(':');
        let seconds = clock.try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))?;
        Duration::try_from_secs_f64(seconds).ok().map(LogLine::Duration)
    } else if label.trim().eq_ignore_ascii_case(CAPTURE_RATE) {
        value.parse().ok().map(LogLine::CaptureRate)
    } else if label.starts_with("Stream #") && value.starts_with("Video") {
        value.split(", ").find_map(|part| part.strip_suffix(" fps"))?.parse().ok().map(LogLine::PlayingRate)
    } else {
        None
    }
}

fn field<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    line.split_once(label)?.1.split_whitespace().next()
}
