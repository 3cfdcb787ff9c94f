//! The catalogue's entries, and the stats that players can type over them.

use serde::Deserialize;
use tabletop::Inches;
use text::{Key, Problem};

use crate::kit::{CatalogueFile, EntryTable, Section, Spec, ValueKind};
use crate::model::{Bounds, Kind, Settings};

const WHOLE: ValueKind = ValueKind::Count(10_000);
pub(super) const COST: Spec = Spec::new("cost", "Points", ValueKind::Amount);
pub(super) const MOVE: Spec = Spec::new("move", "Move, in", ValueKind::Length);
pub(super) const HP: Spec = Spec::new("hp", "Hit or structure points", WHOLE);
pub(super) const LENGTH: Spec = Spec::new("length", "Plate length, dots", ValueKind::Length);
pub(super) const WIDTH: Spec = Spec::new("width", "Plate width, dots", ValueKind::Length);
pub(super) const SHORT: Spec = Spec::new("short", "Short range, in", ValueKind::Length);
pub(super) const LONG: Spec = Spec::new("long", "Long range, in", ValueKind::Length);
pub(super) const HIT_SHORT: Spec = Spec::new("hit-short", "Needs at short range", ValueKind::Signed);
pub(super) const HIT_LONG: Spec = Spec::new("hit-long", "Needs at long range", ValueKind::Signed);
pub(super) const SIZE: Spec = Spec::new("size", "Dots long, or LasPieces", ValueKind::Count(1000));
pub(super) const DAMAGE: Spec = Spec::new("damage", "Damage", WHOLE);

const fn section(name: &'static str, keys: &'static [&'static str], types: &'static [&'static str]) -> Section {
    Section { name, only: Some((keys, types)), signed: &["hit-short", "hit-long"], dice: Bounds::ANY, is_lax: false }
}

#[rustfmt::skip]
const SECTIONS: [Section; 3] = [
    section(
        "units",
        &["cost", "move", "hp", "length", "width", "seats", "most-parts", "cost-step"],
        &["trooper", "android", "mechanic", "driver", "gunner", "creature", "vehicle", "flyer", "base", "emplacement", "bunker"],
    ),
    section(
        "weapons",
        &["cost", "short", "long", "hit-short", "hit-long", "damage", "penalty", "hands", "mark", "size", "burst",
          "thrown", "natural"],
        &["firearm", "close", "missile", "laser", "ballistic", "bomb"],
    ),
    section(
        "gear",
        &["cost", "short", "long", "hit-short", "hit-long", "damage", "penalty", "hands", "hp", "protection", "most",
          "upper-cost", "highest-level"],
        &["attachment", "armor", "jet-pack", "radio", "tool", "turret", "hinge", "plating", "recovery", "spare-part",
          "door", "level", "feature", "repair-bay", "wall"],
    ),
];

/// What an entry is, which decides the rules that apply to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Class {
    #[default]
    Trooper,
    Android,
    Mechanic,
    Driver,
    Gunner,
    /// Whatever the players have built. The book has none.
    Creature,
    Vehicle,
    Flyer,
    Base,
    Emplacement,
    Bunker,
    Firearm,
    Close,
    Missile,
    Laser,
    Ballistic,
    Bomb,
    Attachment,
    Armor,
    JetPack,
    Radio,
    Tool,
    Turret,
    Hinge,
    Plating,
    Recovery,
    SparePart,
    Door,
    Level,
    Feature,
    RepairBay,
    Wall,
}

impl Class {
    pub(super) fn is_human(self) -> bool {
        matches!(self, Self::Trooper | Self::Mechanic | Self::Driver | Self::Gunner)
    }

    pub(super) fn is_trooper(self) -> bool {
        self.is_human() || matches!(self, Self::Android | Self::Creature)
    }

    pub(super) fn is_vehicle(self) -> bool {
        matches!(self, Self::Vehicle | Self::Flyer)
    }

    /// Whether it is an emplacement, in the open or in a bunker.
    pub(super) fn is_gun(self) -> bool {
        matches!(self, Self::Emplacement | Self::Bunker)
    }

    pub(super) fn is_mounted(self) -> bool {
        matches!(self, Self::Missile | Self::Laser | Self::Ballistic | Self::Bomb)
    }

    pub(super) fn is_weapon(self) -> bool {
        self.is_mounted() || matches!(self, Self::Firearm | Self::Close)
    }

    /// Whether it goes on a weapon rather than on a piece.
    pub(super) fn is_attachment(self) -> bool {
        matches!(self, Self::Attachment | Self::Turret | Self::Hinge)
    }

    /// Whether an attachment of this class goes on such a `weapon`.
    pub(super) fn goes_on(self, weapon: Self) -> bool {
        match self {
            Self::Attachment => weapon == Self::Firearm,
            Self::Turret | Self::Hinge => weapon.is_mounted() && weapon != Self::Bomb,
            _ => false,
        }
    }

    /// Whether an item of this class goes on such a `unit`.
    pub(super) fn fits(self, unit: Self) -> bool {
        match self {
            Self::Firearm | Self::Close | Self::Armor | Self::JetPack | Self::Radio | Self::Tool => unit.is_trooper(),
            Self::Missile | Self::Laser => unit.is_vehicle() || unit.is_gun(),
            Self::Ballistic => unit == Self::Vehicle || unit.is_gun(),
            Self::Bomb => unit == Self::Flyer,
            Self::Plating => unit.is_vehicle(),
            Self::Recovery => unit == Self::Vehicle,
            Self::SparePart => matches!(unit, Self::Vehicle | Self::Base),
            Self::Door | Self::Level | Self::Feature | Self::RepairBay | Self::Wall => unit == Self::Base,
            _ => false,
        }
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Vehicle => Kind::Vehicle,
            Self::Flyer => Kind::Flyer,
            Self::Base | Self::Emplacement | Self::Bunker => Kind::Building,
            _ => Kind::Figure,
        }
    }
}

/// One unit, weapon or piece of gear. `catalogue.toml` says what each stat means.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Stats {
    #[serde(skip)]
    pub(super) key: Key,
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) class: Class,
    pub(super) cost: f64,
    #[serde(rename = "move")]
    pub(super) movement: f64,
    pub(super) hp: i32,
    pub(super) length: f64,
    pub(super) width: f64,
    pub(super) seats: usize,
    pub(super) most_parts: i32,
    pub(super) cost_step: f64,
    pub(super) short: f64,
    pub(super) long: f64,
    pub(super) hit_short: f64,
    pub(super) hit_long: f64,
    pub(super) damage: i32,
    pub(super) penalty: i32,
    hands: Option<i32>,
    pub(super) mark: i32,
    pub(super) size: f64,
    pub(super) burst: Option<Inches>,
    pub(super) thrown: bool,
    pub(super) natural: bool,
    pub(super) protection: i32,
    pub(super) most: Option<i32>,
    pub(super) upper_cost: Option<f64>,
    pub(super) highest_level: Option<i32>,
}

impl Stats {
    /// The hands that it fills; by default, one for a trooper's weapon.
    pub(super) fn hands(&self) -> i32 {
        self.hands.unwrap_or((self.class.is_weapon() && !self.class.is_mounted()).into())
    }
}

/// The units and the items, house rules included.
pub(super) fn read(settings: &Settings) -> Result<(EntryTable<Stats>, EntryTable<Stats>), Problem> {
    let file = CatalogueFile::layered(&[include_str!("catalogue.toml")], settings, &SECTIONS)?;
    let [units, weapons, gear] = &SECTIONS;
    let (mut units, mut items) = (file.section::<Stats>(units)?, file.section(weapons)?);
    items.append(file.section(gear)?);
    units.iter_mut().chain(items.iter_mut()).for_each(|(key, stats)| stats.key.clone_from(key));
    Ok((units, items))
}
