//! Distances that know how wrong they may be.

use serde::{Deserialize, Serialize};

use crate::Inches;

/// A distance with its error bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// The best estimate.
    pub value: Inches,
    /// The true distance lies within this of `value` 95 times in 100.
    pub error: Inches,
}

/// How a measured distance stands to a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    /// At or under the limit, error and all.
    Within,
    /// The limit lies inside the error bound.
    TooCloseToCall,
    /// Over the limit, error and all.
    Beyond,
}

impl Measured {
    /// The most that a doubt may add to a limit. More would let a poor view decide a game, and less would quibble
    /// over what a tape cannot settle either.
    pub const MOST_LEEWAY: Inches = Inches(0.5);

    /// How far an `error` may stretch a limit.
    pub fn leeway(error: Inches) -> Inches {
        error.min(Self::MOST_LEEWAY)
    }

    /// Whether the estimate is at most `limit`, with its [leeway](Self::leeway). This is for what nobody is asked to
    /// measure, such as an arm's reach.
    pub fn is_within(self, limit: Inches) -> bool {
        self.value - Self::leeway(self.error) <= limit
    }

    /// Compares with an inclusive `limit`. An exact distance is never too close to call.
    pub fn reach(self, limit: Inches) -> Reach {
        if self.value + self.error <= limit {
            Reach::Within
        } else if self.value - self.error > limit {
            Reach::Beyond
        } else {
            Reach::TooCloseToCall
        }
    }
}
