//! The order of play: deployment, initiative, and phases in which the players alternate a unit at a time.
//!
//! A go needs no click to end. An order for a unit of the side that is next ends the go before it.

use tabletop::{Inches, Measured, Outline, Point};
use text::possessive;

use super::Legowars;
use super::marks::{DONE, GO, Go, LEADER, MOVED_LAST_TURN, PASSED, TURN_RECORD, ZONES};
use super::stats::Class;
use crate::kit::{Pausable, Pause, Resolver, Roller, objectives};
use crate::model::{
    Dice, Event, Game, Lifetime, Objection, Order, Phrase, Piece, Placement, Read, Roll, SideId, Target, Turn,
    TurnPhase, options,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Deployment,
    Movement,
    Fire,
}

impl Phase {
    pub(super) fn of(game: &Game) -> Self {
        match (game.turn().round, game.turn().phase) {
            (0, _) => Self::Deployment,
            (_, TurnPhase::Fire) => Self::Fire,
            _ => Self::Movement,
        }
    }

    fn stored(self) -> TurnPhase {
        match self {
            Self::Deployment => TurnPhase::Undivided,
            Self::Movement => TurnPhase::Movement,
            Self::Fire => TurnPhase::Fire,
        }
    }
}

pub(super) fn side_name(game: &Game, side: Option<SideId>) -> String {
    Phrase::literal(side.and_then(|id| game.side(id)).map_or("nobody", |side| &side.name)).0
}

/// Every side in the battle, starting with the one after `side`.
fn sides_after(game: &Game, side: Option<SideId>) -> Vec<SideId> {
    let mut sides = game.sides_in_play();
    sides.sort_by_key(|&id| Some(id) <= side);
    sides
}

impl Legowars {
    /// Why `piece` may not now do something that belongs to `phase`.
    pub(super) fn go_objection(&self, game: &Game, piece: &Piece, phase: Phase) -> Option<Objection> {
        let rule = if phase == Phase::Fire { "L-4.6" } else { "L-4.5" };
        if game.winners().is_some() {
            return Some(Objection::new("L-4.8", "the battle is over"));
        }
        if Phase::of(game) != phase {
            return Some(Objection::new(
                "L-4.4",
                format!("that is for the {} phase", phase.stored().name().to_lowercase()),
            ));
        }
        let go = game.marks.get(&GO);
        if go.unit == Some(self.unit(game, piece)) {
            return None;
        }
        let due = if go.unit.is_some() { go.next } else { game.turn().side };
        if piece.marks.get(&DONE) {
            Some(Objection::new("L-4.7", "its unit has had its go in this phase"))
        } else if piece.side.is_some_and(|side| game.marks.get(&PASSED).contains(&side)) {
            Some(Objection::new("L-4.7", "its side has passed for this phase"))
        } else {
            due.filter(|&due| piece.side != Some(due))
                .map(|due| Objection::new(rule, format!("it is {} go", possessive(&side_name(game, Some(due))))))
        }
    }

    /// Whether a piece has anything that it could do in this phase, were it its go.
    pub(super) fn has_something_to_do(&self, game: &Game, piece: &Piece) -> bool {
        let profile = self.profile(&piece.design);
        let can_act = || match Phase::of(game) {
            Phase::Deployment => false,
            Phase::Movement => {
                let is_crew = piece.aboard.is_some() && piece.squad.is_none() && profile.class() != Class::Mechanic;
                !is_crew && self.hindrance(game, piece).is_none() && self.move_left(game, piece) > Inches::ZERO
            }
            Phase::Fire => {
                let mut guns = profile.weapons().filter(|weapon| weapon.stats.class != Class::Bomb);
                guns.any(|weapon| self.unreadiness(game, piece, weapon).is_none()) || self.idleness(piece).is_none()
            }
        };
        piece.is_alive() && piece.placement.is_some() && !piece.marks.get(&DONE) && can_act()
    }

    /// The first of `sides` with a unit that has yet to take its go.
    fn first_able(&self, game: &Game, sides: Vec<SideId>) -> Option<SideId> {
        let (passed, active) = (game.marks.get(&PASSED), game.marks.get(&GO).unit);
        let is_waiting =
            |piece: &Piece| Some(self.unit(game, piece)) != active && self.has_something_to_do(game, piece);
        let is_able = |side: &SideId| game.of_side(*side).any(is_waiting);
        sides.into_iter().filter(|side| !passed.contains(side)).find(is_able)
    }

    /// Makes it the go of `piece`'s unit, if this is the phase for what it does and its go is still to come.
    pub(super) fn begin_go(&self, resolver: &mut Resolver<'_>, piece: &Piece, phase: Phase) {
        let game = resolver.game.clone();
        let unit = Some(self.unit(&game, piece));
        if Phase::of(&game) != phase
            || piece.marks.get(&DONE)
            || game.marks.get(&GO).unit == unit
            || game.winners().is_some()
        {
            return;
        }
        self.close_go(resolver);
        resolver.mark(None, &GO, Go { unit, ..Go::default() });
        hand_to(resolver, piece.side.or(game.turn().side));
    }

    fn close_go(&self, resolver: &mut Resolver<'_>) {
        let game = resolver.game.clone();
        let Some(unit) = game.marks.get(&GO).unit else { return };
        for member in game.pieces().filter(|piece| self.unit(&game, piece) == unit) {
            resolver.mark(member.id, &DONE, true);
        }
        resolver.mark(None, &GO, Go::default());
    }

    /// Keeps the note of who is next true, and moves on from a side that has nothing left to act with.
    pub(super) fn keep_order(&self, resolver: &mut Resolver<'_>) {
        let game = resolver.game.clone();
        let (go, now) = (game.marks.get(&GO), game.turn().side);
        if Phase::of(&game) == Phase::Deployment || game.winners().is_some() {
            return;
        }
        if go.unit.is_some() {
            resolver.mark(None, &GO, Go { next: self.first_able(&game, sides_after(&game, now)), ..go });
        } else if let Some(side) = self.first_able(&game, now.into_iter().chain(sides_after(&game, now)).collect()) {
            hand_to(resolver, Some(side));
        }
    }

    /// Ends the go in progress. With none, the side passes.
    pub(super) fn end_go(&self, resolver: &mut Resolver<'_>) -> Pausable {
        let now = resolver.game.turn().side;
        if Phase::of(&resolver.game) == Phase::Deployment {
            return self.start(resolver);
        }
        if resolver.game.marks.get(&GO).unit.is_none() {
            let passed = resolver.game.marks.get(&PASSED).into_iter().chain(now).collect();
            resolver.mark(None, &PASSED, passed);
        }
        self.close_go(resolver);
        match self.first_able(&resolver.game, sides_after(&resolver.game, now)) {
            Some(side) => hand_to(resolver, Some(side)),
            None => self.end_phase(resolver)?,
        }
        Ok(())
    }

    pub(super) fn hold(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let piece = resolver.piece(order.actor)?;
        self.begin_go(resolver, &piece, Phase::of(&resolver.game));
        if resolver.game.marks.get(&GO).unit.is_some() && resolver.game.turn().has_begun() {
            self.end_go(resolver)
        } else {
            Ok(())
        }
    }

    pub(super) fn end_phase(&self, resolver: &mut Resolver<'_>) -> Pausable {
        let (round, leader) = (resolver.game.turn().round, resolver.game.marks.get(&LEADER));
        match Phase::of(&resolver.game) {
            Phase::Deployment => return self.start(resolver),
            Phase::Movement => open_phase(resolver, round, Phase::Fire, leader),
            Phase::Fire => {
                self.roll_criticals(resolver)?;
                if objectives::end_turn(resolver) {
                    return Ok(());
                }
                let swapped = sides_after(&resolver.game, leader).first().copied();
                let leader = if self.switches.rolls_each_turn { roll_initiative(resolver)? } else { swapped };
                for piece in resolver.game.clone().pieces() {
                    resolver.mark(piece.id, &MOVED_LAST_TURN, piece.marks.get(&TURN_RECORD).moved > Inches::ZERO);
                    resolver.expire(Some(piece.id), Lifetime::Turn);
                }
                open_phase(resolver, round.saturating_add(1), Phase::Movement, leader);
            }
        }
        Ok(())
    }

    pub(super) fn start(&self, resolver: &mut Resolver<'_>) -> Pausable {
        for piece in resolver.game.clone().pieces() {
            let sections = self.profile(&piece.design).count(Class::Plating);
            if sections > 0 {
                let unit = if sections == 1 { "section" } else { "sections" };
                resolver.say(format!("{} is declared to have {sections} {unit} of vehicle armor.", piece.id));
            }
        }
        let leader = roll_initiative(resolver)?;
        open_phase(resolver, resolver.game.turn().round.max(1), Phase::Movement, leader);
        Ok(())
    }
}

fn hand_to(resolver: &mut Resolver<'_>, side: Option<SideId>) {
    if resolver.game.turn().side != side {
        resolver.emit(Event::Turn { turn: Turn { side, ..resolver.game.turn().clone() } });
    }
}

fn open_phase(resolver: &mut Resolver<'_>, round: u32, phase: Phase, leader: Option<SideId>) {
    for piece in resolver.game.clone().pieces() {
        resolver.expire(Some(piece.id), Lifetime::Phase);
    }
    resolver.expire(None, Lifetime::Phase);
    resolver.mark(None, &LEADER, leader);
    resolver.emit(Event::Turn { turn: Turn { round, side: leader, phase: phase.stored() } });
}

fn roll_initiative(resolver: &mut Resolver<'_>) -> Pausable<Option<SideId>> {
    let mut tied = sides_after(&resolver.game, None);
    while tied.len() > 1 {
        let mut rolls = Vec::new();
        for side in tied {
            let name = resolver.game.side(side).map(|side| side.name.clone()).unwrap_or_default();
            rolls.push((
                resolver.roll(Dice::new(1, 6), &|| Roll::new(format!("{} initiative", possessive(&name)), None))?.total,
                side,
            ));
        }
        let best = rolls.iter().map(|roll| roll.0).max();
        tied = rolls.into_iter().filter(|roll| Some(roll.0) == best).map(|roll| roll.1).collect();
    }
    let leader = tied.first().copied();
    resolver.say(format!("The lead goes to {}.", side_name(&resolver.game, leader)));
    Ok(leader)
}

/// The side that a `line` order names, and the ground between its spot and the nearest edge of the table.
pub(super) fn zone(game: &Game, order: &Order) -> Option<(SideId, Outline)> {
    let side = game.side_named(order.options.text(options::SIDE)?).ok()??;
    let Some(Target::Spot(Point { x, y, .. })) = order.target else { return None };
    let [origin, _, far, _] = game.settings().table.corners();
    let strips = [
        (y, origin, Point { y, ..far }),
        (far.y - y, Point { y, ..origin }, far),
        (x, origin, Point { x, ..far }),
        (far.x - x, Point { x, ..origin }, far),
    ];
    let (_, a, b) = strips.into_iter().min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
    Some((side, Outline::rectangle(a, b)))
}

pub(super) fn draw_line(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let missing = || Pause::impossible("a deployment line needs a side and a spot; write line for Red at 24,6");
    let (side, zone) = zone(&resolver.game, order).ok_or_else(missing)?;
    let mut zones = resolver.game.marks.get(&ZONES);
    zones.insert(side.0.to_string(), zone);
    resolver.mark(None, &ZONES, zones);
    Ok(())
}

/// Whether any part of a piece at `placement` is over its side's deployment line.
pub(super) fn is_over_the_line(game: &Game, piece: &Piece, placement: Placement) -> bool {
    let Some(zone) = piece.side.and_then(|side| game.marks.get(&ZONES).remove(&side.0.to_string())) else {
        return false;
    };
    let corners = piece.footprint.map_or(vec![placement.pose.at], |footprint| footprint.outline(placement.pose).0);
    let [_, _, far, _] = game.settings().table.corners();
    let on_table =
        |at: Point| Point { x: at.x.max(Inches::ZERO).min(far.x), y: at.y.max(Inches::ZERO).min(far.y), ..at };
    let over = |at: Point| Measured { value: zone.nearest(at).distance(at), error: placement.error };
    corners.into_iter().map(on_table).any(|at| !super::body::within(over(at), Inches::ZERO))
}
