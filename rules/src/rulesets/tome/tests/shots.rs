use tabletop::Inches;

use super::*;
use crate::model::{Event, Role};

#[test]
fn t_1_1_a_total_below_nothing_counts_as_nothing() {
    // Armor of -2 would be beaten by damage of 0 or -1.
    let mut fight = RULES.duel("", "armor=1d6-3", 5.0);
    assert_eq!(fight.fit("Ann", 0, "damage", "1d6-4").ok("Ann shoots Bob dice 6 4 1").dead(), "");
    assert_eq!(fight.ok("undo / Ann shoots Bob dice 6 5 1").dead(), "Bob");
}

#[test]
fn t_1_2_bonus_dice_belong_to_all_ones_and_a_fixed_value_never_is() {
    assert!(RULES.quote("spaceman gyro-pistol visored-helmet", "spaceman", 5.0).starts_with("35/36"));
    assert_eq!(RULES.quote("spaceman gyro-pistol+stabilizer-scope skill=1", "spaceman", 5.0), "1/1 1/6");
    assert_eq!(RULES.quote("spaceman impact-rifle+hi-pro-ammo", "spaceman", 0.5), "1/1 23/24");
}

#[test]
fn t_1_4_distance_is_in_three_dimensions_and_to_the_hull() {
    let fight = RULES.battle(
        "spawn Ann for Red at 10,10,4 / spawn Bob for Blue at 13,10 / spawn Car as ground-medium for Blue at 15,10 length=12 width=6 \
         / spawn Fort as building-1 for Blue at 10,20 length=8 width=6 floors=2",
    );
    assert_eq!(["Bob", "Car", "Fort"].map(|target| fight.range(&format!("Ann shoots {target}"))), [5.0, 5.0, 7.0]);
}

#[test]
fn t_1_5_t_5_2_range_includes_its_limit_after_rounding() {
    RULES.duel("with gyro-pistol", "", 12.004).may("Ann shoots Bob");
    RULES.duel("with gyro-pistol", "", 12.006).no("Ann shoots Bob", "T-5.2");
    assert_eq!(
        RULES.quote("spaceman gyro-pistol", "spaceman", 12.0),
        RULES.quote("spaceman gyro-pistol", "spaceman", 2.0)
    );
}

#[test]
fn t_1_6_t_4_3_a_shield_counts_over_the_front_half() {
    let facing =
        |heading: f64| RULES.duel("", &format!("facing {heading} with large-shield"), 5.0).odds("Ann shoots Bob");
    assert_eq!([180.0, 90.0, 89.9, 0.0].map(facing), ["2/3 0/1", "2/3 0/1", "2/3 4/9", "2/3 4/9"]);
    assert!(RULES.duel("", "with normal-shield, energy-shield", 5.0).notes("Ann shoots Bob").contains("armor 1d4+7"));
    assert!(RULES.duel("", "with normal-shield, large-shield", 5.0).notes("Ann shoots Bob").contains("armor 11"));
}

#[test]
fn t_1_10_an_override_is_recorded() {
    let mut fight = RULES.duel("with gyro-pistol", "", 14.0);
    fight.ok("Ann shoots Bob anyway dice 2 6");
    assert!(matches!(&fight.events[0], Event::Waived { objection } if objection.rule == "T-5.2"));
    assert_eq!(fight.dead(), "Bob");
}

#[test]
fn t_2_2_hits_add_up_only_by_a_switch() {
    let twice = |switch: &str| {
        let mut fight =
            RULES.duel("with gyro-pistol", "with body-armor / spawn Al for Red at 10,11 with gyro-pistol", 5.0);
        fight.ok(&format!("switch cumulative-damage {switch} / Ann shoots Bob dice 2 4 2"));
        (fight.odds("Al shoots Bob"), fight.round().odds("Al shoots Bob"))
    };
    assert_eq!(twice("off"), ("5/6 0/1".into(), "5/6 0/1".into()));
    assert_eq!(twice("on"), ("5/6 5/12".into(), "5/6 0/1".into()));
}

#[test]
fn t_3_5_an_energy_weapon_discharges_without_the_close_combat_bonus() {
    let mut fight = RULES.duel("with energy-club, powered-epaulets", "", 3.0);
    assert_eq!(fight.ok("Ann attacks Bob dice 4 2").rolls(), "1d6 1d10+2");
    assert_eq!(RULES.quote("spaceman energy-club", "spaceman", 3.1), "0/1 0/1 T-5.2");
}

#[test]
fn t_4_4_a_shield_breaks_after_protecting_and_never_on_all_ones() {
    let shot = |shield: &str, dice: &str| {
        let mut fight = RULES.duel("", &format!("with {shield}"), 5.0);
        fight.ok(&format!("Ann shoots Bob dice 6 {dice}"));
        (fight.items("Bob"), fight.dead())
    };
    assert_eq!(
        [shot("large-shield", "4"), shot("large-shield", "5")],
        [("large-shield".into(), String::new()), (String::new(), String::new())]
    );
    assert_eq!(
        [shot("normal-shield", "1").0, shot("normal-shield", "2").0, shot("energy-shield", "6 4").0],
        ["normal-shield", "", "energy-shield"]
    );
    assert_eq!(
        RULES.duel("", "facing 0 with normal-shield", 5.0).ok("Ann shoots Bob dice 6 2").items("Bob"),
        "normal-shield"
    );
}

#[test]
fn t_5_1_one_attack_a_turn_at_no_cost_for_moving() {
    let mut fight = RULES.duel("with gyro-pistol, cutlass", "", 5.0);
    assert_eq!(fight.ok("Ann moves to 14,10").skill("Ann shoots Bob with gyro-pistol"), "1d6");
    fight
        .ok("Ann shoots Bob with gyro-pistol dice 1")
        .no("Ann strikes Bob with cutlass", "T-5.1")
        .round()
        .may("Ann shoots Bob");
}

#[test]
fn t_5_3_a_wall_hides_unless_players_say_otherwise_and_troopers_have_no_arc() {
    let mut fight = RULES.duel("facing 180", "/ terrain wall from 14,5 to 14,15 height 3", 8.0);
    fight.no("Ann shoots Bob", "T-5.3").may("Ann shoots Bob sight=clear");
}

#[test]
fn t_5_4_a_total_that_reaches_the_usage_rating_hits() {
    assert_eq!(RULES.duel("", "", 5.0).ok("Ann shoots Bob dice 2").story(), "Miss");
    assert_eq!(RULES.duel("", "", 5.0).ok("Ann shoots Bob dice 3 6").dead(), "Bob");
}

#[test]
fn t_5_5_w_t5_all_ones_always_misses_and_a_top_roll_need_not_hit() {
    assert!(RULES.quote("spaceman gyro-pistol skill=2d10", "spaceman", 5.0).starts_with("99/100"));
    assert_eq!(RULES.quote("spaceman assault-rifle+hi-pro-ammo", "spaceman cover", 5.0), "0/1 0/1");
}

#[test]
fn t_5_6_cover_is_minus_one_once_for_shots_and_throws_only() {
    let hedges = "/ terrain cover from 12,5 to 12.5,15 height 2 / terrain cover from 13,5 to 13.5,15 height 2";
    let fight = RULES.duel("with gyro-rifle, grenade", hedges, 5.0);
    assert_eq!(
        ["shoots Bob", "throws grenade at Bob", "shoots Bob no cover"].map(|it| fight.skill(&format!("Ann {it}"))),
        ["1d6-1", "1d6-1", "1d6"]
    );
    assert_eq!(RULES.quote("spaceman cutlass", "spaceman cover", 1.0), "5/6 5/36");
}

#[test]
fn t_5_7_under_an_inch_needs_no_roll_unless_switched() {
    assert_eq!([0.99, 1.0].map(|it| RULES.quote("spaceman gyro-pistol", "spaceman cover", it)), ["1/1 1/6", "2/3 1/9"]);
    assert_eq!(RULES.quote("spaceman grenade", "spaceman", 0.5), "1/1 4/5");
    assert_eq!(RULES.quote("spaceman cutlass", "spaceman", 0.5), "5/6 5/36");
    assert_eq!(RULES.duel("", "", 0.5).ok("switch roll-point-blank on").skill("Ann shoots Bob"), "1d6+2d20");
}

#[test]
fn t_5_8_damage_must_beat_armor() {
    let shot = |dice: &str| RULES.duel("", "with body-armor", 5.0).ok(&format!("Ann shoots Bob dice 3 {dice}")).dead();
    assert_eq!([shot("5 3"), shot("5 2")], ["", "Bob"]);
}

#[test]
fn t_5_9_w_t4_all_ones_never_kills() {
    assert_eq!(RULES.duel("with impact-rifle", "", 5.0).ok("Ann shoots Bob dice 6 1").dead(), "");
    assert_eq!(RULES.quote("spaceman impact-rifle", "spaceman", 0.5), "1/1 5/6");
    assert_eq!(
        RULES.duel("with impact-rifle", "as ground-small armor=2", 5.0).ok("Ann shoots Bob dice 6 1").rolls(),
        "1d6 1d6+5"
    );
}

#[test]
fn t_5_10_modifiers_add_up_and_each_is_named() {
    let mut fight = RULES.battle(&format!(
        "spawn Jet as flyer-small for Blue at 20,10 / spawn Bus as ground-medium for Red at 10,10 / {} \
         / spawn Bob for Blue at 20,14 with cape / edit Ann with gyro-rifle",
        crew("Dan, Ann", "Red", "Bus")
    ));
    assert_eq!(
        [fight.skill("Ann shoots Jet cover"), fight.skill("Ann shoots Bob"), fight.skill("Ann shoots Jet no flyer")],
        ["1d6-3", "1d6", "1d6-1"]
    );
    let reasons: Vec<_> = fight
        .may("Ann shoots Jet")
        .card("Ann shoots Jet cover")
        .roll
        .unwrap()
        .modifiers
        .into_iter()
        .map(|it| it.reason)
        .collect();
    assert_eq!(reasons, ["cover", "passenger", "flyer"]);
}

#[test]
fn t_5_11_w_t5_an_explosive_can_be_shot() {
    let mut fight = RULES.duel("", "with hefty-grenade", 8.0);
    assert_eq!(fight.ok("Ann shoots Bob feature=hefty-grenade dice 5 2 4  9 9").rolls(), "1d6-2 1d6+3 1d6 2d10+3");
    assert_eq!((fight.dead(), fight.blasts()), ("Bob".to_owned(), vec![[18.0, 10.0, 0.0]]));
    let mut fight = RULES.duel(
        "",
        &format!("as hover-small landed=on with missile-mk1, bomb-mk2 / {}", crew("Dan", "Blue", "Bob")),
        8.0,
    );
    assert!(fight.notes("Ann shoots Bob feature=missile-mk1").contains("armor 1d6"));
    assert!(fight.notes("Ann shoots Bob feature=bomb-mk2").contains("armor 2d6"));
    assert_eq!(fight.ok("end turn / Bob moves by 1,0 / end turn").skill("Ann shoots Bob feature=bomb-mk2"), "1d6-3");
    assert_eq!(fight.round().skill("Ann shoots Bob feature=bomb-mk2"), "1d6-2");
}

#[test]
fn t_5_12_the_locked_cannot_shoot_and_riders_have_cover() {
    let mut fight = RULES.duel("", "/ spawn Al for Red at 5,10", 1.0);
    fight
        .ok("Ann strikes Bob dice 1 1")
        .may("Al shoots Bob")
        .ok("end turn")
        .no("Bob shoots Al with gyro-rifle", "T-5.12");
    let driven =
        |cabin: &str| RULES.duel("", &format!("as ground-small cabin={cabin} / {}", crew("Dan", "Blue", "Bob")), 8.0);
    assert_eq!(driven("open").may("Ann shoots Dan").skill("Ann shoots Dan"), "1d6-1");
    driven("windows").no("Ann shoots Dan", "T-5.12");
}

#[test]
fn t_5_13_quoted_odds() {
    for (attacker, target, inches, odds) in [
        ("spaceman gyro-pistol", "spaceman", 12.0, "5/6 5/36"),
        ("spaceman gyro-pistol", "spaceman", 12.1, "0/1 0/1 T-5.2"),
        // A hit or a miss by 1 is at full strength; all ones goes off 5 in away.
        ("spaceman grenade", "spaceman", 5.0, "2/3 2/3"),
        // With cover, a 2 misses by 2, where 1d10+3 is left; all ones, 2 in away, leaves as much.
        ("spaceman hefty-grenade", "spaceman cover", 2.0, "1/2 139/150"),
        ("spaceman hatchet", "spaceman", 1.0, "5/6 5/36"),
        ("spaceman hatchet", "spaceman", 1.1, "2/3 1/9"),
        ("spaceman cutlass", "spaceman", 1.1, "0/1 0/1 T-7.1"),
        ("spaceman time-bomb", "spaceman", 1.0, "5/6 99/100"),
        ("spaceman laser-mk1", "spaceman", 20.0, "5/6 3/4"),
        ("1d10+3", "spaceman large-shield", 1.0, "1/1 2/5"),
    ] {
        assert_eq!(RULES.quote(attacker, target, inches), odds, "{attacker} at {inches}");
    }
}

#[test]
fn t_6_1_throwing_range_is_top_skill_less_the_burden() {
    RULES.duel("with grenade", "", 6.0).may("Ann throws grenade at Bob");
    RULES.duel("with grenade", "", 6.1).no("Ann throws grenade at Bob", "T-6.1");
    assert_eq!(RULES.duel("with grenade, visored-helmet", "", 5.0).rings("Ann", Role::Range), [12.0]);
    let limit = |fight: &Fight, order: &str| fight.card(order).preview.unwrap().limit;
    assert_eq!(limit(&RULES.duel("with halberd", "", 3.0), "Ann throws halberd at Bob"), Some(Inches(4.0)));
    assert_eq!(
        limit(RULES.duel("", "/ spawn Brick as blok at 10,11", 3.0).ok("Ann picks up Brick"), "Ann throws Bob"),
        Some(Inches(5.0))
    );
}

#[test]
fn t_6_1_a_rolled_range_may_fall_short() {
    let mut fight = RULES.duel("with grenade", "", 5.0);
    // Of range rolls, 5 and 6 reach, and 4 falls an inch short.
    assert_eq!(fight.ok("switch rolled-throw-range on").odds("Ann throws grenade at Bob"), "2/9 16/45");
    assert_eq!(fight.ok("Ann throws grenade at Bob dice 2").blasts(), [[12.0, 10.0, 0.0]]);
}

#[test]
fn t_6_2_t_6_3_anything_is_thrown_on_a_three_and_lies_where_it_lands() {
    let mut fight = RULES.duel("with hatchet, powered-epaulets", "", 4.0);
    assert_eq!(fight.odds("Ann attacks Bob"), "2/3 1/9");
    assert_eq!(fight.ok("Ann attacks Bob dice 3 2").rolls(), "1d6 1d6");
    assert_eq!((fight.items("Ann"), fight.at("Hatchet")), ("powered-epaulets".to_owned(), [14.0, 10.0, 0.0]));
    assert_eq!(RULES.duel("with death-gun", "", 4.0).ok("Ann throws death-gun at Bob dice 3 6").rolls(), "1d6 1d6-1");
    assert_eq!(RULES.duel("with junk", "", 4.0).ok("Ann throws junk at Bob dice 3 6").rolls(), "1d6 1d6-1");
}

#[test]
fn t_6_4_the_defender_places_a_miss_at_its_distance_and_within_range() {
    let landing = |apart, tail: &str| {
        RULES.duel("with grenade", "", apart).ok(&format!("Ann throws grenade at Bob {tail}")).blasts()[0]
    };
    assert_eq!(landing(4.0, "dice 2 answer 14,30"), [14.0, 11.0, 0.0]);
    assert_eq!(landing(4.0, "cover dice 2 answer 14,0"), [14.0, 8.0, 0.0]);
    let [x, y, _] = landing(6.0, "dice 2 answer 30,10.5");
    assert_eq!([(x - 10.0).hypot(y - 10.0), (x - 16.0).hypot(y - 10.0)].map(|far| (far * 10.0).round()), [60.0, 10.0]);
    assert_eq!(landing(2.0, "skill=1d6-4 dice 2"), [8.0, 10.0, 0.0]);
    assert_eq!(RULES.duel("with grenade", "", 4.0).ok("Ann throws grenade at Bob dice 2 3").dead(), "Bob");
    assert_eq!(RULES.duel("with hatchet", "", 4.0).ok("Ann throws hatchet at Bob dice 2").rolls(), "1d6");
}

#[test]
fn t_6_5_t_1_8_a_drop_reaches_an_inch_a_story_and_three_at_most() {
    let above = |height: f64, apart: f64| {
        let mut fight = RULES.battle(&format!(
            "spawn Ann for Red at 10,10,{height} / spawn Brick as blok at 10,10,{height} / spawn Bob for Blue at {},10",
            10.0 + apart
        ));
        fight.ok("Ann picks up Brick");
        fight
    };
    above(4.8, 2.0).may("Ann drops on Bob");
    above(4.7, 2.0).no("Ann drops on Bob", "T-6.5");
    above(12.0, 3.1).no("Ann drops on Bob", "T-6.5");
    assert_eq!(
        [above(4.8, 1.0).odds("Ann drops on Bob"), above(2.4, 1.0).odds("Ann drops on Bob")],
        ["5/6 5/6", "5/6 0/1"]
    );
}

#[test]
fn a_plain_shot_asks_no_question_and_a_grenade_shows_who_is_caught() {
    let fight = RULES.duel(
        "with gyro-rifle, hefty-grenade",
        "/ spawn Cy for Blue at 16.5,10 / spawn Di for Blue at 18,10",
        5.0,
    );
    assert!(fight.offers("Ann").starts_with("Fire Gyro Rifle, Throw Hefty Grenade"), "{}", fight.offers("Ann"));
    assert_eq!(fight.game.say(&fight.card("Ann shoots Bob").title), "Ann shoots Bob with a Gyro Rifle");
    let card = fight.card("Ann attacks 15,10 with hefty-grenade");
    assert_eq!((card.guides.len(), card.caught), (2, vec![fight.piece("Bob").id, fight.piece("Cy").id]));
}

#[test]
fn a_result_marked_by_hand_spends_the_attack_and_the_grenade() {
    let mut fight = RULES.duel("with gyro-rifle, grenade", "", 5.0);
    assert_eq!(fight.ok("Ann throws grenade at Bob killing Bob").items("Ann"), "gyro-rifle");
    assert_eq!(fight.referee.status(&fight.game).acted, [fight.piece("Ann").id]);
}

#[test]
fn a_modifier_names_its_option_on_the_card_and_not_in_the_log() {
    let mut fight = RULES.duel("", "", 5.0);
    let card = serde_json::to_value(fight.card("Ann shoots Bob cover")).unwrap();
    assert_eq!(card["roll"]["modifiers"][0]["option"], card["fields"][0]["key"]);
    let log = serde_json::to_string(&fight.ok("Ann shoots Bob cover dice 1").events).unwrap();
    assert!(log.contains(r#""modifiers":[{"reason":"cover","value":"-1"}]"#), "{log}");
}
