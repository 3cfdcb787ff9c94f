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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    /// In view now.
    Seen,
    /// Hidden, and held where it was last seen.
    Remembered,
    /// Its spot is plainly empty.
    Gone,
    /// Its id is in two places, so that nothing may be measured by it until the spare is taken away. The pose is that
    /// of the tag that was there first. If neither was, it is that of either, and the error covers both.
    Doubled,
}

impl Presence {
    /// Whether a tag with this id is in view, once or more.
    pub fn is_in_view(self) -> bool {
        matches!(self, Self::Seen | Self::Doubled)
    }
}

/// Where a tag is, or last was.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sighting {
    /// Which tag.
    pub id: TagId,
    /// The tag's centre, and the way its top edge faces.
    pub pose: Pose,
    /// The true centre lies within this of `pose` 95 times in 100.
    pub error: Inches,
    /// The part of `error` that comes from a doubt about sizes. It is alike for places nearby, so it hides no move.
    pub bias: Inches,
    /// Whether it is in view.
    pub presence: Presence,
}

impl Sighting {
    /// A tag in view, with no doubt about any size.
    pub fn seen(id: TagId, pose: Pose, error: Inches) -> Self {
        Self { id, pose, error, bias: Inches::ZERO, presence: Presence::Seen }
    }

    /// Allows for other sizes, which would put it `by` so far from here.
    pub fn widen(&mut self, by: Inches) {
        self.error += by;
        self.bias += by;
    }
}
