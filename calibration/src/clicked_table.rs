//! What four clicked corners say of a table's shape, so that one known length gives its size.
//!
//! Corners fix the shape only together with the focal length. Its sides must meet at right angles, which gives that too
//! unless the camera faces one side squarely. So each focal length is weighed by how usual it is and how square it
//! makes the table.

use nalgebra::Vector3;
use tabletop::{Inches, Measured};

use crate::lens::USUAL_FOCAL;
use crate::survey::corners::check_order;
use crate::{Homography, Lens, PictureSize, Pixel, SurveyError};

/// The standard deviation of the logarithm of an unknown focal length, and how many are tried to each side of the usual.
const FOCAL_SIGMA: f64 = 0.22;
const FOCAL_STEPS: i32 = 30;
/// The standard deviation that clicks and distortion give to the cosine of a corner, and to the logarithm of the shape.
const SQUARE_SIGMA: f64 = 0.012;
const SHAPE_SIGMA: f64 = 0.006;

/// A rectangle on the table, of unknown size.
#[derive(Clone, Debug)]
pub struct ClickedTable {
    lens: Lens,
    /// From a ray through that lens to shares of the width and the depth.
    to_shares: Homography,
    /// The depth over the width, and the standard deviation of its logarithm.
    aspect: f64,
    sigma: f64,
}

impl ClickedTable {
    /// Puts four corners that were clicked in any order into the order near left, near right, far right, far left. The
    /// near side is the one that is lowest in the picture. Corners that are in order already keep it.
    pub fn in_order(mut corners: [Pixel; 4]) -> [Pixel; 4] {
        if check_order(corners).is_err() {
            let middle = crate::Quad::new(corners).centre();
            let bearing = |corner: &Pixel| (middle.y - corner.y).atan2(corner.x - middle.x);
            corners.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
            let lowness = |first: &usize| corners[*first].y + corners[(first + 1) % 4].y;
            let near_left = (0..4).max_by(|a, b| lowness(a).total_cmp(&lowness(b))).unwrap_or(0);
            corners.rotate_left(near_left);
        }
        corners
    }

    /// From the near-left, near-right, far-right and far-left `corners` in a picture of this `size`.
    pub fn new(corners: [Pixel; 4], size: PictureSize, lens: Option<&Lens>) -> Result<Self, SurveyError> {
        check_order(corners)?;
        let known = lens.map(|lens| lens.fitted_to(size)).transpose()?;
        let steps = if known.is_some() { 0 } else { FOCAL_STEPS };
        let lens = known.unwrap_or_else(|| Lens::pinhole(USUAL_FOCAL * size.diagonal(), size));
        let rays = corners.map(|corner| lens.ray(corner).unwrap_or([f64::NAN; 2]));
        let to_rays = Homography::from_unit_square(rays).ok_or(SurveyError::BadCorners)?;

        let candidate = |step: i32| {
            let sigmas = 3.0 * f64::from(step) / f64::from(FOCAL_STEPS);
            let unzoomed = (-sigmas * FOCAL_SIGMA).exp();
            let [x, y, z] = to_rays.0;
            let [across, away] = [0, 1].map(|side| Vector3::new(x[side] * unzoomed, y[side] * unzoomed, z[side]));
            let skew = across.normalize().dot(&away.normalize()) / SQUARE_SIGMA;
            // Cauchy's tails keep a table that no focal length makes square from choosing an absurd one.
            ((away.norm() / across.norm()).ln(), (-sigmas * sigmas / 2.0).exp() / (1.0 + skew * skew).powi(2))
        };
        let candidates: Vec<(f64, f64)> = (-steps..=steps).map(candidate).collect();
        let total: f64 = candidates.iter().map(|(_, weight)| weight).sum();
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            candidates.iter().map(|&(shape, weight)| value(shape) * weight).sum::<f64>() / total
        };
        let mean = mean_of(&|shape| shape);
        let sigma = mean_of(&|shape| (shape - mean).powi(2)).sqrt().hypot(SHAPE_SIGMA);
        let to_shares = to_rays.inverse().filter(|_| sigma.is_finite()).ok_or(SurveyError::BadCorners)?;
        Ok(Self { lens, to_shares, aspect: mean.exp(), sigma })
    }

    /// Its depth, if it is this wide.
    pub fn depth(&self, width: Inches) -> Measured {
        Measured { value: width * self.aspect, error: width * (self.aspect * 2.0 * self.sigma) }
    }

    /// Its width, if the line between two `ends` on the table has this `length`.
    pub fn width(&self, ends: [Pixel; 2], length: Inches) -> Option<Inches> {
        let [from, to] = [self.lens.ray(ends[0])?, self.lens.ray(ends[1])?].map(|ray| self.to_shares.map(ray));
        let width = length * (1.0 / (to[0] - from[0]).hypot((to[1] - from[1]) * self.aspect));
        width.0.is_finite().then_some(width)
    }
}

#[cfg(test)]
mod tests {
    use tabletop::{Point, TableSize};

    use super::*;
    use crate::Camera;

    const SIZE: PictureSize = PictureSize::new(1920, 1080);

    fn seen_from(eye: Point, focal: f64) -> (Camera, [Pixel; 4]) {
        let camera = Camera::looking_at(eye, TableSize::default().centre(), focal, SIZE);
        let corners = TableSize::default().corners().map(|corner| camera.project(corner).unwrap());
        (camera, corners)
    }

    #[test]
    fn the_depth_lies_within_its_error_which_is_small_unless_the_camera_faces_one_side_at_a_slant() {
        let views = [((24.0, 17.0, 55.0), 0.6), ((2.0, -12.0, 45.0), 1.0), ((24.0, -12.0, 42.0), 6.0)];
        for ((x, y, z), most) in views {
            for focal in [1200.0, 1540.0, 1900.0] {
                let (_, corners) = seen_from(Point::new(x, y, z), focal);
                let depth = ClickedTable::new(corners, SIZE, None).unwrap().depth(Inches(48.0));
                assert!(
                    (depth.value.0 - 36.0).abs() < depth.error.0 && depth.error.0 < most * 1.5,
                    "{depth:?} from {x}, {y}"
                );
            }
        }
    }

    #[test]
    fn a_baseplates_edge_gives_the_width() {
        let (camera, corners) = seen_from(Point::new(20.0, -10.0, 44.0), 1300.0);
        let ends = [Point::new(10.0, 10.0, 0.0), Point::new(16.0, 18.0, 0.0)].map(|end| camera.project(end).unwrap());
        let table = ClickedTable::new(corners, SIZE, Some(camera.lens())).unwrap();
        assert!((table.width(ends, Inches(10.0)).unwrap().0 - 48.0).abs() < 0.01);
        assert_eq!(table.width([ends[0]; 2], Inches(10.0)), None);
    }

    #[test]
    fn corners_may_be_clicked_in_any_order() {
        let (_, [a, b, c, d]) = seen_from(Point::new(14.0, -10.0, 44.0), 1300.0);
        for clicked in [[a, b, c, d], [d, c, b, a], [c, a, d, b], [b, a, d, c]] {
            assert_eq!(ClickedTable::in_order(clicked), [a, b, c, d]);
        }
    }
}
