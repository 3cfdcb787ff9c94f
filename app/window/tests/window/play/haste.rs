//! Input that comes faster than the battle answers.

use egui::{Event, Key, Modifiers, PointerButton};

use super::{Evening, FIRING_LINE, firing_line};

/// Gives the window all of `events` in one frame, so that the rest come while the first awaits its reply.
fn at_once(evening: &mut Evening, events: impl IntoIterator<Item = Event>) {
    evening.player.window.input_mut().events.extend(events);
    evening.player.settle();
}

fn key(key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
}

fn tap(name: Key) -> Vec<Event> {
    vec![key(name, true), key(name, false)]
}

#[test]
fn two_rolls_that_are_typed_in_one_breath_each_go_to_their_own_die() {
    let mut evening = firing_line();
    for name in ["Red 1", "Red 1", "Blue 1"] {
        evening.click_piece(name);
    }
    let roll = |digit: Key| [vec![key(digit, true), Event::Text(digit.name().to_owned())], tap(Key::Enter)].concat();
    at_once(&mut evening, [roll(Key::Num5), roll(Key::Num6)].concat());
    let faces = |event| if let rules::Event::Rolled { faces, .. } = event { faces } else { Vec::new() };
    assert_eq!(evening.last().into_iter().flat_map(faces).collect::<Vec<_>>(), [5, 6]);
}

#[test]
fn the_faces_of_a_volley_keep_their_order_even_where_the_box_has_been_used_before() {
    let mut evening = firing_line();
    for name in ["Red 1", "Red 1", "Blue 1"] {
        evening.click_piece(name);
    }
    evening.roll("6");
    evening.player.press(Key::U);
    evening.click_piece("Red 1");
    evening.click_piece("Blue 1");
    at_once(&mut evening, "12345".chars().map(|digit| Event::Text(digit.into())));
    evening.shows("12345");
}

#[test]
fn a_double_click_ends_one_turn() {
    let mut evening = firing_line();
    let pos = evening.player.find("End turn").rect().center();
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    at_once(&mut evening, [Event::PointerMoved(pos), button(true), button(false), button(true), button(false)]);
    evening.shows("Turn 1 · Blue");
}

#[test]
fn the_second_of_two_quick_taps_meets_the_turn_that_the_first_began() {
    let mut evening = Evening::after("tome", &FIRING_LINE.replace("start anyway", ""));
    at_once(&mut evening, [tap(Key::E), tap(Key::E), tap(Key::Space)].concat());
    evening.shows("Turn 1 · Blue");
}

#[test]
fn a_click_that_leaves_a_stat_rolls_with_it_or_if_it_is_refused_not_at_all() {
    let mut evening = firing_line();
    for name in ["Red 1", "Red 1", "Blue 1"] {
        evening.click_piece(name);
    }
    evening.player.click("Change stats");
    evening.player.click("This piece");
    let before = evening.last();
    evening.player.fill("Skill", "lots");
    evening.player.click("Roll for me");
    assert_eq!(evening.last(), before);

    evening.player.fill("Skill", "3d10");
    evening.player.click("Roll for me");
    let is_3d10 = |event: &_| matches!(event, rules::Event::Rolled { faces, .. } if faces.len() >= 3);
    assert_eq!(evening.count(is_3d10), 1, "{:?}", evening.last());
}

#[test]
fn each_tap_of_undo_counts_but_its_repeats_do_not_pile_up() {
    let shots: String = (1..=4).map(|number| format!("\nRed {number} shoots Blue {number} dice 6 6")).collect();
    let mut evening = Evening::after("tome", &format!("{FIRING_LINE}{shots}"));
    at_once(&mut evening, [tap(Key::U), tap(Key::U)].concat());
    assert_eq!(evening.dead(), ["Blue 1", "Blue 2"]);
    evening.shows("Stand Blue 3 back up.");
    at_once(&mut evening, [key(Key::U, true), key(Key::U, true), key(Key::U, true), key(Key::U, false)]);
    assert_eq!(evening.dead(), ["Blue 1"]);
}
