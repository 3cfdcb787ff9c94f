//! Table files.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tabletop::{Degrees, Inches, Millimetres, Point, Pose, TableSize, TagId};
use text::{Document, Problem};

use crate::{Anchor, Family, MarkerRange, Table, TableError};

const VERSION: u32 = 1;

impl Table {
    /// Reads a table file.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        Self::parse(&Document::read(path)?)
    }

    /// Parses the text of a table file.
    pub fn parse(document: &Document) -> Result<Self, Problem> {
        document.check_version(VERSION)?;
        Self::try_from(document.toml::<TableFile>()?).map_err(|error| {
            let line = match error {
                TableError::Size { side, .. } => line_of(document, side, 0),
                TableError::Anchor { index, .. } => line_of(document, "[[anchors]]", index),
                TableError::Markers { index, .. } => line_of(document, "[[markers]]", index),
                TableError::AnchorCount(_) | TableError::AnchorsInLine => None,
            };
            document.problem(line, error.to_string())
        })
    }

    /// The table as the text of a table file.
    pub fn to_toml(&self) -> String {
        // Numbers, strings and lists of them always have a TOML form.
        toml::to_string(self).unwrap_or_default()
    }
}

/// The number of the `nth` line that starts with `start`.
fn line_of(document: &Document, start: &str, nth: usize) -> Option<usize> {
    let lines = document.text().lines().zip(1..);
    lines.filter(|(line, _)| line.trim_start().to_lowercase().starts_with(start)).nth(nth).map(|(_, number)| number)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableFile {
    version: Option<u32>,
    #[serde(default)]
    family: Family,
    width_in: f64,
    depth_in: f64,
    #[serde(default)]
    anchors: Vec<AnchorEntry>,
    #[serde(default)]
    markers: Vec<MarkerEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AnchorEntry {
    id: u16,
    x_in: f64,
    y_in: f64,
    size_mm: f64,
    heading: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MarkerEntry {
    ids: IdRange,
    size_mm: f64,
}

/// Read as a list, since TOML would fill a pair from a longer one and drop the rest.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Vec<u16>")]
struct IdRange(u16, u16);

impl TryFrom<Vec<u16>> for IdRange {
    type Error = &'static str;

    fn try_from(ids: Vec<u16>) -> Result<Self, Self::Error> {
        match ids[..] {
            [first, last] => Ok(Self(first, last)),
            _ => Err("ids must be two numbers, the first and the last, such as [10, 399]"),
        }
    }
}

impl TryFrom<TableFile> for Table {
    type Error = TableError;

    fn try_from(file: TableFile) -> Result<Self, TableError> {
        let anchor = |entry: &AnchorEntry| Anchor {
            id: TagId(entry.id),
            pose: Pose { at: Point::new(entry.x_in, entry.y_in, 0.0), heading: Degrees(entry.heading.unwrap_or(90.0)) },
            size: Millimetres(entry.size_mm),
        };
        let range = |entry: &MarkerEntry| MarkerRange {
            first: TagId(entry.ids.0),
            last: TagId(entry.ids.1),
            size: Millimetres(entry.size_mm),
        };
        let size = TableSize { width: Inches(file.width_in), depth: Inches(file.depth_in) };
        Self::new(
            file.family,
            size,
            file.anchors.iter().map(anchor).collect(),
            file.markers.iter().map(range).collect(),
        )
    }
}

impl From<Table> for TableFile {
    fn from(table: Table) -> Self {
        let anchor = |anchor: &Anchor| AnchorEntry {
            id: anchor.id.0,
            x_in: anchor.pose.at.x.0,
            y_in: anchor.pose.at.y.0,
            size_mm: anchor.size.0,
            heading: Some(anchor.pose.heading.0),
        };
        let range =
            |range: &MarkerRange| MarkerEntry { ids: IdRange(range.first.0, range.last.0), size_mm: range.size.0 };
        Self {
            version: Some(VERSION),
            family: table.family(),
            width_in: table.size().width.0,
            depth_in: table.size().depth.0,
            anchors: table.anchors().iter().map(anchor).collect(),
            markers: table.markers().iter().map(range).collect(),
        }
    }
}
