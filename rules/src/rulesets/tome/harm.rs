//! One hit on one thing: its armor, its shields, and what becomes of it.

use std::collections::BTreeSet;

use tabletop::{Degrees, Point};

use super::blast::{Aftermath, Blast};
use super::context::{ReadContext, WriteContext, bearing};
use super::marks::BATTERED;
use super::profile::Arm;
use super::rolls;
use super::rolls::{Damage, DamageRoll, Defence, TargetClass};
use super::stats::{Build, Fit};
use crate::kit::Pausable;
use crate::model::{Dice, Event, Kind, Piece, PieceId, Verdict};

/// How a hit arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Shot,
    /// A strike or a thrown weapon, which can be parried.
    Close,
    Blast,
    Impact,
    /// A head-on collision, which finishes a vehicle outright (T-15.7).
    HeadOn,
}

/// One hit.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) damage: Damage,
    pub(super) cause: Cause,
    /// Where it comes from; none for a fall, against which no shield helps.
    pub(super) from: Option<Point>,
    pub(super) by: Option<PieceId>,
    /// What is added to the victim's armor.
    pub(super) shift: i32,
}

impl Hit {
    pub(super) fn new(damage: impl Into<Damage>, cause: Cause, from: Option<Point>, by: Option<PieceId>) -> Self {
        Self { damage: damage.into(), cause, from, by, shift: 0 }
    }
}

impl<'a> ReadContext<'a> {
    /// T-4.3: the shields that face a hit, as their places among the holder's items, bonuses and brittleness.
    fn shields(self, holder: &'a Piece, hit: &Hit) -> impl Iterator<Item = (usize, Dice, bool)> + use<'a> {
        let from = hit.from;
        holder.design.items.iter().enumerate().filter_map(move |(slot, item)| {
            let gear = self.rules.book.gear.get(&item.key).filter(|gear| gear.fit == Fit::Shield)?;
            let counts = holder.kind == Kind::Figure && bearing(holder, from?) <= Degrees(90.0);
            counts.then_some((slot, gear.armor, gear.breaks && gear.armor.count() == 0))
        })
    }

    pub(super) fn defence(self, victim: &'a Piece, hit: &Hit) -> Defence {
        if let Some(explosive) = self.loose_explosive(victim) {
            return explosive_defence(&explosive);
        }
        let profile = self.profile(victim);
        let class = match profile.build() {
            _ if profile.unit.indestructible => TargetClass::Indestructible,
            Build::Troop | Build::Emplacement | Build::Object => TargetClass::Trooper,
            Build::Building | Build::Wall => TargetClass::Structure,
            Build::Ground | Build::Flyer | Build::Hover => TargetClass::Vehicle { airborne: self.is_airborne(victim) },
        };
        let parry = if hit.cause == Cause::Close { profile.unit.close_armor } else { None };
        let armor = parry.unwrap_or_else(|| profile.base_armor()) + profile.worn_armor() + hit.shift;
        let mut defence = Defence { armor, class, ..Defence::default() };
        for (_, bonus, is_brittle) in self.shields(victim, hit) {
            match defence.shields.iter_mut().find(|free| is_brittle && **free == 0) {
                Some(free) => *free = bonus.constant(),
                None => defence.armor = defence.armor + bonus,
            }
        }
        if self.rules.is_on("cumulative-damage") {
            let battered = victim.marks.get(&BATTERED);
            defence.armor = battered.map_or(defence.armor, |(kept, _)| Dice::fixed(kept + hit.shift));
            defence.soaked = Some(battered.map_or(0, |(_, soaked)| soaked));
        }
        defence
    }

    /// The explosive that a loose piece is.
    pub(super) fn loose_explosive(self, piece: &'a Piece) -> Option<Arm<'a>> {
        let mut arms = (piece.kind == Kind::Object).then(|| self.profile(piece).arms())?;
        arms.find(|arm| arm.weapon.family.explodes())
    }
}

/// T-5.11: an explosive has a d6 of armor for each Mk.
pub(super) fn explosive_defence(explosive: &Arm<'_>) -> Defence {
    Defence { armor: Dice::new(explosive.mark().min(20), 6), class: TargetClass::Trooper, ..Defence::default() }
}

impl WriteContext<'_, '_> {
    /// Rolls a hit's damage and tests a piece against it. Says whether its armor was beaten.
    pub(super) fn harm(&mut self, victim: PieceId, hit: &Hit) -> Pausable<bool> {
        let Some(piece) = self.game.piece(victim).filter(|piece| piece.is_alive()) else { return Ok(false) };
        let defence = self.view().defence(piece, hit);
        let force = match defence.class {
            TargetClass::Indestructible => DamageRoll::default(),
            _ => rolls::damage(self.roller(), hit.damage, hit.by, Some((victim, defence)))?,
        };
        self.withstand(victim, force, hit)
    }

    /// Tests a piece against damage that is already rolled. Says whether its armor was beaten.
    pub(super) fn withstand(&mut self, victim: PieceId, force: DamageRoll, hit: &Hit) -> Pausable<bool> {
        let Some(piece) = self.game.piece(victim).filter(|piece| piece.is_alive()).cloned() else { return Ok(false) };
        let defence = self.view().defence(&piece, hit);
        let test = rolls::test(self.roller(), force, defence, Some(victim))?;
        if test.after != defence
            && let Some(soaked) = test.after.soaked
        {
            self.mark(victim, &BATTERED, Some((test.after.armor.constant() - hit.shift, soaked)));
        }
        self.break_shields(&piece, force, hit);
        let Some(margin) = test.margin else {
            self.outcome(Some(victim), Verdict::Unharmed, if force.feeble { "All ones" } else { "Unharmed" });
            if Aftermath::of(self.order).knockback && matches!(hit.cause, Cause::Shot | Cause::Close | Cause::Blast) {
                self.knock_back(victim, hit)?;
            }
            return Ok(false);
        };
        match defence.class {
            TargetClass::Vehicle { .. } if hit.cause == Cause::HeadOn => self.kill(victim, hit.by),
            TargetClass::Vehicle { .. } => self.ker_pow(victim, margin, hit.by)?,
            TargetClass::Structure => self.breach_building(&piece, hit)?,
            TargetClass::Trooper | TargetClass::Indestructible => self.destroy(&piece, hit.by),
        }
        Ok(true)
    }

    /// Kills a piece; a loose explosive goes off instead.
    pub(super) fn destroy(&mut self, piece: &Piece, by: Option<PieceId>) {
        let Some(damage) = self.view().loose_explosive(piece).map(|explosive| explosive.damage) else {
            return self.kill(piece.id, by);
        };
        self.say(format!("{} goes off.", piece.id));
        self.kill(piece.id, by);
        let blast = Blast::of(self.view(), piece, damage, by);
        self.pending.extend(blast);
    }

    fn break_shields(&mut self, holder: &Piece, force: DamageRoll, hit: &Hit) {
        let shields = self.view().shields(holder, hit);
        let broken = shields.filter(|&(_, bonus, is_brittle)| is_brittle && Defence::breaks(bonus.constant(), force));
        for slot in broken.map(|(slot, ..)| slot).collect::<Vec<_>>().into_iter().rev() {
            if let Some(shield) = self.take_item(holder.id, slot) {
                let name = self.rules.book.item_name(&shield.key);
                self.say(format!("{}'s {name} shatters.", holder.id));
            }
        }
    }

    /// Tests an explosive that a piece carries, and sets it off if it is beaten (T-5.11).
    pub(super) fn harm_explosive(&mut self, bearer: PieceId, slot: usize, hit: &Hit) -> Pausable {
        let piece = self.piece(bearer)?;
        let Some(explosive) = self.rules.profile(&piece).arms().find(|arm| arm.slot == Some(slot)) else {
            return Ok(());
        };
        let force = rolls::damage(self.roller(), hit.damage, hit.by, None)?;
        if rolls::test(self.roller(), force, explosive_defence(&explosive), Some(bearer))?.margin.is_some() {
            self.say(format!("{bearer}'s {} goes off.", explosive.weapon.name));
            self.take_item(bearer, slot);
            let blast = Blast::of(self.view(), &piece, explosive.damage, hit.by);
            self.pending.extend(blast);
        }
        Ok(())
    }

    /// Clears away loose explosives that have gone off, which leave no body.
    pub(super) fn sweep_up(&mut self) {
        let view = self.view();
        let spent = self.newly_dead().filter(|piece| view.loose_explosive(piece).is_some());
        for piece in spent.map(|piece| piece.id).collect::<BTreeSet<_>>() {
            self.emit(Event::Removed { piece });
        }
    }
}
