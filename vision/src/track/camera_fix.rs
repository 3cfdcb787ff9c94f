//! A camera that has been found.

use super::Warning;
use super::bundle::CameraSolution;
use crate::fit::{OpticsField, project};
use crate::grey::Picture;
use crate::guided::{GuidedReader, SearchPlan, TagSet};

/// A camera has moved if it sees the table's corners this many pixels away on average. Less would warn of noise.
const MIN_MOVE: f64 = 0.25;
/// How far off its stated size a print must be for a warning, as a share.
const MIN_MISPRINT: f64 = 0.02;

/// All that is known of a camera while it stays put.
#[derive(Debug)]
pub(super) struct CameraFix {
    pub(super) solution: CameraSolution,
    pub(super) optics: OpticsField,
    pub(super) plan: SearchPlan,
    /// Whether `solution` is only the first estimate, because the bundle adjustment found none.
    pub(super) bundle_failed: bool,
}

impl CameraFix {
    /// Whether the two cameras show the table's corners in visibly different places.
    pub(super) fn differs_from(&self, other: &Self, tag_set: &TagSet) -> bool {
        let seen = |fix: &Self| project(&fix.solution.camera, tag_set.table.size().corners());
        seen(self).zip(seen(other)).is_none_or(|(own, other)| own.distance(&other) > MIN_MOVE)
    }

    pub(super) fn reader<'a>(&'a self, picture: Picture<'a>, tag_set: &'a TagSet) -> GuidedReader<'a> {
        self.solution.reader(&self.optics, picture, tag_set)
    }

    /// The anchors' size over their stated size, if the two plainly differ.
    pub(super) fn misprint(&self) -> Option<f64> {
        let scale = self.solution.print_scale;
        (scale.ln().abs() > MIN_MISPRINT).then_some(scale)
    }

    /// What is amiss with it, as the fix of this `camera`.
    pub(super) fn warnings(&self, camera: usize) -> impl Iterator<Item = Warning> {
        let scale = self.misprint().map(|printed| Warning::Scale { printed });
        scale.into_iter().chain(self.bundle_failed.then_some(Warning::RoughCamera { camera }))
    }
}
