//! Matches one blurred pattern to a rectified square: first its greys, and if need be its place.
//!
//! This is the [pattern fit](crate::fit) in small. It is only good enough to read by, but so cheap that it can be
//! tried on any square that is much like a code.

use calibration::Warp;
use multiversion::multiversion;
use nalgebra::{SMatrix, SVector};

use super::rectified::{CellBlur, Cells, NO_SAMPLES, ROW, Rectified, Samples, sample_places};
use super::tone::{TONE_TERMS, Tone};
use crate::fit::{Optics, products};
use crate::grey::Picture;
use crate::pattern::{CellGrid, TagCells};

/// The terms of the tone, then those of [`moved`].
const UNKNOWNS: usize = TONE_TERMS + 6;
type Unknowns = SVector<f32, UNKNOWNS>;

/// The scale of the Cauchy loss in each round, as a share of the contrast. It narrows to shed what hides the tag.
const LOSS_SCALES: [f32; 5] = [0.4, 0.3, 0.22, 0.17, 0.15];
/// The rounds that are enough where the square's place is known.
const TONE_ROUNDS: usize = 2;
/// The weight of the margin's outer half, which scissors may have cut away.
const OUTER_WEIGHT: f32 = 0.2;
/// A sample's error, as a share of the contrast, against which the following are weighed.
const SAMPLE_SIGMA: f32 = 0.15;
/// The standard deviations that damp a step: of black and white and of the glare's gradient, as shares of the contrast;
/// of the slope's logarithm; of sliding, turning and scaling; and of stretch and shear, which the camera already gives.
const GREY_SIGMA: f32 = 0.3;
const GLARE_SIGMA: f32 = 0.05;
const SLOPE_SIGMA: f32 = 0.3;
const SIMILARITY_SIGMA: f32 = 0.1;
const SHAPE_SIGMA: f32 = 0.012;
/// After this many rounds, an alignment is given up unless the data cells correlate this well with the pattern's.
const FREE_ROUNDS: usize = 2;
const MIN_LIKENESS: f32 = 0.6;
/// An alignment has converged when a step moves the square by less than this, in tag coordinates.
const CONVERGED: f32 = 0.008;

/// A pattern's light at each sample, and its derivatives by the tag coordinates.
pub(super) struct Template {
    grid: CellGrid,
    light: Samples,
    gradients: [Samples; 2],
}

/// One step's least-squares problem: the derivative by each unknown, then the residual, in units of the contrast.
struct Linearised {
    planes: [Samples; UNKNOWNS + 1],
    weights: Samples,
}

impl Template {
    pub(super) fn new(pattern: TagCells, blur: &CellBlur) -> Self {
        let (mut cells, side): (Cells, _) = ([[0.0; _]; _], pattern.side());
        for (row, cells) in cells.iter_mut().enumerate().take(side) {
            (0..side).for_each(|column| cells[column] = f32::from(pattern.is_white(column, row)));
        }
        Self { grid: pattern.grid, light: blur.spread(&cells), gradients: blur.gradients(&cells) }
    }

    /// The tone that suits `square` as it lies.
    pub(super) fn tone(&self, square: &Rectified, start: Tone) -> Option<Tone> {
        let mut problem = Linearised { planes: [NO_SAMPLES; _], weights: NO_SAMPLES };
        LOSS_SCALES[1..=TONE_ROUNDS].iter().try_fold(start, |tone, &scale| {
            let step = self.step(square, tone, scale, TONE_TERMS, &mut problem)?;
            tone.stepped(step.fixed_rows::<TONE_TERMS>(0).into())
        })
    }

    /// Moves a square by up to about half a cell, to where it is most like the pattern, by the method of Lucas and
    /// Kanade. `first` is the square as sampled at `warp`. It gives up on one that stays unlike the pattern.
    pub(super) fn align(
        &self,
        picture: Picture,
        optics: Optics,
        first: &Rectified,
        mut warp: Warp,
        mut tone: Tone,
    ) -> Option<(Warp, Tone)> {
        let mut problem = Linearised { planes: [NO_SAMPLES; _], weights: NO_SAMPLES };
        let mut resampled = None;
        for (round, scale) in LOSS_SCALES.into_iter().enumerate() {
            if round > 0 {
                resampled = Some(Rectified::sample(picture, &warp, self.grid, optics));
            }
            let step = self.step(resampled.as_ref().unwrap_or(first), tone, scale, UNKNOWNS, &mut problem)?;
            if round >= FREE_ROUNDS && problem.likeness(first.side()) < MIN_LIKENESS {
                return None;
            }
            let motion = step.fixed_rows::<6>(TONE_TERMS);
            warp = moved(&warp, motion.into());
            tone = tone.stepped(step.fixed_rows::<TONE_TERMS>(0).into())?;
            if round >= FREE_ROUNDS && motion.amax() < CONVERGED {
                break;
            }
        }
        Some((warp, tone))
    }

    /// A robust Gauss-Newton step in the first `unknowns`.
    fn step(
        &self,
        square: &Rectified,
        tone: Tone,
        scale: f32,
        unknowns: usize,
        problem: &mut Linearised,
    ) -> Option<Unknowns> {
        linearise(self, square, tone, scale, problem);
        let length = square.side() * ROW;
        let used = problem.planes[..unknowns].iter().chain(&problem.planes[UNKNOWNS..]);
        let planes: Vec<&[f32]> = used.map(|plane| &plane.as_flattened()[..length]).collect();
        let (grey, glare, similarity, shape) = (GREY_SIGMA, GLARE_SIGMA, SIMILARITY_SIGMA, SHAPE_SIGMA);
        let sigmas =
            [grey, grey, SLOPE_SIGMA, glare, glare, similarity, similarity, similarity, similarity, shape, shape];
        let mut normal = SMatrix::from_diagonal(&Unknowns::from(sigmas.map(|sigma| (SAMPLE_SIGMA / sigma).powi(2))));
        let mut gradient = Unknowns::zeros();
        products(&planes, &problem.weights.as_flattened()[..length], |i, j, sum| match (i < unknowns, j < unknowns) {
            (true, _) => normal[(i, j)] += sum,
            (false, true) => gradient[j] = sum,
            (false, false) => {}
        });
        Some(normal.cholesky()?.solve(&gradient))
    }
}

impl Linearised {
    /// The correlation between the model and the picture, over the samples of the data cells.
    fn likeness(&self, side: usize) -> f32 {
        let (mut sums, data) = ([0.0; 5], 4..side - 4);
        let [_, models, .., residuals] = &self.planes;
        for row in data.clone() {
            for (model, residual) in models[row][data.clone()].iter().zip(&residuals[row][data.clone()]) {
                let seen = model + residual;
                let terms = [*model, seen, model * model, seen * seen, model * seen];
                sums = std::array::from_fn(|i| sums[i] + terms[i]);
            }
        }
        let [model, seen, models, seens, both] = sums.map(|sum| sum / data.len().pow(2) as f32);
        (both - model * seen) / ((models - model * model) * (seens - seen * seen)).sqrt()
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn linearise(template: &Template, square: &Rectified, tone: Tone, scale: f32, problem: &mut Linearised) {
    let (places, side) = (sample_places(square.grid), square.side());
    let (steepness, per_grey, per_scale) = (tone.slope.exp(), 1.0 / tone.contrast(), 1.0 / scale);
    let rim: [f32; ROW] = std::array::from_fn(|at| if at == 0 || at == side - 1 { OUTER_WEIGHT } else { 1.0 });
    let [black, white, slope, glare_x, glare_y, right, down, turn, grow, stretch, shear, residuals] =
        &mut problem.planes;
    for row in 0..side.min(NO_SAMPLES.len()) {
        for at in 0..ROW {
            let (x, y, light) = (places[at], places[row], template.light[row][at]);
            let squeeze = 1.0 / (1.0 + (steepness - 1.0) * light);
            let toned = light * steepness * squeeze;
            let glare = (tone.glare[0] * x + tone.glare[1] * y) * per_grey;
            let residual = (square.greys[row][at] - tone.black) * per_grey - toned - glare * (1.0 - toned);
            let by_light = -steepness * squeeze * squeeze;
            let (by_x, by_y) = (by_light * template.gradients[0][row][at], by_light * template.gradients[1][row][at]);
            black[row][at] = 1.0 - toned;
            white[row][at] = toned;
            slope[row][at] = toned * (1.0 - toned);
            glare_x[row][at] = x * (1.0 - toned);
            glare_y[row][at] = y * (1.0 - toned);
            right[row][at] = by_x;
            down[row][at] = by_y;
            turn[row][at] = by_y * x - by_x * y;
            grow[row][at] = by_x * x + by_y * y;
            stretch[row][at] = by_x * x - by_y * y;
            shear[row][at] = by_x * y + by_y * x;
            residuals[row][at] = residual;
            let loss = 1.0 + (residual * per_scale) * (residual * per_scale);
            problem.weights[row][at] = square.present[row][at] * rim[at] * rim[row] / loss;
        }
    }
}

/// The square after a small affine motion, in tag coordinates.
pub(super) fn moved(warp: &Warp, [right, down, turn, grow, stretch, shear]: [f32; 6]) -> Warp {
    Warp(warp.0.map(|[a, b, c]| {
        let across = a * (1.0 + grow + stretch) + b * (shear + turn);
        [across, a * (shear - turn) + b * (1.0 + grow - stretch), a * right + b * down + c]
    }))
}
