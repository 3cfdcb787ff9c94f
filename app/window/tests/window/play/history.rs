//! Putting things right, and dice that stand.

use egui::Key;
use egui_kittest::kittest::Queryable;
use rules::Event;

use super::{FIRING_LINE, firing_line};
use crate::evening::{Evening, is_attack};

fn faces(evening: &Evening) -> Vec<u16> {
    let faces = |event: Event| if let Event::Rolled { faces, .. } = event { faces } else { Vec::new() };
    evening.last().into_iter().flat_map(faces).collect()
}

/// Red 1 alone has hit Blue 1 with a typed 5, and the damage is still to roll.
fn half_rolled() -> Evening {
    let mut evening = firing_line();
    for name in ["Red 1", "Red 1", "Blue 1"] {
        evening.click_piece(name);
    }
    evening.roll("5");
    evening
}

#[test]
fn escape_keeps_a_rolled_attack() {
    let mut evening = half_rolled();
    for _ in 0..3 {
        evening.player.press(Key::Escape);
    }
    evening.shows("The dice stand");
    evening.roll("6");
    assert_eq!(faces(&evening), [5, 6]);
}

#[test]
fn a_rolled_attack_that_is_taken_back_is_redone_with_its_dice() {
    let mut evening = half_rolled();
    evening.player.click("Take it back");
    assert!(evening.battle().pending().is_none());
    evening.player.click("Redo");
    evening.roll("6");
    assert_eq!(faces(&evening), [5, 6]);
}

#[test]
fn escape_keeps_faces_that_are_typed_and_not_yet_entered_and_u_undoes_from_the_box() {
    let mut evening = firing_line();
    for name in ["Red 1", "Red 1", "Blue 1"] {
        evening.click_piece(name);
    }
    evening.player.write("5");
    evening.player.press(Key::Escape);
    evening.player.settle();
    evening.player.press(Key::Enter);
    assert!(evening.battle().pending().is_some_and(|pending| pending.has_dice), "{}", evening.player.text());
    evening.player.press(Key::U);
    assert!(evening.battle().pending().is_none() && evening.battle().can_redo());
}

#[test]
fn strike_out_says_what_has_changed_and_can_be_taken_back() {
    let orders = "side Red\nside Blue\nspawn Ann for Red with gyro-pistol at 10,10\nspawn Amy for Red with gyro-pistol at 12,10
        spawn Abe for Red with gyro-pistol at 14,10\nspawn Bob for Blue at 12,14\nspawn Cy for Blue at 30,24\nstart dice 6 1
        end phase\nAnn shoots Bob dice 6\nAmy shoots Bob anyway dice 6\nAbe shoots Bob anyway dice 6";
    let mut evening = Evening::after("legowars", orders);
    for step in ["Log", "Ann shoots", "Strike out"] {
        evening.player.click(step);
    }
    for words in ["Struck out: Ann shoots Bob", "Bob: stand it back up", "Now: Abe shoots Bob"] {
        evening.shows(words);
    }
    assert_eq!(evening.dead(), [""; 0]);
    evening.player.click("Take this back");
    assert_eq!(evening.dead(), ["Bob"]);
}

#[test]
fn an_attack_is_played_by_the_keyboard_alone() {
    for typed in [None, Some("6")] {
        let mut evening = Evening::after(
            "tome",
            "side Red\nside Blue\nspawn Ann for Red at 5,5\nspawn Bob for Blue at 5,15\nstart anyway",
        );
        evening.player.press(Key::W);
        evening.player.press(Key::Tab);
        evening.player.press(Key::Enter);
        match typed {
            Some(face) => (0..2).for_each(|_| evening.roll(face)),
            None => evening.player.press(Key::Space),
        }
        assert_eq!(evening.count(is_attack), 1, "{}", evening.player.text());
    }
}

#[test]
fn a_drag_after_the_shooting_says_that_movement_is_over() {
    let mut evening = Evening::after("tome", &format!("{FIRING_LINE}\nRed 1 shoots Blue 5 dice 1"));
    evening.drag_piece("Red 3", 22.0, 13.0);
    evening.shows("the Movement phase is over");
}

#[test]
fn a_piece_under_a_notice_can_be_picked_and_the_notice_dismissed() {
    let orders = "side Red\nspawn Ann for Red at 10,10\nspawn Far for Red at 30,34.5\nstart anyway";
    let mut evening = Evening::after("tome", orders);
    evening.drag_piece("Ann", 20.0, 10.0);
    let notice = evening.player.window.get_by_label_contains("The move stands").rect();
    assert!(notice.contains(evening.at("Far")), "{notice:?}, {:?}", evening.at("Far"));
    evening.click_piece("Far");
    evening.shows("Deselect");
    evening.player.click("Dismiss");
    assert!(!evening.player.sees("The move stands"));
}
