//! Where every piece really is, frame by frame.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use serde::Deserialize;
use tabletop::{Degrees, Point, Pose, TagId};

use crate::read_json;

/// The true state of a scene in each of its frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Truth {
    /// For each frame, the pieces that are at rest.
    pub(crate) frames: Vec<BTreeMap<u16, Resting>>,
    /// Every id in the scene, at rest or not. Spare tags that are on no piece count too.
    pub(crate) ids: BTreeSet<u16>,
    /// The frames in which the camera is moving.
    pub(crate) shaking: BTreeSet<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Resting {
    pub(crate) pose: Pose,
    /// The share of its black square that is in sight.
    pub(crate) visible: f64,
}

impl Truth {
    /// Reads the `truth.json` in a ray-traced scene's folder.
    pub fn read(folder: &Path) -> io::Result<Self> {
        let file: TruthFile = read_json(&folder.join("truth.json"))?;
        let mut frames = vec![BTreeMap::new(); file.frames.unwrap_or(1)];
        for marker in &file.markers {
            let intervals = marker.intervals.as_deref().unwrap_or(std::slice::from_ref(&marker.still));
            for interval in intervals.iter().filter(|interval| interval.state == State::Rest) {
                let pose =
                    Pose { at: Point::new(interval.x, interval.y, interval.z), heading: Degrees(interval.heading) };
                for frame in frames.iter_mut().take(interval.last + 1).skip(interval.first) {
                    frame.insert(marker.id, Resting { pose, visible: interval.visible });
                }
            }
        }
        let shakes = file.camera_intervals.iter().filter(|interval| interval.state == State::Moving);
        Ok(Self {
            frames,
            ids: file.markers.iter().chain(&file.anchors).chain(&file.spares).map(|marker| marker.id).collect(),
            shaking: shakes.flat_map(|interval| interval.first..=interval.last).collect(),
        })
    }

    pub(crate) fn of_still(pieces: impl Iterator<Item = (TagId, Pose, f64)>) -> Self {
        let frame: BTreeMap<_, _> = pieces.map(|(id, pose, visible)| (id.0, Resting { pose, visible })).collect();
        Self { ids: frame.keys().copied().collect(), frames: vec![frame], shaking: BTreeSet::new() }
    }
}

#[derive(Deserialize)]
struct TruthFile {
    frames: Option<usize>,
    #[serde(default)]
    camera_intervals: Vec<Interval>,
    anchors: Vec<TrueMarker>,
    markers: Vec<TrueMarker>,
    #[serde(default)]
    spares: Vec<TrueMarker>,
}

#[derive(Deserialize)]
struct TrueMarker {
    id: u16,
    intervals: Option<Vec<Interval>>,
    #[serde(flatten)]
    still: Interval,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Interval {
    first: usize,
    last: usize,
    state: State,
    x: f64,
    y: f64,
    z: f64,
    heading: f64,
    visible: f64,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum State {
    #[default]
    Rest,
    Moving,
    Removed,
}
