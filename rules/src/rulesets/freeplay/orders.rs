//! The kinds of order, and all but the attack.

use strum::IntoStaticStr;

use super::attack::WALLS;
use super::stats::{BLAST, DAMAGE, DICE, NEED, PLAIN_ATTACK, Stats};
use super::{Freeplay, MOVED, WOUNDS};
use crate::kit;
use crate::kit::{
    Mover, Objections, OrderContext, OrderTables, PASSABLE, Pausable, Pause, ReadContext, Route, Sides, WriteContext,
    objectives, offer_if, titled,
};
use crate::model::{
    Aim, AvailableOrder, Card, Event, Guide, Lifetime, Order, Phrase, Piece, Role, Shape, Turn, options, parts,
};

type OrderKind<A = Piece> = kit::OrderKind<Freeplay, A>;

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Verb {
    Start,
    EndTurn,
    Move,
    Attack,
    Heal,
}

impl OrderTables for Freeplay {
    type Verb = Verb;
    type Pending = ();

    const SIDE_ORDERS: &[OrderKind<Sides>] = SIDE_ORDERS;

    fn piece_orders(&self) -> impl Iterator<Item = &'static OrderKind> {
        PIECE_ORDERS.iter()
    }
}

const SIDE_ORDERS: &[OrderKind<Sides>] = &[
    OrderKind::for_sides(Verb::Start, "Ends deployment and begins the first turn.")
        .timing(|act, found| found.when(act.game.turn().has_begun(), "", || "the battle has begun already"))
        .offer(|view, _, order| offer_if(view.game.winners().is_none(), "Start", order, Aim::Nothing))
        .card(|_| titled("The battle begins"))
        .perform(next_turn),
    OrderKind::for_sides(Verb::EndTurn, "Passes the turn to the next side.")
        .offer(|view, _, order| {
            offer_if(view.game.turn().has_begun() && view.game.winners().is_none(), "End turn", order, Aim::Nothing)
        })
        .card(|_| titled("The turn ends"))
        .perform(next_turn),
];

const PIECE_ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Move, "Moves a piece, and measures the move.")
        .parts(parts::MOVE)
        .options(&[options::GO_ROUND, PASSABLE])
        .check(check_move)
        .card(move_card)
        .perform(travel),
    OrderKind::for_piece(Verb::Attack, "Measures an attack, rolls its dice and marks the result.")
        .aliases(&["shoot", "fire", "throw", "strike"])
        .parts(parts::ATTACK)
        .options(&[options::SIGHT, DICE.key, NEED.key, DAMAGE.key, BLAST.key, WALLS.key])
        .offer(offer_attacks)
        .check(|act, found| act.rules.check_attack(act.game, act.order, found))
        .card(|act| act.rules.attack_card(act.game, act.order))
        .perform(|act, play| act.rules.resolve_attack(play, act.order)),
    OrderKind::for_piece(Verb::Heal, "Takes a wound off a piece.")
        .offer(|_, piece, order| offer_if(piece.marks.get(&WOUNDS) > 0, "Heal a wound", order, Aim::Nothing))
        .card(|act| titled(format!("{} heals a wound", act.actor.id)))
        .perform(|act, play| {
            play.amend(act.actor.id, &WOUNDS, |wounds| *wounds = wounds.saturating_sub(1));
            Ok(())
        }),
];

/// Passes the turn to the next side, and gives every piece its move and its attack again.
fn next_turn(act: OrderContext<'_, Freeplay, Sides>, play: &mut WriteContext<'_, '_, Freeplay>) -> Pausable {
    let sides = act.game.sides_in_play();
    let next = act.game.turn().side.and_then(|now| sides.iter().copied().find(|&side| side > now));
    if next.is_none() && objectives::end_turn(play.roller()) {
        return Ok(());
    }
    let round = act.game.turn().round.saturating_add(next.is_none().into());
    act.game.pieces().for_each(|piece| play.expire(Some(piece.id), Lifetime::Turn));
    play.emit(Event::Turn { turn: Turn { round, side: next.or(sides.first().copied()), ..Turn::default() } });
    Ok(())
}

/// Whether a move only puts the piece somewhere, with nothing to measure.
fn is_placing(act: OrderContext<'_, Freeplay>) -> bool {
    !act.game.turn().has_begun() || act.actor.placement.is_none() || !act.actor.is_alive()
}

fn route(act: OrderContext<'_, Freeplay>) -> Option<Route> {
    let (route, mover) = (Route::of(act.actor, act.order)?, act.rules.mover(act.game, act.actor));
    Some(match Mover::goes_round(act.order) {
        _ if is_placing(act) => route,
        true => mover.on_top(mover.round(route)),
        false => mover.on_top(route),
    })
}

fn check_move(act: OrderContext<'_, Freeplay>, found: &mut Objections) {
    let Some(route) = route(act).filter(|_| !is_placing(act)) else { return };
    if let Some(excess) = act.rules.move_left(act.actor).and_then(|left| route.excess(act.actor, left)) {
        found.add("", route.too_far(act.game, excess));
    }
    act.rules.mover(act.game, act.actor).check(act.order, &route, "", &[], found);
}

fn move_card(act: OrderContext<'_, Freeplay>) -> Card {
    let Some(route) = route(act) else { return titled("Move") };
    let title = format!("{} moves {}", act.actor.id, act.rules.measure.show(route.length()));
    let fields =
        if is_placing(act) { Vec::new() } else { act.rules.mover(act.game, act.actor).fields(act.order, &route) };
    Card { fields, guides: vec![Guide::new(Role::Move, Shape::Path(route.path), "")], ..titled(title) }
}

fn travel(act: OrderContext<'_, Freeplay>, play: &mut WriteContext<'_, '_, Freeplay>) -> Pausable {
    let piece = act.actor;
    let route = route(act).ok_or_else(|| Pause::impossible("say where the move ends"))?;
    if piece.aboard.is_some() {
        play.emit(Event::Boarded { piece: piece.id, carrier: None });
    }
    if is_placing(act) {
        play.emit(Event::Placed { piece: piece.id, to: Some(route.to) });
        return Ok(());
    }
    let used = piece.marks.get(&MOVED) + route.length();
    route.record(play, piece, used, act.rules.allowance(piece));
    play.mark(piece.id, &MOVED, used);
    Ok(())
}

fn offer_attacks(view: ReadContext<'_, Freeplay>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let arms = view.rules.arms(&piece.design);
    if arms.is_empty() {
        return vec![AvailableOrder::new(PLAIN_ATTACK, order, Aim::Enemy)];
    }
    let offer = |arm: &Stats| {
        let aim = if view.rules.blast(arm).is_some() { Aim::Spot } else { Aim::Enemy };
        AvailableOrder::new(Phrase::literal(&arm.name), order.clone().with(&arm.name), aim)
    };
    arms.iter().map(offer).collect()
}
