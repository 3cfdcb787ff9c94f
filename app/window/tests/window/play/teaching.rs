//! What the window explains.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::firing_line;
use crate::evening::Evening;

#[test]
fn a_roll_reads_as_a_sum_and_a_shot_says_first_that_it_ends_movement() {
    let mut evening = firing_line();
    ["Red 1", "Red 1", "Blue 1"].into_iter().for_each(|name| evening.click_piece(name));
    evening.shows("This ends the Movement phase");
    ["5", "2"].into_iter().for_each(|face| evening.roll(face));
    evening.shows("to hit: 5 reaches the 3 needed");
    evening.shows("2 + 3 does not beat armor 5 (need 3+ on the die)");
    ["Red 2", "Red 2", "Blue 1"].into_iter().for_each(|name| evening.click_piece(name));
    assert!(!evening.player.sees("This ends") && !evening.player.sees("anyway"));
    ["Red 1", "Red 1", "Blue 1"].into_iter().for_each(|name| evening.click_piece(name));
    evening.shows("Roll for me anyway");
}

#[test]
fn a_stat_explains_itself_when_it_is_pointed_at() {
    let mut evening = firing_line();
    evening.click_piece("Red 1");
    evening.player.window.get_by_label("Skill").hover();
    evening.player.window.run_steps(60);
    evening.shows("The dice that it rolls to hit");
}

#[test]
fn each_ruleset_says_what_to_do_next_and_has_its_own_rules_to_search() {
    let cases = [
        ("tome", "Move first", "cover", "Tome 4.1"),
        ("professionals", "Move first", "medik", "Professionals"),
        ("legowars", "move one squad", "critical", "LEGOWARS"),
        ("freeplay", "in any order", "blast", "Free play, blasts"),
    ];
    for (rules, next, word, place) in cases {
        let orders = "side Red\nside Blue\nspawn Ann for Red at 5,5\nspawn Bob for Blue at 5,15\nstart anyway";
        let mut evening = Evening::after(rules, orders);
        evening.shows(next);
        evening.player.press(Key::Slash);
        evening.player.write(word);
        // The panel is headed by the ruleset's name, which may hold the place's words.
        let heading = evening.battle().referee().ruleset().name;
        let has_place = |evening: &Evening| evening.player.text().replacen(heading, "", 1).contains(place);
        assert!(has_place(&evening), "{rules}");
        evening.player.write(" zebra");
        assert!(evening.player.sees("No rule has those words") && !has_place(&evening), "{rules}");
    }
}

#[test]
fn the_log_tells_a_kill_as_the_report_does() {
    let mut evening = Evening::after("tome", &format!("{}\nRed 1 shoots Blue 5 dice 6 6", super::FIRING_LINE));
    let story = media::beats(&evening.battle()).unwrap().pop().unwrap().narrated;
    evening.player.press(Key::L);
    let is_told = |shape: &egui::epaint::ClippedShape| matches!(&shape.shape, egui::Shape::Text(text) if text.galley.text() == story);
    evening.player.wait_until(&story, |player| player.window.output().shapes.iter().any(is_told));
}

#[test]
fn a_question_finds_its_rule_under_each_ruleset() {
    for (rules, answer) in [("tome", "A side wins"), ("legowars", "the other wins"), ("freeplay", "is left wins")] {
        let mut evening = Evening::after(rules, "side Red\nspawn Ann for Red at 5,5");
        evening.player.press(Key::Slash);
        evening.player.write("How do I win?");
        evening.shows(answer);
    }
}

#[test]
fn a_click_on_a_targets_odds_attacks_it() {
    let orders =
        "side Red\nside Blue\nspawn Ann for Red at 10,10 items=gyro-rifle\nspawn Bob for Blue at 10,16\nstart anyway";
    let mut evening = Evening::after("tome", orders);
    evening.click_piece("Ann");
    let odds = evening.player.window.output().shapes.iter().find_map(|shape| match &shape.shape {
        egui::Shape::Text(text) if text.galley.text().ends_with('%') => Some(text.visual_bounding_rect()),
        _ => None,
    });
    evening.player.click_at(odds.unwrap().center_top());
    evening.shows("Ann shoots Bob");
}

#[test]
fn a_battle_with_no_camera_never_starts_on_an_empty_table() {
    let mut evening = Evening::after("freeplay", "side Red\nside Blue\nspawn Ann for Red\nspawn Bob for Blue");
    evening.player.click("Start");
    evening.finish_with(3);
    assert!(evening.piece("Ann").at().is_some() && evening.piece("Bob").at().is_some());

    let mut evening =
        Evening::after("freeplay", "side Red\nside Blue\nspawn Ann for Red\nspawn Bob for Blue\nstart anyway");
    evening.shows("pieces on the table");
    evening.player.click("Line up");
    assert!(evening.piece("Ann").at().is_some() && !evening.player.sees("Line up"));
}

#[test]
fn a_grenade_in_hand_shows_its_own_range_alone() {
    let mut evening = firing_line();
    let has_rifles_ring = |evening: &Evening| evening.painted().iter().any(|text| text.starts_with("Gyro Rifle 20"));
    ["Red 1", "Red 1"].into_iter().for_each(|name| evening.click_piece(name));
    assert!(has_rifles_ring(&evening), "{:?}", evening.painted());
    evening.player.click("Throw");
    assert!(!has_rifles_ring(&evening) && evening.painted().iter().any(|text| text.starts_with("Grenade ")));
}

#[test]
fn a_volley_says_first_that_it_ends_movement() {
    let mut evening = firing_line();
    ["Red 1", "Blue 1"].into_iter().for_each(|name| evening.click_piece(name));
    evening.shows("Alpha fires at Zulu");
    evening.shows("This ends the Movement phase");
}

#[test]
fn a_piece_offers_the_weapon_that_reaches() {
    let orders = "side Red\nside Blue\nspawn Ann as ninja for Red with cutlass, hatchet at 10,10
        spawn Bob for Blue at 10,18\nstart anyway";
    let mut evening = Evening::after("professionals", orders);
    ["Ann", "Bob"].into_iter().for_each(|name| evening.click_piece(name));
    evening.shows("Hatchet");
    assert!(!evening.player.sees("too far"), "{}", evening.player.text());
}

#[test]
fn a_squads_label_is_that_of_its_longest_weapon() {
    let orders = "side Red\nside Blue\nspawn Ann for Red with gyro-pistol at 5,10 squad=A
        spawn Abe for Red with gyro-rifle at 4,10 squad=A\nspawn Bob for Blue at 26,10\nstart anyway";
    let mut evening = Evening::after("tome", orders);
    evening.click_piece("Ann");
    assert!(evening.painted().contains(&"2.0 in too far".to_owned()), "{:?}", evening.painted());
}
