//! Non-combat actions (T-10.2).

use super::context::{Act, Play};
use super::deed::{Deed, Objections, Timing, offer_if, quoted, titled, whole};
use super::marks::BUSY;
use super::time_bomb;
use crate::kit::Flow;
use crate::model::{Aim, Card, Condition, Field, Input, Kind, Piece, parts};

const SMALL_ACTION: Deed = Deed {
    key: "act",
    aliases: &[],
    parts: parts::ALONE,
    options: &["what"],
    help: "A small action, such as a lever or a door, for 1 in of move.",
    timing: Timing::Small,
    offer: |_, _, order| vec![whole("Small action (1 in)", order)],
    object: |_, _| {},
    card: action_card,
    perform: |act, play| {
        play.exert(act.actor.id, 1.0);
        Ok(())
    },
};

pub(super) const DEEDS: &[Deed] = &[
    Deed {
        key: "stand",
        aliases: &["stand-up"],
        parts: parts::ALONE,
        options: &[],
        help: "Stands a prone trooper up, for 1 in of move.",
        timing: Timing::Turn,
        offer: |_, piece, order| offer_if(piece.condition == Condition::Down, "Stand up", order, Aim::Nothing),
        object: |act, found| {
            let is_prone = act.actor.kind == Kind::Figure && act.actor.condition == Condition::Down;
            found.when(!is_prone, "T-10.2", || "is no prone trooper");
            act.check_movement_phase(found);
        },
        card: |act| titled(format!("{} stands up", act.actor.id)),
        perform: |act, play| {
            play.exert(act.actor.id, 1.0);
            play.pose(act.actor.id, Condition::Standing);
            Ok(())
        },
    },
    Deed {
        key: "right",
        aliases: &[],
        parts: parts::AT_PIECE,
        options: &[],
        help: "Rights an overturned vehicle, with every free ally who touches it.",
        timing: Timing::Long,
        offer: |view, piece, order| {
            let flipped = view.touched_by(piece).filter(|it| view.is_vehicle(it) && it.condition == Condition::Down);
            flipped.map(|vehicle| whole(format!("Right {}", vehicle.id), order.clone().at(vehicle.id))).collect()
        },
        object: check_righting,
        card: |act| titled(format!("{} rights {}", act.actor.id, act.target_name())),
        perform: right,
    },
    Deed {
        key: "undress",
        aliases: &[],
        parts: parts::ALONE,
        options: &[],
        help: "Takes off a trooper's armor, and any time bomb that is stuck to it.",
        timing: Timing::Long,
        offer: |view, piece, order| {
            let has_cause =
                view.profile(piece).carries("body-armor") || !time_bomb::on_armor(view, piece.id).is_empty();
            offer_if(has_cause, "Take off armor", order, Aim::Nothing)
        },
        object: |_, _| {},
        card: |act| titled(format!("{} takes off his armor", act.actor.id)),
        perform: undress,
    },
    SMALL_ACTION,
    Deed {
        key: "work",
        help: "A long action, such as a computer or a scolding, for the whole turn.",
        timing: Timing::Long,
        offer: |_, _, order| vec![whole("Long action (whole turn)", order)],
        perform: |act, play| {
            play.mark(act.actor.id, &BUSY, true);
            Ok(())
        },
        ..SMALL_ACTION
    },
];

fn action_card(act: Act<'_>) -> Card {
    let unnamed = if act.order.verb == "act" { "takes a small action" } else { "is busy for the turn" };
    let what = act.words("what");
    let mut card = titled(format!("{} {}", act.actor.id, what.map_or(unnamed.to_owned(), quoted)));
    card.fields.push(Field::new("what", "What he does", Input::Words, what.unwrap_or_default()));
    card
}

/// T-3.9.
fn undress(act: Act<'_>, play: &mut Play<'_, '_>) -> Flow {
    let actor = act.actor;
    play.mark(actor.id, &BUSY, true);
    let slot = actor.design.items.iter().position(|item| item.key == "body-armor");
    slot.and_then(|slot| play.take_item(actor.id, slot));
    time_bomb::on_armor(act.view, actor.id).into_iter().for_each(|bomb| play.set_down(bomb, None));
    Ok(())
}

/// Those who right a vehicle: the actor, and as many allies with their whole turn left as it takes.
fn righters<'a>(act: Act<'a>, vehicle: &'a Piece) -> (Vec<&'a Piece>, f64) {
    let (mut team, mut strength) = (Vec::new(), 0.0);
    for trooper in act.view.team(act.actor, vehicle).filter(|it| it.id == act.actor.id || act.has_whole_turn(it)) {
        if strength < act.profile(vehicle).weight() {
            strength += 2.0 * act.strength(trooper);
            team.push(trooper);
        }
    }
    (team, strength)
}

/// T-14.6.
fn check_righting(act: Act<'_>, found: &mut Objections) {
    let Some(vehicle) = act.touched("T-14.6", found) else { return };
    found.when(!act.is_vehicle(vehicle) || vehicle.condition != Condition::Down, "T-14.6", || "it is not overturned");
    let (weight, (_, strength)) = (act.profile(vehicle).weight(), righters(act, vehicle));
    found.when(strength < weight, "T-14.6", || format!("it weighs {weight}, and they manage {strength}"));
}

fn right(act: Act<'_>, play: &mut Play<'_, '_>) -> Flow {
    let vehicle = act.needed()?;
    righters(act, vehicle).0.into_iter().for_each(|trooper| play.mark(trooper.id, &BUSY, true));
    play.pose(vehicle.id, Condition::Standing);
    Ok(())
}
