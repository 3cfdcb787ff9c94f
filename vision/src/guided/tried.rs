//! The squares that a search has tried, so that it spends little on any one spot.

use std::collections::HashMap;

use calibration::Quad;

/// Squares whose corners are within this share of a side are tried only once. More saves time, but may skip the
/// alignment that would have read.
const SAME_SQUARE: f64 = 0.06;
/// The most squares that are tried at one spot. More finds tags in thicker clutter, and is slower there.
const SQUARES_A_SPOT: usize = 4;

/// Squares, by the spot that their centre is in.
pub(super) struct TriedSquares {
    /// The side of a spot, in pixels.
    pitch: f64,
    spots: HashMap<[i32; 2], Vec<Quad>>,
}

impl TriedSquares {
    pub(super) fn new(pitch: f64) -> Self {
        Self { pitch, spots: HashMap::new() }
    }

    /// Notes a square, unless it has been tried already or its spot has had its share.
    pub(super) fn admits(&mut self, quad: &Quad) -> bool {
        let (centre, reach) = (quad.centre(), SAME_SQUARE * quad.side());
        let spot = self.spots.entry([centre.x, centre.y].map(|at| (at / self.pitch) as i32)).or_default();
        let is_new = spot.len() < SQUARES_A_SPOT && !spot.iter().any(|old| old.is_within(reach, quad));
        if is_new {
            spot.push(*quad);
        }
        is_new
    }
}
