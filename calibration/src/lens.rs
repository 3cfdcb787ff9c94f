//! How a lens bends rays into pixels.

use serde::{Deserialize, Serialize};

use crate::{Homography, PictureSize, Pixel};

/// The numbers of distortion coefficients that OpenCV's models have.
const MODELS: [usize; 6] = [0, 4, 5, 8, 12, 14];
/// The widest ray that any lens is trusted with, as the tangent of its angle off the axis.
const WIDEST_RAY: f64 = 4.0;
/// No real focal length, and no coordinate of a principal point, is as many pixels as these.
const MAX_FOCAL: f64 = 1e7;
const MAX_CENTRE: f64 = 1e6;
/// Aspect ratios within this share of each other are one shape. It allows for sizes that were rounded.
const ASPECT_TOLERANCE: f64 = 0.01;
/// How far from a picture's middle the centre of a lens with no stated size may be, in picture diagonals. More would
/// take a lens that was calibrated at another resolution.
const MAX_CENTRE_OFFSET: f64 = 0.12;
/// A webcam's usual focal length in picture diagonals: 71 degrees from corner to corner.
pub(crate) const USUAL_FOCAL: f64 = 0.7;

/// Why a lens cannot be made or used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LensError {
    /// A value is NaN or infinite, or a size or focal length is not positive.
    #[error("the {0} is not a usable number; calibrate the lens again")]
    Unusable(&'static str),
    /// No distortion model has this many coefficients.
    #[error("there are {0} distortion coefficients; give 4, 5, 8, 12 or 14")]
    Coefficients(usize),
    /// A fisheye has four.
    #[error("there are {0} distortion coefficients, but a fisheye has 4")]
    FisheyeCoefficients(usize),
    /// The lens was calibrated on pictures of another shape.
    #[error(
        "the lens file was made for {lens} pictures, but this one is {picture}, another shape; \
         use the camera as it was calibrated, calibrate it again, or leave the lens file out"
    )]
    Shape {
        /// The size that the lens was calibrated at.
        lens: PictureSize,
        /// The size of the picture.
        picture: PictureSize,
    },
    /// The lens states no picture size, and its centre is far from this picture's.
    #[error(
        "the lens file states no picture size, and its centre suggests about {suggested}, but this picture is \
         {picture}; add image_width and image_height to the file"
    )]
    Unsized {
        /// Twice the lens's centre.
        suggested: PictureSize,
        /// The size of the picture.
        picture: PictureSize,
    },
}

/// OpenCV's pinhole model with radial, tangential, thin-prism and tilt distortion.
///
/// A *ray* is a direction in the camera's frame, given by its `[x / z, y / z]`: x right, y down, z ahead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredLens", into = "StoredLens")]
pub struct Lens {
    size: Option<PictureSize>,
    focal: [f64; 2],
    centre: Pixel,
    coefficients: [f64; 14],
    /// How many of the coefficients were given.
    model: usize,
    /// The squared length of the ray beyond which the polynomial folds back into the picture.
    max_ray_squared: f64,
}

impl Lens {
    /// A lens from its focal lengths along x and y in pixels, its principal point, and OpenCV's distortion
    /// coefficients. `size` is the picture size that these hold for, if it is known.
    pub fn new(
        size: Option<PictureSize>,
        focal: [f64; 2],
        centre: Pixel,
        distortion: &[f64],
    ) -> Result<Self, LensError> {
        let check = |sound: bool, what| if sound { Ok(()) } else { Err(LensError::Unusable(what)) };
        check(size.is_none_or(|size| size.area() > 0), "picture size")?;
        check(focal.iter().all(|length| (1.0..MAX_FOCAL).contains(length)), "focal length")?;
        check(centre.x.abs() < MAX_CENTRE && centre.y.abs() < MAX_CENTRE, "principal point")?;
        check(distortion.iter().all(|value| value.is_finite()), "distortion")?;
        if !MODELS.contains(&distortion.len()) {
            return Err(LensError::Coefficients(distortion.len()));
        }
        Ok(Self::unchecked(size, focal, centre, distortion).limited_to_fold())
    }

    /// A lens with no distortion, centred on the picture. `focal` is in pixels.
    pub fn pinhole(focal: f64, size: PictureSize) -> Self {
        Self::unchecked(Some(size), [focal; 2], size.centre(), &[])
    }

    /// A lens that takes every ray on trust, for a solver's trial steps.
    pub(crate) fn unchecked(size: Option<PictureSize>, focal: [f64; 2], centre: Pixel, distortion: &[f64]) -> Self {
        let coefficients = std::array::from_fn(|i| distortion.get(i).copied().unwrap_or(0.0));
        Self {
            size,
            focal,
            centre,
            coefficients,
            model: distortion.len().max(5),
            max_ray_squared: WIDEST_RAY * WIDEST_RAY,
        }
    }

    /// The same lens, refusing rays beyond the first fold of its radial polynomial.
    pub(crate) fn limited_to_fold(self) -> Self {
        /// From one ray that is tried to the next, as a tangent.
        const STEP: f64 = 0.005;
        /// A rational model can have a pole and a zero that all but cancel, so a fold must last this many steps.
        const LASTING: i32 = 6;
        let bent = |radius: f64| radius * self.radial(radius * radius);
        let mut radii = (1..).map(|step| f64::from(step) * STEP).take_while(|&radius| radius < WIDEST_RAY);
        let fold =
            radii.find(|&radius| (1..=LASTING).all(|ahead| bent(radius + STEP * f64::from(ahead)) <= bent(radius)));
        Self { max_ray_squared: fold.unwrap_or(WIDEST_RAY).powi(2), ..self }
    }

    /// The picture size that the lens was calibrated at. Some files do not say.
    pub fn size(&self) -> Option<PictureSize> {
        self.size
    }

    /// The focal lengths along x and y, in pixels.
    pub fn focal(&self) -> [f64; 2] {
        self.focal
    }

    /// Where the optical axis meets the picture.
    pub fn centre(&self) -> Pixel {
        self.centre
    }

    /// The distortion coefficients in OpenCV's order: k1, k2, p1, p2, k3, and any more that were given.
    pub fn distortion(&self) -> &[f64] {
        &self.coefficients[..self.model]
    }

    /// The same lens for pictures of `picture`'s size, which must have the shape that it was calibrated at.
    pub fn fitted_to(&self, picture: PictureSize) -> Result<Self, LensError> {
        let Some(lens) = self.size else { return self.assumed_for(picture) };
        let x = f64::from(picture.width) / f64::from(lens.width);
        let y = f64::from(picture.height) / f64::from(lens.height);
        if picture.area() == 0 || (x / y - 1.0).abs() > ASPECT_TOLERANCE {
            return Err(LensError::Shape { lens, picture });
        }
        if lens == picture {
            return Ok(self.clone());
        }
        let centre = self.centre.rescaled(lens, picture);
        Ok(Self { size: Some(picture), focal: [self.focal[0] * x, self.focal[1] * y], centre, ..self.clone() })
    }

    /// The same lens with its focal lengths multiplied by `factor`, as when it is focused anew.
    pub fn zoomed(&self, factor: f64) -> Self {
        Self { focal: self.focal.map(|length| length * factor), ..self.clone() }
    }

    /// The same lens for pictures that have been turned clockwise by so many `quarters`. One that states no size is
    /// left as it is.
    pub fn turned(&self, quarters: u8) -> Self {
        let once = |lens: Self| lens.size.map_or_else(|| lens.clone(), |size| lens.turned_clockwise(size.turned()));
        (0..quarters % 4).fold(self.clone(), |lens, _| once(lens))
    }

    /// Refuses pictures of `size` unless the lens suits them, upright or on its side.
    pub fn check_shape(&self, size: PictureSize) -> Result<(), LensError> {
        self.fitted_to(size).or_else(|error| self.fitted_to(size.turned()).map_err(|_| error)).map(drop)
    }

    /// Each pair of coefficients that has a direction turns as a ray does, from `[x, y]` to `[-y, x]`.
    fn turned_clockwise(&self, turned: PictureSize) -> Self {
        let [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau_x, tau_y] = self.coefficients;
        Self {
            size: Some(turned),
            focal: [self.focal[1], self.focal[0]],
            centre: Pixel::new(f64::from(turned.width) - 1.0 - self.centre.y, self.centre.x),
            coefficients: [k1, k2, p2, -p1, k3, k4, k5, k6, -s3, -s4, s1, s2, -tau_y, tau_x],
            ..*self
        }
    }

    fn assumed_for(&self, picture: PictureSize) -> Result<Self, LensError> {
        if self.centre.distance(picture.centre()) > MAX_CENTRE_OFFSET * picture.diagonal() {
            let suggested = PictureSize::new((2.0 * self.centre.x) as u32, (2.0 * self.centre.y) as u32);
            return Err(LensError::Unsized { suggested, picture });
        }
        Ok(Self { size: Some(picture), ..self.clone() })
    }

    /// Where a ray lands, or `None` if it is wider than the model holds for.
    #[inline]
    pub fn project(&self, ray: [f64; 2]) -> Option<Pixel> {
        (ray[0] * ray[0] + ray[1] * ray[1] <= self.max_ray_squared).then(|| self.project_unchecked(ray))
    }

    #[inline]
    pub(crate) fn project_unchecked(&self, ray: [f64; 2]) -> Pixel {
        let [x, y] = self.distort(ray);
        Pixel::new(self.focal[0] * x + self.centre.x, self.focal[1] * y + self.centre.y)
    }

    /// The ray that lands on `pixel`, by Newton's method, or `None` if the model has none.
    pub fn ray(&self, pixel: Pixel) -> Option<[f64; 2]> {
        const MAX_STEPS: usize = 30;
        /// The first guess is within this share of `max_ray_squared`, and no step is longer than this tangent.
        /// Both keep the search from crossing the fold.
        const START_WITHIN: f64 = 0.8;
        const MAX_STEP: f64 = 0.2;
        /// The residual that ends the search, as a tangent.
        const CONVERGED: f64 = 1e-10;
        const DIFFERENCE_STEP: f64 = 1e-7;
        let target = [(pixel.x - self.centre.x) / self.focal[0], (pixel.y - self.centre.y) / self.focal[1]];
        let inside =
            (START_WITHIN * self.max_ray_squared / (target[0] * target[0] + target[1] * target[1])).sqrt().min(1.0);
        let [mut x, mut y] = [target[0] * inside, target[1] * inside];
        for _ in 0..MAX_STEPS {
            let at = self.distort([x, y]);
            let residual = [target[0] - at[0], target[1] - at[1]];
            if residual[0].abs() + residual[1].abs() < CONVERGED {
                return (x * x + y * y <= self.max_ray_squared).then_some([x, y]);
            }
            let (right, down) = (self.distort([x + DIFFERENCE_STEP, y]), self.distort([x, y + DIFFERENCE_STEP]));
            let (a, b, c, d) = (right[0] - at[0], down[0] - at[0], right[1] - at[1], down[1] - at[1]);
            let scale = DIFFERENCE_STEP / (a * d - b * c);
            x += ((d * residual[0] - b * residual[1]) * scale).clamp(-MAX_STEP, MAX_STEP);
            y += ((a * residual[1] - c * residual[0]) * scale).clamp(-MAX_STEP, MAX_STEP);
        }
        None
    }

    #[inline]
    fn radial(&self, r2: f64) -> f64 {
        let [k1, k2, _, _, k3, k4, k5, k6, ..] = self.coefficients;
        (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1.0 + r2 * (k4 + r2 * (k5 + r2 * k6)))
    }

    #[inline]
    fn distort(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [_, _, p1, p2, _, _, _, _, s1, s2, s3, s4, tau_x, tau_y] = self.coefficients;
        let r2 = x * x + y * y;
        let radial = self.radial(r2);
        let bent = [
            x * radial + 2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x) + r2 * (s1 + r2 * s2),
            y * radial + p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y + r2 * (s3 + r2 * s4),
        ];
        if tau_x == 0.0 && tau_y == 0.0 { bent } else { sensor_tilt(tau_x, tau_y).map(bent) }
    }
}

/// The projection onto a sensor that is turned about x and then y, by these angles in radians.
fn sensor_tilt(about_x: f64, about_y: f64) -> Homography {
    let ((sin_x, cos_x), (sin_y, cos_y)) = (about_x.sin_cos(), about_y.sin_cos());
    Homography([[cos_x, 0.0, 0.0], [-sin_x * sin_y, cos_y, 0.0], [sin_y, -cos_y * sin_x, cos_y * cos_x]])
}

#[derive(Serialize, Deserialize)]
struct StoredLens {
    size: Option<PictureSize>,
    focal: [f64; 2],
    centre: Pixel,
    distortion: Vec<f64>,
}

impl From<Lens> for StoredLens {
    fn from(lens: Lens) -> Self {
        Self { size: lens.size, focal: lens.focal, centre: lens.centre, distortion: lens.distortion().to_vec() }
    }
}

impl TryFrom<StoredLens> for Lens {
    type Error = LensError;

    fn try_from(stored: StoredLens) -> Result<Self, LensError> {
        Self::new(stored.size, stored.focal, stored.centre, &stored.distortion)
    }
}
