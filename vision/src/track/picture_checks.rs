//! Each camera's picture is judged now and then: for its [faults](Fault) while it shows the table, and for tags of
//! another family until it first does.

use std::time::Duration;

use calibration::{Family, Pixel, Tag};
use tabletop::Inches;

use super::camera_tracker::CameraTracker;
use super::follower::TagFollower;
use super::frame_average::Ticks;
use super::readings::Reading;
use super::{Report, Tracker, Warning};
use crate::clarity::{Clarity, Fault};
use crate::grey::Picture;
use crate::guided::TagSet;
use crate::inspection::{Inspection, Placed};
use crate::{Frame, JudgedSquare, inspect_squares, other_family};

/// The time from one judgement of a picture's clarity to the next. Less follows the light sooner, and costs more.
const CLARITY_EVERY: Duration = Duration::from_secs(1);
/// A fault is warned of once so many judgements in a row find it. Fewer would warn of a player who leans in.
const JUDGEMENTS_TO_WARN: u8 = 3;
/// It is withdrawn once so many do not. More would go on darkening a camera that is dark enough.
const JUDGEMENTS_TO_CLEAR: u8 = 2;
/// A fault that is warned of lasts until its severity is below this, so that one on the limit does not flap.
const CLEARED: f32 = 0.85;
/// The least share of a tag that must be in view for the picture to be judged by it.
const MIN_VISIBLE: f32 = 0.6;
/// The time from one search for other families to the next. Each takes as long as finding the table several times.
const FAMILY_EVERY: Duration = Duration::from_secs(10);

/// What has been found amiss with one camera's picture.
#[derive(Debug, Default)]
pub(super) struct PictureChecks {
    /// When it last showed the table, and when its clarity was last judged.
    last_frame: Option<Duration>,
    judged: Duration,
    /// One for each of [`Fault::ALL`].
    alarms: [Alarm; Fault::ALL.len()],
    /// When other families were last tried, and the one that was found.
    family: Option<(Duration, Option<Family>)>,
}

/// A warning with hysteresis.
#[derive(Clone, Copy, Debug, Default)]
struct Alarm {
    is_on: bool,
    /// How many judgements in a row have said otherwise.
    dissent: u8,
}

impl Alarm {
    /// Takes in a judgement. One that `stands_alone`, as that of a photograph does, needs no other to bear it out.
    fn update(&mut self, severity: f32, stands_alone: bool) {
        let holds = severity >= if self.is_on { CLEARED } else { 1.0 };
        self.dissent = if holds == self.is_on { 0 } else { self.dissent + 1 };
        if stands_alone || self.dissent >= if holds { JUDGEMENTS_TO_WARN } else { JUDGEMENTS_TO_CLEAR } {
            *self = Self { is_on: holds, dissent: 0 };
        }
    }
}

impl PictureChecks {
    fn faults(&self) -> impl Iterator<Item = Fault> {
        Fault::ALL.into_iter().zip(self.alarms).filter(|(_, alarm)| alarm.is_on).map(|(fault, _)| fault)
    }

    fn judge(&mut self, follower: &TagFollower, tag_set: &TagSet, frame: &Frame) {
        let time = frame.time();
        let stands_alone = self.last_frame.replace(time).is_none_or(|last| Ticks::between(last, time).is_gap());
        if !stands_alone && time.abs_diff(self.judged) < CLARITY_EVERY {
            return;
        }
        self.judged = time;
        let clarity = clarity(follower, tag_set, frame);
        for (alarm, fault) in self.alarms.iter_mut().zip(Fault::ALL) {
            alarm.update(clarity.evidence(fault).severity, stands_alone);
        }
    }

    fn other_family(&mut self, frame: &Frame, expected: Family) -> Option<Family> {
        self.family.take_if(|(then, _)| frame.time().abs_diff(*then) >= FAMILY_EVERY);
        self.family.get_or_insert_with(|| (frame.time(), other_family(frame, expected))).1
    }
}

/// Judges the frame itself, since the average has had its changes of light divided out.
fn clarity(follower: &TagFollower, tag_set: &TagSet, frame: &Frame) -> Clarity {
    let in_frame = to_frame(follower);
    let plain = follower.readings.0.iter().filter(|reading| reading.is_seen() && reading.fit.visible >= MIN_VISIBLE);
    let tags = plain
        .map(|Reading { id, fit, .. }| (Tag { id: *id, corners: fit.quad.corners().map(&in_frame) }, fit.optics.blur));
    Clarity::of(Picture::of(frame), &tag_set.table, &follower.camera(), follower.fix.plan.tag_side, tags)
}

/// From a pixel of the follower's reference picture to where it is in the last frame.
fn to_frame(follower: &TagFollower) -> impl Fn(Pixel) -> Pixel {
    let (reference, now) = (&follower.fix.camera, follower.camera());
    move |pixel| reference.locate(pixel, Inches::ZERO).and_then(|at| now.project(at)).unwrap_or(pixel)
}

impl Tracker {
    /// The work of each stage on `frame`, which is the last that this camera gave, and of which `report` was made.
    /// It searches the whole picture again, and so takes about as long as the first frame did.
    pub fn inspect(&self, camera: usize, frame: &Frame, report: &Report) -> Inspection {
        let _stage = tracing::debug_span!("inspect frame").entered();
        let (table, grey) = (self.table().clone(), Frame::from_luma(frame.size(), frame.luma().to_vec(), frame.time()));
        let follower = self.cameras.get(camera).and_then(CameraTracker::follower);
        let (Some(_), Some(follower), Some(checks)) =
            (report.located(camera), follower, self.picture_checks.get(camera))
        else {
            return Inspection { squares: inspect_squares(frame, table.family()), frame: grey, table, placed: None };
        };
        let TagFollower { fix, average, readings, .. } = follower;
        let seen = readings.0.iter().filter(|reading| reading.is_seen());
        let known: Vec<_> = seen.map(|reading| (reading.id, reading.fit.quad)).collect();
        let reader = fix.reader(average.picture(), &self.tag_set);
        let (clarity, in_frame) = (clarity(follower, &self.tag_set, frame), to_frame(follower));
        let placed = Placed {
            camera: follower.camera(),
            faults: checks.faults().map(|fault| (fault, clarity.evidence(fault).spot)).collect(),
            clarity,
            edges: reader.edges(&fix.plan).into_iter().map(|ends| ends.map(&in_frame)).collect(),
            sightings: report.sightings.iter().filter(|sighting| sighting.presence.is_in_view()).copied().collect(),
        };
        let moved = |square: JudgedSquare| JudgedSquare { corners: square.corners.map(&in_frame), ..square };
        let squares = reader.inspect(&fix.plan, &known).into_iter().map(moved).collect();
        Inspection { frame: grey, table, squares, placed: Some(placed) }
    }

    /// Adds what is amiss with each of `frames` to the warnings.
    pub(super) fn check_pictures(&mut self, frames: &[Option<Frame>], report: &mut Report) {
        self.picture_checks.resize_with(self.cameras.len(), PictureChecks::default);
        let each = self.cameras.iter().zip(&mut self.picture_checks).zip(frames).enumerate();
        for (camera, ((tracker, checks), frame)) in each {
            let Some(frame) = frame else { continue };
            let is_lost =
                |warning: &&mut Warning| matches!(warning, Warning::NoTable { camera: lost, .. } if *lost == camera);
            if let Some(follower) = tracker.follower() {
                checks.judge(follower, &self.tag_set, frame);
                report.warnings.extend(checks.faults().map(|fault| Warning::Unclear { camera, fault }));
            } else if tracker.fix().is_none()
                && let Some(lost) = report.warnings.iter_mut().find(is_lost)
                && let Some(found) = checks.other_family(frame, self.tag_set.table.family())
            {
                *lost = Warning::OtherFamily { camera, found, expected: self.tag_set.table.family() };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alarm_heeds_neither_a_passing_fault_nor_a_wobble_on_its_limit() {
        let mut alarm = Alarm::default();
        let states = [3.0, 3.0, 0.5, 1.1, 1.1, 1.1, 0.9, 0.9, 0.2, 1.0, 0.2, 0.2].map(|severity| {
            alarm.update(severity, false);
            u8::from(alarm.is_on)
        });
        assert_eq!(states, [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0]);
    }
}
