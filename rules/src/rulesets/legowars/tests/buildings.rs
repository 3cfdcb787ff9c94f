use super::*;

fn base(rest: &str) -> String {
    format!(r#"{{ name = "Fort", unit = "base", length = 8, width = 6, {rest} }}"#)
}

fn gun(unit: &str, rest: &str) -> String {
    format!(r#"{{ name = "Gun", unit = "{unit}", {rest} }}, {{ unit = "gunner", aboard = "Gun" }}"#)
}

/// Ann with a Death Gun, and a Blue base at 0,0 whose front faces +x.
fn siege(items: &str) -> Bench {
    let mut bench = deploying("spawn Ann with death-gun at 12,0");
    bench.enlist(1, &base(&format!("items = [{items}]"))).run("place Fort at 0,0\nstart dice 6 1\nend phase");
    bench
}

#[test]
fn l_12_1_w_11_a_base_is_priced_by_its_rounded_diagonal() {
    let line = |rest| {
        let line = appraise("", &format!(r#"{{ unit = "base", {rest} }}"#)).lines.remove(0);
        format!("{} {}", line.each.number(), line.summary)
    };
    assert_eq!(
        ["length = 8, width = 6", "diagonal = 4.5", "diagonal = 4.49", "diagonal = 0.2"].map(line),
        ["250 300 SP", "125 150 SP", "100 120 SP", "25 30 SP"]
    );
}

#[test]
fn l_12_2_l_12_5_l_12_8_l_12_9_doors_levels_and_features_add_cost_and_no_points() {
    for (item, points) in
        [("extra-door", 25.0), ("extra-level", 75.0), ("oaf", 100.0), ("repair-bay", 30.0), ("single-wall", 0.0)]
    {
        let line = appraise("", &base(&format!(r#"items = ["{item}"]"#))).lines.remove(0);
        assert!(line.each.number() == 250.0 + points && line.summary.starts_with("300 SP"), "{item}: {line:?}");
    }
    assert_eq!(broken(&base(r#"items = ["laser-mk1"]"#)), ["L-12.9"]);
}

#[test]
fn l_12_3_w_12_walls_are_priced_by_the_dot_and_count_only_from_end_to_end() {
    let wall = |kind, level| {
        base(&format!(
            r#"items = [{{ item = "extra-level", count = 2 }}, {{ item = "{kind}-wall", level = {level}, dots = 20 }}]"#
        ))
    };
    assert_eq!(
        [wall("double", 1), wall("double", 2), wall("triple", 1)].map(|base| cost(&base) - 400.0),
        [200.0, 100.0, 500.0]
    );
    assert_eq!([broken(&wall("double", 3)), broken(&wall("triple", 2))], [["L-12.3"]; 2]);
    let left = |dots| {
        siege(&format!(r#"{{ item = "double-wall", side = "front", dots = {dots} }}"#))
            .run("Ann shoots Fort dice 6")
            .left("Fort")
    };
    assert_eq!([left(18), left(17)], [295, 292]);
}

#[test]
fn l_12_4_the_wall_in_the_line_of_fire_takes_its_share_and_a_corner_is_asked_about() {
    let mut bench = siege(r#"{ item = "triple-wall", side = "front" }, { item = "double-wall", side = "left" }"#);
    for (place, answer, left) in
        [("12,0", "", 298), ("0,9", "", 295), ("-12,0", "", 292), ("8,6", "answer triple wall", 298)]
    {
        assert_eq!(bench.run(&format!("place Ann at {place}\nAnn shoots Fort dice 6 {answer}")).left("Fort"), left);
        bench.run("undo");
    }
    assert_eq!(bench.run("place Ann at 12,0\nedit Ann with gyro-pistol\nAnn shoots Fort dice 6").left("Fort"), 300);
    assert_eq!(siege(r#""double-wall""#).run("Ann shoots Fort dice 6 answer double wall").left("Fort"), 295);
}

#[test]
fn l_12_6_w_13_each_level_up_needs_one_more_as_do_its_guns_but_not_its_troopers() {
    let mut bench = siege(r#"{ item = "extra-level", count = 2 }"#);
    assert_eq!([1, 2, 3].map(|level| bench.to_hit(&format!("Ann shoots Fort level {level}"))), ["1/2", "1/3", "1/6"]);
    bench.run("spawn Gun as emplacement for Blue level=2 at 3,0,2.4\nspawn Bob for Blue at 3,2,2.4");
    assert_eq!([bench.to_hit("Ann shoots Gun"), bench.to_hit("Ann shoots Bob")], ["1/3", "1/2"]);
}

#[test]
fn l_13_1_an_emplacement_holds_one_gun_up_to_mk3_and_never_moves() {
    assert!(broken(&gun("emplacement", r#"items = ["ballistic-mk3"]"#)).is_empty());
    for items in [r#""missile-mk4""#, r#""bomb-mk1""#, r#""laser-mk1", "laser-mk1""#] {
        assert_eq!(broken(&gun("emplacement", &format!("items = [{items}]"))), ["L-13.1"], "{items}");
    }
    let on_level = |level| {
        broken(&format!(
            "{}, {}",
            base("diagonal = 9"),
            gun("bunker", &format!(r#"level = {level}, items = ["missile-mk5"]"#))
        ))
    };
    assert_eq!((on_level(1).len(), on_level(2)), (0, vec!["L-13.1".to_owned()]));
    assert!(moving("spawn Gun as emplacement at 0,0").breaks("Gun moves by 1,0").contains(&"L-13.1".to_owned()));
}

#[test]
fn l_13_2_l_13_3_a_mount_goes_by_its_weapons_penalty_and_a_bunker_doubles_only_that() {
    let price = |unit, weapon| {
        let appraisal = appraise("", &gun(unit, &format!(r#"items = [{{ item = "{weapon}", with = ["hinge"] }}]"#)));
        format!("{} {}", appraisal.cost.number() - 45.0 - 5.0, appraisal.lines[0].summary)
    };
    let weapons = ["ballistic-mk1", "ballistic-mk4", "ballistic-mk3"];
    assert_eq!(weapons.map(|weapon| price("emplacement", weapon)), ["60 10 SP", "140 20 SP", "110 30 SP"]);
    assert_eq!(weapons.map(|weapon| price("bunker", weapon)), ["110 20 SP", "200 40 SP", "180 60 SP"]);
    let bench =
        firing("spawn Gun as emplacement with missile-mk1 at 0,0\nspawn Ann at 1,0\nspawn Bob for Blue at -11,0");
    assert_eq!(bench.breaks("Gun shoots Bob"), ["L-9.4", "L-9.3"]);
}

#[test]
fn l_13_4_a_gun_needs_an_operator_who_does_nothing_else_and_can_be_shot_in_the_open() {
    assert_eq!(broken(r#"{ unit = "emplacement", items = ["laser-mk1"] }"#), ["L-13.4"]);
    let mut bench =
        firing("spawn Gun as emplacement with laser-mk1 at 0,0\nspawn Ann at -1.6,0\nspawn Bob for Blue at 5,0");
    assert_eq!(bench.breaks("Gun shoots Bob"), ["L-13.4"]);
    assert_eq!(bench.run("place Ann at -1.5,0\nGun shoots Bob dice 1").breaks("Ann shoots Bob")[0], "L-13.4");
    assert!(bench.run("board Ann Gun").allows("Bob shoots Ann") && bench.allows("Bob shoots Gun"));
    assert_eq!(bench.run("spawn Box as bunker for Red at 2,3\nboard Ann Box").breaks("Bob shoots Ann"), ["L-11.3"]);
}
