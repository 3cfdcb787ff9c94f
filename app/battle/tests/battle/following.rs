//! Pieces that the camera follows by their looks, its questions, and the tags that later take over.

use brikscope_battle::{Command, Observation, Suspicion, Whereabouts};
use rules::{Event, PieceId, Placement};
use tabletop::{Degrees, Inches, Point, Pose, Presence, Sighting};

use crate::table::{ANN, Table, shot, spot};

const BEN: PieceId = PieceId(2);

/// Ann at 10, 5 and Ben at 12, 5, with no tags.
fn untagged() -> Table {
    let mut table = Table::new();
    table.run(Command::All(vec![Command::Unbind(ANN), Command::Unbind(BEN)]));
    table.tags.drain(..2);
    table.battle.observe_pieces(&[seen(ANN, 10.0, 5.0), seen(BEN, 12.0, 5.0)]);
    table
}

fn seen(piece: PieceId, x: f64, y: f64) -> Observation {
    Observation::at_rest(piece, Placement { error: Inches(0.3), ..spot(x, y) }, 1)
}

fn questions(table: &Table) -> Vec<String> {
    table.battle.camera_questions().iter().map(|question| table.battle.game().say(&question.text)).collect()
}

fn answer(table: &mut Table, label: &str) {
    let (_, command) =
        table.battle.camera_questions().remove(0).answers.into_iter().find(|(it, _)| *it == label).unwrap();
    table.run(command);
}

/// How far each move in the story was charged for.
fn charges(table: &Table) -> Vec<(PieceId, f64)> {
    let charge = |event: &Event| {
        if let Event::Moved { piece, used, .. } = event { Some((*piece, used.rounded().0)) } else { None }
    };
    table.battle.history().flat_map(|line| &line.events).filter_map(charge).collect()
}

#[test]
fn a_swap_charges_each_piece_the_others_move_and_is_undone_and_reopened_whole() {
    let mut table = untagged();
    let unsure = |piece, x, other| Observation { suspicion: Some(Suspicion::Swapped(other)), ..seen(piece, x, 8.0) };
    table.battle.observe_pieces(&[unsure(ANN, 10.0, BEN), unsure(BEN, 12.0, ANN)]);
    assert_eq!(
        (questions(&table), charges(&table)),
        (vec!["Is this Red 1, or is it Red 2?".to_owned()], vec![(ANN, 3.0), (BEN, 3.0)])
    );
    answer(&mut table, "Swap them");
    assert_eq!((questions(&table).len(), charges(&table)), (0, vec![(ANN, 3.61), (BEN, 3.61)]));

    let leads: Vec<_> =
        table.battle.leads().filter(|lead| table.battle.is_pointed_out(lead)).map(|lead| lead.piece.id).collect();
    assert_eq!(leads, [ANN, BEN]);
    table.battle.observe_pieces(&[seen(ANN, 12.0, 8.0), seen(BEN, 10.0, 8.0)]);
    assert_eq!((table.battle.whereabouts(ANN), table.moves()), (Whereabouts::Seen, 2));
    let mut table = table.reopened();
    assert_eq!((table.at(ANN), table.at(BEN)), ((12.0, 8.0), (10.0, 8.0)));
    table.run(Command::Undo);
    assert_eq!(charges(&table), [(ANN, 3.0), (BEN, 3.0)]);
}

#[test]
fn a_fallen_or_vanished_figure_is_a_question_and_play_goes_on() {
    let mut table = untagged();
    let fallen = Observation { suspicion: Some(Suspicion::Toppled), ..seen(ANN, 10.0, 5.0) };
    let now = [fallen, Observation { presence: Presence::Gone, ..seen(BEN, 12.0, 5.0) }];
    table.battle.observe_pieces(&now);
    table.play(shot());
    assert!(!table.dead().contains(&ANN) && !table.dead().contains(&BEN));
    assert_eq!(
        questions(&table),
        ["Red 1 has fallen over. Dead?", "Red 2 is gone. Dead? If it was moved, drag it there."]
    );
    answer(&mut table, "Alive");
    table.battle.observe_pieces(&now);
    answer(&mut table, "Dead");
    assert!(questions(&table).is_empty() && table.dead().contains(&BEN) && !table.dead().contains(&ANN));
}

#[test]
fn a_drag_is_taken_up_by_the_camera_at_no_charge_and_an_order_waits_for_the_model() {
    let mut table = untagged();
    let is_pointed_out = |table: &Table| table.battle.is_pointed_out(&table.battle.leads().next().unwrap());
    table.run(Command::Pin { piece: ANN, at: spot(7.0, 5.0) });
    assert!(is_pointed_out(&table));
    table.battle.observe_pieces(&[seen(ANN, 7.0, 5.0)]);
    let error = table.battle.game().piece(ANN).unwrap().placement.unwrap().error;
    assert_eq!((table.battle.whereabouts(ANN), error, table.moves()), (Whereabouts::Seen, Inches(0.3), 0));

    table.play(rules::Order::new(rules::verbs::MOVE).by(ANN).to(spot(7.0, 9.0)));
    assert!(!is_pointed_out(&table));
    table.battle.observe_pieces(&[seen(ANN, 7.2, 9.1)]);
    assert_eq!((table.battle.whereabouts(ANN), charges(&table)), (Whereabouts::Seen, vec![(ANN, 4.0)]));
}

#[test]
fn the_first_move_of_a_figure_that_never_stood_out_is_charged() {
    let mut table = Table::new();
    table.run(Command::All(vec![Command::Unbind(ANN), Command::Pin { piece: ANN, at: spot(6.0, 5.0) }]));
    table.battle.observe_pieces(&[Observation { presence: Presence::Remembered, ..seen(ANN, 6.0, 5.0) }]);
    assert_eq!(table.battle.whereabouts(ANN), Whereabouts::Pinned);
    table.battle.observe_pieces(&[seen(ANN, 6.0, 7.0)]);
    assert_eq!(charges(&table), [(ANN, 2.0)]);
}

#[test]
fn a_printed_tag_takes_over_when_it_is_put_on_and_not_while_it_lies_about() {
    let mut table = untagged();
    let reserved = table.battle.tags_for(&[ANN]).unwrap();
    table.run(Command::Reserve(reserved.clone()));
    let lying = |x: f64| {
        Sighting::seen(reserved[0].tag, Pose { at: Point::new(x, 4.5, 0.26), heading: Degrees(90.0) }, Inches(0.1))
    };
    table.tags.push(lying(25.0));
    table.watch(1.5);
    assert!(table.battle.is_followed_by_looks(ANN) && table.battle.unbound_tags().is_empty());

    *table.tags.last_mut().unwrap() = lying(10.4);
    table.watch(1.5);
    table.battle.observe_pieces(&[seen(ANN, 3.0, 3.0)]);
    assert_eq!((table.at(ANN), table.moves(), table.battle.game().piece(ANN).unwrap().based), ((10.4, 5.6), 0, true));
    let table = table.reopened();
    assert_eq!((table.battle.tags().binding(ANN), table.battle.reservations().count()), (Some(&reserved[0]), 0));
}
