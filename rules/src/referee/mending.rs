//! Mending an army. Plain edits are tried against the ruleset's own objections, so no ruleset lists its remedies.

mod edits;
#[cfg(test)]
mod tests;

use super::Referee;
use crate::model::{Army, Objection};

/// Every book allows a squad of so many.
const SQUAD: u32 = 5;

/// One change to an army.
#[derive(Clone, Debug, PartialEq)]
pub struct Mend {
    /// What a button for it says: `Give each Scout a CB`.
    pub label: String,
    /// The army after it.
    pub army: Army,
}

impl Referee {
    /// The gentlest edit that ends one of an army's objections and raises no more. Failing that, an entry is left out.
    pub fn mend(&self, army: &Army, objection: &Objection) -> Option<Mend> {
        let faults = self.faults_but_cost(army)?;
        if !faults.contains(objection) {
            return self.trimmed(army, faults.len());
        }
        let ends_it =
            |army: &Army| self.faults_but_cost(army).filter(|left| !left.contains(objection)).map(|left| left.len());
        let entries = || (0..army.units.len()).rev();
        let causes: Vec<usize> = entries().filter(|&entry| ends_it(&army.without(entry)).is_some()).collect();
        // Some objections are to what several entries have in common, such as a squad with no radio.
        let suspects: Vec<usize> = if causes.is_empty() { entries().collect() } else { causes.clone() };
        let mut edits = edits::KINDS.iter().flat_map(|kind| suspects.iter().flat_map(|&entry| kind(self, army, entry)));
        let last_resort = || {
            let squads = suspects.iter().filter_map(|&entry| edits::leave_out_squad(army, entry));
            let cuts = causes.iter().map(|&entry| edits::leave_out(army, entry)).chain(squads);
            cuts.filter_map(|mend| Some((ends_it(&mend.army)?, mend)))
                .min_by_key(|(left, _)| *left)
                .map(|(_, mend)| mend)
        };
        edits.find(|mend| ends_it(&mend.army).is_some_and(|left| left < faults.len())).or_else(last_resort)
    }

    /// The army with one entry made into a squad of five, and given whatever the rules ask of a squad.
    pub fn with_squad(&self, army: &Army, entry: usize) -> Army {
        let mut army = army.clone();
        let name = army.free_squad_name();
        if let Some(unit) = army.units.get_mut(entry) {
            unit.count = SQUAD;
            unit.squad.get_or_insert(name);
        }
        self.equipped(army, entry)
    }

    /// The army with the one item, if there is such, that ends an objection once an entry carries it.
    fn equipped(&self, army: Army, entry: usize) -> Army {
        let count = |army: &Army| self.faults_but_cost(army).map_or(usize::MAX, |faults| faults.len());
        let before = count(&army);
        let gifts =
            if before > 0 && entry < army.units.len() { edits::give_item(self, &army, entry) } else { Vec::new() };
        gifts.into_iter().map(|gift| gift.army).find(|given| count(given) < before).unwrap_or(army)
    }

    /// None if the army cannot be priced.
    fn faults_but_cost(&self, army: &Army) -> Option<Vec<Objection>> {
        Some(self.appraise(&Army { limit: Some(Army::MOST_POINTS), ..army.clone() }).ok()?.objections)
    }

    /// Brings an army that has so many other `faults` within its limit.
    fn trimmed(&self, army: &Army, faults: usize) -> Option<Mend> {
        let is_within = |army: &Army, most: usize| {
            let (all, others) = (self.appraise(army).ok(), self.faults_but_cost(army));
            all.zip(others).is_some_and(|(all, others)| all.objections == others && others.len() <= most)
        };
        let cuts = (0..army.units.len()).flat_map(|entry| edits::cuts(self, army, entry));
        let cost = |mend: &Mend| self.appraise(&mend.army).map(|appraisal| appraisal.cost).ok();
        cuts.filter(|mend| is_within(&mend.army, faults)).max_by_key(cost).or_else(|| {
            let mut shorter =
                std::iter::successors(Some(army.clone()), |army| Some(army.without(army.units.len().checked_sub(1)?)));
            let kept = shorter.find(|army| is_within(army, usize::MAX))?;
            let names = text::listed(army.units[kept.units.len()..].iter().map(|unit| &unit.name));
            Some(Mend { label: format!("Leave out {names}"), army: kept })
        })
    }
}
