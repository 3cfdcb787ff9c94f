//! A camera as the parameters that the bundle moves, each a step from where it started.

use calibration::{Camera, Lens, Pixel};
use nalgebra::{SMatrix, SVector};
use tabletop::Inches;

use crate::fit::{TagPose, project};
use crate::quad::Quad;

// The index of each parameter, or of the first of a group.
/// A rotation vector about the camera's own axes, in radians.
const ROTATION: usize = 0;
/// Along the table's axes, in inches.
const TRANSLATION: usize = 3;
/// The logarithm of the focal length, and of its change from x to y.
const LOG_FOCAL: usize = 6;
const LOG_ASPECT: usize = 7;
/// The principal point's x and y, in picture diagonals.
const CENTRE: usize = 8;
/// The distortion coefficients. p1 and p2 follow them.
pub(super) const K1: usize = 10;
pub(super) const K2: usize = 11;
/// The logarithm of the tags' printed size over their stated size.
pub(super) const LOG_PRINT_SCALE: usize = 14;
/// The height of the level that most pieces share, in inches.
pub(super) const COMMON_LEVEL: usize = 15;
const COUNT: usize = 16;

/// The step of a finite difference, in each parameter's own unit.
const DIFFERENCE_STEP: f64 = 1e-6;

pub(super) type Parameters = SVector<f64, COUNT>;
pub(super) type Covariance = SMatrix<f64, COUNT, COUNT>;
/// How a tag's corners move with each parameter.
pub(super) type CameraJacobian = SMatrix<f64, 8, COUNT>;

/// A camera, and the same with each of its own parameters nudged in turn.
#[derive(Clone, Debug)]
pub(super) struct LinearisedCamera {
    pub(super) camera: Camera,
    nudged: Vec<Camera>,
}

impl LinearisedCamera {
    pub(super) fn new(start: &Camera, parameters: &Parameters) -> Option<Self> {
        let nudged =
            (0..LOG_PRINT_SCALE).map(|index| camera(start, &(parameters + Parameters::ith(index, DIFFERENCE_STEP))));
        Some(Self { camera: camera(start, parameters)?, nudged: nudged.collect::<Option<_>>()? })
    }

    /// For a tag at `pose`. The column of the common level is left at zero.
    pub(super) fn jacobian(&self, pose: &TagPose, side: Inches) -> Option<CameraJacobian> {
        let corners = pose.corners(side);
        let quad = project(&self.camera, corners)?;
        let derivative = |moved: Quad| (moved.0 - quad.0) / DIFFERENCE_STEP;
        let mut jacobian = CameraJacobian::zeros();
        for (index, camera) in self.nudged.iter().enumerate() {
            jacobian.set_column(index, &derivative(project(camera, corners)?));
        }
        jacobian.set_column(LOG_PRINT_SCALE, &derivative(pose.seen_by(&self.camera, side * DIFFERENCE_STEP.exp())?));
        Some(jacobian)
    }
}

fn camera(start: &Camera, steps: &Parameters) -> Option<Camera> {
    let (lens, diagonal, zoom) = (start.lens(), start.size().diagonal(), steps[LOG_FOCAL].exp());
    let focal = [lens.focal()[0] * zoom, lens.focal()[1] * (steps[LOG_FOCAL] + steps[LOG_ASPECT]).exp()];
    let centre = Pixel::new(lens.centre().x + steps[CENTRE] * diagonal, lens.centre().y + steps[CENTRE + 1] * diagonal);
    let mut distortion = lens.distortion().to_vec();
    distortion.iter_mut().zip(steps.fixed_rows::<4>(K1)).for_each(|(own, change)| *own += change);
    // Turning about the spot that it looks at, and backing away as it zooms, keep the problem nearly linear.
    let turned = start.nudged(steps.fixed_rows::<3>(ROTATION).into(), [0.0; 3]);
    let ([_, _, was_ahead], [_, _, ahead], depth) = (start.rotation(), turned.rotation(), start.axis_depth());
    let shift = std::array::from_fn(|axis| steps[TRANSLATION + axis] + depth * (was_ahead[axis] - ahead[axis] * zoom));
    Some(turned.nudged([0.0; 3], shift).with_lens(Lens::new(lens.size(), focal, centre, &distortion).ok()?))
}

/// A lens's own values, in the places of its parameters.
pub(super) fn lens_parameters(lens: &Lens, diagonal: f64) -> Parameters {
    let ([x, y], centre) = (lens.focal(), lens.centre());
    let intrinsics = [x.ln(), (y / x).ln(), centre.x / diagonal, centre.y / diagonal];
    let values = [0.0; LOG_FOCAL].into_iter().chain(intrinsics).chain(lens.distortion().iter().copied().take(4));
    Parameters::from_iterator(values.chain(std::iter::repeat(0.0)))
}
