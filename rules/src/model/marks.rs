//! What a ruleset remembers about a piece or a game.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Declares marks, and after the visibility the name of a list of them all, which the ruleset gives to the referee.
macro_rules! declare_marks {
    ($vis:vis $all:ident; $($(#[$doc:meta])* $name:ident: $type:ty = $mark:expr;)*) => {
        $($(#[$doc])* $vis const $name: Mark<$type> = $mark;)*
        $vis const $all: &[&dyn $crate::model::AnyMark] = &[$(&$name),*];
    };
}
pub(crate) use declare_marks;

/// When a mark is cleared. The ruleset says when its turns and phases begin, by `Resolver::expire`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lifetime {
    /// Only by a rule that names it.
    Battle,
    /// As its owner's next turn begins.
    OwnersTurn,
    /// As the next turn begins, whoever's it is.
    Turn,
    /// As the next phase begins.
    Phase,
}

/// Where each of a piece's items has moved to in its list; none for one that is gone.
pub(crate) type NewSlot<'a> = &'a dyn Fn(usize) -> Option<usize>;

/// What a mark can hold. Its default is never stored.
pub(crate) trait MarkValue: Serialize + DeserializeOwned + Default + PartialEq {}

impl<T: Serialize + DeserializeOwned + Default + PartialEq> MarkValue for T {}

/// One thing that a ruleset remembers. Its name and shape are in logs, so they change only with a tested migration.
pub(crate) struct Mark<T> {
    pub(crate) name: &'static str,
    lifetime: Lifetime,
    renumber: Option<fn(&mut T, NewSlot<'_>)>,
}

impl<T: MarkValue> Mark<T> {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self { name, lifetime: Lifetime::Battle, renumber: None }
    }

    pub(crate) const fn lasting(self, lifetime: Lifetime) -> Self {
        Self { lifetime, ..self }
    }

    /// For a mark that names items by their slots: how to keep it true when the piece's items change.
    pub(crate) const fn renumbered_by(self, renumber: fn(&mut T, NewSlot<'_>)) -> Self {
        Self { renumber: Some(renumber), ..self }
    }

    /// `value` as a log holds it, or why it would not read back, as a length that is not finite would not.
    pub(crate) fn write(&self, value: &T) -> Result<Value, String> {
        if *value == T::default() {
            return Ok(Value::Null);
        }
        match serde_json::to_value(value) {
            Ok(stored) if T::deserialize(&stored).is_ok_and(|read| read == *value) => Ok(stored),
            _ => Err(format!("the mark \"{}\" cannot be stored; check the order's numbers", self.name)),
        }
    }

    fn read(&self, stored: &Value) -> Result<T, String> {
        T::deserialize(stored).map_err(|why| format!("the mark \"{}\" has the wrong shape ({why})", self.name))
    }
}

/// A mark of any type.
pub(crate) trait AnyMark: Sync {
    fn name(&self) -> &'static str;

    fn lifetime(&self) -> Lifetime;

    /// Says why a stored value is not of the mark's type.
    fn check(&self, stored: &Value) -> Result<(), String>;

    /// A stored value once its piece's items have moved.
    fn renumbered(&self, stored: &Value, new_slot: NewSlot<'_>) -> Result<Value, String>;
}

impl<T: MarkValue> AnyMark for Mark<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn lifetime(&self) -> Lifetime {
        self.lifetime
    }

    fn check(&self, stored: &Value) -> Result<(), String> {
        self.read(stored).map(drop)
    }

    fn renumbered(&self, stored: &Value, new_slot: NewSlot<'_>) -> Result<Value, String> {
        let Some(renumber) = self.renumber else { return Ok(stored.clone()) };
        let mut value = self.read(stored)?;
        renumber(&mut value, new_slot);
        self.write(&value)
    }
}

/// The marks on one piece, or on the game. They are plain data, so that a log folds without the rules that wrote it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks(pub(crate) BTreeMap<String, Value>);

impl Marks {
    /// The value of `mark`, or its default where none is set.
    #[expect(clippy::panic, reason = "marks are checked as a battle is opened and as they are written")]
    pub(crate) fn get<T: MarkValue>(&self, mark: &Mark<T>) -> T {
        let Some(stored) = self.0.get(mark.name) else { return T::default() };
        mark.read(stored).unwrap_or_else(|why| panic!("{why}, which Referee::check_marks would have found"))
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
