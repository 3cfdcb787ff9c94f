//! Which weapon an order means, and how that is delivered.

use tabletop::Inches;

use super::{AttackWith, Mode, check};
use crate::model::{Kind, Objection, Phrase, Target};
use crate::rulesets::tome::context::{OrderContext, Span};
use crate::rulesets::tome::marks::FIRED;
use crate::rulesets::tome::profile::Arm;
use crate::rulesets::tome::stats::Class;
use crate::rulesets::tome::verb::Verb;

/// The weapon that an order names, or else the actor's fittest.
pub(super) fn weapon<'a>(act: OrderContext<'a>, span: Span) -> Result<AttackWith<'a>, Objection> {
    let (actor, order, profile) = (act.actor, act.order, act.own());
    let handles_loads = act.verb == Verb::DropOn || (act.verb == Verb::Throw && order.item.is_none());
    if let Some(load) = handles_loads.then(|| act.view.load(actor)).flatten() {
        return Ok(AttackWith::Load(load));
    }
    if act.verb == Verb::DropOn {
        return Err(Objection::new("T-6.5", format!("{} carries nothing to drop", actor.id)));
    }
    let is_named = |arm: &Arm<'_>| order.item.as_ref().is_none_or(|item| item == arm.key);
    let fist = if actor.kind == Kind::Figure { profile.book.plain_arm("fist") } else { None };
    let mut arms = profile.arms().chain(fist).filter(is_named).peekable();
    let Some(first) = arms.next() else {
        let slot = actor.design.items.iter().position(|item| Some(&item.key) == order.item.as_ref());
        let thing = order.item.as_ref().map_or_else(|| "weapon".to_owned(), |item| profile.book.item_name(item));
        let lack = || Objection::new("T-3.1", format!("{} has no {} to attack with", actor.id, Phrase::escape(&thing)));
        return match slot {
            Some(slot) if act.verb == Verb::Throw => Ok(AttackWith::Gear(slot)),
            _ => Err(lack()),
        };
    };
    if arms.peek().is_none() {
        return Ok(AttackWith::Arm(first));
    }
    let fittest = std::iter::once(first).chain(arms).min_by_key(|arm| unfitness(act, *arm, span));
    Ok(AttackWith::Arm(fittest.unwrap_or(first)))
}

/// Ranks a weapon for an order that leaves the choice open; the lowest is taken.
fn unfitness(act: OrderContext<'_>, arm: Arm<'_>, span: Span) -> [bool; 5] {
    let OrderContext { view, actor, order, .. } = act;
    let is_touching = order.target.is_some_and(|target| span.is_within(view.reach(actor, target)));
    let is_locked = is_touching && !view.locked_with(actor).is_empty();
    let is_unsuited = match act.verb {
        Verb::Throw => !arm.weapon.thrown,
        Verb::Lob => !arm.weapon.lobbed,
        Verb::Charge => arm.weapon.breaks_over.is_none(),
        Verb::Strike => !arm.is(Class::Close),
        Verb::Stick => !arm.is(Class::TimeBomb),
        Verb::Bomb => !arm.is(Class::Bomb),
        _ if is_touching && (arm.is(Class::Close) || arm.is(Class::TimeBomb)) => false,
        _ => is_locked || !(arm.weapon.thrown || span.is_within(arm.range)),
    };
    let is_spent = arm.slot.is_some_and(|slot| actor.marks.get(&FIRED).contains(&slot));
    let is_off_arc = order.target.is_some_and(|target| !check::bears(view, actor, arm, target));
    [is_unsuited, is_spent, is_off_arc, arm.slot.is_none(), arm.weapon.family.explodes() != (act.verb == Verb::Lob)]
}

pub(super) fn mode(act: OrderContext<'_>, with: AttackWith<'_>, target: Target, span: Span) -> Mode {
    let arm = match (act.verb, with) {
        (Verb::DropOn, _) => return Mode::Drop,
        (Verb::Charge, AttackWith::Arm(_)) => return Mode::Charge,
        (Verb::Strike, AttackWith::Arm(arm)) if arm.is(Class::Close) => return Mode::Strike,
        (Verb::Throw, _) | (_, AttackWith::Gear(_) | AttackWith::Load(_)) => return Mode::Throw,
        (_, AttackWith::Arm(arm)) => arm,
    };
    match arm.weapon.family {
        Class::Gun | Class::Missile | Class::Laser | Class::Ballistic => Mode::Shot,
        Class::Grenade => Mode::Throw,
        Class::Bomb => Mode::Bomb,
        Class::MassDriver => Mode::Lob,
        Class::Lance => Mode::Charge,
        Class::Close if span.is_within(act.reach(act.actor, target)) => Mode::Strike,
        Class::Close if arm.range > Inches::ZERO => Mode::Shot,
        Class::Close if arm.weapon.thrown && act.actor.kind == Kind::Figure => Mode::Throw,
        Class::Close | Class::TimeBomb => Mode::Strike,
    }
}
