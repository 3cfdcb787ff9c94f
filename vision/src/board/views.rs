//! Gathers views of a board, and says where to hold it next.

use std::fmt;

use calibration::{Homography, PictureSize, Pixel};

use super::lens_fit::{self, BoardError, LensFit};
use super::{Board, BoardCorner, BoardCorners};
use crate::{Frame, check_family};

/// The views that make a good calibration.
const WANTED_VIEWS: usize = 12;
/// How many of those should be tilted.
const WANTED_TILTED: usize = 4;
/// The most views that are kept. The fit's time grows with the cube of their number.
const MAX_VIEWS: usize = 60;
/// A view is new if its corners are this far from every other view's, in picture diagonals.
const MIN_NOVELTY: f64 = 0.04;
/// The board is still if it moves no further between frames, in picture diagonals. More lets in motion blur.
const MAX_MOTION: f64 = 0.002;
/// A view is tilted if the cosine of its slant is below this: 20 degrees.
const TILTED_COSINE: f64 = 0.94;
/// A part of the picture has been visited once this many corners have been seen there.
const MIN_PART_CORNERS: usize = 6;
/// The thirds of the picture that the board should visit, in reading order.
const PARTS: [&str; 9] =
    ["top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right"];

/// What became of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewOutcome {
    /// It is one of the views.
    Kept,
    /// Too little of the board is in it.
    NoBoard,
    /// Its tags are not arranged as the board is said to be.
    OtherBoard,
    /// It is another size than the views so far, which are this size.
    OtherSize(PictureSize),
    /// The board is moving, and so blurred.
    Moving,
    /// The board has been seen like this already.
    Repeat,
    /// There are views enough.
    Full,
}

impl fmt::Display for ViewOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kept => f.write_str("got it"),
            Self::NoBoard => f.write_str("the board is not in view"),
            Self::OtherBoard => f.write_str("the board in view has other counts or sizes than stated"),
            Self::OtherSize(size) => write!(f, "the picture is not {size} like the others"),
            Self::Moving => f.write_str("hold the board still"),
            Self::Repeat => f.write_str("move the board somewhere new"),
            Self::Full => write!(f, "{MAX_VIEWS} pictures are enough"),
        }
    }
}

/// What would help the calibration most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardAdvice {
    /// Show the board in this part of the picture.
    Visit(&'static str),
    /// Show it at a slant.
    Tilt,
    /// Show it a few more times.
    More,
    /// Nothing: the views are enough.
    Done,
}

impl fmt::Display for BoardAdvice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Visit(part) => write!(f, "Hold the board at the {part} of the picture."),
            Self::Tilt => f.write_str("Tilt the board by about 30 degrees, a different way each time."),
            Self::More => f.write_str("Hold the board in a few more places, nearer and further."),
            Self::Done => f.write_str("That is enough."),
        }
    }
}

/// A lens calibration under way.
#[derive(Clone, Debug)]
pub struct LensCalibration {
    board: Board,
    size: PictureSize,
    views: Vec<BoardCorners>,
    /// The corners in the frame that was offered last.
    latest: BoardCorners,
}

impl LensCalibration {
    /// A calibration with no views yet.
    pub fn new(board: Board) -> Self {
        Self { board, size: PictureSize::default(), views: Vec::new(), latest: BoardCorners::new() }
    }

    /// Takes a photograph, and keeps it if the board is in it. The lens is that of the camera's sensor, whichever way
    /// up the camera was held.
    pub fn add_photo(&mut self, picture: &Frame) -> ViewOutcome {
        let picture = &picture.as_taken();
        self.corners(picture, false).map_or_else(|refusal| refusal, |corners| self.keep(corners, picture))
    }

    /// Takes a frame of live video, and keeps it if the board is held still somewhere new.
    pub fn add_live(&mut self, frame: &Frame) -> ViewOutcome {
        let before = std::mem::take(&mut self.latest);
        self.latest = match self.corners(frame, true) {
            Ok(corners) => corners,
            Err(refusal) => return refusal,
        };
        let diagonal = frame.size().diagonal();
        if self.views.iter().any(|view| movement(view, &self.latest) < MIN_NOVELTY * diagonal) {
            ViewOutcome::Repeat
        } else if movement(&before, &self.latest) > MAX_MOTION * diagonal {
            ViewOutcome::Moving
        } else {
            self.keep(self.latest.clone(), frame)
        }
    }

    /// The number of views that have been kept.
    pub fn views(&self) -> usize {
        self.views.len()
    }

    /// The corners of every view that has been kept.
    pub fn covered(&self) -> impl Iterator<Item = Pixel> {
        self.views.iter().flatten().map(|&(_, pixel)| pixel)
    }

    /// The corners in the frame that was offered last.
    pub fn latest(&self) -> impl Iterator<Item = Pixel> {
        self.latest.iter().map(|&(_, pixel)| pixel)
    }

    /// Where to hold the board next.
    pub fn advice(&self) -> BoardAdvice {
        match self.unvisited().min_by_key(|&part| part != "middle") {
            Some(part) => BoardAdvice::Visit(part),
            None if self.tilted() < WANTED_TILTED => BoardAdvice::Tilt,
            None if self.views.len() < WANTED_VIEWS => BoardAdvice::More,
            None => BoardAdvice::Done,
        }
    }

    /// How near the views are to enough, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let done =
            PARTS.len() - self.unvisited().count() + self.tilted().min(WANTED_TILTED) + self.views().min(WANTED_VIEWS);
        done as f32 / (PARTS.len() + WANTED_TILTED + WANTED_VIEWS) as f32
    }

    /// Fits a lens to the views so far. It may take a second or two.
    pub fn solve(&self) -> Result<LensFit, BoardError> {
        if let Some((_, family)) = self.board.marker() {
            check_family(family)?;
        }
        lens_fit::fit(&self.views, self.size)
    }

    fn corners(&self, frame: &Frame, fast_check: bool) -> Result<BoardCorners, ViewOutcome> {
        match self.views.len() {
            MAX_VIEWS.. => Err(ViewOutcome::Full),
            1.. if frame.size() != self.size => Err(ViewOutcome::OtherSize(self.size)),
            _ => self.board.corners(frame, fast_check),
        }
    }

    fn keep(&mut self, corners: BoardCorners, frame: &Frame) -> ViewOutcome {
        self.size = frame.size();
        self.views.push(corners);
        ViewOutcome::Kept
    }

    fn unvisited(&self) -> impl Iterator<Item = &'static str> {
        let third = |at: f64, side: u32| ((3.0 * at / f64::from(side)) as usize).min(2);
        let mut corners = [0; PARTS.len()];
        self.covered().for_each(|at| corners[3 * third(at.y, self.size.height) + third(at.x, self.size.width)] += 1);
        PARTS.into_iter().zip(corners).filter(|&(_, corners)| corners < MIN_PART_CORNERS).map(|(part, _)| part)
    }

    fn tilted(&self) -> usize {
        self.views.iter().filter(|view| slant_cosine(view).is_some_and(|cosine| cosine < TILTED_COSINE)).count()
    }
}

/// The mean distance between the same corners in two views, in pixels. Infinite if they share none.
pub(super) fn movement(a: &[BoardCorner], b: &[BoardCorner]) -> f64 {
    let moved = a.iter().filter_map(|(place, from)| Some(b.iter().find(|other| other.0 == *place)?.1.distance(*from)));
    let (sum, count) = moved.fold((0.0, 0.0), |(sum, count), distance| (sum + distance, count + 1.0));
    if count > 0.0 { sum / count } else { f64::INFINITY }
}

/// A square's narrowest width in the picture over its widest: the cosine of the board's slant.
fn slant_cosine(view: &BoardCorners) -> Option<f64> {
    let map = Homography::fit(&view.iter().map(|&(place, pixel)| (place, pixel.into())).collect::<Vec<_>>())?;
    let [narrow, wide] = map.stretch(view.get(view.len() / 2)?.0);
    Some(narrow / wide)
}
