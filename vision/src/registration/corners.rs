//! Chooses where to cut patches: Shi and Tomasi's good features, spread over the picture.

use std::collections::BTreeSet;

use multiversion::multiversion;

use super::patch::{SIDE, centre_of};
use crate::grey::Picture;
use crate::statistics::quantile;

/// The least slope that a window must have in its flattest direction, as a root mean square in greys a pixel. Less
/// uses fainter texture, which video compression smears.
const MIN_SLOPE: f32 = 3.0;
/// It must also be this many times that of the picture's plain parts, which is noise until binning averages it away.
/// They are this quantile.
const NOISE_MULTIPLE: f32 = 1.4;
const PLAIN_QUANTILE: f32 = 0.1;
/// Slopes are taken along one row in this many.
const ROW_STEP: usize = 2;

/// A square of the picture that a patch could be cut from.
struct Window {
    /// Its column and row among the windows.
    at: [usize; 2],
    slope: f32,
}

impl Window {
    /// Its first pixel. The windows leave a rim of one pixel for their slopes.
    fn corner(&self) -> [usize; 2] {
        self.at.map(|index| 1 + index * SIDE)
    }
}

/// The first pixels of up to `count` patches whose centres are `of_interest`: the best in each cell of a grid, and then
/// of finer grids until there are enough. The `picture` has been binned by `bin`.
pub(super) fn spread(
    picture: Picture,
    bin: usize,
    count: usize,
    of_interest: impl Fn([f32; 2]) -> bool,
) -> Vec<[usize; 2]> {
    let mut windows = windows(picture);
    let noise = quantile(&mut windows.iter().map(|window| window.slope).collect::<Vec<_>>(), PLAIN_QUANTILE);
    let mut cell = (windows.len() / count).isqrt() + 1;
    windows.retain(|window| window.slope > MIN_SLOPE.max(NOISE_MULTIPLE * noise / bin as f32));
    windows.retain(|window| of_interest(centre_of(window.corner())));
    windows.sort_by(|a, b| b.slope.total_cmp(&a.slope));
    let mut chosen: Vec<&Window> = Vec::new();
    while cell > 0 && chosen.len() < count {
        let cell_of = |window: &Window| window.at.map(|index| index / cell);
        let mut taken: BTreeSet<_> = chosen.iter().copied().map(cell_of).collect();
        chosen.extend(windows.iter().filter(|window| taken.insert(cell_of(window))));
        cell /= 2;
    }
    chosen.into_iter().take(count).map(Window::corner).collect()
}

/// Every window, with the root of the smaller eigenvalue of its structure tensor.
#[multiversion(targets("x86_64+avx2"))]
fn windows(picture: Picture) -> Vec<Window> {
    let [across, down] = [picture.width, picture.height].map(|pixels| pixels.saturating_sub(2) / SIDE);
    let mut windows = Vec::with_capacity(across * down);
    let mut tensors = [(); 3].map(|()| vec![0i32; across * SIDE]);
    for row in (0..down).filter(|_| across > 0) {
        tensors.iter_mut().for_each(|sums| sums.fill(0));
        let [xx, xy, yy] = tensors.each_mut().map(|sums| &mut sums[..across * SIDE]);
        for y in (1 + row * SIDE..).step_by(ROW_STEP).take(SIDE / ROW_STEP) {
            let [left, right, above, below] =
                [(y, 0), (y, 2), (y - 1, 1), (y + 1, 1)].map(|(y, x)| &picture.row(y)[x..][..across * SIDE]);
            for x in 0..across * SIDE {
                let (dx, dy) = (i32::from(right[x]) - i32::from(left[x]), i32::from(below[x]) - i32::from(above[x]));
                xx[x] += dx * dx;
                xy[x] += dx * dy;
                yy[x] += dy * dy;
            }
        }
        for column in 0..across {
            // Each difference spans two pixels, so its square is four times the slope's.
            let mean = |sums: &[i32]| {
                sums[column * SIDE..][..SIDE].iter().sum::<i32>() as f32 / (4 * SIDE * SIDE / ROW_STEP) as f32
            };
            let (xx, xy, yy) = (mean(xx), mean(xy), mean(yy));
            let smaller = (xx + yy) / 2.0 - (((xx - yy) / 2.0).powi(2) + xy * xy).sqrt();
            windows.push(Window { at: [column, row], slope: smaller.max(0.0).sqrt() });
        }
    }
    windows
}
