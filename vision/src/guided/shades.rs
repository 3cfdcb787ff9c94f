//! The shade of each cell of a square, without any guess at its id.

use std::ops::Range;

use crate::fit::Optics;
use crate::grey::Picture;
use crate::pattern::{CellGrid, CellRole, SAMPLE_OFFSET};
use crate::quad::Warp;
use crate::statistics::{clamped, quantile};

/// Cells that are this many pixels wide or more are sampled at four spots.
const LARGE_CELL: f32 = 5.0;
/// The quantiles of the border's light and of the margin's that are taken for black and white. Each is near the
/// median, so that nearly half may be hidden.
const BLACK_QUANTILE: f32 = 0.45;
const WHITE_QUANTILE: f32 = 0.52;
/// White must be this multiple of black, and this share of full light more. It is low, for tags under glare.
const MIN_CONTRAST_RATIO: f32 = 1.08;
const MIN_CONTRAST: f32 = 1e-3;
/// Shades are kept within this, so that a glint or a deep shadow is only a white cell or a black one.
pub(super) const SHADES: Range<f32> = -0.1..1.05;
/// The cells' standard deviation is this multiple of this quantile of their distances from 0 or 1, within these limits.
/// A smaller one makes each cell count for more, the wrong ones too.
const SIGMA_MULTIPLE: f32 = 1.5;
const SIGMA_QUANTILE: f32 = 0.55;
const SIGMA: Range<f32> = 0.1..0.22;
/// The largest share of a cell's light that is put down to one neighbour. Undoing more would magnify the noise.
const MAX_CROSSTALK: f32 = 0.2;

/// A square's cells, row by row.
pub(super) struct CellShades {
    /// 0 at the tag's black and 1 at its white; `None` outside the picture.
    pub(super) shades: Vec<Option<f32>>,
    /// How far a cell in plain view strays from 0 or 1, as a standard deviation.
    pub(super) sigma: f32,
}

impl CellShades {
    /// Samples the cells, or gives `None` if the margin is not clearly lighter than the border.
    pub(super) fn sample(picture: Picture, warp: &Warp, grid: CellGrid, optics: Optics) -> Option<Self> {
        let widths = warp.spans().map(|span| span * grid.cell() / 2.0);
        let wide = grid.side() + 2;
        let grey = |index: usize| {
            let [x, y] = [index % wide, index / wide].map(|index| grid.middle(index as f32 - 1.0));
            if widths[0].min(widths[1]) < LARGE_CELL {
                return picture.sample(warp.map([x, y]));
            }
            let off = SAMPLE_OFFSET as f32 * grid.cell();
            let spots = [[x - off, y - off], [x + off, y - off], [x - off, y + off], [x + off, y + off]];
            spots.into_iter().map(|spot| Some(picture.sample(warp.map(spot))? / 4.0)).sum()
        };
        let lights: Vec<_> = (0..wide * wide).map(|index| Some((grey(index)? / 255.0).powf(optics.gamma()))).collect();
        let lights = unblurred(&lights, wide, widths.map(|width| optics.crosstalk(width)));
        Self::normalised(&lights, grid)
    }

    fn normalised(lights: &[Option<f32>], grid: CellGrid) -> Option<Self> {
        let of_role = |values: &[Option<f32>], role| -> Vec<f32> {
            values.iter().zip(grid.roles()).filter(|(_, own)| *own == role).filter_map(|(value, _)| *value).collect()
        };
        let black = quantile(&mut of_role(lights, CellRole::Border), BLACK_QUANTILE);
        let white = quantile(&mut of_role(lights, CellRole::Margin), WHITE_QUANTILE);
        if white < MIN_CONTRAST_RATIO * black + MIN_CONTRAST {
            return None;
        }
        // A gentle curve keeps white in shadow nearer to white, without magnifying the noise in black.
        let shade = |light: f32| {
            let share = (light - black) / (white - black);
            if share < 0.0 { share } else { 2.0 * share / (1.0 + share) }
        };
        let shades: Vec<_> = lights.iter().map(|light| light.map(|light| clamped(shade(light), SHADES))).collect();
        let mut deviations: Vec<f32> =
            shades.iter().flatten().map(|shade| shade.abs().min((1.0 - shade).abs())).collect();
        Some(Self { sigma: clamped(SIGMA_MULTIPLE * quantile(&mut deviations, SIGMA_QUANTILE), SIGMA), shades })
    }
}

/// Deconvolves: takes from each cell the `crosstalk` of its neighbours across and down, and drops the outer ring.
fn unblurred(lights: &[Option<f32>], wide: usize, crosstalk: [f32; 2]) -> Vec<Option<f32>> {
    let [across, down] =
        crosstalk.map(|share| share.clamp(0.0, MAX_CROSSTALK)).map(|share| share / (1.0 - 3.0 * share));
    let cell = |index: usize| {
        let own = lights[index]?;
        let excess =
            |step: usize| 2.0 * own - lights[index - step].unwrap_or(own) - lights[index + step].unwrap_or(own);
        Some(own + across * excess(1) + down * excess(wide))
    };
    (1..wide - 1).flat_map(|row| (1..wide - 1).map(move |column| row * wide + column)).map(cell).collect()
}
