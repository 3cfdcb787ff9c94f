//! Samples a quad as a tag's cells, and models the greys of its black and its white.

use calibration::{Homography, Pixel, Quad, linear_least_squares};
use nalgebra::Vector3;

use crate::grey::Picture;

/// The least that a tag's white must exceed its black by, in greys. Less reads dimmer tags, and tries more noise.
const MIN_CONTRAST: f64 = 10.0;
/// A rough quad's outline is tested this many cells inside its edge, and outside. Both lean outwards from the middles
/// of the cells, since a thresholded shape is smaller than its tag.
const TESTED_INSIDE: f64 = 0.45;
const TESTED_OUTSIDE: f64 = 0.55;

/// A quad divided into cells. Places are in cells from the black square's first corner.
#[derive(Clone, Copy)]
pub(super) struct QuadSampler<'a> {
    pub(super) picture: Picture<'a>,
    pub(super) quad: Quad,
    /// Cells along the black square.
    pub(super) side: usize,
    map: Homography,
}

impl<'a> QuadSampler<'a> {
    pub(super) fn new(picture: Picture<'a>, quad: Quad, side: usize) -> Option<Self> {
        Some(Self { picture, quad, side, map: quad.homography()? })
    }

    #[inline]
    pub(super) fn pixel(&self, [x, y]: [f64; 2]) -> Pixel {
        let share = 1.0 / self.side as f64;
        self.map.map([x * share, y * share]).into()
    }

    #[inline]
    pub(super) fn grey(&self, place: [f64; 2]) -> Option<f64> {
        self.sample(self.pixel(place))
    }

    /// The grey at a pixel, or `None` outside the picture.
    #[inline]
    pub(super) fn sample(&self, pixel: Pixel) -> Option<f64> {
        self.picture.sample([pixel.x as f32, pixel.y as f32]).map(f64::from)
    }

    /// The mean length of a cell's side, in pixels.
    pub(super) fn cell_length(&self) -> f64 {
        self.quad.side() / self.side as f64
    }

    /// Places beside each outer cell, `depth` cells inside the black square's edge, side by side.
    fn ring(&self, depth: f64) -> impl Iterator<Item = [f64; 2]> + use<> {
        let far = self.side as f64 - depth;
        let middles = (0..self.side).map(|cell| cell as f64 + 0.5);
        middles.flat_map(move |along| [[along, depth], [far, along], [along, far], [depth, along]])
    }

    /// The share of the outline that is darker inside than outside. It is cheap, and rules out most quads.
    pub(super) fn outlined(&self) -> f64 {
        let pairs = self.ring(TESTED_INSIDE).zip(self.ring(-TESTED_OUTSIDE));
        let dark_inside = pairs.filter(|&(inner, outer)| {
            self.grey(inner).is_some_and(|black| self.grey(outer).is_none_or(|white| white > black + MIN_CONTRAST))
        });
        dark_inside.count() as f64 / (4 * self.side) as f64
    }

    /// The greys of the border and the margin.
    pub(super) fn grey_model(&self) -> Option<GreyModel> {
        let fit = |depth| GreyPlane::fit(self.ring(depth).filter_map(|place| Some((place, self.grey(place)?))));
        let grey_model = GreyModel { black: fit(0.5)?, white: fit(-0.5)? };
        let middle = [self.side as f64 / 2.0; 2];
        (grey_model.white.at(middle) > grey_model.black.at(middle) + MIN_CONTRAST).then_some(grey_model)
    }
}

/// A grey that varies linearly across a tag, as under glare or a soft shadow.
#[derive(Clone, Copy)]
struct GreyPlane(Vector3<f64>);

impl GreyPlane {
    fn fit(samples: impl Iterator<Item = ([f64; 2], f64)>) -> Option<Self> {
        let equations = samples.map(|([x, y], grey)| (Vector3::new(x, y, 1.0), grey, 1.0));
        linear_least_squares(Vector3::zeros(), equations).map(Self)
    }

    fn at(self, [x, y]: [f64; 2]) -> f64 {
        self.0.dot(&Vector3::new(x, y, 1.0))
    }
}

/// What black and white look like across a tag.
#[derive(Clone, Copy)]
pub(super) struct GreyModel {
    black: GreyPlane,
    white: GreyPlane,
}

impl GreyModel {
    /// `grey` at `place`, on a scale from -1 for black to 1 for white.
    #[inline]
    pub(super) fn lightness(&self, place: [f64; 2], grey: f64) -> f64 {
        let (black, white) = (self.black.at(place), self.white.at(place));
        (2.0 * grey - black - white) / (white - black).max(MIN_CONTRAST / 2.0)
    }
}
