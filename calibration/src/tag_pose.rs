//! Where a tag stands over the table, from what one or more cameras see of it.

use nalgebra::{Matrix3, Matrix3x2, Matrix6, Rotation3, RowVector2, SMatrix, Vector2, Vector3, Vector6};
use tabletop::{Degrees, Inches, Point, Pose};

use crate::homography::singular_values;
use crate::{Camera, CornerGaussian, Quad, TAG_CORNERS};

/// The prior standard deviation of a tag's tilt on its base, in radians. A wider one loosens its height.
const TILT_SIGMA: f64 = 0.025;
/// That prior widens until the tilt is no more than this many standard deviations, for a tag that is on a slope.
const MAX_TILT_SIGMAS: f64 = 2.5;
/// A step is shortened until it turns the tag by no more than this many radians, within which it is nearly linear.
pub(crate) const MAX_TURN: f64 = 0.2;
/// Gauss-Newton stops after this many steps, or after one below this many inches and radians.
const MAX_STEPS: usize = 9;
const CONVERGED: f64 = 1e-3;
/// The step of a finite difference, in inches and radians.
const DIFFERENCE_STEP: f64 = 1e-5;

/// A tag that looks this much narrower one way than a level one would, as a share, is started on a slope.
const PLAINLY_SLOPING: f64 = 0.12;

/// The index of the height, the heading and the tilt in [`TagPose::to_vector`].
pub(crate) const HEIGHT: usize = 2;
pub(crate) const HEADING: usize = 3;
pub(crate) const TILT: usize = 4;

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
    /// How the pose changes with its height while it goes on looking the same.
    pub line_of_sight: Vector6<f64>,
    /// The part of its height's standard deviation that comes from the cameras, and so is much the same for all tags.
    pub shared_height_sigma: Inches,
    /// A further error, for the print or the lens being otherwise in a way that the pictures cannot rule out.
    pub doubt: Inches,
}

impl TagPose {
    /// A tag that is not tilted.
    pub fn level(Pose { at, heading }: Pose) -> Self {
        Self { centre: Self::vector(at), heading: heading.radians(), tilt: Vector2::zeros() }
    }

    /// Its centre, heading and tilt.
    pub fn to_vector(self) -> Vector6<f64> {
        Vector6::new(self.centre.x, self.centre.y, self.centre.z, self.heading, self.tilt.x, self.tilt.y)
    }

    pub(crate) fn vector(point: Point) -> Vector3<f64> {
        Vector3::new(point.x.0, point.y.0, point.z.0)
    }

    pub(crate) fn from_vector(vector: Vector6<f64>) -> Self {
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

    /// The same, unless no level tag looks much like `quad`. It is then on a slope, by weak perspective, which gives
    /// two slopes that look alike: this is the gentler.
    pub(crate) fn guess_tilted(camera: &Camera, quad: &Quad, side: Inches) -> Option<Self> {
        let level = Self::guess(camera, quad, side)?;
        let [a, b, c, d] = quad.corners().map(|corner| camera.locate(corner, level.at().z).map(Self::vector));
        let [a, b, c, d] = [a?, b?, c?, d?];
        let sides = Matrix3x2::from_columns(&[b - a + c - d, d - a + c - b]) / (2.0 * side.0);
        let [narrow, wide] = singular_values([sides.m11, sides.m21], [sides.m12, sides.m22]);
        if narrow > (1.0 - PLAINLY_SLOPING) * wide {
            return Some(level);
        }
        // Seen square on to the line of sight, the longest direction is not foreshortened, and so gives the distance.
        let eye = Self::vector(camera.position());
        let sight = (level.centre - eye).normalize();
        let seen = sides - sight * (sight.transpose() * sides);
        let squares = seen.tr_mul(&seen);
        let widest = squares.trace() / 2.0 + ((squares.m11 - squares.m22) / 2.0).hypot(squares.m12);
        let hidden = [squares.m11, squares.m22].map(|square| (widest - square).max(0.0).sqrt());
        let depths = RowVector2::new(hidden[0], hidden[1].copysign(-squares.m12));
        let axes = [1.0, -1.0].map(|way| (seen + sight * depths * way) / widest.sqrt());
        let up = |axes: &Matrix3x2<f64>| axes.column(1).cross(&axes.column(0));
        let axes = axes.into_iter().max_by(|a, b| up(a).z.total_cmp(&up(b).z))?;
        let tilt = Rotation3::rotation_between(&Vector3::z(), &up(&axes))?;
        let top = tilt.inverse() * -axes.column(1);
        let centre = eye + (level.centre - eye) / widest.sqrt();
        Some(Self { centre, heading: top.y.atan2(top.x), tilt: tilt.scaled_axis().xy() })
    }

    /// The pose of the tag at `quad` if it is known to lie level at this `height`.
    pub fn lying_at(camera: &Camera, quad: &Quad, side: Inches, height: Inches) -> Option<Pose> {
        let heading = Self::guess(camera, quad, side)?.without_tilt().heading;
        Some(Pose { at: camera.locate(quad.diagonal_crossing(), height)?, heading })
    }

    /// The corners of its black square.
    pub fn corners(&self, side: Inches) -> [Point; 4] {
        self.points(TAG_CORNERS.map(|corner| Vector2::from(corner).cast() * (side.0 / 2.0)))
    }

    /// The points that are so many inches to the right of its centre and down it.
    pub(crate) fn points(&self, offsets: [Vector2<f64>; 4]) -> [Point; 4] {
        let tilt = Rotation3::new(self.tilt.push(0.0));
        let (sin, cos) = self.heading.sin_cos();
        let (right, down) = (tilt * Vector3::new(sin, -cos, 0.0), tilt * Vector3::new(-cos, -sin, 0.0));
        offsets.map(|offset| {
            let at = self.centre + right * offset.x + down * offset.y;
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
    pub fn refined(mut self, views: &[(&Camera, &CornerGaussian)], side: Inches) -> Option<Self> {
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
                return Some(self);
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
        let slide = self.line_of_sight;
        let to_same_height = Matrix6::identity() - slide * Vector6::ith(HEIGHT, 1.0).transpose();
        Self {
            pose: self.pose.stepped(slide * (mean - self.pose.centre.z)),
            covariance: to_same_height * self.covariance * to_same_height.transpose()
                + slide * slide.transpose() * (sigma * sigma),
            ..*self
        }
    }

    /// The distance that the true centre lies within, 95 times in 100: two standard deviations.
    pub fn error(&self) -> Inches {
        error_of(&self.covariance.fixed_view::<3, 3>(0, 0).into())
    }
}

/// Two standard deviations of a point with this `covariance`.
pub(crate) fn error_of(covariance: &Matrix3<f64>) -> Inches {
    Inches(2.0 * covariance.trace().max(0.0).sqrt())
}
