//! Pacifists (P-6.4), and the Timmy whom nobody can abide (P-2.6).

use crate::kit::Objections;
use crate::kit::Sight;
use crate::model::{Field, Kind, Objection, Order, Piece, verbs};
use crate::rulesets::tome::attack::Attack;
use crate::rulesets::tome::context::{OrderContext, ReadContext};
use crate::rulesets::tome::option_key;
use crate::rulesets::tome::profile::Profile;
use crate::rulesets::tome::stats::TroopType;
use crate::rulesets::tome::verb::Verb;

const SPECIALTY: &str = "pacifism";
const REFUSAL: &str = "a pacifist fights only when wholly cornered";

pub(super) fn may_harm(profile: Profile<'_>, order: &Order) -> bool {
    !profile.has(SPECIALTY) || order.toggle(option_key::CORNERED) == Some(true)
}

fn is_creature_or_machine(piece: &Piece) -> bool {
    matches!(piece.kind, Kind::Figure | Kind::Vehicle | Kind::Flyer)
}

/// Whoever would do the harm of a shove or a ram.
fn aggressor(act: OrderContext<'_>) -> Option<&Piece> {
    let is_violent = matches!(act.verb, Verb::Shove | Verb::Ram) && act.subject().is_some_and(is_creature_or_machine);
    is_violent.then(|| act.driver(act.actor).unwrap_or(act.actor))
}

pub(super) fn check(act: OrderContext<'_>, found: &mut Objections) {
    found.when(aggressor(act).is_some_and(|it| !may_harm(act.profile(it), act.order)), "P-6.4", || REFUSAL);
}

pub(super) fn check_attack(attack: &Attack<'_>, found: &mut Objections) {
    let OrderContext { view, actor, order, .. } = attack.act;
    let Some(gunner) = attack.gunner else { return };
    let is_harmful = attack.is_blast() || attack.victim.is_some_and(is_creature_or_machine);
    found.when(is_harmful && !may_harm(view.profile(gunner), order), "P-6.4", || REFUSAL);
    if !attack.victim.is_some_and(|victim| is_timmy(view, victim)) {
        let timmy = timmies_seen(view, actor, gunner).next();
        found.extend(timmy.map(|timmy| Objection::new("P-2.6", format!("must attack {} first", timmy.id))));
    }
}

fn is_timmy(view: ReadContext<'_>, piece: &Piece) -> bool {
    view.profile(piece).counts_as(TroopType::Timmy)
}

/// The Timmies that the `gunner` of a piece must attack. The technik who leads them joins in only once others do.
fn timmies_seen<'a>(view: ReadContext<'a>, piece: &'a Piece, gunner: &'a Piece) -> impl Iterator<Item = &'a Piece> {
    let is_bound = view.rules.is_on("timmies") && !is_timmy(view, gunner);
    let is_led =
        move |timmy: &Piece| view.profile(gunner).has(super::technik::SPECIALTY) && view.are_allies(gunner, timmy);
    let timmies = is_bound.then(|| view.troopers()).into_iter().flatten();
    let timmies = timmies.filter(move |it| is_timmy(view, it) && it.placement.is_some() && !is_led(it));
    timmies.filter(move |timmy| view.space().sight_between(piece, timmy) != Sight::Blocked)
}

/// P-2.6: whoever could attack a Timmy must.
pub(super) fn duties(view: ReadContext<'_>, found: &mut Objections) {
    let own = view.living().filter(|piece| piece.side == view.game.turn().side && !view.profile(piece).unit.civilian);
    for piece in own {
        let can_attack = |timmy: &&Piece| view.can_attack(&Order::new(verbs::ATTACK).by(piece.id).at(timmy.id));
        if let Some(timmy) = timmies_seen(view, piece, view.driver(piece).unwrap_or(piece)).find(can_attack) {
            found.add("P-2.6", format!("{} must first attack {}", piece.id, timmy.id));
        }
    }
}

/// Asks whether a pacifist is cornered, wherever the order would have one fight.
pub(super) fn question(act: OrderContext<'_>) -> Option<Field> {
    let attack = act.rules.attack(act.game, act.order);
    let fighters =
        attack.iter().flat_map(|attack| [attack.gunner, if attack.is_exchange() { attack.victim } else { None }]);
    let left = if act.verb == Verb::Move { act.view.locked_with(act.actor) } else { Vec::new() };
    let is_asked = fighters.flatten().chain(aggressor(act)).chain(left).any(|piece| act.profile(piece).has(SPECIALTY));
    is_asked.then(|| {
        Field::toggle(
            option_key::CORNERED,
            "The pacifist is cornered",
            act.order.toggle(option_key::CORNERED) == Some(true),
        )
    })
}
