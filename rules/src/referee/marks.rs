//! Checking stored marks against the types that the ruleset declares for them.

use serde_json::Value;

use super::{Referee, Refusal, by_hand};
use crate::kit::{RulesetInfo, breach, ending, objectives};
use crate::model::{AnyMark, Event, Game};
use crate::rulesets;

/// Every mark that a battle under a ruleset can hold.
pub(super) fn declared(info: &RulesetInfo) -> Vec<&'static dyn AnyMark> {
    [ending::MARKS, breach::MARKS, objectives::MARKS, by_hand::MARKS]
        .iter()
        .chain(info.marks)
        .copied()
        .flatten()
        .copied()
        .collect()
}

/// A name that is not declared is never read, so it may hold anything.
fn check(declared: &[&dyn AnyMark], name: &str, value: &Value) -> Result<(), Refusal> {
    match declared.iter().find(|mark| mark.name() == name) {
        Some(mark) => mark.check(value).map_err(Refusal::Invalid),
        None => Ok(()),
    }
}

impl Referee {
    /// Refuses a game in which a mark is not of the type that the rules read it as. The error names the mark.
    pub fn check_marks(&self, game: &Game) -> Result<(), Refusal> {
        let mut all = game.pieces().map(|piece| &piece.marks).chain([&game.marks]).flat_map(|marks| &marks.0);
        all.try_for_each(|(name, value)| check(&self.marks, name, value))
    }
}

/// Checks the marks that a log's events set, each by the ruleset that was last agreed on.
#[derive(Default)]
pub struct MarkChecker(Vec<&'static dyn AnyMark>);

impl MarkChecker {
    /// Refuses the log's next event if it sets a mark of the wrong shape. The error names the mark.
    pub fn check(&mut self, event: &Event) -> Result<(), Refusal> {
        match event {
            Event::Agreed { settings } => self.0 = rulesets::find(&settings.rules).map(declared).unwrap_or_default(),
            Event::Added { piece } => piece.marks.0.iter().try_for_each(|(name, value)| check(&self.0, name, value))?,
            Event::Marked { mark, value, .. } if !value.is_null() => check(&self.0, mark, value)?,
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;
    use std::path::Path;

    use serde_json::json;
    use tabletop::Point;

    use super::*;
    use crate::model::{Order, verbs};
    use crate::testing::Bench;

    /// The events of each battle under a folder, undone ones included.
    fn battles(folder: &Path) -> Vec<Vec<Event>> {
        let folders = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
        let mut found: Vec<Vec<Event>> = folders.flat_map(|inner| battles(&inner)).collect();
        if let Ok(log) = fs::read_to_string(folder.join("battle.jsonl")) {
            found.push(log.lines().flat_map(|line| events(&serde_json::from_str(line).unwrap())).collect());
        }
        found
    }

    fn events(json: &Value) -> Vec<Event> {
        match json {
            Value::Object(fields) if fields.contains_key("event") => {
                vec![serde_json::from_value(json.clone()).unwrap()]
            }
            Value::Object(fields) => fields.values().flat_map(events).collect(),
            Value::Array(items) => items.iter().flat_map(events).collect(),
            _ => Vec::new(),
        }
    }

    #[test]
    fn every_mark_of_version_1_reads_as_its_declared_type() {
        let mut read = BTreeSet::new();
        for events in battles(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/version-1")) {
            let mut game = Game::default();
            game.extend(&events);
            let referee = Referee::new(game.settings()).unwrap();
            let mut checker = MarkChecker::default();
            assert_eq!(events.iter().try_for_each(|event| checker.check(event)), Ok(()));
            assert_eq!(referee.check_marks(&game), Ok(()));
            for event in events {
                if let Event::Marked { mark, .. } = event {
                    assert!(referee.marks.iter().any(|declared| declared.name() == mark), "{mark} is not declared");
                    read.insert(mark);
                }
            }
        }
        assert_eq!(read.len(), 58);
    }

    #[test]
    fn a_mark_of_the_wrong_shape_is_refused_by_name() {
        for (mark, value) in [("lost", json!("three")), ("deeds", json!({ "moved": 0.0, "shot": [0] }))] {
            let mut bench = Bench::new("legowars", "side Red\nspawn Ann");
            let event = Event::Marked { piece: Some(bench.piece("Ann").id), mark: mark.to_owned(), value };
            bench.game.apply(&event);
            let (referee, game) = (&bench.referee, &bench.game);
            let resolved = referee.resolve(game, &Order::new(verbs::START).into(), &[]).map(drop);
            for result in [MarkChecker(referee.marks.clone()).check(&event), referee.check_marks(game), resolved] {
                assert!(
                    result.unwrap_err().to_string().starts_with(&format!("the mark \"{mark}\" has the wrong shape"))
                );
            }
        }
    }

    #[test]
    fn a_mark_that_cannot_be_stored_refuses_the_order_and_clears_nothing() {
        let bench = Bench::new("freeplay", "side Red\nspawn Ann at 1,1\nstart\nAnn moves by 1,0");
        let mut action = bench.action("Ann moves by 1,0").anyway();
        action.orders[0].via.push(Point::new(f64::INFINITY, 0.0, 0.0));
        let refusal = bench.referee.resolve(&bench.game, &action, &[]).unwrap_err();
        assert!(refusal.to_string().contains("\"moved\" cannot be stored"), "{refusal}");
    }
}
