//! A frame as it would look from where the reference picture was taken. Only what is asked for is resampled.

use std::ops::Range;

use multiversion::multiversion;

use super::frame_average::BLOCK;
use crate::grey::{Picture, ROUND};
use crate::registration::Motion;

/// A row's share of a shifted block is counted in these parts. The sum of a column then fits in 16 bits.
const ROW_PARTS: u16 = 32;
/// The pixels along each axis that cubic interpolation reads for a block.
const TAPS: usize = BLOCK + 3;

/// What cubic interpolation reads for a block: for each of its four taps along a row, the rows of pixels.
type Taps = [[[u8; BLOCK]; TAPS]; 4];

#[derive(Clone, Copy)]
pub(super) struct RegisteredFrame<'a> {
    pub(super) picture: Picture<'a>,
    /// `None` if the camera is where it was.
    pub(super) motion: Option<&'a Motion>,
}

impl RegisteredFrame<'_> {
    /// The mean grey of each block, row by row. It is NaN for those that are not wholly in the frame.
    pub(super) fn block_means(&self, means: &mut [f32]) {
        match self.motion {
            None => block_means(self.picture, means),
            Some(motion) => shifted_block_means(self.picture, motion, means),
        }
    }

    /// The rows of pixels in some `columns` of one `row` of blocks, as far as the frame goes. `spare` is working space.
    #[inline(always)]
    pub(super) fn band<'b>(
        &'b self,
        row: usize,
        columns: Range<usize>,
        spare: &'b mut Vec<[u8; BLOCK]>,
    ) -> impl Iterator<Item = &'b [u8]> {
        let Picture { pixels, width, height } = self.picture;
        let (left, top) = (columns.start * BLOCK, row * BLOCK);
        let (pixels, stride) = match self.motion {
            None => (&pixels[top * width + left..], width),
            Some(motion) => {
                spare.resize(spare.len().max(columns.len() * BLOCK), [0; BLOCK]);
                resample(self.picture, motion, row, columns.clone(), spare);
                (spare.as_flattened(), columns.len() * BLOCK)
            }
        };
        let length = width.min(columns.end * BLOCK) - left;
        (0..BLOCK.min(height - top)).map(move |y| &pixels[y * stride..][..length])
    }
}

/// Each block is shifted as a whole. Beyond the frame, its edge is repeated.
#[inline(always)]
fn resample(picture: Picture, motion: &Motion, row: usize, columns: Range<usize>, band: &mut [[u8; BLOCK]]) {
    for (index, column) in columns.clone().enumerate() {
        let [left, top] = [column * BLOCK, row * BLOCK];
        let [x, y] = motion.shift_at([middle(left, BLOCK), middle(top, BLOCK)]);
        let first = [left as isize + x.floor() as isize - 1, top as isize + y.floor() as isize - 1];
        let block = interpolated(&taps(picture, first), catmull_rom(x - x.floor()), catmull_rom(y - y.floor()));
        for (y, greys) in block.into_iter().enumerate() {
            band[y * columns.len() + index] = greys;
        }
    }
}

/// The middle of `count` pixels from `first` on.
#[inline(always)]
fn middle(first: usize, count: usize) -> f32 {
    first as f32 + (count - 1) as f32 / 2.0
}

/// The taps from `left` and `top` on.
#[inline(always)]
fn taps(picture: Picture, [left, top]: [isize; 2]) -> Taps {
    let inside = |at: isize, count: usize| at.clamp(0, count as isize - 1) as usize;
    let mut taps = [[[0; BLOCK]; TAPS]; 4];
    for y in 0..TAPS {
        let row = picture.row(inside(top + y as isize, picture.height));
        let mut take = |greys: &[u8; TAPS]| {
            taps.iter_mut().zip(greys.windows(BLOCK)).for_each(|(tap, greys)| tap[y].copy_from_slice(greys))
        };
        match row.get(left as usize..).and_then(<[u8]>::first_chunk) {
            Some(greys) => take(greys),
            None => take(&std::array::from_fn(|x| row[inside(left + x as isize, picture.width)])),
        }
    }
    taps
}

/// The weights of four pixels for a place that is `t` past the second. Linear weights would blur a tag, and so bias
/// its size.
#[inline(always)]
fn catmull_rom(t: f32) -> [f32; 4] {
    let rest = 1.0 - t;
    [-0.5 * t * rest * rest, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + rest * rest * (1.5 * rest - 2.5), -0.5 * rest * t * t]
}

#[inline(always)]
fn interpolated(taps: &Taps, across: [f32; 4], down: [f32; 4]) -> [[u8; BLOCK]; BLOCK] {
    let mut rows = [0.0; BLOCK * TAPS];
    for (at, sum) in rows.iter_mut().enumerate() {
        let tap = |tap: usize| across[tap] * f32::from(taps[tap].as_flattened()[at]);
        *sum = tap(0) + tap(1) + tap(2) + tap(3);
    }
    let mut block = [[0; BLOCK]; BLOCK];
    for (at, grey) in block.as_flattened_mut().iter_mut().enumerate() {
        let tap = |tap: usize| down[tap] * rows[at + tap * BLOCK];
        *grey = nearest_grey(tap(0) + tap(1) + tap(2) + tap(3));
    }
    block
}

#[multiversion(targets("x86_64+avx2"))]
fn block_means(picture: Picture, means: &mut [f32]) {
    let mut sums = vec![0u16; picture.width];
    let bands = picture.pixels.chunks(picture.width.max(1) * BLOCK);
    for (band, means) in bands.zip(means.chunks_mut(picture.width.div_ceil(BLOCK).max(1))) {
        sums.fill(0);
        for row in band.chunks_exact(picture.width) {
            for (sum, &grey) in sums.iter_mut().zip(row) {
                *sum += u16::from(grey);
            }
        }
        let rows = band.len() / picture.width;
        let (whole, ragged) = sums.as_chunks::<BLOCK>();
        let share = 1.0 / (rows * BLOCK) as f32;
        for (mean, columns) in means.iter_mut().zip(whole) {
            *mean = f32::from(columns.iter().sum::<u16>()) * share;
        }
        if let Some(mean) = means.get_mut(whole.len()) {
            *mean = f32::from(ragged.iter().sum::<u16>()) / (rows * ragged.len()) as f32;
        }
    }
}

/// A shifted block covers parts of the pixels along its edges, which count in proportion. So no pixel is interpolated:
/// each column of the frame is summed over a block's height, and those sums over its width.
#[multiversion(targets("x86_64+avx2"))]
fn shifted_block_means(picture: Picture, motion: &Motion, means: &mut [f32]) {
    let columns = picture.width.div_ceil(BLOCK);
    let (mut sums, mut parts) = (vec![0; picture.width], vec![[0; BLOCK]; columns]);
    // For each block of a row, the first whole column and row that it covers, and how much of the next.
    let mut wholes = [vec![0; columns], vec![0; columns]];
    let mut fractions = [vec![0.0; columns], vec![0.0; columns]];
    for (row, means) in means.chunks_exact_mut(columns.max(1)).enumerate() {
        for (axis, shift) in motion.along_row(middle(row * BLOCK, BLOCK)).into_iter().enumerate() {
            for ((whole, fraction), column) in wholes[axis].iter_mut().zip(&mut fractions[axis]).zip(0i32..) {
                let left = (column * BLOCK as i32) as f32;
                let at = shift(left + middle(0, BLOCK)) + if axis == 0 { left } else { (row * BLOCK) as f32 };
                *whole = nearest(at.floor());
                *fraction = at - at.floor();
            }
        }
        let ([lefts, tops], [rights, downs]) = (&wholes, &fractions);
        for (parts, down) in parts.iter_mut().zip(downs) {
            *parts = [nearest(down * f32::from(ROW_PARTS)) as u16; BLOCK];
        }
        let mut start = 0;
        for run in tops.chunk_by(|a, b| a == b) {
            let pixels = start..picture.width.min(start + run.len() * BLOCK);
            start = pixels.end;
            sum_columns(picture, run[0], pixels.clone(), &parts.as_flattened()[pixels.clone()], &mut sums[pixels]);
        }
        for (((mean, &left), &right), &top) in means.iter_mut().zip(lefts).zip(rights).zip(tops) {
            let is_inside = top >= 0 && top as usize + BLOCK < picture.height;
            *mean = match sums.get(left as usize..).and_then(<[u16]>::first_chunk::<{ BLOCK + 1 }>) {
                Some([whole @ .., next]) if is_inside => {
                    let sum = f32::from(whole.iter().sum::<u16>()) + right * (f32::from(*next) - f32::from(whole[0]));
                    sum * (1.0 / (f32::from(ROW_PARTS) * BLOCK as f32))
                }
                _ => f32::NAN,
            };
        }
    }
}

/// The mean of each of `columns` over a block's height, from some `parts` of a pixel below `top`, in [`ROW_PARTS`] of a
/// grey. Beyond the frame, its edge is repeated.
#[inline(always)]
fn sum_columns(picture: Picture, top: i32, columns: Range<usize>, parts: &[u16], sums: &mut [u16]) {
    let count = sums.len();
    let row = |y: i32| &picture.row((top + y).clamp(0, picture.height as i32 - 1) as usize)[columns.start..][..count];
    let (first, last, parts) = (row(0), row(BLOCK as i32), &parts[..count]);
    let between = [row(1), row(2), row(3), row(4), row(5), row(6), row(7)];
    for x in 0..count {
        let whole: u16 = between.iter().map(|row| u16::from(row[x])).sum();
        let edges = u16::from(first[x]) * (ROW_PARTS - parts[x]) + u16::from(last[x]) * parts[x];
        sums[x] = (whole * ROW_PARTS + edges) / BLOCK as u16;
    }
}

/// The grey that is nearest to `value`.
#[inline(always)]
pub(super) fn nearest_grey(value: f32) -> u8 {
    nearest(value).clamp(0, 255) as u8
}

/// Rounds without a saturating conversion, which would not vectorise.
#[inline(always)]
fn nearest(value: f32) -> i32 {
    (value + ROUND).to_bits().wrapping_sub(ROUND.to_bits()) as i32
}
