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
        evening.player.press(egui::Key::E);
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
        evening.player.press(egui::Key::E);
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
