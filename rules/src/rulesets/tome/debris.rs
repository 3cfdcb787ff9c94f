//! What can be made of the fallen: vehicles from wrecks, and zombies from bodies (T-10.10).

use text::Key;

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::listings::number;
use super::marks::{BUSY, ROTS};
use super::stats::Build;
use super::verb::Verb;
use super::{option_key, timing};
use crate::kit::{Objections, Pausable, Pause, titled, whole};
use crate::model::{AvailableOrder, Card, Design, Event, Field, Input, Kind, Order, Phrase, Piece, SideId, parts};

/// P-7.6: the speed in inches of a vehicle that is built from a wreck. The Tome gives none, so it serves there too.
pub(super) const REBUILT_SPEED: f64 = 7.0;
/// In dots: the 2 x 6 plate of the same example.
const REBUILT_SIZE: (f64, f64) = (6.0, 2.0);
/// A zombie's Move in inches, its armor, and how many of its side's turns it lasts, unless players agree on others.
const ZOMBIE: [(&str, &str, f64); 3] = [
    (option_key::SPEED, "Move", 3.0),
    (option_key::TOUGHNESS, "Armor", 3.0),
    (option_key::TURNS, "Turns that it lasts", 3.0),
];

pub(super) const ORDERS: &[OrderKind] =
    &[OrderKind::for_piece(Verb::Sew, "Spends a turn sewing a body into a zombie, which lasts a few turns.")
        .aliases(&["raise"])
        .parts(parts::AT_PIECE)
        .options(&[option_key::SPEED, option_key::TOUGHNESS, option_key::TURNS])
        .minor()
        .timing(timing::long_action)
        .offer(|view, piece, order| {
            let bodies = view.touched_by(piece).filter(|body| !body.is_alive());
            bodies.map(|body| whole(format!("Sew {} into a zombie", body.id), order.clone().at(body.id))).collect()
        })
        .check(|act, found| {
            let Some(body) = act.touched("T-10.10", found) else { return };
            found.when(body.is_alive() || body.kind != Kind::Figure, "T-10.10", || "that is no body");
            found.when(body.marks.get(&ROTS).is_some(), "T-10.10", || "there is too little left of it");
        })
        .card(|act| Card {
            fields: ZOMBIE.map(|(key, label, usual)| number(key, label, act.number(key).unwrap_or(usual))).into(),
            ..titled(format!("{} sews {} into a zombie", act.actor.id, act.target_name()))
        })
        .perform(sew)];

/// Under the Tome alone any trooper rebuilds, and uses the wreck up. Military Professionals leaves it to mechanix.
pub(super) const REBUILDING: &[OrderKind] =
    &[OrderKind::for_piece(Verb::Rebuild, "Spends a turn building a vehicle from a wreck.")
        .parts(parts::AT_PIECE)
        .options(&[option_key::LENGTH, option_key::WIDTH, option_key::SPEED, option_key::CONTROLS, option_key::ITEMS])
        .timing(timing::long_action)
        .offer(|view, piece, order| offer_rebuilding(view, piece, &order, "Build a vehicle from"))
        .check(|act, found| check_rebuilding(act, "T-10.10", found))
        .card(rebuilding_card)
        .perform(|act, play| {
            play.mark(act.actor.id, &BUSY, true);
            rebuild(act, play)?;
            act.needed().map(|wreck| play.emit(Event::Removed { piece: wreck.id }))
        })];

/// For each wreck in reach, a plain vehicle and one with each of its weapons.
pub(super) fn offer_rebuilding(view: ReadContext<'_>, piece: &Piece, order: &Order, verb: &str) -> Vec<AvailableOrder> {
    let mut offers = Vec::new();
    for wreck in view.touched_by(piece).filter(|wreck| !wreck.is_alive() && view.is_vehicle(wreck)) {
        let order = order.clone().at(wreck.id);
        offers.push(whole(format!("{verb} {}", wreck.id), order.clone()));
        for arm in view.profile(wreck).arms() {
            let label = format!("{verb} {}, with its {}", wreck.id, Phrase::escape(&arm.name()));
            offers.push(whole(label, order.clone().option(option_key::ITEMS, arm.key)));
        }
    }
    offers.dedup();
    offers
}

/// The places among the wreck's items of those that an order names.
fn salvaged(act: OrderContext<'_>, wreck: &Piece) -> Result<Vec<usize>, String> {
    let (items, mut slots) = (&wreck.design.items, Vec::new());
    let named = act.words(option_key::ITEMS).unwrap_or_default().split(',').map(Key::new);
    for key in named.filter(|key| !matches!(key.as_str(), "" | "nothing")) {
        let is_it =
            |slot: &usize| items[*slot].key == key || Key::new(&act.rules.book.item_name(&items[*slot].key)) == key;
        let slot = (0..items.len()).filter(|slot| !slots.contains(slot)).find(is_it);
        slots.push(slot.ok_or_else(|| text::unknown("item on the wreck", &key, items.iter().map(|item| &item.key)))?);
    }
    Ok(slots)
}

/// P-7.6: the vehicle that an order describes, of the smallest class that fits it.
fn rebuilt(act: OrderContext<'_>) -> Result<Design, String> {
    let length = act.number(option_key::LENGTH).unwrap_or(REBUILT_SIZE.0);
    let width = act.number(option_key::WIDTH).unwrap_or(REBUILT_SIZE.1);
    let classes = act.rules.book.units.iter().filter(|(_, unit)| unit.build == Build::Ground && unit.class > 1);
    let class = classes.filter(|(_, unit)| length * width <= unit.area).min_by_key(|(_, unit)| unit.class);
    let (class, _) = class.ok_or("that is larger than any class of vehicle")?;
    let speed = act.number(option_key::SPEED).unwrap_or(REBUILT_SPEED);
    let numbers = [("length", length), ("width", width), ("move", speed), ("mounts", 0.0), ("cost", 0.0)];
    let toggles = [("rebuilt", true), ("controls", act.order.toggle(option_key::CONTROLS) != Some(false))];
    let toggles = toggles.map(|(key, is_on)| (Key::new(key), if is_on { "on" } else { "off" }.to_owned()));
    let stats = numbers.map(|(key, value)| (Key::new(key), value.to_string())).into_iter().chain(toggles).collect();
    Ok(Design { stats, ..Design::new(class, &[]) })
}

pub(super) fn check_rebuilding(act: OrderContext<'_>, rule: &str, found: &mut Objections) {
    let Some(wreck) = act.touched(rule, found) else { return };
    found.when(wreck.is_alive() || !act.is_vehicle(wreck), rule, || "that is no wreckage");
    found.add_error(rule, rebuilt(act));
    found.add_error(rule, salvaged(act, wreck));
}

pub(super) fn rebuilding_card(act: OrderContext<'_>) -> Card {
    let typed = |key: &str, label: &str, default: f64| number(key, label, act.number(key).unwrap_or(default));
    let weapons = act.words(option_key::ITEMS).unwrap_or_default();
    let fields = vec![
        typed(option_key::LENGTH, "Length, dots", REBUILT_SIZE.0),
        typed(option_key::WIDTH, "Width, dots", REBUILT_SIZE.1),
        typed(option_key::SPEED, "Speed, less missing parts", REBUILT_SPEED),
        Field::toggle(option_key::CONTROLS, "It can steer", act.order.toggle(option_key::CONTROLS) != Some(false)),
        Field::new(option_key::ITEMS, "Weapons from the wreck", Input::Words, weapons),
    ];
    Card { fields, ..titled(format!("{} builds a vehicle from {}", act.actor.id, act.target_name())) }
}

pub(super) fn rebuild(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (wreck, mut design) = (act.needed()?, rebuilt(act).map_err(Pause::impossible)?);
    let mut slots = salvaged(act, wreck).map_err(Pause::impossible)?;
    design.items = slots.iter().map(|&slot| wreck.design.items[slot].clone()).collect();
    slots.sort_unstable();
    slots.into_iter().rev().for_each(|slot| drop(play.take_item(wreck.id, slot)));
    let built = play.spawn("Jalopy", design, act.actor.side, wreck.placement);
    play.say(format!("It is called {built}."));
    Ok(())
}

fn sew(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let body = act.needed()?;
    let [speed, armor, turns] = ZOMBIE.map(|(key, _, usual)| act.number(key).unwrap_or(usual));
    let stats = [("move", speed), ("armor", armor.round()), ("cost", 0.0)]
        .map(|(key, value)| (Key::new(key), value.to_string()));
    let design = Design { stats: stats.into(), ..Design::new(&body.design.unit, &[]) };
    let design = if act.profile(body).unit.civilian {
        design
    } else {
        Design { unit: act.rules.book.plain_trooper().into(), ..design }
    };
    play.mark(act.actor.id, &BUSY, true);
    play.emit(Event::Removed { piece: body.id });
    let zombie = play.spawn("Zombie", design, act.actor.side, body.placement);
    let last = act.game.turn().round.saturating_add(turns as u32);
    play.mark(zombie, &BUSY, true);
    play.mark(zombie, &ROTS, Some(last));
    play.say(format!("It is called {zombie}, and lasts until round {last}."));
    Ok(())
}

/// As a side's turn ends, its zombies whose time is up fall apart.
pub(super) fn rot(play: &mut WriteContext<'_, '_>, side: SideId) {
    let game = play.game.clone();
    let is_due =
        |piece: &&Piece| piece.is_alive() && piece.marks.get(&ROTS).is_some_and(|last| last <= game.turn().round);
    for zombie in game.of_side(side).filter(is_due) {
        play.say(format!("{} comes apart at the seams.", zombie.id));
        play.kill(zombie.id, None);
    }
}
