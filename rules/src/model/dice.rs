//! Dice expressions, and what their faces come to.

mod group;
mod notation;
mod seeded;

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use self::group::{Falls, Group, Tally};
pub use self::notation::DiceError;
pub use self::seeded::SeededDice;

const MOST_KINDS: usize = 8;

/// Some dice and a constant, such as `2d10+1d6+3` or `4d6kh3`. With no dice it is a fixed value.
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
    /// Odds follow each die through so many bonus dice, and take the last as it falls. Play has no such limit.
    pub const BONUS_DICE_IN_ODDS: u32 = 5;

    /// `count` dice with so many `sides`.
    pub fn new(count: i16, sides: u16) -> Self {
        Self::default().with(Group { count, sides, tally: Tally::Sum })
    }

    /// A value with no dice.
    pub fn fixed(constant: i32) -> Self {
        Self { constant, ..Self::default() }
    }

    /// The sides of each die, in the order that their faces are given; penalty dice are negative.
    pub fn each(&self) -> impl Iterator<Item = i32> + '_ {
        self.groups().flat_map(|group| std::iter::repeat_n(i32::from(group.sides) * group.sign(), group.len()))
    }

    /// The same with the bonus dice that `faces` have earned, which follow the rest in the order of their earning.
    pub fn each_of(&self, faces: &[u16]) -> Vec<i32> {
        self.owners(faces)
            .into_iter()
            .map(|owner| i32::from(self.groups[owner].sides) * self.groups[owner].sign())
            .collect()
    }

    /// The bonus dice that `faces` have earned, and do not include.
    pub(crate) fn owed(&self, faces: &[u16]) -> Self {
        let one =
            |owner: usize| Group { count: self.groups[owner].count.signum(), tally: Tally::Sum, ..self.groups[owner] };
        self.owners(faces).into_iter().skip(faces.len()).map(one).fold(Self::default(), Self::with)
    }

    /// The index of the group of each die, with those bonus dice.
    fn owners(&self, faces: &[u16]) -> Vec<usize> {
        let each = |(index, group): (usize, Group)| std::iter::repeat_n(index, group.len());
        let mut owners: Vec<usize> = self.groups().enumerate().flat_map(each).collect();
        for (die, &face) in faces.iter().enumerate() {
            let earns = |&owner: &usize| self.groups[owner].tally == Tally::Bonus && self.groups[owner].sides == face;
            owners.extend(owners.get(die).copied().filter(earns));
        }
        owners
    }

    /// Whether a top face earns a bonus die.
    pub fn has_bonus(&self) -> bool {
        self.groups().any(|group| group.tally == Tally::Bonus)
    }

    /// Whether its total is a count of successes.
    pub(crate) fn is_pool(&self) -> bool {
        self.count() > 0 && self.groups().all(|group| matches!(group.tally, Tally::AtLeast(_)))
    }

    /// The dice with no constant.
    pub fn bare(&self) -> Self {
        Self { constant: 0, ..*self }
    }

    /// The number of dice.
    pub fn count(&self) -> usize {
        self.groups().map(Group::len).sum()
    }

    /// The part that is not rolled.
    pub fn constant(&self) -> i32 {
        self.constant
    }

    /// The highest total that odds allow for.
    pub fn highest(&self) -> i32 {
        let highest = |group: Group| group.total_of_all(if group.count > 0 { group.sides } else { 1 });
        self.constant + self.groups().map(highest).sum::<i32>()
    }

    /// The lowest.
    pub(crate) fn lowest(&self) -> i32 {
        -(Self::fixed(-self.constant) - self.bare()).highest()
    }

    /// The average total.
    pub fn mean(&self) -> f64 {
        f64::from(self.constant) + self.groups().map(Group::mean).sum::<f64>()
    }

    /// The least total that succeeds, if `need` does but all ones never do. Where another fall has as low a total as all
    /// ones, no number can say so.
    pub(crate) fn beyond_all_ones(&self, need: i32) -> i32 {
        let is_lowest_alone =
            |group: Group| group.count > 0 && !matches!(group.tally, Tally::Lowest(_) | Tally::AtLeast(_));
        if self.count() > 0 && self.groups().all(is_lowest_alone) { need.max(self.lowest() + 1) } else { need }
    }

    /// What the sides of all its dice add up to, on which the work of exact odds depends. Bonus dice count too.
    pub(crate) fn pips(&self) -> i32 {
        let throws = |group: Group| if group.tally == Tally::TensAndUnits { 11 } else { group.len() * group.throws() };
        self.groups().map(|group| throws(group) as i32 * i32::from(group.sides)).sum()
    }

    /// How each of its independent parts falls, and how many there are of it.
    pub(crate) fn falls(&self) -> impl Iterator<Item = (usize, Falls)> + '_ {
        self.groups().map(Group::falls)
    }

    /// How many loose dice have so many sides, penalty dice aside.
    pub(crate) fn count_of(&self, sides: u16) -> i16 {
        self.groups().filter(|group| group.sides == sides && group.is_loose()).map(|group| group.count.max(0)).sum()
    }

    /// The expression with up to `count` of those taken out before rolling.
    pub(crate) fn without(&self, mut count: i16, sides: u16) -> Self {
        self.groups().fold(Self::fixed(self.constant), |dice, group| {
            let taken = if group.sides == sides && group.is_loose() { count.min(group.count.max(0)) } else { 0 };
            count -= taken;
            dice.with(Group { count: group.count - taken, ..group })
        })
    }

    /// Says which face is impossible, if any is.
    pub(crate) fn check(&self, faces: &[u16]) -> Result<(), String> {
        let mut dice = self.each_of(faces).into_iter().map(i32::abs).zip(faces);
        match dice.find(|&(sides, &face)| !(1..=sides).contains(&face.into())) {
            Some((sides, face)) => Err(format!("a d{sides} cannot show {face}; give a face from 1 to {sides}")),
            None => Ok(()),
        }
    }

    /// What one face for each die comes to, bonus dice and all.
    pub(crate) fn read(&self, faces: &[u16]) -> Rolled {
        let owners = self.owners(faces);
        let dice = || owners.iter().copied().zip(faces.iter().copied());
        let total = |(index, group): (usize, Group)| {
            group.total(dice().filter(|&(owner, _)| owner == index).map(|(_, face)| face))
        };
        let mut counted = dice().filter(|&(owner, _)| self.groups[owner].count > 0).peekable();
        let all_ones = counted.peek().is_some() && counted.all(|(_, face)| face == 1);
        Rolled { total: self.constant + self.groups().enumerate().map(total).sum::<i32>(), all_ones }
    }

    fn groups(&self) -> impl Iterator<Item = Group> + '_ {
        self.groups.iter().copied().take_while(|group| group.count != 0)
    }

    /// Adds a group. Kinds past the last slot are dropped; parsing refuses those, and no rule adds so many.
    fn with(mut self, new: Group) -> Self {
        let fits = |group: &&mut Group| {
            group.count == 0
                || (new.is_loose() && (group.sides, group.tally, group.sign()) == (new.sides, new.tally, new.sign()))
        };
        if new.count != 0
            && let Some(group) = self.groups.iter_mut().find(fits)
        {
            *group = Group { count: group.count.saturating_add(new.count), ..new };
        }
        self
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

#[cfg(test)]
mod tests;
