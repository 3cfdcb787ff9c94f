//! A quad taken as a tag's face: its cells, and the greys of its black and its white.

use calibration::Homography;
use nalgebra::{Matrix3, Vector3};

use super::quads::{Quad, distance};
use crate::grey::Picture;

/// The least that a tag's white must exceed its black by.
const LEAST_CONTRAST: f64 = 10.0;

/// A quad divided into cells. Places are in cells from the black square's first corner.
#[derive(Clone, Copy)]
pub(super) struct Face<'a> {
    pub(super) picture: Picture<'a>,
    pub(super) quad: Quad,
    /// Cells along the black square.
    pub(super) side: usize,
    map: Homography,
}

impl<'a> Face<'a> {
    pub(super) fn new(picture: Picture<'a>, quad: Quad, side: usize) -> Option<Self> {
        Some(Self { picture, quad, side, map: Homography::from_unit_square(quad)? })
    }

    #[inline]
    pub(super) fn pixel(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let share = 1.0 / self.side as f64;
        self.map.map([x * share, y * share])
    }

    #[inline]
    pub(super) fn grey(&self, place: [f64; 2]) -> Option<f64> {
        self.sample(self.pixel(place))
    }

    /// The grey at a pixel, or `None` outside the picture.
    #[inline]
    pub(super) fn sample(&self, pixel: [f64; 2]) -> Option<f64> {
        self.picture.sample(pixel.map(|at| at as f32)).map(f64::from)
    }

    /// The mean length of a cell's side, in pixels.
    pub(super) fn cell_length(&self) -> f64 {
        (0..4).map(|i| distance(self.quad[i], self.quad[(i + 1) % 4])).sum::<f64>() / (4 * self.side) as f64
    }

    /// Places beside each outer cell, `depth` cells inside the black square's edge, side by side.
    fn ring(&self, depth: f64) -> impl Iterator<Item = [f64; 2]> + use<> {
        let far = self.side as f64 - depth;
        let middles = (0..self.side).map(|cell| cell as f64 + 0.5);
        middles.flat_map(move |along| [[along, depth], [far, along], [along, far], [depth, along]])
    }

    /// The share of the outline that is darker inside than outside. It is cheap, and rules out most quads.
    pub(super) fn outlined(&self) -> f64 {
        let pairs = self.ring(0.45).zip(self.ring(-0.55));
        let dark_inside = pairs.filter(|&(inner, outer)| {
            self.grey(inner).is_some_and(|black| self.grey(outer).is_none_or(|white| white > black + LEAST_CONTRAST))
        });
        dark_inside.count() as f64 / (4 * self.side) as f64
    }

    /// The greys of the border and the margin.
    pub(super) fn shades(&self) -> Option<Shades> {
        let fit = |depth| Slope::fit(self.ring(depth).filter_map(|place| Some((place, self.grey(place)?))));
        let shades = Shades { black: fit(0.5)?, white: fit(-0.5)? };
        let middle = [self.side as f64 / 2.0; 2];
        (shades.white.at(middle) > shades.black.at(middle) + LEAST_CONTRAST).then_some(shades)
    }
}

/// A grey that varies evenly across a face, as under glare or a soft shadow.
#[derive(Clone, Copy)]
struct Slope([f64; 3]);

impl Slope {
    fn fit(samples: impl Iterator<Item = ([f64; 2], f64)>) -> Option<Self> {
        let (mut normal, mut right) = (Matrix3::zeros(), Vector3::zeros());
        for ([x, y], grey) in samples {
            let row = Vector3::new(x, y, 1.0);
            normal += row * row.transpose();
            right += row * grey;
        }
        Some(Self((normal.try_inverse()? * right).into()))
    }

    fn at(self, [x, y]: [f64; 2]) -> f64 {
        self.0[0] * x + self.0[1] * y + self.0[2]
    }
}

/// What black and white look like across a face.
#[derive(Clone, Copy)]
pub(super) struct Shades {
    black: Slope,
    white: Slope,
}

impl Shades {
    /// `grey` at `place`, on a scale from -1 for black to 1 for white.
    #[inline]
    pub(super) fn lightness(&self, place: [f64; 2], grey: f64) -> f64 {
        let (black, white) = (self.black.at(place), self.white.at(place));
        (2.0 * grey - black - white) / (white - black).max(LEAST_CONTRAST / 2.0)
    }
}
