//! Whose go it is, and how far it has got.

use serde::{Deserialize, Serialize};

use crate::model::SideId;

/// A part of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TurnPhase {
    /// The armies are deploying, or the ruleset does not divide a turn.
    #[default]
    #[serde(rename = "")]
    Undivided,
    /// Pieces move.
    Movement,
    /// The side whose turn it is attacks.
    Combat,
    /// The sides attack by turns.
    Fire,
}

impl TurnPhase {
    /// What players call it; nothing for an undivided turn.
    pub fn name(self) -> &'static str {
        match self {
            Self::Undivided => "",
            Self::Movement => "Movement",
            Self::Combat => "Combat",
            Self::Fire => "Fire",
        }
    }
}

/// Whose go it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// The round, from 1; 0 while the armies deploy.
    pub round: u32,
    /// The side to act.
    pub side: Option<SideId>,
    /// How far the turn has got.
    pub phase: TurnPhase,
}

impl Turn {
    /// Whether deployment is over.
    pub fn has_begun(&self) -> bool {
        self.round > 0
    }
}
