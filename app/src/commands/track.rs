//! `brikscope track`: every marker's place, frame by frame.

mod corners;
mod debug;
mod start_file;

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use battle::SourceKind;
use calibration::{Lens, Pixel, Table};
use changes::{Body, Followed, Follower, Sight, State};
use live::{Stepper, Tick};
use serde::Serialize;
use tabletop::{Degrees, Inches, Pose, Presence, Sighting, TableSize};
use vision::{Report, SourceSpec, Tracker};

use self::debug::DebugFolder;
use super::Output;
use crate::failure::Failure;

/// The most cameras on one table.
pub(super) const MOST_SOURCES: usize = 8;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A picture, a folder of pictures, a video, a stream URL or camera:N. Several are cameras on one table
    #[arg(required = true, value_name = "SOURCE", num_args = 1..=MOST_SOURCES)]
    sources: Vec<SourceSpec>,
    /// The table's size, its anchors and the sizes of its tags
    #[arg(long, value_name = "FILE", required_unless_present = "corners", conflicts_with = "corners")]
    table: Option<PathBuf>,
    /// In place of --table: the playing area's corners in the first frame, in pixels: near left, near right, far right, far left
    #[arg(long, value_name = "X,Y,X,Y,X,Y,X,Y", requires = "size", allow_hyphen_values = true, value_parser = corners::pixels)]
    corners: Option<[Pixel; 4]>,
    /// The width and depth of the area within --corners, in inches
    #[arg(long, value_name = "WxD", requires = "corners", conflicts_with = "table", value_parser = corners::size)]
    size: Option<TableSize>,
    /// Also follow the untagged pieces that this file points out in the first frame
    #[arg(long, value_name = "START.json")]
    follow: Option<PathBuf>,
    /// A lens file for each source, in the same order. Without one, the lens is estimated from the anchors
    #[arg(long, value_name = "FILE")]
    lens: Vec<PathBuf>,
    /// Also write pictures of each stage into this folder, with why each square was taken for a tag or refused
    #[arg(long, value_name = "DIR")]
    debug: Option<PathBuf>,
    /// Show the whole frame in those pictures, with the room and whoever is in it [default: only the table]
    #[arg(long, requires = "debug")]
    whole_picture: bool,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let table = match &args.table {
        Some(path) => Table::read(path)?,
        None => corners::table(args.size.unwrap_or_default(), args.sources.len())?,
    };
    let mut follower = args.follow.as_deref().map(|path| start_file::follower(path, &table)).transpose()?;
    let is_video = live::source_kind(&args.sources) == SourceKind::Video;
    let lenses = read_lenses(&args, output)?;
    let mut stepper = Stepper::open(&args.sources)?;
    check_lenses(&args.lens, &lenses, &stepper)?;
    let is_folder = |source: &SourceSpec| matches!(source, SourceSpec::File(path) if path.is_dir());
    let debug = |folder| DebugFolder::new(folder, args.whole_picture, args.sources.iter().all(is_folder));
    let mut debug = args.debug.as_deref().map(debug).transpose()?;
    let mut tracker = Tracker::new(table.clone(), lenses.clone());
    if let Some((corners, size)) = args.corners.zip(stepper.first_sizes().next()) {
        tracker.fix_camera(0, corners::camera(corners, table.size(), size, lenses[0].as_ref())?);
    }
    let (mut said, mut found_table, mut frame) = (BTreeSet::new(), false, 0);
    while let Some(tick) = stepper.next_tick()? {
        let moment = match tick {
            Tick::Frames(moment) => moment,
            Tick::Outage(outage) => {
                output.warn(outage);
                continue;
            }
        };
        let started = Instant::now();
        let mut report = tracker.track_available(&moment.frames);
        report.warnings.extend_from_slice(&moment.warnings);
        if let (Some(follower), Some(Some(frame)), Some(camera)) =
            (&mut follower, moment.frames.first(), report.located(0))
        {
            let (is_still, tagged) = (is_video.then_some(report.still), Body::of_tags(&report.sightings, &table));
            follower.watch(&Sight { is_still, tagged: &tagged, ..Sight::of_photograph(frame, camera) });
            report.warnings.extend(follower.warning());
        }
        let line = Line::new(frame, moment.time, started.elapsed(), &report, follower.as_ref());
        if let Some(debug) = &mut debug {
            debug.add(frame, &moment, &tracker, &report, output)?;
        }
        frame += 1;
        found_table |= report.cameras.iter().any(Option::is_some);
        // A picture with no table in it has one thing to say, and the failure says it.
        if found_table || !stepper.is_still() {
            line.warnings.iter().filter(|warning| !said.contains(*warning)).for_each(|warning| output.warn(warning));
            output.show(&line, &line)?;
        }
        said = line.warnings.into_iter().collect();
    }
    if found_table { Ok(()) } else { Err(Failure::input(said.into_iter().collect::<Vec<_>>().join("\n"))) }
}

fn read_lenses(args: &Args, output: Output) -> Result<Vec<Option<Lens>>, Failure> {
    let (given, wanted) = (args.lens.len(), args.sources.len());
    if given > wanted {
        return Err(Failure::input(format!(
            "there are more lens files ({given}) than sources ({wanted}); give one --lens for each"
        )));
    }
    if (1..wanted).contains(&given) {
        output.warn(format!("sources after the first {given} have no --lens, so their lenses are estimated"));
    }
    (0..wanted).map(|index| Ok(args.lens.get(index).map(|path| Lens::read(path)).transpose()?)).collect()
}

fn check_lenses(paths: &[PathBuf], lenses: &[Option<Lens>], stepper: &Stepper) -> Result<(), Failure> {
    for ((path, lens), size) in paths.iter().zip(lenses.iter().flatten()).zip(stepper.first_sizes()) {
        if let Err(cause) = lens.check_shape(size) {
            return Err(Failure::input(format!("{}: {cause}", path.display())));
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Line {
    frame: u64,
    time_s: f64,
    ms: f64,
    warnings: Vec<String>,
    markers: Vec<Marker>,
}

#[derive(Default, Serialize)]
struct Marker {
    id: u32,
    x: f64,
    y: f64,
    z: f64,
    heading: f64,
    error: f64,
    seen: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    gone: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    doubled: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unsure: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    toppled: bool,
}

/// To four decimal places, and never negative zero.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

impl Line {
    fn new(frame: u64, time: Duration, spent: Duration, report: &Report, follower: Option<&Follower>) -> Self {
        let untagged = follower.into_iter().flat_map(Follower::pieces).map(Marker::from);
        Self {
            frame,
            time_s: rounded(time.as_secs_f64()),
            ms: rounded(spent.as_secs_f64() * 1e3),
            warnings: report.warnings.iter().map(ToString::to_string).collect(),
            markers: report.sightings.iter().map(Marker::from).chain(untagged).collect(),
        }
    }
}

impl Marker {
    /// One that is in view.
    fn new(id: u32, pose: Pose, error: Inches) -> Self {
        Self {
            id,
            x: rounded(pose.at.x.0),
            y: rounded(pose.at.y.0),
            z: rounded(pose.at.z.0),
            heading: rounded(Degrees(rounded(pose.heading.0)).normalised().0),
            error: rounded(error.0),
            seen: true,
            ..Self::default()
        }
    }
}

impl From<&Sighting> for Marker {
    fn from(&Sighting { id, pose, error, presence, .. }: &Sighting) -> Self {
        let (gone, doubled) = (presence == Presence::Gone, presence == Presence::Doubled);
        Self { seen: presence.is_in_view(), gone, doubled, ..Self::new(id.0.into(), pose, error) }
    }
}

impl From<Followed> for Marker {
    fn from(Followed { id, pose, error, state, doubt }: Followed) -> Self {
        let (gone, toppled) = (state == State::Gone, state == State::Toppled);
        let seen = !gone && state != State::Hidden;
        Self { seen, gone, toppled, unsure: toppled || doubt.is_some(), ..Self::new(id.0, pose, error) }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seen = self.markers.iter().filter(|marker| marker.seen).count();
        write!(f, "frame {} at {:.2} s: {seen} of {} markers in view", self.frame, self.time_s, self.markers.len())?;
        if !self.markers.is_empty() {
            write!(f, "\n   id    x in    y in    z in  heading  error in")?;
        }
        self.markers.iter().try_for_each(|marker| write!(f, "\n{marker}"))
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, x, y, z, heading, error, seen, gone, doubled, unsure, toppled } = *self;
        let Degrees(heading) = Degrees(heading.round()).normalised();
        write!(f, "{id:>5} {x:7.2} {y:7.2} {z:7.2} {heading:7.0}° {error:9.2}")?;
        let states = [
            (doubled, "doubled"),
            (!seen && !gone, "hidden"),
            (gone, "gone"),
            (toppled, "toppled"),
            (unsure, "unsure"),
        ];
        states.into_iter().filter(|&(holds, _)| holds).try_for_each(|(_, word)| write!(f, "  {word}"))
    }
}
