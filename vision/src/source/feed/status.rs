//! How a feed is doing.

use std::fmt;

use calibration::PictureSize;
use webcam::{CameraId, CameraMode, Locks};

use crate::Warning;

/// Whether frames are arriving.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum FeedState {
    /// No frame has come yet.
    #[default]
    Connecting,
    /// Frames are arriving.
    Running,
    /// A live source has been silent for two seconds.
    Stalled,
    /// A live source is away, for this reason, and is being tried again.
    Reconnecting(String),
    /// A file has been played to its end.
    Ended,
    /// The source cannot be read, for this reason.
    Failed(String),
}

/// A feed's state and counters. It displays as one line for the user.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FeedStatus {
    /// Whether frames are arriving.
    pub state: FeedState,
    /// Whether a live source has been sending one and the same picture for seconds, as no sensor does.
    pub is_frozen: bool,
    /// The size of the last frame.
    pub size: Option<PictureSize>,
    /// Frames a second, as measured over the last few seconds.
    pub rate: Option<f64>,
    /// Frames left out because they could not be decoded.
    pub damaged: u64,
    /// Frames replaced by a newer one before anyone took them.
    pub skipped: u64,
    /// How many times a live source has broken off.
    pub breaks: u64,
    /// The webcam, once it has been opened. The feed never changes to another.
    pub camera: Option<CameraId>,
    /// The webcam's mode.
    pub mode: Option<CameraMode>,
    /// Why the webcam does not run in a better mode, with the remedy.
    pub passed_over: Option<String>,
    /// Which of the webcam's automatic controls are being held.
    pub locks: Locks,
}

impl FeedStatus {
    /// Whether the source should be sending pictures, and is not.
    pub fn is_down(&self) -> bool {
        matches!(self.state, FeedState::Stalled | FeedState::Reconnecting(_) | FeedState::Failed(_))
    }

    /// What to tell the players of this feed, as their `camera`, while its frames still arrive.
    pub fn warning(&self, camera: usize) -> Option<Warning> {
        self.is_frozen.then_some(Warning::Frozen { camera })
    }
}

impl fmt::Display for FeedStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.state, self.size) {
            (FeedState::Stalled, _) => {
                return f.write_str("The camera has stopped sending pictures; check its connection");
            }
            (FeedState::Reconnecting(reason), Some(_)) => return write!(f, "Reconnecting: {reason}"),
            (FeedState::Reconnecting(reason) | FeedState::Failed(reason), _) => return f.write_str(reason),
            (FeedState::Connecting, _) | (_, None) => return f.write_str("Connecting"),
            (_, Some(size)) => write!(f, "{} x {}", size.width, size.height)?,
        }
        if let (FeedState::Running, Some(rate)) = (&self.state, self.rate) {
            write!(f, " at {rate:.0} fps")?;
        }
        if self.is_frozen {
            f.write_str(", frozen")?;
        }
        match self.damaged {
            0 => Ok(()),
            1 => f.write_str(", 1 damaged frame dropped"),
            many => write!(f, ", {many} damaged frames dropped"),
        }
    }
}
