//! Each test is named for the rules that it holds the engine to.

mod armies;

use crate::testing::Bench;
use crate::{Appraisal, Army, Referee};

/// A battle in Red's first turn. Each side has a reserve in a far corner, so that one death does not end it.
pub(super) fn battle(rules: &str, orders: &str) -> Bench {
    let sides = "side Red\nside Blue\nspawn Rex for Red at 1,35\nspawn Bea for Blue at 47,35";
    Bench::new(rules, &format!("{sides}\n{}\nstart", orders.replace(" / ", "\n")))
}

/// An army whose units are these inline tables.
pub(super) fn appraisal(rules: &str, heading: &str, units: &str) -> Appraisal {
    let text = format!("version = 1\nname = \"Test\"\nrules = \"{rules}\"\nunits = [{units}]\n{heading}");
    let army = Army::parse(&text::Document::new("army", &text)).unwrap();
    Referee::new(&army.settings()).unwrap().appraise(&army).unwrap()
}
