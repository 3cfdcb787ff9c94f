//! What an attack's dice do to a piece with typed armor, and the exact odds of that.

use std::collections::BTreeMap;

use crate::kit::{Outcomes, Pausable, Roller};
use crate::model::{Chance, Dice, PieceId, Roll};

/// Beyond this many branches of a blow's dice, or hits of one pool, exact odds would take too long to be worth showing.
const MOST_BRANCHES: i32 = 20_000;
const MOST_HITS: i32 = 40;
const MOST_PIPS: i32 = 1000;

/// How an attack's dice say whether it hits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ToHit {
    /// It has none, and always hits.
    Always,
    /// Once, on this total or more.
    Total(Dice, i32),
    /// Once for each success.
    Pool(Dice),
}

impl ToHit {
    /// None where the players must say what the dice mean.
    pub(super) fn of(dice: Option<Dice>, need: Option<i32>) -> Option<Self> {
        match (dice, need) {
            (None, _) => Some(Self::Always),
            // The `need` that it has from the weapon that it is built on is for a total.
            (Some(dice), _) if dice.is_pool() => Some(Self::Pool(dice)),
            (Some(dice), need) => Some(Self::Total(dice, need?)),
        }
    }

    /// The number of hits.
    pub(super) fn roll(self, roller: &mut dyn Roller, attacker: Option<PieceId>) -> Pausable<u32> {
        let roll = || Roll::new("to hit", attacker);
        Ok(match self {
            Self::Always => 1,
            Self::Total(dice, need) => (roller.roll(dice, &|| roll().needing(need))?.total >= need).into(),
            Self::Pool(dice) => roller.roll(dice, &roll)?.total.max(0).unsigned_abs(),
        })
    }
}

/// How near a piece is to death.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Health {
    /// The wounds that it would take to kill it.
    pub(super) left: u32,
    /// The damage of this turn's hits that have not wounded it, where damage adds up.
    pub(super) damage: i32,
}

/// One hit's damage against a piece's armor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Blow {
    pub(super) damage: Dice,
    pub(super) armor: Dice,
    pub(super) adds_up: bool,
}

impl Blow {
    /// Its rolls, on a piece that has taken so much `damage` already.
    pub(super) fn rolls(self, damage: i32, [attacker, victim]: [Option<PieceId>; 2]) -> [Roll; 2] {
        let harms_from = (self.armor.count() == 0).then(|| self.armor.constant() + 1 - damage);
        [
            Roll { dice: self.damage, harms_from, victim, ..Roll::new("damage", attacker) },
            Roll { dice: self.armor, ..Roll::new("armor", victim) },
        ]
    }

    pub(super) fn strike(
        self,
        roller: &mut dyn Roller,
        health: Health,
        pieces: [Option<PieceId>; 2],
    ) -> Pausable<Health> {
        let describe = |index: usize| self.rolls(health.damage, pieces)[index].clone();
        let damage = health.damage.saturating_add(roller.roll(self.damage, &|| describe(0))?.total);
        Ok(if damage > roller.roll(self.armor, &|| describe(1))?.total {
            Health { left: health.left.saturating_sub(1), damage: 0 }
        } else {
            Health { damage: if self.adds_up { damage.max(health.damage) } else { 0 }, ..health }
        })
    }
}

/// Everything that decides an attack whose stats are all typed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Profile {
    pub(super) to_hit: ToHit,
    pub(super) blow: Blow,
}

impl Profile {
    /// Whether its odds are quick to work out.
    pub(super) fn has_odds(self) -> bool {
        let Blow { damage, armor, adds_up } = self.blow;
        let [damage, armor, levels] =
            [damage.pips(), armor.pips(), if adds_up { armor.highest() } else { 1 }].map(|it| it.max(1));
        let is_quick_to_hit = match self.to_hit {
            ToHit::Always => true,
            ToHit::Total(dice, _) => dice.pips() <= MOST_PIPS,
            ToHit::Pool(dice) => dice.pips() <= MOST_PIPS && dice.highest() <= MOST_HITS,
        };
        is_quick_to_hit && damage.max(armor) <= MOST_PIPS && (damage * armor).saturating_mul(levels) <= MOST_BRANCHES
    }

    pub(super) fn hits(self) -> Outcomes<u32> {
        Outcomes::of(|roller| self.to_hit.roll(roller, None))
    }

    /// How a piece may be after the attack, from how it may be `before`.
    pub(super) fn after(self, mut before: Outcomes<Health>) -> Outcomes<Health> {
        // What a blow does depends only on the damage so far, so it is worked out for a piece with one wound to take.
        let mut blows: BTreeMap<i32, Outcomes<Health>> = BTreeMap::new();
        let (mut after, mut struck) = (BTreeMap::new(), 0);
        for (hits, chance) in self.hits().0 {
            for _ in std::mem::replace(&mut struck, hits)..hits {
                for (health, so_far) in std::mem::take(&mut before.0) {
                    let frail = Health { left: 1, ..health };
                    let blow = || Outcomes::of(|roller| self.blow.strike(roller, frail, [None; 2]));
                    for (end, chance) in &blows.entry(health.damage).or_insert_with(blow).0 {
                        let left = health.left.saturating_sub(1 - end.left);
                        add(
                            &mut before.0,
                            Health { left, damage: if left > 0 { end.damage } else { 0 } },
                            &so_far,
                            chance,
                        );
                    }
                }
            }
            before.0.iter().for_each(|(&health, so_far)| add(&mut after, health, so_far, &chance));
        }
        Outcomes(after)
    }
}

fn add(chances: &mut BTreeMap<Health, Chance>, health: Health, so_far: &Chance, chance: &Chance) {
    chances.entry(health).or_default().0 += &so_far.0 * &chance.0;
}

impl From<Health> for Outcomes<Health> {
    fn from(health: Health) -> Self {
        Self(BTreeMap::from([(health, Chance::always())]))
    }
}
