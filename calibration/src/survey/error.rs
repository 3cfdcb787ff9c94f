//! Why a survey fails.

use tabletop::TagId;

use crate::{LensError, TableError};

/// Why the table was not found.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SurveyError {
    /// Fewer than three anchors are in view.
    #[error("{}, and three are needed; uncover the anchors, light them and bring them into the picture", count(.seen))]
    TooFewAnchors {
        /// The anchors that are.
        seen: Vec<TagId>,
    },
    /// The anchors in view do not span the table.
    #[error("the anchors in view are in a line; uncover one on another side of the table")]
    AnchorsInLine,
    /// The anchors or corners run round the table the wrong way.
    #[error("the layout is mirrored; left and right are swapped in the picture or on the table")]
    Mirrored,
    /// No camera sees the anchors where they are stated to be.
    #[error("the anchors are not where the table says; check their order and the table's size, or set it up again")]
    Misplaced,
    /// No camera sees the table's corners where they were clicked.
    #[error("those corners do not fit a table of this size; check the size, and click them in order round the table")]
    BadCorners,
    /// The sides between the clicked corners cross, or one corner lies inside the other three.
    #[error("those corners cross; give them in order round the table: near left, near right, far right, far left")]
    CornersCross,
    /// Three of the clicked corners lie in a line, or two are one.
    #[error("three of those corners lie in a line; give the four corners of a rectangle on the table")]
    CornersInLine,
    /// The known length does not join two anchors in view.
    #[error("the known length must be above zero, and join two different anchors that are in view")]
    BadLength,
    /// The lens does not suit the picture.
    #[error(transparent)]
    Lens(#[from] LensError),
    /// What was found is no table.
    #[error(transparent)]
    Table(#[from] TableError),
}

fn count(seen: &[TagId]) -> String {
    match seen {
        [] => "no anchor is in view".to_owned(),
        [one] => format!("only anchor {one} is in view"),
        [one, two, ..] => format!("only anchors {one} and {two} are in view"),
    }
}
