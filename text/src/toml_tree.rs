//! Parsed TOML to walk by hand, where the keys that a table may have depend on what it holds.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::DeValue;

use crate::lenient::{Lenient, plain_text};
use crate::{Key, LocatedError, check_length, unknown};

/// In characters. A battle's log may hold a copy of a value for each piece.
const LONGEST_VALUE: usize = 10_000;

/// A value, and where it or its key starts.
#[derive(Clone)]
pub struct Node<'a>(pub(crate) Spanned<DeValue<'a>>);

/// A table whose keys match in any letter case, and whose entries are taken out as they are read.
#[derive(Clone, Default)]
pub struct Table<'a> {
    /// The byte offset at which it starts.
    pub at: usize,
    /// What is left of it, in the order of the file.
    pub entries: Vec<(Key, Node<'a>)>,
}

impl<'a> Node<'a> {
    /// A text as if it had been typed in quotes at a byte offset.
    pub fn quoted(at: usize, text: String) -> Self {
        Self(Spanned::new(at..at, DeValue::String(text.into())))
    }

    /// The byte offset at which it starts.
    pub fn at(&self) -> usize {
        self.0.span().start
    }

    /// An error that points at it.
    pub fn error(&self, message: impl ToString) -> LocatedError {
        LocatedError::new(self.at(), message)
    }

    /// Whether it has keys and values.
    pub fn is_table(&self) -> bool {
        self.0.get_ref().is_table()
    }

    /// Whether it was typed in quotes.
    pub fn is_quoted(&self) -> bool {
        self.0.get_ref().is_str()
    }

    /// The value as text: `on` for true, and a list's values joined by commas. An error calls it `what`.
    pub fn text(&self, what: &str) -> Result<String, LocatedError> {
        let text = plain_text(self.0.get_ref());
        let text = text.ok_or_else(|| self.error(format!("{what} is a table; give it a plain value")))?;
        check_length(what, &text, LONGEST_VALUE).map_err(|why| self.error(why))?;
        Ok(text)
    }

    /// The list's values; any other value is a list of one.
    pub fn list(self) -> Vec<Self> {
        match self.0.get_ref() {
            DeValue::Array(items) => items.iter().cloned().map(Self).collect(),
            _ => vec![self],
        }
    }

    /// The value as a table, in which no key is given twice. An error calls it `what`.
    pub fn table(self, what: &str) -> Result<Table<'a>, LocatedError> {
        let at = self.at();
        let DeValue::Table(table) = self.0.into_inner() else {
            return Err(LocatedError::new(at, format!("{what} is not a table; give it keys and values")));
        };
        let mut entries = Vec::new();
        for (key, value) in table {
            entries.push((Key::new(key.get_ref()), Self(Spanned::new(key.span(), value.into_inner()))));
        }
        entries.sort_by_key(|(_, node)| node.at());
        let mut seen = HashSet::new();
        match entries.iter().find(|(key, _)| !seen.insert(key)) {
            Some((key, node)) => Err(node.error(format!("\"{key}\" is given twice; remove one"))),
            None => Ok(Table { at, entries }),
        }
    }

    /// The value as a `T`, read as leniently as by [`Document::toml`](crate::Document::toml).
    pub fn parse<T: DeserializeOwned>(self) -> Result<T, LocatedError> {
        T::deserialize(Lenient(self.0))
    }
}

impl<'a> From<Table<'a>> for Node<'a> {
    fn from(table: Table<'a>) -> Self {
        let entry = |(key, Self(value)): (Key, Self)| (Spanned::new(value.span(), key.to_string().into()), value);
        Self(Spanned::new(table.at..table.at, DeValue::Table(table.entries.into_iter().map(entry).collect())))
    }
}

impl<'a> Table<'a> {
    /// The value of `key`, if it is still there.
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.entries.iter().find(|(own, _)| *own == key).map(|(_, node)| node)
    }

    /// Takes out the value of `key`.
    pub fn take(&mut self, key: &str) -> Option<Node<'a>> {
        let index = self.entries.iter().position(|(own, _)| *own == key)?;
        Some(self.entries.remove(index).1)
    }

    /// Refuses any key but the `known`.
    pub fn allow(&self, known: &[&str]) -> Result<(), LocatedError> {
        let stray = self.entries.iter().find(|(key, _)| !known.contains(&key.as_str()));
        stray.map_or(Ok(()), |(key, node)| Err(node.error(unknown("key", key, known))))
    }
}
