use super::*;
use crate::model::Role;

#[test]
fn p_1_4_power_multiplies_strength_and_shoves_only() {
    let mut fight = RULES.duel("as synthetik / spawn Al for Red at 9,10", "as ground-one-piece", 1.5);
    assert_eq!(fight.ok("Ann lifts Bob").round().left("Ann"), 7.0);
    assert_eq!(RULES.duel("power=2", "", 1.0).ok("Ann shoves Bob dice 2").at("Bob")[0], 16.5);
    assert_eq!(RULES.quote("trooper power=2 hatchet", "trooper", 6.0), RULES.quote("trooper hatchet", "trooper", 6.0));
    assert_eq!(RULES.duel("power=0", "", 5.0).no("Ann shoots Bob", "P-1.4").left("Ann"), 0.0);
}

#[test]
fn p_1_5_bonuses_and_constants() {
    assert_eq!(RULES.duel("as amazon with cutlass", "", 1.0).ok("Ann strikes Bob dice 2 6").rolls(), "1d6+2 1d6+2");
    assert_eq!(RULES.duel("as hero with grenade", "", 1.0).rings("Ann", Role::Range), [12.0]);
}

#[test]
fn p_2_6_a_timmy_is_attacked_before_all_else() {
    assert_eq!((RULES.cost("timmy"), RULES.faults("timmy")), (1.0, "P-2.6".into()));
    let mut fight = RULES.duel("", "/ switch timmies on / spawn Tim as timmy for Red at 12,14 / spawn Ted as technik for Red at 9,9 with spray-can, gyro-rifle", 5.0);
    fight.no("Ann shoots Bob", "P-2.6").may("Ann shoots Tim").may("Ted shoots Bob");
    fight.ok("kill Tim / spawn Doc as medik for Red at 12,15").may("Ann shoots Bob").no("Doc treats Tim", "P-8.1");
}

#[test]
fn p_2_6_a_unit_that_is_like_a_timmy_is_one() {
    let mut fight = RULES.duel("", "/ switch timmies on / spawn Doc as medik for Red at 12,15", 5.0);
    fight.adopt("[units.tommy]\nlike = 'timmy'").unwrap();
    fight.ok("spawn Tom as tommy for Red at 12,14").no("Ann shoots Bob", "P-2.6");
    fight.ok("kill Tom").no("Doc treats Tom", "P-8.1");
}

#[test]
fn p_3_1_a_feat_is_described_beforehand_and_may_be_banned() {
    let mut fight = RULES.duel("as hero", "", 5.0);
    assert_eq!(
        fight.game.say(&fight.card("Ann feat what=\"leaps the chasm\"").title),
        "Ann tries a Stupendous Feat: leaps the chasm"
    );
    fight.ok(
        "Ann moves by 0,5 / Rex shoots Bob anyway dice 1 / Ann feat effect=second-move no opposed / Ann moves by 0,5",
    );
    fight.round().ok("switch no-feats on").no("Ann feat", "P-3.1");
}

#[test]
fn p_3_2_w_p2_a_feat_succeeds_on_a_tie() {
    let tried =
        |dice: &str| RULES.duel("as hero", "", 5.0).ok(&format!("Ann feat {dice}")).story().starts_with("Stupendous");
    assert_eq!(["dice 3 4", "dice 4 4", "dice 1 1", "no opposed"].map(tried), [false, true, true, true]);
}

#[test]
fn p_3_3_feats_are_counted_each_turn_and_a_second_shot_must_roll() {
    let mut fight = RULES.duel("as champion with gyro-pistol", "armor=9", 0.5);
    fight.ok("Ann shoots Bob dice 2 / Ann feat dice 1 2 / Ann feat effect=second-shot dice 2 1");
    assert_eq!(fight.ok("Ann shoots Bob dice 1").rolls(), "1d10+2");
    fight.no("Ann shoots Bob", "T-5.1").ok("Ann feat dice 1 2").no("Ann feat", "P-3.3").round().round();
    assert!(fight.reminders().contains("Ann has 3 feats left"));
}

#[test]
fn p_5_1_a_scout_travels_light() {
    let faults =
        ["cb assault-pistol hatchet", "banner spear", "cb crossbow", "cb battleaxe", "cb normal-shield", "gyro-pistol"];
    assert_eq!(faults.map(|it| RULES.faults(&format!("scout {it}"))), ["", "", "P-5.1", "P-5.1", "P-5.1", "P-5.1"]);
    assert_eq!(RULES.quote("scout gyro-rifle", "trooper", 5.0), "0/1 0/1 P-5.1");
}

/// Ann cannot see Bob for a wall, but her scout Sam has tagged him from 10 in.
fn tagged(ann: &str) -> Fight {
    let more = "/ terrain wall from 12,8 to 12,12 height 3 / spawn Sam as scout for Red at 15,20 with gyro-pistol, cb";
    let mut fight = RULES.duel(ann, more, 5.0);
    fight.ok("Sam tags Bob");
    fight
}

#[test]
fn p_5_2_one_tag_a_turn_holds_within_ten_inches_and_in_sight() {
    let mut fight = tagged("");
    assert_eq!((fight.badges("Bob").as_str(), fight.rings("Sam", Role::Link)), ("tagged", vec![10.0]));
    fight
        .no("Sam tags Bob", "P-5.2")
        .round()
        .may("Ann shoots Bob")
        .ok("Sam moves by 0,0.1")
        .no("Ann shoots Bob", "T-5.3")
        .no("Sam tags Bob", "P-5.2");
    tagged("").ok("terrain wall from 13,15 to 17,15 height 3").no("Ann shoots Bob", "T-5.3");
    tagged("").ok("edit Sam with gyro-pistol").no("Ann shoots Bob", "T-5.3");
}

#[test]
fn p_5_3_w_p3_allies_have_one_more_die_from_anywhere() {
    let mut fight = tagged("with crossbow");
    assert_eq!([fight.skill("Ann shoots Bob"), fight.skill("Sam shoots Bob")], ["2d6", "1d6-1"]);
    assert_eq!(fight.ok("spawn Sue as scout for Red at 15,2 with cb / Sue tags Bob").skill("Ann shoots Bob"), "2d6");
    fight
        .ok("place Ann at 2,10")
        .may("Ann shoots Bob")
        .ok("switch tag-ignores-range off")
        .no("Ann shoots Bob", "T-5.2");
}

#[test]
fn p_5_4_only_lobbed_weapons_ignore_cover() {
    assert_eq!(
        ["grenade", "bow", "gyro-rifle"].map(|it| tagged(&format!("with {it}")).skill("Ann attacks Bob")),
        ["2d6", "2d6", "2d6-1"]
    );
}

#[test]
fn p_6_3_a_synthetik_with_no_human_near_makes_for_one() {
    let mut fight = RULES.duel("as synthetik with gyro-rifle / spawn Al for Red at 10,18", "", 5.0);
    assert_eq!(fight.no("Ann shoots Bob", "P-6.3").no("Ann moves by 0,-1", "P-6.3").badges("Ann"), "panic");
    fight.ok("Ann moves by 0,2.9").no("Ann shoots Bob", "P-6.3").ok("Ann moves by 0,0.1").may("Ann shoots Bob");
    fight.ok("kill Al / kill Rex").round().no("Ann moves by 1,0", "P-6.3");
}

#[test]
fn p_6_4_a_pacifist_fights_only_when_cornered() {
    let mut fight = RULES.duel("as laborer with club", "as laborer", 1.0);
    fight.no("Ann strikes Bob", "P-6.4").no("Ann shoves Bob", "P-6.4").may("Ann strikes Bob cornered");
    let mut fight = RULES.duel("with club", "as laborer", 1.0);
    assert_eq!(
        [fight.ok("Ann strikes Bob dice 1").rolls(), fight.ok("undo / Ann strikes Bob cornered dice 1 1").rolls()],
        ["1d6", "1d6 1d6-1"]
    );
    assert_eq!(fight.round().ok("Ann moves by -3,0").rolls(), "");
    assert_eq!(RULES.quote("laborer gyro-rifle", "trooper", 5.0), "0/1 0/1 P-6.4");
}

#[test]
fn p_6_6_only_a_pilot_steers_and_fires_everything() {
    let driven = |unit: &str| {
        RULES.duel(
            &format!(
                "as ground-medium with laser-mk1, laser-mk1, missile-mk1 / spawn Dan as {unit} for Red / Dan boards Ann"
            ),
            "",
            9.0,
        )
    };
    driven("pilot")
        .ok("Ann moves by 1,0 / Ann shoots Bob with laser-mk1 dice 1")
        .may("Ann shoots Bob with missile-mk1");
    driven("trooper").ok("Ann moves by 1,0").no("Ann shoots Bob", "P-6.6");
    driven("trooper")
        .ok("Ann shoots Bob with laser-mk1 dice 1")
        .may("Ann shoots Bob with laser-mk1")
        .no("Ann shoots Bob with missile-mk1", "P-6.6");
    driven("trooper")
        .fit("Ann", 2, "gunner", "on")
        .ok(&crew("Gus", "Red", "Ann"))
        .ok("Ann moves by 1,0")
        .may("Ann shoots Bob with missile-mk1");
}

#[test]
fn p_10_1_a_kamikaze_explodes_after_what_killed_him_in_order_of_death() {
    let mut fight = RULES.duel(
        "with grenade",
        "as kamikaze / spawn Cy as kamikaze for Blue at 16,10.5 / spawn Di as kamikaze for Blue at 16,13",
        6.0,
    );
    fight.ok("Ann throws grenade at Bob dice 6  9 1  9 1  9 6 1");
    assert_eq!(fight.blasts(), [[16.0, 10.0, 0.0], [16.0, 10.0, 0.0], [16.0, 10.5, 0.0], [16.0, 13.0, 0.0]]);
    assert!(fight.rolls().ends_with("1d10+1d6 1d6-1"));
    assert_eq!(RULES.duel("", "as kamikaze", 9.0).ok("Ann shoots Bob killing Bob").blasts().len(), 1);
}

#[test]
fn p_10_2_he_sets_himself_off_as_his_attack() {
    let mut fight = RULES.duel("as kamikaze with gyro-pistol", "", 9.0);
    assert_eq!(fight.ok("Ann moves by 8,0 / Ann detonates dice 2 2 2 2").dead(), "Ann Bob");
    fight.ok("undo / Ann shoots Bob dice 1").no("Ann detonates", "T-5.1").no("Rex detonates", "P-10.2");
}

#[test]
fn p_11_1_a_ninja_parries_strikes_and_throws_but_not_shots_or_blasts() {
    for (weapon, apart, dice, armor) in [
        ("cutlass", 1.0, "6 6  1 1 1", "3d6+2"),
        ("hatchet", 4.0, "6 6  1 1 1", "3d6+2"),
        ("gyro-rifle", 4.0, "6 6  1", "1d6+2"),
        ("grenade", 4.0, "6 6  1", "1d6+2"),
    ] {
        let mut fight = RULES.duel(&format!("with {weapon}"), "as ninja", apart);
        fight.ok(&format!("Ann attacks Bob dice {dice}"));
        assert!(fight.rolls().ends_with(armor), "{weapon}: {}", fight.rolls());
        assert_eq!(fight.dead(), "Bob", "{weapon}");
    }
}

#[test]
fn p_11_2_a_ninja_throws_and_rams_but_never_shoots() {
    let barred = ["gyro-pistol", "energy-club", "laser-mk1", "grenade", "hatchet"]
        .map(|it| RULES.quote(&format!("ninja {it}"), "trooper", 3.0).ends_with("P-11.2"));
    assert_eq!(barred, [true, true, true, false, false]);
}

#[test]
fn p_11_3_p_1_9_a_ninja_is_seen_only_ahead_and_in_the_open() {
    RULES
        .duel("facing 45", "as ninja", 5.0)
        .may("Ann shoots Bob")
        .may("Ann shoots Bob cover")
        .no("Ann shoots Bob hidden", "P-11.4");
    let mut fight = RULES.duel("facing 45.1", "as ninja / place Rex at 1,1 facing 200", 5.0);
    assert_eq!(fight.no("Ann shoots Bob", "P-11.4").badges("Bob"), "unseen");
    assert!(fight.ok("Ann faces Bob").guides("Bob").contains("sees him"));
    fight.ok("terrain cover from 14,5 to 14.5,15 height 1").no("Ann shoots Bob", "P-11.4");
}

#[test]
fn p_11_4_there_is_no_turning_to_face_him_in_combat_but_blasts_and_locks_find_him() {
    let mut fight = RULES.duel("facing 90 with grenade", "as ninja", 4.0);
    fight.ok("combat").no("Ann faces Bob", "T-9.5");
    assert_eq!(fight.ok("Ann throws grenade at 14,10.5 dice 6 9 1").dead(), "Bob");
    RULES
        .duel("facing 90", "as ninja", 1.0)
        .ok("end turn / Bob strikes Ann dice 1 1 1  1 / end turn")
        .may("Ann strikes Bob");
}

#[test]
fn p_11_5_a_tag_strips_stealth_but_needs_detection_first() {
    let mut fight = RULES.duel("facing 180", "as ninja / spawn Sam as scout for Red at 15,15 with cb", 5.0);
    fight.no("Sam tags Bob", "P-11.5").ok("Sam faces Bob / Sam tags Bob / Sam faces 15,30").may("Ann shoots Bob");
}

#[test]
fn p_11_6_the_first_blow_at_a_back_needs_no_roll() {
    let first = |ann: &str, bob: &str| RULES.duel(ann, &format!("armor=20 {bob}"), 1.0).skill("Ann strikes Bob");
    let ninja = "as ninja with cutlass, cutlass";
    assert_eq!(
        [first(ninja, "facing 45"), first(ninja, "facing 45.1"), first(ninja, "as ninja facing 0")],
        ["1d6+2", "3d6+2", "3d6+2"]
    );
    assert_eq!(first("as hero with cutlass", "facing 0"), "1d10+2");
    let mut fight = RULES.duel(ninja, "facing 0", 1.0);
    assert_eq!(fight.ok("Ann strikes Bob dice 1  1  1 1 1").rolls(), "1d6+2 1d6 3d6+2");
    assert_eq!(fight.round().skill("Ann strikes Bob"), "3d6+2");
    assert_eq!(RULES.duel("as ninja with hatchet", "facing 0", 8.0).odds("Ann attacks Bob"), "1/1 1/2");
}

#[test]
fn p_11_7_w_p7_spider_gymnastics() {
    let course = "/ terrain wall from 11,5 to 11,15 height 5 / terrain water from 12,5 to 13,15";
    let ninja = || RULES.duel("as ninja with battleaxe", course, 20.0);
    assert_eq!(
        [ninja().ok("Ann moves to 14,10").left("Ann"), ninja().ok("Ann moves to 11,10,5").left("Ann")],
        [5.0, 3.0]
    );
    ninja().may("Ann moves to 10,11,4.8 jump").no("Ann moves to 10,11,6 jump", "P-11.7");
    assert_eq!(ninja().ok("Ann falls at 12,12 stories=9").dead(), "");
}

#[test]
fn p_11_8_w_p7_a_ninja_jumps_clear_of_a_wreck_but_not_of_row_18() {
    let flyer = "as flyer-small / spawn Nin as ninja for Red / Nin boards Ann";
    let mut fight = RULES.duel(flyer, "", 9.0);
    assert_eq!(
        (fight.ok("Ann rams Bob dice 9").dead(), fight.piece("Nin").aboard, fight.is_down("Nin")),
        ("Ann Bob".into(), None, false)
    );
    let shot = |row: u32| {
        RULES
            .duel("", "as ground-small armor=5 / spawn Nin as ninja for Blue / Nin boards Bob", 9.0)
            .ok(&format!("Ann shoots Bob dice 6 3 {}", row - 1))
            .dead()
    };
    assert_eq!([18, 19, 20].map(shot), ["Nin", "", "Bob"]);
}

#[test]
fn p_10_1_a_kamikaze_in_a_sealed_truck_takes_its_driver_with_him() {
    let truck = format!(
        "spawn Truck as ground-medium for Red at 20,10 cabin=sealed armor=99 / {}",
        crew("Ann", "Red", "Truck")
    );
    let loaded = || RULES.battle(&format!("{truck} / spawn Kim as kamikaze for Red / Kim boards Truck"));
    assert_eq!(loaded().ok("Kim detonates dice 2 2 2 2").dead(), "Ann Kim");
    assert_eq!(loaded().ok("Kim detonates killing nobody").dead(), "Kim");
}

#[test]
fn p_2_6_p_6_3_a_turn_does_not_end_with_a_timmy_spared_or_a_synthetik_frozen_in_panic() {
    RULES
        .duel("", "as timmy / switch timmies on", 5.0)
        .no("end turn", "P-2.6")
        .ok("Ann shoots Bob dice 1 / place Rex at 47,1")
        .may("end turn");
    RULES.duel("as synthetik", "", 20.0).no("end turn", "P-6.3").ok("Ann moves by -1,-1").may("end turn");
}
