//! The doctor's checks, one a function.

use std::path::{MAIN_SEPARATOR, Path};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use battle::Home;
use serde::Serialize;
use vision::{CameraInfo, Feed, FeedState, FeedStatus, SourceSpec};

use crate::redaction;

/// How long a camera is watched, once it has started.
const TRIAL: Duration = Duration::from_secs(2);
const START_UP: Duration = Duration::from_secs(10);
/// Below this many frames a second, a camera is usually short of light.
const SLOW_RATE: f64 = 8.0;
/// An evening's footage, with room to spare.
const AMPLE_GIGABYTES: f64 = 10.0;
const LEAST_GIGABYTES: f64 = 0.1;
const OLDEST_FFMPEG: (u32, u32) = (5, 1);

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// All is well.
    Ok,
    /// A game can be played, with less.
    Warning,
    /// Something will fail.
    Problem,
}

/// One line of the report. Unless all is well, the finding ends with a remedy.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// What was checked, in one word.
    pub subject: &'static str,
    /// How much it matters.
    pub verdict: Severity,
    /// What was found.
    pub finding: String,
}

impl Severity {
    /// The finding loses any password and the user's name, since reports get passed on.
    pub(super) fn on(self, subject: &'static str, finding: impl ToString) -> Check {
        Check { subject, verdict: self, finding: without_user_name(&redaction::redacted(&finding.to_string())) }
    }
}

/// Drives are mounted under the user's name too, as in `/media/sam/`.
fn without_user_name(finding: &str) -> String {
    let names = ["USER", "USERNAME"].into_iter().filter_map(|variable| env::var(variable).ok());
    let in_path = |name: &str| format!("{MAIN_SEPARATOR}{name}{MAIN_SEPARATOR}");
    let names = names.filter(|name| !name.is_empty());
    names.fold(finding.to_owned(), |finding, name| finding.replace(&in_path(&name), &in_path("USER")))
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.verdict {
            Severity::Ok => "ok",
            Severity::Warning => "warning",
            Severity::Problem => "PROBLEM",
        };
        write!(f, "{verdict:8} {:9} {}", self.subject, self.finding)
    }
}

pub(super) fn cameras(cameras: &[CameraInfo], status_of: impl Fn(&CameraInfo) -> Option<FeedStatus>) -> Vec<Check> {
    if cameras.is_empty() {
        return vec![
            Severity::Warning.on("camera", "no webcam is connected; plug one in, or use a phone's stream or a photo"),
        ];
    }
    cameras.iter().map(|each| camera(each, status_of(each))).collect()
}

fn camera(camera: &CameraInfo, status: Option<FeedStatus>) -> Check {
    let name = format!("camera:{} ({})", camera.index, camera.name);
    let status = match (&camera.problem, status) {
        (Some(problem), _) => return Severity::Problem.on("camera", problem),
        (None, None) => return Severity::Ok.on("camera", format!("{name} is connected, and was not started")),
        (None, Some(status)) => status,
    };
    match (&status.state, status.rate) {
        (FeedState::Running, _) if let Some(why) = &status.passed_over => {
            Severity::Warning.on("camera", format!("{name} gives only {status}: {why}"))
        }
        (FeedState::Reconnecting(reason) | FeedState::Failed(reason), _) => Severity::Problem.on("camera", reason),
        (FeedState::Running, Some(rate)) if rate >= SLOW_RATE => {
            Severity::Ok.on("camera", format!("{name} gives {status}"))
        }
        (FeedState::Running, _) => {
            Severity::Warning.on("camera", format!("{name} gives only {status}; add light, or try a USB 3 socket"))
        }
        _ => Severity::Problem.on("camera", format!("{name} sends no pictures; unplug it and plug it in again")),
    }
}

/// Runs a webcam for a moment, and says how it does.
pub fn trial(camera: &CameraInfo) -> FeedStatus {
    let (feed, started) = (Feed::start(SourceSpec::Camera(camera.choice())), Instant::now());
    while feed.status().state == FeedState::Connecting && started.elapsed() < START_UP {
        feed.next(Duration::from_millis(100));
    }
    if feed.status().state == FeedState::Running {
        thread::sleep(TRIAL);
    }
    feed.status()
}

pub(super) fn ffmpeg() -> Check {
    let about = system::ffmpeg::command().map_err(|missing| missing.to_string()).and_then(|mut command| {
        command.arg("-version").output().map_err(|cause| format!("ffmpeg does not start ({cause}); install it again"))
    });
    let about = match &about {
        Ok(output) => String::from_utf8_lossy(&output.stdout),
        Err(finding) => return Severity::Problem.on("ffmpeg", finding),
    };
    let version = about.split_whitespace().nth(2).unwrap_or("unknown");
    // A build from git has no release number, and is taken to be recent.
    let mut numbers = version.trim_start_matches('n').split(['.', '-']).map_while(|number| number.parse().ok());
    if numbers.next().zip(numbers.next()).is_some_and(|release| release < OLDEST_FFMPEG) {
        let (major, minor) = OLDEST_FFMPEG;
        return Severity::Problem
            .on("ffmpeg", format!("version {version} is too old; install {major}.{minor} or later"));
    }
    match media::H264Encoder::find() {
        Ok(encoder) => Severity::Ok.on("ffmpeg", format!("version {version}, with H.264 by {}", encoder.name())),
        Err(why) => Severity::Problem.on("ffmpeg", format!("version {version}: {why}")),
    }
}

pub(super) fn display() -> Check {
    if cfg!(any(windows, target_os = "macos")) {
        return Severity::Ok.on("display", "the desktop");
    }
    let named = |variable| Some(format!("{variable} is {}", env::var(variable).ok().filter(|name| !name.is_empty())?));
    match ["WAYLAND_DISPLAY", "DISPLAY"].into_iter().find_map(named) {
        Some(finding) => Severity::Ok.on("display", finding),
        None => Severity::Warning.on("display", "there is none, so no window can open; start brikscope from a desktop"),
    }
}

pub(super) fn disk(home: &Home) -> Check {
    let name = home.folder().display();
    let existing = home.folder().ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    match tempfile::tempfile_in(existing).and_then(|_| fs4::available_space(existing)).map(|bytes| bytes as f64 / 1e9) {
        Ok(free) if free >= AMPLE_GIGABYTES => Severity::Ok.on("disk", format!("{free:.0} GB free for {name}")),
        Ok(free) => {
            let verdict = if free < LEAST_GIGABYTES { Severity::Problem } else { Severity::Warning };
            verdict
                .on("disk", format!("only {free:.1} GB free for {name}; clear {AMPLE_GIGABYTES} GB before you record"))
        }
        Err(cause) => Severity::Problem
            .on("disk", format!("cannot write in {name} ({cause}); set BRIKSCOPE_HOME to another folder")),
    }
}

pub(super) fn settings(home: &Home) -> Check {
    match home.preferences().map(|preferences| preferences.rig) {
        Ok(Some(rig)) => {
            let size = rig.table.size();
            Severity::Ok.on("settings", format!("a table of {:.0} x {:.0} is remembered", size.width.0, size.depth))
        }
        Ok(None) => Severity::Ok.on("settings", "no table has been set up yet"),
        Err(error) => Severity::Warning.on("settings", error),
    }
}
