use super::*;

#[test]
fn t_3_6_all_ones_sets_a_hand_explosive_off_on_its_user_and_it_is_spent() {
    let mut fight = RULES.duel("with grenade", "", 5.0);
    assert_eq!(
        (fight.ok("Ann throws grenade at Bob dice 1 9").dead(), fight.items("Ann")),
        ("Ann".into(), String::new())
    );
    assert_eq!(RULES.duel("with time-bomb", "", 1.0).ok("Ann sticks Bob dice 1  9 9  9 9").dead(), "Ann Bob");
    assert_eq!(RULES.duel("with missile-mk1+waist-mount", "", 5.0).ok("Ann shoots Bob dice 1").story(), "Miss");
}

#[test]
fn t_3_7_a_declared_explosive_is_only_labelled() {
    let mut fight = RULES.duel("with grenade", "", 5.0);
    let preview = fight.fit("Ann", 0, "label", "gas").card("Ann throws grenade at Bob").preview.unwrap();
    assert_eq!(
        (preview.weapon.as_str(), fight.odds("Ann throws grenade at Bob").as_str()),
        ("Grenade (gas)", "2/3 2/3")
    );
}

/// Ann has stuck a time bomb to Bob in round 1, and it is Blue's turn.
fn bombed(bob: &str, spot: &str) -> Fight {
    let mut fight = RULES.duel("with time-bomb", bob, 1.0);
    fight.ok(&format!("Ann sticks Bob {spot} dice 2 1 / place Ann at 2,30 / end turn"));
    fight
}

#[test]
fn t_3_8_t_1_9_a_time_bomb_travels_and_goes_off_as_its_setters_turn_ends_two_rounds_on() {
    let mut fight = bombed("", "");
    assert!(fight.ok("Bob moves to 15,10").reminders().contains("on Bob goes off in round 3"));
    assert_eq!(fight.round().ok("end turn").turn(), "3 Red Movement");
    assert_eq!(fight.dead(), "");
    assert_eq!((fight.ok("end turn dice 2 2").dead(), fight.blasts()), ("Bob".to_owned(), vec![[15.0, 10.0, 0.0]]));
    RULES.duel("with time-bomb", "", 1.1).no("Ann sticks Bob", "T-7.1");
}

#[test]
fn t_3_8_a_time_bomb_breaches_the_wall_that_it_is_stuck_to() {
    let mut fight = RULES.duel("with time-bomb", "/ terrain wall Gate from 11,5 to 11,15 height 3", 20.0);
    fight.ok("Ann sticks Gate dice 2 / place Ann at 2,30").round().round();
    assert!(fight.ok("end turn dice 9 9 1").story().contains("A chunk of Gate breaks off"));
}

#[test]
fn t_3_9_a_bomb_is_shed_with_the_weapon_or_the_armor_but_not_the_head() {
    let fate = |fight: &mut Fight| (fight.ok("place Bob at 20,10").round().round().dead(), fight.items("Bob"));
    assert_eq!(fate(bombed("", "stick-to=gyro-rifle").ok("Bob puts down gyro-rifle")), (String::new(), String::new()));
    let mut fight = bombed("with body-armor", "");
    assert_eq!(fate(fight.ok("Bob undresses").no("Bob moves by 1,0", "T-10.2")), (String::new(), String::new()));
    assert_eq!(fate(bombed("helmet=off with nothing", "stick-to=head").ok("Bob undresses")).0, "Bob");
    assert!(RULES.duel("with time-bomb", "", 1.0).refusal("Ann sticks Bob stick-to=head").contains("head"));
}

#[test]
fn t_8_1_t_8_2_each_band_loses_a_d10_before_rolling_for_friend_and_foe() {
    let damage = |far: f64| {
        let mut fight = RULES.battle(&format!("spawn Ann for Red at {},20", 20.0 + far));
        fight.ok("blast at 20,20 damage=6d10+1d6+3").rolls()
    };
    assert_eq!(
        [1.0, 1.01, 2.0, 2.01, 4.0, 6.0, 8.0, 10.0].map(damage),
        ["6", "5", "5", "4", "4", "3", "2", "1"].map(|n| format!("{n}d10+1d6+3"))
    );
}

#[test]
fn t_8_3_a_band_with_no_d10_left_takes_nothing_unless_switched() {
    assert_eq!(
        [("1d10+9", 1.01), ("3d10+3", 4.0), ("3d10+9", 4.01)].map(|(blast, far)| RULES.quote(blast, "spaceman", far)),
        ["0/1 0/1", "1/1 4/5", "0/1 0/1"]
    );
    let mut fight = RULES.duel("", "", 3.0);
    assert_eq!(fight.ok("switch blast-remainder on / blast at 8,10 damage=1d10+2d6").rolls(), "2d6");
}

#[test]
fn t_8_4_victims_roll_afresh_nearest_first_and_explosives_go_off_only_if_asked() {
    let mut fight = RULES.duel(
        "with hefty-grenade",
        "with grenade / spawn Cy for Blue at 16.5,10 / spawn Di for Blue at 15.5,10",
        5.0,
    );
    assert_eq!(fight.ok("Ann throws hefty-grenade at Bob dice 6  1 1  5 5  2").rolls(), "1d6 2d10+3 2d10+3 1d10+3");
    assert_eq!((fight.dead(), fight.blasts().len()), ("Di".to_owned(), 1));
    fight.ok("undo / Ann throws hefty-grenade at Bob chain dice 6  1 1  4 4 1  1 1  1  9 1");
    assert_eq!((fight.dead(), fight.blasts().len()), ("Bob".to_owned(), 2));
}

#[test]
fn t_8_5_a_wall_is_tested_first_and_shields_unless_it_is_breached() {
    let mut fight = RULES
        .battle("spawn Ann for Red at 13.5,10 / terrain wall Gate from 12,5 to 12,15 height 3 material building-2");
    assert!(fight.notes("blast at 10,10 damage=3d10").contains("unless Gate holds"));
    assert_eq!(fight.ok("blast at 10,10 damage=3d10 dice 5 5  5 5").rolls(), "2d10 2d10");
    assert!(fight.story().contains("Shielded"));
    assert_eq!(fight.ok("blast at 10,10 damage=3d10 no walls dice 2").rolls(), "1d10");
    assert_eq!(fight.ok("blast at 10,10 damage=3d10 dice 5 6  5 5  9").dead(), "Ann");
}

#[test]
fn t_8_6_knockback_is_damage_less_half_the_armor() {
    let knocked = |armor: u32, die: u32| {
        let mut fight = RULES.duel("with gyro-pistol", &format!("armor={armor}"), 5.0);
        fight.ok(&format!("Ann shoots Bob knockback dice 6 2 {die}"));
        (fight.at("Bob")[0], fight.is_down("Bob"))
    };
    assert_eq!([knocked(5, 4), knocked(6, 3), knocked(6, 2)], [(16.5, true), (15.0, true), (15.0, false)]);
}

#[test]
fn t_8_7_w_t9_a_fall_hurts_both_by_armor_times_stories() {
    let tower = |ann: &str, bob: &str| {
        RULES.battle(&format!("spawn Ann for Red at 10,10,12 {ann} / spawn Bob for Blue at 11,10 {bob}"))
    };
    let mut fight = tower("/ spawn Brick as blok at 10,10,12", "as ground-large");
    assert!(fight.ok("Ann picks up Brick").notes("Ann drops on Bob").contains("Damage 5 times 5 against armor 4d10+4"));
    assert_eq!(
        (fight.ok("Ann drops on Bob dice 2  5 5 5 6").rolls(), fight.dead()),
        ("1d6 4d10+4".to_owned(), String::new())
    );
    assert_eq!(tower("with body-armor", "armor=25").ok("Ann falls on Bob dice 6").dead(), "Ann");
    assert_eq!(tower("", "armor=24").ok("Ann falls on Bob").dead(), "Ann Bob");
    assert_eq!(tower("with magnetic-parachute", "").ok("Ann falls on Bob").dead(), "");
    assert_eq!(
        [1, 2].map(|it| tower("with large-shield", "").ok(&format!("Ann falls at 12,12 stories={it}")).dead()),
        ["", "Ann"]
    );
}

#[test]
fn t_8_7_a_trooper_knocked_off_a_roof_falls() {
    let roof = "terrain building from 14,8 to 16,12 height 5 / spawn Ann for Red at 10,10,5 with gyro-pistol / spawn Bob for Blue at 15,10,5";
    assert_eq!(RULES.battle(roof).ok("Ann shoots Bob knockback dice 6 2 6").dead(), "Bob");
}

#[test]
fn t_8_8_a_shove_is_twice_skill_and_takes_the_attack() {
    let mut fight = RULES.duel("", "", 1.0);
    assert_eq!((fight.ok("Ann shoves Bob dice 6").at("Bob")[0], fight.dead()), (20.5, String::new()));
    fight.no("Ann shoots Bob", "T-5.1");
}

#[test]
fn a_closed_vehicle_shelters_its_crew_and_an_open_one_does_not() {
    let caught = |cabin: &str| {
        RULES
            .duel("", &format!("as ground-small cabin={cabin} / {}", crew("Dan", "Blue", "Bob")), 10.0)
            .card("blast at 20,11 damage=1d10")
            .caught
            .len()
    };
    assert_eq!((caught("open"), caught("sealed")), (2, 1));
}
