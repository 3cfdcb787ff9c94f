//! The stats that players type for a piece and its weapons.

use serde::Deserialize;
use tabletop::{Build, Footprint, Inches, MINIFIG_HEIGHT};
use text::{Key, Problem};

use super::Freeplay;
use crate::kit::{Blueprint, CatalogueFile, EntryTable, Section, Spec, ValueKind, field_spec};
use crate::model::{Amount, Bounds, Design, Dice, Field, Kind, Line, Listing, Read, Settings, Values, options, stats};

pub(super) const DICE: Spec = Spec::new("dice", "Dice to roll", ValueKind::Dice);
pub(super) const NEED: Spec = Spec::new("need", "Total that hits", ValueKind::Count(100_000));
pub(super) const DAMAGE: Spec = Spec::new(options::DAMAGE, "Damage", ValueKind::Dice);
pub(super) const BLAST: Spec = Spec::new("blast", "Blast radius", ValueKind::Length);
const RANGE: Spec = Spec::new("range", "Range", ValueKind::Length);
const NAME: Spec = Spec::new("name", "Name", ValueKind::Words);
const COST: Spec = Spec::new("cost", "Points", ValueKind::Amount);
const MOVE: Spec = Spec::new("move", "Move", ValueKind::Length);
const ARMOR: Spec = Spec::new("armor", "Armor", ValueKind::Dice);
const LENGTH: Spec = Spec::new("length", "Length", ValueKind::Length);
const WIDTH: Spec = Spec::new("width", "Width", ValueKind::Length);
const HEIGHT: Spec = Spec::new("height", "Height", ValueKind::Length);
const SIZE: Spec = Spec::new("size", "Size", ValueKind::Length);
const BASE: Spec = Spec::new("base", "Round base", ValueKind::Length);
const HIT_POINTS: Spec = Spec::new("hp", "Hit points", ValueKind::Count(1000));
const NOTE: Spec = Spec::new("note", "Badge", ValueKind::Words);
const NOTES: Spec = Spec::new(stats::NOTES, "Notes", ValueKind::Words);

/// A model of this size or less is a minifig, and is measured as a point.
const MINIFIG_SIZE: Inches = Inches(1.0);

/// The name of an attack that is made with no item.
pub(super) const PLAIN_ATTACK: &str = "Attack";

const UNIT: &[Spec] =
    &[SIZE, MOVE, ARMOR, HIT_POINTS, RANGE, BLAST, DICE, NEED, DAMAGE, BASE, LENGTH, WIDTH, HEIGHT, COST, NOTE, NOTES];
const WEAPON: &[Spec] = &[NAME, RANGE, BLAST, DICE, NEED, DAMAGE, COST];

const UNITS: Section = Section {
    name: "units",
    only: Some((
        &[
            "size", "move", "armor", "hp", "range", "blast", "dice", "need", "damage", "base", "length", "width",
            "height", "cost", "note", "notes",
        ],
        &["figure", "vehicle", "flyer", "building", "object"],
    )),
    signed: &["armor", "dice", "damage"],
    dice: Bounds::ANY,
    is_lax: false,
};
const WEAPONS: Section = Section {
    name: "weapons",
    only: Some((&["range", "blast", "dice", "need", "damage", "cost"], &["weapon"])),
    ..UNITS
};

/// A unit or a weapon. Whatever is not typed is left to the players.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Stats {
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) class: Class,
    #[serde(rename = "move")]
    pub(super) movement: Option<Amount>,
    pub(super) armor: Option<Dice>,
    pub(super) range: Option<Amount>,
    pub(super) blast: Option<Amount>,
    pub(super) dice: Option<Dice>,
    pub(super) need: Option<i32>,
    pub(super) damage: Option<Dice>,
    pub(super) length: Option<Amount>,
    pub(super) width: Option<Amount>,
    pub(super) height: Option<Amount>,
    pub(super) size: Option<Amount>,
    pub(super) base: Option<Amount>,
    pub(super) hp: Option<u32>,
    pub(super) cost: Option<f64>,
    pub(super) note: Option<String>,
    pub(super) notes: Option<String>,
}

/// What an entry is: a kind of piece, or a weapon.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Class {
    #[default]
    Figure,
    Vehicle,
    Flyer,
    Building,
    Object,
    Weapon,
}

impl Stats {
    /// These stats with whichever of them `typed` gives.
    pub(super) fn with(&self, typed: &Values) -> Self {
        let length = |stat: Spec| typed.text(stat.key).and_then(Amount::read);
        let keeps_box = length(SIZE).or(length(BASE)).is_none();
        Self {
            name: typed.text(NAME.key).unwrap_or(&self.name).to_owned(),
            class: self.class,
            movement: length(MOVE).or(self.movement),
            armor: typed.dice(ARMOR.key).or(self.armor),
            range: length(RANGE).or(self.range),
            blast: length(BLAST).or(self.blast),
            dice: typed.dice(DICE.key).or(self.dice),
            need: typed.whole(NEED.key).or(self.need),
            damage: typed.dice(DAMAGE.key).or(self.damage),
            length: length(LENGTH).or(self.length.filter(|_| keeps_box)),
            width: length(WIDTH).or(self.width.filter(|_| keeps_box)),
            height: length(HEIGHT).or(self.height.filter(|_| length(SIZE).is_none())),
            size: length(SIZE).or(self.size),
            base: length(BASE).or(self.base.filter(|_| length(LENGTH).is_none())),
            hp: typed.parsed(HIT_POINTS.key).or(self.hp),
            notes: typed.text(NOTES.key).or(self.notes.as_deref()).map(str::to_owned),
            cost: typed.number(COST.key).or(self.cost),
            note: typed.text(NOTE.key).or(self.note.as_deref()).map(str::to_owned),
        }
    }

    fn kind(&self) -> Kind {
        match self.class {
            Class::Figure => Kind::Figure,
            Class::Vehicle => Kind::Vehicle,
            Class::Flyer => Kind::Flyer,
            Class::Building => Kind::Building,
            Class::Object | Class::Weapon => Kind::Object,
        }
    }

    /// The lengths that it has, by their keys.
    fn lengths(&self) -> impl Iterator<Item = (&'static str, Amount)> {
        let keys = [MOVE, RANGE, BLAST, LENGTH, WIDTH, HEIGHT, SIZE, BASE].map(|stat| stat.key);
        let lengths =
            [self.movement, self.range, self.blast, self.length, self.width, self.height, self.size, self.base];
        keys.into_iter().zip(lengths).filter_map(|(key, length)| Some((key, length?)))
    }
}

/// The units and the weapons, house rules included.
pub(super) fn read(settings: &Settings) -> Result<(EntryTable<Stats>, EntryTable<Stats>), Problem> {
    let file = CatalogueFile::layered(&[include_str!("catalogue.toml")], settings, &[UNITS, WEAPONS])?;
    Ok((file.section(&UNITS)?, file.section(&WEAPONS)?))
}

impl Freeplay {
    /// A design's own stats over its unit's.
    pub(super) fn stats(&self, design: &Design) -> Stats {
        self.units.get(&design.unit).unwrap_or(&Stats::default()).with(&design.stats)
    }

    pub(super) fn inches(&self, length: Option<Amount>) -> Option<Inches> {
        Some(length?.length(self.measure))
    }

    /// A weapon's blast radius. One of 0 is none, so that an order can turn a blast off.
    pub(super) fn blast(&self, arm: &Stats) -> Option<Inches> {
        self.inches(arm.blast).filter(|&radius| radius > Inches::ZERO)
    }

    /// How many wounds kill it: as typed, or else its size in whole inches. With neither, the players say.
    pub(super) fn hit_points(&self, unit: &Stats) -> Option<u32> {
        Some(unit.hp.or(self.inches(unit.size).map(|size| size.0.round() as u32))?.max(1))
    }

    /// A round base or a box, as typed. A size alone makes a box that is half as wide and high as it is long.
    fn footprint(&self, unit: &Stats) -> Option<Footprint> {
        let [base, length, width, height, size] =
            [unit.base, unit.length, unit.width, unit.height, unit.size].map(|side| self.inches(side));
        let size = size.filter(|&size| size > MINIFIG_SIZE || unit.kind() != Kind::Figure);
        let (build, length, width, usual_height) = match (base, length.or(size).or(width)) {
            (Some(base), _) => (Build::Round, base, base, size.unwrap_or(MINIFIG_HEIGHT)),
            (None, Some(length)) => {
                let side = size.map_or(length, |size| size / 2.0);
                (Build::Block, length, width.unwrap_or(side), side)
            }
            (None, None) => (Build::Round, Inches::ZERO, Inches::ZERO, height.filter(|_| unit.kind() == Kind::Figure)?),
        };
        Some(Footprint { length, width, height: height.unwrap_or(usual_height), build })
    }

    /// A house-rule file that gives the battle's unit to each length in the catalogue that has none.
    pub(super) fn lengths_with_unit(&self) -> String {
        let mut lines = String::new();
        for (section, entries) in [(UNITS.name, &self.units), (WEAPONS.name, &self.weapons)] {
            for (key, entry) in entries.iter() {
                for (stat, length) in entry.lengths().filter(|(_, length)| length.unit.is_none()) {
                    let key = toml_edit::Value::from(key.as_str());
                    lines += &format!("{section}.{key}.{stat} = \"{} {}\"\n", length.number, self.measure.symbol());
                }
            }
        }
        lines
    }

    /// The attack typed on the piece itself, if there is one, and then its weapons.
    pub(super) fn arms(&self, design: &Design) -> Vec<Stats> {
        let own = Stats { name: PLAIN_ATTACK.to_owned(), ..self.stats(design) };
        let is_armed = own.range.or(own.blast).is_some() || own.dice.or(own.damage).is_some();
        let weapons = design.items.iter().filter_map(|item| Some(self.weapons.get(&item.key)?.with(&item.stats)));
        is_armed.then_some(own).into_iter().chain(weapons).collect()
    }

    /// A design's stats and weapons, as label and value.
    pub(super) fn summary(&self, design: &Design) -> Vec<(String, String)> {
        let stats = self.stats(design);
        let speed = self.inches(stats.movement).map(|speed| ("Move".to_owned(), self.measure.show(speed)));
        let armor = stats.armor.map(|armor| ("Armor".to_owned(), armor.to_string()));
        let arms = self.arms(design).into_iter().map(|arm| (arm.name.clone(), self.describe(&arm)));
        let hit_points =
            self.hit_points(&stats).filter(|&all| all > 1).map(|all| ("Hit points".to_owned(), all.to_string()));
        speed.into_iter().chain(armor).chain(hit_points).chain(arms).collect()
    }

    /// The same with its notes.
    pub(super) fn full_summary(&self, design: &Design) -> Vec<(String, String)> {
        let notes = self.stats(design).notes.map(|notes| ("Notes".to_owned(), notes));
        self.summary(design).into_iter().chain(notes).collect()
    }

    fn describe(&self, arm: &Stats) -> String {
        let parts = [
            Some(self.inches(arm.range).map_or("any range".to_owned(), |range| self.measure.show(range))),
            self.blast(arm).map(|blast| format!("blast {}", self.measure.show(blast))),
            arm.dice.map(|dice| {
                arm.need.filter(|_| !dice.is_pool()).map_or(dice.to_string(), |need| format!("{need}+ on {dice}"))
            }),
            arm.damage.map(|damage| format!("damage {damage}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub(super) fn price(&self, design: &Design) -> Result<Blueprint, String> {
        let unit = self.units.find("unit", &design.unit)?.with(&design.stats);
        field_spec::check("stat", UNIT, &design.stats)?;
        let mut parts = vec![(unit.name.clone(), unit.cost.unwrap_or_default())];
        for item in &design.items {
            let weapon = self.weapons.find("item", &item.key)?.with(&item.stats);
            field_spec::check("stat", WEAPON, &item.stats)?;
            if let Some(attachment) = item.with.first() {
                return Err(format!("free play has no attachments; list {attachment} as an item of its own"));
            }
            parts.push((weapon.name, weapon.cost.unwrap_or_default()));
        }
        let footprint = self.footprint(&unit);
        let stats: Vec<String> = self.summary(design).iter().map(|(label, value)| format!("{label} {value}")).collect();
        Ok(Blueprint { kind: unit.kind(), footprint, line: Line::new(parts, stats.join("; ")) })
    }

    pub(super) fn unit_listing(&self, key: &Key, unit: &Stats) -> Listing {
        let summary = self.price(&Design::new(key, &[])).map(|blueprint| blueprint.line.summary);
        Listing {
            summary: summary.unwrap_or_default(),
            kinds: vec![unit.kind()],
            ..self.listing(key, unit, "Pieces", UNIT)
        }
    }

    pub(super) fn weapon_listing(&self, key: &Key, weapon: &Stats) -> Listing {
        let kinds = vec![Kind::Figure, Kind::Vehicle, Kind::Flyer, Kind::Building, Kind::Object];
        Listing { summary: self.describe(weapon), kinds, ..self.listing(key, weapon, "Weapons", WEAPON) }
    }

    fn listing(&self, key: &Key, entry: &Stats, group: &str, specs: &[Spec]) -> Listing {
        Listing {
            key: key.clone(),
            name: entry.name.clone(),
            group: group.to_owned(),
            cost: entry.cost.unwrap_or_default().into(),
            fields: self.fields(entry, specs),
            ..Listing::default()
        }
    }

    /// The fields of `specs`, showing these stats with lengths in the battle's unit.
    pub(super) fn fields(&self, stats: &Stats, specs: &[Spec]) -> Vec<Field> {
        let others = [
            (NAME, Some(stats.name.clone())),
            (ARMOR, stats.armor.map(String::from)),
            (DICE, stats.dice.map(String::from)),
            (NEED, stats.need.map(|need| need.to_string())),
            (DAMAGE, stats.damage.map(String::from)),
            (COST, stats.cost.map(|cost| cost.to_string())),
            (NOTE, stats.note.clone()),
            (NOTES, stats.notes.clone()),
            (HIT_POINTS, stats.hp.map(|all| all.to_string())),
        ];
        let mut shown: Values =
            others.into_iter().filter_map(|(stat, value)| Some((stat.key.into(), value?))).collect();
        for (key, length) in stats.lengths() {
            shown.insert(key.into(), self.measure.count(length.length(self.measure)).to_string());
        }
        specs.iter().map(|spec| spec.field_in(&shown)).collect()
    }
}
