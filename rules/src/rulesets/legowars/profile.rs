//! What a design comes to: its points, its speed and its weapons.

use strum::{AsRefStr, EnumString, VariantNames};
use tabletop::{Degrees, Footprint, Inches, MINIFIG_HEIGHT, Offset};
use text::Key;

use super::Legowars;
use super::stats::{Class, DAMAGE, HIT_LONG, HIT_SHORT, LENGTH, LONG, SHORT, Stats, WIDTH};
use crate::kit::Spec;
use crate::model::{Design, Item, Measure, Piece, Read};

pub(super) const DOTS_PER_INCH: f64 = 3.0;
pub(super) const LEVEL_HEIGHT: Inches = Inches(2.4);
const REBUILT_SPEED: f64 = 7.0;
const PASSENGERS_AN_INCH: usize = 5;
/// The stat that says what has become of a weapon.
pub(super) const STATE: &str = "state";

/// What has become of a weapon that no longer works.
#[derive(Clone, Copy, PartialEq, Eq, AsRefStr, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum WeaponState {
    Spent,
    Thrown,
    Wrecked,
}

/// A design with its catalogue entries. What the catalogue no longer has counts for nothing.
#[derive(Clone, Copy)]
pub(super) struct Profile<'a> {
    rules: &'a Legowars,
    pub(super) design: &'a Design,
    pub(super) unit: &'a Stats,
}

/// One of a design's items.
#[derive(Clone, Copy)]
pub(super) struct Carried<'a> {
    rules: &'a Legowars,
    /// Its place among the design's items.
    pub(super) index: usize,
    pub(super) item: &'a Item,
    pub(super) stats: &'a Stats,
}

impl Legowars {
    pub(super) fn profile<'a>(&'a self, design: &'a Design) -> Profile<'a> {
        Profile { rules: self, design, unit: self.units.get(&design.unit).unwrap_or(&self.unknown) }
    }

    pub(super) fn class(&self, piece: &Piece) -> Class {
        self.profile(&piece.design).unit.class
    }
}

impl<'a> Profile<'a> {
    pub(super) fn class(self) -> Class {
        self.unit.class
    }

    pub(super) fn parts(self) -> impl Iterator<Item = Carried<'a>> {
        let rules = self.rules;
        let part = move |(index, item): (usize, &'a Item)| {
            Some(Carried { rules, index, item, stats: rules.items.get(&item.key)? })
        };
        self.design.items.iter().enumerate().filter_map(part)
    }

    pub(super) fn all(self, class: Class) -> impl Iterator<Item = Carried<'a>> {
        self.parts().filter(move |part| part.stats.class == class)
    }

    pub(super) fn count(self, class: Class) -> i32 {
        self.all(class).map(Carried::count).sum()
    }

    pub(super) fn has(self, class: Class) -> bool {
        self.count(class) > 0
    }

    pub(super) fn weapons(self) -> impl Iterator<Item = Carried<'a>> {
        self.parts().filter(|part| part.stats.class.is_weapon())
    }

    pub(super) fn is_rebuilt(self) -> bool {
        self.design.stats.is_on("rebuilt")
    }

    pub(super) fn has_controls(self) -> bool {
        self.design.stats.toggle("controls").unwrap_or(true)
    }

    /// What a base's or a mount's price and points are multiplied by: its diagonal, or its weapon's penalty.
    pub(super) fn scale(self) -> i32 {
        let scale = match self.class() {
            Class::Base => {
                let (length, width) = self.walls();
                self.design.stats.length("diagonal", Measure::Inches).unwrap_or(length.0.hypot(width.0)).round() as i32
            }
            Class::Emplacement | Class::Bunker => self.weapons().map(|gun| gun.stats.penalty).max().unwrap_or_default(),
            _ => 1,
        };
        scale.clamp(1, 10_000)
    }

    /// Full hit or structure points.
    pub(super) fn hp(self) -> i32 {
        let mut printed = self.unit.hp * self.scale();
        if self.class().is_vehicle() {
            printed =
                self.all(Class::Plating).fold(printed, |hp, part| hp.saturating_add(part.stats.hp * part.count()));
        }
        self.design.stats.whole("hp").unwrap_or(printed).max(1)
    }

    /// What a trooper takes off every hit.
    pub(super) fn protection(self) -> i32 {
        if !self.class().is_trooper() {
            return 0;
        }
        self.all(Class::Armor).fold(0, |sum, part| sum.saturating_add(part.stats.protection))
    }

    /// The move with so many passengers. It may come to less than nothing.
    pub(super) fn speed(self, passengers: usize) -> Inches {
        let printed = if self.is_rebuilt() { REBUILT_SPEED } else { self.unit.movement };
        let own = self.design.stats.length("move", Measure::Inches).unwrap_or(printed);
        let own = if self.class().is_trooper() && self.has(Class::JetPack) { own * 2.0 } else { own };
        let weighing = self.parts().filter(|part| part.stats.class != Class::SparePart && !part.is_gone());
        let load: f64 = weighing.map(|part| f64::from(part.stats.penalty * part.count())).sum();
        let spares = self.all(Class::SparePart).find(|part| part.count() > 0).map_or(0, |part| part.stats.penalty);
        Inches(own - load - f64::from(spares) - (passengers / PASSENGERS_AN_INCH) as f64)
    }

    /// A vehicle's length and width in dots: as typed, or else its class's.
    fn sides(self) -> (f64, f64) {
        let side = |stat: Spec, printed| self.design.stats.length(stat.key, Measure::Studs).unwrap_or(printed);
        (side(LENGTH, self.unit.length), side(WIDTH, self.unit.width))
    }

    /// A vehicle's plate in dots, the longer side first.
    pub(super) fn plate(self) -> (f64, f64) {
        let (length, width) = self.sides();
        (length.max(width), length.min(width))
    }

    /// A base's length from front to back, and its width.
    pub(super) fn walls(self) -> (Inches, Inches) {
        let side = |key, usual| Inches(self.design.stats.length(key, Measure::Inches).unwrap_or(usual));
        (side("length", 8.0), side("width", 6.0))
    }

    pub(super) fn levels(self) -> i32 {
        1 + self.count(Class::Level)
    }

    pub(super) fn footprint(self) -> Option<Footprint> {
        let (length, width) = self.sides();
        let typed = |key| self.design.stats.length(key, Measure::Inches).map(Inches);
        let ((length, width), height) = match self.class() {
            Class::Creature => {
                let length = typed("length").unwrap_or(Inches(self.unit.length));
                ((length, typed("width").unwrap_or(Inches(self.unit.width))), length / 2.0)
            }
            Class::Vehicle | Class::Flyer => {
                ((Inches(length / DOTS_PER_INCH), Inches(width / DOTS_PER_INCH)), MINIFIG_HEIGHT)
            }
            Class::Base => (self.walls(), LEVEL_HEIGHT * f64::from(self.levels())),
            Class::Emplacement => ((Inches(1.0), Inches(1.0)), Inches(1.0)),
            Class::Bunker => ((Inches(2.0), Inches(2.0)), Inches(2.0)),
            _ => return None,
        };
        Some(Footprint::new(length, width, typed("height").unwrap_or(height)))
    }
}

impl<'a> Carried<'a> {
    pub(super) fn count(self) -> i32 {
        self.item.stats.whole("count").unwrap_or(1).clamp(0, 100)
    }

    /// None while a weapon works.
    pub(super) fn state(self) -> Option<WeaponState> {
        self.item.stats.choice(STATE)
    }

    fn is_gone(self) -> bool {
        matches!(self.state(), Some(WeaponState::Spent | WeaponState::Thrown))
    }

    pub(super) fn attachments(self) -> impl Iterator<Item = &'a Stats> {
        self.item.with.iter().filter_map(move |key: &Key| self.rules.items.get(key))
    }

    pub(super) fn is_on(self, mount: Class) -> bool {
        self.attachments().any(|attachment| attachment.class == mount)
    }

    /// The stat that was typed for the item, or else the `printed` one.
    pub(super) fn stat(self, key: &str, printed: f64) -> f64 {
        self.item.stats.length(key, Measure::Inches).unwrap_or(printed)
    }

    /// A weapon's stat, with what its attachments add.
    fn boosted(self, stat: Spec, printed: fn(&Stats) -> f64) -> f64 {
        let boosts = self.attachments().filter(|boost| boost.class.goes_on(self.stats.class));
        self.stat(stat.key, printed(self.stats)) + boosts.map(printed).sum::<f64>()
    }

    pub(super) fn short(self) -> Inches {
        Inches(self.boosted(SHORT, |stats| stats.short))
    }

    pub(super) fn long(self) -> Inches {
        Inches(self.boosted(LONG, |stats| stats.long)).max(self.short())
    }

    /// The least roll that hits at short range, or at long.
    pub(super) fn needs(self, is_short: bool) -> f64 {
        if is_short {
            self.boosted(HIT_SHORT, |stats| stats.hit_short)
        } else {
            self.boosted(HIT_LONG, |stats| stats.hit_long)
        }
    }

    pub(super) fn damage(self) -> i32 {
        self.boosted(DAMAGE, |stats| stats.damage.into()) as i32
    }

    /// Whether it is held to its short range for want of a hinge.
    pub(super) fn lacks_hinge(self) -> bool {
        matches!(self.stats.class, Class::Missile | Class::Ballistic) && !self.is_on(Class::Hinge)
    }

    pub(super) fn reach(self) -> Inches {
        if self.lacks_hinge() { self.short() } else { self.long() }
    }

    /// The angle that it is fixed at, from its carrier's heading; none if it can fire all round.
    pub(super) fn facing(self) -> Option<Degrees> {
        let is_fixed = self.stats.class.is_mounted() && self.stats.class != Class::Bomb && !self.is_on(Class::Turret);
        is_fixed.then(|| Degrees(self.stat("facing", 0.0)))
    }

    pub(super) fn offset(self) -> Offset {
        let dots = |key| Inches(self.stat(key, 0.0) / DOTS_PER_INCH);
        Offset { ahead: dots("ahead"), left: dots("left"), up: Inches::ZERO }
    }

    /// A weapon's stats in a few words: `6/12 in, 4+/5+, 2 damage`.
    pub(super) fn summary(self) -> String {
        let (near, far) = (self.needs(true), self.needs(false));
        let reach = match self.stats.class {
            Class::Bomb => format!("dropped, {near}+"),
            _ if self.reach() == self.short() => format!("{} in, {near}+", self.short().0),
            _ => format!("{}/{} in, {near}+/{far}+", self.short().0, self.long().0),
        };
        format!("{reach}, {} damage", self.damage())
    }
}
