//! Grey pictures, borrowed, and rectangles in them.

use std::ops::Range;

use calibration::PictureSize;

use crate::Frame;

/// 1.5 × 2²³. Adding it to a float leaves the nearest integer in the low bits, without a saturating conversion.
pub(crate) const ROUND: f32 = 12_582_912.0;

/// A grey picture, row by row.
#[derive(Clone, Copy)]
pub(crate) struct Picture<'a> {
    pub(crate) pixels: &'a [u8],
    pub(crate) width: usize,
    pub(crate) height: usize,
}

/// A rectangle of pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) columns: Range<usize>,
    pub(crate) rows: Range<usize>,
}

impl<'a> Picture<'a> {
    pub(crate) fn new(pixels: &'a [u8], size: PictureSize) -> Self {
        Self { pixels, width: size.width as usize, height: size.height as usize }
    }

    pub(crate) fn of(frame: &'a Frame) -> Self {
        Self::new(frame.luma(), frame.size())
    }

    pub(crate) fn size(&self) -> PictureSize {
        PictureSize::new(self.width as u32, self.height as u32)
    }

    pub(crate) fn whole(&self) -> Area {
        Area { columns: 0..self.width, rows: 0..self.height }
    }

    pub(crate) fn row(&self, y: usize) -> &'a [u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// The grey between pixel centres, or `None` outside the picture.
    #[inline(always)]
    pub(crate) fn sample(&self, [x, y]: [f32; 2]) -> Option<f32> {
        let (column, row) = (x as u32 as usize, y as u32 as usize);
        if !(x >= 0.0 && y >= 0.0 && column + 1 < self.width && row + 1 < self.height) {
            return None;
        }
        let (right, down) = (x - column as f32, y - row as f32);
        let near = &self.pixels[row * self.width + column..][..self.width + 2];
        let mix = |at: usize| f32::from(near[at]) + right * (f32::from(near[at + 1]) - f32::from(near[at]));
        let (upper, lower) = (mix(0), mix(self.width));
        Some(upper + down * (lower - upper))
    }

    /// The greys at the first `count` of many spots, and 1 in `present` for those in the picture. The rest take the
    /// grey at its edge. It is quicker than sampling each, since only the fetching of pixels is not done in SIMD.
    #[inline(always)]
    pub(crate) fn sample_all<const N: usize>(
        &self,
        xs: &[f32; N],
        ys: &[f32; N],
        count: usize,
        greys: &mut [f32; N],
        present: &mut [f32; N],
    ) {
        let [last_x, last_y] = [self.width, self.height].map(|size| size as f32 - 1.001);
        let (mut rights, mut downs, mut starts) = ([0.0; N], [0.0; N], [0; N]);
        for at in 0..N {
            let (x, y) = (xs[at].max(0.0).min(last_x), ys[at].max(0.0).min(last_y));
            let whole = |at: f32| (at.floor() + ROUND).to_bits().wrapping_sub(ROUND.to_bits());
            rights[at] = x - x.floor();
            downs[at] = y - y.floor();
            starts[at] = whole(y).wrapping_mul(self.width as u32).wrapping_add(whole(x));
            present[at] = f32::from((x == xs[at]) & (y == ys[at]) & (at < count));
        }
        let mut fours = [0; N];
        for (four, &start) in fours.iter_mut().zip(&starts).take(count) {
            if let Some([a, b, .., c, d]) = self.pixels.get(start as usize..start as usize + self.width + 2) {
                *four = u32::from_le_bytes([*a, *b, *c, *d]);
            }
        }
        for at in 0..N {
            let grey = |byte: u32| (fours[at] >> (8 * byte) & 0xff) as i32 as f32;
            let upper = grey(0) + rights[at] * (grey(1) - grey(0));
            let lower = grey(2) + rights[at] * (grey(3) - grey(2));
            greys[at] = upper + downs[at] * (lower - upper);
        }
    }

    /// The grey of the nearest pixel, or `None` outside the picture.
    #[inline(always)]
    pub(crate) fn nearest(&self, [x, y]: [f32; 2]) -> Option<f32> {
        let [column, row] = [x + ROUND, y + ROUND].map(|at| at.to_bits().wrapping_sub(ROUND.to_bits()) as usize);
        (column < self.width && row < self.height).then(|| self.pixels[row * self.width + column].into())
    }

    /// The greys of the nearest pixels to many spots, with no branches. Those outside the picture are NaN.
    #[inline(always)]
    pub(crate) fn nearest_all<const N: usize>(&self, xs: &[f32; N], ys: &[f32; N]) -> [f32; N] {
        let (mut indices, mut greys) = ([0; N], [0.0; N]);
        for at in 0..N {
            let [column, row] = [xs[at] + ROUND, ys[at] + ROUND].map(|at| at.to_bits().wrapping_sub(ROUND.to_bits()));
            let is_inside = (column < self.width as u32) & (row < self.height as u32);
            indices[at] = if is_inside { row.wrapping_mul(self.width as u32).wrapping_add(column) } else { u32::MAX };
        }
        for (grey, index) in greys.iter_mut().zip(indices) {
            *grey = self.pixels.get(index as usize).map_or(f32::NAN, |&grey| grey.into());
        }
        greys
    }

    /// The smallest rectangle of this picture that holds what it can of `points`, with `margin` pixels to spare.
    pub(crate) fn around(&self, points: [[f32; 2]; 4], margin: f32) -> Area {
        let span = |axis: usize, limit: usize| {
            let (low, high) = points.iter().fold((f32::MAX, f32::MIN), |(l, h), at| (l.min(at[axis]), h.max(at[axis])));
            let end = ((high + margin + 1.0) as usize).min(limit);
            ((low - margin + 1.0) as usize).min(end)..end
        };
        Area { columns: span(0, self.width), rows: span(1, self.height) }
    }

    /// The means of squares of `bin` pixels a side in `area`, row by row. A ragged edge is left out.
    pub(crate) fn binned(&self, area: &Area, bin: usize) -> Vec<f32> {
        let (width, height) = (area.columns.len() / bin, area.rows.len() / bin);
        let mut means = Vec::with_capacity(width * height);
        let mut sums = vec![0u32; width * bin];
        let share = 1.0 / (bin * bin) as f32;
        for top in area.rows.clone().step_by(bin).take(height) {
            let rows = (top..top + bin).map(|y| &self.row(y)[area.columns.clone()]);
            if bin == 1 {
                rows.for_each(|row| means.extend(row.iter().map(|&grey| f32::from(grey))));
                continue;
            }
            sums.fill(0);
            rows.for_each(|row| sums.iter_mut().zip(row).for_each(|(sum, &grey)| *sum += u32::from(grey)));
            means.extend(sums.chunks_exact(bin).map(|square| square.iter().sum::<u32>() as f32 * share));
        }
        means
    }
}
