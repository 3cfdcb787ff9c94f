//! Scenery that players draw: prisms with a height and a kind.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use tabletop::{Inches, Outline};
use text::Key;

/// A terrain feature's number in its battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TerrainId(pub u32);

/// What a terrain feature is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Ground {
    /// Blocks sight and may stop a blast.
    Wall,
    /// Blocks sight, may stop a blast, and can be stood in or on.
    Building,
    /// Blocks sight and can be stood on.
    Hill,
    /// Slows whatever crosses it.
    Water,
    /// Hedges, trees and fences: gives cover, never blocks.
    Cover,
    /// What is left of a wall: low cover.
    Rubble,
}

impl Ground {
    /// Every kind, in the order that menus show them.
    pub const ALL: &[Self] = &[Self::Wall, Self::Building, Self::Hill, Self::Water, Self::Cover, Self::Rubble];

    /// The kind as players type it.
    pub fn key(self) -> &'static str {
        self.into()
    }
}

/// A prism that stands on the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    /// What the players call it.
    pub name: String,
    /// What it is.
    pub ground: Ground,
    /// The ground that it covers.
    pub outline: Outline,
    /// The height of its top above the bare table.
    pub height: Inches,
    /// What it is made of, from the catalogue's `materials`; none for the ruleset's plainest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<Key>,
    /// The breaches in a building, which lead to its inside.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Outline>,
}

impl Terrain {
    /// A whole feature of the plainest material.
    pub fn new(name: impl Into<String>, ground: Ground, outline: Outline, height: Inches) -> Self {
        Self { name: name.into(), ground, outline, height, material: None, openings: Vec::new() }
    }
}
