use tabletop::{Inches, Point};

use super::*;
use crate::model::{Action, Order, Placement, SeededDice, verbs};

/// A small vehicle whose nose is at 1,10.
fn car(unit: &str) -> String {
    vehicle("Car", unit, "Red", "length=6 width=6 at 0,10")
}

#[test]
fn l_5_1_a_jet_pack_doubles_move_before_every_weapon_takes_its_toll() {
    let bench = moving(
        "spawn Ann as spaceman with jet-pack, death-gun, power-axe squad=A at 0,0\nspawn Cy as android squad=A at 0,5",
    );
    assert_eq!((bench.speed("Ann"), bench.speed("Cy")), (7.0, 7.0));
}

#[test]
fn l_5_2_a_move_is_the_length_of_its_path_in_three_dimensions() {
    let mut bench = moving("spawn Ann at 0,0");
    assert!(bench.allows("Ann moves to 3,4 facing 200") && bench.allows("Ann moves to 3,0,4"));
    assert_eq!([bench.breaks("Ann moves to 3,4,1"), bench.breaks("Ann moves via 3,0 to 3,4")], [["L-5.2"]; 2]);
    assert_eq!(bench.run("Ann moves by 2,0\nAnn moves by -2,0").speed("Ann"), 1.0);
}

#[test]
fn l_5_3_scenery_is_free_if_the_players_say_it_is_passable_and_a_jet_pack_hops_it() {
    let mut bench = moving(
        "spawn Ann at 0,0\nspawn Cy with jet-pack at 0,1\nterrain wall from 2,-5 to 2,5\nterrain water from 0,-5 to 9,5",
    );
    assert!(bench.allows("Ann moves by 5,0 passable") && bench.allows("Cy moves by 5,0"));
    assert!(bench.refusal("Cy moves by 5,0 no passable").contains("no bearing"));
    assert_eq!(bench.breaks("Ann moves by 5,0"), ["L-5.3"]);
}

#[test]
fn l_5_4_a_confirmed_collision_stops_the_vehicle_and_counts_whole_inches() {
    let mut bench = moving(&format!("{}spawn Bob for Blue at 3.9,10.5", car("small-vehicle")));
    assert_eq!(bench.run("Car moves by 8,0 answer no").piece("Car").at(), Some(Point::new(8.0, 10.0, 0.0)));
    bench.run("undo\nCar moves by 8,0 answer yes");
    assert_eq!(
        (bench.piece("Car").at().unwrap().x.rounded(), bench.left("Car"), bench.left("Bob")),
        (Inches(2.9), 23, 1)
    );
    assert_eq!(bench.breaks("Car moves by -1,0"), ["L-5.4"]);
}

#[test]
fn a_move_that_the_camera_saw_ends_where_it_was_seen_and_asks_only_about_its_end() {
    let bench = moving(&format!("{}spawn Bob for Blue at 4,10", car("small-vehicle")));
    for (x, bob_left) in [(3.3, 0), (9.0, 5)] {
        let seen = Placement { error: Inches(0.1), ..Placement::exact(Point::new(x, 10.0, 0.0), Default::default()) };
        let action = Action::from(Order::new(verbs::MOVE).by(bench.piece("Car").id).to(seen)).anyway();
        let mut after = deploying("");
        after.game = bench.game.clone();
        after.game.extend(&bench.referee.play_out(&bench.game, &action, &mut SeededDice::new(0, 0)).unwrap());
        assert_eq!((after.piece("Car").placement, after.left("Bob")), (Some(seen), bob_left));
    }
}

#[test]
fn l_5_5_w_4_ramming_a_building_costs_the_vehicle_double() {
    let mut bench = moving(&format!("{}spawn Fort as base for Blue with triple-wall at 17,10", car("small-vehicle")));
    bench.run("Car rams Fort");
    assert_eq!((bench.left("Car"), bench.left("Fort")), (1, 288));
    assert!(bench.run("end phase\nend phase dice 4").wears("Car", "no steering"));
    let mut bench = moving(&format!("{}terrain wall from 6,0 to 6,20 width 2", car("small-vehicle")));
    assert_eq!((bench.run("Car rams Wall").left("Car"), bench.game.terrain().len()), (17, 1));
}

#[test]
fn l_5_6_w_5_ramming_a_squad_costs_the_squad_double() {
    let mut bench = moving(&format!("{}spawn Man as spaceman for Blue count=5 squad=A at 13,10", car("small-vehicle")));
    bench.run("Car rams Man 1");
    let mut left = [1, 2, 3, 4, 5].map(|man| bench.left(&format!("Man {man}")));
    left.sort_unstable();
    assert_eq!((bench.left("Car"), left), (13, [0, 0, 0, 0, 1]));
}

#[test]
fn l_5_7_a_flyer_is_destroyed_in_any_collision() {
    let others =
        format!("{}spawn Tower as base for Blue height=7 at 7,30", vehicle("Jet", "flyer", "Blue", "length=6 at 0,20"));
    let mut bench = moving(&format!("{}{others}", car("flyer")));
    assert_eq!((bench.run("Car rams Jet").left("Car"), bench.left("Jet")), (0, 0));
    bench.run("undo\nplace Car at 0,30\nCar rams Tower");
    assert_eq!((bench.left("Car"), bench.left("Tower")), (0, 298));
}

#[test]
fn l_8_3_with_no_controls_a_vehicle_goes_straight_or_spends_its_turn_turning() {
    let car = vehicle("Car", "small-vehicle", "Red", "with laser-mk1+turret controls=off at 0,0");
    let mut bench = moving(&format!("{car}spawn Bob for Blue at 0,9"));
    assert!(bench.allows("Car moves by 10,1.7") && broken(&driven("small-vehicle", "controls = false")).is_empty());
    assert_eq!([bench.breaks("Car moves by 10,1.8"), bench.breaks("Car moves by 10,0 facing 11")], [["L-8.3"]; 2]);
    assert_eq!(bench.run("Car moves facing 90").breaks("Car moves by 1,0 facing 0"), ["L-8.3"]);
    assert!(bench.run("end phase").breaks("Car shoots Bob").contains(&"L-8.3".to_owned()));
}

#[test]
fn l_11_1_medium_and_large_vehicles_take_ten_and_lose_an_inch_for_every_five() {
    let riders = |count| {
        format!("{}spawn Man count={count} squad=A\nboard A Car\nspawn Ann as android at 0,10", car("medium-vehicle"))
    };
    assert_eq!([4, 5, 9, 10].map(|count| moving(&riders(count)).speed("Car")), [12.0, 11.0, 11.0, 10.0]);
    assert_eq!(moving(&riders(9)).run("Ann embarks Car").speed("Car"), 10.0);
    assert_eq!(moving(&riders(10)).breaks("Ann embarks Car"), ["L-11.1"]);
    assert_eq!(moving(&riders(5)).run("Man 1 disembarks to 3,10").speed("Car"), 12.0);
    let aboard = r#"{ unit = "spaceman", count = 5, squad = "A", aboard = "Car" }"#;
    assert_eq!(broken(&format!("{}, {aboard}", driven("small-vehicle", "length = 6"))), ["L-11.1"]);
}

#[test]
fn l_11_2_passengers_who_do_not_fit_are_all_removed() {
    let mut bench = moving(&format!("{}spawn Man count=3 squad=A\nboard A Car", car("medium-vehicle")));
    let aboard = |bench: &Bench| bench.game.aboard(bench.piece("Car").id).count();
    assert_eq!([aboard(bench.run("challenge Car answer yes")), aboard(bench.run("challenge Car answer no"))], [4, 1]);
}

#[test]
fn l_11_3_a_trooper_boards_from_an_inch_is_sheltered_and_leaves_from_the_edge() {
    let mut bench = moving(&format!("{}spawn Ann at 3,10\nspawn Bob for Blue at 6,10", car("medium-vehicle")));
    assert_eq!(bench.breaks("Ann embarks Car"), ["L-11.3"]);
    assert_eq!(bench.run("Ann moves to 2,10\nAnn embarks Car").breaks("Ann disembarks to 2,10"), ["L-11.3"]);
    bench.run("end phase");
    assert_eq!([&bench.breaks("Ann shoots Bob")[0], &bench.breaks("Bob shoots Ann")[0]], ["L-11.3"; 2]);
    bench.run("end phase\npass");
    assert!(bench.allows("Ann disembarks to 6,10") && !bench.allows("Ann disembarks to 6.1,10"));
    assert_eq!(bench.run("Ann disembarks to 1.5,10").breaks("Ann embarks Car"), ["L-11.3"]);
}
