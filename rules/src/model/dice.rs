//! Dice expressions, and rolling them from a seed.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

const MOST_KINDS: usize = 8;
const MOST_DICE: u32 = 200;
const MOST_SIDES: u16 = 1000;
const LARGEST_CONSTANT: u32 = 100_000;

/// Why some text is not a dice expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiceError {
    /// It cannot be read.
    #[error("\"{0}\" is not a dice expression; write it like 2d6+1")]
    Unreadable(String),
    /// It is beyond the limits.
    #[error(
        "\"{0}\" is too large; a roll has at most {MOST_DICE} dice of {MOST_KINDS} kinds, with 2 to {MOST_SIDES} \
         sides, and a constant of at most {LARGEST_CONSTANT}"
    )]
    TooLarge(String),
}

/// So many dice of one kind. A negative count is penalty dice, which are rolled and taken off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Group {
    count: i16,
    sides: u16,
}

/// Some dice and a constant, such as `2d10+1d6+3`. With no dice it is a fixed value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Dice {
    /// In the order written, with the unused slots last.
    groups: [Group; MOST_KINDS],
    constant: i32,
}

/// What a roll came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rolled {
    pub(crate) total: i32,
    /// There is a die and every one shows 1, penalty dice aside.
    pub(crate) all_ones: bool,
}

impl Dice {
    /// `count` dice with so many `sides`.
    pub fn new(count: i16, sides: u16) -> Self {
        Self::default().with(Group { count, sides })
    }

    /// A value with no dice.
    pub fn fixed(constant: i32) -> Self {
        Self { constant, ..Self::default() }
    }

    /// The sides of each die, in the order that their faces are given; penalty dice are negative.
    pub fn each(&self) -> impl Iterator<Item = i32> + '_ {
        self.groups().flat_map(|group| {
            std::iter::repeat_n(i32::from(group.sides) * i32::from(group.count.signum()), group.len())
        })
    }

    /// The number of dice.
    pub fn count(&self) -> usize {
        self.groups().map(Group::len).sum()
    }

    /// The part that is not rolled.
    pub fn constant(&self) -> i32 {
        self.constant
    }

    /// The highest total.
    pub fn highest(&self) -> i32 {
        self.constant + self.each().map(|sides| sides.max(-1)).sum::<i32>()
    }

    /// The average total.
    pub fn mean(&self) -> f64 {
        f64::from(self.constant) + self.each().map(|sides| f64::from(sides + sides.signum()) / 2.0).sum::<f64>()
    }

    /// What the sides of all its dice add up to, on which the work of exact odds depends.
    pub(crate) fn pips(&self) -> i32 {
        self.each().map(i32::abs).sum()
    }

    /// How many dice have so many sides, penalty dice aside.
    pub(crate) fn count_of(&self, sides: u16) -> i16 {
        self.groups().filter(|group| group.sides == sides).map(|group| group.count.max(0)).sum()
    }

    /// The expression with up to `count` dice of so many `sides` taken out before rolling.
    pub(crate) fn without(&self, count: i16, sides: u16) -> Self {
        self.groups().fold(Self::fixed(self.constant), |dice, group| {
            let fewer = group.sides == sides && group.count > 0;
            dice.with(if fewer { Group { count: (group.count - count).max(0), sides } } else { group })
        })
    }

    /// Adds up one face a die, or says which face is impossible.
    pub(crate) fn read(&self, faces: &[u16]) -> Result<Rolled, String> {
        if faces.len() != self.count() {
            return Err(format!("{self} takes {} faces, not {}; give one for each die", self.count(), faces.len()));
        }
        let mut rolled = Rolled { total: self.constant, all_ones: self.each().any(|sides| sides > 0) };
        for (sides, &face) in self.each().zip(faces) {
            if !(1..=sides.abs()).contains(&face.into()) {
                return Err(format!("a d{0} cannot show {face}; give a face from 1 to {0}", sides.abs()));
            }
            rolled.total += i32::from(face) * sides.signum();
            rolled.all_ones &= face == 1 || sides < 0;
        }
        Ok(rolled)
    }

    fn groups(&self) -> impl Iterator<Item = Group> + '_ {
        self.groups.iter().copied().take_while(|group| group.count != 0)
    }

    /// Adds a group. Kinds past the last slot are dropped; parsing refuses those, and no rule adds so many.
    fn with(mut self, new: Group) -> Self {
        let fits = |group: &&mut Group| {
            group.count == 0 || (group.sides == new.sides && group.count.signum() == new.count.signum())
        };
        if new.count != 0
            && let Some(group) = self.groups.iter_mut().find(fits)
        {
            *group = Group { count: group.count.saturating_add(new.count), sides: new.sides };
        }
        self
    }
}

impl Group {
    fn len(self) -> usize {
        self.count.unsigned_abs().into()
    }
}

impl Add for Dice {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        other.groups().fold(self + other.constant, Self::with)
    }
}

/// Takes `other` off as penalty dice.
impl Sub for Dice {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        other.groups().fold(self + -other.constant, |dice, group| dice.with(Group { count: -group.count, ..group }))
    }
}

impl Add<i32> for Dice {
    type Output = Self;

    fn add(self, constant: i32) -> Self {
        Self { constant: self.constant.saturating_add(constant), ..self }
    }
}

impl FromStr for Dice {
    type Err = DiceError;

    fn from_str(typed: &str) -> Result<Self, DiceError> {
        let unreadable = || DiceError::Unreadable(typed.to_owned());
        let too_large = || DiceError::TooLarge(typed.to_owned());
        let number = |digits: &str, most: u32| match digits.trim() {
            digits if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) => Err(unreadable()),
            digits => digits.parse().ok().filter(|&n: &u32| n <= most).map(u32::cast_signed).ok_or_else(too_large),
        };
        let plain = typed.trim().to_lowercase().replace(['\u{2212}', '\u{2013}', '\u{2014}'], "-").replace('-', "+-");
        let mut dice = Self::default();
        for term in plain.strip_prefix('+').unwrap_or(&plain).split('+') {
            let (sign, term) = term.strip_prefix('-').map_or((1, term), |term| (-1, term));
            let Some((count, sides)) = term.split_once('d') else {
                dice = dice + sign * number(term, LARGEST_CONSTANT)?;
                continue;
            };
            let count = if count.trim().is_empty() { 1 } else { number(count, MOST_DICE)? };
            let sides = number(sides, MOST_SIDES.into())?;
            let wanted = dice.count() + count as usize;
            dice = dice.with(Group { count: (sign * count) as i16, sides: sides as u16 });
            if sides < 2 || dice.count() != wanted || wanted > MOST_DICE as usize {
                return Err(too_large());
            }
        }
        if dice.constant.unsigned_abs() > LARGEST_CONSTANT { Err(too_large()) } else { Ok(dice) }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text: String = self.groups().map(|group| format!("{:+}d{}", group.count, group.sides)).collect();
        if self.constant != 0 || text.is_empty() {
            text += &format!("{:+}", self.constant);
        }
        f.pad(text.trim_start_matches('+'))
    }
}

impl TryFrom<String> for Dice {
    type Error = DiceError;

    fn try_from(typed: String) -> Result<Self, DiceError> {
        typed.parse()
    }
}

impl From<Dice> for String {
    fn from(dice: Dice) -> Self {
        dice.to_string()
    }
}

/// Seeded dice. The same seed and stream give the same faces in every release.
pub struct SeededDice(ChaCha8Rng);

impl SeededDice {
    /// One of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut words = ChaCha8Rng::seed_from_u64(seed);
        words.set_stream(stream);
        Self(words)
    }

    /// One face for each die.
    pub fn roll(&mut self, dice: &Dice) -> Vec<u16> {
        // Scaling a 64-bit word is fair to one part in 10^16, and needs no rejection loop.
        let face = |sides: i32| ((u128::from(self.0.next_u64()) * u128::from(sides.unsigned_abs())) >> 64) as u16 + 1;
        dice.each().map(face).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dice(text: &str) -> Dice {
        text.parse().unwrap()
    }

    #[test]
    fn expressions_are_read_as_people_type_them() {
        for (typed, clean) in [("2D6 + 2", "2d6+2"), ("d6\u{2212}1", "1d6-1"), ("1d6+1d6-1d6", "2d6-1d6"), ("-3", "-3")]
        {
            assert_eq!(dice(typed).to_string(), clean);
        }
        for typed in ["", "d", "2d", "1d6+", "1 0", "1d6--2", "two"] {
            assert_eq!(typed.parse::<Dice>(), Err(DiceError::Unreadable(typed.into())));
        }
        for typed in ["201d6", "150d6+150d8", "1d1", "1d99999999999", "d2+d3+d4+d5+d6+d7+d8+d9+d10"] {
            assert_eq!(typed.parse::<Dice>(), Err(DiceError::TooLarge(typed.into())));
        }
    }

    #[test]
    fn penalty_dice_come_off_and_do_not_count_towards_all_ones() {
        assert_eq!(dice("2d6-1d6+1").read(&[1, 1, 4]), Ok(Rolled { total: -1, all_ones: true }));
        assert_eq!(dice("1").read(&[]), Ok(Rolled { total: 1, all_ones: false }));
        assert_eq!((dice("2d6-1d6").highest(), dice("2d6-1d6").mean()), (11, 3.5));
    }

    #[test]
    fn an_impossible_face_is_named() {
        assert!(dice("1d6").read(&[7]).unwrap_err().contains("a d6 cannot show 7"));
    }

    #[test]
    fn taking_dice_out_keeps_the_rest() {
        assert_eq!(dice("2d10+1d6+3").without(2, 10), dice("1d6+3"));
    }

    #[test]
    fn seeded_dice_repeat_and_show_every_face() {
        let faces = SeededDice::new(7, 0).roll(&dice("200d6"));
        assert_eq!(faces, SeededDice::new(7, 0).roll(&dice("200d6")));
        assert_ne!(faces, SeededDice::new(7, 1).roll(&dice("200d6")));
        assert_eq!(faces.into_iter().collect::<std::collections::BTreeSet<_>>(), (1..=6).collect());
    }
}
