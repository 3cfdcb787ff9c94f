use super::*;

/// Blue's Fort, whose near wall is at x = 16, faces Ann.
fn siege(fort: &str) -> Fight {
    RULES.battle(&format!(
        "spawn Ann for Red at 10,10 with death-gun / spawn Fort for Blue at 20,10 facing 180 as {fort}"
    ))
}

/// Red's mass driver faces Bob, 20 in from its edge, and has Gus for its gunner.
fn battery(mark: u32, more: &str) -> Fight {
    let gun =
        format!("spawn Gun as emplacement for Red at 10,10 with mass-driver-mk{mark} / spawn Gus for Red at 10,8.5");
    RULES.battle(&format!("{gun} / spawn Bob for Blue at 31,10 / {more}"))
}

#[test]
fn t_12_7_w_t16_a_mass_driver_always_launches_over_walls_and_strikes_what_it_lands_touching() {
    let mut fight = battery(1, "terrain wall from 15,5 to 15,15 height 9 / spawn Cy for Blue at 27,10");
    assert_eq!(fight.may("Gun launches Bob").odds("Gun launches Bob no cover"), "0/1 3/20");
    assert_eq!(fight.ok("Gun launches Bob no cover dice 6 2").dead(), "Bob");
    assert_eq!(fight.ok("undo / Gun launches Bob no cover dice 3 2").dead(), "Cy");
    assert!(fight.blasts().is_empty());
}

#[test]
fn t_12_8_w_t16_payloads() {
    let launched = |load: &str, tail: &str| {
        let mut fight = battery(1, &format!("spawn Load for Red at 10,11.8 {load} / place Bob at 40,30"));
        fight.ok(&format!("Gun launches 31,10 payload=Load dice 5 {tail}"));
        fight
    };
    let fight = launched("with magnetic-parachute", "");
    assert_eq!((fight.at("Load"), fight.dead()), ([29.0, 10.0, 0.0], String::new()));
    assert_eq!(launched("", "2").dead(), "Load");
    assert_eq!(launched("as flyer-small landed=on", "").badges("Load"), "no driver");
    assert_eq!(launched("as ground-small", "2  1 2  9 9").rolls(), "1d6 1d10 2d10+4 2d10+4");
    let medium = "spawn Load as ground-medium for Red at 10,12";
    battery(2, medium).no("Gun launches Bob payload=Load", "T-12.7");
    battery(3, medium).may("Gun launches Bob payload=Load");
}

#[test]
fn t_16_5_a_base_changes_hands_with_its_last_computer() {
    let mut fight = siege("building-1 with computer-bank, computer-bank");
    fight
        .no("Ann takes over Fort", "T-16.5")
        .ok("place Ann at 15,10 / Ann takes over Fort")
        .no("Ann shoots Fort", "T-10.2");
    assert_eq!((fight.side("Fort"), fight.badges("Fort").as_str()), ("Blue", "1 of 2 computers taken"));
    assert_eq!(fight.round().ok("Ann takes over Fort").side("Fort"), "Red");
    assert_eq!(fight.ok("undo / Ann shoots Fort feature=computer-bank dice 6  3 3 3  1").side("Fort"), "Red");
}

#[test]
fn t_16_6_a_base_with_no_computers_fires_at_minus_three_and_its_doors_open() {
    let mut fight = siege(&format!("building-5 with laser-mk1 / {}", crew("Gus", "Blue", "Fort")));
    assert_eq!(fight.ok("Ann shoots Fort feature=computer-bank dice 6  3 3 3  1").rolls(), "1d6 3d6+2 1d10");
    assert_eq!(fight.ok("end turn").skill("Fort shoots Ann"), "1d6-3");
    assert_eq!(fight.ok("end turn / place Ann at 15.5,10 / Ann moves to 16.5,10").left("Ann"), 2.0);
}

#[test]
fn t_16_7_a_vehicle_leaves_a_building_only_by_a_door_that_it_fits() {
    let garage = format!(
        "spawn Fort as building-1 for Red at 10,10 / spawn Car as ground-small for Red at 10,10 / {}",
        crew("Dan", "Red", "Car")
    );
    RULES.battle(&garage).no("Car moves to 20,10", "T-16.7").ok("Car moves to 20,10 door");
}

#[test]
fn t_16_8_t_16_9_an_emplaced_weapon_is_fixed_and_takes_one_troopers_attack() {
    let mut fight = siege("building-1 with laser-mk1, laser-mk1");
    fight
        .ok("end turn")
        .no("Fort shoots Ann", "T-16.9")
        .ok("spawn Gus for Blue at 20,13.5 skill=1d10")
        .no("Fort shoots 20,30", "T-12.4");
    assert_eq!(fight.ok("Fort shoots Ann dice 1").rolls(), "1d10");
    fight.no("Fort shoots Ann", "T-16.9").no("Gus shoots Ann", "T-5.1");
}

#[test]
fn t_12_4_on_a_building_range_and_arc_run_from_the_weapon() {
    let mut fight = siege(&format!("building-1 with laser-mk1 / {}", crew("Gus", "Blue", "Fort")));
    fight.ok("end turn").may("Fort shoots Ann").fit("Fort", 0, "left", "8").no("Fort shoots Ann", "T-12.4");
    assert_eq!(fight.fit("Fort", 0, "ahead", "4").range("Fort shoots Ann"), 10.0);
}

#[test]
fn t_16_10_a_building_is_easy_to_hit_and_its_features_are_weaker() {
    let rolls = |rating: u32, aim: &str| {
        siege(&format!("building-{rating}")).ok(&format!("Ann shoots Fort {aim} dice 6  1 1 2")).rolls()
    };
    assert_eq!(rolls(4, ""), "1d6+3 3d6+2 4d10");
    assert_eq!(
        [1, 2, 3, 4, 5].map(|rating| rolls(rating, "feature=door")),
        [1, 1, 1, 2, 3].map(|dice| format!("1d6 3d6+2 {dice}d10"))
    );
    assert_eq!(RULES.duel("", "/ terrain wall Gate from 14,5 to 14,15", 20.0).skill("Ann shoots Gate"), "1d6+3");
}

#[test]
fn t_16_11_a_breach_takes_a_chunk_and_those_in_it_and_a_feature_is_destroyed() {
    let mut fight = siege(&format!("building-1 with laser-mk1 / {}", crew("Gus, Hal", "Blue", "Fort")));
    assert_eq!(fight.ok("Ann shoots Fort dice 6  6 6 6  1 answer Hal").dead(), "Hal");
    assert_eq!(fight.badges("Fort"), "breached");
    assert_eq!(fight.ok("undo / Ann shoots Fort feature=laser-mk1 dice 6  6 6 6  1").items("Fort"), "");
    let mut fight =
        RULES.duel("", "/ terrain wall Gate from 14,5 to 14,15 height 3 / spawn Cy for Blue at 14,10.5,3", 8.0);
    assert_eq!(
        fight.no("Ann shoots Bob", "T-5.3").ok("Ann shoots Gate dice 6 6 1").round().may("Ann shoots Bob").dead(),
        "Cy"
    );
}
