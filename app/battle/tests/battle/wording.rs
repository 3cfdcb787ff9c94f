//! The log's sentences, which are also the videos' captions: in order, each thing once, and fitting any name.

use rules::{Army, Design, Order, Recruit, SideId, verbs};

use crate::amending::Fight;

const DUEL: &str = "spawn Ann for Red at 10,10 with cutlass / spawn Bob for Blue at 10.8,10 with cutlass / \
                    spawn Amy for Red at 11.6,10 with cutlass / spawn Cy for Blue at 40,30 / start first=Red anyway";

#[track_caller]
fn assert_ends(rules: &str, orders: &str, wanted: &[&str]) {
    let story = Fight::new(rules, orders).story();
    assert_eq!(story[story.len() - wanted.len()..], *wanted);
}

#[test]
fn blows_in_close_combat_are_told_one_by_one() {
    let after = |orders: &str, wanted: &str| assert_ends("tome", &format!("{DUEL} / {orders}"), &[wanted]);
    let opening = "Ann strikes Bob with a Cutlass.";
    after(
        "Ann strikes Bob dice 6 1 6 6",
        &format!("{opening} Hit. Bob is unharmed (all ones). Bob counters (Cutlass). Hit. Ann dies."),
    );
    after("Ann strikes Bob dice 1 6 6", &format!("{opening} Miss. Bob counters (Cutlass). Hit. Ann dies."));
    after("Ann strikes Bob dice 1 1", &format!("{opening} Miss. Bob counters (Cutlass). Miss."));
    after(
        "Ann strikes Bob dice 1 1 / Amy strikes Bob dice 1 1 / end-turn / Bob moves to 10.8,14 dice 1 6 6",
        "Bob moves 4.0 of 5.0 in. Bob breaks off, and Ann has a free strike. Miss. Amy has a free strike too. Hit. Bob dies.",
    );
}

#[test]
fn knockback_and_a_fall_name_their_piece_once() {
    assert_ends(
        "tome",
        &format!("{DUEL} / Ann shoves Bob dice 4"),
        &["Ann shoves Bob. Bob is thrown back 5.5 in and knocked down."],
    );
    assert_ends("tome", &format!("{DUEL} / Cy falls stories=5 anyway"), &["Cy falls 5 stories. Cy dies."]);
}

#[test]
fn a_time_bomb_goes_off_and_does_not_die() {
    let orders = "spawn Ann for Red at 10,10 with time-bomb / spawn Car as ground-medium for Blue at 11.5,10 / \
                  spawn Cy for Blue at 40,30 / spawn Di for Red at 2,30 / start first=Red anyway / \
                  Ann attacks Car with time-bomb anyway dice 6";
    let story = Fight::new("tome", &format!("{orders}{}", " / end-turn".repeat(8))).story().join(" ");
    assert!(
        story.contains("Time Bomb goes off.") && !story.contains("Bomb dies") && !story.contains("Bomb is de"),
        "{story}"
    );
}

#[test]
fn the_end_is_told_and_a_plural_side_has_no_singular_verb() {
    let orders =
        "side Raiders / spawn Ann for Red at 10,10 / spawn Bob for Raiders at 30,10 / start first=Raiders anyway";
    let story = Fight::new("tome", &format!("{orders} / end-turn / concede side=Raiders")).story().join(" ");
    for words in ["Raiders' turn ends.", "A white flag from Raiders.", "The battle is over: victory for Red"] {
        assert!(story.contains(words), "{words} is not in {story}");
    }
    let mut fight = Fight::new("legowars", "");
    let army =
        Army { units: vec![Recruit::new("Bob", Design::new("spaceman", &[]))], ..Army::new("Raiders", "legowars") };
    fight.battle.run(brikscope_battle::Command::Muster { side: SideId(2), army }).unwrap();
    assert_eq!(fight.story().last().unwrap(), "An army takes the field: Raiders.");
}

#[test]
fn a_wreck_is_told_once_and_what_is_built_from_it_is_named() {
    let orders = "spawn Car as ground-small for Blue at 20,10 / spawn Fix as mechanik for Red at 20,11.2 with tool / \
                  spawn Cy for Blue at 40,30 / start first=Red anyway / kill Car / Fix salvages Car dice 4 / Fix rebuilds Car";
    let build = "Fix salvages Car. Build for 15 seconds. Spares come out of the bin only once the clock has started.";
    assert_ends(
        "professionals",
        orders,
        &["Car is destroyed.", build, "Fix builds a vehicle from Car. It is called Jalopy."],
    );
}

#[test]
fn a_scouts_tag_is_told_once_and_an_unseen_ninja_is_explained() {
    let orders = "spawn Pat as scout for Red at 10,10 facing 180 with cb / spawn Jin as ninja for Blue at 15,10 / \
                  spawn Cy for Blue at 10,14 / start first=Red anyway / Pat tags Cy";
    assert_ends("professionals", orders, &["Pat tags Cy."]);
    let battle = Fight::new("professionals", orders).battle;
    let [pat, jin] = [1, 2].map(rules::PieceId);
    let objections = battle.referee().objections(battle.game(), &Order::new("tag").by(pat).at(jin));
    assert!(objections.iter().any(|it| battle.game().say(&it.reason) == "undetected: turn to face the ninja first"));
}

#[test]
fn legowars_names_its_sections_its_thrown_pike_and_those_lost_with_a_vehicle() {
    let orders = "spawn Ann for Red at 10,10 with vibropike / spawn Bob for Blue at 14,10 / \
                  spawn Buggy as small-vehicle for Blue at 30,10 with vehicle-armor / spawn Racer for Blue at 30,12 / \
                  Racer boards Buggy anyway / start anyway / pass / end-phase / Ann attacks Bob anyway / kill Buggy";
    let fight = Fight::new("legowars", orders);
    let story = fight.story().join(" ");
    for words in [
        "Buggy is declared to have 1 section of vehicle armor.",
        "Ann throws the VibroPike at Bob, and is left without it.",
        "Buggy is destroyed. Nobody gets clear of Buggy. Racer dies.",
        "A pass from ",
    ] {
        assert!(story.contains(words), "{words} is not in {story}");
    }
    assert_eq!(fight.battle.history().filter(|line| line.verb() == Some(verbs::ATTACK)).count(), 1);
}

#[test]
fn a_ram_that_harms_nobody_is_no_crash() {
    let orders = "spawn Carrier as small-vehicle for Red at 10,10 facing 0 / spawn Buggy as small-vehicle for Blue at 12.4,10 / \
                  start anyway / Carrier rams Buggy anyway";
    let told = "Carrier rams Buggy. Buggy and Carrier are unharmed. \
                Waived: it is Blue's go (LEGOWARS, step 3); it has no driver (LEGOWARS, vehicles).";
    assert_ends("legowars", orders, &[told]);
}
