//! Where a tag stands over the table, from what one or more cameras see of it.

use nalgebra::{Matrix6, Rotation3, SMatrix, Vector2, Vector3, Vector6};
use tabletop::{Degrees, Inches, Point, Pose};

use crate::{Camera, CornerGaussian, Quad, TAG_CORNERS};

/// The prior standard deviation of a tag's tilt on its base, in radians. A wider one loosens its height.
pub const TILT_SIGMA: f64 = 0.025;
/// That prior widens until the tilt is no more than this many standard deviations, for a tag that is on a slope.
const MAX_TILT_SIGMAS: f64 = 2.5;
/// A step is shortened until it turns the tag by no more than this many radians, within which it is nearly linear.
const MAX_TURN: f64 = 0.2;
/// Gauss-Newton stops after this many steps, or after one below this many inches and radians.
const MAX_STEPS: usize = 9;
const CONVERGED: f64 = 1e-3;
/// The step of a finite difference, in inches and radians.
const DIFFERENCE_STEP: f64 = 1e-5;

/// The index of the height in [`TagPose::to_vector`].
pub const HEIGHT: usize = 2;

/// A tag's six degrees of freedom, or a value for each of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TagPose {
    /// In inches.
    pub centre: Vector3<f64>,
    /// In radians.
    pub heading: f64,
    /// About the table's x and y, in radians.
    pub tilt: Vector2<f64>,
}

/// A pose with its covariance.
#[derive(Clone, Copy, Debug)]
pub struct PoseEstimate {
    /// The most probable pose.
    pub pose: TagPose,
    /// In the order of [`TagPose::to_vector`].
    pub covariance: Matrix6<f64>,
}

impl TagPose {
    /// A tag that is not tilted.
    pub fn level(Pose { at, heading }: Pose) -> Self {
        Self { centre: Vector3::new(at.x.0, at.y.0, at.z.0), heading: heading.radians(), tilt: Vector2::zeros() }
    }

    /// Its centre, heading and tilt.
    pub fn to_vector(self) -> Vector6<f64> {
        Vector6::new(self.centre.x, self.centre.y, self.centre.z, self.heading, self.tilt.x, self.tilt.y)
    }

    fn from_vector(vector: Vector6<f64>) -> Self {
        let [x, y, z, heading, tilt_x, tilt_y] = vector.into();
        Self { centre: Vector3::new(x, y, z), heading, tilt: Vector2::new(tilt_x, tilt_y) }
    }

    /// The pose after a step in each term.
    pub fn stepped(self, step: Vector6<f64>) -> Self {
        Self::from_vector(self.to_vector() + step)
    }

    /// Its centre.
    pub fn at(&self) -> Point {
        Point::new(self.centre.x, self.centre.y, self.centre.z)
    }

    /// Its centre and heading.
    pub fn without_tilt(&self) -> Pose {
        Pose { at: self.at(), heading: Degrees::from_radians(self.heading).normalised() }
    }

    /// The level tag of this `side` that looks most like `quad`.
    pub fn guess(camera: &Camera, quad: &Quad, side: Inches) -> Option<Self> {
        let [a, b, c, d] = quad.corners().map(|corner| camera.locate(corner, Inches::ZERO));
        let [a, b, c, d] = [a?, b?, c?, d?];
        let side_on_table = (a.distance(c).0 * b.distance(d).0 / 2.0).sqrt();
        let at = a.towards(c, 0.5).towards(camera.position(), 1.0 - side.0 / side_on_table);
        Some(Self::level(Pose { at, heading: d.towards(c, 0.5).heading_to(a.towards(b, 0.5)) }))
    }

    /// The pose of the tag at `quad` if it is known to lie level at this `height`.
    pub fn lying_at(camera: &Camera, quad: &Quad, side: Inches, height: Inches) -> Option<Pose> {
        let heading = Self::guess(camera, quad, side)?.without_tilt().heading;
        Some(Pose { at: camera.locate(quad.diagonal_crossing(), height)?, heading })
    }

    /// The corners of its black square.
    pub fn corners(&self, side: Inches) -> [Point; 4] {
        let tilt = Rotation3::new(Vector3::new(self.tilt.x, self.tilt.y, 0.0));
        let (sin, cos) = self.heading.sin_cos();
        let (right, down) = (tilt * Vector3::new(sin, -cos, 0.0), tilt * Vector3::new(-cos, -sin, 0.0));
        TAG_CORNERS.map(|[x, y]| {
            let at = self.centre + (right * f64::from(x) + down * f64::from(y)) * (side.0 / 2.0);
            Point::new(at.x, at.y, at.z)
        })
    }

    /// How `camera` sees it.
    pub fn seen_by(&self, camera: &Camera, side: Inches) -> Option<Quad> {
        project(camera, self.corners(side))
    }

    /// How `camera` sees it, and the Jacobian of that by the pose.
    pub fn linearised(&self, camera: &Camera, side: Inches) -> Option<(Quad, SMatrix<f64, 8, 6>)> {
        let quad = self.seen_by(camera, side)?;
        let mut jacobian = SMatrix::<f64, 8, 6>::zeros();
        for term in 0..6 {
            let nudged = self.stepped(Vector6::ith(term, DIFFERENCE_STEP)).seen_by(camera, side)?;
            jacobian.set_column(term, &((nudged.0 - quad.0) / DIFFERENCE_STEP));
        }
        Some((quad, jacobian))
    }

    /// The most probable pose near this one, by Gauss-Newton on the reprojection error in all `views`.
    pub fn refined(mut self, views: &[(&Camera, &CornerGaussian)], side: Inches) -> Option<PoseEstimate> {
        let mut tilt_sigma = TILT_SIGMA;
        for steps in 1.. {
            let precision =
                Self { tilt: Vector2::repeat(1.0 / (tilt_sigma * tilt_sigma)), ..Self::default() }.to_vector();
            let mut normal = Matrix6::from_diagonal(&precision);
            let mut gradient = -precision.component_mul(&self.to_vector());
            for (camera, gaussian) in views {
                let (quad, jacobian) = self.linearised(camera, side)?;
                let weighted = jacobian.tr_mul(&gaussian.information);
                normal += weighted * jacobian;
                gradient += weighted * (gaussian.quad.0 - quad.0);
            }
            let normal = normal.cholesky()?;
            let step = normal.solve(&gradient);
            let Self { heading, tilt, .. } = Self::from_vector(step);
            self = self.stepped(step / (heading.abs().max(tilt.amax()) / MAX_TURN).max(1.0));
            tilt_sigma = TILT_SIGMA.max(self.tilt.x.hypot(self.tilt.y) / MAX_TILT_SIGMAS);
            if step.amax() < CONVERGED || steps == MAX_STEPS {
                return Some(PoseEstimate { pose: self, covariance: normal.inverse() });
            }
        }
        None
    }
}

/// How `camera` sees four corners.
pub fn project(camera: &Camera, corners: [Point; 4]) -> Option<Quad> {
    let [a, b, c, d] = corners.map(|corner| camera.project(corner));
    Some(Quad::new([a?, b?, c?, d?]))
}

/// A height in inches, with its standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Height {
    /// The most probable height.
    pub mean: f64,
    /// Its standard deviation.
    pub sigma: f64,
}

impl PoseEstimate {
    /// Its height above the table.
    pub fn height(&self) -> Height {
        Height { mean: self.pose.centre.z, sigma: self.covariance[(HEIGHT, HEIGHT)].sqrt() }
    }

    /// The estimate with its height's marginal replaced. The tag slides along the line of sight to suit.
    pub fn with_height(&self, Height { mean, sigma }: Height) -> Self {
        let variance = self.covariance[(HEIGHT, HEIGHT)];
        let slide = self.covariance.column(HEIGHT) / variance;
        Self {
            pose: self.pose.stepped(slide * (mean - self.pose.centre.z)),
            covariance: self.covariance + slide * slide.transpose() * (sigma * sigma - variance),
        }
    }

    /// The distance that the true centre lies within, 95 times in 100: two standard deviations.
    pub fn error(&self) -> Inches {
        Inches(2.0 * self.covariance.fixed_view::<3, 3>(0, 0).trace().max(0.0).sqrt())
    }
}
