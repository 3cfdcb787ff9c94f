//! How well a tag's corners are known.

use nalgebra::SMatrix;

use crate::{CornerVector, Quad};

/// A covariance of a [`CornerVector`], its inverse, or a map between two of them.
pub type CornerMatrix = SMatrix<f64, 8, 8>;

/// What a picture says of a tag's corners. A hidden side shows as a lack of information.
#[derive(Clone, Debug)]
pub struct CornerGaussian {
    /// The mean.
    pub quad: Quad,
    /// The inverse of the covariance.
    pub information: CornerMatrix,
}

/// Errors in a quad that its pixels cannot reveal, as standard deviations.
#[derive(Clone, Copy, Debug)]
pub struct QuadSigmas {
    /// Of the whole quad's place, in pixels.
    pub shift: f64,
    /// Of each corner by itself, in pixels.
    pub corner: f64,
    /// Of its size, as a share.
    pub scale: f64,
}

impl CornerGaussian {
    /// Corners that are each good to `sigma` pixels.
    pub fn isotropic(quad: Quad, sigma: f64) -> Self {
        Self { quad, information: CornerMatrix::identity() / (sigma * sigma) }
    }

    /// `None` if some corner is not known at all.
    pub fn covariance(&self) -> Option<CornerMatrix> {
        Some(self.information.cholesky()?.inverse())
    }

    /// The same with `extra` added to its covariance.
    pub fn with_added_covariance(&self, extra: CornerMatrix) -> Self {
        let total = self.covariance().and_then(|own| (own + extra).cholesky());
        Self { quad: self.quad, information: total.map_or(self.information, |total| total.inverse()) }
    }

    /// The same with further errors.
    pub fn inflated(&self, QuadSigmas { shift, corner, scale }: QuadSigmas) -> Self {
        let centre = self.quad.centre();
        let outwards = CornerVector::from_fn(|i, _| (self.quad.0[i] - [centre.x, centre.y][i % 2]) * scale);
        let together = CornerMatrix::from_fn(|i, j| if i % 2 == j % 2 { shift * shift } else { 0.0 });
        self.with_added_covariance(
            together + outwards * outwards.transpose() + CornerMatrix::identity() * corner * corner,
        )
    }
}
