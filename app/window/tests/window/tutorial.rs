//! The sample's guided battle, done as it says.

use egui::Key;

use crate::evening::Evening;
use crate::host::House;

fn guided() -> Evening {
    let house = House::new();
    let mut player = house.start();
    player.click("Play the sample battle");
    Evening { player, house }
}

/// Presses Space for as long as the guide asks for it, and goes on to the next lesson.
fn finish(evening: &mut Evening) {
    evening.finish();
    evening.player.click("Next lesson");
}

#[test]
fn each_lesson_can_be_done_as_it_says_and_breaks_no_rule() {
    let mut evening = guided();
    evening.player.expect("click Deadeye");
    evening.click_piece("Deadeye");
    evening.shows("Click Deadeye again");
    evening.click_piece("Deadeye");
    evening.shows("chance to kill that enemy");
    evening.click_piece("Marshal");
    evening.roll("1");
    evening.shows("its damage must beat the armor");
    evening.player.press(Key::U);
    evening.shows("click Deadeye");
    evening.player.click("Skip");

    evening.click_piece("Boomer");
    evening.player.click("Throw Hefty Grenade");
    evening.click_piece("Lookout");
    evening.shows("Orange rings show the blast");
    evening.roll("6");
    evening.finish_with(1);
    evening.player.click("Next lesson");

    evening.click_piece("Dash");
    evening.click_piece("Tusk");
    evening.shows("odds of the whole volley");
    finish(&mut evening);
    evening.shows("press End turn");
    evening.player.click("End turn");

    [Key::W, Key::Tab, Key::Enter].into_iter().for_each(|key| evening.player.press(key));
    evening.shows("Press Space to roll");
    finish(&mut evening);
    evening.shows("Lesson 7 of 7");
    evening.player.click("Play on");
    assert!(!evening.player.sees("Lesson"));
    let battle = evening.battle();
    let played = battle.history().skip_while(|line| line.origin != battle::Origin::Camera);
    assert_eq!(played.filter_map(|line| line.waived(battle.game(), rules::Objection::with_id)).next(), None);
}

#[test]
fn esc_drops_what_is_in_hand_and_then_leaves_the_tutorial() {
    let mut evening = guided();
    evening.click_piece("Deadeye");
    evening.player.press(Key::Escape);
    evening.shows("Leave the tutorial");
    evening.player.press(Key::Escape);
    assert!(!evening.player.sees("Leave the tutorial") && evening.player.sees("Move first, then attack"));
}
