//! The games that can be played, a module each. None knows another.

mod freeplay;
mod legowars;
mod rulebook;
mod stat_help;
mod tome;

use text::unknown;

pub use self::rulebook::Rule;
pub use self::stat_help::{stat_glossary, stat_help};
use crate::kit::RulesetInfo;

/// Every ruleset.
pub const RULESETS: &[RulesetInfo] = &[tome::INFO, tome::PROFESSIONALS, legowars::INFO, freeplay::INFO];

/// The ruleset with this key, or a message that suggests the nearest.
pub(crate) fn find(key: &str) -> Result<&'static RulesetInfo, String> {
    let found = RULESETS.iter().find(|info| info.key == key);
    found.ok_or_else(|| unknown("ruleset", key, RULESETS.iter().map(|info| info.key)))
}
