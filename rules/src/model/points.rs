//! What pieces cost.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

const MILLION: f64 = 1e6;

/// A price or a limit. It is counted in millionths of a point, so decimal prices add up exactly.
///
/// Files and logs hold plain numbers; make them `Points` before adding or comparing them.
///
/// ```
/// use brikscope_rules::Points;
///
/// assert_eq!(Points::from(1.1) * 50, Points::from(55.0));
/// assert_eq!((Points::from(0.1) + Points::from(0.2)).to_string(), "0.3");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(i64);

impl Points {
    /// No points.
    pub const ZERO: Self = Self(0);
    /// One point.
    pub const ONE: Self = Self(MILLION as i64);

    /// The points as a plain number.
    pub fn number(self) -> f64 {
        self.0 as f64 / MILLION
    }
}

impl From<f64> for Points {
    fn from(number: f64) -> Self {
        Self((number * MILLION).round() as i64)
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Points {
    type Output = Self;

    fn mul(self, count: u32) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::ZERO, Self::add)
    }
}

/// The number as it would be typed: `55`, `55.05`.
impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use text::Document;

    use crate::model::Army;
    use crate::referee::Referee;
    use crate::rulesets::RULESETS;

    #[test]
    fn fractions_that_add_up_to_the_limit_are_within_it_under_every_ruleset() {
        for info in RULESETS {
            let unit = if info.key == "freeplay" { "figure" } else { "spaceman" };
            let excess = |limit: &str| {
                let units = format!("[[units]]\nunit = '{unit}'\ncount = 50\ncost = 1.1");
                let text = format!("rules = '{}'\nlimit = {limit}\n{units}", info.key);
                let army = Army::parse(&Document::new("swarm.toml", &text)).unwrap();
                let objections = Referee::new(&army.settings()).unwrap().appraise(&army).unwrap().objections;
                objections.into_iter().map(|objection| objection.reason.0).find(|reason| reason.contains("limit of"))
            };
            assert_eq!(excess("55"), None, "{}", info.key);
            let reason = excess("54.95").unwrap();
            assert!(
                reason.contains("limit of 54.95") && !reason.contains("000") && !reason.contains("999"),
                "{reason}"
            );
        }
    }
}
