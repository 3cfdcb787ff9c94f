//! Drivers, gunners and passengers.

use tabletop::Inches;

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::inspect::seats;
use super::marks::{ATTACKED, BUSY, DRIVER, EXTRA_SHOTS, HALTED, Halted, MOVED};
use super::profile::Arm;
use super::stats::Build;
use super::verb::Verb;
use super::{melee, timing};
use crate::kit::{Objections, OrderTables, Pausable, offer_if, titled, whole};
use crate::model::{Aim, AvailableOrder, Condition, Event, Kind, Order, Piece, PieceId, Placement, parts};

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Embark, "Gets into a touching vehicle or building, taking the seat if it is empty.")
        .aliases(&["enter"])
        .parts(parts::AT_PIECE)
        .timing(timing::small_action)
        .offer(offer_boarding)
        .check(check_boarding)
        .card(|act| titled(format!("{} boards {}", act.actor.id, act.target_name())))
        .perform(board),
    OrderKind::for_piece(Verb::Disembark, "Gets out, to stand touching the vehicle or building.")
        .aliases(&["unload", "get-out"])
        .timing(timing::small_action)
        .offer(|_, piece, order| offer_if(piece.aboard.is_some(), "Get out", order, Aim::Nothing))
        .check(|act, found| match act.carrier(act.actor) {
            Some(carrier) => check_unloading(act.view, carrier, found),
            None => found.add("T-13.9", "is aboard nothing"),
        })
        .card(|act| titled(format!("{} gets out", act.actor.id)))
        .perform(leave),
    OrderKind::for_piece(Verb::TakeSeat, "Takes the driver's seat of the vehicle that the trooper is in.")
        .aliases(&["drive"])
        .timing(timing::small_action)
        .offer(|_, piece, order| offer_if(piece.aboard.is_some(), "Take the driver's seat", order, Aim::Nothing))
        .check(check_seat)
        .card(|act| titled(format!("{} takes the driver's seat", act.actor.id)))
        .perform(|act, play| {
            play.exert(act.actor.id, 1.0);
            act.carrier(act.actor).into_iter().for_each(|vehicle| seat(play, act.actor, vehicle));
            Ok(())
        }),
    OrderKind::for_piece(Verb::Challenge, "An opponent doubts that a vehicle's passengers fit the model.")
        .offer(|view, piece, order| {
            let is_foreign = view.game.turn().side != piece.side;
            offer_if(is_foreign && view.is_vehicle(piece), "Challenge: do its passengers fit?", order, Aim::Nothing)
        })
        .check(|act, found| found.when(act.passengers(act.actor).next().is_none(), "T-13.8", || "it has no passengers"))
        .card(|act| titled(format!("The passengers of {} are challenged", act.actor.id)))
        .perform(challenge),
];

impl<'a> ReadContext<'a> {
    pub(super) fn is_vehicle(self, piece: &Piece) -> bool {
        matches!(piece.kind, Kind::Vehicle | Kind::Flyer)
    }

    /// The living troopers aboard.
    pub(super) fn crew(self, carrier: PieceId) -> impl Iterator<Item = &'a Piece> {
        self.game.aboard(carrier).filter(|piece| piece.kind == Kind::Figure && piece.is_alive())
    }

    pub(super) fn driver(self, vehicle: &Piece) -> Option<&'a Piece> {
        let seated = match vehicle.marks.get(&DRIVER) {
            _ if !self.is_vehicle(vehicle) => None,
            Some(driver) => self.game.piece(driver),
            None => self.game.aboard(vehicle.id).find(|piece| piece.kind == Kind::Figure),
        };
        seated.filter(|driver| driver.is_alive() && driver.aboard == Some(vehicle.id))
    }

    /// T-7.9: a vehicle needs a driver who is awake and upright.
    pub(super) fn check_driver(self, vehicle: &Piece, found: &mut Objections) {
        match self.driver(vehicle) {
            None => found.add("T-7.9", "it has no driver"),
            Some(driver) if !self.rules.edition.is_conscious(driver) => {
                found.add("P-1.6", format!("its driver, {}, is unconscious", driver.id));
            }
            Some(driver) => found
                .when(driver.condition == Condition::Down, "T-7.9", || format!("its driver, {}, is down", driver.id)),
        }
    }

    /// Whether anyone who could steer is at the controls.
    pub(super) fn is_steered(self, vehicle: &Piece) -> bool {
        self.driver(vehicle).is_some_and(|driver| driver.condition == Condition::Standing)
    }

    pub(super) fn is_driving(self, trooper: &Piece) -> bool {
        self.carrier(trooper).and_then(|vehicle| self.driver(vehicle)).is_some_and(|driver| driver.id == trooper.id)
    }

    /// T-13.7: everyone aboard but the driver.
    pub(super) fn passengers(self, vehicle: &Piece) -> impl Iterator<Item = &'a Piece> + use<'a> {
        let driver = self.driver(vehicle).map(|driver| driver.id);
        self.crew(vehicle.id).filter(move |crew| Some(crew.id) != driver)
    }

    /// T-12.1, T-16.9: who fires a mounted weapon. Of several who could, it is the most skilled.
    pub(super) fn gunner(self, mount: &'a Piece, arm: Option<Arm<'_>>) -> Option<&'a Piece> {
        let is_free = |trooper: &&'a Piece| {
            let has_shot = !trooper.marks.get(&ATTACKED) || trooper.marks.get(&EXTRA_SHOTS) > 0;
            let is_able = trooper.condition == Condition::Standing && !trooper.marks.get(&BUSY);
            has_shot && is_able && self.are_allies(trooper, mount) && self.locked_with(trooper).is_empty()
        };
        let clumsiness = |trooper: &&'a Piece| (self.profile(trooper).skill().mean() * -2.0) as i32;
        if mount.kind != Kind::Building {
            let own =
                arm.filter(Arm::has_gunner).and_then(|_| self.passengers(mount).filter(is_free).min_by_key(clumsiness));
            return own.or_else(|| self.driver(mount));
        }
        let muzzle = arm.and_then(|arm| super::attack::muzzle(mount, arm));
        let is_at_it = |trooper: &&'a Piece| match muzzle {
            _ if trooper.aboard.is_some() => trooper.aboard == Some(mount.id),
            Some(muzzle) => self.touches(trooper, muzzle),
            None => self.touches(trooper, mount.id),
        };
        self.troopers().filter(|it| self.are_allies(it, mount)).filter(is_at_it).filter(is_free).min_by_key(clumsiness)
    }
}

fn can_carry(view: ReadContext<'_>, piece: &Piece) -> bool {
    piece.is_alive() && (view.is_vehicle(piece) || view.profile(piece).build() == Build::Building)
}

fn offer_boarding(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let carriers = view.touched_by(piece).filter(|carrier| can_carry(view, carrier));
    carriers.map(|carrier| whole(format!("Board {}", carrier.id), order.clone().at(carrier.id))).collect()
}

fn check_boarding(act: OrderContext<'_>, found: &mut Objections) {
    let OrderContext { view, actor, .. } = act;
    let Some(carrier) = act.touched("T-10.2", found) else { return };
    found.when(!can_carry(view, carrier), "T-10.2", || "that cannot be boarded");
    found.when(actor.aboard == Some(carrier.id), "T-10.2", || "is aboard already");
    found.when(view.is_airborne(carrier), "T-13.4", || "it is airborne");
    if view.is_vehicle(carrier) {
        let seats = seats(view.profile(carrier));
        found.when(view.crew(carrier.id).count() > seats, "T-13.7", || format!("it takes {seats} passengers"));
    }
}

fn board(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (actor, carrier) = (act.actor, act.needed()?);
    melee::break_off(act, &act.locked_with(actor), play)?;
    if !play.is_alive(actor.id) || carrier.aboard == Some(actor.id) {
        return Ok(());
    }
    play.exert(actor.id, 1.0);
    let driver = act.driver(carrier);
    play.emit(Event::Boarded { piece: actor.id, carrier: Some(carrier.id) });
    match driver {
        Some(driver) => play.mark(carrier.id, &DRIVER, Some(driver.id)),
        None if act.is_vehicle(carrier) => seat(play, actor, carrier),
        None => {}
    }
    Ok(())
}

/// A vehicle belongs to whoever drives it.
fn seat(play: &mut WriteContext<'_, '_>, trooper: &Piece, vehicle: &Piece) {
    play.mark(vehicle.id, &DRIVER, Some(trooper.id));
    if !play.game.are_allies(trooper.side, vehicle.side) && trooper.side.is_some() {
        play.emit(Event::Assigned { piece: vehicle.id, side: trooper.side, squad: None });
        play.say(format!("{} captures {}.", trooper.id, vehicle.id));
    }
}

fn check_seat(act: OrderContext<'_>, found: &mut Objections) {
    let Some(vehicle) = act.carrier(act.actor).filter(|carrier| act.is_vehicle(carrier)) else {
        return found.add("T-7.9", "is in no vehicle");
    };
    found.when(act.is_steered(vehicle), "T-7.9", || "the seat is taken");
}

/// T-13.9: a vehicle unloads only on the ground, and in a turn when it has not moved.
pub(super) fn check_unloading(view: ReadContext<'_>, carrier: &Piece, found: &mut Objections) {
    let has_moved = view.is_vehicle(carrier) && carrier.marks.get(&MOVED) > Inches::ZERO;
    found.when(has_moved, "T-13.9", || format!("{} has moved this turn", carrier.id));
    found.when(view.is_airborne(carrier), "T-13.4", || format!("{} is airborne", carrier.id));
}

/// Takes a trooper out of a carrier, which then stays put for the turn.
pub(super) fn unload(play: &mut WriteContext<'_, '_>, trooper: PieceId, carrier: &Piece) {
    if play.view().is_vehicle(carrier) {
        fix_driver(play, carrier);
        play.mark(carrier.id, &HALTED, Some(Halted::Unloaded));
    }
    play.set_down(trooper, None);
}

/// Notes who drives, so that the seat does not pass to the next aboard when he leaves it.
pub(super) fn fix_driver(play: &mut WriteContext<'_, '_>, vehicle: &Piece) {
    if let Some(driver) = play.view().driver(vehicle).map(|driver| driver.id) {
        play.mark(vehicle.id, &DRIVER, Some(driver));
    }
}

fn leave(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let Some(carrier) = act.carrier(act.actor) else { return Ok(()) };
    let is_free = |spot: &Placement| {
        act.troopers().all(|other| other.at().is_none_or(|at| at.distance(spot.pose.at) > Inches(0.5)))
    };
    let spot = (0..12).filter_map(|place| act.beside(carrier, place)).find(is_free).or_else(|| act.beside(carrier, 0));
    unload(play, act.actor.id, carrier);
    play.set_down(act.actor.id, spot);
    play.exert(act.actor.id, 1.0);
    Ok(())
}

/// T-13.8: passengers who do not fit the model are removed from play.
fn challenge(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    if !play.confirm("T-13.8", format!("Do all the passengers of {} fit the model?", act.actor.id), true)? {
        play.say("They do not fit, and are removed from play.");
        act.passengers(act.actor).for_each(|passenger| play.emit(Event::Removed { piece: passenger.id }));
    }
    Ok(())
}

/// Sets down whoever is still alive in a wreck or in a dead man's arms, and a dead man's load.
pub(super) fn abandon_wrecks(play: &mut WriteContext<'_, '_>) {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    let stranded = game.carried().filter(|piece| piece.is_alive() && !super::time_bomb::is_stuck(piece));
    let stranded = stranded.filter_map(|piece| Some((piece, view.carrier(piece).filter(|it| !it.is_alive())?)));
    for (place, (piece, wreck)) in stranded.enumerate() {
        play.set_down(piece.id, view.beside(wreck, place));
        if wreck.kind == Kind::Figure {
            play.say(format!("{} drops {}.", wreck.id, piece.id));
        }
    }
}
