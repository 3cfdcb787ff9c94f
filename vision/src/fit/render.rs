//! A tag as a camera would show it, and how that changes with each unknown.

use calibration::Warp;
use multiversion::multiversion;

use super::MIN_CONTRAST;
use super::appearance::{APPEARANCE_TERMS, Appearance};
use super::flaws::{FLAW_TERMS, Flaws};
use super::optics::blurred_step;
use super::simd::{LANES, multiply};
use crate::pattern::{MAX_CELLS, TagCells};

/// The terms of a small homography: see [`warp_basis`].
pub(super) const WARP_TERMS: usize = 8;
/// Those of the warp, then those of the appearance.
pub(super) const UNKNOWNS: usize = WARP_TERMS + APPEARANCE_TERMS;
/// Tag coordinates are kept within this, far outside the tag, so that a pixel near the horizon stays finite.
const MAX_COORDINATE: f32 = 3.0;
/// The least factor that the tone gradient may put on the tone curve's slope, which keeps it positive.
const MIN_TONE_FACTOR: f32 = 0.1;
/// Cells along a side of the neighbour table: the largest tag and two all round.
const SPAN: usize = 16;
const _: () = assert!(MAX_CELLS + 4 <= SPAN);

/// The most cells along a side of the block that a pixel's light is rendered from.
const BLOCK: usize = 4;
/// So a cell must span this many standard deviations of the blur.
pub(super) const MIN_SHARPNESS: f32 = 1.2;
/// A blur is rendered out to at least this many standard deviations, if the block allows.
const REACH: f32 = 2.9;

/// For each cell, a bit for each in the block that has it at the top left, row by row: 1 is white.
pub(super) type Neighbours = [u32; SPAN * SPAN];

/// A blur as it lies on a tag.
#[derive(Clone, Copy)]
pub(super) struct TagBlur {
    /// How many of its standard deviations a cell spans, across and down.
    pub(super) sharpness: [f32; 2],
    /// See [`Warp::slant`](calibration::Warp::slant).
    pub(super) slant: f32,
}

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
    let mut rows = [u32::MAX; SPAN + BLOCK];
    for (index, white) in pattern.whites().enumerate() {
        rows[index / side + 2] &= !(u32::from(!white) << (index % side + 2));
    }
    let bits =
        |index: usize, row: usize| (rows[index / SPAN + row] >> (index % SPAN) & ((1 << BLOCK) - 1)) << (BLOCK * row);
    std::array::from_fn(|index| (0..BLOCK).map(|row| bits(index, row)).sum())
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

/// How the `N` nearest lines between cells along one axis bear on a pixel.
struct Crosstalk<const N: usize> {
    /// The share of its light that comes from beyond each line.
    shares: [f32; N],
    /// Their derivatives by position, in cells.
    by_place: [f32; N],
    /// Their derivatives by the logarithm of the blur.
    by_blur: [f32; N],
}

impl<const N: usize> Crosstalk<N> {
    /// The cell before the first of the lines.
    #[inline(always)]
    fn first(cells: f32) -> f32 {
        (cells - (N - 1) as f32 / 2.0 - 0.5).floor()
    }

    #[inline(always)]
    fn new(cells: f32, sharpness: f32) -> Self {
        let mut crosstalk = Self { shares: [0.0; N], by_place: [0.0; N], by_blur: [0.0; N] };
        for line in 0..N {
            let past = (cells - Self::first(cells) - (line + 1) as f32) * sharpness;
            let (share, slope) = blurred_step(past);
            crosstalk.shares[line] = share;
            crosstalk.by_place[line] = slope * sharpness;
            crosstalk.by_blur[line] = -slope * past;
        }
        crosstalk
    }
}

/// What the steps from each of some cells to the next add to the first of them.
#[inline(always)]
fn steps<const N: usize>(cells: &[f32; BLOCK], shares: [f32; N]) -> f32 {
    let mut sum = 0.0;
    for line in 0..N {
        sum += shares[line] * (cells[line + 1] - cells[line]);
    }
    sum
}

#[inline(always)]
fn mixed<const N: usize>(cells: &[f32; BLOCK], shares: [f32; N]) -> f32 {
    cells[0] + steps(cells, shares)
}

/// Renders blur and tone curve, with the derivatives by place, blur, anisotropy, tone slope and S-curve.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn render(
    planes: &mut Planes,
    neighbours: &Neighbours,
    surround: &[f32],
    cell: f32,
    blur: TagBlur,
    appearance: &Appearance,
) {
    // With N lines, every pixel is at least N / 2 cells from the nearest one that is left out.
    match (2.0 * REACH / blur.sharpness[0].min(blur.sharpness[1])) as usize {
        0 => render_from::<1>(planes, neighbours, surround, cell, blur, appearance),
        1 => render_from::<2>(planes, neighbours, surround, cell, blur, appearance),
        _ => render_from::<3>(planes, neighbours, surround, cell, blur, appearance),
    }
}

/// Renders each pixel from the `N` nearest lines between cells each way.
#[inline(always)]
fn render_from<const N: usize>(
    planes: &mut Planes,
    neighbours: &Neighbours,
    surround: &[f32],
    cell: f32,
    TagBlur { sharpness, slant }: TagBlur,
    appearance: &Appearance,
) {
    let Appearance { black, light_gradient, glare_gradient, tone_gradient, s_curve, .. } = *appearance;
    let (per_cell, steepness, contrast) = (1.0 / cell, appearance.tone_slope.exp(), appearance.contrast());
    let covariance = slant / (sharpness[0] * sharpness[1]);
    let in_cells = |at: f32| ((at + 1.0) * per_cell + 3.0).clamp(1.5, SPAN as f32 - 0.5);
    for (near, (&x, &y)) in planes.near.iter_mut().zip(planes.x.iter().zip(&planes.y)) {
        // Adding 2^23 leaves a small whole number in the low bits, without a saturating conversion.
        let index = Crosstalk::<N>::first(in_cells(y)) * SPAN as f32 + Crosstalk::<N>::first(in_cells(x)) + 8_388_608.0;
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
            let (h, v) =
                (Crosstalk::<N>::new(in_cells(x), sharpness[0]), Crosstalk::<N>::new(in_cells(y), sharpness[1]));
            let [mut rows, mut rows_by_place, mut rows_by_blur] = [[0.0; BLOCK]; 3];
            for row in 0..N + 1 {
                let bit = |column: usize| if nears[lane] & (1 << (BLOCK * row + column)) == 0 { 0.0 } else { 1.0 };
                let cells = [bit(0), bit(1), bit(2), bit(3)];
                rows[row] = mixed(&cells, h.shares);
                rows_by_place[row] = steps(&cells, h.by_place);
                rows_by_blur[row] = steps(&cells, h.by_blur);
            }
            let (blur_across, blur_down) = (mixed(&rows_by_blur, v.shares), steps(&rows, v.by_blur));
            let past = |at: f32, sharpness: f32| ((at.abs() - 1.0) * per_cell - 1.0) * sharpness;
            let outside = blurred_step(past(x, sharpness[0]).max(past(y, sharpness[1]))).0;
            let at_corners = covariance * steps(&rows_by_place, v.by_place);
            let light = (mixed(&rows, v.shares) + at_corners - outside * (1.0 - surrounds[lane])).clamp(0.0, 1.0);

            // The tone curve is a rational function of the light, blended towards a smoothstep by `s_curve`.
            let steepness = steepness * (1.0 + tone_gradient[0] * x + tone_gradient[1] * y).max(MIN_TONE_FACTOR);
            let squeeze = 1.0 / (1.0 + (steepness - 1.0) * light);
            let toned = light * steepness * squeeze;
            let hump = toned * (1.0 - toned);
            let lit = 1.0 + light_gradient[0] * x + light_gradient[1] * y;
            let glare = glare_gradient[0] * x + glare_gradient[1] * y;
            let (black, contrast) = (black + glare, contrast - glare);
            let by_toned = contrast * lit * (1.0 + s_curve * (6.0 * hump - 1.0));
            let by_light = by_toned * steepness * squeeze * squeeze;
            greys[lane] = ((black + contrast * (toned + s_curve * hump * (2.0 * toned - 1.0))) * lit).min(255.0);
            by_x[lane] = -by_light * per_cell * mixed(&rows_by_place, v.shares);
            by_y[lane] = -by_light * per_cell * steps(&rows, v.by_place);
            by_blur[lane] = by_light * (blur_across + blur_down);
            by_anisotropy[lane] = by_light * (blur_across - blur_down);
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
    let [
        flaws @ ..,
        black,
        white,
        right,
        below,
        glare_right,
        glare_below,
        tone_right,
        tone_below,
        _,
        _,
        tone_slope,
        _,
        _,
        _,
    ] = rest;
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
    let (Appearance { black: ink, white: paper, glare_gradient, .. }, places) = (*appearance, x.iter().zip(&*y));
    for ((black, white), (grey, (x, y))) in black.iter_mut().zip(white).zip(grey.iter().zip(places)) {
        let ink = ink + glare_gradient[0] * x + glare_gradient[1] * y;
        *white = (grey - ink) / (paper - ink).max(MIN_CONTRAST);
        *black = 1.0 - *white;
    }
    multiply(black, x, glare_right);
    multiply(black, y, glare_below);
}
