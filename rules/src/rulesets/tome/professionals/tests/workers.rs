use super::*;
use crate::kit::Outcomes;
use crate::model::Dice;
use crate::rulesets::tome::professionals::mechanik::Workshop;
use crate::rulesets::tome::professionals::medik::{Patient, operate};
use crate::rulesets::tome::tests::wrecks::ker_pow;

/// Blue's Car has suffered a row, and in Blue's turn Mac stands at it with these tools.
fn garage(row: i32, tools: &str, more: &str) -> Fight {
    let mut fight = ker_pow(RULES, "ground-small with laser-mk1", row, "");
    fight.ok(&format!("spawn Mac as mechanik for Blue at 20,11 with {tools} / {more} / end turn"));
    fight
}

const BAY: &str = "spawn Fort as building-1 for Blue at 20,14.5 with recovery-bay";

#[test]
fn p_1_8_p_7_2_w_p4_a_repair_must_beat_the_tomes_row() {
    let chance = |tools, row| {
        Outcomes::of(|roller| Workshop { tools, bonus: Dice::default() }.repair(roller, row, None))
            .chance(|&it| it)
            .to_string()
    };
    assert_eq!(
        [chance(1, 11), chance(2, 11), chance(1, 8), chance(2, 8), chance(1, 17)],
        ["1/6", "7/12", "1/2", "11/12", "1/36"]
    );
    assert_eq!(
        [3, 4].map(|die| garage(8, "tool", "").ok(&format!("Mac repairs Car dice {die}")).items("Car")),
        ["", "laser-mk1"]
    );
    assert_eq!(
        ["6 5", "6 6"].map(|dice| garage(16, "tool", "").ok(&format!("Mac repairs Car dice {dice}")).badges("Car")),
        ["engine gone", ""]
    );
    assert_eq!(garage(16, "tool, tool", "").ok("Mac repairs Car dice 6 6").badges("Car"), "");
}

#[test]
fn p_7_3_an_attempt_takes_the_turn_of_a_mechanik_at_a_still_vehicle() {
    garage(12, "tool", "").ok("Car moves by 0.2,0").no("Mac repairs Car", "P-7.3");
    garage(12, "tool", "place Mac at 20,14").no("Mac repairs Car", "P-7.3");
    let mut fight = garage(12, "tool", "");
    assert!(fight.guides("Mac").contains("in reach") && fight.offers("Mac").contains("Repair Car"));
    fight
        .ok("Mac repairs Car dice 1")
        .no("Car moves by 0,-1", "P-7.3")
        .no("Mac moves by 0,1", "T-10.2")
        .round()
        .may("Mac repairs Car");
}

#[test]
fn p_7_4_what_can_be_repaired_and_what_needs_a_part() {
    let is_legal = |row: &i32| garage(*row, "tool", "").card("Mac repairs Car").objections.is_empty();
    let repairable: Vec<i32> = (3..=20).filter(is_legal).collect();
    assert_eq!(repairable, [3, 7, 8, 11, 12, 13, 15, 16, 17]);
    for row in repairable {
        let why = garage(row, "tool", "").refusal("Mac repairs Car no part");
        assert!(why.contains(if [3, 11, 13].contains(&row) { "no bearing" } else { "P-7.4" }), "{row}: {why}");
    }
    garage(12, "tool", "down Car").no("Mac repairs Car", "P-7.4");
}

#[test]
fn p_7_5_salvage_gives_real_seconds_once_a_turn() {
    let seconds = |tools, dice: &str| {
        garage(20, tools, "").ok(&format!("Mac salvages Car dice {dice}")).story().lines().next().unwrap().to_owned()
    };
    assert_eq!(
        [seconds("tool", "3"), seconds("tool", "4"), seconds("tool, tool", "6 2")],
        ["Nothing useful", "15 seconds", "45 seconds"]
    );
    garage(20, "tool", "spawn Max as mechanik for Blue at 20,9 with tool")
        .ok("Mac salvages Car dice 1")
        .no("Max salvages Car", "P-7.5");
}

#[test]
fn p_7_6_p_7_9_w_p5_a_rebuilt_vehicle_follows_the_salvage_clock() {
    let mut fight = garage(20, "tool", "");
    fight.no("Mac rebuilds Car", "P-7.9").ok("Mac salvages Car dice 6").no("Mac rebuilds Car speed=8", "P-7.6");
    fight.ok("Mac rebuilds Car length=6 width=2 speed=3.5 no controls").no("Mac rebuilds Car", "P-7.9");
    assert_eq!([fight.stat("Jalopy", "Speed"), fight.stat("Jalopy", "Armor")], ["3.5 in", "2d10+4"]);
    assert_eq!(RULES.faults("ground-small rebuilt=on move=3.5"), "");
    assert_eq!(
        fight.ok("undo / Mac rebuilds Car length=8 width=4 / edit Jalopy with laser-mk1").stat("Jalopy", "Speed"),
        "6 in"
    );
}

#[test]
fn p_7_7_a_recovery_vehicle_is_slower_carries_spares_and_tows() {
    assert_eq!(RULES.cost("ground-medium recovery-vehicle") - RULES.cost("ground-medium"), 10.0);
    assert_eq!(RULES.faults("ground-medium recovery-vehicle spares=11"), "P-7.7");
    let truck = format!(
        "spawn Truck as ground-medium for Blue at 20,12.5 with recovery-vehicle / {}",
        crew("Tom", "Blue", "Truck")
    );
    let mut fight = garage(15, "tool", &truck);
    assert_eq!(
        (fight.left("Truck"), fight.ok("Mac repairs Car dice 6 6").stat("Truck", "Spare parts")),
        (10.0, "9".to_owned())
    );
    assert_eq!((fight.ok("Truck tows Car").left("Truck"), fight.ok("Truck moves by 5,0").at("Car")[0]), (5.0, 25.0));
    assert_eq!(garage(20, "tool", &truck).ok("Truck tows Car").left("Truck"), 10.0);
}

#[test]
fn p_7_8_w_p6_a_recovery_bay_adds_a_d4_that_is_never_a_six() {
    assert_eq!(RULES.cost("building-1 cost=0 recovery-bay"), 10.0);
    assert_eq!(garage(12, "tool", BAY).ok("Mac repairs Car dice 4 4").badges("Car"), "");
    assert_eq!(garage(16, "tool", BAY).ok("Mac repairs Car no d4 dice 5 6").rolls(), "1d6 1d6-1");
    assert_eq!(
        ["4 3", "6 4"].map(|dice| garage(20, "tool", BAY).ok(&format!("Mac salvages Car dice {dice}")).story()[..3]
            .trim()
            .to_owned()),
        ["60", "105"]
    );
}

/// Al has fallen beside Doc in Blue's first turn, and it is Red's second.
fn casualty(more: &str) -> Fight {
    let mut fight =
        RULES.battle(&format!("spawn Doc as medik for Red at 10,10 with medikit / spawn Al for Red at 11,10 / {more}"));
    fight.ok("end turn / kill Al / end turn");
    fight
}

const WARD: &str = "spawn Fort as building-1 for Red at 15.5,10 with sickbay, sickbed";

#[test]
fn p_8_1_a_medik_treats_his_own_humans_with_empty_hands() {
    casualty("edit Doc with medikit, gyro-pistol")
        .no("Doc treats Al", "P-8.1")
        .ok("Doc puts down with gyro-pistol")
        .may("Doc treats Al");
    casualty("spawn Bob for Blue at 9,10 / kill Bob").no("Doc treats Bob", "P-8.1");
    casualty("spawn Bot as synthetik for Red at 9,10 / kill Bot").no("Doc treats Bot", "P-8.1");
    assert_eq!((RULES.cost("medik medikit"), RULES.faults("medik")), (7.0, "P-8.1".into()));
}

#[test]
fn p_8_2_he_has_three_turns_and_one_patient_in_each() {
    let mut fight = casualty("spawn Ed for Red at 9,10");
    assert!(fight.reminders().contains("Al needs a medik: 3 turns") && fight.guides("Doc").contains("in reach"));
    assert_eq!(fight.round().round().may("Doc treats Al").badges("Al"), "last turn");
    fight.round().no("Doc treats Al", "P-8.2");
    casualty("spawn Ed for Red at 9,10").ok("kill Ed / Doc treats Al dice 5").no("Doc treats Ed", "T-5.1");
    casualty("").ok("Doc moves by -1,0").no("Doc treats Al", "P-8.2");
}

#[test]
fn p_8_3_p_1_6_a_saved_patient_is_unconscious_for_a_turn_and_a_lost_one_stays_lost() {
    casualty("").ok("Doc treats Al dice 4").round().no("Doc treats Al", "P-8.3");
    let mut fight = casualty("spawn Bob for Blue at 12,10");
    assert_eq!(fight.ok("Doc treats Al dice 5").dead(), "Al");
    assert_eq!((fight.round().no("Al stands", "P-1.6").dead(), fight.is_down("Al")), (String::new(), true));
    assert_eq!(fight.ok("end turn / Bob strikes Al dice 6 6").rolls(), "1d6 1d6-1");
    assert_eq!(fight.ok("end turn / Al stands").left("Al"), 4.0);
    casualty("spawn Kam as kamikaze for Red at 30,10 / kill Kam / place Kam at 9,10").no("Doc treats Kam", "P-8.1");
}

#[test]
fn p_8_5_a_sickbed_has_no_time_limit_and_a_second_roll() {
    let ends = Outcomes::of(|roller| operate(roller, true, None));
    assert_eq!(
        [Patient::Saved, Patient::Lost, Patient::Stable].map(|end| ends.chance(|&it| it == end).to_string()),
        ["39/50", "13/100", "9/100"]
    );
    assert_eq!(casualty(WARD).round().round().round().ok("Doc treats Al dice 4 5").badges("Al"), "saved");
    casualty(WARD).ok("Doc treats Al no sickbed dice 4").round().no("Doc treats Al", "P-8.3");
}

#[test]
fn p_8_6_a_patient_dies_if_he_is_moved_or_his_console_is_taken() {
    let bedded = || {
        let mut fight = casualty(&format!("{WARD} / spawn Ed for Red at 11,11 / spawn Bob for Blue at 20,10"));
        fight.ok("Doc treats Al dice 5");
        fight
    };
    assert_eq!(bedded().round().dead(), "");
    assert_eq!(bedded().ok("Ed lifts Al").round().dead(), "Al");
    assert_eq!(bedded().ok("end turn / Bob takes console Al / end turn").dead(), "Al");
    let mut fight = casualty(&format!("{WARD} / spawn Ed for Red at 10.8,10.5"));
    assert!(fight.ok("Doc treats Al dice 2 2 / kill Ed").round().notes("Doc treats Ed").starts_with("60%"));
    assert!(fight.ok("Doc gives up Al").notes("Doc treats Ed").starts_with("78%"));
}

#[test]
fn p_8_7_civilians_obey_a_medik_unless_a_device_has_them() {
    let mut fight =
        RULES.duel("as medik", "with brain-control-device / spawn Pat as civilian for nobody at 15,10", 12.0);
    assert_eq!(fight.ok("end turn").side("Pat"), "Red");
    assert_eq!(
        (fight.ok("Bob moves to 20,10 / end turn").side("Pat").to_owned(), fight.dead()),
        ("Blue".into(), String::new())
    );
}

fn works(more: &str) -> Fight {
    RULES.battle(&format!("spawn Ted as technik for Red at 10,10 with spray-can / {more}"))
}

#[test]
fn p_9_1_a_technik_makes_a_blok_a_turn() {
    assert_eq!(
        works("").ok("Ted sprays").no("Ted moves by 1,0", "T-10.2").no("Rex sprays", "P-9.1").stat("Blok", "Weight"),
        "5"
    );
    assert_eq!((RULES.cost("technik spray-can"), RULES.faults("technik spray-can death-gun")), (6.0, "T-3.2".into()));
}

#[test]
fn p_9_2_welding_doubles_a_piles_armor() {
    let mut fight = works("spawn Heap as pile at 11,10 / spawn Far as pile at 14,10");
    assert_eq!(
        [fight.no("Ted welds Far", "P-9.2").stat("Heap", "Armor"), fight.ok("Ted welds Heap").stat("Heap", "Armor")],
        ["1d10", "2d10"]
    );
}

#[test]
fn p_9_3_mortar_brings_prefabs_and_rebuilt_walls_to_full_strength() {
    let mut fight = works("spawn Fort as building-3 for Red at 15,10 prefab=on with laser-mk1+turret");
    assert_eq!(fight.no("Fort shoots 15,20", "P-9.3").no("Ted mortars Fort", "P-9.3").stat("Fort", "Armor"), "1d10");
    assert_eq!(fight.ok("spawn Lou as laborer for Red at 10.5,11 / Ted mortars Fort").stat("Fort", "Armor"), "3d10");
    let mut fight = works(
        "terrain wall from 11,5 to 11,15 material building-3 / rubble via 10,10 12,10 / spawn Lou as laborer for Red at 12,10",
    );
    fight.ok("Ted mortars Rubble");
    assert!(
        fight
            .game
            .terrain()
            .values()
            .all(|wall| wall.ground == crate::model::Ground::Wall && wall.material.as_deref() == Some("building-3"))
    );
}

#[test]
fn p_1_6_an_unconscious_driver_neither_drives_nor_keeps_the_seat() {
    let mut fight = ker_pow(RULES, "ground-small", 18, "");
    fight.ok("spawn Doc as medik for Blue at 20,11.2 with medikit / end turn / Doc treats Dan dice 8").round();
    for order in ["Car moves by -3,0", "Car faces Doc", "Car rams Ann"] {
        fight.no(order, "P-1.6");
    }
    fight.round().no("Car moves by -3,0", "T-7.9").ok("Dan stands").may("Car moves by -3,0");
}

#[test]
fn p_7_6_what_a_mechanik_builds_can_have_the_wrecks_gun() {
    let mut fight = RULES.duel("as mechanik with tool", "as ground-small with laser-mk1 / kill Bob", 2.0);
    fight.ok("Ann salvages Bob dice 6 / Ann rebuilds Bob with laser-mk1");
    assert_eq!([fight.items("Jalopy"), fight.items("Bob")], ["laser-mk1", ""]);
}

#[test]
fn p_8_2_a_medik_walks_up_to_a_casualty_who_is_in_reach() {
    let mut fight = RULES.battle("spawn Doc as medik for Red at 10,10 with medikit / spawn Al for Red at 14,10");
    fight.ok("kill Al").no("Doc treats Al", "P-8.2");
    let offers = fight.referee.offers(&fight.game, Some(fight.piece("Doc").id));
    let visit = offers.into_iter().find(|offer| fight.game.say(&offer.label) == "Go and treat Al").unwrap();
    let events = fight
        .referee
        .resolve(&fight.game, &visit.order.into(), &[crate::model::Answer::Faces(vec![8])])
        .unwrap()
        .events;
    fight.game.extend(&events);
    assert_eq!((fight.at("Doc"), fight.badges("Al").as_str()), ([13.05, 10.0, 0.0], "saved"));
}
