//! Dice that have been rolled or typed are never lost, and never rolled again.

use brikscope_battle::{Amendment, Command};
use rules::{Action, Answer, DieSource, Event, PieceId, ThrownDie};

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

fn throw(faces: &[u16]) -> Command {
    Command::Throw(faces.iter().map(|&face| Some(ThrownDie::new(face, DieSource::Camera))).collect())
}

#[test]
fn a_volleys_throws_outlast_a_restart_and_an_unused_die_is_kept_for_an_amendment() {
    let mut table = Table::new();
    let volley = |orders: Vec<_>| Action { by_handfuls: true, ..Action::from(orders).anyway() };
    table.run(Command::Declare(Action::from(rules::Order::new("say").option("text", "Fire!"))));
    let earlier = table.battle.undoable().unwrap().id;
    table.run(Command::Declare(volley(vec![shot(), shot().by(PieceId(2))])));
    for refused in [throw(&[6, 6, 6]), throw(&[6, 7])] {
        assert!(table.battle.run(refused).is_err() && !table.battle.pending().unwrap().has_dice);
    }
    table.run(throw(&[6, 6]));
    let mut table = table.reopened();
    table.run(throw(&[6, 6]));
    table.run(Command::Finish);
    let line = table.battle.undoable().unwrap().clone();
    let throws = line.events.iter().filter(|event| matches!(event, Event::Thrown { .. })).count();
    assert!(throws == 2 && table.dead().len() == 1 && faces(&table) == [6, 6], "{line:?}");

    table.run(Command::Amend(Amendment::StrikeOut(earlier)));
    let table = table.reopened();
    assert_eq!(table.battle.history().find(|again| again.id == line.id), Some(&line));
}

#[test]
fn a_top_face_asks_for_a_bonus_die_and_missing_dice_are_rolled() {
    let mut table = Table::new();
    table.run(Command::Declare(rules::Order::new("roll").option("dice", "2d6!").into()));
    table.run(throw(&[6, 2]));
    let Some(rules::Need::Rolls(rolls)) = &table.battle.pending().unwrap().progress.need else { panic!("no dice") };
    assert_eq!(rules::Roll::instruction(rolls), "Roll 1d6 more");
    table.run(Command::RollForMe);
    let how = |event: &Event| {
        if let Event::Thrown { dice } = event { Some(brikscope_battle::how_thrown(dice)) } else { None }
    };
    let ways: Vec<String> = table.battle.undoable().unwrap().events.iter().filter_map(how).collect();
    assert!(faces(&table).starts_with(&[6, 2]) && faces(&table).len() > 2);
    assert_eq!(ways[..2], ["2 read by the camera", "1 rolled by brikscope"]);
}
