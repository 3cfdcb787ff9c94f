//! Pacifists (P-6.4), and the Timmy whom nobody can abide (P-2.6).

use crate::model::{Field, Kind, Order, Piece, Sight, verbs};
use crate::rulesets::tome::attack::Attack;
use crate::rulesets::tome::book::TroopType;
use crate::rulesets::tome::context::Act;
use crate::rulesets::tome::deed::Objections;
use crate::rulesets::tome::profile::Profile;

const SPECIALTY: &str = "pacifism";
const CORNERED: &str = "cornered";
const REFUSAL: &str = "a pacifist fights only when wholly cornered";

pub(super) fn may_harm(profile: Profile<'_>, order: &Order) -> bool {
    !profile.has(SPECIALTY) || order.toggle(CORNERED) == Some(true)
}

fn is_creature_or_machine(piece: &Piece) -> bool {
    matches!(piece.kind, Kind::Figure | Kind::Vehicle | Kind::Flyer)
}

/// Whoever would do the harm of a shove or a ram.
fn aggressor(act: Act<'_>) -> Option<&Piece> {
    let is_violent =
        matches!(act.order.verb.as_str(), "shove" | "ram") && act.subject().is_some_and(is_creature_or_machine);
    is_violent.then(|| act.driver(act.actor).unwrap_or(act.actor))
}

pub(super) fn check(act: Act<'_>, found: &mut Objections) {
    found.when(aggressor(act).is_some_and(|it| !may_harm(act.profile(it), act.order)), "P-6.4", || REFUSAL);
}

pub(super) fn check_attack(attack: &Attack<'_>, found: &mut Objections) {
    let Act { view, actor, order } = attack.act;
    let Some(gunner) = attack.gunner else { return };
    let is_harmful = attack.is_blast() || attack.victim.is_some_and(is_creature_or_machine);
    found.when(is_harmful && !may_harm(view.profile(gunner), order), "P-6.4", || REFUSAL);
    let is_timmy = |piece: &Piece| view.profile(piece).counts_as(TroopType::Timmy);
    if view.tome.is_on("timmies") && !is_timmy(gunner) && !attack.victim.is_some_and(is_timmy) {
        // The technik who leads them joins in only once others attack.
        let is_led =
            |timmy: &Piece| view.profile(gunner).has(super::technik::SPECIALTY) && view.are_allies(gunner, timmy);
        let mut seen = view.troopers().filter(|it| is_timmy(it) && it.placement.is_some() && !is_led(it));
        if let Some(timmy) = seen.find(|timmy| Sight::between(view.game, actor, timmy) != Sight::Blocked) {
            found.add("P-2.6", format!("must attack {} first", timmy.id));
        }
    }
}

/// Asks whether a pacifist is cornered, wherever the order would have one fight.
pub(super) fn question(act: Act<'_>) -> Option<Field> {
    let attack = act.tome.attack(act.game, act.order);
    let fighters = attack.iter().flat_map(|attack| [attack.gunner, attack.victim.filter(|_| attack.is_exchange())]);
    let left = if act.order.verb == verbs::MOVE { act.view.locked_with(act.actor) } else { Vec::new() };
    let is_asked = fighters.flatten().chain(aggressor(act)).chain(left).any(|piece| act.profile(piece).has(SPECIALTY));
    is_asked.then(|| Field::toggle(CORNERED, "The pacifist is cornered", act.order.toggle(CORNERED) == Some(true)))
}
