//! What the ground does to a move: slopes, water, obstacles, doors and climbs, proposed from the terrain.

use tabletop::Inches;

use super::context::{OrderContext, ReadContext};
use super::listings::number;
use super::marks::{GOING, Going};
use super::option_key;
use super::profile::STORY;
use crate::kit::{Mover, Objections, Obstacle, Passage, Route, applying, targeting};
use crate::model::{Field, Input, Kind, Matter, Order, Piece, Solid, Target};

/// T-10.3: the least change of height that is a slope.
pub(super) const SLOPE: Inches = Inches(0.5);
/// T-10.5, T-13.2: lower obstacles cost a trooper nothing, and taller ones stop a vehicle.
const LOW: Inches = Inches(1.0);
/// T-10.5: taller obstacles stop a trooper.
pub(super) const HIGH: Inches = Inches(2.0);

/// T-10.5: what it costs a trooper to climb over an obstacle.
const CLAMBER: Inches = Inches(2.0);
/// T-10.2: what it costs him to use a door.
const DOOR: Inches = Inches(1.0);

/// Whether a mover keeps off the ground that would halve its move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Care {
    Hasty,
    Wary,
}

/// The ground that one move order crosses, as the players have it.
#[derive(Default)]
pub(super) struct Crossing {
    /// That of the whole turn, this move included.
    pub(super) going: Going,
    obstacles: f64,
    doors: f64,
    /// The height climbed.
    climb: Inches,
    rise: Inches,
    barriers: Vec<Obstacle>,
    /// A step up that is too high, and not climbed.
    cliff: Option<Inches>,
    is_acrobat: bool,
}

impl<'a> ReadContext<'a> {
    /// A piece with what it can cross, as the options of its `order` have it.
    pub(super) fn mover(self, piece: &'a Piece, order: Option<&Order>, care: Care) -> Mover<'a> {
        let is_acrobat = self.rules.edition.is_acrobat(self.profile(piece));
        let fits_door = order.and_then(|order| order.toggle(option_key::DOOR)) == Some(true);
        let pace = self.pace(piece, piece.marks.get(&GOING));
        let is_open =
            move |solid: &Solid| self.game.targeted(solid.target).is_some_and(|it| self.has_lost_computers(it));
        let on_foot = move |solid: &Solid, height: Inches| match solid.matter {
            Matter::Building if height > HIGH => Passage::Door(if is_open(solid) { Inches::ZERO } else { DOOR * pace }),
            _ if height > HIGH => Passage::Barred,
            _ if height >= LOW => Passage::Toll(CLAMBER * pace),
            _ => Passage::Free,
        };
        let on_wheels = move |solid: &Solid, height: Inches| match solid.matter {
            Matter::Figure | Matter::Vehicle => Passage::Barred,
            Matter::Building if fits_door => Passage::Door(Inches::ZERO),
            _ if height > LOW => Passage::Barred,
            _ => Passage::Toll(Inches::ZERO),
        };
        Mover::new(self.space(), piece, move |solid, height| match solid.matter {
            _ if is_acrobat => Passage::Free,
            _ if care == Care::Wary && self.is_slow_going(piece, solid, height) => Passage::Barred,
            Matter::Hill | Matter::Water => Passage::Free,
            // Taller cover is a wood, which is walked through.
            Matter::Cover if solid.top > HIGH => Passage::Free,
            _ if piece.kind == Kind::Figure => on_foot(solid, height),
            _ => on_wheels(solid, height),
        })
    }

    /// T-10.4, T-13.2: whether crossing something so high above its feet halves a piece's move.
    pub(super) fn is_slow_going(self, piece: &Piece, solid: &Solid, height: Inches) -> bool {
        let is_rough = !matches!(solid.matter, Matter::Hill | Matter::Vehicle)
            && height <= LOW
            && solid.rises_above(solid.top - height);
        solid.matter == Matter::Water || (piece.kind != Kind::Figure && is_rough)
    }
}

impl Crossing {
    pub(super) fn of(act: OrderContext<'_>, route: &Route) -> Self {
        let OrderContext { view, actor, order, .. } = act;
        let (mut crossing, mut legs) = (Self::default(), route.legs().collect::<Vec<_>>());
        let (Some(&start), false) = (route.path.first(), view.is_airborne(actor)) else { return crossing };
        let end = route.to.pose.at;
        crossing.rise = (view.space().footing(end) - view.space().footing(start)).rounded();
        if view.rules.edition.is_acrobat(act.own()) {
            return Self { climb: crossing.rise.max(Inches::ZERO), is_acrobat: true, ..crossing };
        }
        let obstacles = view.mover(actor, Some(order), Care::Hasty).obstacles(route);
        if order.toggle(option_key::JUMP) == Some(true) {
            legs.pop();
        }
        let is_hilly = [start, end].into_iter().any(|spot| view.space().hill_at(spot).is_some());
        let slope = match act.choice(option_key::SLOPE).as_deref() {
            Some("uphill") => 1,
            Some("downhill") => -1,
            Some("on" | "yes") | None
                if (is_hilly || order.options.contains_key(option_key::SLOPE)) && crossing.rise.abs() >= SLOPE =>
            {
                crossing.rise.0.signum() as i8
            }
            _ => 0,
        };
        let is_wet = legs.into_iter().any(|(from, to)| {
            let mut near = view.space().solids.along(from, to, Inches::ZERO);
            near.any(|solid| solid.matter == Matter::Water && solid.outline.meets(from, to))
        });
        let before = actor.marks.get(&GOING);
        crossing.going = Going {
            slope: if slope == 0 { before.slope } else { slope },
            water: before.water || order.toggle(option_key::WATER).unwrap_or(is_wet),
            rough: before.rough,
        };
        let step = if slope == 0 { crossing.rise } else { Inches::ZERO };
        if actor.kind == Kind::Figure {
            crossing.on_foot(act, obstacles, step)
        } else {
            crossing.on_wheels(act, obstacles)
        }
    }

    /// T-10.5, T-10.6: a trooper steps over what is low, and must climb what is high.
    fn on_foot(mut self, act: OrderContext<'_>, obstacles: Vec<Obstacle>, step: Inches) -> Self {
        if act.order.toggle(option_key::CLIMB).unwrap_or(step.abs() > HIGH) {
            self.climb = step.abs();
        } else if step > HIGH {
            self.cliff = Some(step);
        } else if step >= LOW {
            self.obstacles += 1.0;
        }
        for obstacle in obstacles {
            match obstacle.passage {
                Passage::Barred => self.barriers.push(obstacle),
                Passage::Door(toll) if toll > Inches::ZERO => self.doors += 1.0,
                Passage::Toll(_) => self.obstacles += 1.0,
                Passage::Door(_) | Passage::Free => {}
            }
        }
        self.obstacles = act.number(option_key::OBSTACLES).unwrap_or(self.obstacles);
        self
    }

    /// T-13.2, T-16.7: a low obstacle is rough ground to a vehicle, and a tall one stops it unless a door fits.
    fn on_wheels(mut self, act: OrderContext<'_>, obstacles: Vec<Obstacle>) -> Self {
        let is_rough = obstacles.iter().any(|obstacle| matches!(obstacle.passage, Passage::Toll(_)));
        self.doors = obstacles.iter().filter(|obstacle| obstacle.is_doorway).count() as f64;
        self.barriers = obstacles.into_iter().filter(|obstacle| obstacle.passage == Passage::Barred).collect();
        self.going.rough |= act.order.toggle(option_key::ROUGH).unwrap_or(is_rough);
        self
    }

    /// What it takes off the allowance.
    pub(super) fn effort(&self, act: OrderContext<'_>) -> Inches {
        CLAMBER * self.obstacles + DOOR * if act.actor.kind == Kind::Figure { self.doors } else { 0.0 }
    }

    /// What it adds to the path's length.
    pub(super) fn climbing(&self) -> Inches {
        self.climb * if self.is_acrobat { 1.0 } else { 2.0 }
    }

    /// Objects to what is in the way, but for what a vehicle has `rammed`.
    pub(super) fn check(&self, act: OrderContext<'_>, route: &Route, rammed: Option<Target>, found: &mut Objections) {
        found.when(self.cliff.is_some(), "T-10.5", || format!("{} is too high a step", self.cliff.unwrap_or_default()));
        for &Obstacle { target, matter, height, is_doorway, .. } in
            self.barriers.iter().filter(|it| Some(it.target) != rammed)
        {
            let name = targeting::name(act.game, target);
            match matter {
                _ if act.actor.kind == Kind::Figure => {
                    found.add("T-10.5", format!("{name} is too high to cross, at {height}"))
                }
                _ if is_doorway => found.add("T-16.7", format!("it needs a door of {name} that it fits through")),
                Matter::Figure | Matter::Vehicle => {
                    found.add("T-15.1", format!("runs into {name}; ram it or go round"))
                }
                _ => found.add("T-13.2", format!("runs into {name}; ram it or go round")),
            }
        }
        if self.barriers.is_empty() && rammed.is_none() {
            act.mover(act.actor, Some(act.order), Care::Hasty).check_end(route, "T-1.11", found);
        }
        if act.order.toggle(option_key::JUMP) == Some(true)
            && let Some((from, to)) = route.legs().last()
        {
            let (rule, up) = if self.is_acrobat { ("P-11.7", STORY * 2.0) } else { ("T-10.7", LOW) };
            found.when((to.z - from.z).rounded() > up, rule, || format!("a jump rises {up} at most"));
            found.when(from.plan_distance(to).rounded() > HIGH, "T-10.7", || format!("a jump spans {HIGH} at most"));
        }
    }

    /// The rules by which it changes the move.
    pub(super) fn rules(&self, mover: &Piece) -> Vec<&'static str> {
        let Going { slope, water, rough } = self.going;
        match mover.kind {
            Kind::Figure => {
                let efforts = [
                    (self.obstacles > 0.0, "T-10.5"),
                    (self.doors > 0.0, "T-10.2"),
                    (self.climb > Inches::ZERO, "T-10.6"),
                ];
                applying([(slope != 0, "T-10.3"), (water, "T-10.4")]).chain(applying(efforts)).collect()
            }
            _ => applying([(slope != 0 || water, "T-13.3"), (rough, "T-13.2")]).collect(),
        }
    }

    /// The card's fields for overruling the proposal.
    pub(super) fn fields(&self, act: OrderContext<'_>) -> Vec<Field> {
        if act.is_airborne(act.actor) {
            return Vec::new();
        }
        let toggle = |key: &str, label: &str| Field::toggle(key, label, act.order.toggle(key) == Some(true));
        if self.is_acrobat {
            return vec![toggle(option_key::JUMP, "Ends with a leap")];
        }
        let slopes = ["downhill", "level", "uphill"];
        let slope = Field::new(
            option_key::SLOPE,
            "Slope",
            Input::one_of(&slopes),
            slopes[(self.going.slope.signum() + 1) as usize],
        );
        let mut fields = vec![slope, Field::toggle(option_key::WATER, "Through water", self.going.water)];
        if act.actor.kind == Kind::Figure {
            fields.push(number(option_key::OBSTACLES, "Obstacles of 1 to 2 in", self.obstacles));
            let is_climbing = self.climb > Inches::ZERO;
            fields.extend(
                (self.rise.abs() >= SLOPE).then(|| Field::toggle(option_key::CLIMB, "By rope or ladder", is_climbing)),
            );
            fields.push(toggle(option_key::JUMP, "Ends with a jump"));
        } else {
            fields.push(Field::toggle(option_key::ROUGH, "Over a low obstacle", self.going.rough));
            fields.extend((self.doors > 0.0).then(|| toggle(option_key::DOOR, "Fits through the door")));
        }
        fields
    }
}
