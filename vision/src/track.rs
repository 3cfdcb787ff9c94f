//! Follows tagged pieces on a table, frame by frame.
//!
//! # The path of a frame
//!
//! 1. **Find the camera** ([`acquisition`]). The general detector reads the anchors, which place the camera. The
//!    [guided search](crate::guided) then reads every tag, even those that are partly hidden, and each is
//!    [fitted](crate::fit) to its pixels. [`camera_tracker`] does this for the first frame, and again whenever the
//!    camera has moved far. All cameras are then fitted together to all the tags ([`surveying`]).
//! 2. **Follow the tags** ([`follower`]). Any other frame is [registered](steadiness) to that picture,
//!    [relit](relighting), and put into a running [average](frame_average), which notes the blocks that have changed.
//!    Only there, and once they are still again, are the known tags checked ([`readings`]) and new ones searched for
//!    ([`schedule`]).
//! 3. **Place the pieces** ([`fusion`]). All cameras' readings of a tag give one pose with an error. Its height is
//!    drawn towards the [levels](height_levels) that pieces stand on, and the pose is held until the piece moves.
//! 4. **Check the sizes** ([`size_checks`]) of the table and the tags against the picture, and the picture itself
//!    for blur and bad light ([`picture_checks`]). Then write the [`report`].

mod acquisition;
mod anchor_map;
mod camera_fix;
mod camera_tracker;
mod change_threshold;
mod follower;
mod frame_average;
mod fusion;
mod height_levels;
mod patch_snapshot;
mod picture_checks;
mod readings;
mod registered_frame;
mod relighting;
mod report;
mod schedule;
mod size_checks;
mod steadiness;
mod surveying;
mod tag_sizes;

use std::collections::BTreeSet;

use calibration::{Assumed, Camera, Lens, Table};
use tabletop::TagId;

use self::acquisition::PoseSource;
use self::anchor_map::AnchorMap;
use self::camera_tracker::{CameraTracker, SharedState};
use self::follower::TagFollower;
use self::fusion::{Occasion, Tracks};
use self::picture_checks::PictureChecks;
pub use self::report::{Expectations, Report, Warning};
use self::surveying::SurveyBasis;
use crate::guided::TagSet;
use crate::{Frame, check_family};

/// Turns frames from the cameras over one table into sightings of its pieces.
///
/// ```no_run
/// use brikscope_vision::calibration::Table;
/// use brikscope_vision::{Frame, Tracker};
///
/// let mut tracker = Tracker::new(Table::read("table.toml".as_ref())?, vec![None]);
/// for sighting in tracker.track(&[Frame::read("table.jpg".as_ref())?]).sightings {
///     println!("tag {} is {} from the left edge", sighting.id, sighting.pose.at.x);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Tracker {
    tag_set: TagSet,
    assumed: Assumed,
    /// The first id of each range of markers whose size has been seen to be right.
    confirmed: BTreeSet<TagId>,
    expectations: Expectations,
    anchor_map: AnchorMap,
    cameras: Vec<CameraTracker>,
    tracks: Tracks,
    /// One for each camera.
    picture_checks: Vec<PictureChecks>,
    basis: SurveyBasis,
}

impl Tracker {
    /// A tracker with one camera for each of `lenses`. A lens that is `None` is worked out from the anchors.
    pub fn new(table: Table, lenses: Vec<Option<Lens>>) -> Self {
        let cameras = lenses
            .into_iter()
            .enumerate()
            .map(|(index, lens)| CameraTracker::new(index, PoseSource { lens, by_hand: None }));
        Self {
            tag_set: TagSet::new(table, &Assumed::default(), None),
            assumed: Assumed::default(),
            confirmed: BTreeSet::new(),
            expectations: Expectations::default(),
            anchor_map: AnchorMap::default(),
            cameras: cameras.collect(),
            tracks: Tracks::default(),
            picture_checks: Vec::new(),
            basis: SurveyBasis::default(),
        }
    }

    /// Says which ids are in play and which levels exist. Saying the same again costs nothing.
    pub fn expect(&mut self, expectations: Expectations) {
        if expectations.ids != self.expectations.ids {
            self.tag_set = TagSet::new(self.tag_set.table.clone(), &self.assumed, expectations.ids.as_ref());
            self.cameras.iter_mut().for_each(CameraTracker::search_again);
        }
        if expectations.levels != self.expectations.levels {
            self.tracks.resettle(&expectations.levels);
        }
        // What the pieces may stand on bears on the size of their tags.
        if expectations.surfaces() != self.expectations.surfaces() && self.are_sizes_in_doubt() {
            self.basis = SurveyBasis::default();
        }
        self.expectations = expectations;
    }

    /// Places a camera by hand, for a table without anchors. After a knock it is found again from the pieces,
    /// if four or more are standing.
    pub fn fix_camera(&mut self, index: usize, camera: Camera) {
        if let Some(tracker) = self.cameras.get_mut(index) {
            *tracker = CameraTracker::new(index, PoseSource { by_hand: Some(camera), ..tracker.pose_source().clone() });
            self.basis = SurveyBasis::default();
        }
    }

    /// Takes the next frame from each camera, in the order of the lenses. Cameras after the last frame see nothing.
    pub fn track(&mut self, frames: &[Frame]) -> Report {
        self.track_available(&frames.iter().cloned().map(Some).collect::<Vec<_>>())
    }

    /// The same, where some cameras have no frame. They see nothing, and are not warned of.
    pub fn track_available(&mut self, frames: &[Option<Frame>]) -> Report {
        let _stage = tracing::debug_span!("track frame").entered();
        let readable = check_family(self.table().family());
        let readable = readable.map_err(|why| Warning::NoTable { camera: 0, why: why.to_string() });
        if let Err(warning) = readable.and_then(|()| self.measure_table(frames)) {
            let mut report =
                Report { warnings: vec![warning], cameras: vec![None; self.cameras.len()], ..Report::default() };
            self.check_pictures(frames, &mut report);
            return report;
        }
        let mut report = self.follow(frames);
        if report.still && self.correct_tag_sizes() {
            report = self.follow(frames);
        }
        self.check_sizes(&mut report);
        self.check_pictures(frames, &mut report);
        report
    }

    /// The tags that one camera read in its last frame.
    pub fn tags_read_by(&self, camera: usize) -> BTreeSet<TagId> {
        let readings = self.cameras.get(camera).and_then(CameraTracker::follower).map(|it| &it.readings.0);
        readings.into_iter().flatten().filter(|reading| reading.is_seen()).map(|reading| reading.id).collect()
    }

    fn follow(&mut self, frames: &[Option<Frame>]) -> Report {
        self.for_each_camera(frames, |camera, frame, shared| camera.observe(frame, shared));
        let mut found_more = true;
        while found_more && self.place_pieces(frames) {
            // A picture with too few anchors may now be placed by the tags that it shares with the rest.
            found_more = false;
            self.for_each_camera(frames, |camera, frame, shared| found_more |= camera.try_again(frame, shared));
        }
        let seeing = seeing(&self.cameras, frames);
        Report {
            sightings: self.tracks.sightings(),
            warnings: self.warnings(&seeing),
            cameras: self.cameras.iter().map(CameraTracker::camera).collect(),
            still: is_still(&seeing),
        }
    }

    /// Runs `step` for each camera that has a frame.
    fn for_each_camera(
        &mut self,
        frames: &[Option<Frame>],
        mut step: impl FnMut(&mut CameraTracker, &Frame, &mut SharedState),
    ) {
        let held_poses = self.tracks.held_poses();
        let mut shared =
            SharedState { tag_set: &self.tag_set, anchor_map: &mut self.anchor_map, held_poses: &held_poses };
        for (camera, frame) in self.cameras.iter_mut().zip(frames) {
            if let Some(frame) = frame {
                step(camera, frame, &mut shared);
            }
        }
    }

    /// Brings the survey and the pieces up to date with what the cameras have read. Returns whether the table was
    /// surveyed afresh.
    fn place_pieces(&mut self, frames: &[Option<Frame>]) -> bool {
        let afresh = self.survey_if_due(is_still(&seeing(&self.cameras, frames)));
        let _stage = tracing::debug_span!("place pieces").entered();
        let seeing = seeing(&self.cameras, frames);
        let followers: Vec<&TagFollower> = seeing.iter().filter_map(|camera| camera.follower()).collect();
        let occasion = match (afresh, seeing.iter().any(|camera| camera.is_shaking())) {
            (true, _) => Occasion::NewSurvey,
            (false, true) => Occasion::Shaking,
            (false, false) => Occasion::Steady,
        };
        self.tracks.update(&followers, &self.tag_set, &self.expectations.levels, occasion);
        afresh
    }

    fn warnings(&self, seeing: &[&CameraTracker]) -> Vec<Warning> {
        let followers = seeing.iter().filter_map(|camera| camera.follower());
        let twice = followers.flat_map(|follower| follower.readings.duplicates()).chain(self.tracks.doubled());
        let duplicates = twice.collect::<BTreeSet<_>>().into_iter().map(|id| Warning::Duplicate { id });
        let cameras = seeing.iter().flat_map(|tracker| tracker.warnings());
        cameras
            .chain(self.paper_warnings())
            .chain(self.anchor_map.warnings(&self.tag_set.table))
            .chain(duplicates)
            .collect()
    }
}

/// The cameras that have a frame.
fn seeing<'a>(cameras: &'a [CameraTracker], frames: &[Option<Frame>]) -> Vec<&'a CameraTracker> {
    cameras.iter().zip(frames).filter(|(_, frame)| frame.is_some()).map(|(camera, _)| camera).collect()
}

fn is_still(cameras: &[&CameraTracker]) -> bool {
    cameras.iter().all(|camera| !camera.is_shaking() && camera.follower().is_none_or(TagFollower::is_still))
}
