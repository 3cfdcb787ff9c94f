//! Bundle adjustment: fits the cameras, the print, and the pose and paper of every tag together, by Gauss-Newton.
//!
//! Nothing that was printed or typed is taken on trust. It enters as a prior, whose width the pictures choose:
//!
//! - [`spreads`]: how far anchors lie from their stated places, and how tilted and curled the paper is.
//! - [`hypotheses`]: whether the [lens](lens_priors) and the [print] are as stated, and what [level] the pieces stand on.
//!
//! Each round eliminates every [tag](tag_block), solves for the [cameras](camera_model) and what the tags share, and
//! then learns those widths again.

mod camera_model;
mod hypotheses;
mod lens_priors;
mod level;
mod print;
mod solution;
mod spreads;
mod tag_block;

use nalgebra::{DVector, SVector};
use tabletop::Inches;

pub(crate) use self::camera_model::CameraModel;
use self::camera_model::{BARREL, CENTRE, CameraParameters, LOG_FOCAL, LinearisedCamera, MOUSTACHE, ROTATION};
use self::hypotheses::{Beliefs, Doubt, Hypothesis, NormalEquations, Posterior};
use self::level::{ANYWHERE, LEVEL, Level, LevelHeight, Sample};
pub use self::print::Print;
pub(crate) use self::print::Sheet;
pub(crate) use self::solution::Solution;
use self::spreads::{Spreads, Term};
use self::tag_block::{Coupling, TERMS, TagSolution};
pub(crate) use self::tag_block::{Place, TagBlock};
use crate::tag_pose::HEIGHT;
use crate::{Height, Table};

/// How many parameters the tags share: those of the print, and the level. Each camera's follow them.
const SHARED: usize = LEVEL + 1;

/// The most rounds before the level is looked for, and in all.
const MAX_ROUGH_ROUNDS: usize = 12;
const MAX_ROUNDS: usize = 36;
/// Hypotheses are not chosen again in this many of the last rounds.
const FROZEN_ROUNDS: usize = 6;
/// A fit has settled when no parameter moves by so many of its standard deviations, and the logarithm of no spread by a
/// third of that. The level is looked for after a rough fit. Less costs rounds.
const ROUGHLY_SETTLED: f64 = 1.0;
const SETTLED: f64 = 0.25;
/// The longest step of a camera's rotation, focal length, principal point and distortion, each in its own unit, within
/// which the problem is nearly linear.
const MAX_STEPS: [(usize, f64); 8] = [
    (ROTATION, 0.2),
    (ROTATION + 1, 0.2),
    (ROTATION + 2, 0.2),
    (LOG_FOCAL, 0.25),
    (CENTRE, 0.1),
    (CENTRE + 1, 0.1),
    (BARREL, 0.12),
    (MOUSTACHE, 0.1),
];
/// The same for the level, as a share of the camera's height. A longer step is taken, but nothing is learned from it.
const MAX_LINEAR_RISE: f64 = 0.015;

/// What the priors of all the tags depend on.
#[derive(Clone, Debug)]
struct Shared {
    print: Print,
    level: LevelHeight,
    spreads: Spreads,
    table_diagonal: Inches,
}

impl Shared {
    fn values(&self) -> SVector<f64, SHARED> {
        self.print.parameters.push(self.level.parameter)
    }
}

/// The problem, and the present estimate of its answer.
#[derive(Clone)]
pub(crate) struct Bundle<'a> {
    table: &'a Table,
    cameras: Vec<LinearisedCamera>,
    pub(crate) tags: Vec<TagBlock>,
    shared: Shared,
    /// Its first doubts are one for each camera.
    beliefs: Beliefs,
    level: Option<Level>,
    /// Whether it has yet to settle roughly, and so has only some of its doubts.
    is_rough: bool,
}

/// The whole problem, linearised, with each tag eliminated. A tag that a camera cannot see takes no part.
struct Reduced {
    equations: NormalEquations,
    tags: Vec<Option<(TagSolution, Coupling)>>,
}

impl<'a> Bundle<'a> {
    pub(crate) fn new(table: &'a Table, cameras: Vec<CameraModel>, tags: Vec<TagBlock>) -> Self {
        let level = LevelHeight::new(0.0, cameras.iter().map(|model| model.camera.position().z.0).fold(1.0, f64::max));
        let table_diagonal = table.diagonal();
        let shared = Shared { print: Print::stated(table), level, spreads: Spreads::default(), table_diagonal };
        let mut beliefs = Beliefs { usual: Print::usual().chain([ANYWHERE]).collect(), doubts: Vec::new() };
        for (index, model) in cameras.iter().enumerate() {
            beliefs.usual.extend(lens_priors::usual(model, first_parameter(index)));
            beliefs.doubts.push(lens_priors::doubt(model, first_parameter(index)));
        }
        beliefs.doubts.push(Print::slip_doubt());
        let cameras = cameras.into_iter().map(LinearisedCamera::new).collect();
        let mut bundle = Self { table, cameras, tags, shared, beliefs, level: None, is_rough: true };
        bundle.discount_misplaced();
        bundle
    }

    /// Takes every lens to be usual, for a problem with too little in it to say otherwise.
    pub(crate) fn without_doubts(mut self) -> Self {
        self.beliefs.doubts.iter_mut().for_each(|doubt| *doubt = Doubt::new(vec![Hypothesis::new(1.0, [])]));
        self
    }

    /// Starts with little weight on any tag that is much further from its place than most are.
    fn discount_misplaced(&mut self) {
        let offset = |tag: &TagBlock| Some(tag.place.at()?.distance(tag.pose().at()).0 / self.shared.table_diagonal.0);
        let mut offsets: Vec<f64> = self.tags.iter().filter_map(offset).collect();
        offsets.sort_by(f64::total_cmp);
        let usual =
            offsets.get(offsets.len() / 2).map_or(0.0, |&median| median).max(self.shared.spreads.of(Term::StatedPlace));
        for tag in &mut self.tags {
            if let Some(offset) = offset(tag) {
                tag.weights[0] = spreads::student_weight((offset / usual).powi(2), 2.0).powi(2).min(1.0);
            }
        }
    }

    /// Fits everything. Pieces may stand on the table or on `surfaces`. `None` if the problem is singular or diverges.
    pub(crate) fn solve(&mut self, surfaces: &[Inches]) -> Option<Solution> {
        let mut round = 0;
        loop {
            round += 1;
            let (reduced, values) = (self.reduce(), self.values());
            let posterior = if round + FROZEN_ROUNDS <= MAX_ROUNDS {
                self.beliefs.choose(&reduced.equations, &values)?
            } else {
                self.beliefs.posterior(&reduced.equations, &values)?
            };
            let is_linear = self.step(&reduced, &posterior.step);
            let sigmas = posterior.covariance.diagonal().map(f64::sqrt);
            let mut change = posterior.step.component_div(&sigmas).amax();
            if is_linear {
                change = change.max(self.learn(&reduced, &posterior));
            }
            if self.is_rough {
                if change < ROUGHLY_SETTLED || round == MAX_ROUGH_ROUNDS {
                    self.doubt_sizes(&reduced, surfaces);
                }
                continue;
            }
            if change < SETTLED || round == MAX_ROUNDS {
                let rival_covariance = self.beliefs.rival_covariance(&posterior, &values);
                let is_above = self.cameras.iter().all(|camera| camera.model.camera.position().z.0 > 0.0);
                return is_above.then(|| Solution::new(self, posterior.covariance, rival_covariance));
            }
        }
    }

    /// Whether a camera's lens file has turned out to be up to date, and whether it is of no use at all.
    pub(crate) fn is_lens_file_good(&self, camera: usize) -> bool {
        lens_priors::is_of_good_file(self.beliefs.prior(first_parameter(camera) + LOG_FOCAL))
    }

    pub(crate) fn is_lens_file_wrong(&self, camera: usize) -> bool {
        lens_priors::is_of_wrong_file(self.beliefs.prior(first_parameter(camera) + LOG_FOCAL))
    }

    /// The same problem with another `model` of one camera.
    pub(crate) fn with_camera(&self, camera: usize, model: CameraModel) -> Self {
        let (mut other, first) = (self.clone(), first_parameter(camera));
        other.beliefs.usual.splice(first..first_parameter(camera + 1), lens_priors::usual(&model, first));
        other.beliefs.doubts[camera] = lens_priors::doubt(&model, first);
        other.cameras[camera] = LinearisedCamera::new(model);
        other
    }

    /// Fits under the present spreads and weights, and returns the logarithm of the marginal likelihood. Problems that
    /// differ only in a camera's model can be compared by it.
    pub(crate) fn log_evidence(&mut self) -> Option<f64> {
        for _ in 0..MAX_ROUGH_ROUNDS {
            let (reduced, values) = (self.reduce(), self.values());
            let posterior = self.beliefs.choose(&reduced.equations, &values)?;
            self.step(&reduced, &posterior.step);
            if posterior.step.component_div(&posterior.covariance.diagonal().map(f64::sqrt)).amax() < ROUGHLY_SETTLED {
                return reduced.tags.iter().all(Option::is_some).then_some(posterior.log_evidence);
            }
        }
        None
    }

    /// The present value of each parameter.
    fn values(&self) -> Vec<f64> {
        let cameras = self.cameras.iter().flat_map(|camera| camera.model.parameters.iter().copied());
        self.shared.values().iter().copied().chain(cameras).collect()
    }

    fn reduce(&self) -> Reduced {
        let mut equations = NormalEquations::zeros(first_parameter(self.cameras.len()));
        let mut ignored = equations.clone();
        let eliminated = |tag: &TagBlock| {
            let solution = tag.solve(&self.cameras, &self.shared)?;
            let into = if tag.is_sloping { &mut ignored } else { &mut equations };
            let following = tag.eliminate(&solution, &self.cameras, into)?;
            Some((solution, following))
        };
        let tags = self.tags.iter().map(eliminated).collect();
        Reduced { equations, tags }
    }

    /// Takes a step of the parameters, and of each tag by back-substitution. Returns whether it was so short that
    /// the posterior still describes the problem.
    fn step(&mut self, reduced: &Reduced, step: &DVector<f64>) -> bool {
        let firsts = (0..self.cameras.len()).map(first_parameter);
        let excesses = firsts.flat_map(|first| MAX_STEPS.map(|(index, limit)| step[first + index].abs() / limit));
        let share = 1.0 / excesses.fold(1.0, f64::max);
        for (tag, eliminated) in self.tags.iter_mut().zip(&reduced.tags) {
            if let Some((solution, following)) = eliminated {
                tag.step(&((solution.step - following * step) * share));
            }
        }
        self.shared.print.parameters += step.fixed_rows::<LEVEL>(0) * share;
        self.shared.level.parameter += step[LEVEL] * share;
        for (index, camera) in self.cameras.iter_mut().enumerate() {
            let own: CameraParameters = step.fixed_rows::<{ camera_model::COUNT }>(first_parameter(index)) * share;
            *camera = LinearisedCamera::new(camera.model.stepped(&own));
        }
        share >= 1.0 && step[LEVEL].abs() < MAX_LINEAR_RISE * self.shared.level.camera_height
    }

    /// Learns the spreads, each tag's weights and which pieces are at the level. Returns how far they are from settled.
    fn learn(&mut self, reduced: &Reduced, posterior: &Posterior) -> f64 {
        let is_annealed = self.level.as_mut().is_none_or(|level| level.anneal(self.shared.level.inches()));
        let mut deviations = vec![[None; TERMS]; self.tags.len()];
        for ((tag, eliminated), deviations) in self.tags.iter_mut().zip(&reduced.tags).zip(&mut deviations) {
            let Some((solution, following)) = eliminated else { continue };
            let variances = solution.variances(following, &posterior.covariance);
            *deviations = tag.deviations(solution, &variances, &self.shared);
            if let (Some(level), Some(side), false) = (&self.level, tag.free_side(), tag.is_sloping) {
                // Taking its own prior out of its posterior leaves what everything else says of its height.
                let precision = 1.0 / variances[HEIGHT] - tag.level_sigma.powi(-2);
                let mean = (tag.pose().centre.z - self.shared.level.inches()) / variances[HEIGHT] / precision;
                if precision > 0.0 {
                    tag.level_sigma = level.sigma_of(side, Height { mean, sigma: precision.sqrt().recip() });
                }
            }
        }
        let change = self.shared.spreads.learn(&deviations.iter().flatten().flatten().copied().collect::<Vec<_>>());
        for (tag, deviations) in self.tags.iter_mut().zip(deviations) {
            tag.reweigh(deviations, &self.cameras, &self.shared);
        }
        if is_annealed { 3.0 * change } else { f64::INFINITY }
    }

    /// Ends the rough fit. What the tags' sizes are, and what level the pieces stand on, are doubted from now on.
    fn doubt_sizes(&mut self, reduced: &Reduced, surfaces: &[Inches]) {
        self.level = self.find_level(reduced, surfaces);
        let sizes = self.shared.print.size_hypotheses(self.level.as_ref().map(|level| level.side), self.table);
        let heights =
            self.level.as_ref().map_or_else(|| vec![Hypothesis::new(1.0, [])], |level| level.hypotheses.clone());
        self.beliefs.doubts.extend([Doubt::joint(&sizes, &heights), Print::scale_doubt()]);
        self.is_rough = false;
    }

    /// Looks for the level that most pieces share, and draws them towards it.
    fn find_level(&mut self, reduced: &Reduced, surfaces: &[Inches]) -> Option<Level> {
        let sample = |tag: &TagBlock, eliminated: &Option<(TagSolution, Coupling)>| {
            let sigma = eliminated.as_ref()?.0.covariance[(HEIGHT, HEIGHT)].sqrt();
            (!tag.is_sloping).then_some(Sample { at: tag.pose().at(), sigma, side: tag.free_side()? })
        };
        let samples: Vec<Option<Sample>> =
            self.tags.iter().zip(&reduced.tags).map(|(tag, it)| sample(tag, it)).collect();
        let camera_height = self.cameras.iter().map(|camera| camera.model.camera.position().z.0).fold(0.0, f64::max);
        let usable: Vec<Sample> = samples.iter().flatten().copied().collect();
        let level = Level::find(&usable, camera_height, self.table, surfaces)?;
        self.shared.level = LevelHeight::new(level.height.mean, camera_height);
        for (tag, sample) in self.tags.iter_mut().zip(samples) {
            if let Some(Sample { at, sigma, side }) = sample {
                tag.level_sigma = level.sigma_of(side, Height { mean: at.z.0 - level.height.mean, sigma });
            }
        }
        Some(level)
    }
}

/// The index of a camera's first parameter.
const fn first_parameter(camera: usize) -> usize {
    SHARED + camera * camera_model::COUNT
}
