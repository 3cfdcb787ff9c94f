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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// At or under the limit, error and all.
    Within,
    /// The limit lies inside the error bound.
    TooCloseToCall,
    /// Over the limit, error and all.
    Beyond,
}

impl Measured {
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
