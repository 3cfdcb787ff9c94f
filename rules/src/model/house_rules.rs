//! The house-rule files that a battle is played under.

use serde::{Deserialize, Serialize};
use text::Document;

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

#[cfg(test)]
mod tests {
    use super::*;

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
