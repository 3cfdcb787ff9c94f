//! What a webcam does to the light that reaches it.

use std::time::Duration;

use calibration::PictureSize;
use image::{DynamicImage, ImageBuffer, Luma};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use vision::Frame;

use crate::Faults;

/// A picture in linear light, where `u16::MAX` is full exposure.
pub(crate) type Light = ImageBuffer<Luma<u16>, Vec<u16>>;

/// A curve from linear light to grey levels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// Light is raised to one over this.
    pub gamma: f64,
    /// How much of an S is then added, from 0 to 1. It crushes shadows and flattens highlights.
    pub contrast: f64,
}

impl Tone {
    /// Close to sRGB.
    pub const PLAIN: Self = Self { gamma: 2.2, contrast: 0.0 };
    /// A webcam that is set to look punchy.
    pub const HARD: Self = Self { gamma: 2.6, contrast: 0.7 };

    fn grey(self, light: f64) -> f64 {
        let level = light.powf(1.0 / self.gamma);
        255.0 * (level + self.contrast * (level * level * (3.0 - 2.0 * level) - level))
    }
}

/// Blur in linear light, then a tone curve, then noise: the order in which white swells as it does in a real camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optics {
    /// The standard deviation of a Gaussian blur, in pixels.
    pub blur: f32,
    /// The tone curve.
    pub tone: Tone,
    /// The standard deviation of the noise, in grey levels.
    pub noise: f32,
    /// What else is wrong with the camera and the light.
    pub faults: Faults,
    /// Chooses the noise.
    pub seed: u64,
}

impl Default for Optics {
    fn default() -> Self {
        Self { blur: 0.7, tone: Tone::PLAIN, noise: 2.0, faults: Faults::NONE, seed: 0 }
    }
}

impl Optics {
    /// A frame that has a plain tone curve, as it would look through these optics as well as its own.
    pub fn refilm(&self, frame: &Frame) -> Frame {
        let linear: Vec<u16> =
            (0..=255).map(|grey| ((f64::from(grey) / 255.0).powf(Tone::PLAIN.gamma) * 65_535.0) as u16).collect();
        let mut light = Light::new(frame.size().width, frame.size().height);
        light.iter_mut().zip(frame.luma()).for_each(|(light, &grey)| *light = linear[usize::from(grey)]);
        self.develop(light).at(frame.time())
    }

    pub(crate) fn develop(&self, light: Light) -> Frame {
        let size = PictureSize::new(light.width(), light.height());
        let light = self.faults.expose(light);
        let light = if self.blur > 0.0 { DynamicImage::from(light).blur(self.blur).into_luma16() } else { light };
        let greys: Vec<f32> = (0..=u16::MAX).map(|light| self.tone.grey(f64::from(light) / 65_535.0) as f32).collect();
        let noisy = |(&light, grain): (&u16, &f32)| (greys[usize::from(light)] + grain + 0.5) as u8;
        let raw = light.iter().zip(self.grain().iter().cycle()).map(noisy).collect();
        Frame::from_luma(size, self.faults.process(raw, light.width()), Duration::ZERO)
    }

    /// Noise for many rows. Its length is prime, so that it does not line up from row to row when it repeats.
    fn grain(&self) -> Vec<f32> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        // The sum of three even draws from -1 to 1 is nearly normal, with a variance of 1.
        let normal = |_| random.random::<[i8; 3]>().iter().map(|&draw| (f32::from(draw) + 0.5) / 128.0).sum::<f32>();
        (0..100_003).map(normal).map(|grain| grain * self.noise).collect()
    }
}
