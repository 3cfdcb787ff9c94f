use super::*;

/// From one of Red's movement phases to the next, with Blue having nobody on the table.
const NEXT_TURN: &str = "end phase\nend phase";
const TEAM: &str = "spawn Op with cb squad=A at 0,0\nspawn Ann squad=A at 0,2";
const MECHANIC: &str = "spawn Max as mechanic with tool, gyro-pistol at 2,0\n";

/// The fire phase, with Max beside a small vehicle that has 10 SP left.
fn workshop(more: &str) -> Bench {
    firing(&format!("{MECHANIC}{}points Car left=10\n{more}", vehicle("Car", "small-vehicle", "Red", "at 0,0")))
}

#[test]
fn l_14_1_a_squad_with_no_comm_op_moves_every_other_turn_and_always_attacks() {
    let mut bench = moving(TEAM);
    assert!(bench.run(&format!("Ann moves by 1,0\n{NEXT_TURN}")).allows("Ann moves by 1,0"));
    assert_eq!(bench.run("kill Op").breaks("Ann moves by 1,0"), ["L-14.1"]);
    assert!(bench.run("end phase").allows("Ann shoots 3,3"));
    assert!(bench.run("end phase").allows("Ann moves by 1,0"));
}

#[test]
fn l_14_2_vehicles_crew_and_mechanix_need_no_radio() {
    let mut bench = moving(&format!("{MECHANIC}{}", vehicle("Car", "flyer", "Red", "at 9,9")));
    bench.run(&format!("Max moves by 1,0\nCar moves by 1,0\n{NEXT_TURN}"));
    assert!(bench.allows("Max moves by 1,0") && bench.allows("Car moves by 1,0"));
}

#[test]
fn l_14_3_w_15_an_android_that_serves_moves_every_other_turn_and_frees_the_rest() {
    let mut bench = moving(&format!("{TEAM}\nspawn Bot as android squad=A count=2 at 0,4"));
    bench.run(&format!("A moves by 1,0\nkill Op\n{NEXT_TURN}"));
    let free = |bench: &Bench| ["Ann", "Bot 1", "Bot 2"].map(|name| bench.allows(&format!("{name} moves by 1,0")));
    assert_eq!((free(&bench), bench.breaks("Bot 1 moves by 1,0")), ([true, false, true], vec!["L-14.3".to_owned()]));
    assert_eq!(free(bench.run("comm-op Bot 2")), [true, true, false]);
    assert_eq!(free(bench.run("comm-op Bot 2")), [false; 3]);
}

#[test]
fn l_14_4_an_android_needs_a_human_and_never_drives_or_works_a_gun_alone() {
    assert_eq!(broken(r#"{ unit = "android" }"#), ["L-14.4"]);
    assert!(
        broken(&format!(r#"{}, {{ unit = "android", aboard = "Car" }}"#, driven("medium-vehicle", "length = 9")))
            .is_empty()
    );
    let machines = "spawn Car as flyer at 9,9\nspawn Gun as bunker with laser-mk1 at 0,0\nspawn Bot as android count=2";
    let bench = firing(&format!("{machines}\nboard Bot 1 Car\nboard Bot 2 Gun"));
    assert!(bench.wears("Car", "no driver") && bench.breaks("Gun shoots 5,0") == ["L-13.4"]);
}

#[test]
fn l_14_5_an_android_with_no_humans_heads_for_the_nearest_and_may_join_them() {
    let strays = "spawn Cy squad=B at 9,9\nspawn Bot as android with gyro-pistol squad=B at 9,0\nkill Cy";
    assert_eq!(moving(strays).breaks("Bot moves by 1,0"), ["L-14.5"]);
    let mut bench = moving(&format!("{TEAM}\n{strays}"));
    assert_eq!([bench.breaks("Bot moves by 0,1"), bench.breaks("Bot joins")], [["L-14.5"]; 2]);
    assert!(bench.run("Bot moves by -7,0\nend phase").allows("Bot shoots 5,5"));
    assert_eq!(bench.run("end phase\nBot moves by -1,0\nBot joins").piece("Bot").squad.as_deref(), Some("A"));
}

#[test]
fn l_15_1_a_mechanic_needs_a_tool_and_five_other_men() {
    let staff =
        |count, items| broken(&format!(r#"{SQUAD}, {{ unit = "mechanic", count = {count}, items = [{items}] }}"#));
    assert!(staff(1, r#""tool""#).is_empty());
    assert_eq!([staff(1, ""), staff(2, r#""tool""#)], [["L-15.1"]; 2]);
    assert_eq!(workshop("edit Max with nothing").breaks("Max repairs Car")[0], "L-15.1");
}

#[test]
fn l_15_2_a_recovery_vehicle_holds_ten_parts_and_its_mechanic_may_drive() {
    let truck = |unit, parts| {
        let truck = format!(
            r#"{{ name = "Car", unit = "{unit}", items = ["recovery-vehicle", {{ item = "spare-part", count = {parts} }}] }}"#
        );
        format!(r#"{truck}, {SQUAD}, {{ unit = "mechanic", items = ["tool"], aboard = "Car" }}"#)
    };
    let line = |parts| appraise("", &truck("small-vehicle", parts)).lines.remove(0);
    assert_eq!(
        (line(10).each.number(), [0, 1, 10].map(|parts| line(parts).summary[5..7].to_owned())),
        (70.0, ["14", "13", "13"].map(String::from))
    );
    assert!(broken(&truck("small-vehicle", 10)).is_empty());
    assert_eq!([broken(&truck("small-vehicle", 11)), broken(&truck("large-vehicle", 0))], [["L-15.2"]; 2]);
}

#[test]
fn l_15_3_a_repair_bay_needs_its_mechanic_and_adds_one_to_his_rolls() {
    let bay =
        |parts| format!(r#"{{ unit = "base", items = ["repair-bay", {{ item = "spare-part", count = {parts} }}] }}"#);
    let staffed = |parts| format!(r#"{}, {SQUAD}, {{ unit = "mechanic", items = ["tool"] }}"#, bay(parts));
    assert_eq!(
        (broken(&staffed(15)).len(), [broken(&staffed(16)), broken(&bay(0))]),
        (0, [["L-15.3"]; 2].map(|ids| ids.map(String::from).to_vec()))
    );
    assert_eq!(workshop("spawn Fort as base with repair-bay at 7,0").run("Max repairs Car dice 4 6").left("Car"), 17);
    assert_eq!(workshop("spawn Fort as base with repair-bay at 7.1,0").run("Max repairs Car dice 4").left("Car"), 10);
}

#[test]
fn l_15_4_a_machine_is_mended_on_five_and_an_android_on_six_up_to_its_total() {
    let mut bench = workshop("spawn Bot as android at 2,1\npoints Bot left=4\nspawn Ann at 2,-1\npoints Ann left=1");
    for (order, name, left) in
        [("Car dice 4", "Car", 10), ("Car dice 5 3", "Car", 13), ("Bot dice 5", "Bot", 4), ("Bot dice 6 6", "Bot", 6)]
    {
        assert_eq!(bench.run(&format!("Max repairs {order}")).left(name), left);
        bench.run("undo");
    }
    assert_eq!([bench.breaks("Max repairs Ann"), bench.run("kill Car").breaks("Max repairs Car")], [["L-15.4"]; 2]);
}

#[test]
fn l_15_5_a_try_is_his_attack_in_the_fire_phase_from_within_an_inch() {
    let mut bench = workshop("");
    bench.run("Max repairs Car dice 1");
    assert_eq!([bench.breaks("Max repairs Car"), bench.breaks("Max shoots 5,5")], [["L-15.5"]; 2]);
    assert_eq!(bench.run("end phase").breaks("Max repairs Car"), ["L-4.4"]);
    assert_eq!(bench.run("end phase\nplace Max at 2.1,0").breaks("Max repairs Car"), ["L-15.5"]);
}

#[test]
fn l_15_6_salvage_needs_four_sets_a_clock_and_uses_up_the_wreck() {
    let mut bench = workshop("kill Car");
    assert!(bench.run("Max salvages Car dice 3").wears("Car", "wreck"));
    for (face, seconds) in [(2, 30), (3, 60), (4, 60), (5, 90)] {
        let story = bench.run(&format!("undo\nMax salvages Car dice 4 {face} answer nothing")).story();
        assert!(story.contains(&format!("{seconds} seconds")), "{story}");
    }
    assert_eq!(bench.run(NEXT_TURN).breaks("Max salvages Car"), ["L-15.6"]);
}

#[test]
fn l_15_7_the_players_say_what_was_built_and_from_how_many_parts() {
    let mut bench = workshop("kill Car");
    bench.enlist(0, r#"{ name = "Fort", unit = "base", items = ["repair-bay", { item = "spare-part", count = 9 }] }"#);
    bench.run("place Fort at 7,0\nMax salvages Car dice 3 1 answer emplacement answer Missile Mk2 answer 4");
    assert_eq!(
        (bench.left("Rebuilt Car"), bench.piece_info("Fort").stats[1].1.as_str()),
        (10, "Repair Bay, 5 × Spare Part")
    );
}

#[test]
fn l_15_8_w_16_a_rebuilt_vehicle_is_free_slow_and_acts_from_the_next_turn() {
    let mut bench = workshop("kill Car");
    let salvage = "Max salvages Car dice 4 6 answer small-vehicle answer no";
    assert!(bench.refusal(&format!("{salvage} answer missile-mk5")).contains("L-8.7"));
    bench.run(&format!("{salvage} answer laser-mk1\nboard Max Rebuilt Car"));
    assert_eq!((bench.piece("Rebuilt Car").cost, bench.left("Rebuilt Car")), (0.0, 25));
    assert_eq!(bench.breaks("Rebuilt Car shoots 5,0")[0], "L-15.8");
    assert_eq!(bench.run("end phase").speed("Rebuilt Car"), 6.0);
    assert_eq!(bench.breaks("Rebuilt Car moves by 0,3"), ["L-8.3"]);
}
