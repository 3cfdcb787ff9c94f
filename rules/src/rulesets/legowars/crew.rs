//! Who belongs with whom: units, drivers, gunners, radios and androids.

use tabletop::Inches;

use super::Legowars;
use super::body::Body;
use super::marks::{MOVED_LAST_TURN, SERVES, TURN_RECORD, Unit};
use super::profile::Profile;
use super::stats::Class;
use crate::kit::{Objections, Pausable, Pause, Resolver};
use crate::model::{Event, Game, Objection, Order, Piece};

impl Profile<'_> {
    pub(super) fn can_be_driven_by(self, rider: Class) -> bool {
        rider == Class::Driver
            || (rider == Class::Mechanic && self.has(Class::Recovery))
            || (rider.is_human() && self.is_rebuilt())
    }
}

impl Legowars {
    /// The unit that a piece takes its go with. Crew go with their machine.
    pub(super) fn unit(&self, game: &Game, piece: &Piece) -> Unit {
        let is_trooper = self.class(piece).is_trooper();
        let machine = piece.aboard.and_then(|id| game.piece(id)).filter(|machine| {
            self.class(machine).is_gun() || self.driver(game, machine).is_some_and(|driver| driver.id == piece.id)
        });
        match (&piece.squad, machine) {
            (Some(squad), _) if is_trooper => Unit::Squad(piece.side, squad.clone()),
            (None, Some(machine)) if is_trooper => Unit::Lone(machine.id),
            _ => Unit::Lone(piece.id),
        }
    }

    /// Whether a piece is in something that keeps it from being a target. A gun is a target even on a base.
    pub(super) fn is_sheltered(&self, game: &Game, piece: &Piece) -> bool {
        let carrier = piece.aboard.and_then(|id| game.piece(id));
        carrier.is_some_and(|carrier| self.class(carrier) != Class::Emplacement) && !self.class(piece).is_gun()
    }

    pub(super) fn driver<'a>(&self, game: &'a Game, vehicle: &Piece) -> Option<&'a Piece> {
        let profile = self.profile(&vehicle.design);
        if !profile.class().is_vehicle() {
            return None;
        }
        game.aboard(vehicle.id).find(|rider| rider.is_alive() && profile.can_be_driven_by(self.class(rider)))
    }

    pub(super) fn passengers<'a>(&'a self, game: &'a Game, vehicle: &Piece) -> impl Iterator<Item = &'a Piece> {
        let driver = self.driver(game, vehicle).map(|driver| driver.id);
        game.aboard(vehicle.id)
            .filter(move |rider| rider.is_alive() && self.class(rider).is_trooper() && Some(rider.id) != driver)
    }

    /// The friendly trooper who is free to work a gun. An android needs a human at hand, so a human is always the one.
    pub(super) fn operator<'a>(&self, game: &'a Game, gun: &Piece) -> Option<&'a Piece> {
        let can_work = |trooper: &&Piece| {
            trooper.is_alive()
                && game.are_allies(trooper.side, gun.side)
                && self.is_beside(game, trooper, gun)
                && (self.class(trooper).is_human()
                    || (self.class(trooper) == Class::Android && !self.is_stray(game, trooper)))
                && !trooper.marks.get(&TURN_RECORD).has_spent_attack()
        };
        game.aboard(gun.id)
            .find(can_work)
            .or_else(|| game.pieces().filter(can_work).min_by_key(|trooper| trooper.squad.is_some()))
    }

    /// Whether a piece is an android with no human in its squad, or in what carries it.
    pub(super) fn is_stray(&self, game: &Game, piece: &Piece) -> bool {
        let is_leader = |other: &Piece| other.is_alive() && self.class(other).is_human();
        self.class(piece) == Class::Android
            && !game.squad_of(piece).any(is_leader)
            && !piece.aboard.is_some_and(|carrier| game.aboard(carrier).any(is_leader))
    }

    /// The nearest member of a friendly squad, or friendly base, that has a living human.
    pub(super) fn haven<'a>(&self, game: &'a Game, android: &Piece) -> Option<&'a Piece> {
        let from = Body::of(android)?;
        let friends = || game.pieces().filter(|piece| piece.is_alive() && piece.side == android.side);
        let humans: Vec<&Piece> = friends().filter(|piece| self.class(piece).is_human()).collect();
        let is_haven = |piece: &&Piece| match self.class(piece) {
            Class::Base => humans.iter().any(|human| self.is_beside(game, human, piece)),
            class => {
                class.is_trooper() && piece.squad.is_some() && humans.iter().any(|human| human.squad == piece.squad)
            }
        };
        let gap = |piece: &Piece| Body::of(piece).map_or(Inches(f64::MAX), |body| body.distance_from(&from).value);
        friends()
            .filter(|piece| piece.placement.is_some())
            .filter(is_haven)
            .min_by(|a, b| gap(a).0.total_cmp(&gap(b).0))
    }

    fn has_radio(&self, game: &Game, member: &Piece) -> bool {
        game.squad_of(member).any(|other| other.is_alive() && self.profile(&other.design).has(Class::Radio))
    }

    /// The android that serves a squad with no CB: the one that its owner chose, or else the first.
    pub(super) fn serving_android<'a>(&self, game: &'a Game, member: &'a Piece) -> Option<&'a Piece> {
        if !self.needs_comm_op(game, member) {
            return None;
        }
        let androids = game.squad_of(member).filter(|other| other.is_alive() && self.class(other) == Class::Android);
        let willing = androids.filter(|android| android.marks.get(&SERVES) != Some(false));
        willing.min_by_key(|android| android.marks.get(&SERVES).is_none())
    }

    /// Whether a trooper is in a squad that is led, and has no CB.
    pub(super) fn needs_comm_op(&self, game: &Game, member: &Piece) -> bool {
        let is_soldier = matches!(self.class(member), Class::Trooper | Class::Android);
        is_soldier && member.squad.is_some() && !self.has_radio(game, member) && !self.is_stray(game, member)
    }

    /// Why a trooper must sit out this movement phase for want of a radio.
    pub(super) fn radio_silence(&self, game: &Game, trooper: &Piece) -> Option<Objection> {
        let has_moved = |piece: &Piece| piece.marks.get(&MOVED_LAST_TURN);
        match self.needs_comm_op(game, trooper).then(|| self.serving_android(game, trooper))? {
            Some(android) => (android.id == trooper.id && has_moved(android))
                .then(|| Objection::new("L-14.3", "an android that serves as CommOp moves every other turn")),
            None => game
                .squad_of(trooper)
                .any(has_moved)
                .then(|| Objection::new("L-14.1", "a squad with no CommOp moves every other turn")),
        }
    }

    pub(super) fn check_comm_op(&self, game: &Game, android: &Piece, found: &mut Objections) {
        if self.class(android) != Class::Android || !self.needs_comm_op(game, android) {
            return found.add("L-14.3", "only an android in a squad with no CB serves as CommOp");
        }
        let has_moved = game.squad_of(android).any(|member| member.marks.get(&TURN_RECORD).moved > Inches::ZERO);
        found.when(has_moved, "L-14.3", || "the choice is made before the squad moves");
    }

    /// Makes an android its squad's CommOp; or, if it is already, leaves the squad with none.
    pub(super) fn choose_comm_op(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let (game, android) = (resolver.game.clone(), resolver.piece(order.actor)?);
        let is_stopping = self.serving_android(&game, &android).is_some_and(|serving| serving.id == android.id);
        for member in game.squad_of(&android).filter(|member| self.class(member) == Class::Android) {
            let serves = if is_stopping { Some(false) } else { (member.id == android.id).then_some(true) };
            resolver.mark(member.id, &SERVES, serves);
        }
        Ok(())
    }

    /// The member of a led squad that a stray android has reached.
    pub(super) fn host<'a>(&self, game: &'a Game, android: &Piece) -> Option<&'a Piece> {
        let haven = self.is_stray(game, android).then(|| self.haven(game, android))?;
        haven.filter(|haven| haven.squad.is_some() && self.is_beside(game, android, haven))
    }

    pub(super) fn join(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let android = resolver.piece(order.actor)?;
        let named = order.target_piece().and_then(|id| resolver.game.piece(id));
        let host = named.or_else(|| self.host(&resolver.game, &android));
        let squad = host.ok_or_else(|| Pause::impossible("no squad is beside it; name a member of one"))?.squad.clone();
        resolver.emit(Event::Assigned { piece: android.id, side: android.side, squad });
        Ok(())
    }
}
