//! The house-rule files that a battle is played under.

use serde::{Deserialize, Serialize};
use text::{Document, Problem};

use crate::{RULESETS, Settings};

/// The texts of house-rule files, in the order that they were adopted. Each is laid over those before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct HouseRules(Vec<String>);

/// In a log, one file is a text, no file is an empty text, and several are a list.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    One(String),
    Several(Vec<String>),
}

impl HouseRules {
    /// Lays a file's text over the rest, unless that would change nothing.
    pub fn push(&mut self, text: &str) {
        if !text.is_empty() && self.0.last().is_none_or(|last| last != text) {
            self.0.push(text.to_owned());
        }
    }

    /// Drops the file that was adopted last.
    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// Each file's text, the first adopted first.
    pub fn texts(&self) -> &[String] {
        &self.0
    }

    pub(crate) fn documents(&self) -> impl Iterator<Item = Document> {
        self.0.iter().zip(1..).map(|(text, number)| match self.0.len() {
            1 => Document::new("the house rules", text),
            _ => Document::new(format!("house-rule file {number}"), text),
        })
    }
}

impl From<Stored> for HouseRules {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::One(text) if text.is_empty() => Self::default(),
            Stored::One(text) => Self(vec![text]),
            Stored::Several(texts) => Self(texts),
        }
    }
}

impl From<HouseRules> for Stored {
    fn from(HouseRules(texts): HouseRules) -> Self {
        if texts.len() > 1 { Self::Several(texts) } else { Self::One(texts.concat()) }
    }
}

impl Settings {
    /// These settings with a house-rule file laid over any that they had. Its faults are blamed on it by name.
    pub fn with_house_rules(mut self, file: &Document) -> Result<Self, Problem> {
        self.house_rules.push(file.text());
        let opened = RULESETS.iter().find(|info| self.rules == info.key).map(|info| (info.open)(&self));
        opened.transpose().map_err(|problem| file.problem(problem.line, problem.message))?;
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Bench;

    #[test]
    fn a_second_file_is_laid_over_the_first() {
        for (rules, model) in [("tome", "spaceman"), ("legowars", "spaceman"), ("freeplay", "figure")] {
            let mut bench = Bench::new(rules, "side Red");
            bench.adopt(&format!("[units.ogre]\nlike = '{model}'\nmove = 9\n[units.imp]\nlike = 'ogre'")).unwrap();
            bench.adopt("[units.imp]\nmove = 3\n[units.troll]\nlike = 'ogre'").unwrap();
            bench.run("spawn A as ogre at 1,1\nspawn B as imp at 9,1\nspawn C as troll at 19,1");
            let stats = ["A", "B", "C"].map(|name| bench.sheet(name).stats);
            let moves = stats.map(|stats| stats.into_iter().find(|(label, _)| label == "Move").unwrap().1);
            assert_eq!(moves.map(|text| text[..1].to_owned()), ["9", "3", "9"], "{rules}");
        }
    }

    #[test]
    fn one_file_is_stored_as_a_text_and_several_as_a_list() {
        let mut files = HouseRules::default();
        for (text, stored) in [("", r#""""#), ("a", r#""a""#), ("a", r#""a""#), ("b", r#"["a","b"]"#)] {
            files.push(text);
            assert_eq!(serde_json::to_string(&files).unwrap(), stored);
            assert_eq!(serde_json::from_str::<HouseRules>(stored).unwrap(), files);
        }
    }
}
