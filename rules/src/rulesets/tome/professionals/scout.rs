//! Scouts and their tags (P-5.1 to P-5.4).

use tabletop::Inches;

use super::marks::{TAG, TAGGED_BY};
use super::{link, medik, ninja, require};
use crate::kit::Sight;
use crate::kit::{Objections, Pausable, offer_if, titled};
use crate::model::{
    Aim, Card, Dice, Guide, Kind, Piece, PieceInfo, Read, Recruit, Role, Status, Tone, Verdict, options, parts,
};
use crate::rulesets::tome::attack::Attack;
use crate::rulesets::tome::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use crate::rulesets::tome::display::badge;
use crate::rulesets::tome::inspect::about;
use crate::rulesets::tome::profile::{Arm, Profile};
use crate::rulesets::tome::stats::Class;
use crate::rulesets::tome::verb::Verb;
use crate::rulesets::tome::{option_key, timing};

pub(super) const SPECIALTY: &str = "targeting";
/// The one switch that is on unless players turn it off.
pub(super) const FROM_ANYWHERE: &str = "tag-ignores-range";
const LIGHT_ARMS: &str = "light-arms";
const TAGGING_RANGE: Inches = Inches(10.0);

pub(super) const ORDERS: &[OrderKind] =
    &[OrderKind::for_piece(Verb::Tag, "A scout tags an enemy for his allies' fire.")
        .parts(parts::AT_PIECE)
        .options(&[options::SIGHT, option_key::HIDDEN])
        .timing(timing::own_turn)
        .offer(|view, piece, order| {
            offer_if(view.profile(piece).has(SPECIALTY) && !has_tagged(view, piece), "Tag", order, Aim::Enemy)
        })
        .check(check)
        .card(|act| Card {
            fields: vec![act.space().sight(act.order).field()],
            ..titled(format!("{} tags {}", act.actor.id, act.target_name()))
        })
        .perform(tag)];

fn has_tagged(view: ReadContext<'_>, scout: &Piece) -> bool {
    scout.marks.get(&TAG).is_some_and(|(_, round)| round == view.game.turn().round)
}

/// P-5.2: the scouts whose tag on a piece still holds.
pub(super) fn taggers<'a>(view: ReadContext<'a>, target: &'a Piece) -> impl Iterator<Item = &'a Piece> {
    let holds = move |scout: &&'a Piece| {
        let is_awake = scout.is_alive() && medik::is_conscious(scout);
        let is_on_it = is_awake && scout.marks.get(&TAG).is_some_and(|(tagged, _)| tagged == target.id);
        let is_near = is_on_it && view.profile(scout).can_signal() && view.is_within(scout, target, TAGGING_RANGE);
        is_near && view.space().sight_between(scout, target) != Sight::Blocked
    };
    target.marks.get(&TAGGED_BY).into_iter().filter_map(move |id| view.game.piece(id)).filter(holds)
}

fn check(act: OrderContext<'_>, found: &mut Objections) {
    let OrderContext { view, actor, order, .. } = act;
    require(act, SPECIALTY, "P-5.2", found);
    found.when(has_tagged(view, actor), "P-5.2", || "has tagged this turn");
    found.when(!act.own().can_signal(), "P-5.2", || "has no CB");
    let Some(target) = act.subject().filter(|target| view.are_enemies(actor, target) && target.kind != Kind::Building)
    else {
        return found.add("P-5.2", "pick an enemy unit or vehicle");
    };
    found.when(!view.is_within(actor, target, TAGGING_RANGE), "P-5.2", || format!("over {TAGGING_RANGE} away"));
    found.when(view.space().sight(order) == Sight::Blocked, "P-5.2", || "out of sight");
    ninja::check_detection(act, target, "P-11.5", found);
}

fn tag(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (scout, target) = (act.actor.id, act.needed()?.id);
    if let Some((old, _)) = act.actor.marks.get(&TAG) {
        play.amend(old, &TAGGED_BY, |scouts| scouts.retain(|&other| other != scout));
    }
    play.mark(scout, &TAG, Some((target, act.game.turn().round)));
    play.amend(target, &TAGGED_BY, |scouts| scouts.push(scout));
    play.outcome(Some(target), Verdict::Other, "Tagged");
    Ok(())
}

/// Whether an ally's tag guides an attack.
fn is_guided(attack: &Attack<'_>) -> bool {
    let (view, shooter) = (attack.act.view, attack.gunner.unwrap_or(attack.act.actor));
    let helps = |scout: &Piece| scout.id != shooter.id && view.are_allies(scout, shooter);
    attack.mode.is_ranged() && attack.victim.is_some_and(|victim| taggers(view, victim).any(helps))
}

/// P-5.3, P-5.4: a tagged target is shot at +1d6, and has no cover from a lobbed weapon.
pub(super) fn adjust(attack: &mut Attack<'_>) {
    if !attack.add_modifier(is_guided(attack), option_key::TAGGED, "tagged", Dice::new(1, 6)) {
        return;
    }
    if attack.arm().is_some_and(|arm| arm.weapon.lobbed) {
        attack.remove_modifier(option_key::COVER);
    }
    if attack.act.rules.switches.toggle(FROM_ANYWHERE) != Some(false) {
        let far = attack.span.length.value + attack.span.length.error;
        attack.limit = attack.limit.map(|limit| limit.max(far));
    }
}

/// P-5.1: a scout's arms are pistols, and close weapons with no Move penalty.
fn is_light(arm: Arm<'_>) -> bool {
    arm.weapon.pistol || (arm.is(Class::Close) && arm.weapon.penalty == 0.0)
}

pub(super) fn check_attack(attack: &Attack<'_>, found: &mut Objections) {
    let is_scout = attack.gunner.is_some_and(|gunner| attack.act.profile(gunner).has(LIGHT_ARMS));
    found.when(
        is_scout && attack.arm().is_some_and(|arm| !is_light(arm)),
        "P-5.1",
        || "too heavy a weapon for a scout",
    );
    if attack.sight == Sight::Blocked && attack.act.order.toggle(option_key::TAGGED) != Some(false) && is_guided(attack)
    {
        found.withdraw("T-5.3");
    }
}

pub(super) fn check_loadout(unit: &Recruit, profile: Profile<'_>, found: &mut Objections) {
    if profile.has(LIGHT_ARMS) {
        found.when(!profile.arms().all(is_light), "P-5.1", || about(unit, "carries only pistols and light blades"));
        let is_armored = profile.gear().any(|(_, gear)| gear.armor != Dice::default());
        found.when(is_armored, "P-5.1", || about(unit, "wears no armor and carries no shield"));
    }
}

pub(super) fn describe(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    if view.profile(piece).has(SPECIALTY) {
        info.guides.extend(piece.at().map(|at| Guide::ring(Role::Link, at, TAGGING_RANGE, "tags within 10 in")));
    }
    info.badges.extend(taggers(view, piece).next().map(|_| badge("tagged", Tone::Bad)));
}

pub(super) fn remind(view: ReadContext<'_>, status: &mut Status) {
    for target in view.living() {
        status.guides.extend(taggers(view, target).filter_map(|scout| link(Role::Link, scout, target, "")));
    }
}
