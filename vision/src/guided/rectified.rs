//! A square resampled onto its own grid of cells, and the blur that runs those cells together.
//!
//! On that grid the blur is separable, so a whole tag is rendered by two small matrix products, or four at a slant.

use calibration::Warp;
use multiversion::multiversion;

use crate::fit::{Optics, blurred_step};
use crate::grey::Picture;
use crate::pattern::{CellGrid, MAX_CELLS};

/// A cell has two samples each way, at a quarter and three quarters. Rows are padded to this many, for SIMD.
pub(super) const ROW: usize = (2 * MAX_CELLS).next_multiple_of(8);
/// The least blur that is modelled, in cells. It stands for a slightly wrong alignment of a sharp tag.
const MIN_BLUR: f32 = 0.24;
/// A blur with less slant than this is taken to have none, which halves its cost.
const MIN_SLANT: f32 = 0.2;
/// A sample takes light from cells up to this many away.
const REACH: usize = 2;

/// A value for each sample, row by row.
pub(super) type Samples = [[f32; ROW]; 2 * MAX_CELLS];
/// A value for each cell, row by row.
pub(super) type Cells = [[f32; MAX_CELLS]; MAX_CELLS];
/// For each cell along one axis, its share in each sample along that axis.
pub(super) type Kernel = [[f32; ROW]; MAX_CELLS];

pub(super) const NO_SAMPLES: Samples = [[0.0; _]; _];

/// The tag coordinate of each row or column of samples.
pub(super) fn sample_places(grid: CellGrid) -> [f32; ROW] {
    std::array::from_fn(|index| grid.middle(index as f32 / 2.0 - 0.25))
}

/// The greys of a square and its margin, as they were before the camera sharpened them.
pub(super) struct Rectified {
    pub(super) grid: CellGrid,
    pub(super) greys: Samples,
    /// 1 for each sample that is in the picture.
    pub(super) present: Samples,
}

impl Rectified {
    pub(super) fn sample(picture: Picture, warp: &Warp, grid: CellGrid, optics: Optics) -> Self {
        let mut square = Self { grid, greys: NO_SAMPLES, present: NO_SAMPLES };
        resample(picture, warp, &mut square);
        square.unsharpen(optics, grid.cell_widths(warp));
        square
    }

    /// Samples along a side.
    pub(super) fn side(&self) -> usize {
        2 * self.grid.side()
    }

    /// The inverse of an unsharp mask is nearly a blend with a wider blur.
    fn unsharpen(&mut self, Optics { sharpening, sharpening_radius, .. }: Optics, widths: [f32; 2]) {
        /// Less sharpening than this is not worth undoing.
        const NEGLIGIBLE: f32 = 0.1;
        /// The most that a sample takes from one neighbour in a pass. More would no longer be a blur.
        const MAX_SHARE: f32 = 0.3;
        if sharpening < NEGLIGIBLE {
            return;
        }
        let variance = sharpening_radius * sharpening_radius * (1.0 + sharpening);
        let shares = widths.map(|width| (variance / (width * width)).min(MAX_SHARE));
        let blurred = smoothed(&smoothed(&self.greys, self.side(), shares), self.side(), shares);
        let blend = sharpening / (1.0 + sharpening);
        for (grey, blurred) in self.greys.as_flattened_mut().iter_mut().zip(blurred.as_flattened()) {
            *grey += blend * (blurred - *grey);
        }
    }
}

/// Samples the picture bilinearly. Beyond its edge, the edge is repeated.
#[multiversion(targets("x86_64+avx2"))]
fn resample(picture: Picture, warp: &Warp, square: &mut Rectified) {
    let (places, side) = (sample_places(square.grid), square.side());
    for ((greys, present), &y) in square.greys.iter_mut().zip(&mut square.present).zip(&places[..side]) {
        let (mut columns, mut rows) = ([0.0; ROW], [0.0; ROW]);
        for at in 0..ROW {
            [columns[at], rows[at]] = warp.map([places[at], y]);
        }
        picture.sample_all(&columns, &rows, side, greys, present);
    }
}

/// One pass of a three-tap blur, in which a sample takes these `shares` from each neighbour across and down.
#[multiversion(targets("x86_64+avx2"))]
fn smoothed(samples: &Samples, side: usize, shares: [f32; 2]) -> Samples {
    let mut out = NO_SAMPLES;
    for (row, out) in out.iter_mut().enumerate().take(side) {
        let (above, own, below) = (&samples[row.saturating_sub(1)], &samples[row], &samples[(row + 1).min(side - 1)]);
        let mut line = [0.0; ROW + 2];
        for at in 0..ROW {
            line[at + 1] = own[at] + shares[1] * (above[at] + below[at] - 2.0 * own[at]);
        }
        line[0] = line[1];
        line[side + 1] = line[side];
        for at in 0..ROW {
            out[at] = line[at + 1] + shares[0] * (line[at] + line[at + 2] - 2.0 * line[at + 1]);
        }
    }
    out
}

/// How the light of a square's cells is shared among its samples. The margin is taken to go on outwards.
pub(super) struct CellBlur {
    /// Cells along a side.
    side: usize,
    /// Across and down.
    shares: [Kernel; 2],
    /// Their derivatives by the sample's tag coordinate.
    slopes: [Kernel; 2],
    /// Those across, times the covariance of the blur across and down, if the square is [slanted](Warp::slant).
    slanted: Option<Kernel>,
}

impl CellBlur {
    pub(super) fn new(warp: &Warp, grid: CellGrid, optics: Optics) -> Self {
        let side = grid.side();
        let mut blur = Self { side, shares: [[[0.0; _]; _]; _], slopes: [[[0.0; _]; _]; _], slanted: None };
        let sigmas = grid.cell_widths(warp).map(|width| (optics.sampled_blur() / width).max(MIN_BLUR));
        for (axis, sigma) in sigmas.into_iter().enumerate() {
            let (shares, slopes) = (&mut blur.shares[axis], &mut blur.slopes[axis]);
            (0..2 * side).for_each(|sample| shares[sample / 2][sample] = 1.0);
            // Light crosses each line between two cells, to the samples on both sides of it.
            for away in 0..2 * REACH {
                let (share, slope) = blurred_step(-(away as f32 / 2.0 + 0.25) / sigma);
                let slope = slope / (sigma * grid.cell());
                for line in 1..side {
                    let before = (2 * line).checked_sub(away + 1).map(|sample| (sample, share));
                    let after = Some((2 * line + away, -share)).filter(|&(sample, _)| sample < 2 * side);
                    for (sample, share) in before.into_iter().chain(after) {
                        shares[line][sample] += share;
                        shares[line - 1][sample] -= share;
                        slopes[line][sample] += slope;
                        slopes[line - 1][sample] -= slope;
                    }
                }
            }
        }
        let slant = warp.slant();
        let covariance = slant * sigmas[0] * sigmas[1] * grid.cell().powi(2);
        blur.slanted = (slant.abs() > MIN_SLANT).then(|| blur.slopes[0].map(|row| row.map(|slope| slope * covariance)));
        blur
    }

    /// The light at each sample.
    pub(super) fn spread(&self, cells: &Cells) -> Samples {
        let straight = spread(cells, self.side, &self.shares[0], &self.shares[1]);
        self.slanted
            .as_ref()
            .map_or(straight, |across| sum(straight, spread(cells, self.side, across, &self.slopes[1])))
    }

    /// Its derivatives by the tag coordinates.
    pub(super) fn gradients(&self, cells: &Cells) -> [Samples; 2] {
        let Self { side, shares, slopes, .. } = self;
        [spread(cells, *side, &slopes[0], &shares[1]), spread(cells, *side, &shares[0], &slopes[1])]
    }

    /// The transpose of [`Self::spread`]: each cell's sum of the samples that it lights.
    pub(super) fn gather(&self, samples: &Samples) -> Cells {
        let straight = gather(samples, self.side, &self.shares[0], &self.shares[1]);
        self.slanted
            .as_ref()
            .map_or(straight, |across| sum(straight, gather(samples, self.side, across, &self.slopes[1])))
    }
}

fn sum<const COLUMNS: usize, const ROWS: usize>(
    mut a: [[f32; COLUMNS]; ROWS],
    b: [[f32; COLUMNS]; ROWS],
) -> [[f32; COLUMNS]; ROWS] {
    a.as_flattened_mut().iter_mut().zip(b.as_flattened()).for_each(|(a, b)| *a += b);
    a
}

/// The rows of cells that share light with those in row number `cell`.
#[inline(always)]
fn within_reach(cell: usize, side: usize) -> std::ops::Range<usize> {
    cell.saturating_sub(REACH)..side.min(cell + REACH + 1)
}

#[inline(always)]
fn add_scaled(sum: &mut [f32; ROW], row: &[f32; ROW], factor: f32) {
    for at in 0..ROW {
        sum[at] += factor * row[at];
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn spread(cells: &Cells, side: usize, across: &Kernel, down: &Kernel) -> Samples {
    let mut rows = [[0.0; ROW]; MAX_CELLS];
    for (row, cells) in rows.iter_mut().zip(&cells[..side]) {
        let mut sum = [0.0; ROW];
        across.iter().zip(&cells[..side]).for_each(|(shares, &cell)| add_scaled(&mut sum, shares, cell));
        *row = sum;
    }
    let mut samples = NO_SAMPLES;
    for (index, out) in samples.iter_mut().enumerate().take(2 * side) {
        let mut sum = [0.0; ROW];
        within_reach(index / 2, side).for_each(|row| add_scaled(&mut sum, &rows[row], down[row][index]));
        *out = sum;
    }
    samples
}

#[multiversion(targets("x86_64+avx2"))]
fn gather(samples: &Samples, side: usize, across: &Kernel, down: &Kernel) -> Cells {
    let mut cells: Cells = [[0.0; _]; _];
    for (row, cells) in cells.iter_mut().enumerate().take(side) {
        let (mut sum, near) = ([0.0; ROW], within_reach(row, side));
        (2 * near.start..2 * near.end).for_each(|index| add_scaled(&mut sum, &samples[index], down[row][index]));
        for (cell, shares) in cells.iter_mut().zip(&across[..side]) {
            let part = |at: usize| sum[at] * shares[at];
            let eight: [f32; 8] = std::array::from_fn(|lane| part(lane) + part(lane + 8) + part(lane + 16));
            let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
            *cell = (four[0] + four[2]) + (four[1] + four[3]);
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A diamond four times as wide as it is high, as at the far end of a table, under a round blur in the picture.
    #[test]
    fn a_tag_at_a_slant_is_blurred_along_its_diagonal() {
        let (grid, optics) = (CellGrid { data: 6 }, Optics { blur: 0.8, ..Optics::default() });
        let warp = Warp([[20.0, -20.0, 0.0], [5.0, 5.0, 0.0], [0.0, 0.0, 1.0]]);
        let cells: Cells =
            std::array::from_fn(|row| std::array::from_fn(|column| f32::from((row / 2 + column / 2) % 2 == 0)));
        let (back, places) = (warp.inverse().unwrap(), sample_places(grid));
        let offsets = || (-30..=30).map(|step| step as f32 / 10.0);
        let exact = |row: usize, column: usize| {
            let ([x, y], mut sums) = (warp.map([places[column], places[row]]), [0.0; 2]);
            for (right, down) in offsets().flat_map(|right| offsets().map(move |down| (right, down))) {
                let at = back.map([x + right * optics.sampled_blur(), y + down * optics.sampled_blur()]);
                let [column, row] = at.map(|at| ((at + 1.0) / grid.cell() + 1.0) as usize);
                let weight = (-0.5 * (right * right + down * down)).exp();
                sums = [sums[0] + weight * cells[row][column], sums[1] + weight];
            }
            sums[0] / sums[1]
        };
        let worst = |blur: &CellBlur| {
            let (lights, inner) =
                (blur.spread(&cells), (6..14).flat_map(|row| (6..14).map(move |column| (row, column))));
            inner.map(|(row, column)| (lights[row][column] - exact(row, column)).abs()).fold(0.0, f32::max)
        };
        let blur = CellBlur::new(&warp, grid, optics);
        let (slanted, straight) = (worst(&blur), worst(&CellBlur { slanted: None, ..blur }));
        assert!(slanted < 0.1 && straight > 0.25, "{slanted} {straight}");
    }
}
