use tabletop::Inches;

use super::*;
use crate::model::{Action, Event, Order, Placement, SeededDice, verbs};

fn alone(ann: &str) -> Fight {
    RULES.battle(&format!("spawn Ann for Red at 10,10 {ann}"))
}

#[test]
fn t_1_3_w_t1_three_dots_make_an_inch_and_weight_is_mean_armor() {
    let fight = alone(
        "/ spawn Car as ground-medium at 20,20 length=15 width=3 / spawn Brick as blok at 13,10 / spawn Crate as object at 30,30 armor=1d10+4",
    );
    assert_eq!(fight.piece("Car").footprint.unwrap().length, Inches(fight.left("Ann")));
    assert_eq!([fight.stat("Brick", "Weight"), fight.stat("Crate", "Weight")], ["5", "9.5"]);
    assert_eq!(fight.odds("Ann shoots Brick"), "2/3 0/1");
}

#[test]
fn t_2_4_t_10_1_legs_and_bends_add_up_in_any_direction_and_turning_is_free() {
    let mut fight = alone("");
    fight.no("Ann moves via 13,10 to 13,12.1", "T-10.1").ok("Ann moves via 8,10 to 8,11");
    assert!(matches!(fight.events[0], Event::Moved { used: Inches(3.0), allowance: Some(Inches(5.0)), .. }));
    assert_eq!(fight.ok("Ann faces 0,0 / Ann moves facing 45").left("Ann"), 2.0);
    assert_eq!(fight.no("Ann moves by 2.1,0", "T-10.1").ok("Ann moves by 2,0").round().left("Ann"), 5.0);
}

#[test]
fn t_10_1_flat_costs_come_before_fractions() {
    assert_eq!(alone("").ok("Ann acts / Ann moves by 0.5,0 water slope=uphill").left("Ann"), 1.0);
}

#[test]
fn t_10_2_small_actions_cost_an_inch_and_long_ones_the_turn() {
    assert_eq!(alone("").ok("Ann acts / Ann puts down with gyro-rifle / Ann picks up Gyro Rifle").left("Ann"), 2.0);
    alone("").ok("Ann moves by 4.5,0").no("Ann acts", "T-10.2").no("Ann works", "T-10.2");
    RULES
        .duel("", "", 5.0)
        .ok("Ann works")
        .no("Ann moves by 1,0", "T-10.2")
        .no("Ann shoots Bob", "T-10.2")
        .round()
        .may("Ann shoots Bob");
    let mut fight = RULES.duel("", "", 5.0);
    fight.ok("down Ann").no("Ann moves by 1,0", "T-10.2").no("Ann shoots Bob", "T-10.2");
    assert_eq!(fight.ok("Ann stands").left("Ann"), 4.0);
}

#[test]
fn t_10_3_a_slope_takes_or_gives_an_inch_once() {
    let hill = |height: f64| alone(&format!("/ terrain hill from 11,5 to 20,15 height {height}"));
    assert_eq!(
        [
            hill(0.5).ok("Ann moves to 12,10 / Ann moves to 13,10").left("Ann"),
            hill(0.4).ok("Ann moves to 12,10").left("Ann")
        ],
        [1.0, 3.0]
    );
    assert_eq!(hill(1.0).ok("Ann moves to 12,10").round().ok("Ann moves to 10,10").left("Ann"), 4.0);
}

#[test]
fn t_10_4_water_halves_the_whole_move() {
    let mut fight = alone("/ terrain water from 12,5 to 12.2,15");
    fight
        .no("Ann moves to 12.6,10", "T-10.1")
        .may("Ann moves to 12.5,10")
        .may("Ann moves to 15,10 no water")
        .may("Ann moves to 5,10");
}

#[test]
fn t_10_5_obstacles_are_free_then_two_inches_then_impassable() {
    let wall = |height: f64| alone(&format!("/ terrain wall from 11,5 to 11,15 height {height}"));
    assert_eq!([0.9, 1.0, 2.0].map(|height| wall(height).ok("Ann moves to 12,10").left("Ann")), [3.0, 1.0, 1.0]);
    wall(2.1).no("Ann moves to 12,10", "T-10.5");
    assert_eq!(alone("").ok("Ann moves by 1,0 obstacles=2").left("Ann"), 0.0);
    assert_eq!(alone("/ terrain building from 11,5 to 20,15 height 3").ok("Ann moves to 12,10").left("Ann"), 2.0);
}

#[test]
fn t_10_6_climbing_is_at_half_speed() {
    assert_eq!(alone("").ok("Ann moves to 10,10,2.25").left("Ann"), 0.5);
    alone("").no("Ann moves to 10,10,2.6", "T-10.1").no("Ann moves to 11,10,2.25 no climb", "T-10.5");
}

#[test]
fn t_10_7_a_small_jump_is_ordinary_movement() {
    let mut fight = alone("/ terrain water from 10.5,5 to 11.5,15");
    fight.no("Ann moves to 12.1,10 jump", "T-10.7").no("Ann moves to 11,10,1.1 jump", "T-10.7");
    assert_eq!(fight.ok("Ann moves to 12,10,0.9 jump").left("Ann"), 3.0);
    assert_eq!(alone("").ok("Ann moves to 12,10,1 jump").left("Ann"), 1.0);
}

fn with_crate(stats: &str) -> Fight {
    alone(&format!("/ spawn Crate as object at 11,10 {stats}"))
}

#[test]
fn t_10_8_lifting_and_carrying_cost_by_weight() {
    assert_eq!(
        [4, 5, 10].map(|weight| with_crate(&format!("weight={weight}")).ok("Ann lifts Crate").left("Ann")),
        [4.0, 3.0, 2.0]
    );
    with_crate("weight=10.5").no("Ann lifts Crate", "T-10.8");
    let mut fight = with_crate("weight=10");
    assert_eq!(fight.ok("Ann lifts Crate").round().left("Ann"), 4.0);
    assert_eq!(
        (fight.ok("Ann moves to 10,11").at("Crate"), fight.ok("Ann puts down").left("Ann")),
        ([10.0, 11.0, 0.0], 2.0)
    );
}

#[test]
fn t_10_9_dragging_is_slow_and_helpers_add_their_strength() {
    assert_eq!(
        ["weight=20", "weight=20 wheels=on"].map(|it| with_crate(it).ok("Ann drags Crate").round().left("Ann")),
        [1.25, 2.5]
    );
    with_crate("weight=21").no("Ann drags Crate", "T-10.9").ok("spawn Al for Red at 11,11").may("Ann drags Crate");
}

#[test]
fn t_10_10_blox_pile_into_a_wall() {
    let mut fight = alone("/ spawn Brick as blok at 11,10");
    fight.no("Ann piles", "T-10.10").ok("spawn Block as blok at 10,11 / Ann piles");
    assert_eq!(fight.stat("Pile of Blox", "Armor"), "1d10");
}

#[test]
fn a_move_that_the_camera_saw_always_ends_where_it_was_seen() {
    let setup = format!(
        "with cutlass / spawn Bus as ground-medium for Blue at 20,20 / {} / spawn Fort as building-1 for Red at 35,10 \
         / spawn Brick as blok at 5,5 / spawn Jet as flyer-small for Red at 5,30 / spawn Ghost for Red / spawn Corpse for Red at 6,6 \
         / terrain wall from 25,0 to 25,36 height 4",
        crew("Dan, Di", "Blue", "Bus")
    );
    let mut fight = RULES.duel("with cutlass", &setup, 1.0);
    fight.ok("kill Corpse / Ann strikes Bob dice 1 1");
    let seen = Placement {
        error: Inches(0.1),
        ..Placement::exact(tabletop::Point::new(30.0, 25.0, 1.0), tabletop::Degrees(33.0))
    };
    for piece in fight.game.pieces() {
        let action = Action::from(Order::new(verbs::MOVE).by(piece.id).to(seen)).anyway();
        let mut after = fight.game.clone();
        after.extend(&fight.referee.play_out(&fight.game, &action, &mut SeededDice::new(1, 1)).unwrap());
        let moved = after.piece(piece.id).unwrap();
        assert_eq!((moved.placement, moved.aboard), (Some(seen), None), "{}", piece.name);
    }
}
