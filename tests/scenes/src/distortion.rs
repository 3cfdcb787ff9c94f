//! Lenses that are not built from the polynomials that the product fits.

use std::f64::consts::PI;

use calibration::{Camera, Pixel};
use tabletop::Point;

/// How a lens moves each point of a camera's picture towards or away from its principal point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distortion {
    /// It leaves them be.
    None,
    /// It magnifies by this share two thirds of the way to the picture's corners, and by nothing at them.
    Wave(f64),
    /// It puts a ray at a radius that goes with its angle, not with the tangent of that.
    Fisheye,
}

impl Distortion {
    /// Where `point` appears through `camera` with this distortion.
    pub fn project(self, camera: &Camera, point: Point) -> Option<Pixel> {
        let ideal = camera.project(point)?;
        let (radius, focal) = (ideal.distance(camera.lens().centre()), camera.lens().focal()[0]);
        let distorted = match self {
            Self::None => return Some(ideal),
            Self::Wave(_) => (0..5).fold(radius, |guess, _| guess + radius - self.ideal_radius(camera, guess)),
            Self::Fisheye => focal * (radius / focal).atan(),
        };
        Some(at_radius(camera, ideal, distorted))
    }

    /// Where `camera` alone would show what appears at `pixel`.
    pub(crate) fn undone(self, camera: &Camera, pixel: Pixel) -> Pixel {
        if self == Self::None {
            return pixel;
        }
        at_radius(camera, pixel, self.ideal_radius(camera, pixel.distance(camera.lens().centre())))
    }

    fn ideal_radius(self, camera: &Camera, radius: f64) -> f64 {
        let focal = camera.lens().focal()[0];
        match self {
            Self::None => radius,
            Self::Wave(share) => {
                radius * (1.0 - share * (PI * (2.0 * radius / camera.size().diagonal()).powf(1.7)).sin())
            }
            Self::Fisheye => focal * (radius / focal).min(1.5).tan(),
        }
    }
}

fn at_radius(camera: &Camera, pixel: Pixel, radius: f64) -> Pixel {
    let centre = camera.lens().centre();
    let factor = radius / pixel.distance(centre).max(1e-9);
    Pixel::new(centre.x + (pixel.x - centre.x) * factor, centre.y + (pixel.y - centre.y) * factor)
}
