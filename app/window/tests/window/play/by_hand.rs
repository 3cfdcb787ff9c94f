//! Deploying, moving, terrain, Do anything, and putting mistakes right.

use egui::Key;
use rules::{CloseCalls, Event, Ground};
use tabletop::{Inches, Point};

use super::{Evening, FIRING_LINE, firing_line};

fn used(evening: &Evening) -> f64 {
    evening
        .last()
        .iter()
        .find_map(|event| if let Event::Moved { used, .. } = event { Some(used.0) } else { None })
        .unwrap()
}

#[test]
fn squads_with_no_tags_are_deployed_with_a_click_each() {
    let mut evening = Evening::after("tome", "side Red ready-made Rifle Patrol \n side Blue");
    evening.shows("0 of 8 on the table");
    evening.player.click("Place by hand");
    evening.shows("Click where to put Alpha");
    let table = evening.player.canvas();
    evening.player.click_at(table.lerp_inside([0.3, 0.9]));
    evening.player.click_at(table.lerp_inside([0.5, 0.9]));
    evening.shows("8 of 8 on the table");
    assert_eq!(evening.piece("Sergeant").placement.unwrap().pose.heading.0, 90.0);
    evening.player.press(Key::E);
    assert_eq!(evening.battle().game().turn().round, 1);
}

#[test]
fn a_drag_is_a_move_and_waypoints_are_charged() {
    let mut evening = firing_line();
    evening.drag_piece("Red 1", 23.0, 10.0);
    assert!((used(&evening) - 3.0).abs() < 0.05);

    evening.click_piece("Red 1");
    evening.player.click("Add waypoints");
    evening.click_spot(21.5, 8.0);
    evening.finish();
    assert!((used(&evening) - 5.0).abs() < 0.05, "{}", used(&evening));
    assert!(evening.piece("Red 1").at().unwrap().distance(Point::new(23.0, 10.0, 0.0)) < Inches(0.05));
}

#[test]
fn a_selected_squad_is_dragged_together_and_a_piece_is_raised_to_a_floor() {
    let mut evening = firing_line();
    evening.click_piece("Red 1");
    evening.drag_piece("Red 1", 22.0, 10.0);
    assert_eq!(evening.count(|event| matches!(event, Event::Moved { .. })), 5);
    evening.player.click("Place and height");
    evening.player.click("Floor 1");
    assert!(evening.piece("Red 1").at().unwrap().z > Inches(2.0));
}

#[test]
fn a_wall_is_drawn_blocks_sight_and_is_breached_in_one_stroke() {
    let mut evening = firing_line();
    let is_blocked = |evening: &mut Evening| {
        evening.player.press(Key::Escape);
        evening.click_piece("Red 3");
        evening.click_piece("Red 3");
        !evening.player.text().lines().any(|line| line.starts_with("Blue 3,") && line.contains("to kill"))
    };
    evening.player.click("Terrain");
    evening.swipe((25.0, 4.0), (25.0, 22.0));
    assert_eq!(evening.battle().game().terrain().values().map(|wall| wall.ground).collect::<Vec<_>>(), [Ground::Wall]);
    assert!(is_blocked(&mut evening));

    evening.player.click("Terrain");
    evening.player.click("Breach");
    evening.swipe((23.5, 13.0), (26.5, 13.0));
    assert_eq!(evening.battle().game().terrain().len(), 2);
    assert!(!is_blocked(&mut evening));
    evening.player.click("Undo");
    assert!(is_blocked(&mut evening));
}

#[test]
fn a_stretch_of_wall_is_turned_to_rubble_in_one_stroke() {
    let mut evening = firing_line();
    let count = |evening: &Evening, ground| {
        evening.battle().game().terrain().values().filter(|prism| prism.ground == ground).count()
    };
    evening.player.click("Terrain");
    evening.swipe((25.0, 4.0), (25.0, 22.0));
    evening.player.press(Key::Escape);
    evening.player.click("Terrain");
    evening.player.click("Turn to rubble");
    evening.swipe((23.5, 13.0), (26.5, 13.0));
    assert_eq!((count(&evening, Ground::Wall), count(&evening, Ground::Rubble)), (2, 1));
    evening.player.click("Undo");
    assert_eq!((count(&evening, Ground::Wall), count(&evening, Ground::Rubble)), (1, 0));
}

#[test]
fn a_building_is_changed_and_removed() {
    let mut evening = firing_line();
    evening.player.press(Key::T);
    evening.player.click("Building");
    evening.swipe((4.0, 20.0), (10.0, 26.0));
    evening.click_spot(7.0, 23.0);
    evening.player.type_in("Bricks high", "12");
    let height = evening.battle().game().terrain().values().next().unwrap().height;
    assert_eq!(height, Inches(4.54));
    evening.player.type_in("Bricks high", "tall");
    evening.shows("A height is a number of bricks");
    evening.player.click("Remove");
    assert!(evening.battle().game().terrain().is_empty());
}

#[test]
fn the_ruler_measures_between_pieces() {
    let mut evening = firing_line();
    evening.player.click("Ruler");
    evening.click_piece("Red 1");
    evening.click_piece("Blue 5");
    evening.shows("9.0 in");
}

#[test]
fn a_blast_is_set_off_anywhere() {
    let mut evening = firing_line();
    evening.player.click("Blast");
    evening.click_spot(28.5, 13.0);
    evening.shows("Caught: Blue");
    evening.finish();
    assert!(evening.dead().contains(&"Blue 3".to_owned()), "{:?}", evening.dead());
}

#[test]
fn a_typed_line_is_said_with_one_click_and_is_no_caption_for_the_next() {
    let mut evening = firing_line();
    evening.player.click("Do anything");
    for line in ["The gate falls.", "The horde pours in."] {
        evening.player.fill("Caption", line);
        evening.player.click("Say");
        assert_eq!(evening.last(), [Event::Said { text: line.into(), aside: false }]);
        assert_eq!(evening.battle().undoable().unwrap().story(evening.battle().game()), line);
    }
}

#[test]
fn the_unit_is_changed_in_mid_battle_and_a_move_keeps_its_length() {
    let orders = "switch units centimetres \n side Red \n side Blue \n spawn Ann at 50,50 move=15 \n start";
    let mut evening = Evening::after("freeplay", orders);
    evening.player.menu("Battle settings");
    evening.player.click("Inches");
    let battle = evening.battle();
    assert_eq!(battle.referee().piece_info(battle.game(), evening.piece("Ann").id).stats[0].1, "5.9 in");
}

#[test]
fn do_anything_rolls_kills_and_keeps_the_line_as_a_caption() {
    let mut evening = firing_line();
    evening.player.click("Do anything");
    evening.player.type_in("Caption", "My hero throws the truck");
    evening.player.click("d6 against d6");
    evening.finish();
    assert_eq!(evening.count(|event| matches!(event, Event::Rolled { .. })), 2);
    assert!(
        evening.battle().undoable().unwrap().story(evening.battle().game()).starts_with("My hero throws the truck")
    );

    evening.click_piece("Blue 2");
    evening.player.click("Kill");
    assert_eq!(evening.dead(), ["Blue 2"]);
    evening.player.click("Add a piece");
    evening.click_spot(10.0, 30.0);
    evening.player.type_in("Name", "Dinosaur");
    evening.player.click("Do it");
    assert!(evening.piece("Dinosaur").at().unwrap().distance(Point::new(10.0, 30.0, 0.0)) < Inches(0.1));
}

#[test]
fn a_mistake_is_mended_on_its_own_line_and_later_lines_stand() {
    let orders = format!("{FIRING_LINE} \n Red 1 shoots Blue 5 dice 6 6 \n Red 5 shoots Blue 1 dice 6 6");
    let mut evening = Evening::after("tome", &orders);
    evening.player.click("Log");
    evening.player.click("Red 1 ");
    evening.player.click("Blue 5 died");
    assert_eq!(evening.dead(), ["Blue 1"]);
    evening.shows("Corrected: Blue 5 lives");
    evening.player.click("★ Star");
    assert_eq!(evening.battle().stars().len(), 1);
}

#[test]
fn the_terms_change_in_mid_game() {
    let mut evening = firing_line();
    evening.player.click("Menu");
    evening.player.click("Battle settings");
    evening.player.click("Roll off");
    evening.player.type_in("Side 1's name", "Crimson");
    let battle = evening.battle();
    assert_eq!(battle.game().settings().close_calls, CloseCalls::RollOff);
    evening.shows("Turn 1 · Crimson");

    let switch =
        battle.referee().catalogue().switches.iter().find(|switch| switch.input == rules::Input::Toggle).unwrap();
    evening.player.click(&switch.label);
    assert_eq!(evening.battle().game().settings().is_on(&switch.key), !switch.is_on());
}

#[test]
fn a_screen_reader_can_fire_a_volley() {
    let mut evening = firing_line();
    for label in ["Red 1,", "Blue 1,", "Roll for me"] {
        evening.player.find(label).click_accesskit();
        evening.player.settle();
    }
    assert_eq!(evening.count(super::is_attack), 5);
}

#[test]
fn the_view_turns_and_zooms_and_clicks_still_land() {
    let mut evening = firing_line();
    let before = evening.at("Blue 5") - evening.at("Red 1");
    evening.player.press(Key::O);
    evening.player.press(Key::Plus);
    let after = evening.at("Blue 5") - evening.at("Red 1");
    assert!(after.y > 0.0 && after.x.abs() < 1.0 && before.y.abs() < 1.0, "{before:?} became {after:?}");
    evening.click_piece("Red 2");
    evening.shows("Click an enemy to fire a volley.");
    evening.player.press(Key::F1);
    evening.shows("Whole table");
    evening.player.press(Key::Escape);
    assert!(!evening.player.sees("Whole table") && !evening.player.sees("Click an enemy to fire"));
}

#[test]
fn a_battle_at_rest_asks_for_no_frames() {
    let mut evening = firing_line();
    evening.click_piece("Red 1");
    evening.click_piece("Blue 1");
    evening.finish();
    evening.player.window.run_steps(150);
    let delay = evening.player.window.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
    assert!(delay.as_secs() > 3600, "{delay:?}: {:?}", evening.player.window.ctx.repaint_causes());
}

#[test]
fn the_first_shot_of_a_turn_is_struck_out_and_movement_goes_on() {
    let mut evening = Evening::after("tome", &format!("{FIRING_LINE} \n Red 1 shoots Blue 5 dice 6 6"));
    let turn = firing_line().battle().game().turn().clone();
    for step in ["Log", "Red 1 ", "Strike out"] {
        evening.player.click(step);
    }
    assert_eq!((evening.dead().len(), evening.battle().game().turn()), (0, &turn));
}

#[test]
fn escape_closes_the_menu_first_and_then_drops_the_selection() {
    let mut evening = firing_line();
    evening.click_piece("Red 1");
    evening.player.click("Menu");
    evening.player.press(Key::Escape);
    assert!(!evening.player.sees("Pack up") && evening.player.sees("Click an enemy to fire"));
    evening.player.press(Key::Escape);
    assert!(!evening.player.sees("Click an enemy to fire"));
}

#[test]
fn a_selected_squad_changes_sides_together() {
    let mut evening = firing_line();
    let (blue, squad) = (evening.piece("Blue 1").side, evening.piece("Red 1").squad);
    evening.click_piece("Red 1");
    evening.player.press(Key::D);
    evening.player.click("Change sides");
    evening.shows("change sides");
    evening.finish();
    for name in ["Red 1", "Red 5"] {
        assert_eq!((evening.piece(name).side, evening.piece(name).squad), (blue, squad.clone()));
    }
}
