//! From frames to the battle: the tracker, told what the game knows, and the log, told what the tracker saw.

use std::sync::Arc;

use battle::{Battle, CameraRecord, Command, Reading, Rig, SourceKind};
use calibration::{Assumed, Camera, Table};
use tabletop::Inches;
use vision::{Expectations, Frame, Inspection, Report, Tracker};

use crate::following::{Following, Pointing};
use crate::masking::{Keep, Masking, TableMask};
use crate::other_views::OtherView;
use crate::resting_camera::{RestingCamera, shift};
use crate::sizes::{depth_doubt, with_supports};
use crate::stills::StillPicker;

/// A camera is logged again once some corner of the table has shifted by this many pixels.
const NOTICEABLE_SHIFT_PX: f64 = 1.0;

pub(crate) struct BattleTracker {
    tracker: Tracker,
    /// The rig that is watched, with the sizes that the battle was last told of.
    rig: Rig,
    following: Following,
    stills: StillPicker,
    masking: Masking,
    /// The first camera, less its sway.
    resting: Option<RestingCamera>,
    /// The battle's revision when the tracker was last told what to expect.
    expected_at: Option<u64>,
    expected: Expectations,
}

impl BattleTracker {
    /// `is_just_set_up` says that the host has seen `rig` fit the picture that is about to be watched.
    pub(crate) fn new(rig: &Rig, is_just_set_up: bool, pointing: Pointing) -> Self {
        let mut tracker =
            Tracker::new(rig.table.clone(), rig.cameras.iter().map(|camera| camera.lens.clone()).collect());
        tracker.assume(rig.assumed.clone());
        for (index, camera) in rig.cameras.iter().enumerate() {
            if let Some(fixed) = &camera.fixed {
                tracker.fix_camera(index, fixed.clone());
            }
        }
        let masking = Masking::new(rig, is_just_set_up);
        Self {
            tracker,
            rig: rig.clone(),
            following: Following::new(rig.table.size(), pointing),
            stills: StillPicker::default(),
            masking,
            resting: None,
            expected_at: None,
            expected: Expectations::default(),
        }
    }

    /// Goes on following the pieces from an `earlier` tracker's last picture, if that was of the same table.
    pub(crate) fn succeeding(self, earlier: Self) -> Self {
        let is_same_table = earlier.rig.table.anchors() == self.rig.table.anchors()
            && earlier.following.table() == self.following.table();
        if is_same_table { self.following_from(earlier) } else { self }
    }

    /// The same, whatever has been measured of the table since.
    pub(crate) fn following_from(self, earlier: Self) -> Self {
        Self { following: earlier.following, ..self }
    }

    /// Says where some untagged models are in the first picture that it will see.
    pub(crate) fn start_from(&mut self, places: std::collections::BTreeMap<rules::PieceId, rules::Placement>) {
        self.following.starts = places;
    }

    /// Its rig, with every size that it has measured.
    pub(crate) fn measured_rig(&self) -> Rig {
        Rig { table: self.tracker.table().clone(), assumed: self.tracker.assumed().clone(), ..self.rig.clone() }
    }

    /// Whether `rig` is the one that it watches, with every size that it has measured.
    pub(crate) fn watches(&self, rig: &Rig) -> bool {
        self.rig == *rig
    }

    /// The table, with every size that the battle has been told of.
    pub(crate) fn table(&self) -> &Table {
        &self.rig.table
    }

    /// Passes on the ids in play and the known levels. Until pieces have tags, every id is in play.
    pub(crate) fn set_expectations(&mut self, battle: &Battle) {
        self.masking.follow_game(battle);
        if self.expected_at.replace(battle.revision()) == Some(battle.revision()) {
            return;
        }
        self.following.follow_game(battle);
        let is_under_way = battle.game().turn().has_begun() && battle.tags().bindings().next().is_some();
        let expected = Expectations::new(is_under_way.then(|| battle.tags_in_play()), battle.levels());
        let expected = with_supports(expected, battle);
        if expected != self.expected {
            self.expected = expected.clone();
            self.tracker.expect(expected);
        }
    }

    /// The slow step, which needs no battle.
    pub(crate) fn track(&mut self, frames: &[Option<Frame>], kind: SourceKind) -> Report {
        let mut report = self.tracker.track_available(frames);
        let frame = frames.first().and_then(Option::as_ref);
        if let (Some(camera), Some(frame)) = (report.located(0), frame) {
            let resting = self.resting.get_or_insert_with(|| RestingCamera::new(camera.clone(), frame.time()));
            resting.follow(camera, frame.time(), self.tracker.table().size());
            self.following.watch(frame, camera, &report, self.tracker.table(), kind);
        }
        let follower = self.following.follower();
        report.warnings.extend(follower.warning());
        self.masking.follow_camera(&report, frame, follower.vouches_for_camera());
        report
    }

    /// The work of each stage on a camera's last frame, of which `report` was made.
    pub(crate) fn inspect(&self, camera: usize, frame: &Frame, report: &Report) -> Inspection {
        self.tracker.inspect(camera, frame, report)
    }

    /// Where the first camera took its last frame from, if that could be placed on the table.
    pub(crate) fn located(&self, report: &Report, kind: SourceKind) -> Option<Camera> {
        // With clicked corners, the tracker cannot tell that a photograph is from another spot.
        let is_other_view = kind == SourceKind::Photograph && self.masking.is_other_view();
        if is_other_view { None } else { report.located(0).cloned() }
    }

    /// What the other cameras add to the first's view of these frames.
    pub(crate) fn other_views(&self, frames: &[Option<Frame>], report: &Report) -> Arc<[OtherView]> {
        OtherView::all(&self.tracker, frames, report)
    }

    /// The mask for the first camera's last frame, if the table is in it.
    pub(crate) fn mask(&mut self) -> Option<TableMask> {
        self.masking.mask(self.resting.as_ref()?.camera())
    }

    /// What the battle is to be told of `report`.
    pub(crate) fn update(&self, report: &Report, kind: SourceKind) -> CameraUpdate {
        let (table, assumed) = (self.tracker.table(), self.tracker.assumed());
        let is_resized = *table != self.rig.table || *assumed != self.rig.assumed;
        CameraUpdate {
            sizes: is_resized.then(|| Sizes {
                was: self.rig.table.clone(),
                table: table.clone(),
                assumed: assumed.clone(),
            }),
            camera: match kind {
                SourceKind::Photograph => report.cameras.first().cloned().flatten(),
                SourceKind::Video => self.resting.as_ref().map(|resting| resting.camera().clone()),
            },
            reading: self.reading(report),
            kind,
        }
    }

    /// Where the pieces are, as of `report` and of any clicks since.
    pub(crate) fn reading(&self, report: &Report) -> Reading {
        let (mut sightings, mut untagged) =
            (report.sightings.clone(), self.following.observations(report.located(0).is_some()));
        sightings.iter_mut().for_each(|sighting| sighting.widen(depth_doubt(&self.rig, sighting.pose.at)));
        for seen in untagged.iter_mut().filter(|seen| seen.placement.error > Inches::ZERO) {
            seen.bias = depth_doubt(&self.rig, seen.placement.pose.at);
            seen.placement.error += seen.bias;
        }
        Reading { sightings, untagged }
    }

    /// Takes in a battle that has had the last update. Returns whether that frame is worth keeping as a still.
    pub(crate) fn follow(&mut self, battle: &Battle, report: &Report, kind: SourceKind, keep: Keep) -> bool {
        if let Some(rig) = battle.rig().filter(|rig| **rig != self.rig && rig.cameras == self.rig.cameras)
            && (&rig.table, &rig.assumed) == (self.tracker.table(), self.tracker.assumed())
        {
            self.masking.set_table(&rig.table);
            self.rig = rig.clone();
        }
        self.masking.follow_game(battle);
        let may_keep = self.masking.has_table() || keep != Keep::Table;
        may_keep && self.stills.wants(battle, report.still, kind)
    }
}

/// What one frame has to tell the battle.
pub(crate) struct CameraUpdate {
    sizes: Option<Sizes>,
    camera: Option<Camera>,
    reading: Reading,
    kind: SourceKind,
}

/// The sizes that the tracker has measured or confirmed for the table that `was` set up.
struct Sizes {
    was: Table,
    table: Table,
    assumed: Assumed,
}

impl CameraUpdate {
    pub(crate) fn apply(self, battle: &mut Battle) -> Result<(), battle::Error> {
        let mut resized = Ok(());
        // The players may have set up another table since.
        if let Some(Sizes { was, table, assumed }) = self.sizes
            && let Some(logged) = battle.rig().filter(|logged| logged.table == was)
        {
            resized = battle.run(Command::SetRig(Rig { table, assumed, cameras: logged.cameras.clone() }));
        }
        if let Some(camera) = self.camera
            && battle.camera().is_none_or(|logged| has_shifted(logged, &camera, battle))
        {
            battle.log_camera_record(battle.now(), CameraRecord::Camera(Box::new(camera)));
        }
        battle.observe(&self.reading, self.kind);
        resized
    }
}

fn has_shifted(logged: &Camera, camera: &Camera, battle: &Battle) -> bool {
    logged.size() != camera.size() || shift(logged, camera, battle.game().settings().table) > NOTICEABLE_SHIFT_PX
}
