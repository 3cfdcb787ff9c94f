use std::fs;

use brikscope_battle::{Battle, Command, Error, LOG_FILE};
use rules::{Answer, Settings};
use tempfile::TempDir;

use crate::table::{Table, grenade, shot};

fn log_of(table: &Table) -> Vec<u8> {
    fs::read(table.folder.path().join(LOG_FILE)).unwrap()
}

fn folder_with(log: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(LOG_FILE), log).unwrap();
    folder
}

#[test]
fn a_half_finished_roll_resumes_with_the_same_dice() {
    let mut table = Table::new();
    table.run(Command::Declare(grenade().into()));
    table.run(Command::Answer(Answer::Faces(vec![5])));
    let copy = folder_with(&log_of(&table));
    let mut crashed = Battle::open(copy.path()).unwrap();
    assert_eq!(crashed.pending(), table.battle.pending());
    crashed.run(Command::Finish).unwrap();
    table.run(Command::Finish);
    assert_eq!(crashed.undoable(), table.battle.undoable());
}

#[test]
fn a_log_cut_anywhere_in_its_last_lines_opens_and_goes_on() {
    let mut table = Table::new();
    let sound = log_of(&table).len();
    let standing = table.battle.history().count();
    table.play(shot());
    let log = log_of(&table);
    for length in (sound - 1..log.len()).step_by(97).chain([log.len() - 1]) {
        let folder = folder_with(&log[..length]);
        let mut battle = Battle::open(folder.path()).unwrap();
        assert!(battle.history().count() >= standing);
        battle.run(Command::Star).unwrap();
        assert_eq!(Battle::read(folder.path()).unwrap().stars().len(), 1, "cut at {length}");
    }
}

#[test]
fn damage_in_the_middle_is_reported_and_can_be_salvaged() {
    let table = Table::new();
    let mut lines: Vec<String> =
        String::from_utf8(log_of(&table)).unwrap().lines().map(|line| format!("{line}\n")).collect();
    lines[6].replace_range(3..12, "\0\0\0");
    let folder = folder_with(lines.concat().as_bytes());
    assert!(matches!(Battle::open(folder.path()), Err(Error::Damaged { line: 7, .. })));
    let original = Battle::salvage(folder.path()).unwrap();
    assert_eq!(fs::read_to_string(original).unwrap(), lines.concat());
    assert_eq!(Battle::open(folder.path()).unwrap().history().count(), table.battle.history().count() - 1);
}

#[test]
fn a_newer_format_is_refused_by_name_and_left_untouched() {
    let log = b"{\"format\":\"brikscope battle\",\"version\":2}\n{\"torn";
    let folder = folder_with(log);
    assert!(Battle::open(folder.path()).err().unwrap().to_string().contains("battle format 2"));
    assert!(Battle::salvage(folder.path()).is_err());
    assert_eq!(fs::read(folder.path().join(LOG_FILE)).unwrap(), log);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_second_instance_may_read_but_not_play() {
    let table = Table::new();
    assert!(matches!(Battle::open(table.folder.path()), Err(Error::InUse(_))));
    assert_eq!(Battle::read(table.folder.path()).unwrap().game(), table.battle.game());
}

#[test]
fn a_battle_is_never_made_over_another() {
    let folder = folder_with(b"precious");
    assert!(matches!(Battle::create(folder.path(), Settings::new("tome"), 1), Err(Error::Exists(_))));
}

#[test]
fn a_log_saved_again_on_windows_opens() {
    let table = Table::new();
    let resaved = format!("\u{feff}{}", String::from_utf8(log_of(&table)).unwrap().replace('\n', "\r\n"));
    assert_eq!(Battle::from_log(resaved.as_bytes()).unwrap().game(), table.battle.game());
}
