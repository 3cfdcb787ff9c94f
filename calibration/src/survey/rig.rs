//! A camera as the parameters that a solver moves.

use nalgebra::{Matrix3, Vector3};
use tabletop::Point;

use super::SurveyError;
use crate::least_squares::Prior;
use crate::{Camera, Homography, Lens, PictureSize, Pixel};

/// Turn (3), shift (3), log of zoom, aspect, centre (2, in picture diagonals), k1 and k2.
pub(super) const PARAMETERS: usize = 12;
pub(super) const ZOOM: usize = 6;
/// A webcam's usual focal length in picture diagonals: 71 degrees from corner to corner.
const USUAL_FOCAL: f64 = 0.7;

/// A first guess at a camera, from which the parameters are steps.
#[derive(Clone)]
pub(super) struct Rig {
    pub(super) start: Camera,
    pub(super) calibrated: bool,
}

/// The given lens fitted to the picture, or else a usual webcam's.
pub(super) fn starting_lens(lens: Option<&Lens>, size: PictureSize) -> Result<Lens, SurveyError> {
    Ok(lens.map_or_else(|| Ok(Lens::pinhole(USUAL_FOCAL * size.diagonal(), size)), |lens| lens.fitted_to(size))?)
}

/// The flat mapping from the table to the rays of `lens`.
pub(super) fn table_to_rays(lens: &Lens, pairs: impl IntoIterator<Item = (Point, Pixel)>) -> Option<Homography> {
    let pairs = pairs.into_iter().filter_map(|(point, pixel)| Some(([point.x.0, point.y.0], lens.ray(pixel)?)));
    Homography::fit(&pairs.collect::<Vec<_>>())
}

impl Rig {
    /// The camera behind `lens` that comes nearest to a flat mapping around `middle`.
    pub(super) fn from_mapping(mapping: Homography, middle: Point, lens: Lens, calibrated: bool) -> Option<Self> {
        let (h, middle) = (mapping.matrix(), Vector3::new(middle.x.0, middle.y.0, 0.0));
        let seen = h * (middle + Vector3::z());
        let scale = seen.z.signum() / (h.column(0).norm() * h.column(1).norm()).sqrt();
        let (x, y) = ((h.column(0) * scale).try_normalize(0.0)?, (h.column(1) * scale).try_normalize(0.0)?);
        // The nearest pair of axes at right angles lies evenly about the two's bisector.
        let (between, across) = ((x + y).try_normalize(1e-9)?, (x - y).try_normalize(1e-9)?);
        let (x, y) = ((between + across).normalize(), (between - across).normalize());
        let rotation = Matrix3::from_columns(&[x, y, x.cross(&y)]);
        let at = middle - rotation.transpose() * seen * scale;
        Some(Self { start: Camera::new(lens, rotation.transpose().into(), Point::new(at.x, at.y, at.z)), calibrated })
    }

    pub(super) fn priors(&self) -> Vec<Prior> {
        let far = 10.0 * self.start.position().distance(Point::default()).0 + 10.0;
        let lens = if self.calibrated {
            [0.003, 0.0003, 0.0007, 0.0007, 0.002, 0.001]
        } else {
            [0.4, 0.002, 0.012, 0.012, 0.15, 0.08]
        };
        [3.0, 3.0, 3.0, far, far, far].into_iter().chain(lens).map(Prior::within).collect()
    }

    /// The camera at these parameters. Its lens is unchecked: see [`Self::finished`].
    pub(super) fn camera(&self, values: &[f64]) -> Camera {
        let [turn, shift, [zoom, aspect, x], [y, k1, k2]] =
            [0, 3, 6, 9].map(|i| [values[i], values[i + 1], values[i + 2]]);
        let (lens, diagonal) = (self.start.lens(), self.start.size().diagonal());
        let focal = [lens.focal()[0] * zoom.exp(), lens.focal()[1] * (zoom + aspect).exp()];
        let centre = Pixel::new(lens.centre().x + x * diagonal, lens.centre().y + y * diagonal);
        let mut distortion = lens.distortion().to_vec();
        distortion[0] += k1;
        // Real barrel lenses have k2 near k1 squared, which also keeps the model from folding in the corners.
        distortion[1] += k2 + if self.calibrated { 0.0 } else { k1.min(0.0).powi(2) };
        // Backing away with the zoom keeps the picture much the same, which straightens the solver's path.
        let mut posed = self.start.nudged(turn, [0.0; 3]);
        let (ahead, depth) = (posed.rotation()[2], self.depth());
        let (was_ahead, back) = (self.start.rotation()[2], depth * zoom.exp());
        posed = posed.nudged([0.0; 3], std::array::from_fn(|i| shift[i] + was_ahead[i] * depth - ahead[i] * back));
        posed.with_lens(Lens::unchecked(lens.size(), focal, centre, &distortion))
    }

    /// The camera at these parameters, fit for use.
    pub(super) fn finished(&self, values: &[f64]) -> Camera {
        let camera = self.camera(values);
        camera.with_lens(camera.lens().clone().with_reach())
    }

    /// How far along its axis the first guess meets the table. Turns are about that spot.
    fn depth(&self) -> f64 {
        self.start.position().z.0.abs() / self.start.rotation()[2][2].abs().max(0.2)
    }
}

/// Where `point` appears, whatever the lens's reach. Not a number if it is behind the camera.
pub(super) fn project(camera: &Camera, point: Point) -> Pixel {
    let [x, y, z] = camera.view(point);
    if z > 0.0 { camera.lens().project_unchecked([x / z, y / z]) } else { Pixel::new(f64::NAN, f64::NAN) }
}
