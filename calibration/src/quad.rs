//! Where a tag lies in a picture.

use nalgebra::{Matrix3, SVector};

use crate::{Homography, Pixel};

/// The x and y of each of four corners in turn.
pub type CornerVector = SVector<f64, 8>;

/// The corners of a tag's black square in *tag coordinates*, where x runs right and y down.
pub const TAG_CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

/// Four corners in a picture, clockwise. Those of a tag that has been read begin at its black square's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad(pub CornerVector);

impl Quad {
    /// The quad with these corners.
    #[inline]
    pub fn new(corners: [Pixel; 4]) -> Self {
        Self(CornerVector::from_iterator(corners.into_iter().flat_map(|corner| [corner.x, corner.y])))
    }

    /// Its corners in turn.
    #[inline]
    pub fn corners(&self) -> [Pixel; 4] {
        std::array::from_fn(|i| Pixel::new(self.0[2 * i], self.0[2 * i + 1]))
    }

    /// The mean of the corners.
    #[inline]
    pub fn centre(&self) -> Pixel {
        let mean = |axis: usize| (0..4).map(|i| self.0[2 * i + axis]).sum::<f64>() / 4.0;
        Pixel::new(mean(0), mean(1))
    }

    /// Where the diagonals cross, which is where the tag's own centre appears.
    pub fn diagonal_crossing(&self) -> Pixel {
        let [x, y] = self.warp().map([0.0; 2]);
        Pixel::new(x.into(), y.into())
    }

    /// The mean length of a side, in pixels.
    #[inline]
    pub fn side(&self) -> f64 {
        let corners = self.corners();
        (0..4).map(|i| corners[i].distance(corners[(i + 1) % 4])).sum::<f64>() / 4.0
    }

    /// The mean distance from each corner to its fellow in `other`, in pixels.
    #[inline]
    pub fn distance(&self, other: &Self) -> f64 {
        self.corners().into_iter().zip(other.corners()).map(|(a, b)| a.distance(b)).sum::<f64>() / 4.0
    }

    /// Whether its corners are within `reach` pixels of `other`'s on average, in any of its turns.
    pub fn is_within(&self, reach: f64, other: &Self) -> bool {
        self.centre().distance(other.centre()) < reach && (0..4).any(|turn| self.turned(turn).distance(other) < reach)
    }

    /// The same square with corner number `first` as its top-left.
    #[inline]
    pub fn turned(&self, first: usize) -> Self {
        Self(CornerVector::from_fn(|i, _| self.0[(i + 2 * first) % 8]))
    }

    /// Whether `pixel` is inside.
    #[inline]
    pub fn contains(&self, pixel: Pixel) -> bool {
        let corners = self.corners();
        (0..4).all(|i| Pixel::twice_area(corners[i], corners[(i + 1) % 4], pixel) > 0.0)
    }

    /// How each corner moves when every side moves a pixel outwards.
    pub(crate) fn outwards(&self) -> CornerVector {
        let corner = |index: usize| self.0.fixed_rows::<2>(2 * (index % 4)).into_owned();
        let mut outwards = CornerVector::zeros();
        for index in 0..4 {
            let [a, b] = [1, 3].map(|other| (corner(index) - corner(index + other)).normalize());
            outwards.fixed_rows_mut::<2>(2 * index).copy_from(&((a + b) / a.perp(&b).abs()));
        }
        outwards
    }

    /// The map from the unit square to the picture, or `None` if the corners are in a line.
    #[inline]
    pub fn homography(&self) -> Option<Homography> {
        Homography::from_unit_square(self.corners().map(Into::into))
    }

    /// The map from tag coordinates to the picture. For corners in a line it gives NaN, which is outside any picture.
    #[inline]
    pub fn warp(&self) -> Warp {
        let Some(Homography(rows)) = self.homography() else { return Warp([[f32::NAN; 3]; 3]) };
        Warp(rows.map(|[x, y, one]| [x / 2.0, y / 2.0, one + (x + y) / 2.0].map(|value| value as f32)))
    }
}

/// A homography in single precision, for loops over pixels.
#[derive(Clone, Copy, Debug)]
pub struct Warp(pub [[f32; 3]; 3]);

impl Warp {
    /// Where a point goes.
    #[inline(always)]
    pub fn map(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [a, b, c] = &self.0;
        let scale = 1.0 / (c[0] * x + c[1] * y + c[2]);
        [(a[0] * x + a[1] * y + a[2]) * scale, (b[0] * x + b[1] * y + b[2]) * scale]
    }

    /// The map back, or `None` if this one is singular.
    pub fn inverse(&self) -> Option<Self> {
        Some(Self(Matrix3::from(self.0).try_inverse()?.into()))
    }

    /// Where the black square lands.
    #[inline]
    pub fn quad(&self) -> Quad {
        Quad(CornerVector::from_iterator(TAG_CORNERS.into_iter().flat_map(|corner| self.map(corner)).map(f64::from)))
    }

    /// The steps in the picture from the middle of the left side to that of the right, and from the top to the bottom.
    #[inline]
    fn axes(&self) -> [[f32; 2]; 2] {
        [[1.0, 0.0], [0.0, 1.0]].map(|[x, y]| {
            let (from, to) = (self.map([-x, -y]), self.map([x, y]));
            [to[0] - from[0], to[1] - from[1]]
        })
    }

    /// How many pixels lie between two opposite sides of the black square, across and down, near its middle.
    #[inline]
    pub fn spans(&self) -> [f32; 2] {
        let [across, down] = self.axes();
        let area = area_between(across, down);
        [area / down[0].hypot(down[1]), area / across[0].hypot(across[1])]
    }

    /// How far a round blur runs along one diagonal of a tag that is seen at a slant: the arcsine of its correlation.
    ///
    /// Such a blur is the one along the tag's own axes, plus this times the two standard deviations times the mixed
    /// second derivative of the light. That is exact at a corner of a cell, and far from one.
    #[inline]
    pub fn slant(&self) -> f32 {
        let [across, down] = self.axes();
        (-(across[0] * down[0] + across[1] * down[1])).atan2(area_between(across, down))
    }
}

/// The area of the parallelogram on two steps.
#[inline]
fn area_between(across: [f32; 2], down: [f32; 2]) -> f32 {
    (across[0] * down[1] - across[1] * down[0]).abs()
}
