//! The files from which a player's set-up can be replayed with `brikscope track`.

use std::error::Error;
use std::io::{Cursor, Write};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use battle::RigCamera;
use calibration::Table;
use media::{Mask, MaskedFrame, TableSpace, inspection};
use tabletop::TableSize;
use vision::{FeedState, FeedStatus, Frame, Tracker, Warning};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Check, Report, Severity};

const FRAMES: usize = 5;
/// Spreads the frames out, so that flicker and hunting focus show.
const INTERVAL: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_secs(15);

/// A picture or a file could not be encoded.
pub type BundleError = Box<dyn Error>;

/// What is to be saved.
pub struct Setup {
    /// The table, if one is known.
    pub table: Option<Table>,
    /// Each camera with its [frames](sample_frames), or why it gives none.
    pub cameras: Vec<(RigCamera, Result<Vec<Frame>, String>)>,
    /// Whether frames are kept whole, with the room, and not masked to the table.
    pub whole_picture: bool,
    /// How the player asks for that, where they are: `--whole-picture`, or a button's name.
    pub whole_picture_switch: &'static str,
}

/// A set-up as files.
pub struct Bundle {
    /// The report, with what the frames have shown.
    pub report: Report,
    /// Each file's path in the bundle, and its bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// The first frame that is saved of each camera.
    pub first_frames: Vec<MaskedFrame>,
}

impl Bundle {
    /// The files for `setup` and `report`, to be saved as `name`. A source that gives no frames is a finding.
    pub fn new(name: &str, setup: &Setup, report: Report) -> Result<Self, BundleError> {
        let mut bundle = Self { report, files: Vec::new(), first_frames: Vec::new() };
        let (mut sources, mut lenses) = (Vec::new(), Vec::new());
        let table = setup.table.clone().unwrap_or_else(|| Table::standard(TableSize::default()));
        for (number, (camera, frames)) in (1..).zip(&setup.cameras) {
            let (source, lens) = (format!("camera-{number}"), format!("lens-{number}.yml"));
            let frames = frames.as_ref().map_err(|reason| Severity::Problem.on("source", reason));
            match frames.and_then(|frames| setup.pictures(number, camera, &table, frames)) {
                Ok((kept, first)) => {
                    bundle.add_stages(number, camera, &table, first, setup.whole_picture)?;
                    for (number, frame) in (1..).zip(&kept) {
                        bundle.add(format!("{source}/frame-{number}.png"), frame.png()?);
                    }
                    bundle.first_frames.extend(kept.into_iter().next());
                    sources.push(source);
                    lenses.push(camera.lens.is_some().then(|| format!(" --lens {lens}")));
                }
                Err(check) => bundle.report.checks.push(check),
            }
            if let Some(clicked) = &camera.fixed {
                bundle.add(format!("pose-{number}.json"), serde_json::to_string(clicked)?);
            }
            if let Some(own) = &camera.lens {
                bundle.add(lens, own.to_yaml());
            }
        }
        if setup.cameras.is_empty() {
            let finding = "no camera has been chosen as a source, so no pictures are saved";
            bundle.report.checks.push(Severity::Warning.on("source", finding));
        }
        if let Some(table) = &setup.table {
            bundle.add("table.toml".to_owned(), table.to_toml());
        }
        // `track` takes a lens for every camera or for none.
        let lenses = lenses.into_iter().collect::<Option<String>>().unwrap_or_default();
        bundle.report.checks.push(setup.summary(name, &sources, &lenses));
        bundle.add("doctor.json".to_owned(), serde_json::to_string_pretty(&bundle.report.anonymous())?);
        Ok(bundle)
    }

    /// Leaves out pictures until the rest are no more than `bytes`: later frames, and then the stages, which a replay
    /// draws again. Each camera's first frame stays.
    pub fn shrink_to(&mut self, bytes: usize) {
        let later_frames = (2..=FRAMES).rev().map(|number| format!("/frame-{number}.png"));
        for part in later_frames.chain(["stages/".to_owned()]) {
            if self.size() > bytes {
                self.files.retain(|(path, _)| !path.contains(&part));
            }
        }
    }

    /// The bytes in all its files.
    pub fn size(&self) -> usize {
        self.files.iter().map(|(_, bytes)| bytes.len()).sum()
    }

    /// All the files as one.
    pub fn zip(&self) -> Result<Vec<u8>, BundleError> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in &self.files {
            zip.start_file(path, SimpleFileOptions::default())?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// Adds a picture of each stage of tracking `frame`, and what the tracker found.
    fn add_stages(
        &mut self,
        number: usize,
        camera: &RigCamera,
        table: &Table,
        frame: &Frame,
        whole_picture: bool,
    ) -> Result<(), BundleError> {
        let (tracker, report) = track(camera, table, frame);
        let inspected = tracker.inspect(0, frame, &report);
        for (name, bytes) in inspection::files(&inspected, whole_picture)? {
            self.add(format!("stages/camera-{number}-{name}"), bytes);
        }
        let faults = inspected.placed.iter().flat_map(|placed| &placed.faults);
        let faults = faults.map(|(fault, _)| Severity::Warning.on("picture", format!("camera {number}, {fault}")));
        let tally = Severity::Ok.on("picture", format!("camera {number}: {}", inspected.tally()));
        self.report.checks.extend([tally].into_iter().chain(faults));
        Ok(())
    }

    fn add(&mut self, path: String, contents: impl Into<Vec<u8>>) {
        self.files.push((path, contents.into()));
    }
}

impl Setup {
    /// What may be saved of a camera's frames, and the first of those as it came.
    fn pictures<'a>(
        &self,
        number: usize,
        camera: &RigCamera,
        table: &Table,
        frames: &'a [Frame],
    ) -> Result<(Vec<MaskedFrame>, &'a Frame), Check> {
        let (mut kept, mut first, mut why) = (Vec::new(), None, String::new());
        for frame in frames {
            match if self.whole_picture { Ok(MaskedFrame::whole(frame.clone())) } else { masked(camera, table, frame) }
            {
                Ok(masked) => {
                    kept.push(masked);
                    first.get_or_insert(frame);
                }
                Err(reason) => why = reason,
            }
        }
        let remedy = format!("{} saves the whole picture, with whoever is in it", self.whole_picture_switch);
        let none =
            || Severity::Warning.on("source", format!("no picture from camera {number} is saved: {why}. {remedy}"));
        Ok((kept, first.ok_or_else(none)?))
    }

    fn summary(&self, name: &str, sources: &[String], lenses: &str) -> Check {
        let replay = match self.table {
            Some(_) => {
                format!(". Replay it there with `brikscope track {} --table table.toml{lenses}`", sources.join(" "))
            }
            None => String::new(),
        };
        if sources.is_empty() {
            Severity::Ok.on("saved", format!("{name} has this report, and no pictures"))
        } else if self.whole_picture {
            Severity::Warning
                .on("saved", format!("{name} shows the room and whoever is in it; look before you share it{replay}"))
        } else {
            Severity::Ok.on("saved", format!("{name} shows the table, and none of the room{replay}"))
        }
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

/// A few frames of a running source called `name`, or why there are none. `look` gives its state and any new frame.
pub fn sample_frames(name: &str, mut look: impl FnMut() -> (FeedStatus, Option<Frame>)) -> Result<Vec<Frame>, String> {
    let (started, mut frames, mut state) = (Instant::now(), Vec::new(), FeedState::Connecting);
    while frames.len() < FRAMES
        && started.elapsed() < PATIENCE
        && matches!(state, FeedState::Connecting | FeedState::Running)
    {
        thread::sleep(INTERVAL);
        let (status, frame) = look();
        state = status.state;
        frames.extend(frame);
    }
    match state {
        _ if !frames.is_empty() => Ok(frames),
        FeedState::Reconnecting(reason) | FeedState::Failed(reason) => Err(reason),
        _ => Err(format!("{name} sends no pictures; check its connection")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundle_that_is_too_large_loses_later_frames_and_then_its_stages() {
        let paths = ["stages/camera-1-a.png", "camera-1/frame-1.png", "camera-1/frame-2.png", "camera-1/frame-3.png"];
        let report = Report::of(&battle::Home::at("unused"), |_| None);
        let files = paths.map(|path| (path.to_owned(), vec![0; 10])).into();
        let mut bundle = Bundle { report, files, first_frames: Vec::new() };
        for (bytes, kept) in [(40, &paths[..]), (39, &paths[..3]), (5, &paths[1..2])] {
            bundle.shrink_to(bytes);
            assert_eq!(bundle.files.iter().map(|file| &file.0).collect::<Vec<_>>(), kept);
        }
    }
}
