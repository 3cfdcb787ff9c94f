//! The cells of a printed tag.

use calibration::Warp;

/// The most cells along a side, margin included: seven of data.
pub(crate) const MAX_CELLS: usize = 11;
/// A large cell is sampled at four spots, this share of its width each way from its middle. Further out averages
/// more noise, but takes in more of the neighbours' blur.
pub(crate) const SAMPLE_OFFSET: f64 = 0.17;

/// The square of cells that every tag of a family has: data, a black border, and a white margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellGrid {
    /// Data cells along a side.
    pub(crate) data: usize,
}

/// What a cell is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellRole {
    Margin,
    Border,
    /// Holds this bit of the code.
    Bit(usize),
}

impl CellGrid {
    /// Cells along a side, margin included.
    pub(crate) fn side(self) -> usize {
        self.data + 4
    }

    /// The width of a cell in tag coordinates, in which the black square runs from -1 to 1.
    pub(crate) fn cell(self) -> f32 {
        2.0 / (self.data + 2) as f32
    }

    /// The width of a cell across and down, in the pixels of the picture that `warp` leads to.
    pub(crate) fn cell_widths(self, warp: &Warp) -> [f32; 2] {
        warp.spans().map(|span| span * self.cell() / 2.0)
    }

    /// The tag coordinate of the middle of a row or column. The margin is number 0.
    pub(crate) fn middle(self, index: f32) -> f32 {
        (index - 0.5) * self.cell() - 1.0
    }

    /// The middle of each cell in tag coordinates, row by row.
    pub(crate) fn middles(self) -> impl Iterator<Item = [f32; 2]> {
        let side = self.side();
        (0..side * side).map(move |index| [index % side, index / side].map(|index| self.middle(index as f32)))
    }

    /// The role of each cell, row by row.
    pub(crate) fn roles(self) -> impl Iterator<Item = CellRole> {
        (0..self.side()).flat_map(move |row| (0..self.side()).map(move |column| self.role(column, row)))
    }

    pub(crate) fn role(self, column: usize, row: usize) -> CellRole {
        let last = self.side() - 1;
        match column.min(row).min(last.saturating_sub(column.max(row))) {
            0 => CellRole::Margin,
            1 => CellRole::Border,
            _ => CellRole::Bit((row - 2) * self.data + column - 2),
        }
    }
}

/// The cells of an upright tag: its data, a black border round that, and a white margin round that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagCells {
    pub(crate) grid: CellGrid,
    /// A bit for each data cell, row by row; 1 is white.
    pub(crate) code: u64,
}

impl TagCells {
    /// Cells along a side, margin included. The black square, which a tag's size measures, is two fewer.
    pub fn side(self) -> usize {
        self.grid.side()
    }

    /// Whether the cell is white, counting from the margin's top left.
    pub fn is_white(self, column: usize, row: usize) -> bool {
        self.shows_white(self.grid.role(column, row))
    }

    /// Whether each cell is white, row by row.
    pub(crate) fn whites(self) -> impl Iterator<Item = bool> {
        self.grid.roles().map(move |role| self.shows_white(role))
    }

    fn shows_white(self, role: CellRole) -> bool {
        match role {
            CellRole::Margin => true,
            CellRole::Border => false,
            CellRole::Bit(bit) => self.code >> bit & 1 == 1,
        }
    }

    /// The code as it looks when the tag's top-left corner is at the top right.
    pub(crate) fn turned(self) -> Self {
        let n = self.grid.data;
        let code = (0..n * n).map(|bit| (self.code >> ((n - 1 - bit % n) * n + bit / n) & 1) << bit).sum();
        Self { code, ..self }
    }
}
