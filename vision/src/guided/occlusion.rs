//! The ways in which something may stand in front of a tag.

use std::f32::consts::TAU;

use crate::pattern::CellGrid;

/// The prior probability of each kind of mask, which its members share evenly. More for one kind reads tags behind it
/// from fewer cells, at the others' cost.
const CLEAR_PRIOR: f32 = 0.4;
const WALL_PRIOR: f32 = 0.2;
const DISC_PRIOR: f32 = 0.27;
const BAR_PRIOR: f32 = 0.13;

// The shapes, in tag coordinates. Each is tried in so many directions from the tag's middle. More of them fit an
// obstacle more closely, and each adds to the cost of decoding a square.
const WALL_DIRECTIONS: u8 = 16;
const WALL_DISTANCES: [f32; 6] = [0.0, 0.25, 0.5, 0.75, 1.0, 1.25];
const DISC_AND_BAR_DIRECTIONS: u8 = 24;
/// Each disc's distance and radius.
const DISCS: [(f32, f32); 7] =
    [(0.5, 0.4), (0.9, 0.4), (1.2, 0.45), (0.7, 0.62), (1.1, 0.65), (1.0, 0.88), (1.35, 0.9)];
const BAR_DISTANCES: [f32; 5] = [0.1, 0.32, 0.54, 0.76, 0.98];
const BAR_HALF_WIDTHS: [f32; 2] = [0.14, 0.28];

/// A set of hidden cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct OcclusionMask {
    /// A bit for each cell, row by row.
    pub(super) cells: u128,
    /// The logarithm of its probability before looking.
    pub(super) log_prior: f32,
}

/// Nothing; a straight edge, such as a wall; a disc, such as a head; or a bar, such as a rifle.
pub(super) fn occlusion_masks(grid: CellGrid) -> Vec<OcclusionMask> {
    let hide = |hidden: &dyn Fn(f32, f32) -> bool| -> u128 {
        grid.middles().enumerate().map(|(index, [x, y])| u128::from(hidden(x, y)) << index).sum()
    };
    let directions = |count: u8| (0..count).map(move |step| (TAU * f32::from(step) / f32::from(count)).sin_cos());
    let (mut walls, mut discs, mut bars) = (Vec::new(), Vec::new(), Vec::new());
    for (sin, cos) in directions(WALL_DIRECTIONS) {
        walls.extend(WALL_DISTANCES.map(|from| hide(&|x, y| x * cos + y * sin > from)));
    }
    for (sin, cos) in directions(DISC_AND_BAR_DIRECTIONS) {
        discs.extend(DISCS.map(|(out, radius)| hide(&|x, y| (x - out * cos).hypot(y - out * sin) < radius)));
        for out in BAR_DISTANCES {
            bars.extend(BAR_HALF_WIDTHS.map(|half| hide(&|x, y| (x * cos + y * sin - out).abs() < half)));
        }
    }
    let kinds = [(vec![0], CLEAR_PRIOR), (walls, WALL_PRIOR), (discs, DISC_PRIOR), (bars, BAR_PRIOR)];
    let masks = kinds.iter().flat_map(|(kind, share)| {
        kind.iter().map(move |&cells| OcclusionMask { cells, log_prior: (share / kind.len() as f32).ln() })
    });
    masks.collect()
}
