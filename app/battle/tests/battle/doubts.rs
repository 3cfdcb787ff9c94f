//! A piece that is gone, or whose tag is seen twice, is an objection to whatever measures it.

use brikscope_battle::Command;
use rules::{Action, Event, Order, PieceId, verbs};
use tabletop::{Point, Presence};

use crate::table::{ANN, FOES, Table, grenade, shot, spot};

fn with(piece: PieceId, presence: Presence) -> Table {
    let mut table = Table::new();
    table.tag(piece).presence = presence;
    table.watch(0.5);
    table
}

#[test]
fn the_shooter_the_target_and_anyone_caught_are_all_objections() {
    let blast = Order::new("explode").at(Point::new(10.0, 10.0, 0.0)).option("radius", 2);
    for (presence, words) in [(Presence::Gone, "is gone"), (Presence::Doubled, "in two places")] {
        for (piece, order) in [(ANN, shot()), (FOES[0], shot()), (FOES[1], grenade()), (FOES[1], blast.clone())] {
            let mut table = with(piece, presence);
            assert!(table.battle.card(&order).objections[0].reason.mentions(piece));
            assert!(table.battle.run(Command::Declare(order.into())).unwrap_err().to_string().contains(words));
        }
    }
}

#[test]
fn a_target_that_is_gone_is_greyed_and_a_hidden_one_is_not() {
    for (presence, objections) in [(Presence::Gone, 1), (Presence::Remembered, 0)] {
        let table = with(FOES[0], presence);
        let offers = table.battle.referee().offers(table.battle.game(), Some(ANN));
        let attack = offers.iter().find(|offer| offer.order.verb == verbs::ATTACK).unwrap();
        let view = table.battle.targets(attack).into_iter().find(|view| view.piece == FOES[0]).unwrap();
        assert_eq!(view.objections.len(), objections);
    }
}

#[test]
fn the_players_may_go_on_anyway_or_place_the_piece_or_say_that_it_is_dead() {
    let mut table = with(FOES[0], Presence::Gone);
    table.play(shot());
    assert!(matches!(table.battle.undoable().unwrap().events[0], Event::Waived { .. }));

    let mut table = with(FOES[0], Presence::Gone);
    table.run(Command::Pin { piece: FOES[0], at: spot(10.0, 11.0) });
    assert_eq!(table.battle.card(&shot()).objections, []);

    let mut table = with(FOES[0], Presence::Gone);
    table.run(Command::Declare(Action::from(Order::new("kill").at(FOES[0]))));
    assert_eq!(table.dead(), [FOES[0]]);
}
