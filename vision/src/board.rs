//! Lens calibration from pictures of a flat printed board.

mod charuco;
mod chessboard;
mod lens_fit;
mod views;

use std::fmt;
use std::str::FromStr;

use calibration::{Family, Pixel};
use tabletop::{Millimetres, TagId};

pub use self::lens_fit::{BoardError, LensFit};
pub use self::views::{BoardAdvice, LensCalibration, ViewOutcome};
use crate::Frame;

/// The most squares along a board's side.
const MAX_SQUARES: u16 = 50;

/// A chessboard, or a ChArUco board: a chessboard with a tag in each white square.
///
/// It is written `chessboard:9x6:25` (inner corners, and the square in mm) or `charuco:5x7:40:20:aruco-6x6-250`
/// (squares, the square and the tag in mm, and the family).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Board {
    squares: [u16; 2],
    square: Millimetres,
    markers: Option<(Millimetres, Family)>,
}

/// A corner's place on the board, in squares, and in a picture.
type BoardCorner = ([f64; 2], Pixel);
/// The corners found in one picture.
type BoardCorners = Vec<BoardCorner>;

impl Board {
    /// The board on brikscope's printed sheets.
    pub const PRINTED: Self = Self {
        squares: [7, 9],
        square: Millimetres(24.0),
        markers: Some((Millimetres(18.0), Family::Aruco { cells: 5, count: 100 })),
    };

    /// The squares across and down. The top-left one is black.
    pub fn squares(self) -> [u16; 2] {
        self.squares
    }

    /// The side of a square.
    pub fn square(self) -> Millimetres {
        self.square
    }

    /// The side of each tag's black square, and their family. A plain chessboard has none.
    pub fn marker(self) -> Option<(Millimetres, Family)> {
        self.markers
    }

    /// The tag that stands upright in the middle of a square, if it has one.
    pub fn marker_at(self, column: u16, row: u16) -> Option<TagId> {
        let arrangement = charuco::TagArrangement { squares: self.squares, starts_white: false };
        let index = self.markers.and(arrangement.white_squares().position(|square| square == [column, row]))?;
        Some(TagId(index as u16))
    }

    /// The chessboard that was meant, if its squares were counted in place of its inner corners.
    pub fn recounted(self) -> Option<Self> {
        let meant = Self { squares: self.squares.map(|count| count - 1), ..self };
        if self.markers.is_some() { None } else { meant.to_string().parse().ok() }
    }

    /// `fast_check` gives up early on a frame that seems to have no board.
    fn corners(self, frame: &Frame, fast_check: bool) -> Result<BoardCorners, ViewOutcome> {
        match self.markers {
            Some((marker, family)) => charuco::corners(frame, self.squares, marker.0 / self.square.0, family),
            None => chessboard::corners(frame, self.squares.map(|squares| squares - 1), fast_check)
                .ok_or(ViewOutcome::NoBoard),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([across, down], square) = (self.squares, self.square.0);
        match self.markers {
            Some((marker, family)) => write!(f, "charuco:{across}x{down}:{square}:{}:{family}", marker.0),
            None => write!(f, "chessboard:{}x{}:{square}", across - 1, down - 1),
        }
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        parse(&text.to_lowercase()).map_err(BoardError::Description)
    }
}

fn parse(text: &str) -> Result<Board, String> {
    match text.split(':').map(str::trim).collect::<Vec<_>>()[..] {
        ["chessboard", corners, square] => {
            Ok(Board { squares: counts(corners)?.map(|corners| corners + 1), square: length(square)?, markers: None })
        }
        ["charuco", squares, square, marker, family] => {
            let (squares, square, marker) = (counts(squares)?, length(square)?, length(marker)?);
            let family = family.parse::<Family>().map_err(|unknown| unknown.to_string())?;
            if marker >= square {
                return Err("the tag must be smaller than the square, which comes first".into());
            }
            if squares[0] * squares[1] / 2 > family.count() {
                return Err(format!("{family} has too few tags to fill that board"));
            }
            Ok(Board { squares, square, markers: Some((marker, family)) })
        }
        _ => Err("write chessboard:9x6:25 (inner corners, square in mm) or charuco:5x7:40:20:aruco-6x6-250 \
                  (squares, square and tag in mm, family)"
            .into()),
    }
}

fn counts(text: &str) -> Result<[u16; 2], String> {
    let count = |word: &str| word.trim().parse().ok().filter(|count| (3..=MAX_SQUARES).contains(count));
    let counts = text.split_once(['x', '×']).and_then(|(across, down)| Some([count(across)?, count(down)?]));
    counts.ok_or_else(|| format!("\"{text}\" must be two counts from 3 to {MAX_SQUARES}, such as 9x6"))
}

fn length(text: &str) -> Result<Millimetres, String> {
    match text.trim_end_matches("mm").trim().parse::<f64>() {
        Ok(length) if length.is_finite() && length > 0.0 => Ok(Millimetres(length)),
        _ => Err(format!("\"{text}\" must be a length in mm, above zero")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_read_back_as_they_are_written() {
        for text in ["chessboard:9x6:25", "charuco:5x7:40:20.5:aruco-6x6-250"] {
            assert_eq!(text.to_uppercase().parse::<Board>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn impossible_boards_are_refused_by_name() {
        for (text, cause) in [
            ("circles:4x11:20", "write chessboard"),
            ("chessboard:9x1:25", "two counts"),
            ("chessboard:9x6:nan", "a length"),
            ("charuco:5x7:20:40:aruco-6x6-250", "smaller than the square"),
            ("charuco:20x20:40:20:aruco-4x4-50", "too few tags"),
            ("charuco:5x7:40:20:6x6", "no tag family"),
        ] {
            assert!(text.parse::<Board>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }

    #[test]
    fn tags_fill_the_white_squares_in_reading_order() {
        let ids = [(0, 0), (1, 0), (3, 0), (0, 1), (5, 8)].map(|(column, row)| Board::PRINTED.marker_at(column, row));
        assert_eq!(ids, [None, Some(TagId(0)), Some(TagId(1)), Some(TagId(3)), Some(TagId(30))]);
    }
}
