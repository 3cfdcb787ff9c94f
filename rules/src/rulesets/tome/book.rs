//! The book's figures as data, with a group's house rules laid over them.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use text::{Document, Key, Problem, suggestion};
use toml::{Spanned, Table};

use crate::model::{Dice, Kind};

/// The newest version of catalogue and house-rule files.
const VERSION: u32 = 1;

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

/// A troop type, vehicle class, building or object.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Unit {
    pub(super) name: String,
    like: Option<Key>,
    /// Other keys for it. An older entry with one of these keys gives way.
    pub(super) aliases: Vec<Key>,
    #[serde(rename = "type")]
    pub(super) build: Build,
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
    like: Option<Key>,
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

/// Equipment, an attachment for a weapon, or a fitting for a vehicle or base. Its figures add to its bearer's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Gear {
    pub(super) name: String,
    like: Option<Key>,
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

/// One table of the book, in the order written.
pub(super) struct Shelf<T> {
    entries: Vec<(Key, T)>,
    places: HashMap<Key, usize>,
}

impl<T> Shelf<T> {
    pub(super) fn get(&self, key: &str) -> Option<&T> {
        self.entry(key).map(|(_, entry)| entry)
    }

    /// An entry with its own key, which differs from `key` where that is an alias.
    pub(super) fn entry(&self, key: &str) -> Option<(&Key, &T)> {
        self.entries.get(*self.places.get(key)?).map(|(key, entry)| (key, entry))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&Key, &T)> {
        self.entries.iter().map(|(key, entry)| (key, entry))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.entries.iter().map(|(key, _)| key)
    }

    fn new(entries: Vec<(Key, T)>) -> Self {
        Self { places: entries.iter().zip(0..).map(|((key, _), place)| (key.clone(), place)).collect(), entries }
    }
}

/// Every unit, weapon and piece of gear in play.
pub(super) struct Book {
    pub(super) units: Shelf<Unit>,
    pub(super) weapons: Shelf<Weapon>,
    pub(super) gear: Shelf<Gear>,
    /// Stands in for a unit whose house rule was withdrawn in mid-battle.
    pub(super) unknown: Unit,
}

/// A catalogue or house-rule file, with its entries read as `U`, `W` and `G`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<U, W, G> {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(rename = "name")]
    _name: Option<String>,
    rules: Option<Key>,
    #[serde(default = "BTreeMap::new")]
    units: BTreeMap<Key, U>,
    #[serde(default = "BTreeMap::new")]
    weapons: BTreeMap<Key, W>,
    #[serde(default = "BTreeMap::new")]
    gear: BTreeMap<Key, G>,
}

/// Entries as they are typed, which later files can still change key by key.
#[derive(Default)]
struct Drafts(Vec<(Key, Table)>);

impl Book {
    /// Reads the `printed` catalogues and then the house rules, each adding to and changing those before it.
    pub(super) fn read(ours: &Key, printed: &[Document], house_rules: &[Document]) -> Result<Self, Problem> {
        let [mut units, mut weapons, mut gear] = <[Drafts; 3]>::default();
        for (document, is_house_rule) in
            printed.iter().map(|it| (it, false)).chain(house_rules.iter().map(|it| (it, true)))
        {
            document.check_version(VERSION)?;
            let file: File<Spanned<Table>, Spanned<Table>, Spanned<Table>> = document.toml()?;
            if let Some(theirs) = file.rules.filter(|theirs| theirs != ours && *theirs != "tome") {
                let foreign = format!("these are house rules for {theirs}, not {ours}; pick a file for {ours}");
                return Err(document.problem(None, foreign));
            }
            // Read once more with types, so that a misspelt key is blamed on its own line.
            document.toml::<File<Unit, Weapon, Gear>>()?;
            units.overlay(document, file.units, is_house_rule)?;
            weapons.overlay(document, file.weapons, is_house_rule)?;
            gear.overlay(document, file.gear, is_house_rule)?;
        }
        let blame = |message: String| Problem { file: "house rules".to_owned(), line: None, message };
        let mut book = Self {
            units: with_aliases(units.finish().map_err(blame)?),
            weapons: Shelf::new(weapons.finish().map_err(blame)?),
            gear: Shelf::new(gear.finish().map_err(blame)?),
            unknown: Unit::default(),
        };
        book.demote_ornaments();
        Ok(book)
    }

    /// T-4.8: some gear is mere ornament once there is a second troop type.
    fn demote_ornaments(&mut self) {
        let soldier = |(key, unit): (&Key, &Unit)| unit.build == Build::Troop && !unit.civilian && *key != "spaceman";
        if self.units.iter().any(soldier) {
            for (_, gear) in self.gear.entries.iter_mut().filter(|(_, gear)| gear.spacemen_only) {
                *gear = Gear { name: gear.name.clone(), about: "an ornament".to_owned(), ..Gear::default() };
            }
        }
    }

    /// The name of a weapon or piece of gear.
    pub(super) fn item_name(&self, key: &Key) -> String {
        let name = self.weapons.get(key).map(|weapon| &weapon.name).or_else(|| Some(&self.gear.get(key)?.name));
        name.cloned().unwrap_or_else(|| key.title())
    }
}

fn with_aliases(mut units: Vec<(Key, Unit)>) -> Shelf<Unit> {
    let aliases: Vec<Key> = units.iter().flat_map(|(_, unit)| unit.aliases.clone()).collect();
    units.retain(|(key, _)| !aliases.contains(key));
    let mut shelf = Shelf::new(units);
    for ((_, unit), place) in shelf.entries.iter().zip(0..) {
        shelf.places.extend(unit.aliases.iter().map(|alias| (alias.clone(), place)));
    }
    shelf
}

impl Drafts {
    fn overlay(
        &mut self,
        document: &Document,
        entries: BTreeMap<Key, Spanned<Table>>,
        is_house_rule: bool,
    ) -> Result<(), Problem> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|(_, typed)| typed.span().start);
        for (key, typed) in entries {
            let start = typed.span().start;
            let changes = typed.into_inner().into_iter().map(|(name, value)| (Key::new(&name).to_string(), value));
            let changes: Table = changes.collect();
            let mut draft = self.model(&key, &changes, is_house_rule).map_err(|why| document.problem_at(start, why))?;
            draft.extend(changes);
            if let Some(why) = out_of_bounds(&draft) {
                return Err(document.problem_at(start, format!("{key}: {why}")));
            }
            draft.entry("name").or_insert_with(|| key.title().into());
            match self.0.iter_mut().find(|(known, _)| *known == key) {
                Some((_, old)) => *old = draft,
                None => self.0.push((key, draft)),
            }
        }
        Ok(())
    }

    /// What an entry starts from: the one that it is `like`, or else its own older self.
    fn model(&self, key: &Key, changes: &Table, is_house_rule: bool) -> Result<Table, String> {
        let find = |wanted: &Key| self.0.iter().find(|(known, _)| known == wanted).map(|(_, draft)| draft.clone());
        let Some(like) = changes.get("like").and_then(toml::Value::as_str) else {
            // A new entry says what it is, so that a misspelt key is noticed.
            let hint = || suggestion(key, self.0.iter().map(|(known, _)| known));
            let fresh = (!is_house_rule || changes.contains_key("type")).then(Table::new);
            let unknown = || format!("there is no \"{key}\"; {} To add it, give its type or what it is like", hint());
            return find(key).or(fresh).ok_or_else(unknown);
        };
        let hint = || suggestion(like, self.0.iter().map(|(known, _)| known));
        let mut model =
            find(&Key::new(like)).ok_or_else(|| format!("there is no \"{like}\" to be like; {}", hint()))?;
        model.retain(|name, _| !matches!(name, "name" | "aliases"));
        Ok(model)
    }

    fn finish<T: DeserializeOwned>(self) -> Result<Vec<(Key, T)>, String> {
        let typed = |(key, draft): (Key, Table)| {
            let entry = Document::new(key.as_str(), &draft.to_string()).toml();
            entry.map_err(|problem| format!("{key}: {}", problem.message)).map(|entry| (key, entry))
        };
        self.0.into_iter().map(typed).collect()
    }
}

/// The largest number that a figure may be.
pub(super) const LARGEST: f64 = 10_000.0;

/// The most that the dice of one figure may add up to, which keeps exact odds quick.
pub(super) const MOST_PIPS: i32 = 200;

/// Says why some dice cannot be a figure.
pub(super) fn too_many_dice(dice: Dice) -> Option<String> {
    let pips: i32 = dice.each().map(i32::abs).sum();
    (pips > MOST_PIPS).then(|| format!("{dice} is too many dice; their sides may add up to {MOST_PIPS}"))
}

fn out_of_bounds(draft: &Table) -> Option<String> {
    draft.iter().find_map(|(name, value)| {
        if let Some(dice) = value.as_str().filter(|_| name != "name").and_then(|text| text.parse().ok()) {
            return too_many_dice(dice);
        }
        let number = value.as_float().or_else(|| Some(value.as_integer()? as f64))?;
        let is_signed =
            ["cost", "penalty", "usage", "cc-bonus", "rank", "armor", "skill", "damage"].contains(&name.as_str());
        let least = if is_signed { -LARGEST } else { 0.0 };
        (!(least..=LARGEST).contains(&number))
            .then(|| format!("{name} is out of bounds; give a number from {least} to {LARGEST}"))
    })
}
