//! The shade of each cell of a square, without any guess at its id.

use crate::cells::{Grid, Role};
use crate::fit::{Optics, Warp};
use crate::grey::Picture;
use crate::statistics::quantile;

/// A square's cells, row by row.
pub(super) struct Cells {
    /// 0 at the tag's black and 1 at its white; `None` outside the picture.
    pub(super) shades: Vec<Option<f32>>,
    /// How far a cell in plain view strays from 0 or 1, as a standard deviation.
    pub(super) spread: f32,
}

impl Cells {
    /// Samples the cells, or gives `None` if the margin is not clearly lighter than the border.
    pub(super) fn sample(picture: Picture, warp: &Warp, grid: Grid, optics: Optics) -> Option<Self> {
        let widths = warp.spans().map(|span| span * grid.cell() / 2.0);
        let wide = grid.side() + 2;
        let grey = |index: usize| {
            let [x, y] = [index % wide, index / wide].map(|index| grid.middle(index as f32 - 1.0));
            if widths[0].min(widths[1]) < 5.0 {
                return picture.sample(warp.map([x, y]));
            }
            let off = 0.17 * grid.cell();
            let spots = [[x - off, y - off], [x + off, y - off], [x - off, y + off], [x + off, y + off]];
            spots.into_iter().map(|spot| Some(picture.sample(warp.map(spot))? / 4.0)).sum()
        };
        let lights: Vec<_> = (0..wide * wide).map(|index| Some((grey(index)? / 255.0).powf(optics.gamma()))).collect();
        let lights = unblurred(&lights, wide, widths.map(|width| optics.leak(width)));
        Self::normalised(&lights, grid)
    }

    fn normalised(lights: &[Option<f32>], grid: Grid) -> Option<Self> {
        let of_role = |values: &[Option<f32>], role| -> Vec<f32> {
            values.iter().zip(grid.roles()).filter_map(|(value, own)| value.filter(|_| own == role)).collect()
        };
        let black = quantile(&mut of_role(lights, Role::Border), 0.45);
        let white = quantile(&mut of_role(lights, Role::Margin), 0.52);
        if white < 1.08 * black + 1e-3 {
            return None;
        }
        // A gentle curve keeps white in shadow nearer to white, without magnifying the noise in black.
        let shade = |light: f32| {
            let share = (light - black) / (white - black);
            if share < 0.0 { share } else { 2.0 * share / (1.0 + share) }
        };
        let shades: Vec<_> = lights.iter().map(|light| light.map(|light| shade(light).clamp(-0.1, 1.05))).collect();
        let mut strays: Vec<f32> = shades.iter().flatten().map(|shade| shade.abs().min((1.0 - shade).abs())).collect();
        Some(Self { spread: (1.5 * quantile(&mut strays, 0.55)).clamp(0.1, 0.22), shades })
    }
}

/// Takes from each cell the light that `leaks` in from its neighbours across and down, and drops the outer ring.
fn unblurred(lights: &[Option<f32>], wide: usize, leaks: [f32; 2]) -> Vec<Option<f32>> {
    let [across, down] = leaks.map(|leak| leak.clamp(0.0, 0.2)).map(|leak| leak / (1.0 - 3.0 * leak));
    let cell = |index: usize| {
        let own = lights[index]?;
        let excess =
            |step: usize| 2.0 * own - lights[index - step].unwrap_or(own) - lights[index + step].unwrap_or(own);
        Some(own + across * excess(1) + down * excess(wide))
    };
    (1..wide - 1).flat_map(|row| (1..wide - 1).map(move |column| row * wide + column)).map(cell).collect()
}
