//! Measures a tag by fitting a picture of it to all of its pixels.
//!
//! The model blurs the printed pattern in linear light, bends it by a tone curve and sharpens it, as a camera does.
//! Corners alone come out half a pixel too far in, which is inches of height; this is good to a few hundredths.

mod lanes;
mod look;
mod optics;
mod patch;
mod quad;
mod render;
mod stance;

use nalgebra::SMatrix;

use self::look::{Look, TERMS, Terms};
pub(crate) use self::optics::{Optics, blurred_step};
use self::patch::{Equations, Patch};
pub(crate) use self::quad::{Corners, Evidence, FACE, Information, Quad, Warp};
use self::render::distortions;
pub(crate) use self::stance::{Estimate, Stance, USUAL_TILT, Z, project};
use crate::cells::TagCells;
use crate::grey::Picture;
use crate::statistics::quantile;

/// The share of the contrast by which a neighbourhood may differ from the model, step by step.
const TOLERANCES: [f32; 4] = [0.28, 0.18, 0.12, 0.09];
/// Neighbouring pixels share their noise, so this many count as one.
const PIXELS_A_SAMPLE: f64 = 3.0;
/// Corners that move less than this in a step, in pixels, have settled.
const SETTLED: f64 = 0.03;
/// The blur, as a share of a tag's narrow side, at which its size is unsure by a pixel. Less blur is far less harm.
const SMEARED: f32 = 0.095;

/// How hard to work on a fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Trust the optics, and bin a large tag.
    Measure,
    /// Let the optics vary freely, and keep the pixels as they are unless the tag is huge.
    Learn,
}

/// A tag as fitted.
#[derive(Clone, Debug)]
pub(crate) struct Fit {
    /// Where it is, with its shape held to what was allowed.
    pub(crate) quad: Quad,
    /// What the pixels alone say.
    pub(crate) evidence: Evidence,
    pub(crate) optics: Optics,
    /// White less black, in greys.
    pub(crate) contrast: f32,
    /// The share of its pixels that agree with the model.
    pub(crate) visible: f32,
}

impl Fit {
    /// The evidence, allowing for an unnoticed sliver of whatever hides the tag, and for blur that runs cells together.
    pub(crate) fn doubted(&self) -> Evidence {
        let hidden = f64::from(0.99 - self.visible).max(0.0)
            * (self.quad.side() / 25.0).max(f64::from(self.optics.blur) / 0.7).max(1.0);
        let [across, down] = self.quad.warp().spans();
        let smear = f64::from(self.optics.blur / across.min(down) / SMEARED).powi(4);
        self.evidence.doubted(0.2 * hidden, 0.1 * hidden, (0.2 * hidden).hypot(smear) / self.quad.side())
    }
}

/// Fits `pattern` from a `start` within about a pixel. After each step `allowed` picks the likeliest possible shape.
pub(crate) fn fit(
    picture: Picture,
    pattern: TagCells,
    start: Quad,
    optics: Optics,
    effort: Effort,
    mut allowed: impl FnMut(&Evidence) -> Option<Quad>,
) -> Option<Fit> {
    let (longest_side, steps) = if effort == Effort::Learn { (160.0, 12) } else { (64.0, 8) };
    let bin = (start.side() / longest_side).ceil().max(1.0);
    let (black, white) = levels(picture, &start.warp(), pattern)?;
    let optics = optics.binned(bin as f32);
    let mut look = Look::expected(optics, black, white);
    let mut patch = Patch::cut(picture, &start.warp(), pattern, &look, bin as usize, effort == Effort::Learn)?;
    let latitude = Look::latitude(effort == Effort::Learn);
    let mut quad = start;
    for round in 0.. {
        let equations = patch.compare(&quad.warp(), &look, TOLERANCES[round.min(TOLERANCES.len() - 1)])?;
        let pull = Look::expected(optics, look.black, look.white).to_vector() - look.to_vector();
        let step = Step::new(&equations, &quad, pull, latitude, bin)?;
        let next = allowed(&step.evidence).filter(|next| next.distance(&start) < 0.2 * start.side())?;
        let change = step.look_change(&(next.0 - quad.0));
        look = Look::from_vector(look.to_vector() + change);
        let settled = next.distance(&quad) < SETTLED * bin && change.fixed_rows::<6>(TERMS - 6).amax() < 0.06;
        quad = next;
        // A tag that agrees everywhere would lose nothing to a stricter tolerance.
        let is_weighed = round + 1 >= TOLERANCES.len() || (round > 0 && equations.visible > 0.97);
        if round + 1 >= steps || (settled && is_weighed) {
            let optics = look.optics().binned(1.0 / bin as f32);
            return Some(Fit {
                quad,
                evidence: step.evidence,
                optics,
                contrast: look.contrast(),
                visible: equations.visible,
            });
        }
    }
    None
}

/// The greys of the tag's ink and paper, or `None` if it shows no such pattern.
fn levels(picture: Picture, warp: &Warp, pattern: TagCells) -> Option<(f32, f32)> {
    let (grid, mut greys) = (pattern.grid, [Vec::new(), Vec::new()]);
    for (index, white) in pattern.whites().enumerate() {
        let at = [index % grid.side(), index / grid.side()].map(|index| grid.middle(index as f32));
        greys[usize::from(white)].extend(picture.sample(warp.map(at)));
    }
    let (black, white) = (quantile(&mut greys[0], 0.4), quantile(&mut greys[1], 0.6));
    (white - black > 6.0).then_some((black, white))
}

/// One Gauss-Newton step, with the look eliminated so that the corners can be constrained first.
struct Step {
    evidence: Evidence,
    /// The change of look if the corners stay put, and how that varies as they move.
    at_rest: Terms,
    by_corners: SMatrix<f64, TERMS, 8>,
}

impl Step {
    fn new(equations: &Equations, quad: &Quad, pull: Terms, latitude: Terms, bin: f64) -> Option<Self> {
        let weight = 1.0 / (PIXELS_A_SAMPLE * equations.variance.max(1.0));
        let (normal, gradient) = (equations.normal * weight, equations.gradient * weight);
        let stiffness = latitude.map(|sigma| 1.0 / (sigma * sigma));
        let look = (normal.fixed_view::<TERMS, TERMS>(8, 8) + SMatrix::from_diagonal(&stiffness)).cholesky()?;
        let to_face = corner_motions(&quad.warp()).try_inverse()?;
        let coupling = normal.fixed_view::<TERMS, 8>(8, 0) * to_face;
        let at_rest = look.solve(&(gradient.fixed_rows::<TERMS>(8) + stiffness.component_mul(&pull)));
        let by_corners = look.solve(&coupling);
        let damping = Information::identity() / (2.0 * bin).powi(2);
        let information =
            to_face.tr_mul(&(normal.fixed_view::<8, 8>(0, 0) * to_face)) - coupling.tr_mul(&by_corners) + damping;
        let push = to_face.tr_mul(&gradient.fixed_rows::<8>(0)) - coupling.tr_mul(&at_rest);
        let quad = Quad(quad.0 + information.cholesky()?.solve(&push));
        Some(Self { evidence: Evidence { quad, information }, at_rest, by_corners })
    }

    fn look_change(&self, moved: &Corners) -> Terms {
        self.at_rest - self.by_corners * moved
    }
}

/// How each distortion of the face moves the corners in the picture.
fn corner_motions(warp: &Warp) -> Information {
    const NUDGE: f32 = 0.05;
    Information::from_fn(|coordinate, distortion| {
        let [x, y] = FACE[coordinate / 2];
        let [right, down] = distortions([x, y])[distortion];
        let moved = |by: f32| warp.map([x + by * right, y + by * down])[coordinate % 2];
        f64::from((moved(NUDGE) - moved(-NUDGE)) / (2.0 * NUDGE))
    })
}
