//! One camera: finding the table, losing it, and finding it again.

use std::time::Duration;

use calibration::{Camera, SurveyError, TagPose};
use tabletop::TagId;

use super::Warning;
use super::acquisition::{Acquisition, PoseSource};
use super::anchor_map::AnchorMap;
use super::camera_fix::CameraFix;
use super::follower::TagFollower;
use super::frame_average::Ticks;
use super::steadiness::Verdict;
use crate::grey::Picture;
use crate::guided::{FittedTag, GuidedReader, TagSet};
use crate::{Frame, looks_mirrored};

/// A camera that moves again within this time is still shaking.
const SHAKING: Duration = Duration::from_millis(110);
/// How long a knock is warned of.
const KNOCK_WARNING: Duration = Duration::from_secs(2);
/// After this many failures in a row, the table is looked for only so often. That saves time, and delays recovery.
const FAILURES_BEFORE_BACKOFF: u32 = 3;
const BACKOFF: Duration = Duration::from_millis(200);
/// The picture is tried in a mirror, which doubles the cost, once in this many failures.
const MIRROR_EVERY: u32 = 8;

/// What the cameras share.
pub(super) struct SharedState<'a> {
    pub(super) tag_set: &'a TagSet,
    pub(super) anchor_map: &'a mut AnchorMap,
    /// Where each piece is held to stand.
    pub(super) held_poses: &'a [(TagId, TagPose)],
}

/// A run of failures to find the table.
#[derive(Debug)]
struct Lost {
    warning: Warning,
    failures: u32,
}

/// Finds one camera, and has its tags followed for as long as its frames can be registered.
#[derive(Debug)]
pub(super) struct CameraTracker {
    index: usize,
    pose_source: PoseSource,
    /// From the camera as last found. It is out of date while the table is `lost`.
    follower: Option<TagFollower>,
    lost: Option<Lost>,
    time: Duration,
    /// When the table was last looked for, and when the camera was last found to have moved.
    tried: Duration,
    knocked: Option<Duration>,
    /// Whether the camera was still shaking when it was last found.
    shaking: bool,
}

impl CameraTracker {
    pub(super) fn new(index: usize, pose_source: PoseSource) -> Self {
        let (time, tried) = (Duration::ZERO, Duration::ZERO);
        Self { index, pose_source, follower: None, lost: None, time, tried, knocked: None, shaking: false }
    }

    /// Forgets all but how the camera is to be found.
    pub(super) fn restart(&mut self) {
        *self = Self::new(self.index, self.pose_source.clone());
    }

    pub(super) fn pose_source(&self) -> &PoseSource {
        &self.pose_source
    }

    /// The camera as last found.
    pub(super) fn fix(&self) -> Option<&CameraFix> {
        self.follower.as_ref().map(|follower| &follower.fix)
    }

    /// The camera as it stood for the last frame that showed the table.
    pub(super) fn camera(&self) -> Option<Camera> {
        self.follower.as_ref().map(TagFollower::camera)
    }

    /// Its readings, if they can be believed now.
    pub(super) fn follower(&self) -> Option<&TagFollower> {
        if self.lost.is_none() { self.follower.as_ref() } else { None }
    }

    pub(super) fn follower_mut(&mut self) -> Option<&mut TagFollower> {
        if self.lost.is_none() { self.follower.as_mut() } else { None }
    }

    pub(super) fn is_shaking(&self) -> bool {
        self.shaking
    }

    /// Has everything searched again, as when other ids are expected.
    pub(super) fn search_again(&mut self) {
        self.follower.iter_mut().for_each(TagFollower::search_again);
    }

    pub(super) fn observe(&mut self, frame: &Frame, shared: &mut SharedState) {
        let ticks = Ticks::between(std::mem::replace(&mut self.time, frame.time()), frame.time());
        let since = self.time.abs_diff(self.tried);
        self.follower.take_if(|follower| follower.average.size() != frame.size());
        let backs_off = self.lost.as_ref().is_some_and(|lost| lost.failures >= FAILURES_BEFORE_BACKOFF);
        if backs_off && since < BACKOFF && !since.is_zero() {
            return;
        }
        let verdict =
            self.follower.as_mut().map_or(Verdict::Lost, |follower| follower.judge(Picture::of(frame), ticks));
        // The first steady moment after a shake is the time for a careful look.
        let recovered = self.shaking && since > SHAKING && verdict == Verdict::Steady;
        if recovered || matches!(verdict, Verdict::Lost | Verdict::Moved | Verdict::Outdated) {
            match self.find_table(frame, shared, matches!(verdict, Verdict::Lost | Verdict::Moved)) {
                Ok(()) => return,
                Err(error) if verdict == Verdict::Lost => {
                    self.lost = Some(self.diagnose(&error, frame, shared.tag_set));
                    return;
                }
                // The anchors may be covered, but the frame is registered.
                Err(_) => self.follower.iter_mut().for_each(TagFollower::carry_on),
            }
        }
        self.lost = None;
        let Some(follower) = self.follower.as_mut().filter(|_| verdict != Verdict::Blurred) else { return };
        follower.follow(Picture::of(frame), ticks, shared.tag_set);
        for (id, pose) in follower.moved_anchors(shared.tag_set) {
            shared.anchor_map.move_anchor(id, pose);
        }
    }

    /// Looks at `frame` again if the table was not found in it, now that more is known. Says whether it is found now.
    pub(super) fn try_again(&mut self, frame: &Frame, shared: &mut SharedState) -> bool {
        self.lost.is_some() && self.find_table(frame, shared, true).is_ok()
    }

    /// Makes `frame` the reference picture. If the camera `may_have_moved` and is found elsewhere, that is a knock.
    fn find_table(&mut self, frame: &Frame, shared: &mut SharedState, may_have_moved: bool) -> Result<(), SurveyError> {
        if let (Some(latest), Some(camera)) = (self.camera(), &mut self.pose_source.by_hand) {
            *camera = latest;
        }
        let SharedState { tag_set, held_poses, .. } = *shared;
        let shaking = self.knocked.is_some_and(|then| then < self.time && self.time - then <= SHAKING);
        let shaking_optics = if shaking { self.fix().map(|fix| fix.optics) } else { None };
        let acquisition = Acquisition { frame, tag_set, pose_source: &self.pose_source, held_poses, shaking_optics };
        let outcome = acquisition.run(shared.anchor_map);
        self.tried = self.time;
        self.shaking = shaking_optics.is_some() && outcome.is_ok();
        let (fix, mut found) = outcome?;
        let reader = fix.reader(Picture::of(frame), tag_set);
        found.sort_by_cached_key(|tag| distance_from_expected(tag, &reader, shared).map(f64::to_bits));
        if may_have_moved && self.fix().is_some_and(|old| old.differs_from(&fix, tag_set)) {
            self.knocked = Some(self.time);
        }
        self.follower = Some(TagFollower::new(fix, Picture::of(frame), found, tag_set));
        self.lost = None;
        Ok(())
    }

    fn diagnose(&self, error: &SurveyError, frame: &Frame, tag_set: &TagSet) -> Lost {
        let (camera, failures) = (self.index, self.lost.as_ref().map_or(0, |lost| lost.failures));
        let mirrored = match &self.lost {
            _ if matches!(error, SurveyError::Lens(_)) => false,
            Some(last) if !failures.is_multiple_of(MIRROR_EVERY) => matches!(last.warning, Warning::Mirrored { .. }),
            _ => looks_mirrored(frame, &tag_set.table),
        };
        let warning =
            if mirrored { Warning::Mirrored { camera } } else { Warning::NoTable { camera, why: error.to_string() } };
        Lost { warning, failures: failures.saturating_add(1) }
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let was_knocked = self.knocked.is_some_and(|then| self.time.abs_diff(then) < KNOCK_WARNING);
        let of_pose = match &self.lost {
            Some(lost) => Some(lost.warning.clone()),
            None => was_knocked.then_some(Warning::CameraMoved { camera: self.index }),
        };
        let flickers = self.follower().is_some_and(|follower| follower.average.light().flickers());
        let flicker = flickers.then_some(Warning::Flicker { camera: self.index });
        of_pose.into_iter().chain(flicker).chain(self.fix().into_iter().flat_map(|fix| fix.warnings(self.index)))
    }
}

/// Ranks tags that share an id. The piece is the one nearest to where it was, or else to the middle of the table.
fn distance_from_expected(tag: &FittedTag, reader: &GuidedReader, shared: &SharedState) -> Option<f64> {
    let table = &shared.tag_set.table;
    let at = TagPose::guess(reader.camera, &tag.fit.quad, reader.side(tag.id)?)?.at();
    let held = shared.held_poses.iter().find(|(id, _)| *id == tag.id).map(|(_, pose)| pose.at());
    let laid = table.anchor(tag.id).map(|anchor| shared.anchor_map.pose(anchor).at);
    Some(at.distance(held.or(laid).unwrap_or(table.size().centre())).0)
}
