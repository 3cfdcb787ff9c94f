//! Exact probabilities.

use std::fmt;

use derive_more::{Add, Mul};
use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{CheckedSub, One, ToPrimitive, Zero};
use serde::{Serialize, Serializer};

/// An exact probability. It is shown in lowest terms, as `5/36`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Add, Mul)]
#[mul(forward)]
pub struct Chance(pub(crate) Ratio<BigUint>);

impl Chance {
    /// No chance.
    pub fn never() -> Self {
        Self(Ratio::zero())
    }

    /// A certainty.
    pub fn always() -> Self {
        Self(Ratio::one())
    }

    /// The chance that this does not happen.
    pub(crate) fn complement(&self) -> Self {
        Self(Ratio::one().checked_sub(&self.0).unwrap_or_default())
    }

    /// As players read it, in whole [percent](text::percent).
    pub fn percent(&self) -> String {
        text::percent(self.to_f64())
    }

    /// The nearest float, from 0 to 1.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or_default()
    }
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0.numer(), self.0.denom())
    }
}

impl Serialize for Chance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
