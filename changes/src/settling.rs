//! Decides when a picture is worth comparing: once the table has been disturbed, and has come to rest again.

use std::time::Duration;

use calibration::Camera;
use tabletop::{Inches, Point, TableSize};
use vision::Frame;
use vision::statistics::median;

/// How long the table must be still. Longer misses the pause between two quick players; a hand that pauses for this
/// long is known by its size.
const REST: Duration = Duration::from_millis(140);
/// While the tracker sees motion, the table is probed at this many points along its longer side. It is at rest all the
/// same if no more than this many have changed, since the tracker takes a drift of the light or the focus for motion.
const TABLE_PROBES: usize = 64;
const RESTLESS_PROBES: usize = 3;
/// While all is still, the pieces' places are probed this often: at the middle, and this far to each side.
const PROBE_EVERY: Duration = Duration::from_millis(500);
const PROBE_REACH: Inches = Inches(0.15);
const CROSS: [(f64, f64); 5] = [(0.0, 0.0), (1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)];
/// A place has changed if this many of its probes have.
const CHANGED_PROBES: usize = 3;
/// A probe has changed if it differs by this many greys and this share of its own, beside the change in them all.
const PROBE_NOISE: f32 = 8.0;
const PROBE_GAIN: f32 = 0.12;

#[derive(Debug)]
pub(crate) struct Settling {
    is_disturbed: bool,
    /// Whether the last comparison had to be put off.
    is_waiting: bool,
    still_since: Duration,
    /// All over the table, as it was when it last moved.
    table: Probes,
    /// At the pieces, as they were in the last still, and when they were last looked at.
    places: Probes,
    probed: Duration,
    /// A time at which to compare again, though nothing moves.
    reminder: Option<Duration>,
}

impl Settling {
    /// No picture has been compared yet, so the first still one is due.
    pub(crate) fn new(table: TableSize) -> Self {
        let step = table.width.max(table.depth) * (1.0 / TABLE_PROBES as f64);
        let along = |length: Inches| (0..=(length.0 / step.0) as u32).map(move |count| step.0 * f64::from(count));
        let points = along(table.depth).flat_map(|y| along(table.width).map(move |x| Point::new(x, y, 0.0))).collect();
        let (table, places) = (Probes { points, greys: Vec::new() }, Probes::default());
        Self {
            is_disturbed: true,
            is_waiting: false,
            still_since: Duration::ZERO,
            table,
            places,
            probed: Duration::ZERO,
            reminder: None,
        }
    }

    /// Whether something has moved over the table since it was last compared.
    pub(crate) fn is_disturbed(&self) -> bool {
        self.is_disturbed || self.is_waiting
    }

    /// Takes in a frame of video, which the tracker may have found `is_still`, and says whether to compare it.
    pub(crate) fn is_due(&mut self, frame: &Frame, camera: &Camera, is_still: bool) -> bool {
        let now = frame.time();
        let mut has_moved =
            !is_still && self.table.changes(frame, camera).iter().filter(|&&has| has).count() > RESTLESS_PROBES;
        // A change that is too small to count as motion, such as a piece pushed with a ruler, shows at its place.
        if !self.is_disturbed() && now.abs_diff(self.probed) >= PROBE_EVERY {
            self.probed = now;
            let changes = self.places.changes(frame, camera);
            has_moved |=
                changes.chunks(CROSS.len()).any(|place| place.iter().filter(|&&has| has).count() >= CHANGED_PROBES);
        }
        if has_moved || self.table.greys.is_empty() {
            self.table.remember(frame, camera);
            self.still_since = now;
        }
        self.is_disturbed |= has_moved || self.reminder.is_some_and(|time| now >= time);
        self.is_disturbed && now.abs_diff(self.still_since) >= REST
    }

    /// Notes that a picture has been compared, and when to do so again in any case.
    pub(crate) fn settle(&mut self, reminder: Option<Duration>) {
        self.is_disturbed = false;
        self.is_waiting = false;
        self.reminder = reminder;
    }

    /// Notes that a picture could not be judged, and when to try again unless something moves first.
    pub(crate) fn retry_at(&mut self, time: Duration) {
        self.settle(Some(time));
        self.is_waiting = true;
    }

    /// Watches these `places`, as they are in `frame`.
    pub(crate) fn watch(&mut self, frame: &Frame, camera: &Camera, places: impl Iterator<Item = Point>) {
        let cross =
            |at: Point| CROSS.map(|(x, y)| Point { x: at.x + PROBE_REACH * x, y: at.y + PROBE_REACH * y, ..at });
        self.places.points = places.flat_map(cross).collect();
        self.places.remember(frame, camera);
    }
}

/// Some points, and their greys in an earlier frame. Those are NaN for points that were out of view.
#[derive(Debug, Default)]
struct Probes {
    points: Vec<Point>,
    greys: Vec<f32>,
}

impl Probes {
    fn read(&self, frame: &Frame, camera: &Camera) -> Vec<f32> {
        self.points.iter().map(|&point| grey_at(frame, camera, point).unwrap_or(f32::NAN)).collect()
    }

    fn remember(&mut self, frame: &Frame, camera: &Camera) {
        self.greys = self.read(frame, camera);
    }

    /// Whether each has changed since.
    fn changes(&self, frame: &Frame, camera: &Camera) -> Vec<bool> {
        let pairs: Vec<(f32, f32)> = self.greys.iter().copied().zip(self.read(frame, camera)).collect();
        let gains = pairs.iter().map(|(then, now)| now / then).filter(|gain| gain.is_finite());
        // One or two places alone cannot show that the light has changed.
        let gain = median(gains.chain([1.0; 2 * CROSS.len()]));
        pairs.iter().map(|&(then, now)| (now - then * gain).abs() > PROBE_NOISE + PROBE_GAIN * now).collect()
    }
}

/// The mean of the nine pixels round where `point` appears.
fn grey_at(frame: &Frame, camera: &Camera, point: Point) -> Option<f32> {
    let pixel = camera.project(point).filter(|&pixel| frame.size().contains(pixel))?;
    let width = frame.size().width as usize;
    let first = (pixel.y - 0.5) as usize * width + (pixel.x - 0.5) as usize;
    let row = |row: usize| {
        Some(frame.luma().get(first + row * width..)?.first_chunk::<3>()?.map(u16::from).iter().sum::<u16>())
    };
    Some(f32::from(row(0)? + row(1)? + row(2)?) / 9.0)
}
