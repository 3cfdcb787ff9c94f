//! The sizes that nobody has stated.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tabletop::TagId;

use crate::Table;

/// Which of a table's sizes are only the usual ones, and so give way to what a picture shows. By default none is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assumed {
    /// The table's own size, and with it the anchors' places.
    pub table_size: bool,
    /// The sizes of the marker ranges that begin with these ids.
    pub tag_sizes: BTreeSet<TagId>,
}

impl Assumed {
    /// The size of every marker of `table`, but not the table's own.
    pub fn tag_sizes_of(table: &Table) -> Self {
        Self { table_size: false, tag_sizes: table.markers().iter().map(|range| range.first).collect() }
    }

    /// Whether every size is stated or has been seen to be right.
    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }
}
