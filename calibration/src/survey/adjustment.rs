//! Fits the camera and the anchors' true places together.
//!
//! How well the anchors were laid and how sharp their corners are is not known beforehand. Both are estimated from the
//! fit itself (MacKay's evidence updates), so a printed board is trusted and anchors laid by eye are not.

use std::ops::Range;

use tabletop::{Degrees, Inches, Outline, Point, Pose};

use super::rig::{self, Rig};
use crate::least_squares::{Fit, Prior, solve, sum_of_squares};
use crate::{Anchor, Pixel};

/// The log of the anchors' printed size over their stated size.
pub(super) const SCALE: usize = rig::PARAMETERS;
/// How many pixels each edge appears inside its true place, as white swells in a blurred picture.
const SWELL: usize = SCALE + 1;
/// From here on, each anchor's x, y and heading, as steps from what is stated.
const ANCHORS: usize = SWELL + 1;

/// The standard deviation of a corner's coordinates until the fit tells, in pixels.
const FIRST_NOISE: f64 = 0.5;
/// No corner is trusted to better than this many pixels.
const LEAST_NOISE: f64 = 0.04;
/// The weight of a usual value against the evidence, in measurements.
const HABIT: f64 = 0.25;

/// An anchor and the corners of a tag with its id.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub(super) anchor: Anchor,
    pub(super) corners: [Pixel; 4],
}

pub(super) struct Adjustment {
    pub(super) rig: Rig,
    pub(super) sights: Vec<Sight>,
    pub(super) fit: Fit,
    priors: Vec<Prior>,
}

/// The distance between the two anchors that are furthest apart.
pub(super) fn span(sights: &[Sight]) -> Inches {
    let pairs = sights.iter().flat_map(|a| sights.iter().map(|b| a.anchor.pose.at.distance(b.anchor.pose.at)));
    pairs.fold(Inches::ZERO, Inches::max)
}

pub(super) fn middle(sights: &[Sight]) -> Point {
    Outline(sights.iter().map(|sight| sight.anchor.pose.at).collect()).centre()
}

impl Adjustment {
    /// A first fit, for anchors that were laid by hand at their stated places.
    pub(super) fn of_stated(rig: Rig, sights: Vec<Sight>) -> Option<Self> {
        let laid = [usual_slip(&sights), usual_slip(&sights), Degrees(2.0).radians()];
        Self::new(rig, sights, 0.05, laid)
    }

    /// A first fit, for anchors whose stated places are only guesses. Their size sets the scale.
    pub(super) fn of_unknown(rig: Rig, sights: Vec<Sight>) -> Option<Self> {
        let anywhere = 2.0 * span(&sights).0;
        Self::new(rig, sights, 1e-5, [anywhere, anywhere, 3.0])
    }

    fn new(rig: Rig, sights: Vec<Sight>, scale: f64, laid: [f64; 3]) -> Option<Self> {
        let mut priors = rig.priors();
        priors.extend([scale, 0.15].into_iter().chain(sights.iter().flat_map(|_| laid)).map(Prior::within));
        let fit = solve(|values| residuals(&rig, &sights, values), FIRST_NOISE, &priors, vec![0.0; priors.len()])?;
        Some(Self { rig, sights, fit, priors })
    }

    /// Refits until the corners' noise agrees with the fit.
    pub(super) fn with_learned_noise(self) -> Option<Self> {
        (0..2).try_fold(self, |adjustment, _| adjustment.refitted())
    }

    /// Refits until the noise, the anchors' slips and the lens's refocusing all agree with the fit.
    pub(super) fn with_learned_trust(mut self) -> Option<Self> {
        let (slip, end) = (usual_slip(&self.sights), self.priors.len());
        let of_each_anchor = |part: Range<usize>| (ANCHORS..end).filter(move |i| part.contains(&((i - ANCHORS) % 3)));
        for _ in 0..4 {
            self.learn(&of_each_anchor(0..2).collect::<Vec<_>>(), slip);
            self.learn(&of_each_anchor(2..3).collect::<Vec<_>>(), Degrees(1.0).radians());
            if self.rig.calibrated {
                self.learn(&[rig::ZOOM], 0.005);
            }
            self = self.refitted()?;
        }
        Some(self)
    }

    fn learn(&mut self, group: &[usize], usual: f64) {
        let squares: f64 = group.iter().map(|&i| self.fit.values[i].powi(2)).sum();
        let determined: f64 = group.iter().map(|&i| self.fit.determined(i, self.priors[i])).sum();
        let sigma = ((squares + HABIT * usual * usual) / (determined + HABIT)).sqrt();
        group.iter().for_each(|&i| self.priors[i].sigma = sigma);
    }

    fn refitted(self) -> Option<Self> {
        let spent: f64 = self.priors.iter().enumerate().map(|(i, &prior)| self.fit.determined(i, prior)).sum();
        let spare = (self.fit.residuals.len() as f64 - spent).max(1.0);
        let noise = (sum_of_squares(&self.fit.residuals) / spare).sqrt().hypot(LEAST_NOISE);
        let fit = solve(|values| residuals(&self.rig, &self.sights, values), noise, &self.priors, self.fit.values)?;
        Some(Self { fit, ..self })
    }

    /// The anchors where the fit puts them, at their stated sizes.
    pub(super) fn anchors(&self) -> impl Iterator<Item = Anchor> {
        self.sights.iter().zip(self.fit.values[ANCHORS..].chunks(3)).map(|(sight, step)| stepped(sight.anchor, step))
    }

    /// The root mean square distance of the corners from where the fit puts them, in pixels.
    pub(super) fn rms(&self) -> f64 {
        (2.0 * sum_of_squares(&self.fit.residuals) / self.fit.residuals.len() as f64).sqrt()
    }

    /// The negative log evidence, less a constant. Of two fits with learned trust, the lower is the more probable.
    pub(super) fn misfit(&self) -> f64 {
        let Some(root) = self.fit.covariance.clone().cholesky() else { return f64::INFINITY };
        let allowed: f64 = self.priors.iter().map(|prior| prior.sigma.ln()).sum();
        self.fit.residuals.len() as f64 * self.rms().hypot(LEAST_NOISE).ln() + allowed - root.ln_determinant() / 2.0
    }

    /// How badly the worst anchor disagrees with its stated place or with a flat square. Up to 1 is ordinary.
    pub(super) fn strain(&self) -> f64 {
        let tolerance = 4.0 * usual_slip(&self.sights).max(0.12);
        let slips = self
            .anchors()
            .zip(&self.sights)
            .map(|(now, sight)| now.pose.at.distance(sight.anchor.pose.at).0 / tolerance);
        let misfits = self.fit.residuals.chunks(8).zip(&self.sights).map(|(misses, sight)| {
            let diagonal = sight.corners[0].distance(sight.corners[2]);
            (sum_of_squares(misses) / 4.0).sqrt() / (0.6 + 0.012 * diagonal)
        });
        slips.chain(misfits).fold(0.0, f64::max)
    }
}

/// The standard deviation of an anchor's x and y when it is laid by hand, in inches.
fn usual_slip(sights: &[Sight]) -> f64 {
    0.0028 * span(sights).0
}

fn stepped(anchor: Anchor, step: &[f64]) -> Anchor {
    let Pose { at, heading } = anchor.pose;
    let at = Point::new(at.x.0 + step[0], at.y.0 + step[1], 0.0);
    Anchor { pose: Pose { at, heading: heading + Degrees::from_radians(step[2]) }, ..anchor }
}

fn residuals(rig: &Rig, sights: &[Sight], values: &[f64]) -> Vec<f64> {
    let (camera, scale) = (rig.camera(values), values[SCALE].exp());
    let mut misses = Vec::with_capacity(8 * sights.len());
    for (sight, step) in sights.iter().zip(values[ANCHORS..].chunks(3)) {
        let anchor = Anchor { size: sight.anchor.size * scale, ..stepped(sight.anchor, step) };
        for (index, corner) in anchor.corners().into_iter().enumerate() {
            let (expected, seen) = (rig::project(&camera, corner), sight.corners[index]);
            let [x, y] = inward(&sight.corners, index);
            misses.extend([expected.x + x * values[SWELL] - seen.x, expected.y + y * values[SWELL] - seen.y]);
        }
    }
    misses
}

/// How a corner moves when both its sides move a pixel inwards.
fn inward(corners: &[Pixel; 4], index: usize) -> [f64; 2] {
    let along = |other: usize| {
        let (from, to) = (corners[index], corners[(index + other) % 4]);
        let length = from.distance(to);
        [(to.x - from.x) / length, (to.y - from.y) / length]
    };
    let (a, b) = (along(1), along(3));
    let sine = (a[0] * b[1] - a[1] * b[0]).abs();
    [(a[0] + b[0]) / sine, (a[1] + b[1]) / sine]
}
