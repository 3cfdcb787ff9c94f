//! The tags that may be on the table.

use std::collections::{BTreeMap, BTreeSet};

use calibration::{Assumed, Table};
use tabletop::{Inches, TagId};

use super::decode::SoftDecoder;
use crate::pattern::{CellGrid, TagCells};
use crate::tag_cells;

/// The share of the prior that is spread over the whole family. More reads ids that are not in play from fewer cells,
/// and the rest from more.
const UNEXPECTED: f32 = 0.1;
/// The fewest data cells along a side with which a partly hidden tag can be told from chance.
const MIN_ERASURE_CELLS: usize = 6;

/// One printed tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrintedTag {
    pub(crate) pattern: TagCells,
    /// The stated side of its black square.
    pub(crate) side: Inches,
    pub(crate) is_anchor: bool,
    /// Whether nobody has stated `side`, nor has it been seen to be right.
    pub(crate) is_size_assumed: bool,
}

/// Every id of a table, ready for reading.
#[derive(Debug)]
pub(crate) struct TagSet {
    pub(crate) table: Table,
    pub(super) grid: CellGrid,
    printed_tags: BTreeMap<TagId, PrintedTag>,
    pub(super) decoder: SoftDecoder,
}

impl TagSet {
    /// The table's tags, of which `in_play` are the likeliest if it is given.
    pub(crate) fn new(table: Table, assumed: &Assumed, in_play: Option<&BTreeSet<TagId>>) -> Self {
        let grid = CellGrid { data: table.family().cells() };
        let printed = |id: TagId| {
            let (side, pattern) = (table.tag_size(id)?.into(), tag_cells(table.family(), id)?);
            let range = table.markers().iter().find(|range| range.contains(id));
            let is_size_assumed = range.is_some_and(|range| assumed.tag_sizes.contains(&range.first));
            Some((id, PrintedTag { pattern, side, is_anchor: table.anchor(id).is_some(), is_size_assumed }))
        };
        let printed_tags: BTreeMap<_, _> = (0..table.family().count()).map(TagId).filter_map(printed).collect();
        let likely = |id: &TagId, printed: &PrintedTag| printed.is_anchor || in_play.is_none_or(|ids| ids.contains(id));
        let favoured = printed_tags.iter().filter(|(id, printed)| likely(id, printed)).count() as f32;
        // Ids that the table does not use take part too, so that such a tag is not mistaken for one that it does.
        let tags = (0..table.family().count()).map(TagId).filter_map(|id| {
            let is_likely = printed_tags.get(&id).is_some_and(|printed| likely(&id, printed));
            let favour = if is_likely { (1.0 - UNEXPECTED) / favoured } else { 0.0 };
            Some((id, tag_cells(table.family(), id)?, favour + UNEXPECTED / f32::from(table.family().count())))
        });
        Self { decoder: SoftDecoder::new(grid, tags), table, grid, printed_tags }
    }

    /// `None` for an id that the table does not use.
    pub(crate) fn get(&self, id: TagId) -> Option<&PrintedTag> {
        self.printed_tags.get(&id)
    }

    pub(crate) fn is_anchor(&self, id: TagId) -> bool {
        self.get(id).is_some_and(|printed| printed.is_anchor)
    }

    /// Whether the family has enough data cells for a broken tag to be told from chance.
    pub(crate) fn survives_erasures(&self) -> bool {
        self.grid.data >= MIN_ERASURE_CELLS
    }

    pub(super) fn printed_tags(&self) -> impl Iterator<Item = &PrintedTag> {
        self.printed_tags.values()
    }
}
