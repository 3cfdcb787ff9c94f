//! One kind of order that a piece can be given, from its button to its dice.

use super::context::{Act, Play, View};
use super::marks::{ATTACKED, BUSY, EFFORT, MOVED};
use super::sequence::Phase;
use crate::kit::Flow;
use crate::model::{Aim, Card, Condition, Kind, Objection, Offer, Order, Part, Phrase, Piece, Verb};

/// When a deed can be done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    /// Its own check says.
    Special,
    /// In either phase of the owner's turn.
    Turn,
    /// A small action of the Movement phase, which costs an inch (T-10.2).
    Small,
    /// In place of the turn's attack.
    Attack,
    /// A long action, which takes the whole turn (T-10.2).
    Long,
}

/// A kind of order.
pub(super) struct Deed {
    pub(super) key: &'static str,
    pub(super) aliases: &'static [&'static str],
    pub(super) parts: &'static [Part],
    pub(super) options: &'static [&'static str],
    pub(super) help: &'static str,
    pub(super) timing: Timing,
    /// What a piece might do, given the bare order. Whole orders with an objection are weeded out afterwards.
    pub(super) offer: fn(View<'_>, &Piece, Order) -> Vec<Offer>,
    /// Its objections, beyond those of its timing.
    pub(super) object: fn(Act<'_>, &mut Objections),
    pub(super) card: fn(Act<'_>) -> Card,
    /// Carries it out. The act shows the game as it stood before.
    pub(super) perform: fn(Act<'_>, &mut Play<'_, '_>) -> Flow,
}

impl Deed {
    pub(super) fn verb(&self) -> Verb {
        Verb::new(self.key, self.parts, self.options, self.help).also(self.aliases)
    }

    pub(super) fn offers(&self, view: View<'_>, piece: &Piece) -> Vec<Offer> {
        let order = Order::new(self.key).by(piece.id);
        let mut found = Objections::default();
        self.check_timing(Act { view, actor: piece, order: &order }, &mut found);
        if found.0.is_empty() { (self.offer)(view, piece, order) } else { Vec::new() }
    }

    pub(super) fn check(&self, act: Act<'_>, found: &mut Objections) {
        self.check_timing(act, found);
        (self.object)(act, found);
        act.tome.edition.check(act, found);
    }

    fn check_timing(&self, act: Act<'_>, found: &mut Objections) {
        let actor = act.actor;
        if self.timing == Timing::Special {
            return;
        }
        act.check_turn(found);
        if self.timing == Timing::Turn {
            return;
        }
        found.when(actor.kind != Kind::Figure, "T-10.2", || "only a trooper can do that");
        act.check_able(actor, found);
        match self.timing {
            Timing::Small => act.check_effort(1.0, found),
            Timing::Attack => found.when(actor.marks.get(&ATTACKED), "T-5.1", || "has attacked already"),
            _ => {
                act.check_movement_phase(found);
                found.when(!act.has_whole_turn(actor), "T-10.2", || "it takes a whole turn");
            }
        }
    }
}

impl Act<'_> {
    /// Whether a trooper has done nothing yet this turn.
    pub(super) fn has_whole_turn(self, trooper: &Piece) -> bool {
        let marks = &trooper.marks;
        marks.get(&MOVED).0 + marks.get(&EFFORT).0 == 0.0 && !marks.get(&ATTACKED) && !marks.get(&BUSY)
    }

    /// The battle is on, the actor lives, and it is its owner's turn. Neutrals act in anybody's.
    pub(super) fn check_turn(self, found: &mut Objections) {
        let (turn, side) = (self.game.turn(), self.actor.side);
        found.when(self.game.winners().is_some(), "T-9.7", || "the battle is over");
        found.when(!turn.has_begun(), "T-9.5", || "the battle has not started");
        found.when(turn.has_begun() && side.is_some() && side != turn.side, "T-9.5", || "not this side's turn");
        found.when(!self.actor.is_alive(), "T-9.5", || format!("{} is dead", self.actor.id));
    }

    /// A trooper is on his feet and not taken up with a long action.
    pub(super) fn check_able(self, trooper: &Piece, found: &mut Objections) {
        found.when(trooper.condition == Condition::Down, "T-10.2", || format!("{} is down", trooper.id));
        found.when(trooper.marks.get(&BUSY), "T-10.2", || format!("{} is busy for the turn", trooper.id));
    }

    pub(super) fn check_movement_phase(self, found: &mut Objections) {
        let is_late = self.phase() == Phase::Combat && !self.has_second_move(self.actor);
        found.when(is_late, "T-9.5", || "the Movement phase is over");
    }

    /// The actor has `inches` of this turn's move to spend on an action.
    pub(super) fn check_effort(self, inches: f64, found: &mut Objections) {
        self.check_movement_phase(found);
        found.when(!self.can_afford(self.actor, inches), "T-10.2", || format!("it takes {inches} in of move"));
    }
}

/// The objections found so far.
#[derive(Default)]
pub(super) struct Objections(Vec<Objection>);

impl Objections {
    pub(super) fn add(&mut self, rule: &str, reason: impl Into<Phrase>) {
        self.push(Objection::new(rule, reason));
    }

    pub(super) fn push(&mut self, objection: Objection) {
        if !self.0.contains(&objection) {
            self.0.push(objection);
        }
    }

    pub(super) fn when<T: Into<Phrase>>(&mut self, broken: bool, rule: &str, reason: impl FnOnce() -> T) {
        if broken {
            self.add(rule, reason());
        }
    }

    /// Withdraws those of one rule, which another replaces.
    pub(super) fn withdraw(&mut self, rule: &str) {
        self.0.retain(|objection| objection.rule != rule);
    }

    pub(super) fn into_vec(self) -> Vec<Objection> {
        self.0
    }
}

/// An offer that needs no pointing.
pub(super) fn whole(label: impl Into<Phrase>, order: Order) -> Offer {
    Offer::new(label, order, Aim::Nothing)
}

/// One offer if `wanted`, or none.
pub(super) fn offer_if(wanted: bool, label: &str, order: Order, aim: Aim) -> Vec<Offer> {
    wanted.then(|| Offer::new(label, order, aim)).into_iter().collect()
}

/// A card with only its title.
pub(super) fn titled(title: impl Into<Phrase>) -> Card {
    Card { title: title.into(), ..Card::default() }
}

/// Words that a player typed, as a part of a phrase.
pub(super) fn quoted(words: &str) -> String {
    Phrase::literal(words.trim()).0
}
