//! Lengths in the unit that the players use.

use serde::Deserialize;
use strum::IntoStaticStr;
use tabletop::{Inches, STUD_PITCH};
use text::Key;

use crate::model::{Field, Input, Settings};

/// The switch that picks the unit.
pub const SWITCH: &str = "units";

/// A unit of length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "they are units")]
pub enum Measure {
    #[default]
    Inches,
    Centimetres,
    /// Three to the inch, as every edition of BrikWars counts them.
    Studs,
    Millimetres,
    Metres,
    Feet,
}

/// A number as it was typed, with the unit that it names.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Amount {
    pub(crate) number: f64,
    pub(crate) unit: Option<Measure>,
}

impl Amount {
    /// Reads `12` or `30 cm`.
    pub(crate) fn read(typed: &str) -> Option<Self> {
        let number = typed.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let unit = match typed[number.len()..].trim() {
            "" | "." => None,
            word => Some(Measure::named(word)?),
        };
        let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite())?;
        Some(Self { number, unit })
    }

    /// Its length, in the `usual` unit unless it names another.
    pub(crate) fn length(self, usual: Measure) -> Inches {
        self.unit.unwrap_or(usual).inches(self.number)
    }
}

impl TryFrom<String> for Amount {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        Field::new("length", "", Input::Length, "").check(&typed)?;
        Self::read(typed.trim()).ok_or_else(|| "the length is blank; give one".to_owned())
    }
}

impl Measure {
    /// The units that a battle can be played in. The rest can only be named by a length.
    pub(crate) const KEYS: &[&str] = &["inches", "centimetres", "studs"];

    /// The one that a battle is played in.
    pub fn of(settings: &Settings) -> Self {
        settings.switches.get(SWITCH).and_then(|word| Self::named(word)).unwrap_or_default()
    }

    pub(crate) fn named(word: &str) -> Option<Self> {
        match Key::new(word).as_str() {
            "in" | "inch" | "inches" | "\"" | "''" | "”" | "″" => Some(Self::Inches),
            "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => Some(Self::Centimetres),
            "stud" | "studs" | "dot" | "dots" => Some(Self::Studs),
            "mm" | "millimetres" | "millimeters" => Some(Self::Millimetres),
            "m" | "metre" | "metres" | "meter" | "meters" => Some(Self::Metres),
            "ft" | "foot" | "feet" | "'" | "’" | "′" => Some(Self::Feet),
            _ => None,
        }
    }

    /// What players call it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What follows a number.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Inches => "in",
            Self::Centimetres => "cm",
            Self::Studs => "studs",
            Self::Millimetres => "mm",
            Self::Metres => "m",
            Self::Feet => "ft",
        }
    }

    /// So many of this unit make so many inches.
    fn ratio(self) -> (f64, f64) {
        match self {
            Self::Inches => (1.0, 1.0),
            Self::Centimetres => (2.54, 1.0),
            Self::Studs => (3.0, 1.0),
            Self::Millimetres => (25.4, 1.0),
            Self::Metres => (2.54, 100.0),
            Self::Feet => (1.0, 12.0),
        }
    }

    /// So many of this unit.
    pub fn inches(self, number: f64) -> Inches {
        let (units, inches) = self.ratio();
        Inches(number * inches / units)
    }

    fn per_inch(self) -> f64 {
        let (units, inches) = self.ratio();
        units / inches
    }

    /// Reads `12`, in this unit, or `30 cm`, in the unit that it names.
    pub fn read(self, typed: &str) -> Option<Inches> {
        Some(Amount::read(typed)?.length(self))
    }

    /// A length that names no unit, with this one named: `15` becomes `15 cm`.
    pub(crate) fn name_in(self, typed: &str) -> Option<String> {
        Amount::read(typed)?.unit.is_none().then(|| format!("{} {}", typed.trim(), self.symbol()))
    }

    /// So many of this unit, to two decimal places.
    pub fn count(self, length: Inches) -> f64 {
        (length * self.per_inch()).rounded().0
    }

    /// A length to one decimal place: `12.1 in`, `30.7 cm` or `36.3 studs`.
    pub fn show(self, length: Inches) -> String {
        format!("{:.1} {}", length.0 * self.per_inch(), self.symbol())
    }

    /// A round length near half a foot, from one line of a map to the next.
    pub fn grid(self) -> Inches {
        if self == Self::Centimetres { self.inches(15.0) } else { Inches(6.0) }
    }

    /// The unit of the tape that players of this one would have.
    pub fn of_tape(self) -> Self {
        if self == Self::Studs { Self::Inches } else { self }
    }

    /// A length that was taped or counted on the table: `48`, `73,4 cm` or `32 studs`. These studs are real ones, which
    /// are a little closer than the rules' three to the inch.
    pub fn taped(self, typed: &str) -> Option<Inches> {
        let is_decimal =
            typed.split_once(',').is_some_and(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count() < 3);
        let amount = Amount::read(typed.replace(',', if is_decimal { "." } else { "," }).trim())?;
        let is_counted = amount.unit == Some(Self::Studs);
        Some(if is_counted { Inches::from(STUD_PITCH) * amount.number } else { amount.length(self.of_tape()) })
    }
}

impl Settings {
    /// A length in the battle's unit.
    pub fn length(&self, length: Inches) -> String {
        Measure::of(self).show(length)
    }
}
