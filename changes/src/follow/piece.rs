//! What a follower is told of a piece, and what it answers.

use tabletop::{Inches, Pose};

use super::body::Shape;

/// A minifig's move in most rules.
const USUAL_ALLOWANCE: Inches = Inches(5.0);

/// The caller's number for a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FollowId(pub u32);

/// A piece to follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Which piece.
    pub id: FollowId,
    /// Where it was clicked: a figure's feet, or the ground under the middle of a hull.
    pub pose: Pose,
    /// How far that may be from the truth.
    pub error: Inches,
    /// Whether its model is known to stand there, even if it does not stand out from the ground.
    pub is_there: bool,
    /// What it looks like.
    pub shape: Shape,
    /// What the game expects of it.
    pub prospects: Prospects,
}

impl Piece {
    /// How far a click may be from a piece's feet.
    pub const CLICK_ERROR: Inches = Inches(0.3);

    /// One that was clicked, and of which nothing more is known.
    pub fn clicked(id: FollowId, pose: Pose, shape: Shape) -> Self {
        Self { id, pose, error: Self::CLICK_ERROR, is_there: true, shape, prospects: Prospects::default() }
    }
}

/// What the game knows that helps to say which piece went where. None of it forbids a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prospects {
    /// Pieces of one squad are interchangeable, so nobody is asked which of them went where.
    pub squad: Option<u32>,
    /// How far it may move.
    pub allowance: Inches,
    /// Whether it is its side's turn.
    pub has_turn: bool,
}

impl Default for Prospects {
    fn default() -> Self {
        Self { squad: None, allowance: USUAL_ALLOWANCE, has_turn: true }
    }
}

/// Where a piece is, or last was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Followed {
    /// Which piece.
    pub id: FollowId,
    /// A figure's feet and the way that it last went, or the ground under a hull and the way that it points.
    pub pose: Pose,
    /// The true place lies within this of `pose` 95 times in 100.
    pub error: Inches,
    /// Whether it is there.
    pub state: State,
    /// Why the players should be asked, if this is only the best guess.
    pub doubt: Option<Doubt>,
}

/// What has become of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It is in view, on its feet or wheels.
    Standing,
    /// It lies where it stood.
    Toppled,
    /// An arm or the like is in the way, or nothing has been seen to stand where it was clicked.
    Hidden,
    /// Its place is empty, and it is nowhere else on the table.
    Gone,
}

/// What else would fit the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It and this other piece may have had each other's fates.
    Swapped(FollowId),
    /// It may be somewhere else.
    Elsewhere,
}
