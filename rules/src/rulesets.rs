//! The games that can be played, a module each. None knows another.

mod freeplay;
mod legowars;
mod tome;

use crate::kit::RulesetInfo;

/// Every ruleset.
pub const RULESETS: &[RulesetInfo] = &[tome::INFO, tome::PROFESSIONALS, legowars::INFO, freeplay::INFO];
