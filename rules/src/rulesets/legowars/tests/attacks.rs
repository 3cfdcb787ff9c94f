use super::*;
use crate::model::{Event, Role};

/// A large vehicle with `weapon`, and Blue's five SpaceMen in a row from 10,0, 1.5 in apart. Man 1 has the CB.
fn barrage(weapon: &str) -> Bench {
    let squad =
        "spawn Man as spaceman for Blue count=5 squad=A at 10,0\nedit Man 1 with cb\nspawn Stranger for Blue at 10,-1";
    firing(&format!(
        "{}spawn Ann with death-gun at 0,5\n{squad}",
        vehicle("Car", "large-vehicle", "Red", &format!("with {weapon} at 0,0"))
    ))
}

fn squad_left(bench: &Bench) -> [i32; 5] {
    [1, 2, 3, 4, 5].map(|man| bench.left(&format!("Man {man}")))
}

#[test]
fn l_1_1_a_d6_that_equals_the_number_needed_succeeds() {
    let mut bench = duel("gyro-pistol", 5.0, "nothing");
    assert_eq!(
        [bench.run("Ann shoots Bob dice 3").left("Bob"), bench.run("undo\nAnn shoots Bob dice 4").left("Bob")],
        [5, 3]
    );
}

#[test]
fn l_1_3_l_1_4_range_runs_in_three_dimensions_from_a_point_to_the_nearest_point_of_a_box() {
    let mut bench = firing("spawn Ann at 0,0,5.4\nspawn Bob for Blue at 0,4,2.4\nspawn Fort as base for Blue at 8,0");
    bench
        .enlist(0, &driven("large-vehicle", r#"items = [{ item = "laser-mk1", ahead = 6 }]"#))
        .run("place Car at -10,0");
    let range = |line| bench.card(line).preview.unwrap().distance.value.rounded().0;
    assert_eq!(["Ann shoots Bob", "Ann shoots Fort", "Car shoots Fort"].map(range), [5.0, 5.0, 12.0]);
}

#[test]
fn l_3_4_close_weapons_attack_like_any_other_and_nobody_fights_unarmed() {
    let mut bench = duel("zap-lance", 3.0, "stun-axe");
    assert_eq!(bench.to_hit("Ann strikes Bob"), "1/3");
    assert_eq!((bench.run("Ann strikes Bob dice 5").left("Bob"), bench.left("Ann")), (1, 5));
    assert_eq!(duel("nothing", 0.5, "nothing").breaks("Ann strikes Bob"), ["L-3.4"]);
}

#[test]
fn figures_on_tagged_bases_reach_each_other_with_a_sword() {
    let mut bench = duel("electro-sword", 1.6, "nothing");
    assert_eq!(bench.breaks("Ann strikes Bob"), ["L-6.2"]);
    let based = ["Ann", "Bob"].map(|name| Event::Based { piece: bench.piece(name).id, based: true });
    bench.game.extend(&based);
    assert!(bench.allows("Ann strikes Bob"));
}

#[test]
fn l_3_5_a_thrown_pike_lies_at_the_target_until_it_is_fetched() {
    assert!(
        !duel("vibro-pike", 1.0, "nothing").run("Ann strikes Bob dice 1").piece_info("Ann").stats[2]
            .1
            .contains("thrown")
    );
    let mut bench = duel("vibro-pike", 4.0, "nothing");
    bench.run("Ann throws at Bob\nend phase\npass\nAnn moves to 2.9,0");
    assert!(bench.breaks("Ann strikes Bob").contains(&"L-3.5".to_owned()));
    assert!(!bench.run("Ann moves via 3,0 to 2,0").breaks("Ann strikes Bob").contains(&"L-3.5".to_owned()));
}

#[test]
fn l_3_6_a_death_gun_spills_only_onto_squadmates_within_four_inches() {
    let mut bench = barrage("nothing");
    assert_eq!(squad_left(bench.run("Ann shoots Man 1 dice 4")), [0, 4, 3, 5, 5]);
    assert_eq!(squad_left(bench.run("undo\nswitch death-gun-burst none\nAnn shoots Man 1 dice 4")), [0, 5, 5, 5, 5]);
    bench.run("undo\nswitch death-gun-burst area\nAnn shoots Man 1 dice 4");
    assert_eq!((squad_left(&bench), bench.left("Stranger")), ([0, 0, 0, 5, 5], 0));
}

#[test]
fn l_6_1_a_unit_picks_one_target_and_uses_each_gun_or_one_hand_weapon_once() {
    let mut bench = barrage("laser-mk1, laser-mk1");
    bench.run("Car shoots Man 1 dice 1");
    assert_eq!(
        (bench.breaks("Car shoots Stranger"), bench.allows("Car shoots Man 2")),
        (vec!["L-6.1".to_owned()], true)
    );
    assert_eq!(bench.run("Car shoots Man 2 dice 1").breaks("Car shoots Man 2"), ["L-6.1"]);
    let mut bench = duel("gyro-pistol, force-pistol", 3.0, "nothing");
    assert_eq!(
        bench.run("Ann shoots Bob with gyro-pistol dice 1").breaks("Ann shoots Bob with force-pistol"),
        ["L-6.1"]
    );
    assert!(bench.run("switch trooper-attacks each-weapon").allows("Ann shoots Bob with force-pistol"));
}

#[test]
fn l_6_2_both_range_bands_are_inclusive_and_drawn() {
    let chance = |distance| duel("gyro-pistol", distance, "nothing").to_hit("Ann shoots Bob");
    assert_eq!([6.0, 6.01, 12.0].map(chance), ["1/2", "1/3", "1/3"]);
    let bench = duel("gyro-pistol", 12.01, "nothing");
    assert_eq!(bench.breaks("Ann shoots Bob"), ["L-6.2"]);
    assert_eq!(
        bench.piece_info("Ann").guides.iter().map(|guide| guide.role).collect::<Vec<_>>(),
        [Role::Range, Role::ShortRange]
    );
}

#[test]
fn l_6_3_a_target_must_be_seen_and_cover_changes_nothing() {
    let mut bench = duel("gyro-pistol", 5.0, "nothing");
    assert_eq!(
        (bench.to_hit("Ann shoots Bob cover"), bench.breaks("Ann shoots Bob blocked")),
        ("1/2".into(), vec!["L-6.3".to_owned()])
    );
    assert!(
        !bench.run("terrain wall from 3,-5 to 3,5").allows("Ann shoots Bob") && bench.allows("Ann shoots Bob clear")
    );
}

#[test]
fn l_6_4_a_stabilizer_lowers_the_number_needed_and_a_flyer_raises_it() {
    let chance = |weapon, target, distance| quote("spaceman", weapon, target, &[], distance).odds.hit.to_string();
    let steady = "gyro-pistol+centrifugal-stabilizer";
    assert_eq!([chance(steady, "spaceman", 5.0), chance(steady, "spaceman", 9.0)], ["5/6", "1/2"]);
    assert_eq!([chance("gyro-pistol", "flyer", 5.0), chance(steady, "flyer", 9.0)], ["1/3", "1/3"]);
}

#[test]
fn l_6_5_needing_one_always_hits() {
    let mut bench = barrage("missile-mk1");
    assert_eq!((bench.to_hit("Car shoots Man 1"), bench.run("Car shoots Man 1").left("Man 1")), ("1/1".into(), 0));
}

#[test]
fn l_6_6_needing_seven_is_legal_and_cannot_hit_unless_a_switch_says_so() {
    let mut bench = duel("vibro-pike", 4.0, "nothing");
    let card = bench.card("Ann throws at Bob");
    assert!(card.objections.is_empty() && bench.game.say(&card.notes[0].text).contains("cannot hit"));
    let chances = ["impossible", "six-hits", "six-then-roll"]
        .map(|way| bench.run(&format!("switch over-six {way}")).to_hit("Ann throws at Bob"));
    assert_eq!(chances, ["0/1", "1/6", "1/12"]);
}

#[test]
fn l_6_7_w_6_point_blank_hits_with_no_roll_but_not_with_a_sword_on_a_trooper() {
    let mut bench = duel("gyro-pistol", 1.0, "nothing");
    bench.run("terrain wall from -5,0.5 to 5,0.5");
    assert_eq!((bench.card("Ann shoots Wall").roll, bench.run("Ann shoots Wall").story()), (None, "Hit".into()));
    assert_eq!(
        [bench.to_hit("Ann shoots Bob"), bench.run("switch point-blank-in 0").to_hit("Ann shoots Bob")],
        ["1/1", "1/2"]
    );
    let chance = |target, distance| quote("spaceman", "power-axe", target, &[], distance).odds.hit.to_string();
    assert_eq!([chance("spaceman", 1.0), chance("small-vehicle", 1.0)], ["1/2", "1/1"]);
    assert_eq!(quote("spaceman", "gyro-pistol", "spaceman", &[], 1.01).odds.hit.to_string(), "1/2");
}

#[test]
fn l_6_8_a_missile_fires_once_and_a_gun_every_turn() {
    let mut bench = barrage("missile-mk2, ballistic-mk1");
    bench.run("Car shoots Man 1 with missile-mk2 dice 1\nCar shoots Man 1 dice 1\nend phase\nend phase\npass");
    assert_eq!(bench.breaks("Car shoots Man 1 with missile-mk2"), ["L-6.8"]);
    assert!(bench.allows("Car shoots Man 1 with ballistic-mk1"));
}

#[test]
fn l_6_9_a_trooper_shoots_backwards_and_harms_a_vehicle() {
    let mut bench = firing(&format!(
        "spawn Ann with gyro-pistol at 10,0 facing 0\n{}",
        vehicle("Car", "small-vehicle", "Blue", "at 5,0")
    ));
    assert_eq!(bench.run("Ann shoots Car dice 4").left("Car"), 23);
}

#[test]
fn l_6_10_quoted_odds_kill_only_if_one_hit_takes_every_point() {
    let odds = |attacker, weapon, target, gear, distance| {
        let quote = quote(attacker, weapon, target, gear, distance);
        format!("{} {} {}", quote.objections.is_empty(), quote.odds.hit, quote.odds.kill)
    };
    assert_eq!(odds("spaceman", "force-pistol", "spaceman", &[], 4.0), "true 1/2 1/2");
    assert_eq!(odds("spaceman", "force-pistol", "android", &[], 4.0), "true 1/2 0/1");
    assert_eq!(odds("spaceman", "death-gun", "spaceman", &["shield", "body-armor"], 20.0), "true 1/3 1/3");
    assert_eq!(odds("spaceman", "death-gun", "android", &["shield", "body-armor"], 20.0), "true 1/3 0/1");
    assert_eq!(odds("spaceman", "death-gun", "spaceman", &[], 24.5), "false 0/1 0/1");
    assert_eq!(odds("emplacement", "laser-mk2", "emplacement", &[], 30.0), "true 1/2 1/2");
    assert_eq!(odds("flyer", "bomb-mk2", "spaceman", &[], 0.0), "true 1/3 1/3");
    assert_eq!(odds("spaceman", "laser-mk1", "spaceman", &[], 5.0), "false 0/1 0/1");
}

#[test]
fn l_7_1_damage_stays_and_does_not_impair_until_it_kills() {
    let mut bench = duel("gyro-pistol", 5.0, "gyro-pistol");
    assert!(bench.run("Ann shoots Bob dice 6").wears("Bob", "3 HP"));
    assert_eq!((bench.to_hit("Bob shoots Ann"), bench.speed("Bob")), ("1/2".into(), 5.0));
    bench.run("points Bob left=2\nAnn shoots Bob anyway dice 6");
    assert_eq!(bench.breaks("Bob shoots Ann")[0], "L-7.1");
    assert_eq!(bench.run("revive Bob").left("Bob"), 5);
}

#[test]
fn l_7_2_a_shield_and_armour_add_up_and_never_heal() {
    let left = |weapon, gear| duel(weapon, 3.0, gear).run("Ann shoots Bob dice 6").left("Bob");
    assert_eq!(["shield", "body-armor", "shield, body-armor"].map(|gear| left("force-pistol", gear)), [1, 2, 3]);
    assert_eq!(left("gyro-pistol", "shield, body-armor"), 5);
}

#[test]
fn l_7_3_a_blast_reaches_squadmates_at_any_distance_and_a_laser_does_not() {
    assert_eq!(squad_left(barrage("laser-mk3").run("Car shoots Man 1 dice 6")), [0, 5, 5, 5, 5]);
    let mut bench = barrage("ballistic-mk1");
    bench.run("edit Man 1 with shield\nplace Man 5 at 40,30\nCar shoots Man 1 dice 6");
    assert_eq!((squad_left(&bench), bench.left("Stranger")), ([0, 4, 4, 4, 4], 5));
}

#[test]
fn l_7_4_w_9_the_defender_places_all_of_the_surplus() {
    let mut bench = barrage("missile-mk5");
    assert_eq!(squad_left(bench.run("Car shoots Man 1 dice 5 answer heap")), [0, 0, 0, 5, 5]);
    let by_hand = "Car shoots Man 1 dice 5 answer by-hand";
    assert!(bench.run("undo").refusal(&format!("{by_hand} answer 6")).contains("from 0 to 5"));
    assert!(bench.refusal(&format!("{by_hand} answer 0 answer 0 answer 0")).contains("nothing asked"));
    assert_eq!(
        squad_left(bench.run(&format!("edit Man 4 with shield\n{by_hand} answer 4 answer 3 answer 3"))),
        [0, 1, 2, 3, 5]
    );
    assert!(bench.wears("Man 2", "no radio"));
}

#[test]
fn l_7_5_l_7_6_a_wreck_stays_where_it_was_and_takes_everyone_aboard_with_it() {
    let riders = "spawn Bob for Blue\nboard Bob Car\npoints Car left=1\nspawn Ann at 0,0";
    let mut bench = firing(&format!("{}{riders}", vehicle("Car", "medium-vehicle", "Blue", "at 4,0")));
    assert!(bench.run("Ann shoots Car dice 6").story().contains("Break Car up"));
    assert!(bench.wears("Car", "wreck") && bench.piece("Car").placement.is_some());
    assert_eq!([bench.left("Bob"), bench.left("Carman")], [0, 0]);
    assert!(bench.breaks("Ann shoots Car").contains(&"L-7.5".to_owned()));
}

#[test]
fn l_7_6_a_base_or_bunker_takes_its_occupants_and_an_open_gun_does_not() {
    for (unit, left) in [("base", 0), ("bunker", 0), ("emplacement", 5)] {
        let mut bench = firing(&format!(
            "spawn Fort as {unit} at 9,9\nspawn Ann\nboard Ann Fort\nspawn Cy at 9,9,2.4\nspawn Di at 20,9"
        ));
        assert_eq!(["Ann", "Cy", "Di"].map(|name| bench.run("kill Fort").left(name)), [left, left, 5], "{unit}");
    }
}
