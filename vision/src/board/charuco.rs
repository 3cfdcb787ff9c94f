//! The corners of a ChArUco board, named by the tags beside them.

use calibration::{Family, Homography, Pixel, Tag};

use super::{BoardCorner, BoardCorners, ViewOutcome};
use crate::{Frame, cv, detect};

/// The fewest corners that make a view.
const MIN_CORNERS: usize = 6;
/// How far a tag may be from where its neighbour and the arrangement put it, in squares.
const TOLERANCE: f64 = 0.35;
/// How many pairs of neighbours must agree with an arrangement for each that does not. Fewer would take another board.
const MIN_AGREEMENT: usize = 12;
/// A corner is refined in a window that reaches this share of the way to the nearest tag, whose corners would pull
/// on it. The reach is kept within these pixels.
const WINDOW_SHARE: f64 = 0.7;
const MIN_WINDOW: f64 = 2.0;
const MAX_WINDOW: f64 = 10.0;

/// How a board's tags are arranged.
#[derive(Clone, Copy)]
pub(super) struct TagArrangement {
    pub(super) squares: [u16; 2],
    /// Before 4.6, OpenCV started boards of an even height with a white square.
    pub(super) starts_white: bool,
}

impl TagArrangement {
    /// The column and row of each tag, by id.
    pub(super) fn white_squares(self) -> impl Iterator<Item = [u16; 2]> {
        let all = (0..self.squares[1]).flat_map(move |row| (0..self.squares[0]).map(move |column| [column, row]));
        all.filter(move |[column, row]| ((column + row) % 2 == 0) == self.starts_white)
    }
}

/// A tag, and the square that an arrangement puts it in.
struct PlacedTag {
    tag: Tag,
    square: [u16; 2],
}

impl PlacedTag {
    /// The tag's corners on the board, in squares. `fill` is its side over a square's.
    fn outline(&self, fill: f64) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
        let [x, y] = self.square.map(|index| f64::from(index) + 0.5);
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[u, v]| [x + u * fill, y + v * fill]);
        corners.into_iter().zip(self.tag.corners.map(Into::into))
    }
}

/// The corners that have a tag on both sides. Either of OpenCV's layouts is read, and so is a board stated sideways.
pub(super) fn corners(
    frame: &Frame,
    [across, down]: [u16; 2],
    fill: f64,
    family: Family,
) -> Result<BoardCorners, ViewOutcome> {
    let tags = detect(frame, family);
    let arrangements = [[across, down], [down, across]]
        .into_iter()
        .flat_map(|squares| [false, true].map(|starts_white| TagArrangement { squares, starts_white }));
    let place = |arrangement: TagArrangement| -> Vec<PlacedTag> {
        tags.iter()
            .filter_map(|&tag| Some(PlacedTag { tag, square: arrangement.white_squares().nth(tag.id.0.into())? }))
            .collect()
    };
    let Some(placed) = arrangements.map(place).find(|placed| is_consistent(placed, fill)) else {
        return Err(if tags.len() < MIN_CORNERS { ViewOutcome::NoBoard } else { ViewOutcome::OtherBoard });
    };
    let pairs = placed.iter().flat_map(|upper| placed.iter().map(move |lower| (upper, lower)));
    let diagonal = pairs.filter(|(upper, lower)| {
        upper.square[1] + 1 == lower.square[1] && upper.square[0].abs_diff(lower.square[0]) == 1
    });
    let corners: BoardCorners =
        diagonal.filter_map(|(upper, lower)| corner_between(frame, upper, lower, fill)).collect();
    if corners.len() >= MIN_CORNERS && spans_a_plane(&corners) { Ok(corners) } else { Err(ViewOutcome::NoBoard) }
}

/// Whether tags are neighbours in the picture just where they are in the arrangement.
fn is_consistent(placed: &[PlacedTag], fill: f64) -> bool {
    let (mut agree, mut disagree) = (0, 0);
    for here in placed {
        let to_tag = Homography::from_unit_square(here.tag.corners.map(Into::into)).and_then(|map| map.inverse());
        let Some(to_tag) = to_tag else { continue };
        for there in placed.iter().filter(|there| there.tag != here.tag) {
            let seen = to_tag.map(there.tag.centre().into()).map(|across| (across - 0.5) * fill);
            let stated = [0, 1].map(|axis| f64::from(there.square[axis]) - f64::from(here.square[axis]));
            let is_near = |[x, y]: [f64; 2]| x.abs().max(y.abs()) < 1.0 + TOLERANCE;
            if is_near(seen) || is_near(stated) {
                if Pixel::from(seen).distance(stated.into()) < TOLERANCE {
                    agree += 1;
                } else {
                    disagree += 1;
                }
            }
        }
    }
    agree >= 2 * MIN_CORNERS && disagree * MIN_AGREEMENT <= agree
}

fn corner_between(frame: &Frame, upper: &PlacedTag, lower: &PlacedTag, fill: f64) -> Option<BoardCorner> {
    let place = [upper.square[0].max(lower.square[0]), lower.square[1]].map(f64::from);
    let outlines: Vec<_> = upper.outline(fill).chain(lower.outline(fill)).collect();
    let guess = Pixel::from(Homography::fit(&outlines)?.map(place));
    let gap = outlines.iter().map(|&(_, corner)| guess.distance(corner.into())).fold(f64::INFINITY, f64::min);
    let reach = (WINDOW_SHARE * gap - 1.0).clamp(MIN_WINDOW, MAX_WINDOW);
    let corner = cv::refine_corner(frame.luma(), frame.size(), guess, reach as i32).ok()?;
    (corner.distance(guess) < 0.5 * reach + 0.5).then_some((place, corner))
}

/// Whether two rows or more each have two corners or more, which rules out a line.
fn spans_a_plane(corners: &BoardCorners) -> bool {
    let shared = corners
        .iter()
        .map(|(place, _)| place[1])
        .filter(|&row| corners.iter().filter(|(other, _)| other[1] == row).count() > 1);
    shared.clone().reduce(f64::min) != shared.reduce(f64::max)
}
