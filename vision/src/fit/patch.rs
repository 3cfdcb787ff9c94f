//! The pixels around one tag, and how they differ from its rendering.

use nalgebra::{SMatrix, SVector};

use super::lanes::{Blur, LANES, multiply, products, unsharp};
use super::look::Look;
use super::render::{Neighbours, Planes, UNKNOWNS, neighbours, render, spread_slopes, unwarp};
use super::{FACE, Warp};
use crate::cells::TagCells;
use crate::grey::Picture;
use crate::statistics::quantile;

/// The last terms, which are the same for every tag and are fitted only while learning.
const HALO_TERMS: usize = 2;
/// The unknown whose derivative runs from 0 in black to 1 in white.
const WHITENESS: usize = 9;
/// How far into the white margin pixels are compared, in cells. Beyond that lies whatever the tag stands on.
const MARGIN_USED: f32 = 0.7;
/// The fewest standard deviations of blur that a cell may span, since only a pixel's nearest cells are rendered.
const LEAST_SHARPNESS: f32 = 1.6;
/// The changes of brightness, as shares, below which a shadow is taken for noise and above which for an obstacle.
const SHADOWS: [f32; 2] = [0.025, 0.45];
/// One step's weighted least-squares problem.
pub(super) struct Equations {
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
    learning: bool,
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
        look: &Look,
        bin: usize,
        learning: bool,
    ) -> Option<Self> {
        let cell = pattern.grid.cell();
        let reach = 1.0 + MARGIN_USED * cell;
        let area = picture.around(FACE.map(|corner| warp.map(corner.map(|at| at * reach))), 2.5 * bin as f32);
        let (stride, rows) = (area.columns.len() / bin, area.rows.len() / bin);
        if stride < 8 || rows < 8 || stride * rows > 1 << 18 {
            return None;
        }
        let mut observed = picture.binned(&area, bin);
        observed.resize(observed.len().next_multiple_of(LANES), 0.0);
        let origin = [area.columns.start, area.rows.start].map(|start| start as f32 + (bin - 1) as f32 / 2.0);
        let mut patch = Self {
            pattern,
            learning,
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
        patch.place(warp)?;
        patch.mark_out(picture, warp, look, stride * rows);
        Some(patch)
    }

    /// Finds the pixels to compare, and what lies beyond the margin.
    fn mark_out(&mut self, picture: Picture, warp: &Warp, look: &Look, pixels: usize) {
        let (grid, side) = (self.pattern.grid, self.pattern.grid.side());
        let (cell, beyond) = (grid.cell(), 1.0 + 1.5 * grid.cell());
        let light = |at| picture.sample(warp.map(at)).map_or(1.0, |grey| look.light(grey));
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

    /// Works out where on the face each pixel lies.
    fn place(&mut self, warp: &Warp) -> Option<()> {
        let [a, b, c] = warp.0;
        let local = |row: [f32; 3], origin: f32| std::array::from_fn(|i| (row[i] - origin * c[i]) / self.bin);
        let back = Warp([local(a, self.origin[0]), local(b, self.origin[1]), c]).inverse()?;
        unwarp(&back, self.stride, &mut self.planes.x, &mut self.planes.y);
        Some(())
    }

    /// Renders the tag and compares. A neighbourhood that is off by `tolerance` of the contrast counts as hidden.
    pub(super) fn compare(&mut self, warp: &Warp, look: &Look, tolerance: f32) -> Option<Equations> {
        self.place(warp)?;
        let cell = self.pattern.grid.cell();
        let cell_pixels = warp.spans().map(|span| span * cell / 2.0 / self.bin);
        let sharpness = [0, 1].map(|axis| (cell_pixels[axis] / look.blurs()[axis]).max(LEAST_SHARPNESS));
        render(&mut self.planes, &self.neighbours, &self.surround, cell, sharpness, look);
        self.sharpen(look);
        spread_slopes(&mut self.planes, look);
        let narrowest = cell_pixels[0].min(cell_pixels[1]);
        self.find_shadows(narrowest.max(look.blur).min(3.0));
        self.weigh(tolerance * look.contrast(), (0.35 * narrowest).clamp(0.9, 1.5));
        self.equations()
    }

    fn sharpen(&mut self, look: &Look) {
        const NUDGE: f32 = 0.1;
        let Planes { grey, slopes, blurred, spare, .. } = &mut self.planes;
        let [across, down, .., blur, streak, bend, punch, by_halo, by_radius] = slopes;
        let mask = Blur::new(look.halo_radius, self.stride);
        for plane in [across, down, blur, streak, bend, punch] {
            mask.apply(plane, blurred, spare);
            unsharp(plane, blurred, look.halo);
        }
        mask.apply(grey, blurred, spare);
        if self.learning {
            Blur::new(look.halo_radius * NUDGE.exp(), self.stride).apply(grey, by_radius, spare);
            for (i, (grey, blurred)) in grey.iter().zip(&*blurred).enumerate() {
                by_halo[i] = grey - blurred;
                by_radius[i] = (blurred - by_radius[i]) * (look.halo / NUDGE);
            }
        }
        unsharp(grey, blurred, look.halo);
    }

    /// Compares the white cells with the model's, a neighbourhood at a time. Most figures shade their own tag, and a
    /// white that is darker than expected would otherwise pass for a narrower one.
    fn find_shadows(&mut self, neighbourhood: f32) {
        let Planes { grey, slopes, shade, residual, weight, blurred, spare, .. } = &mut self.planes;
        for ((say, whiteness), compared) in weight.iter_mut().zip(&slopes[WHITENESS]).zip(&self.compared) {
            let square = whiteness.clamp(0.0, 1.0).powi(2);
            *say = square * square * compared;
        }
        let mask = Blur::new(neighbourhood, self.stride);
        multiply(weight, &self.observed, residual);
        mask.apply(residual, shade, spare);
        residual.iter_mut().zip(weight.iter().zip(&*grey)).for_each(|(out, (say, grey))| *out = say * grey.min(255.0));
        mask.apply(residual, blurred, spare);
        let [faint, deep] = SHADOWS;
        for (shade, expected) in shade.iter_mut().zip(&*blurred) {
            let change = (*shade - expected) / (expected + 1.0);
            *shade = 1.0 + (change * change * change / (change * change + faint * faint)).clamp(-deep, deep);
        }
    }

    /// Gives little weight to neighbourhoods that disagree with the model: something is in front of the tag there.
    fn weigh(&mut self, tolerance: f32, neighbourhood: f32) {
        let Planes { grey, shade, residual, weight, blurred, spare, .. } = &mut self.planes;
        let seen = self.observed.iter().zip(&self.compared).zip(&*shade);
        for ((residual, grey), ((observed, compared), shade)) in residual.iter_mut().zip(&*grey).zip(seen) {
            *residual = (observed - (grey * shade).clamp(0.0, 255.0)) * compared / shade;
        }
        multiply(residual, residual, weight);
        Blur::new(neighbourhood, self.stride).apply(weight, blurred, spare);
        spare.clear();
        let step = (blurred.len() / 300) | 1;
        spare.extend(blurred.iter().zip(&self.compared).step_by(step).filter(|(_, c)| **c > 0.0).map(|(e, _)| e));
        let limit = (5.0 * quantile(spare, 0.35)).clamp(tolerance * tolerance, (2.5 * tolerance).powi(2));
        for ((weight, shade), (energy, compared)) in
            weight.iter_mut().zip(&*shade).zip(blurred.iter().zip(&self.compared))
        {
            let excess = (energy / limit) * (energy / limit);
            *weight = compared * shade.min(1.0) / (1.0 + excess * excess);
        }
    }

    fn equations(&self) -> Option<Equations> {
        let Planes { slopes, residual, weight, .. } = &self.planes;
        let unknowns = if self.learning { UNKNOWNS } else { UNKNOWNS - HALO_TERMS };
        let planes: Vec<&[f32]> = slopes[..unknowns].iter().chain([residual]).map(Vec::as_slice).collect();
        let count: f32 = weight.iter().sum();
        let (mut normal, mut gradient, mut squares) =
            (SMatrix::<f64, UNKNOWNS, UNKNOWNS>::zeros(), SVector::zeros(), 0.0);
        products(&planes, weight, |i, j, sum| match (i < unknowns, j < unknowns) {
            (true, _) => normal[(i, j)] = sum.into(),
            (false, true) => gradient[j] = f64::from(sum),
            (false, false) => squares = sum,
        });
        normal.fill_upper_triangle_with_lower_triangle();
        let (variance, visible) = (f64::from(squares / count), count / self.wanted);
        (count > 30.0 && variance.is_finite()).then_some(Equations { normal, gradient, variance, visible })
    }
}

fn quad_area(warp: &Warp) -> f32 {
    let [a, b, c, d] = FACE.map(|corner| warp.map(corner));
    0.5 * ((c[0] - a[0]) * (d[1] - b[1]) - (c[1] - a[1]) * (d[0] - b[0])).abs()
}
