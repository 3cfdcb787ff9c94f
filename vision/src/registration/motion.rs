//! How far each part of a picture has shifted when its camera has moved a little.

use calibration::{Camera, PictureSize, Pixel, linear_least_squares};
use nalgebra::{Matrix6, Matrix6x2, Vector2, Vector4, Vector6};

use crate::statistics::{median, quantile};

/// The residuals at which a shift loses all its weight, round by round, in the pixels that it was measured in. It
/// starts wide, so that a roll is not taken for stray patches.
const TOLERANCES: [f32; 4] = [6.0, 3.0, 1.5, 1.0];
/// The standard deviations of a change in the linear and the quadratic terms, as shares of the typical change in the
/// shifts. Smaller ones steady the parts of the picture that are hidden, and follow a roll or a wide lens less well.
const LINEAR_SIGMA: f32 = 2.0;
const QUADRATIC_SIGMA: f32 = 0.5;
/// That typical change is this quantile, since a roll hardly shifts the middle. It is at least this many pixels.
const TYPICAL_QUANTILE: f32 = 0.75;
const MIN_CHANGE: f32 = 0.05;

/// A measurement of how far one spot has shifted, in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    pub(super) at: [f32; 2],
    pub(super) by: [f32; 2],
    pub(super) sigma: f32,
}

/// A shift that is a quadratic in the place. To first order that covers a turn of the camera behind a distorting lens,
/// a step of it over a flat table, a zoom, a stabiliser's crop and a rolling shutter's shear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motion {
    /// The picture's middle, and one over the distance from there to its corners.
    centre: [f32; 2],
    scale: f32,
    /// What each of the [terms](Self::terms) adds to the shift along x, and along y.
    coefficients: Matrix6x2<f32>,
}

impl Motion {
    /// No motion, of a picture of this size.
    pub(crate) fn none(size: PictureSize) -> Self {
        let Pixel { x, y } = size.centre();
        Self { centre: [x as f32, y as f32], scale: (2.0 / size.diagonal()) as f32, coefficients: Matrix6x2::zeros() }
    }

    #[inline(always)]
    fn terms(&self, [x, y]: [f32; 2]) -> [f32; 6] {
        let (x, y) = ((x - self.centre[0]) * self.scale, (y - self.centre[1]) * self.scale);
        [1.0, x, y, x * x, x * y, y * y]
    }

    /// From a place in the reference picture to where it is in the frame, in pixels.
    #[inline(always)]
    pub(crate) fn shift_at(&self, at: [f32; 2]) -> [f32; 2] {
        let (terms, [along_x, along_y]) = (self.terms(at), &self.coefficients.data.0);
        let sum = |coefficients: &[f32; 6]| coefficients.iter().zip(terms).map(|(a, b)| a * b).sum();
        [sum(along_x), sum(along_y)]
    }

    /// The shifts along x and along y in the row `y`, as functions of x. They are quicker than [`Self::shift_at`].
    #[inline(always)]
    pub(crate) fn along_row(&self, y: f32) -> [impl Fn(f32) -> f32; 2] {
        let (y, centre, scale) = ((y - self.centre[1]) * self.scale, self.centre[0], self.scale);
        self.coefficients.data.0.map(|[one, by_x, by_y, by_xx, by_xy, by_yy]| {
            let (constant, slope) = (one + (by_y + by_yy * y) * y, by_x + by_xy * y);
            move |x: f32| constant + (slope + by_xx * (x - centre) * scale) * (x - centre) * scale
        })
    }

    /// Where a pixel of the reference picture is in the frame.
    pub(crate) fn map(&self, pixel: Pixel) -> Pixel {
        let [x, y] = self.shift_at([pixel.x as f32, pixel.y as f32]);
        Pixel::new(pixel.x + f64::from(x), pixel.y + f64::from(y))
    }

    /// The furthest apart that the two motions put any of `pixels`.
    pub(crate) fn distance(&self, other: &Self, pixels: &[Pixel]) -> f64 {
        pixels.iter().map(|&pixel| self.map(pixel).distance(other.map(pixel))).fold(0.0, f64::max)
    }

    fn residual(&self, shift: &Shift) -> Vector2<f32> {
        Vector2::from(shift.by) - Vector2::from(self.shift_at(shift.at))
    }

    /// By how many pixels it misses a `shift`.
    pub(super) fn misses(&self, shift: &Shift) -> f32 {
        self.residual(shift).norm()
    }

    /// The same, with all of the picture moved as far as makes it meet a `shift`.
    pub(super) fn jumped_to(mut self, shift: &Shift) -> Self {
        let jump = self.residual(shift).transpose();
        self.coefficients.set_row(0, &(self.coefficients.row(0) + jump));
        self
    }

    /// The motion near this one that most of `shifts` agree on: their median, refined by Tukey's biweight. They were
    /// measured in pixels binned by `bin`.
    pub(super) fn refitted(&self, shifts: &[Shift], bin: f32) -> Option<Self> {
        let changes: Vec<Vector2<f32>> = shifts.iter().map(|shift| self.residual(shift)).collect();
        let typical =
            quantile(&mut changes.iter().map(Vector2::norm).collect::<Vec<_>>(), TYPICAL_QUANTILE).max(MIN_CHANGE);
        let [linear, quadratic] = [LINEAR_SIGMA, QUADRATIC_SIGMA].map(|share| (share * typical).powi(-2));
        let prior = Matrix6::from_diagonal(&Vector6::new(0.0, linear, linear, quadratic, quadratic, quadratic));
        let mut motion = *self;
        for axis in 0..2 {
            motion.coefficients[(0, axis)] += median(changes.iter().map(|change| change[axis]));
        }
        for tolerance in TOLERANCES {
            let (mut normal, mut right) = (prior, Matrix6x2::zeros());
            for (shift, change) in shifts.iter().zip(&changes) {
                let nearness = (1.0 - motion.residual(shift).norm_squared() / (tolerance * bin).powi(2)).max(0.0);
                let terms = Vector6::from(self.terms(shift.at));
                let weighted = terms * (nearness / shift.sigma).powi(2);
                normal += weighted * terms.transpose();
                right += weighted * change.transpose();
            }
            motion.coefficients = self.coefficients + normal.cholesky()?.solve(&right);
        }
        Some(motion)
    }

    /// The reference picture's `camera`, turned and zoomed on the spot so that it sees `pixels` move most nearly so.
    pub(crate) fn applied_to(&self, camera: &Camera, pixels: &[Pixel]) -> Option<Camera> {
        /// Of the finite differences, in radians and as a share of the focal length.
        const STEP: f64 = 1e-4;
        let changed =
            |by: Vector4<f64>| camera.nudged([by.x, by.y, by.z], [0.0; 3]).with_lens(camera.lens().zoomed(1.0 + by.w));
        let stepped: [Camera; 4] = std::array::from_fn(|axis| changed(Vector4::ith(axis, STEP)));
        let equations = |&pixel: &Pixel| {
            let point = camera.locate(pixel, tabletop::Inches::ZERO)?;
            let (from, to) = (camera.project(point)?, self.map(pixel));
            let mut slopes = [Vector4::zeros(); 2];
            for (axis, camera) in stepped.iter().enumerate() {
                let seen = camera.project(point)?;
                slopes[0][axis] = (seen.x - from.x) / STEP;
                slopes[1][axis] = (seen.y - from.y) / STEP;
            }
            Some([(slopes[0], to.x - pixel.x, 1.0), (slopes[1], to.y - pixel.y, 1.0)])
        };
        linear_least_squares(Vector4::zeros(), pixels.iter().filter_map(equations).flatten()).map(changed)
    }
}
