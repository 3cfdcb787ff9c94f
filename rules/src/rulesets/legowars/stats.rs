//! The catalogue's entries as numbers.

use std::collections::HashMap;

use text::{Key, Problem};

use crate::kit::{Entry, Sort, Spec, book};
use crate::model::{Figures, Kind, Read, Settings};

const WHOLE: Sort = Sort::Count(10_000);
const NAME: Spec = Spec("name", "Name", Sort::Words);
pub(super) const COST: Spec = Spec("cost", "Points", Sort::Amount);
pub(super) const MOVE: Spec = Spec("move", "Move, in", Sort::Amount);
pub(super) const HP: Spec = Spec("hp", "Hit or structure points", WHOLE);
pub(super) const LENGTH: Spec = Spec("length", "Plate length, dots", WHOLE);
pub(super) const WIDTH: Spec = Spec("width", "Plate width, dots", WHOLE);
pub(super) const SHORT: Spec = Spec("short", "Short range, in", Sort::Amount);
pub(super) const LONG: Spec = Spec("long", "Long range, in", Sort::Amount);
pub(super) const HIT_SHORT: Spec = Spec("hit-short", "Needs at short range", Sort::Signed);
pub(super) const HIT_LONG: Spec = Spec("hit-long", "Needs at long range", Sort::Signed);
pub(super) const DAMAGE: Spec = Spec("damage", "Damage", WHOLE);
const PENALTY: Spec = Spec("penalty", "", Sort::Count(100));
const HANDS: Spec = Spec("hands", "", Sort::Count(100));

const UNIT_KINDS: &[&str] =
    &["trooper", "android", "mechanic", "driver", "gunner", "vehicle", "flyer", "base", "emplacement", "bunker"];
const WEAPON_KINDS: &[&str] = &["firearm", "close", "missile", "laser", "ballistic", "bomb"];
const GEAR_KINDS: &[&str] = &[
    "attachment",
    "armor",
    "jet-pack",
    "radio",
    "tool",
    "turret",
    "hinge",
    "plating",
    "recovery",
    "spare-part",
    "door",
    "level",
    "feature",
    "repair-bay",
    "wall",
];

const fn whole(key: &'static str) -> Spec {
    Spec(key, "", WHOLE)
}

const fn kind(kinds: &'static [&'static str]) -> Spec {
    Spec("kind", "", Sort::OneOf(kinds))
}

#[rustfmt::skip]
const SECTIONS: [book::Section; 3] = [
    ("units", &[kind(UNIT_KINDS), NAME, COST, MOVE, HP, LENGTH, WIDTH, whole("seats"), whole("most-parts"), whole("cost-step")]),
    ("weapons", &[
        kind(WEAPON_KINDS), NAME, COST, SHORT, LONG, HIT_SHORT, HIT_LONG, DAMAGE, PENALTY, HANDS, whole("mark"),
        whole("size"), Spec("burst", "", Sort::Amount), Spec("thrown", "", Sort::Toggle),
    ]),
    ("gear", &[
        kind(GEAR_KINDS), NAME, COST, SHORT, LONG, HIT_SHORT, HIT_LONG, DAMAGE, PENALTY, HANDS, HP, whole("protection"),
        whole("most"), whole("upper-cost"), whole("highest-level"),
    ]),
];

/// What an entry is, which decides the rules that apply to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Class {
    #[default]
    Trooper,
    Android,
    Mechanic,
    Driver,
    Gunner,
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
        self.is_human() || self == Self::Android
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

/// One unit, weapon or piece of gear. The figures that every shot reads are kept as numbers.
#[derive(Default)]
pub(super) struct Stats {
    pub(super) key: Key,
    pub(super) name: String,
    pub(super) class: Class,
    pub(super) hp: i32,
    pub(super) penalty: i32,
    pub(super) protection: i32,
    pub(super) figures: Figures,
}

impl Stats {
    fn new(entry: Entry) -> Self {
        let class = Key::new(entry.figures.text("kind").unwrap_or_default());
        let whole = |key| entry.figures.whole(key).unwrap_or_default();
        Self {
            name: entry.name(),
            class: serde_json::from_value(class.as_str().into()).unwrap_or_default(),
            hp: whole(HP.0),
            penalty: whole(PENALTY.0),
            protection: whole("protection"),
            key: entry.key,
            figures: entry.figures,
        }
    }

    /// A figure; 0 where the entry has none.
    pub(super) fn number(&self, key: &str) -> f64 {
        self.figures.number(key).unwrap_or_default()
    }

    pub(super) fn hands(&self) -> i32 {
        self.figures.whole(HANDS.0).unwrap_or((self.class.is_weapon() && !self.class.is_mounted()).into())
    }
}

/// Entries in the order that they are printed, and by key.
pub(super) struct Shelf {
    pub(super) all: Vec<Stats>,
    index: HashMap<Key, usize>,
}

impl Shelf {
    fn new(entries: impl IntoIterator<Item = Entry>) -> Self {
        let all: Vec<Stats> = entries.into_iter().map(Stats::new).collect();
        Self { index: all.iter().map(|stats| stats.key.clone()).zip(0..).collect(), all }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Stats> {
        self.all.get(*self.index.get(key)?)
    }

    pub(super) fn find(&self, what: &str, key: &str) -> Result<&Stats, String> {
        self.get(key).ok_or_else(|| text::unknown(what, key, self.all.iter().map(|stats| &stats.key)))
    }
}

/// The units and the items, house rules included.
pub(super) fn read(settings: &Settings) -> Result<(Shelf, Shelf), Problem> {
    let [units, weapons, gear] = book::read(include_str!("catalogue.toml"), settings, SECTIONS)?;
    Ok((Shelf::new(units), Shelf::new(weapons.into_iter().chain(gear))))
}
