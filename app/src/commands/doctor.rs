//! `brikscope doctor`: what on this computer would spoil a game, and what to do about it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use battle::{Home, RigCamera, files};
use calibration::{Lens, Table};
use doctor::{Bundle, Report, Setup, Severity};
use vision::{Feed, Frame, SourceSpec};

use super::Output;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Save a few frames of the table, with its file, the lenses, camera modes and pictures of each stage, into a new
    /// folder, to replay on another computer
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Save frames from this source, instead of those last set up in the window; repeat it for more cameras
    #[arg(long, value_name = "SOURCE", requires = "save")]
    source: Vec<SourceSpec>,
    /// Save this table file, instead of the table last set up
    #[arg(long, value_name = "FILE", requires = "save")]
    table: Option<PathBuf>,
    /// Save this lens file; give one for each --source, in the same order
    #[arg(long, value_name = "FILE", requires = "source")]
    lens: Vec<PathBuf>,
    /// Save whole frames, with the room and whoever is in it, even if the table is not found in them
    #[arg(long, requires = "save")]
    whole_picture: bool,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let home = Home::find().map_err(Failure::other)?;
    let plan = args.save.as_deref().map(|folder| plan(folder, &args, &home)).transpose()?;
    let mut report = Report::of(&home, |camera| Some(doctor::trial(camera)));
    if let Some((folder, (table, cameras))) = args.save.as_ref().zip(plan) {
        let cameras = cameras.into_iter().map(|camera| (camera.clone(), frames(&camera))).collect();
        let setup =
            Setup { table, cameras, whole_picture: args.whole_picture, whole_picture_switch: "--whole-picture" };
        let bundle = Bundle::new(&folder.display().to_string(), &setup, report).map_err(Failure::other)?;
        bundle.files.iter().try_for_each(|(path, bytes)| files::create(&folder.join(path), bytes))?;
        report = bundle.report;
    }
    output.show(&report, &report)?;
    match report.checks.iter().find(|check| check.verdict == Severity::Problem) {
        Some(check) => Err(Failure::other(format!("{} needs mending, as the report says", check.subject))),
        None => Ok(()),
    }
}

/// Settles what will be saved: what the arguments name, or else what was last set up.
/// No webcam is picked for the player, since a laptop's faces them.
fn plan(folder: &Path, args: &Args, home: &Home) -> Result<(Option<Table>, Vec<RigCamera>), Failure> {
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
    let table = args.table.as_deref().map(Table::read).transpose()?.or(table);
    Ok((table, if named.is_empty() { remembered } else { named }))
}

/// A few frames as the tracker would get them.
fn frames(camera: &RigCamera) -> Result<Vec<Frame>, String> {
    let spec = camera.source.parse::<SourceSpec>().map_err(|error| error.to_string())?;
    let feed = Feed::start(spec.clone());
    let upright = |frame: Frame| if camera.mirrored { frame.mirrored() } else { frame };
    let name = spec.webcam().map_or_else(|| spec.name(), |(choice, _)| choice.name());
    doctor::sample_frames(&name, || (feed.status(), feed.next(Duration::ZERO).map(upright)))
}
