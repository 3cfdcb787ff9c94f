//! Which ids are for what on the printed sheets.

use std::ops::RangeInclusive;

use tabletop::{Millimetres, TagId};

use crate::Table;

/// What a tag is for. The roles are in order of id, which is also the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TagRole {
    /// It lies flat at a known place, and fixes the camera.
    Anchor,
    /// It marks where a blast is aimed.
    Token,
    /// It is on a figure or its base.
    Figure,
    /// It is on a vehicle or a building.
    Vehicle,
}

impl TagRole {
    /// The role of `id` on `table`, whose anchors may have any ids.
    pub fn of(id: TagId, table: &Table) -> Self {
        if table.anchor(id).is_some() { Self::Anchor } else { Self::of_marker(id) }
    }

    /// The role of an id that is not an anchor. One that the sheets keep for anchors is then a figure's.
    pub fn of_marker(id: TagId) -> Self {
        if Self::Token.range().contains(&id.0) {
            Self::Token
        } else if id >= Self::Vehicle.first() {
            Self::Vehicle
        } else {
            Self::Figure
        }
    }

    /// The numbers of its ids on the printed sheets.
    pub const fn range(self) -> RangeInclusive<u16> {
        match self {
            Self::Anchor => 0..=7,
            Self::Token => 8..=9,
            Self::Figure => 10..=399,
            Self::Vehicle => 400..=586,
        }
    }

    /// Its ids on the printed sheets, from the lowest.
    pub fn ids(self) -> impl ExactSizeIterator<Item = TagId> + Clone {
        self.range().map(TagId)
    }

    /// Its lowest id on the printed sheets.
    pub const fn first(self) -> TagId {
        TagId(*self.range().start())
    }

    /// The side of its black square on the printed sheets.
    pub const fn standard_size(self) -> Millimetres {
        match self {
            Self::Anchor => Millimetres(80.0),
            Self::Figure => Millimetres(25.6),
            Self::Token | Self::Vehicle => Millimetres(38.4),
        }
    }
}
