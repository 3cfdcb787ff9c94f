//! Straight pieces of edge, by growing regions of like gradient along Canny's ridges.
//!
//! Any one side of a tag, or half of one, is enough to propose the rest.

use calibration::Pixel;
use multiversion::multiversion;

use crate::grey::{Area, Picture, ROUND};

/// The cosine of the widest angle between an edge pixel's gradient and its segment's. A wider one bridges noise, and
/// runs round corners.
const ALIGNED: f32 = 0.93;
/// An area of fewer binned pixels each way holds no segment.
const MIN_AREA_SIDE: usize = 8;
/// The Sobel operator's response to a gradient of one grey a pixel.
const SOBEL_GAIN: f32 = 8.0;

/// A straight edge, in the picture's pixels. Going from `start` to `end`, the dark side is on the right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) start: [f32; 2],
    pub(super) end: [f32; 2],
}

impl Segment {
    /// The spot two pixels to the dark side of its middle.
    pub(super) fn behind(self) -> Pixel {
        let [x, y] = self.beside(-2.0);
        Pixel::new(x.into(), y.into())
    }

    /// The spot so many pixels to the light side of its middle.
    pub(super) fn beside(self, out: f32) -> [f32; 2] {
        let [x, y] = self.direction();
        [(self.start[0] + self.end[0]) / 2.0 + y * out, (self.start[1] + self.end[1]) / 2.0 - x * out]
    }

    /// The same side of a dark square that is so many pixels larger all round.
    pub(super) fn grown(self, by: f32) -> Self {
        let [x, y] = self.direction().map(|part| part * by);
        Self { start: [self.start[0] + y - x, self.start[1] - x - y], end: [self.end[0] + y + x, self.end[1] - x + y] }
    }

    fn direction(self) -> [f32; 2] {
        let [x, y] = [self.end[0] - self.start[0], self.end[1] - self.start[1]];
        let length = (x * x + y * y).sqrt();
        [x / length, y / length]
    }
}

/// What counts as a segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct SegmentLimits {
    /// Squares of this many pixels a side are averaged first.
    pub(super) bin: usize,
    /// The least gradient, in greys a binned pixel.
    pub(super) gradient: f32,
    /// The fewest binned pixels.
    pub(super) length: usize,
}

/// The segments in `area`.
pub(super) fn segments(picture: Picture, area: &Area, limits: SegmentLimits) -> Vec<Segment> {
    let width = area.columns.len() / limits.bin;
    if width < MIN_AREA_SIDE || area.rows.len() / limits.bin < MIN_AREA_SIDE {
        return Vec::new();
    }
    let mut edges = GradientMap::find(&picture.binned(area, limits.bin), width, limits.gradient);
    let origin = [area.columns.start, area.rows.start].map(|start| start as f32 + (limits.bin - 1) as f32 / 2.0);
    let unbinned = |at: [f32; 2]| [0, 1].map(|axis| origin[axis] + at[axis] * limits.bin as f32);
    let (mut found, mut chain) = (Vec::new(), Vec::new());
    let mut next = 0;
    while let Some(offset) = edges.free[next..].iter().position(|&free| free) {
        next += offset;
        edges.follow(next, &mut chain);
        if chain.len() >= limits.length {
            let segment = edges.straighten(&chain);
            found.push(Segment { start: unbinned(segment.start), end: unbinned(segment.end) });
        }
    }
    found
}

/// Sobel gradients, and the ridges of their magnitude.
struct GradientMap {
    width: usize,
    across: Vec<i16>,
    down: Vec<i16>,
    /// Ridge pixels that no segment has taken. None is within two pixels of the rim.
    free: Vec<bool>,
}

impl GradientMap {
    fn find(greys: &[f32], width: usize, gradient: f32) -> Self {
        let length = greys.len();
        let mut edges = Self { width, across: vec![0; length], down: vec![0; length], free: vec![false; length] };
        let mut strengths = [(); 3].map(|()| vec![0.0; width]);
        for y in 1..length / width - 1 {
            let row = y * width..(y + 1) * width;
            strengths.rotate_left(1);
            let rows = &greys[row.start - width..row.end + width];
            sobel(rows, &mut edges.across[row.clone()], &mut edges.down[row.clone()], &mut strengths[2]);
            if y >= 3 {
                let above = row.start - width..row.start;
                let gradients = (&edges.across[above.clone()], &edges.down[above.clone()]);
                ridges(&strengths, gradients, (SOBEL_GAIN * gradient).powi(2), &mut edges.free[above]);
            }
        }
        edges
    }

    fn gradient(&self, index: usize) -> [f32; 2] {
        [self.across[index].into(), self.down[index].into()]
    }

    /// Takes the connected ridge pixels that face the same way as `seed`.
    fn follow(&mut self, seed: usize, chain: &mut Vec<usize>) {
        chain.clear();
        chain.push(seed);
        self.free[seed] = false;
        let (mut sum, mut done, width) = (self.gradient(seed), 0, self.width);
        while let Some(&index) = chain.get(done) {
            done += 1;
            let (above, below) = (index - width, index + width);
            for near in [index + 1, below, below + 1, below - 1, index - 1, above, above + 1, above - 1] {
                if !self.free[near] {
                    continue;
                }
                let [x, y] = self.gradient(near);
                let along = x * sum[0] + y * sum[1];
                let lengths = (x * x + y * y) * (sum[0] * sum[0] + sum[1] * sum[1]);
                if along > 0.0 && along * along > ALIGNED * ALIGNED * lengths {
                    self.free[near] = false;
                    sum = [sum[0] + x, sum[1] + y];
                    chain.push(near);
                }
            }
        }
    }

    /// The line through a chain, square to its summed gradient, from end to end.
    fn straighten(&self, chain: &[usize]) -> Segment {
        let place = |index: usize| [(index % self.width) as f32, (index / self.width) as f32];
        let total = |of: &dyn Fn(usize) -> [f32; 2]| {
            chain.iter().map(|&index| of(index)).fold([0.0; 2], |sum, [x, y]| [sum[0] + x, sum[1] + y])
        };
        let middle = total(&place).map(|sum| sum / chain.len() as f32);
        let [x, y] = total(&|index| self.gradient(index));
        let way = [-y, x].map(|part| part / x.hypot(y));
        let along = |&index: &usize| {
            let [x, y] = place(index);
            (x - middle[0]) * way[0] + (y - middle[1]) * way[1]
        };
        let (first, last) =
            chain.iter().map(along).fold((0.0f32, 0.0f32), |(low, high), at| (low.min(at), high.max(at)));
        let point = |along: f32| [middle[0] + along * way[0], middle[1] + along * way[1]];
        Segment { start: point(first), end: point(last) }
    }
}

/// One row's gradients and squared strength, from it and the rows above and below.
#[multiversion(targets("x86_64+avx2"))]
fn sobel(rows: &[f32], across: &mut [i16], down: &mut [i16], strength: &mut [f32]) {
    let inner = across.len() - 2;
    let shifted = |row: usize, column: usize| &rows[row * (inner + 2) + column..][..inner];
    let (a, b, c) = (shifted(0, 0), shifted(0, 1), shifted(0, 2));
    let (d, f) = (shifted(1, 0), shifted(1, 2));
    let (g, h, i) = (shifted(2, 0), shifted(2, 1), shifted(2, 2));
    let (across, down, strength) = (&mut across[1..][..inner], &mut down[1..][..inner], &mut strength[1..][..inner]);
    for at in 0..inner {
        let x = c[at] - a[at] + 2.0 * (f[at] - d[at]) + i[at] - g[at];
        let y = g[at] - a[at] + 2.0 * (h[at] - b[at]) + i[at] - c[at];
        across[at] = (x + ROUND).to_bits() as i16;
        down[at] = (y + ROUND).to_bits() as i16;
        strength[at] = x * x + y * y;
    }
}

/// Non-maximum suppression: marks the pixels of the middle row that are stronger than both neighbours across the edge.
#[multiversion(targets("x86_64+avx2"))]
fn ridges(strengths: &[Vec<f32>; 3], (across, down): (&[i16], &[i16]), least: f32, ridge: &mut [bool]) {
    let inner = ridge.len() - 4;
    let shifted = |row: usize, column: usize| &strengths[row][column..][..inner];
    let (above, below, left, own, right) = (shifted(0, 2), shifted(2, 2), shifted(1, 1), shifted(1, 2), shifted(1, 3));
    let (across, down, ridge) = (&across[2..][..inner], &down[2..][..inner], &mut ridge[2..][..inner]);
    for at in 0..inner {
        let sideways = across[at].unsigned_abs() > down[at].unsigned_abs();
        let beats = |before: f32, after: f32| (own[at] > before) & (own[at] >= after);
        let highest = (sideways & beats(left[at], right[at])) | (!sideways & beats(above[at], below[at]));
        ridge[at] = highest & (own[at] > least);
    }
}
