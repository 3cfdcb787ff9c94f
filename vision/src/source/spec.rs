//! Naming a source.

mod redaction;

use std::fmt;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use webcam::{CameraChoice, ModeChoice};

pub use self::redaction::redacted_address;
use crate::SourceError;

const SCHEMES: [&str; 4] = ["http", "https", "rtsp", "rtsps"];

/// Where frames come from, written as on the command line.
///
/// ```
/// use brikscope_vision::{CameraChoice, SourceSpec};
///
/// assert_eq!("camera:1".parse(), Ok(SourceSpec::Camera(CameraChoice::Index(1))));
/// assert_eq!("turn 3.MOV".parse(), Ok(SourceSpec::File("turn 3.MOV".into())));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum SourceSpec {
    /// A picture, a folder of pictures or a video.
    File(PathBuf),
    /// The address of an HTTP or RTSP stream.
    Stream(String),
    /// A webcam, in the best mode that works.
    Camera(CameraChoice),
    /// A webcam in a chosen mode: `camera:0@1280x720`.
    CameraInMode(CameraChoice, ModeChoice),
}

impl SourceSpec {
    /// A webcam, in `mode` if one is chosen.
    pub fn of_webcam(choice: CameraChoice, mode: Option<ModeChoice>) -> Self {
        match mode {
            Some(mode) => Self::CameraInMode(choice, mode),
            None => Self::Camera(choice),
        }
    }

    /// Which webcam this is, if it is one, and any chosen mode.
    pub fn webcam(&self) -> Option<(&CameraChoice, Option<ModeChoice>)> {
        match self {
            Self::Camera(choice) => Some((choice, None)),
            Self::CameraInMode(choice, mode) => Some((choice, Some(*mode))),
            Self::File(_) | Self::Stream(_) => None,
        }
    }

    /// Whether frames arrive as they happen, rather than from a file.
    pub fn is_live(&self) -> bool {
        !matches!(self, Self::File(_))
    }

    /// The source as messages and logs should show it: a stream by its scheme and host alone.
    pub fn name(&self) -> String {
        match self {
            Self::Stream(address) => redacted_address(address).unwrap_or_default(),
            Self::File(_) | Self::Camera(_) | Self::CameraInMode(..) => self.to_string(),
        }
    }

    /// Whether this is only the [name](Self::name) of a stream, with part of its address left out.
    pub fn is_redacted(&self) -> bool {
        matches!(self, Self::Stream(name) if redaction::is_redacted(name))
    }
}

impl FromStr for SourceSpec {
    type Err = SourceError;

    fn from_str(typed: &str) -> Result<Self, SourceError> {
        let refused = || SourceError::NotASource { typed: redacted_address(typed).unwrap_or_else(|| typed.to_owned()) };
        let (scheme, rest) = typed.trim().split_once(':').unwrap_or_default();
        let scheme = scheme.to_ascii_lowercase();
        match (scheme.as_str(), rest.trim()) {
            ("camera", "") => Err(refused()),
            ("camera", which) => parse_webcam(which).ok_or_else(|| SourceError::NotAMode { typed: typed.to_owned() }),
            (known, rest) if SCHEMES.contains(&known) && rest.starts_with("//") && rest != "//" => {
                Ok(Self::Stream(format!("{scheme}:{rest}")))
            }
            // One letter before the colon is a Windows drive.
            (other, rest) if other.len() > 1 && rest.starts_with("//") => Err(refused()),
            // Phone apps often show their address with no scheme.
            _ if typed.trim().split('/').next().is_some_and(|host| host.parse::<SocketAddr>().is_ok()) => {
                Ok(Self::Stream(format!("http://{}", typed.trim())))
            }
            _ if typed.trim().is_empty() => Err(refused()),
            _ => Ok(match typed.strip_prefix("/dev/video").map(str::parse) {
                Some(Ok(index)) => Self::Camera(CameraChoice::Index(index)),
                _ => Self::File(typed.into()),
            }),
        }
    }
}

/// What follows `camera:`. A camera's id may have an `@` of its own, but ends in a bracket.
fn parse_webcam(typed: &str) -> Option<SourceSpec> {
    let (which, mode) = match typed.rsplit_once('@') {
        Some((which, mode)) if !mode.ends_with(')') => (which.trim(), Some(ModeChoice::parse(mode)?)),
        _ => (typed, None),
    };
    Some(SourceSpec::of_webcam(
        which.parse().map_or_else(|_| CameraChoice::Id(which.into()), CameraChoice::Index),
        mode,
    ))
}

impl fmt::Display for SourceSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Stream(address) => address.fmt(f),
            Self::Camera(choice) => choice.fmt(f),
            Self::CameraInMode(choice, mode) => write!(f, "{choice}@{mode}"),
        }
    }
}

impl TryFrom<String> for SourceSpec {
    type Error = SourceError;

    fn try_from(typed: String) -> Result<Self, SourceError> {
        typed.parse()
    }
}

impl From<SourceSpec> for String {
    fn from(spec: SourceSpec) -> Self {
        spec.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(typed: &str) -> SourceSpec {
        typed.parse().unwrap()
    }

    #[test]
    fn every_kind_of_source_survives_being_written_down() {
        for typed in [
            "camera:2",
            "camera:2@640x480",
            "camera:C920: HD@1 (serial 7)",
            "camera:C920 (serial 7)@1280x720,YUYV,7.5",
            "rtsp://127.0.0.1:8554/live",
            r"C:\Game night\1.jpg",
        ] {
            assert_eq!(parsed(typed).to_string(), typed);
        }
        assert_eq!(parsed(" HTTP://127.0.0.1/Video "), SourceSpec::Stream("http://127.0.0.1/Video".into()));
        assert_eq!(parsed("127.0.0.1:8080/video"), parsed("http://127.0.0.1:8080/video"));
        assert_eq!(parsed("/dev/video2"), parsed("Camera: 2"));
        assert!(!parsed("C://photos").is_live());
    }

    #[test]
    fn what_names_no_source_is_refused() {
        for typed in ["", " ", "camera:", "camera:0@720p", "http://", "ftp://127.0.0.1/a.mp4"] {
            assert!(typed.parse::<SourceSpec>().is_err(), "{typed}");
        }
    }

    #[test]
    fn a_streams_name_keeps_its_secrets() {
        assert_eq!(parsed("rtsp://me:p@ss@127.0.0.1/live?token=1").name(), "rtsp://127.0.0.1/…");
    }
}
