//! A folder from which a player's set-up can be replayed with `brikscope track`.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use battle::{Home, RigCamera, files};
use calibration::{Lens, Table};
use media::{Mask, MaskedFrame, TableSpace, inspection};
use tabletop::TableSize;
use vision::{Feed, FeedState, Frame, SourceSpec, Tracker, Warning};

use super::checks::{Check, Severity};
use super::{Args, Report};
use crate::failure::Failure;

const FRAMES: usize = 5;
/// Spreads the frames out, so that flicker and hunting focus show.
const INTERVAL: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Bundle<'a> {
    folder: &'a Path,
    table: Option<Table>,
    cameras: Vec<RigCamera>,
    whole_picture: bool,
}

impl<'a> Bundle<'a> {
    /// Settles what will be saved: what the arguments name, or else what was last set up.
    /// No webcam is picked for the player, since a laptop's faces them.
    pub(super) fn plan(folder: &'a Path, args: &Args, home: &Home) -> Result<Self, Failure> {
        if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Failure::input(format!("{} is not empty; name a new folder", folder.display())));
        }
        if !args.lens.is_empty() && args.lens.len() != args.source.len() {
            return Err(Failure::input("give one --lens for each --source, or none"));
        }
        let rig = home.preferences().unwrap_or_default().rig;
        let (table, remembered) = rig.map(|rig| (Some(rig.table), rig.cameras)).unwrap_or_default();
        let named = |(index, source): (usize, &SourceSpec)| {
            let lens = args.lens.get(index).map(|path| Lens::read(path)).transpose()?;
            Ok(RigCamera { source: source.to_string(), lens, ..RigCamera::default() })
        };
        let named = args.source.iter().enumerate().map(named).collect::<Result<Vec<_>, Failure>>()?;
        let cameras = if named.is_empty() { remembered } else { named };
        let table = args.table.as_deref().map(Table::read).transpose()?.or(table);
        Ok(Self { folder, table, cameras, whole_picture: args.whole_picture })
    }

    /// Writes the folder, with the report in it. A source that gives no frames is a finding like any other.
    pub(super) fn save(&self, report: &mut Report) -> Result<(), Failure> {
        let (mut sources, mut lenses) = (Vec::new(), Vec::new());
        let table = self.table.clone().unwrap_or_else(|| Table::standard(TableSize::default()));
        for (number, camera) in (1..).zip(&self.cameras) {
            let lens = format!("lens-{number}.yml");
            match self.pictures(number, camera, &table) {
                Ok((frames, first)) => {
                    report.checks.extend(self.save_stages(number, camera, &table, &first)?);
                    sources.push(self.save_frames(format!("camera-{number}"), &frames)?);
                    lenses.push(camera.lens.is_some().then(|| format!(" --lens {lens}")));
                }
                Err(check) => report.checks.push(check),
            }
            if let Some(clicked) = &camera.fixed {
                self.write(&format!("pose-{number}.json"), serde_json::to_string(clicked).map_err(Failure::other)?)?;
            }
            if let Some(own) = &camera.lens {
                self.write(&lens, own.to_yaml())?;
            }
        }
        if self.cameras.is_empty() {
            let finding =
                "no camera has been chosen, so no pictures are saved; set one up in the window, or give --source";
            report.checks.push(Severity::Warning.on("source", finding));
        }
        if let Some(table) = &self.table {
            self.write("table.toml", table.to_toml())?;
        }
        // `track` takes a lens for every camera or for none.
        report.checks.push(self.summary(&sources, &lenses.into_iter().collect::<Option<String>>().unwrap_or_default()));
        self.write("doctor.json", serde_json::to_string_pretty(report).map_err(Failure::other)?)
    }

    /// What may be saved of a camera's frames, and the first of those as it came.
    fn pictures(&self, number: usize, camera: &RigCamera, table: &Table) -> Result<(Vec<MaskedFrame>, Frame), Check> {
        let (mut kept, mut first, mut why) = (Vec::new(), None, String::new());
        for frame in frames(camera).map_err(|reason| Severity::Problem.on("source", reason))? {
            match if self.whole_picture { Ok(MaskedFrame::whole(frame.clone())) } else { masked(camera, table, &frame) }
            {
                Ok(masked) => {
                    kept.push(masked);
                    first.get_or_insert(frame);
                }
                Err(reason) => why = reason,
            }
        }
        let remedy = "Look at its picture in the window's set-up; --whole-picture saves all of it, with the room";
        let none =
            || Severity::Warning.on("source", format!("no picture from camera {number} is saved: {why}. {remedy}"));
        Ok((kept, first.ok_or_else(none)?))
    }

    /// Saves a picture of each stage of tracking `frame`, and returns what the tracker found.
    fn save_stages(
        &self,
        number: usize,
        camera: &RigCamera,
        table: &Table,
        frame: &Frame,
    ) -> Result<Vec<Check>, Failure> {
        let (tracker, report) = track(camera, table, frame);
        let inspected = tracker.inspect(0, frame, &report);
        for (name, bytes) in inspection::files(&inspected, self.whole_picture).map_err(Failure::other)? {
            self.write(&format!("stages/camera-{number}-{name}"), bytes)?;
        }
        let faults = inspected.placed.iter().flat_map(|placed| &placed.faults);
        let faults = faults.map(|(fault, _)| Severity::Warning.on("picture", format!("camera {number}, {fault}")));
        let tally = Severity::Ok.on("picture", format!("camera {number}: {}", inspected.tally()));
        Ok([tally].into_iter().chain(faults).collect())
    }

    fn summary(&self, sources: &[String], lenses: &str) -> Check {
        let folder = self.folder.display();
        let replay = match self.table {
            Some(_) => {
                format!(". Replay it there with `brikscope track {} --table table.toml{lenses}`", sources.join(" "))
            }
            None => String::new(),
        };
        if sources.is_empty() {
            Severity::Ok.on("saved", format!("{folder} has this report, and no pictures"))
        } else if self.whole_picture {
            Severity::Warning
                .on("saved", format!("{folder} shows the room and whoever is in it; look before you share it{replay}"))
        } else {
            Severity::Ok.on("saved", format!("{folder} shows the table, and none of the room{replay}"))
        }
    }

    fn save_frames(&self, name: String, frames: &[MaskedFrame]) -> Result<String, Failure> {
        for (number, frame) in (1..).zip(frames) {
            self.write(&format!("{name}/frame-{number}.png"), frame.png().map_err(Failure::other)?)?;
        }
        Ok(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
        Ok(files::create(&self.folder.join(name), contents.as_ref())?)
    }
}

/// Each frame is tracked by itself, since they are too far apart to follow a camera that moves.
fn track(camera: &RigCamera, table: &Table, frame: &Frame) -> (Tracker, vision::Report) {
    let mut tracker = Tracker::new(table.clone(), vec![camera.lens.clone()]);
    if let Some(clicked) = &camera.fixed {
        tracker.fix_camera(0, clicked.clone());
    }
    let report = tracker.track(std::slice::from_ref(frame));
    (tracker, report)
}

/// The frame masked to the table, or why it cannot be.
fn masked(camera: &RigCamera, table: &Table, frame: &Frame) -> Result<MaskedFrame, String> {
    let (_, report) = track(camera, table, frame);
    let pose = report.located(0).ok_or_else(|| match report.warnings.first() {
        Some(Warning::NoTable { why, .. }) => format!("the table is not found ({why})"),
        Some(Warning::OtherFamily { found, expected, .. }) => format!("its tags are {found}, not {expected}"),
        _ => "the picture is mirrored".to_owned(),
    })?;
    // Clicked corners hold only while the camera still faces the table.
    if camera.fixed.is_some() && report.sightings.is_empty() {
        return Err("no tag is in view on the table whose corners were clicked".to_owned());
    }
    let mut space = TableSpace::bare(table);
    report.sightings.iter().for_each(|sighting| space.add_figure(sighting.pose));
    let masked = Mask::new(&space, pose, frame.size()).and_then(|mask| MaskedFrame::new(frame.clone(), Arc::new(mask)));
    masked.ok_or_else(|| "the table is out of the picture".to_owned())
}

/// A few frames as the tracker would get them, or why there are none.
fn frames(camera: &RigCamera) -> Result<Vec<Frame>, String> {
    let spec = camera.source.parse::<SourceSpec>().map_err(|error| error.to_string())?;
    let (feed, started, mut frames) = (Feed::start(spec.clone()), Instant::now(), Vec::new());
    let mut state = FeedState::Connecting;
    while frames.len() < FRAMES
        && started.elapsed() < PATIENCE
        && matches!(state, FeedState::Connecting | FeedState::Running)
    {
        thread::sleep(INTERVAL);
        state = feed.status().state;
        frames.extend(feed.next(Duration::ZERO).map(|frame| if camera.mirrored { frame.mirrored() } else { frame }));
    }
    match state {
        _ if !frames.is_empty() => Ok(frames),
        FeedState::Reconnecting(reason) | FeedState::Failed(reason) => Err(reason),
        _ => Err(format!("{} sends no pictures; check its connection", spec.name())),
    }
}
