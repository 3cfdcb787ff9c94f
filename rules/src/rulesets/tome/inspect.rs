//! The limits on building an army.

use std::collections::{BTreeMap, BTreeSet};

use text::Key;

use super::Tome;
use super::profile::{Arm, Profile};
use super::stats::{Build, Class, Fit};
use crate::kit::Objections;
use crate::model::{Army, Kind, Measure, Objection, Phrase, Points, Read, Recruit};

/// T-13.7: the most passengers in one vehicle.
pub(super) const MOST_PASSENGERS: usize = 10;

/// An army read against the book.
#[derive(Clone, Copy)]
pub(super) struct Roster<'a> {
    pub(super) tome: &'a Tome,
    pub(super) army: &'a Army,
}

impl<'a> Roster<'a> {
    pub(super) fn entries(self) -> impl Iterator<Item = (&'a Recruit, Profile<'a>)> {
        let units = self.army.units.iter().filter(|unit| unit.count > 0);
        units.map(move |unit| (unit, self.tome.book.profile(&unit.design)))
    }

    /// How many pieces are of a kind.
    pub(super) fn count(self, wanted: impl Fn(Profile<'a>) -> bool) -> usize {
        self.entries().filter(|(_, profile)| wanted(*profile)).map(|(unit, _)| unit.count as usize).sum()
    }

    /// The troopers that start aboard an entry, its driver first.
    pub(super) fn crew(self, carrier: &Recruit) -> impl Iterator<Item = (&'a Recruit, Profile<'a>)> {
        let name = Key::new(&carrier.name);
        let is_named = move |typed: &str| {
            let typed = Key::new(typed);
            let number = typed.strip_prefix(name.as_str()).and_then(|rest| rest.strip_prefix('-'));
            typed == name || number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        self.entries().filter(move |(unit, profile)| {
            profile.build() == Build::Troop && unit.aboard.as_deref().is_some_and(&is_named)
        })
    }

    /// Each squad's entries, by its name.
    pub(super) fn squads(self) -> BTreeMap<&'a str, Vec<(&'a Recruit, Profile<'a>)>> {
        let mut squads: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (unit, profile) in self.entries().filter(|(_, profile)| profile.build() == Build::Troop) {
            if let Some(squad) = &unit.squad {
                squads.entry(squad).or_default().push((unit, profile));
            }
        }
        squads
    }

    /// The army's own setting of a switch, or else the battle's.
    pub(super) fn switch(self, key: &str) -> Option<&'a str> {
        self.army.switches.get(key).or_else(|| self.tome.switches.get(key)).map(String::as_str)
    }

    pub(super) fn is_on(self, key: &str) -> bool {
        self.switch(key).and_then(text::yes_or_no) == Some(true)
    }

    /// Every trooper on foot is in a squad of 3 to 5 with a radio, unless he may `stand_alone`.
    pub(super) fn check_squads(self, rule: &str, stand_alone: fn(Profile<'_>) -> bool, found: &mut Objections) {
        for (name, members) in self.squads() {
            let size: u64 = members.iter().map(|(unit, _)| u64::from(unit.count)).sum();
            let mut object = |broken: bool, why: String| found.when(broken, rule, || Phrase::literal(&why));
            object(!(3..=5).contains(&size), format!("squad {name} has {size} troopers; a squad has 3 to 5"));
            object(!members.iter().any(|(_, member)| member.can_signal()), format!("squad {name} has no CB"));
        }
        for (unit, profile) in self.entries().filter(|(unit, _)| unit.squad.is_none() && unit.aboard.is_none()) {
            let is_stray = profile.build() == Build::Troop
                && !profile.unit.civilian
                && !profile.is_creature()
                && !stand_alone(profile);
            found.when(is_stray, rule, || about(unit, "is in no squad and aboard nothing"));
        }
    }
}

/// A reason that starts with an entry's name.
pub(super) fn about(unit: &Recruit, why: &str) -> Phrase {
    Phrase::literal(&format!("{} {why}", unit.name))
}

pub(super) fn inspect(tome: &Tome, army: &Army, cost: Points) -> Vec<Objection> {
    let (roster, mut found) = (Roster { tome, army }, Objections::default());
    if let Some(limit) = army.limit.or(tome.limit).map(Points::from).filter(|&limit| cost > limit) {
        found.add("T-2.3", format!("it costs {cost}, which is {} over the limit of {limit}", cost - limit));
    }
    tome.edition.inspect(roster, &mut found);
    for (unit, profile) in roster.entries() {
        let mut own = design_objections(profile, roster.is_on("four-flyer-weapons"));
        check_crew(roster, unit, profile, &mut own);
        found.add_about(&unit.name, own);
    }
    found.into_vec()
}

/// What is wrong with one design. Each reason reads on from the piece's name.
pub(super) fn design_objections(profile: Profile<'_>, four_flyer_weapons: bool) -> Objections {
    let mut found = Objections::default();
    check_gear(profile, &mut found);
    profile.arms().for_each(|arm| check_weapon(profile, arm, &mut found));
    match profile.build() {
        Build::Troop => check_loadout(profile, &mut found),
        build if build.is_vehicle() => {
            check_chassis(profile, &mut found);
            check_armament(profile, if four_flyer_weapons { 4 } else { 3 }, &mut found);
        }
        _ => {}
    }
    found
}

fn check_loadout(profile: Profile<'_>, found: &mut Objections) {
    let hands = profile.hands();
    found.when(hands > 2, "T-3.2", || format!("needs {hands} hands for that loadout"));
    let is_armed = profile.close_arms().iter().any(|arm| arm.slot.is_some());
    found.when(is_armed && profile.carries("fist"), "T-3.4", || "has a close-combat weapon, and so no fist");
    let mounts = profile.arms().filter(|arm| arm.waist_mounted).count();
    found.when(mounts > 1, "T-4.6", || "has more than one waist mount");
}

fn check_gear(profile: Profile<'_>, found: &mut Objections) {
    let (build, mut seen) = (profile.build(), BTreeSet::new());
    for (slot, item) in profile.design.items.iter().enumerate() {
        let Some(gear) = profile.book.gear.get(&item.key) else { continue };
        let (name, is_repeat) = (&gear.name, !seen.insert(&item.key));
        found
            .when(is_repeat && (gear.single || gear.fit == Fit::Worn), "T-4.1", || format!("has more than one {name}"));
        found.when(!item.with.is_empty(), "T-4.2", || format!("cannot attach anything to a {name}"));
        let (rule, fits) = match gear.fit {
            Fit::Worn | Fit::Held | Fit::Shield => ("T-4.1", matches!(build, Build::Troop | Build::Object)),
            Fit::Vehicle => ("T-11.10", build.is_vehicle()),
            Fit::Base => ("T-16.4", build == Build::Building),
            _ => ("T-4.2", profile.host(slot).is_some()),
        };
        found.when(!fits, rule, || format!("has no use for a {name}"));
        let is_cheap = gear.agreed && item.stats.number("cost").is_some_and(|cost| cost < gear.cost);
        found.when(is_cheap, rule, || format!("must pay at least {} for an {name}", gear.cost));
    }
}

fn check_weapon(profile: Profile<'_>, arm: Arm<'_>, found: &mut Objections) {
    let (build, family, name) = (profile.build(), arm.weapon.family, &arm.weapon.name);
    let is_trooper = build == Build::Troop;
    let mut seen = BTreeSet::new();
    for gear in arm.slot.into_iter().flat_map(|slot| profile.attachments(slot)) {
        let (rule, is_placed) = match gear.fit {
            Fit::WaistMount => ("T-4.6", is_trooper),
            Fit::Turret | Fit::Hinge => ("T-12.5", !is_trooper),
            _ => ("T-4.2", true),
        };
        found.when(!is_placed || !gear.fit.suits(family), rule, || format!("cannot fit a {} to a {name}", gear.name));
        found.when(!seen.insert(&gear.name), rule, || format!("has more than one {} on a {name}", gear.name));
    }
    found.when(arm.weapon.natural && !profile.is_creature(), "", || format!("is no creature, and has no {name}"));
    match family {
        Class::Bomb => found.when(!build.flies(), "T-11.8", || "cannot carry bombs; only flyers do"),
        Class::MassDriver => found.when(build.kind() != Kind::Building, "T-11.8", || "cannot carry a mass driver"),
        _ if family.is_heavy() && is_trooper && !arm.waist_mounted => {
            found.add("T-4.6", format!("needs a waist mount for a {name}"));
        }
        _ => {}
    }
    let size = arm.weapon.size;
    let is_small = arm.length("size", Measure::Studs).is_some_and(|built| built < size);
    found.when(is_small, "T-12.3", || format!("must model its {name} {size} dots long"));
    let is_miscounted = arm.stat("pieces").is_some_and(|pieces: i16| pieces != arm.mark());
    found.when(is_miscounted, "T-12.3", || format!("must build its {name} of {} laser pieces", arm.mark()));
}

fn check_chassis(profile: Profile<'_>, found: &mut Objections) {
    let (area, unit) = (profile.area(), profile.unit);
    if unit.class > 1 {
        let kin = profile.book.units.iter().filter(|(_, other)| other.build == unit.build && other.class > 1);
        match kin.filter(|(_, other)| area <= other.area).min_by_key(|(_, other)| other.class) {
            None => found.add("T-11.1", format!("has an area of {area}, which is over the largest class")),
            Some((key, fit)) => found.when(fit.class != unit.class || area > unit.area, "T-11.1", || {
                format!("has an area of {area}, which makes it a {key}")
            }),
        }
    }
    let (speed, least) = (profile.speed().0, if unit.build == Build::Flyer { 10.0 } else { 4.0 });
    let is_slow = speed < least && profile.toggle("rebuilt") != Some(true);
    found.when(is_slow, "T-11.4", || format!("is slowed to {speed} in; it must make {least}"));
    found.when(profile.toggle("drive") == Some(false), "T-11.9", || "shows no drive");
}

fn check_armament(profile: Profile<'_>, most_on_a_flyer: usize, found: &mut Objections) {
    let arms: Vec<Arm> = profile.arms().collect();
    let (length, width) = profile.sides();
    for arm in arms.iter().filter(|arm| length.max(width) < 0.75 * arm.weapon.size) {
        found.add("T-11.5", format!("must be {} dots long for a {}", (0.75 * arm.weapon.size).ceil(), arm.weapon.name));
    }
    let hand_arms: BTreeSet<&Key> =
        arms.iter().filter(|arm| !arm.weapon.family.is_heavy()).map(|arm| arm.key).collect();
    for key in hand_arms.into_iter().filter(|key| profile.count(key) > 4) {
        found.add("T-3.12", format!("has more than four of the {}", profile.book.item_name(key)));
    }
    let heaviest = arms.iter().map(Arm::mark).max().unwrap_or_default();
    if profile.unit.class == 1 {
        found.when(arms.len() > 2 || heaviest > 2, "T-11.6", || "carries two weapons at most, none above Mk2");
    }
    if profile.build().flies() {
        found.when(heaviest > 3, "T-11.7", || "carries nothing above Mk3");
        found.when(arms.len() > most_on_a_flyer, "T-11.7", || format!("carries {most_on_a_flyer} weapons at most"));
    }
}

fn check_crew(roster: Roster<'_>, unit: &Recruit, profile: Profile<'_>, found: &mut Objections) {
    if !profile.build().is_vehicle() {
        return;
    }
    let (crew, vehicles) = (roster.crew(unit).map(|(unit, _)| unit.count as usize).sum::<usize>(), unit.count as usize);
    found.when(crew < vehicles, "T-11.9", || "has no driver; put a trooper aboard");
    let seats = seats(profile);
    found.when(crew > vehicles * (seats + 1), "T-13.7", || format!("takes a driver and {seats} passengers at most"));
}

/// T-13.7: how many it carries beside its driver.
pub(super) fn seats(profile: Profile<'_>) -> usize {
    if profile.unit.class >= 3 { MOST_PASSENGERS } else { 0 }
}
