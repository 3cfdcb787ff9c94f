//! Each rule in plain words, with its place in the book, so that whatever the referee does can say why.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::{Card, Condition, Event, Game, Objection, Roll};

/// Each book's name, the rulesets that follow it, and its rules. A later book overrules an earlier one.
const BOOKS: [(&str, &[&str], &str); 4] = [
    ("Tome", &["tome", "professionals"], include_str!("tome/rules.toml")),
    ("Professionals", &["professionals"], include_str!("tome/professionals/rules.toml")),
    ("LEGOWARS", &["legowars"], include_str!("legowars/rules.toml")),
    ("Free play", &["freeplay"], include_str!("freeplay/rules.toml")),
];
/// The term of the rule by which pieces die.
const DEATH: &str = "dies";

#[expect(clippy::expect_used, reason = "the files are part of the program, and its tests read them")]
static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let read = |(book, rulesets, text): (&'static str, &'static [&'static str], &str)| {
        let rules: BTreeMap<String, Rule> = toml::from_str(text).expect("a book's rules are well formed");
        rules.into_iter().map(move |(id, rule)| Rule { id, book, rulesets, ..rule })
    };
    BOOKS.into_iter().flat_map(read).collect()
});

/// One rule of one book.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(skip)]
    id: String,
    #[serde(skip)]
    book: &'static str,
    #[serde(skip)]
    rulesets: &'static [&'static str],
    /// Its verse, or its topic in a book that has no verses.
    verse: String,
    /// Whether the book is silent, so that this is the program's own reading.
    #[serde(default, rename = "ruling")]
    is_ruling: bool,
    says: String,
    /// The modifiers, rolls and results that it governs. A `*` at the end stands for any text, as does one at the start.
    #[serde(default)]
    terms: Vec<String>,
}

impl Rule {
    /// The rule with an id such as `T-5.2`.
    pub fn with_id(id: &str) -> Option<&'static Self> {
        RULES.iter().find(|rule| rule.id == id)
    }

    /// The rule behind a modifier's reason, a roll's purpose or a result's word in `game`.
    pub fn governing(game: &Game, term: &str) -> Option<&'static Self> {
        let fits = |pattern: &String| match pattern.split_once('*') {
            Some((start, end)) => term.starts_with(start) && term.ends_with(end),
            None => pattern == term,
        };
        Self::in_force(game).rev().find(|rule| rule.terms.iter().any(fits))
    }

    /// Every rule of `game`'s ruleset, book by book.
    pub fn in_force(game: &Game) -> impl DoubleEndedIterator<Item = &'static Self> {
        RULES.iter().filter(|rule| rule.rulesets.contains(&game.settings().rules.as_str()))
    }

    /// The rules behind an order's objections, modifiers and first roll, each once.
    pub fn behind_cards<'a>(game: &Game, cards: impl IntoIterator<Item = &'a Card>) -> Vec<&'static Self> {
        let behind = |card: &Card| {
            let ids = card.objections.iter().map(|objection| objection.rule.as_str()).chain(card.rules.iter().copied());
            ids.map(Self::with_id)
                .chain(card.roll.iter().flat_map(|roll| Self::behind_roll(game, roll)))
                .collect::<Vec<_>>()
        };
        distinct(cards.into_iter().flat_map(behind))
    }

    /// The rules behind what has happened, each once.
    pub fn behind_events(game: &Game, events: &[Event]) -> Vec<&'static Self> {
        distinct(events.iter().flat_map(|event| match event {
            Event::Waived { objection: Objection { rule, .. } } | Event::Answered { rule, .. } => {
                vec![Self::with_id(rule)]
            }
            Event::Rolled { roll, .. } => Self::behind_roll(game, roll),
            Event::Outcome { word, .. } => vec![Self::governing(game, word)],
            Event::Became { condition: Condition::Dead, by: Some(_), .. } => vec![Self::governing(game, DEATH)],
            _ => Vec::new(),
        }))
    }

    fn behind_roll(game: &Game, roll: &Roll) -> Vec<Option<&'static Self>> {
        let terms = std::iter::once(&roll.purpose).chain(roll.modifiers.iter().map(|modifier| &modifier.reason));
        terms.map(|term| Self::governing(game, term)).collect()
    }

    /// Where to look it up: `Tome 4.1`, or `LEGOWARS, bases`.
    pub fn place(&self) -> String {
        let is_numbered = self.verse.starts_with(|letter: char| letter.is_ascii_digit());
        format!("{}{} {}", self.book, if is_numbered { "" } else { "," }, self.verse)
    }

    /// The same, and whether it is the program's own reading.
    pub fn source(&self) -> String {
        format!("{}{}", if self.is_ruling { "Our reading of " } else { "" }, self.place())
    }

    /// The rule in a plain sentence or two.
    pub fn says(&self) -> &str {
        &self.says
    }

    /// That, and then its source.
    pub fn why(&self) -> String {
        format!("{} ({})", self.says, self.source())
    }
}

fn distinct(rules: impl Iterator<Item = Option<&'static Rule>>) -> Vec<&'static Rule> {
    rules.flatten().fold(Vec::new(), |mut found, rule| {
        found.extend((!found.contains(&rule)).then_some(rule));
        found
    })
}

impl Objection {
    /// Its reason and its place in the book, for players: `2.1 in too far (Tome 4.1)`.
    pub fn with_verse(&self, game: &Game) -> String {
        self.citing(game, Rule::with_id(&self.rule).map(Rule::place))
    }

    /// Its reason and its id, for the command line: `2.1 in too far (T-5.2)`.
    pub fn with_id(&self, game: &Game) -> String {
        self.citing(game, (!self.rule.is_empty()).then(|| self.rule.clone()))
    }

    fn citing(&self, game: &Game, source: Option<String>) -> String {
        game.say(&self.reason) + &source.map(|source| format!(" ({source})")).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::testing::Bench;

    /// Each id that stands alone in quotes in the source under `folder`, tests aside.
    fn ids_in(folder: &Path) -> Vec<String> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let ids = |path: std::path::PathBuf| match fs::read_to_string(&path) {
            _ if path.file_stem().is_some_and(|stem| stem == "tests") => Vec::new(),
            Ok(code) => code.split('"').filter(|quoted| is_id(quoted)).map(str::to_owned).collect(),
            Err(_) => ids_in(&path),
        };
        paths.flat_map(ids).collect()
    }

    fn is_id(text: &str) -> bool {
        text.split_once('-')
            .is_some_and(|(book, number)| ["T", "P", "L"].contains(&book) && number.parse::<f64>().is_ok())
    }

    #[test]
    fn every_id_in_the_source_has_its_words_and_no_words_have_an_id() {
        let ids = ids_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rulesets"));
        assert!(ids.len() > 400);
        assert_eq!(ids.iter().filter(|id| Rule::with_id(id).is_none()).collect::<Vec<_>>(), [""; 0]);
        assert!(RULES.iter().all(|rule| !rule.why().split([' ', '(', ')']).any(is_id)));
    }

    #[test]
    fn a_shot_says_why_with_verses() {
        let sides = "side Red\nside Blue\nspawn Ann for Red at 2,2\nspawn Bob for Blue at 30,2\nstart";
        let mut bench = Bench::new("tome", sides);
        let card = bench.card("Ann shoots Bob cover");
        assert_eq!(card.objections[0].with_verse(&bench.game), "8.0 in too far (Tome 3.1)");
        let ids = |rules: Vec<&'static Rule>| rules.iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>();
        assert_eq!(ids(Rule::behind_cards(&bench.game, [&card])), ["T-5.2", "T-5.4", "T-5.6"]);
        bench.run("Ann shoots Bob anyway dice 6 1");
        assert_eq!(ids(Rule::behind_events(&bench.game, &bench.events)), ["T-5.2", "T-5.4", "T-5.8", "T-5.9"]);
    }
}
