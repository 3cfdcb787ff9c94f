use super::*;

#[test]
fn l_1_2_w_1_three_dots_are_an_inch() {
    let bench = moving(&format!(
        "spawn Ann as spaceman at 0,0\n{}",
        vehicle("Car", "small-vehicle", "Red", "length=6 width=3")
    ));
    assert!(bench.allows("Ann moves by 15 dots,0") && !bench.allows("Ann moves by 16 dots,0"));
    let footprint = bench.piece("Car").footprint.unwrap();
    assert_eq!((footprint.length.0, footprint.width.0), (2.0, 1.0));
}

#[test]
fn l_2_1_w_2_an_army_may_cost_its_limit_and_no_more() {
    let over = |cost| appraise("limit = 500", &format!(r#"{{ unit = "base", cost = {cost} }}"#)).objections;
    assert_eq!((over(500).len(), over(501)[0].rule.as_str()), (0, "L-2.1"));
}

#[test]
fn l_2_2_troopers_have_their_stats_and_pay_for_weapons() {
    for (unit, points, summary) in [
        ("spaceman", 5.0, "Move 5, 5 HP"),
        ("android", 10.0, "Move 7, 6 HP"),
        ("mechanic", 10.0, "Move 5, 5 HP"),
        ("space-driver", 5.0, "Move 5, 5 HP"),
    ] {
        let line = appraise("", &format!(r#"{{ unit = "{unit}", items = ["force-pistol"] }}"#)).lines.remove(0);
        assert_eq!((line.each.number(), line.summary.as_str()), (points + 2.0, summary));
    }
    assert_eq!(
        quote("android", "force-pistol", "spaceman", &[], 3.0),
        quote("spaceman", "force-pistol", "spaceman", &[], 3.0)
    );
}

#[test]
fn l_2_3_w_14_a_squad_is_five_with_a_human() {
    let squad = |men, androids| {
        format!(r#"{{ unit = "{men}", squad = "A" }}, {{ unit = "android", count = {androids}, squad = "A" }}"#)
    };
    assert_eq!((broken(&squad("spaceman", 4)).len(), cost(&squad("spaceman", 4))), (0, 45.0));
    for units in
        [squad("spaceman", 3), squad("spaceman", 5), squad("android", 4), r#"{ unit = "spaceman" }"#.to_owned()]
    {
        assert_eq!(broken(&units), ["L-2.3"], "{units}");
    }
    assert!(broken(&squad("space-driver", 4)).contains(&"L-2.3".to_owned()));
}

#[test]
fn l_2_7_l_8_2_l_12_7_l_12_8_the_players_say_whether_a_model_will_do() {
    assert_eq!(broken(r#"{ unit = "spaceman", count = 5, squad = "A", modelled = false }"#), ["L-2.7"]);
    assert_eq!(broken(&driven("flyer", "modelled = false")), ["L-8.2"]);
    assert_eq!(broken(r#"{ unit = "base", modelled = false }"#), ["L-12.7"]);
    assert_eq!(broken(r#"{ unit = "base", items = [{ item = "oaf", modelled = false }] }"#), ["L-12.8"]);
}

#[test]
fn l_3_1_hand_weapons_and_gear_are_as_printed() {
    let printed = [
        ("gyro-pistol", 1.0, "6/12 in, 4+/5+, 2 damage", 5.0),
        ("death-gun", 5.0, "12/24 in, 4+/5+, 8 damage", 3.0),
        ("force-pistol", 2.0, "4/10 in, 4+/5+, 5 damage", 5.0),
        ("energy-staff", 3.0, "1/5 in, 3+/6+, 6 damage", 4.0),
        ("electro-sword", 1.0, "1 in, 4+, 3 damage", 5.0),
        ("vibro-pike", 1.0, "1/6 in, 4+/7+, 2 damage", 5.0),
        ("power-axe", 2.0, "1 in, 4+, 4 damage", 4.0),
        ("stun-axe", 1.0, "1 in, 5+, 2 damage", 5.0),
        ("zap-lance", 2.0, "1/3 in, 4+/5+, 4 damage", 3.0),
    ];
    for (key, points, stats, speed) in printed {
        let bench = deploying(&format!("spawn Ann as spaceman with {key} at 0,0"));
        assert_eq!(
            (bench.piece("Ann").cost - 5.0, bench.piece_info("Ann").stats[2].1.as_str(), bench.speed("Ann")),
            (points, stats, speed)
        );
    }
    for (key, points) in [("shield", 3.0), ("body-armor", 5.0), ("jet-pack", 10.0), ("cb", 2.0), ("tool", 5.0)] {
        let units = format!(
            r#"{{ unit = "spaceman", count = 4, squad = "A" }}, {{ unit = "android", squad = "A", items = ["{key}"] }}"#
        );
        assert_eq!((cost(&units) - 30.0, broken(&units).len()), (points, 0));
    }
}

#[test]
fn l_3_2_attachments_go_once_each_on_a_firearm_and_combine() {
    let both = r#"{ item = "gyro-pistol", with = ["slug-accelerator", "centrifugal-stabilizer"] }"#;
    assert_eq!((cost(&squad_with(both)), broken(&squad_with(both)).len()), (30.0, 0));
    let bench = duel("gyro-pistol+slug-accelerator+centrifugal-stabilizer", 8.0, "nothing");
    assert_eq!(bench.piece_info("Ann").stats[2].1, "8/17 in, 2+/4+, 4 damage");
    assert_eq!(broken(&squad_with(r#"{ item = "power-axe", with = ["slug-accelerator"] }"#)), ["L-3.2"]);
    assert_eq!(
        broken(&squad_with(r#"{ item = "death-gun", with = ["slug-accelerator", "slug-accelerator"] }"#)),
        ["L-3.2"]
    );
}

#[test]
fn l_3_3_a_trooper_has_two_hands_and_one_of_each_protection() {
    assert!(broken(&squad_with(r#""death-gun", "shield", "body-armor", "jet-pack""#)).is_empty());
    for items in [
        r#""gyro-pistol", "cb", "tool""#,
        r#""shield", "shield""#,
        r#""body-armor", "body-armor""#,
        r#""jet-pack", "jet-pack""#,
    ] {
        assert_eq!(broken(&squad_with(items)), ["L-3.3"], "{items}");
    }
}

#[test]
fn house_rules_add_a_weapon_and_change_a_trooper() {
    let mut bench = deploying("");
    bench.adopt("[units.spaceman]\nhp = 9\n[weapons.ray-gun]\nlike = \"force-pistol\"\ndamage = 7").unwrap();
    bench.run("spawn Ann as spaceman with Ray Gun at 0,0\nspawn Bob for Blue at 3,0\nstart dice 6 1\nend phase\nAnn shoots Bob dice 4");
    assert_eq!(bench.left("Bob"), 2);
}

#[test]
fn an_army_of_another_ruleset_is_refused_by_name() {
    let problem = deploying("")
        .referee
        .read_army(&Document::new("red.toml", "name = \"Reds\"\nrules = \"freeplay\""))
        .unwrap_err();
    assert!(problem.message.contains("\"Reds\" is a freeplay army"), "{problem}");
}
