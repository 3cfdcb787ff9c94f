//! The book's stats as data, with a group's house rules laid over them.

use serde::Deserialize;
use text::{Key, Problem};

use crate::kit::{CatalogueFile, EntryTable, Section};
use crate::model::{Bounds, Dice, DiceError, Field, Input, Kind, Settings, options};

/// What the sides of a stat's dice may add up to. More would make exact odds slow.
pub(super) const MOST_PIPS: Bounds = Bounds { most: 200.0, ..Bounds::ANY };

const fn section(name: &'static str) -> Section {
    let signed = &["cost", "penalty", "usage", "cc-bonus", "rank", "armor", "skill", "damage"];
    Section { name, only: None, signed, dice: MOST_PIPS, is_lax: true }
}

const SECTIONS: [Section; 3] = [section("units"), section("weapons"), section("gear")];

/// The families of unit, each with its own rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Build {
    #[default]
    Troop,
    Ground,
    Flyer,
    Hover,
    Building,
    Wall,
    Emplacement,
    Object,
}

impl Build {
    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Troop => Kind::Figure,
            Self::Ground => Kind::Vehicle,
            Self::Flyer | Self::Hover => Kind::Flyer,
            Self::Building | Self::Wall | Self::Emplacement => Kind::Building,
            Self::Object => Kind::Object,
        }
    }

    pub(super) fn is_vehicle(self) -> bool {
        self == Self::Ground || self.flies()
    }

    pub(super) fn flies(self) -> bool {
        matches!(self, Self::Flyer | Self::Hover)
    }
}

/// The troop types that rules name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum TroopType {
    Laborer,
    Timmy,
    Mechanik,
    Technik,
    Champion,
}

/// A troop type, vehicle class, building or object.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Unit {
    pub(super) name: String,
    /// Other keys for it. An older entry with one of these keys gives way.
    pub(super) aliases: Vec<Key>,
    #[serde(rename = "type")]
    pub(super) build: Build,
    /// Which troop type's rules hold for it, and for any unit that is `like` it.
    pub(super) counts_as: Option<TroopType>,
    /// A trooper's price, or a chassis's surcharge.
    pub(super) cost: f64,
    #[serde(rename = "move")]
    pub(super) movement: f64,
    pub(super) armor: Dice,
    /// Its armor against strikes and thrown weapons, where that differs.
    pub(super) close_armor: Option<Dice>,
    pub(super) skill: Dice,
    pub(super) cc_bonus: i32,
    pub(super) power: Option<u32>,
    pub(super) feats: u32,
    pub(super) specialties: Vec<Key>,
    /// The gear that it must carry.
    pub(super) kit: Vec<Key>,
    /// How many plain troops each one needs beside it.
    pub(super) ratio: u32,
    /// Its standing in a chain of command, where that is not its ratio.
    pub(super) rank: Option<i32>,
    pub(super) helmet: Option<bool>,
    pub(super) civilian: bool,
    /// Whether it is priced by the design formula (P-4.1) rather than by `cost`.
    pub(super) designed: bool,
    /// From 1 for a one-piece vehicle to 4 for a Large one.
    pub(super) class: u32,
    /// The largest chassis, in square dots.
    pub(super) area: f64,
    pub(super) mounts: f64,
    pub(super) runway: f64,
    pub(super) multiplier: f64,
    /// Its usual size: in dots for a vehicle, otherwise in inches.
    pub(super) length: f64,
    pub(super) width: f64,
    pub(super) indestructible: bool,
}

/// The families of weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Class {
    #[default]
    Gun,
    Close,
    Grenade,
    TimeBomb,
    Lance,
    Missile,
    Laser,
    Ballistic,
    Bomb,
    MassDriver,
}

impl Class {
    /// Whether it is made for vehicles and bases rather than hands.
    pub(super) fn is_heavy(self) -> bool {
        matches!(self, Self::Missile | Self::Laser | Self::Ballistic | Self::Bomb | Self::MassDriver)
    }

    /// Whether it takes ammunition and scopes (T-4.2).
    pub(super) fn is_gun(self) -> bool {
        matches!(self, Self::Gun | Self::Missile | Self::Laser | Self::Ballistic)
    }

    pub(super) fn explodes(self) -> bool {
        matches!(self, Self::Grenade | Self::TimeBomb | Self::Missile | Self::Bomb)
    }
}

/// A row of the arms table or of the vehicle weapons table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Weapon {
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) family: Class,
    pub(super) cost: f64,
    pub(super) hands: u32,
    /// 0 for no ranged attack.
    pub(super) range: f64,
    pub(super) usage: i32,
    pub(super) penalty: f64,
    pub(super) damage: Dice,
    pub(super) thrown: bool,
    /// Whether it is a part of a creature.
    pub(super) natural: bool,
    pub(super) pistol: bool,
    pub(super) lobbed: bool,
    /// The most damage that it stands in a charge; none if it cannot be couched.
    pub(super) breaks_over: Option<i32>,
    pub(super) mark: i16,
    /// Its length in dots.
    pub(super) size: f64,
    /// A mass driver's largest payload, in Blox or as a vehicle class.
    pub(super) blox: f64,
    pub(super) class: u32,
}

/// Where a piece of gear goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Fit {
    #[default]
    Worn,
    Held,
    Shield,
    Ammunition,
    WaistMount,
    Turret,
    Hinge,
    Vehicle,
    Base,
}

impl Fit {
    pub(super) fn is_attachment(self) -> bool {
        matches!(self, Self::Ammunition | Self::WaistMount | Self::Turret | Self::Hinge)
    }

    /// Whether it can be attached to a weapon of this family.
    pub(super) fn suits(self, family: Class) -> bool {
        match self {
            Self::Ammunition | Self::WaistMount => family.is_gun(),
            Self::Turret => family != Class::Bomb,
            Self::Hinge => matches!(family, Class::Missile | Class::Ballistic),
            Self::Worn | Self::Held | Self::Shield | Self::Vehicle | Self::Base => false,
        }
    }
}

/// Equipment, an attachment for a weapon, or a fitting for a vehicle or base. Its stats add to its bearer's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Gear {
    pub(super) name: String,
    pub(super) about: String,
    #[serde(rename = "type")]
    pub(super) fit: Fit,
    pub(super) cost: f64,
    pub(super) hands: u32,
    pub(super) armor: Dice,
    pub(super) skill: Dice,
    pub(super) cc_bonus: i32,
    pub(super) penalty: f64,
    pub(super) damage: Dice,
    pub(super) range: f64,
    pub(super) usage: i32,
    pub(super) radio: bool,
    /// Whether it signals: as far as its `range`, or with none to whoever sees it.
    pub(super) signals: bool,
    /// Whether a hit of twice its armor destroys it.
    pub(super) breaks: bool,
    /// Whether a model has one at most, as with everything worn.
    pub(super) single: bool,
    pub(super) spacemen_only: bool,
    /// Whether players agree its price, which is at least `cost`.
    pub(super) agreed: bool,
    pub(super) first_free: bool,
}

/// Every unit, weapon and piece of gear in play.
pub(super) struct Book {
    pub(super) units: EntryTable<Unit>,
    pub(super) weapons: EntryTable<Weapon>,
    pub(super) gear: EntryTable<Gear>,
    /// Stands in for a unit whose house rule was withdrawn in mid-battle.
    pub(super) unknown: Unit,
}

impl Book {
    /// Reads the Tome's catalogue, the edition's and then the house rules.
    pub(super) fn read(edition: &str, settings: &Settings) -> Result<Self, Problem> {
        let file = CatalogueFile::layered(&[include_str!("catalogue.toml"), edition], settings, &SECTIONS)?;
        let [units, weapons, gear] = &SECTIONS;
        let mut book = Self {
            units: file.section(units)?.with_aliases(|unit: &Unit| &unit.aliases),
            weapons: file.section(weapons)?,
            gear: file.section(gear)?,
            unknown: Unit::default(),
        };
        book.demote_ornaments();
        Ok(book)
    }

    /// T-4.8: some gear is mere ornament once there is a second troop type.
    fn demote_ornaments(&mut self) {
        let soldier = |(key, unit): (&Key, &Unit)| {
            unit.build == Build::Troop
                && !unit.civilian
                && *key != "spaceman"
                && (*key != "creature" || unit.length == 0.0)
        };
        if self.units.iter().any(soldier) {
            for (_, gear) in self.gear.iter_mut().filter(|(_, gear)| gear.spacemen_only) {
                *gear = Gear { name: gear.name.clone(), about: "an ornament".to_owned(), ..Gear::default() };
            }
        }
    }

    /// The key of the ordinary soldier.
    pub(super) fn plain_trooper(&self) -> &str {
        self.units.entry("spaceman").map_or("spaceman", |(key, _)| key)
    }

    /// The name of a weapon or piece of gear.
    pub(super) fn item_name(&self, key: &Key) -> String {
        let name = self.weapons.get(key).map(|weapon| &weapon.name).or_else(|| Some(&self.gear.get(key)?.name));
        name.cloned().unwrap_or_else(|| key.title())
    }
}

/// Reads the damage that players give a blast.
pub(super) fn blast_dice(typed: &str) -> Result<Dice, String> {
    Field::new(options::DAMAGE, "", Input::Dice, "").within(MOST_PIPS).check(typed)?;
    typed.parse().map_err(|why: DiceError| why.to_string())
}
