use super::*;
use crate::model::SideId;

#[test]
fn t_2_6_a_squad_deploys_within_three_inches_and_may_scatter_later() {
    let squad =
        "spawn A for Red at 10,3 squad=S with cb / spawn B for Red at 13,3 squad=S / spawn C for Red at 16.1,3 squad=S";
    let mut fight = RULES.deployed(&format!("{squad} / initiative dice 6 1 answer edge answer near"));
    fight.no("start", "T-2.6").ok("C moves to 16,3 / start / end turn / C moves to 21,3").round().may("C moves by 1,0");
}

/// Red's squad has lost its CB in Blue's first turn, and it is Red's second.
fn radioless() -> Fight {
    let squads = "spawn A for Red at 10,10 squad=S with cb / spawn B for Red at 11,10 squad=S / spawn C for Red at 11,12 squad=S";
    let mut fight =
        RULES.battle(&format!("{squads} / spawn D for Red at 18,10 squad=T with cb / spawn Bob for Blue at 11,20"));
    fight.ok("end turn / kill A / end turn");
    fight
}

#[test]
fn t_2_7_a_squad_with_no_cb_moves_every_other_turn_and_fights_as_usual() {
    let mut fight = radioless();
    assert!(fight.reminders().contains("Squad S has no CB and cannot move this turn"));
    assert_eq!(["A", "B"].map(|name| fight.piece_info(name).badges.len()), [0, 1], "only the living need a CB");
    fight
        .no("B moves by 1,0", "T-2.7")
        .may("B shoots Bob")
        .round()
        .may("B moves by 1,0")
        .round()
        .no("C moves by 1,0", "T-2.7");
}

#[test]
fn t_2_7_it_recovers_by_taking_a_cb_or_joining_a_squad() {
    radioless().ok("B takes A with cb").may("C moves by 1,0");
    let mut fight = radioless();
    fight.round().ok("B moves to 15,10").round().may("C moves by 1,0");
    assert_eq!(fight.piece("C").squad.as_deref(), Some("T"));
}

#[test]
fn t_4_7_a_device_commands_normal_people_and_two_kill_them() {
    let folk = "with brain-control-device / spawn Pat as normal-person for nobody at 15,10 / spawn Sam as normal-person for nobody at 10,15.1";
    let mut fight = RULES.duel("with brain-control-device", folk, 12.0);
    assert_eq!(fight.side("Pat"), "none");
    fight.ok("combat");
    assert_eq!([fight.side("Pat"), fight.side("Sam")], ["Red", "none"]);
    assert_eq!(fight.ok("end turn / Bob moves to 20,10 / end turn").dead(), "Pat");
    assert_eq!(fight.ok("Ann moves by 0,1 / end turn").side("Sam"), "Red");
    assert_eq!(fight.ok("end turn / Ann moves by 0,-2 / end turn").side("Sam"), "none");
}

#[test]
fn t_9_1_any_surface_and_terrain_will_do() {
    let mut fight = RULES.deployed("table 20 x 80 / terrain hill from 2,30 to 8,40 height 2 / place Bea at 10,74");
    fight.ok("initiative dice 6 1 answer edge answer near / start");
    assert_eq!(fight.game.terrain().len(), 1);
}

#[test]
fn t_9_2_the_winner_takes_the_first_turn_or_the_edge_and_ties_are_rolled_again() {
    assert_eq!(
        RULES.deployed("initiative dice 3 3  2 5 answer first-turn answer near / start").turn(),
        "1 Blue Movement"
    );
    assert_eq!(RULES.deployed("initiative dice 2 5 answer edge answer far / start").turn(), "1 Red Movement");
    let mut fight = RULES.deployed(
        "side Green / spawn Gus for Green at 3,18 / initiative dice 4 6 2 answer first-turn answer near / start",
    );
    assert_eq!(
        [(); 3].map(|()| fight.ok("end turn").turn()),
        ["1 Red Movement", "1 Green Movement", "2 Blue Movement"]
    );
}

#[test]
fn t_9_3_the_loser_deploys_first_and_may_swap_two_of_his_units_once() {
    let mut fight = RULES
        .deployed("spawn Ann for Red at 9,2 / spawn Bob for Blue at 9,33 / initiative dice 1 6 answer edge answer far");
    assert!(fight.reminders().starts_with("Deploy Red, then Blue"));
    fight.no("Bob swaps Bea", "T-9.3").no("Ann swaps Bob", "T-9.3");
    assert_eq!(fight.ok("Ann swaps Rex").at("Rex"), [9.0, 2.0, 0.0]);
    fight.no("Ann swaps Rex", "T-9.3");
}

#[test]
fn t_9_4_units_start_within_six_inches_of_their_edge_and_buildings_anywhere() {
    let fort = format!("spawn Fort as building-1 for Red at 20,18 / {}", crew("Dan", "Red", "Fort"));
    let mut fight = RULES.deployed(&format!("{fort} / initiative dice 6 1 answer edge answer near"));
    fight
        .may("Rex moves to 5,6")
        .no("Rex moves to 5,6.1", "T-9.4")
        .may("start")
        .ok("place Bea at 20,29")
        .no("start", "T-9.4")
        .may("start as-deployed");
    let start = fight.referee.offers(&fight.game, None).remove(0).order;
    assert_eq!((start.verb.as_str(), fight.referee.objections(&fight.game, &start)), ("start", vec![]));
}

#[test]
fn t_9_5_movement_comes_before_combat_and_sides_alternate() {
    let mut fight = RULES.duel("", "", 8.0);
    fight.no("Bob moves by 1,0", "T-9.5").no("Bob shoots Ann", "T-9.5");
    assert_eq!(fight.ok("Ann shoots Bob dice 1").no("Rex moves by 1,0", "T-9.5").turn(), "1 Red Combat");
    assert_eq!(
        fight.ok("end turn / Bob shoots Ann dice 6 6 / end turn").no("Ann shoots Bob", "T-9.5").turn(),
        "2 Red Movement"
    );
}

#[test]
fn t_9_7_the_last_side_or_team_with_troopers_wins() {
    let mut fight = RULES.battle("spawn Car as ground-small for Blue at 20,20");
    assert_eq!(fight.ok("kill Bea").no("end turn", "T-9.7").game.winners(), Some(&[SideId(0)][..]));
    assert_eq!(RULES.battle("").ok("concede").game.winners(), Some(&[SideId(1)][..]));
    let mut fight =
        RULES.battle("side Green team 1 / side Gold team 1 / spawn Gus for Green at 3,18 / spawn Gil for Gold at 9,18");
    assert_eq!(fight.ok("kill Bea / end turn").turn(), "1 Green Movement");
    assert_eq!(fight.ok("concede side=Red").game.winners(), Some(&[SideId(2), SideId(3)][..]));
}

#[test]
fn the_status_lists_who_has_not_fired() {
    let mut fight = RULES.duel("", "", 8.0);
    fight.ok("Ann shoots Bob dice 1");
    let status = fight.referee.status(&fight.game);
    assert_eq!((status.waiting, status.acted), (vec![fight.piece("Rex").id], vec![fight.piece("Ann").id]));
}
