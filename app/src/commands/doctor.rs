//! `brikscope doctor`: what on this computer would spoil a game, and what to do about it.

mod bundle;
mod checks;

use std::path::PathBuf;

use battle::Home;
use serde::Serialize;
use vision::{CameraInfo, SourceSpec};

use self::checks::{Check, Severity};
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

#[derive(Serialize)]
struct Report {
    version: u32,
    program: &'static str,
    system: String,
    checks: Vec<Check>,
    cameras: Vec<CameraInfo>,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let home = Home::find().map_err(Failure::other)?;
    let bundle = args.save.as_deref().map(|folder| bundle::Bundle::plan(folder, &args, &home)).transpose()?;
    let (mut checks, cameras) = match vision::webcams() {
        Ok(cameras) => (checks::cameras(&cameras), cameras),
        Err(why) => (vec![checks::Severity::Problem.on("camera", why)], Vec::new()),
    };
    checks.extend([checks::ffmpeg(), checks::display(), checks::disk(&home), checks::settings(&home)]);
    let system = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    let mut report = Report { version: 1, program: env!("CARGO_PKG_VERSION"), system, checks, cameras };
    if let Some(bundle) = bundle {
        bundle.save(&mut report)?;
    }

    let lines = report.checks.iter().map(Check::to_string).collect::<Vec<_>>().join("\n");
    output.show(&report, format!("brikscope {} on {}\n{lines}", report.program, report.system))?;
    match report.checks.iter().find(|check| check.verdict == Severity::Problem) {
        Some(check) => Err(Failure::other(format!("{} needs mending, as the report says", check.subject))),
        None => Ok(()),
    }
}
