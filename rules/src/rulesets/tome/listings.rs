//! The book as menus: what can be bought, and which stats can be typed for each thing.

use text::Key;

use super::Tome;
use super::profile::{Cabin, Profile};
use super::stats::{Build, Class, Fit, Gear, MOST_PIPS, Weapon};
use crate::model::{Bounds, Catalogue, Choice, Design, Dice, Field, Input, Kind, Listing};

const SWITCHES: [(&str, &str, &str); 7] = [
    ("cumulative-damage", "Damage adds up", "A turn's hits on a model are summed against one armor roll (Tome 2)."),
    (
        "roll-point-blank",
        "Roll at point blank",
        "Under 1 in, roll to hit at +2d20 rather than hit outright (Tome 4.1).",
    ),
    ("rolled-throw-range", "Rolled throwing range", "Roll Skill for each throw's range; it may fall short (Tome 4.1)."),
    ("blast-remainder", "Blast remainder", "The band that loses a blast's last d10 still takes the rest (Tome 4.3)."),
    ("knockback-on-ties", "Knockback on equal rolls", "Equal rolls still throw a piece back, by half (Tome 4.3)."),
    ("four-flyer-weapons", "Four weapons a flyer", "Flyers carry four weapons rather than three (Tome 7.1)."),
    ("single-shot-ordnance", "Single-shot ordnance", "Each missile and bomb is spent by one use (Tome 7.4)."),
];

pub(super) fn catalogue(tome: &Tome) -> Catalogue {
    let book = &tome.book;
    let weapons = book.weapons.iter().map(|(key, row)| weapon(tome, key, row));
    let gear = book.gear.iter().map(|(key, row)| gear(key, row));
    let switches = SWITCHES.iter().map(|(key, label, help)| Field::toggle(key, *label, false).help(*help));
    let trooper = book.plain_trooper();
    let mut units: Vec<Listing> = book.units.keys().filter(|key| **key != "loose").map(|key| unit(tome, key)).collect();
    units.sort_by_key(|unit| (unit.kinds != [Kind::Figure], unit.key != trooper));
    Catalogue {
        units,
        items: weapons.chain(gear).collect(),
        materials: materials(tome),
        switches: tome.edition.switches().into_iter().chain(switches).collect(),
        verbs: Vec::new(),
        aftermath: super::blast::OPTIONS.map(|key| Field::toggle(key, Key::new(key).title(), false)).into(),
        starter: Design::new(trooper, &["gyro-rifle"]),
        custom: Design::new("creature", &["claws"]),
        trooper: Design::new(trooper, &[]),
    }
}

fn materials(tome: &Tome) -> Vec<Choice> {
    let buildings = tome.book.units.iter().filter(|(_, unit)| unit.build == Build::Building);
    buildings.map(|(key, unit)| Choice::new(key, format!("{}, {}", unit.name, unit.armor))).collect()
}

fn unit(tome: &Tome, key: &Key) -> Listing {
    let design = Design::new(key, &[]);
    let profile = tome.book.profile(&design);
    let line = super::price::line(tome, profile);
    let group = match profile.build() {
        Build::Troop => "Troops",
        Build::Ground => "Ground vehicles",
        Build::Flyer => "Flyers",
        Build::Hover => "Hover flyers",
        Build::Building | Build::Wall | Build::Emplacement => "Bases",
        Build::Object => "Objects",
    };
    Listing {
        key: key.clone(),
        name: profile.unit.name.clone(),
        aliases: profile.unit.aliases.clone(),
        group: group.to_owned(),
        cost: line.each,
        summary: line.summary,
        kinds: vec![profile.build().kind()],
        attachments: Vec::new(),
        fields: unit_fields(tome, profile),
    }
}

pub(super) fn number(key: &str, label: &str, value: impl ToString) -> Field {
    Field::new(key, label, Input::Number, value)
}

fn length(key: &str, label: &str, value: impl ToString) -> Field {
    Field::new(key, label, Input::Length, value)
}

pub(super) fn count(key: &str, label: &str, value: impl ToString) -> Field {
    number(key, label, value).within(Bounds::AMOUNT.whole())
}

fn signed(key: &str, label: &str, value: impl ToString) -> Field {
    number(key, label, value).within(Bounds::SIGNED)
}

fn dice(key: &str, label: &str, value: Dice) -> Field {
    Field::new(key, label, Input::Dice, value).within(MOST_PIPS)
}

fn agreed_cost() -> Field {
    signed("cost", "Agreed cost", "").help("Replaces the book's price. 0 makes it free scenery.")
}

/// The stats that can be typed for a unit.
pub(super) fn unit_fields(tome: &Tome, profile: Profile<'_>) -> Vec<Field> {
    let (long, wide) = profile.sides();
    let height = || length("height", "Height, in", profile.height().0);
    let size = || [length("length", "Length, in", long), length("width", "Width, in", wide), height()];
    let mut fields = match profile.build() {
        Build::Troop => vec![
            length("move", "Move", profile.base_move()),
            dice("skill", "Skill", profile.unit.skill),
            number("cc-bonus", "Close-combat bonus", profile.unit.cc_bonus).within(Bounds::SIGNED.whole()),
            Field::toggle("helmet", "Helmet", profile.has_helmet()),
        ],
        Build::Ground | Build::Flyer | Build::Hover => vehicle_fields(profile),
        Build::Building => {
            let span = Field::new("span", "Longest diagonal, in", Input::Words, "");
            let span = span.help("For an irregular building. Give one number a floor, as in 12, 8, where they differ.");
            size().into_iter().chain([count("floors", "Floors", 1), span]).collect()
        }
        Build::Wall => {
            let material = Field::new("material", "Made like", Input::Choice(materials(tome)), "building-1");
            size().into_iter().chain([material]).collect()
        }
        Build::Emplacement => size().into(),
        Build::Object => {
            let handling = [number("weight", "Weight", profile.weight()), Field::toggle("wheels", "On wheels", false)];
            handling.into_iter().chain(size()).collect()
        }
    };
    if profile.is_creature() {
        fields.splice(0..0, size());
    }
    fields.push(dice("armor", "Armor", profile.base_armor()));
    fields.extend(tome.edition.fields(profile));
    fields.push(agreed_cost());
    fields
}

fn vehicle_fields(profile: Profile<'_>) -> Vec<Field> {
    let (long, wide) = profile.sides();
    let cabins = [("open", "Open top"), ("windows", "Windows or slits"), ("sealed", "Sealed")];
    let cabins = Input::Choice(cabins.map(|(key, label)| Choice::new(key, label)).into());
    let mut fields = vec![
        length("length", "Length, dots", long).help("The chassis alone: no wheels, jets, barrels or bare wings."),
        length("width", "Width, dots", wide),
        Field::new("cabin", "Cabin", cabins, if profile.cabin() == Cabin::Open { "open" } else { "windows" }),
        Field::toggle("drive", "Shows a drive", true).help("Wheels, treads, propellers or jets."),
        Field::toggle("controls", "Shows controls", true).help("Without them it only goes straight."),
        length("height", "Height, in", profile.height().0),
        length("move", "Class speed", profile.base_move()),
        number("mounts", "Mounts", profile.unit.mounts),
    ];
    if profile.build().flies() {
        fields.push(Field::toggle("landed", "Starts on the ground", false));
    }
    fields
}

fn weapon(tome: &Tome, key: &Key, weapon: &Weapon) -> Listing {
    let (group, kinds): (_, &[Kind]) = match weapon.family {
        Class::Gun => ("Guns", &[Kind::Figure, Kind::Vehicle, Kind::Flyer, Kind::Building]),
        Class::Close if *key == "fist" => ("Close combat", &[]),
        Class::Close | Class::Lance => ("Close combat", &[Kind::Figure, Kind::Vehicle]),
        Class::Grenade | Class::TimeBomb => ("Explosives", &[Kind::Figure]),
        Class::Missile | Class::Laser | Class::Ballistic => {
            ("Heavy weapons", &[Kind::Vehicle, Kind::Flyer, Kind::Building, Kind::Figure])
        }
        Class::Bomb => ("Bombs", &[Kind::Flyer]),
        Class::MassDriver => ("Mass drivers", &[Kind::Building]),
    };
    let attachments = tome.book.gear.iter().filter(|(_, gear)| gear.fit.suits(weapon.family));
    Listing {
        key: key.clone(),
        name: weapon.name.clone(),
        aliases: Vec::new(),
        group: group.to_owned(),
        cost: weapon.cost.into(),
        summary: tome.book.plain_arm(key).map(|arm| arm.summary()).unwrap_or_default(),
        kinds: kinds.into(),
        attachments: attachments
            .map(|(key, gear)| Choice::new(key, format!("{} (+{})", gear.name, gear.cost)))
            .collect(),
        fields: weapon_fields(weapon),
    }
}

/// The stats that can be typed for a weapon.
pub(super) fn weapon_fields(weapon: &Weapon) -> Vec<Field> {
    let mut fields = vec![
        length("range", "Range", weapon.range),
        number("usage", "Usage Rating", weapon.usage).within(Bounds::SIGNED.whole()),
        dice("damage", "Damage", weapon.damage),
        agreed_cost(),
    ];
    if weapon.family.explodes() {
        fields.push(Field::new("label", "Declared as", Input::Words, "").help("Gas, smoke, incendiary: a label only."));
    }
    if weapon.family.is_gun() || weapon.family.is_heavy() {
        fields.extend([
            signed("facing", "Facing, degrees", 0).help("When mounted: counter-clockwise from the front."),
            Field::toggle("gunner", "Has its own gunner", false).help("A passenger fires it, with his own Skill."),
            Field::new("turret", "Turret's name", Input::Words, "").help("Weapons on a turret of one name share it."),
            length("ahead", "Ahead of centre, in", 0).within(Bounds::SIGNED).help("Its place on a building."),
            length("left", "Left of centre, in", 0).within(Bounds::SIGNED),
            length("up", "Above the ground, in", 0),
        ]);
    }
    if weapon.size > 0.0 {
        fields.push(length("size", "Model's size, dots", weapon.size));
    }
    if weapon.family == Class::Laser {
        fields.push(count("pieces", "Laser pieces", weapon.mark).help("Where it is built of laser pieces instead."));
    }
    fields
}

fn gear(key: &Key, gear: &Gear) -> Listing {
    let (group, kinds): (_, &[Kind]) = match gear.fit {
        Fit::Vehicle => ("Fittings", &[Kind::Vehicle, Kind::Flyer]),
        Fit::Base => ("Fittings", &[Kind::Building]),
        fit if fit.is_attachment() => ("Attachments", &[]),
        _ => ("Equipment", &[Kind::Figure]),
    };
    let none = Dice::default();
    let effects = [
        (gear.armor != none).then(|| format!("Armor +{}", gear.armor)),
        (gear.skill != none).then(|| format!("Skill +{}", gear.skill)),
        (gear.cc_bonus != 0).then(|| format!("close combat {:+}", gear.cc_bonus)),
        (gear.penalty > 0.0).then(|| format!("Move -{}", gear.penalty)),
        (gear.penalty < 0.0).then(|| format!("Move penalties {}", gear.penalty)),
        (!gear.about.is_empty()).then(|| gear.about.clone()),
    ];
    Listing {
        key: key.clone(),
        name: gear.name.clone(),
        aliases: Vec::new(),
        group: group.to_owned(),
        cost: gear.cost.into(),
        summary: effects.into_iter().flatten().collect::<Vec<_>>().join(", "),
        kinds: kinds.into(),
        attachments: Vec::new(),
        fields: gear_fields(gear),
    }
}

/// The stats that can be typed for a piece of gear.
pub(super) fn gear_fields(gear: &Gear) -> Vec<Field> {
    let effect = gear.agreed.then(|| Field::new("label", "What it is and does", Input::Words, ""));
    effect.into_iter().chain([agreed_cost()]).collect()
}
