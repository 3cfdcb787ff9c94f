use super::*;
use crate::model::Army;
use crate::referee::Referee;
use crate::rulesets::tome::stats::Book;

#[test]
fn the_ready_made_armies_are_legal_and_use_their_budgets() {
    let armies = Army::ready_made("tome");
    assert_eq!(armies.len(), 6);
    for army in armies {
        let appraisal = Referee::new(&army.settings()).unwrap().appraise(&army).unwrap();
        assert_eq!(appraisal.objections, [], "{}", army.name);
        assert!(appraisal.cost.number() >= 0.85 * army.limit.unwrap(), "{}", army.name);
    }
}

#[test]
fn t_2_1_a_spaceman() {
    assert_eq!((RULES.cost("spaceman"), RULES.summary("spaceman").as_str()), (5.0, "Move 5, Armor 5, Skill 1d6"));
}

#[test]
fn t_2_3_w_t2_t_4_9_the_limit_is_inclusive_and_counts_priced_objects() {
    let keycard =
        |cost: u32| RULES.army_faults(&format!("{{name='Keycard', unit='object', cost={cost}}}"), "limit = 500");
    assert_eq!((keycard(500), keycard(501)), (String::new(), "T-2.3".to_owned()));
}

#[test]
fn t_2_5_a_squad_is_three_to_five_with_a_cb_and_crews_need_neither() {
    let squad = |count: u32, items: &str| {
        RULES.army_faults(&format!("{{name='A', unit='spaceman', count={count}, squad='S', items=[{items}]}}"), "")
    };
    assert_eq!(
        [squad(2, "'cb'"), squad(3, "'cb'"), squad(5, "'cb'"), squad(6, "'cb'"), squad(3, "")],
        ["T-2.5", "", "", "T-2.5", "T-2.5"]
    );
    assert_eq!(RULES.army_faults("{name='A', unit='spaceman'}", ""), "T-2.5");
    assert_eq!(
        RULES.army_faults("{name='Car', unit='ground-small'}, {name='A', unit='spaceman', aboard='Car'}", ""),
        ""
    );
}

#[test]
fn t_3_1_t_12_1_the_weapon_tables() {
    // Key, points, hands, Move penalty and stats.
    let table =
        "gyro-pistol 2 1 0 12 in, 2+, 1d6 | impact-pistol 3 1 0 10 in, 3+, 1d6+2 | assault-pistol 4 1 0 15 in, 4+, 1d10
        gyro-rifle 5 1 0 20 in, 3+, 1d6+3 | impact-rifle 6 1 0 18 in, 4+, 1d6+5 | assault-rifle 8 2 1 25 in, 5+, 2d6+2
        death-gun 10 2 2 30 in, 4+, 3d6+2 | bow 1 2 0 5 in, 2+, 1d6-1 | crossbow 2 1 0 8 in, 2+, 1d6
        grenade 3 1 0 thrown, 3+, 1d10+3 blast | hefty-grenade 5 1 0 thrown, 3+, 2d10+3 blast
        time-bomb 5 1 0 close, 1+, 2d10+3 blast | big-time-bomb 7 1 0 close, 1+, 3d10+3 blast
        energy-club 3 1 1 3 in, 4+, 1d10+2 | energy-staff 5 1 2 5 in, 4+, 1d10+3 | fist 0 0 0 close, 2+, 1d6-1
        club 1 1 0 close, 2+, 1d6-1 | hatchet 1 1 0 close or thrown, 2+, 1d6 | shortsword 1 1 0 close, 3+, 1d6
        cutlass 2 1 0 close, 2+, 1d6 | pickaxe 2 2 0 close, 3+, 1d6+1 | spear 2 2 0 close or thrown, 3+, 1d6
        battleaxe 3 2 1 close, 3+, 1d6+3 | halberd 4 2 2 close, 4+, 2d6
        lance 3 1 1 charge, 3+, collision damage | iron-lance 4 1 2 charge, 4+, collision damage
        missile-mk1 14 2 1 20 in, 2+, 1d10+1d6 blast | missile-mk2 19 2 1 25 in, 3+, 1d10+2d6 blast
        missile-mk3 23 2 2 30 in, 4+, 2d10+1d6 blast | missile-mk4 31 2 3 35 in, 4+, 3d10+1d6 blast
        missile-mk5 39 2 4 40 in, 5+, 4d10+1d6 blast | laser-mk1 14 2 1 20 in, 2+, 1d10+4
        laser-mk2 20 2 1 20 in, 3+, 2d10+4 | laser-mk3 26 2 1 20 in, 4+, 3d10+4
        ballistic-mk1 23 2 2 40 in, 4+, 1d20 | ballistic-mk2 27 2 3 35 in, 5+, 1d20+1d6
        ballistic-mk3 35 2 4 30 in, 5+, 2d20 | ballistic-mk4 39 2 5 25 in, 5+, 2d20+1d6
        bomb-mk1 14 2 2 dropped, 4+, 2d10 blast | bomb-mk2 20 2 3 dropped, 4+, 3d10 blast
        mass-driver-mk1 40 2 0 20 in, 7+, 1d10 times the payload's armor
        mass-driver-mk2 50 2 0 30 in, 8+, 1d10+4 times the payload's armor
        mass-driver-mk3 60 2 0 40 in, 9+, 2d10 times the payload's armor";
    let book = Book::read("", &crate::model::Settings::new("tome")).unwrap();
    let row = |key: &text::Key| {
        let arm = book.plain_arm(key).unwrap();
        format!("{key} {} {} {} {}", arm.weapon.cost, arm.hands(), arm.penalty(), arm.summary())
    };
    assert_eq!(
        book.weapons.keys().filter(|key| **key != "claws").map(row).collect::<Vec<_>>(),
        table.split(['|', '\n']).map(str::trim).collect::<Vec<_>>()
    );
}

#[test]
fn t_3_2_a_trooper_has_two_hands() {
    assert_eq!(RULES.faults("spaceman gyro-rifle large-shield body-armor cb"), "");
    assert_eq!(RULES.faults("spaceman death-gun grenade"), "T-3.2");
    assert_eq!(RULES.faults("spaceman cutlass cutlass normal-shield"), "T-3.2");
}

#[test]
fn t_3_3_w_t3_penalties_add_up() {
    assert!(RULES.summary("spaceman death-gun").starts_with("Move 3,"));
    assert!(RULES.summary("spaceman death-gun body-armor").starts_with("Move 2,"));
}

#[test]
fn t_3_12_hand_arms_on_vehicles_and_in_buildings() {
    assert_eq!(RULES.cost("ground-small death-gun") - RULES.cost("ground-small"), 10.0);
    assert!(RULES.summary("ground-small death-gun").starts_with("Speed 12,"));
    assert_eq!([4, 5].map(|count| RULES.faults(&format!("ground-small{}", " bow".repeat(count)))), ["", "T-3.12"]);
    assert_eq!(RULES.cost("building-1 death-gun") - RULES.cost("building-1"), 15.0);
}

#[test]
fn t_4_1_equipment_prices_and_one_of_each_worn_item() {
    let keys = "cb hi-pro-ammo shootfar-ammo stabilizer-scope normal-shield large-shield energy-shield body-armor jet-pack \
        waist-mount magnetic-parachute brain-control-device visored-helmet powered-epaulets cape junk";
    let prices: Vec<f64> = keys.split(' ').map(|key| RULES.cost(&format!("spaceman {key}")) - 5.0).collect();
    assert_eq!(prices, [0, 2, 2, 2, 1, 2, 3, 5, 10, 4, 2, 12, 5, 7, -1, 0].map(f64::from));
    assert_eq!(RULES.summary("spaceman body-armor visored-helmet"), "Move 4, Armor 1d6+5, Skill 2d6");
    assert_eq!(
        ["cape cape", "energy-shield energy-shield", "large-shield large-shield"]
            .map(|it| RULES.faults(&format!("spaceman {it}"))),
        ["T-4.1", "T-4.1", ""]
    );
}

#[test]
fn t_4_2_ammunition_and_scopes_combine_on_one_gun() {
    let fight = RULES.duel("with gyro-pistol+hi-pro-ammo+shootfar-ammo+stabilizer-scope", "", 17.0);
    assert_eq!(fight.stat("Ann", "Gyro Pistol"), "17 in, 3+, 1d6+1d4");
    assert_eq!(RULES.quote("spaceman gyro-pistol shootfar-ammo", "spaceman", 17.0), "2/3 1/9");
    assert_eq!(RULES.faults("spaceman gyro-pistol+hi-pro-ammo+hi-pro-ammo"), "T-4.2");
    assert_eq!(RULES.faults("spaceman cutlass+hi-pro-ammo"), "T-4.2");
    assert_eq!(RULES.faults("flyer-small bomb-mk1+stabilizer-scope"), "T-4.2");
}

#[test]
fn t_4_5_a_jet_pack_doubles_after_penalties_and_epaulets_only_cancel_them() {
    assert!(RULES.summary("spaceman death-gun jet-pack").starts_with("Move 6,"));
    assert!(RULES.summary("spaceman death-gun powered-epaulets").starts_with("Move 4,"));
    assert!(RULES.summary("spaceman powered-epaulets").starts_with("Move 5,"));
}

#[test]
fn t_4_6_a_waist_mount() {
    assert!(RULES.summary("spaceman death-gun+waist-mount").starts_with("Move 5,"));
    assert!(RULES.summary("spaceman missile-mk3+waist-mount").starts_with("Move 3,"));
    assert_eq!(RULES.cost("spaceman laser-mk1+waist-mount"), 23.0);
    assert_eq!(
        ["laser-mk1+waist-mount", "laser-mk1", "laser-mk1+waist-mount club"]
            .map(|it| RULES.faults(&format!("spaceman {it}"))),
        ["", "T-4.6", "T-3.2"]
    );
    assert!(RULES.faults("spaceman bomb-mk1+waist-mount").contains("T-4.6"));
}

#[test]
fn t_11_1_t_11_2_the_smallest_class_that_fits_and_its_price() {
    let faults =
        ["small length=6 width=5", "small length=8 width=4", "large length=11 width=10", "large length=16 width=15"];
    assert_eq!(faults.map(|it| RULES.faults(&format!("ground-{it}"))), ["", "T-11.1", "T-11.1", "T-11.1"]);
    let chassis = [
        "ground-one-piece",
        "ground-medium length=17 width=3",
        "flyer-medium length=17 width=3",
        "hover-medium length=17 width=3",
    ];
    assert_eq!(chassis.map(|it| RULES.cost(it)), [1.0, 6.0, 21.0, 36.0]);
    let classes = ["one-piece", "small", "medium", "large"];
    let stats = |kind: &str| {
        classes.map(|class| RULES.summary(&format!("{kind}-{class}")).replace("Speed ", "").replace(", Armor", ""))
    };
    assert_eq!(stats("ground"), ["16 1d10+4", "14 2d10+4", "12 3d10+4", "10 4d10+4"]);
    assert_eq!(stats("flyer"), ["22 1d6+2", "20 1d10+2", "18 2d10+2", "16 3d10+2"]);
    assert_eq!(stats("hover"), stats("flyer"));
}

#[test]
fn t_11_3_w_t11_mounts_are_a_pool_of_inches() {
    assert!(RULES.summary("ground-medium laser-mk2 laser-mk2 laser-mk2").starts_with("Speed 11,"));
    assert!(RULES.summary("ground-medium laser-mk2").starts_with("Speed 12,"));
}

#[test]
fn t_11_4_the_least_speed() {
    let laden = |unit: &str, speed: u32| RULES.faults(&format!("{unit}-small laser-mk1 move={speed}"));
    assert_eq!(
        [laden("ground", 5), laden("ground", 4), laden("flyer", 11), laden("flyer", 10), laden("hover", 5)],
        ["", "T-11.4", "", "T-11.4", ""]
    );
}

#[test]
fn t_11_5_w_t10_the_chassis_is_three_quarters_of_the_barrel() {
    assert_eq!(RULES.faults("ground-small length=5 width=6 missile-mk5"), "T-11.5");
    assert_eq!(RULES.faults("ground-small length=2 width=12 missile-mk5"), "");
}

#[test]
fn t_11_6_a_one_piece_vehicle_has_two_light_weapons() {
    let fits = ["laser-mk2 missile-mk2", "bow bow bow", "laser-mk3 length=8"]
        .map(|it| RULES.faults(&format!("ground-one-piece {it}")));
    assert_eq!(fits, ["", "T-11.6", "T-11.6"]);
}

#[test]
fn t_11_7_a_flyer_has_three_weapons_up_to_mk3_or_by_a_switch_four() {
    assert_eq!(RULES.faults("hover-medium missile-mk4"), "T-11.7");
    let flyer = "{name='F', unit='hover-medium', items=['bomb-mk1', 'bomb-mk1', 'laser-mk1', 'laser-mk3']}, {name='P', unit='spaceman', aboard='F'}";
    assert_eq!(RULES.army_faults(flyer, ""), "T-11.7");
    assert_eq!(RULES.army_faults(flyer, "[switches]\nfour-flyer-weapons = 'on'"), "");
}

#[test]
fn t_11_8_bombs_are_for_flyers_and_mass_drivers_for_bases() {
    let fits = ["hover-small bomb-mk1", "ground-small bomb-mk1", "building-1 bomb-mk1", "ground-large mass-driver-mk1"];
    assert_eq!(fits.map(|it| RULES.faults(it)), ["", "T-11.8", "T-11.8", "T-11.8"]);
}

#[test]
fn t_11_9_a_vehicle_needs_a_drive_and_a_driver_and_without_controls_goes_straight() {
    assert_eq!(RULES.army_faults("{name='Car', unit='ground-small'}", ""), "T-11.9");
    assert_eq!(RULES.faults("ground-small drive=off"), "T-11.9");
    let mut fight = RULES
        .battle(&format!("spawn Car as ground-small for Red at 10,10 controls=off / {}", crew("Dan", "Red", "Car")));
    fight.no("Car moves to 14,14", "T-11.9").ok("Car moves to 16,10");
}

#[test]
fn t_11_10_t_16_4_outstanding_features_have_an_agreed_price_with_a_floor() {
    let fitted = |unit: &str, item: &str, cost: u32| {
        let units = format!(
            "{{name='It', unit='{unit}', cost=0, items=[{{item='{item}', cost={cost}}}]}}, {{name='P', unit='spaceman', cost=0, aboard='It'}}"
        );
        (RULES.appraise(&units, "").cost.number(), RULES.army_faults(&units, ""))
    };
    assert_eq!(
        [fitted("ground-small", "ovm", 8), fitted("ground-small", "ovm", 4)],
        [(8.0, String::new()), (4.0, "T-11.10".into())]
    );
    assert_eq!(
        [fitted("building-1", "oaf", 10), fitted("building-1", "oaf", 9)],
        [(10.0, String::new()), (9.0, "T-16.4".into())]
    );
}

#[test]
fn t_12_3_w_t12_models_match_their_size() {
    let laser = |stat: &str| {
        RULES.army_faults(&format!("{{name='It', unit='emplacement', items=[{{item='laser-mk3', {stat}}}]}}"), "")
    };
    assert_eq!(["pieces=3", "pieces=2", "size=10", "size=9"].map(laser), ["", "T-12.3", "", "T-12.3"]);
}

#[test]
fn t_12_5_turrets_may_be_shared_and_a_hinge_adds_range() {
    let pair = |name: &str| {
        let gun = |name| format!("{{item='laser-mk1', with=['turret'], turret='{name}'}}");
        RULES
            .appraise(
                &format!("{{name='It', unit='ground-small', cost=0, items=[{}, {}]}}", gun("main"), gun(name)),
                "",
            )
            .cost
            .number()
    };
    assert_eq!((pair("main"), pair("rear")), (38.0, 48.0));
    assert_eq!(RULES.cost("emplacement missile-mk1+hinge") - RULES.cost("emplacement missile-mk1"), 10.0);
    assert!(RULES.quote("ground-small missile-mk1+hinge", "spaceman", 26.0).starts_with("5/6"));
    assert_eq!(RULES.faults("ground-small laser-mk1+hinge"), "T-12.5");
}

#[test]
fn t_16_1_w_t15_a_building_costs_by_its_longest_diagonal() {
    assert_eq!(
        ["1", "2", "3", "4", "5"].map(|rating| RULES.cost(&format!("building-{rating} span=12 floors=2"))),
        [240.0, 480.0, 960.0, 1920.0, 2880.0]
    );
    assert_eq!((RULES.cost("building-1 length=3 width=4"), RULES.cost("building-1 span=12,8")), (50.0, 200.0));
    assert_eq!(RULES.cost("building-3 span=1.01 turret laser-mk1"), 41.0 + 10.0 + 26.0);
}

#[test]
fn t_16_2_a_wall_costs_by_length_and_height_rounded_up() {
    assert_eq!(RULES.cost("wall length=11 height=1.5 material=building-3"), 24.0);
    assert_eq!(RULES.summary("wall material=building-3"), "Armor 3d10");
}

#[test]
fn t_16_3_the_first_door_and_computer_are_free() {
    assert_eq!(RULES.cost("building-1 cost=0 door computer-bank"), 0.0);
    assert_eq!(RULES.cost("building-1 cost=0 door door computer-bank computer-bank computer-bank"), 15.0);
}

#[test]
fn t_16_8_emplacing_a_weapon_costs_twelve_more_unless_it_is_a_mass_driver() {
    assert_eq!((RULES.cost("emplacement laser-mk1"), RULES.cost("emplacement mass-driver-mk1")), (26.0, 40.0));
}
