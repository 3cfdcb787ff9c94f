//! All the checks of one computer.

use std::{env, fmt};

use battle::Home;
use serde::Serialize;
use vision::{CameraInfo, FeedStatus};

use crate::checks::{self, Check, Severity};

/// What on this computer would spoil a game, and what to do about it. It displays as a line for each check.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    version: u32,
    program: &'static str,
    system: String,
    /// The findings.
    pub checks: Vec<Check>,
    cameras: Vec<CameraInfo>,
}

impl Report {
    /// Checks the computer. `status_of` says how a webcam does when it runs, if that is to be found out.
    pub fn of(home: &Home, status_of: impl Fn(&CameraInfo) -> Option<FeedStatus>) -> Self {
        let (mut checks, cameras) = match webcam::webcams() {
            Ok(cameras) => (checks::cameras(&cameras, status_of), cameras),
            Err(why) => (vec![Severity::Problem.on("camera", why)], Vec::new()),
        };
        checks.extend([checks::ffmpeg(), checks::display(), checks::disk(home), checks::settings(home)]);
        let system = format!("{} {}", env::consts::OS, env::consts::ARCH);
        Self { version: 1, program: env!("CARGO_PKG_VERSION"), system, checks, cameras }
    }

    /// The report as it may be posted in public: with no camera's serial number.
    pub(crate) fn anonymous(&self) -> Self {
        let by_model = |camera: &CameraInfo| CameraInfo { id: camera.name.as_str().into(), ..camera.clone() };
        Self { cameras: self.cameras.iter().map(by_model).collect(), ..self.clone() }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "brikscope {} on {}", self.program, self.system)?;
        self.checks.iter().try_for_each(|check| write!(f, "\n{check}"))
    }
}
