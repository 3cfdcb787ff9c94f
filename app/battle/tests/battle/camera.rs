use brikscope_battle::{Binding, Command, Observation, SourceKind, Whereabouts};
use rules::{Event, Ground, Mount, Order, PieceId, Terrain, verbs};
use tabletop::{Degrees, Inches, Offset, Outline, Point, Presence, Reach, TagId};

use crate::table::{ANN, FOES, TANK, Table, shot, spot};

#[test]
fn a_piece_is_measured_at_its_feet_and_a_move_is_logged_once_it_is_still() {
    let mut table = Table::new();
    assert_eq!(table.at(ANN), (10.0, 5.0));
    table.slide(ANN, -3.0, 0.0);
    table.watch(0.8);
    assert!(matches!(table.battle.whereabouts(ANN), Whereabouts::Lifted(Some(_))));
    assert_eq!(table.moves(), 0);
    table.watch(3.0);
    assert_eq!((table.moves(), table.at(ANN), table.battle.whereabouts(ANN)), (1, (7.0, 5.0), Whereabouts::Seen));
}

#[test]
fn a_photograph_needs_no_waiting() {
    let mut table = Table::new();
    table.slide(ANN, -3.0, 0.0);
    table.battle.observe_tags(&table.tags, SourceKind::Photograph);
    assert_eq!(table.moves(), 1);
}

#[test]
fn a_move_that_is_seen_across_a_wall_is_charged_for_the_way_round() {
    let mut table = Table::new();
    let outline = Outline::strip(Point::new(8.5, 1.0, 0.0), Point::new(8.5, 9.0, 0.0), Inches(0.33));
    let terrain = Some(Terrain::new("Wall", Ground::Wall, outline, Inches(3.0)));
    let id = table.battle.game().next_terrain();
    table.run(Command::SetTerrain { id, terrain });
    table.slide(ANN, -3.0, 0.0);
    table.battle.observe_tags(&table.tags, SourceKind::Photograph);
    let events = &table.battle.history().last().unwrap().events;
    let is_round = |event: &Event| matches!(event, Event::Moved { path, used, .. } if path.len() > 2 && (8.5..9.2).contains(&used.0));
    assert!(events.iter().any(is_round), "{events:?}");
}

#[test]
fn a_nudge_is_no_move_but_counts_for_range() {
    let mut table = Table::new();
    table.slide(FOES[0], 0.0, 0.4);
    table.watch(2.0);
    assert_eq!((table.moves(), table.at(FOES[0])), (0, (10.0, 10.0)));
    assert_eq!(table.battle.card(&shot()).preview.unwrap().distance.value.rounded(), Inches(5.4));
    table.play(shot());
    assert_eq!(table.at(FOES[0]), (10.0, 10.4));
}

#[test]
fn nudges_add_up_to_a_move() {
    let mut table = Table::new();
    for _ in 0..2 {
        table.slide(ANN, -0.3, 0.0);
        table.watch(2.0);
    }
    assert_eq!(table.moves(), 1);
}

#[test]
fn turning_a_base_on_the_spot_is_no_move() {
    let mut table = Table::new();
    table.tag(ANN).pose.heading = Degrees(180.0);
    table.watch(2.0);
    assert_eq!(table.battle.game().piece(ANN).unwrap().placement.unwrap().pose.heading, Degrees(180.0));
    assert_eq!(table.moves(), 0);
}

#[test]
fn a_tank_tagged_at_a_corner_turns_about_its_tag_and_a_blast_catches_its_nose() {
    let mut table = Table::new();
    let hull = table.battle.game().piece(TANK).unwrap().footprint.unwrap();
    let offset = Offset { ahead: hull.length / 2.0, left: hull.width / 2.0, up: Inches::ZERO };
    table.run(Command::Bind(vec![Binding { piece: TANK, tag: TagId(16), offset, level: None }]));
    let nose = Point::new(30.0 + hull.length.0 + 1.9, 5.0 + hull.width.0 / 2.0, 0.0);
    let blast = Order::new(verbs::ATTACK).by(ANN).with("hefty-grenade").at(nose);
    assert_eq!(table.battle.card(&blast).caught, []);
    table.tag(TANK).pose.heading = Degrees(0.0);
    table.watch(2.0);
    assert_eq!((table.battle.card(&blast).caught, table.moves()), (vec![TANK], 0));
}

#[test]
fn a_target_at_the_very_limit_stays_too_close_to_call() {
    let mut table = Table::new();
    table.slide(FOES[0], 0.0, 5.0);
    table.watch(2.0);
    let (moves, revision) = (table.moves(), table.battle.revision());
    for frame in 0..300 {
        table.slide(FOES[0], 0.0, if frame % 2 == 0 { 0.04 } else { -0.04 });
        table.watch(0.1);
        assert_eq!(table.battle.card(&shot()).preview.unwrap().reach(), Reach::TooCloseToCall);
    }
    assert_eq!((table.moves(), table.battle.revision()), (moves, revision));
}

#[test]
fn an_arm_hides_five_and_only_the_one_that_reappears_elsewhere_has_moved() {
    let mut table = Table::new();
    table.watch(0.1);
    let squad = (1..=5).map(PieceId);
    squad.clone().for_each(|piece| table.tag(piece).presence = Presence::Remembered);
    table.watch(3.0);
    assert_eq!(table.battle.whereabouts(ANN), Whereabouts::Remembered(Some(1)));
    squad.for_each(|piece| table.tag(piece).presence = Presence::Seen);
    table.slide(ANN, -4.0, 0.0);
    table.tag(PieceId(2)).presence = Presence::Gone;
    table.watch(3.0);
    assert_eq!((table.moves(), table.at(ANN), table.at(PieceId(2))), (1, (6.0, 5.0), (12.0, 5.0)));
    assert_eq!(table.dead(), []);
}

#[test]
fn an_undone_move_waits_for_the_model_to_be_put_back() {
    let mut table = Table::new();
    table.slide(ANN, -3.0, 0.0);
    table.watch(2.0);
    table.run(Command::Undo);
    table.watch(5.0);
    assert_eq!((table.moves(), table.at(ANN)), (0, (10.0, 5.0)));
    assert!(matches!(table.battle.whereabouts(ANN), Whereabouts::PutBack(_)));
    let mut table = table.reopened();
    table.watch(5.0);
    assert_eq!(table.moves(), 0);
    table.slide(ANN, 2.4, 0.0);
    table.watch(2.0);
    assert_eq!((table.moves(), table.battle.whereabouts(ANN)), (0, Whereabouts::Seen));
}

#[test]
fn a_pin_holds_until_the_tag_moves() {
    let mut table = Table::new();
    table.run(Command::Pin { piece: ANN, at: spot(5.0, 5.0) });
    table.watch(3.0);
    assert_eq!((table.at(ANN), table.battle.whereabouts(ANN)), ((5.0, 5.0), Whereabouts::Pinned));
    table.slide(ANN, -3.0, 0.0);
    table.watch(2.0);
    assert_eq!((table.at(ANN), table.battle.whereabouts(ANN)), ((7.0, 5.0), Whereabouts::Seen));
}

#[test]
fn a_corpse_stays_where_it_fell() {
    let mut table = Table::new();
    table.run(Command::Declare(rules::Action::from(shot()).marking(vec![FOES[0]])));
    table.slide(FOES[0], 30.0, 0.0);
    table.watch(3.0);
    assert_eq!((table.at(FOES[0]), table.dead()), ((10.0, 10.0), vec![FOES[0]]));
}

#[test]
fn nobody_moves_while_a_roll_is_pending() {
    let mut table = Table::new();
    table.run(Command::Declare(shot().into()));
    table.slide(PieceId(2), 0.0, 2.0);
    table.watch(3.0);
    assert_eq!(table.moves(), 0);
    table.run(Command::Finish);
    table.watch(0.1);
    assert_eq!(table.moves(), 1);
}

#[test]
fn a_figure_that_vanishes_beside_a_vehicle_boards_only_when_the_players_say() {
    let mut table = Table::new();
    table.slide(ANN, 17.0, 0.0);
    table.watch(2.0);
    table.tag(ANN).presence = Presence::Gone;
    table.watch(1.0);
    let (question, yes) = table.battle.hints().remove(0);
    assert_eq!(table.battle.game().say(&question), "1 vanished beside Tank: aboard?");
    table.run(yes);
    table.slide(TANK, 0.0, 6.0);
    table.watch(2.0);
    assert_eq!((table.at(ANN), table.battle.whereabouts(ANN)), (table.at(TANK), Whereabouts::Aboard));
}

#[test]
fn one_tag_moves_a_whole_squad_in_one_transaction() {
    let mut table = Table::new();
    let member = |number: u32| {
        let binding = Binding::new(table.battle.game().piece(PieceId(number)).unwrap(), TagId(11), Mount::Behind);
        Binding { offset: Offset { left: Inches(f64::from(number)), ..binding.offset }, ..binding }
    };
    table.run(Command::Bind((1..=3).map(member).collect()));
    table.watch(1.0);
    table.slide(ANN, 0.0, -2.0);
    table.watch(2.0);
    let moved = table.battle.undoable().unwrap().events.iter().filter(|event| matches!(event, Event::Moved { .. }));
    assert_eq!((table.moves(), moved.count(), table.at(PieceId(3))), (1, 3, (7.0, 3.0)));
}

#[test]
fn laying_the_table_out_again_charges_nobody() {
    let mut table = Table::new();
    table.run(Command::PackUp);
    let mut table = table.reopened();
    for step in [9.0, -7.5] {
        table.slide(ANN, step, 0.0);
        table.watch(2.0);
        assert!(matches!(table.battle.whereabouts(ANN), Whereabouts::PutBack(_)));
    }
    table.run(Command::Resume);
    table.watch(2.0);
    assert_eq!((table.moves(), table.at(ANN), table.battle.whereabouts(ANN)), (0, (11.5, 5.0), Whereabouts::Seen));
}

#[test]
fn a_tall_vehicle_stays_on_the_ground_and_one_on_undrawn_terrain_keeps_its_height() {
    let mut table = Table::new();
    for (roof, underside) in [(0.8, 0.0), (1.6, 0.0), (3.4, 0.0), (7.5, 5.9), (1.6, 0.0)] {
        table.tag(TANK).pose.at.z = Inches(roof);
        table.slide(TANK, 1.0, 0.0);
        table.watch(2.0);
        let height = table.battle.game().piece(TANK).unwrap().at().unwrap().z;
        assert_eq!(height.rounded(), Inches(underside), "with its tag {roof} in up");
    }
}

#[test]
fn a_doubt_about_sizes_hides_no_move() {
    let mut table = Table::new();
    table.tag(ANN).widen(Inches(3.0));
    table.slide(ANN, 0.0, 1.5);
    table.watch(2.0);
    table.slide(ANN, 0.0, 1.5);
    table.watch(2.0);
    assert_eq!(table.moves(), 2);
}

#[test]
fn a_piece_with_no_tag_is_charged_and_put_back_by_the_same_rules() {
    let mut table = Table::new();
    table.run(Command::Unbind(ANN));
    let see = |table: &mut Table, y: f64| {
        table.battle.observe_pieces(&[Observation::at_rest(ANN, crate::table::spot(10.0, y), 1)]);
        (table.moves(), table.at(ANN).1)
    };
    assert_eq!(see(&mut table, 5.0), (0, 5.0));
    assert_eq!(see(&mut table, 5.3), (0, 5.0), "a nudge");
    assert_eq!(see(&mut table, 2.0), (1, 2.0));
    table.run(Command::Undo);
    assert_eq!(see(&mut table, 2.0), (0, 5.0));
    assert!(matches!(table.battle.whereabouts(ANN), Whereabouts::PutBack(_)));
    assert_eq!(see(&mut table, 5.2), (0, 5.2));
}

#[test]
fn a_figure_that_is_seen_to_have_got_out_goes_on_following_its_tag() {
    let mut table = Table::new();
    table.play(Order::new("board").by(ANN).at(TANK));
    table.slide(ANN, 20.0, 5.0);
    table.watch(2.0);
    let (question, yes) = table.battle.hints().remove(0);
    assert_eq!(table.battle.game().say(&question), "1 seen beside Tank: out?");
    table.run(yes);
    assert_eq!((table.at(ANN), table.battle.whereabouts(ANN)), ((30.0, 10.0), Whereabouts::Seen));
}

#[test]
fn an_action_that_an_edit_makes_senseless_is_cancelled_with_the_reason() {
    let mut table = Table::new();
    table.run(Command::Declare(crate::table::shot().into()));
    table.run(Command::Withdraw(rules::SideId(0)));
    let warnings = table.battle.take_warnings();
    assert!(table.battle.pending().is_none());
    assert!(matches!(&warnings[..], [only] if only.contains("no longer fits the battle: ")), "{warnings:?}");
}

#[test]
fn close_enough_keeps_a_place_that_was_set_by_hand() {
    let mut table = Table::new();
    table.run(Command::Pin { piece: ANN, at: spot(20.0, 20.0) });
    table.run(Command::PackUp);
    let mut table = table.reopened();
    table.watch(2.0);
    table.run(Command::Resume);
    table.watch(2.0);
    assert_eq!((table.at(ANN), table.moves()), ((20.0, 20.0), 0));
}

#[test]
fn a_piece_that_is_pushed_to_and_fro_has_one_line() {
    let mut table = Table::new();
    for step in [0.6, -0.6, 0.6, -0.6, 0.6] {
        table.slide(ANN, 0.0, step);
        table.watch(2.0);
    }
    assert_eq!((table.moves(), table.at(ANN)), (1, (10.0, 5.6)));
    table.slide(ANN, 0.0, 0.6);
    table.watch(2.0);
    assert_eq!(table.moves(), 2, "going on is charged");
}
