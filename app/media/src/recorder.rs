//! Clean footage and stills, kept while the battle is played.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use battle::files;
use calibration::PictureSize;
use image::buffer::ConvertBuffer;
use system::ffmpeg::file_argument;

use crate::Error;
use crate::encoder::Encoder;
use crate::h264::{H264Encoder, Purpose};
use crate::mask::MaskedFrame;
use crate::paint::{Framing, Planes, jpeg};

/// Half-second fragments, each written at once, so that whatever stops the recording leaves a file that plays.
const FOOTAGE: &str = "-enc_time_base 1:1000 -force_key_frames expr:gte(t,n_forced*2) \
                       -movflags +frag_keyframe+empty_moov+default_base_moof \
                       -frag_duration 500000 -flush_packets 1 -an -f mp4";
/// How many frames may wait for the encoder.
const BACKLOG: usize = 6;
/// Fewer dropped frames than this may be only the encoder starting up.
const FEWEST_NOTICEABLE_DROPS: u64 = 150;
/// At most one frame is kept from each such tick. Export shows 30 a second, and the rest allows for their jitter.
const TICKS_A_SECOND: u128 = 40;
/// Recording stops with this much left, so that the battle's log can still be written.
const RESERVE_BYTES: u64 = 100_000_000;
/// What a noisy 1080p webcam fills.
const BYTES_A_MINUTE: u64 = 100_000_000;
const LONG_BATTLE_MINUTES: u64 = 180;

/// Writes frames to an H.264 MP4 with no sound, on a thread of its own. Each frame keeps its time.
///
/// Dropping it finishes the file.
pub struct Recorder {
    frames: Option<SyncSender<(MaskedFrame, Duration)>>,
    writer: Option<JoinHandle<()>>,
    error: Arc<OnceLock<Error>>,
    path: PathBuf,
    /// How many frames have been pushed, and how many of those the encoder had no time for.
    pushed: u64,
    dropped: u64,
    /// The time of the latest frame pushed, dropped or not, in milliseconds.
    latest: Arc<AtomicU64>,
    waits: bool,
}

impl Recorder {
    /// Starts recording a live source: while the encoder is behind, frames are dropped and time is kept.
    /// Frames of another size are fitted into `size`. Footage that is already at `path` is never replaced.
    pub fn start(path: &Path, size: PictureSize) -> Result<Self, Error> {
        Self::new(path, size, false)
    }

    /// Starts recording a file's frames: [`push`](Self::push) waits for the encoder instead of dropping any.
    pub fn start_lossless(path: &Path, size: PictureSize) -> Result<Self, Error> {
        Self::new(path, size, true)
    }

    fn new(path: &Path, size: PictureSize, waits: bool) -> Result<Self, Error> {
        if fs::metadata(path).is_ok_and(|file| file.len() > 0) {
            return Err(Error::Destination { path: path.to_owned(), cause: "it is there already; name a new file" });
        }
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::writing(path))?;
        let size = Planes::even(size);
        let codec = H264Encoder::find()?.options(Purpose::Footage, size);
        let encoder = Encoder::start(path, size, 1000, |command| {
            command.args(codec.split(' ')).args(FOOTAGE.split(' ')).arg(file_argument(path));
        })?;
        let (frames, queue) = mpsc::sync_channel(BACKLOG);
        let (error, latest) = (Arc::new(OnceLock::new()), Arc::new(AtomicU64::new(0)));
        let writer = Writer { encoder, size, path: path.to_owned(), latest: Arc::clone(&latest) };
        let failure = Arc::clone(&error);
        let work = move || {
            if let Err(error) = writer.run(&queue) {
                failure.get_or_init(|| error);
            }
        };
        let writer = thread::Builder::new().name("recorder".to_owned()).spawn(work).map_err(Error::writing(path))?;
        Ok(Self {
            frames: Some(frames),
            writer: Some(writer),
            error,
            path: path.to_owned(),
            pushed: 0,
            dropped: 0,
            latest,
            waits,
        })
    }

    /// Adds a frame that was taken `since_start` after the footage began.
    pub fn push(&mut self, frame: &MaskedFrame, since_start: Duration) {
        self.latest.fetch_max(since_start.as_millis() as u64, Ordering::Relaxed);
        let Some(frames) = &self.frames else { return };
        self.pushed += 1;
        // A closed queue has left its reason in `error`.
        if self.waits {
            frames.send((frame.clone(), since_start)).ok();
        } else if let Err(TrySendError::Full(_)) = frames.try_send((frame.clone(), since_start)) {
            self.dropped += 1;
        }
    }

    /// Whether so many frames have been dropped that the footage will look jerky.
    pub fn is_falling_behind(&self) -> bool {
        self.dropped >= FEWEST_NOTICEABLE_DROPS && self.dropped * 2 > self.pushed
    }

    /// Why the recording has stopped, if it has. What was written until then still plays.
    pub fn error(&self) -> Option<Error> {
        self.error.get().cloned()
    }

    /// Writes the frames that are waiting, and closes the file.
    pub fn finish(mut self) -> Result<(), Error> {
        self.close();
        self.error().map_or(Ok(()), Err)
    }

    fn close(&mut self) {
        self.frames = None;
        if let Some(Err(_)) = self.writer.take().map(JoinHandle::join) {
            let cause = "the thread that feeds it crashed".to_owned();
            self.error.get_or_init(|| Error::Encode { path: self.path.clone(), cause });
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.close();
    }
}

struct Writer {
    encoder: Encoder,
    size: PictureSize,
    path: PathBuf,
    latest: Arc<AtomicU64>,
}

impl Writer {
    fn run(mut self, queue: &Receiver<(MaskedFrame, Duration)>) -> Result<(), Error> {
        let slot = |millis: u64| u128::from(millis) * TICKS_A_SECOND / 1000;
        let mut last: Option<(Planes, u64)> = None;
        let mut gap = 0;
        for (frame, time) in queue {
            // The first frame stands from the very start, so that the file's clock is the caller's.
            let before = last.as_ref().map(|(_, millis)| *millis);
            let millis = before.map_or(0, |_| time.as_millis() as u64);
            if before.is_some_and(|before| slot(millis) <= slot(before)) {
                continue;
            }
            if before.is_none_or(|before| before / 1000 != millis / 1000) && self.is_short_of_space() {
                return self.encoder.finish().and(Err(Error::DiskFull { path: self.path }));
            }
            let planes = frame.planes().framed(Framing::whole(Planes::even(frame.size()), self.size))?;
            self.encoder.write(planes.bytes(), millis)?;
            gap = millis - before.unwrap_or(0);
            last = Some((planes, millis));
        }
        let Some((planes, millis)) = last else {
            drop(self.encoder);
            return fs::remove_file(&self.path).or(Ok(()));
        };
        // The last frame lasts as long as the one before it did. A file's end is its last frame's time, so it is
        // repeated there.
        let end = (self.latest.load(Ordering::Relaxed).max(millis) + gap.min(1000)).max(millis + 4);
        self.encoder.write(planes.bytes(), end - 2)?;
        self.encoder.write(planes.bytes(), end - 1)?;
        self.encoder.finish()
    }

    fn is_short_of_space(&self) -> bool {
        free_bytes(&self.path).is_some_and(|free| free < RESERVE_BYTES)
    }
}

fn free_bytes(path: &Path) -> Option<u64> {
    std::path::absolute(path).ok()?.ancestors().find_map(|folder| fs4::available_space(folder).ok())
}

/// What to tell the players if the disk that holds `folder` may not hold an evening's footage.
pub fn space_warning(folder: &Path) -> Option<String> {
    warning_for(free_bytes(folder)?)
}

fn warning_for(free: u64) -> Option<String> {
    let minutes = free.saturating_sub(RESERVE_BYTES) / BYTES_A_MINUTE;
    (minutes < LONG_BATTLE_MINUTES).then(|| {
        format!(
            "The disk has {:.1} GB free, which may hold only {minutes} minutes of footage. Free some space, or record only the best parts.",
            free as f64 / 1e9
        )
    })
}

/// Keeps a frame as a JPEG, under a name that nothing has yet.
pub fn save_still(path: &Path, frame: &MaskedFrame) -> Result<(), Error> {
    Ok(files::create(path, &still_jpeg(frame)?)?)
}

/// A frame as it is kept in a still.
pub fn still_jpeg(frame: &MaskedFrame) -> Result<Vec<u8>, Error> {
    jpeg(&frame.rgba().convert(), 92)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_nearly_full_disk_gets_a_warning_and_it_counts_minutes() {
        assert!(warning_for(2_100_000_000).unwrap().contains("2.1 GB free, which may hold only 20 minutes"));
        assert!(warning_for(0).unwrap().contains("only 0 minutes"));
        assert_eq!(warning_for(50_000_000_000), None);
    }
}
