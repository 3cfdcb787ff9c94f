//! A frame as it would look from where the reference picture was taken. Only what is asked for is resampled.

use std::ops::Range;

use multiversion::multiversion;

use super::frame_average::BLOCK;
use crate::grey::{Picture, ROUND};
use crate::registration::Motion;

/// This many blocks side by side are summed at one shift. More is quicker, and follows a roll less closely.
const SPAN: usize = 4;
/// The columns that are summed for them, which is one more than they have, rounded up to whole vectors.
const SPAN_COLUMNS: usize = (SPAN + 1) * BLOCK;
/// A row's share of a block is counted in these parts. The sum of a column then fits in 16 bits.
const ROW_PARTS: u16 = 32;
/// The pixels along each axis that cubic interpolation reads for a block.
const TAPS: usize = BLOCK + 3;

/// The pixels of one block, row by row.
type Block = [[u8; BLOCK]; BLOCK];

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

    /// Makes `band` the pixels of these `columns` of one `row` of blocks, row by row. Beyond the frame, its edge is
    /// repeated.
    pub(super) fn resample(&self, row: usize, columns: Range<usize>, band: &mut Vec<u8>) {
        band.resize(columns.len() * BLOCK * BLOCK, 0);
        let Some(motion) = self.motion else {
            let (Picture { width, height, .. }, left) = (self.picture, columns.start * BLOCK);
            for (y, greys) in (row * BLOCK..height).zip(band.chunks_exact_mut(columns.len() * BLOCK)) {
                let inside = &self.picture.row(y)[left..width.min(columns.end * BLOCK)];
                greys[..inside.len()].copy_from_slice(inside);
            }
            return;
        };
        resample(self.picture, motion, row, columns, band.as_chunks_mut().0);
    }
}

/// Each block is shifted as a whole.
#[multiversion(targets("x86_64+avx2"))]
fn resample(picture: Picture, motion: &Motion, row: usize, columns: Range<usize>, band: &mut [[u8; BLOCK]]) {
    for (index, column) in columns.clone().enumerate() {
        let [left, top] = [column * BLOCK, row * BLOCK];
        let [x, y] = motion.shift_at([middle(left, BLOCK), middle(top, BLOCK)]);
        let first = [left as isize + x.floor() as isize - 1, top as isize + y.floor() as isize - 1];
        let block = interpolated(&square(picture, first), catmull_rom(x - x.floor()), catmull_rom(y - y.floor()));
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

/// The square of pixels from `left` and `top` on.
#[inline(always)]
fn square(picture: Picture, [left, top]: [isize; 2]) -> [[u8; TAPS]; TAPS] {
    let nearest = |at: isize, count: usize| at.clamp(0, count as isize - 1) as usize;
    let mut square = [[0; TAPS]; TAPS];
    for (y, greys) in square.iter_mut().enumerate() {
        let row = picture.row(nearest(top + y as isize, picture.height));
        match row.get(left as usize..).and_then(<[u8]>::first_chunk) {
            Some(inside) => *greys = *inside,
            None => *greys = std::array::from_fn(|x| row[nearest(left + x as isize, picture.width)]),
        }
    }
    square
}

/// The weights of four pixels for a place that is `t` past the second. Linear weights would blur a tag, and so bias
/// its size.
#[inline(always)]
fn catmull_rom(t: f32) -> [f32; 4] {
    let rest = 1.0 - t;
    [-0.5 * t * rest * rest, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + rest * rest * (1.5 * rest - 2.5), -0.5 * rest * t * t]
}

#[inline(always)]
fn interpolated(taps: &[[u8; TAPS]; TAPS], across: [f32; 4], down: [f32; 4]) -> Block {
    let mut rows = [[0.0; BLOCK]; TAPS];
    for (sums, greys) in rows.iter_mut().zip(taps) {
        for (tap, weight) in across.into_iter().enumerate() {
            for x in 0..BLOCK {
                sums[x] += weight * f32::from(greys[x + tap]);
            }
        }
    }
    let mut block = [[0; BLOCK]; BLOCK];
    for (y, greys) in block.iter_mut().enumerate() {
        for x in 0..BLOCK {
            let sum =
                down[0] * rows[y][x] + down[1] * rows[y + 1][x] + down[2] * rows[y + 2][x] + down[3] * rows[y + 3][x];
            greys[x] = (sum.clamp(0.0, 255.0) + ROUND).to_bits() as u8;
        }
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

/// A shifted block covers parts of the pixels along its edges, which count in proportion. No pixel is interpolated.
#[multiversion(targets("x86_64+avx2"))]
fn shifted_block_means(picture: Picture, motion: &Motion, means: &mut [f32]) {
    for (row, means) in means.chunks_mut(picture.width.div_ceil(BLOCK).max(1)).enumerate() {
        for (span, means) in means.chunks_mut(SPAN).enumerate() {
            let [left, top] = [span * SPAN * BLOCK, row * BLOCK];
            let [x, y] = motion.shift_at([middle(left, SPAN * BLOCK), middle(top, BLOCK)]);
            let [left, top] = [left as isize + x.floor() as isize, top as isize + y.floor() as isize];
            let Some(sums) = column_sums(picture, [left, top], y - y.floor()) else {
                means.fill(f32::NAN);
                continue;
            };
            for (block, mean) in means.iter_mut().enumerate().take(SPAN) {
                let (columns, left) = (&sums[block * BLOCK..][..=BLOCK], left + (block * BLOCK) as isize);
                let whole: i32 = columns[..BLOCK].iter().map(|&sum| i32::from(sum)).sum();
                let sum = whole as f32 + (x - x.floor()) * (f32::from(columns[BLOCK]) - f32::from(columns[0]));
                let is_inside = left >= 0 && left as usize + BLOCK < picture.width;
                *mean = if is_inside { sum / (f32::from(ROW_PARTS) * (BLOCK * BLOCK) as f32) } else { f32::NAN };
            }
        }
    }
}

/// The sums down a block's height, from `down` of a pixel below `top`. Columns beyond the picture's sides are nonsense.
#[inline(always)]
fn column_sums(picture: Picture, [left, top]: [isize; 2], down: f32) -> Option<[u16; SPAN_COLUMNS]> {
    let start = usize::try_from(top * picture.width as isize + left).ok()?;
    let band = picture.pixels.get(start..start + BLOCK * picture.width + SPAN_COLUMNS)?;
    let row = |y: usize| band.get(y * picture.width..)?.first_chunk::<SPAN_COLUMNS>();
    let mut sums = [0u16; SPAN_COLUMNS];
    for y in 1..BLOCK {
        for (sum, &grey) in sums.iter_mut().zip(row(y)?) {
            *sum += u16::from(grey);
        }
    }
    let (first, last, parts) = (row(0)?, row(BLOCK)?, (down * f32::from(ROW_PARTS) + 0.5) as u16);
    for x in 0..SPAN_COLUMNS {
        sums[x] = sums[x] * ROW_PARTS + u16::from(first[x]) * (ROW_PARTS - parts) + u16::from(last[x]) * parts;
    }
    Some(sums)
}
