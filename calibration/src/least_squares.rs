//! Linear least squares.

use nalgebra::{RealField, SMatrix, SVector};

/// The `x` that best solves each weighted equation `(row, value, weight)`, which says that `row · x = value`.
/// `ridge` is the weight that holds each unknown at zero. `None` if the equations leave `x` open.
#[inline]
pub fn linear_least_squares<T: RealField + Copy, const N: usize>(
    ridge: SVector<T, N>,
    equations: impl IntoIterator<Item = (SVector<T, N>, T, T)>,
) -> Option<SVector<T, N>> {
    let mut normal = SMatrix::from_diagonal(&ridge);
    let mut right = SVector::zeros();
    for (row, value, weight) in equations {
        normal += row * (row.transpose() * weight);
        right += row * (value * weight);
    }
    Some(normal.cholesky()?.solve(&right))
}
