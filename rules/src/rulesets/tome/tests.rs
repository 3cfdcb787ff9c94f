//! Each test is named for the rules that it holds the engine to. Orders are an orders file's, with ` / ` between lines.

mod armies;
mod bases;
mod blasts;
mod duties;
pub(super) mod fixture;
mod house_rules;
mod melee;
mod movement;
mod sequence;
mod shots;
mod solids;
mod vehicles;
pub(super) mod wrecks;

use self::fixture::*;

const RULES: Rules = Rules("tome");
