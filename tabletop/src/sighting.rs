//! What a camera says of one tag.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Inches, Pose};

/// The number that a printed tag encodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TagId(pub u16);

impl fmt::Display for TagId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Whether a tag is in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// In view now.
    Seen,
    /// Hidden, and held where it was last seen.
    Remembered,
    /// Its spot is plainly empty.
    Gone,
}

/// Where a tag is, or last was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Which tag.
    pub id: TagId,
    /// The tag's centre, and the way its top edge faces.
    pub pose: Pose,
    /// The true centre lies within this of `pose` 95 times in 100.
    pub error: Inches,
    /// Whether it is in view.
    pub presence: Presence,
}
