//! A camera as the parameters that the bundle moves.

use nalgebra::{Matrix3, SVector, Vector3};

use crate::lens::USUAL_FOCAL;
use crate::{Camera, Lens, PictureSize, Pixel, Quad};

// The index of each parameter, or of the first of a group. Those of the lens are its differences from a base lens.
/// A rotation vector about the camera's own axes, in radians.
pub(super) const ROTATION: usize = 0;
/// Along the table's axes, in inches.
pub(super) const TRANSLATION: usize = 3;
/// The logarithm of the focal length, and of its change from x to y.
pub(super) const LOG_FOCAL: usize = 6;
pub(super) const LOG_ASPECT: usize = 7;
/// The principal point's x and y, in picture diagonals.
pub(super) const CENTRE: usize = 8;
/// Radial distortion, in terms of the radius ρ that is 1 in the picture's corners, so that one prior suits every focal
/// length. The terms shrink a radius by ρ², and stretch it by ρ²(1 - ρ²) and by ρ²(1 - ρ²)(1 - 2ρ²).
pub(super) const BARREL: usize = 10;
pub(super) const MOUSTACHE: usize = 11;
pub(super) const RIPPLE: usize = 12;
/// OpenCV's p1 and p2.
pub(super) const TANGENTIAL: usize = 13;
/// How many pixels outside its true place each side of a tag is measured, as when ink or light spreads.
pub(super) const EDGE_BIAS: usize = 15;
pub(super) const COUNT: usize = 16;

/// Barrel distortion b is the ratio (1 + 0.8 bρ²) / (1 + 1.8 bρ²). That is the Padé approximant of a fisheye's
/// arctangent, and never folds back as a polynomial does.
const BARREL_DENOMINATOR: f64 = 1.8;

pub(super) type CameraParameters = SVector<f64, COUNT>;

/// A camera whose pose and lens can be adjusted.
#[derive(Clone, Debug)]
pub(crate) struct CameraModel {
    /// The lens at which the lens parameters are zero.
    base: Lens,
    /// Whether that is from a lens file.
    pub(crate) calibrated: bool,
    /// Those of the pose are always zero, since it is held in `camera`.
    pub(super) parameters: CameraParameters,
    /// Its lens takes every ray on trust: see [`Self::finished`].
    pub(crate) camera: Camera,
}

impl CameraModel {
    /// A model that starts as `camera`, and expects the `calibrated` lens, or else a usual one.
    pub(crate) fn new(camera: &Camera, calibrated: Option<&Lens>) -> Self {
        let size = camera.size();
        let base = calibrated.cloned().unwrap_or_else(|| Lens::pinhole(USUAL_FOCAL * size.diagonal(), size));
        let parameters = CameraParameters::ith(LOG_FOCAL, (camera.lens().focal()[0] / base.focal()[0]).ln());
        let camera = camera.with_lens(lens(&base, size, &parameters));
        Self { base, calibrated: calibrated.is_some(), parameters, camera }
    }

    /// The same after a `step`. The spot that the picture is centred on keeps its place and its size in the picture,
    /// so the camera swings round it, and backs away as it zooms. That makes the problem nearly linear.
    pub(super) fn stepped(&self, step: &CameraParameters) -> Self {
        let mut parameters = self.parameters + step;
        parameters.fixed_rows_mut::<LOG_FOCAL>(0).fill(0.0);
        let turned = self.camera.nudged(step.fixed_rows::<3>(ROTATION).into(), [0.0; 3]);
        let turned = turned.with_lens(lens(&self.base, self.camera.size(), &parameters));
        let depth = self.camera.axis_depth();
        let swing = middle_ray(&self.camera) * depth - middle_ray(&turned) * (depth * step[LOG_FOCAL].exp());
        let camera = turned.nudged([0.0; 3], (swing + step.fixed_rows::<3>(TRANSLATION)).into());
        Self { base: self.base.clone(), calibrated: self.calibrated, parameters, camera }
    }

    /// Where four corners that are truly at `quad` would be measured.
    pub(super) fn with_edge_bias(&self, quad: Quad) -> Quad {
        Quad(quad.0 + quad.outwards() * self.parameters[EDGE_BIAS])
    }

    /// The camera, fit for use.
    pub(crate) fn finished(&self) -> Camera {
        self.camera.with_lens(self.camera.lens().clone().limited_to_fold())
    }
}

/// The direction in the table's frame that the middle of the picture looks along, ignoring distortion.
fn middle_ray(camera: &Camera) -> Vector3<f64> {
    let (middle, centre, focal) = (camera.size().centre(), camera.lens().centre(), camera.lens().focal());
    Matrix3::from(camera.rotation())
        * Vector3::new((middle.x - centre.x) / focal[0], (middle.y - centre.y) / focal[1], 1.0)
}

fn lens(base: &Lens, size: PictureSize, parameters: &CameraParameters) -> Lens {
    let zoom = parameters[LOG_FOCAL].exp();
    let focal = [base.focal()[0] * zoom, base.focal()[1] * zoom * parameters[LOG_ASPECT].exp()];
    let shift = parameters.fixed_rows::<2>(CENTRE) * size.diagonal();
    let centre = Pixel::new(base.centre().x + shift.x, base.centre().y + shift.y);

    let [barrel, moustache, ripple] = [BARREL, MOUSTACHE, RIPPLE].map(|index| parameters[index]);
    let denominator = BARREL_DENOMINATOR * barrel.max(0.0);
    // ρ² over a ray's r².
    let unit = (2.0 * focal[0] / size.diagonal()).powi(2);
    let changes = [
        (denominator - barrel + moustache + ripple) * unit,
        -(moustache + 3.0 * ripple) * unit * unit,
        parameters[TANGENTIAL],
        parameters[TANGENTIAL + 1],
        2.0 * ripple * unit * unit * unit,
        denominator * unit,
        0.0,
        0.0,
    ];
    let mut distortion = base.distortion().to_vec();
    distortion.resize(distortion.len().max(changes.len()), 0.0);
    distortion.iter_mut().zip(changes).for_each(|(coefficient, change)| *coefficient += change);
    Lens::unchecked(Some(size), focal, centre, &distortion)
}

/// A camera, and the same with each of its parameters nudged in turn, for finite differences.
#[derive(Clone, Debug)]
pub(super) struct LinearisedCamera {
    pub(super) model: CameraModel,
    pub(super) nudged: [Camera; EDGE_BIAS],
}

/// The step of a finite difference, in each parameter's own unit.
pub(super) const DIFFERENCE_STEP: f64 = 1e-6;

impl LinearisedCamera {
    pub(super) fn new(model: CameraModel) -> Self {
        let nudged = std::array::from_fn(|index| model.stepped(&CameraParameters::ith(index, DIFFERENCE_STEP)).camera);
        Self { model, nudged }
    }
}
