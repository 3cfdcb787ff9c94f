//! Values that players can set, and the one check of what they type.

use serde::Serialize;
use text::{Key, excerpt, suggestion};

use crate::model::{Dice, DiceError, Measure, Values};

/// No typed number is further from zero, so that sums of them stay exact.
pub(crate) const LARGEST: f64 = 100_000.0;

/// One of several things to pick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Choice {
    /// What is typed and stored.
    pub key: Key,
    /// What is shown.
    pub label: String,
}

impl Choice {
    pub(crate) fn new(key: &str, label: impl Into<String>) -> Self {
        Self { key: key.into(), label: label.into() }
    }
}

/// How a field is filled in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    /// `on` or `off`. On a card it is a chip.
    Toggle,
    /// The key of one of these.
    Choice(Vec<Choice>),
    /// A number.
    Number,
    /// A number in the battle's unit of length, or with a unit of its own.
    Length,
    /// A dice expression.
    Dice,
    /// Free text.
    Words,
}

impl Input {
    /// A choice among `keys`, each shown as its title.
    pub(crate) fn one_of(keys: &[&str]) -> Self {
        Self::Choice(keys.iter().map(|key| Choice::new(key, Key::new(key).title())).collect())
    }
}

/// A value that players can set: a switch, a unit's stat, or an option of an order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Field {
    /// The key that the value is stored under.
    pub key: Key,
    /// What is shown: `Cover -1`.
    pub label: String,
    /// A sentence more, or nothing.
    pub help: String,
    /// How it is filled in.
    pub input: Input,
    /// What a number, a length or dice may come to.
    pub bounds: Bounds,
    /// The value in force: what was set, or else the default.
    pub value: String,
}

impl Field {
    pub(crate) fn new(key: &str, label: impl Into<String>, input: Input, value: impl ToString) -> Self {
        let bounds = if input == Input::Dice { Bounds::ANY } else { Bounds::AMOUNT };
        Self { key: key.into(), label: label.into(), help: String::new(), input, bounds, value: value.to_string() }
    }

    pub(crate) fn toggle(key: &str, label: impl Into<String>, on: bool) -> Self {
        Self::new(key, label, Input::Toggle, if on { "on" } else { "off" })
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub(crate) fn within(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    /// What to type instead, if the field does not take `value`: `give on or off`. A blank stands for the default.
    pub fn remedy(&self, value: &str) -> Option<String> {
        let Bounds { least, most, is_whole } = self.bounds;
        let value = value.trim();
        Some(match &self.input {
            _ if value.is_empty() => return None,
            Input::Toggle if text::yes_or_no(value).is_none() => "give on or off".to_owned(),
            Input::Choice(choices) if choices.iter().all(|choice| choice.key != Key::new(value)) => {
                suggestion(value, choices.iter().map(|choice| &choice.key))
            }
            Input::Number if !value.parse().is_ok_and(|number| self.bounds.hold(number)) => match is_whole {
                _ if self.bounds == Bounds::ANY => "give a number".to_owned(),
                true => format!("give a whole number from {least} to {most}"),
                false => format!("give a number from {least} to {most}"),
            },
            Input::Length if !Measure::Inches.read(value).is_some_and(|length| self.bounds.hold(length.0)) => {
                format!("give a length from {least} to {most}, such as 12 or \"30 cm\"")
            }
            Input::Dice => match value.parse::<Dice>() {
                Ok(dice) if f64::from(dice.pips()) <= most => return None,
                Ok(_) => format!("that is too many dice; their sides may add up to {most}"),
                Err(DiceError::Unreadable(_)) => format!("give a dice expression, such as {}", Dice::EXAMPLES),
                Err(other) => other.to_string(),
            },
            _ => return None,
        })
    }

    /// The same as a message that names the field and the value.
    pub fn check(&self, value: &str) -> Result<(), String> {
        match self.remedy(value) {
            Some(remedy) => Err(format!("{} is \"{}\"; {remedy}", self.key, excerpt(value))),
            None => Ok(()),
        }
    }

    /// Whether a toggle is on.
    pub fn is_on(&self) -> bool {
        text::yes_or_no(&self.value) == Some(true)
    }
}

/// What a field's number or length may be. For dice, `most` is what their sides may add up to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    /// The lowest, which is allowed.
    pub least: f64,
    /// The highest, which is allowed.
    pub most: f64,
    /// Whether fractions are refused.
    pub is_whole: bool,
}

impl Bounds {
    pub(crate) const ANY: Self = Self { least: f64::MIN, most: f64::MAX, is_whole: false };
    pub(crate) const SIGNED: Self = Self { least: -LARGEST, most: LARGEST, is_whole: false };
    pub(crate) const AMOUNT: Self = Self { least: 0.0, ..Self::SIGNED };

    pub(crate) const fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    fn hold(self, number: f64) -> bool {
        (self.least..=self.most).contains(&number) && (!self.is_whole || number.fract() == 0.0)
    }
}

/// Says what is wrong with the first of `values` that is unfit, or that is no `what` among `fields`.
pub(crate) fn check_all(what: &str, fields: &[Field], values: &Values) -> Result<(), String> {
    for (key, value) in values {
        let field = fields.iter().find(|field| field.key == *key);
        field.ok_or_else(|| text::unknown(what, key, fields.iter().map(|field| &field.key)))?.check(value)?;
    }
    Ok(())
}
