//! Where rules meet in space: walls, bases, vehicles and the table's edge.

use super::*;

#[test]
fn l_5_3_a_trooper_goes_round_a_vehicle_or_an_enemys_base_and_into_his_own() {
    let base = |side: &str| moving(&format!("spawn Ann at 10,10\nspawn Fort as base for {side} at 12,10 length=2"));
    for (bench, inside) in [(base("Blue"), vec!["L-5.3"]), (base("Red"), vec![])] {
        assert_eq!([bench.breaks("Ann moves by 4,0"), bench.breaks("Ann moves by 2,0")], [vec!["L-5.3"], inside]);
    }
    let bench = moving("spawn Ann at 10,10\nspawn Car as small-vehicle for Blue at 12,10 length=5 width=3");
    assert_eq!(
        [bench.breaks("Ann moves by 4,0"), bench.breaks("Ann moves by 0,-11")],
        [vec!["L-5.3"], vec!["L-5.2", "L-5.3"]]
    );
    assert!(bench.allows("Ann moves by 4,0 go-round"));
}

#[test]
fn l_5_4_a_vehicle_that_is_sent_through_a_wall_hits_it_unless_the_players_say_not() {
    let orders = "spawn Car as small-vehicle at 10,10\nspawn Dan as space-driver\nDan boards Car\nterrain wall from 15,0 to 15,30";
    let end =
        |words: &str| moving(orders).run(&format!("Car moves by 8,0 {words}")).piece("Car").at().unwrap().x.0.round();
    assert_eq!(["", "answer no", "passable"].map(end), [14.0, 18.0, 18.0]);
    let bench = moving(&format!("{orders}\nspawn Bob for Blue at 18,10"));
    assert_eq!(bench.breaks("Car rams Bob"), ["L-5.3"]);
}

#[test]
fn l_6_3_a_vehicle_blocks_sight_and_a_wall_stops_a_burst() {
    let bench = firing(
        "spawn Ann with force-pistol at 10,10\nspawn Bus as large-vehicle for Blue at 14,10 facing 90\nspawn Bob for Blue at 18,10",
    );
    assert_eq!(bench.breaks("Ann shoots Bob"), ["L-6.3"]);
    let squad =
        "spawn Ann with death-gun at 10,10\nspawn Bob for Blue at 18,10 squad=B\nspawn Cy for Blue at 18,12 squad=B";
    let caught = |more: &str| firing(&format!("{squad}\n{more}")).card("Ann shoots Bob").caught.len();
    assert_eq!([caught(""), caught("terrain wall from 17,11 to 20,11")], [2, 1]);
}
