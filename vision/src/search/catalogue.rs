//! The tags that may be on the table.

use std::collections::{BTreeMap, BTreeSet};

use calibration::{Assumed, Table};
use tabletop::{Inches, TagId};

use super::cells::Cells;
use super::decode::{Decoded, Decoder};
use crate::cells::{Grid, TagCells};
use crate::fit::{Optics, Quad};
use crate::grey::Picture;
use crate::tag_cells;

/// The share of the prior that is left for ids that are not in play.
const UNEXPECTED: f32 = 0.1;

/// One printed tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Print {
    pub(crate) pattern: TagCells,
    /// The stated side of its black square.
    pub(crate) side: Inches,
    pub(crate) is_anchor: bool,
    /// Whether nobody has stated `side`, nor has it been seen to be right.
    pub(crate) is_size_assumed: bool,
}

/// Every id of a table, ready for reading.
#[derive(Debug)]
pub(crate) struct Catalogue {
    pub(crate) table: Table,
    pub(super) grid: Grid,
    prints: BTreeMap<TagId, Print>,
    decoder: Decoder,
}

impl Catalogue {
    /// The table's tags, of which `in_play` are the likeliest if it is given.
    pub(crate) fn new(table: Table, assumed: &Assumed, in_play: Option<&BTreeSet<TagId>>) -> Self {
        let grid = Grid { data: table.family().cells() };
        let print = |id: TagId| {
            let (side, pattern) = (table.tag_size(id)?.into(), tag_cells(table.family(), id)?);
            let range = table.markers().iter().find(|range| range.contains(id));
            let is_size_assumed = range.is_some_and(|range| assumed.tag_sizes.contains(&range.first));
            Some((id, Print { pattern, side, is_anchor: table.anchor(id).is_some(), is_size_assumed }))
        };
        let prints: BTreeMap<_, _> = (0..table.family().count()).map(TagId).filter_map(print).collect();
        let likely = |id: &TagId, print: &Print| print.is_anchor || in_play.is_none_or(|ids| ids.contains(id));
        let favoured = prints.iter().filter(|(id, print)| likely(id, print)).count() as f32;
        // Ids that the table does not use take part too, so that such a tag is not mistaken for one that it does.
        let tags = (0..table.family().count()).map(TagId).filter_map(|id| {
            let is_likely = prints.get(&id).is_some_and(|print| likely(&id, print));
            let favour = if is_likely { (1.0 - UNEXPECTED) / favoured } else { 0.0 };
            Some((id, tag_cells(table.family(), id)?, favour + UNEXPECTED / f32::from(table.family().count())))
        });
        Self { decoder: Decoder::new(grid, tags), table, grid, prints }
    }

    pub(crate) fn print(&self, id: TagId) -> Option<&Print> {
        self.prints.get(&id)
    }

    pub(crate) fn is_anchor(&self, id: TagId) -> bool {
        self.print(id).is_some_and(|print| print.is_anchor)
    }

    /// Whether the family has enough data cells for a broken tag to be told from chance.
    pub(crate) fn survives_erasures(&self) -> bool {
        self.grid.data >= 6
    }

    pub(super) fn prints(&self) -> impl Iterator<Item = &Print> {
        self.prints.values()
    }

    /// The likeliest id for a square.
    pub(super) fn decode(&self, picture: Picture, quad: &Quad, optics: Optics) -> Option<Decoded> {
        self.decoder.decode(&Cells::sample(picture, &quad.warp(), self.grid, optics)?)
    }

    /// The odds, in bits, that the upright tag `id` and not chance is at `quad`.
    pub(crate) fn odds_of(&self, id: TagId, picture: Picture, quad: &Quad, optics: Optics) -> Option<f32> {
        self.decoder.odds_of(self.print(id)?.pattern, &Cells::sample(picture, &quad.warp(), self.grid, optics)?)
    }
}
