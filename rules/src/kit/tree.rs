//! A TOML file as people write it: keys in any letter case, every value as text, and each part with its place.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use text::{Document, Key, Problem, unknown};
use toml::Spanned;

use crate::model::limits;

/// What is wrong at a byte offset.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub(crate) at: usize,
    pub(crate) message: String,
}

/// A value and where it starts.
pub(crate) struct Node {
    pub(crate) at: usize,
    value: Value,
}

enum Value {
    Text(String),
    List(Vec<Node>),
    Table(Vec<(Key, Node)>),
}

/// A table whose entries are taken out as they are read.
pub(crate) struct Table {
    pub(crate) at: usize,
    pub(crate) entries: Vec<(Key, Node)>,
}

impl Flaw {
    pub(crate) fn new(at: usize, message: impl ToString) -> Self {
        Self { at, message: message.to_string() }
    }

    pub(crate) fn within(self, document: &Document) -> Problem {
        document.problem_at(self.at, self.message)
    }
}

impl Table {
    /// The top table of a file whose format is at `version`. A file that states none is taken to be of the first.
    pub(crate) fn read(document: &Document, version: u32) -> Result<Self, Problem> {
        let checked = |mut table: Self| {
            let Some(node) = table.take("version") else { return Ok(table) };
            match node.text("version")?.parse::<u32>() {
                Ok(stated) if stated > version => Err(node.flaw(format!(
                    "this file is of version {stated}, and this brikscope reads up to {version}; get a newer brikscope"
                ))),
                Ok(1..) => Ok(table),
                _ => Err(node.flaw(format!("the version cannot be read; write version = {version}"))),
            }
        };
        Node { at: 0, value: document.toml()? }.table("file").and_then(checked).map_err(|flaw| flaw.within(document))
    }

    pub(crate) fn take(&mut self, key: &str) -> Option<Node> {
        let index = self.entries.iter().position(|(own, _)| *own == key)?;
        Some(self.entries.remove(index).1)
    }

    pub(crate) fn text(&mut self, key: &str) -> Result<Option<String>, Flaw> {
        self.take(key).map(|node| node.text(key)).transpose()
    }

    /// Refuses any key but the `known`.
    pub(crate) fn allow(&self, known: &[&str]) -> Result<(), Flaw> {
        let stray = self.entries.iter().find(|(key, _)| !known.contains(&key.as_str()));
        stray.map_or(Ok(()), |(key, node)| Err(node.flaw(unknown("key", key, known))))
    }
}

impl Node {
    pub(crate) fn flaw(&self, message: impl ToString) -> Flaw {
        Flaw::new(self.at, message)
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// The value as text; a list's values are joined by commas.
    pub(crate) fn text(&self, what: &str) -> Result<String, Flaw> {
        let text = match &self.value {
            Value::Text(text) => text.trim().to_owned(),
            Value::List(nodes) => nodes.iter().map(|node| node.text(what)).collect::<Result<Vec<_>, _>>()?.join(", "),
            Value::Table(_) => return Err(self.flaw(format!("{what} is a table; give it a plain value"))),
        };
        limits::check_value(what, &text).map_err(|why| self.flaw(why))?;
        Ok(text)
    }

    /// The list's values; any other value is a list of one.
    pub(crate) fn list(self) -> Vec<Self> {
        match self.value {
            Value::List(nodes) => nodes,
            _ => vec![self],
        }
    }

    pub(crate) fn table(self, what: &str) -> Result<Table, Flaw> {
        let Value::Table(mut entries) = self.value else {
            return Err(Flaw::new(self.at, format!("{what} is not a table; give it keys and values")));
        };
        entries.sort_by_key(|(_, node)| node.at);
        let mut seen = std::collections::HashSet::new();
        match entries.iter().find(|(key, _)| !seen.insert(key)) {
            Some((key, node)) => Err(node.flaw(format!("{key} is given twice; keep one"))),
            None => Ok(Table { at: self.at, entries }),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a list or a table")
    }

    fn visit_bool<E>(self, on: bool) -> Result<Value, E> {
        Ok(Value::Text(if on { "on" } else { "off" }.to_owned()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Text(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Text(number.to_string()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut nodes = Vec::new();
        while let Some(value) = list.next_element::<Spanned<Value>>()? {
            nodes.push(Node { at: value.span().start, value: value.into_inner() });
        }
        Ok(Value::List(nodes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = table.next_entry::<Spanned<String>, Value>()? {
            entries.push((Key::new(key.get_ref()), Node { at: key.span().start, value }));
        }
        Ok(Value::Table(entries))
    }
}
