//! When a piece can be given an order.

use super::context::OrderContext;
use super::marks::{ATTACKED, BUSY, EFFORT, MOVED, SECOND_MOVE};
use crate::kit::Objections;
use crate::model::{Condition, Kind, Piece, TurnPhase};

/// In either phase of the owner's turn.
pub(super) fn own_turn(act: OrderContext<'_>, found: &mut Objections) {
    act.check_turn(found);
}

/// T-10.2: a small action of the Movement phase, which costs an inch.
pub(super) fn small_action(act: OrderContext<'_>, found: &mut Objections) {
    trooper_action(act, found);
    act.check_effort(1.0, found);
}

/// T-10.2: a long action, which takes the whole turn.
pub(super) fn long_action(act: OrderContext<'_>, found: &mut Objections) {
    trooper_action(act, found);
    act.check_movement_phase(found);
    found.when(!act.has_whole_turn(act.actor), "T-10.2", || "it takes a whole turn");
}

pub(super) fn instead_of_attack(act: OrderContext<'_>, found: &mut Objections) {
    trooper_action(act, found);
    found.when(act.actor.marks.get(&ATTACKED), "T-5.1", || "has attacked already");
}

fn trooper_action(act: OrderContext<'_>, found: &mut Objections) {
    act.check_turn(found);
    found.when(act.actor.kind != Kind::Figure, "T-10.2", || "only a trooper can do that");
    act.check_able(act.actor, found);
}

impl OrderContext<'_> {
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
        let is_late = self.phase() == TurnPhase::Combat && !self.actor.marks.get(&SECOND_MOVE);
        found.when(is_late, "T-9.5", || "the Movement phase is over");
    }

    /// The actor has `inches` of this turn's move to spend on an action.
    pub(super) fn check_effort(self, inches: f64, found: &mut Objections) {
        self.check_movement_phase(found);
        found.when(!self.can_afford(self.actor, inches), "T-10.2", || format!("it takes {inches} in of move"));
    }
}
