//! A grey picture that can be sampled between its pixels.

use calibration::PictureSize;

#[derive(Clone, Copy)]
pub(crate) struct Plane<'a> {
    pub(crate) luma: &'a [u8],
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl<'a> Plane<'a> {
    pub(crate) fn new(luma: &'a [u8], size: PictureSize) -> Self {
        Self { luma, width: size.width as usize, height: size.height as usize }
    }

    pub(crate) fn row(&self, y: usize) -> &'a [u8] {
        &self.luma[y * self.width..][..self.width]
    }

    /// The grey level at a place, or `None` outside the picture.
    #[inline]
    pub(crate) fn sample(&self, [x, y]: [f64; 2]) -> Option<f64> {
        let (column, row) = (x as u32 as usize, y as u32 as usize);
        if !(x >= 0.0 && y >= 0.0 && column + 1 < self.width && row + 1 < self.height) {
            return None;
        }
        let (right, down, at) = (x - column as f64, y - row as f64, row * self.width + column);
        let along = |at: usize| f64::from(self.luma[at]) * (1.0 - right) + f64::from(self.luma[at + 1]) * right;
        Some(along(at) * (1.0 - down) + along(at + self.width) * down)
    }
}
