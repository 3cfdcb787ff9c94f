//! What is wrong at a place in a TOML file, with serde's complaints put in words for whoever typed it.

use std::fmt::Display;

use serde::de::{self, Expected, Unexpected};

use crate::{Document, Problem, excerpt, suggestion};

/// Beyond this many choices, only the nearest is offered.
const MOST_LISTED: usize = 12;

/// A message, and the byte offset of the innermost value that it is about.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct LocatedError {
    message: String,
    offset: Option<usize>,
}

impl LocatedError {
    /// An error at a byte offset.
    pub fn new(offset: usize, message: impl ToString) -> Self {
        Self { message: message.to_string(), offset: Some(offset) }
    }

    /// The same with its file's name and its line.
    pub fn within(self, document: &Document) -> Problem {
        match self.offset {
            Some(offset) => document.problem_at(offset, self.message),
            None => document.problem(None, self.message),
        }
    }

    pub(crate) fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }

    fn unknown(what: &str, typed: &str, known: &[&str]) -> Self {
        let choices = match known.len() {
            2..=MOST_LISTED => format!(" The choices are: {}", known.join(", ")),
            _ => String::new(),
        };
        de::Error::custom(format!("unknown {what} \"{}\"; {}{choices}", excerpt(typed), suggestion(typed, known)))
    }
}

impl de::Error for LocatedError {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), offset: None }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(text) => format!("\"{}\"", excerpt(text)),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => number.to_string(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a table".to_owned(),
            other => other.to_string(),
        };
        Self::custom(format!("{found} will not do here; give {}", in_plain_words(&expected.to_string())))
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("value", typed, known)
    }

    fn unknown_field(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("key", typed, known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format!("\"{key}\" is missing; add a line such as {key} = ..."))
    }
}

fn in_plain_words(expected: &str) -> &str {
    match expected {
        "f32" | "f64" => "a number, with a point for decimals and no unit",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" | "u64" | "usize" => "a whole number from 0 up",
        "i8" => "a whole number from -128 to 127",
        "i16" | "i32" | "i64" => "a whole number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list in square brackets",
        table if table == "a map" || table.starts_with("struct ") => "a table of keys and values",
        other => other,
    }
}
