//! What a tag is likely to be on, going by its size.

use tabletop::Inches;

use crate::{Height, Table};

/// The largest tag that fits on a figure's base.
const LARGEST_ON_BASE: Inches = Inches(1.3);
/// A tag of this share of the anchors' size, or more, is one of the same set of loose tags.
const LIKE_ANCHORS: f64 = 0.9;

/// Where tags of one size usually are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mounting {
    /// On the bases of figures.
    Base,
    /// On vehicles and flyers, each at its own height.
    Vehicle,
    /// On nothing: they lie on the table as the anchors do.
    Loose,
}

impl Mounting {
    /// The height of a tag that lies flat, in inches.
    pub const FLAT: Height = Height { mean: 0.0, sigma: 0.015 };
    /// That of one on a base, or on a base on a baseplate.
    pub const ON_BASE: Height = Height { mean: 0.32, sigma: 0.07 };

    /// For the pieces' tags of `table` that have this stated `side`.
    pub fn of(side: Inches, table: &Table) -> Self {
        if table.anchors().iter().all(|anchor| side >= Inches::from(anchor.size) * LIKE_ANCHORS) {
            Self::Loose
        } else if side <= LARGEST_ON_BASE {
            Self::Base
        } else {
            Self::Vehicle
        }
    }
}
