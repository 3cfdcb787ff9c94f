//! Changing what a battle is played under: adopting house rules, and keeping lengths when their unit changes.

use text::{Document, Key, Problem};

use super::Referee;
use crate::model::{Army, Design, Event, Game, Input, Listing, Measure, Settings, Values, measure};
use crate::rulesets;

impl Settings {
    /// These settings with a house-rule file laid over any that they had. Its faults are blamed on it by name.
    pub fn with_house_rules(mut self, file: &Document) -> Result<Self, Problem> {
        self.house_rules.push(file.text());
        if let Ok(info) = rulesets::find(&self.rules) {
            (info.open)(&self).map_err(|problem| file.problem(problem.line, problem.message))?;
        }
        Ok(self)
    }
}

impl Referee {
    /// The events that put `game` under new settings. If its unit changes, every stat first names the old one.
    pub fn agree(&self, game: &Game, mut settings: Settings) -> Vec<Event> {
        let (old, mut events) = (game.settings(), Vec::new());
        // Until a piece has joined, the unit is still being chosen, and house rules are read in the one that is.
        if Measure::of(old) != Measure::of(&settings) && game.pieces().next().is_some() {
            for piece in game.pieces() {
                let mut design = piece.design.clone();
                self.name_unit(&mut design, Measure::of(old));
                if design != piece.design {
                    events.push(Event::Redesigned { piece: piece.id, design });
                }
            }
            if settings.house_rules == old.house_rules {
                settings.house_rules.push(&self.ruleset.house_rule_lengths());
            }
        }
        events.push(Event::Agreed { settings });
        events
    }

    /// Has an army and each of its lengths name the unit that it is built in, so that it means the same in any battle.
    pub fn name_army_unit(&self, army: &mut Army) {
        if self.catalogue.switches.iter().any(|switch| switch.key == measure::SWITCH) {
            let measure = Measure::of(&army.settings());
            army.switches.insert(measure::SWITCH.into(), measure.name().to_owned());
            army.units.iter_mut().for_each(|unit| self.name_unit(&mut unit.design, measure));
        }
    }

    fn name_unit(&self, design: &mut Design, measure: Measure) {
        let name = |listings: &[Listing], key: &Key, stats: &mut Values| {
            let fields = listings.iter().filter(|listing| listing.key == *key).flat_map(|listing| &listing.fields);
            for field in fields.filter(|field| field.input == Input::Length) {
                if let Some(named) = stats.get(&field.key).and_then(|typed| measure.name_in(typed)) {
                    stats.insert(field.key.clone(), named);
                }
            }
        };
        name(&self.catalogue.units, &design.unit, &mut design.stats);
        design.items.iter_mut().for_each(|item| name(&self.catalogue.items, &item.key, &mut item.stats));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Bench;

    #[test]
    fn every_ruleset_reads_one_dialect_and_the_spellings_of_stored_files() {
        for (rules, class) in [("tome", "troop"), ("legowars", "trooper"), ("freeplay", "figure")] {
            let moves = |entry: String| {
                let mut bench = Bench::new(rules, "side Red");
                bench.adopt(&format!("[units.ogre]\n{entry}"))?;
                let stats = bench.run("spawn Og as ogre at 1,1").piece_info("Og").stats;
                Ok::<_, String>(stats.into_iter().find(|(label, _)| label == "Move").unwrap().1)
            };
            for key in ["type", "Kind"] {
                for typed in ["50000", "'50000'", "50000.0", "[50000]"] {
                    let speed = moves(format!("{key} = '{class}'\nname = 1.5\ncost = ''\nmove = {typed}")).unwrap();
                    assert!(speed.starts_with("50000"), "{rules}: {speed}");
                }
            }
            for typed in ["100001", "-1", "nan"] {
                let why = moves(format!("type = '{class}'\nmove = {typed}")).unwrap_err();
                assert!(why.contains("line 3: move is") && why.contains("to 100000"), "{rules}: {why}");
            }
            assert!(moves("type = 'firearm'".to_owned()).unwrap_err().contains("line 2"), "{rules}");
        }
    }

    #[test]
    fn quotes_do_not_get_a_number_past_the_bounds_of_legowars_or_free_play() {
        for (rules, entry) in [("legowars", "spaceman.hp"), ("freeplay", "figure.cost")] {
            for typed in ["'100001'", "'-1'", "'nan'"] {
                let why = Bench::new(rules, "").adopt(&format!("units.{entry} = {typed}")).unwrap_err();
                assert!(why.contains("from 0 to 100000"), "{rules}: {why}");
            }
        }
    }

    #[test]
    fn a_second_file_is_laid_over_the_first() {
        for (rules, model) in [("tome", "spaceman"), ("legowars", "spaceman"), ("freeplay", "figure")] {
            let mut bench = Bench::new(rules, "side Red");
            bench.adopt(&format!("[units.ogre]\nlike = '{model}'\nmove = 9\n[units.imp]\nlike = 'ogre'")).unwrap();
            bench.adopt("[units.imp]\nmove = 3\n[units.troll]\nlike = 'ogre'").unwrap();
            bench.run("spawn A as ogre at 1,1\nspawn B as imp at 9,1\nspawn C as troll at 19,1");
            let stats = ["A", "B", "C"].map(|name| bench.piece_info(name).stats);
            let moves = stats.map(|stats| stats.into_iter().find(|(label, _)| label == "Move").unwrap().1);
            assert_eq!(moves.map(|text| text[..1].to_owned()), ["9", "3", "9"], "{rules}");
        }
    }
}
