//! The figures that players type for a piece and its weapons.

use tabletop::{Footprint, Inches};
use text::{Key, unknown};

use super::Freeplay;
use crate::kit::{Blueprint, Entry, Sort, Spec, spec};
use crate::model::{Design, Dice, Figures, Kind, Line, Listing, Read};

const KINDS: [Kind; 5] = [Kind::Figure, Kind::Vehicle, Kind::Flyer, Kind::Building, Kind::Object];
const KIND_KEYS: &[&str] = &["figure", "vehicle", "flyer", "building", "object"];

pub(super) const DICE: Spec = Spec("dice", "Dice to roll", Sort::Dice);
pub(super) const NEED: Spec = Spec("need", "Total that hits", Sort::Count(100_000));
pub(super) const DAMAGE: Spec = Spec("damage", "Damage", Sort::Dice);
pub(super) const BLAST: Spec = Spec("blast", "Blast radius", Sort::Length);
const RANGE: Spec = Spec("range", "Range", Sort::Length);
const NAME: Spec = Spec("name", "Name", Sort::Words);
const COST: Spec = Spec("cost", "Points", Sort::Amount);

/// A unit's figures. The first two are for catalogues only.
pub(super) const UNIT: &[Spec] = &[
    Spec("kind", "Kind", Sort::OneOf(KIND_KEYS)),
    NAME,
    Spec("move", "Move", Sort::Length),
    Spec("armor", "Armor", Sort::Dice),
    RANGE,
    BLAST,
    DICE,
    NEED,
    DAMAGE,
    Spec("length", "Length", Sort::Length),
    Spec("width", "Width", Sort::Length),
    Spec("height", "Height", Sort::Length),
    COST,
    Spec("note", "Note", Sort::Words),
];

/// A weapon's figures. The first is for catalogues only.
pub(super) const WEAPON: &[Spec] =
    &[Spec("kind", "Kind", Sort::OneOf(&["weapon"])), NAME, RANGE, BLAST, DICE, NEED, DAMAGE, COST];

static NONE: Figures = Figures::new();

/// One way to attack. Whatever is not typed is left to the players.
#[derive(Clone, Default)]
pub(super) struct Arm {
    pub(super) name: String,
    pub(super) range: Option<Inches>,
    pub(super) blast: Option<Inches>,
    pub(super) dice: Option<Dice>,
    pub(super) need: Option<i32>,
    pub(super) damage: Option<Dice>,
}

fn find<'a>(entries: &'a [Entry], key: &Key) -> Option<&'a Entry> {
    entries.iter().find(|entry| entry.key == *key)
}

fn kind(entry: &Entry) -> Kind {
    let typed = Key::new(entry.figures.text("kind").unwrap_or_default());
    KIND_KEYS.iter().zip(KINDS).find(|(key, _)| typed == **key).map_or(Kind::Figure, |(_, kind)| kind)
}

impl Freeplay {
    /// A design's own figures, and under them its unit's.
    pub(super) fn figures<'a>(&'a self, design: &'a Design) -> [&'a Figures; 2] {
        [&design.figures, find(&self.units, &design.unit).map_or(&NONE, |entry| &entry.figures)]
    }

    pub(super) fn length(&self, figures: &[&Figures], key: &str) -> Option<Inches> {
        self.measure.read(figures.text(key)?)
    }

    /// Lines of TOML that give a unit to each length of a section's entries that has none.
    pub(super) fn lengths_with_unit(&self, section: &str, entries: &[Entry], specs: &[Spec]) -> String {
        let line = |entry: &Entry, spec: &Spec| {
            let length = self.measure.name_in(entry.figures.text(spec.0)?)?;
            Some(format!("{section}.{}.{} = \"{length}\"\n", toml::Value::from(entry.key.as_str()), spec.0))
        };
        let lengths = specs.iter().filter(|spec| matches!(spec.2, Sort::Length));
        lengths.flat_map(|spec| entries.iter().filter_map(move |entry| line(entry, spec))).collect()
    }

    /// The attack typed on the piece itself, if there is one, and then its weapons.
    pub(super) fn arms(&self, design: &Design) -> Vec<Arm> {
        let own = self.figures(design);
        let is_armed = [RANGE, BLAST, DICE, DAMAGE].iter().any(|spec| own.text(spec.0).is_some());
        let weapons = design.items.iter().filter_map(|item| {
            let entry = find(&self.weapons, &item.key)?;
            let name = item.figures.text("name").map_or_else(|| entry.name(), str::to_owned);
            Some(self.arm(name, &[&item.figures, &entry.figures]))
        });
        is_armed.then(|| self.arm("Attack".to_owned(), &own)).into_iter().chain(weapons).collect()
    }

    fn arm(&self, name: String, figures: &[&Figures]) -> Arm {
        Arm { name, range: self.length(figures, RANGE.0), ..Arm::default() }.changed(self, figures)
    }

    pub(super) fn stats(&self, design: &Design) -> Vec<(String, String)> {
        let figures = self.figures(design);
        let speed = self.length(&figures, "move").map(|speed| ("Move".to_owned(), self.measure.show(speed)));
        let armor = figures.dice("armor").map(|armor| ("Armor".to_owned(), armor.to_string()));
        let arms = self.arms(design).into_iter().map(|arm| (arm.name.clone(), self.describe(&arm)));
        speed.into_iter().chain(armor).chain(arms).collect()
    }

    fn describe(&self, arm: &Arm) -> String {
        let parts = [
            Some(arm.range.map_or("any range".to_owned(), |range| self.measure.show(range))),
            arm.blast.map(|blast| format!("blast {}", self.measure.show(blast))),
            arm.dice.map(|dice| arm.need.map_or(dice.to_string(), |need| format!("{need}+ on {dice}"))),
            arm.damage.map(|damage| format!("damage {damage}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub(super) fn build(&self, design: &Design) -> Result<Blueprint, String> {
        let entry = |what, entries, key| {
            find(entries, key).ok_or_else(|| unknown(what, key, entries.iter().map(|entry| &entry.key)))
        };
        let unit = entry("unit", &self.units, &design.unit)?;
        spec::check(&UNIT[2..], &design.figures)?;
        let figures = self.figures(design);
        let mut parts = vec![(unit.name(), figures.number("cost").unwrap_or_default())];
        for item in &design.items {
            let weapon = entry("item", &self.weapons, &item.key)?;
            spec::check(&WEAPON[1..], &item.figures)?;
            if let Some(attachment) = item.with.first() {
                return Err(format!("free play has no attachments; list {attachment} as an item of its own"));
            }
            let name = item.figures.text("name").map_or_else(|| weapon.name(), str::to_owned);
            parts.push((name, [&item.figures, &weapon.figures].number("cost").unwrap_or_default()));
        }
        let size = |key| self.length(&figures, key);
        let footprint = size("length").or(size("width")).map(|side| Footprint {
            length: side,
            width: size("width").unwrap_or(side),
            height: size("height").unwrap_or(side),
        });
        let stats: Vec<String> = self.stats(design).iter().map(|(label, value)| format!("{label} {value}")).collect();
        let line = Line::new(parts, stats.join("; "));
        Ok(Blueprint { kind: kind(unit), footprint, line })
    }

    pub(super) fn unit_listing(&self, entry: &Entry) -> Listing {
        let summary = self.build(&Design::new(&entry.key, &[])).map(|blueprint| blueprint.line.summary);
        Listing {
            summary: summary.unwrap_or_default(),
            kinds: vec![kind(entry)],
            ..self.listing(entry, "Pieces", &UNIT[2..])
        }
    }

    pub(super) fn weapon_listing(&self, entry: &Entry) -> Listing {
        let summary = self.describe(&self.arm(String::new(), &[&entry.figures]));
        Listing { summary, kinds: KINDS.into(), ..self.listing(entry, "Weapons", &WEAPON[1..]) }
    }

    fn listing(&self, entry: &Entry, group: &str, specs: &[Spec]) -> Listing {
        let field = |spec: &Spec| match (spec.2, self.length(&[&entry.figures], spec.0)) {
            (Sort::Length, Some(length)) => spec.field(self.measure.count(length)),
            _ => spec.field_in(&entry.figures),
        };
        Listing {
            key: entry.key.clone(),
            name: entry.name(),
            group: group.to_owned(),
            cost: entry.figures.number("cost").unwrap_or_default().into(),
            fields: specs.iter().map(field).collect(),
            ..Listing::default()
        }
    }
}

impl Arm {
    /// The attack with whichever of its dice and blast `figures` give.
    pub(super) fn changed(self, rules: &Freeplay, figures: &[&Figures]) -> Self {
        Self {
            blast: rules.length(figures, BLAST.0).or(self.blast).filter(|blast| *blast > Inches::ZERO),
            dice: figures.dice(DICE.0).or(self.dice),
            need: figures.whole(NEED.0).or(self.need),
            damage: figures.dice(DAMAGE.0).or(self.damage),
            ..self
        }
    }
}
