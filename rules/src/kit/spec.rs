//! The figures that players may type, and how each is checked and read.

use text::{Key, unknown};

use crate::model::{Bounds, Choice, Field, Figures, Input, Read};

/// What a figure may be.
#[derive(Clone, Copy)]
pub(crate) enum Sort {
    /// A whole number from 0 to this.
    Count(u32),
    /// A number, 0 or more.
    Amount,
    /// A number of either sign.
    Signed,
    /// A length, 0 or more, that may name its unit.
    Length,
    Dice,
    Toggle,
    Words,
    OneOf(&'static [&'static str]),
}

/// A figure's key, its label and what it may be.
#[derive(Clone, Copy)]
pub(crate) struct Spec(pub(crate) &'static str, pub(crate) &'static str, pub(crate) Sort);

impl Spec {
    pub(crate) fn field(&self, value: impl ToString) -> Field {
        let field = |input| Field::new(self.0, self.1, input, value);
        match self.2 {
            Sort::Count(most) => field(Input::Number).within(Bounds { most: most.into(), ..Bounds::AMOUNT.whole() }),
            Sort::Amount => field(Input::Number),
            Sort::Signed => field(Input::Number).within(Bounds::SIGNED),
            Sort::Length => field(Input::Length),
            Sort::Dice => field(Input::Dice),
            Sort::Toggle => field(Input::Toggle),
            Sort::Words => field(Input::Words),
            Sort::OneOf(keys) => {
                field(Input::Choice(keys.iter().map(|key| Choice::new(key, Key::new(key).title())).collect()))
            }
        }
    }

    /// The field, showing its value among `figures`.
    pub(crate) fn field_in(&self, figures: &Figures) -> Field {
        self.field(figures.text(self.0).unwrap_or_default())
    }

    /// Says what is wrong with a value. A blank is no value.
    pub(crate) fn check(&self, value: &str) -> Result<(), String> {
        self.field("").check(value)
    }
}

/// Says what is wrong with one figure, given those that there may be.
pub(crate) fn check_one(specs: &[Spec], key: &str, value: &str) -> Result<(), String> {
    let spec = specs.iter().find(|spec| spec.0 == key);
    spec.ok_or_else(|| unknown("key", key, specs.iter().map(|spec| spec.0)))?.check(value)
}

pub(crate) fn check(specs: &[Spec], figures: &Figures) -> Result<(), String> {
    figures.iter().try_for_each(|(key, value)| check_one(specs, key, value))
}
