//! What a tag is for, and how large each kind is.

use calibration::{Anchor, MarkerRange, Table, TableError};
use tabletop::{Millimetres, TagId};

/// Kinds of tag, in the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Anchor,
    Token,
    Figure,
    Vehicle,
}

impl Role {
    pub(super) fn of(id: TagId, table: &Table) -> Self {
        if table.anchor(id).is_some() { Self::Anchor } else { Self::of_marker(id) }
    }

    fn of_marker(id: TagId) -> Self {
        match id.0 {
            8 | 9 => Self::Token,
            400.. => Self::Vehicle,
            _ => Self::Figure,
        }
    }

    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Anchor => "Anchors",
            Self::Token => "Blast tokens",
            Self::Figure => "Figures",
            Self::Vehicle => "Vehicles",
        }
    }
}

/// New sides for the black squares of some kinds of tag.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TagSizes {
    /// The table's anchors.
    pub anchor: Option<Millimetres>,
    /// Ids 8 and 9.
    pub token: Option<Millimetres>,
    /// Other ids below 400.
    pub figure: Option<Millimetres>,
    /// Ids from 400 up.
    pub vehicle: Option<Millimetres>,
}

impl TagSizes {
    /// The table with these sizes. A range of markers goes by its last id.
    pub fn applied_to(self, table: &Table) -> Result<Table, TableError> {
        let anchor = |&anchor: &Anchor| Anchor { size: self.anchor.unwrap_or(anchor.size), ..anchor };
        let markers = |&range: &MarkerRange| {
            let size = match Role::of_marker(range.last) {
                Role::Token => self.token,
                Role::Vehicle => self.vehicle,
                Role::Figure | Role::Anchor => self.figure,
            };
            MarkerRange { size: size.unwrap_or(range.size), ..range }
        };
        let table = table.with_anchors(table.anchors().iter().map(anchor).collect())?;
        table.with_markers(table.markers().iter().map(markers).collect())
    }
}
