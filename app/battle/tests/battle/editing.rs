//! Changes that players make outright, as the commands that a screen sends.

use brikscope_battle::{Command, StatChange, Whereabouts};
use rules::{CloseCalls, Design, Mount, PieceId, Settings, Side, SideId};
use tabletop::{Inches, TagId};
use text::Key;

use crate::table::{ANN, FOES, TANK, Table, spot};

/// Sends a command as a page would, through JSON, and returns the last line of the story.
fn send(table: &mut Table, command: Command) -> String {
    table.run(serde_json::from_value(serde_json::to_value(command).unwrap()).unwrap());
    table.battle.game().say(&table.battle.undoable().unwrap().caption)
}

#[test]
fn terms_log_only_what_differs_and_name_a_single_change() {
    let mut table = Table::new();
    let settings = table.battle.game().settings().clone();
    let red = table.battle.game().side(SideId(0)).unwrap().clone();
    let lines = table.battle.history().count();
    table.run(Command::Agree { settings: settings.clone(), sides: vec![(SideId(0), red.clone())] });
    assert_eq!(table.battle.history().count(), lines);

    let sides = vec![(SideId(0), Side { name: "Reds".to_owned(), ..red })];
    assert_eq!(send(&mut table, Command::Agree { settings: settings.clone(), sides }), "Red is now called Reds");
    let settings = Settings { close_calls: CloseCalls::RollOff, ..settings };
    assert_eq!(send(&mut table, Command::Agree { settings, sides: Vec::new() }), "Close calls: roll off");
    assert_eq!(send(&mut table, Command::GiveTurn(SideId(1))), "The next go is for Blue");
    assert_eq!(table.battle.game().turn().side, Some(SideId(1)));
}

#[test]
fn a_stat_changes_for_one_piece_or_for_all_of_its_unit() {
    let mut table = Table::new();
    let change = StatChange { piece: ANN, item: None, for_all_alike: false, key: Key::new("move"), value: "9".into() };
    let changed = |table: &Table| {
        let pieces = table.battle.game().pieces();
        pieces.filter(|piece| piece.design.stats.contains_key("move")).map(|piece| piece.id).collect::<Vec<_>>()
    };
    assert_eq!(send(&mut table, Command::SetStat(change.clone())), "Red 1: Move is now 9");
    assert_eq!(changed(&table), [ANN]);
    table.run(Command::SetStat(StatChange { for_all_alike: true, ..change.clone() }));
    assert!(changed(&table).contains(&FOES[0]) && !changed(&table).contains(&TANK));
    assert!(table.battle.run(Command::SetStat(StatChange { value: "fast".into(), ..change.clone() })).is_err());
    table.run(Command::SetStat(StatChange { for_all_alike: true, value: " ".into(), ..change }));
    assert_eq!(changed(&table), []);
}

#[test]
fn a_recruit_is_found_by_its_tag_and_leaves_with_its_side() {
    let mut table = Table::new();
    let tag = tabletop::Sighting { id: TagId(99), pose: spot(20.0, 20.0).pose, ..table.tags[0] };
    table.tags.push(tag);
    table.watch(1.5);
    let design = Design::new("spaceman", &[]);
    table.run(Command::Recruit {
        name: "Cy".into(),
        side: Some(SideId(1)),
        design,
        tag: Some((tag.id, Mount::Behind)),
    });
    let recruit = PieceId(11);
    assert_eq!((table.at(recruit), table.battle.whereabouts(recruit)), ((20.0, 21.1), Whereabouts::Seen));
    table.run(Command::SetLevel { piece: recruit, level: Some(Inches(3.0)) });
    assert_eq!(table.battle.game().piece(recruit).unwrap().at().unwrap().z, Inches(3.0));
    assert_eq!(send(&mut table, Command::Withdraw(SideId(1))), "Blue's pieces are withdrawn");
    assert_eq!(table.battle.game().pieces().count(), 6);
}

#[test]
fn several_commands_stop_at_the_first_refusal() {
    let mut table = Table::new();
    let commands = vec![Command::Star, Command::GiveTurn(SideId(5)), Command::PackUp];
    assert!(table.battle.run(Command::All(commands)).unwrap_err().to_string().contains("side is not in the battle"));
    assert!(table.battle.stars().len() == 1 && !table.battle.is_packed());
}

#[test]
fn a_snapshot_stays_as_it_was_and_writes_nothing() {
    let mut table = Table::new();
    let mut snapshot = table.battle.snapshot();
    table.run(Command::Withdraw(SideId(1)));
    assert_eq!((snapshot.game().pieces().count(), snapshot.whereabouts(FOES[0])), (10, Whereabouts::Seen));
    snapshot.run(Command::Withdraw(SideId(0))).unwrap();
    assert_eq!(table.reopened().battle.game().pieces().count(), 6);
}
