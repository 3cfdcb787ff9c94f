//! A recorded game of untagged pieces: how `brikscope track` is called on it, and where the pieces really went.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::read_json;

/// A folder with `start.json`, `truth.json`, the pictures, and a `table.toml` or else a `case.json`.
#[derive(Debug)]
pub struct Sequence {
    folder: PathBuf,
    case: Option<Case>,
    /// How near a report must be, in inches.
    pub(crate) tolerance: f64,
    pub(crate) positions: Vec<Position>,
}

/// What a player would give of a table with no anchors.
#[derive(Debug, Deserialize)]
struct Case {
    source: String,
    size_in: [f64; 2],
    corners: [[f64; 2]; 4],
}

#[derive(Deserialize)]
struct Truth {
    tolerance: Option<f64>,
    frames: Vec<Position>,
}

/// Every piece at one moment when no hand is over the table.
#[derive(Debug, Deserialize)]
pub(crate) struct Position {
    frame: usize,
    /// Which frame of a video it is, if not all are listed.
    source_frame: Option<usize>,
    pub(crate) pieces: Vec<TruePiece>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct TruePiece {
    pub(crate) id: u32,
    pub(crate) x: Option<f64>,
    pub(crate) y: Option<f64>,
    pub(crate) state: TrueState,
    /// Pieces of one group look alike.
    pub(crate) group: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TrueState {
    Standing,
    Toppled,
    Removed,
}

impl Position {
    /// The line of a track that it is to be compared with.
    pub(crate) fn line(&self) -> usize {
        self.source_frame.unwrap_or(self.frame)
    }
}

impl Sequence {
    /// Reads its truth.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let Truth { tolerance, frames } = read_json(&folder.join("truth.json"))?;
        let case =
            Some(folder.join("case.json")).filter(|path| path.exists()).map(|path| read_json(&path)).transpose()?;
        Ok(Self { folder: folder.to_owned(), case, tolerance: tolerance.unwrap_or(0.5), positions: frames })
    }

    /// The arguments that have the program follow it.
    pub fn arguments(&self) -> Vec<String> {
        let file = |name: &str| self.folder.join(name).display().to_string();
        let table = match &self.case {
            None => vec![file("frames"), "--table".to_owned(), file("table.toml")],
            Some(Case { source, size_in: [width, depth], corners }) => {
                let numbers: Vec<String> = corners.as_flattened().iter().map(f64::to_string).collect();
                vec![file(source), format!("--corners={}", numbers.join(",")), format!("--size={width}x{depth}")]
            }
        };
        [vec!["track".to_owned()], table, vec!["--follow".to_owned(), file("start.json")]].concat()
    }
}
