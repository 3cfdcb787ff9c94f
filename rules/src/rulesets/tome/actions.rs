//! Non-combat actions (T-10.2).

use super::context::{OrderContext, OrderKind, WriteContext};
use super::marks::BUSY;
use super::verb::Verb;
use super::{option_key, time_bomb, timing};
use crate::kit::{Objections, Pausable, offer_if, titled, whole};
use crate::model::{Aim, Card, Condition, Field, Input, Kind, Phrase, Piece, parts};

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Stand, "Stands a prone trooper up, for 1 in of move.")
        .aliases(&["stand-up"])
        .timing(timing::own_turn)
        .offer(|_, piece, order| offer_if(piece.condition == Condition::Down, "Stand up", order, Aim::Nothing))
        .check(|act, found| {
            let is_prone = act.actor.kind == Kind::Figure && act.actor.condition == Condition::Down;
            found.when(!is_prone, "T-10.2", || "is no prone trooper");
            act.check_movement_phase(found);
        })
        .card(|act| titled(format!("{} stands up", act.actor.id)))
        .perform(|act, play| {
            play.exert(act.actor.id, 1.0);
            play.pose(act.actor.id, Condition::Standing);
            Ok(())
        }),
    OrderKind::for_piece(Verb::Right, "Rights an overturned vehicle, with every free ally who touches it.")
        .parts(parts::AT_PIECE)
        .timing(timing::long_action)
        .offer(|view, piece, order| {
            let flipped = view.touched_by(piece).filter(|it| view.is_vehicle(it) && it.condition == Condition::Down);
            flipped.map(|vehicle| whole(format!("Right {}", vehicle.id), order.clone().at(vehicle.id))).collect()
        })
        .check(check_righting)
        .card(|act| titled(format!("{} rights {}", act.actor.id, act.target_name())))
        .perform(right),
    OrderKind::for_piece(Verb::Undress, "Takes off a trooper's armor, and any time bomb that is stuck to it.")
        .minor()
        .timing(timing::long_action)
        .offer(|view, piece, order| {
            let has_cause =
                view.profile(piece).carries("body-armor") || !time_bomb::on_armor(view, piece.id).is_empty();
            offer_if(has_cause, "Take off armor", order, Aim::Nothing)
        })
        .card(|act| titled(format!("{} takes off his armor", act.actor.id)))
        .perform(undress),
    OrderKind::for_piece(Verb::Act, "A small action, such as a lever or a door, for 1 in of move.")
        .options(&[option_key::WHAT])
        .minor()
        .timing(timing::small_action)
        .offer(|_, _, order| vec![whole("Small action (1 in)", order)])
        .card(action_card)
        .perform(|act, play| {
            play.exert(act.actor.id, 1.0);
            Ok(())
        }),
    OrderKind::for_piece(Verb::Work, "A long action, such as a computer or a scolding, for the whole turn.")
        .options(&[option_key::WHAT])
        .minor()
        .timing(timing::long_action)
        .offer(|_, _, order| vec![whole("Long action (whole turn)", order)])
        .card(action_card)
        .perform(|act, play| {
            play.mark(act.actor.id, &BUSY, true);
            Ok(())
        }),
];

fn action_card(act: OrderContext<'_>) -> Card {
    let unnamed = if act.verb == Verb::Act { "takes a small action" } else { "is busy for the turn" };
    let what = act.words(option_key::WHAT);
    let mut card = titled(format!("{} {}", act.actor.id, what.map_or(unnamed.to_owned(), Phrase::escape)));
    card.fields.push(Field::new(option_key::WHAT, "What he does", Input::Words, what.unwrap_or_default()));
    card
}

/// T-3.9: shedding body armor takes the turn, and leaves behind any bomb that is stuck to it.
fn undress(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let actor = act.actor;
    play.mark(actor.id, &BUSY, true);
    let slot = actor.design.items.iter().position(|item| item.key == "body-armor");
    slot.and_then(|slot| play.take_item(actor.id, slot));
    time_bomb::on_armor(act.view, actor.id).into_iter().for_each(|bomb| play.set_down(bomb, None));
    Ok(())
}

/// Those who right a vehicle: the actor, and as many allies with their whole turn left as it takes.
fn righters<'a>(act: OrderContext<'a>, vehicle: &'a Piece) -> (Vec<&'a Piece>, f64) {
    let (mut team, mut strength) = (Vec::new(), 0.0);
    for trooper in act.view.team(act.actor, vehicle).filter(|it| it.id == act.actor.id || act.has_whole_turn(it)) {
        if strength < act.profile(vehicle).weight() {
            strength += 2.0 * act.strength(trooper);
            team.push(trooper);
        }
    }
    (team, strength)
}

/// T-14.6: those who touch an overturned vehicle must be able to lift its weight between them.
fn check_righting(act: OrderContext<'_>, found: &mut Objections) {
    let Some(vehicle) = act.touched("T-14.6", found) else { return };
    found.when(!act.is_vehicle(vehicle) || vehicle.condition != Condition::Down, "T-14.6", || "it is not overturned");
    let (weight, (_, strength)) = (act.profile(vehicle).weight(), righters(act, vehicle));
    found.when(strength < weight, "T-14.6", || format!("it weighs {weight}, and they manage {strength}"));
}

fn right(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let vehicle = act.needed()?;
    righters(act, vehicle).0.into_iter().for_each(|trooper| play.mark(trooper.id, &BUSY, true));
    play.pose(vehicle.id, Condition::Standing);
    Ok(())
}
