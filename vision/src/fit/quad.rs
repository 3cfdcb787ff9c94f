//! Where a tag lies in a picture, and how well that is known.

use calibration::Pixel;
use nalgebra::{Matrix3, SMatrix, SVector};

/// The x and y of each of four corners in turn.
pub(crate) type Corners = SVector<f64, 8>;
/// An inverse covariance of [`Corners`].
pub(crate) type Information = SMatrix<f64, 8, 8>;

/// The corners of a tag's black square on its own *face*, where x runs right and y down.
pub(crate) const FACE: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

/// A tag's black square in a picture: top-left, top-right, bottom-right, bottom-left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quad(pub(crate) Corners);

impl Quad {
    pub(crate) fn new(corners: [Pixel; 4]) -> Self {
        Self(Corners::from_iterator(corners.into_iter().flat_map(|corner| [corner.x, corner.y])))
    }

    pub(crate) fn corners(&self) -> [Pixel; 4] {
        std::array::from_fn(|i| Pixel::new(self.0[2 * i], self.0[2 * i + 1]))
    }

    pub(crate) fn centre(&self) -> Pixel {
        let mean = |axis: usize| (0..4).map(|i| self.0[2 * i + axis]).sum::<f64>() / 4.0;
        Pixel::new(mean(0), mean(1))
    }

    /// Where the diagonals cross, which is where the tag's own centre appears.
    pub(crate) fn middle(&self) -> Pixel {
        let [x, y] = self.warp().map([0.0; 2]);
        Pixel::new(x.into(), y.into())
    }

    /// The mean length of a side, in pixels.
    pub(crate) fn side(&self) -> f64 {
        let corners = self.corners();
        (0..4).map(|i| corners[i].distance(corners[(i + 1) % 4])).sum::<f64>() / 4.0
    }

    /// The mean distance from each corner to its fellow in `other`, in pixels.
    pub(crate) fn distance(&self, other: &Self) -> f64 {
        self.corners().into_iter().zip(other.corners()).map(|(a, b)| a.distance(b)).sum::<f64>() / 4.0
    }

    /// Whether its corners are within `reach` pixels of `other`'s on average, in any of its turns.
    pub(crate) fn is_within(&self, reach: f64, other: &Self) -> bool {
        self.centre().distance(other.centre()) < reach && (0..4).any(|turn| self.turned(turn).distance(other) < reach)
    }

    /// The same square with corner number `first` as its top-left.
    pub(crate) fn turned(&self, first: usize) -> Self {
        Self(Corners::from_fn(|i, _| self.0[(i + 2 * first) % 8]))
    }

    /// Whether `pixel` is inside.
    pub(crate) fn contains(&self, pixel: Pixel) -> bool {
        let corners = self.corners();
        (0..4)
            .map(|i| (corners[i], corners[(i + 1) % 4]))
            .all(|(a, b)| (b.x - a.x) * (pixel.y - a.y) > (b.y - a.y) * (pixel.x - a.x))
    }

    /// The map from the tag's face to the picture.
    pub(crate) fn warp(&self) -> Warp {
        let [a, b, c, d] = self.corners();
        let (sum_x, sum_y) = (a.x - b.x + c.x - d.x, a.y - b.y + c.y - d.y);
        let area = (b.x - c.x) * (d.y - c.y) - (d.x - c.x) * (b.y - c.y);
        let g = (sum_x * (d.y - c.y) - (d.x - c.x) * sum_y) / area;
        let h = ((b.x - c.x) * sum_y - sum_x * (b.y - c.y)) / area;
        let row = |a: f64, b: f64, d: f64| [b - a + g * b, d - a + h * d, a];
        let unit_square = [row(a.x, b.x, d.x), row(a.y, b.y, d.y), [g, h, 1.0]];
        Warp(unit_square.map(|[x, y, one]| [x / 2.0, y / 2.0, one + (x + y) / 2.0].map(|value| value as f32)))
    }
}

/// A perspective map in single precision, for loops over pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp(pub(crate) [[f32; 3]; 3]);

impl Warp {
    #[inline(always)]
    pub(crate) fn map(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [a, b, c] = &self.0;
        let scale = 1.0 / (c[0] * x + c[1] * y + c[2]);
        [(a[0] * x + a[1] * y + a[2]) * scale, (b[0] * x + b[1] * y + b[2]) * scale]
    }

    pub(crate) fn inverse(&self) -> Option<Self> {
        Some(Self(Matrix3::from(self.0).try_inverse()?.into()))
    }

    /// Where the black square lands.
    pub(crate) fn quad(&self) -> Quad {
        Quad(Corners::from_iterator(FACE.into_iter().flat_map(|corner| self.map(corner)).map(f64::from)))
    }

    /// How many pixels lie between two opposite sides of the face, across and down, near its middle.
    pub(crate) fn spans(&self) -> [f32; 2] {
        let step = |[x, y]: [f32; 2]| {
            let (from, to) = (self.map([-x, -y]), self.map([x, y]));
            [to[0] - from[0], to[1] - from[1]]
        };
        let (across, down) = (step([1.0, 0.0]), step([0.0, 1.0]));
        let area = (across[0] * down[1] - across[1] * down[0]).abs();
        [area / down[0].hypot(down[1]), area / across[0].hypot(across[1])]
    }
}

/// What a picture says of a tag's corners, as a Gaussian. A hidden side shows as a lack of information.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    pub(crate) quad: Quad,
    pub(crate) information: Information,
}

impl Evidence {
    /// Corners that are each good to `sigma` pixels.
    pub(crate) fn rough(quad: Quad, sigma: f64) -> Self {
        Self { quad, information: Information::identity() / (sigma * sigma) }
    }

    /// The same with errors that the pixels cannot reveal: a `shift` of the whole and a `wobble` of each corner,
    /// in pixels, and a `swell` as a share of the size. Each is a standard deviation.
    pub(crate) fn doubted(&self, shift: f64, wobble: f64, swell: f64) -> Self {
        let centre = self.quad.centre();
        let outwards = Corners::from_fn(|i, _| (self.quad.0[i] - [centre.x, centre.y][i % 2]) * swell);
        let together = Information::from_fn(|i, j| if i % 2 == j % 2 { shift * shift } else { 0.0 });
        let doubt = together + outwards * outwards.transpose() + Information::identity() * wobble * wobble;
        let doubted = self.information.cholesky().and_then(|known| (known.inverse() + doubt).cholesky());
        Self { quad: self.quad, information: doubted.map_or(self.information, |covariance| covariance.inverse()) }
    }
}
