//! A bundle adjustment of the camera and the anchors' true places, from the anchors' corners.
//!
//! How well the anchors were laid and how sharp their corners are is not known beforehand. Both are estimated from the
//! fit itself (MacKay's evidence updates), so a printed board is trusted and anchors laid by eye are not.

use tabletop::{Degrees, Inches, Outline, Point, Pose};

use super::parameters::{self, CameraParameters};
use crate::least_squares::{Fit, solve, sum_of_squares};
use crate::{Anchor, Pixel, Table, Tag};

/// The index of the log of the anchors' printed size over their stated size.
pub(super) const SCALE: usize = parameters::COUNT;
/// The index of the edge bias: how many pixels each edge appears inside its true place, as blur spreads white.
const EDGE_BIAS: usize = SCALE + 1;
/// From this index on, each anchor's x, y and heading, as steps from what is stated.
const ANCHORS: usize = EDGE_BIAS + 1;

/// The standard deviation of a corner's coordinates until the fit tells, in pixels.
const FIRST_NOISE: f64 = 0.5;
/// No corner is trusted to better than this many pixels.
const MIN_NOISE: f64 = 0.04;
/// The prior standard deviation of the edge bias, in pixels. A wider one is harder to tell from the print's scale.
const EDGE_BIAS_SIGMA: f64 = 0.15;
/// The standard deviation of the x and y of an anchor that is laid by hand, as a share of the anchors' span.
const PLACE_SIGMA: f64 = 0.0028;
/// That of its heading until the fit tells, and of the log of the print's scale, which allows for "fit to page".
const FIRST_HEADING_SIGMA: Degrees = Degrees(2.0);
const PRINT_SCALE_SIGMA: f64 = 0.05;
/// How often the noise alone, and the noise with the priors, is estimated and the fit made again.
const NOISE_ROUNDS: usize = 2;
const PRIOR_ROUNDS: usize = 4;
/// When a prior's width is estimated from the fit, its usual value counts as this many measurements. More steadies
/// the estimate from few anchors, but trusts a printed board less.
const PRIOR_WEIGHT: f64 = 0.25;
/// The usual standard deviations of an anchor's heading, and of the log of a calibrated focal length after refocusing.
const USUAL_HEADING_SIGMA: Degrees = Degrees(1.0);
const USUAL_REFOCUS_SIGMA: f64 = 0.005;
/// An anchor is an outlier this many standard deviations from its stated place, each of at least this many inches.
/// Fewer would drop anchors that were laid by eye.
const OUTLIER_SIGMAS: f64 = 4.0;
const MIN_OUTLIER_SIGMA: f64 = 0.12;
/// So is one whose corners miss, in RMS, by this many pixels and this share of its diagonal: it is not lying flat.
const MAX_CORNER_RMS: f64 = 0.6;
const MAX_CORNER_RMS_SHARE: f64 = 0.012;

/// The prior standard deviations of the anchors.
struct AnchorSigmas {
    /// Of the logarithm of their printed size.
    log_scale: f64,
    /// Of each one's x and y, in inches.
    place: f64,
    /// Of each one's heading, in radians.
    heading: f64,
}

/// An anchor and the corners of a tag with its id.
#[derive(Clone, Copy)]
pub(super) struct AnchorObservation {
    pub(super) anchor: Anchor,
    pub(super) corners: [Pixel; 4],
}

impl AnchorObservation {
    /// `None` if `tag` is no anchor of `table`.
    pub(super) fn of(tag: &Tag, table: &Table) -> Option<Self> {
        Some(Self { anchor: *table.anchor(tag.id)?, corners: tag.corners })
    }
}

pub(super) struct Adjustment {
    pub(super) model: CameraParameters,
    pub(super) observations: Vec<AnchorObservation>,
    pub(super) fit: Fit,
    prior_sigmas: Vec<f64>,
}

/// The distance between the two anchors that are furthest apart.
pub(super) fn span(observations: &[AnchorObservation]) -> Inches {
    let pairs =
        observations.iter().flat_map(|a| observations.iter().map(|b| a.anchor.pose.at.distance(b.anchor.pose.at)));
    pairs.fold(Inches::ZERO, Inches::max)
}

pub(super) fn middle(observations: &[AnchorObservation]) -> Point {
    Outline(observations.iter().map(|observation| observation.anchor.pose.at).collect()).centre()
}

impl Adjustment {
    /// A first fit, for anchors that were laid by hand at their stated places.
    pub(super) fn of_stated(model: CameraParameters, observations: Vec<AnchorObservation>) -> Option<Self> {
        let place = place_sigma(&observations);
        let sigmas = AnchorSigmas { log_scale: PRINT_SCALE_SIGMA, place, heading: FIRST_HEADING_SIGMA.radians() };
        Self::new(model, observations, sigmas)
    }

    /// A first fit, for anchors whose stated places are only guesses. Their size sets the scale.
    pub(super) fn of_unknown(model: CameraParameters, observations: Vec<AnchorObservation>) -> Option<Self> {
        // The scale is as good as fixed, and the poses as good as free.
        let sigmas = AnchorSigmas { log_scale: 1e-5, place: 2.0 * span(&observations).0, heading: 3.0 };
        Self::new(model, observations, sigmas)
    }

    fn new(
        model: CameraParameters,
        observations: Vec<AnchorObservation>,
        AnchorSigmas { log_scale, place, heading }: AnchorSigmas,
    ) -> Option<Self> {
        let mut prior_sigmas = model.prior_sigmas(model.lens_sigmas());
        prior_sigmas.extend([log_scale, EDGE_BIAS_SIGMA]);
        prior_sigmas.extend([place, place, heading].repeat(observations.len()));
        let start = vec![0.0; prior_sigmas.len()];
        let fit = solve(|values| residuals(&model, &observations, values), FIRST_NOISE, &prior_sigmas, start)?;
        Some(Self { model, observations, fit, prior_sigmas })
    }

    /// Refits until the corners' noise agrees with the fit.
    pub(super) fn with_learned_noise(self) -> Option<Self> {
        (0..NOISE_ROUNDS).try_fold(self, |adjustment, _| adjustment.refitted())
    }

    /// Refits until the noise, and the priors on the anchors' poses and the lens's refocusing, all agree with the fit.
    pub(super) fn with_learned_priors(mut self) -> Option<Self> {
        let anchors = (ANCHORS..self.prior_sigmas.len()).step_by(3);
        let places: Vec<usize> = anchors.clone().flat_map(|x| [x, x + 1]).collect();
        let headings: Vec<usize> = anchors.map(|x| x + 2).collect();
        for _ in 0..PRIOR_ROUNDS {
            self.learn_sigma(&places, place_sigma(&self.observations));
            self.learn_sigma(&headings, USUAL_HEADING_SIGMA.radians());
            if self.model.calibrated {
                self.learn_sigma(&[parameters::LOG_FOCAL], USUAL_REFOCUS_SIGMA);
            }
            self = self.refitted()?;
        }
        Some(self)
    }

    /// One evidence update of the prior that the parameters of `group` share.
    fn learn_sigma(&mut self, group: &[usize], usual: f64) {
        let squares: f64 = group.iter().map(|&i| self.fit.values[i].powi(2)).sum();
        let determined: f64 = group.iter().map(|&i| self.fit.determined(i, self.prior_sigmas[i])).sum();
        let sigma = ((squares + PRIOR_WEIGHT * usual * usual) / (determined + PRIOR_WEIGHT)).sqrt();
        group.iter().for_each(|&i| self.prior_sigmas[i] = sigma);
    }

    fn refitted(self) -> Option<Self> {
        let determined: f64 =
            self.prior_sigmas.iter().enumerate().map(|(i, &sigma)| self.fit.determined(i, sigma)).sum();
        let degrees_of_freedom = (self.fit.residuals.len() as f64 - determined).max(1.0);
        let noise = (sum_of_squares(&self.fit.residuals) / degrees_of_freedom).sqrt().hypot(MIN_NOISE);
        let residuals = |values: &[f64]| residuals(&self.model, &self.observations, values);
        let fit = solve(residuals, noise, &self.prior_sigmas, self.fit.values)?;
        Some(Self { fit, ..self })
    }

    /// The anchors where the fit puts them, at their stated sizes.
    pub(super) fn anchors(&self) -> impl Iterator<Item = Anchor> {
        let steps = self.fit.values[ANCHORS..].as_chunks().0;
        self.observations.iter().zip(steps).map(|(observation, step)| stepped(observation.anchor, step))
    }

    /// The root mean square distance of the corners from where the fit puts them, in pixels.
    pub(super) fn rms(&self) -> f64 {
        (2.0 * sum_of_squares(&self.fit.residuals) / self.fit.residuals.len() as f64).sqrt()
    }

    /// Up to a constant. Of two fits with learned priors, the one for which this is lower is the more probable.
    pub(super) fn negative_log_evidence(&self) -> f64 {
        let Some(root) = self.fit.covariance.clone().cholesky() else { return f64::INFINITY };
        let prior_volume: f64 = self.prior_sigmas.iter().map(|sigma| sigma.ln()).sum();
        self.fit.residuals.len() as f64 * self.rms().hypot(MIN_NOISE).ln() + prior_volume - root.ln_determinant() / 2.0
    }

    /// How badly the worst anchor disagrees with its stated place or with a flat square. Above 1 it is an outlier.
    pub(super) fn worst_misfit(&self) -> f64 {
        let tolerance = OUTLIER_SIGMAS * place_sigma(&self.observations).max(MIN_OUTLIER_SIGMA);
        let of_places = self
            .anchors()
            .zip(&self.observations)
            .map(|(now, observation)| now.pose.at.distance(observation.anchor.pose.at).0 / tolerance);
        let of_corners = self.fit.residuals.chunks(8).zip(&self.observations).map(|(residuals, observation)| {
            let diagonal = observation.corners[0].distance(observation.corners[2]);
            (sum_of_squares(residuals) / 4.0).sqrt() / (MAX_CORNER_RMS + MAX_CORNER_RMS_SHARE * diagonal)
        });
        of_places.chain(of_corners).fold(0.0, f64::max)
    }
}

/// The standard deviation of an anchor's x and y when it is laid by hand, in inches.
fn place_sigma(observations: &[AnchorObservation]) -> f64 {
    PLACE_SIGMA * span(observations).0
}

fn stepped(anchor: Anchor, &[x, y, turn]: &[f64; 3]) -> Anchor {
    let Pose { at, heading } = anchor.pose;
    let at = Point::new(at.x.0 + x, at.y.0 + y, 0.0);
    Anchor { pose: Pose { at, heading: heading + Degrees::from_radians(turn) }, ..anchor }
}

fn residuals(model: &CameraParameters, observations: &[AnchorObservation], values: &[f64]) -> Vec<f64> {
    let (camera, scale) = (model.camera(values), values[SCALE].exp());
    let mut residuals = Vec::with_capacity(8 * observations.len());
    for (observation, step) in observations.iter().zip(values[ANCHORS..].as_chunks().0) {
        let anchor = Anchor { size: observation.anchor.size * scale, ..stepped(observation.anchor, step) };
        for (index, corner) in anchor.corners().into_iter().enumerate() {
            let (expected, seen) = (parameters::project(&camera, corner), observation.corners[index]);
            let [x, y] = inward(&observation.corners, index);
            residuals
                .extend([expected.x + x * values[EDGE_BIAS] - seen.x, expected.y + y * values[EDGE_BIAS] - seen.y]);
        }
    }
    residuals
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
