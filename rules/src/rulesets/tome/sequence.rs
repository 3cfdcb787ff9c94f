//! Turns, phases and the end of the game, and the orders that are given to no piece.

use text::Key;

use super::context::{Play, View};
use super::deed::{Objections, titled, whole};
use super::marks::TURN_ORDER;
use super::{blast, crew, deployment, flight, mind, time_bomb};
use crate::kit::{Flow, Halt, ending};
use crate::model::{
    Card, Choice, Event, Field, Input, Kind, Lifetime, Offer, Order, Part, Phrase, Piece, Side, SideId, Turn, Verb,
    parts, verbs,
};

const INITIATIVE: &str = "initiative";
const COMBAT: &str = "combat";
const CONCEDE: &str = "concede";
const BLAST: &str = "blast";

/// T-9.5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Movement,
    Combat,
}

impl Phase {
    fn name(self) -> &'static str {
        match self {
            Self::Movement => "Movement",
            Self::Combat => "Combat",
        }
    }
}

pub(super) fn verbs() -> Vec<Verb> {
    vec![
        Verb::new(INITIATIVE, parts::NONE, &[], "Rolls for the first turn and the choice of table edge."),
        Verb::new(verbs::START, parts::NONE, &["first", "as-deployed"], "Ends deployment and begins the first turn."),
        Verb::new(COMBAT, parts::NONE, &[], "Ends the Movement phase, as the turn's first attack does."),
        Verb::new(verbs::END_TURN, parts::NONE, &["walls", "knockback", "chain"], "Ends this side's turn."),
        Verb::new(CONCEDE, parts::NONE, &["side"], "Takes a side out of the battle.").also(&["withdraw"]),
        Verb::new(
            BLAST,
            &[Part::Actor, Part::Piece, Part::Spot, Part::Terrain, Part::Killing],
            &["damage", "walls", "knockback", "chain"],
            "Sets off a blast at a spot.",
        ),
    ]
}

pub(super) fn handles(order: &Order) -> bool {
    [INITIATIVE, verbs::START, COMBAT, verbs::END_TURN, CONCEDE, BLAST].contains(&order.verb.as_str())
}

/// T-9.7: nothing works uncrewed, so only troopers keep a side in the battle.
fn is_soldier(view: View<'_>, piece: &Piece) -> bool {
    piece.kind == Kind::Figure && !view.profile(piece).unit.civilian
}

impl View<'_> {
    pub(super) fn phase(self) -> Phase {
        if self.game.turn().phase == Phase::Combat.name() { Phase::Combat } else { Phase::Movement }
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
        let is_fighting = |&id: &SideId| {
            let mut own =
                self.game.pieces().filter(|piece| piece.side == Some(id) && is_soldier(self, piece)).peekable();
            self.game.side(id).is_some_and(|side| !side.out) && (own.peek().is_none() || own.any(Piece::is_alive))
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
        let hint = || text::suggestion(typed, self.game.sides().map(|(_, side)| &side.name));
        side.map(|(id, _)| Some(id)).ok_or_else(|| format!("there is no side \"{typed}\"; {}", hint()))
    }

    fn side_field(self, key: &str, label: &str, picked: Option<SideId>) -> Field {
        let sides = self.fighting_sides().into_iter().filter_map(|id| self.game.side(id));
        let choices = sides.map(|side| Choice::new(&side.name, side.name.clone())).collect();
        let picked = picked.and_then(|id| self.game.side(id)).map(|side| Key::new(&side.name));
        Field::new(key, label, Input::Choice(choices), picked.unwrap_or_default())
    }
}

pub(super) fn offers(view: View<'_>) -> Vec<Offer> {
    if view.game.turn().has_begun() {
        let labels = [("End turn", verbs::END_TURN), ("Begin combat", COMBAT), ("Concede", CONCEDE)];
        return labels
            .map(|(label, verb)| Offer { is_minor: verb != verbs::END_TURN, ..whole(label, Order::new(verb)) })
            .into();
    }
    let (mut start, mut found) = (Order::new(verbs::START), Objections::default());
    check(view, &start, &mut found);
    if !found.into_vec().is_empty() {
        start = start.option("as-deployed", "on");
    }
    vec![whole("Start", start), whole("Roll for initiative", Order::new(INITIATIVE))]
}

pub(super) fn check(view: View<'_>, order: &Order, found: &mut Objections) {
    let has_started = view.game.turn().has_begun();
    for why in ["first", "side"].into_iter().filter_map(|option| view.named_side(order, option).err()) {
        found.add("", Phrase::literal(&why));
    }
    match order.verb.as_str() {
        BLAST => {
            blast::by_hand(view, order).err().into_iter().for_each(|why| found.add("T-8.1", Phrase::literal(&why)))
        }
        INITIATIVE => {
            found.when(has_started || deployment::is_rolled(view.game), "T-9.2", || "the order of play is settled");
            found.when(view.game.sides().count() < 2, "T-9.2", || "it takes two sides");
        }
        verbs::START => {
            found.when(has_started, "T-9.5", || "the battle has started");
            found.when(view.fighting_sides().is_empty(), "T-9.5", || "there is no side yet; add one");
            if deployment::is_rolled(view.game) && order.toggle("as-deployed") != Some(true) {
                deployment::check(view, found);
            }
        }
        verb => {
            found.when(!has_started, "T-9.5", || "the battle has not started");
            found.when(view.game.winners().is_some(), "T-9.7", || "the battle is over");
            found.when(verb == COMBAT && view.phase() == Phase::Combat, "T-9.5", || "it is the Combat phase already");
        }
    }
}

pub(super) fn card(view: View<'_>, order: &Order) -> Card {
    let turn = view.game.turn();
    let name = |side: Option<SideId>| side.map_or_else(|| "Nobody".to_owned(), |side| view.side_name(side));
    match order.verb.as_str() {
        INITIATIVE => titled("The sides roll for initiative"),
        verbs::START => {
            let first = view.named_side(order, "first").ok().flatten().or(view.fighting_sides().first().copied());
            Card { fields: vec![view.side_field("first", "First turn", first)], ..titled("The battle begins") }
        }
        COMBAT => titled(format!("{} begins combat", name(turn.side))),
        verbs::END_TURN => titled(format!("{} ends its turn", name(turn.side))),
        CONCEDE => {
            let side = view.named_side(order, "side").ok().flatten().or(turn.side);
            Card { fields: vec![view.side_field("side", "Side", side)], ..titled(format!("{} concedes", name(side))) }
        }
        BLAST => {
            let Ok(blast) = blast::by_hand(view, order) else { return titled("A blast") };
            let mut card = titled(format!("A blast of {}", blast.damage));
            card.fields.push(Field::new("damage", "Damage", Input::Dice, blast.damage));
            blast.preview(view, order, &mut card);
            card
        }
        _ => titled(order.verb.title()),
    }
}

pub(super) fn perform(play: &mut Play<'_, '_>, order: &Order) -> Flow {
    let impossible = |why: String| Halt::Impossible(Phrase::literal(&why));
    match order.verb.as_str() {
        INITIATIVE => deployment::roll_initiative(play),
        verbs::START => {
            let first = play.view().named_side(order, "first").map_err(impossible)?;
            start(play, first)
        }
        COMBAT => play.begin_combat(play.game.turn().side),
        CONCEDE => {
            let side = play.view().named_side(order, "side").map_err(impossible)?;
            concede(play, side.or(play.game.turn().side))
        }
        BLAST => {
            let blast = blast::by_hand(play.view(), order).map_err(impossible)?;
            play.explode(&blast)
        }
        _ => end_turn(play),
    }
}

fn start(play: &mut Play<'_, '_>, first: Option<SideId>) -> Flow {
    let game = play.game.clone();
    let view = play.tome.view(&game);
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
    begin_turn(play, 1, side.ok_or_else(|| Halt::Impossible("there is no side yet; add one".into()))?)
}

fn begin_turn(play: &mut Play<'_, '_>, round: u32, side: SideId) -> Flow {
    play.emit(Event::Turn { turn: Turn { round, side: Some(side), phase: Phase::Movement.name().to_owned() } });
    for piece in play.game.clone().pieces().filter(|piece| !piece.marks.is_empty()) {
        if piece.side.is_none_or(|owner| owner == side) {
            play.expire(Some(piece.id), Lifetime::OwnersTurn);
        }
        play.expire(Some(piece.id), Lifetime::Turn);
    }
    play.tome.edition.begin_turn(play, side)
}

fn end_turn(play: &mut Play<'_, '_>) -> Flow {
    let Turn { round, side: Some(side), .. } = play.game.turn().clone() else { return start(play, None) };
    if play.view().phase() == Phase::Movement {
        mind::command_civilians(play);
    }
    flight::settle_emergencies(play, side)?;
    play.set_off_blasts()?;
    time_bomb::tick(play, side)?;
    play.tome.edition.settle(play)?;
    play.expire_troubles(side);
    let view = play.view();
    let next = view.fighting_sides().into_iter().min_by_key(|&next| view.next_round_of(Some(next)));
    match next.map(|next| (view.next_round_of(Some(next)), next)) {
        Some((round, next)) => begin_turn(play, round, next),
        None => begin_turn(play, round + 1, side),
    }
}

fn concede(play: &mut Play<'_, '_>, id: Option<SideId>) -> Flow {
    let Some((id, side)) = id.and_then(|id| Some((id, play.game.side(id)?.clone()))) else { return Ok(()) };
    play.emit(Event::Side { id, side: Side { out: true, ..side } });
    see_who_is_left(play);
    if play.game.winners().is_none() && play.game.turn().side == Some(id) { end_turn(play) } else { Ok(()) }
}

/// T-9.7.
pub(super) fn see_who_is_left(play: &mut Play<'_, '_>) {
    let tome = play.tome;
    ending::settle(play.roller(), |piece| piece.kind == Kind::Figure && !tome.profile(piece).unit.civilian);
}

impl Play<'_, '_> {
    /// Ends the Movement phase if it is `side`'s, as its first attack does.
    pub(super) fn begin_combat(&mut self, side: Option<SideId>) -> Flow {
        let turn = self.game.turn().clone();
        if turn.has_begun()
            && turn.side == side
            && self.view().phase() == Phase::Movement
            && self.game.winners().is_none()
        {
            self.emit(Event::Turn { turn: Turn { phase: Phase::Combat.name().to_owned(), ..turn } });
            mind::command_civilians(self);
        }
        Ok(())
    }
}
