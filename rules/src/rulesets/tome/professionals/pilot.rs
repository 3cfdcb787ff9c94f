//! Only a pilot both steers and fires (P-6.6).

use tabletop::Inches;
use text::Key;

use crate::kit::Objections;
use crate::model::Piece;
use crate::rulesets::tome::attack::Attack;
use crate::rulesets::tome::context::{OrderContext, ReadContext};
use crate::rulesets::tome::marks::{ATTACKED, FIRED, MOVED};
use crate::rulesets::tome::verb::Verb;

const LIMIT: &str = "only a pilot steers and fires, or fires two types of weapon, in one turn";

/// A vehicle's driver, unless he is a pilot.
fn amateur<'a>(view: ReadContext<'a>, vehicle: &Piece) -> Option<&'a Piece> {
    view.driver(vehicle).filter(|driver| !view.profile(driver).has("piloting"))
}

/// The types of weapon that its driver has fired this turn.
fn fired<'a>(view: ReadContext<'a>, vehicle: &'a Piece, driver: &Piece) -> Vec<&'a Key> {
    let slots = if driver.marks.get(&ATTACKED) { vehicle.marks.get(&FIRED) } else { Vec::new() };
    let has_gunners = view.passengers(vehicle).next().is_some();
    let arms = view.profile(vehicle).arms().filter(|arm| !(arm.has_gunner() && has_gunners));
    arms.filter(|arm| arm.slot.is_some_and(|slot| slots.contains(&slot))).map(|arm| arm.key).collect()
}

pub(super) fn check(act: OrderContext<'_>, found: &mut Objections) {
    let steers = matches!(act.verb, Verb::Move | Verb::Ram | Verb::Face);
    let has_fired = |driver: &Piece| !fired(act.view, act.actor, driver).is_empty();
    found.when(steers && amateur(act.view, act.actor).is_some_and(has_fired), "P-6.6", || LIMIT);
}

pub(super) fn check_attack(attack: &Attack<'_>, found: &mut Objections) {
    let OrderContext { view, actor, .. } = attack.act;
    let is_firing = |driver: &&Piece| attack.gunner.is_some_and(|gunner| gunner.id == driver.id);
    let Some((driver, arm)) = amateur(view, actor).filter(is_firing).zip(attack.arm()) else { return };
    let is_second_type = driver.marks.get(&ATTACKED) && fired(view, actor, driver).iter().any(|key| *key != arm.key);
    found.when(actor.marks.get(&MOVED) > Inches::ZERO || is_second_type, "P-6.6", || LIMIT);
}
