//! What a tag is printed on.

use tabletop::{Degrees, Millimetres};

/// From the middle of a tag to the edge of its margin, in half sides of its black square.
const EDGE: f64 = 1.25;

/// How a tag was printed and cut, and how it lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paper {
    /// Its width and its height, as shares of its size. They are 1 or less.
    pub stretch: [f64; 2],
    /// The width of its white margin, in cells. It is 1 or less.
    pub margin: f64,
    /// The brightness of its ink, in linear light.
    pub ink: f64,
    /// Its shape.
    pub bend: Bend,
}

impl Default for Paper {
    fn default() -> Self {
        Self { stretch: [1.0; 2], margin: 1.0, ink: 0.035, bend: Bend::Flat }
    }
}

/// The shape of a piece of paper whose middle lies flat. Directions are from the tag's right, clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bend {
    /// All of it lies flat.
    Flat,
    /// Two opposite edges rise, as on paper from a roll.
    Curled {
        /// How far.
        by: Millimetres,
        /// Towards one of them.
        towards: Degrees,
    },
    /// One edge or corner rises.
    Lifted {
        /// How far.
        by: Millimetres,
        /// Which way it is.
        towards: Degrees,
    },
}

impl Bend {
    /// How high the paper is, so many half sides to the right of its middle and down it.
    pub(crate) fn lift(self, [x, y]: [f64; 2]) -> Millimetres {
        let along =
            |towards: Degrees| ((x * towards.radians().cos() + y * towards.radians().sin()) / EDGE).clamp(-1.5, 1.5);
        match self {
            Self::Flat => Millimetres(0.0),
            Self::Curled { by, towards } => by * along(towards).powi(2),
            Self::Lifted { by, towards } => by * (along(towards).max(0.0) / 1.3).powi(3),
        }
    }
}
