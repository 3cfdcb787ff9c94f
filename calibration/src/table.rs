//! A table, its anchors, and the tags that may stand on it.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tabletop::{Degrees, Inches, Millimetres, Offset, Outline, Point, Pose, TableSize, TagId};

use crate::table_file::TableFile;
use crate::{Family, TagRole};

/// The longest side of a table, in inches: a 100 ft floor.
const LONGEST_SIDE: f64 = 1200.0;
/// The largest tag, in millimetres.
const LARGEST_TAG: f64 = 2000.0;
/// The most anchors on one table.
const MAX_ANCHORS: usize = 64;
/// From the table's edge to a standard anchor's centre, in inches.
pub(crate) const ANCHOR_INSET: f64 = 2.5;
/// Points lie in a line if they spread less than this share as far across it as along it.
const MIN_SPREAD: f64 = 0.02;

/// A tag that lies flat at a known place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// Which tag.
    pub id: TagId,
    /// Its centre, and the way its top edge faces.
    pub pose: Pose,
    /// The side of its black square.
    pub size: Millimetres,
}

impl Anchor {
    /// The top-left, top-right, bottom-right and bottom-left corners of its black square.
    pub fn corners(&self) -> [Point; 4] {
        tag_corners(self.pose, self.size)
    }
}

/// The top-left, top-right, bottom-right and bottom-left corners of a level tag's black square.
pub fn tag_corners(pose: Pose, size: Millimetres) -> [Point; 4] {
    let half = Inches::from(size) / 2.0;
    [(half, half), (half, -half), (-half, -half), (-half, half)]
        .map(|(ahead, left)| pose.point(Offset { ahead, left, up: Inches::ZERO }))
}

/// A run of ids that are printed at one size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkerRange {
    /// The lowest id.
    pub first: TagId,
    /// The highest id.
    pub last: TagId,
    /// The side of each black square.
    pub size: Millimetres,
}

impl MarkerRange {
    /// Whether `id` is in it.
    pub fn contains(&self, id: TagId) -> bool {
        (self.first..=self.last).contains(&id)
    }
}

/// Why a table cannot be.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TableError {
    /// A side is NaN, not positive or beyond the limit.
    #[error("{side} is {value}; give a length from 1 to {LONGEST_SIDE} inches")]
    Size {
        /// `width_in` or `depth_in`.
        side: &'static str,
        /// Its length in inches.
        value: f64,
    },
    /// Too few anchors, or too many.
    #[error("there are {0} anchors; give from 3 to {MAX_ANCHORS}")]
    AnchorCount(usize),
    /// The anchors do not span the table.
    #[error("the anchors are in a line, which cannot fix a camera; spread them round the table")]
    AnchorsInLine,
    /// One anchor is wrong.
    #[error("anchor {id}: {fault}")]
    Anchor {
        /// Its place in the list.
        index: usize,
        /// Its id.
        id: TagId,
        /// The cause and the remedy.
        fault: String,
    },
    /// One range of markers is wrong.
    #[error("markers {} to {}: {fault}", range.first, range.last)]
    Markers {
        /// Its place in the list.
        index: usize,
        /// The range.
        range: MarkerRange,
        /// The cause and the remedy.
        fault: String,
    },
}

/// All that a player knows of a table: its size, where its anchors lie and how large each tag is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "TableFile", into = "TableFile")]
pub struct Table {
    family: Family,
    size: TableSize,
    anchors: Vec<Anchor>,
    markers: Vec<MarkerRange>,
}

impl Table {
    /// A tag with its white margin, over its black square.
    pub const TAG_PAPER: f64 = 1.25;
    /// The black squares that fill a tile of 2, 3, 4, 5, 6 and 8 studs each way, margin and all.
    pub const USUAL_TAG_SIZES: [Millimetres; 6] = [
        Millimetres(12.8),
        Millimetres(19.2),
        Millimetres(25.6),
        Millimetres(32.0),
        Millimetres(38.4),
        Millimetres(51.2),
    ];
    /// How much a printer may be believed to shrink or enlarge a page.
    pub const PRINT_SCALES: Range<f64> = 0.8..1.25;

    /// Checks the parts and makes a table of them.
    pub fn new(
        family: Family,
        size: TableSize,
        anchors: Vec<Anchor>,
        markers: Vec<MarkerRange>,
    ) -> Result<Self, TableError> {
        let table = Self { family, size, anchors, markers };
        table.check_size()?;
        table.check_anchors()?;
        table.check_markers()?;
        Ok(table)
    }

    /// The layout of the printed sheets. Anchors 0-3 lie at the near-left, near-right, far-right and far-left corners
    /// and 4-7 at the near, right, far and left midpoints, 2.5 in inside the edges. [`TagRole`] gives the other ids.
    pub fn standard(size: TableSize) -> Self {
        let inset = ANCHOR_INSET.min(size.width.min(size.depth).0 / 4.0);
        let stops = |side: Inches| [inset, side.0 / 2.0, side.0 - inset];
        let (xs, ys) = (stops(size.width), stops(size.depth));
        let anchor = |(id, (x, y)): (TagId, (usize, usize))| Anchor {
            id,
            pose: Pose { at: Point::new(xs[x], ys[y], 0.0), heading: Degrees(90.0) },
            size: TagRole::Anchor.standard_size(),
        };
        let places = [(0, 0), (2, 0), (2, 2), (0, 2), (1, 0), (2, 1), (1, 2), (0, 1)];
        let range = |role: TagRole| MarkerRange {
            first: role.first(),
            last: TagId(*role.range().end()),
            size: role.standard_size(),
        };
        Self {
            family: Family::Tag36h11,
            size,
            anchors: TagRole::Anchor.ids().zip(places).map(anchor).collect(),
            markers: [TagRole::Token, TagRole::Figure, TagRole::Vehicle].map(range).to_vec(),
        }
    }

    /// The same table with other anchors.
    pub fn with_anchors(&self, anchors: Vec<Anchor>) -> Result<Self, TableError> {
        Self::new(self.family, self.size, anchors, self.markers.clone())
    }

    /// The same table with other sizes of marker.
    pub fn with_markers(&self, markers: Vec<MarkerRange>) -> Result<Self, TableError> {
        Self::new(self.family, self.size, self.anchors.clone(), markers)
    }

    /// The playing area.
    pub fn size(&self) -> TableSize {
        self.size
    }

    /// The distance between opposite corners of the playing area.
    pub fn diagonal(&self) -> Inches {
        Inches(self.size.width.0.hypot(self.size.depth.0))
    }

    /// The family of every tag.
    pub fn family(&self) -> Family {
        self.family
    }

    /// The anchors, as stated.
    pub fn anchors(&self) -> &[Anchor] {
        &self.anchors
    }

    /// The anchor with this id.
    pub fn anchor(&self, id: TagId) -> Option<&Anchor> {
        self.anchors.iter().find(|anchor| anchor.id == id)
    }

    /// The ids that pieces may carry. An anchor inside a range stays an anchor.
    pub fn markers(&self) -> &[MarkerRange] {
        &self.markers
    }

    /// The side of an anchor's or a marker's black square, or `None` if the id is not in use.
    pub fn tag_size(&self, id: TagId) -> Option<Millimetres> {
        let marker = || self.markers.iter().find(|range| range.contains(id));
        self.anchor(id).map(|anchor| anchor.size).or_else(|| marker().map(|range| range.size))
    }

    /// How much the printer scaled the standard sheets, going by the anchors' size; 1 if they are from other sheets.
    pub fn print_scale(&self) -> f64 {
        let scale = self.anchors.first().map_or(1.0, |anchor| anchor.size.0 / TagRole::Anchor.standard_size().0);
        if Self::PRINT_SCALES.contains(&scale) { scale } else { 1.0 }
    }

    fn check_size(&self) -> Result<(), TableError> {
        let sides = [("width_in", self.size.width.0), ("depth_in", self.size.depth.0)];
        match sides.into_iter().find(|(_, value)| !(1.0..=LONGEST_SIDE).contains(value)) {
            Some((side, value)) => Err(TableError::Size { side, value }),
            None => Ok(()),
        }
    }

    fn check_anchors(&self) -> Result<(), TableError> {
        if !(3..=MAX_ANCHORS).contains(&self.anchors.len()) {
            return Err(TableError::AnchorCount(self.anchors.len()));
        }
        let mut ids = BTreeSet::new();
        for (index, anchor) in self.anchors.iter().enumerate() {
            let repeated = (!ids.insert(anchor.id)).then(|| "it is listed twice; give each anchor its own id".into());
            let fault = self.tag_fault(anchor.id, anchor.size).or_else(|| self.place_fault(index)).or(repeated);
            if let Some(fault) = fault {
                return Err(TableError::Anchor { index, id: anchor.id, fault });
            }
        }
        if in_line(self.anchors.iter().map(|anchor| anchor.pose.at)) { Err(TableError::AnchorsInLine) } else { Ok(()) }
    }

    fn place_fault(&self, index: usize) -> Option<String> {
        let Pose { at, heading } = self.anchors[index].pose;
        // Anchors may lie round the playing area, but one this far out is in the wrong unit.
        let margin = self.size.width.max(self.size.depth).0;
        let places = [("x_in", at.x.0, self.size.width.0), ("y_in", at.y.0, self.size.depth.0)];
        if let Some((name, value, _)) = places.iter().find(|(_, at, side)| !(-margin..=side + margin).contains(at)) {
            return Some(format!("{name} is {value}; give a place on or beside the table, in inches"));
        }
        if !heading.0.is_finite() {
            return Some(format!("heading is {}; give an angle in degrees", heading.0));
        }
        let under =
            self.anchors[..index].iter().find(|other| other.pose.at.distance(at) < Inches::from(other.size) / 2.0)?;
        Some(format!("it lies on top of anchor {}; check x_in and y_in", under.id))
    }

    fn tag_fault(&self, id: TagId, size: Millimetres) -> Option<String> {
        if id.0 >= self.family.count() {
            return Some(format!("{} has no id {id}; use ids up to {}", self.family, self.family.count() - 1));
        }
        let sound = (1.0..=LARGEST_TAG).contains(&size.0);
        (!sound).then(|| format!("size_mm is {}; give the black square's side, from 1 to {LARGEST_TAG} mm", size.0))
    }

    fn check_markers(&self) -> Result<(), TableError> {
        for (index, &range) in self.markers.iter().enumerate() {
            let backwards =
                (range.first > range.last).then(|| "the range runs backwards; put the lower id first".into());
            let overlap =
                self.markers[..index].iter().find(|other| other.first <= range.last && range.first <= other.last);
            let overlap = overlap
                .map(|other| format!("the range overlaps {} to {}; give each id one size", other.first, other.last));
            if let Some(fault) = backwards.or_else(|| self.tag_fault(range.first, range.size)).or(overlap) {
                return Err(TableError::Markers { index, range, fault });
            }
        }
        Ok(())
    }
}

/// Whether `places` are nearly collinear, going by the determinant and the trace of their scatter matrix.
pub(crate) fn in_line(places: impl Iterator<Item = Point>) -> bool {
    let centres = Outline(places.collect());
    let mean = centres.centre();
    let offsets = centres.0.iter().map(|point| ((point.x - mean.x).0, (point.y - mean.y).0));
    let (xx, xy, yy) = offsets.fold((0.0, 0.0, 0.0), |(xx, xy, yy), (x, y)| (xx + x * x, xy + x * y, yy + y * y));
    xx * yy - xy * xy <= (MIN_SPREAD * (xx + yy)).powi(2)
}
