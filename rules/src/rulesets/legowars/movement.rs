//! Moving, boarding and leaving.

use tabletop::{Degrees, Inches, Measured, Point};

use super::body::{ARMS_REACH, Body, SLACK, within};
use super::marks::{NO_POWER, NO_STEERING, THROWN, TURN_RECORD, TurnFlag};
use super::profile::{STATE, WeaponState};
use super::sequence::{Phase, is_over_the_line};
use super::stats::Class;
use super::{Legowars, marks};
use crate::kit::{Mover, Objections, Passage, Pausable, Pause, Resolver, Route, Space, titled};
use crate::model::{Card, Event, Game, Guide, Kind, Matter, Objection, Order, Piece, Read, Role, Shape, Target};

/// How far off straight a vehicle with no controls may go.
const STRAIGHT: Degrees = Degrees(10.0);
/// A vehicle that shifts no more than this has only been turned.
const ON_THE_SPOT: Inches = Inches(0.5);

impl Legowars {
    /// The route of a move. A trooper who leaves something starts at its edge, and a flyer's height counts for nothing.
    pub(super) fn route(&self, game: &Game, piece: &Piece, order: &Order) -> Option<Route> {
        let mut route = Route::of(piece, order)?;
        let carrier = piece.aboard.and_then(|id| Body::of(game.piece(id)?));
        if let (Some(carrier), [start, next, ..]) = (carrier, route.path.as_mut_slice()) {
            *start = carrier.nearest(*next);
        }
        if piece.kind == Kind::Flyer {
            route.path.iter_mut().for_each(|point| point.z = route.to.pose.at.z);
        }
        if Phase::of(game) == Phase::Deployment || !piece.is_alive() {
            return Some(route);
        }
        let mover = self.mover(game, piece);
        Some(mover.on_top(if Mover::goes_round(order) && self.can_steer(piece) { mover.round(route) } else { route }))
    }

    /// L-5.3: a jet pack hops anything, and nobody walks into an enemy's building. A vehicle steers round troopers.
    pub(super) fn mover<'a>(&'a self, game: &'a Game, piece: &'a Piece) -> Mover<'a> {
        let hops = self.profile(&piece.design).has(Class::JetPack);
        let is_enemy = move |it: &Piece| it.side.is_some() && !game.are_allies(it.side, piece.side);
        Mover::new(Space::new(game, self), piece, move |solid, height| {
            match Mover::plain_passage(piece, solid, height) {
                _ if solid.matter == Matter::Figure => Passage::Barred,
                Passage::Door(_) if game.targeted(solid.target).is_some_and(is_enemy) && !hops => Passage::Barred,
                _ if hops => Passage::Free,
                passage => passage,
            }
        })
    }

    /// How far a piece may still move in this turn; none for what never moves, or is not on the table.
    pub(super) fn shown_move(&self, game: &Game, piece: &Piece) -> Option<Inches> {
        let is_mobile = (self.class(piece).is_trooper() || self.class(piece).is_vehicle()) && piece.placement.is_some();
        is_mobile
            .then(|| if self.hindrance(game, piece).is_some() { Inches::ZERO } else { self.move_left(game, piece) })
    }

    pub(super) fn allowance(&self, game: &Game, piece: &Piece) -> Inches {
        let profile = self.profile(&piece.design);
        let speed = match profile.class() {
            Class::Vehicle | Class::Flyer => profile.speed(self.passengers(game, piece).count()),
            class if class.is_trooper() => profile.speed(0),
            _ => Inches::ZERO,
        };
        (speed - Inches(piece.marks.get(&TURN_RECORD).ballast.into())).max(Inches::ZERO)
    }

    pub(super) fn move_left(&self, game: &Game, piece: &Piece) -> Inches {
        (self.allowance(game, piece) - piece.marks.get(&TURN_RECORD).moved).max(Inches::ZERO)
    }

    /// Why a piece cannot move at all in this turn.
    pub(super) fn hindrance(&self, game: &Game, piece: &Piece) -> Option<Objection> {
        let (class, did) = (self.class(piece), piece.marks.get(&TURN_RECORD).did);
        let (rule, reason) = match class {
            _ if !piece.is_alive() => ("L-7.1", "it is out of the fight"),
            Class::Base => ("L-2.4", "a base never acts"),
            Class::Emplacement | Class::Bunker => ("L-13.1", "an emplacement never moves"),
            _ if did.contains(&TurnFlag::WasBuilt) => ("L-15.8", "it acts from next turn"),
            _ if did.contains(&TurnFlag::Collided) => ("L-5.4", "the collision stopped it"),
            _ if did.contains(&TurnFlag::Turned) => ("L-8.3", "it has spent this turn being turned"),
            _ if did.contains(&TurnFlag::Boarded) => ("L-11.3", "boarding ended his move"),
            _ if piece.marks.get(&NO_POWER) => ("L-10.3", "its power plant is destroyed"),
            Class::Vehicle | Class::Flyer if self.driver(game, piece).is_none() => ("L-8.4", "it has no driver"),
            _ if piece.aboard.is_none() && self.is_stray(game, piece) && self.haven(game, piece).is_none() => {
                ("L-14.5", "an android with no humans to go to stays put")
            }
            _ => return self.radio_silence(game, piece),
        };
        Some(Objection::new(rule, reason))
    }

    pub(super) fn check_move(&self, game: &Game, piece: &Piece, order: &Order, found: &mut Objections) {
        let Some(route) = self.route(game, piece, order) else {
            return found.add("", "say where the move ends");
        };
        if Phase::of(game) == Phase::Deployment {
            return found.when(is_over_the_line(game, piece, route.to), "L-4.1", || "over the deployment line");
        }
        self.check_route(game, piece, &route, found);
        // What a vehicle runs into is asked about as it gets there.
        let contacts: Vec<Target> = self.contacts(game, piece, &route).into_iter().map(|(target, _)| target).collect();
        self.check_way(game, piece, order, &route, &contacts, found);
    }

    /// Objects to what bars a route, but for what is `struck` and the squadmates of those.
    pub(super) fn check_way(
        &self,
        game: &Game,
        piece: &Piece,
        order: &Order,
        route: &Route,
        struck: &[Target],
        found: &mut Objections,
    ) {
        let squads = struck.iter().filter_map(|&target| game.targeted(target)).flat_map(|it| game.squad_of(it));
        let excused: Vec<Target> = squads.map(|mate| mate.id.into()).chain(struck.iter().copied()).collect();
        if piece.placement.is_some() && piece.is_alive() {
            self.mover(game, piece).check(order, route, "L-5.3", &excused, found);
        }
    }

    pub(super) fn check_route(&self, game: &Game, piece: &Piece, route: &Route, found: &mut Objections) {
        found.extend(self.go_objection(game, piece, Phase::Movement));
        if let Some(hindrance) = self.hindrance(game, piece) {
            found.extend([hindrance]);
        } else if let Some(excess) = route.excess(piece, self.move_left(game, piece)) {
            found.add("L-5.2", route.too_far(game, excess));
        }
        found.when(self.swerves(piece, route), "L-8.3", || "with no steering it only goes straight");
        if let Some(haven) = self.wanders(game, piece, route) {
            found.add("L-14.5", format!("an android with no humans must head for {}", haven.id));
        }
    }

    pub(super) fn can_steer(&self, vehicle: &Piece) -> bool {
        self.profile(&vehicle.design).has_controls() && !vehicle.marks.get(&NO_STEERING)
    }

    /// Whether the route only turns a vehicle that has no steering, which takes its whole turn.
    fn is_hand_turn(&self, piece: &Piece, route: &Route) -> bool {
        let turn = piece.placement.map_or(0.0, |from| from.pose.heading.away_from(route.to.pose.heading).0);
        !self.can_steer(piece)
            && turn > STRAIGHT.0
            && route.length() + piece.marks.get(&TURN_RECORD).moved <= ON_THE_SPOT
    }

    fn swerves(&self, piece: &Piece, route: &Route) -> bool {
        if self.can_steer(piece) || self.is_hand_turn(piece, route) {
            return false;
        }
        let set_out = piece.marks.get(&TURN_RECORD).heading.or(piece.placement.map(|from| from.pose.heading));
        let Some(set_out) = set_out else {
            return false;
        };
        let legs = route.legs().filter(|(start, end)| start.plan_distance(*end).0 > SLACK);
        let mut headings = legs.map(|(start, end)| start.heading_to(end)).chain([route.to.pose.heading]);
        headings.any(|heading| heading.away_from(set_out).0 > STRAIGHT.0 + SLACK)
    }

    /// The haven that a stray android's route takes it no closer to.
    fn wanders<'a>(&self, game: &'a Game, piece: &Piece, route: &Route) -> Option<&'a Piece> {
        let haven = self.is_stray(game, piece).then(|| self.haven(game, piece))??;
        let (body, end) = (Body::of(haven)?, route.to.pose.at);
        let gap = |at: Point| at.distance(body.nearest(at));
        (gap(end) >= gap(piece.at()?) && gap(end) > ARMS_REACH).then_some(haven)
    }

    pub(super) fn move_card(&self, game: &Game, piece: &Piece, order: &Order) -> Card {
        let Some(route) = self.route(game, piece, order) else {
            return titled(format!("{} moves", piece.id));
        };
        let title = match (Phase::of(game), piece.aboard) {
            (Phase::Deployment, _) => format!("{} deploys", piece.id),
            (_, Some(carrier)) => format!("{} leaves {carrier}", piece.id),
            _ if route.length().0 < 0.05 => format!("{} turns", piece.id),
            _ => format!("{} moves {}", piece.id, route.length()),
        };
        let mut card = titled(title);
        if Phase::of(game) != Phase::Deployment {
            card.fields = self.mover(game, piece).fields(order, &route);
        }
        card.guides.push(Guide::new(Role::Move, Shape::Path(route.path), ""));
        card
    }

    pub(super) fn travel(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let piece = resolver.piece(order.actor)?;
        let route =
            self.route(&resolver.game, &piece, order).ok_or_else(|| Pause::impossible("say where the move ends"))?;
        let is_free = Phase::of(&resolver.game) == Phase::Deployment || piece.placement.is_none() || !piece.is_alive();
        if !is_free {
            self.begin_go(resolver, &piece, Phase::Movement);
        }
        if piece.aboard.is_some() {
            resolver.emit(Event::Boarded { piece: piece.id, carrier: None });
        }
        if is_free {
            resolver.emit(Event::Placed { piece: piece.id, to: Some(route.to) });
            return Ok(());
        }
        if piece.aboard.is_some() {
            marks::flag(resolver, piece.id, TurnFlag::Left);
        }
        if self.is_hand_turn(&piece, &route) {
            marks::flag(resolver, piece.id, TurnFlag::Turned);
        }
        self.drive(resolver, &piece, order, route)
    }

    /// Moves a piece along a route and charges it.
    pub(super) fn advance(&self, resolver: &mut Resolver<'_>, piece: &Piece, route: &Route) {
        let used = piece.marks.get(&TURN_RECORD).moved + route.length();
        let allowance = self.allowance(&resolver.game, piece);
        route.record(resolver, piece, used, Some(allowance));
        resolver.amend(piece.id, &TURN_RECORD, |record| {
            record.moved = used;
            if !self.can_steer(piece) {
                record.heading = record.heading.or(piece.placement.map(|from| from.pose.heading));
            }
            if piece.kind == Kind::Flyer {
                record.track.extend(route.path.iter().skip((!record.track.is_empty()).into()));
            }
        });
        fetch(resolver, piece, route);
    }

    pub(super) fn check_embark(&self, game: &Game, trooper: &Piece, order: &Order, found: &mut Objections) {
        let Some(carrier) = order.target_piece().and_then(|id| game.piece(id)) else {
            return found.add("", "say what he boards");
        };
        let (profile, class) = (self.profile(&carrier.design), self.class(trooper));
        let is_deploying = Phase::of(game) == Phase::Deployment;
        let drives =
            profile.class().is_vehicle() && profile.can_be_driven_by(class) && self.driver(game, carrier).is_none();
        let passengers = (profile.class().is_vehicle() && !drives).then(|| self.passengers(game, carrier).count() + 1);
        let seats = profile.unit.seats;
        if !is_deploying {
            found.extend(self.go_objection(game, trooper, Phase::Movement));
        }
        found.when(
            !class.is_trooper() || profile.class().is_trooper(),
            "L-11.3",
            || "only a trooper boards, and only a vehicle or a building",
        );
        found.when(!trooper.is_alive() || !carrier.is_alive(), "L-7.1", || "it is out of the fight");
        found.when(!game.are_allies(trooper.side, carrier.side), "L-11.3", || "it belongs to the enemy");
        found.when(trooper.aboard.is_some(), "L-11.3", || "he is aboard something already");
        found.when(
            !is_deploying && !self.is_beside(game, trooper, carrier),
            "L-11.3",
            || "he is not within 1 in of it",
        );
        found.when(
            trooper.marks.get(&TURN_RECORD).did.contains(&TurnFlag::Left),
            "L-11.3",
            || "he cannot leave and board in one turn",
        );
        found.when(passengers.is_some_and(|count| count > seats), "L-11.1", || {
            if seats > 0 { "it is full" } else { "it takes no passengers" }
        });
        found.when(
            passengers.is_some_and(|count| profile.speed(count).0 < 1.0),
            "L-8.6",
            || "its speed would fall below 1 in",
        );
    }

    pub(super) fn embark(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let trooper = resolver.piece(order.actor)?;
        self.begin_go(resolver, &trooper, Phase::Movement);
        if Phase::of(&resolver.game) != Phase::Deployment {
            marks::flag(resolver, trooper.id, TurnFlag::Boarded);
        }
        resolver.board(order)
    }

    /// Settles a demand for proof that a vehicle's passengers fit, or an objection to where a piece starts.
    pub(super) fn challenge(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let (game, piece) = (resolver.game.clone(), resolver.piece(order.target_piece().or(order.actor))?);
        let passengers: Vec<_> = self.passengers(&game, &piece).map(|passenger| passenger.id).collect();
        if passengers.is_empty() {
            if !resolver.confirm("L-4.2", format!("Is {} somewhere sensible?", piece.id), true)? {
                resolver.emit(Event::Placed { piece: piece.id, to: None });
                resolver.say_aside(format!("{} must start somewhere else.", piece.id));
            }
        } else if !resolver.confirm(
            "L-11.2",
            format!("Do all {} passengers fit in {}?", passengers.len(), piece.id),
            true,
        )? {
            resolver.say(format!("They do not fit, so {} leave the battle.", text::listed(&passengers)));
            passengers.into_iter().for_each(|piece| resolver.emit(Event::Removed { piece }));
        }
        Ok(())
    }
}

/// Gives a trooper back the thrown weapons that his route passes.
fn fetch(resolver: &mut Resolver<'_>, trooper: &Piece, route: &Route) {
    let is_passed = |spot: &Point| {
        let gap = Body::point(*spot, Inches::ZERO).closest_on(&route.path);
        gap.is_some_and(|(_, value)| within(Measured { value, error: route.to.error }, ARMS_REACH))
    };
    let (fetched, left): (Vec<Point>, Vec<Point>) = trooper.marks.get(&THROWN).into_iter().partition(is_passed);
    if fetched.is_empty() {
        return;
    }
    let mut design = trooper.design.clone();
    for item in
        design.items.iter_mut().filter(|item| item.stats.choice(STATE) == Some(WeaponState::Thrown)).take(fetched.len())
    {
        item.stats.remove(STATE);
    }
    resolver.emit(Event::Redesigned { piece: trooper.id, design });
    resolver.mark(trooper.id, &THROWN, left);
    resolver.say(format!("{} picks up his weapon.", trooper.id));
}
