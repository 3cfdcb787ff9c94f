use super::*;
use crate::model::{Event, SideId};

/// Red has squad Alpha and Cy; Blue has Bob.
const UNITS: &str =
    "spawn Man count=2 squad=Alpha with force-pistol, cb at 0,0\nspawn Cy at 0,5\nspawn Bob for Blue at 4,0 hp=50";

#[test]
fn l_1_5_the_players_may_waive_any_rule_and_it_is_recorded() {
    let mut bench = moving(UNITS);
    bench.run("Bob moves by 9,0 anyway");
    let waived = bench.events.iter().filter(|event| matches!(event, Event::Waived { .. }));
    assert_eq!((waived.count(), bench.piece("Bob").at().unwrap().x.0), (2, 13.0));
}

#[test]
fn l_2_4_a_squad_takes_one_go_a_lone_trooper_his_own_and_a_base_none() {
    let mut bench = moving(&format!("{UNITS}\nspawn Fort as base at 20,20"));
    bench.run("Man 1 moves by 1,0");
    assert!(bench.allows("Man 2 moves by 1,0"));
    assert_eq!(bench.breaks("Cy moves by 1,0"), ["L-4.5"]);
    assert_eq!(bench.breaks("Fort holds"), ["L-2.4"]);
}

#[test]
fn l_2_5_l_2_6_nobody_routs_a_squad_may_scatter_and_troops_may_withdraw() {
    let mut bench = moving(UNITS);
    bench.run("place Man 2 at 40,30\nMan 2 moves by 5,0\nkill Man 1\nend phase");
    assert!(bench.run("place Man 2 at 0,0").allows("Man 2 shoots Bob"));
    assert!(bench.run("Cy withdraws").game.pieces().all(|piece| piece.name != "Cy"));
}

#[test]
fn l_4_1_a_piece_starts_wholly_behind_its_line() {
    let mut bench =
        deploying(&format!("spawn Ann\n{}line for Red at 24,6", vehicle("Car", "small-vehicle", "Red", "")));
    assert!(bench.allows("Ann moves to 10,6") && bench.allows("Car moves to 10,5"));
    assert_eq!([bench.breaks("Ann moves to 10,6.1"), bench.breaks("Car moves to 10,5.1")], [["L-4.1"]; 2]);
    bench.run("place Ann at 10,9");
    let status = bench.referee.status(&bench.game);
    assert_eq!((status.guides.len(), status.reminders.len()), (1, 1));
}

#[test]
fn l_4_2_a_perch_is_asked_about_on_an_objection_and_armour_is_declared() {
    let mut bench =
        deploying(&format!("spawn Ann at 1,1,3\n{}", vehicle("Car", "small-vehicle", "Red", "with vehicle-armor")));
    assert!(bench.run("challenge Ann").piece("Ann").placement.is_some());
    assert!(bench.run("challenge Ann answer no").piece("Ann").placement.is_none());
    assert!(bench.run("start").story().contains("Car is declared"));
}

#[test]
fn l_4_3_w_3_ties_are_rolled_again_and_the_lead_swaps() {
    let mut bench = deploying(UNITS);
    assert_eq!(bench.run("start dice 3 3 2 5").go(), "1 Movement Blue");
    let leads = [(); 4].map(|()| bench.run("end phase").go());
    assert_eq!(leads, ["1 Fire Blue", "2 Movement Red", "2 Fire Red", "3 Movement Blue"]);
    assert_eq!(bench.run("switch initiative roll-each-turn\nend phase\nend phase dice 1 6").go(), "4 Movement Blue");
}

#[test]
fn l_4_4_moving_and_firing_each_have_their_phase() {
    assert_eq!(moving(UNITS).breaks("Cy shoots Bob"), ["L-4.4"]);
    assert_eq!(firing(UNITS).breaks("Cy moves by 1,0"), ["L-4.4"]);
}

#[test]
fn l_4_5_players_alternate_moving_and_the_next_move_ends_a_go() {
    let mut bench = moving(UNITS);
    assert_eq!(bench.breaks("Bob moves by 1,0"), ["L-4.5"]);
    assert_eq!(bench.run("Cy moves by 1,0\nCy moves by 1,0\nBob moves by 1,0").go(), "1 Movement Blue");
    assert_eq!(bench.run("Alpha moves by 1,0\nend go").go(), "1 Fire Red");
}

#[test]
fn l_4_6_players_alternate_firing_whether_or_not_they_moved() {
    let mut bench = moving(UNITS);
    bench.run("Cy moves by 3,-2\nend phase");
    assert_eq!(
        (bench.to_hit("Cy shoots Bob"), bench.breaks("Bob shoots Cy")),
        ("1/2".into(), vec!["L-4.6".to_owned()])
    );
    bench.run("Cy shoots Bob dice 1");
    assert_eq!((bench.breaks("Man 1 shoots Bob"), bench.allows("Bob shoots Cy")), (vec!["L-4.6".to_owned()], true));
}

#[test]
fn l_4_7_a_unit_has_one_go_and_a_pass_leaves_the_phase_to_the_other() {
    let mut bench = moving(UNITS);
    assert_eq!(bench.run("Cy holds").breaks("Cy moves by 1,0"), ["L-4.7"]);
    assert_eq!(bench.run("pass").breaks("Bob moves by 1,0"), ["L-4.7"]);
    assert_eq!(bench.referee.status(&bench.game).waiting.len(), 2);
    assert_eq!(bench.run("Man 1 holds\npass\nBob holds").go(), "2 Movement Blue");
}

#[test]
fn l_4_8_a_side_with_no_living_trooper_loses_and_both_at_once_draw() {
    let setup = format!(
        "side Red\nside Blue\nspawn Ann at 1,1\nspawn Fort as base for Blue\n{}start",
        vehicle("Car", "flyer", "Blue", "")
    );
    let mut bench = Bench::new("legowars", &setup);
    assert_eq!(bench.game.winners(), None);
    assert_eq!(bench.run("kill Car").game.winners(), Some(&[SideId(0)][..]));
    assert_eq!(bench.run("undo\nAnn shoots Car anyway killing Ann, Carman").game.winners(), Some(&[][..]));
}
