//! What the stats on a piece's card mean.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::model::Game;

/// The label that stands for any weapon or item.
const ITEM: &str = "*";

#[expect(clippy::expect_used, reason = "the file is part of the program, and its tests read it")]
static HELP: LazyLock<BTreeMap<String, BTreeMap<String, String>>> =
    LazyLock::new(|| toml::from_str(include_str!("stats.toml")).expect("the stats' help is well formed"));

fn entries(game: &Game) -> impl Iterator<Item = (&'static str, &'static str)> {
    let rules = game.settings().rules.as_str();
    let books = [rules].into_iter().chain((rules == "professionals").then_some("tome"));
    books.filter_map(|book| HELP.get(book)).flatten().map(|(label, help)| (label.as_str(), help.as_str()))
}

/// What the stat with this `label` means in `game`.
pub fn stat_help(game: &Game, label: &str) -> &'static str {
    let named = |wanted: &str| entries(game).find(|&(known, _)| known == wanted);
    named(label).or_else(|| named(ITEM)).map_or("", |(_, help)| help)
}

/// Every stat of `game`'s ruleset, with what it means.
pub fn stat_glossary(game: &Game) -> impl Iterator<Item = (&'static str, &'static str)> {
    entries(game).map(|(label, help)| (if label == ITEM { "Weapons" } else { label }, help))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{RULESETS, Referee, Settings};

    #[test]
    fn each_specialty_is_named_by_a_rule() {
        let mut game = Game::new(Settings::new("professionals"));
        let referee = Referee::new(game.settings()).unwrap();
        let mut specialties = Vec::new();
        for unit in &referee.catalogue().units {
            let piece = referee.recruit(&game, &unit.name, None, crate::Design::new(&unit.key, &[])).unwrap();
            let id = piece.id;
            game.apply(&crate::Event::Added { piece: piece.into() });
            specialties.extend(referee.piece_info(&game, id).stats.into_iter().filter(|it| it.0 == "Specialties"));
        }
        assert!(!specialties.is_empty());
        for name in specialties.iter().flat_map(|(_, names)| names.split(", ")) {
            assert!(crate::Rule::in_force(&game).any(|rule| rule.says().contains(name)), "{name}");
        }
    }

    #[test]
    fn each_stat_of_each_unit_has_words_of_its_own_and_a_weapon_has_those_for_weapons() {
        for ruleset in RULESETS {
            let mut game = Game::new(Settings::new(ruleset.key));
            let referee = Referee::new(game.settings()).unwrap();
            assert!(stat_help(&game, "Ray Gun").contains("range"));
            for unit in &referee.catalogue().units {
                let piece = referee.recruit(&game, &unit.name, None, crate::Design::new(&unit.key, &[])).unwrap();
                let id = piece.id;
                game.apply(&crate::Event::Added { piece: piece.into() });
                for (label, _) in referee.piece_info(&game, id).stats {
                    assert!(stat_glossary(&game).any(|(known, _)| known == label), "{}: {label}", ruleset.key);
                }
            }
        }
    }
}
