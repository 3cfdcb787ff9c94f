//! Pictures, video, reports and print sheets made from a battle.

pub mod fonts;
pub mod print;
