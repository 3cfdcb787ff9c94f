//! Names that match however they are typed.

use std::borrow::Borrow;
use std::fmt;

use derive_more::{AsRef, Deref};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::excerpt;

/// A name in lower case with hyphens between its words, such as `gyro-pistol`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, AsRef, Deref)]
#[serde(from = "String")]
#[as_ref(str)]
#[deref(forward)]
pub struct Key(String);

impl Key {
    /// The key for `name` in any letter case, with spaces, underscores or dashes between its words.
    pub fn new(name: &str) -> Self {
        let is_plain =
            |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
        if name.split('-').all(is_plain) {
            return Self(name.to_owned());
        }
        let words = name.split(|c: char| c.is_whitespace() || matches!(c, '-' | '_' | '\u{2010}'..='\u{2014}'));
        let key = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
        // A Mac may type `ë` as an `e` and an accent.
        Self(if key.is_ascii() { key } else { key.nfc().collect() })
    }

    /// The key as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The key without its hyphens, by which `CCBonus` matches `cc-bonus`.
    pub fn letters(&self) -> String {
        self.0.replace('-', "")
    }

    /// The key as a heading: `Gyro Pistol`.
    pub fn title(&self) -> String {
        let capitalised = |word: &str| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        self.0.split('-').map(capitalised).collect::<Vec<_>>().join(" ")
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Key {
    fn from(name: String) -> Self {
        Self::new(&name)
    }
}

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for Key {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Names this alike, out of 2, are taken for a slip of the fingers.
const SLIP: f64 = 1.0;
/// Up to this many names are listed in full.
const FEW: usize = 10;

/// The remedy for an unknown name: the nearest of the `known` ones as a question, or else a few to pick from.
pub fn suggestion<T: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = T>) -> String {
    // Comparing two names takes time in the product of their lengths.
    let typed = Key::new(&excerpt(typed));
    let likeness = |name: &T| {
        let name = Key::new(&excerpt(name.as_ref()));
        strsim::normalized_damerau_levenshtein(&typed, &name) + strsim::jaro_winkler(&typed, &name)
    };
    let known: Vec<T> = known.into_iter().collect();
    match known.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, _)) if likeness < SLIP && (2..=FEW).contains(&known.len()) => {
            format!(
                "choose from {}.",
                known.iter().map(|name| format!("\"{}\"", excerpt(name.as_ref()))).collect::<Vec<_>>().join(", ")
            )
        }
        Some((_, nearest)) => format!("did you mean \"{}\"?", excerpt(nearest.as_ref())),
        None => "there are none to choose from".to_owned(),
    }
}

/// The message for a name that is not among the `known`, with its [`suggestion`].
pub fn unknown<T: AsRef<str>>(what: &str, typed: &str, known: impl IntoIterator<Item = T>) -> String {
    format!("there is no {what} \"{}\"; {}", excerpt(typed), suggestion(typed, known))
}

/// Reads `on`, `yes` or `true`, or their opposites, in any letter case.
pub fn yes_or_no(typed: &str) -> Option<bool> {
    match Key::new(typed).as_str() {
        "on" | "yes" | "true" => Some(true),
        "off" | "no" | "false" => Some(false),
        _ => None,
    }
}
