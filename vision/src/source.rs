//! Frames from pictures, folders, videos, streams and webcams.
//!
//! Each kind of source has a module: [`folder`], [`video`] (files and RTSP), [`http`] (phones) and [`webcam`]. A new
//! kind of camera takes one more, a variant of [`Backend`], and a way to name it in [`spec`].

mod error;
mod feed;
mod folder;
mod http;
mod local_network;
mod spec;
mod video;
mod webcam;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, vec};

pub use self::error::SourceError;
pub use self::feed::{Feed, FeedState, FeedStatus};
pub use self::folder::{ExifTime, in_order_taken, pictures_in};
use self::http::{HttpCamera, Opened};
pub use self::local_network::is_local_ip;
pub use self::spec::{SourceSpec, redacted_address};
use self::video::Video;
use self::webcam::Webcam;
use crate::Frame;
use crate::frame::has_picture_extension;

/// The time from one picture of a folder to the next.
const PICTURE_INTERVAL: Duration = Duration::from_secs(1);

/// Frames in order, each read when it is asked for. Files lose none; [`Feed`] is for keeping up with the clock.
pub struct Source(Backend);

/// What delivers a source's frames.
enum Backend {
    Picture(Option<Frame>),
    Folder { paths: vec::IntoIter<PathBuf>, time: Duration },
    Video(Box<Video>),
    Http(Box<HttpCamera>),
    Webcam(Box<Webcam>),
}

impl Source {
    /// Opens a source. A fault in a video or a stream may show only with its first frame.
    ///
    /// A time-lapse or slow-motion video that states the rate it was captured at gives its frames their true times.
    pub fn open(spec: &SourceSpec) -> Result<Self, SourceError> {
        let _stage = tracing::debug_span!("open source").entered();
        Ok(Self(match spec {
            SourceSpec::File(path) if path.is_dir() => {
                Backend::Folder { paths: pictures_in(path)?.into_iter(), time: Duration::ZERO }
            }
            SourceSpec::File(path) if is_picture(path)? => Backend::Picture(Some(Frame::read(path)?)),
            SourceSpec::File(path) => Backend::Video(Box::new(Video::file(path, Duration::ZERO)?.in_capture_time())),
            SourceSpec::Stream(address) if address.contains(char::is_control) || spec.is_redacted() => {
                return Err(SourceError::NotASource { typed: spec.name() });
            }
            SourceSpec::Stream(address) => match http::open(address)? {
                Opened::Camera(camera) => Backend::Http(camera),
                Opened::ForFfmpeg => Backend::Video(Box::new(Video::stream(address)?)),
            },
            SourceSpec::Camera(choice) => Backend::Webcam(Box::new(Webcam::open(choice, None)?)),
            SourceSpec::CameraInMode(choice, mode) => Backend::Webcam(Box::new(Webcam::open(choice, Some(*mode))?)),
        }))
    }

    /// Opens a video file at its first frame from `start` on. Frames keep the file's clock.
    pub fn open_at(video: &Path, start: Duration) -> Result<Self, SourceError> {
        File::open(video).map_err(|cause| SourceError::unreadable(video, &cause))?;
        Ok(Self(Backend::Video(Box::new(Video::file(video, start)?))))
    }

    /// The next frame, or `None` at the end. A live source that falls silent is an error, not an endless wait, and so
    /// is the end of a file that is shorter than it states.
    pub fn next_frame(&mut self) -> Result<Option<Frame>, SourceError> {
        let _stage = tracing::debug_span!("read frame").entered();
        match &mut self.0 {
            Backend::Picture(frame) => Ok(frame.take()),
            Backend::Folder { paths, time } => {
                let now = std::mem::replace(time, *time + PICTURE_INTERVAL);
                paths.next().map(|path| Ok(Frame::read(&path)?.at(now))).transpose()
            }
            Backend::Video(video) => video.next_frame(),
            Backend::Http(camera) => camera.next_frame(),
            Backend::Webcam(webcam) => std::iter::repeat_with(|| webcam.poll()).find_map(Result::transpose).transpose(),
        }
    }

    /// Whether this is a single picture.
    pub fn is_still(&self) -> bool {
        matches!(self.0, Backend::Picture(_))
    }

    /// How many frames have been left out because they could not be decoded.
    pub fn damaged(&self) -> u64 {
        match &self.0 {
            Backend::Picture(_) | Backend::Folder { .. } => 0,
            Backend::Video(video) => video.damaged(),
            Backend::Http(camera) => camera.damaged(),
            Backend::Webcam(webcam) => webcam.damaged(),
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").finish_non_exhaustive()
    }
}

/// Goes by name, and by content for a file with no extension. Raw MJPEG video also begins like a picture.
fn is_picture(path: &Path) -> Result<bool, SourceError> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(32).read_to_end(&mut start));
    read.map_err(|cause| SourceError::unreadable(path, &cause))?;
    Ok(has_picture_extension(path) || path.extension().is_none() && image::guess_format(&start).is_ok())
}
