//! The building rules: what makes a design or an army illegal.

use std::collections::{BTreeMap, HashSet};

use super::Legowars;
use super::listings::MODELLED;
use super::profile::{Carried, Profile};
use super::stats::{Class, SIZE, Stats};
use crate::kit::Objections;
use crate::model::{Army, Objection, Phrase, Points, Read, Recruit, Values};

const SQUAD_SIZE: u32 = 5;
const MEN_A_MECHANIC: u32 = 5;
const HANDS: i32 = 2;
const FLYER_WEAPONS: usize = 3;

fn is_unmodelled(stats: &Values) -> bool {
    stats.toggle(MODELLED) == Some(false)
}

impl Legowars {
    /// What is wrong with one design that sets out with so many passengers.
    pub(super) fn faults(&self, profile: Profile<'_>, passengers: usize) -> Objections {
        let mut found = Objections::default();
        profile.parts().for_each(|part| item_faults(&mut found, profile, part));
        let (rule, lack) = match profile.class() {
            Class::Vehicle | Class::Flyer => {
                self.vehicle_faults(&mut found, profile, passengers);
                ("L-8.2", "propulsion")
            }
            Class::Base => {
                wall_faults(&mut found, profile);
                ("L-12.7", "computers")
            }
            Class::Emplacement | Class::Bunker => {
                found.when(profile.weapons().count() != 1, "L-13.1", || "an emplacement holds exactly one weapon");
                ("L-13.3", "room for an operator")
            }
            class => {
                let hands: i32 = profile.parts().map(|part| part.stats.hands()).sum();
                found.when(hands > HANDS, "L-3.3", || format!("that fills {hands} hands, and a trooper has {HANDS}"));
                found.when(
                    class == Class::Mechanic && !profile.has(Class::Tool),
                    "L-15.1",
                    || "a Mechanic needs a tool",
                );
                ("L-2.7", if class == Class::Android { "a mechanical look" } else { "oxygen gear" })
            }
        };
        found.when(is_unmodelled(&profile.design.stats), rule, || format!("the model lacks {lack}"));
        let (parts, store) =
            (profile.count(Class::SparePart), profile.has(Class::Recovery) || profile.has(Class::RepairBay));
        let room = if store { profile.unit.most_parts } else { 0 };
        let rule = if profile.class() == Class::Base { "L-15.3" } else { "L-15.2" };
        found.when(parts > room, rule, || format!("it has room for {room} spare parts, not {parts}"));
        found
    }

    fn vehicle_faults(&self, found: &mut Objections, profile: Profile<'_>, passengers: usize) {
        let (length, width) = profile.plate();
        let holds = |class: &&Stats| length <= class.length && width <= class.width;
        let mut classes = self.units.values().filter(|class| class.class == profile.class());
        let size = |class: &Stats| (class.length, class.width);
        match classes.find(holds) {
            None => found.when(!holds(&profile.unit), "L-8.1", || format!("no class has a plate of {width}x{length}")),
            Some(class) => found.when(size(class) != size(profile.unit), "L-8.1", || {
                format!("a plate of {width}x{length} makes a {}", class.name)
            }),
        }
        let (speed, seats) = (profile.speed(passengers), profile.unit.seats);
        found.when(speed.0 < 1.0, "L-8.6", || format!("its speed comes to {} in, and must be at least 1", speed.0));
        found.when(passengers > seats, "L-11.1", || format!("it takes {seats} passengers, not {passengers}"));
        let is_recovery_class = profile.unit.most_parts > 0;
        found.when(
            profile.has(Class::Recovery) && !is_recovery_class,
            "L-15.2",
            || "only a small or medium vehicle can be a recovery vehicle",
        );
        for weapon in profile.weapons() {
            let (name, size) = (&weapon.stats.name, weapon.stats.size);
            let is_long = matches!(weapon.stats.class, Class::Missile | Class::Ballistic) && 4.0 * length < 3.0 * size;
            found.when(is_long, "L-8.7", || {
                format!("a {name} needs a chassis {} dots long, not {length}", (size * 0.75).ceil())
            });
            let is_heavy = profile.class() == Class::Flyer && weapon.stats.mark > 2;
            found.when(is_heavy, "L-8.8", || format!("a flyer carries nothing above Mk2, so no {name}"));
        }
        let is_overarmed = profile.class() == Class::Flyer && profile.weapons().count() > FLYER_WEAPONS;
        found.when(is_overarmed, "L-8.8", || format!("a flyer has at most {FLYER_WEAPONS} weapons"));
    }

    pub(super) fn inspect_army(&self, army: &Army, cost: Points) -> Vec<Objection> {
        let (roster, mut found) = (Roster::new(self, army), Objections::default());
        if let Some(limit) = army.limit.map(Points::from) {
            found.when(cost > limit, "L-2.1", || format!("{cost} points is over the limit of {limit}"));
        }
        for (index, unit) in army.units.iter().enumerate() {
            found.add_about(&format!("{}:", unit.name), roster.unit_faults(index, unit));
        }
        roster.check_squads(&mut found);
        found.add_about(&format!("{}:", army.name), roster.staff_faults());
        found.into_vec()
    }
}

fn item_faults(found: &mut Objections, profile: Profile<'_>, part: Carried<'_>) {
    let (class, name) = (part.stats.class, &part.stats.name);
    let rule = match (class, profile.class()) {
        (Class::Attachment, _) => "L-3.2",
        (Class::Turret | Class::Hinge, _) => "L-9.5",
        (_, Class::Base) if class.is_mounted() => "L-12.9",
        (Class::Bomb, Class::Emplacement | Class::Bunker) => "L-13.1",
        (Class::Bomb, Class::Vehicle) | (Class::Ballistic, Class::Flyer) => "L-8.8",
        (Class::Plating, _) => "L-8.5",
        _ if class.is_mounted() => "L-9.1",
        _ => "L-3.1",
    };
    let place = if class.is_attachment() { "; put it with a weapon" } else { "" };
    let is_unnatural = part.stats.natural && profile.class() != Class::Creature;
    found.when(!class.fits(profile.class()) || is_unnatural, rule, || {
        format!("the {name} does not go on the {}{place}", profile.unit.name)
    });
    let alike: i32 = profile.parts().filter(|other| other.item.key == part.item.key).map(Carried::count).sum();
    if let Some(most) = part.stats.most.filter(|&most| alike > most) {
        found.add(
            if class == Class::Plating { "L-8.5" } else { "L-3.3" },
            format!("{alike} of the {name} is more than {most}"),
        );
    }
    let mut seen = HashSet::new();
    for extra in part.attachments() {
        let rule = if extra.class == Class::Attachment { "L-3.2" } else { "L-9.5" };
        found.when(!extra.class.goes_on(class), rule, || format!("the {} does not go on the {name}", extra.name));
        found.when(!seen.insert(&extra.key), rule, || format!("the {name} takes one {}", extra.name));
    }
    let (size, unit) = (part.stats.size, if class == Class::Laser { "LasPieces" } else { "dots" });
    found.when(part.stat(SIZE.key, size) != size, "L-9.2", || format!("a {name} is built of {size} {unit}"));
    found.when(is_unmodelled(&part.item.stats), "L-12.8", || "both players must agree on a feature");
}

fn wall_faults(found: &mut Objections, base: Profile<'_>) {
    let mut seen = HashSet::new();
    for wall in base.all(Class::Wall) {
        let level = wall.wall_level();
        let is_too_high = wall.stats.highest_level.is_some_and(|highest| level > highest);
        found.when(is_too_high, "L-12.3", || format!("a {} cannot be on level {level}", wall.stats.name));
        found.when(level > base.levels(), "L-12.5", || format!("it has no level {level}; add an extra-level"));
        if let Some(side) = wall.wall_side().filter(|side| !seen.insert((side.clone(), level))) {
            found.add("L-12.3", format!("the {side} wall of level {level} is bought twice"));
        }
    }
}

/// An army, for the rules that look at several of its units.
struct Roster<'a> {
    rules: &'a Legowars,
    army: &'a Army,
    carriers: Vec<Option<(usize, u32)>>,
    /// The entries that start in each of those carriers.
    loads: BTreeMap<(usize, u32), Vec<&'a Recruit>>,
}

impl<'a> Roster<'a> {
    fn new(rules: &'a Legowars, army: &'a Army) -> Self {
        let (carriers, mut loads) = (army.carriers(), BTreeMap::<_, Vec<_>>::new());
        for (rider, carrier) in
            army.units.iter().zip(&carriers).filter_map(|(rider, carrier)| Some((rider, (*carrier)?)))
        {
            loads.entry(carrier).or_default().push(rider);
        }
        Self { rules, army, carriers, loads }
    }

    fn profile(&self, unit: &'a Recruit) -> Profile<'a> {
        self.rules.profile(&unit.design)
    }

    fn count(&self, wanted: impl Fn(&'a Recruit, Profile<'a>) -> bool) -> u32 {
        self.army.units.iter().filter(|unit| wanted(unit, self.profile(unit))).map(|unit| unit.count).sum()
    }

    /// How many of a `wanted` class start in one piece of an entry.
    fn riders(&self, carrier: (usize, u32), wanted: impl Fn(Class) -> bool) -> u32 {
        let riders = self.loads.get(&carrier).into_iter().flatten();
        riders.filter(|rider| wanted(self.profile(rider).class())).map(|rider| rider.count).sum()
    }

    fn unit_faults(&self, index: usize, unit: &'a Recruit) -> Objections {
        let profile = self.profile(unit);
        let class = profile.class();
        let vehicles = if class.is_vehicle() { unit.count } else { 0 };
        let numbers = || 1..=vehicles;
        let has_driver = |number| self.riders((index, number), |rider| profile.can_be_driven_by(rider)) > 0;
        let passengers = |number| self.riders((index, number), Class::is_trooper) - u32::from(has_driver(number));
        let mut found = self.rules.faults(profile, numbers().map(passengers).max().unwrap_or_default() as usize);
        found.when(!numbers().all(has_driver), "L-8.4", || "it needs a space-driver aboard");
        let berth = self.carriers[index];
        let carrier = berth.map(|(entry, _)| self.profile(&self.army.units[entry]).class());
        let is_in_base = carrier == Some(Class::Base);
        let is_carried = carrier.is_some_and(|carrier| carrier.is_trooper() || !class.is_trooper());
        found.when(is_carried && !is_in_base, "L-11.1", || "it cannot start aboard that");
        if class.is_gun() && profile.weapons().any(|gun| gun.stats.mark > 3) {
            let level = unit.design.stats.whole("level").unwrap_or(is_in_base.into());
            let has_base = self.count(|_, profile| profile.class() == Class::Base) > 0;
            found.when(
                level != 1 || !has_base,
                "L-13.1",
                || "a Mk4 or Mk5 goes only on a base's ground level; give it level = 1",
            );
        }
        let is_led = berth.is_some_and(|berth| self.riders(berth, Class::is_human) > 0);
        let is_stray = class == Class::Android && unit.squad.is_none() && !is_led;
        found.when(is_stray, "L-14.4", || "an android belongs to a squad, vehicle or base with a human in it");
        let is_staff = matches!(class, Class::Driver | Class::Gunner | Class::Mechanic);
        found.when(is_staff && unit.squad.is_some(), "L-2.3", || "crew and Mechanix are bought outside squads");
        found
    }

    fn check_squads(&self, found: &mut Objections) {
        let mut squads: BTreeMap<&str, (u32, bool)> = BTreeMap::new();
        for unit in self.army.units.iter().filter(|unit| self.profile(unit).class().is_trooper()) {
            let Some(name) = &unit.squad else { continue };
            let (size, has_human) = squads.entry(name).or_default();
            *size += unit.count;
            *has_human |= self.profile(unit).class().is_human();
        }
        for (name, (size, has_human)) in squads {
            found.when(size != SQUAD_SIZE, "L-2.3", || {
                Phrase::literal(&format!("{name}: a squad is {SQUAD_SIZE} troopers, not {size}"))
            });
            found.when(!has_human, "L-2.3", || Phrase::literal(&format!("{name}: a squad has at least one human")));
        }
    }

    fn staff_faults(&self) -> Objections {
        let mut found = Objections::default();
        let of = |class| self.count(|_, profile| profile.class() == class);
        let guns = self.count(|_, profile| profile.class().is_gun());
        let loose = self
            .count(|unit, profile| unit.squad.is_none() && matches!(profile.class(), Class::Trooper | Class::Gunner));
        found.when(loose < guns, "L-13.4", || format!("{guns} emplacements need as many gunners, not {loose}"));
        found.when(loose > guns, "L-2.3", || {
            format!("{} SpaceMen are in no squad and work no gun", loose.saturating_sub(guns))
        });
        let vehicles = self.count(|_, profile| profile.class().is_vehicle());
        found.when(of(Class::Driver) > vehicles, "L-8.4", || "there are more drivers than vehicles");
        let (mechanix, men) =
            (of(Class::Mechanic), self.count(|_, profile| profile.class().is_human()) - of(Class::Mechanic));
        found.when(mechanix > men / MEN_A_MECHANIC, "L-15.1", || {
            format!("{men} men allow {} Mechanix, not {mechanix}", men / MEN_A_MECHANIC)
        });
        let shops = |unit: &'a Recruit| {
            let profile = self.profile(unit);
            unit.count * (profile.count(Class::Recovery) + profile.count(Class::RepairBay)).unsigned_abs()
        };
        let shops: u32 = self.army.units.iter().map(shops).sum();
        found.when(shops > mechanix, "L-15.3", || "each repair bay and recovery vehicle needs a Mechanic of its own");
        found
    }
}
