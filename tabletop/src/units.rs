//! Lengths and angles.

use std::fmt;

use derive_more::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign, Sum};
use serde::{Deserialize, Serialize};

const MILLIMETRES_PER_INCH: f64 = 25.4;

/// A length on the table.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    PartialOrd,
    Serialize,
    Deserialize,
    Add,
    AddAssign,
    Sub,
    SubAssign,
    Mul,
    Div,
    Neg,
    Sum,
)]
pub struct Inches(pub f64);

impl Inches {
    /// No length.
    pub const ZERO: Self = Self(0.0);

    /// The length without its sign.
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The shorter of two lengths.
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The longer of two lengths.
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// The length to the nearest hundredth of an inch.
    pub fn rounded(self) -> Self {
        Self((self.0 * 100.0).round() / 100.0)
    }
}

/// Shows tenths unless another precision is asked for: `12.1 in`.
impl fmt::Display for Inches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*} in", f.precision().unwrap_or(1), self.0)
    }
}

/// A length on paper, such as the side of a tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize, Add, Sub, Mul, Div)]
pub struct Millimetres(pub f64);

impl From<Millimetres> for Inches {
    fn from(length: Millimetres) -> Self {
        Self(length.0 / MILLIMETRES_PER_INCH)
    }
}

impl From<Inches> for Millimetres {
    fn from(length: Inches) -> Self {
        Self(length.0 * MILLIMETRES_PER_INCH)
    }
}

/// An angle, counter-clockwise from above. As a heading, 0 faces +x and 90 faces +y.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize, Add, Sub, Mul, Div, Neg)]
pub struct Degrees(pub f64);

impl Degrees {
    /// Converts from radians.
    pub fn from_radians(radians: f64) -> Self {
        Self(radians.to_degrees())
    }

    /// The angle in radians.
    pub fn radians(self) -> f64 {
        self.0.to_radians()
    }

    /// The same direction, from 0 up to 360.
    pub fn normalised(self) -> Self {
        Self(self.0.rem_euclid(360.0) % 360.0)
    }

    /// The angle between two headings, from 0 to 180.
    pub fn away_from(self, other: Self) -> Self {
        Self(((self.0 - other.0 + 180.0).rem_euclid(360.0) - 180.0).abs())
    }
}

impl fmt::Display for Degrees {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*}°", f.precision().unwrap_or(0), self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_compare_across_zero() {
        assert_eq!(Degrees(350.0).away_from(Degrees(10.0)), Degrees(20.0));
        assert_eq!(Degrees(-90.0).normalised(), Degrees(270.0));
        assert_eq!(Degrees(-1e-20).normalised(), Degrees(0.0));
    }
}
