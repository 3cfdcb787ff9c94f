//! Declaring the stats and options that players may type.

use crate::model::{Bounds, Field, Input, Read, Values, check_all};

/// What a value may be.
#[derive(Clone, Copy)]
pub(crate) enum ValueKind {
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

/// A field with no value yet, which can be a constant.
#[derive(Clone, Copy)]
pub(crate) struct Spec {
    pub(crate) key: &'static str,
    label: &'static str,
    kind: ValueKind,
}

impl Spec {
    pub(crate) const fn new(key: &'static str, label: &'static str, kind: ValueKind) -> Self {
        Self { key, label, kind }
    }

    pub(crate) fn field(&self, value: impl ToString) -> Field {
        let field = |input| Field::new(self.key, self.label, input, value);
        match self.kind {
            ValueKind::Count(most) => {
                field(Input::Number).within(Bounds { most: most.into(), ..Bounds::AMOUNT.whole() })
            }
            ValueKind::Amount => field(Input::Number),
            ValueKind::Signed => field(Input::Number).within(Bounds::SIGNED),
            ValueKind::Length => field(Input::Length),
            ValueKind::Dice => field(Input::Dice),
            ValueKind::Toggle => field(Input::Toggle),
            ValueKind::Words => field(Input::Words),
            ValueKind::OneOf(keys) => field(Input::one_of(keys)),
        }
    }

    /// The field, showing its value among `values`.
    pub(crate) fn field_in(&self, values: &Values) -> Field {
        self.field(values.text(self.key).unwrap_or_default())
    }
}

/// Says what is wrong with the first of `values` that is unfit, or that is no `what` among `specs`.
pub(crate) fn check(what: &str, specs: &[Spec], values: &Values) -> Result<(), String> {
    check_all(what, &specs.iter().map(|spec| spec.field("")).collect::<Vec<_>>(), values)
}
