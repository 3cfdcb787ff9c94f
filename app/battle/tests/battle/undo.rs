use brikscope_battle::Command;
use rules::{Answer, Event, Need, PieceId, Placement};
use tabletop::{Degrees, Point};

use crate::table::{ANN, FOES, Table, grenade, shot};

/// Types the highest face for every die that is asked for.
fn roll_high(table: &mut Table) {
    while let Some(pending) = table.battle.pending() {
        let answer = match pending.progress.need.as_ref().unwrap() {
            Need::Rolls(rolls) => {
                Answer::Faces(rolls.iter().flat_map(|roll| roll.dice.each()).map(|sides| sides as u16).collect())
            }
            Need::Question(question) => question.default.clone(),
        };
        table.run(Command::Answer(answer));
    }
}

#[test]
fn one_undo_restores_all_that_a_grenade_killed_and_redo_uses_the_same_dice() {
    let mut table = Table::new();
    let before = table.battle.game().clone();
    table.run(Command::Declare(grenade().into()));
    roll_high(&mut table);
    let (after, thrown) = (table.battle.game().clone(), table.battle.undoable().unwrap().clone());
    assert_eq!(table.dead(), FOES);
    table.run(Command::Undo);
    let mut table = table.reopened();
    assert_eq!(*table.battle.game(), before);
    table.run(Command::Redo);
    let table = table.reopened();
    assert_eq!((table.battle.game(), table.battle.undoable()), (&after, Some(&thrown)));
}

#[test]
fn a_camera_move_keeps_redo_and_an_order_clears_it() {
    let mut table = Table::new();
    table.play(shot());
    table.run(Command::Undo);
    table.slide(PieceId(2), 0.0, 2.0);
    table.watch(2.0);
    assert!(table.moves() == 1 && table.battle.can_redo());
    table.play(shot());
    assert_eq!(table.battle.run(Command::Redo).unwrap_err().to_string(), "there is nothing to redo");
}

#[test]
fn a_rename_carries_into_old_captions_and_a_typed_caption_stays_text() {
    let mut table = Table::new();
    table.play(shot());
    let id = table.battle.undoable().unwrap().id;
    table.battle.log_events("Renamed".into(), vec![Event::Renamed { piece: ANN, name: "Zoë {#7}".into() }]).unwrap();
    let story = |table: &Table| table.battle.history().find(|one| one.id == id).unwrap().story(table.battle.game());
    assert!(story(&table).starts_with("Zoë {#7} "), "{}", story(&table));
    table.run(Command::Caption { id, text: "{#1} and {##2}".into() });
    assert_eq!(story(&table.reopened()), "{#1} and {##2}");
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut table = Table::new();
    table.run(Command::Declare(shot().into()));
    let before = (table.battle.game().clone(), table.battle.pending().cloned(), table.battle.revision());
    let nowhere = Placement::exact(Point::new(f64::NAN, 0.0, 0.0), Degrees(0.0));
    for (command, cause) in [
        (Command::Answer(Answer::Faces(vec![7])), "a d6 cannot show 7"),
        (Command::Declare(shot().at(PieceId(10)).into()), "too far"),
        (Command::Pin { piece: ANN, at: nowhere }, "not a finite number"),
    ] {
        let message = table.battle.run(command).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!((table.battle.game().clone(), table.battle.pending().cloned(), table.battle.revision()), before);
}
