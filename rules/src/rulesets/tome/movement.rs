//! Moves, and the allowance that they are charged against.

use tabletop::{Degrees, Inches, Measured, Point};

use super::context::{OrderContext, OrderKind, REACH, ReadContext, WriteContext, heading};
use super::duties::SHORTFALL;
use super::kerpow::{Row, TO_THE_TREE, suffers, trouble};
use super::marks::{BUSY, EFFORT, GOING, Going, HALTED, Halted, MOVED, STRIP, TRAIL};
use super::terrain_cost::{Care, Crossing};
use super::verb::Verb;
use super::{crew, deployment, melee, option_key, timing};
use crate::kit::{Mover, Objections, OrderTables, Passage, Pausable, Pause, Route, offer_if, targeting, titled, whole};
use crate::model::{
    Aim, AvailableOrder, Card, Condition, Event, Field, Guide, Kind, Matter, Objection, Order, Part, Piece, Placement,
    Role, Shape, options, parts, verbs,
};

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Move, "Moves a piece by any waypoints, and charges its allowance.")
        .aliases(&["go", "walk", "run", "fly"])
        .parts(parts::MOVE)
        .options(&[
            options::GO_ROUND,
            option_key::SLOPE,
            option_key::WATER,
            option_key::OBSTACLES,
            option_key::CLIMB,
            option_key::JUMP,
            option_key::ROUGH,
            option_key::DOOR,
            option_key::FREE_STRIKES,
            option_key::CORNERED,
        ])
        .offer(offer)
        .check(check)
        .card(card)
        .perform(perform),
    OrderKind::for_piece(Verb::Face, "Turns a piece towards something, which is free.")
        .parts(&[Part::Actor, Part::Piece, Part::Spot, Part::Terrain])
        .minor()
        .timing(timing::own_turn)
        .offer(|view, piece, order| offer_if(view.can_move(piece), "Face", order, Aim::Spot))
        .check(check_face)
        .card(|act| titled(format!("{} turns towards {}", act.actor.id, act.target_name())))
        .perform(face),
];

/// T-13.5: a landed flyer's speed in inches.
const TAXI_SPEED: f64 = 4.0;
/// A piece whose heading changes by less has not been turned.
const UNTURNED: Degrees = Degrees(0.05);
/// How far off straight a path may be and still count as straight.
pub(super) const STRAIGHT: Degrees = Degrees(10.0);

impl<'a> ReadContext<'a> {
    /// T-11.3, T-13.7: how fast a vehicle goes with those aboard.
    pub(super) fn laden_speed(self, vehicle: &'a Piece) -> Inches {
        let fives = self.passengers(vehicle).count() / 5;
        (self.profile(vehicle).speed() - Inches(3.0) * fives as f64).max(Inches::ZERO)
    }

    /// T-10.1: its Move with the flat costs of this turn, which may be below nothing.
    fn flat_allowance(self, piece: &'a Piece, going: Going) -> f64 {
        let slope = f64::from(going.slope);
        let own = match piece.kind {
            Kind::Figure if self.profile(piece).power() == 0 => 0.0,
            Kind::Figure => self.profile(piece).speed().0 - slope - self.burden(piece),
            Kind::Flyer if !self.is_airborne(piece) => TAXI_SPEED.min(self.laden_speed(piece).0) - 2.0 * slope,
            Kind::Vehicle | Kind::Flyer => self.laden_speed(piece).0 - 2.0 * slope,
            Kind::Building | Kind::Object => 0.0,
        };
        own - piece.marks.get(&EFFORT).0
    }

    /// T-10.1: the share of its Move that a piece has over such ground.
    pub(super) fn pace(self, piece: &'a Piece, going: Going) -> f64 {
        let halvings = [going.water, going.rough, suffers(piece, Row::HalfSpeed), suffers(piece, Row::StuckInReverse)];
        halvings.into_iter().filter(|&applies| applies).fold(self.hauling_pace(piece), |pace, _| pace / 2.0)
    }

    /// T-10.1: how far it may go this turn over such ground, having spent `more` on actions.
    pub(super) fn allowance_for(self, piece: &'a Piece, going: Going, more: Inches) -> Inches {
        let allowance = Inches((self.flat_allowance(piece, going) - more.0).max(0.0)) * self.pace(piece, going);
        match piece.marks.get(&STRIP) {
            Some(strip) => strip.max(self.laden_speed(piece)),
            None if self.is_under(piece, Row::PitStop) && !self.is_airborne(piece) => allowance.min(TO_THE_TREE),
            None => allowance * self.rules.edition.pace(self, piece),
        }
    }

    /// How far it may still move this turn.
    pub(super) fn move_left(self, piece: &'a Piece) -> Inches {
        let allowance = self.allowance_for(piece, piece.marks.get(&GOING), Inches::ZERO);
        (allowance - piece.marks.get(&MOVED)).max(Inches::ZERO)
    }

    /// In its own turn a piece shows what it has left, and otherwise what it will have. Some things never move.
    pub(super) fn shown_move(self, piece: &'a Piece) -> Option<Inches> {
        let is_mobile = (piece.kind == Kind::Figure || self.is_vehicle(piece)) && piece.placement.is_some();
        is_mobile.then(|| match self.game.turn().side == piece.side && self.game.turn().has_begun() {
            true if self.can_move(piece) => self.move_left(piece),
            true => Inches::ZERO,
            false => self.full_move(piece),
        })
    }

    /// How far it could move in a fresh turn on level ground.
    fn full_move(self, piece: &'a Piece) -> Inches {
        self.allowance_for(piece, Going::default(), -piece.marks.get(&EFFORT))
    }

    /// Whether an action of so many inches still fits into this turn's move.
    pub(super) fn can_afford(self, piece: &'a Piece, inches: f64) -> bool {
        let going = piece.marks.get(&GOING);
        let is_left = self.allowance_for(piece, going, Inches(inches)).rounded() >= piece.marks.get(&MOVED).rounded();
        is_left && self.flat_allowance(piece, going) >= inches
    }

    /// Whether the rules let it move now.
    pub(super) fn can_move(self, piece: &'a Piece) -> bool {
        let order = Order::new(verbs::MOVE).by(piece.id);
        let (act, mut found) =
            (OrderContext { view: self, actor: piece, verb: Verb::Move, order: &order }, Objections::default());
        check_mover(act, &mut found);
        self.rules.edition.check(act, &mut found);
        piece.placement.is_some() && found.is_empty()
    }

    /// The rule by which a vehicle must run straight at full speed, and whether that is straight ahead.
    pub(super) fn runaway(self, vehicle: &'a Piece) -> Option<(&'static str, bool)> {
        if self.is_airborne(vehicle) && !self.is_steered(vehicle) {
            Some(("T-7.9", true))
        } else if self.is_under(vehicle, Row::Ranting) {
            Some(("T-14.2", true))
        } else {
            suffers(vehicle, Row::SteeringGone).then_some(("T-14.2", false))
        }
    }

    /// Whether it can go no way but straight ahead.
    pub(super) fn is_unsteerable(self, vehicle: &'a Piece) -> bool {
        self.runaway(vehicle).is_some_and(|(_, ahead)| ahead) || self.profile(vehicle).toggle("controls") == Some(false)
    }

    /// T-14.2, row 9: whether a vehicle at `spot` is beside a tree, which is any cover that has been drawn.
    fn is_by_a_tree(self, vehicle: &Piece, spot: Point, within: Inches) -> bool {
        let reach = within + vehicle.footprint.map_or(Inches::ZERO, |hull| hull.length / 2.0);
        let mut trees = self.space().solids.near(spot, reach).filter(|solid| solid.matter == Matter::Cover);
        trees.any(|tree| tree.outline.nearest(spot).distance(spot) <= reach)
    }
}

/// A move order, measured.
struct Step {
    route: Route,
    crossing: Crossing,
    /// What it takes off the allowance.
    effort: Inches,
    /// The turn's path so far, this move included.
    used: Inches,
    allowance: Inches,
}

impl Step {
    fn of(act: OrderContext<'_>) -> Result<Self, Objection> {
        let OrderContext { view, actor, order, .. } = act;
        let mut route = Route::of(actor, order).ok_or_else(|| Objection::new("", "say where it moves to"))?;
        if let Some((from, to)) = route.legs().last().filter(|(from, to)| order.to.is_none() && from != to) {
            let turn = Degrees(if suffers(actor, Row::StuckInReverse) { 180.0 } else { 0.0 });
            route.to.pose.heading = (from.heading_to(to) + turn).normalised();
        }
        // Whoever gets out starts from the hull, and pays for the door.
        let carrier = if actor.kind == Kind::Figure { view.carrier(actor) } else { None };
        if let (Some(carrier), [start, next, ..]) = (carrier, route.path.as_mut_slice()) {
            *start = carrier.nearest(*next).unwrap_or(*start);
        }
        if is_placing(act) {
            return Ok(Self::along(act, route));
        }
        let is_free = view.runaway(actor).is_none() && !view.is_unsteerable(actor);
        let by = |care| {
            let (mover, route) = (view.mover(actor, Some(order), care), route.clone());
            Self::along(act, mover.on_top(if is_free && Mover::goes_round(order) { mover.round(route) } else { route }))
        };
        let (hasty, before) = (by(Care::Hasty), actor.marks.get(&GOING));
        let is_slowed = (hasty.crossing.going.water, hasty.crossing.going.rough) != (before.water, before.rough);
        let wary = (is_slowed && Mover::goes_round(order)).then(|| by(Care::Wary));
        let is_better =
            |wary: &Self| wary.route.avoided.is_some() && wary.allowance - wary.used > hasty.allowance - hasty.used;
        Ok(wary.filter(is_better).unwrap_or(hasty))
    }

    fn along(act: OrderContext<'_>, route: Route) -> Self {
        let OrderContext { view, actor, .. } = act;
        let is_getting_out = actor.kind == Kind::Figure && actor.aboard.is_some();
        let crossing = Crossing::of(act, &route);
        let effort = crossing.effort(act).max(Inches(if is_getting_out { 1.0 } else { 0.0 }));
        let length: Inches = route.legs().map(|(from, to)| from.plan_distance(to)).sum();
        let used = actor.marks.get(&MOVED) + length + crossing.climbing();
        Self { allowance: view.allowance_for(actor, crossing.going, effort), route, crossing, effort, used }
    }

    fn leeway(&self, piece: &Piece) -> Inches {
        Measured::leeway(self.route.error(piece))
    }

    /// Whether it is at most a turn on the spot, which is free.
    fn is_still(&self, piece: &Piece) -> bool {
        let stays = self.route.legs().all(|(from, to)| from.plan_distance(to).rounded() == Inches::ZERO);
        stays && self.crossing.climbing() == Inches::ZERO && piece.aboard.is_none()
    }

    fn turns(&self, piece: &Piece) -> bool {
        self.route.to.pose.heading.away_from(heading(piece)) > UNTURNED
    }

    /// Whether every leg runs along `direction`.
    fn runs_along(&self, direction: Degrees) -> bool {
        let mut legs = self.route.legs().filter(|(from, to)| from.plan_distance(*to) > Inches(0.1));
        legs.all(|(from, to)| from.heading_to(to).away_from(direction) <= STRAIGHT)
    }

    fn enemies_left<'a>(&self, act: OrderContext<'a>) -> Vec<&'a Piece> {
        if act.view.locked_with(act.actor).is_empty() {
            return Vec::new();
        }
        let mut after = act.game.clone();
        after.apply(&Event::Boarded { piece: act.actor.id, carrier: None });
        after.apply(&Event::Placed { piece: act.actor.id, to: Some(self.route.to) });
        melee::left_behind(act.view, act.rules.view(&after), act.actor)
    }
}

/// Whether a move only puts the piece somewhere, with nothing to charge.
fn is_placing(act: OrderContext<'_>) -> bool {
    let actor = act.actor;
    let is_mobile = matches!(actor.kind, Kind::Figure | Kind::Vehicle | Kind::Flyer) && actor.is_alive();
    !act.game.turn().has_begun() || actor.placement.is_none() || !is_mobile
}

fn offer(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    if !view.can_move(piece) || view.move_left(piece) < Inches(0.05) {
        return Vec::new();
    }
    let mut offers = vec![AvailableOrder::new("Move", order.clone(), Aim::Spot)];
    if let (Some((_, true)), Some(at)) = (view.runaway(piece), piece.at()) {
        let to = Placement::exact(at.stepped(heading(piece), view.run_left(piece)), heading(piece));
        let (mover, route) = (view.mover(piece, None, Care::Hasty), Route::new(vec![at, to.pose.at], to));
        let barrier = mover.obstacles(&route).into_iter().find(|obstacle| obstacle.passage == Passage::Barred);
        offers.push(match barrier.map(|barrier| barrier.target).or_else(|| mover.lodged_in(&route)) {
            Some(target) => {
                let ram = Order::new(Verb::Ram.into()).by(piece.id).at(target);
                whole(format!("Run straight into {}", targeting::name(view.game, target)), ram)
            }
            None => whole("Run straight on", order.to(to)),
        });
    }
    offers
}

/// A vehicle that cannot stop makes its run even if its side has begun to shoot.
pub(super) fn check_phase(act: OrderContext<'_>, found: &mut Objections) {
    if act.runaway(act.actor).is_none() {
        act.check_movement_phase(found);
    }
}

/// Why a piece may not move at all.
fn check_mover(act: OrderContext<'_>, found: &mut Objections) {
    let OrderContext { view, actor, .. } = act;
    act.check_turn(found);
    check_phase(act, found);
    found.when(matches!(actor.kind, Kind::Building | Kind::Object), "T-10.1", || "it does not move by itself");
    if actor.kind == Kind::Figure {
        act.check_able(actor, found);
        view.carrier(actor).into_iter().for_each(|carrier| crew::check_unloading(view, carrier, found));
    } else if view.is_vehicle(actor) {
        let driver = view.driver(actor);
        if !view.is_airborne(actor) {
            view.check_driver(actor, found);
        }
        found.when(driver.is_some_and(|driver| driver.marks.get(&BUSY)), "T-10.2", || "its driver is busy");
        found.when(actor.condition == Condition::Down, "T-14.2", || "it is overturned");
        let is_outside = trouble(actor, Row::PitStop).is_some_and(|stop| stop.from < view.game.turn().round);
        found.when(is_outside && !view.is_airborne(actor), "T-14.2", || "its driver is outside");
        let has_no_tree = || actor.at().is_some_and(|at| !view.is_by_a_tree(actor, at, TO_THE_TREE + REACH));
        let is_stopping = view.is_under(actor, Row::PitStop) && !view.is_airborne(actor) && !is_outside;
        found.when(is_stopping && has_no_tree(), "T-14.2", || "it may drive only to a tree, and none is in reach");
        found.when(view.is_under(actor, Row::Lost), "T-14.2", || "lost for the turn");
        let is_crippled = suffers(actor, Row::DriveGone) || suffers(actor, Row::EngineGone);
        found.when(is_crippled && actor.marks.get(&STRIP).is_none(), "T-14.2", || "it cannot move");
        match actor.marks.get(&HALTED) {
            Some(Halted::Unloaded) => found.add("T-13.9", "it has unloaded troops this turn"),
            Some(Halted::UnderRepair) => found.add("P-7.3", "a mechanik is working on it"),
            Some(Halted::Crashed) => found.add("T-15.1", "a collision has stopped it"),
            None => {}
        }
    }
}

pub(super) fn check(act: OrderContext<'_>, found: &mut Objections) {
    let step = match Step::of(act) {
        Ok(step) => step,
        Err(objection) => return found.extend([objection]),
    };
    if !act.game.turn().has_begun() {
        return deployment::check_place(act, step.route.to.pose.at, found);
    }
    // Whatever is not on the table yet is simply put there.
    if act.actor.placement.is_none() || (step.is_still(act.actor) && !step.turns(act.actor)) {
        return;
    }
    if step.is_still(act.actor) {
        return check_turning(act, step.route.to, found);
    }
    check_mover(act, found);
    if is_placing(act) {
        return;
    }
    let excess = step.used.rounded() - step.allowance;
    let rule = if act.actor.kind == Kind::Figure { "T-10.1" } else { "T-13.1" };
    found.when(excess.0 > step.leeway(act.actor).0 + 1e-9, rule, || {
        step.route.too_far(act.game, excess.max(Inches(0.1)))
    });
    let rammed =
        act.subject().map(|subject| act.body(subject).id.into()).or(act.order.target).filter(|_| act.verb == Verb::Ram);
    step.crossing.check(act, &step.route, rammed, found);
    if act.is_vehicle(act.actor) {
        check_steering(act, &step, found);
    }
}

fn check_steering(act: OrderContext<'_>, step: &Step, found: &mut Objections) {
    let ahead = heading(act.actor);
    let is_reversing = suffers(act.actor, Row::StuckInReverse);
    let ahead = if is_reversing { ahead + Degrees(180.0) } else { ahead };
    if let Some((rule, is_ahead)) = act.runaway(act.actor) {
        let own = step.route.path.first().map_or(ahead, |start| start.heading_to(step.route.to.pose.at));
        let (end, slack) = (step.route.to.pose.at, step.leeway(act.actor) + SHORTFALL);
        let is_at_the_edge = act.space().share_on_table(end, end.stepped(own, slack)).is_some();
        let is_short = step.used + slack < step.allowance && act.verb == Verb::Move && !is_at_the_edge;
        let is_crooked = !step.runs_along(if is_ahead { ahead } else { own });
        found.when(is_short || is_crooked, rule, || format!("it must run straight on for {}", step.allowance));
    }
    let has_controls = act.own().toggle("controls") != Some(false);
    found.when(!has_controls && !step.runs_along(ahead), "T-11.9", || "with no controls it only goes straight");
    let end = step.route.to.pose;
    let is_swung = end.heading.away_from(heading(act.actor)) > STRAIGHT && !is_reversing && step.runs_along(ahead);
    found.when(is_swung && act.is_unsteerable(act.actor), "T-11.9", || "it cannot steer");
    let is_stopping = act.is_under(act.actor, Row::PitStop) && !act.is_airborne(act.actor) && act.can_move(act.actor);
    found.when(is_stopping && !act.is_by_a_tree(act.actor, end.at, REACH), "T-14.2", || "it may drive only to a tree");
    let is_forward =
        step.route.legs().last().is_some_and(|(from, to)| from.heading_to(to).away_from(end.heading).0 < 90.0);
    found.when(is_reversing && is_forward, "T-14.2", || "it only goes backwards");
}

fn card(act: OrderContext<'_>) -> Card {
    let actor = act.actor.id;
    let Ok(step) = Step::of(act) else { return titled(format!("{actor} moves")) };
    if is_placing(act) {
        return titled(format!("{actor} is placed"));
    }
    let mut card = titled(format!("{actor} moves {:.1} of {}", step.used.0, step.allowance));
    card.fields.extend(act.mover(act.actor, Some(act.order), Care::Hasty).round_field(act.order, &step.route));
    card.fields.extend(step.crossing.fields(act));
    card.rules = step.crossing.rules(act.actor);
    card.guides.push(Guide::new(Role::Move, Shape::Path(step.route.path.clone()), ""));
    let enemies: Vec<_> = step.enemies_left(act).iter().map(|enemy| enemy.id).collect();
    if !enemies.is_empty() {
        card.notes.push(format!("Breaks off from {}.", text::listed(&enemies)).into());
        let is_due = act.order.toggle(option_key::FREE_STRIKES).unwrap_or(act.actor.side == act.game.turn().side);
        card.fields.push(Field::toggle(option_key::FREE_STRIKES, "Free strikes", is_due));
        card.caught.push(actor);
    }
    card
}

/// Whatever else happens, the piece ends where the order says, since that is where the camera saw it.
pub(super) fn perform(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let OrderContext { view, actor, .. } = act;
    let step = Step::of(act).map_err(|objection| Pause::Impossible(objection.reason))?;
    if is_placing(act) || step.is_still(actor) {
        play.set_down(actor.id, Some(step.route.to));
        return Ok(());
    }
    melee::break_off(act, &step.enemies_left(act), play)?;
    if let Some(carrier) = view.carrier(actor) {
        crew::unload(play, actor.id, carrier);
    }
    step.route.record(play, actor, step.used, Some(step.allowance));
    play.mark(actor.id, &MOVED, step.used);
    play.mark(actor.id, &GOING, step.crossing.going);
    play.exert(actor.id, step.effort.0);
    if view.is_vehicle(actor) {
        let fresh = |trail: &Vec<_>| usize::from(trail.last() == step.route.path.first());
        play.amend(actor.id, &TRAIL, |trail| trail.extend(step.route.path.iter().skip(fresh(trail))));
    }
    view.rules.edition.after_move(play, actor.id)
}

/// Turning on the spot is free, but it is a move all the same (T-10.1).
fn check_turning(act: OrderContext<'_>, to: Placement, found: &mut Objections) {
    check_mover(act, found);
    found.when(act.is_unsteerable(act.actor) || act.runaway(act.actor).is_some(), "T-11.9", || "it cannot steer");
    act.mover(act.actor, None, Care::Hasty).check_end(&Route::new(vec![to.pose.at], to), "T-1.11", found);
}

fn check_face(act: OrderContext<'_>, found: &mut Objections) {
    match faced(act) {
        Some(to) => check_turning(act, to, found),
        None => found.add("", "pick something on the table to face"),
    }
}

fn faced(act: OrderContext<'_>) -> Option<Placement> {
    let mut placement = act.actor.placement?;
    let target = act.subject().and_then(Piece::at);
    let target = target.or_else(|| targeting::point(act.game, act.order.target?, placement.pose.at))?;
    placement.pose.heading = placement.pose.at.heading_to(target);
    Some(placement)
}

fn face(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let to = faced(act).ok_or_else(|| Pause::impossible("pick something on the table to face"))?;
    play.emit(Event::Placed { piece: act.actor.id, to: Some(to) });
    Ok(())
}
