//! Each piece's place, from every camera that sees it. A place is held until there is reason to change it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use calibration::{CornerGaussian, Height, Mounting, PoseEstimate, TagPose};
use tabletop::{Degrees, Inches, Point, Presence, Sighting, TagId};

use super::camera_fix::CameraFix;
use super::follower::TagFollower;
use super::frame_average::Stillness;
use super::height_levels::{Measurement, settle};
use super::readings::{Reading, TagUpdate};
use super::tag_sizes::SizeSample;
use crate::guided::TagSet;

/// The least error that is ever claimed.
const MIN_ERROR: Inches = Inches(0.03);
/// For this many frames after it arrives, a piece takes any measurement whose error is under this multiple of its own.
const SETTLING_FRAMES: u32 = 13;
const SETTLING_ERROR_RATIO: f64 = 1.1;
/// Later the error must shrink to this share, so that a piece that stands still keeps its numbers.
const SETTLED_ERROR_RATIO: f64 = 0.5;
/// The turn that counts as a move when it is measured through a camera that has moved.
const MIN_TURN: Degrees = Degrees(6.0);
/// While a camera shakes, a move must be this many times as large.
const SHAKING_FACTOR: f64 = 3.0;
/// Two cameras see different tags if their places are further apart than this many times their errors together.
const DISAGREEMENT_FACTOR: f64 = 3.0;

/// The circumstances in which pieces are placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occasion {
    Steady,
    /// A camera is shaking, so only a plain move is believed.
    Shaking,
    /// The table has been surveyed afresh, so every piece in view takes a new place.
    NewSurvey,
}

/// What is known of one piece.
#[derive(Debug)]
struct Track {
    /// From its own pixels alone, as last measured.
    measured: PoseEstimate,
    /// Where the camera that it was measured by is.
    seen_from: Point,
    /// Its tag's stated side.
    side: Inches,
    mounting: Mounting,
    /// As reported.
    held: PoseEstimate,
    /// The error of the map that each of those was measured on.
    measured_map_error: Inches,
    held_map_error: Inches,
    presence: Presence,
    /// Frames since it arrived.
    age: u32,
    /// Whether `measured` comes from the mean of several still frames.
    averaged: bool,
    /// Whether two cameras see its id in different places.
    disputed: bool,
    /// How far off the other tag with its id is, if the two arrived together and so either may be the piece.
    rival: Option<Inches>,
}

impl Track {
    /// Brings its presence up to date with what the cameras say of `id`. It `arrived` if it is new or has just moved.
    fn update_presence(&mut self, id: TagId, followers: &[&TagFollower], arrived: bool) {
        let says = |presence| {
            followers.iter().filter(move |follower| follower.readings.of(id).is_some_and(|it| it.presence == presence))
        };
        let spares = || followers.iter().flat_map(|follower| follower.readings.spares(id));
        self.disputed &= says(Presence::Seen).count() > 1;
        let is_doubled = self.disputed || spares().any(Reading::is_seen);
        if arrived {
            self.rival = is_doubled.then(|| farthest_copy(id, &self.held.pose, followers));
        } else if !self.disputed && spares().next().is_none() {
            self.rival = None;
        }
        let is_seen = says(Presence::Seen).next().is_some();
        let is_gone = self.presence == Presence::Gone
            || says(Presence::Gone).any(|follower| is_of_spot(follower, id, &self.held.pose));
        self.presence = match (is_seen, is_gone) {
            (false, true) => Presence::Gone,
            // Covering one of two rivals does not say which is the piece.
            _ if self.rival.is_some() => Presence::Doubled,
            (true, _) if is_doubled => Presence::Doubled,
            (true, _) => Presence::Seen,
            (false, false) => Presence::Remembered,
        };
    }

    /// Whether a new measurement cannot be of the held place. A blurred frame can be far out along the line of sight,
    /// so only an averaged one is believed in that direction.
    fn has_left(&self, now: &PoseEstimate, shaking: bool) -> bool {
        let held = self.held.pose.without_tilt();
        let caution = if shaking { SHAKING_FACTOR } else { 1.0 };
        let level = self.measured.with_height(self.held.height());
        level.pose.without_tilt().heading.away_from(held.heading) > MIN_TURN * caution
            || level.pose.at().distance(held.at) > (level.error() + MIN_ERROR) * (2.0 * caution)
            || (self.averaged && apart(now, &self.held, 1.0))
    }

    /// Holds `estimate` from now on.
    fn take(&mut self, estimate: PoseEstimate) {
        self.held = estimate;
        self.held_map_error = self.measured_map_error;
    }

    fn error(&self) -> Inches {
        Inches(self.held.error().0.hypot(self.held_map_error.0))
    }
}

/// One camera's measurement of a piece.
struct CameraMeasurement<'a> {
    fix: &'a CameraFix,
    corners: CornerGaussian,
    estimate: PoseEstimate,
    update: TagUpdate,
    averaged: bool,
}

impl<'a> CameraMeasurement<'a> {
    fn new(follower: &'a TagFollower, reading: &Reading) -> Option<Self> {
        let (fix, corners) = (&follower.fix, reading.fit.inflated());
        let estimate = fix.survey.locate(reading.id, &[(fix.view, &corners)])?;
        Some(Self { fix, corners, estimate, update: reading.update, averaged: reading.fitted == Stillness::Averaged })
    }
}

/// Every piece that has been seen.
#[derive(Debug, Default)]
pub(super) struct Tracks(BTreeMap<TagId, Track>);

impl Tracks {
    pub(super) fn held_poses(&self) -> Vec<(TagId, TagPose)> {
        self.0.iter().map(|(&id, track)| (id, track.held.pose)).collect()
    }

    /// Takes in what the cameras have read. `surfaces` are the known levels.
    pub(super) fn update(
        &mut self,
        followers: &[&TagFollower],
        tag_set: &TagSet,
        surfaces: &[Inches],
        occasion: Occasion,
    ) {
        let readings = || followers.iter().flat_map(|follower| &follower.readings.0).filter(|reading| !reading.spare);
        let changed = readings().filter(|reading| reading.update != TagUpdate::None || occasion == Occasion::NewSurvey);
        let changed = changed.filter(|reading| !tag_set.is_anchor(reading.id));
        let changed: BTreeSet<TagId> = changed.map(|reading| reading.id).collect();
        let measured: BTreeMap<TagId, TagUpdate> =
            changed.into_iter().filter_map(|id| Some((id, self.measure(id, followers, tag_set)?))).collect();
        if !measured.is_empty() {
            self.hold(&measured, surfaces, occasion);
        }
        for (&id, track) in &mut self.0 {
            track.update_presence(id, followers, track.age == 0);
            track.age = track.age.saturating_add(1);
        }
    }

    /// Measures a piece by all the cameras that agree on where it is, and says whether it has moved.
    fn measure(&mut self, id: TagId, followers: &[&TagFollower], tag_set: &TagSet) -> Option<TagUpdate> {
        let seeing = followers.iter().filter(|follower| follower.readings.of(id).is_some_and(Reading::is_seen));
        let mut measurements: Vec<_> =
            seeing.filter_map(|follower| CameraMeasurement::new(follower, follower.readings.of(id)?)).collect();
        let held = self.0.get(&id).map(|track| track.held);
        let rank = |measurement: &CameraMeasurement| {
            measurement.estimate.error().0
                + held.map_or(0.0, |held| held.pose.at().distance(measurement.estimate.pose.at()).0)
        };
        let (count, best) = (measurements.len(), measurements.iter().min_by(|a, b| rank(a).total_cmp(&rank(b)))?);
        let (side, fix, best) = (tag_set.get(id)?.side, best.fix, best.estimate);
        measurements.retain(|measurement| !apart(&best, &measurement.estimate, DISAGREEMENT_FACTOR));
        let surveyed_together = measurements.iter().filter(|each| Arc::ptr_eq(&each.fix.survey, &fix.survey));
        let views: Vec<_> = surveyed_together.map(|each| (each.fix.view, &each.corners)).collect();
        let measured = if views.len() > 1 { fix.survey.locate(id, &views)? } else { best };
        let seen_from = fix.camera.position();
        let track = self.0.entry(id).or_insert(Track {
            measured,
            seen_from,
            side,
            mounting: Mounting::of(side, &tag_set.table),
            held: measured,
            measured_map_error: fix.map_error,
            held_map_error: fix.map_error,
            presence: Presence::Seen,
            age: 0,
            averaged: false,
            disputed: false,
            rival: None,
        });
        track.measured = measured;
        track.disputed = measurements.len() < count;
        track.seen_from = seen_from;
        track.measured_map_error = fix.map_error;
        track.averaged = measurements.iter().all(|measurement| measurement.averaged);
        // A camera that has only now caught sight of a piece cannot say that it moved while another saw it stay.
        Some(measurements.iter().map(|measurement| measurement.update).min()?.max(TagUpdate::Measured))
    }

    /// Settles the new measurements on their levels, and holds those that are moves or clear improvements.
    fn hold(&mut self, measured: &BTreeMap<TagId, TagUpdate>, surfaces: &[Inches], occasion: Occasion) {
        let shaking = occasion == Occasion::Shaking;
        let mut tracks: Vec<_> = self
            .0
            .iter_mut()
            .filter(|(id, track)| track.presence != Presence::Gone || measured.contains_key(id))
            .collect();
        tracks.sort_by(|(_, a), (_, b)| a.side.0.total_cmp(&b.side.0));
        let settled = tracks.chunk_by(|(_, a), (_, b)| a.side == b.side).flat_map(|alike| {
            let measurement = |it: PoseEstimate| Measurement {
                at: it.pose.at(),
                height: it.height(),
                shared_sigma: it.shared_height_sigma.0,
            };
            let heights: Vec<Measurement> = alike.iter().map(|(_, track)| measurement(track.measured)).collect();
            settle(&heights, alike[0].1.mounting, surfaces)
        });
        let settled: Vec<Height> = settled.collect();
        for ((id, track), Height { mean, sigma }) in tracks.into_iter().zip(settled) {
            let Some(&update) = measured.get(id) else { continue };
            let now = track.measured.with_height(Height { mean, sigma });
            let ratio = if track.age < SETTLING_FRAMES { SETTLING_ERROR_RATIO } else { SETTLED_ERROR_RATIO };
            let is_better = Inches(now.error().0.hypot(track.measured_map_error.0)) < track.error() * ratio;
            if update == TagUpdate::Moved || (occasion != Occasion::NewSurvey && track.has_left(&now, shaking)) {
                track.take(now);
                track.age = 0;
            } else if track.age == 0 || occasion == Occasion::NewSurvey || (!shaking && is_better) {
                track.take(now);
            }
        }
    }

    /// Settles every piece again, as when the known levels have changed.
    pub(super) fn resettle(&mut self, surfaces: &[Inches]) {
        let all = self.0.keys().map(|&id| (id, TagUpdate::Measured)).collect();
        self.hold(&all, surfaces, Occasion::Steady);
    }

    pub(super) fn sightings(&self) -> Vec<Sighting> {
        let sighting = |(&id, track): (&TagId, &Track)| {
            let error = Inches(track.error().0.hypot(MIN_ERROR.0));
            let mut sighting =
                Sighting::seen(id, track.held.pose.without_tilt(), error + track.rival.unwrap_or_default());
            sighting.widen(Inches(error.0.hypot(track.held.doubt.0)) - error);
            Sighting { presence: track.presence, ..sighting }
        };
        self.0.iter().map(sighting).collect()
    }

    /// Each tag in view, as measured before it was settled on any level.
    pub(super) fn samples(&self) -> impl Iterator<Item = SizeSample> {
        // Two cameras put a tag of the wrong size in two places.
        let single = self.0.iter().filter(|(_, track)| track.presence == Presence::Seen || track.disputed);
        single.map(|(&id, track)| {
            let sigma = Inches(track.measured.height().sigma);
            SizeSample { id, at: track.measured.pose.at(), sigma, camera: track.seen_from }
        })
    }

    /// The ids that are in two places.
    pub(super) fn doubled(&self) -> impl Iterator<Item = TagId> {
        self.0.iter().filter(|(_, track)| track.presence == Presence::Doubled).map(|(&id, _)| id)
    }
}

/// Whether two estimates differ by more than `times` their errors together.
fn apart(a: &PoseEstimate, b: &PoseEstimate, times: f64) -> bool {
    a.pose.at().distance(b.pose.at()) > (a.error() + b.error() + MIN_ERROR * 2.0) * times
}

/// How far from `pose` the farthest tag in view with this `id` is.
fn farthest_copy(id: TagId, pose: &TagPose, followers: &[&TagFollower]) -> Inches {
    let copies = followers.iter().flat_map(|follower| {
        let seen = follower.readings.0.iter().filter(|reading| reading.id == id && reading.is_seen());
        seen.filter_map(|reading| CameraMeasurement::new(follower, reading))
    });
    copies.map(|copy| copy.estimate.pose.at().distance(pose.at())).fold(Inches::ZERO, Inches::max)
}

/// Whether the camera's reading of `id` is of the spot where the piece is held to stand, and not of one that it left.
fn is_of_spot(follower: &TagFollower, id: TagId, pose: &TagPose) -> bool {
    let spot = follower.fix.camera.project(pose.at());
    spot.zip(follower.readings.of(id)).is_some_and(|(spot, reading)| reading.fit.quad.contains(spot))
}
