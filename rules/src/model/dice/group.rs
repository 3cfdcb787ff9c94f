//! So many dice of one kind, and how their faces make a number.

use std::collections::BTreeMap;

use super::Dice;

/// How the faces of a group are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Tally {
    #[default]
    Sum,
    /// `2d6!`: a top face earns a bonus die, which is added and may earn another.
    Bonus,
    /// `4d6kh3` and `2d20kl1`: only so many are added.
    Highest(u16),
    Lowest(u16),
    /// `10d6>=4`: each die that shows this or more counts as one.
    AtLeast(u16),
    /// `d66`: two dice, as tens and units.
    TensAndUnits,
}

/// A negative count is penalty dice, which are rolled and taken off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Group {
    pub(super) count: i16,
    pub(super) sides: u16,
    pub(super) tally: Tally,
}

/// The number of ways in which some dice come to each total, by whether they all show 1.
pub(crate) type Falls = BTreeMap<(i32, bool), u128>;

impl Group {
    pub(super) fn len(self) -> usize {
        self.count.unsigned_abs().into()
    }

    pub(super) fn sign(self) -> i32 {
        self.count.signum().into()
    }

    /// Whether each die counts by itself, so that more can join them.
    pub(super) fn is_loose(self) -> bool {
        matches!(self.tally, Tally::Sum | Tally::Bonus | Tally::AtLeast(_))
    }

    /// What its `faces` add to a roll, with those of any bonus dice.
    pub(super) fn total(self, faces: impl IntoIterator<Item = u16>) -> i32 {
        let faces = faces.into_iter().map(i32::from);
        let kept = |mut faces: Vec<i32>, count: u16, way: i32| {
            faces.sort_by_key(|face| face * way);
            faces.iter().take(count.into()).sum()
        };
        self.sign()
            * match self.tally {
                Tally::Sum | Tally::Bonus => faces.sum(),
                Tally::Highest(count) => kept(faces.collect(), count, -1),
                Tally::Lowest(count) => kept(faces.collect(), count, 1),
                Tally::AtLeast(least) => faces.filter(|&face| face >= least.into()).count() as i32,
                Tally::TensAndUnits => faces.fold(0, |tens, units| tens * 10 + units),
            }
    }

    /// Its total if every die shows `face`, and so do as many bonus dice as odds allow for.
    pub(super) fn total_of_all(self, face: u16) -> i32 {
        self.total(std::iter::repeat_n(face, self.len() * if face == self.sides { self.throws() } else { 1 }))
    }

    /// How often odds allow for each die to be thrown.
    pub(super) fn throws(self) -> usize {
        if self.tally == Tally::Bonus { 1 + Dice::BONUS_DICE_IN_ODDS as usize } else { 1 }
    }

    pub(super) fn mean(self) -> f64 {
        if self.tally == Tally::Sum {
            return f64::from(self.count) * f64::from(self.sides + 1) / 2.0;
        }
        let (parts, falls) = self.falls();
        let sum: f64 = falls.iter().map(|(&(total, _), &ways)| f64::from(total) * ways as f64).sum();
        parts as f64 * sum / falls.values().sum::<u128>() as f64
    }

    /// How many like and independent parts it has, and how one of them falls. Penalty dice never spoil all ones.
    pub(super) fn falls(self) -> (usize, Falls) {
        let (one, sides) = (Self { count: self.count.signum(), ..self }, u128::from(self.sides));
        let faces = || 1..=self.sides;
        let mut totals: BTreeMap<i32, u128> = BTreeMap::new();
        let mut add = |total: i32, ways: u128| *totals.entry(total).or_default() += ways;
        match self.tally {
            Tally::Sum | Tally::AtLeast(_) => faces().for_each(|face| add(one.total([face]), 1)),
            Tally::TensAndUnits => faces().for_each(|ten| faces().for_each(|unit| add(self.total([ten, unit]), 1))),
            Tally::Highest(count) => self.keep(count, faces().rev(), add),
            Tally::Lowest(count) => self.keep(count, faces(), add),
            Tally::Bonus => {
                for tops in 0..=Dice::BONUS_DICE_IN_ODDS {
                    for last in faces().filter(|&last| last < self.sides || tops == Dice::BONUS_DICE_IN_ODDS) {
                        let run = std::iter::repeat_n(self.sides, tops as usize).chain([last]);
                        add(one.total(run), sides.pow(Dice::BONUS_DICE_IN_ODDS - tops));
                    }
                }
            }
        }
        let (parts, part) = if self.is_loose() { (self.len(), one) } else { (1, self) };
        let mut falls: Falls = totals.into_iter().map(|(total, ways)| ((total, self.count < 0), ways)).collect();
        if self.count > 0 {
            let (total, ways) = (part.total_of_all(1), sides.pow(self.throws() as u32 - 1));
            falls.entry((total, false)).and_modify(|others| *others -= ways);
            falls.insert((total, true), ways);
            falls.retain(|_, ways| *ways > 0);
        }
        (parts, falls)
    }

    /// Tells `add` each total of the first `kept` dice when they are put in the order of `faces`, and its ways.
    fn keep(self, kept: u16, faces: impl Iterator<Item = u16>, mut add: impl FnMut(i32, u128)) {
        let count = self.len() as i32;
        // By how many dice show the faces so far, and what the kept ones among them come to.
        let mut ways = BTreeMap::from([((0, 0), 1_u128)]);
        for face in faces {
            for ((placed, total), so_far) in std::mem::take(&mut ways) {
                let mut choices = so_far;
                for showing in 0..=count - placed {
                    let added = showing.min(i32::from(kept) - placed).max(0) * i32::from(face);
                    *ways.entry((placed + showing, total + added)).or_default() += choices;
                    choices = choices * (count - placed - showing) as u128 / (showing + 1) as u128;
                }
            }
        }
        let whole = ways.into_iter().filter(|&((placed, _), _)| placed == count);
        whole.for_each(|((_, total), ways)| add(total * self.sign(), ways));
    }
}
