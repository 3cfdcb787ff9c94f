//! What is going wrong in a running battle, if anything.

use vision::{FeedState, FeedStatus, Warning};

use crate::masking::Keep;

/// How the cameras and the disk are doing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Health {
    /// Each camera's feed.
    pub feeds: Vec<FeedStatus>,
    /// What is amiss with the pictures.
    pub warnings: Vec<Warning>,
    /// Why the log is not being saved, while that lasts.
    pub unsaved: Option<String>,
    /// The last thing that went wrong with the recording, a still, or a move that the camera saw.
    pub trouble: Option<String>,
    /// How much of the first camera's picture is saved.
    pub keep: Keep,
    /// Whether that picture has been searched, and the table is not in it.
    pub is_table_missing: bool,
    /// Whether the cameras are videos that have all been played to their ends.
    pub is_video_over: bool,
    /// Whether they give photographs, whose feeds run only for as long as it takes to read one.
    pub(super) is_photographed: bool,
}

impl Health {
    /// The warnings that players may need to act on.
    pub fn troubling(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter().filter(|warning| !warning.is_corrected())
    }

    /// Whether some camera's picture is moving, and not a photograph or the end of a film.
    pub fn is_live(&self) -> bool {
        !self.is_photographed && self.feeds.iter().any(|feed| feed.state == FeedState::Running)
    }

    /// Whether no stills or footage are being saved, for want of the table.
    pub fn keeps_nothing(&self) -> bool {
        self.is_table_missing && self.keep == Keep::Table
    }
}
