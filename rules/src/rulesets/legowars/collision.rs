//! Vehicles running into things.

use std::collections::BTreeSet;

use tabletop::{Inches, Measured, Pose};

use super::body::{Body, SLACK};
use super::damage::points_name;
use super::marks::{TURN_RECORD, TurnFlag};
use super::sequence::Phase;
use super::{Legowars, marks};
use crate::kit::{Bodies, Objections, PASSABLE, Passage, Pausable, Pause, Resolver, Route, Space, targeting, titled};
use crate::model::{
    Card, Event, Game, Guide, Kind, Matter, Objection, Order, Piece, Placement, Role, Shape, Solid, Target, Verdict,
};

/// The camera does not see the way that a piece came, so only a contact this near the end of its move counts.
const END_OF_MOVE: Inches = Inches(0.75);

/// Whether two bodies have any height in common.
fn are_level(a: &Body, b: &Body) -> bool {
    a.at().z <= b.top() && b.at().z <= a.top()
}

/// The part of a route up to where `vehicle` first touches `other`, which it may do up to `leeway` after the end.
fn up_to_contact(vehicle: &Piece, route: &Route, other: &Body, leeway: Inches) -> Option<Route> {
    let footprint = vehicle.footprint?;
    let legs = route.legs().enumerate().filter(|(_, (start, end))| start.plan_distance(*end).0 > SLACK);
    legs.into_iter().find_map(|(index, (start, end))| {
        let (pose, length) = (Pose { at: start, heading: start.heading_to(end) }, start.plan_distance(end));
        let run = other.run_from(pose, footprint.length, footprint.width);
        let run = run.filter(|run| run.0 > SLACK && run.0 <= (length + leeway).0 + SLACK)?;
        let at = start.towards(end, (run.0 / length.0).min(1.0));
        Some(Route::new([&route.path[..=index], &[at]].concat(), Placement::exact(at, pose.heading)))
    })
}

impl Legowars {
    /// What a vehicle's route runs into, in order, with the route up to each. A squad is listed once.
    pub(super) fn contacts(&self, game: &Game, vehicle: &Piece, route: &Route) -> Vec<(Target, Route)> {
        if !self.class(vehicle).is_vehicle() {
            return Vec::new();
        }
        let Some(own) = Body::of(vehicle) else { return Vec::new() };
        let (space, mover) = (Space::new(game, self), self.mover(game, vehicle));
        let is_loose = |piece: &&Piece| {
            let is_apart = piece.aboard.is_none() && ![Some(vehicle.id), vehicle.aboard].contains(&Some(piece.id));
            piece.is_alive() && is_apart && self.bulk(piece).is_none()
        };
        let (centre, reach) =
            (own.at(), route.length() + vehicle.footprint.map_or(Inches::ZERO, |hull| hull.length + hull.width));
        let loose =
            game.pieces_near(centre, reach).filter(is_loose).filter_map(|it| Some((it.id.into(), Body::of(it)?)));
        let stands = |solid: &&Solid| {
            let is_met = solid.matter != Matter::Wreck || mover.bars(solid, centre);
            solid.is_firm() && is_met && solid.target != vehicle.id.into()
        };
        let fixed = space.solids.near(centre, reach).filter(stands).map(|solid| (solid.target, Body::of_solid(solid)));
        let contact = |(target, body): (Target, Body)| {
            let error = game.targeted(target).and_then(|it| it.placement).map_or(Inches::ZERO, |it| it.error);
            let leeway = Measured::leeway(route.to.error + error);
            Some((target, up_to_contact(vehicle, route, &body, leeway).filter(|_| are_level(&own, &body))?))
        };
        let mut contacts: Vec<(Target, Route)> = loose.chain(fixed).filter_map(contact).collect();
        contacts.sort_by(|a, b| a.1.length().0.total_cmp(&b.1.length().0));
        contacts.dedup_by_key(|(target, _)| *target);
        let mut units = BTreeSet::new();
        contacts.retain(|(target, part)| {
            let is_telling = (route.to.error == Inches::ZERO && route.avoided.is_none())
                || route.length() - part.length() <= END_OF_MOVE;
            is_telling && game.targeted(*target).is_none_or(|piece| units.insert(self.unit(game, piece)))
        });
        contacts
    }

    /// Moves a piece along its route, asking about whatever a vehicle touches. One that was seen stays where it was seen.
    pub(super) fn drive(&self, resolver: &mut Resolver<'_>, piece: &Piece, order: &Order, route: Route) -> Pausable {
        let game = resolver.game.clone();
        let mover = self.mover(&game, piece);
        let barriers = mover
            .obstacles(&route)
            .into_iter()
            .filter(|it| it.passage == Passage::Barred && it.matter != Matter::Figure);
        let mut barriers: Vec<Target> = barriers.map(|it| it.target).chain(mover.lodged_in(&route)).collect();
        let is_solid = |target: &Target| game.targeted(*target).is_none_or(|it| it.kind != Kind::Figure);
        barriers.retain(|target| is_solid(target) && order.toggle(PASSABLE) != Some(true));
        for (target, part) in self.contacts(&game, piece, &route) {
            let is_enemy =
                game.targeted(target).is_some_and(|it| it.is_alive() && !game.are_allies(it.side, piece.side));
            let name = targeting::name(&game, target);
            if resolver.confirm(
                "L-5.4",
                format!("Does {} run into {name}?", piece.id),
                is_enemy || barriers.contains(&target),
            )? {
                self.advance(resolver, piece, if route.to.error == Inches::ZERO { &part } else { &route });
                return self.collide(resolver, piece, target, piece.marks.get(&TURN_RECORD).moved + part.length());
            }
            if barriers.contains(&target) {
                resolver.emit(Event::Waived { objection: Objection::new("L-5.3", format!("{name} is in the way")) });
            }
        }
        self.advance(resolver, piece, &route);
        Ok(())
    }

    /// The straight run from where a vehicle stands to where it touches an order's target.
    fn run_up(&self, game: &Game, vehicle: &Piece, order: &Order) -> Option<Route> {
        let (from, footprint, other) = (vehicle.placement?, vehicle.footprint?, Body::of_target(game, order.target?)?);
        let start = from.pose.at;
        let aim = other.nearest(order.towards.unwrap_or(start));
        let pose = Pose { at: start, heading: start.heading_to(aim) };
        let ahead =
            if self.can_steer(vehicle) { None } else { other.run_from(from.pose, footprint.length, footprint.width) };
        let pose = if ahead.is_some() { from.pose } else { pose };
        let run = ahead.or_else(|| other.run_from(pose, footprint.length, footprint.width)).unwrap_or_default();
        let to =
            if run > Inches::ZERO { Placement::exact(start.stepped(pose.heading, run), pose.heading) } else { from };
        Some(Route::new(vec![start, to.pose.at], to))
    }

    pub(super) fn check_ram(&self, game: &Game, vehicle: &Piece, order: &Order, found: &mut Objections) {
        let route = if self.class(vehicle).is_vehicle() { self.run_up(game, vehicle, order) } else { None };
        let (Some(route), Some(target)) = (route, order.target) else {
            return found.add("L-5.4", "it takes a vehicle on the table, and something to run into");
        };
        let bodies = Body::of(vehicle).zip(Body::of_target(game, target));
        let other = game.targeted(target);
        self.check_route(game, vehicle, &route, found);
        self.check_way(game, vehicle, order, &route, &[target], found);
        found.when(
            bodies.is_some_and(|(own, theirs)| !are_level(&own, &theirs)),
            "L-8.9",
            || "a flyer meets only what reaches 6 in up",
        );
        found.when(other.is_some_and(|other| self.is_sheltered(game, other)), "L-11.3", || "he is inside");
        found.when(
            other.is_some_and(|other| !other.is_alive() || other.id == vehicle.id),
            "L-5.4",
            || "there is nothing to run into",
        );
    }

    pub(super) fn ram_card(&self, game: &Game, vehicle: &Piece, order: &Order) -> Card {
        let name = order.target.map(|target| targeting::name(game, target)).unwrap_or_default();
        let mut card = titled(format!("{} rams {name}", vehicle.id).trim_end());
        let (Some(route), Some(target)) = (self.run_up(game, vehicle, order), order.target) else { return card };
        let (own, theirs) = self.blows(game, target, vehicle.marks.get(&TURN_RECORD).moved + route.length());
        let fate = |piece: &Piece, damage: i32| {
            let (left, unit) = (self.points_left(piece), points_name(self.class(piece)));
            match (damage - self.profile(&piece.design).protection()).max(0) {
                _ if self.class(piece).is_trooper() => {
                    format!("{} and any squadmates share {damage} damage.", piece.id)
                }
                harm if harm >= left || piece.kind == Kind::Flyer => format!("{} is destroyed.", piece.id),
                harm => format!("{} loses {harm} of its {left} {unit}.", piece.id),
            }
        };
        card.notes.extend(game.targeted(target).map(|struck| fate(struck, theirs).into()));
        card.notes.push(fate(vehicle, own).into());
        card.rules.push(if game.targeted(target).is_some_and(|it| self.class(it).is_trooper()) {
            "L-5.6"
        } else {
            "L-5.5"
        });
        card.caught = [Some(vehicle.id), order.target_piece()].into_iter().flatten().collect();
        card.guides.push(Guide::new(Role::Warning, Shape::Arrow { from: route.path[0], to: route.to.pose.at }, ""));
        card
    }

    /// Drives up to the target, and gives the vehicle as it was with what it strikes and how far it has come.
    pub(super) fn close_in(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable<(Piece, Target, Inches)> {
        let vehicle = resolver.piece(order.actor)?;
        let (Some(route), Some(target)) = (self.run_up(&resolver.game, &vehicle, order), order.target) else {
            return Err(Pause::impossible("put the vehicle and what it rams on the table"));
        };
        self.begin_go(resolver, &vehicle, Phase::Movement);
        self.advance(resolver, &vehicle, &route);
        let moved = vehicle.marks.get(&TURN_RECORD).moved + route.length();
        Ok((vehicle, target, moved))
    }

    pub(super) fn ram(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let (vehicle, target, moved) = self.close_in(resolver, order)?;
        self.collide(resolver, &vehicle, target, moved)
    }

    /// The damage to the vehicle and to what it strikes, after it has `moved` so far.
    fn blows(&self, game: &Game, target: Target, moved: Inches) -> (i32, i32) {
        let inches = (moved.0 + 1e-6).clamp(0.0, 1e6) as i32;
        match game.targeted(target) {
            Some(struck) if self.class(struck).is_trooper() => (inches, 2 * inches),
            Some(_) => (2 * inches, inches),
            None => (2 * inches, 0),
        }
    }

    fn collide(&self, resolver: &mut Resolver<'_>, vehicle: &Piece, target: Target, moved: Inches) -> Pausable {
        let game = resolver.game.clone();
        let (own, theirs) = self.blows(&game, target, moved);
        marks::flag(resolver, vehicle.id, TurnFlag::Collided);
        resolver.outcome(Some(vehicle.id), Verdict::Hit, "Crash");
        match game.targeted(target).filter(|struck| struck.is_alive()) {
            Some(struck) if struck.kind == Kind::Flyer => super::damage::destroy(resolver, struck, Some(vehicle.id)),
            Some(struck) if self.class(struck).is_trooper() => {
                self.share_out(resolver, self.exposed_squad(&game, struck), theirs, Some(vehicle.id))?;
            }
            Some(struck) => self.harm(resolver, struck.id, theirs, Some(vehicle.id))?,
            None => {}
        }
        if vehicle.kind == Kind::Flyer {
            super::damage::destroy(resolver, vehicle, None);
            return Ok(());
        }
        self.harm(resolver, vehicle.id, own, None)
    }
}
