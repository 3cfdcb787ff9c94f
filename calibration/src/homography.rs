//! Perspective maps from one plane to another.

use nalgebra::{Matrix3, SVector};

use crate::linear_least_squares;

/// A perspective map between two planes, such as a tag's face and a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homography(
    /// The matrix, row by row.
    pub [[f64; 3]; 3],
);

impl Homography {
    /// The map that takes (0, 0), (1, 0), (1, 1) and (0, 1) to `corners`, or `None` if they are in a line.
    pub fn from_unit_square(corners: [[f64; 2]; 4]) -> Option<Self> {
        let [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] = corners;
        let (sum_x, sum_y) = (x0 - x1 + x2 - x3, y0 - y1 + y2 - y3);
        let area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
        let g = (sum_x * (y3 - y2) - (x3 - x2) * sum_y) / area;
        let h = ((x1 - x2) * sum_y - sum_x * (y1 - y2)) / area;
        let rows = [[x1 - x0 + g * x1, x3 - x0 + h * x3, x0], [y1 - y0 + g * y1, y3 - y0 + h * y3, y0], [g, h, 1.0]];
        (g.is_finite() && h.is_finite()).then_some(Self(rows))
    }

    /// The map that best takes the first of each pair to the second, by the normalised direct linear transform.
    /// It needs four pairs, no three in a line.
    pub fn fit(pairs: &[([f64; 2], [f64; 2])]) -> Option<Self> {
        if pairs.len() < 4 {
            return None;
        }
        let from = Self::conditioning(pairs.iter().map(|pair| pair.0))?;
        let to = Self::conditioning(pairs.iter().map(|pair| pair.1))?;
        let equations = pairs.iter().flat_map(|&(source, target)| {
            let ([x, y], [u, v]) = (from.map(source), to.map(target));
            [
                ([x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y].into(), u, 1.0),
                ([0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y].into(), v, 1.0),
            ]
        });
        let h = linear_least_squares(SVector::<f64, 8>::zeros(), equations)?;
        let fitted = Matrix3::new(h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], 1.0);
        Some(Self((to.inverse()?.matrix() * fitted * from.matrix()).transpose().into()))
    }

    /// Where `point` goes.
    #[inline]
    pub fn map(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [a, b, c] = &self.0;
        let scale = 1.0 / (c[0] * x + c[1] * y + c[2]);
        [(a[0] * x + a[1] * y + a[2]) * scale, (b[0] * x + b[1] * y + b[2]) * scale]
    }

    /// The least and the most that a short step from `point` is lengthened by, whichever way it goes.
    pub fn stretch(&self, point: [f64; 2]) -> [f64; 2] {
        let ([u, v], [a, b, c]) = (self.map(point), &self.0);
        let scale = 1.0 / (c[0] * point[0] + c[1] * point[1] + c[2]);
        let slope = |i: usize| [(a[i] - u * c[i]) * scale, (b[i] - v * c[i]) * scale];
        singular_values(slope(0), slope(1))
    }

    /// The map back, or `None` if this one is singular.
    pub fn inverse(&self) -> Option<Self> {
        Some(Self(self.matrix().try_inverse()?.transpose().into()))
    }

    pub(crate) fn matrix(&self) -> Matrix3<f64> {
        Matrix3::from(self.0).transpose()
    }

    /// Centres points on the origin at unit spread, which keeps the fit well conditioned.
    fn conditioning(points: impl ExactSizeIterator<Item = [f64; 2]> + Clone) -> Option<Self> {
        let count = points.len() as f64;
        let [x, y] = points.clone().fold([0.0; 2], |sum, point| [sum[0] + point[0] / count, sum[1] + point[1] / count]);
        let scale = count / points.map(|point| (point[0] - x).hypot(point[1] - y)).sum::<f64>();
        scale.is_finite().then_some(Self([[scale, 0.0, -scale * x], [0.0, scale, -scale * y], [0.0, 0.0, 1.0]]))
    }
}

/// The singular values of the matrix with these two columns, the smaller first.
pub(crate) fn singular_values([a, b]: [f64; 2], [c, d]: [f64; 2]) -> [f64; 2] {
    let (turning, mirroring) = ((a + d).hypot(b - c) / 2.0, (a - d).hypot(b + c) / 2.0);
    [(turning - mirroring).abs(), turning + mirroring]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_and_the_fit_agree() {
        let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let corners = [[100.0, 80.0], [420.0, 95.0], [380.0, 300.0], [130.0, 340.0]];
        let direct = Homography::from_unit_square(corners).unwrap();
        let fitted = Homography::fit(&square.into_iter().zip(corners).collect::<Vec<_>>()).unwrap();
        let back = direct.inverse().unwrap().map(fitted.map([0.3, 0.8]));
        assert!((back[0] - 0.3).hypot(back[1] - 0.8) < 1e-9);
    }
}
