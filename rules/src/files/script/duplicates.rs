//! Refusing a line that gives one thing twice, so that no clause overwrites another.

use std::collections::BTreeMap;

/// The words that gave each thing: a target, a height, an option.
#[derive(Default)]
pub(super) struct Given<'a>(BTreeMap<String, &'a str>);

impl<'a> Given<'a> {
    /// Notes that `typed` gives `what`, or refuses it if other words have.
    pub(super) fn once(&mut self, what: &str, typed: &'a str) -> Result<(), String> {
        let Some(first) = self.0.insert(what.to_owned(), typed) else { return Ok(()) };
        let otherwise = match what {
            "target" => ", or part pieces with a comma to mean them all",
            "place" => ", or put waypoints after via, or write decimals with a point, as in 12.5,4.5",
            "dice" | "damage" => ", or join them with + to add them up",
            "items" => ", or part them with a comma",
            _ => "",
        };
        Err(format!("\"{first}\" and \"{typed}\" both give the {what}; keep one{otherwise}"))
    }

    /// The words that gave `what`, if any have.
    pub(super) fn typed(&self, what: &str) -> Option<&'a str> {
        self.0.get(what).copied()
    }

    pub(super) fn has(&self, what: &str) -> bool {
        self.0.contains_key(what)
    }
}
