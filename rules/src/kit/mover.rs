//! A piece on the move: what is in its way, the shortest way round, and the ground that it can reach.

mod course;
mod detour;
mod reach;

use std::borrow::Cow;

use tabletop::{Inches, MINIFIG_HEIGHT, Measured, Outline, Point};

use self::course::{Course, Fence};
use crate::kit::space::{HAIR, beside, cuts, is_level_with, shrunk};
use crate::kit::{Objections, Route, Space, targeting};
use crate::model::{Field, Kind, Matter, Order, Piece, ROOF_TOLERANCE, Solid, Target, options};

/// How near a minifig's centre passes to a corner. It slips sideways through anything wider than a stud.
const FIGURE_CLEARANCE: Inches = Inches(0.1);
/// A hull may seem to cut this far into something, since few are as square as their boxes.
const HULL_TOLERANCE: Inches = Inches(0.15);
/// Where the rules have no costs for obstacles, anything up to this height is stepped over.
const STEP: Inches = Inches(1.0);
/// How much longer than the straight line a way round may be. The short search settles most moves quickly.
const DETOURS: [Inches; 2] = [Inches(8.0), Inches(48.0)];
/// The option by which players say that the model gets through what seems to be in its way.
pub(crate) const PASSABLE: &str = "passable";

/// What a solid does to one who would cross it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Passage {
    Free,
    /// It is crossed, for so much of the move.
    Toll(Inches),
    /// It is entered or left for so much, and never passed through.
    Door(Inches),
    Barred,
}

/// Something that a route meets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub(crate) target: Target,
    pub(crate) matter: Matter,
    /// Above the mover's feet.
    pub(crate) height: Inches,
    pub(crate) passage: Passage,
    /// Whether the route goes in or out of it, rather than through.
    pub(crate) is_doorway: bool,
}

type PassageRule<'a> = Box<dyn Fn(&Solid, Inches) -> Passage + 'a>;

/// A piece, with its ruleset's word on what it can cross.
pub(crate) struct Mover<'a> {
    space: Space<'a>,
    piece: &'a Piece,
    passage: PassageRule<'a>,
}

impl<'a> Mover<'a> {
    /// `passage` is given each solid that the mover would meet, water included, with its height above his feet.
    pub(crate) fn new(space: Space<'a>, piece: &'a Piece, passage: impl Fn(&Solid, Inches) -> Passage + 'a) -> Self {
        Self { space, piece, passage: Box::new(passage) }
    }

    /// The passage under rules that charge nothing for the ground: what is low is stepped over, and the rest is gone
    /// round. A figure can go in and out of a building.
    pub(crate) fn plain_passage(piece: &Piece, solid: &Solid, height: Inches) -> Passage {
        match solid.matter {
            _ if !solid.is_firm() => Passage::Free,
            Matter::Vehicle => Passage::Barred,
            _ if height <= STEP => Passage::Free,
            Matter::Building if piece.kind == Kind::Figure => Passage::Door(Inches::ZERO),
            _ => Passage::Barred,
        }
    }

    /// Whether a solid stops the mover, if that stands at `spot`.
    pub(crate) fn bars(&self, solid: &Solid, spot: Point) -> bool {
        (self.passage)(solid, (solid.top - self.space.footing(spot)).rounded()) == Passage::Barred
    }

    /// Whether an order takes the shortest way round, rather than straight lines between its spots.
    pub(crate) fn goes_round(order: &Order) -> bool {
        let is_seen = order.to.is_some_and(|to| to.error > Inches::ZERO);
        order.toggle(options::GO_ROUND).unwrap_or(is_seen) && order.toggle(PASSABLE) != Some(true)
    }

    /// The route with each leg replaced by the cheapest legal way. A leg that has none stays straight.
    pub(crate) fn round(&self, route: Route) -> Route {
        let (mut path, mut avoided) = (Vec::from_iter(route.path.first().copied()), None);
        for ((from, to), (_, end)) in self.legs(&route).into_iter().zip(route.legs()) {
            let straight = self.course(from, to, Inches::ZERO, &[from, to]);
            if let Some(fence) = straight.costliest(from, to) {
                let search = |detour| self.course(from, to, detour, &[from, to]).shortest(from, to, detour);
                let corners = DETOURS.into_iter().find_map(search).unwrap_or_default();
                avoided = avoided.or((!corners.is_empty()).then_some(fence.solid.target));
                path.extend(corners);
            }
            path.push(end);
        }
        Route { path, avoided, ..route }.facing_onward()
    }

    /// What the route meets, in order. Each thing is listed once, and a door each time that it is used.
    pub(crate) fn obstacles(&self, route: &Route) -> Vec<Obstacle> {
        let legs = self.legs(route);
        let spots: Vec<Point> = legs.iter().flat_map(|&(from, to)| [from, to]).collect();
        let mut obstacles: Vec<Obstacle> = Vec::new();
        for (from, to) in legs {
            for obstacle in self.course(from, to, Inches::ZERO, &spots).obstacles(from, to) {
                let is_same = |known: &Obstacle| (known.target, known.passage) == (obstacle.target, obstacle.passage);
                if matches!(obstacle.passage, Passage::Door(_)) || !obstacles.iter().any(is_same) {
                    obstacles.push(obstacle);
                }
            }
        }
        obstacles
    }

    /// What the piece would end up inside, unless it is there already or could stand on it.
    pub(crate) fn lodged_in(&self, route: &Route) -> Option<Target> {
        let (start, end) = (self.piece.placement?.pose, route.to.pose);
        let (feet, leeway) = (self.space.footing(end.at), Measured::leeway(route.to.error));
        let hull = self.piece.footprint.map(|hull| shrunk(hull, HULL_TOLERANCE + leeway));
        let is_in = |solid: &Solid, pose, at: Point| match hull {
            Some(hull) => cuts(solid, &hull.outline(pose)),
            None => solid.matter != Matter::Building && solid.covers(at) && solid.gap(at) > HAIR,
        };
        let is_lodged = |solid: &Cow<'_, Solid>| {
            let is_barred = match (self.passage)(solid, (solid.top - feet).rounded()) {
                Passage::Barred => solid.is_firm() || solid.matter == Matter::Figure,
                _ => solid.matter == Matter::Vehicle,
            };
            let at = if leeway > Inches::ZERO { beside(solid, end.at) } else { end.at };
            let was_in = self.piece.aboard.is_none() && is_in(solid, start, beside(solid, start.at));
            is_barred && is_level_with(solid, feet) && is_in(solid, end, at) && !was_in
        };
        let reach = self.space.game.extent(self.piece);
        self.solids(end.at, end.at, reach).find(is_lodged).map(|solid| solid.target)
    }

    /// A route that a player chose, ending on top of any low wall or wreck that it would end in.
    pub(crate) fn on_top(&self, mut route: Route) -> Route {
        let end = route.to.pose.at;
        let feet = self.space.footing(end);
        let is_mounted = |solid: &Cow<'_, Solid>| {
            let is_low =
                matches!((self.passage)(solid, (solid.top - feet).rounded()), Passage::Free | Passage::Toll(_));
            let is_within = is_level_with(solid, feet) && solid.gap(end) > HAIR;
            matches!(solid.matter, Matter::Wall | Matter::Wreck) && is_within && is_low
        };
        let under = self.solids(end, end, Inches::ZERO).filter(|solid| solid.covers(end));
        let top = under.filter(is_mounted).map(|solid| solid.top).reduce(Inches::max);
        if let (Some(top), Some(last)) = (top.filter(|_| route.to.error == Inches::ZERO), route.path.last_mut()) {
            last.z = top;
            route.to.pose.at.z = top;
        }
        route
    }

    /// Objects under `rule` to a route that ends inside something, or leaves the table.
    pub(crate) fn check_end(&self, route: &Route, rule: &str, found: &mut Objections) {
        if let Some(target) = self.lodged_in(route) {
            found.add(rule, format!("there is no room: {} is there", targeting::name(self.space.game, target)));
        }
        self.check_edge(route, rule, found);
    }

    fn check_edge(&self, route: &Route, rule: &str, found: &mut Objections) {
        found.when(route.leaves_table(self.space.game, self.piece), rule, || "that is off the table");
    }

    /// Objects under `rule` to whatever bars a route, unless the players say that it is passable or it is `excused`.
    pub(crate) fn check(&self, order: &Order, route: &Route, rule: &str, excused: &[Target], found: &mut Objections) {
        if order.toggle(PASSABLE) == Some(true) {
            return self.check_edge(route, rule, found);
        }
        let mut barriers = self.obstacles(route).into_iter().filter(|it| it.passage == Passage::Barred);
        match barriers.find(|barrier| !excused.contains(&barrier.target)) {
            Some(barrier) => {
                found.add(rule, format!("{} is in the way", targeting::name(self.space.game, barrier.target)))
            }
            None if self.lodged_in(route).is_some_and(|target| excused.contains(&target)) => {
                self.check_edge(route, rule, found)
            }
            None => self.check_end(route, rule, found),
        }
    }

    /// The card's field for going round or straight on, where that makes a difference.
    pub(crate) fn round_field(&self, order: &Order, route: &Route) -> Option<Field> {
        let is_costly = |it: &Obstacle| it.passage != Passage::Toll(Inches::ZERO) && !it.is_doorway;
        let matters = route.avoided.is_some() || self.obstacles(route).iter().any(is_costly);
        matters.then(|| Field::toggle(options::GO_ROUND, "Shortest way round", Self::goes_round(order)))
    }

    /// That field, and the one for saying that a barrier is none.
    pub(crate) fn fields(&self, order: &Order, route: &Route) -> Vec<Field> {
        let passable = Field::toggle(PASSABLE, "It gets through", order.toggle(PASSABLE) == Some(true));
        self.round_field(order, route).map(|round| vec![round, passable]).unwrap_or_default()
    }

    /// A route's legs, with an end that only seems to be inside something moved out of it.
    fn legs(&self, route: &Route) -> Vec<(Point, Point)> {
        let mut path = route.path.clone();
        if let [start, .., end] = path.as_mut_slice() {
            *start = self.clear_of_solids(*start);
            let cleared = self.clear_of_solids(*end);
            if route.to.error > Inches::ZERO || cleared.plan_distance(*end) < HAIR * 4.0 {
                *end = cleared;
            }
        }
        path.windows(2).map(|leg| (leg[0], leg[1])).collect()
    }

    fn clear_of_solids(&self, spot: Point) -> Point {
        let feet = self.space.footing(spot);
        let firm = self.solids(spot, spot, HAIR).filter(|solid| solid.is_firm() && is_level_with(solid, feet));
        firm.fold(spot, |spot, solid| beside(&solid, spot))
    }

    /// The solids near a line but for the mover's own, and for a vehicle the minifigs as well. A flyer in the air has none.
    fn solids(&self, from: Point, to: Point, margin: Inches) -> impl Iterator<Item = Cow<'a, Solid>> {
        let Self { space, piece, .. } = *self;
        let (middle, radius) = (from.towards(to, 0.5), from.plan_distance(to) / 2.0 + margin);
        let near = (piece.kind != Kind::Figure).then(|| space.game.pieces_near(middle, radius)).into_iter().flatten();
        let figures = near.filter(|it| it.kind == Kind::Figure && it.is_alive() && it.aboard.is_none());
        let post = move |figure: &Piece| {
            let at = figure.at().filter(|at| at.plan_distance(at.nearest_on(from, to)) <= margin)?;
            let feet = space.footing(at);
            Some(Solid::new(figure.id.into(), Matter::Figure, Outline(vec![at]), &[], [feet, feet + MINIFIG_HEIGHT]))
        };
        let others = space.solids.along(from, to, margin).filter(move |solid| solid.target != piece.id.into());
        let is_aloft = piece.kind == Kind::Flyer && space.bodies.bulk(piece).is_none();
        let all = others.map(Cow::Borrowed).chain(figures.filter_map(post).map(Cow::Owned));
        all.take(if is_aloft { 0 } else { usize::MAX })
    }

    /// What could hinder a way from `from` to `to` that is at most `detour` longer than the straight line. The mover
    /// may pass as near to a thing as it stands at any of `spots`.
    fn course(&self, from: Point, to: Point, detour: Inches, spots: &[Point]) -> Course<'a> {
        let level = self.space.footing(from).max(self.space.footing(to));
        let width = self.piece.footprint.map(|hull| hull.width.min(hull.length));
        let clearance = width.map_or(FIGURE_CLEARANCE, |width| (width / 2.0 - HULL_TOLERANCE).max(FIGURE_CLEARANCE));
        // Half the width of the ellipse that holds every such way.
        let stray = Inches((detour.0 * (detour.0 + 2.0 * from.plan_distance(to).0)).sqrt() / 2.0);
        let fence = |solid: Cow<'a, Solid>| {
            let height = (solid.top - level).rounded();
            let is_met = is_level_with(&solid, level) || (solid.matter == Matter::Water && level <= ROOF_TOLERANCE);
            let is_left = self.piece.aboard.map(Target::Piece) == Some(solid.target)
                || (solid.matter != Matter::Building && spots.first().is_some_and(|&start| solid.covers(start)));
            let passage = if is_met && !is_left { (self.passage)(&solid, height) } else { Passage::Free };
            (passage != Passage::Free).then(|| {
                let room = spots.iter().map(|&spot| solid.gap(spot) * 0.99).fold(clearance, Inches::min);
                Fence::new(solid, passage, height, room)
            })
        };
        let table = Some(self.space.game.settings().table).filter(|table| table.reaches(from, HAIR));
        Course { fences: self.solids(from, to, stray + clearance).filter_map(fence).collect(), table, level }
    }
}
