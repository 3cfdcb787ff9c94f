//! Dice that have been rolled or typed are never lost, and never rolled again.

use brikscope_battle::Command;
use rules::{Action, Answer, Event, PieceId};

use crate::table::{FOES, Table, shot};

fn half_rolled() -> Table {
    let mut table = Table::new();
    table.run(Command::Declare(shot().into()));
    table.run(Command::Answer(Answer::Faces(vec![5])));
    assert!(table.battle.pending().unwrap().has_dice);
    table
}

fn faces(table: &Table) -> Vec<u16> {
    let faces = |event: &Event| if let Event::Rolled { faces, .. } = event { faces.clone() } else { Vec::new() };
    table.battle.undoable().unwrap().events.iter().flat_map(faces).collect()
}

#[test]
fn a_roll_that_is_taken_back_is_redone_with_its_dice() {
    for command in [Command::Undo, Command::Cancel] {
        let mut table = half_rolled();
        let pending = table.battle.pending().cloned();
        table.run(command);
        table.run(Command::Undo);
        let mut table = table.reopened();
        assert_eq!(table.battle.pending(), None);
        table.run(Command::Redo);
        table.run(Command::Redo);
        assert_eq!(table.reopened().battle.pending().cloned(), pending);
    }
}

#[test]
fn another_order_cannot_push_rolled_dice_aside() {
    let mut table = half_rolled();
    let refusal = table.battle.run(Command::Declare(shot().by(PieceId(2)).into())).unwrap_err();
    assert!(refusal.to_string().contains("finish it first"));
    table.run(Command::Finish);
    assert_eq!(faces(&table)[0], 5);
}

#[test]
fn marking_the_result_keeps_the_dice_so_far() {
    let mut table = half_rolled();
    table.run(Command::Declare(Action::from(shot()).marking(vec![FOES[0]])));
    assert_eq!((faces(&table), table.dead(), table.battle.pending()), (vec![5], vec![FOES[0]], None));
}

#[test]
fn a_seed_that_is_given_again_goes_on_where_it_was() {
    let roll = |table: &mut Table, seeds: &[u64]| {
        seeds.iter().for_each(|&seed| table.run(Command::Seed(seed)));
        table.play(rules::Order::new("roll").option("dice", "20d6"));
        faces(table)
    };
    let (mut unbroken, mut repeated) = (Table::new(), Table::new());
    let rolls = [roll(&mut unbroken, &[7]), roll(&mut unbroken, &[]), roll(&mut unbroken, &[])];
    assert!(rolls[0] != rolls[1] && rolls[1] != rolls[2]);
    assert_eq!([roll(&mut repeated, &[7]), roll(&mut repeated, &[7]), roll(&mut repeated, &[8, 7])], rolls);
}
