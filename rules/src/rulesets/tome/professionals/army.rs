//! This edition's limits on building an army.

use text::Key;

use super::contact::Organisation;
use super::design::rank;
use super::{kamikaze, mechanik, scout, synthetik};
use crate::kit::Objections;
use crate::model::{Phrase, Recruit};
use crate::rulesets::tome::inspect::{Roster, about};
use crate::rulesets::tome::profile::Profile;
use crate::rulesets::tome::stats::{Build, TroopType};

pub(super) fn inspect(roster: Roster<'_>, found: &mut Objections) {
    for (unit, profile) in roster.entries() {
        check_kit(unit, profile, found);
        check_fittings(unit, profile, found);
        scout::check_loadout(unit, profile, found);
        found.when(profile.counts_as(TroopType::Timmy) && !roster.is_on("timmies"), "P-2.6", || {
            about(unit, "needs the timmies switch")
        });
        let is_armed = profile.build().is_vehicle() && profile.arms().next().is_some();
        let lacks_pilot = is_armed && roster.crew(unit).next().is_some_and(|(_, driver)| !driver.has("piloting"));
        found.when(lacks_pilot, "P-6.5", || about(unit, "is armed, so a pilot must drive it"));
    }
    if roster.is_on("troop-ratios") {
        check_ratios(roster, found);
    }
    let organisation = Organisation::named(roster.switch(super::contact::SWITCH));
    if organisation != Organisation::Marauders {
        roster.check_squads("P-12.3", stands_alone, found);
        check_company(roster, found);
    }
    if organisation == Organisation::Battalions {
        check_chain(roster, found);
    }
}

/// P-12.3: kamikazes, scouts and heroes need no squad.
fn stands_alone(profile: Profile<'_>) -> bool {
    profile.has(kamikaze::SPECIALTY) || profile.has(scout::SPECIALTY) || profile.feats() > 0
}

fn check_kit(unit: &Recruit, profile: Profile<'_>, found: &mut Objections) {
    for key in profile.unit.kit.iter().filter(|key| !profile.carries(key)) {
        let rule = match key.as_str() {
            "cb" if profile.can_signal() => continue,
            "cb" => "P-5.1",
            "tool" => "P-7.1",
            "medikit" => "P-8.1",
            "spray-can" => "P-9.1",
            _ => "P-4.5",
        };
        found.add(rule, about(unit, &format!("must carry a {}", profile.book.item_name(key))));
    }
}

fn check_fittings(unit: &Recruit, profile: Profile<'_>, found: &mut Objections) {
    let rule = if profile.build().is_vehicle() { "P-7.7" } else { "P-7.8" };
    let is_overstocked = profile.stat("spares").is_some_and(|spares: u32| spares > mechanik::STOCK);
    found.when(is_overstocked, rule, || about(unit, &format!("starts with {} spares at most", mechanik::STOCK)));
    let lacks_bay = profile.carries("sickbed") && !profile.carries("sickbay");
    found.when(lacks_bay, "P-8.4", || about(unit, "needs a sickbay for its sickbeds"));
}

/// P-2.2, P-2.3: specialists need plain troops beside them, and some need something to work on.
fn check_ratios(roster: Roster<'_>, found: &mut Objections) {
    let is_troop = |it: Profile<'_>| it.build() == Build::Troop && !it.unit.civilian && rank(it) == 0;
    let needed: usize = roster.entries().map(|(unit, it)| unit.count as usize * it.unit.ratio as usize).sum();
    let troops = roster.count(is_troop);
    found.when(troops < needed, "P-2.2", || format!("its specialists need {needed} troops, and it has {troops}"));
    let count = |troop| roster.count(|profile| profile.counts_as(troop));
    let vehicles = roster.count(|profile| profile.build().is_vehicle());
    found.when(count(TroopType::Mechanik) > vehicles, "P-2.3", || "it may have one mechanik for each vehicle");
    found.when(
        count(TroopType::Technik) > count(TroopType::Laborer) / 3,
        "P-2.3",
        || "it may have one technik for each three laborers",
    );
    found.when(count(TroopType::Champion) > 1, "P-2.3", || "it may have one champion");
}

/// P-6.2, P-10.3: synthetix keep human company, and kamikazes keep none.
fn check_company(roster: Roster<'_>, found: &mut Objections) {
    for (unit, profile) in roster.entries() {
        let is_with = |other: &Recruit| {
            (unit.squad.is_some() && other.squad == unit.squad)
                || (unit.aboard.is_some() && other.aboard == unit.aboard)
        };
        let has_human = roster.entries().any(|(other, mate)| is_with(other) && synthetik::is_human(mate));
        found.when(profile.has(synthetik::SPECIALTY) && !has_human, "P-6.2", || about(unit, "needs a human beside it"));
        found.when(profile.has(kamikaze::SPECIALTY) && unit.squad.is_some(), "P-10.3", || {
            about(unit, "is deployed alone")
        });
    }
}

/// P-12.6: every squad and officer but one answers to somebody of higher rank.
fn check_chain(roster: Roster<'_>, found: &mut Objections) {
    let commander = |profile: Profile<'_>| profile.design.stats.get("commander").map(|name| Key::new(name));
    let on_foot = || {
        roster.entries().filter(|(unit, it)| it.build() == Build::Troop && !it.unit.civilian && unit.aboard.is_none())
    };
    let mut leaderless: Vec<&str> = Vec::new();
    for (unit, profile) in on_foot().filter(|(_, profile)| !profile.has(kamikaze::SPECIALTY)) {
        let mates =
            on_foot().filter(|(other, _)| unit.squad.is_some() && other.squad == unit.squad).map(|(_, mate)| mate);
        let Some(name) = std::iter::once(profile).chain(mates).find_map(commander) else {
            leaderless.push(unit.squad.as_deref().unwrap_or(&unit.name));
            continue;
        };
        let is_named = |other: &Recruit| {
            let own = Key::new(&other.name);
            name == own || (1..=other.count).any(|number| name.as_str() == format!("{own}-{number}"))
        };
        match roster.entries().find(|(other, _)| is_named(other)) {
            _ if commander(profile).is_none() => {}
            None => found.add("P-12.6", about(unit, &format!("answers to {name}, who is not in the army"))),
            Some((_, officer)) => found.when(rank(officer) <= rank(profile), "P-2.4", || {
                about(unit, &format!("answers to {name}, who does not outrank him"))
            }),
        }
    }
    leaderless.sort_unstable();
    leaderless.dedup();
    let text =
        || format!("only the commander-in-chief has no commander, but these have none: {}", leaderless.join(", "));
    found.when(leaderless.len() > 1, "P-12.6", || Phrase::literal(&text()));
}
