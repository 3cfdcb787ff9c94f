//! A tag as a camera would show it, and how that changes with each unknown.

use multiversion::multiversion;

use super::Warp;
use super::lanes::{LANES, multiply};
use super::look::{Look, TERMS};
use super::optics::blurred_step;
use crate::cells::{MAX_SIDE, TagCells};

/// Eight ways to distort the face, then the terms of its look.
pub(super) const UNKNOWNS: usize = 8 + TERMS;
/// Cells along a side of the neighbour table: the largest tag and one all round.
const SPAN: usize = 16;
const _: () = assert!(MAX_SIDE + 2 <= SPAN);

/// For each cell, a bit for it and each neighbour: 1 is white.
pub(super) type Neighbours = [u32; SPAN * SPAN];

/// Working values for each pixel of a patch.
#[derive(Default)]
pub(super) struct Planes {
    /// Where on the face each pixel lies.
    pub(super) x: Vec<f32>,
    pub(super) y: Vec<f32>,
    near: Vec<u32>,
    pub(super) grey: Vec<f32>,
    /// The grey's derivative by each unknown.
    pub(super) slopes: [Vec<f32>; UNKNOWNS],
    /// How much a shadow darkens each pixel, as a factor.
    pub(super) shade: Vec<f32>,
    pub(super) residual: Vec<f32>,
    pub(super) weight: Vec<f32>,
    pub(super) blurred: Vec<f32>,
    pub(super) spare: Vec<f32>,
}

impl Planes {
    pub(super) fn new(length: usize) -> Self {
        let mut planes = Self { near: vec![0; length], ..Self::default() };
        let Self { x, y, grey, slopes, shade, residual, weight, blurred, .. } = &mut planes;
        [x, y, grey, shade, residual, weight, blurred]
            .into_iter()
            .chain(slopes)
            .for_each(|plane| plane.resize(length, 0.0));
        planes
    }
}

pub(super) fn neighbours(pattern: TagCells) -> Neighbours {
    let side = pattern.grid.side();
    let mut rows = [u32::MAX; SPAN + 2];
    for (index, white) in pattern.whites().enumerate() {
        rows[index / side + 2] &= !(u32::from(!white) << (index % side + 2));
    }
    std::array::from_fn(|index| (0..3).map(|row| (rows[index / SPAN + row] >> (index % SPAN) & 7) << (3 * row)).sum())
}

/// Takes each pixel of a patch `back` to the face.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn unwarp(back: &Warp, stride: usize, xs: &mut [f32], ys: &mut [f32]) {
    for (row, (xs, ys)) in xs.chunks_mut(stride).zip(ys.chunks_mut(stride)).enumerate() {
        for (column, (x, y)) in (0..).zip(xs.iter_mut().zip(ys)) {
            let [face_x, face_y] = back.map([column as f32, row as f32]);
            (*x, *y) = (face_x.clamp(-3.0, 3.0), face_y.clamp(-3.0, 3.0));
        }
    }
}

/// The shares of a pixel's light that come from the cells before and after its own along one axis.
struct Spill {
    shares: [f32; 2],
    /// Their derivatives by position, in cells.
    by_place: [f32; 2],
    /// Their derivatives by the logarithm of the blur.
    by_blur: [f32; 2],
}

impl Spill {
    #[inline(always)]
    fn new(cells: f32, sharpness: f32) -> Self {
        let within = cells - cells.floor();
        let (back, on) = (-within * sharpness, (within - 1.0) * sharpness);
        let ((before, before_slope), (after, after_slope)) = (blurred_step(back), blurred_step(on));
        Self {
            shares: [before, after],
            by_place: [-before_slope * sharpness, after_slope * sharpness],
            by_blur: [-before_slope * back, -after_slope * on],
        }
    }
}

/// What spilling adds to the middle one of three cells.
#[inline(always)]
fn spilt([before, own, after]: [f32; 3], shares: [f32; 2]) -> f32 {
    shares[0] * (before - own) + shares[1] * (after - own)
}

#[inline(always)]
fn mixed(cells: [f32; 3], shares: [f32; 2]) -> f32 {
    cells[1] + spilt(cells, shares)
}

/// Renders blur and tone curve, with the derivatives by place on the face, blur, streak, bend and punch.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn render(
    planes: &mut Planes,
    neighbours: &Neighbours,
    surround: &[f32],
    cell: f32,
    sharpness: [f32; 2],
    look: &Look,
) {
    let (per_cell, steepness, contrast, look) = (1.0 / cell, look.bend.exp(), look.contrast(), *look);
    let in_cells = |at: f32| ((at + 1.0) * per_cell + 2.0).clamp(0.0, SPAN as f32 - 0.5);
    for (near, (&x, &y)) in planes.near.iter_mut().zip(planes.x.iter().zip(&planes.y)) {
        // Adding 2^23 leaves a small whole number in the low bits, without a saturating conversion.
        let index = in_cells(y).floor() * SPAN as f32 + in_cells(x).floor() + 8_388_608.0;
        *near = neighbours[index.to_bits() as usize % (SPAN * SPAN)];
    }
    let [across, down, .., blur, streak, bend, punch, _, _] = &mut planes.slopes;
    let outputs = [&mut planes.grey, across, down, blur, streak, bend, punch];
    let mut outputs = outputs.map(|plane| plane.as_chunks_mut::<LANES>().0);
    let places = planes.x.as_chunks::<LANES>().0.iter().zip(planes.y.as_chunks::<LANES>().0);
    let inputs = places.zip(planes.near.as_chunks::<LANES>().0.iter().zip(surround.as_chunks::<LANES>().0));
    for (chunk, ((xs, ys), (nears, surrounds))) in inputs.enumerate() {
        let mut results = [[0.0; LANES]; 7];
        for lane in 0..LANES {
            let (x, y) = (xs[lane], ys[lane]);
            let bit = |bit: u32| if nears[lane] & (1 << bit) == 0 { 0.0 } else { 1.0 };
            let (a, b, c) = ([bit(0), bit(1), bit(2)], [bit(3), bit(4), bit(5)], [bit(6), bit(7), bit(8)]);
            let (h, v) = (Spill::new(in_cells(x), sharpness[0]), Spill::new(in_cells(y), sharpness[1]));
            let rows = [mixed(a, h.shares), mixed(b, h.shares), mixed(c, h.shares)];
            let along_rows = |by: [f32; 2]| mixed([spilt(a, by), spilt(b, by), spilt(c, by)], v.shares);
            let past = |at: f32, sharpness: f32| ((at.abs() - 1.0) * per_cell - 1.0) * sharpness;
            let outside = blurred_step(past(x, sharpness[0]).max(past(y, sharpness[1]))).0;
            let light = (mixed(rows, v.shares) - outside * (1.0 - surrounds[lane])).clamp(0.0, 1.0);

            let steepness = steepness * (1.0 + look.bend_slope[0] * x + look.bend_slope[1] * y).max(0.1);
            let squeeze = 1.0 / (1.0 + (steepness - 1.0) * light);
            let bent = light * steepness * squeeze;
            let hump = bent * (1.0 - bent);
            let lit = 1.0 + look.slope[0] * x + look.slope[1] * y;
            let by_bent = contrast * lit * (1.0 + look.punch * (6.0 * hump - 1.0));
            let by_light = by_bent * steepness * squeeze * squeeze;
            results[0][lane] = (look.black + contrast * (bent + look.punch * hump * (2.0 * bent - 1.0))) * lit;
            results[1][lane] = -by_light * per_cell * along_rows(h.by_place);
            results[2][lane] = -by_light * per_cell * spilt(rows, v.by_place);
            results[3][lane] = by_light * (along_rows(h.by_blur) + spilt(rows, v.by_blur));
            results[4][lane] = by_light * (along_rows(h.by_blur) - spilt(rows, v.by_blur));
            results[5][lane] = by_bent * hump;
            results[6][lane] = contrast * lit * hump * (2.0 * bent - 1.0);
        }
        outputs.iter_mut().zip(results).for_each(|(output, result)| output[chunk] = result);
    }
}

/// How far each of the eight distortions moves a point of the face.
pub(super) fn distortions([x, y]: [f32; 2]) -> [[f32; 2]; 8] {
    [[1.0, 0.0], [0.0, 1.0], [x, 0.0], [0.0, x], [y, 0.0], [0.0, y], [x * x, x * y], [x * y, y * y]]
}

/// Fills in the derivatives that follow from those already rendered, in the order of [`distortions`].
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn spread_slopes(planes: &mut Planes, look: &Look) {
    let Planes { x, y, grey, slopes, blurred: outwards, .. } = planes;
    let [across, down, a, b, c, d, e, f, black, white, right, below, bend_right, bend_below, _, _, bend, ..] = slopes;
    for (slope, at, out) in [(&*across, &*x, &mut *a), (down, x, b), (across, y, c), (down, y, &mut *d)] {
        multiply(slope, at, out);
    }
    outwards.iter_mut().zip(a.iter().zip(&*d)).for_each(|(sum, (a, d))| *sum = a + d);
    for (slope, at, out) in [(&*outwards, &*x, e), (outwards, y, f), (grey, x, right), (grey, y, below)] {
        multiply(slope, at, out);
    }
    multiply(bend, x, bend_right);
    multiply(bend, y, bend_below);
    let per_grey = 1.0 / look.contrast();
    for ((black, white), grey) in black.iter_mut().zip(white).zip(&*grey) {
        *white = (grey - look.black) * per_grey;
        *black = 1.0 - *white;
    }
}
