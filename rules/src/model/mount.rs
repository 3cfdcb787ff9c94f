//! The places on a piece where its tag can sit.

use serde::{Deserialize, Serialize};

use crate::model::{Kind, Piece};

/// Where a tag sits on its piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mount {
    /// On the base, behind the figure.
    Behind,
    /// On the base, in front of the figure.
    Before,
    /// On the base, at the figure's left.
    Left,
    /// On the base, at the figure's right.
    Right,
    /// On its head or its roof.
    OnTop,
}

impl Mount {
    /// Every mount, with the word for it.
    pub const ALL: [(Self, &str); 5] = [
        (Self::Behind, "behind"),
        (Self::Before, "before"),
        (Self::Left, "left"),
        (Self::Right, "right"),
        (Self::OnTop, "on top"),
    ];

    /// Behind a figure, and on top of anything else.
    pub fn usual(piece: &Piece) -> Self {
        Self::Behind.on(piece)
    }

    /// This mount if `piece` is a figure. Anything else carries its tag on top.
    pub fn on(self, piece: &Piece) -> Self {
        if piece.kind == Kind::Figure { self } else { Self::OnTop }
    }
}
