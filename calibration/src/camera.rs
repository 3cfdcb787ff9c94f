//! A lens at a place over the table.

use nalgebra::{Rotation3, Vector3};
use serde::{Deserialize, Serialize};
use tabletop::{Degrees, Inches, Point};

use crate::{Lens, PictureSize, Pixel};

/// A lens and its pose: everything that maps the table to a picture and back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    lens: Lens,
    /// The camera's right, down and ahead, as directions in the table's frame.
    rotation: [[f64; 3]; 3],
    position: Point,
}

impl Camera {
    /// A camera at `position`. The rows of `rotation` are its right, down and ahead in the table's frame.
    pub fn new(lens: Lens, rotation: [[f64; 3]; 3], position: Point) -> Self {
        Self { lens, rotation, position }
    }

    /// An upright camera with no distortion and `at` in the middle of its picture. `focal` is in pixels.
    /// Looking straight down, it has the far edge at the top.
    pub fn looking_at(from: Point, at: Point, focal: f64, size: PictureSize) -> Self {
        let ahead = (vector(at) - vector(from)).try_normalize(1e-12).unwrap_or(-Vector3::z());
        let right = ahead.cross(&Vector3::z()).try_normalize(1e-9).unwrap_or(Vector3::x());
        Self::new(Lens::pinhole(focal, size), [right.into(), ahead.cross(&right).into(), ahead.into()], from)
    }

    /// The same pose behind another lens.
    pub fn with_lens(&self, lens: Lens) -> Self {
        Self { lens, ..*self }
    }

    /// The same camera for pictures of `size`. There is none for another shape, which was taken in another pose.
    pub fn fitted_to(&self, size: PictureSize) -> Option<Self> {
        Some(self.with_lens(self.lens.fitted_to(size).ok()?))
    }

    /// The camera turned about its own axes by a rotation vector in radians, and shifted along the table's by inches.
    pub fn nudged(&self, turn: [f64; 3], shift: [f64; 3]) -> Self {
        let turned = Rotation3::new(Vector3::from(turn)).matrix() * nalgebra::Matrix3::from(self.rotation).transpose();
        let at = vector(self.position) + Vector3::from(shift);
        Self::new(self.lens.clone(), turned.transpose().into(), Point::new(at.x, at.y, at.z))
    }

    /// Whether `other` is less than `step` away, with each of its axes less than `turn` from this one's.
    pub fn is_within(&self, step: Inches, turn: Degrees, other: &Self) -> bool {
        let mut axes = self.rotation.into_iter().zip(other.rotation);
        self.position.distance(other.position) < step
            && axes.all(|(own, other)| Vector3::from(own).dot(&Vector3::from(other)) > turn.radians().cos())
    }

    /// Its intrinsics: focal length, principal point and distortion.
    pub fn lens(&self) -> &Lens {
        &self.lens
    }

    /// The size of its pictures.
    pub fn size(&self) -> PictureSize {
        self.lens.size().unwrap_or_else(|| {
            let centre = self.lens.centre();
            PictureSize::new((2.0 * centre.x + 1.0) as u32, (2.0 * centre.y + 1.0) as u32)
        })
    }

    /// Where the camera is.
    pub fn position(&self) -> Point {
        self.position
    }

    /// The camera's right, down and ahead, as directions in the table's frame.
    pub fn rotation(&self) -> [[f64; 3]; 3] {
        self.rotation
    }

    /// `point` in the camera's own frame, in inches: right, down and ahead.
    #[inline]
    pub fn to_camera_frame(&self, point: Point) -> [f64; 3] {
        let (x, y, z) = (point.x.0 - self.position.x.0, point.y.0 - self.position.y.0, point.z.0 - self.position.z.0);
        let along = |axis: &[f64; 3]| axis[0] * x + axis[1] * y + axis[2] * z;
        [along(&self.rotation[0]), along(&self.rotation[1]), along(&self.rotation[2])]
    }

    /// Where `point` appears, which may be outside the picture. `None` if it is behind the camera or far to one side.
    #[inline]
    pub fn project(&self, point: Point) -> Option<Pixel> {
        let [x, y, z] = self.to_camera_frame(point);
        if z > 0.0 { self.lens.project([x / z, y / z]) } else { None }
    }

    /// The distance along its axis to the table, in inches. A camera that looks along the table gets a finite one.
    pub fn axis_depth(&self) -> f64 {
        /// The cosine of 78 degrees off vertical.
        const MIN_COSINE: f64 = 0.2;
        let [_, _, [_, _, downwards]] = self.rotation;
        self.position.z.0.abs() / downwards.abs().max(MIN_COSINE)
    }

    /// The direction in the table's frame that `pixel` looks along, one inch deep along the camera's axis.
    fn direction(&self, pixel: Pixel) -> Option<[f64; 3]> {
        let ([x, y], [right, down, ahead]) = (self.lens.ray(pixel)?, &self.rotation);
        Some(std::array::from_fn(|axis| right[axis] * x + down[axis] * y + ahead[axis]))
    }

    /// The point at `height` that appears at `pixel`. `None` if the ray never reaches that height.
    pub fn locate(&self, pixel: Pixel, height: Inches) -> Option<Point> {
        let [x, y, z] = self.direction(pixel)?;
        let depth = (height - self.position.z) / z;
        (depth.0 > 0.0 && depth.0.is_finite()).then(|| Point {
            x: self.position.x + depth * x,
            y: self.position.y + depth * y,
            z: height,
        })
    }
}

fn vector(point: Point) -> Vector3<f64> {
    Vector3::new(point.x.0, point.y.0, point.z.0)
}
