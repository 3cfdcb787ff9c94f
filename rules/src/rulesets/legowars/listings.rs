//! What can be bought, as the window lists it.

use strum::VariantNames;

use super::Legowars;
use super::profile::WeaponState;
use super::stats::{COST, Class, DAMAGE, HIT_LONG, HIT_SHORT, HP, LENGTH, LONG, MOVE, SHORT, SIZE, Stats, WIDTH};
use super::switches::Switches;
use crate::kit::{Spec, ValueKind};
use crate::model::{Catalogue, Choice, Design, Item, Kind, Listing};

pub(super) const STATE: Spec = Spec::new(super::profile::STATE, "State", ValueKind::OneOf(WeaponState::VARIANTS));
pub(super) const WALL_SIDES: &[&str] = &["unknown", "front", "left", "back", "right"];
const HEIGHT: Spec = Spec::new("height", "Height, in", ValueKind::Length);
const COUNT: Spec = Spec::new("count", "How many", ValueKind::Count(100));
const BASE_LEVEL: Spec = Spec::new("level", "Level of a base, or 0", ValueKind::Count(100));
const REBUILT: Spec = Spec::new("rebuilt", "Rebuilt from a wreck", ValueKind::Toggle);

/// The stat by which players say that a model is not as the rules describe it.
pub(super) const MODELLED: &str = "modelled";

const fn modelled(label: &'static str) -> Spec {
    Spec::new(MODELLED, label, ValueKind::Toggle)
}

pub(super) fn unit_stats(class: Class) -> Vec<Spec> {
    let own = match class {
        Class::Vehicle | Class::Flyer => vec![
            LENGTH,
            WIDTH,
            HEIGHT,
            Spec::new("controls", "Has controls", ValueKind::Toggle),
            modelled("Shows wheels, treads, jets or propellers"),
            REBUILT,
            MOVE,
        ],
        Class::Base => vec![
            Spec::new("length", "Front to back, in", ValueKind::Length),
            Spec::new("width", "Side to side, in", ValueKind::Length),
            HEIGHT,
            Spec::new("diagonal", "Diagonal by the ruler, in", ValueKind::Length),
            modelled("Has computers"),
        ],
        Class::Emplacement => vec![BASE_LEVEL, HEIGHT, REBUILT],
        Class::Bunker => vec![BASE_LEVEL, HEIGHT, modelled("Has room for an operator")],
        Class::Creature => vec![
            Spec::new("length", "Length, in", ValueKind::Length),
            Spec::new("width", "Width, in", ValueKind::Length),
            HEIGHT,
            MOVE,
        ],
        Class::Android => vec![modelled("Looks like a machine"), MOVE],
        _ => vec![modelled("Wears oxygen gear, or drives"), MOVE],
    };
    [own, vec![HP, COST]].concat()
}

pub(super) fn item_stats(class: Class) -> Vec<Spec> {
    let weapon = [SHORT, LONG, HIT_SHORT, HIT_LONG, DAMAGE, COST];
    let mounting = [
        Spec::new("facing", "Facing, degrees left of ahead", ValueKind::Signed),
        Spec::new("mount", "Name of a shared turret or hinge", ValueKind::Words),
        Spec::new("ahead", "Dots ahead of the centre", ValueKind::Signed),
        Spec::new("left", "Dots left of the centre", ValueKind::Signed),
        SIZE,
    ];
    match class {
        Class::Wall => vec![
            Spec::new("side", "Side", ValueKind::OneOf(WALL_SIDES)),
            Spec::new("level", "Level", ValueKind::Count(100)),
            Spec::new("dots", "Dots thickened", ValueKind::Count(10_000)),
        ],
        Class::Feature => vec![COUNT, modelled("Both players agree that it counts"), COST],
        Class::Plating | Class::SparePart | Class::Door | Class::Level => vec![COUNT, COST],
        _ if class.is_mounted() => [&mounting[..], &weapon].concat(),
        _ if class.is_weapon() => weapon.into(),
        _ => vec![COST],
    }
}

fn group(class: Class) -> &'static str {
    match class {
        _ if class.is_trooper() => "Troopers",
        Class::Vehicle | Class::Flyer => "Vehicles",
        Class::Base | Class::Emplacement | Class::Bunker => "Bases and emplacements",
        Class::Firearm => "Firearms",
        Class::Close => "Close weapons",
        Class::Missile => "Missiles",
        Class::Laser => "Lasers",
        Class::Ballistic => "Ballistics",
        Class::Bomb => "Bombs",
        Class::Plating | Class::Recovery | Class::SparePart => "Fittings",
        _ if class.fits(Class::Base) => "Building",
        _ => "Gear",
    }
}

fn listing(stats: &Stats, specs: &[Spec], usual: impl Fn(&str) -> Option<String>) -> Listing {
    let value = |key| match key {
        MODELLED | "controls" => "on".to_owned(),
        "rebuilt" => "off".to_owned(),
        "side" => "unknown".to_owned(),
        "count" => "1".to_owned(),
        _ => usual(key).unwrap_or_default(),
    };
    Listing {
        key: stats.key.clone(),
        name: stats.name.clone(),
        group: group(stats.class).to_owned(),
        cost: stats.cost.into(),
        fields: specs.iter().map(|spec| spec.field(value(spec.key))).collect(),
        ..Listing::default()
    }
}

impl Legowars {
    pub(super) fn listings(&self) -> Catalogue {
        let items = self.items.values().filter(|stats| !stats.class.is_attachment());
        Catalogue {
            units: self.units.values().map(|stats| self.unit_listing(stats)).collect(),
            items: items.map(|stats| self.item_listing(stats)).collect(),
            switches: Switches::fields(),
            starter: Design::new("spaceman", &["force-pistol"]),
            custom: Design::new("creature", &["claws"]),
            trooper: Design::new("spaceman", &[]),
            ..Catalogue::default()
        }
    }

    fn unit_listing(&self, stats: &Stats) -> Listing {
        let design = Design::new(&stats.key, &[]);
        let line = self.price(&design).map(|blueprint| blueprint.line).unwrap_or_default();
        let (length, width) = self.profile(&design).walls();
        // Points and cost follow from the rest of the design, so they have no default to show.
        let usual = |key: &str| match (key, stats.class) {
            ("length", Class::Base) => Some(length.0.to_string()),
            ("width", Class::Base) => Some(width.0.to_string()),
            ("length", _) => Some(stats.length.to_string()),
            ("width", _) => Some(stats.width.to_string()),
            ("move", _) => Some(stats.movement.to_string()),
            _ => None,
        };
        let listing = listing(stats, &unit_stats(stats.class), usual);
        Listing { cost: line.each, summary: line.summary, kinds: vec![stats.class.kind()], ..listing }
    }

    fn item_listing(&self, stats: &Stats) -> Listing {
        let carriers = [Class::Trooper, Class::Vehicle, Class::Flyer, Class::Base, Class::Emplacement];
        let mut kinds: Vec<Kind> =
            carriers.into_iter().filter(|&unit| stats.class.fits(unit)).map(Class::kind).collect();
        kinds.dedup();
        let attachments = self.items.values().filter(|extra| extra.class.goes_on(stats.class));
        let attachments: Vec<Choice> = attachments.map(|extra| Choice::new(&extra.key, &extra.name)).collect();
        let printed = [
            (COST, stats.cost),
            (SIZE, stats.size),
            (SHORT, stats.short),
            (LONG, stats.long),
            (HIT_SHORT, stats.hit_short),
            (HIT_LONG, stats.hit_long),
            (DAMAGE, stats.damage.into()),
        ];
        let usual = |key: &str| printed.iter().find(|(stat, _)| stat.key == key).map(|(_, number)| number.to_string());
        Listing { summary: self.describe(stats), kinds, attachments, ..listing(stats, &item_stats(stats.class), usual) }
    }

    fn describe(&self, stats: &Stats) -> String {
        let hinged =
            Design { items: vec![Item { with: vec!["hinge".into()], ..Item::new(&stats.key) }], ..Design::default() };
        match stats.class {
            Class::Armor => format!("{} off every hit", stats.protection),
            Class::Wall => format!("{} off every hit; the price is for a dot", stats.protection),
            Class::JetPack => "doubles Move".to_owned(),
            Class::Radio => "keeps a squad moving every turn".to_owned(),
            Class::Tool => "a Mechanic needs one".to_owned(),
            Class::Plating => format!("+{} SP, -{} in", stats.hp, stats.penalty),
            Class::Recovery | Class::RepairBay => "holds a Mechanic's spare parts".to_owned(),
            _ => self.profile(&hinged).weapons().next().map(|weapon| weapon.summary()).unwrap_or_default(),
        }
    }
}
