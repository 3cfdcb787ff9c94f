//! Where a tag stands over the table, from what one or more cameras see of it.

use calibration::Camera;
use nalgebra::{Matrix6, Rotation3, SMatrix, Vector3, Vector6};
use tabletop::{Degrees, Inches, Point, Pose};

use super::{Evidence, FACE, Quad};

/// The standard deviation of a tag's tilt on its base, in radians.
pub(crate) const USUAL_TILT: f64 = 0.025;
/// The index of height in a [`Stance`].
pub(crate) const Z: usize = 2;

/// A tag's centre in inches, then its heading and its tilt about x and y in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance(pub(crate) Vector6<f64>);

/// A stance with its covariance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub(crate) stance: Stance,
    pub(crate) covariance: Matrix6<f64>,
}

impl Stance {
    pub(crate) fn level(Pose { at, heading }: Pose) -> Self {
        Self(Vector6::new(at.x.0, at.y.0, at.z.0, heading.radians(), 0.0, 0.0))
    }

    pub(crate) fn at(&self) -> Point {
        Point::new(self.0[0], self.0[1], self.0[Z])
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose { at: self.at(), heading: Degrees::from_radians(self.0[3]).normalised() }
    }

    /// The level tag of this `side` that looks most like `quad`.
    pub(crate) fn guess(camera: &Camera, quad: &Quad, side: Inches) -> Option<Self> {
        let [a, b, c, d] = quad.corners().map(|corner| camera.locate(corner, Inches::ZERO));
        let [a, b, c, d] = [a?, b?, c?, d?];
        let shadow = (a.distance(c).0 * b.distance(d).0 / 2.0).sqrt();
        let at = a.towards(c, 0.5).towards(camera.position(), 1.0 - side.0 / shadow);
        Some(Self::level(Pose { at, heading: d.towards(c, 0.5).heading_to(a.towards(b, 0.5)) }))
    }

    /// The corners of its black square.
    pub(crate) fn corners(&self, side: Inches) -> [Point; 4] {
        let tilt = Rotation3::new(Vector3::new(self.0[4], self.0[5], 0.0));
        let (sin, cos) = self.0[3].sin_cos();
        let (right, down) = (tilt * Vector3::new(sin, -cos, 0.0), tilt * Vector3::new(-cos, -sin, 0.0));
        FACE.map(|[x, y]| {
            let at = self.0.xyz() + (right * f64::from(x) + down * f64::from(y)) * (side.0 / 2.0);
            Point::new(at.x, at.y, at.z)
        })
    }

    /// How `camera` sees it.
    pub(crate) fn seen_by(&self, camera: &Camera, side: Inches) -> Option<Quad> {
        project(camera, self.corners(side))
    }

    /// How `camera` sees it, and how that changes with each of its terms.
    pub(crate) fn linearised(&self, camera: &Camera, side: Inches) -> Option<(Quad, SMatrix<f64, 8, 6>)> {
        const NUDGE: f64 = 1e-5;
        let (quad, mut slopes) = (self.seen_by(camera, side)?, SMatrix::<f64, 8, 6>::zeros());
        for term in 0..6 {
            let nudged = Self(self.0 + Vector6::ith(term, NUDGE)).seen_by(camera, side)?;
            slopes.set_column(term, &((nudged.0 - quad.0) / NUDGE));
        }
        Some((quad, slopes))
    }

    /// The likeliest stance near this one. Tilt is expected to be slight, but a tag that is plainly on a slope may be.
    pub(crate) fn refined(mut self, views: &[(&Camera, &Evidence)], side: Inches) -> Option<Estimate> {
        let mut tilt = USUAL_TILT;
        for round in 0.. {
            let stiffness = Vector6::new(0.0, 0.0, 0.0, 0.0, 1.0, 1.0) / (tilt * tilt);
            let (mut normal, mut push) = (Matrix6::from_diagonal(&stiffness), -stiffness.component_mul(&self.0));
            for (camera, evidence) in views {
                let (quad, slopes) = self.linearised(camera, side)?;
                let weighted = slopes.tr_mul(&evidence.information);
                normal += weighted * slopes;
                push += weighted * (evidence.quad.0 - quad.0);
            }
            let normal = normal.cholesky()?;
            let step = normal.solve(&push);
            self.0 += step / (step.fixed_rows::<3>(3).amax() / 0.2).max(1.0);
            tilt = USUAL_TILT.max(self.0[4].hypot(self.0[5]) / 2.5);
            if step.amax() < 1e-3 || round == 8 {
                return Some(Estimate { stance: self, covariance: normal.inverse() });
            }
        }
        None
    }
}

/// How `camera` sees four corners.
pub(crate) fn project(camera: &Camera, corners: [Point; 4]) -> Option<Quad> {
    let [a, b, c, d] = corners.map(|corner| camera.project(corner));
    Some(Quad::new([a?, b?, c?, d?]))
}

impl Estimate {
    /// The height and its standard deviation.
    pub(crate) fn height(&self) -> (f64, f64) {
        (self.stance.0[Z], self.covariance[(Z, Z)].sqrt())
    }

    /// The estimate once more is known of the height. The tag slides along the line of sight to suit.
    pub(crate) fn with_height(&self, height: f64, sigma: f64) -> Self {
        let variance = self.covariance[(Z, Z)];
        let slide = self.covariance.column(Z) / variance;
        Self {
            stance: Stance(self.stance.0 + slide * (height - self.stance.0[Z])),
            covariance: self.covariance + slide * slide.transpose() * (sigma * sigma - variance),
        }
    }

    /// The distance that the true centre lies within, 95 times in 100.
    pub(crate) fn error(&self) -> Inches {
        Inches(2.0 * self.covariance.fixed_view::<3, 3>(0, 0).trace().max(0.0).sqrt())
    }
}
