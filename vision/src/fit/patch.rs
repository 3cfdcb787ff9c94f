//! The pixels around one tag, and how they differ from its rendering.

use std::ops::Range;

use calibration::{TAG_CORNERS, Warp};
use nalgebra::{SMatrix, SVector};

use super::appearance::Appearance;
use super::flaws::FLAW_TERMS;
use super::render::{
    MIN_SHARPNESS, Neighbours, Planes, TagBlur, UNKNOWNS, WARP_TERMS, complete_jacobian, neighbours, render, unwarp,
};
use super::simd::{Blur, LANES, dot, multiply, products, total, unsharp};
use super::{FitMode, SATURATED};
use crate::grey::Picture;
use crate::pattern::TagCells;
use crate::statistics::{clamped, quantile};

/// The last terms, which are the same for every tag and are fitted only while learning the optics.
const SHARPENING_TERMS: usize = 2;
/// Less sharpening than this is not rendered.
const NEGLIGIBLE_SHARPENING: f32 = 0.03;
/// The index of the white grey among the unknowns. Its derivative runs from 0 in black to 1 in white.
const WHITENESS: usize = WARP_TERMS + FLAW_TERMS + 1;
/// Binned pixels round the compared ones, which the blurs spoil.
const PADDING: f32 = 2.5;
/// A patch must be this many binned pixels each way, for the blurs, and no more than this many in all.
const MIN_SIDE: usize = 8;
const MAX_PIXELS: usize = 1 << 18;
/// The pixels' weights must add up to more than this, which is half as many again as the unknowns.
const MIN_WEIGHT: f32 = 30.0;
/// How far into the white margin pixels are compared, in cells. Beyond that lies whatever the tag stands on.
const MARGIN_USED: f32 = 0.62;
/// That is sampled this many cells outside the black square: half a cell beyond the margin.
const SURROUND_DISTANCE: f32 = 1.5;
/// The changes of brightness, as shares, below which a shadow is taken for noise and above which for an obstacle.
const FAINTEST_SHADOW: f32 = 0.025;
const DEEPEST_SHADOW: f32 = 0.45;
/// Shadows are averaged over about a cell, but no more than this many binned pixels, so as to follow their edges.
const MAX_SHADOW_BLUR: f32 = 3.0;
/// Squared residuals are averaged over this share of a cell, within these binned pixels. A wider neighbourhood
/// finds fainter obstacles, and gives up more of the tag beside them.
const OUTLIER_BLUR_SHARE: f32 = 0.35;
const OUTLIER_BLUR: Range<f32> = 0.9..1.5;
/// The picture's noise is this quantile of those averages. It is low, as much may be hidden.
const NOISE_QUANTILE: f32 = 0.35;
/// A quantile is taken from about this many pixels.
const SAMPLES: usize = 300;
/// In a noisy picture the limit on a squared residual is this multiple of the noise, but the tolerance is never
/// widened by more than this factor.
const NOISE_MULTIPLE: f32 = 5.0;
const MAX_WIDENING: f32 = 2.5;
/// The optics are learned from a window in the middle of a tag: this share of its side, but at least this many binned
/// pixels. A small one is quick, and flat enough even on curled paper.
const WINDOW_SHARE: f32 = 0.55;
const MIN_WINDOW: f32 = 70.0;
/// The binned pixels round a window that are not compared.
const WINDOW_RIM: usize = 4;

/// One step's weighted least-squares problem.
pub(super) struct NormalEquations {
    pub(super) normal: SMatrix<f64, UNKNOWNS, UNKNOWNS>,
    pub(super) gradient: SVector<f64, UNKNOWNS>,
    /// The mean squared residual of the pixels that count, in greys.
    pub(super) variance: f64,
    /// The share of the tag's pixels that count.
    pub(super) visible: f32,
}

/// The picture around a tag, perhaps binned, with planes of working values the same size.
pub(super) struct Patch {
    pattern: TagCells,
    mode: FitMode,
    neighbours: Neighbours,
    stride: usize,
    /// The picture's pixel under this patch's first, and the pixels from one to the next.
    origin: [f32; 2],
    bin: f32,
    observed: Vec<f32>,
    /// 1 for each pixel that is compared.
    compared: Vec<f32>,
    /// How many would be if the picture had no edge.
    wanted: f32,
    /// The light beyond the margin, nearest to each pixel.
    surround: Vec<f32>,
    planes: Planes,
}

impl Patch {
    /// Cuts out the tag at `warp`, or `None` if too little of it is in the picture.
    pub(super) fn cut(
        picture: Picture,
        warp: &Warp,
        pattern: TagCells,
        appearance: &Appearance,
        bin: usize,
        mode: FitMode,
    ) -> Option<Self> {
        let cell = pattern.grid.cell();
        let reach = 1.0 + MARGIN_USED * cell;
        let mut area =
            picture.around(TAG_CORNERS.map(|corner| warp.map(corner.map(|at| at * reach))), PADDING * bin as f32);
        if mode == FitMode::LearnOptics {
            let width = (WINDOW_SHARE * quad_area(warp).sqrt()).max(MIN_WINDOW * bin as f32);
            area = picture.around([warp.map([0.0; 2]); 4], width / 2.0);
        }
        let (stride, rows) = (area.columns.len() / bin, area.rows.len() / bin);
        if stride < MIN_SIDE || rows < MIN_SIDE || stride * rows > MAX_PIXELS {
            return None;
        }
        let mut observed = picture.binned(&area, bin);
        observed.resize(observed.len().next_multiple_of(LANES), 0.0);
        let origin = [area.columns.start, area.rows.start].map(|start| start as f32 + (bin - 1) as f32 / 2.0);
        let mut patch = Self {
            pattern,
            mode,
            neighbours: neighbours(pattern),
            stride,
            origin,
            bin: bin as f32,
            planes: Planes::new(observed.len()),
            compared: vec![0.0; observed.len()],
            wanted: quad_area(warp) * (reach / bin as f32).powi(2),
            surround: vec![1.0; observed.len()],
            observed,
        };
        patch.place(warp, appearance)?;
        patch.mark_compared(picture, warp, appearance, stride * rows);
        if mode == FitMode::LearnOptics {
            patch.drop_rim(rows);
        }
        Some(patch)
    }

    /// Finds the pixels to compare, and what lies beyond the margin.
    fn mark_compared(&mut self, picture: Picture, warp: &Warp, appearance: &Appearance, pixels: usize) {
        let (grid, side) = (self.pattern.grid, self.pattern.grid.side());
        let (cell, beyond) = (grid.cell(), 1.0 + SURROUND_DISTANCE * grid.cell());
        let light = |at| picture.sample(warp.map(at)).map_or(1.0, |grey| appearance.light(grey));
        let around: Vec<[f32; 4]> = (0..side)
            .map(|index| grid.middle(index as f32))
            .map(|along| [[-beyond, along], [beyond, along], [along, -beyond], [along, beyond]].map(light))
            .collect();
        for (i, (&x, &y)) in self.planes.x.iter().zip(&self.planes.y).enumerate().take(pixels) {
            let (out, along, way) = if x.abs() > y.abs() { (x, y, 0) } else { (y, x, 2) };
            self.compared[i] = f32::from(out.abs() < 1.0 + MARGIN_USED * cell);
            let index = (((along + 1.0) / cell + 1.0) as usize).min(side - 1);
            self.surround[i] = around[index][way + usize::from(out > 0.0)];
        }
    }

    /// Leaves out the rim of a window, where the pattern goes on and the blurs do not.
    fn drop_rim(&mut self, rows: usize) {
        let is_inner = |at: usize, length: usize| at >= WINDOW_RIM && at + WINDOW_RIM < length;
        for (row, compared) in self.compared.chunks_mut(self.stride).enumerate() {
            for (column, compared) in compared.iter_mut().enumerate() {
                *compared *= f32::from(is_inner(row, rows) && is_inner(column, self.stride));
            }
        }
        self.wanted = total(&self.compared);
    }

    /// Works out each pixel's tag coordinates.
    fn place(&mut self, warp: &Warp, appearance: &Appearance) -> Option<()> {
        let [a, b, c] = warp.0;
        let local = |row: [f32; 3], origin: f32| std::array::from_fn(|i| (row[i] - origin * c[i]) / self.bin);
        let back = Warp([local(a, self.origin[0]), local(b, self.origin[1]), c]).inverse()?;
        unwarp(&back, appearance.flaws, self.pattern.grid.cell(), self.stride, &mut self.planes.x, &mut self.planes.y);
        Some(())
    }

    /// Renders the tag and compares. A neighbourhood that is off by `tolerance` of the contrast counts as hidden.
    pub(super) fn compare(&mut self, warp: &Warp, appearance: &Appearance, tolerance: f32) -> Option<NormalEquations> {
        self.place(warp, appearance)?;
        let cell = self.pattern.grid.cell();
        let cell_pixels = self.pattern.grid.cell_widths(warp).map(|width| width / self.bin);
        let sharpness = [0, 1].map(|axis| (cell_pixels[axis] / appearance.blurs()[axis]).max(MIN_SHARPNESS));
        let blur = TagBlur { sharpness, slant: warp.slant() };
        render(&mut self.planes, &self.neighbours, &self.surround, cell, blur, appearance);
        self.sharpen(appearance);
        complete_jacobian(&mut self.planes, cell, appearance);
        let narrowest = cell_pixels[0].min(cell_pixels[1]);
        self.find_shadows(appearance, narrowest.max(appearance.blur).min(MAX_SHADOW_BLUR));
        self.reweight(tolerance * appearance.shown_contrast(), clamped(OUTLIER_BLUR_SHARE * narrowest, OUTLIER_BLUR));
        self.equations()
    }

    /// Applies the unsharp mask to the rendering and to its derivatives.
    fn sharpen(&mut self, appearance: &Appearance) {
        /// Of the finite difference in the logarithm of the mask's radius.
        const STEP: f32 = 0.1;
        let Planes { grey, jacobian, blurred, spare, .. } = &mut self.planes;
        let [across, down, .., blur, anisotropy, tone_slope, s_curve, by_sharpening, by_radius] = jacobian;
        if self.mode == FitMode::Measure && appearance.sharpening < NEGLIGIBLE_SHARPENING {
            return;
        }
        let mask = Blur::new(appearance.sharpening_radius, self.stride);
        for plane in [across, down, blur, anisotropy, tone_slope, s_curve] {
            mask.apply(plane, blurred, spare);
            unsharp(plane, blurred, appearance.sharpening);
        }
        mask.apply(grey, blurred, spare);
        if self.mode == FitMode::LearnOptics {
            Blur::new(appearance.sharpening_radius * STEP.exp(), self.stride).apply(grey, by_radius, spare);
            for (i, (grey, blurred)) in grey.iter().zip(&*blurred).enumerate() {
                by_sharpening[i] = grey - blurred;
                by_radius[i] = (blurred - by_radius[i]) * (appearance.sharpening / STEP);
            }
        }
        unsharp(grey, blurred, appearance.sharpening);
    }

    /// Compares the white cells with the model's, a neighbourhood at a time. Most figures shade their own tag, and a
    /// white that is darker than expected would otherwise pass for a narrower one.
    fn find_shadows(&mut self, appearance: &Appearance, neighbourhood: f32) {
        let unclipped = appearance.contrast() / appearance.shown_contrast();
        let Planes { grey, jacobian, shade, residual, weight, blurred, spare, .. } = &mut self.planes;
        for ((whiteness_weight, whiteness), compared) in weight.iter_mut().zip(&jacobian[WHITENESS]).zip(&self.compared)
        {
            let square = (whiteness * unclipped).clamp(0.0, 1.0).powi(2);
            *whiteness_weight = square * square * compared;
        }
        let mask = Blur::new(neighbourhood, self.stride);
        multiply(weight, &self.observed, residual);
        mask.apply(residual, shade, spare);
        residual
            .iter_mut()
            .zip(weight.iter().zip(&*grey))
            .for_each(|(out, (whiteness_weight, grey))| *out = whiteness_weight * grey.min(255.0));
        mask.apply(residual, blurred, spare);
        for (shade, expected) in shade.iter_mut().zip(&*blurred) {
            let change = (*shade - expected) / (expected + 1.0);
            let shrunk = change * change * change / (change * change + FAINTEST_SHADOW * FAINTEST_SHADOW);
            *shade = 1.0 + shrunk.clamp(-DEEPEST_SHADOW, DEEPEST_SHADOW);
        }
    }

    /// Gives little weight to neighbourhoods that disagree with the model: something is in front of the tag there.
    fn reweight(&mut self, tolerance: f32, neighbourhood: f32) {
        let Planes { grey, shade, residual, weight, blurred, spare, .. } = &mut self.planes;
        let seen = self.observed.iter().zip(&self.compared).zip(&*shade);
        for ((residual, grey), ((observed, compared), shade)) in residual.iter_mut().zip(&*grey).zip(seen) {
            *residual = (observed - (grey * shade).clamp(0.0, 255.0)) * compared / shade;
        }
        multiply(residual, residual, weight);
        Blur::new(neighbourhood, self.stride).apply(weight, blurred, spare);
        let step = (blurred.len() / SAMPLES) | 1;
        let energies = blurred.iter().zip(&self.compared).step_by(step).filter(|(_, compared)| **compared > 0.0);
        let noise = quantile(&mut energies.map(|(&energy, _)| energy).collect::<Vec<_>>(), NOISE_QUANTILE);
        let limit = (NOISE_MULTIPLE * noise).clamp(tolerance * tolerance, (MAX_WIDENING * tolerance).powi(2));
        for ((weight, shade), (energy, compared)) in
            weight.iter_mut().zip(&*shade).zip(blurred.iter().zip(&self.compared))
        {
            let excess = (energy / limit) * (energy / limit);
            *weight = compared * shade.min(1.0) / (1.0 + excess * excess);
        }
    }

    fn equations(&mut self) -> Option<NormalEquations> {
        let Planes { grey, jacobian, residual, weight, blurred: weighted, .. } = &mut self.planes;
        let visible = total(weight) / self.wanted;
        // A pixel that is clipped in both the picture and the model agrees, but says nothing.
        for (weight, (grey, observed)) in weight.iter_mut().zip(grey.iter().zip(&self.observed)) {
            *weight = if (*grey >= 255.0) & (*observed > SATURATED) { 0.0 } else { *weight };
        }
        let unknowns = if self.mode == FitMode::LearnOptics { UNKNOWNS } else { UNKNOWNS - SHARPENING_TERMS };
        let planes: Vec<&[f32]> = jacobian[..unknowns].iter().map(Vec::as_slice).collect();
        let mut normal = SMatrix::<f64, UNKNOWNS, UNKNOWNS>::zeros();
        products(&planes, weight, |i, j, sum| normal[(i, j)] = sum.into());
        normal.fill_upper_triangle_with_lower_triangle();
        multiply(weight, residual, weighted);
        let gradient = SVector::from_fn(|i, _| planes.get(i).map_or(0.0, |plane| dot(plane, weighted).into()));
        let count = total(weight);
        let variance = f64::from(dot(residual, weighted) / count);
        (count > MIN_WEIGHT && variance.is_finite()).then_some(NormalEquations { normal, gradient, variance, visible })
    }
}

fn quad_area(warp: &Warp) -> f32 {
    let [a, b, c, d] = TAG_CORNERS.map(|corner| warp.map(corner));
    0.5 * ((c[0] - a[0]) * (d[1] - b[1]) - (c[1] - a[1]) * (d[0] - b[0])).abs()
}
