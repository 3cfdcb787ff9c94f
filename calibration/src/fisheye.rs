//! OpenCV's fisheye model, turned into the rational model that every other lens here has.

use nalgebra::SVector;

use crate::{Lens, LensError, Pixel, linear_least_squares};

/// The two are matched at this many rays, out to the picture's corners or to this many radians off the axis.
const RAYS: u32 = 60;
const WIDEST_ANGLE: f64 = 1.25;
/// The weight that holds each coefficient at zero. It keeps a pole and a zero from cancelling inside the picture.
const RIDGE: f64 = 1e-10;

impl Lens {
    /// A fisheye, which puts a ray that is θ off its axis at a radius of θ(1 + k1 θ² + k2 θ⁴ + k3 θ⁶ + k4 θ⁸).
    pub fn fisheye(
        size: Option<crate::PictureSize>,
        focal: [f64; 2],
        centre: Pixel,
        distortion: &[f64],
    ) -> Result<Self, LensError> {
        let &[k1, k2, k3, k4] = distortion else { return Err(LensError::FisheyeCoefficients(distortion.len())) };
        let radius = |angle: f64| {
            let square = angle * angle;
            angle * (1.0 + square * (k1 + square * (k2 + square * (k3 + square * k4))))
        };
        let corner = size.map_or(centre.distance(Pixel::default()), |size| size.diagonal() / 2.0) / focal[0];
        let step = WIDEST_ANGLE / f64::from(RAYS);
        let angles = (1..=RAYS).map(|ray| step * f64::from(ray));
        let inside = angles.take_while(|&angle| radius(angle - step) < corner.min(radius(angle)));
        // Multiplying out the denominator makes the fit linear.
        let equations = inside.map(|angle| {
            let (r2, factor) = (angle.tan().powi(2), radius(angle) / angle.tan());
            let row = [r2, r2 * r2, r2 * r2 * r2, -factor * r2, -factor * r2 * r2, -factor * r2 * r2 * r2];
            (SVector::from(row), factor - 1.0, (1.0 + r2).powi(-3))
        });
        let fitted = linear_least_squares(SVector::<f64, 6>::repeat(RIDGE), equations);
        let [k1, k2, k3, k4, k5, k6] = fitted.ok_or(LensError::Unusable("distortion"))?.into();
        Self::new(size, focal, centre, &[k1, k2, 0.0, 0.0, k3, k4, k5, k6])
    }

    /// What this lens is if it was given by four coefficients that were really a fisheye's.
    pub(crate) fn as_fisheye(&self) -> Option<Self> {
        let [four @ .., 0.0] = self.distortion() else { return None };
        Self::fisheye(self.size(), self.focal(), self.centre(), four).ok()
    }
}
