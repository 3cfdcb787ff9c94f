//! Teams, objectives, a player who goes home, and the next battle.

use egui::Key;
use rules::SideId;

use crate::armies::tags;
use crate::evening::Evening;
use crate::host::{House, bare_table, lay_row};

const SIDES: [&str; 4] = ["Red", "Blue", "Yellow", "Green"];

/// Four sides in two teams, each with two tagged figures, and a mill.
fn two_teams() -> Evening {
    let (house, mut scene) = (House::new(), bare_table(15.0));
    for (first, spot) in [(10, (6.0, 5.0)), (20, (6.0, 15.0)), (30, (20.0, 5.0)), (40, (20.0, 15.0))] {
        lay_row(&mut scene, &[first, first + 1], spot, 90.0);
    }
    let mut host = house.start();
    for step in ["New battle", "Free play", "Add a side", "Add a side"] {
        host.click(step);
    }
    for (side, team) in SIDES.into_iter().zip([1, 2, 1, 2]) {
        host.click(&format!("{side}'s team"));
        host.click(&format!("Team {team}"));
    }
    host.type_in("Name of team 1", "Raiders");
    host.click("Next: camera");
    host.set_up_from(&house.photo("table.png", &scene.render()), "Next: armies");
    for step in ["Build a new army", "Minifig", "One more", "Save and field"] {
        host.click(step);
    }
    (0..3).for_each(|_| host.click("Field Red army"));
    host.click("Next: deploy");
    host.click("Alpha");
    [10, 20, 30, 40].into_iter().for_each(|first| host.box_tags(first, first + 1));
    host.expect("8 of 8 on the table");
    host.click("To battle");
    Evening { player: host, house }
}

#[test]
fn two_teams_play_for_objectives_one_player_leaves_and_the_survivors_keep_their_tags() {
    let mut evening = two_teams();
    evening.player.click("Play for objectives");
    evening.player.click_at(evening.at("Minifig 5"));
    evening.player.click("Thing");
    evening.player.click_at(evening.at("Minifig 1").lerp(evening.at("Minifig 2"), 0.5));
    evening.player.type_in("Turn limit", "2");
    evening.player.press(Key::J);
    evening.player.press(Key::E);
    evening.shows("Turn 1 of 2 · Red");
    evening.player.click("Do anything");
    evening.click_piece("Minifig 3");
    evening.player.click("Kill");
    evening.player.press(Key::Escape);
    evening.player.press(Key::Escape);
    assert_eq!(evening.dead(), ["Minifig 3"]);
    (0..4).for_each(|_| evening.player.end_turn());
    evening.shows("Turn 2 of 2 · Red");

    evening.player.menu("Battle settings");
    evening.player.click("Yellow leaves");
    evening.player.click("Hand the army to Red, an ally");
    assert_eq!(evening.piece("Minifig 5").side, Some(SideId(0)));
    evening.player.press(Key::Escape);
    (0..3).for_each(|_| evening.player.end_turn());
    evening.shows("Victory for Raiders");
    evening.shows("5 points");
    evening.player.click("Play one more turn");
    evening.shows("Turn 3 of 3 · Red");
    (0..2).for_each(|_| evening.player.press(Key::U));
    evening.shows("Victory for Raiders");

    evening.player.click("Next battle, with the survivors");
    evening.player.expect("7 seen");
    let next = evening.battle();
    assert_eq!((tags(&next), next.game().settings().objectives.len()), (vec![10, 11, 21, 30, 31, 40, 41], 2));
    evening.player.click("Yellow is away: bring them back");
    evening.player.menu("Home");
    evening.player.expect("2 battles · Raiders won 1");
}

#[test]
fn squads_of_one_name_are_told_apart_by_their_sides() {
    let spawn =
        |side, y| (1..=2).map(move |x| format!("spawn {side}{x} for {side} squad=Alpha with weapon at {x}0,{y}\n"));
    let pieces: String = spawn("Red", 10).chain(spawn("Blue", 14)).collect();
    let mut evening = Evening::after("freeplay", &format!("side Red\nside Blue\n{pieces}start"));
    evening.click_piece("Red1");
    evening.click_piece("Blue1");
    evening.finish();
    evening.shows("Red's Alpha fires a volley of 2 at Blue's Alpha");
}
