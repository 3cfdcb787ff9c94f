//! The ways in which something may stand in front of a tag.

use std::f32::consts::TAU;

use crate::cells::Grid;

/// A set of hidden cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Screen {
    /// A bit for each cell, row by row.
    pub(super) cells: u128,
    /// The logarithm of its probability before looking.
    pub(super) prior: f32,
}

/// Nothing; a straight edge, such as a wall; a disc, such as a head; or a bar, such as a rifle.
pub(super) fn screens(grid: Grid) -> Vec<Screen> {
    let hide = |hidden: &dyn Fn(f32, f32) -> bool| -> u128 {
        let side = grid.side();
        let middle = |index: usize| grid.middle(index as f32);
        (0..side * side).map(|index| u128::from(hidden(middle(index % side), middle(index / side))) << index).sum()
    };
    let ways = |count: u8| (0..count).map(move |step| (TAU * f32::from(step) / f32::from(count)).sin_cos());
    let steps = |from: f32, by: f32, count: u8| (0..count).map(move |step| from + by * f32::from(step));
    let mut kinds = [vec![0], Vec::new(), Vec::new(), Vec::new()];
    for (sin, cos) in ways(16) {
        kinds[1].extend(steps(0.0, 0.25, 6).map(|from| hide(&|x, y| x * cos + y * sin > from)));
    }
    for (sin, cos) in ways(24) {
        for (out, radius) in [(0.5, 0.4), (0.9, 0.4), (1.2, 0.45), (0.7, 0.62), (1.1, 0.65), (1.0, 0.88), (1.35, 0.9)] {
            kinds[2].push(hide(&|x, y| (x - out * cos).hypot(y - out * sin) < radius));
        }
        for (out, half) in steps(0.1, 0.22, 5).flat_map(|out| [(out, 0.14), (out, 0.28)]) {
            kinds[3].push(hide(&|x, y| (x * cos + y * sin - out).abs() < half));
        }
    }
    let shares = [0.4, 0.2, 0.27, 0.13];
    let screens = kinds.iter().zip(shares).flat_map(|(kind, share): (_, f32)| {
        kind.iter().map(move |&cells| Screen { cells, prior: (share / kind.len() as f32).ln() })
    });
    screens.collect()
}
