//! Exact odds, by running a rule's own procedure down every branch of its dice.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::One;

use crate::kit::{Pausable, Roller};
use crate::model::{Chance, Dice, Roll, Rolled};

/// Each result of a procedure, with its chance.
pub(crate) struct Outcomes<T>(pub(crate) BTreeMap<T, Chance>);

impl<T: Ord> Outcomes<T> {
    /// Runs `procedure` once for every way that its rolls can fall.
    ///
    /// The work is the product of the rolls' ranges, so run the stages of a long chain apart and multiply.
    pub(crate) fn of(mut procedure: impl FnMut(&mut dyn Roller) -> Pausable<T>) -> Self {
        let mut walk = Walk::default();
        let mut ways: BTreeMap<(T, BigUint), BigUint> = BTreeMap::new();
        loop {
            walk.depth = 0;
            if let Ok(result) = procedure(&mut walk) {
                let (count, out_of) = walk.path.last().map_or((One::one(), One::one()), |fork| fork.ways.clone());
                *ways.entry((result, out_of)).or_default() += count;
            }
            if !walk.advance() {
                break;
            }
        }
        let mut chances: BTreeMap<T, Chance> = BTreeMap::new();
        for ((result, out_of), count) in ways {
            chances.entry(result).or_default().0 += Ratio::new(count, out_of);
        }
        Self(chances)
    }

    /// The chance of a result for which `wanted` holds.
    pub(crate) fn chance(&self, wanted: impl Fn(&T) -> bool) -> Chance {
        Chance(self.0.iter().filter(|(result, _)| wanted(result)).map(|(_, chance)| &chance.0).sum())
    }
}

impl Dice {
    /// The most that the sides of its dice may add up to for [`odds`](Self::odds), bonus dice and all.
    pub const MOST_SIDES_FOR_ODDS: i32 = 2000;

    /// Each total with its exact chance, from the lowest. There are none if it has too many dice.
    pub fn odds(&self) -> Option<Vec<(i32, Chance)>> {
        let totals = || Outcomes::of(|roller| Ok(roller.roll(*self, &Roll::default)?.total)).0.into_iter().collect();
        (self.pips() <= Self::MOST_SIDES_FOR_ODDS).then(totals)
    }
}

/// The distinct ways that some dice fall.
struct Spread {
    falls: Vec<(Rolled, BigUint)>,
    out_of: BigUint,
}

impl Spread {
    fn of(dice: &Dice) -> Self {
        let first = (dice.constant(), dice.each().any(|sides| sides > 0));
        let mut falls = BTreeMap::from([(first, BigUint::one())]);
        for (parts, part) in dice.falls() {
            for _ in 0..parts {
                for ((total, all_ones), ways) in std::mem::take(&mut falls) {
                    for (&(more, are_ones), &times) in &part {
                        let sum = falls.entry((total + more, all_ones && are_ones)).or_default();
                        if times == 1 { *sum += &ways } else { *sum += &ways * times }
                    }
                }
            }
        }
        let out_of = falls.values().sum();
        Self {
            falls: falls.into_iter().map(|((total, all_ones), ways)| (Rolled { total, all_ones }, ways)).collect(),
            out_of,
        }
    }
}

/// One roll on the present path: which fall it took, and in how many ways out of how many the path gets this far.
struct Fork {
    spread: Rc<Spread>,
    taken: usize,
    ways: (BigUint, BigUint),
}

/// A depth-first walk over a procedure's rolls, which replays the path so far on each run.
#[derive(Default)]
struct Walk {
    spreads: HashMap<Dice, Rc<Spread>>,
    path: Vec<Fork>,
    depth: usize,
}

impl Walk {
    fn take(&mut self, spread: Rc<Spread>, taken: usize) {
        let own = (&spread.falls[taken].1, &spread.out_of);
        let ways = match self.path.last() {
            Some(Fork { ways, .. }) => (&ways.0 * own.0, &ways.1 * own.1),
            None => (own.0.clone(), own.1.clone()),
        };
        self.path.push(Fork { spread, taken, ways });
    }

    /// Moves on to the next path, if there is one.
    fn advance(&mut self) -> bool {
        while let Some(fork) = self.path.pop() {
            if fork.taken + 1 < fork.spread.falls.len() {
                self.take(fork.spread, fork.taken + 1);
                return true;
            }
        }
        false
    }
}

impl Roller for Walk {
    fn roll(&mut self, dice: Dice, _: &dyn Fn() -> Roll) -> Pausable<Rolled> {
        if self.depth == self.path.len() {
            let spread = Rc::clone(self.spreads.entry(dice).or_insert_with(|| Rc::new(Spread::of(&dice))));
            self.take(spread, 0);
        }
        let fork = &self.path[self.depth];
        self.depth += 1;
        Ok(fork.spread.falls[fork.taken].0)
    }
}

/// Results that are slow to work out, such as exact odds, by whatever decides them.
pub(crate) struct Cache<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    pub(crate) fn get_or(&self, key: &K, work: impl FnOnce() -> V) -> V {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries().get(key).cloned();
        known.unwrap_or_else(|| {
            let value = work();
            entries().insert(key.clone(), value.clone());
            value
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_has_the_odds_that_counting_its_faces_gives() {
        for typed in ["4d6kh3", "3d8kl2+1", "5d4>=3", "d66-2d4kh1", "2d6kl1+1d4>3", "1d6-d66"] {
            let dice: Dice = typed.parse().unwrap();
            let sides: Vec<u32> = dice.each().map(i32::unsigned_abs).collect();
            let mut counted: BTreeMap<(i32, bool), BigUint> = BTreeMap::new();
            for mut index in 0..sides.iter().product() {
                let faces: Vec<u16> = sides
                    .iter()
                    .map(|sides| {
                        let face = index % sides + 1;
                        index /= sides;
                        face as u16
                    })
                    .collect();
                let Rolled { total, all_ones } = dice.read(&faces);
                *counted.entry((total, all_ones)).or_default() += 1_u8;
            }
            let falls = Spread::of(&dice).falls.into_iter().map(|(fall, ways)| ((fall.total, fall.all_ones), ways));
            assert_eq!(falls.collect::<BTreeMap<_, _>>(), counted, "{typed}");
            let mean: f64 =
                dice.odds().unwrap().iter().map(|(total, chance)| f64::from(*total) * chance.to_f64()).sum();
            assert!((dice.mean() - mean).abs() < 1e-9 && dice.highest() == counted.keys().last().unwrap().0, "{typed}");
        }
    }

    #[test]
    fn bonus_dice_are_followed_five_deep() {
        let odds: BTreeMap<i32, Chance> = "d6!".parse::<Dice>().unwrap().odds().unwrap().into_iter().collect();
        let shown = [1, 5, 6, 7, 13, 36, 37].map(|total| odds.get(&total).map_or(String::new(), Chance::to_string));
        assert_eq!(shown, ["1/6", "1/6", "", "1/36", "1/216", "1/46656", ""]);
    }

    #[test]
    fn a_second_roll_is_weighed_by_the_chance_of_reaching_it() {
        let outcomes = Outcomes::of(|roller| {
            let mut roll = |count| roller.roll(Dice::new(count, 6), &Roll::default);
            Ok(roll(1)?.total >= 3 && roll(2)?.all_ones)
        });
        assert_eq!(outcomes.chance(|&both| both).to_string(), "1/54");
        assert_eq!(outcomes.chance(|_| true), Chance::always());
        assert_eq!(outcomes.chance(|_| false).to_string(), "0/1");
        assert_eq!(outcomes.chance(|&both| both).complement().to_f64(), 53.0 / 54.0);
    }
}
