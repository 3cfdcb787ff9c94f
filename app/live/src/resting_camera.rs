//! The pose about which a camera sways. The log and the mask go by it, so that neither changes with every frame.

use std::time::Duration;

use calibration::{Camera, Pixel};
use tabletop::TableSize;

/// The time over which sway is averaged out. Longer ignores slower sway, and follows a creep later.
const MEMORY: Duration = Duration::from_secs(2);
/// The pose is renewed once the table's corners are, on that average, this many pixels from where it has them.
const NOTICEABLE_SHIFT: f64 = 1.5;
/// It is renewed no more often than this, which is all that a wandering picture adds to the log.
const SHORTEST_REST: Duration = Duration::from_secs(3);
/// A frame that is this share of its diagonal away renews it at once, so that rings in an export stay on their pieces.
const MAX_SHIFT: f64 = 0.01;

#[derive(Debug)]
pub(crate) struct RestingCamera {
    camera: Camera,
    /// When that was taken up, and the time of the last frame.
    since: Duration,
    time: Duration,
    /// The recent mean of where the table's corners have been seen.
    corners: Option<Corners>,
}

type Corners = [Pixel; 4];

impl RestingCamera {
    pub(crate) fn new(camera: Camera, time: Duration) -> Self {
        Self { camera, since: time, time, corners: None }
    }

    pub(crate) fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Takes in the `camera` of a frame. The tracker only turns a camera that sways, so one at another place has been
    /// found anew, and is taken up at once.
    pub(crate) fn follow(&mut self, camera: &Camera, time: Duration, table: TableSize) {
        let is_same_find = (camera.position(), camera.size()) == (self.camera.position(), self.camera.size());
        let (true, Some(held), Some(now)) = (is_same_find, corners(&self.camera, table), corners(camera, table)) else {
            *self = Self::new(camera.clone(), time);
            return;
        };
        let share = time.abs_diff(std::mem::replace(&mut self.time, time)).div_duration_f64(MEMORY).min(1.0);
        let mean = self.corners.get_or_insert(held);
        for (mean, now) in mean.iter_mut().zip(now) {
            *mean = Pixel::new(mean.x + share * (now.x - mean.x), mean.y + share * (now.y - mean.y));
        }
        let shift = distance(&held, mean);
        let is_nearer = distance(&now, mean) < shift;
        let has_crept = shift > NOTICEABLE_SHIFT && is_nearer && time.abs_diff(self.since) >= SHORTEST_REST;
        if has_crept || distance(&held, &now) > MAX_SHIFT * camera.size().diagonal() {
            self.camera = camera.clone();
            self.since = time;
        }
    }
}

/// The furthest apart that two cameras see any corner of the table, in pixels.
pub(crate) fn shift(one: &Camera, other: &Camera, table: TableSize) -> f64 {
    let apart = |corner| match (one.project(corner), other.project(corner)) {
        (Some(one), Some(other)) => one.distance(other),
        (None, None) => 0.0,
        _ => f64::INFINITY,
    };
    table.corners().into_iter().map(apart).fold(0.0, f64::max)
}

/// Where `camera` sees the corners of the middle of the table, which unlike its own are never behind it.
fn corners(camera: &Camera, table: TableSize) -> Option<Corners> {
    let [a, b, c, d] = table.corners().map(|corner| camera.project(corner.towards(table.centre(), 0.5)));
    Some([a?, b?, c?, d?])
}

fn distance(one: &Corners, other: &Corners) -> f64 {
    one.iter().zip(other).map(|(one, &other)| one.distance(other)).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use calibration::PictureSize;
    use tabletop::Degrees;

    use super::*;

    /// Films for a minute with the camera turned by so many pixels at each second. Returns how often the resting pose
    /// changed, and how far it ended from the pose that is turned by `rest`.
    fn film(turn: impl Fn(f64) -> f64, rest: f64) -> (usize, f64) {
        let table = TableSize::default();
        let upright = Camera::framing(table, PictureSize::new(1920, 1080), Degrees(20.0));
        let turned = |pixels: f64| upright.nudged([pixels / upright.lens().focal()[0], 0.0, 0.0], [0.0; 3]);
        let mut resting = RestingCamera::new(turned(turn(0.0)), Duration::ZERO);
        let changes = (1..1800).map(|frame| Duration::from_secs(frame) / 30).filter(|&time| {
            let before = resting.camera().clone();
            resting.follow(&turned(turn(time.as_secs_f64())), time, table);
            *resting.camera() != before
        });
        (changes.count(), shift(resting.camera(), &turned(rest), table))
    }

    #[test]
    fn sway_settles_on_its_middle() {
        let (changes, off) = film(|time| 5.0 * (9.0 * time).cos(), 0.0);
        assert!(changes <= 3 && off < 2.0, "{changes} changes, {off} px off");
    }

    #[test]
    fn a_creep_is_followed_in_a_few_steps() {
        let (changes, off) = film(|time| time / 6.0, 10.0);
        assert!((3..=7).contains(&changes) && off < 2.5, "{changes} changes, {off} px off");
    }
}
