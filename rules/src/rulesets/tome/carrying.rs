//! Picking things up, carrying, dragging and piling them.

use text::Key;

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::marks::DRAGGED;
use super::profile::BLOK_WEIGHT;
use super::stats::Build;
use super::verb::Verb;
use super::{time_bomb, timing};
use crate::kit::{Objections, Pausable, Pause, titled, whole};
use crate::model::{AvailableOrder, Condition, Design, Event, Item, Kind, Order, Part, Phrase, Piece, parts};

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::PickUp, "Picks up a touching object, or an item that lies loose or on a body.")
        .aliases(&["lift", "take"])
        .parts(&[Part::Actor, Part::Piece, Part::Item])
        .timing(timing::small_action)
        .offer(offer_picking)
        .check(check_picking)
        .card(|act| titled(format!("{} picks up {}", act.actor.id, picked_name(act))))
        .perform(pick_up),
    OrderKind::for_piece(Verb::Drag, "Takes hold of a touching object, which then moves with the trooper, slowly.")
        .aliases(&["push"])
        .parts(parts::AT_PIECE)
        .timing(timing::small_action)
        .offer(|view, piece, order| {
            let heavy = view.touched_by(piece).filter(|it| view.profile(it).weight() > view.strength(piece));
            heavy.map(|load| whole(format!("Drag {}", load.id), order.clone().at(load.id))).collect()
        })
        .check(|act, found| check_load(act, 4.0, "T-10.9", found))
        .card(|act| titled(format!("{} drags {}", act.actor.id, act.target_name())))
        .perform(|act, play| shoulder(act, true, play)),
    OrderKind::for_piece(Verb::PutDown, "Puts down a load or an item.")
        .aliases(&["drop"])
        .parts(&[Part::Actor, Part::Item])
        .minor()
        .timing(timing::small_action)
        .offer(offer_putting)
        .check(check_putting)
        .card(|act| titled(format!("{} puts down {}", act.actor.id, put_name(act))))
        .perform(put_down),
    OrderKind::for_piece(Verb::Pile, "Piles the loose Blox that a trooper touches into a step or a wall.")
        .timing(timing::small_action)
        .offer(|_, _, order| vec![whole("Pile up Blox", order)])
        .check(|act, found| found.when(blox(act).len() < 2, "T-10.10", || "it takes two loose Blox within reach"))
        .card(|act| titled(format!("{} piles up Blox", act.actor.id)))
        .perform(pile),
];

impl<'a> ReadContext<'a> {
    /// T-10.8, P-1.4: a trooper carries a Blok's weight for each point of Power.
    pub(super) fn strength(self, trooper: &'a Piece) -> f64 {
        BLOK_WEIGHT * f64::from(self.profile(trooper).power())
    }

    /// T-10.9: the trooper and every ally on foot who touches a load and is free to help.
    pub(super) fn team(self, trooper: &'a Piece, load: &'a Piece) -> impl Iterator<Item = &'a Piece> {
        let helps = move |other: &&'a Piece| {
            let is_free = other.condition == Condition::Standing && other.aboard.is_none() && other.id != load.id;
            is_free && self.are_allies(trooper, other) && self.touches(other, load.id)
        };
        std::iter::once(trooper).chain(self.troopers().filter(move |other| other.id != trooper.id).filter(helps))
    }

    /// What a trooper carries or drags, or a vehicle tows.
    pub(super) fn load(self, bearer: &Piece) -> Option<&'a Piece> {
        let is_load = |load: &&Piece| bearer.kind == Kind::Figure || load.marks.get(&DRAGGED);
        self.game.aboard(bearer.id).filter(is_load).find(|load| !time_bomb::is_stuck(load))
    }

    /// T-10.8: the inches that a carried load costs each turn.
    pub(super) fn burden(self, trooper: &'a Piece) -> f64 {
        let carried = self.load(trooper).filter(|load| !load.marks.get(&DRAGGED));
        f64::from(u8::from(carried.is_some_and(|load| self.profile(load).weight() >= self.strength(trooper))))
    }

    /// T-10.9: the share of its move that dragging leaves a piece.
    pub(super) fn hauling_pace(self, hauler: &'a Piece) -> f64 {
        let Some(load) = self.load(hauler).filter(|load| load.marks.get(&DRAGGED)) else { return 1.0 };
        let is_upright = self.is_vehicle(load) && load.condition == Condition::Standing;
        let rolls = self.profile(load).toggle("wheels").unwrap_or(is_upright);
        if rolls || self.is_vehicle(hauler) { 0.5 } else { 0.25 }
    }
}

fn is_loose(piece: &Piece) -> bool {
    piece.design.unit == "loose"
}

/// The item that a pick-up order means, with its place on the loose piece or the body.
fn picked<'a>(act: OrderContext<'a>) -> Option<(usize, &'a Item)> {
    let source = act.subject().filter(|source| is_loose(source) || act.order.item.is_some())?;
    source.design.items.iter().enumerate().find(|(_, item)| act.order.item.as_ref().is_none_or(|key| *key == item.key))
}

fn picked_name(act: OrderContext<'_>) -> String {
    picked(act).map_or_else(|| act.target_name(), |(_, item)| format!("the {}", act.rules.book.item_name(&item.key)))
}

fn offer_picking(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let mut offers = Vec::new();
    for source in view.touched_by(piece).filter(|source| source.kind == Kind::Object || !source.is_alive()) {
        let order = order.clone().at(source.id);
        if source.kind == Kind::Figure {
            let take = |item: &Item| {
                let label = format!("Take {}'s {}", source.id, view.rules.book.item_name(&item.key));
                whole(label, order.clone().with(&item.key))
            };
            offers.extend(source.design.items.iter().map(take));
        }
        offers.push(whole(format!("Pick up {}", source.id), order));
    }
    offers.dedup();
    offers
}

/// T-10.8: what lifting or setting down a load costs.
fn lifting_effort(act: OrderContext<'_>, load: &Piece) -> f64 {
    let strength: f64 = act.team(act.actor, load).map(|trooper| act.strength(trooper)).sum();
    if act.profile(load).weight() <= strength || load.marks.get(&DRAGGED) { 1.0 } else { 2.0 }
}

fn check_picking(act: OrderContext<'_>, found: &mut Objections) {
    let Some((_, item)) = picked(act) else {
        found.when(act.order.item.is_some(), "T-10.8", || "there is no such item there");
        act.subject().into_iter().for_each(|load| act.check_effort(lifting_effort(act, load), found));
        return check_load(act, 2.0, "T-10.8", found);
    };
    let Some(source) = act.touched("T-10.8", found) else { return };
    found.when(source.is_alive() && !is_loose(source), "T-10.8", || "its owner is using it");
    found.when(time_bomb::is_stuck(source), "T-3.8", || "it is stuck for good");
    let mut design = act.actor.design.clone();
    design.items.push(item.clone());
    found.when(act.rules.book.profile(&design).hands() > 2, "T-3.2", || "has no hand free");
    let is_worn = act.rules.book.gear.get(&item.key).is_some_and(|gear| gear.hands == 0 || gear.single);
    found.when(is_worn && act.own().carries(&item.key), "T-4.1", || "has one already");
}

/// A load weighs at most `times` the strength of those who handle it.
fn check_load(act: OrderContext<'_>, times: f64, rule: &str, found: &mut Objections) {
    let Some(load) = act.touched(rule, found) else { return };
    let is_fixed = load.kind == Kind::Building || time_bomb::is_stuck(load) || act.is_airborne(load);
    let is_held = act.carrier(load).is_some_and(|holder| holder.kind == Kind::Figure) || act.actor.aboard.is_some();
    let resists =
        load.condition == Condition::Standing && load.kind == Kind::Figure && act.are_enemies(act.actor, load);
    found.when(is_fixed || is_held || resists, rule, || "that cannot be shifted now");
    found.when(act.load(act.actor).is_some(), rule, || "has a load already");
    let most = times * act.team(act.actor, load).map(|trooper| act.strength(trooper)).sum::<f64>();
    let weight = act.profile(load).weight();
    found.when(weight > most, rule, || format!("it weighs {weight}, and they manage {most}"));
}

fn pick_up(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (source, Some((slot, item))) = (act.needed()?, picked(act)) else { return shoulder(act, false, play) };
    play.exert(act.actor.id, 1.0);
    time_bomb::pass_on(play, source.id, &item.key, act.actor.id);
    if is_loose(source) {
        play.emit(Event::Removed { piece: source.id });
    } else {
        play.take_item(source.id, slot);
    }
    play.give_item(act.actor.id, item.clone());
    Ok(())
}

pub(super) fn shoulder(act: OrderContext<'_>, is_dragged: bool, play: &mut WriteContext<'_, '_>) -> Pausable {
    let load = act.needed()?;
    if act.actor.aboard == Some(load.id) {
        return Err(Pause::Impossible(format!("{} must get out of {} first", act.actor.id, load.id).into()));
    }
    if act.actor.kind == Kind::Figure {
        play.exert(act.actor.id, if is_dragged { 1.0 } else { lifting_effort(act, load) });
    }
    play.mark(load.id, &DRAGGED, is_dragged);
    play.emit(Event::Boarded { piece: load.id, carrier: Some(act.actor.id) });
    Ok(())
}

/// The item that a put-down order names, as its place.
fn put_slot(act: OrderContext<'_>) -> Option<usize> {
    act.actor.design.items.iter().position(|item| Some(&item.key) == act.order.item.as_ref())
}

fn put_name(act: OrderContext<'_>) -> String {
    match (&act.order.item, act.load(act.actor)) {
        (Some(item), _) => format!("the {}", Phrase::escape(&act.rules.book.item_name(item))),
        (None, load) => load.map_or_else(|| "nothing".to_owned(), |load| load.id.to_string()),
    }
}

fn offer_putting(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let profile = view.profile(piece);
    let held = profile.gear().filter(|(_, gear)| gear.hands > 0).map(|(item, _)| &item.key);
    let put = |key: &Key| whole(format!("Put down {}", profile.book.item_name(key)), order.clone().with(key));
    let load = view.load(piece).map(|load| whole(format!("Put down {}", load.id), order.clone()));
    let mut offers: Vec<AvailableOrder> =
        load.into_iter().chain(profile.arms().map(|arm| arm.key).chain(held).map(put)).collect();
    offers.dedup();
    offers
}

fn check_putting(act: OrderContext<'_>, found: &mut Objections) {
    match (&act.order.item, act.load(act.actor)) {
        (Some(item), _) => {
            found.when(put_slot(act).is_none(), "T-10.2", || "has no such item");
            found.when(*item == "body-armor", "T-10.2", || "undressing takes a whole turn");
        }
        (None, Some(load)) => act.check_effort(lifting_effort(act, load), found),
        (None, None) => found.add("T-10.8", "carries nothing"),
    }
}

fn put_down(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let actor = act.actor;
    if let Some(item) = put_slot(act).and_then(|slot| play.take_item(actor.id, slot)) {
        play.exert(actor.id, 1.0);
        let key = item.key.clone();
        let loose = play.strew(item, actor.at());
        time_bomb::pass_on(play, actor.id, &key, loose);
    } else if act.order.item.is_none()
        && let Some(load) = act.load(actor)
    {
        play.exert(actor.id, lifting_effort(act, load));
        play.mark(load.id, &DRAGGED, false);
        play.set_down(load.id, act.beside(actor, 0));
    }
    Ok(())
}

fn blox(act: OrderContext<'_>) -> Vec<&Piece> {
    let is_blok = |piece: &&Piece| piece.design.unit == "blok" && act.profile(piece).build() == Build::Object;
    act.view.touched_by(act.actor).filter(is_blok).collect()
}

/// T-10.10: loose Blox become one pile of their whole weight, for 1 in of Move.
fn pile(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let blox = blox(act);
    let Some(first) = blox.first() else { return Ok(()) };
    play.exert(act.actor.id, 1.0);
    blox.iter().for_each(|blok| play.emit(Event::Removed { piece: blok.id }));
    let mut design = Design::new("pile", &[]);
    design.stats.insert("weight".into(), (BLOK_WEIGHT * blox.len() as f64).to_string());
    play.spawn("Pile of Blox", design, None, first.placement);
    Ok(())
}
