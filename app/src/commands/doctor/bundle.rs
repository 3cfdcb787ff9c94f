//! A folder from which a player's set-up can be replayed with `brikscope track`.

use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use battle::{Home, RigCamera};
use calibration::{Lens, Table};
use vision::{Feed, FeedState, Frame, SourceSpec};

use super::checks::Verdict;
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
}

impl<'a> Bundle<'a> {
    /// Settles what will be saved: what the arguments name, or else what was last set up, or else the first webcam.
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
        let first = || vec![RigCamera { source: "camera:0".to_owned(), ..RigCamera::default() }];
        let cameras = [named, remembered].into_iter().find(|cameras| !cameras.is_empty()).unwrap_or_else(first);
        Ok(Self { folder, table: args.table.as_deref().map(Table::read).transpose()?.or(table), cameras })
    }

    /// Writes the folder, with the report in it. A source that gives no frames is a finding like any other.
    pub(super) fn save(&self, report: &mut Report) -> Result<(), Failure> {
        let mut replay = vec!["brikscope track".to_owned()];
        let mut options = vec!["--table table.toml".to_owned()];
        fs::create_dir_all(self.folder).map_err(|cause| self.failed(cause))?;
        for (number, camera) in (1..).zip(&self.cameras) {
            match frames(camera) {
                Ok(frames) => replay.push(self.save_frames(format!("camera-{number}"), &frames)?),
                Err(reason) => report.checks.push(Verdict::Problem.on("source", reason)),
            }
            if let Some(clicked) = &camera.fixed {
                self.write(&format!("pose-{number}.json"), &serde_json::to_string(clicked).map_err(Failure::other)?)?;
            }
            if let Some(lens) = &camera.lens {
                self.write(&format!("lens-{number}.yml"), &lens.to_yaml())?;
                options.push(format!("--lens lens-{number}.yml"));
            }
        }
        let mut finding = format!("{} may show people and the room; look before you share it", self.folder.display());
        if let Some(table) = &self.table {
            self.write("table.toml", &table.to_toml())?;
            // `track` takes a lens for every camera or for none.
            options.truncate(if options.len() == replay.len() { options.len() } else { 1 });
            finding += &format!(". Replay it there with `{}`", [replay, options].concat().join(" "));
        }
        report.checks.push(Verdict::Ok.on("saved", finding));
        self.write("doctor.json", &serde_json::to_string_pretty(report).map_err(Failure::other)?)
    }

    fn save_frames(&self, name: String, frames: &[Frame]) -> Result<String, Failure> {
        let folder = self.folder.join(&name);
        fs::create_dir_all(&folder).map_err(|cause| self.failed(cause))?;
        for (number, frame) in (1..).zip(frames) {
            frame.rgba().save(folder.join(format!("frame-{number}.png"))).map_err(|cause| self.failed(cause))?;
        }
        Ok(name)
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Failure> {
        fs::write(self.folder.join(name), text).map_err(|cause| self.failed(cause))
    }

    fn failed(&self, cause: impl Display) -> Failure {
        Failure::other(format!("cannot write in {} ({cause}); name another folder", self.folder.display()))
    }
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
