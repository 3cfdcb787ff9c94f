//! Why an attack may not be made.

use std::collections::BTreeMap;

use tabletop::{Degrees, Inches, Outline, Point, Reach};

use super::{Attack, AttackWith, Mode, muzzle};
use crate::kit::{Objections, Sight, targeting};
use crate::model::{Condition, Kind, Phrase, Piece, PieceId, Target, TargetView};
use crate::rulesets::tome::context::{OrderContext, ReadContext, heading, tenths};
use crate::rulesets::tome::kerpow::Row;
use crate::rulesets::tome::marks::{ATTACKED, EXTRA_SHOTS, FIRED, VENDETTA};
use crate::rulesets::tome::profile::{Arm, Cabin};
use crate::rulesets::tome::rolls::TargetClass;
use crate::rulesets::tome::stats::Class;
use crate::rulesets::tome::verb::Verb;
use crate::rulesets::tome::{base, collision, melee, option_key, time_bomb};

/// T-12.4: how far to either side a fixed weapon can fire.
pub(in crate::rulesets::tome) const HALF_ARC: Degrees = Degrees(22.5);

pub(super) fn check(act: OrderContext<'_>, found: &mut Objections) {
    match Attack::plan(act) {
        Ok(attack) => attack.check(found),
        Err(objection) => found.extend([objection]),
    }
    act.check_turn(found);
}

/// One attack at each of `targets`. Whatever must look over the whole table for the attacker's sake is asked once.
pub(in crate::rulesets::tome) fn survey(act: OrderContext<'_>, targets: &[PieceId]) -> Vec<TargetView> {
    let mut standing = Objections::default();
    act.check_turn(&mut standing);
    act.rules.edition.check(act, &mut standing);
    let (standing, mut order, mut gunners) = (standing.into_vec(), act.order.clone(), BTreeMap::new());
    let view = |&piece: &PieceId| {
        order.target = Some(piece.into());
        let plan = Attack::plan_with(OrderContext { order: &order, ..act }, |arm| {
            let search = || act.view.gunner(act.actor, arm).map(|gunner| gunner.id);
            act.game.piece((*gunners.entry(arm.map(|arm| arm.slot)).or_insert_with(search))?)
        });
        let mut found = Objections::default();
        match &plan {
            Ok(attack) => attack.check(&mut found),
            Err(objection) => found.extend([objection.clone()]),
        }
        found.extend(standing.iter().cloned());
        TargetView { piece, objections: found.into_vec(), preview: plan.ok().map(|attack| attack.preview()) }
    };
    targets.iter().map(view).collect()
}

impl Attack<'_> {
    fn check(&self, found: &mut Objections) {
        self.check_reach(found);
        self.check_target(found);
        match self.act.actor.kind {
            Kind::Figure => self.check_trooper(found),
            _ => self.check_mount(found),
        }
        match self.mode {
            Mode::Strike => melee::check(self, found),
            Mode::Charge => collision::check_charge(self, found),
            Mode::Lob => base::check_payload(self, found),
            Mode::Bomb => self.check_bombing(found),
            Mode::Throw if matches!(self.with, AttackWith::Arm(Arm { slot: None, .. })) => {
                found.add("T-6.2", "has nothing to throw");
            }
            Mode::Drop => found.when(self.limit == Some(Inches::ZERO), "T-6.5", || "not a story above the target"),
            Mode::Shot | Mode::Throw => {}
        }
        if self.mode == Mode::Strike && self.is(Class::TimeBomb) {
            time_bomb::check(self, found);
        }
        self.act.rules.edition.check_attack(self, found);
    }

    fn check_reach(&self, found: &mut Objections) {
        if let Some(limit) = self.limit.filter(|&limit| self.span.length.reach(limit) == Reach::Beyond) {
            let rule = match self.mode {
                Mode::Throw => "T-6.1",
                Mode::Drop => "T-6.5",
                Mode::Strike => "T-7.1",
                Mode::Charge => "T-3.10",
                Mode::Shot | Mode::Lob | Mode::Bomb => "T-5.2",
            };
            found.add(rule, format!("{} too far", (self.span.length.value - limit).max(Inches(0.1))));
        }
        let is_unseen = self.sight == Sight::Blocked && self.mode != Mode::Lob && !self.is_lobbed_blind();
        found.when(is_unseen, "T-5.3", || "out of sight");
        let is_flat = self.arm().is_none_or(|arm| !arm.weapon.lobbed);
        found.when(self.act.verb == Verb::Lob && is_flat, "T-6.6", || "that cannot be lobbed");
        let is_in_reach = self.limit.is_some_and(|limit| self.span.length.reach(limit) != Reach::Beyond);
        if matches!(self.mode, Mode::Strike | Mode::Charge)
            && is_in_reach
            && let Some(wall) = self.act.barrier(self.act.actor, self.target)
        {
            found.add("T-7.1", format!("{} is in the way", targeting::name(self.act.game, wall)));
        }
    }

    fn check_target(&self, found: &mut Objections) {
        let OrderContext { view, actor, .. } = self.act;
        if let Some(typed) =
            self.act.choice(option_key::FEATURE).filter(|typed| self.feature.is_none() && *typed != base::WHOLE)
        {
            let known = base::features(view, self.target).into_iter().map(|choice| choice.key);
            found.add("T-16.10", Phrase::literal(&format!("it has no {typed}; {}", text::suggestion(&typed, known))));
        }
        let Some(victim) = self.victim else { return };
        found.when(victim.id == actor.id || actor.aboard == Some(victim.id), "T-5.1", || "that is no target");
        found.when(!victim.is_alive() && !self.is_blast(), "T-5.1", || format!("{} is dead", victim.id));
        let is_proof =
            victim.kind == Kind::Object && !self.is_blast() && self.defence().class == TargetClass::Indestructible;
        found.when(is_proof, "T-1.3", || "nothing can harm that");
        if let Some(shell) = view.enclosure(victim).filter(|shell| actor.aboard != Some(shell.id)) {
            found.add("T-5.12", format!("enclosed in {}", shell.id));
        }
    }

    fn may_shoot_again(&self) -> bool {
        self.gunner.is_some_and(|gunner| gunner.marks.get(&EXTRA_SHOTS) > 0)
    }

    fn check_trooper(&self, found: &mut Objections) {
        let OrderContext { view, actor, .. } = self.act;
        self.act.check_able(actor, found);
        found.when(self.is_second_shot() && !self.may_shoot_again(), "T-5.1", || "has attacked already");
        let is_locked = self.mode != Mode::Strike && !view.locked_with(actor).is_empty();
        found.when(is_locked, "T-5.12", || "locked in close combat");
        if let Some(shell) =
            view.enclosure(actor).filter(|shell| self.victim.is_none_or(|it| it.aboard != Some(shell.id)))
        {
            let can_shoot = self.mode != Mode::Strike && view.profile(shell).cabin() == Cabin::Windows;
            found.when(!can_shoot, "T-13.10", || format!("shut inside {}", shell.id));
        }
        let is_unmounted = self.arm().is_some_and(|arm| arm.weapon.family.is_heavy() && !arm.waist_mounted);
        found.when(is_unmounted && self.mode != Mode::Throw, "T-4.6", || "it needs a waist mount");
    }

    fn check_mount(&self, found: &mut Objections) {
        let OrderContext { view, actor, .. } = self.act;
        let is_base = actor.kind == Kind::Building;
        found.when(actor.kind == Kind::Object, "T-3.1", || "somebody must pick it up first");
        found.when(self.is_second_shot() && !self.may_shoot_again(), "T-12.1", || "it has fired already");
        found.when(actor.condition == Condition::Down, "T-14.2", || format!("{} is overturned", actor.id));
        found.when(view.is_under(actor, Row::Lost), "T-14.2", || "lost for the turn");
        found.when(view.is_under(actor, Row::PitStop), "T-14.2", || "making a pit stop");
        let bears = self.arm().is_none_or(|arm| bears(view, actor, arm, self.target));
        found.when(!bears && matches!(self.mode, Mode::Shot | Mode::Lob), "T-12.4", || "outside its arc");
        let foe = actor.marks.get(&VENDETTA).and_then(|foe| view.game.piece(foe));
        let is_at_foe =
            foe.zip(self.victim).is_some_and(|(foe, victim)| foe.id == victim.id || foe.aboard == Some(victim.id));
        if let Some(foe) = self.arm().filter(|_| !is_at_foe).and_then(|arm| view.sworn_target(actor, arm)) {
            found.add("T-14.2", format!("it has sworn to destroy {}", foe.id));
        }
        match self.gunner {
            None if is_base => found.add("T-16.9", "no free trooper mans it"),
            None => found.add("T-7.9", "it has no driver or gunner"),
            Some(gunner) => {
                self.act.check_able(gunner, found);
                let is_spent = gunner.marks.get(&ATTACKED) && actor.marks.get(&FIRED).is_empty();
                found.when(is_spent && !self.may_shoot_again(), "T-5.1", || format!("{} has attacked", gunner.id));
            }
        }
    }

    fn check_bombing(&self, found: &mut Objections) {
        let OrderContext { view, actor, .. } = self.act;
        found.when(!view.is_airborne(actor), "T-12.6", || "only an airborne flyer drops bombs");
        self.act.check_movement_phase(found);
        let off = match self.victim {
            Some(victim) => view.span(victim, self.span.to.into()).map(|span| span.length.value),
            None => targeting::point(view.game, self.target, self.span.to).map(|at| at.plan_distance(self.span.to)),
        };
        if let Some(off) = off.filter(|&off| view.rules.blast_at(self.hit.damage.dice, off).is_none()) {
            found.add("T-12.6", format!("{off} off the flyer's path"));
        }
    }
}

/// T-12.4, T-12.5: whether some point of the target is in a mounted weapon's arc.
pub(super) fn bears(view: ReadContext<'_>, mount: &Piece, arm: Arm<'_>, target: Target) -> bool {
    if mount.kind == Kind::Figure || arm.turret {
        return true;
    }
    let Some(from) = muzzle(mount, arm).or(mount.at()) else {
        return true;
    };
    let direction = heading(mount) + arm.facing();
    let is_in_arc = |point: Point| {
        from.plan_distance(point) == Inches::ZERO || tenths(from.heading_to(point).away_from(direction)) <= HALF_ARC
    };
    let is_covered = |outline: &Outline| {
        let far = from.stepped(direction, from.plan_distance(outline.centre()) * 2.0 + Inches(1000.0));
        outline.0.iter().copied().any(is_in_arc) || outline.meets(from, far)
    };
    match target {
        Target::Spot(spot) => is_in_arc(spot),
        Target::Terrain(id) => view.game.terrain().get(&id).is_some_and(|terrain| is_covered(&terrain.outline)),
        Target::Piece(id) => view.game.piece(id).is_some_and(|piece| match piece.outline() {
            Some(outline) => is_covered(&outline),
            None => piece.at().is_some_and(is_in_arc),
        }),
    }
}
