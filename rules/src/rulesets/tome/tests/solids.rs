//! Where rules meet in space: walls, vehicles, breaches and the table's edge.

use super::*;
use crate::model::{Event, Role, Shape};

const WALL: &str = "terrain wall Wall from 12,5 to 12,15 height 4";

fn with(more: &str) -> Fight {
    RULES.battle(&format!("spawn Ann for Red at 10,10 / spawn Bob for Blue at 20,10 / {more}"))
}

/// The length that the last move was charged, and how many bends it had.
fn way(fight: &Fight) -> (f64, usize) {
    let moved = |event: &Event| match event {
        Event::Moved { used, path, .. } => Some(((used.0 * 10.0).round() / 10.0, path.len() - 2)),
        _ => None,
    };
    fight.events.iter().find_map(moved).unwrap()
}

fn can_reach<const N: usize>(fight: &Fight, name: &str, spots: [(f64, f64); N]) -> [bool; N] {
    let guide = fight.piece_info(name).guides.into_iter().find(|guide| guide.role == Role::Move).unwrap();
    let Shape::Ground(ground, _) = guide.shape else { panic!("{guide:?}") };
    spots.map(|(x, y)| ground.contains(tabletop::Point::new(x, y, 0.0)))
}

#[test]
fn t_5_3_t_5_6_a_vehicle_gives_cover_or_blocks_sight_by_its_height() {
    let parked = |stats: &str| with(&format!("spawn Big for Blue at 18,10 facing 90 as {stats}"));
    assert_eq!(parked("ground-large height=1").skill("Ann shoots Bob"), "1d6-1");
    assert_eq!(parked("ground-small").skill("Ann shoots Bob"), "1d6-1");
    parked("ground-large height=4").no("Ann shoots Bob", "T-5.3").may("Ann shoots Big").may("Ann shoots Bob clear");
    assert_eq!(parked("flyer-large").skill("Ann shoots Bob"), "1d6");
    parked("flyer-large landed=true").no("Ann shoots Bob", "T-5.3");
}

#[test]
fn t_13_4_a_flyer_in_the_air_is_seen_over_a_wall() {
    with("terrain wall from 28,5 to 28,15 height 3 / spawn Jet as flyer-small for Red at 32,10 facing 180 with laser-mk1")
        .ok(&crew("Dan", "Red", "Jet"))
        .may("Jet shoots Bob");
}

#[test]
fn t_10_5_a_trooper_climbs_over_a_low_vehicle_but_never_through_a_tall_one_nor_into_any() {
    let parked =
        |height: f64| with(&format!("spawn Big as ground-large for Blue at 11.5,10 facing 90 height={height}"));
    parked(3.0).no("Ann moves by 4.5,0", "T-10.5");
    assert_eq!(parked(1.6).no("Ann moves by 1.5,0", "T-1.11").ok("Ann moves by 3,0").left("Ann"), 0.0);
}

#[test]
fn t_1_11_one_who_ends_on_a_low_wall_stands_on_it() {
    assert_eq!(with("terrain wall from 12,5 to 12,15 height 1.5").ok("Ann moves by 2,0").at("Ann"), [12.0, 10.0, 1.5]);
}

#[test]
fn t_1_11_the_table_has_an_edge() {
    let mut fight = with("place Ann at 2,10");
    fight.no("Ann moves by -3,0", "T-1.11").may("Ann moves by -2,0").ok("Ann moves by -3,0 anyway");
    assert_eq!(can_reach(&with("place Ann at 2,10"), "Ann", [(0.2, 10.0), (-0.2, 10.0)]), [true, false]);
}

#[test]
fn t_13_2_a_vehicle_needs_room_for_its_width_and_its_nose() {
    let gate = |gap: f64| {
        let (near, far) = (20.0 - gap / 2.0, 20.0 + gap / 2.0);
        let walls = format!("terrain wall from 15,0 to 15,{near} / terrain wall from 15,{far} to 15,36");
        with(&format!("spawn Car as ground-medium for Red at 10,20 / {} / {walls}", crew("Dan", "Red", "Car")))
    };
    gate(2.2).may("Car moves by 9,0");
    gate(1.0)
        .no("Car moves by 9,0", "T-13.2")
        .no("Car moves by 9,0 go-round", "T-13.2")
        .no("Car moves by 3.5,0", "T-1.11");
}

#[test]
fn t_15_1_a_vehicle_does_not_drive_through_one_that_it_touches() {
    let cars = "spawn Car as ground-small for Red at 10,20 / spawn Bus as ground-medium for Blue at 12.5,20 facing 90";
    let mut fight = with(&format!("{cars} / {}", crew("Dan", "Red", "Car")));
    fight.no("Car moves by 7,0", "T-15.1").may("Car moves by -7,0");
    assert!(way(fight.ok("Car moves by 7,0 go-round")).0 > 8.5);
}

#[test]
fn t_10_1_a_move_that_goes_round_is_charged_for_the_way_round() {
    let why = with(WALL).refusal("Ann moves by 4,0 go-round");
    assert!(why.contains("6.3 in too far, going round Wall (T-10.1)"), "{why}");
    assert_eq!(way(with(WALL).ok("Ann moves by 4,0 go-round anyway")), (11.3, 2));
    let short = "terrain wall from 12,9 to 12,11 height";
    assert_eq!(
        way(with(&format!("{short} 4")).no("Ann moves by 4,0", "T-10.5").ok("Ann moves by 4,0 go-round")),
        (4.7, 2)
    );
    // Round a low wall is cheaper than over it, until it is long.
    assert_eq!(with(&format!("{short} 1.5")).ok("Ann moves by 4,0 go-round").left("Ann"), 0.35);
    assert_eq!(way(with("terrain wall from 11,5 to 11,15 height 1.5").ok("Ann moves by 2,0 go-round")), (2.0, 0));
}

#[test]
fn t_10_4_a_move_keeps_out_of_a_pond_where_that_leaves_more() {
    let mut fight = with("terrain water from 11,9.5 to 12,10.5");
    assert_eq!(can_reach(&fight, "Ann", [(11.5, 10.0), (14.5, 10.0), (14.9, 10.0)]), [true, true, false]);
    assert_eq!(way(fight.no("Ann moves by 4,0", "T-10.1").ok("Ann moves by 4,0 go-round")), (4.3, 2));
}

#[test]
fn t_10_1_the_ground_in_reach_goes_round_corners_over_low_walls_and_up_hills() {
    let spots = [(11.7, 10.0), (12.5, 10.0), (13.5, 10.0), (10.0, 14.9), (13.0, 6.5)];
    assert_eq!(can_reach(&with(WALL), "Ann", spots), [true, false, false, true, false]);
    assert_eq!(
        can_reach(&with("terrain wall from 12,8 to 12,15 height 4"), "Ann", spots),
        [true, false, false, true, true]
    );
    assert_eq!(
        can_reach(&with("terrain wall from 12,0 to 12,30 height 1.5"), "Ann", spots),
        [true, true, false, true, false]
    );
    let hill = with("terrain hill from 12,0 to 19,30 height 1");
    assert_eq!(can_reach(&hill, "Ann", [(13.9, 10.0), (14.2, 10.0), (5.1, 10.0)]), [true, false, true]);
    let hut = with("terrain building from 11,0 to 12.5,30 height 3");
    assert_eq!(can_reach(&hut, "Ann", [(12.0, 10.0), (13.0, 10.0)]), [true, false]);
}

#[test]
fn t_7_1_nobody_strikes_shoves_or_hands_over_through_a_wall() {
    let apart = |height: f64| {
        RULES.duel("with cutlass", &format!("/ terrain wall from 10.5,5 to 10.5,15 height {height}"), 1.0)
    };
    apart(4.0)
        .no("Ann strikes Bob", "T-7.1")
        .no("Ann shoves Bob", "T-8.8")
        .ok("kill Bob")
        .no("Ann picks up Bob", "T-10.8");
    apart(1.0).may("Ann strikes Bob");
    let fort = "/ spawn Fort as building-1 for Blue at 14.5,10";
    RULES.duel("with cutlass", fort, 1.0).no("Ann strikes Bob", "T-7.1").ok("breach at 10.5,10").may("Ann strikes Bob");
    RULES.duel("with cutlass", &format!("{fort} / Bob boards Fort"), 1.0).no("Ann strikes Bob", "T-7.1");
}

#[test]
fn t_8_6_knockback_stops_at_a_wall_a_vehicle_or_the_edge() {
    let thrown = |more: &str| with(more).ok("Ann shoots Bob knockback dice 3 2 4").at("Bob");
    assert_eq!(thrown("").map(|inches| inches.to_string()), ["24.5", "10", "0"]);
    assert_eq!(thrown("terrain wall from 22,2 to 22,18 height 6"), [21.53, 10.0, 0.0]);
    assert_eq!(thrown("spawn Bus as ground-medium for Blue at 23,10 facing 90"), [21.7, 10.0, 0.0]);
    assert_eq!(thrown("table 21 x 36"), [21.0, 10.0, 0.0]);
}

#[test]
fn t_8_6_on_equal_rolls_he_falls_where_he_stands_unless_the_players_say_otherwise() {
    let shot = "Ann shoots Bob knockback dice 3 2 2";
    let mut fight = with("");
    assert!(fight.ok(shot).is_down("Bob") && fight.at("Bob")[0] == 20.0);
    assert_eq!(with("switch knockback-on-ties on").ok(shot).at("Bob")[0], 22.5);
}

#[test]
fn t_8_7_a_fall_ends_on_what_is_there() {
    let tower = "terrain building from 8,8 to 10.5,12 height 7.2 / place Ann at 10,10,7.2";
    assert_eq!(with(tower).ok("Ann falls").at("Ann"), [11.0, 10.0, 0.0]);
    let mut fight = with(&format!("{tower} / terrain building from 11,8 to 14,12 height 4.8"));
    assert!(fight.ok("Ann falls at 12,10").story().contains("falls 1 story") && fight.at("Ann")[2] == 4.8);
}

#[test]
fn t_13_9_those_who_get_out_are_not_put_in_a_wall() {
    let mut fight = with(&format!("spawn Car as ground-small for Red at 10,20 / {}", crew("Dan", "Red", "Car")));
    assert_eq!(fight.ok("terrain wall from 5,21.3 to 15,21.3 width 1 / Dan gets out").at("Dan"), [10.0, 18.63, 0.0]);
}

#[test]
fn t_16_11_a_beaten_wall_that_was_bought_has_a_hole_to_walk_and_shoot_through() {
    let mut fight = with("spawn Wall as wall for Blue at 12,10 facing 90 length=5 height=3 / edit Ann with death-gun");
    fight.no("Ann shoots Bob", "T-5.3").no("Ann moves by 3,0", "T-10.5").ok("Ann shoots Wall dice 2  6 6 6  1").round();
    assert_eq!(fight.skill("Ann shoots Bob"), "1d6");
    fight.no("Ann moves to 12.6,12.4", "T-10.5");
    assert_eq!(fight.ok("Ann moves by 3,0").at("Ann"), [13.0, 10.0, 0.0]);
}

#[test]
fn t_16_11_a_breach_in_a_building_is_a_way_in_with_no_door() {
    for hut in ["terrain building Hut from 11,5 to 19,15", "spawn Hut as building-1 for Blue at 15,10"] {
        assert_eq!(with(hut).ok("Ann moves by 3,0").left("Ann"), 1.0);
        assert_eq!(with(hut).ok("breach at 11,10 / Ann moves by 3,0").left("Ann"), 2.0);
    }
}

#[test]
fn t_8_5_a_blast_in_a_closed_vehicle_hits_those_in_it_and_stays_in_if_the_hull_holds() {
    let truck = "spawn Truck as ground-medium for Red at 20,11.5 cabin=sealed armor=99 width=3";
    let loaded = || with(&format!("{truck} / {}", crew("Dan, Eve", "Red", "Truck")));
    for blast in ["blast at Eve", "blast at 20,11.5", "explode Eve"] {
        assert_eq!(loaded().ok(&format!("{blast} damage=3d10+30")).dead(), "Dan Eve", "{blast}");
    }
    assert_eq!(loaded().ok("blast at 20,10.5 damage=3d10+30").dead(), "Bob");
    assert_eq!(loaded().ok("blast at Truck damage=3d10+30").dead(), "Bob");
}

#[test]
fn t_8_4_a_loose_explosive_is_tested_unless_the_players_say_not() {
    let dropped = |words: &str| {
        let mut fight = with("edit Ann with grenade");
        fight
            .ok(&format!("Ann put-down grenade / place Ann at 30,5 / blast at 10,10.5 damage=2d10+9 {words}"))
            .blasts()
            .len()
    };
    assert_eq!(["", "no loose-explosives", "no chain"].map(dropped), [2, 1, 1]);
}

#[test]
fn t_6_6_a_grenade_is_lobbed_over_a_wall_and_a_missile_only_at_a_spot() {
    let mut fight = with(&format!("{WALL} / edit Ann with grenade, gyro-pistol / place Bob at 14,10"));
    fight.may("Ann throws grenade at 14,10").no("Ann lobs at 14,10 with gyro-pistol", "T-6.6");
    assert_eq!(fight.game.say(&fight.card("Ann lobs at Bob").title), "Ann lobs a Grenade at Bob");
    assert_eq!(fight.skill("Ann throws grenade at Bob"), "1d6-1");
    fight.ok("terrain wall from 11,5 to 11,15 height 9").no("Ann throws grenade at 14,10", "T-5.3");
    let car =
        format!("{WALL} / spawn Car as ground-small for Red at 6,10 with missile-mk1 / {}", crew("Dan", "Red", "Car"));
    with(&car).may("Car lobs at 20,10").no("Car shoots at 20,10", "T-5.3").no("Car lobs at Bob", "T-5.3");
}

#[test]
fn t_8_5_a_grenades_odds_allow_for_a_miss_that_lands_behind_a_wall() {
    let odds = |wall: &str| {
        with(&format!("edit Ann with grenade / place Bob at 14,10 / {wall}")).odds("Ann throws at Bob clear")
    };
    assert_eq!(
        [odds(""), odds("terrain wall from 13.5,5 to 13.5,15 height 3 material building-5")],
        ["2/3 2/3", "2/3 1000429/1875000"]
    );
}

#[test]
fn t_15_3_a_ram_heads_for_the_spot_that_is_meant_and_gives_both_risks() {
    let mut fight = with(&format!(
        "spawn Car as ground-small for Red at 4,20 / {} / terrain wall Wall from 12,16 to 12,34",
        crew("Dan", "Red", "Car")
    ));
    let notes = fight.notes("Car rams Wall");
    assert!(notes.contains("to be breached") && notes.contains("for a Ker-Pow!"), "{notes}");
    let mut action = fight.action("Car rams Wall");
    action.orders[0].towards = Some(tabletop::Point::new(12.0, 26.0, 0.0));
    let events =
        fight.referee.play_out(&fight.game, &action.marking(Vec::new()), &mut crate::model::SeededDice::new(1, 0));
    fight.game.extend(&events.unwrap());
    assert_eq!(fight.at("Car"), [10.5, 24.87, 0.0]);
}

#[test]
fn t_5_3_a_ruling_on_sight_holds_for_all_of_a_squad() {
    let squad =
        "spawn A for Red at 10,20 squad=Alpha / spawn B for Red at 10,26 squad=Alpha / spawn C for Blue at 15,23";
    let fight = with(&format!("{squad} / terrain wall from 12,18 to 12,23 height 4"));
    let shots = ["Alpha shoots C", "Alpha shoots C clear"].map(|line| fight.action(line).orders.len());
    assert_eq!(shots, [1, 2]);
}

#[test]
fn a_range_from_a_roof_is_drawn_round_the_ground_that_it_reaches() {
    let fight = with("spawn Cy for Red with gyro-rifle at 2,2,12");
    let range = fight.piece_info("Cy").guides.into_iter().find(|guide| guide.role == Role::Range).unwrap();
    let Shape::Ring { centre, radius } = range.shape else { panic!("{range:?}") };
    assert_eq!((centre.z.0, radius.0), (0.0, 16.0));
}

#[test]
fn a_range_that_falls_short_of_the_ground_covers_none_of_it() {
    let fight = with("spawn Cy for Red with gyro-pistol at 2,2,15");
    let range = fight.piece_info("Cy").guides.into_iter().find(|guide| guide.role == Role::Range).unwrap();
    assert!(matches!(range.shape, Shape::Ring { radius, .. } if radius.0 == 0.0), "{range:?}");
}
