//! The figures that players may type, and how each is checked and read.

use crate::measure::Measure;
use crate::order::means_yes;
use crate::tree::unknown;
use crate::{Choice, Dice, Field, Figures, Input, Key};

/// No figure is further from zero, so that sums of them stay exact.
const LARGEST: f64 = 100_000.0;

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
        let input = match self.2 {
            Sort::Count(_) | Sort::Amount | Sort::Signed => Input::Number,
            Sort::Length => Input::Length,
            Sort::Dice => Input::Dice,
            Sort::Toggle => Input::Toggle,
            Sort::Words => Input::Words,
            Sort::OneOf(keys) => {
                Input::Choice(keys.iter().map(|key| Choice::new(key, Key::new(key).title())).collect())
            }
        };
        Field::new(self.0, self.1, input, value)
    }

    /// The field, showing its value among `figures`.
    pub(crate) fn field_in(&self, figures: &Figures) -> Field {
        self.field(figures.text(self.0).unwrap_or_default())
    }

    /// Says what is wrong with a value. A blank is no value.
    pub(crate) fn check(&self, value: &str) -> Result<(), String> {
        let number = value.trim().parse::<f64>().unwrap_or(f64::NAN);
        let (is_sound, wanted) = match self.2 {
            _ if value.trim().is_empty() => return Ok(()),
            Sort::Words => return Ok(()),
            Sort::Dice => return value.parse::<Dice>().map(drop).map_err(|why| format!("{}: {why}", self.0)),
            Sort::Count(most) => (
                number.fract() == 0.0 && (0.0..=most.into()).contains(&number),
                format!("a whole number from 0 to {most}"),
            ),
            Sort::Amount => ((0.0..=LARGEST).contains(&number), format!("a number from 0 to {LARGEST}")),
            Sort::Signed => (number.abs() <= LARGEST, format!("a number from -{LARGEST} to {LARGEST}")),
            Sort::Length => (
                Measure::Inches.read(value).is_some_and(|length| (0.0..=LARGEST).contains(&length.0)),
                format!("a length from 0 to {LARGEST}, such as 12 or \"30 cm\""),
            ),
            Sort::Toggle => {
                (means_yes(value) || matches!(Key::new(value).as_str(), "off" | "no" | "false"), "on or off".to_owned())
            }
            Sort::OneOf(keys) => (keys.contains(&Key::new(value).as_str()), keys.join(" or ")),
        };
        if is_sound { Ok(()) } else { Err(format!("{} is \"{value}\"; give {wanted}", self.0)) }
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

/// Reads figures. One that is blank or unreadable is none, and numbers are held within the limits.
pub(crate) trait Read {
    fn text(&self, key: &str) -> Option<&str>;

    fn number(&self, key: &str) -> Option<f64> {
        self.text(key)?.parse().ok().filter(|number: &f64| number.abs() <= LARGEST)
    }

    fn whole(&self, key: &str) -> Option<i32> {
        self.number(key).map(|number| number.round() as i32)
    }

    fn dice(&self, key: &str) -> Option<Dice> {
        self.text(key)?.parse().ok()
    }

    fn is_on(&self, key: &str) -> bool {
        self.text(key).is_some_and(means_yes)
    }
}

impl Read for Figures {
    fn text(&self, key: &str) -> Option<&str> {
        self.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }
}

/// A piece's own figures over those of its catalogue entry.
impl Read for [&Figures] {
    fn text(&self, key: &str) -> Option<&str> {
        self.iter().find_map(|figures| figures.text(key))
    }
}
