//! A camera that has been found.

use std::sync::Arc;

use calibration::{Camera, CameraEstimate, LensUse, Survey, project};
use tabletop::Inches;

use super::Warning;
use crate::fit::OpticsField;
use crate::grey::Picture;
use crate::guided::{GuidedReader, SearchPlan, TagSet};

/// A camera has moved if it sees the table's corners this many pixels away on average. Less would warn of noise.
const MIN_MOVE: f64 = 0.25;

/// How far a camera's fit has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// It has been placed by itself, by the tags that are easiest to read.
    Placed,
    /// It has been surveyed together with the other cameras, by every tag.
    Surveyed,
    /// That survey found no solution.
    Unsolved,
}

/// All that is known of a camera while it stays put.
#[derive(Debug)]
pub(super) struct CameraFix {
    /// The last survey that it took part in, and its number there.
    pub(super) survey: Arc<Survey>,
    pub(super) view: usize,
    /// How far the landmarks that this survey rests on may all be from the truth, 95 times in 100.
    pub(super) map_error: Inches,
    pub(super) stage: Stage,
    pub(super) camera: Camera,
    pub(super) optics: OpticsField,
    pub(super) plan: SearchPlan,
}

impl CameraFix {
    /// From a `survey` of this camera alone.
    pub(super) fn new(survey: Survey, optics: OpticsField, plan: SearchPlan) -> Self {
        let camera = survey.cameras()[0].camera();
        Self { survey: Arc::new(survey), view: 0, map_error: Inches::ZERO, stage: Stage::Placed, camera, optics, plan }
    }

    /// Takes a `survey` in which it is this `view`.
    pub(super) fn adopt(&mut self, survey: &Arc<Survey>, view: usize, map_error: Inches) {
        self.survey = Arc::clone(survey);
        self.view = view;
        self.map_error = map_error;
        self.stage = Stage::Surveyed;
        self.camera = self.estimate().camera();
    }

    pub(super) fn estimate(&self) -> &CameraEstimate {
        &self.survey.cameras()[self.view]
    }

    /// Whether the two cameras show the table's corners in visibly different places.
    pub(super) fn differs_from(&self, other: &Self, tag_set: &TagSet) -> bool {
        let seen = |fix: &Self| project(&fix.camera, tag_set.table.size().corners());
        seen(self).zip(seen(other)).is_none_or(|(own, other)| own.distance(&other) > MIN_MOVE)
    }

    pub(super) fn reader<'a>(&'a self, picture: Picture<'a>, tag_set: &'a TagSet) -> GuidedReader<'a> {
        GuidedReader::new(picture, tag_set, &self.camera, &self.optics, self.survey.print())
    }

    /// What is amiss with it, as the fix of this `camera`.
    pub(super) fn warnings(&self, camera: usize) -> impl Iterator<Item = Warning> {
        let lens = match self.estimate().lens_use() {
            LensUse::SetAside => Some(Warning::LensSetAside { camera }),
            LensUse::Fisheye => Some(Warning::FisheyeLens { camera }),
            LensUse::AsGiven | LensUse::UpsideDown => None,
        };
        let cropped = self.estimate().is_cropped().then_some(Warning::Cropped { camera });
        let rough = (self.stage == Stage::Unsolved).then_some(Warning::RoughCamera { camera });
        [lens, cropped, rough].into_iter().flatten()
    }
}
