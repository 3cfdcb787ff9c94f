//! Play with no window: a page that paints JSON and posts intents back.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail by panicking")]

mod page;

use std::sync::Arc;
use std::time::Duration;

use battle::Command;
use brikscope_selection::{
    CameraStatus, DisplayOptions, Effect, Intent, Mode, PlayState, Pointer, Scope, Setting, Tool, overlay,
};
use rules::{Action, Event, Order, verbs};
use tabletop::Point;

use page::Page;

fn attacks(page: &Page) -> usize {
    page.last().iter().filter(|event| matches!(event, Event::Attack { .. })).count()
}

fn spot(x: f64, y: f64) -> Pointer {
    let at = Some(Point::new(x, y, 0.0));
    Pointer { ground: at, spot: at, ..Pointer::default() }
}

#[test]
fn a_squad_sees_its_targets_and_fires_a_volley_less_one() {
    let mut page = Page::firing_line();
    assert_eq!(page.view()["banner"]["text"], "Turn 1 · Red · Movement");
    page.click("Red 2");
    let targets = page.view()["targets"].as_array().unwrap().clone();
    assert_eq!(targets.len(), 3);
    assert!(
        targets.iter().all(|it| it["description"].as_str().unwrap().ends_with("% to kill if all 3 fire at it")),
        "{targets:?}"
    );
    let drawn = serde_json::to_string(&overlay::settled(&page.play)).unwrap();
    assert!(drawn.contains(targets[0]["label"].as_str().unwrap()));

    page.click("Blue 3");
    assert!(page.shows("Red squad fires at Blue squad") && page.shows("→ Blue 3"));
    page.press("Hold Red 1's fire");
    assert!(page.shows("Red 1 holds fire, by your choice."));
    page.press("Roll for me");
    assert_eq!((attacks(&page), page.play.mode()), (2, &Mode::Rest));
    assert!(page.shows("Put the result away") && page.shows("1 has not acted"));
}

#[test]
fn real_dice_are_typed_or_clicked_and_an_undo_says_whom_to_stand_up() {
    let mut page = Page::firing_line();
    page.aim("Red 1", "Blue 1");
    page.roll("7");
    assert!(page.shows("A d6 cannot show 7") && page.battle.pending().is_none());
    page.roll("6");
    page.press("Die 6");
    assert_eq!(page.dead(), ["Blue 1"]);
    assert!(page.shows("1 kill") && page.shows("Blue 1 is dead"));
    assert_eq!(page.view()["score"][1]["sides"][0]["left"], 2);

    page.post(Intent::Undo);
    assert!(page.dead().is_empty() && page.notices[0].ends_with("Stand Blue 1 back up."), "{:?}", page.notices);
}

#[test]
fn a_card_stays_until_its_reply_and_for_good_if_that_is_a_refusal() {
    let mut page = Page::firing_line();
    page.aim("Red 1", "Blue 1");
    let effects = page.play.apply(page.button("Roll for me"));
    assert!(matches!(effects[..], [Effect::Send(_)]) && matches!(page.play.mode(), Mode::Proposing(_)));

    for reply in [false, true] {
        page.play.update(Arc::new(page.battle.snapshot()), CameraStatus::default(), Some(reply), Duration::ZERO);
        assert!(matches!(page.play.mode(), Mode::Proposing(_)), "no later reply finishes it either");
    }
}

#[test]
fn a_grenade_names_the_friends_that_it_would_catch() {
    let mut page = Page::firing_line();
    page.click("Red 1");
    page.press("Throw Grenade");
    page.post(Intent::Click { at: spot(23.5, 10.5), adding: false });
    assert!(page.shows("Friends caught: Red 3"), "{:#}", page.view());
    page.click("Blue 1");
    assert!(!page.shows("Friends caught"));
}

#[test]
fn hiding_the_odds_keeps_what_a_blast_does_to_whom() {
    let mut page = Page::firing_line();
    page.click("Red 1");
    page.post(Intent::Display(DisplayOptions { hide_odds: true, ..DisplayOptions::default() }));
    assert!(!page.shows("%") && page.view()["targets"][0]["view"]["preview"]["odds"].is_null());
    page.press("Throw Grenade");
    page.click("Blue 1");
    assert!(page.shows("Blue 1: 1d10+3 against 5") && !page.shows("%"), "{:#}", page.view());
    page.post(Intent::Display(DisplayOptions::default()));
    assert!(page.shows("%"));
}

#[test]
fn a_stat_changes_for_one_roll_for_one_piece_or_for_all() {
    let mut page = Page::firing_line();
    page.aim("Red 1", "Blue 1");
    let skill = Setting::Stat { piece: page.id("Red 1"), item: None, key: "skill".into() };
    let changed = |page: &Page| page.battle.game().pieces().filter(|it| it.design.stats.contains_key("skill")).count();
    for (scope, dice, pieces) in [(Scope::Roll, "1d10", 0), (Scope::Piece, "2d6", 1), (Scope::Always, "3d6", 6)] {
        page.post(Intent::SetScope(scope));
        page.post(Intent::Set(skill.clone(), dice.to_owned()));
        assert!(page.shows("Roll 1d10") && changed(&page) == pieces, "{scope:?}");
    }
}

#[test]
fn going_back_from_marking_goes_on_with_the_dice_that_were_rolled() {
    let mut page = Page::firing_line();
    page.aim("Red 1", "Blue 1");
    page.roll("6");
    page.press("Just mark the result");
    page.press("Back to the dice");
    page.roll("6");
    assert_eq!(page.dead(), ["Blue 1"]);
}

#[test]
fn the_deadliest_is_credited_with_no_friend_and_nobody_who_was_revived() {
    let mut page = Page::firing_line();
    let shots = [("Red 1", "Red 2"), ("Red 1", "Blue 1"), ("Red 3", "Blue 2")];
    for (shooter, target) in shots.map(|(shooter, target)| (page.id(shooter), page.id(target))) {
        let shot = Action::from(Order::new(verbs::ATTACK).by(shooter).at(target));
        page.post(Intent::Send(Command::Declare(shot.anyway().marking(vec![target]))));
    }
    for order in [Order::new(verbs::REVIVE).by(page.id("Blue 1")), Order::new("finish").option("side", "Red")] {
        page.post(Intent::Finish(Command::Declare(Action::from(order).anyway())));
    }
    assert!(page.shows("Deadliest: Red 3, with 1 kill"), "{:#}", page.view());
}

#[test]
fn a_drag_moves_a_squad_or_draws_a_wall_by_the_tool_in_hand() {
    let mut page = Page::firing_line();
    page.click("Red 1");
    let from = Pointer { piece: Some(page.id("Red 1")), ..spot(20.0, 10.0) };
    page.post(Intent::Drop { from, to: spot(20.0, 12.0), swapped: false });
    assert_eq!(page.battle.game().piece(page.id("Red 3")).unwrap().at(), Some(Point::new(23.0, 12.0, 0.0)));

    page.post(Intent::ToggleTool(Tool::Terrain));
    page.post(Intent::Drop { from, to: spot(30.0, 10.0), swapped: false });
    let wall = *page.battle.game().terrain().keys().next().unwrap();
    page.post(Intent::Click { at: Pointer { terrain: Some(wall), ..Pointer::default() }, adding: false });
    page.post(Intent::Set(Setting::TerrainBricks(wall), "NaN".to_owned()));
    assert_eq!(page.notices.last().unwrap(), "a height is a number of bricks, or a length, from 0 to 75.6 in");
    page.press("Remove");
    assert!(page.battle.game().terrain().is_empty());
}

#[test]
fn a_name_that_is_typed_outlasts_the_chip_whose_click_leaves_its_box() {
    let mut page = Page::firing_line();
    page.post(Intent::ToggleTool(Tool::Terrain));
    page.post(Intent::Drop { from: spot(5.0, 5.0), to: spot(15.0, 5.0), swapped: false });
    let wall = *page.battle.game().terrain().keys().next().unwrap();
    page.post(Intent::PickTerrain(Some(wall)));

    let one_click = [Intent::Set(Setting::TerrainName(wall), "Hedge".to_owned()), page.button("Cover")];
    let effects = one_click.into_iter().flat_map(|intent| page.play.apply(intent)).collect();
    page.carry_out(effects);
    let terrain = &page.battle.game().terrain()[&wall];
    assert_eq!((terrain.name.as_str(), terrain.ground), ("Hedge", rules::Ground::Cover));

    page.post(Intent::Undo);
    page.post(Intent::Undo);
    page.post(Intent::SetGround(wall, rules::Ground::Hill));
    assert_eq!(page.battle.game().terrain()[&wall].name, "Wall 1", "what was undone stays so");
}

#[test]
fn two_screens_keep_their_own_selections_and_both_see_a_result() {
    let mut page = Page::firing_line();
    let mut other = PlayState::new(Arc::new(page.battle.snapshot()));
    page.aim("Red 1", "Blue 1");
    assert_eq!(other.mode(), &Mode::Rest);
    page.roll("6");
    page.roll("6");
    other.update(Arc::new(page.battle.snapshot()), CameraStatus::default(), None, Duration::ZERO);
    assert_eq!(other.view(), page.play.view());
}
