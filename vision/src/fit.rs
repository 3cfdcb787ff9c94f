//! Measures a tag by direct image alignment: a rendering of its pattern is fitted to all of its pixels.
//!
//! The model blurs the printed pattern in linear light, applies a tone curve, clips and sharpens, as a camera does.
//! Corners alone come out half a pixel too far in, which is inches of height; this is good to a few hundredths.

mod appearance;
mod flaws;
mod optics;
mod optics_field;
mod patch;
mod render;
mod simd;

use calibration::{CornerGaussian, CornerMatrix, CornerVector, Quad, QuadSigmas, TAG_CORNERS, Warp};
use nalgebra::SMatrix;

use self::appearance::{APPEARANCE_TERMS, Appearance, AppearanceVector, OPTICS_TERMS};
pub(crate) use self::optics::{Optics, SATURATED, blurred_step};
pub(crate) use self::optics_field::OpticsField;
use self::patch::{NormalEquations, Patch};
use self::render::{MIN_SHARPNESS, WARP_TERMS, warp_basis};
pub(crate) use self::simd::products;
use crate::grey::Picture;
use crate::pattern::{CellGrid, TagCells};
use crate::statistics::quantile;

/// The share of the contrast by which a neighbourhood may differ from the model before it counts as hidden, step by
/// step. It starts wide, so that a poor start is not taken for an obstacle.
const TOLERANCES: [f32; 4] = [0.28, 0.18, 0.12, 0.09];
/// With this share of a tag in agreement, a stricter tolerance would change nothing and is not waited for.
const ALL_INLIERS: f32 = 0.97;
/// For this many rounds, the shape of any other tag is doubted.
const DOUBTING_ROUNDS: usize = 2;
/// Neighbouring pixels share their noise, so this many count as one. More widens every stated error.
const PIXELS_A_SAMPLE: f64 = 4.5;
/// While learning the optics, each pixel is taken to be out by this share of the contrast besides. No camera is quite
/// like the model, and without it a clean picture buys a slightly closer fit with absurd optics.
const MODEL_ERROR: f32 = 0.08;
/// The fit has converged when a step moves the corners by less than this many binned pixels, and each term of the
/// optics by less than this. Smaller values cost steps.
const CONVERGED_SHIFT: f64 = 0.03;
const CONVERGED_OPTICS: f64 = 0.06;
/// The standard deviation of the prior that damps each step of a corner, in binned pixels.
const STEP_SIGMA: f64 = 2.0;
/// A fit that ends further than this share of a side from its start has diverged.
const MAX_DRIFT: f64 = 0.2;
/// The quantiles of the black cells' and the white cells' greys that are first taken for ink and paper. Each leans
/// away from the other, since blur draws them together.
const INK_QUANTILE: f32 = 0.2;
const PAPER_QUANTILE: f32 = 0.7;
/// The grey that paper is first taken to have if it is clipped.
const CLIPPED_PAPER: f32 = 290.0;
/// With no more greys than this between ink and paper, there is only noise to fit.
const MIN_CONTRAST: f32 = 6.0;

/// A tag counts as hidden by however much less than this share of it is visible.
const FULLY_VISIBLE: f32 = 0.99;
/// The errors that an unnoticed sliver of an obstacle or a shadow adds, in standard deviations of the blur for each
/// share of the tag that is hidden: to the tag's place, to its side, and to each corner.
const OCCLUSION_SHIFT: f64 = 0.28;
const OCCLUSION_SIDE: f64 = 0.3;
const OCCLUSION_CORNER: f64 = 0.14;
/// The error of a tag's size, as a multiple of the cube of the blur's share of its narrow side. Blur mixes in what
/// the model lacks, such as haze and the ground beyond the margin.
const SMEAR: f64 = 20.0;
/// A bend of up to this is noise.
const FLAT_BEND: f64 = 0.003;
/// The errors that each unit of bend beyond that adds: to the tag's side in pixels, and to each corner as a share of
/// half a side.
const CURL_SIDE: f64 = 11.0;
const CURL_CORNER: f64 = 0.2;

/// A fit tells the optics if over this share of the tag is in view, and its side is under this many pixels. A larger
/// tag is binned too far to show its blur.
const TELLING_VISIBLE: f32 = 0.75;
const TELLING_SIDE: f64 = 128.0;

/// What a fit is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FitMode {
    /// Trust the optics, and bin a large tag.
    Measure,
    /// Let the optics vary freely, and use the middle of the tag, whose pixels stay as they are unless it is huge.
    LearnOptics,
}

impl FitMode {
    /// A tag is binned until its side is no more pixels than this. The cost goes with the square.
    fn max_side(self) -> f64 {
        match self {
            Self::Measure => 64.0,
            Self::LearnOptics => 160.0,
        }
    }

    fn max_steps(self) -> usize {
        match self {
            Self::Measure => 8,
            Self::LearnOptics => 12,
        }
    }
}

/// A tag's pattern as fitted.
#[derive(Clone, Debug)]
pub(crate) struct PatternFit {
    /// Where it is, under the constraint on its shape.
    pub(crate) quad: Quad,
    /// What the pixels alone say.
    pub(crate) gaussian: CornerGaussian,
    pub(crate) optics: Optics,
    /// White less black, in greys.
    pub(crate) contrast: f32,
    /// The share of its pixels that agree with the model.
    pub(crate) visible: f32,
    /// How far it is bent from a flat square with clean edges, in tag coordinates.
    pub(crate) bend: f64,
}

impl PatternFit {
    /// Whether enough of it was seen, and finely enough, for its optics to be those of its spot.
    pub(crate) fn tells_optics(&self) -> bool {
        self.visible > TELLING_VISIBLE && self.quad.side() < TELLING_SIDE
    }

    /// Whether its blur is within what can be rendered. Under any more, its size may be out by a tenth.
    pub(crate) fn is_renderable(&self, grid: CellGrid) -> bool {
        grid.cell_widths(&self.quad.warp()).iter().all(|&width| width > MIN_SHARPNESS * self.optics.blur)
    }

    /// The Gaussian, allowing for what the pixels cannot reveal: a sliver of whatever hides the tag, blur that runs
    /// cells together, and curled paper.
    pub(crate) fn inflated(&self) -> CornerGaussian {
        let (side, blur) = (self.quad.side(), f64::from(self.optics.blur));
        let hidden = f64::from(FULLY_VISIBLE - self.visible).max(0.0) * blur.max(side / FitMode::Measure.max_side());
        let bend = (self.bend - FLAT_BEND).max(0.0);
        let [across, down] = self.quad.warp().spans();
        let smear = SMEAR * (blur / f64::from(across.min(down))).powi(3);
        self.gaussian.inflated(QuadSigmas {
            shift: OCCLUSION_SHIFT * hidden,
            corner: (OCCLUSION_CORNER * hidden).hypot(CURL_CORNER * bend * side / 2.0),
            scale: ((OCCLUSION_SIDE * hidden).hypot(CURL_SIDE * bend) / side).hypot(smear),
        })
    }
}

/// Fits `pattern` by iteratively reweighted Gauss-Newton, from a `start` within about a pixel. After each step,
/// `constrain` picks the likeliest quad that the tag could really have.
pub(crate) fn fit(
    picture: Picture,
    pattern: TagCells,
    start: Quad,
    optics: Optics,
    mode: FitMode,
    mut constrain: impl FnMut(&CornerGaussian) -> Option<Quad>,
) -> Option<PatternFit> {
    let bin = (start.side() / mode.max_side()).ceil().max(1.0);
    let (black, white) = ink_and_paper(picture, &start.warp(), pattern)?;
    let prior = if mode == FitMode::LearnOptics { Optics::default() } else { optics }.binned(bin as f32);
    let optics = optics.binned(bin as f32);
    let mut appearance = Appearance::expected(optics, black, white);
    let mut patch = Patch::cut(picture, &start.warp(), pattern, &appearance, bin as usize, mode)?;
    let mut quad = start;
    for round in 0.. {
        let mut equations = patch.compare(&quad.warp(), &appearance, TOLERANCES[round.min(TOLERANCES.len() - 1)])?;
        if mode == FitMode::LearnOptics {
            equations.variance += f64::from(MODEL_ERROR * appearance.shown_contrast()).powi(2);
        }
        let expected = Appearance::expected(prior, appearance.black, appearance.white);

        let prior_sigmas = appearance.prior_sigmas(mode, round < DOUBTING_ROUNDS && equations.visible < ALL_INLIERS);
        let step = SchurStep::new(&equations, &quad, expected.to_vector() - appearance.to_vector(), prior_sigmas, bin)?;
        let next = constrain(&step.gaussian).filter(|next| next.distance(&start) < MAX_DRIFT * start.side())?;
        let change = step.appearance_change(&(next.0 - quad.0));
        appearance = Appearance::from_vector(appearance.to_vector() + change);
        let optics_change = change.fixed_rows::<OPTICS_TERMS>(APPEARANCE_TERMS - OPTICS_TERMS).amax();
        let has_stopped = mode == FitMode::LearnOptics || next.distance(&quad) < CONVERGED_SHIFT * bin;
        let converged = has_stopped && optics_change < CONVERGED_OPTICS;
        quad = next;
        let weights_are_final = round + 1 >= TOLERANCES.len() || (round > 0 && equations.visible > ALL_INLIERS);
        if round + 1 >= mode.max_steps() || (converged && weights_are_final) {
            let optics = appearance.optics().binned(1.0 / bin as f32);
            let (contrast, visible) = (appearance.shown_contrast(), equations.visible);
            return Some(PatternFit {
                quad,
                gaussian: step.gaussian,
                optics,
                contrast,
                visible,
                bend: appearance.flaws.size().into(),
            });
        }
    }
    None
}

/// The greys of the tag's black and white, or `None` if it shows no such pattern.
fn ink_and_paper(picture: Picture, warp: &Warp, pattern: TagCells) -> Option<(f32, f32)> {
    let (mut blacks, mut whites) = (Vec::new(), Vec::new());
    for (at, is_white) in pattern.grid.middles().zip(pattern.whites()) {
        let greys = if is_white { &mut whites } else { &mut blacks };
        greys.extend(picture.sample(warp.map(at)));
    }
    let (black, white) = (quantile(&mut blacks, INK_QUANTILE), quantile(&mut whites, PAPER_QUANTILE));
    (white - black > MIN_CONTRAST).then_some((black, if white > SATURATED { CLIPPED_PAPER } else { white }))
}

/// One Gauss-Newton step. The appearance is eliminated by its Schur complement, which leaves a Gaussian over the
/// corners alone. Once those have been constrained, back-substitution gives the appearance.
struct SchurStep {
    gaussian: CornerGaussian,
    /// The change of appearance if the corners stay put, and how that varies as they move.
    with_corners_fixed: AppearanceVector,
    by_corners: SMatrix<f64, APPEARANCE_TERMS, 8>,
}

impl SchurStep {
    /// `to_prior` is the step from the present appearance to the mean of its prior.
    fn new(
        equations: &NormalEquations,
        quad: &Quad,
        to_prior: AppearanceVector,
        prior_sigmas: AppearanceVector,
        bin: f64,
    ) -> Option<Self> {
        let weight = 1.0 / (PIXELS_A_SAMPLE * equations.variance.max(1.0));
        let (normal, gradient) = (equations.normal * weight, equations.gradient * weight);
        let precision = prior_sigmas.map(|sigma| 1.0 / (sigma * sigma));
        let appearance_block = normal.fixed_view::<APPEARANCE_TERMS, APPEARANCE_TERMS>(WARP_TERMS, WARP_TERMS);
        let appearance_block = (appearance_block + SMatrix::from_diagonal(&precision)).cholesky()?;
        let to_warp = corner_jacobian(&quad.warp()).try_inverse()?;
        let corner_block = to_warp.tr_mul(&(normal.fixed_view::<WARP_TERMS, WARP_TERMS>(0, 0) * to_warp));
        let coupling = normal.fixed_view::<APPEARANCE_TERMS, WARP_TERMS>(WARP_TERMS, 0) * to_warp;

        let appearance_gradient =
            gradient.fixed_rows::<APPEARANCE_TERMS>(WARP_TERMS) + precision.component_mul(&to_prior);
        let with_corners_fixed = appearance_block.solve(&appearance_gradient);
        let by_corners = appearance_block.solve(&coupling);
        let damping = CornerMatrix::identity() / (STEP_SIGMA * bin).powi(2);
        let information = corner_block - coupling.tr_mul(&by_corners) + damping;
        let corner_gradient =
            to_warp.tr_mul(&gradient.fixed_rows::<WARP_TERMS>(0)) - coupling.tr_mul(&with_corners_fixed);
        let quad = Quad(quad.0 + information.cholesky()?.solve(&corner_gradient));
        Some(Self { gaussian: CornerGaussian { quad, information }, with_corners_fixed, by_corners })
    }

    fn appearance_change(&self, moved: &CornerVector) -> AppearanceVector {
        self.with_corners_fixed - self.by_corners * moved
    }
}

/// How each term of the [`warp_basis`] moves the corners in the picture.
fn corner_jacobian(warp: &Warp) -> CornerMatrix {
    /// Of the central difference, in tag coordinates. It is long, since a warp has only single precision.
    const STEP: f32 = 0.05;
    CornerMatrix::from_fn(|coordinate, term| {
        let [x, y] = TAG_CORNERS[coordinate / 2];
        let [right, down] = warp_basis([x, y])[term];
        let moved = |by: f32| warp.map([x + by * right, y + by * down])[coordinate % 2];
        f64::from((moved(STEP) - moved(-STEP)) / (2.0 * STEP))
    })
}
