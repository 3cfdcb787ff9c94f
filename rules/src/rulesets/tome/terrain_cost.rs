//! What the ground does to a move: slopes, water, obstacles, doors and climbs, proposed from the terrain.

use tabletop::{Inches, Outline, Point};

use super::context::{OrderContext, ReadContext};
use super::listings::number;
use super::marks::{GOING, Going};
use super::option_key;
use super::profile::STORY;
use super::stats::Build;
use crate::kit::{Objections, Route, targeting};
use crate::model::{Field, Ground, Input, Kind, Piece, Target};

/// T-10.3: the least change of height that is a slope.
const SLOPE: Inches = Inches(0.5);
/// T-10.5, T-13.2: lower obstacles cost a trooper nothing, and taller ones stop a vehicle.
const LOW: Inches = Inches(1.0);
/// T-10.5: taller obstacles stop a trooper.
const HIGH: Inches = Inches(2.0);

/// Something in the way.
struct Obstacle {
    target: Target,
    /// Above the mover's footing.
    height: Inches,
    /// The path starts or ends inside a building.
    is_doorway: bool,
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
    is_acrobat: bool,
}

impl ReadContext<'_> {
    fn hill_at(self, spot: Point) -> Option<Inches> {
        let hills = self.game.terrain().values().filter(|it| it.ground == Ground::Hill && it.outline.contains(spot));
        hills.map(|hill| hill.height).reduce(Inches::max)
    }

    /// A piece put on a hill by hand stands on it, whatever height it was given.
    fn footing(self, spot: Point) -> Inches {
        self.hill_at(spot).map_or(spot.z, |hill| hill.max(spot.z))
    }

    fn obstacles(self, legs: &[(Point, Point)]) -> Vec<Obstacle> {
        let (Some(&(start, _)), Some(&(_, end))) = (legs.first(), legs.last()) else { return Vec::new() };
        let met = |target: Target, outline: &Outline, top: Inches, is_hollow: bool| {
            let &(from, to) = legs.iter().find(|&&(from, to)| outline.crossings(from, to).next().is_some())?;
            let height = (top - self.footing(from).max(self.footing(to))).rounded();
            let is_doorway = is_hollow && (outline.contains(start) || outline.contains(end));
            (height > Inches(0.3)).then_some(Obstacle { target, height, is_doorway })
        };
        let terrain = self.game.terrain().iter().filter(|(_, terrain)| match terrain.ground {
            Ground::Hill | Ground::Water => false,
            // Taller cover is a wood, which is walked through.
            Ground::Cover => terrain.height <= HIGH,
            _ => true,
        });
        let terrain =
            terrain.filter_map(|(&id, it)| met(id.into(), &it.outline, it.height, it.ground == Ground::Building));
        let buildings = self.game.buildings().filter(|building| building.is_alive()).filter_map(|building| {
            let is_hollow = self.profile(building).build() == Build::Building;
            met(building.id.into(), &building.outline()?, building.at()?.z + building.footprint?.height, is_hollow)
        });
        terrain.chain(buildings).collect()
    }
}

impl Crossing {
    pub(super) fn of(act: OrderContext<'_>, route: &Route) -> Self {
        let OrderContext { view, actor, order, .. } = act;
        let (mut crossing, mut legs) = (Self::default(), route.legs().collect::<Vec<_>>());
        let (Some(&start), false) = (route.path.first(), view.is_airborne(actor)) else { return crossing };
        let end = route.to.pose.at;
        crossing.rise = (view.footing(end) - view.footing(start)).rounded();
        if view.rules.edition.is_acrobat(act.own()) {
            return Self { climb: crossing.rise.max(Inches::ZERO), is_acrobat: true, ..crossing };
        }
        let obstacles = view.obstacles(&legs);
        if order.toggle(option_key::JUMP) == Some(true) {
            legs.pop();
        }
        let is_hilly = view.hill_at(start).is_some() || view.hill_at(end).is_some();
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
        let mut waters = view.game.terrain().values().filter(|terrain| terrain.ground == Ground::Water);
        let is_wet = waters.any(|water| legs.iter().any(|&(from, to)| water.outline.meets(from, to)));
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
            self.barriers.push(Obstacle { target: Point::default().into(), height: step, is_doorway: false });
        } else if step >= LOW {
            self.obstacles += 1.0;
        }
        for obstacle in obstacles {
            match obstacle.height {
                _ if obstacle.is_doorway => self.doors += 1.0,
                height if height > HIGH => self.barriers.push(obstacle),
                height if height >= LOW => self.obstacles += 1.0,
                _ => {}
            }
        }
        self.obstacles = act.number(option_key::OBSTACLES).unwrap_or(self.obstacles);
        self
    }

    /// T-13.2, T-16.7: a low obstacle is rough ground to a vehicle, and a tall one stops it unless a door fits.
    fn on_wheels(mut self, act: OrderContext<'_>, obstacles: Vec<Obstacle>) -> Self {
        let fits_door = act.order.toggle(option_key::DOOR) == Some(true);
        self.doors = obstacles.iter().filter(|obstacle| obstacle.is_doorway).count() as f64;
        let (tall, low): (Vec<_>, Vec<_>) = obstacles.into_iter().partition(|obstacle| obstacle.height > LOW);
        self.barriers = tall.into_iter().filter(|obstacle| !(obstacle.is_doorway && fits_door)).collect();
        self.going.rough |= act.order.toggle(option_key::ROUGH).unwrap_or(!low.is_empty());
        self
    }

    /// What it takes off the allowance.
    pub(super) fn effort(&self, act: OrderContext<'_>) -> Inches {
        let is_open = |building: &Piece| act.has_lost_computers(building) && act.touches(act.actor, building.id);
        let doors = if act.actor.kind != Kind::Figure || act.game.buildings().any(is_open) { 0.0 } else { self.doors };
        Inches(2.0 * self.obstacles + doors)
    }

    /// What it adds to the path's length.
    pub(super) fn climbing(&self) -> Inches {
        self.climb * if self.is_acrobat { 1.0 } else { 2.0 }
    }

    pub(super) fn check(&self, act: OrderContext<'_>, route: &Route, found: &mut Objections) {
        for Obstacle { target, height, is_doorway } in &self.barriers {
            let name = targeting::name(act.game, *target);
            match act.actor.kind {
                Kind::Figure if matches!(target, Target::Spot(_)) => {
                    found.add("T-10.5", format!("{height} is too high a step"))
                }
                Kind::Figure => found.add("T-10.5", format!("{name} is too high to cross, at {height}")),
                _ if *is_doorway => found.add("T-16.7", format!("it needs a door of {name} that it fits through")),
                _ => found.add("T-13.2", format!("runs into {name}; ram it or go round")),
            }
        }
        if act.order.toggle(option_key::JUMP) == Some(true)
            && let Some((from, to)) = route.legs().last()
        {
            let (rule, up) = if self.is_acrobat { ("P-11.7", STORY * 2.0) } else { ("T-10.7", LOW) };
            found.when((to.z - from.z).rounded() > up, rule, || format!("a jump rises {up} at most"));
            found.when(from.plan_distance(to).rounded() > HIGH, "T-10.7", || format!("a jump spans {HIGH} at most"));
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
