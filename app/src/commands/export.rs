//! `brikscope export`: videos, the report and maps of a battle, its survivors, and its one file.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use battle::{Battle, TransactionId, archive, files};
use clap::ArgGroup;
use media::{Clip, Megabytes, Place, Replay, Request, Style};
use rules::SideId;
use serde_json::json;

use super::Output;
use crate::failure::Failure;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("what").required(true).multiple(true)))]
#[command(group(ArgGroup::new("film").multiple(true)))]
pub(crate) struct Args {
    /// The battle's folder, or its one file
    battle: PathBuf,
    /// Write the whole battle as an annotated video
    #[arg(long, value_name = "FILE.mp4", groups = ["what", "film"])]
    video: Option<PathBuf>,
    /// Write a cut of about three minutes
    #[arg(long, value_name = "FILE.mp4", groups = ["what", "film"])]
    highlights: Option<PathBuf>,
    /// Write the report here: a web page, Markdown, BBCode, CSV and their pictures
    #[arg(long, value_name = "DIR", group = "what")]
    report: Option<PathBuf>,
    /// Tell only this turn in the report; 0 is deployment
    #[arg(long, value_name = "N", requires = "report")]
    turn: Option<u32>,
    /// Add posts for this place to the report: forum, discord or reddit
    #[arg(long, value_name = "PLACE", requires = "report", value_parser = place)]
    post: Option<Place>,
    /// Fill the posts with the pictures' addresses in this file, as the image host gave them
    #[arg(long, value_name = "FILE", requires = "report")]
    addresses: Option<PathBuf>,
    /// Write up to 15 seconds about one event, or a part of the video, as an MP4 or a GIF
    #[arg(long, value_name = "FILE", groups = ["what", "film"], requires = "part")]
    clip: Option<PathBuf>,
    /// The clip's event, by its number in --list
    #[arg(long, value_name = "N", requires = "clip", group = "part")]
    event: Option<u32>,
    /// Where the clip starts in the whole video, in seconds or as M:SS
    #[arg(long, value_name = "TIME", requires_all = ["clip", "to"], group = "part", value_parser = time)]
    from: Option<Duration>,
    /// Where it ends
    #[arg(long, value_name = "TIME", requires = "from", conflicts_with = "event", value_parser = time)]
    to: Option<Duration>,
    /// Keep each video and GIF under so many megabytes
    #[arg(long, value_name = "MB", requires = "film", value_parser = megabytes)]
    size: Option<Megabytes>,
    /// Write a labelled map of the table as it stands
    #[arg(long, value_name = "FILE.png", group = "what")]
    map: Option<PathBuf>,
    /// Show this side's moves and ranges on the map
    #[arg(long, value_name = "NAME", requires = "map", allow_hyphen_values = true)]
    side: Option<String>,
    /// Write the battle as one file, to send or to back up
    #[arg(long, value_name = "FILE.zip", group = "what")]
    archive: Option<PathBuf>,
    /// Leave the footage out of that file
    #[arg(long, requires = "archive")]
    no_footage: bool,
    /// Write each side's living pieces here, as an army file
    #[arg(long, value_name = "DIR", group = "what")]
    survivors: Option<PathBuf>,
    /// List the battle's events with their numbers
    #[arg(long, group = "what")]
    list: bool,
    /// Show all that was kept of the camera's picture, with the room and whoever is in it
    #[arg(long)]
    whole_picture: bool,
    /// Show only the table, as is the default
    #[arg(long, conflicts_with = "whole_picture")]
    crop: bool,
    /// Paint the tags and anchors out with the ground round them
    #[arg(long)]
    cover_tags: bool,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let unpacked =
        archive::is_archive(&args.battle).then(|| archive::unpack(&args.battle, &std::env::temp_dir())).transpose()?;
    let folder = unpacked.as_ref().map_or(super::play::folder_of(&args.battle), |unpacked| unpacked.battle.folder());
    let battle = Battle::read(folder).map_err(Failure::input)?;
    if args.list {
        list(&battle, args.whole_picture, output)?;
    }
    let times = args.from.zip(args.to).map(|(from, to)| Clip::Times(from..to));
    let addresses = args.addresses.map(|path| text::Document::read(&path)).transpose().map_err(Failure::input)?;
    let request = Request {
        video: args.video,
        highlights: args.highlights,
        clip: args.event.map(|id| Clip::Event(TransactionId(id))).or(times).zip(args.clip),
        size: args.size,
        report: args.report,
        turn: args.turn,
        place: args.post,
        addresses: addresses.map(|document| document.text().to_owned()),
        archive: args.archive,
        no_footage: args.no_footage,
        survivors: args.survivors,
        map: args.map,
        map_for: args.side.map(|name| side(&battle, &name)).transpose()?,
        style: Style { whole_picture: args.whole_picture, cover_tags: args.cover_tags },
    };
    if request == (Request { style: request.style, ..Request::default() }) {
        return Ok(());
    }
    request.check(&battle).map_err(failure)?;
    request.files().try_for_each(|file| files::check(file))?;
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&interrupted);
    // Without the handler Ctrl-C still stops the export, and the next one clears its hidden draft away.
    let _ = ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed));
    for file in export(&battle, &request, &interrupted, output)? {
        output.show(&json!({ "file": file.to_string_lossy() }), file.display())?;
    }
    Ok(())
}

/// Exports with progress and notes on standard error, and lists the files.
pub(crate) fn export(
    battle: &Battle,
    request: &Request,
    interrupted: &AtomicBool,
    output: Output,
) -> Result<Vec<PathBuf>, Failure> {
    let mut line = ProgressLine { shown: String::new(), is_terminal: io::stderr().is_terminal() };
    let exported = media::export(battle, request, &mut |stage, share| {
        line.show(stage, share);
        if interrupted.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    line.clear();
    let exported = exported.map_err(failure)?;
    exported.notes.iter().for_each(|note| output.warn(note));
    Ok(exported.files)
}

pub(super) fn failure(error: media::Error) -> Failure {
    if error.is_input() { Failure::input(error) } else { Failure::other(error) }
}

fn list(battle: &Battle, whole_picture: bool, output: Output) -> Result<(), Failure> {
    for entry in Replay::new(battle, whole_picture, || {}).map_err(failure)?.entries() {
        let (id, seconds) = (entry.id.0, entry.at.as_secs());
        let value = json!({ "id": id, "time_s": entry.at.as_secs_f64(), "turn": entry.round, "text": entry.text });
        output.show(&value, format_args!("{id:>5} {:>4}:{:02}  {}", seconds / 60, seconds % 60, entry.text))?;
    }
    Ok(())
}

fn place(typed: &str) -> Result<Place, &'static str> {
    typed.parse().map_err(|_| "give forum, discord or reddit")
}

fn time(typed: &str) -> Result<Duration, &'static str> {
    let seconds = typed.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.trim().parse::<f64>().ok()?));
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("give seconds, such as 75 or 1:15")
}

fn megabytes(typed: &str) -> Result<Megabytes, &'static str> {
    let size = typed.to_lowercase().trim_end_matches("mb").trim().parse::<f64>().ok();
    size.filter(|size| size.is_finite() && *size > 0.0).map(Megabytes).ok_or("give megabytes, such as 8")
}

fn side(battle: &Battle, name: &str) -> Result<SideId, Failure> {
    let sides = || battle.game().sides();
    sides().find(|(_, side)| side.name.to_lowercase() == name.trim().to_lowercase()).map(|(id, _)| id).ok_or_else(
        || {
            let names: Vec<String> = sides().map(|(_, side)| format!("{:?}", side.name)).collect();
            Failure::input(format!("the battle has no side {name:?}; its sides are {}", names.join(", ")))
        },
    )
}

/// One line that a terminal rewrites; a file gets a new one for each quarter. With standard error closed, the work
/// goes on.
struct ProgressLine {
    shown: String,
    is_terminal: bool,
}

impl ProgressLine {
    fn show(&mut self, stage: &str, share: f32) {
        let step = if self.is_terminal { 1 } else { 25 };
        let text = format!("{stage}: {}%", (share * 100.0) as u32 / step * step);
        if text != self.shown {
            let _ =
                if self.is_terminal { write!(io::stderr(), "\r{text:<40}") } else { writeln!(io::stderr(), "{text}") };
            self.shown = text;
        }
    }

    fn clear(&self) {
        if self.is_terminal {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}
