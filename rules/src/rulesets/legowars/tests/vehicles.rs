use super::*;

fn car(unit: &str, items: &str) -> String {
    vehicle("Car", unit, "Red", &format!("with {items} at 0,0"))
}

/// Red's vehicle after it has taken `damage` in the fire phase.
fn battered(unit: &str, items: &str, damage: u32) -> Bench {
    let mut bench = firing(&format!("{}edit Car hp=500\nspawn Bob for Blue at 0,9", car(unit, items)));
    bench.adopt(&format!("[weapons.force-pistol]\nshort = 30\ndamage = {damage}")).unwrap();
    bench.run("Bob shoots Car anyway dice 6");
    bench
}

#[test]
fn l_8_1_the_plate_decides_the_class() {
    let plate = |unit, length, width| broken(&driven(unit, &format!("length = {length}, width = {width}")));
    for (unit, length, width) in
        [("small-vehicle", 6, 6), ("medium-vehicle", 2, 8), ("large-vehicle", 12, 4), ("flyer", 8, 16)]
    {
        assert!(plate(unit, length, width).is_empty(), "{unit}");
    }
    for (unit, length, width) in
        [("small-vehicle", 8, 2), ("large-vehicle", 8, 10), ("large-vehicle", 25, 12), ("flyer", 16, 9)]
    {
        assert_eq!(plate(unit, length, width), ["L-8.1"], "{unit}");
    }
    let line = |unit| appraise("", &driven(unit, "controls = true")).lines.remove(0);
    let printed = ["small-vehicle", "medium-vehicle", "large-vehicle", "flyer"]
        .map(|unit| format!("{} {}", line(unit).each.number(), line(unit).summary));
    assert_eq!(printed, ["50 Move 14, 25 SP", "75 Move 12, 35 SP", "100 Move 10, 45 SP", "85 Move 20, 30 SP"]);
}

#[test]
fn l_8_4_a_vehicle_needs_a_driver_who_may_come_free() {
    assert_eq!(broken(r#"{ unit = "flyer" }"#), ["L-8.4"]);
    assert_eq!(appraise("switches = { crew-cost = 0 }", &driven("flyer", "length = 9")).cost.number(), 85.0);
    let mut bench = moving(&format!("{}spawn Bob for Blue at 9,0\nkill Carman", car("small-vehicle", "laser-mk1")));
    assert!(bench.breaks("Car moves by 1,0").contains(&"L-8.4".to_owned()));
    assert_eq!(bench.run("end phase").breaks("Car shoots Bob")[0], "L-8.4");
}

#[test]
fn l_8_5_armour_adds_points_and_weight_and_stops_nothing() {
    let armoured =
        |count| driven("small-vehicle", &format!(r#"items = [{{ item = "vehicle-armor", count = {count} }}]"#));
    let line = appraise("", &armoured(3)).lines.remove(0);
    assert_eq!(
        (line.each.number(), line.summary.as_str(), broken(&armoured(4))),
        (200.0, "Move 11, 55 SP", vec!["L-8.5".to_owned()])
    );
    assert_eq!(battered("small-vehicle", "vehicle-armor", 5).left("Car"), 495);
}

#[test]
fn l_8_6_speed_must_stay_at_least_one_at_purchase_and_on_loading() {
    let guns = r#"items = ["ballistic-mk3", "ballistic-mk3", "ballistic-mk3""#;
    assert!(broken(&driven("large-vehicle", &format!("{guns}]"))).is_empty());
    assert_eq!(broken(&driven("large-vehicle", &format!("{guns}, \"laser-mk1\"]"))), ["L-8.6"]);
    let heavy = car("large-vehicle", "ballistic-mk3, ballistic-mk3, ballistic-mk3");
    assert_eq!(
        moving(&format!("{heavy}spawn Man count=4 squad=A\nboard A Car\nspawn Ann at 0,2")).breaks("Ann embarks Car"),
        ["L-8.6"]
    );
}

#[test]
fn l_8_7_w_7_a_chassis_is_three_quarters_as_long_as_a_barrel() {
    assert_eq!(broken(&driven("small-vehicle", r#"items = ["missile-mk5"]"#)), ["L-8.7"]);
    let large = |length| {
        broken(&driven(
            "large-vehicle",
            &format!(r#"length = 4, width = {length}, items = ["missile-mk5", "laser-mk3"]"#),
        ))
    };
    assert_eq!((large(12).len(), large(11)), (0, vec!["L-8.7".to_owned()]));
}

#[test]
fn l_8_8_a_flyer_has_three_light_weapons_and_only_it_has_bombs() {
    assert!(broken(&driven("flyer", r#"items = ["laser-mk2", "missile-mk2", "bomb-mk2"]"#)).is_empty());
    for items in [r#""bomb-mk1", "bomb-mk1", "bomb-mk1", "bomb-mk1""#, r#""laser-mk3""#, r#""ballistic-mk1""#] {
        assert_eq!(broken(&driven("flyer", &format!("items = [{items}]"))), ["L-8.8"], "{items}");
    }
    assert_eq!(broken(&driven("large-vehicle", r#"items = ["bomb-mk1"]"#)), ["L-8.8"]);
}

#[test]
fn l_8_9_a_flyer_is_six_inches_up_whatever_its_post() {
    let mut bench = moving(&format!(
        "{}spawn Bob for Blue at 8,0\nterrain wall from 4,-5 to 4,5 height 2",
        car("flyer", "laser-mk1")
    ));
    assert_eq!(bench.breaks("Car rams Bob"), ["L-8.9"]);
    assert_eq!(bench.run("Car moves to 12,0,2.5\nplace Car at 0,0,2.5\nend phase").left("Bob"), 5);
    let card = bench.card("Car shoots Bob");
    assert_eq!((card.preview.unwrap().distance.value.0, card.objections.len()), (10.0, 0));
}

#[test]
fn l_8_10_a_vehicle_costs_the_sum_of_its_parts() {
    let items =
        r#"items = [{ item = "ballistic-mk1", with = ["turret", "hinge"] }, "vehicle-armor", "recovery-vehicle"]"#;
    assert_eq!(cost(&driven("medium-vehicle", items)), 75.0 + 5.0 + 10.0 + 45.0 + 45.0 + 50.0 + 20.0);
}

#[test]
fn l_9_1_mounted_weapons_are_as_printed_and_no_trooper_carries_one() {
    let printed = "missile-mk1 10 -1 4: 10/20 in, 1+/2+, 5 damage
                   missile-mk2 20 -1 6: 12/25 in, 2+/3+, 7 damage
                   missile-mk3 40 -1 10: 15/30 in, 3+/4+, 10 damage
                   missile-mk4 80 -2 13: 17/35 in, 4+/5+, 12 damage
                   missile-mk5 160 -3 16: 20/40 in, 5+/6+, 15 damage
                   laser-mk1 20 -1 1: 10/20 in, 2+/3+, 5 damage
                   laser-mk2 40 -1 2: 15/30 in, 3+/4+, 10 damage
                   laser-mk3 80 -1 3: 20/40 in, 4+/5+, 15 damage
                   ballistic-mk1 10 -1 12: 12/24 in, 3+/5+, 10 damage
                   ballistic-mk2 40 -1 6: 8/16 in, 1+/2+, 5 damage
                   ballistic-mk3 40 -3 24: 30/60 in, 4+/5+, 5 damage
                   ballistic-mk4 80 -2 18: 12/24 in, 4+/5+, 15 damage
                   bomb-mk1 15 -1 2: dropped, 4+, 8 damage
                   bomb-mk2 25 -2 4: dropped, 5+, 10 damage";
    for row in printed.lines().map(str::trim) {
        let key = row.split(' ').next().unwrap();
        let bench = deploying(&car("large-vehicle", key));
        let listing = crate::model::Listing::find(&bench.referee.catalogue().items, "item", key).unwrap();
        let size = &listing.fields.iter().find(|field| field.key == "size").unwrap().value;
        assert_eq!(format!("{key} {} {} {size}: {}", listing.cost, bench.speed("Car") - 10.0, listing.summary), row);
    }
    assert_eq!(broken(&squad_with(r#""laser-mk1""#)), ["L-9.1"]);
}

#[test]
fn l_9_2_w_10_a_mk3_laser_is_three_las_pieces() {
    let laser =
        |size| broken(&driven("small-vehicle", &format!(r#"items = [{{ item = "laser-mk3", size = {size} }}]"#)));
    assert_eq!((laser(3).len(), laser(2)), (0, vec!["L-9.2".to_owned()]));
}

#[test]
fn l_9_3_a_fixed_weapon_fires_within_45_degrees_of_its_facing_at_any_part_of_a_target() {
    let mut bench = deploying("spawn Bob for Blue at 5,5\nspawn Fort as base for Blue length=40 width=1 at 0,-9");
    bench.enlist(0, &driven("small-vehicle", r#"items = ["laser-mk1", { item = "laser-mk2", facing = 90 }]"#));
    bench.run("place Car at 0,0\nstart dice 6 1\nend phase");
    assert!(bench.allows("Car shoots Bob with laser-mk1") && bench.allows("Car shoots Fort with laser-mk1"));
    assert_eq!(bench.run("place Bob at 5,5.1").breaks("Car shoots Bob with laser-mk1"), ["L-9.3"]);
    assert_eq!(bench.card("Car shoots Bob").preview.unwrap().weapon, "Laser Mk2");
    assert!(bench.run("switch arc-half-angle 90").allows("Car shoots Bob with laser-mk1"));
}

#[test]
fn l_9_4_with_no_hinge_a_missile_or_ballistic_has_only_its_short_range() {
    let rules = |weapon| {
        quote("large-vehicle", weapon, "spaceman", &[], 13.0)
            .objections
            .into_iter()
            .map(|one| one.rule)
            .collect::<String>()
    };
    assert_eq!(
        ["missile-mk2", "ballistic-mk1", "ballistic-mk1+hinge", "laser-mk1", "missile-mk2+turret"].map(rules),
        ["L-9.4", "L-9.4", "", "", "L-9.4"]
    );
}

#[test]
fn l_9_5_a_turret_fires_all_round_and_is_paid_for_once() {
    let behind =
        |items| firing(&format!("{}spawn Bob for Blue at -5,0", car("small-vehicle", items))).allows("Car shoots Bob");
    assert_eq!(["missile-mk1+turret", "missile-mk1+hinge"].map(behind), [true, false]);
    let pair = |a, b| {
        let laser = |mount| format!(r#"{{ item = "laser-mk1", with = ["turret"], mount = "{mount}" }}"#);
        cost(&driven("small-vehicle", &format!("items = [{}, {}]", laser(a), laser(b))))
    };
    assert_eq!([pair("top", "Top"), pair("top", "rear")], [140.0, 185.0]);
}

#[test]
fn l_9_6_w_8_the_speed_that_missiles_cost_returns_in_the_next_turn() {
    let mut bench = firing(&format!("{}spawn Bob for Blue at 9,0", car("large-vehicle", "missile-mk5, missile-mk5")));
    assert_eq!(
        [bench.speed("Car"), bench.run("Car shoots Bob dice 1\nCar shoots Bob dice 1").speed("Car")],
        [4.0, 4.0]
    );
    assert_eq!(bench.run("end phase").speed("Car"), 10.0);
}

#[test]
fn l_9_7_a_bomb_falls_in_the_movement_phase_and_a_miss_is_a_dud() {
    let mut bench = moving(&format!("{}spawn Bob for Blue at 0.5,0", car("flyer", "bomb-mk2")));
    assert_eq!((bench.run("Car bombs Bob dice 4").story(), bench.left("Bob")), ("Dud".into(), 5));
    assert_eq!((bench.run("undo\nCar bombs Bob dice 5").left("Bob"), bench.speed("Car")), (0, 18.0));
    assert_eq!(bench.run("undo\nend phase").breaks("Car bombs Bob"), ["L-4.4"]);
}

#[test]
fn l_9_8_a_bomb_hits_within_an_inch_of_the_path_and_a_base_on_its_roof() {
    let targets = "spawn Bob for Blue at 5,1\nspawn Cy for Blue at 5,-1.1\nspawn Fort as base for Blue with triple-wall, extra-level at 12,0";
    let mut bench = moving(&format!(
        "{}{}{targets}",
        car("flyer", "bomb-mk1, bomb-mk1, laser-mk1+turret"),
        vehicle("Jet", "flyer", "Blue", "at 0,0")
    ));
    assert_eq!(bench.breaks("Car bombs Bob"), ["L-9.8"]);
    bench.run("Car moves to 17,0");
    assert_eq!(
        [bench.breaks("Car bombs Cy with bomb-mk1"), bench.breaks("Car bombs Jet with bomb-mk1")],
        [["L-9.8"]; 2]
    );
    assert!(bench.refusal("Car bombs Fort level=2 dice 4").contains("no bearing"));
    bench.run("Car bombs Bob dice 4\nCar bombs Fort dice 4");
    assert_eq!([bench.left("Bob"), bench.left("Fort")], [0, 292]);
    assert!(bench.run("end phase").allows("Car shoots Jet"));
}

#[test]
fn l_10_1_a_turns_damage_adds_up_to_one_roll_for_a_vehicle_only() {
    assert!(battered("small-vehicle", "nothing", 9).refusal("end phase dice 6").contains("not needed"));
    assert!(
        battered("small-vehicle", "nothing", 5)
            .run("Bob shoots Car anyway dice 6\nend phase dice 6")
            .wears("Car", "no steering")
    );
    let mut bench = battered("small-vehicle", "nothing", 5);
    assert!(
        bench
            .run("end phase\nend phase\nBob shoots Car anyway dice 6")
            .refusal("end phase dice 6")
            .contains("not needed")
    );
    assert!(battered("bunker", "nothing", 15).refusal("end phase dice 6").contains("not needed"));
}

#[test]
fn l_10_2_w_17_a_critical_needs_five_then_four_and_is_automatic_at_thirty() {
    let is_critical =
        |damage, orders: &str| battered("small-vehicle", "nothing", damage).run(orders).wears("Car", "no steering");
    for (damage, needed) in [(10, 5), (19, 5), (20, 4), (29, 4)] {
        assert_eq!(
            [needed - 1, needed].map(|face| is_critical(damage, &format!("end phase dice {face}"))),
            [false, true]
        );
    }
    assert_eq!(battered("small-vehicle", "nothing", 30).card("end phase").roll, None);
    assert!(is_critical(30, "end phase"));
    assert_eq!(
        [2, 3].map(|face| is_critical(30, &format!("switch critical-at-30 formula\nend phase dice {face}"))),
        [false, true]
    );
}

#[test]
fn l_10_3_criticals_take_whole_groups_in_order() {
    let again = "end phase\nBob shoots Car anyway dice 6";
    let mut bench = battered("large-vehicle", "laser-mk1, ballistic-mk2, missile-mk1, missile-mk1", 30);
    for (lost, speed) in
        [("missiles", 8.0), ("ballistics", 8.0), ("lasers", 8.0), ("steering", 8.0), ("power plant", 0.0)]
    {
        assert!(bench.run("end phase").story().contains(lost), "{lost}: {}", bench.story());
        assert_eq!(bench.speed("Car"), speed);
        bench.run(again);
    }
    assert_eq!(bench.breaks("Car shoots Bob with laser-mk1")[0], "L-10.3");
    let mut bench = battered("flyer", "nothing", 30);
    assert_eq!(bench.run(&format!("end phase\n{again}\nend phase")).left("Carman"), 0);
}
