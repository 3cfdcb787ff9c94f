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
    let log = b"{\"format\":\"brikscope battle\",\"version\":3}\n{\"torn";
    let folder = folder_with(log);
    assert!(Battle::open(folder.path()).err().unwrap().to_string().contains("battle format 3"));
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

/// A folder with the log of a battle in which a shot was fired, after `harm` has been done to its lines.
fn harmed(harm: impl FnOnce(&mut Vec<String>)) -> TempDir {
    let mut table = Table::new();
    table.play(shot());
    let mut lines = String::from_utf8(log_of(&table)).unwrap().lines().map(|line| format!("{line}\n")).collect();
    harm(&mut lines);
    folder_with(lines.concat().as_bytes())
}

fn position(lines: &[String], words: &str) -> usize {
    lines.iter().position(|line| line.contains(words)).unwrap()
}

/// Checks that the battle opens only once it is salvaged, and returns it with what was said to be lost.
fn salvaged(folder: &TempDir) -> (Battle, String) {
    assert!(matches!(Battle::read(folder.path()), Err(Error::Damaged { .. })));
    let losses = Battle::losses(folder.path()).unwrap().join(". ");
    fs::remove_file(Battle::salvage(folder.path()).unwrap()).unwrap();
    (Battle::open(folder.path()).unwrap(), losses)
}

#[test]
fn salvage_names_a_damaged_line_and_counts_the_pieces_that_went_with_it() {
    let folder = harmed(|lines| {
        let army = position(lines, "\"added\"");
        lines[army] = lines[army].replacen("\"added\"", "\"add", 1);
    });
    let caption =
        Table::new().battle.history().find(|it| format!("{:?}", it.events).contains("Added")).unwrap().clone();
    let (battle, losses) = salvaged(&folder);
    assert!(losses.contains(&battle.game().say(&caption.caption)) && losses.contains("\"someone\""), "{losses}");
}

#[test]
fn a_deleted_line_is_noticed_and_so_is_another_after_salvage() {
    let folder = harmed(|lines| drop(lines.remove(position(lines, "{\"id\":1,"))));
    assert!(salvaged(&folder).1.starts_with("One order or edit is missing before line 4"));
    let log = fs::read_to_string(folder.path().join(LOG_FILE)).unwrap();
    let shorter: Vec<&str> = log.split_inclusive('\n').filter(|line| !line.contains("\"done\":{\"id\":2,")).collect();
    salvaged(&folder_with(shorter.concat().as_bytes()));
}

#[test]
fn a_log_that_version_1_salvaged_opens_with_its_gap() {
    let folder = harmed(|lines| drop(lines.remove(position(lines, "{\"id\":1,"))));
    fs::write(folder.path().join("battle.damaged-1.jsonl"), "the original").unwrap();
    assert!(Battle::open(folder.path()).is_ok());
}

#[test]
fn a_damaged_or_deleted_header_or_opening_is_salvaged() {
    let whole = Battle::read(harmed(|_| {}).path()).unwrap();
    for (line, loss) in [(0, "No record is lost"), (2, "first settings are lost")] {
        for folder in [harmed(|lines| lines[line].replace_range(..5, "\0\0")), harmed(|lines| drop(lines.remove(line)))]
        {
            let (battle, losses) = salvaged(&folder);
            assert!(losses.contains(loss), "{losses}");
            assert_eq!(battle.game().settings().rules, whole.game().settings().rules);
            assert!(battle.game().pieces().eq(whole.game().pieces()));
        }
    }
    assert!(matches!(Battle::salvage(folder_with(b"Dear diary\n").path()), Err(Error::Foreign(_))));
}

#[test]
fn an_impossible_time_does_not_move_the_clock() {
    let sound = Battle::read(harmed(|_| {}).path()).unwrap().now();
    for time in ["1.8446744073709550e19", "1e300", "9.3e15", "-1"] {
        let folder = harmed(|lines| lines.push(format!("{{\"time_s\":{time},\"record\":{{\"seed\":1}}}}\n")));
        assert_eq!(Battle::read(folder.path()).unwrap().now(), sound);
    }
}

#[test]
#[cfg(unix)]
fn the_log_the_lock_and_salvage_follow_no_link() {
    let outside = TempDir::new().unwrap();
    let (notes, absent) = (outside.path().join("notes.txt"), outside.path().join("absent"));
    let log = log_of(&Table::new());
    fs::write(&notes, &log).unwrap();
    let link = |target, folder: &TempDir, name| std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();

    let folder = harmed(|lines| lines.insert(3, "damage\n".to_owned()));
    link(&notes, &folder, "battle.draft");
    link(&absent, &folder, "battle.damaged-1.jsonl");
    salvaged(&folder);

    let folder = folder_with(&log);
    link(&absent, &folder, "battle.lock");
    assert!(Battle::open(folder.path()).err().unwrap().to_string().contains("is a link"));

    let folder = TempDir::new().unwrap();
    link(&notes, &folder, LOG_FILE);
    assert!(Battle::read(folder.path()).is_err() && Battle::open(folder.path()).is_err());
    assert!(fs::read(notes).unwrap() == log && !absent.exists());
}

#[test]
fn a_mark_of_the_wrong_shape_is_damage_and_never_a_default() {
    let folder = harmed(|lines| {
        let marked = position(lines, "\"mark\":\"contenders\"");
        lines[marked] = lines[marked].replace("\"contenders\",\"value\":[0,1]", "\"contenders\",\"value\":\"all\"");
    });
    let refusal = Battle::read(folder.path()).err().unwrap().to_string();
    assert!(refusal.contains("the mark \"contenders\" has the wrong shape"), "{refusal}");
    assert!(salvaged(&folder).1.starts_with("Line "));
}

#[test]
fn a_second_house_rule_file_makes_a_log_of_version_2() {
    let mut table = Table::new();
    let mut settings = table.battle.game().settings().clone();
    for (file, version) in [("# One", 1), ("# Two", 2)] {
        settings.house_rules.push(file);
        table.run(Command::Agree { settings: settings.clone(), sides: Vec::new() });
        let log = fs::read_to_string(table.folder.path().join(LOG_FILE)).unwrap();
        assert!(log.lines().next().unwrap().contains(&format!("\"version\":{version}")));
    }
}

#[test]
fn a_misshapen_mark_in_a_last_line_with_no_line_end_is_not_taken_for_a_torn_write() {
    let folder = harmed(|lines| {
        let marked = position(lines, "\"mark\":\"contenders\"");
        lines.truncate(marked + 1);
        lines[marked] = lines[marked].trim_end().replace("\"value\":[0,1]", "\"value\":\"all\"");
    });
    let log = fs::read(folder.path().join(LOG_FILE)).unwrap();
    assert!(matches!(Battle::open(folder.path()), Err(Error::Damaged { .. })));
    assert_eq!(fs::read(folder.path().join(LOG_FILE)).unwrap(), log);
}
