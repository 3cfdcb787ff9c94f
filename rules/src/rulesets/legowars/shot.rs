//! One attack as it stands: its weapon, range, number needed and objections.

use tabletop::{Degrees, Inches, Measured, Point, Pose};
use text::Key;

use super::Legowars;
use super::body::{ARMS_REACH, Body, FLYING_HEIGHT, SLACK, may_be_within, within};
use super::listings::WALL_SIDES;
use super::marks::{GO, TURN_RECORD, TurnFlag};
use super::orders::LEVEL;
use super::profile::{Carried, Profile, WeaponState};
use super::sequence::Phase;
use super::stats::Class;
use crate::kit::{Objections, Sight, Space, targeting};
use crate::model::{Game, Kind, Objection, Order, Piece, Read, options};

/// A line that meets a base this near a corner could be striking either wall.
const CORNER: Degrees = Degrees(2.0);

/// What decides a hit and its damage, on the table or away from it.
#[derive(Clone, Copy)]
pub(super) struct Strike<'a> {
    pub(super) weapon: Carried<'a>,
    pub(super) target: Option<Profile<'a>>,
    pub(super) distance: Measured,
    /// The level of a base that is aimed at, from 1.
    pub(super) level: i32,
    /// How near counts as touching for a close weapon.
    pub(super) touching: Inches,
}

/// An attack on the table.
pub(super) struct Shot<'a> {
    pub(super) attacker: &'a Piece,
    pub(super) victim: Option<&'a Piece>,
    pub(super) strike: Strike<'a>,
    pub(super) line: (Point, Point),
    is_in_arc: bool,
}

impl Strike<'_> {
    pub(super) fn is_bomb(&self) -> bool {
        self.weapon.stats.class == Class::Bomb
    }

    pub(super) fn phase(&self) -> Phase {
        if self.is_bomb() { Phase::Movement } else { Phase::Fire }
    }

    /// Tagged bases keep figures apart, so a close weapon reaches at least as far as they touch.
    fn stretched(&self, range: Inches) -> Inches {
        if self.weapon.stats.class == Class::Close && range >= ARMS_REACH { range.max(self.touching) } else { range }
    }

    pub(super) fn short(&self) -> Inches {
        self.stretched(self.weapon.short())
    }

    pub(super) fn reach(&self) -> Inches {
        self.stretched(self.weapon.reach())
    }

    /// Whether it is likely to be at short range. A weapon with one band has no other, if it reaches at all.
    pub(super) fn is_short(&self) -> bool {
        if self.has_bands() { within(self.distance, self.short()) } else { self.may_be_short() }
    }

    pub(super) fn may_be_short(&self) -> bool {
        may_be_within(self.distance, self.short())
    }

    pub(super) fn has_bands(&self) -> bool {
        self.short() < self.reach()
    }

    /// What the target adds to the number needed, and why.
    pub(super) fn handicap(&self) -> Option<(&'static str, i32)> {
        match self.target?.class() {
            Class::Flyer => Some(("flyer", 1)),
            _ => (self.level > 1 && !self.is_bomb()).then_some(("upper level", self.level - 1)),
        }
    }

    pub(super) fn range_objection(&self) -> Option<Objection> {
        let over = self.distance.value - self.reach();
        match may_be_within(self.distance, self.reach()) {
            true => None,
            false if self.is_bomb() => Some(Objection::new("L-9.8", format!("{over} too far from the flyer's path"))),
            false if within(self.distance, self.weapon.long()) => {
                Some(Objection::new("L-9.4", format!("{over} too far with no hinge")))
            }
            false => Some(Objection::new("L-6.2", format!("{over} too far"))),
        }
    }

    /// The thick walls on the level that is aimed at. A bomb meets none.
    pub(super) fn walls(&self) -> impl Iterator<Item = Carried<'_>> {
        let base = self.target.filter(|base| base.class() == Class::Base && !self.is_bomb());
        base.into_iter()
            .flat_map(|base| base.all(Class::Wall).filter(move |wall| wall.is_whole_wall(base)))
            .filter(|wall| wall.wall_level() == self.level)
    }
}

impl Shot<'_> {
    /// What the wall that is struck may take off the damage, the least first. With several, the players say which.
    pub(super) fn reductions(&self) -> Vec<i32> {
        let (Some(base), Some(placement)) = (self.strike.target, self.victim.and_then(|base| base.placement)) else {
            return vec![0];
        };
        if self.strike.walls().next().is_none() {
            return vec![0];
        }
        let (length, width) = base.walls();
        let half_front = Degrees::from_radians(width.0.atan2(length.0));
        let bearing = placement.pose.at.heading_to(self.line.0) - placement.pose.heading;
        let faces = WALL_SIDES[1..].iter().zip([0.0, 90.0, 180.0, 270.0]).filter(|(_, normal)| {
            let half = if normal % 180.0 == 0.0 { half_front } else { Degrees(90.0) - half_front };
            bearing.away_from(Degrees(*normal)) <= half + CORNER
        });
        let thickness = |side: &str| {
            let walls = self.strike.walls().filter(|wall| wall.wall_side().is_some_and(|own| own == side));
            walls.map(|wall| wall.stats.protection).max().unwrap_or_default()
        };
        let unplaced = self.strike.walls().filter(|wall| wall.wall_side().is_none()).map(|wall| wall.stats.protection);
        let mut reductions: Vec<i32> = faces.map(|(side, _)| thickness(side)).chain(unplaced).collect();
        reductions.sort_unstable();
        reductions.dedup();
        reductions
    }
}

impl Legowars {
    /// The attack that an order makes. Of the weapons that it could mean, it takes the one with least against it.
    pub(super) fn shot<'a>(&'a self, game: &'a Game, order: &Order) -> Option<Shot<'a>> {
        let attacker = game.piece(order.actor?)?;
        let (own, target) = (Body::of(attacker)?, Body::of_target(game, order.target?)?);
        let victim = order.target_piece().and_then(|id| game.piece(id));
        let is_meant = |weapon: &Carried<'_>| order.item.as_ref().is_none_or(|key: &Key| weapon.item.key == *key);
        let weapons = self.profile(&attacker.design).weapons().filter(is_meant);
        let mut shots: Vec<Shot<'a>> =
            weapons.map(|weapon| self.aim(order, (attacker, &own), (victim, &target), weapon)).collect();
        if shots.len() > 1 {
            shots.sort_by_cached_key(|shot| {
                let is_ready = self.unreadiness(game, attacker, shot.strike.weapon).is_none();
                (
                    !is_ready,
                    shot.strike.phase() != Phase::of(game),
                    !shot.is_in_arc,
                    shot.strike.range_objection().is_some(),
                )
            });
        }
        shots.into_iter().next()
    }

    fn aim<'a>(
        &'a self,
        order: &Order,
        from: (&'a Piece, &Body),
        at: (Option<&'a Piece>, &Body),
        weapon: Carried<'a>,
    ) -> Shot<'a> {
        let ((attacker, own), (victim, target)) = (from, at);
        let muzzle = Body::point(own.pose.point(weapon.offset()), own.error);
        let (mut line, mut distance) = ((muzzle.at(), target.nearest(muzzle.at())), target.distance_from(&muzzle));
        if weapon.stats.class == Class::Bomb {
            let track = [attacker.marks.get(&TURN_RECORD).track, vec![own.at()]].concat();
            let (above, gap) = target.closest_on(&track).unwrap_or((own.at(), distance.value));
            let above = above.at_height(FLYING_HEIGHT);
            line = (above, target.nearest(above));
            distance.value = gap;
        }
        let facing = weapon.facing().map(|facing| Pose { at: muzzle.at(), heading: own.pose.heading + facing });
        let profile = victim.map(|victim| self.profile(&victim.design));
        let level = profile.and_then(|profile| match profile.class() {
            Class::Base => Some(order.options.whole(LEVEL)?.min(profile.levels())),
            Class::Emplacement | Class::Bunker => profile.design.stats.whole("level"),
            _ => None,
        });
        let touching = victim.map_or(ARMS_REACH, |victim| attacker.touching_distance(victim, ARMS_REACH));
        let strike = Strike { weapon, target: profile, distance, level: level.unwrap_or(1).max(1), touching };
        Shot {
            attacker,
            victim,
            strike,
            line,
            is_in_arc: facing.is_none_or(|pose| target.is_in_arc(pose, self.switches.half_arc)),
        }
    }

    pub(super) fn is_point_blank(&self, strike: &Strike<'_>) -> bool {
        let is_melee = strike.weapon.stats.class == Class::Close
            && strike.target.is_some_and(|target| target.class().is_trooper());
        let limit = self.switches.point_blank;
        limit > Inches::ZERO && strike.distance.value.0 <= limit.0 + SLACK && !is_melee && !strike.is_bomb()
    }

    /// The least roll that hits, at short or at long range.
    pub(super) fn needed(&self, strike: &Strike<'_>, is_short: bool) -> i32 {
        if self.is_point_blank(strike) {
            return 1;
        }
        let printed = strike.weapon.needs(is_short);
        printed.round() as i32 + strike.handicap().map_or(0, |(_, more)| more)
    }

    /// Why a piece cannot use a weapon in this turn, whatever the target.
    pub(super) fn unreadiness(&self, game: &Game, piece: &Piece, weapon: Carried<'_>) -> Option<Objection> {
        let (class, record) = (self.class(piece), piece.marks.get(&TURN_RECORD));
        let has_attacked = class.is_trooper() && !self.switches.each_weapon && record.has_fired();
        let (rule, reason) = match weapon.state() {
            _ if !piece.is_alive() => ("L-7.1", "it is out of the fight"),
            Some(WeaponState::Thrown) => ("L-3.5", "he has thrown it, and must fetch it"),
            Some(WeaponState::Wrecked) => ("L-10.3", "that weapon is wrecked"),
            Some(WeaponState::Spent) => ("L-6.8", "that weapon is spent"),
            _ if !weapon.stats.class.fits(class) => ("L-9.1", "it cannot use such a weapon"),
            _ if has_attacked || record.fired.contains(&weapon.index) => ("L-6.1", "it has attacked already"),
            _ if record.did.contains(&TurnFlag::WorkedAGun) => ("L-13.4", "he has worked a gun in this turn"),
            _ if record.did.contains(&TurnFlag::Tinkered) => ("L-15.5", "he has spent this turn on repairs"),
            _ if record.did.contains(&TurnFlag::Turned) => ("L-8.3", "it has spent this turn being turned"),
            _ if record.did.contains(&TurnFlag::WasBuilt) => ("L-15.8", "it acts from next turn"),
            _ if self.is_sheltered(game, piece) => ("L-11.3", "from inside, only mounted weapons fire"),
            _ if class.is_vehicle() && self.driver(game, piece).is_none() => ("L-8.4", "it has no driver"),
            _ if class.is_gun() && self.operator(game, piece).is_none() => ("L-13.4", "no trooper is free to work it"),
            _ => return None,
        };
        Some(Objection::new(rule, reason))
    }

    pub(super) fn check_attack(&self, game: &Game, attacker: &Piece, order: &Order, found: &mut Objections) {
        let Some(shot) = self.shot(game, order) else {
            let is_placed =
                attacker.placement.is_some() && order.target.and_then(|target| Body::of_target(game, target)).is_some();
            return match is_placed {
                true => found.add("L-3.4", "it has no such weapon, and nobody fights unarmed"),
                false => found.add("", "the attacker and its target are not both on the table"),
            };
        };
        let (strike, go) = (&shot.strike, game.marks.get(&GO));
        let focus = if go.unit == Some(self.unit(game, attacker)) { go.focus } else { None };
        let is_victim = |test: &dyn Fn(&Piece) -> bool| shot.victim.is_some_and(test);
        found.extend(self.unreadiness(game, attacker, strike.weapon));
        found.extend(strike.range_objection());
        found.when(!shot.is_in_arc, "L-9.3", || "outside the weapon's arc");
        found.when(is_victim(&|victim| !victim.is_alive()), "L-7.5", || "it is out of the fight");
        found.when(is_victim(&|victim| self.is_sheltered(game, victim)), "L-11.3", || "inside, and out of reach");
        found.when(is_victim(&|victim| game.are_allies(victim.side, attacker.side)), "L-6.1", || "that is a friend");
        found.when(
            is_victim(&|victim| focus.as_ref().is_some_and(|focus| *focus != self.unit(game, victim))),
            "L-6.1",
            || "its unit has picked another target",
        );
        found.when(
            strike.is_bomb()
                && is_victim(&|victim| {
                    victim.kind == Kind::Flyer || victim.at().is_some_and(|at| at.z >= FLYING_HEIGHT)
                }),
            "L-9.8",
            || "it is not below the flyer",
        );
        let space = Space::new(game, self);
        let is_unseen = !strike.is_bomb() && space.sight(order) == Sight::Blocked;
        found.when(is_unseen, "L-6.3", || "out of sight");
        let is_blow = strike.weapon.stats.class == Class::Close && strike.may_be_short() && !is_unseen;
        let reached = shot.victim.filter(|victim| {
            is_blow && !self.is_sheltered(game, victim) && order.options.text(options::SIGHT).is_none()
        });
        if let Some(wall) = reached.and_then(|victim| space.barrier_between(attacker, victim)) {
            found.add("L-6.3", format!("{} is in the way", targeting::name(game, wall)));
        }

        found.extend(self.go_objection(game, attacker, strike.phase()));
    }
}
