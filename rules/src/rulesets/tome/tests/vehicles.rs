use super::*;

/// Red's Car at 10,10, facing right with Dan at the wheel, and Blue's Bob 10 in ahead of its centre.
pub(super) fn driving(car: &str, more: &str) -> Fight {
    RULES.battle(&format!(
        "spawn Car for Red at 10,10 as {car} / {} / spawn Bob for Blue at 20,10 / {more}",
        crew("Dan", "Red", "Car")
    ))
}

/// A Small vehicle of 2 by 1 in.
pub(super) const SMALL: &str = "ground-small length=6 width=3";

#[test]
fn t_3_10_a_lance_needs_a_straight_charge_and_deals_collision_damage() {
    let knight = || driving(SMALL, "edit Dan with lance");
    knight().ok("place Car at 18,10").no("Dan charges Bob", "T-3.10");
    knight()
        .ok("Car moves via 15,13 to 18,10")
        .may("Dan charges Bob")
        .ok("undo / Car moves via 18,13 to 18,10")
        .no("Dan charges Bob", "T-3.10");
    let mut fight = knight();
    assert_eq!(fight.ok("Car moves to 18,10 / Dan charges Bob dice 3  3 3").rolls(), "1d6 2d10+9");
    assert_eq!(
        (fight.dead(), fight.items("Dan"), fight.turn()),
        ("Bob".into(), "lance".into(), "1 Red Movement".into())
    );
    assert!(RULES.quote("spaceman lance", "spaceman", 1.0).starts_with("0/1 0/1 T-3.10"));
}

#[test]
fn t_3_11_a_lance_breaks_over_its_most_and_may_unseat() {
    let mut fight = driving(SMALL, "edit Dan with lance");
    fight.ok("Car moves to 18,10 / Dan charges Bob dice 3  3 4 answer yes");
    assert_eq!(
        (fight.dead(), fight.items("Dan"), fight.is_down("Dan"), fight.piece("Dan").aboard),
        ("Bob".into(), String::new(), true, None)
    );
}

#[test]
fn t_7_9_with_its_driver_dead_only_gunners_fire_until_another_takes_the_seat() {
    let mut fight = driving("ground-medium with laser-mk1, laser-mk2", &crew("Gus", "Red", "Car"));
    fight
        .fit("Car", 1, "gunner", "on")
        .ok("kill Dan")
        .no("Car moves by 1,0", "T-7.9")
        .no("Car shoots Bob with laser-mk1", "T-7.9");
    fight.may("Car shoots Bob with laser-mk2").ok("Gus takes seat").may("Car moves by 1,0");
    let mut fight = driving(SMALL, "place Bob at 12,10");
    assert_eq!(fight.ok("kill Dan / end turn / Bob embarks Car").side("Car"), "Blue");
    driving("flyer-small", "").ok("kill Dan").no("Car moves to 10,30", "T-7.9").may("Car moves to 30,10");
}

#[test]
fn t_12_1_each_weapon_fires_once_with_its_gunners_skill_and_only_missiles_blast() {
    let mut fight = driving(
        "ground-medium with laser-mk1, laser-mk1, missile-mk1",
        &format!("{} / edit Gus skill=1d10", crew("Gus", "Red", "Car")),
    );
    fight
        .fit("Car", 2, "gunner", "on")
        .ok("Car moves by 1,0 / Car shoots Bob with laser-mk1 dice 1 / Car shoots Bob with laser-mk1 dice 2 1");
    assert!(fight.blasts().is_empty());
    fight.no("Car shoots Bob with laser-mk1", "T-12.1");
    assert_eq!(fight.ok("Car shoots Bob with missile-mk1 dice 1").rolls(), "1d10");
    assert_eq!(fight.ok("undo / Car shoots Bob with missile-mk1 dice 2").blasts(), [[20.0, 10.0, 0.0]]);
}

#[test]
fn t_12_2_missiles_run_out_only_by_a_switch() {
    let left = |switch: &str| {
        driving("ground-small with missile-mk1", &format!("switch single-shot-ordnance {switch}"))
            .ok("Car shoots Bob dice 1")
            .items("Car")
    };
    assert_eq!([left("off"), left("on")], ["missile-mk1", ""]);
}

#[test]
fn t_12_4_a_fixed_weapon_has_an_arc_of_45_degrees_and_a_turret_none() {
    let mut fight = driving(
        "ground-small with laser-mk1",
        "place Bob at 20,14.14 / spawn Bus as ground-large for Blue at 20,16 facing 90",
    );
    fight.may("Car shoots Bob").may("Car shoots Bus").ok("place Bob at 20,14.2").no("Car shoots Bob", "T-12.4");
    fight.fit("Car", 0, "facing", "45").may("Car shoots Bob");
    driving("ground-small with laser-mk1+turret", "place Bob at 2,10").may("Car shoots Bob");
}

#[test]
fn t_12_6_a_bomb_falls_from_the_path_in_the_movement_phase() {
    let mut fight = driving("flyer-small with bomb-mk1", "");
    fight.no("Car bombs 20,10", "T-12.6").ok("Car moves to 26,10");
    assert_eq!(fight.skill("Car bombs Bob"), "1d6");
    assert!(fight.refusal("Car bombs Bob cover").contains("no bearing"));
    assert_eq!(fight.ok("Car bombs 20,11 dice 3").story(), "Dud");
    assert_eq!(fight.ok("undo / Car bombs 20,11 dice 4  5 5").blasts(), [[20.0, 10.0, 0.0]]);
    assert_eq!((fight.dead(), fight.turn()), ("Bob".to_owned(), "1 Red Movement".to_owned()));
    fight.ok("undo / combat").no("Car bombs Bob", "T-9.5");
}

#[test]
fn t_13_1_a_vehicle_goes_its_speed_and_turns_freely() {
    driving("ground-small", "").no("Car moves via 10,17 to 2.9,17", "T-13.1").ok("Car moves via 10,17 to 3,17");
}

#[test]
fn t_13_2_a_low_obstacle_halves_the_move_and_a_taller_one_is_a_collision() {
    let wall = |height: f64| driving("ground-small", &format!("terrain wall from 13,5 to 13,15 height {height}"));
    assert_eq!(wall(1.0).ok("Car moves to 16,10").left("Car"), 1.0);
    wall(1.1).no("Car moves to 16,10", "T-13.2");
}

#[test]
fn t_13_3_slopes_are_two_inches_and_water_halves() {
    assert_eq!(
        ["slope=uphill", "slope=downhill", "water"]
            .map(|it| driving("ground-small", "").ok(&format!("Car moves by 0,2 {it}")).left("Car")),
        [10.0, 14.0, 5.0]
    );
}

#[test]
fn t_13_4_a_flyer_passes_over_everything_six_inches_up_and_is_harder_to_hit() {
    let mut fight = driving(
        "hover-small length=6 width=3",
        "terrain wall from 13,5 to 13,15 height 3 / terrain water from 14,5 to 16,15",
    );
    fight.ok("Car moves to 29,10 / end turn");
    assert_eq!((fight.range("Bob shoots Car"), fight.skill("Bob shoots Car")), (10.0, "1d6-1".to_owned()));
    fight.ok("end turn / Car lands / end turn");
    assert_eq!((fight.range("Bob shoots Car"), fight.skill("Bob shoots Car")), (8.0, "1d6".to_owned()));
}

#[test]
fn t_13_5_a_plane_needs_its_runway_and_taxis_four_inches() {
    let parked = |unit: &str, wall: u32| {
        driving(&format!("{unit} landed=on"), &format!("terrain wall from {wall},5 to {wall},15 height 3"))
    };
    assert_eq!(parked("flyer-small", 21).no("Car takes off", "T-13.5").left("Car"), 4.0);
    assert_eq!(parked("flyer-small", 23).ok("Car takes off").badges("Car"), "");
    assert_eq!(parked("flyer-large", 47).ok("Car takes off").left("Car"), 36.0);
    parked("flyer-small", 40).ok("Car moves by 1,0").no("Car takes off", "T-13.5");
    parked("hover-large", 15).may("Car takes off");
    assert_eq!(
        driving("flyer-medium", "").no("Car lands strip=23", "T-13.5").ok("Car lands strip=24").badges("Car"),
        "landed"
    );
}

#[test]
fn t_13_6_a_tripwire_halves_a_landing_and_a_large_flyer_breaks_it() {
    let base = "spawn Fort as building-1 for Red at 10,20 with tripwire";
    assert_eq!(
        driving("flyer-medium", base).no("Car lands strip=11", "T-13.5").ok("Car lands strip=12").items("Fort"),
        "tripwire"
    );
    assert_eq!(driving("flyer-large", base).ok("Car lands strip=18").items("Fort"), "");
    driving("flyer-medium landed=on", base).no("Car takes off strip=12", "T-13.5");
}

fn passengers(count: u32) -> String {
    crew(&(1..=count).map(|n| format!("P{n}")).collect::<Vec<_>>().join(", "), "Red", "Car")
}

#[test]
fn t_13_7_every_five_passengers_cost_three_inches() {
    assert_eq!([4, 5, 10].map(|count| driving("ground-medium", &passengers(count)).left("Car")), [12.0, 9.0, 6.0]);
    let stowaway = "spawn Ann for Red at 10,11";
    driving("ground-medium", &format!("{} / {stowaway}", passengers(10))).no("Ann embarks Car", "T-13.7");
    driving("ground-small", stowaway).no("Ann embarks Car", "T-13.7");
    driving("flyer-large landed=on with laser-mk1", &passengers(10)).no("Car takes off", "T-13.7");
    assert_eq!(
        RULES.army_faults("{name='Car', unit='ground-small'}, {name='A', unit='spaceman', count=2, aboard='Car'}", ""),
        "T-13.7"
    );
}

#[test]
fn t_13_8_passengers_who_do_not_fit_are_removed() {
    let left = |answer: &str| {
        driving("ground-medium", &passengers(3)).ok(&format!("challenge Car answer {answer}")).game.pieces().count()
    };
    assert_eq!(left("yes") - left("no"), 3);
}

#[test]
fn t_13_9_a_vehicle_stays_put_in_the_turn_that_it_unloads() {
    let mut fight = driving("ground-medium length=12 width=6", &passengers(2));
    fight.ok("P1 disembarks").no("Car moves by 1,0", "T-13.9");
    assert_eq!((fight.left("P1"), fight.range("P1 strikes Car")), (4.0, 0.7));
    assert_eq!(fight.ok("P2 moves to 10,14").left("P2"), 1.0);
    driving("ground-medium", &passengers(1))
        .ok("Car moves by 1,0")
        .no("P1 disembarks", "T-13.9")
        .no("P1 moves by 0,2", "T-13.9");
}

#[test]
fn t_13_10_passengers_shoot_through_windows_and_strike_only_from_an_open_top() {
    let bus = |cabin: &str| {
        driving(
            &format!("ground-medium length=12 cabin={cabin}"),
            &format!("{} / edit P1 with gyro-rifle / place Bob at 13,10", passengers(1)),
        )
    };
    assert_eq!(bus("open").may("P1 strikes Bob with fist").skill("P1 strikes Bob with fist"), "1d6-1");
    assert_eq!(
        bus("windows").no("P1 strikes Bob with fist", "T-13.10").may("P1 shoots Bob").skill("P1 shoots Bob"),
        "1d6-1"
    );
    bus("sealed").no("P1 shoots Bob", "T-13.10");
}

#[test]
fn t_15_1_a_collision_needs_confirming_and_a_run_of_four_inches() {
    driving(SMALL, "").no("Car moves to 23,10", "T-15.1");
    let mut fight = driving(SMALL, "place Bob at 14.9,10");
    assert_eq!(fight.ok("Car rams Bob").rolls(), "");
    fight.no("Car moves by 0,1", "T-15.1");
    assert_eq!(
        driving(SMALL, "").ok("Car moves to 16,10 / Car moves to 18.5,10 / Car rams Bob dice 2 2").dead(),
        "Bob"
    );
}

#[test]
fn t_15_2_a_flyer_that_crashes_explodes_unless_it_merely_taxied() {
    let mut fight = driving("flyer-small", "");
    assert!(fight.ok("Car rams Bob dice 9").dead().starts_with("Car"));
    assert_eq!((fight.rolls().split(' ').next(), fight.blasts().len()), (Some("1d10+7"), 1));
    assert_eq!(driving("flyer-small landed=on", "place Bob at 14,10").ok("Car rams Bob").dead(), "");
}

#[test]
fn t_15_3_w_t13_a_fixed_object_adds_its_armor_or_3d10() {
    let mut fight = driving(
        SMALL,
        "terrain hill Alp from 10,16 to 14,20 height 9 / terrain wall Gate from 4,5 to 4,15 height 3 material building-2",
    );
    assert_eq!(fight.ok("Car rams Alp dice 1 1 1 1 2  9 9").rolls(), "5d10+4 2d10+4");
    fight.no("Car moves by 0,-1", "T-15.1");
    assert_eq!(fight.ok("undo / Car rams Gate dice 1 1 1 2  9 9  1 1 1 2  9 9").rolls(), "4d10+4 2d10 4d10+4 2d10+4");
}

#[test]
fn t_15_4_a_vehicle_runs_a_trooper_down_untested_and_drives_on() {
    let mut fight = driving(SMALL, "edit Bob with body-armor");
    assert_eq!(fight.ok("Car rams Bob dice 2 2 1").rolls(), "2d10+9 1d6+5");
    assert_eq!((fight.dead(), fight.left("Car")), ("Bob".to_owned(), 5.0));
}

fn junction(heading: f64) -> Fight {
    driving(SMALL, &format!("remove Bob / spawn Bus as ground-large for Blue at 22,10 facing {heading}"))
}

#[test]
fn t_15_5_t_15_6_w_t14_the_angle_decides_what_each_vehicle_tests_against() {
    let dice = |notes: String| {
        let lines = notes.lines().filter_map(|line| line.split(';').next());
        lines.map(|line| line.replace(" tests against", "")).collect::<Vec<_>>().join(", ")
    };
    let tests = |heading| dice(junction(heading).notes("Car rams Bus"));
    let (head_on, side_on, behind) = ("Bus 6d10+8, Car 6d10+8", "Bus 2d10+4, Car 4d10+4", "Bus 2d10+4, Car 2d10+4");
    assert_eq!([180.0, 90.0, 0.0].map(tests), [head_on, side_on, behind]);
    let after_a_straight_run = |heading| {
        let mut fight = junction(heading);
        dice(fight.ok("Car moves to 18.5,10 anyway").notes("Car rams Bus"))
    };
    assert_eq!([135.0, 134.9, 45.1, 45.0].map(after_a_straight_run), [head_on, side_on, side_on, behind]);
    assert_eq!(
        junction(90.0).ok("Car rams Bus dice 1 2  9 9 9 9  1 1 1 2  9 9").rolls(),
        "2d10+4 4d10+4 4d10+4 2d10+4"
    );
}

#[test]
fn t_15_7_a_head_on_failure_destroys_with_no_blast_and_any_other_rolls_ker_pow() {
    let mut fight = junction(180.0);
    fight.ok("Car rams Bus dice 1 1 1 1 1 2  9 9 9 9  9 9 9 9 9 9  1 1");
    assert_eq!((fight.dead(), fight.blasts().len(), fight.piece("Dan").aboard), ("Car Dan".to_owned(), 0, None));
    assert!(junction(180.0).ok("Car rams Bus dice 1 1 1 1 1 2  9 9 9 9  9 9 9 9 9 9  1 1  1 1 1 1 1 1").is_down("Dan"));
    assert_eq!(junction(90.0).ok("Car rams Bus dice 1 2  9 9 9 9  1 1 1 2  2 2  2").badges("Car"), "smoking");
}
