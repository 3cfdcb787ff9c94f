//! The cells of a printed tag.

/// The most cells along a side, margin included: seven of data.
pub(crate) const MAX_SIDE: usize = 11;

/// The square of cells that every tag of a family has: data, a black border, and a white margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    /// Data cells along a side.
    pub(crate) data: usize,
}

/// What a cell is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Margin,
    Border,
    /// Holds this bit of the code.
    Bit(usize),
}

impl Grid {
    /// Cells along a side, margin included.
    pub(crate) fn side(self) -> usize {
        self.data + 4
    }

    /// The width of a cell on the face, where the black square is 2 wide.
    pub(crate) fn cell(self) -> f32 {
        2.0 / (self.data + 2) as f32
    }

    /// Where on the face the middle of a row or column lies. The margin is number 0.
    pub(crate) fn middle(self, index: f32) -> f32 {
        (index - 0.5) * self.cell() - 1.0
    }

    /// The role of each cell, row by row.
    pub(crate) fn roles(self) -> impl Iterator<Item = Role> {
        (0..self.side()).flat_map(move |row| (0..self.side()).map(move |column| self.role(column, row)))
    }

    fn role(self, column: usize, row: usize) -> Role {
        let last = self.side() - 1;
        match column.min(row).min(last.saturating_sub(column.max(row))) {
            0 => Role::Margin,
            1 => Role::Border,
            _ => Role::Bit((row - 2) * self.data + column - 2),
        }
    }
}

/// The cells of an upright tag: its data, a black border round that, and a white margin round that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagCells {
    pub(crate) grid: Grid,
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

    fn shows_white(self, role: Role) -> bool {
        match role {
            Role::Margin => true,
            Role::Border => false,
            Role::Bit(bit) => self.code >> bit & 1 == 1,
        }
    }

    /// The code as it looks when the tag's top-left corner is at the top right.
    pub(crate) fn turned(self) -> Self {
        let n = self.grid.data;
        let code = (0..n * n).map(|bit| (self.code >> ((n - 1 - bit % n) * n + bit / n) & 1) << bit).sum();
        Self { code, ..self }
    }
}
