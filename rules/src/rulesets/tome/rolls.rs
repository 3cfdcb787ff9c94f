//! The dice of an attack, stage by stage. Play and exact odds both run these, so that they cannot disagree.

use tabletop::Inches;

use crate::kit::{Pausable, Roller};
use crate::model::{Dice, Modifier, PieceId, Roll};

/// A Skill roll against a Usage Rating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Aiming {
    /// Skill with every modifier.
    pub(super) dice: Dice,
    pub(super) usage: i32,
    /// It hits with no roll.
    pub(super) sure: bool,
    /// A roll for a throw's range that comes first, and the total that it must reach (T-6.1).
    pub(super) range_roll: Option<(Dice, i32)>,
}

/// How an attack's aim came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HitResult {
    Hit,
    /// It missed by so many points, 1 at least.
    Miss {
        by: i32,
        all_ones: bool,
    },
    /// The range roll fell so far short.
    Short {
        by: i32,
    },
}

/// T-5.4, T-5.5: Skill must reach the Usage Rating, and all ones always misses.
pub(super) fn aim(
    roller: &mut dyn Roller,
    aiming: Aiming,
    who: Option<PieceId>,
    why: &[Modifier],
) -> Pausable<HitResult> {
    if let Some((dice, need)) = aiming.range_roll {
        let total = roller.roll(dice, &|| Roll::new("range", who).needing(need))?.total;
        if total < need {
            return Ok(HitResult::Short { by: need - total });
        }
    }
    if aiming.sure {
        return Ok(HitResult::Hit);
    }
    let need = aiming.dice.beyond_all_ones(aiming.usage);
    let rolled = roller.roll(aiming.dice, &|| Roll::new("to hit", who).needing(need).modified(why.into()))?;
    Ok(match rolled.total >= aiming.usage && !rolled.all_ones {
        true => HitResult::Hit,
        false => HitResult::Miss { by: (aiming.usage - rolled.total).max(1), all_ones: rolled.all_ones },
    })
}

/// A damage roll, and a second that multiplies it: a payload's armor, or the stories fallen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Damage {
    pub(super) dice: Dice,
    pub(super) times: Dice,
}

impl From<Dice> for Damage {
    fn from(dice: Dice) -> Self {
        Self { dice, times: Dice::fixed(1) }
    }
}

/// What a damage roll came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DamageRoll {
    pub(super) total: i32,
    /// All ones, which harms nothing (T-5.9).
    pub(super) feeble: bool,
}

pub(super) fn damage(
    roller: &mut dyn Roller,
    damage: Damage,
    who: Option<PieceId>,
    against: Option<(PieceId, Defence)>,
) -> Pausable<DamageRoll> {
    let need = against.and_then(|(_, defence)| defence.need()).filter(|_| damage.times == Dice::fixed(1));
    let (harms_from, victim) = (need.map(|need| damage.dice.beyond_all_ones(need)), against.map(|(victim, _)| victim));
    let rolled = roller.roll(damage.dice, &|| Roll { need, harms_from, victim, ..Roll::new("damage", who) })?;
    let times = roller.roll(damage.times, &|| Roll::new("the payload's armor", who))?.total;
    Ok(DamageRoll { total: rolled.total.max(0).saturating_mul(times.max(0)), feeble: rolled.all_ones })
}

/// What beating a thing's armor does to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum TargetClass {
    /// It dies.
    Trooper,
    /// It rolls on the Ker-Pow! table.
    Vehicle { airborne: bool },
    /// It loses a chunk.
    Structure,
    /// Nothing harms it.
    #[default]
    Indestructible,
}

/// What stands against one hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Defence {
    /// Its armor, but for the shields that can break.
    pub(super) armor: Dice,
    /// The bonuses of those.
    pub(super) shields: [i32; 2],
    /// Where damage adds up (T-2.2), the turn's damage so far.
    pub(super) soaked: Option<i32>,
    pub(super) class: TargetClass,
}

impl Defence {
    pub(super) fn dice(self) -> Dice {
        self.armor + self.shields.iter().sum::<i32>()
    }

    /// The least damage that beats it, where its armor is not rolled.
    fn need(self) -> Option<i32> {
        let armor = self.dice();
        (armor.count() == 0).then(|| armor.constant().max(0) + 1 - self.soaked.unwrap_or_default())
    }

    /// T-4.4: whether a shield of this `bonus` is destroyed.
    pub(super) fn breaks(bonus: i32, force: DamageRoll) -> bool {
        bonus > 0 && !force.feeble && force.total >= 2 * bonus
    }
}

/// How armor stood up to a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Test {
    /// By how much the damage beat the armor; none if it did not.
    pub(super) margin: Option<i32>,
    /// What stands against the next hit of the turn.
    pub(super) after: Defence,
}

/// T-5.8, T-5.9: damage must beat the armor roll, and all ones on damage harms nothing.
pub(super) fn test(
    roller: &mut dyn Roller,
    force: DamageRoll,
    defence: Defence,
    who: Option<PieceId>,
) -> Pausable<Test> {
    if force.feeble || defence.class == TargetClass::Indestructible {
        return Ok(Test { margin: None, after: defence });
    }
    let total = force.total.saturating_add(defence.soaked.unwrap_or_default());
    let rolled = roller.roll(defence.dice(), &|| Roll::new("armor", who).needing(total))?.total;
    let mut after = defence;
    after.shields = defence.shields.map(|bonus| if Defence::breaks(bonus, force) { 0 } else { bonus });
    if defence.soaked.is_some() {
        after.armor = Dice::fixed(rolled - defence.shields.iter().sum::<i32>());
        after.soaked = Some(total);
    }
    Ok(Test { margin: Some(total - rolled.max(0)).filter(|&margin| margin > 0), after })
}

/// T-8.1: how many d10s a blast has lost at a distance.
pub(super) fn band(distance: Inches) -> i16 {
    let distance = distance.rounded().0;
    if distance <= 1.0 { 0 } else { (distance / 2.0).ceil().min(1000.0) as i16 }
}

/// T-8.2, T-8.3: what is left of a blast in a band.
pub(super) fn in_band(blast: Dice, band: i16, keeps_remainder: bool) -> Option<Dice> {
    let bands = blast.count_of(10) + i16::from(keeps_remainder);
    (band == 0 || band < bands).then(|| blast.without(band, 10))
}
