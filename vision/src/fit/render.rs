//! A tag as a camera would show it, and how that changes with each unknown.

use multiversion::multiversion;

use super::appearance::{APPEARANCE_TERMS, Appearance};
use super::flaws::{FLAW_TERMS, Flaws};
use super::optics::blurred_step;
use super::simd::{LANES, multiply};
use crate::pattern::{MAX_CELLS, TagCells};
use crate::quad::Warp;

/// The terms of a small homography: see [`warp_basis`].
pub(super) const WARP_TERMS: usize = 8;
/// Those of the warp, then those of the appearance.
pub(super) const UNKNOWNS: usize = WARP_TERMS + APPEARANCE_TERMS;
/// Tag coordinates are kept within this, far outside the tag, so that a pixel near the horizon stays finite.
const MAX_COORDINATE: f32 = 3.0;
/// The least factor that the tone gradient may put on the tone curve's slope, which keeps it positive.
const MIN_TONE_FACTOR: f32 = 0.1;
/// Cells along a side of the neighbour table: the largest tag and one all round.
const SPAN: usize = 16;
const _: () = assert!(MAX_CELLS + 2 <= SPAN);

/// For each cell, a bit for it and each neighbour: 1 is white.
pub(super) type Neighbours = [u32; SPAN * SPAN];

/// Working values for each pixel of a patch.
#[derive(Default)]
pub(super) struct Planes {
    /// Each pixel's tag coordinates.
    pub(super) x: Vec<f32>,
    pub(super) y: Vec<f32>,
    near: Vec<u32>,
    pub(super) grey: Vec<f32>,
    /// The grey's derivative by each unknown.
    pub(super) jacobian: [Vec<f32>; UNKNOWNS],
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
        let Self { x, y, grey, jacobian, shade, residual, weight, blurred, .. } = &mut planes;
        [x, y, grey, shade, residual, weight, blurred]
            .into_iter()
            .chain(jacobian)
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

/// Takes each pixel of a patch `back` to tag coordinates.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn unwarp(back: &Warp, flaws: Flaws, cell: f32, stride: usize, xs: &mut [f32], ys: &mut [f32]) {
    for (row, (xs, ys)) in xs.chunks_mut(stride).zip(ys.chunks_mut(stride)).enumerate() {
        ys.fill(row as f32);
        (0..).zip(xs).for_each(|(column, x)| *x = column as f32);
    }
    let per_cell = 1.0 / cell;
    for (x, y) in xs.iter_mut().zip(ys) {
        let flat = back.map([*x, *y]).map(|at| at.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        [*x, *y] = flaws.undone(flat, per_cell);
    }
}

/// The shares of a pixel's light that come from the cells before and after its own along one axis.
struct Crosstalk {
    shares: [f32; 2],
    /// Their derivatives by position, in cells.
    by_place: [f32; 2],
    /// Their derivatives by the logarithm of the blur.
    by_blur: [f32; 2],
}

impl Crosstalk {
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

/// What crosstalk adds to the middle one of three cells.
#[inline(always)]
fn from_neighbours([before, own, after]: [f32; 3], shares: [f32; 2]) -> f32 {
    shares[0] * (before - own) + shares[1] * (after - own)
}

#[inline(always)]
fn mixed(cells: [f32; 3], shares: [f32; 2]) -> f32 {
    cells[1] + from_neighbours(cells, shares)
}

/// Renders blur and tone curve, with the derivatives by place, blur, anisotropy, tone slope and S-curve.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn render(
    planes: &mut Planes,
    neighbours: &Neighbours,
    surround: &[f32],
    cell: f32,
    sharpness: [f32; 2],
    appearance: &Appearance,
) {
    let Appearance { black, light_gradient, tone_gradient, s_curve, .. } = *appearance;
    let (per_cell, steepness, contrast) = (1.0 / cell, appearance.tone_slope.exp(), appearance.contrast());
    let in_cells = |at: f32| ((at + 1.0) * per_cell + 2.0).clamp(0.0, SPAN as f32 - 0.5);
    for (near, (&x, &y)) in planes.near.iter_mut().zip(planes.x.iter().zip(&planes.y)) {
        // Adding 2^23 leaves a small whole number in the low bits, without a saturating conversion.
        let index = in_cells(y).floor() * SPAN as f32 + in_cells(x).floor() + 8_388_608.0;
        *near = neighbours[index.to_bits() as usize % (SPAN * SPAN)];
    }
    let [by_x, by_y, .., by_blur, by_anisotropy, by_tone_slope, by_s_curve, _, _] = &mut planes.jacobian;
    let outputs = [&mut planes.grey, by_x, by_y, by_blur, by_anisotropy, by_tone_slope, by_s_curve];
    let mut outputs = outputs.map(|plane| plane.as_chunks_mut::<LANES>().0);
    let places = planes.x.as_chunks::<LANES>().0.iter().zip(planes.y.as_chunks::<LANES>().0);
    let inputs = places.zip(planes.near.as_chunks::<LANES>().0.iter().zip(surround.as_chunks::<LANES>().0));
    // With overflow checks on, `enumerate` would keep this loop from being vectorised.
    for (chunk, ((xs, ys), (nears, surrounds))) in (0..planes.x.len()).zip(inputs) {
        let mut results = [[0.0; LANES]; 7];
        let [greys, by_x, by_y, by_blur, by_anisotropy, by_tone_slope, by_s_curve] = &mut results;
        for lane in 0..LANES {
            let (x, y) = (xs[lane], ys[lane]);
            let bit = |bit: u32| if nears[lane] & (1 << bit) == 0 { 0.0 } else { 1.0 };
            let (a, b, c) = ([bit(0), bit(1), bit(2)], [bit(3), bit(4), bit(5)], [bit(6), bit(7), bit(8)]);
            let (h, v) = (Crosstalk::new(in_cells(x), sharpness[0]), Crosstalk::new(in_cells(y), sharpness[1]));
            let rows = [mixed(a, h.shares), mixed(b, h.shares), mixed(c, h.shares)];
            let along_rows = |by: [f32; 2]| {
                mixed([from_neighbours(a, by), from_neighbours(b, by), from_neighbours(c, by)], v.shares)
            };
            let past = |at: f32, sharpness: f32| ((at.abs() - 1.0) * per_cell - 1.0) * sharpness;
            let outside = blurred_step(past(x, sharpness[0]).max(past(y, sharpness[1]))).0;
            let light = (mixed(rows, v.shares) - outside * (1.0 - surrounds[lane])).clamp(0.0, 1.0);

            // The tone curve is a rational function of the light, blended towards a smoothstep by `s_curve`.
            let steepness = steepness * (1.0 + tone_gradient[0] * x + tone_gradient[1] * y).max(MIN_TONE_FACTOR);
            let squeeze = 1.0 / (1.0 + (steepness - 1.0) * light);
            let toned = light * steepness * squeeze;
            let hump = toned * (1.0 - toned);
            let lit = 1.0 + light_gradient[0] * x + light_gradient[1] * y;
            let by_toned = contrast * lit * (1.0 + s_curve * (6.0 * hump - 1.0));
            let by_light = by_toned * steepness * squeeze * squeeze;
            greys[lane] = ((black + contrast * (toned + s_curve * hump * (2.0 * toned - 1.0))) * lit).min(255.0);
            by_x[lane] = -by_light * per_cell * along_rows(h.by_place);
            by_y[lane] = -by_light * per_cell * from_neighbours(rows, v.by_place);
            by_blur[lane] = by_light * (along_rows(h.by_blur) + from_neighbours(rows, v.by_blur));
            by_anisotropy[lane] = by_light * (along_rows(h.by_blur) - from_neighbours(rows, v.by_blur));
            by_tone_slope[lane] = by_toned * hump;
            by_s_curve[lane] = contrast * lit * hump * (2.0 * toned - 1.0);
        }
        outputs.iter_mut().zip(results).for_each(|(output, result)| output[chunk] = result);
    }
}

/// How far each term of a small homography moves a point, in tag coordinates: translation, affine, then perspective.
pub(super) fn warp_basis([x, y]: [f32; 2]) -> [[f32; 2]; WARP_TERMS] {
    [[1.0, 0.0], [0.0, 1.0], [x, 0.0], [0.0, x], [y, 0.0], [0.0, y], [x * x, x * y], [x * y, y * y]]
}

/// Fills in the derivatives that the chain rule gives from those already rendered, in the order of [`warp_basis`].
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn complete_jacobian(planes: &mut Planes, cell: f32, appearance: &Appearance) {
    let Planes { x, y, grey, jacobian, blurred: outwards, .. } = planes;
    let [across, down, a, b, c, d, e, f, rest @ ..] = jacobian;
    let [flaws @ .., black, white, right, below, tone_right, tone_below, _, _, tone_slope, _, _, _] = rest;
    let (per_cell, mut flaws) = (1.0 / cell, flaws.each_mut().map(|plane| plane.as_chunks_mut::<LANES>().0));
    let [xs, ys, by_xs, by_ys] = [&*x, y, across, down].map(|plane| plane.as_chunks::<LANES>().0);
    for (chunk, ((xs, ys), (by_xs, by_ys))) in (0..x.len()).zip(xs.iter().zip(ys).zip(by_xs.iter().zip(by_ys))) {
        let mut results = [[0.0; LANES]; FLAW_TERMS];
        for lane in 0..LANES {
            let terms = Flaws::jacobian([xs[lane], ys[lane]], per_cell, [by_xs[lane], by_ys[lane]]);
            results.iter_mut().zip(terms).for_each(|(result, term)| result[lane] = term);
        }
        flaws.iter_mut().zip(results).for_each(|(plane, result)| plane[chunk] = result);
    }
    for (slope, at, out) in [(&*across, &*x, &mut *a), (down, x, b), (across, y, c), (down, y, &mut *d)] {
        multiply(slope, at, out);
    }
    outwards.iter_mut().zip(a.iter().zip(&*d)).for_each(|(sum, (a, d))| *sum = a + d);
    for (slope, at, out) in [(&*outwards, &*x, e), (outwards, y, f), (grey, x, right), (grey, y, below)] {
        multiply(slope, at, out);
    }
    multiply(tone_slope, x, tone_right);
    multiply(tone_slope, y, tone_below);
    let per_grey = 1.0 / appearance.contrast();
    for ((black, white), grey) in black.iter_mut().zip(white).zip(&*grey) {
        *white = (grey - appearance.black) * per_grey;
        *black = 1.0 - *white;
    }
}
