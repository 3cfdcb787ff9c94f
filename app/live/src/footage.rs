//! Clean footage in the battle's folder, on the log's clock.

use std::path::PathBuf;
use std::time::Duration;

use battle::{Battle, CameraRecord, files};
use calibration::PictureSize;
use media::{MaskedFrame, Recorder};

use crate::Error;

const FOLDER: &str = "footage";
/// While the table is missing, the last frame of it stays for this long. Then the file ends.
const LONGEST_FREEZE: Duration = Duration::from_secs(2);

/// A recording in progress. It starts a new file whenever the picture changes size, the room comes into it or leaves it, or the table comes back.
pub(crate) struct FootageWriter {
    battle: PathBuf,
    /// Whether frames may be dropped to keep up.
    is_live: bool,
    /// The number of the latest file.
    number: u64,
    rolling: Option<Rolling>,
}

struct Rolling {
    recorder: Recorder,
    /// The frames' size, and whether they show the room.
    form: (PictureSize, bool),
    start: Duration,
    /// The time of the last frame.
    last: Duration,
}

impl FootageWriter {
    pub(crate) fn new(battle: &Battle, is_live: bool) -> Self {
        Self { battle: battle.folder().to_owned(), is_live, number: battle.last_file_number(FOLDER), rolling: None }
    }

    /// Adds a frame whose time is on the battle's clock. Returns what to log at that time if a file starts with it.
    pub(crate) fn push(&mut self, frame: &MaskedFrame) -> Result<Option<CameraRecord>, Error> {
        let (mut record, form) = (None, (frame.size(), frame.is_whole()));
        if self.rolling.as_ref().is_none_or(|rolling| rolling.form != form) {
            self.finish()?;
            self.number += 1;
            let name = format!("{FOLDER}/{:04}.mp4", self.number);
            let start = if self.is_live { Recorder::start } else { Recorder::start_lossless };
            let recorder = start(&files::inside(&self.battle, &name)?, frame.size()).map_err(Error::writing)?;
            self.rolling = Some(Rolling { recorder, form, start: frame.time(), last: frame.time() });
            record = Some(CameraRecord::Footage(name));
        }
        if let Some(Rolling { recorder, start, last, .. }) = &mut self.rolling {
            *last = frame.time();
            recorder.push(frame, frame.time().saturating_sub(*start));
            if let Some(error) = recorder.error() {
                return Err(Error::writing(error));
            }
        }
        Ok(record)
    }

    pub(crate) fn is_falling_behind(&self) -> bool {
        self.rolling.as_ref().is_some_and(|rolling| rolling.recorder.is_falling_behind())
    }

    /// Passes over a frame of which nothing may be kept.
    pub(crate) fn skip(&mut self, time: Duration) -> Result<(), Error> {
        if self.rolling.as_ref().is_some_and(|rolling| time > rolling.last + LONGEST_FREEZE) {
            self.finish()?;
        }
        Ok(())
    }

    /// Closes the present file.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        self.rolling.take().map_or(Ok(()), |rolling| rolling.recorder.finish().map_err(Error::writing))
    }
}

/// Moves the clock past the last footage, which may have run on after the last thing logged, so that no two overlap.
pub(crate) fn catch_up(battle: &mut Battle) {
    let last = battle.camera_records().iter().rev().find_map(|(start, record)| match record {
        CameraRecord::Footage(file) => Some((*start, files::inside(battle.folder(), file))),
        CameraRecord::Camera(_) | CameraRecord::Still(_) => None,
    });
    if let Some((start, Ok(file))) = last {
        battle.advance_to(start + media::footage_length(&file).unwrap_or_default());
    }
}
