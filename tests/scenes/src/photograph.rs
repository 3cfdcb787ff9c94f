//! Photographs of flat printed layouts, whose tags' places are known.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use tabletop::{Inches, Point};

use crate::{Marker, entries, read_json};

/// How many markers were measured in a frame, on average, and the worst error in x and y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the type says what they are")]
pub struct Tally {
    pub measured: f64,
    pub worst: Inches,
}

/// A picture or a video of a layout.
#[derive(Clone, Debug)]
pub struct Photograph {
    /// The layout's folder, which has its `table.toml` and perhaps a `lens.yml`.
    pub folder: PathBuf,
    /// The file in that folder.
    pub name: String,
    /// What came with it: the best of the general detectors, with a homography from the anchors.
    pub peer: Tally,
    places: BTreeMap<u16, Point>,
}

#[derive(Deserialize)]
struct Case {
    files: BTreeMap<String, BTreeMap<String, Value>>,
}

#[derive(Deserialize)]
struct Layout {
    markers: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    id: u16,
    x: f64,
    y: f64,
}

impl Photograph {
    /// Every one in a folder of layouts, in order of name.
    pub fn all_in(layouts: &Path) -> io::Result<Vec<Self>> {
        let mut all = Vec::new();
        for folder in entries(layouts)? {
            let layout: Layout = read_json(&folder.join("truth.json"))?;
            let places: BTreeMap<_, _> = layout.markers.iter().map(|at| (at.id, Point::new(at.x, at.y, 0.0))).collect();
            let case: Case = read_json(&folder.join("case.json"))?;
            for (name, peers) in case.files {
                let peer = best(peers.values()).ok_or_else(|| io::Error::other(format!("{name} has no peer")))?;
                all.push(Self { folder: folder.clone(), name, peer, places: places.clone() });
            }
        }
        Ok(all)
    }

    /// The result of a track. An id that is not in the layout is infinitely wrong.
    pub fn tally(&self, track: &[Vec<Marker>]) -> Tally {
        let error = |marker: &Marker| {
            self.places.get(&marker.id).map_or(Inches(f64::INFINITY), |&at| marker.at().plan_distance(at))
        };
        let errors = track.iter().flatten().filter(|marker| marker.seen).map(error);
        Tally {
            measured: errors.clone().count() as f64 / track.len() as f64,
            worst: errors.fold(Inches::ZERO, Inches::max),
        }
    }
}

/// The peer that measures most, and of those the most exact.
fn best<'a>(peers: impl Iterator<Item = &'a Value>) -> Option<Tally> {
    let tally = |peer: &Value| {
        let measured = peer["measured"].as_f64().or(peer["mean_measured"].as_f64())?;
        Some(Tally { measured, worst: Inches(peer["max_in"].as_f64()?) })
    };
    peers.filter_map(tally).max_by(|a, b| a.measured.total_cmp(&b.measured).then(b.worst.0.total_cmp(&a.worst.0)))
}
