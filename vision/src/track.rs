//! Follows tagged pieces on a table, frame by frame.
//!
//! # The path of a frame
//!
//! 1. **Find the camera** ([`acquisition`]). The general detector reads the anchors, and a [`bundle`] adjustment fits
//!    the camera to them. The [guided search](crate::guided) then reads every tag, even those that are partly hidden,
//!    and each is [fitted](crate::fit) to its pixels. [`camera_tracker`] does this for the first frame, and again
//!    whenever the camera has moved far.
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
mod bundle;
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
mod tag_sizes;

use std::collections::BTreeSet;

use calibration::{Assumed, Camera, Lens, Table};
use tabletop::TagId;

use self::acquisition::PoseSource;
use self::anchor_map::AnchorMap;
use self::camera_tracker::{CameraTracker, SharedState};
use self::follower::TagFollower;
use self::fusion::Tracks;
use self::picture_checks::PictureChecks;
pub use self::report::{Expectations, Report, Warning};
use crate::guided::{TagSet, max_tag_height};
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
}

impl Tracker {
    /// A tracker with one camera for each of `lenses`. A lens that is `None` is worked out from the anchors.
    pub fn new(table: Table, lenses: Vec<Option<Lens>>) -> Self {
        let cameras =
            lenses.into_iter().enumerate().map(|(index, lens)| CameraTracker::new(index, PoseSource::Anchors(lens)));
        Self {
            tag_set: TagSet::new(table, &Assumed::default(), None),
            assumed: Assumed::default(),
            confirmed: BTreeSet::new(),
            expectations: Expectations::default(),
            anchor_map: AnchorMap::default(),
            cameras: cameras.collect(),
            tracks: Tracks::default(),
            picture_checks: Vec::new(),
        }
    }

    /// Says which ids are in play and which levels exist. Saying the same again costs nothing.
    pub fn expect(&mut self, expectations: Expectations) {
        if expectations.ids != self.expectations.ids {
            self.tag_set = TagSet::new(self.tag_set.table.clone(), &self.assumed, expectations.ids.as_ref());
            self.cameras.iter_mut().for_each(CameraTracker::search_again);
        }
        if expectations.levels != self.expectations.levels
            && let Some(fix) = self.cameras.iter().find_map(CameraTracker::fix)
        {
            self.tracks.resettle(&expectations.levels, max_tag_height(&fix.solution.camera));
        }
        self.expectations = expectations;
    }

    /// Places a camera by hand, for a table without anchors. After a knock it is found again from the pieces,
    /// if four or more are standing.
    pub fn fix_camera(&mut self, index: usize, camera: Camera) {
        if let Some(tracker) = self.cameras.get_mut(index) {
            *tracker = CameraTracker::new(index, PoseSource::ByHand(camera));
        }
    }

    /// Takes the next frame from each camera, in the order of the lenses. Cameras after the last frame see nothing.
    pub fn track(&mut self, frames: &[Frame]) -> Report {
        self.track_available(&frames.iter().cloned().map(Some).collect::<Vec<_>>())
    }

    /// The same, where some cameras have no frame. They see nothing, and are not warned of.
    pub fn track_available(&mut self, frames: &[Option<Frame>]) -> Report {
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

    fn follow(&mut self, frames: &[Option<Frame>]) -> Report {
        let held_poses = self.tracks.held_poses();
        let mut shared =
            SharedState { tag_set: &self.tag_set, anchor_map: &mut self.anchor_map, held_poses: &held_poses };
        for (tracker, frame) in self.cameras.iter_mut().zip(frames) {
            if let Some(frame) = frame {
                tracker.observe(frame, &mut shared);
            }
        }
        let with_frames = self.cameras.iter().zip(frames).filter(|(_, frame)| frame.is_some());
        let seeing: Vec<&CameraTracker> = with_frames.map(|(camera, _)| camera).collect();
        let followers: Vec<&TagFollower> = seeing.iter().filter_map(|tracker| tracker.follower()).collect();
        let shaking = seeing.iter().any(|tracker| tracker.is_shaking());
        self.tracks.update(&followers, &self.tag_set, &self.expectations.levels, shaking);
        Report {
            sightings: self.tracks.sightings(self.anchor_map.error()),
            warnings: self.warnings(&seeing, &followers),
            cameras: self.cameras.iter().map(CameraTracker::camera).collect(),
            still: !shaking && followers.iter().all(|follower| follower.is_still()),
        }
    }

    fn warnings(&self, seeing: &[&CameraTracker], followers: &[&TagFollower]) -> Vec<Warning> {
        let twice = followers.iter().flat_map(|follower| follower.readings.duplicates()).chain(self.tracks.doubled());
        let duplicates = twice.collect::<BTreeSet<_>>().into_iter().map(|id| Warning::Duplicate { id });
        let cameras = seeing.iter().flat_map(|tracker| tracker.warnings());
        cameras.chain(self.anchor_map.warnings(&self.tag_set.table)).chain(duplicates).collect()
    }
}
