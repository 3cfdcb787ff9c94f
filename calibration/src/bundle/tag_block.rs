//! One tag's part in the bundle: its pose and the shape of its paper, which the Schur complement eliminates.

use std::ops::{Range, SubAssign};

use nalgebra::{Const, Dyn, Matrix2, OMatrix, SMatrix, SVector, Vector2};
use tabletop::{Inches, Point};

use super::camera_model::{self, DIFFERENCE_STEP, EDGE_BIAS, LinearisedCamera};
use super::hypotheses::NormalEquations;
use super::level::{LEVEL, OFF_LEVEL};
use super::print::{self, Sheet};
use super::spreads::{Deviation, Term, student_weight};
use super::{SHARED, Shared};
use crate::tag_pose::{HEADING, HEIGHT, MAX_TURN, TILT};
use crate::{Camera, CornerGaussian, CornerMatrix, CornerVector, QuadSigmas, TAG_CORNERS, TagPose, project};

// The index of each unknown after those of the pose, or of the first of a group.
/// The logarithm of its size over its stated size, half that of its width over its height, and its shear.
const SIZE: usize = 6;
const STRETCH: usize = 7;
const SHEAR: usize = 8;
/// How much its width grows down it, and its height across it, as shares.
const KEYSTONE: usize = 9;
const UNKNOWNS: usize = 11;
/// How many terms its prior has.
pub(super) const TERMS: usize = 5;

type TagVector = SVector<f64, UNKNOWNS>;
type TagMatrix = SMatrix<f64, UNKNOWNS, UNKNOWNS>;
/// A row for each unknown of a tag, and a column for each parameter of the bundle.
pub(super) type Coupling = OMatrix<f64, Const<UNKNOWNS>, Dyn>;

/// The error in any tag's corners that no fit can reveal, in pixels.
const MIN_CORNER_SIGMA: f64 = 0.015;
/// Curled paper looks different from each side, by about this share of its side.
const VIEW_SIGMA: f64 = 0.002;
/// The standard deviation of an anchor's height, over its side times its curl.
const LIFT_RATIO: f64 = 4.0;
/// That of a landmark's height, over that of its x and y.
const HEIGHT_RATIO: f64 = 2.0;
/// A piece's tag that is tilted by more than this many radians is on a slope or has fallen.
const MAX_LEVEL_TILT: f64 = 0.13;
/// The standard deviation of an unknown that is as good as fixed, and of a heading in radians, which only damps the
/// steps.
const FIXED: f64 = 1e-5;
const HEADING_SIGMA: f64 = 3.0;

/// What is known of where a tag is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Unknown,
    /// An anchor was meant to lie here.
    Stated(Point),
    /// An anchor or a piece has been measured here before.
    Known(Point),
}

impl Place {
    pub(crate) fn at(self) -> Option<Point> {
        match self {
            Self::Unknown => None,
            Self::Stated(at) | Self::Known(at) => Some(at),
        }
    }
}

/// A tag in one picture.
#[derive(Clone, Debug)]
struct Observation {
    camera: usize,
    corners: CornerGaussian,
    /// The factor on its information. It is low for one that the other pictures contradict.
    weight: f64,
}

/// A tag, with every picture of it.
#[derive(Clone, Debug)]
pub(crate) struct TagBlock {
    /// `None` for the table's own outline, which is exactly as stated.
    pub(super) sheet: Option<Sheet>,
    /// Its stated width and height.
    sides: [Inches; 2],
    pub(crate) place: Place,
    observations: Vec<Observation>,
    unknowns: TagVector,
    /// Student's weight for each of its [`Self::terms`].
    pub(super) weights: [f64; TERMS],
    /// The standard deviation of its height about the level that most pieces share, in inches.
    pub(super) level_sigma: f64,
    /// Whether it is a piece's that is far from level. That tells nothing of the cameras.
    pub(super) is_sloping: bool,
}

/// A tag's Gaussian prior under the present weights.
struct TagPrior {
    /// The tag's unknowns less their means.
    from_mean: TagVector,
    sigmas: TagVector,
    /// How the means follow the shared parameters.
    by_shared: SMatrix<f64, UNKNOWNS, SHARED>,
}

/// A tag's own least-squares problem, with the cameras held still.
pub(super) struct TagSolution {
    prior: TagPrior,
    /// The unknowns at which the Jacobians are taken.
    expected: TagVector,
    /// For each observation, its residual and its Jacobian by the unknowns.
    rows: Vec<(CornerVector, SMatrix<f64, 8, UNKNOWNS>)>,
    pub(super) step: TagVector,
    pub(super) covariance: TagMatrix,
    /// Twice the negative logarithm of its marginal likelihood.
    cost: f64,
}

impl TagBlock {
    /// A tag that starts at `pose`, as seen by one `camera`.
    pub(crate) fn new(
        sheet: Option<Sheet>,
        sides: [Inches; 2],
        pose: TagPose,
        camera: usize,
        corners: &CornerGaussian,
    ) -> Self {
        let mut unknowns = TagVector::zeros();
        unknowns.fixed_rows_mut::<SIZE>(0).copy_from(&pose.to_vector());
        let corners = corners.inflated(QuadSigmas { shift: MIN_CORNER_SIGMA, corner: MIN_CORNER_SIGMA, scale: 0.0 });
        let observations = vec![Observation { camera, corners, weight: 1.0 }];
        let is_sloping = sheet != Some(Sheet::Anchors) && pose.tilt.norm() > MAX_LEVEL_TILT;
        Self {
            sheet,
            sides,
            place: Place::Unknown,
            observations,
            unknowns,
            weights: [1.0; TERMS],
            level_sigma: OFF_LEVEL,
            is_sloping,
        }
    }

    /// Says what is known of its place. If that gives its height, it starts level there, where `camera` sees it.
    pub(crate) fn stand_at(&mut self, place: Place, camera: &Camera) {
        self.place = place;
        if self.free_side().is_none()
            && let Some(at) =
                camera.locate(self.observations[0].corners.quad.diagonal_crossing(), place.at().unwrap_or_default().z)
        {
            self.unknowns.fixed_rows_mut::<3>(0).copy_from(&TagPose::vector(at));
            if self.sheet == Some(Sheet::Anchors) {
                self.unknowns.fixed_rows_mut::<2>(TILT).fill(0.0);
            }
        }
    }

    /// Takes in `other`, which is the same tag in another picture.
    pub(crate) fn merge(&mut self, other: Self) {
        let first_widened = if self.observations.len() == 1 { 0 } else { self.observations.len() };
        self.observations.extend(other.observations);
        for Observation { corners, .. } in &mut self.observations[first_widened..] {
            let sigma = VIEW_SIGMA * corners.quad.side();
            *corners = corners.inflated(QuadSigmas { shift: sigma, corner: sigma, scale: 0.0 });
        }
    }

    pub(crate) fn is_seen_by(&self, camera: usize) -> bool {
        self.observations.iter().any(|observation| observation.camera == camera)
    }

    pub(crate) fn pose(&self) -> TagPose {
        pose(&self.unknowns)
    }

    /// The stated side of a piece's tag whose height is not known, and which may therefore be at the common level.
    pub(super) fn free_side(&self) -> Option<Inches> {
        match (self.sheet, self.place) {
            (Some(Sheet::Pieces(side)), Place::Unknown) => Some(side),
            _ => None,
        }
    }

    /// The terms of its prior, each with the unknowns that it covers.
    fn terms(&self) -> [Option<(Term, Range<usize>)>; TERMS] {
        let place = match self.place {
            Place::Unknown => None,
            Place::Stated(_) => Some((Term::StatedPlace, 0..HEIGHT)),
            Place::Known(_) => Some((Term::KnownPlace, 0..HEIGHT + 1)),
        };
        let [tilt, size, stretch, curl] = match self.sheet {
            None => return [const { None }; TERMS],
            Some(Sheet::Anchors) => [Term::AnchorTilt, Term::AnchorSize, Term::AnchorStretch, Term::AnchorCurl],
            Some(Sheet::Pieces(_)) => [Term::PieceTilt, Term::PieceSize, Term::PieceStretch, Term::PieceCurl],
        };
        [
            place,
            Some((tilt, TILT..SIZE)),
            Some((size, SIZE..STRETCH)),
            Some((stretch, STRETCH..KEYSTONE)),
            Some((curl, KEYSTONE..UNKNOWNS)),
        ]
    }

    /// How many of an unknown's own unit make one of its term's.
    fn unit(unknown: usize, shared: &Shared) -> f64 {
        match unknown {
            0..HEIGHT => shared.table_diagonal.0,
            HEIGHT => shared.table_diagonal.0 * HEIGHT_RATIO,
            _ => 1.0,
        }
    }

    fn prior(&self, shared: &Shared) -> TagPrior {
        // An unknown that nothing is believed of has its present value for a mean.
        let mut from_mean = self.unknowns;
        from_mean.fixed_rows_mut::<TILT>(0).fill(0.0);
        let mut by_shared = SMatrix::<f64, UNKNOWNS, SHARED>::zeros();
        let Some(sheet) = self.sheet else {
            return TagPrior { from_mean, sigmas: TagVector::repeat(FIXED), by_shared };
        };
        let mut sigmas = TagVector::repeat(shared.table_diagonal.0);
        sigmas[HEADING] = HEADING_SIGMA;
        by_shared
            .fixed_view_mut::<2, { print::COUNT }>(SIZE, 0)
            .copy_from(&(Matrix2::new(0.5, 0.5, 0.5, -0.5) * shared.print.effects(sheet)));
        from_mean -= by_shared * shared.values();
        from_mean[HEIGHT] = self.unknowns[HEIGHT];
        if let Some(at) = self.place.at() {
            from_mean.fixed_rows_mut::<3>(0).copy_from(&(self.pose().centre - TagPose::vector(at)));
        }
        if self.free_side().is_some() {
            from_mean[HEIGHT] -= shared.level.inches();
            by_shared[(HEIGHT, LEVEL)] = shared.level.slope();
            sigmas[HEIGHT] = self.level_sigma;
        } else {
            sigmas[HEIGHT] = LIFT_RATIO * self.sides[0].0 * shared.spreads.of(Term::AnchorCurl);
        }
        for (term, weight) in self.terms().into_iter().zip(self.weights) {
            let Some((term, unknowns)) = term else { continue };
            let sigma = shared.spreads.of(term) / weight.sqrt();
            unknowns.for_each(|unknown| sigmas[unknown] = sigma * Self::unit(unknown, shared));
        }
        TagPrior { from_mean, sigmas, by_shared }
    }

    fn corners(&self, unknowns: &TagVector) -> [Point; 4] {
        let logs = [unknowns[SIZE] + unknowns[STRETCH], unknowns[SIZE] - unknowns[STRETCH]];
        let half = Vector2::from_fn(|way, _| self.sides[way].0 / 2.0 * logs[way].exp());
        pose(unknowns).points(TAG_CORNERS.map(|corner| {
            let [x, y] = corner.map(f64::from);
            let bent = Vector2::new(x, y)
                + Vector2::new(y, x) * unknowns[SHEAR]
                + unknowns.fixed_rows::<2>(KEYSTONE) * (x * y);
            bent.component_mul(&half)
        }))
    }

    /// One Gauss-Newton step of this tag alone. `None` if a camera cannot see it.
    pub(super) fn solve(&self, cameras: &[LinearisedCamera], shared: &Shared) -> Option<TagSolution> {
        let prior = self.prior(shared);
        // Jacobians at the fitted unknowns would bend the camera so as to make every tag's deviation seem smaller. So
        // they are taken where the prior expects the tag, unless it is nowhere near.
        let mut expected = self.unknowns;
        if !self.is_sloping {
            expected
                .fixed_rows_mut::<{ UNKNOWNS - TILT }>(TILT)
                .sub_assign(prior.from_mean.fixed_rows::<{ UNKNOWNS - TILT }>(TILT));
        }
        if self.level_sigma < OFF_LEVEL {
            expected[HEIGHT] -= prior.from_mean[HEIGHT];
        }
        let (now, at) = (self.corners(&self.unknowns), self.corners(&expected));
        let nudged: [_; UNKNOWNS] =
            std::array::from_fn(|unknown| self.corners(&(expected + TagVector::ith(unknown, DIFFERENCE_STEP))));

        let precision = prior.sigmas.map(|sigma| 1.0 / (sigma * sigma));
        let mut normal = TagMatrix::from_diagonal(&precision);
        let mut gradient = -precision.component_mul(&prior.from_mean);
        let mut cost = -gradient.dot(&prior.from_mean) + 2.0 * prior.sigmas.product().ln();
        let mut rows = Vec::with_capacity(self.observations.len());
        for observation in &self.observations {
            let model = &cameras[observation.camera].model;
            let residual = observation.corners.quad.0 - model.with_edge_bias(project(&model.camera, now)?).0;
            let quad = project(&model.camera, at)?;
            let mut jacobian = SMatrix::<f64, 8, UNKNOWNS>::zeros();
            for (unknown, &corners) in nudged.iter().enumerate() {
                jacobian.set_column(unknown, &((project(&model.camera, corners)?.0 - quad.0) / DIFFERENCE_STEP));
            }
            let weighted = observation.information() * jacobian;
            normal += jacobian.tr_mul(&weighted);
            gradient += weighted.tr_mul(&residual);
            cost += residual.dot(&(observation.information() * residual));
            rows.push((residual, jacobian));
        }
        let root = normal.cholesky()?;
        let step = root.solve(&gradient);
        cost += root.ln_determinant() - step.dot(&gradient);
        cost.is_finite().then(|| TagSolution { prior, expected, rows, step, covariance: root.inverse(), cost })
    }

    /// Adds the tag to the `reduced` equations of the bundle's parameters, and returns how its best step falls as each
    /// of them rises.
    pub(super) fn eliminate(
        &self,
        solution: &TagSolution,
        cameras: &[LinearisedCamera],
        reduced: &mut NormalEquations,
    ) -> Option<Coupling> {
        const COUNT: usize = camera_model::COUNT;
        let corners = self.corners(&solution.expected);
        let mut jacobians = Vec::with_capacity(self.observations.len());
        for observation in &self.observations {
            let LinearisedCamera { model, nudged } = &cameras[observation.camera];
            let quad = project(&model.camera, corners)?;
            let mut jacobian = SMatrix::<f64, 8, COUNT>::zeros();
            for (parameter, camera) in nudged.iter().enumerate() {
                jacobian.set_column(parameter, &((project(camera, corners)?.0 - quad.0) / DIFFERENCE_STEP));
            }
            jacobian.set_column(EDGE_BIAS, &quad.outwards());
            jacobians.push(jacobian);
        }
        let TagPrior { from_mean, sigmas, by_shared } = &solution.prior;
        let weighted =
            SMatrix::<f64, UNKNOWNS, SHARED>::from_fn(|row, column| by_shared[(row, column)] / sigmas[row].powi(2));
        let mut coupling = Coupling::zeros(reduced.gradient.len());
        coupling.fixed_columns_mut::<SHARED>(0).copy_from(&-weighted);
        reduced.add_block(0, &by_shared.tr_mul(&weighted), &weighted.tr_mul(from_mean));
        for ((observation, (residual, by_tag)), jacobian) in self.observations.iter().zip(&solution.rows).zip(jacobians)
        {
            let (first, weighted) = (SHARED + observation.camera * COUNT, observation.information() * jacobian);
            coupling.fixed_columns_mut::<COUNT>(first).copy_from(&by_tag.tr_mul(&weighted));
            reduced.add_block(first, &jacobian.tr_mul(&weighted), &weighted.tr_mul(residual));
        }
        let following = solution.covariance * &coupling;
        reduced.normal.gemm(-1.0, &coupling.transpose(), &following, 1.0);
        reduced.gradient.gemv_tr(-1.0, &coupling, &solution.step, 1.0);
        reduced.constant += solution.cost;
        Some(following)
    }

    /// Takes a `step`, shortened if it turns the tag further than the problem is linear.
    pub(super) fn step(&mut self, step: &TagVector) {
        self.unknowns += step / (step.fixed_rows::<3>(HEADING).amax() / MAX_TURN).max(1.0);
    }

    /// The deviation for each of its terms, when its unknowns less their means have these posterior `variances`.
    pub(super) fn deviations(
        &self,
        solution: &TagSolution,
        variances: &TagVector,
        shared: &Shared,
    ) -> [Option<(Term, Deviation)>; TERMS] {
        let from_mean = self.prior(shared).from_mean;
        self.terms().map(|term| {
            let (term, unknowns) = term?;
            let mut deviation = Deviation::default();
            for unknown in unknowns {
                deviation.squares += (from_mean[unknown] / Self::unit(unknown, shared)).powi(2);
                deviation.determined += (1.0 - variances[unknown] / solution.prior.sigmas[unknown].powi(2)).max(0.0);
            }
            Some((term, deviation))
        })
    }

    /// Weighs each of its terms by its `deviations`, and each of its pictures by how well it agrees with the others.
    pub(super) fn reweigh(
        &mut self,
        deviations: [Option<(Term, Deviation)>; TERMS],
        cameras: &[LinearisedCamera],
        shared: &Shared,
    ) {
        self.weights = deviations.map(|each| each.map_or(1.0, |(term, it)| shared.spreads.weight(term, it)));
        self.is_sloping = self.sheet != Some(Sheet::Anchors) && self.pose().tilt.norm() > MAX_LEVEL_TILT;
        if self.observations.len() > 1 {
            let corners = self.corners(&self.unknowns);
            for observation in &mut self.observations {
                let model = &cameras[observation.camera].model;
                let Some(quad) = project(&model.camera, corners) else { continue };
                let residual = observation.corners.quad.0 - model.with_edge_bias(quad).0;
                let chi_squared = residual.dot(&(observation.corners.information * residual));
                observation.weight = student_weight(chi_squared, residual.len() as f64).min(1.0);
            }
        }
    }
}

impl TagSolution {
    /// The variance of each unknown less its mean, if the bundle's parameters have this `covariance`.
    pub(super) fn variances(&self, following: &Coupling, covariance: &nalgebra::DMatrix<f64>) -> TagVector {
        let mut relative = following.clone();
        let mut of_shared = relative.fixed_columns_mut::<SHARED>(0);
        of_shared += self.prior.by_shared;
        self.covariance.diagonal() + (&relative * covariance).component_mul(&relative).column_sum()
    }
}

impl Observation {
    fn information(&self) -> CornerMatrix {
        self.corners.information * self.weight
    }
}

fn pose(unknowns: &TagVector) -> TagPose {
    TagPose::from_vector(unknowns.fixed_rows::<SIZE>(0).into())
}
