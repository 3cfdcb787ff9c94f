//! What a piece may not do out of turn, what it must do, and what an order may not lose.

use super::wrecks::ker_pow;
use super::*;

fn after(car: &str, row: i32) -> Fight {
    let mut fight = ker_pow(RULES, car, row, "");
    fight.ok("end turn");
    fight
}

#[test]
fn t_9_5_a_turn_on_the_spot_belongs_to_the_owners_movement() {
    let tank = format!("as ground-medium with laser-mk1, laser-mk2 / {}", crew("Dan", "Red", "Ann"));
    let mut fight =
        RULES.battle(&format!("spawn Ann for Red at 10,10 {tank} / spawn Bob for Blue at 20,10 with large-shield"));
    fight.may("Ann moves by 0,0 facing 180").no("Bob moves by 0,0 facing 180", "T-9.5").may("Bob moves by 0,0");
    fight
        .ok("Ann shoots Bob with laser-mk1 dice 1")
        .no("Ann moves by 0,0 facing 180", "T-9.5")
        .no("Dan moves by 0,0", "T-9.5");
}

#[test]
fn t_11_9_a_vehicle_that_cannot_steer_is_not_swung_round_by_a_move() {
    let mut fight = RULES
        .battle(&format!("spawn Car as ground-small for Red at 10,10 controls=off / {}", crew("Dan", "Red", "Car")));
    fight.may("Car moves by 4,0").no("Car moves by 4,0 facing 90", "T-11.9").no("Car moves by 0,0 facing 90", "T-11.9");
}

#[test]
fn t_14_2_a_turn_does_not_end_before_a_vehicle_that_cannot_stop_has_run() {
    for (vehicle, row, rule, run) in
        [("ground-small", 4, "T-14.2", 14), ("ground-small", 11, "T-14.2", 14), ("flyer-small", 18, "T-7.9", 20)]
    {
        let mut fight = after(vehicle, row);
        fight.ok("place Ann at 3,3").no("end turn", rule).ok("combat").no("end turn", rule);
        fight.ok(&format!("Car moves by -{run},0")).may("end turn");
    }
}

#[test]
fn t_14_2_such_a_run_ends_at_the_edge_or_in_what_is_ahead() {
    let mut fight = after("ground-small", 4);
    assert!(fight.offers("Car").contains("Run straight into Ann"));
    fight
        .ok("place Ann at 3,3 / place Car at 5,10")
        .no("Car moves by -14,0", "T-1.11")
        .ok("Car moves by -5,0")
        .may("end turn");
    let mut fight = after("flyer-small", 18);
    assert!(fight.ok("Car moves by -20,0 / end turn").story().contains("Car flies off the table"));
}

#[test]
fn t_14_2_row_10_a_vehicle_attacks_its_sworn_enemy_while_it_can() {
    let mut fight = after("ground-small with laser-mk1", 10);
    fight
        .ok("spawn Amy for Red at 10,12")
        .no("Car shoots Amy", "T-14.2")
        .no("end turn", "T-14.2")
        .may("Car shoots Ann");
    fight.ok("place Ann at 40,30").may("Car shoots Amy").may("end turn");
}

#[test]
fn t_14_2_row_9_a_flyer_lands_if_it_can() {
    after("hover-small", 9).no("end turn", "T-14.2").ok("Car lands").may("end turn");
}

#[test]
fn t_10_10_a_wreck_is_built_into_a_vehicle_with_its_gun() {
    let mut fight = RULES.duel("", "as ground-small with laser-mk1 / kill Bob", 2.0);
    assert!(fight.offers("Ann").contains("Build a vehicle from Bob, with its Laser Mk1"));
    fight
        .no("Ann rebuilds Bob with laser-mk2", "T-10.10")
        .ok("Ann rebuilds Bob with laser-mk1")
        .no("Ann moves by 0,1", "T-10.2");
    assert_eq!(
        (fight.items("Jalopy").as_str(), fight.stat("Jalopy", "Speed").as_str(), fight.dead().as_str()),
        ("laser-mk1", "6 in", "")
    );
}

#[test]
fn t_10_10_a_body_is_sewn_into_a_zombie_that_does_not_last() {
    let mut fight = RULES.duel("", "", 1.0);
    fight.no("Ann sews Bob", "T-10.10").ok("kill Bob / Ann sews Bob turns=2").round();
    assert_eq!(
        (fight.side("Zombie"), fight.left("Zombie"), fight.badges("Zombie").as_str()),
        ("Red", 3.0, "until round 3")
    );
    assert_eq!([fight.round().dead(), fight.round().dead()], ["", "Zombie"]);
    fight.no("Ann sews Zombie", "T-10.10");
}

#[test]
fn a_result_that_is_marked_keeps_the_rest_of_its_order() {
    let car = format!("spawn Car as ground-small for Red at 10,20 / {}", crew("Dan", "Red", "Car"));
    let mut fight = RULES.duel("", &format!("/ {car} / spawn Cy for Blue at 20,20"), 1.0);
    assert_eq!(fight.ok("Car rams Cy killing Cy").at("Car"), [18.83, 20.0, 0.0]);
    fight.ok("Ann shoves Bob killing nobody").no("Ann shoots Bob", "T-5.1");
}

#[test]
fn t_14_1_t_16_11_a_breach_or_a_ker_pow_result_can_be_marked_with_no_dice() {
    let mut fight = RULES.duel("", "as building-1", 9.0);
    assert!(fight.refusal("Ann shoots Bob outcome=breach").contains("has no bearing"));
    assert_eq!(fight.ok("Ann shoots Bob killing nobody outcome=breach").piece("Bob").holes().len(), 1);
    assert!(!fight.story().contains("Unharmed"));
    let mut fight = RULES.duel("", &format!("as ground-small / {}", crew("Dan", "Blue", "Bob")), 9.0);
    assert_eq!(fight.ok("Ann shoots Bob killing nobody outcome=smoking").badges("Bob"), "smoking");
}
