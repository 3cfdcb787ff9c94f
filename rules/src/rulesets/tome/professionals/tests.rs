//! Each test is named for the rules that it holds the engine to.

mod armies;
mod fighters;
mod organisation;
mod workers;

use crate::rulesets::tome::tests::fixture::*;

const RULES: Rules = Rules("professionals");
