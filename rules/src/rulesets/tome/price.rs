//! Reading and pricing one design.

use text::{Key, unknown};

use super::profile::{Arm, Profile};
use super::stats::{Build, Class, Fit};
use super::{Tome, listings};
use crate::kit::Blueprint;
use crate::model::{Design, Item, Kind, LARGEST, Line, Read, check_all};

/// The most items on one piece.
const MOST_ITEMS: usize = 60;

pub(super) fn blueprint(tome: &Tome, design: &Design) -> Result<Blueprint, String> {
    let book = &tome.book;
    book.units.find("unit", &design.unit)?;
    if design.items.len() > MOST_ITEMS {
        return Err(format!("it has {} items; give one piece {MOST_ITEMS} at most", design.items.len()));
    }
    let profile = book.profile(design);
    if !design.stats.is_empty() {
        check_all("stat", &listings::unit_fields(tome, profile), &design.stats)?;
        spans(profile)?;
    }
    design.items.iter().try_for_each(|item| read_item(tome, item))?;
    Ok(Blueprint { kind: profile.build().kind(), footprint: profile.footprint(), line: line(tome, profile) })
}

fn read_item(tome: &Tome, item: &Item) -> Result<(), String> {
    let (book, key) = (&tome.book, &item.key);
    let fields = match (book.weapons.get(key), book.gear.get(key)) {
        (Some(weapon), _) => listings::weapon_fields(weapon),
        (_, Some(gear)) => listings::gear_fields(gear),
        (None, None) => return Err(unknown("weapon or gear", key, book.weapons.keys().chain(book.gear.keys()))),
    };
    let attachments = || book.gear.iter().filter(|(_, gear)| gear.fit.is_attachment()).map(|(key, _)| key);
    if let Some(typed) = item.with.iter().find(|typed| attachments().all(|known| known != *typed)) {
        return Err(unknown("attachment", typed, attachments()));
    }
    check_all("stat", &fields, &item.stats).map_err(|why| format!("{key}: {why}"))
}

/// T-16.1: the longest corner-to-corner line of each floor.
fn spans(profile: Profile<'_>) -> Result<Vec<f64>, String> {
    let typed = profile.design.stats.text("span").unwrap_or_default();
    let (length, width) = profile.sides();
    let read = |span: &str| span.trim().parse().ok().filter(|span: &f64| (0.0..=LARGEST).contains(span));
    let spans = if typed.is_empty() { Some(vec![length.hypot(width)]) } else { typed.split(',').map(read).collect() };
    let mut spans = spans.ok_or_else(|| format!("span is \"{typed}\"; give inches, or one number a floor: 12, 8"))?;
    let top = spans.last().copied().unwrap_or_default();
    spans.resize(spans.len().max(profile.floors() as usize), top);
    Ok(spans)
}

pub(super) fn line(tome: &Tome, profile: Profile<'_>) -> Line {
    let own = profile.stat("cost").unwrap_or_else(|| tome.edition.price(profile, bare_cost(profile)));
    let mut parts = vec![(profile.unit.name.clone(), own)];
    let mut turrets: Vec<Key> = Vec::new();
    for (slot, item) in profile.design.items.iter().enumerate() {
        parts.push((profile.book.item_name(&item.key), item_cost(profile, slot, item)));
        for gear in item.with.iter().filter_map(|key| profile.book.gear.get(key)) {
            let name = item.stats.text("turret").map(Key::new);
            // T-12.5: a shared turret is paid for once.
            if gear.fit == Fit::Turret
                && let Some(name) = name
            {
                if turrets.contains(&name) {
                    continue;
                }
                turrets.push(name);
            }
            parts.push((gear.name.clone(), gear.cost));
        }
    }
    Line::new(parts, summary(profile))
}

fn bare_cost(profile: Profile<'_>) -> f64 {
    // Keeps a product such as 10 x 1.1 from being rounded up past 11.
    let round_up = |cost: f64| (cost - 1e-9).ceil().max(0.0);
    let unit = profile.unit;
    unit.cost
        + match profile.build() {
            Build::Ground | Build::Flyer | Build::Hover => round_up(profile.area() / 10.0),
            Build::Building => {
                round_up(10.0 * spans(profile).unwrap_or_default().iter().sum::<f64>() * unit.multiplier)
            }
            Build::Wall => {
                round_up(profile.sides().0 / 5.0) * round_up(profile.height().0) * profile.rating().multiplier
            }
            Build::Troop | Build::Emplacement | Build::Object => 0.0,
        }
}

fn item_cost(profile: Profile<'_>, slot: usize, item: &Item) -> f64 {
    if let Some(agreed) = item.stats.number("cost") {
        return agreed;
    }
    if let Some(gear) = profile.book.gear.get(&item.key) {
        let is_first = profile.design.items.iter().position(|other| other.key == item.key) == Some(slot);
        return if gear.first_free && is_first { 0.0 } else { gear.cost };
    }
    let emplaced = |arm: Arm<'_>| match arm.weapon.family {
        _ if profile.build().kind() != Kind::Building => 0.0,
        Class::MassDriver => 0.0,
        family if family.is_heavy() => 12.0,
        _ => 5.0,
    };
    profile.book.plain_arm(&item.key).map_or(0.0, |arm| arm.weapon.cost + emplaced(arm))
}

fn summary(profile: Profile<'_>) -> String {
    let (speed, armor) = (profile.speed().0, profile.base_armor() + profile.worn_armor());
    match profile.build() {
        Build::Troop => format!("Move {speed}, Armor {armor}, Skill {}", profile.skill()),
        build if build.is_vehicle() => format!("Speed {speed}, Armor {armor}"),
        _ => format!("Armor {armor}"),
    }
}
