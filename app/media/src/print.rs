//! Sheets of anchors, tags and tokens at true size, and army cards, as vector PDFs.

mod armies;
mod board;
mod canvas;
mod cards;
mod cutout;
mod document;
mod drawings;
mod font;
mod guide;
mod ids;
mod layout;
mod locale;
mod page;
mod parts;
mod sizes;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use calibration::{Table, TagRole};
use tabletop::{Millimetres, TagId};

pub use self::armies::{Owner, table_for};
pub use self::cards::army_cards;
pub use self::cutout::Base;
use self::cutout::Cutout;
pub use self::ids::Ids;
pub use self::page::Paper;
pub use self::sizes::TagSizes;

/// Why the sheets cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PrintError {
    /// Part of a list of ids is neither an id nor a range.
    #[error("\"{0}\" is not an id or a range from low to high; write them as in 0-7,10-49")]
    Ids(String),
    /// The paper is not one of [`Paper`].
    #[error("\"{0}\" is not a paper size; choose a4 or letter")]
    Paper(String),
    /// The table gives an id no size.
    #[error("there is no tag {id}; choose from {known}")]
    UnknownId {
        /// The first such id.
        id: TagId,
        /// The ids that the table has.
        known: Ids,
    },
    /// A tag is too large for the paper, or too small to cut out.
    #[error("tag {id} cannot be printed at {} mm; choose a size from {} to {:.0} mm", size.0, smallest.0, largest.0)]
    Size {
        /// The first such tag.
        id: TagId,
        /// The side of its black square.
        size: Millimetres,
        /// The least that is printed.
        smallest: Millimetres,
        /// The most that fits.
        largest: Millimetres,
    },
    /// The tags' patterns could not be had.
    #[error("{0}")]
    Patterns(String),
    /// No page was asked for.
    #[error("there is nothing to print; choose some tags")]
    Nothing,
}

/// What to print.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheets {
    /// Gives the family, and each tag's size.
    pub table: Table,
    /// The tags.
    pub ids: Ids,
    /// The paper in the printer.
    pub paper: Paper,
    /// The piece that each is for, where that is known.
    pub owners: BTreeMap<TagId, Owner>,
    /// How a figure's tag is fixed to it.
    pub base: Base,
    /// Begins with a page of the parts that are needed, and of drawings that show where everything goes.
    pub guide: bool,
    /// Adds [`vision::Board::PRINTED`], for calibrating a lens.
    pub lens_board: bool,
}

/// A finished document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pdf {
    /// The file.
    pub bytes: Vec<u8>,
    /// How many sheets of paper it takes.
    pub pages: usize,
}

impl Sheets {
    /// All that a first game needs: the anchors, the tokens, 40 figures, 6 vehicles, the guide and the lens board.
    pub fn kit(table: Table, paper: Paper) -> Self {
        let known = Ids::of(&table);
        let first =
            |role, count| known.iter().filter(|&id| TagRole::of(id, &table) == role).take(count).collect::<Vec<_>>();
        let counts = [(TagRole::Anchor, usize::MAX), (TagRole::Token, 2), (TagRole::Figure, 40), (TagRole::Vehicle, 6)];
        let ids = counts.into_iter().flat_map(|(role, count)| first(role, count)).collect();
        Self { table, ids, paper, owners: BTreeMap::new(), base: Base::Tile, guide: true, lens_board: true }
    }

    /// Draws the pages.
    pub fn pdf(&self) -> Result<Pdf, PrintError> {
        vision::check_family(self.table.family()).map_err(|why| PrintError::Patterns(why.to_string()))?;
        let mut cutouts: Vec<Cutout> = self.ids.iter().map(|id| Cutout::new(id, self)).collect::<Result<_, _>>()?;
        cutouts.sort_by_key(|cutout| (cutout.role, cutout.id));
        let mut pages = Vec::from_iter(self.guide.then(|| guide::page(self, &cutouts)));
        pages.extend(layout::pages(&cutouts, self.paper));
        pages.extend(self.lens_board.then(|| board::page(self.paper)));
        if pages.is_empty() {
            return Err(PrintError::Nothing);
        }
        Ok(Pdf { pages: pages.len(), bytes: document::bind("brikscope tags", pages, self.paper) })
    }
}
