//! The edits to one of an army's entries that may mend it.

use super::{Mend, SQUAD};
use crate::model::{Army, Design, Item, Kind, Listing, Recruit};
use crate::referee::Referee;

type Edits = fn(&Referee, &Army, usize) -> Vec<Mend>;

/// Those that keep most of what the player built come first.
pub(super) const KINDS: &[Edits] = &[regroup, add_crew, attach, give_item, reclass, drop_items, recount, reset_stats];

fn edited(army: &Army, entry: usize, label: String, change: impl FnOnce(&mut Recruit)) -> Mend {
    let mut army = army.clone();
    change(&mut army.units[entry]);
    Mend { label, army }
}

/// `Ann`, or `each Scout`.
fn each(unit: &Recruit) -> String {
    if unit.count == 1 { unit.name.clone() } else { format!("each {}", unit.name) }
}

fn regroup(referee: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let unit = &army.units[entry];
    let (name, mut edits) = (&unit.name, Vec::new());
    if referee.kind_of(&unit.design) == Some(Kind::Figure) && unit.aboard.is_none() {
        if unit.count > SQUAD {
            edits.push(split(referee, army, entry));
        }
        let mut squads: Vec<&String> = army.units.iter().filter_map(|other| other.squad.as_ref()).collect();
        squads.dedup();
        for squad in squads.into_iter().filter(|_| unit.squad.is_none()) {
            edits
                .push(edited(army, entry, format!("Put {name} in squad {squad}"), |it| it.squad = Some(squad.clone())));
        }
        let mates = army.units.iter().filter(|other| other.squad.is_some() && other.squad == unit.squad);
        let others = mates.map(|mate| mate.count).sum::<u32>().saturating_sub(unit.count);
        match &unit.squad {
            Some(squad) if others < SQUAD => {
                edits
                    .push(edited(army, entry, format!("Make {squad} a squad of five"), |it| it.count = SQUAD - others));
            }
            Some(_) => {}
            None => edits
                .push(Mend { label: format!("Make {name} a squad of five"), army: referee.with_squad(army, entry) }),
        }
    }
    edits.extend(
        unit.squad
            .as_ref()
            .map(|squad| edited(army, entry, format!("Take {name} out of {squad}"), |it| it.squad = None)),
    );
    if let Some(squad) = &unit.squad {
        let mut army = army.clone();
        army.units.iter_mut().filter(|mate| mate.squad == unit.squad).for_each(|mate| mate.squad = None);
        edits.push(Mend { label: format!("Disband {squad}"), army });
    }
    edits.extend(
        unit.aboard.as_ref().map(|_| edited(army, entry, format!("Start {name} in the open"), |it| it.aboard = None)),
    );
    edits
}

/// Squads of five at most, as even as they come.
fn split(referee: &Referee, army: &Army, entry: usize) -> Mend {
    let (mut army, unit) = (army.clone(), &army.units[entry]);
    let squads = unit.count.div_ceil(SQUAD);
    army.units[entry].count = unit.count.div_ceil(squads);
    let name = army.free_squad_name();
    army.units[entry].squad.get_or_insert(name);
    army = referee.equipped(army, entry);
    for place in 1..squads {
        let count = (unit.count + squads - 1 - place) / squads;
        let more = Recruit { count, squad: Some(army.free_squad_name()), ..army.units[entry].clone() };
        army.units.insert(entry + place as usize, more);
    }
    Mend { label: format!("Split {} into {squads} squads", unit.name), army }
}

fn add_crew(referee: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let carrier = &army.units[entry];
    let is_machine = referee.kind_of(&carrier.design).is_some_and(|kind| kind != Kind::Figure);
    let crewed = |troop: &Listing| {
        let mut army = army.clone();
        for number in 1..=carrier.count {
            let aboard = if carrier.count == 1 { carrier.name.clone() } else { format!("{} {number}", carrier.name) };
            let name = army.free_name(&troop.name);
            army.units.push(Recruit { aboard: Some(aboard), ..Recruit::new(name, Design::new(&troop.key, &[])) });
        }
        Mend { label: format!("Put a {} aboard {}", troop.name, each(carrier)), army }
    };
    referee.catalogue.units.iter().filter(|troop| is_machine && troop.kinds == [Kind::Figure]).map(crewed).collect()
}

fn attach(referee: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let mut edits = Vec::new();
    for (slot, item) in army.units[entry].design.items.iter().enumerate() {
        let Some(listing) = Listing::lookup(&referee.catalogue.items, &item.key) else { continue };
        for key in listing.attachments.iter().map(|mount| &mount.key).filter(|key| !item.with.contains(key)) {
            let label = format!("Fit a {} to the {}", key.title(), listing.name);
            edits.push(edited(army, entry, label, |it| it.design.items[slot].with.push(key.clone())));
        }
        if !item.with.is_empty() {
            let label = format!("Take the attachments off the {}", listing.name);
            edits.push(edited(army, entry, label, |it| it.design.items[slot].with.clear()));
        }
    }
    edits
}

/// The cheapest first.
pub(super) fn give_item(referee: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let (unit, kind) = (&army.units[entry], referee.kind_of(&army.units[entry].design));
    let mut items: Vec<&Listing> =
        referee.catalogue.items.iter().filter(|item| kind.is_some_and(|kind| item.kinds.contains(&kind))).collect();
    items.sort_by_key(|item| item.cost);
    let given = |item: &Listing| {
        edited(army, entry, format!("Give {} a {}", each(unit), item.name), |it| {
            it.design.items.push(Item::new(&item.key))
        })
    };
    items.into_iter().map(given).collect()
}

/// A machine of another class. A figure is never made another type of troop.
fn reclass(referee: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let (unit, units) = (&army.units[entry], &referee.catalogue.units);
    let own = Listing::lookup(units, &unit.design.unit).filter(|own| own.kinds != [Kind::Figure]);
    let kin = units.iter().filter(|other| own.is_some_and(|own| own.group == other.group && own.kinds == other.kinds));
    let changed = |other: &Listing| {
        edited(army, entry, format!("Make {} a {}", unit.name, other.name), |it| it.design.unit = other.key.clone())
    };
    kin.map(changed).collect()
}

/// One item, or all from one on.
fn drop_items(referee: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let (unit, count) = (&army.units[entry], army.units[entry].design.items.len());
    let dropped = |slots: std::ops::Range<usize>| {
        let names = text::listed(unit.design.items[slots.clone()].iter().map(|item| referee.catalogue.item_name(item)));
        edited(army, entry, format!("Take the {names} from {}", each(unit)), |it| drop(it.design.items.drain(slots)))
    };
    let singly = (0..count).rev().map(|slot| slot..slot + 1);
    singly.chain((0..count.saturating_sub(1)).rev().map(|slot| slot..count)).map(dropped).collect()
}

/// A few fewer.
fn recount(_: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let unit = &army.units[entry];
    let fewer = |count| edited(army, entry, format!("Field only {count} × {}", unit.name), |it| it.count = count);
    (1..unit.count).rev().take(2 * SQUAD as usize).map(fewer).collect()
}

fn reset_stats(referee: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let unit = &army.units[entry];
    let own = unit.design.stats.keys().map(|key| {
        edited(army, entry, format!("Give {} its usual {}", unit.name, key.replace('-', " ")), |it| {
            _ = it.design.stats.remove(key)
        })
    });
    let items = unit.design.items.iter().enumerate().filter(|(_, item)| !item.stats.is_empty()).map(|(slot, item)| {
        edited(army, entry, format!("Give the {} its usual stats", referee.catalogue.item_name(item)), |it| {
            it.design.items[slot].stats.clear()
        })
    });
    let all = edited(army, entry, format!("Give {} its usual stats", unit.name), |it| it.design.stats.clear());
    own.chain(items).chain([all]).collect()
}

pub(super) fn leave_out(army: &Army, entry: usize) -> Mend {
    Mend { label: format!("Leave out {}", army.units[entry].name), army: army.without(entry) }
}

pub(super) fn leave_out_squad(army: &Army, entry: usize) -> Option<Mend> {
    let (squad, mut army) = (army.units[entry].squad.as_ref()?, army.clone());
    army.units.retain(|unit| unit.squad.as_ref() != Some(squad));
    Some(Mend { label: format!("Leave out squad {squad}"), army })
}

/// The edits that make an army cheaper.
pub(super) fn cuts(referee: &Referee, army: &Army, entry: usize) -> Vec<Mend> {
    let name = &army.units[entry].name;
    let mut with_crew = army.clone();
    with_crew.units.retain(|unit| unit.name != *name && unit.aboard.as_ref() != Some(name));
    let with_crew = Mend { label: format!("Leave out {name} and those aboard"), army: with_crew };
    let whole = [with_crew, leave_out(army, entry)].into_iter().chain(leave_out_squad(army, entry)).collect();
    [whole, recount(referee, army, entry), drop_items(referee, army, entry)].concat()
}
