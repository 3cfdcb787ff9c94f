//! The terms of a fit besides the corners: how one tag is bent, lit and imaged.

use std::ops::Range;

use nalgebra::SVector;

use super::flaws::{FLAW_TERMS, Flaws};
use super::optics::stops;
use super::{FitMode, Optics};
use crate::statistics::clamped;

pub(super) const APPEARANCE_TERMS: usize = FLAW_TERMS + 14;
/// The last of them, from the blur on, which come from the camera's optics.
pub(super) const OPTICS_TERMS: usize = 6;
/// The terms, in the order of [`Appearance::to_vector`].
pub(super) type AppearanceVector = SVector<f64, APPEARANCE_TERMS>;

/// The contrast, in greys, at which [`Optics::s_curve`] is stated.
const FULL_CONTRAST: f32 = 180.0;
/// The least that the S-curve is scaled by for a tag with little contrast, which keeps it finite.
const MIN_SPAN: f32 = 0.05;

/// Beyond this an S-curve would turn back on itself.
const S_CURVE: Range<f32> = -0.9..0.95;

/// The prior standard deviation of each term of an [`Appearance`], in its own unit. A wider one follows a stranger
/// picture, but is harder to tell from a change in the tag's size, and so loosens its height.
struct AppearanceSigmas {
    grey: f64,
    light_gradient: f64,
    glare_gradient: f64,
    tone_gradient: f64,
    log_blur: f64,
    anisotropy: f64,
    tone_slope: f64,
    s_curve: f64,
    sharpening: f64,
    log_sharpening_radius: f64,
}

const MEASURING: AppearanceSigmas = AppearanceSigmas {
    grey: 60.0,
    light_gradient: 0.05,
    glare_gradient: 10.0,
    tone_gradient: 0.12,
    log_blur: 0.15,
    anisotropy: 0.06,
    tone_slope: 0.18,
    s_curve: 0.1,
    sharpening: 0.02,
    log_sharpening_radius: 0.01,
};
const LEARNING_OPTICS: AppearanceSigmas = AppearanceSigmas {
    tone_gradient: 0.02,
    log_blur: 0.5,
    tone_slope: 0.7,
    s_curve: 0.4,
    sharpening: 0.4,
    log_sharpening_radius: 0.2,
    ..MEASURING
};

/// How one tag is bent, lit and imaged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Appearance {
    pub(super) flaws: Flaws,
    /// The grey of its ink.
    pub(super) black: f32,
    /// The grey of its paper.
    pub(super) white: f32,
    /// The change in brightness from its middle to its right and bottom sides, as a share.
    pub(super) light_gradient: [f32; 2],
    /// The change in the grey of its ink from its middle to those sides, as where shiny tape or toner mirrors a lamp.
    pub(super) glare_gradient: [f32; 2],
    /// The change in the tone curve's slope, as a share. A camera that burns white out hides a shadow, all but for
    /// this.
    pub(super) tone_gradient: [f32; 2],
    /// The standard deviation of the blur, in pixels.
    pub(super) blur: f32,
    /// The logarithm of how much more it is blurred across, and less down, as by motion or a poor lens.
    anisotropy: f32,
    /// The logarithm of the tone curve's slope at this tag's black.
    pub(super) tone_slope: f32,
    /// The rest are as in [`Optics`], but for this tag's contrast.
    pub(super) s_curve: f32,
    pub(super) sharpening: f32,
    pub(super) sharpening_radius: f32,
}

impl Appearance {
    /// What `optics` predicts between these two greys.
    pub(super) fn expected(optics: Optics, black: f32, white: f32) -> Self {
        let (stops, span) = Self::range(black, white);
        let Optics { blur, shadow_lift, s_curve, sharpening, sharpening_radius } = optics;
        Self {
            flaws: Flaws::default(),
            black,
            white,
            light_gradient: [0.0; 2],
            glare_gradient: [0.0; 2],
            tone_gradient: [0.0; 2],
            blur,
            anisotropy: 0.0,
            tone_slope: shadow_lift * stops,
            s_curve: clamped(s_curve * span, S_CURVE),
            sharpening,
            sharpening_radius,
        }
    }

    /// The optics that would have predicted this.
    pub(super) fn optics(&self) -> Optics {
        let (stops, span) = Self::range(self.black, self.white);
        let Self { blur, sharpening, sharpening_radius, .. } = *self;
        Optics {
            blur,
            shadow_lift: self.tone_slope / stops,
            s_curve: self.s_curve / span,
            sharpening,
            sharpening_radius,
        }
    }

    /// How much of the tone curve lies between two greys, for its slope and for its S. Glare leaves little.
    fn range(black: f32, white: f32) -> (f32, f32) {
        (stops(black, white), ((white.min(255.0) - black) / FULL_CONTRAST).powi(2).max(MIN_SPAN))
    }

    /// The blur across the tag and down it.
    pub(super) fn blurs(&self) -> [f32; 2] {
        [self.blur * self.anisotropy.exp(), self.blur / self.anisotropy.exp()]
    }

    pub(super) fn contrast(&self) -> f32 {
        self.white - self.black
    }

    /// The part of the contrast that is not clipped.
    pub(super) fn shown_contrast(&self) -> f32 {
        self.white.min(255.0) - self.black
    }

    /// The light, from 0 at black to 1 at white, that shows as `grey`.
    pub(super) fn light(&self, grey: f32) -> f32 {
        let tone = ((grey - self.black) / self.contrast()).clamp(0.0, 1.0);
        tone / (tone + (1.0 - tone) * self.tone_slope.exp())
    }

    pub(super) fn prior_sigmas(&self, mode: FitMode, is_doubted: bool) -> AppearanceVector {
        let of = if mode == FitMode::LearnOptics { LEARNING_OPTICS } else { MEASURING };
        let flaws = self.flaws.prior_sigmas(is_doubted).map(f64::from);
        let lighting = [of.grey, of.light_gradient, of.glare_gradient, of.tone_gradient].map(|sigma| [sigma; 2]);
        let optics = [of.log_blur, of.anisotropy, of.tone_slope, of.s_curve, of.sharpening, of.log_sharpening_radius];
        AppearanceVector::from_iterator(flaws.into_iter().chain(lighting.into_iter().flatten()).chain(optics))
    }

    pub(super) fn to_vector(self) -> AppearanceVector {
        let lighting = [[self.black, self.white], self.light_gradient, self.glare_gradient, self.tone_gradient];
        let optics = [
            self.blur.ln(),
            self.anisotropy,
            self.tone_slope,
            self.s_curve,
            self.sharpening,
            self.sharpening_radius.ln(),
        ];
        AppearanceVector::from_iterator(
            self.flaws.to_array().into_iter().chain(lighting.into_iter().flatten()).chain(optics).map(f64::from),
        )
    }

    /// The nearest appearance to `terms` that a camera could have.
    pub(super) fn from_vector(terms: AppearanceVector) -> Self {
        // Each limit is in its term's unit. They keep a bad step from making the rendering meaningless. Black and white
        // may lie beyond the greys of a picture that clips them.
        const BLACK: Range<f32> = -40.0..250.0;
        const MAX_WHITE: f32 = 700.0;
        const MIN_CONTRAST: f32 = 4.0;
        const LIGHT_GRADIENT: Range<f32> = -0.3..0.3;
        const GLARE_GRADIENT: Range<f32> = -80.0..80.0;
        const TONE_GRADIENT: Range<f32> = -0.38..0.38;
        const BLUR: Range<f32> = 0.3..5.0;
        const ANISOTROPY: Range<f32> = -0.7..0.7;
        const TONE_SLOPE: Range<f32> = -1.0..3.0;
        const SHARPENING: Range<f32> = 0.0..3.0;
        const SHARPENING_RADIUS: Range<f32> = 0.3..3.0;
        let [
            flaws @ ..,
            black,
            white,
            right,
            down,
            glare_x,
            glare_y,
            x,
            y,
            blur,
            anisotropy,
            tone_slope,
            s_curve,
            sharpening,
            radius,
        ] = <[f32; APPEARANCE_TERMS]>::from(terms.cast());
        let black = clamped(black, BLACK);
        Self {
            flaws: Flaws::from_array(flaws),
            black,
            white: white.min(MAX_WHITE).max(black + MIN_CONTRAST),
            light_gradient: [right, down].map(|gradient| clamped(gradient, LIGHT_GRADIENT)),
            glare_gradient: [glare_x, glare_y].map(|gradient| clamped(gradient, GLARE_GRADIENT)),
            tone_gradient: [x, y].map(|gradient| clamped(gradient, TONE_GRADIENT)),
            blur: clamped(blur.exp(), BLUR),
            anisotropy: clamped(anisotropy, ANISOTROPY),
            tone_slope: clamped(tone_slope, TONE_SLOPE),
            s_curve: clamped(s_curve, S_CURVE),
            sharpening: clamped(sharpening, SHARPENING),
            sharpening_radius: clamped(radius.exp(), SHARPENING_RADIUS),
        }
    }
}
