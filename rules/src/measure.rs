//! Lengths in the unit that the players use.

use tabletop::Inches;

use crate::{Key, Settings};

/// The switch that picks the unit.
pub(crate) const SWITCH: &str = "units";

/// A unit of length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measure {
    #[default]
    Inches,
    Centimetres,
    /// Three to the inch, as every edition of BrikWars counts them.
    Studs,
}

impl Measure {
    pub(crate) const KEYS: &[&str] = &["inches", "centimetres", "studs"];

    pub(crate) fn of(settings: &Settings) -> Self {
        settings.switches.get(SWITCH).and_then(|word| Self::named(word)).unwrap_or_default()
    }

    fn named(word: &str) -> Option<Self> {
        match Key::new(word).as_str() {
            "in" | "inch" | "inches" | "\"" | "\u{201d}" | "\u{2033}" => Some(Self::Inches),
            "cm" | "centimetres" | "centimeters" => Some(Self::Centimetres),
            "stud" | "studs" | "dot" | "dots" => Some(Self::Studs),
            _ => None,
        }
    }

    fn per_inch(self) -> f64 {
        match self {
            Self::Inches => 1.0,
            Self::Centimetres => 2.54,
            Self::Studs => 3.0,
        }
    }

    /// Reads `12`, in this unit, or `30 cm`, in the unit that it names.
    pub(crate) fn read(self, typed: &str) -> Option<Inches> {
        let number = typed.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let unit = typed[number.len()..].trim();
        let unit = if unit.is_empty() { self } else { Self::named(unit)? };
        number
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(|number| Inches(number / unit.per_inch()))
    }

    /// So many of this unit, to two decimal places.
    pub(crate) fn count(self, length: Inches) -> f64 {
        (length * self.per_inch()).rounded().0
    }

    pub(crate) fn show(self, length: Inches) -> String {
        let unit = match self {
            Self::Inches => "in",
            Self::Centimetres => "cm",
            Self::Studs => "studs",
        };
        format!("{:.1} {unit}", length.0 * self.per_inch())
    }
}

impl Settings {
    /// A length in the battle's unit, to one decimal place: `12.1 in`, `30.7 cm` or `36.3 studs`.
    pub fn length(&self, length: Inches) -> String {
        Measure::of(self).show(length)
    }
}
