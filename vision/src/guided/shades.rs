//! The shade of each cell of a square, with the blur undone and without any guess at its id.
//!
//! No cell is much darker than ink or lighter than paper, and those bounds let far more blur be undone than a linear
//! filter could. The bounded least-squares problem is solved by projected gradient descent with momentum.

use std::ops::Range;

use super::rectified::{CellBlur, Cells, Rectified};
use super::tone::Tone;
use crate::pattern::CellRole;
use crate::statistics::clamped;

/// Shades are kept within this. It leaves room for uneven light, which would otherwise spill into the next cells.
pub(super) const SHADES: Range<f32> = -0.1..1.3;
/// How readily a cell of the border moves from black, where any other cell's rate is 1. More shows what hides the
/// border, and lets it take light that belongs to the data.
const BORDER_RATE: f32 = 0.2;
/// The share of each step that is carried into the next.
const MOMENTUM: f32 = 0.6;
/// The descent stops once no cell moves by more than this.
const SETTLED: f32 = 0.02;
/// A cell whose samples weigh less than this together is outside the picture.
const MIN_WEIGHT: f32 = 1e-3;

/// A square's cells, row by row: 0 at the tag's black and 1 at its white, or `None` outside the picture.
pub(super) struct CellShades(pub(super) Vec<Option<f32>>);

impl CellShades {
    /// Deconvolves a square in at most so many `steps`. More undo more of the blur.
    pub(super) fn restore(square: &Rectified, blur: &CellBlur, tone: Tone, steps: usize) -> Self {
        let (grid, side) = (square.grid, square.grid.side());
        let (lights, weights) = tone.lights(square);
        let totals = blur.gather(&weights);
        let (mut cells, mut rates): (Cells, Cells) = ([[0.0; _]; _], [[0.0; _]; _]);
        for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
            let (start, rate) = match grid.role(column, row) {
                CellRole::Margin => (1.0, 1.0),
                CellRole::Border => (0.0, BORDER_RATE),
                CellRole::Bit(_) => (0.5, 1.0),
            };
            cells[row][column] = start;
            rates[row][column] = rate / totals[row][column].max(MIN_WEIGHT);
        }
        let mut ahead = cells;
        for step in 0..steps {
            let mut residuals = blur.spread(&ahead);
            let seen = lights.as_flattened().iter().zip(weights.as_flattened());
            for (residual, (light, weight)) in residuals.as_flattened_mut().iter_mut().zip(seen) {
                *residual = (light - *residual) * weight;
            }
            let (pulls, momentum) = (blur.gather(&residuals), if step == 0 { 0.0 } else { MOMENTUM });
            let moves = pulls.as_flattened().iter().zip(rates.as_flattened());
            let states = cells.as_flattened_mut().iter_mut().zip(ahead.as_flattened_mut());
            let mut is_moving = false;
            for ((cell, ahead), (pull, rate)) in states.zip(moves) {
                let next = clamped(*ahead + pull * rate, SHADES);
                is_moving |= (next - *cell).abs() > SETTLED;
                *ahead = next + momentum * (next - *cell);
                *cell = next;
            }
            if !is_moving {
                break;
            }
        }
        let shade = |row: usize, column: usize| {
            let is_present = square.present[2 * row][2 * column] * square.present[2 * row + 1][2 * column + 1] > 0.0;
            is_present.then_some(cells[row][column])
        };
        let mut shades = Vec::with_capacity(side * side);
        (0..side).for_each(|row| shades.extend((0..side).map(|column| shade(row, column))));
        Self(shades)
    }
}
