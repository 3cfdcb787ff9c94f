//! Finds the camera from one frame, and every tag in it.

use calibration::{Anchor, Camera, Lens, SurveyError, Tag, lens_as_held, survey};
use tabletop::{Inches, TagId};

use super::anchor_map::AnchorMap;
use super::bundle::{Bundle, CameraSolution, Observation, PosePrior};
use super::camera_fix::CameraFix;
use crate::Frame;
use crate::fit::{CornerGaussian, Height, OpticsField, TagPose};
use crate::grey::Picture;
use crate::guided::{Effort, FittedTag, Leads, PictureReading, TagSet, UnplacedReader};
use crate::quad::Quad;
use crate::statistics::median;

/// The most pieces that help to fit the camera. More tell the lens better, and slow the bundle.
const MAX_BUNDLE_PIECES: usize = 64;
/// The least share of a piece's tag that must be in view for it to help.
const MIN_VISIBLE_IN_BUNDLE: f32 = 0.7;
/// A piece is at a level if it is within this many standard deviations of it, and this share of the camera's height.
const LEVEL_SIGMAS: f64 = 2.5;
const LEVEL_TOLERANCE: f64 = 0.002;
/// The fewest pieces that are taken to share a level. Fewer may agree by chance, and would bend the lens.
const MIN_COMMON_LEVEL: usize = 5;

/// The fewest standing pieces that a camera with no anchors can be found again from, and the most that are used.
pub(super) const MIN_LANDMARKS: usize = 4;
const MAX_LANDMARKS: usize = 16;
/// The standard deviation of their corners, in pixels.
const LANDMARK_SIGMA: f64 = 0.2;
/// How far from where it is held a piece may seem and still count as standing there.
const MAX_LANDMARK_SHIFT: Inches = Inches(0.15);

/// How a camera is to be found.
#[derive(Clone, Debug)]
pub(super) enum PoseSource {
    /// From the anchors, behind this lens if it is known.
    Anchors(Option<Lens>),
    /// It was here when it was last known, and only the pieces can tell if it has moved.
    ByHand(Camera),
}

/// One attempt to find the camera.
pub(super) struct Acquisition<'a> {
    pub(super) frame: &'a Frame,
    pub(super) tag_set: &'a TagSet,
    pub(super) pose_source: &'a PoseSource,
    /// Where pieces were last known to stand.
    pub(super) held_poses: &'a [(TagId, TagPose)],
    /// The optics of a moment ago, while the camera is still shaking. Then the guided search is skipped, for speed.
    pub(super) shaking_optics: Option<OpticsField>,
}

impl Acquisition<'_> {
    fn picture(&self) -> Picture<'_> {
        Picture::of(self.frame)
    }

    /// The camera and every tag in view, anchors included.
    pub(super) fn run(&self, anchor_map: &mut AnchorMap) -> Result<(CameraFix, Vec<FittedTag>), SurveyError> {
        let effort = if self.shaking_optics.is_some() { Effort::Quick } else { Effort::Full };
        let tags = self.unplaced().detect(effort);
        let lens = match self.pose_source {
            PoseSource::Anchors(Some(lens)) => {
                Some(lens_as_held(&anchor_map.applied_to(&self.tag_set.table), &tags, self.frame.size(), lens)?)
            }
            PoseSource::Anchors(None) | PoseSource::ByHand(_) => None,
        };
        let (solution, optics, fitted) = match self.pose_source {
            PoseSource::Anchors(_) => self.survey_anchors(&tags, lens.as_ref(), anchor_map)?,
            PoseSource::ByHand(camera) => {
                let camera = camera.with_lens(camera.lens().fitted_to(self.frame.size())?);
                let camera = self.relocalised(&camera, &tags).unwrap_or(camera);
                (CameraSolution::rough(camera), self.learn_optics(&tags), Vec::new())
            }
        };
        let anchors =
            self.tag_set.table.anchors().iter().map(|anchor| (anchor.id, TagPose::level(anchor_map.pose(anchor))));
        let expected: Vec<_> = anchors.chain(self.held_poses.iter().copied()).collect();
        let leads = Leads { fitted, detected: &tags, expected: &expected };
        let PictureReading { tags: found, optics, plan } =
            solution.reader(&optics, self.picture(), self.tag_set).read_picture(leads, effort);
        let mut fix = CameraFix { solution, optics, plan, bundle_failed: false };
        if let PoseSource::Anchors(_) = self.pose_source {
            self.adjust(&mut fix, lens.as_ref(), &found, anchor_map);
        }
        Ok((fix, found))
    }

    fn unplaced(&self) -> UnplacedReader<'_> {
        UnplacedReader { picture: self.picture(), tag_set: self.tag_set }
    }

    fn learn_optics(&self, tags: &[Tag]) -> OpticsField {
        self.shaking_optics.unwrap_or_else(|| self.unplaced().learn_optics(tags))
    }

    /// A first camera, from the anchors alone.
    fn survey_anchors(
        &self,
        tags: &[Tag],
        lens: Option<&Lens>,
        anchor_map: &AnchorMap,
    ) -> Result<(CameraSolution, OpticsField, Vec<FittedTag>), SurveyError> {
        let first = survey(&anchor_map.applied_to(&self.tag_set.table), tags, self.frame.size(), lens)?;
        let nearest = |anchor: &Anchor| {
            let expected = first.camera.project(anchor.pose.at)?;
            let same = tags.iter().filter(|tag| tag.id == anchor.id);
            same.min_by(|a, b| a.centre().distance(expected).total_cmp(&b.centre().distance(expected))).copied()
        };
        let anchors: Vec<Tag> = first.anchors.iter().filter_map(nearest).collect();
        let optics = self.learn_optics(&anchors);
        let found = self.unplaced().measure(&anchors, &optics);
        let (_, observations) = self.anchor_observations(&first.camera, first.scale, &found, anchor_map);
        let solution = Bundle::new(first.camera.clone(), lens, first.scale, observations).solve();
        // The survey's camera will do to search by. `adjust` tries again, and reports a failure.
        Ok((solution.unwrap_or_else(|| CameraSolution::rough(first.camera)), optics, found))
    }

    /// The camera near `old` that sees two thirds of the pieces standing where they are held to, if there is one.
    fn relocalised(&self, old: &Camera, tags: &[Tag]) -> Option<Camera> {
        let landmark = |tag: &Tag| {
            let &(_, pose) = self.held_poses.iter().find(|(id, _)| *id == tag.id)?;
            let gaussian = CornerGaussian::isotropic(Quad::new(tag.corners), LANDMARK_SIGMA);
            let prior = PosePrior::Anchor { pose: pose.without_tilt(), extra_sigma: 0.0 };
            Some(Observation { gaussian, side: self.tag_set.get(tag.id)?.side, prior, pose })
        };
        let mut landmarks: Vec<Observation> = tags.iter().filter_map(landmark).take(MAX_LANDMARKS).collect();
        let fewest = MIN_LANDMARKS.max(landmarks.len() * 2 / 3);
        while landmarks.len() >= fewest {
            let mut bundle = Bundle::new(old.clone(), Some(old.lens()), 1.0, landmarks.clone());
            let camera = bundle.solve()?.camera;
            let shifts =
                landmarks.iter().zip(&bundle.observations).map(|(held, now)| held.pose.at().distance(now.pose.at()));
            let (worst, shift) = shifts.enumerate().max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
            if shift < MAX_LANDMARK_SHIFT {
                return Some(camera);
            }
            landmarks.remove(worst);
        }
        None
    }

    /// Each anchor in view. Of two with one id, the nearer to its place is taken.
    fn anchor_observations(
        &self,
        camera: &Camera,
        print_scale: f64,
        found: &[FittedTag],
        anchor_map: &AnchorMap,
    ) -> (Vec<TagId>, Vec<Observation>) {
        let table = &self.tag_set.table;
        let observation = |anchor: &Anchor| {
            let (side, place) = (self.tag_set.get(anchor.id)?.side, anchor_map.pose(anchor).at);
            let same = found.iter().filter(|tag| tag.id == anchor.id);
            let lying = same
                .filter_map(|tag| Some((tag, TagPose::lying_at(camera, &tag.fit.quad, side * print_scale, place.z)?)));
            let (tag, seen) =
                lying.min_by(|(_, a), (_, b)| a.at.distance(place).0.total_cmp(&b.at.distance(place).0))?;
            let prior = anchor_map.prior(table, anchor, seen);
            Some((anchor.id, Observation { gaussian: tag.fit.inflated(), side, prior, pose: TagPose::level(seen) }))
        };
        table.anchors().iter().filter_map(observation).unzip()
    }

    /// Fits the camera again to every anchor, and to pieces, which cover the middle of the picture as anchors do not.
    fn adjust(&self, fix: &mut CameraFix, lens: Option<&Lens>, found: &[FittedTag], anchor_map: &mut AnchorMap) {
        let first = &fix.solution;
        let (ids, mut observations) = self.anchor_observations(&first.camera, first.print_scale, found, anchor_map);
        observations.extend(self.piece_observations(first, found));
        let mut bundle = Bundle::new(first.camera.clone(), lens, first.print_scale, observations);
        let Some(solution) = bundle.solve() else {
            fix.bundle_failed = true;
            return;
        };
        let poses = bundle.observations.iter().map(|observation| observation.pose.without_tilt());
        anchor_map.record(&self.tag_set.table, ids.into_iter().zip(poses), solution.anchor_sigma());
        fix.solution = solution;
    }

    fn piece_observations(&self, solution: &CameraSolution, found: &[FittedTag]) -> Vec<Observation> {
        let is_clear_piece =
            |tag: &&FittedTag| tag.fit.visible > MIN_VISIBLE_IN_BUNDLE && !self.tag_set.is_anchor(tag.id);
        let clear: Vec<_> = found.iter().filter(is_clear_piece).collect();
        let observation = |tag: &&FittedTag| {
            let side = self.tag_set.get(tag.id)?.side;
            let (_, estimate) = solution.locate(&tag.fit.quad, &tag.fit.gaussian, side * solution.print_scale)?;
            let observation =
                Observation { gaussian: tag.fit.inflated(), side, prior: PosePrior::Free, pose: estimate.pose };
            Some((observation, estimate.height()))
        };
        let stride = clear.len().div_ceil(MAX_BUNDLE_PIECES).max(1);
        let (mut observations, heights): (Vec<_>, Vec<_>) =
            clear.iter().step_by(stride).filter_map(observation).unzip();

        let tolerance = LEVEL_TOLERANCE * solution.camera.position().z.0;
        let is_at = |level: f64, height: &Height| (height.mean - level).abs() < LEVEL_SIGMAS * height.sigma + tolerance;
        let all_at = |level: f64| heights.iter().filter(move |height| is_at(level, height));
        let mode = heights.iter().map(|height| height.mean).max_by_key(|&level| all_at(level).count());
        if let Some(mode) = mode
            && all_at(mode).count() >= MIN_COMMON_LEVEL
        {
            let level = f64::from(median(all_at(mode).map(|height| height.mean as f32)));
            for (observation, _) in observations.iter_mut().zip(&heights).filter(|(_, height)| is_at(level, height)) {
                observation.prior = PosePrior::CommonLevel;
            }
        }
        observations
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use calibration::{Assumed, PictureSize, Table};
    use tabletop::{Degrees, TableSize};

    use super::*;
    use crate::Warning;
    use crate::fit::{CornerMatrix, Optics, project};
    use crate::guided::SearchPlan;

    /// The warnings after a bundle of a standard table's anchors, whose corners have this `information`.
    fn warnings_after_bundle(information: CornerMatrix) -> Vec<Warning> {
        let (table, optics) = (Table::standard(TableSize::default()), OpticsField::default());
        let camera = Camera::framing(table.size(), PictureSize::new(1280, 720), Degrees(20.0));
        let seen = |anchor: &Anchor| {
            let corners = project(&camera, anchor.corners()).unwrap().corners();
            let mut tag = FittedTag::rough(&Tag { id: anchor.id, corners }, Optics::default());
            tag.fit.gaussian.information = information;
            tag
        };
        let found: Vec<FittedTag> = table.anchors().iter().map(seen).collect();
        let tag_set = &TagSet::new(table, &Assumed::default(), None);
        let frame = &Frame::from_luma(camera.size(), Vec::new(), Duration::ZERO);
        let plan = SearchPlan::new(tag_set, &camera, 1.0, 100.0);
        let mut fix = CameraFix { solution: CameraSolution::rough(camera), optics, plan, bundle_failed: false };
        let pose_source = &PoseSource::Anchors(None);
        let acquisition = Acquisition { frame, tag_set, pose_source, held_poses: &[], shaking_optics: None };
        acquisition.adjust(&mut fix, None, &found, &mut AnchorMap::default());
        fix.warnings(0).collect()
    }

    #[test]
    fn a_bundle_that_fails_is_warned_of() {
        assert_eq!(warnings_after_bundle(CornerMatrix::identity()), []);
        assert_eq!(warnings_after_bundle(CornerMatrix::zeros()), [Warning::RoughCamera { camera: 0 }]);
    }
}
