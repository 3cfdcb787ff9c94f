//! Values as players typed them, and reading them.

use std::collections::BTreeMap;
use std::str::FromStr;

use text::Key;

use crate::model::{Amount, Dice, LARGEST, Measure};

/// Typed text by its key: a design's stats, an order's options or a battle's switches.
pub type Values = BTreeMap<Key, String>;

/// Sets a stat, an option or a switch, or with a blank goes back to the book's.
pub fn set_value(values: &mut Values, key: &Key, value: &str) {
    match value.trim() {
        "" => values.remove(key),
        value => values.insert(key.clone(), value.to_owned()),
    };
}

/// Reads typed values. One that is blank or unreadable is none, so that its default applies.
pub(crate) trait Read {
    fn text(&self, key: &str) -> Option<&str>;

    /// The value as a `T`. A whole number may be typed as `2.0`.
    fn parsed<T: FromStr>(&self, key: &str) -> Option<T> {
        let typed = self.text(key)?;
        typed.parse().ok().or_else(|| typed.parse::<f64>().ok()?.to_string().parse().ok())
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.parsed(key).filter(|number: &f64| number.abs() <= LARGEST)
    }

    /// A length as so many of `unit`, which it is in unless it names another.
    fn length(&self, key: &str, unit: Measure) -> Option<f64> {
        let amount = Amount::read(self.text(key)?)?;
        let is_as_typed = amount.unit.is_none_or(|named| named == unit);
        Some(if is_as_typed { amount.number } else { unit.count(amount.length(unit)) })
    }

    fn whole(&self, key: &str) -> Option<i32> {
        self.number(key).map(|number| number.round() as i32)
    }

    fn dice(&self, key: &str) -> Option<Dice> {
        self.parsed(key)
    }

    /// The choice that the value names, however it is typed.
    fn choice<T: FromStr>(&self, key: &str) -> Option<T> {
        Key::new(self.text(key)?).parse().ok()
    }

    fn toggle(&self, key: &str) -> Option<bool> {
        text::yes_or_no(self.text(key)?)
    }

    fn is_on(&self, key: &str) -> bool {
        self.toggle(key) == Some(true)
    }
}

impl Read for Values {
    fn text(&self, key: &str) -> Option<&str> {
        self.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }
}
