//! Walls that are really there, odds for a whole volley, and the reasons for it all.

use battle::overlay::Overlay;
use rules::Event;
use tabletop::Inches;

use super::{Evening, FIRING_LINE};

fn duel(rules: &str, more: &str) -> Evening {
    let cast = "side Red \n side Blue \n spawn Ann for Red at 10,10 \n spawn Bob for Blue at 30,20";
    Evening::after(rules, &format!("{cast} \n {more}"))
}

#[test]
fn a_dragged_figure_goes_round_a_wall_and_what_is_too_far_is_marked_as_waived() {
    let mut evening = duel("tome", "terrain wall from 11,4 to 11,16 height 3 \n start anyway");
    evening.drag_piece("Ann", 12.0, 10.0);
    let is_long = |event: &Event| matches!(event, Event::Moved { used, .. } if *used > Inches(12.0));
    assert_eq!(evening.count(is_long), 1, "{}", evening.player.text());
    evening.shows("too far, going round Wall (Tome ");
}

#[test]
fn a_volley_gives_its_odds_and_says_who_holds_fire_and_why() {
    let walled = FIRING_LINE
        .replace("start anyway", "place Red 5 at 4,20 \n terrain wall from 6,14 to 6,26 height 3 \n start anyway");
    let mut evening = Evening::after("tome", &walled);
    evening.click_piece("Red 1");
    evening.click_piece("Blue 2");
    evening.shows("% to kill at least one");
    evening.shows("Red 5 holds fire: ");
    let folded = evening.player.text().matches("(Tome ").count();
    evening.player.click("Why?");
    assert!(evening.player.text().matches("(Tome ").count() > folded, "{}", evening.player.text());
    evening.player.click("All fire anyway");
    evening.shows("Red 5 → Blue");
}

#[test]
fn a_figure_that_is_dragged_aboard_pays_for_the_walk_and_keeps_out_of_a_crewed_enemy() {
    let cars =
        "spawn Own as ground-small for Red at 24,10 \n spawn Foe as ground-small for Blue at 10,14 \n board Bob on Foe";
    let mut evening = duel("tome", &format!("{cars} \n start anyway"));
    evening.player.drag(evening.at("Ann"), evening.at("Own"));
    assert_eq!(evening.piece("Ann").aboard, Some(evening.piece("Own").id));
    evening.shows("in too far");

    let mut evening = duel("tome", &format!("{cars} \n start anyway"));
    evening.player.drag(evening.at("Ann"), evening.at("Foe"));
    assert_eq!(evening.piece("Ann").aboard, None);
}

#[test]
fn two_hits_on_one_man_are_added_up_on_the_table() {
    let cast = "side Red \n side Blue \n spawn Blue for Blue at 10,10 count=2 squad=Blues items=gyro-pistol \n spawn Ann for Red at 13,10";
    let mut evening = Evening::after("legowars", &format!("{cast} \n start anyway \n end phase anyway"));
    evening.shows("The lead goes to Blue");
    evening.click_piece("Blue 1");
    evening.click_piece("Ann");
    evening.roll("66");
    evening.finish_with(6);
    let mut drawn = Overlay::new();
    drawn.moment(evening.battle().game(), &evening.last(), Overlay::SETTLED);
    assert!(format!("{drawn:?}").contains("-4 HP"));
}

#[test]
fn a_pistol_that_cannot_kill_at_once_says_how_many_shots_it_takes() {
    let mut evening = duel(
        "legowars",
        "edit Ann with gyro-pistol \n edit Bob with gyro-pistol \n place Bob at 13,10 \n start anyway \n end phase anyway",
    );
    let has_the_lead = evening.piece("Ann").side == evening.battle().game().turn().side;
    evening.click_piece(if has_the_lead { "Ann" } else { "Bob" });
    evening.shows("shots to kill");
}

#[test]
fn a_breach_is_marked_with_no_dice() {
    let mut evening = duel("tome", "spawn Hut as building-1 for Blue at 18,10 \n start anyway");
    evening.click_piece("Ann");
    evening.click_piece("Hut");
    for step in ["Just mark the result", "Breach", "Done"] {
        evening.player.click(step);
    }
    assert_eq!(evening.piece("Hut").holes().len(), 1);
}

#[test]
fn a_turn_ends_with_a_duty_undone_only_when_the_players_say_so() {
    let car = "spawn Car as ground-small for Blue at 20,10 \n board Bob on Car";
    let mut evening = duel("tome", &format!("{car} \n start anyway \n Ann shoots Car dice 4 4 1 1 3 \n end turn"));
    evening.player.click("End turn");
    evening.shows("Car must first run straight on");
    assert_eq!(evening.battle().game().turn().round, 1);
    evening.player.click("End the turn anyway");
    assert_eq!(evening.battle().game().turn().round, 2);
}

#[test]
fn a_medik_treats_a_body_that_is_clicked() {
    let ward = "spawn Doc as medik for Red at 11,10 with medikit \n start anyway \n kill Ann";
    let mut evening = duel("professionals", ward);
    evening.click_piece("Doc");
    evening.click_piece("Ann");
    evening.shows("Doc treats Ann");
}
