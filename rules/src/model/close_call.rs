//! Ranges that are too close to call, and how the group settles them.

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use tabletop::{Inches, Measured, Reach};

/// What happens when a distance is too close to call, by half an inch at most. A wider doubt goes to the tape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CloseCalls {
    /// It is in range.
    #[default]
    ShootersFavour,
    /// It is in range on 4 or more on a d6.
    RollOff,
    /// The players measure it.
    UseTheTape,
}

/// How one distance that is too close to call is settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CloseCall {
    /// It is in range.
    Favoured,
    /// It is in range on 4 or more on a d6.
    RolledOff,
    /// The players are asked to measure it.
    Taped {
        /// The answer if nobody does.
        is_likely_within: bool,
    },
}

impl CloseCalls {
    /// How this policy settles `distance` against `limit`; none if it is plainly on one side.
    pub fn call(self, distance: Measured, limit: Inches) -> Option<CloseCall> {
        if distance.reach(limit) != Reach::TooCloseToCall {
            return None;
        }
        let is_precise = distance.error <= Measured::MOST_LEEWAY;
        let is_barely_over_at_worst = distance.reach(limit + Measured::MOST_LEEWAY) == Reach::Within;
        Some(match self {
            Self::ShootersFavour if is_precise || is_barely_over_at_worst => CloseCall::Favoured,
            Self::ShootersFavour => CloseCall::Taped { is_likely_within: distance.is_within(limit) },
            Self::RollOff if is_precise => CloseCall::RolledOff,
            Self::RollOff | Self::UseTheTape => CloseCall::Taped { is_likely_within: distance.value <= limit },
        })
    }
}
