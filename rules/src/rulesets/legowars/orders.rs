//! The kinds of order, and when each is offered.

use strum::IntoStaticStr;

use super::marks::GO;
use super::sequence::{Phase, side_name};
use super::stats::Class;
use super::{Legowars, damage, mechanix, sequence};
use crate::kit;
use crate::kit::{Objections, OrderTables, PASSABLE, Sides, offer_if, titled, whole};
use crate::model::{
    Aim, AvailableOrder, Card, Event, Field, Guide, Input, Order, Part, Phrase, Piece, Role, Shape, SideId, options,
    parts,
};

/// The level of a base that is aimed at.
pub(super) const LEVEL: &str = "level";
/// What the wall that is struck takes off the damage.
pub(super) const WALL: &str = "wall";
/// The hit or structure points that a piece is left with.
pub(super) const LEFT: &str = "left";

type OrderKind<A = Piece> = kit::OrderKind<Legowars, A>;
type ReadContext<'a> = kit::ReadContext<'a, Legowars>;
pub(super) type OrderContext<'a, A = Piece> = kit::OrderContext<'a, Legowars, A>;

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Verb {
    Start,
    Line,
    EndTurn,
    EndPhase,
    Attack,
    Ram,
    Move,
    Repair,
    Salvage,
    Embark,
    CommOp,
    Join,
    Hold,
    Challenge,
    Points,
    Withdraw,
}

impl OrderTables for Legowars {
    type Verb = Verb;
    type Pending = ();

    const SIDE_ORDERS: &[OrderKind<Sides>] = SIDE_ORDERS;

    fn piece_orders(&self) -> impl Iterator<Item = &'static OrderKind> {
        PIECE_ORDERS.iter()
    }
}

const SIDE_ORDERS: &[OrderKind<Sides>] = &[
    OrderKind::for_sides(Verb::Start, "Rolls for initiative and begins the first turn.")
        .timing(|act, found| found.when(act.game.turn().has_begun(), "L-4.3", || "the battle has begun already"))
        .offer(|view, _, order| offer_if(view.game.winners().is_none(), "Start", order, Aim::Nothing))
        .card(|_| titled(BEGINS))
        .perform(|act, play| act.rules.start(play)),
    OrderKind::for_sides(Verb::Line, "Draws a side's deployment line through a spot, along the nearest edge.")
        .parts(&[Part::Spot])
        .options(&[options::SIDE])
        .minor()
        .timing(|act, found| found.when(act.game.turn().has_begun(), "L-4.1", || "deployment is over"))
        .offer(offer_lines)
        .card(line_card)
        .perform(|act, play| sequence::draw_line(play, act.order)),
    OrderKind::for_sides(Verb::EndTurn, "Ends the go; before any unit has acted, passes for the phase.")
        .aliases(&["end-go", "pass"])
        .timing(until_it_is_over)
        .offer(|view, _, order| {
            let label = if view.game.marks.get(&GO).unit.is_some() { "End go" } else { "Pass" };
            offer_if(view.game.turn().has_begun(), label, order, Aim::Nothing)
        })
        .card(|act| match (side_name(act.game, act.game.turn().side), act.game.marks.get(&GO).unit) {
            _ if !act.game.turn().has_begun() => titled(BEGINS),
            (side, Some(_)) => titled(format!("{} go ends", text::possessive(&side))),
            (side, None) => titled(format!("A pass from {side}")),
        })
        .perform(|act, play| act.rules.end_go(play)),
    OrderKind::for_sides(Verb::EndPhase, "Ends the phase for both players.")
        .timing(until_it_is_over)
        .offer(|view, _, order| match Phase::of(view.game) {
            Phase::Deployment => Vec::new(),
            Phase::Movement => vec![whole("Fire phase", order)],
            Phase::Fire => vec![whole("Next turn", order)],
        })
        .card(|act| match Phase::of(act.game) {
            Phase::Deployment => titled(BEGINS),
            Phase::Movement => titled("The movement phase ends"),
            Phase::Fire => titled("The fire phase ends"),
        })
        .perform(|act, play| act.rules.end_phase(play)),
];

const PIECE_ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Attack, "Uses one weapon, or drops a bomb.")
        .aliases(&["shoot", "fire", "strike", "throw", "bomb"])
        .parts(parts::ATTACK)
        .options(&[options::SIGHT, LEVEL, WALL])
        .offer(offer_attacks)
        .check(|act, found| act.rules.check_attack(act.game, act.actor, act.order, found))
        .card(|act| act.rules.attack_card(act.game, act.actor, act.order))
        .perform(|act, play| act.rules.attack(play, act.order)),
    OrderKind::for_piece(Verb::Ram, "Drives straight into a piece or terrain.")
        .parts(&[Part::Actor, Part::Piece, Part::Spot, Part::Terrain, Part::Killing])
        .offer(|view, piece, order| {
            offer_if(view.rules.class(piece).is_vehicle() && can_move(view, piece), "Ram", order, Aim::Enemy)
        })
        .check(|act, found| act.rules.check_ram(act.game, act.actor, act.order, found))
        .card(|act| act.rules.ram_card(act.game, act.actor, act.order))
        .unrolled(|act, play| act.rules.close_in(play, act.order).map(drop))
        .perform(|act, play| act.rules.ram(play, act.order)),
    OrderKind::for_piece(Verb::Move, "Moves a piece, or takes a trooper out of what carries him.")
        .aliases(&["disembark"])
        .parts(parts::MOVE)
        .options(&[options::GO_ROUND, PASSABLE])
        .offer(|view, piece, order| {
            let can_leave = piece.aboard.is_some() && (!view.game.turn().has_begun() || can_move(view, piece));
            offer_if(can_leave, "Get out", order, Aim::Spot)
        })
        .check(|act, found| act.rules.check_move(act.game, act.actor, act.order, found))
        .card(|act| act.rules.move_card(act.game, act.actor, act.order))
        .perform(|act, play| act.rules.travel(play, act.order)),
    OrderKind::for_piece(Verb::Repair, "A Mechanic mends a vehicle, a base or an android.")
        .parts(&[Part::Actor, Part::Piece, Part::Killing])
        .offer(|view, piece, order| offer_if(can_work(view, piece), "Repair", order, Aim::Piece))
        .check(mechanix::check_work)
        .card(|act| titled(format!("{} works on {}", act.actor.id, act.target_name())))
        .perform(|act, play| act.rules.repair(play, act.order)),
    OrderKind::for_piece(Verb::Salvage, "A Mechanic builds something from a wreck.")
        .parts(&[Part::Actor, Part::Piece, Part::Killing])
        .offer(|view, piece, order| offer_if(can_work(view, piece), "Salvage", order, Aim::Piece))
        .check(mechanix::check_work)
        .card(|act| titled(format!("{} picks over {}", act.actor.id, act.target_name())))
        .perform(|act, play| act.rules.salvage(play, act.order)),
    OrderKind::for_piece(Verb::Embark, "Puts a trooper in a vehicle, base or emplacement within 1 in.")
        .parts(parts::AT_PIECE)
        .offer(|view, piece, order| {
            let near = view
                .game
                .pieces()
                .filter(|carrier| carrier.footprint.is_some() && view.rules.is_beside(view.game, piece, carrier));
            near.map(|carrier| whole(format!("Board {}", carrier.id), order.clone().at(carrier.id))).collect()
        })
        .check(|act, found| act.rules.check_embark(act.game, act.actor, act.order, found))
        .card(|act| titled(format!("{} boards {}", act.actor.id, act.target_name())))
        .perform(|act, play| act.rules.embark(play, act.order)),
    OrderKind::for_piece(Verb::CommOp, "An android starts or stops serving as its squad's CommOp.")
        .offer(|view, piece, order| {
            let is_serving = view.rules.serving_android(view.game, piece).is_some_and(|android| android.id == piece.id);
            vec![whole(if is_serving { "Stop serving as CommOp" } else { "Serve as CommOp" }, order)]
        })
        .check(|act, found| act.rules.check_comm_op(act.game, act.actor, found))
        .card(|act| titled(format!("{} changes its radio duty", act.actor.id)))
        .perform(|act, play| act.rules.choose_comm_op(play, act.order)),
    OrderKind::for_piece(Verb::Join, "An android with no humans joins the squad beside it.")
        .parts(parts::AT_PIECE)
        .offer(|_, _, order| vec![whole("Join this squad", order)])
        .check(|act, found| {
            let has_host = act.rules.host(act.game, act.actor).is_some();
            found.when(!has_host, "L-14.5", || "only an android with no humans joins a squad, from within 1 in");
        })
        .card(|act| titled(format!("{} joins a new squad", act.actor.id)))
        .perform(|act, play| act.rules.join(play, act.order)),
    OrderKind::for_piece(Verb::Hold, "Spends a unit's go doing nothing.")
        .offer(|view, piece, order| {
            offer_if(view.rules.has_something_to_do(view.game, piece), "Hold", order, Aim::Nothing)
        })
        .check(check_hold)
        .card(|act| titled(format!("{} holds", act.actor.id)))
        .perform(|act, play| act.rules.hold(play, act.order)),
    OrderKind::for_piece(Verb::Challenge, "Demands proof that passengers fit, or objects to where a piece starts.")
        .parts(&[Part::Subject, Part::Piece])
        .minor()
        .offer(|view, piece, order| {
            if view.rules.class(piece).is_vehicle() && view.rules.passengers(view.game, piece).next().is_some() {
                return vec![whole("Prove that they fit", order)];
            }
            offer_if(!view.game.turn().has_begun(), "Object to its place", order, Aim::Nothing)
        })
        .card(|act| titled(format!("{} is challenged", act.actor.id)))
        .perform(|act, play| act.rules.challenge(play, act.order)),
    OrderKind::for_piece(Verb::Points, "Sets the hit or structure points that a piece has left.")
        .options(&[LEFT])
        .minor()
        .offer(|view, piece, order| vec![whole(format!("Set {}", damage::points_name(view.rules.class(piece))), order)])
        .card(points_card)
        .perform(|act, play| act.rules.set_points(play, act.order)),
    OrderKind::for_piece(Verb::Withdraw, "Takes a piece out of the battle by its owner's choice.")
        .minor()
        .offer(|view, _, order| offer_if(view.game.turn().has_begun(), "Withdraw", order, Aim::Nothing))
        .card(|act| titled(format!("{} withdraws", act.actor.id)))
        .perform(|act, play| {
            let leaving = act.game.aboard(act.actor.id).chain([act.actor]);
            leaving.for_each(|piece| play.emit(Event::Removed { piece: piece.id }));
            Ok(())
        }),
];

const BEGINS: &str = "The battle begins";

fn until_it_is_over(act: OrderContext<'_, Sides>, found: &mut Objections) {
    found.when(act.game.winners().is_some(), "L-4.8", || "the battle is over");
}

fn offer_lines(view: ReadContext<'_>, _: &Sides, order: Order) -> Vec<AvailableOrder> {
    let line = |(id, _): (SideId, _)| {
        let label = format!("Deployment line for {}", side_name(view.game, Some(id)));
        AvailableOrder::new(label, order.clone().option(options::SIDE, u16::from(id.0) + 1), Aim::Spot)
    };
    if view.game.winners().is_some() { Vec::new() } else { view.game.sides().map(line).collect() }
}

fn line_card(act: OrderContext<'_, Sides>) -> Card {
    let (side, zone) = sequence::zone(act.game, act.order).unzip();
    let mut card = titled(format!("The deployment line is drawn for {}", side_name(act.game, side)));
    card.guides.extend(zone.map(|zone| Guide::new(Role::Zone, Shape::Area(zone), "")));
    card
}

/// One offer for each kind of weapon that is ready, those of this phase first.
fn offer_attacks(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let weapons = view.rules.profile(&piece.design).weapons();
    let mut ready: Vec<_> =
        weapons.filter(|&weapon| view.rules.unreadiness(view.game, piece, weapon).is_none()).collect();
    ready.sort_by_key(|weapon| (weapon.stats.class == Class::Bomb) != (Phase::of(view.game) == Phase::Movement));
    let mut offers = Vec::new();
    for weapon in ready {
        let offer =
            AvailableOrder::new(Phrase::literal(&weapon.stats.name), order.clone().with(&weapon.item.key), Aim::Enemy);
        if !offers.contains(&offer) {
            offers.push(offer);
        }
    }
    offers
}

fn can_move(view: ReadContext<'_>, piece: &Piece) -> bool {
    Phase::of(view.game) == Phase::Movement && view.rules.hindrance(view.game, piece).is_none()
}

fn can_work(view: ReadContext<'_>, piece: &Piece) -> bool {
    Phase::of(view.game) == Phase::Fire && view.rules.idleness(piece).is_none()
}

fn check_hold(act: OrderContext<'_>, found: &mut Objections) {
    if act.rules.class(act.actor) == Class::Base {
        return found.add("L-2.4", "a base never acts");
    }
    let phase = if act.game.turn().has_begun() { Phase::of(act.game) } else { Phase::Movement };
    found.extend(act.rules.go_objection(act.game, act.actor, phase));
}

fn points_card(act: OrderContext<'_>) -> Card {
    let left = act.order.options.get(LEFT).cloned().unwrap_or_else(|| act.rules.points_left(act.actor).to_string());
    let fields = vec![Field::new(LEFT, "Points left", Input::Number, left)];
    Card { fields, ..titled(format!("{}'s points are set by hand", act.actor.id)) }
}
