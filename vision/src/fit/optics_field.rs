//! A camera's optics, spot by spot.

use calibration::Pixel;

use super::Optics;

/// What has been learned of how a camera shows tags in each part of its picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OpticsField {
    typical: Optics,
}

impl OpticsField {
    pub(crate) fn uniform(typical: Optics) -> Self {
        Self { typical }
    }

    pub(crate) fn at(&self, _pixel: Pixel) -> Optics {
        self.typical
    }
}
