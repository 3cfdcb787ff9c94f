//! The same clicks play every ruleset.

use rules::{Army, Kind, RULESETS};

use super::{Evening, is_attack};

#[test]
fn a_turn_of_each_ruleset_is_played_with_the_same_clicks() {
    assert_eq!(RULESETS.len(), 4);
    for ruleset in RULESETS {
        let armies = Army::ready_made(ruleset.key);
        let orders = format!("side Red ready-made {} \n side Blue ready-made {}", armies[0].name, armies[1].name);
        let mut evening = Evening::after(ruleset.key, &orders);
        deploy(&mut evening);
        evening.player.end_turn();
        evening.finish();
        let began = evening.battle().game().turn().clone();
        assert_eq!(began.round, 1, "{}", ruleset.key);

        let [ours, theirs] = [true, false].map(|is_ours| {
            let battle = evening.battle();
            let on_foot = battle.game().pieces().filter(|piece| piece.kind == Kind::Figure && piece.aboard.is_none());
            on_foot.into_iter().find(|piece| (piece.side == began.side) == is_ours).unwrap().clone()
        });
        let from = ours.at().unwrap();
        evening.drag_piece(&ours.name, from.x.0, from.y.0 + if from.y.0 < 18.0 { 2.0 } else { -2.0 });
        assert_eq!(evening.count(|event| matches!(event, rules::Event::Moved { .. })), 1, "{}", ruleset.key);

        evening.click_piece(&ours.name);
        evening.click_piece(&theirs.name);
        evening.finish();
        assert!(evening.count(is_attack) > 0, "{}:\n{}", ruleset.key, evening.player.text());
        evening.player.end_turn();
        evening.finish();
        assert_ne!(evening.battle().game().turn(), &began, "{}", ruleset.key);
    }
}

/// Puts Red's groups in a row below the middle of the table, and Blue's in a row above it.
fn deploy(evening: &mut Evening) {
    evening.player.click("Place by hand");
    let (table, mut placed) = (evening.player.canvas(), [0.0; 2]);
    while evening.player.sees("Click where") {
        let side = usize::from(evening.player.sees("Blue: "));
        evening.player.click_at(table.lerp_inside([0.26 + 0.09 * placed[side], [0.6, 0.4][side]]));
        placed[side] += 1.0;
    }
}

#[test]
fn a_medik_is_reminded_of_a_casualty_whose_clock_shows_and_treats_him() {
    let mut evening = Evening::after(
        "professionals",
        "side Red \n side Blue \n spawn Doc as medik for Red at 8,10 with medikit \n spawn Ann for Red at 11,10
        spawn Bob for Blue at 20,14 with gyro-rifle \n start anyway \n end turn \n Bob shoots Ann dice 5 6 \n end turn",
    );
    evening.shows("Ann needs a medik");
    assert!(
        evening.painted().iter().any(|words| words.contains("turn") && words.len() < 14),
        "{:?}",
        evening.painted()
    );

    evening.drag_piece("Doc", 10.3, 10.0);
    evening.click_piece("Doc");
    evening.player.click("Treat Ann");
    evening.roll("7");
    evening.shows("Ann will come round.");
}

#[test]
fn a_legowars_turn_goes_through_its_phases_and_takes_hit_points() {
    let mut evening = Evening::after(
        "legowars",
        "side Red \n side Blue \n spawn Ann for Red at 10,10 with forcepistol
        spawn Buggy as small-vehicle for Blue at 16,11 \n spawn Bob for Blue at 40,30 \n start dice 6 1 anyway",
    );
    evening.drag_piece("Ann", 12.0, 10.0);
    evening.player.click("Fire phase");
    evening.shows("Turn 1 · Red · Fire");
    let before = evening.painted();
    assert!(before.contains(&"25 SP".to_owned()), "{before:?}");
    evening.click_piece("Ann");
    evening.click_piece("Buggy");
    evening.roll("5");
    evening.finish_with(3);
    assert!(evening.painted().contains(&"20 SP".to_owned()), "{:?}", evening.painted());
}

#[test]
fn free_play_measures_in_centimetres_and_takes_the_players_word_for_the_result() {
    let mut evening = Evening::after(
        "freeplay",
        "side Red \n side Blue \n spawn Ann for Red at 10,10 \n spawn Bob for Blue at 20,10
        spawn Cy for Blue at 40,30 \n start",
    );
    evening.player.press(egui::Key::G);
    evening.player.click("Centimetres");
    evening.click_piece("Ann");
    evening.click_piece("Bob");
    evening.shows("25.4 cm");
    for step in ["Just mark the result", "Mark Bob", "Done: 1 dead"] {
        evening.player.click(step);
    }
    assert_eq!(evening.dead(), ["Bob"]);
}
