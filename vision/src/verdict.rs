//! What became of each square that looked like a tag.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use calibration::{Pixel, Quad};
use tabletop::TagId;

/// The odds, in bits, from which a square that was refused is very probably a tag. Lower ones count tags that are more
/// spoilt, and some mosaics of bricks.
const HALF_READ_BITS: f32 = 4.0;

/// Which of the two readers judged a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// The general detector, which knows nothing of the table.
    General,
    /// The guided search, which knows the camera.
    Guided,
}

/// Why a square was not taken for a tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// Too little of its outline is dark inside and light outside.
    BrokenOutline,
    /// Its cells are no code of the family.
    NoCode,
    /// Its cells are most like `id`, but only by odds of so many `bits`.
    LowOdds {
        /// The likeliest id.
        id: TagId,
        /// The base-2 logarithm of its odds against chance and the other ids.
        bits: f32,
    },
    /// It is a tag, with an id that the table does not use.
    ForeignId(TagId),
    /// Its size would put this tag under the table, or far above it.
    ImpossibleHeight(TagId),
    /// Too few of its pixels agree with this tag's pattern.
    PoorFit(TagId),
    /// It is this tag, under too much blur for its size to be measured.
    TooBlurred(TagId),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BrokenOutline => write!(f, "broken outline"),
            Self::NoCode => write!(f, "no code"),
            Self::LowOdds { id, bits } => write!(f, "{id}? only {bits:.0} bits"),
            Self::ForeignId(id) => write!(f, "{id} is not the table's"),
            Self::ImpossibleHeight(id) => write!(f, "{id} at an impossible height"),
            Self::PoorFit(id) => write!(f, "{id}? too few pixels agree"),
            Self::TooBlurred(id) => write!(f, "{id} is too blurred to measure"),
        }
    }
}

/// A square in the picture, and the id that it was taken for or why it was refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JudgedSquare {
    /// Clockwise.
    pub corners: [Pixel; 4],
    /// Who judged it.
    pub reader: Reader,
    /// What it was taken for, or why not.
    pub verdict: Result<TagId, Refusal>,
}

impl JudgedSquare {
    /// Its middle.
    pub fn centre(&self) -> Pixel {
        Quad::new(self.corners).centre()
    }

    /// The mean length of a side, in pixels.
    pub fn side(&self) -> f64 {
        Quad::new(self.corners).side()
    }

    /// Whether it is very probably one of the table's tags, though it did not read.
    pub fn is_half_read(&self) -> bool {
        self.verdict.is_err() && self.progress() >= HALF_READ_BITS
    }

    /// How near it came to being read, in bits.
    fn progress(&self) -> f32 {
        match self.verdict {
            Ok(_) => f32::INFINITY,
            Err(Refusal::LowOdds { bits, .. }) => bits,
            Err(Refusal::PoorFit(_) | Refusal::TooBlurred(_)) => HALF_READ_BITS,
            Err(Refusal::ForeignId(_) | Refusal::ImpossibleHeight(_)) => 0.0,
            Err(Refusal::NoCode) => f32::MIN,
            Err(Refusal::BrokenOutline) => f32::NEG_INFINITY,
        }
    }
}

/// Gathers verdicts from any thread.
#[derive(Debug, Default)]
pub(crate) struct VerdictLog(Mutex<Vec<JudgedSquare>>);

impl VerdictLog {
    pub(crate) fn note(&self, reader: Reader, quad: &Quad, verdict: Result<TagId, Refusal>) {
        let square = JudgedSquare { corners: quad.corners(), reader, verdict };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(square);
    }

    /// The squares that were refused for this `reason`.
    pub(crate) fn refused_for(self, reason: Refusal) -> Vec<Quad> {
        let all = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        all.iter().filter(|square| square.verdict == Err(reason)).map(|square| Quad::new(square.corners)).collect()
    }

    /// One square for each spot, best first: the one that came nearest to being read.
    pub(crate) fn into_squares(self) -> Vec<JudgedSquare> {
        let mut all = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        all.sort_by(|a, b| b.progress().total_cmp(&a.progress()));
        let mut kept: Vec<JudgedSquare> = Vec::new();
        for square in all {
            let centre = Quad::new(square.corners).centre();
            if !kept.iter().any(|better| Quad::new(better.corners).contains(centre)) {
                kept.push(square);
            }
        }
        kept
    }
}
