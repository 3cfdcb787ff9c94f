//! The outcome of a bundle.

use calibration::Camera;
use tabletop::Inches;

use super::terms::{Covariance, camera_slopes};
use super::trust::Trust;
use crate::fit::{Evidence, Optics, Stance};
use crate::grey::Picture;
use crate::search::{Catalogue, Reader};

/// A camera as fitted, and how sure it is.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub(crate) camera: Camera,
    /// The tags' size over their stated size.
    pub(crate) printed: f64,
    pub(super) trust: Trust,
    /// The camera nudged by each term in turn, and the terms' covariance.
    pub(super) doubt: Option<(Vec<Camera>, Covariance)>,
}

impl Placement {
    /// A camera that was placed by hand, whose lens may be some way off.
    pub(crate) fn by_hand(camera: Camera) -> Self {
        Self { camera, printed: 1.0, trust: Trust { slip: 0.002, roughness: 0.008, ..Trust::FIRST }, doubt: None }
    }

    /// Reads a picture from this camera.
    pub(crate) fn reader<'a>(&'a self, optics: Optics, picture: Picture<'a>, catalogue: &'a Catalogue) -> Reader<'a> {
        Reader { picture, catalogue, camera: &self.camera, optics, printed: self.printed }
    }

    /// The standard deviation of the anchors' stated places.
    pub(crate) fn slip(&self) -> Inches {
        self.camera.position().z * self.trust.slip
    }

    /// `evidence` of a tag near `stance`, widened by all that is unsure about the camera.
    pub(crate) fn widen(&self, evidence: &Evidence, stance: &Stance, side: Inches) -> Evidence {
        let evidence = self.trust.doubted(evidence);
        let widened = || {
            let (nudged, covariance) = self.doubt.as_ref()?;
            let slopes = camera_slopes(&self.camera, nudged, stance, side)?;
            let own = evidence.information.cholesky()?.inverse();
            let information = (own + slopes * covariance * slopes.transpose()).cholesky()?.inverse();
            Some(Evidence { quad: evidence.quad, information })
        };
        widened().unwrap_or(evidence)
    }
}
