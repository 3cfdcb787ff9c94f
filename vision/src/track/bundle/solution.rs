//! The outcome of a bundle adjustment.

use calibration::Camera;
use tabletop::Inches;

use super::noise::NoiseModel;
use super::parameters::{Covariance, LinearisedCamera};
use crate::fit::{CornerGaussian, OpticsField, PoseEstimate, TagPose};
use crate::grey::Picture;
use crate::guided::{GuidedReader, TagSet};
use crate::quad::Quad;

/// A camera as fitted, and how sure it is.
#[derive(Clone, Debug)]
pub(crate) struct CameraSolution {
    pub(crate) camera: Camera,
    /// The tags' size over their stated size.
    pub(crate) print_scale: f64,
    pub(super) noise: NoiseModel,
    /// The covariance of its parameters, with the means to carry that into the picture.
    pub(super) uncertainty: Option<(LinearisedCamera, Covariance)>,
}

impl CameraSolution {
    /// A camera that no bundle has fitted, whose lens may be some way off.
    pub(crate) fn rough(camera: Camera) -> Self {
        Self { camera, print_scale: 1.0, noise: NoiseModel::ROUGH, uncertainty: None }
    }

    /// Reads a picture from this camera.
    pub(crate) fn reader<'a>(
        &'a self,
        optics: &'a OpticsField,
        picture: Picture<'a>,
        tag_set: &'a TagSet,
    ) -> GuidedReader<'a> {
        GuidedReader::new(picture, tag_set, &self.camera, optics, self.print_scale)
    }

    /// The standard deviation of the anchors' stated places.
    pub(crate) fn anchor_sigma(&self) -> Inches {
        self.camera.position().z * self.noise.anchor_place
    }

    /// The `gaussian` of the tag at `quad` widened by all that is unsure about the camera, and the pose that it gives.
    pub(crate) fn locate(
        &self,
        quad: &Quad,
        gaussian: &CornerGaussian,
        side: Inches,
    ) -> Option<(CornerGaussian, PoseEstimate)> {
        let start = TagPose::guess(&self.camera, quad, side)?;
        let mut widened = self.noise.inflated(gaussian);
        if let Some((linearised, covariance)) = &self.uncertainty
            && let Some(jacobian) = linearised.jacobian(&start, side)
        {
            widened = widened.with_added_covariance(jacobian * covariance * jacobian.transpose());
        }
        let estimate = start.refined(&[(&self.camera, &widened)], side)?;
        Some((widened, estimate))
    }
}
