//! Other sizes for the printed tags.

use calibration::{Anchor, MarkerRange, Table, TableError, TagRole};
use tabletop::Millimetres;

/// New sides for the black squares of some kinds of tag.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TagSizes {
    /// The table's anchors.
    pub anchor: Option<Millimetres>,
    /// The blast tokens.
    pub token: Option<Millimetres>,
    /// Figures' tags.
    pub figure: Option<Millimetres>,
    /// Vehicles' tags.
    pub vehicle: Option<Millimetres>,
}

impl TagSizes {
    /// The table with these sizes. A range of markers goes by its last id.
    pub fn applied_to(self, table: &Table) -> Result<Table, TableError> {
        let anchor = |&anchor: &Anchor| Anchor { size: self.anchor.unwrap_or(anchor.size), ..anchor };
        let markers = |&range: &MarkerRange| {
            let size = match TagRole::of_marker(range.last) {
                TagRole::Token => self.token,
                TagRole::Vehicle => self.vehicle,
                TagRole::Figure | TagRole::Anchor => self.figure,
            };
            MarkerRange { size: size.unwrap_or(range.size), ..range }
        };
        let table = table.with_anchors(table.anchors().iter().map(anchor).collect())?;
        table.with_markers(table.markers().iter().map(markers).collect())
    }
}
