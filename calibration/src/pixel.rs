//! Places in a picture.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabletop::TagId;

/// A place in a picture: x right, y down, with pixel centres at whole numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pixel {
    /// Right of the first column's centre.
    pub x: f64,
    /// Below the first row's centre.
    pub y: f64,
}

impl Pixel {
    /// A pixel from its coordinates.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The same place in a copy of the picture that was resized from one size to another.
    pub fn rescaled(self, from: PictureSize, to: PictureSize) -> Self {
        let scale = |at: f64, from: u32, to: u32| (at + 0.5) * f64::from(to) / f64::from(from) - 0.5;
        Self::new(scale(self.x, from.width, to.width), scale(self.y, from.height, to.height))
    }

    /// The distance to `other`, in pixels.
    pub fn distance(self, other: Self) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }

    /// Twice the signed area of a triangle: positive if it runs clockwise in the picture.
    #[inline]
    pub fn twice_area(a: Self, b: Self, c: Self) -> f64 {
        (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
    }
}

impl From<[f64; 2]> for Pixel {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Pixel> for [f64; 2] {
    fn from(pixel: Pixel) -> Self {
        [pixel.x, pixel.y]
    }
}

/// The size of a picture, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PictureSize {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl PictureSize {
    /// A size from its width and height.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The size after a quarter turn.
    pub const fn turned(self) -> Self {
        Self::new(self.height, self.width)
    }

    /// The length of the diagonal, in pixels.
    pub fn diagonal(self) -> f64 {
        f64::from(self.width).hypot(f64::from(self.height))
    }

    /// The middle of the picture.
    pub fn centre(self) -> Pixel {
        Pixel::new((f64::from(self.width) - 1.0) / 2.0, (f64::from(self.height) - 1.0) / 2.0)
    }

    /// Whether `pixel` lies in the picture.
    pub fn contains(self, pixel: Pixel) -> bool {
        let within = |at: f64, count: u32| (-0.5..f64::from(count) - 0.5).contains(&at);
        within(pixel.x, self.width) && within(pixel.y, self.height)
    }
}

/// `1920x1080`.
impl fmt::Display for PictureSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A tag as it appears in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tag {
    /// The number that it encodes.
    pub id: TagId,
    /// The top-left, top-right, bottom-right and bottom-left corners of the upright tag's black square.
    pub corners: [Pixel; 4],
}

impl Tag {
    /// The mean of the corners.
    pub fn centre(&self) -> Pixel {
        let mean = |of: fn(&Pixel) -> f64| self.corners.iter().map(of).sum::<f64>() / 4.0;
        Pixel::new(mean(|corner| corner.x), mean(|corner| corner.y))
    }
}
