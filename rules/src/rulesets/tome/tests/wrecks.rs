use tabletop::Inches;

use super::*;
use crate::model::OddsRequest;

/// Ann's shot at Blue's Car, of armor 5, has come to this row, and it is still Red's turn.
pub(crate) fn ker_pow(rules: Rules, car: &str, row: i32, tail: &str) -> Fight {
    let car = format!("spawn Car for Blue at 20,10 facing 180 armor=5 as {car} / {}", crew("Dan", "Blue", "Car"));
    let mut fight = rules.battle(&format!("spawn Ann for Red at 10,10 / {car} / edit Dan with gyro-pistol"));
    fight.ok(&format!("Ann shoots Car dice 6 3 {} {tail}", (row - 1).max(1)));
    fight
}

/// The same, in Blue's turn.
fn after(car: &str, row: i32) -> Fight {
    let mut fight = ker_pow(RULES, car, row, "");
    fight.ok("end turn");
    fight
}

const ARMED: &str = "ground-small with laser-mk1";

#[test]
fn t_14_1_the_row_is_a_d20_plus_the_margin_and_a_tie_does_nothing() {
    let mut fight = RULES.duel("", &format!("as ground-small armor=5 / {}", crew("Dan", "Blue", "Bob")), 8.0);
    assert_eq!(fight.ok("Ann shoots Bob dice 6 2").rolls(), "1d6 1d6+3");
    assert_eq!(fight.ok("undo / Ann shoots Bob dice 6 6 8").badges("Bob"), "half speed");
    assert_eq!(fight.ok("undo / Ann shoots Bob dice 6 6 1").badges("Dan"), "inspired");
}

#[test]
fn t_14_1_each_result_has_exact_odds() {
    let query = OddsRequest {
        blast: Some("6".parse().unwrap()),
        target: design("ground-small armor=5"),
        ..OddsRequest::default()
    };
    let quote = RULES.referee().quote(&query).unwrap();
    let chances: Vec<String> = quote.details.iter().map(|(_, chance)| chance.to_string()).collect();
    assert_eq!((chances[..18].to_vec(), quote.odds.kill.to_string()), (vec!["1/20".to_owned(); 18], "1/10".to_owned()));
    let airborne = OddsRequest { target: design("flyer-small armor=5"), distance: Inches(1.0), ..query };
    assert_eq!(RULES.referee().quote(&airborne).unwrap().odds.kill.to_string(), "3/20");
}

#[test]
fn t_14_2_t_14_7_an_inspired_driver_has_a_feat_a_turn() {
    let mut fight = after(ARMED, 1);
    fight
        .ok("Car shoots Ann dice 1 / Dan feat effect=second-shot dice 4 4 / Car shoots Ann dice 1")
        .no("Dan feat", "P-3.3");
    fight.no("Car shoots Ann", "T-12.1").round().may("Dan feat").no("Bea feat", "P-3.3");
}

#[test]
fn t_14_2_rows_3_5_and_14_change_skill() {
    assert_eq!(ker_pow(RULES, ARMED, 3, "").skill("Rex shoots Car"), "1d6-2");
    assert_eq!([5, 14].map(|row| after(ARMED, row).skill("Car shoots Ann")), ["1d6-1", "1d6-1d6"]);
    // Penalty dice are no part of all ones: a 1 misses whatever they show.
    assert!(after(ARMED, 14).odds("Car shoots Ann").starts_with("5/18"));
}

#[test]
fn t_14_2_rows_4_and_6_last_the_owners_next_turn() {
    let mut fight = after("ground-small", 4);
    fight
        .ok("place Ann at 3,3")
        .no("Car moves to 10,10", "T-14.2")
        .no("Car moves to 20,24", "T-14.2")
        .may("Car moves to 6,10");
    assert!(fight.offers("Car").contains("Run straight on"));
    fight.ok("Car moves to 6,10").round().may("Car moves to 6,12");
    let mut fight = after(ARMED, 6);
    assert!(fight.no("Car moves by 1,0", "T-14.2").no("Car shoots Ann", "T-14.2").reminders().contains("Car is lost"));
    assert_eq!(fight.round().may("Car shoots Ann").badges("Car"), "");
}

#[test]
fn t_14_2_t_14_5_rows_7_and_8_take_a_weapon_and_an_explosive_one_goes_off_on_a_one() {
    let car = "ground-small with laser-mk1, missile-mk2";
    assert_eq!(
        [ker_pow(RULES, car, 7, "").items("Car"), ker_pow(RULES, car, 8, "2").items("Car")],
        ["missile-mk2", "laser-mk1"]
    );
    assert_eq!(
        [1, 2].map(|die| ker_pow(RULES, car, 7, &format!("{die} answer missile-mk2")).blasts().len().min(1)),
        [1, 0]
    );
}

#[test]
fn t_14_2_row_9_is_a_drive_to_a_tree_and_a_turn_outside() {
    let mut fight = after(ARMED, 9);
    assert_eq!(fight.no("Car shoots Ann", "T-14.2").no("Car moves by 0,5", "T-14.2").left("Car"), 0.0);
    fight
        .ok("terrain cover Oak from 19,17 to 21,19 height 4")
        .may("Car moves by 0,5")
        .no("Car moves by 0,-5", "T-14.2");
    assert_eq!(fight.left("Car"), 6.0);
    assert_eq!(fight.round().no("Car moves by 1,0", "T-14.2").round().left("Car"), 13.0);
}

#[test]
fn t_14_2_rows_10_to_13_last() {
    assert!(after(ARMED, 10).ok("Car shoots Ann dice 1").round().reminders().contains("Car must go after Ann"));
    let mut fight = after("ground-small", 11);
    assert!(
        fight
            .no("Car moves to 20,20", "T-14.2")
            .no("Car moves via 20,17 to 27,17", "T-14.2")
            .may("Car moves to 20,24")
            .reminders()
            .contains("the opponent picks")
    );
    assert!(fight.ok("Car moves to 20,24").round().reminders().contains("its owner picks"));
    assert_eq!(after("ground-small", 12).round().left("Car"), 7.0);
    assert_eq!(
        after("ground-small", 13).no("Car moves to 15,10", "T-14.2").may("Car moves to 25,10 facing 180").left("Car"),
        7.0
    );
}

#[test]
fn t_14_2_rows_15_to_18() {
    for row in [15, 16] {
        after(ARMED, row).no("Car moves by 1,0", "T-14.2").may("Car shoots Ann");
    }
    assert_eq!(after("ground-small with laser-mk1, bow", 17).items("Car"), "");
    assert_eq!(after(ARMED, 18).dead(), "Dan");
}

fn bus(cabin: &str, row: i32, tail: &str) -> Fight {
    let bus = format!(
        "spawn Car for Blue at 20,10 armor=5 cabin={cabin} as ground-medium / {}",
        crew("Dan, Pat", "Blue", "Car")
    );
    let mut fight = RULES.battle(&format!("spawn Ann for Red at 10,10 / {bus}"));
    fight.ok(&format!("Ann shoots Car dice 6 3 {} {tail}", row - 1));
    fight
}

#[test]
fn t_14_2_row_19_overturns_it_or_dives_a_flyer_into_the_ground() {
    let mut fight = bus("open", 19, "answer 20,11");
    assert_eq!((fight.dead(), fight.at("Pat"), fight.is_down("Pat")), ("Dan".to_owned(), [20.0, 22.0, 0.0], true));
    fight.ok("end turn").no("Car moves by 1,0", "T-14.2");
    assert_eq!(bus("sealed", 19, "").dead(), "Dan Pat");
    let fight = ker_pow(RULES, "flyer-small", 19, "");
    assert_eq!((fight.dead(), fight.blasts()), ("Car Dan".to_owned(), vec![[20.0, 10.0, 0.0]]));
}

#[test]
fn t_14_3_t_9_6_an_explosion_is_a_blast_of_its_armor_that_the_crew_may_survive() {
    let setup =
        format!("as ground-medium armor=2d10 / {} / spawn Cy for Blue at 20,12", crew("Dan, Pat", "Blue", "Bob"));
    let mut fight = RULES.duel("", &setup, 10.0);
    assert_eq!(fight.ok("Ann shoots Bob dice 6 6 1 2 20  2 3  3 3  9").rolls(), "1d6 1d6+3 2d10 1d20+6 2d10 2d10 1d10");
    assert_eq!((fight.dead(), fight.is_down("Dan"), fight.piece("Dan").aboard), ("Bob Pat Cy".to_owned(), true, None));
    assert!(fight.story().contains("Pull Bob apart"));
    // An armor of 5 does not kill the pilot, but the fall does, unless he has a parachute.
    let mut fight = ker_pow(RULES, "flyer-small", 20, "");
    assert_eq!(fight.dead(), "Car Dan");
    assert_eq!(fight.ok("undo / edit Dan with magnetic-parachute / Ann shoots Car dice 6 3 19").dead(), "Car");
}

#[test]
fn t_14_4_rows_do_not_stack_and_some_follow_the_driver() {
    let mut fight = ker_pow(RULES, "ground-small", 12, "");
    assert_eq!(fight.round().ok("Ann shoots Car dice 6 3 11").left("Car"), 7.0);
    assert_eq!(after("ground-small", 5).ok("Dan disembarks").skill("Dan shoots Ann"), "1d6-1");
    assert_eq!(after("ground-small", 7).badges("Car"), "");
}

#[test]
fn t_14_6_a_crippled_flyer_lands_in_its_next_turn_or_crashes() {
    for row in [13, 15, 16] {
        assert!(after("flyer-small", row).reminders().contains("must land"));
    }
    assert!(after("flyer-small", 15).ok("end turn answer yes").badges("Car").contains("landed"));
    assert!(after("flyer-small", 15).ok("end turn answer no").dead().starts_with("Car"));
    assert_eq!(after("flyer-small", 16).ok("Car lands / end turn").dead(), "");
    assert_eq!(after("hover-small", 13).badges("Car"), "stuck in reverse");
}

#[test]
fn t_14_6_righting_takes_a_turn_of_enough_troopers() {
    let mut fight = RULES.battle("spawn Car as ground-small for Red at 10,10 / spawn Ann for Red at 10,11 / down Car");
    fight
        .no("Ann rights Car", "T-14.6")
        .ok("spawn Al for Red at 10,9 / Ann rights Car")
        .no("Al moves by 1,0", "T-10.2");
    assert!(!fight.is_down("Car"));
}
