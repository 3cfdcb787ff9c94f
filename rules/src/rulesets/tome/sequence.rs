//! Turns, phases and the end of the game, and the orders that are given to no piece.

use text::Key;

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::marks::TURN_ORDER;
use super::verb::Verb;
use super::{blast, civilians, crew, debris, deployment, duties, flight, option_key, time_bomb};
use crate::kit::{Objections, OrderTables, Pausable, Pause, Sides, ending, objectives, titled, whole};
use crate::model::{
    AvailableOrder, Card, Choice, Event, Field, Input, Kind, Lifetime, Order, Part, Piece, Side, SideId, Turn,
    TurnPhase, options,
};

pub(super) const ORDERS: &[OrderKind<Sides>] = &[
    OrderKind::for_sides(Verb::Start, "Ends deployment and begins the first turn.")
        .options(&[option_key::FIRST, option_key::AS_DEPLOYED])
        .timing(|act, found| found.when(act.game.turn().has_begun(), "T-9.5", || "the battle has started"))
        .offer(offer_start)
        .check(|act, found| check_start(act.view, act.order, found))
        .card(|act| {
            let first =
                act.named_side(act.order, option_key::FIRST).ok().flatten().or(act.fighting_sides().first().copied());
            Card { fields: vec![act.side_field(option_key::FIRST, "First turn", first)], ..titled("The battle begins") }
        })
        .perform(|act, play| start(play, act.named_side(act.order, option_key::FIRST).map_err(Pause::impossible)?)),
    OrderKind::for_sides(Verb::Initiative, "Rolls for the first turn and the choice of table edge.")
        .offer(|_, _, order| vec![whole("Roll for initiative", order)])
        .check(|act, found| {
            let is_settled = act.game.turn().has_begun() || deployment::is_rolled(act.game);
            found.when(is_settled, "T-9.2", || "the order of play is settled");
            found.when(act.game.sides_in_play().len() < 2, "T-9.2", || "it takes two sides");
        })
        .card(|_| titled("The sides roll for initiative"))
        .perform(|_, play| deployment::roll_initiative(play)),
    OrderKind::for_sides(Verb::EndTurn, "Ends this side's turn.")
        .options(&blast::OPTIONS)
        .timing(during_battle)
        .offer(|_, _, order| vec![whole("End turn", order)])
        .check(|act, found| duties::check(act.view, found))
        .card(|act| titled(format!("{} turn ends", text::possessive(&act.side_name(act.game.turn().side)))))
        .perform(|_, play| end_turn(play)),
    OrderKind::for_sides(Verb::Combat, "Ends the Movement phase, as the turn's first attack does.")
        .minor()
        .timing(during_battle)
        .offer(|_, _, order| vec![whole("Begin combat", order)])
        .check(|act, found| found.when(act.phase() == TurnPhase::Combat, "T-9.5", || "it is the Combat phase already"))
        .card(|act| titled(format!("Combat begins for {}", act.side_name(act.game.turn().side))))
        .perform(|act, play| play.begin_combat(act.game.turn().side)),
    OrderKind::for_sides(Verb::Concede, "Takes a side out of the battle.")
        .aliases(&["withdraw"])
        .options(&[options::SIDE])
        .minor()
        .timing(during_battle)
        .offer(|_, _, order| vec![whole("Concede", order)])
        .check(|act, found| found.add_error("", act.named_side(act.order, options::SIDE)))
        .card(|act| {
            let side = act.named_side(act.order, options::SIDE).ok().flatten().or(act.game.turn().side);
            Card {
                fields: vec![act.side_field(options::SIDE, "Side", side)],
                ..titled(format!("A white flag from {}", act.side_name(side)))
            }
        })
        .perform(|act, play| {
            concede(play, act.named_side(act.order, options::SIDE).map_err(Pause::impossible)?.or(act.game.turn().side))
        }),
    OrderKind::for_sides(Verb::Blast, "Sets off a blast at a spot.")
        .parts(&[Part::Actor, Part::Piece, Part::Spot, Part::Terrain, Part::Killing])
        .options(&[
            options::DAMAGE,
            option_key::WALLS,
            option_key::KNOCKBACK,
            option_key::CHAIN,
            option_key::LOOSE_EXPLOSIVES,
        ])
        .check(|act, found| found.add_error("T-8.1", blast::by_hand(act.view, act.order)))
        .card(blast_card)
        .perform(|act, play| play.explode(&blast::by_hand(act.view, act.order).map_err(Pause::impossible)?)),
];

/// T-9.7: nothing works uncrewed, so only troopers keep a side in the battle.
fn is_soldier(view: ReadContext<'_>, piece: &Piece) -> bool {
    piece.kind == Kind::Figure && !view.profile(piece).unit.civilian
}

impl ReadContext<'_> {
    /// T-9.5: a side's turn is Movement and then Combat.
    pub(super) fn phase(self) -> TurnPhase {
        if self.game.turn().phase == TurnPhase::Combat { TurnPhase::Combat } else { TurnPhase::Movement }
    }

    /// Every side in the order of their turns; latecomers go last.
    fn turn_order(self) -> Vec<SideId> {
        let rolled = self.game.marks.get(&TURN_ORDER);
        let mut sides: Vec<SideId> = self.game.sides().map(|(id, _)| id).collect();
        sides.sort_by_key(|side| rolled.iter().position(|own| own == side).unwrap_or(usize::MAX));
        sides
    }

    /// The sides that still take turns: those that have neither left nor lost every trooper that they had.
    pub(super) fn fighting_sides(self) -> Vec<SideId> {
        let in_play = self.game.sides_in_play();
        let is_fighting = |&id: &SideId| {
            let mut own =
                self.game.pieces().filter(|piece| piece.side == Some(id) && is_soldier(self, piece)).peekable();
            in_play.contains(&id) && (own.peek().is_none() || own.any(Piece::is_alive))
        };
        self.turn_order().into_iter().filter(is_fighting).collect()
    }

    /// T-1.9: the round in which a side's next turn begins.
    pub(super) fn next_round_of(self, side: Option<SideId>) -> u32 {
        let (turn, order) = (self.game.turn(), self.turn_order());
        let place = |side: Option<SideId>| order.iter().position(|&own| Some(own) == side);
        (turn.round + u32::from(place(side) <= place(turn.side))).max(1)
    }

    /// The side that an order's option names, by its name.
    fn named_side(self, order: &Order, option: &str) -> Result<Option<SideId>, String> {
        let Some(typed) = order.options.get(option) else { return Ok(None) };
        let side = self.game.sides().find(|(_, side)| Key::new(&side.name) == Key::new(typed));
        side.map(|(id, _)| Some(id))
            .ok_or_else(|| text::unknown("side", typed, self.game.sides().map(|(_, side)| &side.name)))
    }

    fn side_field(self, key: &str, label: &str, picked: Option<SideId>) -> Field {
        let sides = self.turn_order().into_iter().filter_map(|id| self.game.side(id)).filter(|side| !side.out);
        let choices = sides.map(|side| Choice::new(&side.name, side.name.clone())).collect();
        let picked = picked.and_then(|id| self.game.side(id)).map(|side| Key::new(&side.name));
        Field::new(key, label, Input::Choice(choices), picked.unwrap_or_default())
    }
}

fn during_battle(act: OrderContext<'_, Sides>, found: &mut Objections) {
    found.when(!act.game.turn().has_begun(), "T-9.5", || "the battle has not started");
    found.when(act.game.winners().is_some(), "T-9.7", || "the battle is over");
}

/// Armies that are out of place do not keep the button from the players, who then start as they are deployed.
fn offer_start(view: ReadContext<'_>, _: &Sides, order: Order) -> Vec<AvailableOrder> {
    let mut found = Objections::default();
    check_start(view, &order, &mut found);
    vec![whole("Start", if found.is_empty() { order } else { order.option(option_key::AS_DEPLOYED, "on") })]
}

fn check_start(view: ReadContext<'_>, order: &Order, found: &mut Objections) {
    found.add_error("", view.named_side(order, option_key::FIRST));
    found.when(view.fighting_sides().is_empty(), "T-9.5", || "there is no side yet; add one");
    if deployment::is_rolled(view.game) && order.toggle(option_key::AS_DEPLOYED) != Some(true) {
        deployment::check(view, found);
    }
}

fn blast_card(act: OrderContext<'_, Sides>) -> Card {
    let Ok(blast) = blast::by_hand(act.view, act.order) else { return titled("A blast") };
    let mut card = titled(format!("A blast of {}", blast.damage));
    card.fields.push(Field::new(options::DAMAGE, "Damage", Input::Dice, blast.damage));
    blast.preview(act.view, act.order, &mut card);
    card
}

fn start(play: &mut WriteContext<'_, '_>, first: Option<SideId>) -> Pausable {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    let mut order = view.turn_order();
    if let Some(place) = order.iter().position(|&side| Some(side) == first) {
        order.rotate_left(place);
        play.mark(None, &TURN_ORDER, order);
    }
    if deployment::is_rolled(&game) {
        let mut found = Objections::default();
        deployment::check(view, &mut found);
        let faults = found.into_vec().into_iter().map(|objection| Event::Waived { objection });
        let fresh: Vec<Event> = faults.filter(|waived| !play.events.contains(waived)).collect();
        fresh.into_iter().for_each(|waived| play.emit(waived));
    }
    view.living().filter(|piece| view.is_vehicle(piece)).for_each(|vehicle| crew::fix_driver(play, vehicle));
    let side = play.view().fighting_sides().first().copied();
    begin_turn(play, 1, side.ok_or_else(|| Pause::impossible("there is no side yet; add one"))?)
}

fn begin_turn(play: &mut WriteContext<'_, '_>, round: u32, side: SideId) -> Pausable {
    play.emit(Event::Turn { turn: Turn { round, side: Some(side), phase: TurnPhase::Movement } });
    for piece in play.game.clone().pieces().filter(|piece| !piece.marks.is_empty()) {
        if piece.side.is_none_or(|owner| owner == side) {
            play.expire(Some(piece.id), Lifetime::OwnersTurn);
        }
        play.expire(Some(piece.id), Lifetime::Turn);
    }
    play.rules.edition.begin_turn(play, side)
}

fn end_turn(play: &mut WriteContext<'_, '_>) -> Pausable {
    let Turn { round, side: Some(side), .. } = play.game.turn().clone() else { return start(play, None) };
    if play.view().phase() == TurnPhase::Movement {
        civilians::command_civilians(play);
    }
    duties::lose_strays(play, side);
    debris::rot(play, side);
    flight::settle_emergencies(play, side)?;
    play.set_off_blasts()?;
    time_bomb::tick(play, side)?;
    play.rules.edition.settle(play)?;
    play.expire_troubles(side);
    let view = play.view();
    let next = view.fighting_sides().into_iter().min_by_key(|&next| view.next_round_of(Some(next)));
    let (next_round, next) = next.map_or((round + 1, side), |next| (view.next_round_of(Some(next)), next));
    if next_round > round && objectives::end_turn(play.roller()) {
        return Ok(());
    }
    begin_turn(play, next_round, next)
}

fn concede(play: &mut WriteContext<'_, '_>, id: Option<SideId>) -> Pausable {
    let Some((id, side)) = id.and_then(|id| Some((id, play.game.side(id)?.clone()))) else { return Ok(()) };
    play.emit(Event::Side { id, side: Side { out: true, ..side } });
    see_who_is_left(play);
    if play.game.winners().is_none() && play.game.turn().side == Some(id) { end_turn(play) } else { Ok(()) }
}

/// T-9.7: a side with no living trooper is out, and the battle ends when only allies are left.
pub(super) fn see_who_is_left(play: &mut WriteContext<'_, '_>) {
    let tome = play.rules;
    ending::settle(play.roller(), |piece| piece.kind == Kind::Figure && !tome.profile(piece).unit.civilian);
}

impl WriteContext<'_, '_> {
    /// Ends the Movement phase if it is `side`'s, as its first attack does.
    pub(super) fn begin_combat(&mut self, side: Option<SideId>) -> Pausable {
        let turn = self.game.turn().clone();
        if turn.has_begun()
            && turn.side == side
            && self.view().phase() == TurnPhase::Movement
            && self.game.winners().is_none()
        {
            self.emit(Event::Turn { turn: Turn { phase: TurnPhase::Combat, ..turn } });
            civilians::command_civilians(self);
        }
        Ok(())
    }
}
