//! What a ruleset remembers about a piece or a game.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The name and type of one thing that a ruleset remembers. Names and shapes are stored in logs, so they are for good.
pub(crate) struct Mark<T> {
    pub(crate) name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Mark<T> {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }
}

/// A ruleset's notes. They are plain data, so that a log folds without the rules that wrote it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks(BTreeMap<String, Value>);

impl Marks {
    /// The value of `mark`, or its default where none is set.
    pub(crate) fn get<T: DeserializeOwned + Default>(&self, mark: &Mark<T>) -> T {
        self.0.get(mark.name).and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
    }

    /// Sets a value; null clears it.
    pub(crate) fn set(&mut self, name: &str, value: &Value) {
        match value {
            Value::Null => self.0.remove(name),
            _ => self.0.insert(name.to_owned(), value.clone()),
        };
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
