//! Ninjas: stealth, blows from behind, and their scorn for guns (P-11.2 to P-11.6).

use tabletop::{Degrees, Inches};

use super::scout;
use crate::kit::Objections;
use crate::kit::Sight;
use crate::model::{Field, Guide, Kind, Piece, PieceInfo, Role, Shape, Tone};
use crate::rulesets::tome::attack::{Attack, Mode};
use crate::rulesets::tome::context::{OrderContext, ReadContext, bearing, heading};
use crate::rulesets::tome::display::badge;
use crate::rulesets::tome::marks::ATTACKED;
use crate::rulesets::tome::option_key;
use crate::rulesets::tome::verb::Verb;

const SPECIALTY: &str = "stealth";

/// P-11.3: how far to either side of his heading a trooper notices a ninja.
const FIELD_OF_VIEW: Degrees = Degrees(45.0);
/// P-11.6: how far from a trooper's heading his back begins.
const BACK: Degrees = Degrees(135.0);

fn has_stealth(view: ReadContext<'_>, piece: &Piece) -> bool {
    piece.kind == Kind::Figure && view.profile(piece).has(SPECIALTY)
}

fn is_hidden(view: ReadContext<'_>, looker: &Piece, ninja: &Piece, said: Option<bool>) -> bool {
    said.unwrap_or_else(|| view.space().sight_between(looker, ninja) != Sight::Clear)
}

/// P-11.3 to P-11.5: whether `looker` can pick `target` out. A building has eyes on every side.
pub(super) fn detects(view: ReadContext<'_>, looker: &Piece, target: &Piece, hidden: Option<bool>) -> bool {
    if !has_stealth(view, target) || scout::taggers(view, target).next().is_some() {
        return true;
    }
    let is_ahead = |at| view.body(looker).kind == Kind::Building || bearing(looker, at) <= FIELD_OF_VIEW;
    let is_locked = view.locked_with(looker).iter().any(|foe| foe.id == target.id);
    is_locked || (target.at().is_some_and(is_ahead) && !is_hidden(view, looker, target, hidden))
}

/// Objects to an order at a `target` that its actor cannot pick out, and says why not.
pub(super) fn check_detection(act: OrderContext<'_>, target: &Piece, rule: &'static str, found: &mut Objections) {
    let said = act.order.toggle(option_key::HIDDEN);
    found.when(!detects(act.view, act.actor, target, said), rule, || {
        if is_hidden(act.view, act.actor, target, said) {
            "undetected: a ninja in cover cannot be picked out"
        } else {
            "undetected: turn to face the ninja first"
        }
    });
}

pub(super) fn question(act: OrderContext<'_>) -> Option<Field> {
    let is_aimed = act.verb == Verb::Tag || act.rules.attack(act.game, act.order).is_some();
    let ninja = act.subject().filter(|target| is_aimed && has_stealth(act.view, target))?;
    let is_hidden = is_hidden(act.view, act.actor, ninja, act.order.toggle(option_key::HIDDEN));
    Some(
        Field::toggle(option_key::HIDDEN, "A third of him is hidden", is_hidden)
            .help("If so, he cannot be detected (Professionals 7.2.10)."),
    )
}

/// P-11.6: a silent first attack on an unwary trooper's back hits with no roll, for 2 more damage.
pub(super) fn adjust(attack: &mut Attack<'_>) {
    let OrderContext { view, actor, .. } = attack.act;
    let is_silent = attack.mode == Mode::Strike || (attack.mode == Mode::Throw && !attack.is_blast());
    let is_first = is_silent && attack.is_opening() && has_stealth(view, actor) && !actor.marks.get(&ATTACKED);
    let Some(victim) = attack.victim.filter(|victim| is_first && victim.kind == Kind::Figure) else { return };
    let is_wary = has_stealth(view, victim) || view.locked_with(victim).iter().any(|foe| foe.id == actor.id);
    if !is_wary && actor.at().is_some_and(|at| bearing(victim, at) >= BACK) {
        attack.sure = true;
        attack.hit.damage.dice = attack.hit.damage.dice + if attack.is_blast() { 0 } else { 2 };
    }
}

pub(super) fn check_attack(attack: &Attack<'_>, found: &mut Objections) {
    let OrderContext { view, actor, .. } = attack.act;
    let is_barred = actor.kind != Kind::Figure || attack.mode == Mode::Shot;
    let scorns_guns = attack.gunner.is_some_and(|gunner| view.profile(gunner).has("no-ranged-weapons"));
    found.when(is_barred && scorns_guns, "P-11.2", || "uses no ranged weapon but thrown ones");
    if let Some(victim) = attack.victim.filter(|_| attack.mode != Mode::Bomb) {
        check_detection(attack.act, victim, "P-11.4", found);
    }
}

fn field_of_view(looker: &Piece, radius: Inches, role: Role, label: &str) -> Option<Guide> {
    let shape = Shape::Sector { centre: looker.at()?, radius, heading: heading(looker), half_angle: FIELD_OF_VIEW };
    Some(Guide::new(role, shape, label))
}

/// A ninja is shown each enemy's field of view, and whoever faces ninjas is shown his own.
pub(super) fn describe(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    let has_eyes = |other: &&Piece| other.aboard.is_none() && (other.kind == Kind::Figure || view.is_vehicle(other));
    let mut enemies = view.living().filter(|other| view.are_enemies(piece, other)).filter(has_eyes);
    if !has_stealth(view, piece) {
        if has_eyes(&piece) && enemies.any(|enemy| has_stealth(view, enemy)) {
            info.guides.extend(field_of_view(piece, Inches(6.0), Role::Link, "sees ninjas this way"));
        }
        return;
    }
    let mut is_seen = false;
    for enemy in enemies {
        let detects = detects(view, enemy, piece, None);
        let (role, label) = if detects { (Role::Warning, "sees him") } else { (Role::Link, "") };
        info.guides.extend(field_of_view(enemy, Inches(3.0), role, label));
        is_seen |= detects;
    }
    info.badges.extend((!is_seen && piece.placement.is_some()).then(|| badge("unseen", Tone::Good)));
}
