//! Wrecks: salvaging them, building from them and towing them away (P-7.5 to P-7.9).

use super::marks::SALVAGED;
use super::mechanik;
use super::mechanik::{SPECIALTY, Workshop};
use crate::kit::{Objections, Pausable, Roller, offer_if, titled, whole};
use crate::model::{Aim, AvailableOrder, Card, Dice, Order, Piece, Roll, Verdict, parts};
use crate::rulesets::tome::carrying::shoulder;
use crate::rulesets::tome::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use crate::rulesets::tome::debris::REBUILT_SPEED;
use crate::rulesets::tome::listings::number;
use crate::rulesets::tome::marks::{BUSY, DRAGGED};
use crate::rulesets::tome::verb::Verb;
use crate::rulesets::tome::{debris, option_key, timing};

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Salvage, "A mechanik rolls for real seconds in which to build from a wreck.")
        .parts(parts::AT_PIECE)
        .options(&[option_key::D4])
        .timing(timing::long_action)
        .offer(|view, piece, order| offer_wrecks(view, piece, &order, "Salvage"))
        .check(check_salvage)
        .card(|act| Card {
            fields: Workshop::of(act).field(act).into_iter().collect(),
            ..titled(format!("{} salvages {}", act.actor.id, act.target_name()))
        })
        .perform(salvage),
    OrderKind::for_piece(Verb::Rebuild, "Records the vehicle that was built in the salvage time.")
        .parts(parts::AT_PIECE)
        .options(&[
            option_key::LENGTH,
            option_key::WIDTH,
            option_key::SPEED,
            option_key::CONTROLS,
            option_key::ITEMS,
            option_key::SPARES,
        ])
        .timing(timing::own_turn)
        .offer(|view, piece, order| match view.profile(piece).has(SPECIALTY) {
            true => debris::offer_rebuilding(view, piece, &order, "Record what was built from"),
            false => Vec::new(),
        })
        .check(check_rebuilding)
        .card(rebuilding_card)
        .perform(rebuild),
    OrderKind::for_piece(Verb::Tow, "A recovery vehicle hitches a touching vehicle, or loads its debris.")
        .parts(parts::AT_PIECE)
        .timing(timing::own_turn)
        .offer(|view, piece, order| {
            let near = view.profile(piece).carries("recovery-vehicle").then(|| view.touched_by(piece));
            let label = |wreck: &Piece| format!("{} {}", if wreck.is_alive() { "Tow" } else { "Load" }, wreck.id);
            near.into_iter().flatten().map(|wreck| whole(label(wreck), order.clone().at(wreck.id))).collect()
        })
        .check(check_towing)
        .card(|act| titled(format!("{} recovers {}", act.actor.id, act.target_name())))
        .perform(|act, play| shoulder(act, act.needed()?.is_alive(), play)),
    OrderKind::for_piece(Verb::Unhitch, "A recovery vehicle lets go of what it tows, and empties its bin.")
        .timing(timing::own_turn)
        .offer(|view, piece, order| {
            offer_if(view.profile(piece).carries("recovery-vehicle"), "Unhitch", order, Aim::Nothing)
        })
        .check(|act, found| found.when(recovered(act).next().is_none(), "P-7.7", || "it has recovered nothing"))
        .card(|act| titled(format!("{} unhitches its load", act.actor.id)))
        .perform(|act, play| {
            for (place, wreck) in recovered(act).enumerate() {
                play.mark(wreck.id, &DRAGGED, false);
                play.set_down(wreck.id, act.beside(act.actor, place));
            }
            Ok(())
        }),
];

fn offer_wrecks(view: ReadContext<'_>, piece: &Piece, order: &Order, verb: &str) -> Vec<AvailableOrder> {
    let wrecks = view.profile(piece).has(SPECIALTY).then(|| view.touched_by(piece).filter(|it| !it.is_alive()));
    wrecks
        .into_iter()
        .flatten()
        .map(|wreck| whole(format!("{verb} {}", wreck.id), order.clone().at(wreck.id)))
        .collect()
}

fn check_salvage(act: OrderContext<'_>, found: &mut Objections) {
    Workshop::check(act, found);
    let Some(wreck) = act.touched("P-7.5", found) else { return };
    found.when(wreck.is_alive() || !act.is_vehicle(wreck), "P-7.5", || "that is no wreckage");
    let is_picked_over = wreck.marks.get(&SALVAGED).is_some_and(|(round, _)| round == act.game.turn().round);
    found.when(is_picked_over, "P-7.5", || "a pile is salvaged once a turn");
}

/// P-7.5, P-7.8: the best of a d6 for each tool, and the bay's bonus, buys 15 seconds for each point over 3.
fn salvage(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (wreck, workshop, who) = (act.needed()?.id, Workshop::of(act), Some(act.actor.id));
    play.mark(act.actor.id, &BUSY, true);
    let mut best = 0;
    for _ in 0..workshop.tools {
        best = best.max(play.roll(Dice::new(1, 6), &|| Roll::new("salvage", who))?.total);
    }
    let seconds = 15 * (best + play.roll(workshop.bonus, &|| Roll::new("the recovery bay", who))?.total - 3);
    play.mark(wreck, &SALVAGED, Some((act.game.turn().round, seconds > 0)));
    if seconds > 0 {
        play.outcome(Some(wreck), Verdict::Other, format!("{seconds} seconds"));
        play.say_aside(format!(
            "Build for {seconds} seconds. Spares come out of the bin only once the clock has started."
        ));
    } else {
        play.outcome(Some(wreck), Verdict::Other, "Nothing useful");
    }
    Ok(())
}

fn check_rebuilding(act: OrderContext<'_>, found: &mut Objections) {
    debris::check_rebuilding(act, "P-7.6", found);
    let Some(wreck) = act.subject() else { return };
    let has_time = wreck.marks.get(&SALVAGED) == Some((act.game.turn().round, true));
    found.when(!has_time, "P-7.9", || "the salvage clock has not started");
    found.when(
        act.number(option_key::SPEED).is_some_and(|speed| speed > REBUILT_SPEED),
        "P-7.6",
        || "it makes 7 in at most",
    );
    let left = mechanik::store(act).map_or(0, |(_, left)| left);
    found.when(act.number(option_key::SPARES).is_some_and(|used| used > left.into()), "P-7.7", || {
        format!("{left} spares are to hand")
    });
}

fn rebuilding_card(act: OrderContext<'_>) -> Card {
    let mut card = debris::rebuilding_card(act);
    card.fields.push(number(option_key::SPARES, "Spares used", act.number(option_key::SPARES).unwrap_or_default()));
    card
}

fn rebuild(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    play.mark(act.needed()?.id, &SALVAGED, Some((act.game.turn().round, false)));
    mechanik::use_spares(act, act.number(option_key::SPARES).unwrap_or_default() as u32, play);
    debris::rebuild(act, play)
}

fn recovered(act: OrderContext<'_>) -> impl Iterator<Item = &Piece> {
    act.view.game.aboard(act.actor.id).filter(move |wreck| act.is_vehicle(wreck))
}

/// P-7.7: a recovery vehicle tows one vehicle that it touches.
fn check_towing(act: OrderContext<'_>, found: &mut Objections) {
    act.check_movement_phase(found);
    found.when(!act.own().carries("recovery-vehicle"), "P-7.7", || "it is no recovery vehicle");
    act.check_driver(act.actor, found);
    let Some(wreck) = act.touched("P-7.7", found) else { return };
    let is_free =
        act.is_vehicle(wreck) && wreck.aboard.is_none() && act.actor.aboard.is_none() && !act.is_airborne(wreck);
    found.when(!is_free, "P-7.7", || "that cannot be towed");
    found.when(wreck.is_alive() && act.load(act.actor).is_some(), "P-7.7", || "it is towing already");
}
