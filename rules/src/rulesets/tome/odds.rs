//! Exact odds, from the same stages as play, worked out once for each profile.

use std::collections::BTreeMap;

use tabletop::Inches;

use super::kerpow::Row;
use super::rolls::{Aiming, Damage, Defence, HitResult, TargetClass};
use super::{Tome, kerpow, rolls};
use crate::kit::{Cache, Outcomes};
use crate::model::{Chance, Effect, Odds};

/// What a miss can still do to the target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Stray {
    #[default]
    Harmless,
    /// A hand explosive, so many whole inches away: it goes off in the hand on all ones, and if it was `thrown` so far
    /// at most, wherever it lands.
    Explodes { distance: i32, thrown: Option<i32> },
    /// A payload that lands an inch off still touches.
    Lob,
}

/// Everything that decides the odds of one attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct OddsInputs {
    pub(super) aiming: Aiming,
    pub(super) stray: Stray,
    /// Whether a hit does its damage at once.
    pub(super) is_prompt: bool,
    pub(super) damage: Damage,
    pub(super) defence: Defence,
}

/// One strike of an exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stroke {
    /// Whether the defender makes it.
    pub(super) is_counter: bool,
    pub(super) aiming: Aiming,
    pub(super) damage: Damage,
}

/// The chances that the attacker and the defender die in an exchange.
pub(super) type MeleeKillOdds = [Chance; 2];

/// How a hit ends for its victim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    Unharmed,
    Beaten,
    KerPow(Row),
}

impl Fate {
    pub(super) fn is_fatal(self, class: TargetClass) -> bool {
        match (self, class) {
            (Self::KerPow(row), TargetClass::Vehicle { airborne }) => row.destroys(airborne),
            _ => self == Self::Beaten && class == TargetClass::Trooper,
        }
    }
}

pub(super) type Fates = BTreeMap<Fate, Chance>;

#[derive(Default)]
pub(super) struct Tables {
    attacks: Cache<OddsInputs, Odds>,
    hits: Cache<(Damage, Defence), Fates>,
    exchanges: Cache<(Vec<Stroke>, [Defence; 2]), MeleeKillOdds>,
}

fn add_to<T: Ord>(chances: &mut BTreeMap<T, Chance>, result: T, chance: Chance) {
    let sum = chances.remove(&result).unwrap_or_default() + chance;
    chances.insert(result, sum);
}

pub(super) fn sum(fates: &Fates, wanted: impl Fn(Fate) -> bool) -> Chance {
    fates.iter().filter(|(fate, _)| wanted(**fate)).fold(Chance::never(), |sum, (_, chance)| sum + chance.clone())
}

pub(super) fn flights(aiming: Aiming) -> Outcomes<HitResult> {
    Outcomes::of(|roller| rolls::aim(roller, aiming, None, &[]))
}

/// How one hit's test comes out, as `read` sees it. Damage is rolled apart, since many of its falls are alike.
fn tests<T: Ord>(damage: Damage, defence: Defence, read: impl Fn(rolls::Test) -> T) -> BTreeMap<T, Chance> {
    let mut results = BTreeMap::new();
    for (force, chance) in Outcomes::of(|roller| rolls::damage(roller, damage, None, None)).0 {
        for (result, then) in Outcomes::of(|roller| rolls::test(roller, force, defence, None).map(&read)).0 {
            add_to(&mut results, result, chance.clone() * then);
        }
    }
    results
}

impl Tome {
    pub(super) fn odds(&self, inputs: &OddsInputs) -> Odds {
        self.tables.attacks.get_or(inputs, || {
            let (fates, class) = (self.fates(inputs), inputs.defence.class);
            let hit = flights(inputs.aiming).chance(|&result| result == HitResult::Hit);
            let harm = |words| Effect::Harm(sum(&fates, |fate| fate != Fate::Unharmed), words);
            let effect = match class {
                TargetClass::Structure => Some(harm("to breach")),
                TargetClass::Vehicle { .. } => Some(harm("for a Ker-Pow!")),
                TargetClass::Trooper | TargetClass::Indestructible => None,
            };
            Odds { effect, ..Odds::new(hit, sum(&fates, |fate| fate.is_fatal(class))) }
        })
    }

    /// Every way that an attack can end for its target.
    pub(super) fn fates(&self, inputs: &OddsInputs) -> Fates {
        let mut fates = Fates::new();
        for (result, chance) in flights(inputs.aiming).0 {
            let hit = self.damage_after(inputs, result).map(|damage| self.fates_of_hit(damage, inputs.defence));
            for (fate, then) in hit.unwrap_or_else(|| [(Fate::Unharmed, Chance::always())].into()) {
                add_to(&mut fates, fate, chance.clone() * then);
            }
        }
        fates
    }

    fn damage_after(&self, inputs: &OddsInputs, result: HitResult) -> Option<Damage> {
        let off_by = match (result, inputs.stray) {
            (HitResult::Hit, _) => return inputs.is_prompt.then_some(inputs.damage),
            (HitResult::Miss { by: 1, .. }, Stray::Lob) => return Some(inputs.damage),
            (HitResult::Miss { all_ones: true, .. }, Stray::Explodes { distance, .. }) => distance,
            (HitResult::Miss { by, .. }, Stray::Explodes { distance, thrown: Some(range) }) => by.min(distance + range),
            (HitResult::Short { by }, Stray::Explodes { distance, .. }) => by.min(distance),
            _ => return None,
        };
        self.blast_at(inputs.damage.dice, Inches(off_by.into())).map(Damage::from)
    }

    pub(super) fn fates_of_hit(&self, damage: Damage, defence: Defence) -> Fates {
        self.tables.hits.get_or(&(damage, defence), || {
            let most = if matches!(defence.class, TargetClass::Vehicle { .. }) { kerpow::DECISIVE_MARGIN } else { 1 };
            let mut fates = Fates::new();
            for (margin, chance) in tests(damage, defence, |test| test.margin.map(|margin| margin.min(most))) {
                let results = Outcomes::of(|roller| match (margin, defence.class) {
                    (None, _) => Ok(Fate::Unharmed),
                    (Some(margin), TargetClass::Vehicle { .. }) => kerpow::roll(roller, margin, None).map(Fate::KerPow),
                    (Some(_), _) => Ok(Fate::Beaten),
                });
                results.0.into_iter().for_each(|(fate, then)| add_to(&mut fates, fate, chance.clone() * then));
            }
            fates
        })
    }

    /// The chance that one hit kills.
    pub(super) fn lethality(&self, damage: Damage, defence: Defence) -> Chance {
        sum(&self.fates_of_hit(damage, defence), |fate| fate.is_fatal(defence.class))
    }

    /// Who dies when two troopers trade these strokes, shields breaking as they go.
    pub(super) fn melee_kill_odds(&self, strokes: &[Stroke], defences: [Defence; 2]) -> MeleeKillOdds {
        let [stroke, rest @ ..] = strokes else { return MeleeKillOdds::default() };
        self.tables.exchanges.get_or(&(strokes.to_vec(), defences), || {
            let victim = usize::from(!stroke.is_counter);
            let hit = flights(stroke.aiming).chance(|&result| result == HitResult::Hit);
            let survivor = |test: rolls::Test| test.margin.is_none().then_some(test.after);
            let landed = tests(stroke.damage, defences[victim], survivor).into_iter();
            let results = landed.map(|(after, chance)| (after, hit.clone() * chance));
            let mut deaths = MeleeKillOdds::default();
            for (after, chance) in results.chain([(Some(defences[victim]), hit.complement())]) {
                let (mut then, mut next) = (MeleeKillOdds::default(), defences);
                match after {
                    Some(after) => {
                        next[victim] = after;
                        then = self.melee_kill_odds(rest, next);
                    }
                    None => then[victim] = Chance::always(),
                }
                deaths = [0, 1].map(|who| deaths[who].clone() + chance.clone() * then[who].clone());
            }
            deaths
        })
    }
}
