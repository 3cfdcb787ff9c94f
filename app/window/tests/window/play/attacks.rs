//! Shots, volleys, grenades and melees, and the clicks that they take.

use egui::Key;
use rules::{Event, Verdict};
use tabletop::Inches;

use super::{Evening, FIRING_LINE, firing_line, is_attack};
use crate::host::scripted;

/// Puts up the card of one shot by one figure.
fn aim(evening: &mut Evening, shooter: &str, target: &str) {
    evening.click_piece(shooter);
    evening.click_piece(shooter);
    evening.click_piece(target);
}

#[test]
fn a_piece_is_selected_shoots_with_real_dice_and_is_undone() {
    let mut evening = firing_line();
    evening.click_piece("Red 1");
    evening.click_piece("Red 1");
    evening.shows("Blue 5, Blue, placed by hand, target: ");
    evening.shows("% to kill");
    evening.click_piece("Blue 5");
    evening.shows("Roll 1d6, need");
    evening.roll("6");
    evening.shows("damage");
    evening.roll("6");
    assert_eq!(evening.dead(), ["Blue 5"]);
    evening.shows("Blue 5 is dead");

    evening.player.click("Undo");
    assert!(evening.dead().is_empty());
    evening.shows("Stand Blue 5 back up.");
    evening.player.click("Redo");
    assert_eq!(evening.dead(), ["Blue 5"]);
}

#[test]
fn a_volley_of_five_takes_three_clicks() {
    let mut evening = firing_line();
    evening.click_piece("Red 3");
    evening.click_piece("Blue 2");
    evening.shows("Roll 5 dice, need");
    evening.player.click("Roll for me");

    assert_eq!(evening.player.clicks, 3);
    assert!(evening.battle().pending().is_none());
    let rolled = |event: &Event| matches!(event, Event::Rolled { roll, .. } if roll.need.is_some() && roll.purpose.contains("hit"));
    assert_eq!((evening.count(is_attack), evening.count(rolled)), (5, 5));
    assert!(!evening.player.sees("not acted"));
}

#[test]
fn a_volley_is_shared_out_anew_by_dragging_and_marked_with_no_dice() {
    let mut evening = firing_line();
    evening.click_piece("Red 1");
    evening.click_piece("Blue 1");
    evening.player.drag(evening.at("Red 1"), evening.at("Blue 3"));
    evening.shows("Red 1 → Blue 3");
    evening.player.click("Hold Red 5's fire");
    evening.player.click("Just mark the result");
    evening.click_piece("Blue 3");
    evening.player.click("Done: 1 dead");

    assert_eq!(evening.dead(), ["Blue 3"]);
    assert_eq!((evening.count(is_attack), evening.count(|event| matches!(event, Event::Rolled { .. }))), (4, 0));
    evening.shows("1 has not acted");
}

#[test]
fn a_grenade_takes_four_clicks_and_one_undo() {
    let mut evening = Evening::after("tome", &FIRING_LINE.replace("29,16", "22.5,16"));
    evening.click_piece("Red 3");
    evening.player.click("Throw Grenade");
    evening.click_piece("Blue 3");
    evening.shows("Blue 3: 1d10+3 against 5");
    evening.player.click("Roll for me");
    assert_eq!(evening.player.clicks, 4);

    // After a miss the defender says where it lands, which is not the thrower's click.
    if evening.battle().pending().is_some() {
        evening.finish();
    }
    assert_eq!(evening.count(|event| matches!(event, Event::Blast { .. })), 1);
    evening.player.press(Key::U);
    assert!(evening.dead().is_empty());
    assert_eq!(evening.piece("Red 3").design.items.len(), 2);
}

#[test]
fn the_defender_clicks_where_a_missed_grenade_lands() {
    let mut evening = firing_line();
    evening.click_piece("Red 3");
    evening.player.click("Throw Grenade");
    evening.click_spot(24.0, 13.0);
    evening.roll("2");
    evening.shows("The defender picks");
    evening.click_spot(23.4, 13.8);
    let landed = evening.blast();
    assert!(landed.unwrap().distance(tabletop::Point::new(23.4, 13.8, 0.0)).0 < 0.1, "{landed:?}");
}

#[test]
fn figures_are_gathered_into_a_melee_and_fight_it() {
    let mut evening = Evening::after(
        "tome",
        "side Red \n side Blue \n spawn Ann as spaceman for Red at 20,10 items=gyro-pistol
         spawn Bob as spaceman for Blue at 22,10 items=gyro-pistol \n spawn Cy as spaceman for Blue at 40,30 \n start anyway",
    );
    evening.swipe((18.0, 8.0), (24.0, 12.0));
    evening.player.click("Gather into a melee");
    assert!(evening.piece("Ann").distance_to(&evening.piece("Bob")).unwrap().value.0 < 1.0);

    evening.click_piece("Ann");
    evening.player.click("Strike");
    evening.click_piece("Bob");
    evening.roll("2");
    evening.finish();
    let bob = evening.piece("Bob").id;
    assert!(
        evening.last().iter().any(|event| matches!(event, Event::Rolled { roll, .. } if roll.piece == Some(bob))),
        "no counter"
    );
}

#[test]
fn a_greyed_target_says_why_and_can_still_be_shot() {
    let mut evening = Evening::after("tome", &FIRING_LINE.replace("29,16", "44,16"));
    aim(&mut evening, "Red 1", "Blue 5");
    evening.shows("too far");
    evening.finish();
    assert_eq!(evening.count(|event| matches!(event, Event::Waived { .. })), 1);
}

#[test]
fn one_key_overrules_sight_and_the_roll_follows() {
    let mut evening = firing_line();
    aim(&mut evening, "Red 1", "Blue 5");
    let instruction =
        |evening: &Evening| evening.player.text().lines().find(|line| line.starts_with("Roll 1d6")).unwrap().to_owned();
    let clear = instruction(&evening);
    evening.player.press(Key::V);
    assert_ne!(instruction(&evening), clear);
}

#[test]
fn an_impossible_face_is_named_and_nothing_is_rolled() {
    let mut evening = firing_line();
    aim(&mut evening, "Red 1", "Blue 5");
    evening.roll("7");
    evening.shows("A d6 cannot show 7; give 1 to 6");
    assert!(evening.battle().pending().is_none());
    evening.player.fill("Dice faces", "1");
    evening.player.press(Key::Enter);
    assert_eq!(evening.count(|event| matches!(event, Event::Outcome { verdict: Verdict::Miss, .. })), 1);
}

#[test]
fn dice_can_be_clicked_in_and_a_half_finished_roll_survives_quitting() {
    let mut evening = firing_line();
    aim(&mut evening, "Red 1", "Blue 5");
    evening.player.click("Type dice");
    evening.player.click("Die 6");
    let mut evening = evening.reopened();
    evening.shows("damage");
    evening.roll("6");
    assert_eq!(evening.dead(), ["Blue 5"]);
}

#[test]
fn a_figure_changes_for_one_roll_for_one_piece_or_for_all() {
    let mut evening = firing_line();
    let skill = |evening: &Evening, name| evening.piece(name).design.stats.get("skill").cloned();
    aim(&mut evening, "Red 1", "Blue 5");
    evening.player.click("Change stats");
    evening.player.type_in("Skill", "1d10");
    evening.shows("Roll 1d10");
    assert_eq!(skill(&evening, "Red 1"), None);

    evening.player.click("This piece");
    evening.player.type_in("Skill", "2d6");
    assert_eq!((skill(&evening, "Red 1").as_deref(), skill(&evening, "Red 2")), (Some("2d6"), None));
    evening.player.click("Always");
    evening.player.type_in("Skill", "3d6");
    assert_eq!(skill(&evening, "Blue 4").as_deref(), Some("3d6"));
}

#[test]
fn a_knockback_is_an_arrow_and_a_line_on_the_checklist() {
    let mut evening = Evening::after("tome", &FIRING_LINE.replace("29,16", "22.5,16"));
    evening.click_piece("Red 3");
    evening.player.click("Throw Grenade");
    evening.click_piece("Blue 3");
    evening.player.click("Knockback");
    evening.roll("6");
    // Too little damage to kill, and enough to throw him back.
    evening.roll("1");
    evening.finish_with(4);
    assert!(evening.count(|event| matches!(event, Event::Moved { .. })) > 0, "{}", evening.player.text());
    evening.shows("along the arrow, and is knocked down");
}

#[test]
fn a_volley_has_a_shot_for_whoever_was_clicked_and_a_squad_that_has_fired_says_so_once() {
    let mut evening = Evening::after("tome", &FIRING_LINE.replace("count=5 squad=Alpha", "count=2 squad=Alpha"));
    evening.click_piece("Red 1");
    evening.click_piece("Blue 1");
    evening.shows("→ Blue 1");
    evening.roll("66");
    evening.finish_with(6);
    evening.shows("2 kills");
    evening.shows("3 of 5 left");

    evening.click_piece("Red 1");
    evening.shows("No attack now: has attacked already (Tome 4.1). To overrule");
}

#[test]
fn a_range_within_the_error_is_too_close_to_call_and_goes_by_the_policy() {
    let mut evening = Evening::of(|folder| {
        let mut battle = scripted(folder, "tome", &format!("close-calls roll-off \n {FIRING_LINE}"));
        let at = |name: &str| battle.game().pieces().find(|piece| piece.name == name).unwrap().clone();
        let mut to = at("Red 1").placement.unwrap();
        (to.pose.at.x, to.error) = (to.pose.at.x + Inches(20.1), Inches(0.3));
        let events = vec![Event::Placed { piece: at("Blue 5").id, to: Some(to) }];
        battle.log_events("Blue 5 is seen far off".into(), events).unwrap();
        battle
    });
    aim(&mut evening, "Red 1", "Blue 5");
    evening.shows("20.1 in, give or take 0.3 in: too close to call, so roll off.");

    let apart = |evening: &Evening| evening.at("Red 1").distance(evening.at("Red 2"));
    let before = apart(&evening);
    evening.player.click("Look at this end");
    assert!(apart(&evening) > 4.0 * before);
}

#[test]
fn a_victory_has_its_card() {
    let evening = Evening::after("tome", &format!("{FIRING_LINE} \n Red 1 shoots Blue 5 dice 6 6 \n finish for Red"));
    evening.shows("Victory for Red");
    evening.shows("Deadliest: Red 1, with 1 kill");
}
