//! Real photographs of tables and floors with loose tags on them, whose places are roughly known.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tabletop::{Inches, Point};

use crate::score::range_errors;
use crate::{Marker, entries, read_json};

/// One table, and the views of it.
#[derive(Clone, Debug, Deserialize)]
pub struct RealTable {
    /// It has the pictures and a `table.toml`.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The file there that serves every source, if there is one.
    pub lens: Option<String>,
    /// How far the known places may themselves be out.
    #[serde(rename = "truth_error_in")]
    pub truth_error: TruthError,
    /// One for each call of `brikscope track`.
    #[serde(rename = "runs")]
    pub views: Vec<TableView>,
}

/// The error of a known place.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TruthError {
    /// Across the table.
    pub xy: Inches,
    /// In height.
    pub z: Inches,
}

/// What is in the last frame of one or more sources.
#[derive(Clone, Debug, Deserialize)]
pub struct TableView {
    /// Pictures, or folders of frames.
    pub sources: Vec<String>,
    markers: Vec<Place>,
    /// A general detector's figures, which came with the photographs.
    pub peer: Option<PeerResult>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
struct Place {
    id: u16,
    x: f64,
    y: f64,
    z: f64,
}

/// What a general detector made of a view.
#[derive(Clone, Debug, Deserialize)]
pub struct PeerResult {
    /// Which detector.
    pub name: String,
    /// How many tags it read.
    pub found: usize,
    /// Its worst error across the table.
    #[serde(rename = "max_xy_in")]
    pub across: Option<Inches>,
    /// Its worst error in height.
    #[serde(rename = "max_z_in")]
    pub height: Option<Inches>,
}

/// What was found in a view, and the worst errors.
#[derive(Clone, Copy, Debug)]
pub struct ViewScore {
    /// Tags that were found.
    pub found: usize,
    /// Tags that are there.
    pub of: usize,
    /// Ids that were reported and are not there.
    pub misread: usize,
    /// In the distance between two tags, if two were found.
    pub range: Option<Inches>,
    /// In a place across the table.
    pub across: Option<Inches>,
    /// In a height.
    pub height: Option<Inches>,
}

impl RealTable {
    /// Every one in a folder of tables, in order of name.
    pub fn all_in(tables: &Path) -> io::Result<Vec<Self>> {
        let mut all = Vec::new();
        for folder in entries(tables)? {
            let expected: Self = read_json(&folder.join("expected.json"))?;
            all.push(Self { folder, ..expected });
        }
        Ok(all)
    }
}

impl TableView {
    /// The score of the last frame's `markers`.
    pub fn score(&self, markers: &[Marker]) -> ViewScore {
        let pair = |marker: &Marker| {
            let place = self.markers.iter().find(|place| place.id == marker.id)?;
            Some((marker.at(), Point::new(place.x, place.y, place.z)))
        };
        let seen = || markers.iter().filter(|marker| marker.seen);
        let pairs: Vec<(Point, Point)> = seen().filter_map(pair).collect();
        ViewScore {
            found: pairs.len(),
            of: self.markers.len(),
            misread: seen().count() - pairs.len(),
            range: range_errors(&pairs).reduce(Inches::max),
            across: pairs.iter().map(|&(said, real)| said.plan_distance(real)).reduce(Inches::max),
            height: pairs.iter().map(|(said, real)| (said.z - real.z).abs()).reduce(Inches::max),
        }
    }
}
