//! One player's part in a battle.

use serde::{Deserialize, Serialize};

use crate::model::SideColour;

/// A side's number, from 0. It also picks the side's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SideId(pub u8);

/// One player's forces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// What the players call it.
    pub name: String,
    /// Sides of one team are allies.
    pub team: Option<u8>,
    /// Whether it has left.
    pub out: bool,
    /// The points that it may spend, where those are not the battle's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// The colour that it has picked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<SideColour>,
}
