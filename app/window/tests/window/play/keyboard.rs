//! Whole turns with no mouse.

use egui::{Key, Modifiers};
use rules::Event;

use super::firing_line;
use crate::evening::Evening;

const THREE: &str = "side Red\nside Blue\nspawn Ann for Red at 10,10 items=\"gyro-rifle,grenade\"
    spawn Far for Blue at 10,24\nspawn Near for Blue at 10,16\nspawn Gone for Blue at 46,34\nstart anyway";

fn press(evening: &mut Evening, keys: &[Key]) {
    keys.iter().for_each(|&key| evening.player.press(key));
}

#[test]
fn tab_goes_through_the_legal_targets_nearest_first() {
    let mut evening = Evening::after("tome", THREE);
    for (tabs, target) in [(1, "Near"), (2, "Far"), (3, "Near")] {
        press(&mut evening, &[&[Key::W], &[Key::Tab; 3][..tabs], &[Key::Enter]].concat());
        evening.shows(&format!("Ann shoots {target}"));
        evening.player.press(Key::Escape);
    }
}

#[test]
fn arrows_move_a_piece_the_way_the_screen_is_turned_and_then_its_aim() {
    let mut evening = Evening::after("tome", THREE);
    press(&mut evening, &[Key::W, Key::ArrowRight, Key::ArrowRight]);
    evening.player.window.key_press_modifiers(Modifiers::SHIFT, Key::ArrowUp);
    press(&mut evening, &[Key::Enter, Key::Space]);
    assert_eq!(evening.piece("Ann").at(), Some(tabletop::Point::new(12.0, 10.25, 0.0)));

    // A quarter turn puts the far edge on the right.
    press(&mut evening, &[Key::O, Key::W, Key::Num2]);
    press(&mut evening, &[Key::ArrowRight, Key::ArrowRight, Key::ArrowRight, Key::Enter, Key::ArrowRight]);
    evening.roll("6");
    evening.finish_with(1);
    assert_eq!(evening.blast(), Some(tabletop::Point::new(12.0, 14.25, 0.0)));
    assert_eq!(evening.player.clicks, 0);
}

#[test]
fn stray_typing_ends_no_turn() {
    let mut evening = firing_line();
    let keys = "Users Eve Pictures see free".chars().filter_map(|letter| Key::from_name(&letter.to_string()));
    keys.filter(|&key| key != Key::Space && key != Key::U).for_each(|key| evening.player.press(key));
    evening.player.press(Key::Enter);
    evening.shows("Yet to act: Red 1");
    assert!(evening.battle().game().turn().side == Some(rules::SideId(0)));
    evening.player.press(Key::Space);
    assert!(evening.count(|event| matches!(event, Event::Turn { .. })) > 0);
    evening.player.window.run_steps(15);
    assert!(evening.painted().contains(&"Blue's go".to_owned()), "the new turn is announced");
}

#[test]
fn a_sentence_that_misses_its_box_ends_no_turn() {
    let mut evening = firing_line();
    for letter in "we are here now".chars().map(String::from) {
        let key = Key::from_name(&letter).unwrap();
        let down =
            egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
        evening.player.window.input_mut().events.extend([down, egui::Event::Text(letter)]);
        evening.player.window.step();
        evening.player.window.key_up(key);
        evening.player.settle();
    }
    assert_eq!(evening.battle().game().turn().side, Some(rules::SideId(0)));
}

#[test]
fn tab_stays_on_the_table_while_a_piece_with_no_target_is_selected() {
    let mut evening = Evening::after("freeplay", "side Red\nspawn Ann for Red at 10,10\nstart anyway");
    press(&mut evening, &[Key::Tab, Key::W, Key::Tab]);
    evening.shows("There is no target now");
    press(&mut evening, &[Key::ArrowRight, Key::Enter, Key::Space]);
    assert_eq!(evening.piece("Ann").at(), Some(tabletop::Point::new(11.0, 10.0, 0.0)));
}

#[test]
fn w_goes_on_from_the_piece_that_has_just_moved() {
    let orders = "side Red\nspawn Ann for Red at 10,10\nspawn Abe for Red at 20,10\nstart anyway";
    let mut evening = Evening::after("tome", orders);
    press(&mut evening, &[Key::W, Key::ArrowUp, Key::Enter, Key::Space].repeat(2));
    assert_eq!(["Ann", "Abe"].map(|name| evening.piece(name).at().unwrap().y.0), [11.0; 2]);
}
