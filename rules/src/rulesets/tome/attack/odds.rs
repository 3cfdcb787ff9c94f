//! The odds of an attack as it stands on the table, and of several at one trooper.

use super::{Attack, Mode, whole_inches};
use crate::model::{Chance, Effect, Odds, Piece};
use crate::rulesets::tome::blast::{Aftermath, Blast};
use crate::rulesets::tome::harm::{Cause, Hit};
use crate::rulesets::tome::melee;
use crate::rulesets::tome::odds::{OddsInputs, Stray, Stroke, flights};
use crate::rulesets::tome::rolls::{HitResult, TargetClass};
use crate::rulesets::tome::stats::Class;

/// The exact odds of a longer run of shots at one man would take too long, and differ by little.
const LONGEST_RUN: usize = 12;

impl Attack<'_> {
    pub(in crate::rulesets::tome) fn odds_inputs(&self) -> OddsInputs {
        let stray = match self.mode {
            Mode::Lob => Stray::Lob,
            _ if self.can_fumble() => {
                let thrown = if self.mode == Mode::Throw { self.limit.map(whole_inches) } else { None };
                Stray::Explodes { distance: whole_inches(self.span.length.value).min(100), thrown }
            }
            _ => Stray::Harmless,
        };
        let (mut damage, mut is_prompt) = (self.hit.damage, !self.is(Class::TimeBomb) || self.mode != Mode::Strike);
        if let (Mode::Bomb, Some(victim)) = (self.mode, self.victim) {
            let off = self.act.span(victim, self.span.to.into()).map(|span| span.length.value);
            let left = off.and_then(|off| self.act.rules.blast_at(damage.dice, off));
            damage = left.unwrap_or_default().into();
            is_prompt = left.is_some();
        }
        OddsInputs { aiming: self.aiming(), stray, is_prompt, damage, defence: self.defence() }
    }

    pub(super) fn odds(&self) -> Odds {
        let (view, inputs) = (self.act.view, self.odds_inputs());
        let mut odds = view.rules.odds(&inputs);
        match (self.victim, self.feature, self.explosive()) {
            (Some(victim), Some(_), Some(explosive)) => {
                let blast = Hit::new(explosive.damage, Cause::Blast, victim.at(), None);
                odds.kill = odds.kill * view.rules.lethality(blast.damage, view.defence(victim, &blast));
            }
            (Some(victim), ..) if !victim.is_alive() => odds.kill = Chance::never(),
            _ if inputs.defence.class == TargetClass::Trooper && self.is_exchange() => {
                [odds.risk, odds.kill] = melee::melee_kill_odds(self);
            }
            (Some(victim), None, _) if self.may_land_behind_a_wall() => odds.kill = self.kill_by_any_landing(victim),
            _ => {}
        }
        if self.mode == Mode::Strike && self.is(Class::TimeBomb) {
            odds.effect = Some(Effect::Harm(odds.hit.clone(), "to stick"));
        }
        odds
    }

    fn may_land_behind_a_wall(&self) -> bool {
        let is_in_range = || self.limit.is_some_and(|limit| self.span.is_within(limit));
        let radius = || Blast::new(self.span.to, self.hit.damage.dice, None).radius(self.act.rules);
        let is_walled = || self.act.space().solids.near(self.span.to, radius()).any(|solid| solid.is_opaque());
        self.mode == Mode::Throw && self.can_fumble() && is_in_range() && is_walled()
    }

    /// Follows a grenade to each place where it can go off. A miss lands where the defender is first offered.
    fn kill_by_any_landing(&self, victim: &Piece) -> Chance {
        let kill = |(result, chance): (HitResult, Chance)| {
            let blast = match result {
                HitResult::Miss { all_ones: true, .. } => self.fumbled(),
                _ => self.blast(self.usual_landing(result), result == HitResult::Hit),
            };
            blast.map(|blast| chance * blast.lethality(self.act.view, victim, Aftermath::of(self.act.order)))
        };
        flights(self.aiming()).0.into_iter().filter_map(kill).fold(Chance::never(), |sum, chance| sum + chance)
    }
}

/// The chance that plain shots kill a trooper whose shield they may break, or whose damage adds up.
pub(in crate::rulesets::tome) fn volley_kill(shots: &[Attack<'_>]) -> Option<Chance> {
    let (first, is_plain) =
        (shots.first()?, |shot: &Attack<'_>| shot.mode == Mode::Shot && !shot.is_blast() && shot.feature.is_none());
    let defence = first.defence();
    let wears = defence.class == TargetClass::Trooper && (defence.soaked.is_some() || defence.shields != [0; 2]);
    let are_alike = shots.iter().all(|shot| is_plain(shot) && shot.defence() == defence);
    (wears && are_alike && shots.len() <= LONGEST_RUN).then(|| {
        let stroke = |shot: &Attack<'_>| Stroke { is_counter: false, aiming: shot.aiming(), damage: shot.hit.damage };
        let [_, kill] = first.act.rules.melee_kill_odds(&shots.iter().map(stroke).collect::<Vec<_>>(), [defence; 2]);
        kill
    })
}
