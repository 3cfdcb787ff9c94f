//! `track --debug`: pictures of each stage, for a few of the frames.

use std::path::{Path, PathBuf};
use std::time::Duration;

use battle::files;
use live::Moment;
use media::inspection;
use vision::{Report, Tracker};

use crate::commands::Output;
use crate::failure::Failure;

/// The most frames that are drawn. Each takes a few megabytes a camera.
const MOST_FRAMES: usize = 12;
/// The first frame is drawn, and then one this often, or sooner if the warnings have changed.
const USUAL_GAP: Duration = Duration::from_secs(5);
const LEAST_GAP: Duration = Duration::from_millis(950);

/// The folder that the pictures go into.
pub(super) struct DebugFolder {
    folder: PathBuf,
    whole_picture: bool,
    /// Whether the frames are photographs, each of which is worth drawing.
    every_frame: bool,
    drawn: usize,
    /// The time of the frame that was last drawn, and its number of warnings.
    last: Option<(Duration, usize)>,
}

impl DebugFolder {
    /// Refuses a `folder` that is a file.
    pub(super) fn new(folder: &Path, whole_picture: bool, every_frame: bool) -> Result<Self, Failure> {
        if folder.exists() && !folder.is_dir() {
            return Err(Failure::input(format!("{} is a file; give --debug a folder", folder.display())));
        }
        Ok(Self { folder: folder.to_owned(), whole_picture, every_frame, drawn: 0, last: None })
    }

    /// Draws what `tracker` has just made of frame number `frame`, if one is due.
    pub(super) fn add(
        &mut self,
        frame: u64,
        moment: &Moment,
        tracker: &Tracker,
        report: &Report,
        output: Output,
    ) -> Result<(), Failure> {
        if !self.is_due(moment.time, report) {
            return Ok(());
        }
        self.drawn += 1;
        self.last = Some((moment.time, report.warnings.len()));
        // Each frame's files are put in place at once, since a live source ends only when the program is killed.
        let folder = self.folder.join(format!("frame-{frame:05}"));
        let mut outputs = files::OutputSet::begin(&folder)?;
        for (camera, picture) in moment.frames.iter().enumerate() {
            let Some(picture) = picture else { continue };
            let inspected = tracker.inspect(camera, picture, report);
            for (name, bytes) in inspection::files(&inspected, self.whole_picture).map_err(Failure::other)? {
                outputs.write(&format!("camera-{}-{name}", camera + 1), &bytes)?;
            }
        }
        outputs.publish()?.iter().filter_map(files::Written::note).for_each(|note| output.warn(note));
        output.note(format_args!("The stages of frame {frame} are in {}", folder.display()));
        if self.drawn == MOST_FRAMES {
            output.note(format_args!("That is {MOST_FRAMES} frames, and no more are drawn"));
        }
        Ok(())
    }

    fn is_due(&self, time: Duration, report: &Report) -> bool {
        let is_late = |(then, warnings): (Duration, usize)| {
            time.abs_diff(then) >= if warnings == report.warnings.len() { USUAL_GAP } else { LEAST_GAP }
        };
        self.drawn < MOST_FRAMES && (self.every_frame || self.last.is_none_or(is_late))
    }
}
