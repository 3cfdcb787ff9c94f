//! What can go wrong with a source.

use std::io;
use std::path::Path;
use std::time::Duration;

use calibration::PictureSize;

use crate::frame::pixels::{MAX_MEGAPIXELS, MAX_SIDE};

/// Why a source gives no frame. Each message names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "`name` is the source as the user knows it, and each message says the rest")]
pub enum SourceError {
    #[error(
        "\"{typed}\" is not a source; give a picture, a folder, a video, an http:// or rtsp:// address, or camera:0"
    )]
    NotASource { typed: String },
    #[error("cannot read {name}: {cause}; check the path and its permissions")]
    Unreadable { name: String, cause: String },
    #[error("{name} is not a picture that can be read; save it as JPEG, PNG, WebP, TIFF or BMP")]
    NotAPicture { name: String },
    #[error("{name} is not a picture or video that can be read ({cause}); copy it again, or save it as JPEG or MP4")]
    NotAVideo { name: String, cause: String },
    #[error(
        "{name} is a HEIC or AVIF picture that no program here can decode; install libheif's heif-convert or ffmpeg 8.1, \
         or export it as JPEG (on an iPhone, Settings > Camera > Formats > Most Compatible)"
    )]
    Heic { name: String },
    #[error("{name} is damaged ({cause}); copy it again from the original")]
    Damaged { name: String, cause: String },
    #[error(
        "{name} is cut short: it ends at {:.1} s of the {:.1} s that it states; copy it again from the original",
        end.as_secs_f64(), stated.as_secs_f64()
    )]
    CutShort { name: String, end: Duration, stated: Duration },
    #[error("ffmpeg was killed or crashed while it read {name}; check that there is memory to spare, and try again")]
    Interrupted { name: String },
    #[error(
        "{name} is {} x {} pixels, and the limits are {MAX_SIDE} a side and {MAX_MEGAPIXELS} megapixels; scale it down",
        size.width, size.height
    )]
    TooLarge { name: String, size: PictureSize },
    #[error("{name} is over the limit of {megabytes} MB for a picture; save it as JPEG")]
    FileTooLarge { name: String, megabytes: u64 },
    #[error("there are no pictures in {name}; choose the folder that holds them")]
    EmptyFolder { name: String },
    #[error(transparent)]
    NoFfmpeg(#[from] system::ffmpeg::Missing),
    #[error(
        "no picture from {name} ({cause}); check the address, that the phone's app is streaming, and that both are on \
         one network"
    )]
    Stream { name: String, cause: String },
    #[error(
        "{name} stopped sending pictures, and had not come back {} s later; check its power and its connection",
        waited.as_secs()
    )]
    Lost { name: String, waited: Duration },
    #[error(
        "{name} is a web page with no stream that could be found; start the camera in the phone's app, or give the \
         address that the app shows for its MJPEG or RTSP stream"
    )]
    NoStreamOnPage { name: String },
    #[error(
        "{name} wants a user name and password that are right; write them before the host, as http://NAME:PASSWORD@HOST"
    )]
    Login { name: String },
    #[error("\"{typed}\" names no mode; write a size with any format and rate, as in camera:0@1280x720,MJPEG,30")]
    NotAMode { typed: String },
    #[error(transparent)]
    Webcam(#[from] webcam::Error),
}

impl SourceError {
    pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> Self {
        if !path.exists()
            && let Some(typed) = path.to_str().and_then(crate::redacted_address)
        {
            return Self::NotASource { typed };
        }
        let cause = match cause.kind() {
            io::ErrorKind::NotFound => "there is no such file".to_owned(),
            io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
            _ => cause.to_string(),
        };
        Self::Unreadable { name: path.display().to_string(), cause }
    }

    /// Whether the fault lies in what the user named, rather than in the computer or a device.
    pub fn is_input(&self) -> bool {
        match self {
            Self::NoFfmpeg(_) | Self::Interrupted { .. } | Self::Lost { .. } => false,
            Self::Webcam(error) => error.fault.is_input(),
            _ => true,
        }
    }
}
