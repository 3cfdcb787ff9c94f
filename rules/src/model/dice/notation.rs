//! Dice as wargamers write them.

use std::fmt;
use std::str::FromStr;

use super::group::{Group, Tally};
use super::{Dice, MOST_KINDS};

const MOST_DICE: u32 = 200;
const MOST_SIDES: u32 = 1000;
const LARGEST_CONSTANT: u32 = 100_000;
/// The most dice that some are kept of, and what their sides may add up to. The ways that they fall then fit 128 bits.
const LARGEST_POOL: usize = 20;
const LARGEST_POOLS_SIDES: usize = 240;

/// Why some text is not a dice expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiceError {
    /// It cannot be read.
    #[error("\"{0}\" is not a dice expression; write it like {examples}", examples = Dice::EXAMPLES)]
    Unreadable(String),
    /// It is beyond the limits.
    #[error(
        "\"{0}\" is too large; a roll has at most {MOST_DICE} dice of {MOST_KINDS} kinds, with 2 to {MOST_SIDES} \
         sides, and a constant of at most {LARGEST_CONSTANT}"
    )]
    TooLarge(String),
    /// It keeps none, or more than it rolls, or rolls too many to keep some of.
    #[error(
        "\"{0}\" cannot keep that; keep from one to all of up to {LARGEST_POOL} dice whose sides add up to at most \
         {LARGEST_POOLS_SIDES}, as in 4d6kh3"
    )]
    BadKeep(String),
}

impl Dice {
    /// One of each kind of notation, for messages.
    pub(crate) const EXAMPLES: &str = "2d6+1, 2d6!, 4d6kh3, 2d20kl1, 10d6>=4, d% or d66";

    /// Whether a word starts as dice do, whatever follows.
    pub(crate) fn is_meant_by(word: &str) -> bool {
        let sides = word.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix(['d', 'D']);
        sides.is_some_and(|sides| sides.starts_with(|letter: char| letter.is_ascii_digit() || letter == '%'))
    }

    /// Reads `typed`. With `counts_sixty_six`, a count before `d66` makes that a die of 66 sides.
    fn parse(typed: &str, counts_sixty_six: bool) -> Result<Self, DiceError> {
        let too_large = || DiceError::TooLarge(typed.to_owned());
        let plain = typed.trim().to_lowercase().replace(['\u{2212}', '\u{2013}', '\u{2014}'], "-").replace('-', "+-");
        let plain = plain.replace('%', "100").replace('≥', ">=");
        let mut dice = Self::default();
        for term in plain.strip_prefix('+').unwrap_or(&plain).split('+') {
            let (sign, term) = term.strip_prefix('-').map_or((1, term), |term| (-1, term));
            let Some((count, rest)) = term.split_once('d') else {
                dice = dice + i32::from(sign) * number(typed, term, LARGEST_CONSTANT)?.cast_signed();
                continue;
            };
            let (sides, tally) = rest.split_at(rest.find(['!', 'k', '>']).unwrap_or(rest.len()));
            let is_counted = !count.trim().is_empty();
            let count = if is_counted { number(typed, count, MOST_DICE)? as i16 } else { 1 };
            let (sides, tally) = (number(typed, sides, MOST_SIDES)? as u16, read_tally(typed, tally.trim())?);
            let groups = match tally {
                Tally::Sum if sides == 66 && !(is_counted && counts_sixty_six) => {
                    vec![Group { count: 2 * sign, sides: 6, tally: Tally::TensAndUnits }; count as usize]
                }
                _ => vec![Group { count: sign * count, sides, tally }],
            };
            for group in groups {
                if let Tally::Highest(kept) | Tally::Lowest(kept) = tally
                    && (!(1..=group.len()).contains(&kept.into())
                        || group.len() > LARGEST_POOL
                        || group.len() * usize::from(sides) > LARGEST_POOLS_SIDES)
                {
                    return Err(DiceError::BadKeep(typed.to_owned()));
                }
                let wanted = dice.count() + group.len();
                dice = dice.with(group);
                if sides < 2 || dice.count() != wanted || wanted > MOST_DICE as usize {
                    return Err(too_large());
                }
            }
        }
        if dice.constant.unsigned_abs() > LARGEST_CONSTANT { Err(too_large()) } else { Ok(dice) }
    }
}

/// Reads some `digits` of what was `typed`.
fn number(typed: &str, digits: &str, most: u32) -> Result<u32, DiceError> {
    let digits = digits.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(DiceError::Unreadable(typed.to_owned()));
    }
    digits.parse().ok().filter(|&number| number <= most).ok_or_else(|| DiceError::TooLarge(typed.to_owned()))
}

/// Reads what follows the sides.
fn read_tally(typed: &str, text: &str) -> Result<Tally, DiceError> {
    let (sign, digits) = text.split_at(text.find(|letter: char| letter.is_ascii_digit()).unwrap_or(text.len()));
    let given = || number(typed, digits, MOST_SIDES).map(|number| number as u16);
    let kept = || if digits.is_empty() { Ok(1) } else { given() };
    Ok(match sign.trim() {
        "" => Tally::Sum,
        "!" if digits.is_empty() => Tally::Bonus,
        "k" | "kh" => Tally::Highest(kept()?),
        "kl" => Tally::Lowest(kept()?),
        ">=" => Tally::AtLeast(given()?),
        ">" => Tally::AtLeast(number(typed, digits, MOST_SIDES - 1)? as u16 + 1),
        _ => return Err(DiceError::Unreadable(typed.to_owned())),
    })
}

impl FromStr for Dice {
    type Err = DiceError;

    fn from_str(typed: &str) -> Result<Self, DiceError> {
        Self::parse(typed, false)
    }
}

/// As stored. Version 1 wrote a die of 66 sides as `1d66`, and tens and units are always written with no count.
impl TryFrom<String> for Dice {
    type Error = DiceError;

    fn try_from(stored: String) -> Result<Self, DiceError> {
        Self::parse(&stored, true)
    }
}

impl From<Dice> for String {
    fn from(dice: Dice) -> Self {
        dice.to_string()
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |Group { count, sides, tally }| match tally {
            Tally::Sum => format!("{count:+}d{sides}"),
            Tally::Bonus => format!("{count:+}d{sides}!"),
            Tally::Highest(kept) => format!("{count:+}d{sides}kh{kept}"),
            Tally::Lowest(kept) => format!("{count:+}d{sides}kl{kept}"),
            Tally::AtLeast(least) => format!("{count:+}d{sides}>={least}"),
            Tally::TensAndUnits => format!("{}d66", if count < 0 { '-' } else { '+' }),
        };
        let mut text: String = self.groups().map(term).collect();
        if self.constant != 0 || text.is_empty() {
            text += &format!("{:+}", self.constant);
        }
        f.pad(text.trim_start_matches('+'))
    }
}
