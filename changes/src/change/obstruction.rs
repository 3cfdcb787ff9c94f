//! Finds the changes that are too broad to be pieces: an arm that rests on the table, a rulebook, a covered lens.

use tabletop::{Inches, TableSize};

use super::{Change, SHADOW_WEIGHT};
use crate::plan::{Colour, Grid, Perspective};
use crate::plane::{Cell, Plane, cell_of, cells};

/// Obstructions are found in blocks of this side.
const BLOCK: Inches = Inches(0.25);
/// An obstruction is solid: this share of every square within this reach has changed. A hand is wider than that, and a
/// crowd of figures has gaps.
const SOLID: f32 = 0.72;
const SOLID_REACH: Inches = Inches(0.9);
/// It is no mere shadow if this share of its blocks have changed this surely.
const NO_SHADOW: f32 = 0.12;
const SURE: f32 = 0.65;
/// It hides this much more, for fingers and blurred edges.
const FRINGE: Inches = Inches(0.75);
/// A solid change that is wholly in view is an obstruction only if it is larger than a square of this side, and
/// than this many times the largest piece, which changes two places and casts shadows.
const LARGEST_LOOSE_THING: Inches = Inches(6.5);
const PIECE_AREAS: f32 = 4.0;

/// One that covers less of the table than a square of this side is only beside it.
const SMALLEST: Inches = Inches(2.0);

/// The part of a picture that cannot be judged.
pub(crate) struct Obstruction {
    blocks: Plane<bool>,
    block: i32,
}

impl Obstruction {
    /// In a change of a table whose `largest` piece covers so many cells.
    pub(crate) fn find(change: &Change, grid: Grid, largest: f32) -> Self {
        let block = grid.steps(BLOCK);
        let in_blocks = |length: Inches| (grid.span(length) / block as f32).round() as i32;
        let reach = in_blocks(SOLID_REACH);
        let strengths = change.strength.means(block / 2, block);
        let cores =
            strengths.map(|strength| (strength / SHADOW_WEIGHT).min(1.0)).means(reach, 1).map(|share| share > SOLID);
        let is_outside = |at: Cell| {
            let is_blank = |plane: &Plane<_>| plane.get(at * block).is_none_or(|colour: Colour| colour.x.is_nan());
            is_blank(&change.before.colours) || is_blank(&change.after.colours)
        };
        let is_at_edge =
            |&at: &Cell| [Cell::x(), -Cell::x(), Cell::y(), -Cell::y()].iter().any(|step| is_outside(at + step));
        let most = grid.span(LARGEST_LOOSE_THING).powi(2).max(PIECE_AREAS * largest) / block.pow(2) as f32;
        let mut blocks = Plane::filled(cores.size(), false);
        for region in cores.dilated(reach).regions() {
            let sure = region.iter().filter(|&&at| strengths.at(at) > SURE).count() as f32;
            let is_from_outside = region.iter().filter(|at| is_at_edge(at)).count() as i32 > 2 * reach;
            if sure > most || (is_from_outside && sure > NO_SHADOW * region.len() as f32) {
                region.into_iter().for_each(|at| blocks.set(at, true));
            }
        }
        Self { blocks: blocks.dilated(in_blocks(FRINGE)), block }
    }

    /// Every cell that it covers.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let firsts = self
            .blocks
            .cells(1)
            .filter(|&at| self.blocks.at(at))
            .map(|at| (at * self.block).add_scalar(-self.block / 2));
        firsts.flat_map(|first| cells(first.x..first.x + self.block, first.y..first.y + self.block, 1))
    }

    pub(crate) fn covers(&self, cell: Cell) -> bool {
        self.blocks.at(cell.add_scalar(self.block / 2) / self.block)
    }

    /// Whether it covers more than a corner of `table`, as seen in this `view`.
    pub(crate) fn is_over(&self, table: TableSize, view: &Perspective) -> bool {
        let [low, _, high, _] = table.corners().map(|corner| cell_of(view.spot(corner)));
        let covered = cells(low.x..high.x, low.y..high.y, self.block as usize).filter(|&cell| self.covers(cell));
        (covered.count() as i32 * self.block.pow(2)) as f32 > view.grid.span(SMALLEST).powi(2)
    }
}
