//! What an attack or a volley is likely to do.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Chance, PieceId};

/// A smaller chance is only what a sum of floats has left over.
const ROUNDING: f64 = 1e-12;

/// The exact odds of an attack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Odds {
    /// That it hits.
    pub hit: Chance,
    /// That its target dies of it, by any route.
    pub kill: Chance,
    /// What it does to a target that does not simply live or die.
    pub effect: Option<Effect>,
    /// That the attacker dies of the blows that answer it.
    pub risk: Chance,
}

/// What an attack can do short of a kill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// It has this chance of what the words say: `to breach`.
    Harm(Chance, &'static str),
    /// A hit wears the target down.
    Points(Wear),
}

/// What one hit does to a target that has hit points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Wear {
    /// What it takes off.
    pub harm: u32,
    /// What the target has.
    pub left: u32,
    /// What the rules call them: `HP`.
    pub unit: &'static str,
}

impl Odds {
    pub(crate) fn new(hit: Chance, kill: Chance) -> Self {
        Self { hit, kill, ..Self::default() }
    }

    /// What a hit does, if the target has hit points.
    pub fn wear(&self) -> Option<Wear> {
        if let Some(Effect::Points(wear)) = self.effect { Some(wear) } else { None }
    }

    /// The points that one shot takes off, on average.
    pub fn expected_damage(&self) -> Option<f64> {
        self.wear().map(|wear| self.hit.to_f64() * f64::from(wear.harm.min(wear.left)))
    }

    /// How many such shots kill a target that has hit points, on average; none if they never do.
    pub fn shots_to_kill(&self) -> Option<f64> {
        let wear = self.wear().filter(|wear| wear.harm > 0 && self.hit != Chance::never())?;
        Some(f64::from(wear.left.div_ceil(wear.harm)) / self.hit.to_f64())
    }

    /// The chance that several attacks on one target kill it, if none changes the odds of another but by its damage.
    pub fn kill_together<'a>(attacks: impl IntoIterator<Item = &'a Self>) -> f64 {
        // The chance that it still stands, for each number of points that it has lost.
        let mut standing = BTreeMap::from([(0, 1.0)]);
        for attack in attacks {
            let (chance, wear) = match attack.wear() {
                Some(wear) => (attack.hit.to_f64(), wear),
                None => (attack.kill.to_f64(), Wear { harm: 1, left: 1, unit: "" }),
            };
            for (lost, so_far) in std::mem::take(&mut standing) {
                *standing.entry(lost).or_default() += so_far * (1.0 - chance);
                if wear.harm.saturating_add(lost) < wear.left {
                    *standing.entry(lost + wear.harm).or_default() += so_far * chance;
                }
            }
        }
        let kill = 1.0 - standing.values().sum::<f64>();
        if kill < ROUNDING { 0.0 } else { kill }
    }

    /// Whether no roll of the dice does its target any harm.
    pub fn is_hopeless(&self) -> bool {
        let is_idle = match &self.effect {
            Some(Effect::Harm(chance, _)) => *chance == Chance::never(),
            _ => self.shots_to_kill().is_none(),
        };
        is_idle && self.kill == Chance::never()
    }
}

/// Each piece that a volley is aimed at, with its chance to die of the shots at it.
#[derive(Clone, Debug, PartialEq)]
pub struct VolleyOdds(pub Vec<(PieceId, f64)>);

impl VolleyOdds {
    /// How many die, on average.
    pub fn expected_kills(&self) -> f64 {
        self.0.iter().map(|(_, kill)| kill).sum()
    }

    /// The chance that at least one does.
    pub fn any_kill(&self) -> f64 {
        1.0 - self.0.iter().map(|(_, kill)| 1.0 - kill).product::<f64>()
    }
}
