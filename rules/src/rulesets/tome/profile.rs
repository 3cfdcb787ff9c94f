//! What a design comes to: its stats with its gear counted in, and its weapons with their attachments.

use std::str::FromStr;

use strum::EnumString;
use tabletop::{Degrees, Footprint, Inches};
use text::Key;

use super::stats::{Book, Build, Class, Fit, Gear, TroopType, Unit, Weapon};
use crate::model::{Design, Dice, Item, Measure, Read};

/// T-1.3: a dot is one stud.
pub(super) const DOTS_PER_INCH: f64 = 3.0;
/// T-1.3: a Blok, and a minifig whatever it wears.
pub(super) const BLOK_WEIGHT: f64 = 5.0;
/// T-1.8: the height of one story.
pub(super) const STORY: Inches = Inches(2.4);

/// How much of a vehicle's crew shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Cabin {
    Open,
    Windows,
    Sealed,
}

/// A design read against the book.
#[derive(Clone, Copy)]
pub(super) struct Profile<'a> {
    pub(super) book: &'a Book,
    pub(super) key: &'a Key,
    pub(super) unit: &'a Unit,
    pub(super) design: &'a Design,
}

/// One weapon as it is carried.
#[derive(Clone, Copy)]
pub(super) struct Arm<'a> {
    pub(super) key: &'a Key,
    pub(super) weapon: &'a Weapon,
    /// Its place among the design's items; none for a fist.
    pub(super) slot: Option<usize>,
    pub(super) item: Option<&'a Item>,
    pub(super) range: Inches,
    pub(super) usage: i32,
    pub(super) damage: Dice,
    pub(super) turret: bool,
    pub(super) waist_mounted: bool,
}

impl Book {
    pub(super) fn profile<'a>(&'a self, design: &'a Design) -> Profile<'a> {
        let (key, unit) = self.units.entry(&design.unit).unwrap_or((&design.unit, &self.unknown));
        Profile { book: self, key, unit, design }
    }

    /// A weapon with nothing attached, in nobody's hand.
    pub(super) fn plain_arm(&self, key: &str) -> Option<Arm<'_>> {
        let (key, weapon) = self.weapons.entry(key)?;
        Some(Arm {
            key,
            weapon,
            slot: None,
            item: None,
            range: Inches(weapon.range),
            usage: weapon.usage,
            damage: weapon.damage,
            turret: false,
            waist_mounted: false,
        })
    }
}

impl<'a> Profile<'a> {
    pub(super) fn build(self) -> Build {
        self.unit.build
    }

    pub(super) fn stat<T: FromStr>(self, key: &str) -> Option<T> {
        self.design.stats.parsed(key)
    }

    pub(super) fn toggle(self, key: &str) -> Option<bool> {
        self.design.stats.toggle(key)
    }

    pub(super) fn counts_as(self, troop: TroopType) -> bool {
        self.unit.counts_as == Some(troop)
    }

    /// How many of an item it has.
    pub(super) fn count(self, key: &str) -> usize {
        self.design.items.iter().filter(|item| item.key == key).count()
    }

    pub(super) fn carries(self, key: &str) -> bool {
        self.count(key) > 0
    }

    pub(super) fn has(self, specialty: &str) -> bool {
        self.toggle(specialty).unwrap_or_else(|| self.unit.specialties.iter().any(|own| *own == specialty))
    }

    /// Its gear and fittings, attachments aside.
    pub(super) fn gear(self) -> impl Iterator<Item = (&'a Item, &'a Gear)> {
        let gear = self.design.items.iter().filter_map(move |item| Some((item, self.book.gear.get(&item.key)?)));
        gear.filter(|(_, gear)| !gear.fit.is_attachment())
    }

    /// The weapons that it carries.
    pub(super) fn arms(self) -> impl Iterator<Item = Arm<'a>> {
        (0..self.design.items.len()).filter_map(move |slot| self.arm(slot))
    }

    /// Its close-combat weapons, or with none a fist (T-3.4).
    pub(super) fn close_arms(self) -> Vec<Arm<'a>> {
        let mut arms: Vec<Arm> = self.arms().filter(|arm| arm.is(Class::Close) && *arm.key != "fist").collect();
        if arms.is_empty() && self.build() == Build::Troop {
            arms.extend(self.book.plain_arm("fist"));
        }
        arms
    }

    fn arm(self, slot: usize) -> Option<Arm<'a>> {
        let item = self.design.items.get(slot)?;
        let plain = self.book.plain_arm(&item.key)?;
        let mut arm = Arm {
            slot: Some(slot),
            item: Some(item),
            range: item.stats.length("range", Measure::Inches).map_or(plain.range, Inches),
            usage: item.stats.parsed("usage").unwrap_or(plain.usage),
            damage: item.stats.parsed("damage").unwrap_or(plain.damage),
            ..plain
        };
        for gear in self.attachments(slot).filter(|gear| gear.fit.suits(plain.weapon.family)) {
            arm.range += Inches(gear.range);
            arm.usage += gear.usage;
            arm.damage = arm.damage + gear.damage;
            arm.turret |= gear.fit == Fit::Turret;
            arm.waist_mounted |= gear.fit == Fit::WaistMount;
        }
        Some(arm)
    }

    /// What is attached to an item: its own `with`, and any attachment listed on its own whose host it is.
    pub(super) fn attachments(self, slot: usize) -> impl Iterator<Item = &'a Gear> {
        let items = &self.design.items;
        let own = items.get(slot).into_iter().flat_map(|item| &item.with);
        let loose = (0..items.len()).filter(move |&other| other != slot && self.host(other) == Some(slot));
        own.chain(loose.map(|other| &items[other].key)).filter_map(|key| self.book.gear.get(key))
    }

    /// The weapon that a separately listed attachment serves: the nearest before it that it suits, or else the first.
    pub(super) fn host(self, slot: usize) -> Option<usize> {
        let items = &self.design.items;
        let fit = Some(self.book.gear.get(&items.get(slot)?.key)?.fit).filter(|fit| fit.is_attachment())?;
        let suits = |other: &usize| self.book.weapons.get(&items[*other].key).is_some_and(|arm| fit.suits(arm.family));
        (0..slot).rev().chain(slot..items.len()).find(suits)
    }

    /// Skill with gear, before any modifier of the moment.
    pub(super) fn skill(self) -> Dice {
        self.gear().fold(self.stat("skill").unwrap_or(self.unit.skill), |skill, (_, gear)| skill + gear.skill)
    }

    /// T-7.7: what it adds to Skill and to damage in close combat.
    pub(super) fn close_bonus(self) -> i32 {
        self.stat("cc-bonus").unwrap_or(self.unit.cc_bonus) + self.gear().map(|(_, gear)| gear.cc_bonus).sum::<i32>()
    }

    /// Its Armor Value without gear.
    pub(super) fn base_armor(self) -> Dice {
        let own = if self.build() == Build::Wall { self.rating().armor } else { self.unit.armor };
        // Until it is mortared, a prefabricated structure is only piled bricks (P-9.3).
        if self.toggle("prefab") == Some(true) { Dice::new(1, 10) } else { self.stat("armor").unwrap_or(own) }
    }

    /// What its worn gear adds to its armor.
    pub(super) fn worn_armor(self) -> Dice {
        self.gear().filter(|(_, gear)| gear.fit != Fit::Shield).fold(Dice::default(), |sum, (_, gear)| sum + gear.armor)
    }

    /// The building that a wall is made like.
    pub(super) fn rating(self) -> &'a Unit {
        let key = Key::new(self.design.stats.text("material").unwrap_or("building-1"));
        self.book.units.get(&key).unwrap_or(self.unit)
    }

    pub(super) fn power(self) -> u32 {
        self.stat("power").or(self.unit.power).unwrap_or(1)
    }

    pub(super) fn feats(self) -> u32 {
        self.stat("feats").unwrap_or(self.unit.feats)
    }

    /// T-1.3: a trooper weighs as much as a Blok, and anything else the mean of its armor.
    pub(super) fn weight(self) -> f64 {
        let own = if self.build() == Build::Troop { BLOK_WEIGHT } else { self.base_armor().mean() };
        self.stat("weight").unwrap_or(own)
    }

    /// Its Move or speed before any penalty.
    pub(super) fn base_move(self) -> f64 {
        self.design.stats.length("move", Measure::Inches).unwrap_or(self.unit.movement)
    }

    /// T-10.1 for a trooper, T-11.3 for a vehicle.
    pub(super) fn speed(self) -> Inches {
        let weapons: f64 = self.arms().map(|arm| arm.penalty()).sum();
        let gear: f64 = self.gear().map(|(_, gear)| gear.penalty).sum();
        let penalty = match self.build() {
            Build::Troop => (weapons + gear).max(0.0),
            _ => (weapons - self.stat("mounts").unwrap_or(self.unit.mounts)).max(0.0) + gear,
        };
        Inches((self.base_move() - penalty).max(0.0)) * if self.carries("jet-pack") { 2.0 } else { 1.0 }
    }

    /// T-3.2: how many hands its loadout needs.
    pub(super) fn hands(self) -> u32 {
        self.arms().map(|arm| arm.hands()).chain(self.gear().map(|(_, gear)| gear.hands)).sum()
    }

    pub(super) fn has_radio(self) -> bool {
        self.gear().any(|(_, gear)| gear.radio) || self.has("robot-brain")
    }

    /// Whether it has a radio or any other means of signalling (P-12.5).
    pub(super) fn can_signal(self) -> bool {
        self.has_radio() || self.gear().any(|(_, gear)| gear.signals)
    }

    pub(super) fn has_helmet(self) -> bool {
        self.toggle("helmet").or(self.unit.helmet).unwrap_or(true)
    }

    pub(super) fn cabin(self) -> Cabin {
        match self.design.stats.choice("cabin") {
            Some(cabin) => cabin,
            None if self.unit.class <= 2 && self.build() != Build::Building => Cabin::Open,
            None => Cabin::Windows,
        }
    }

    /// Its length and width as typed: in dots for a vehicle, otherwise in inches.
    pub(super) fn sides(self) -> (f64, f64) {
        let unit = if self.build().is_vehicle() { Measure::Studs } else { Measure::Inches };
        let side = |key, usual| self.design.stats.length(key, unit).unwrap_or(usual);
        (side("length", self.unit.length), side("width", self.unit.width))
    }

    /// T-11.1: the chassis in square dots.
    pub(super) fn area(self) -> f64 {
        let (length, width) = self.sides();
        if self.unit.class == 1 { self.unit.area } else { length * width }
    }

    /// Whether it is a troop type with a size of its own. The book has none, so it is bound by no squad.
    pub(super) fn is_creature(self) -> bool {
        self.build() == Build::Troop && self.unit.length > 0.0
    }

    pub(super) fn floors(self) -> u32 {
        self.stat("floors").unwrap_or(1).max(1)
    }

    pub(super) fn height(self) -> Inches {
        self.design.stats.length("height", Measure::Inches).map(Inches).unwrap_or(match self.build() {
            Build::Troop if self.is_creature() => Inches(self.sides().0 / 2.0),
            Build::Building => STORY * f64::from(self.floors()),
            Build::Wall => Inches(2.0),
            _ => Inches(1.6),
        })
    }

    pub(super) fn footprint(self) -> Option<Footprint> {
        let (length, width) = self.sides();
        let scale = if self.build().is_vehicle() { DOTS_PER_INCH } else { 1.0 };
        let footprint = Footprint::new(Inches(length / scale), Inches(width / scale), self.height());
        (length > 0.0 && width > 0.0).then_some(footprint)
    }
}

impl Arm<'_> {
    pub(super) fn is(&self, family: Class) -> bool {
        self.weapon.family == family
    }

    /// Its name, with what the players declared it to be (T-3.7).
    pub(super) fn name(&self) -> String {
        match self.item.and_then(|item| item.stats.text("label")) {
            Some(label) => format!("{} ({label})", self.weapon.name),
            None => self.weapon.name.clone(),
        }
    }

    /// T-4.6: a waist mount bears a hand gun's weight, but not a vehicle weapon's.
    pub(super) fn penalty(&self) -> f64 {
        if self.waist_mounted && !self.weapon.family.is_heavy() { 0.0 } else { self.weapon.penalty }
    }

    pub(super) fn hands(&self) -> u32 {
        if self.weapon.family.is_heavy() { 2 } else { self.weapon.hands }
    }

    /// Its Mk; hand arms count as Mk1.
    pub(super) fn mark(&self) -> i16 {
        self.weapon.mark.max(1)
    }

    pub(super) fn stat<T: FromStr>(&self, key: &str) -> Option<T> {
        self.item?.stats.parsed(key)
    }

    pub(super) fn length(&self, key: &str, unit: Measure) -> Option<f64> {
        self.item?.stats.length(key, unit)
    }

    /// The way that it points, counter-clockwise from its carrier's front.
    pub(super) fn facing(&self) -> Degrees {
        Degrees(self.stat("facing").unwrap_or(0.0))
    }

    /// Whether it has a seat for a gunner of its own.
    pub(super) fn has_gunner(&self) -> bool {
        self.item.is_some_and(|item| item.stats.is_on("gunner"))
    }

    /// Its stats in a few words: `12 in, 2+, 1d6`.
    pub(super) fn summary(&self) -> String {
        let reach = match self.weapon.family {
            Class::Lance => return format!("charge, {}+, collision damage", self.usage),
            Class::Bomb => "dropped".to_owned(),
            _ if self.range > Inches::ZERO => format!("{} in", self.range.0),
            Class::Close if self.weapon.thrown => "close or thrown".to_owned(),
            _ if self.weapon.thrown => "thrown".to_owned(),
            _ => "close".to_owned(),
        };
        let effect = match self.weapon.family {
            Class::MassDriver => " times the payload's armor",
            family if family.explodes() => " blast",
            _ => "",
        };
        format!("{reach}, {}+, {}{effect}", self.usage, self.damage)
    }
}
