use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::time::Duration;

use battle::Battle;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::program::Program;

const PLAY: [&str; 5] = ["play", "fight", "--orders", "a.orders", "--json"];

fn with_long_orders() -> Program {
    let program = Program::new();
    fs::write(program.path("a.orders"), format!("rules freeplay\n{}", "roll 3d6\n".repeat(2000))).unwrap();
    program
}

/// Checks that the battle opens, and holds every roll in `reported` with the same faces.
fn assert_nothing_lost(program: &Program, reported: &str) {
    let battle = Battle::open(&program.path("fight")).unwrap();
    let lines = reported.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let rolls: Vec<Value> = lines.filter(|line| line["event"] == "rolled").collect();
    assert!(!rolls.is_empty());
    for roll in rolls {
        let kept = battle.history().find(|kept| roll["transaction"] == kept.id.0).unwrap();
        assert!(
            kept.events.iter().any(|event| serde_json::to_value(event).unwrap()["faces"] == roll["faces"]),
            "{roll}"
        );
    }
}

/// Kills a run soon after its first roll, and returns all that it had reported.
fn kill_while_rolling(program: &Program, random: &mut ChaCha8Rng) -> String {
    let mut child = program.command(&PLAY).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut output, mut reported) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while !reported.contains("rolled") {
        assert_ne!(output.read_line(&mut reported).unwrap(), 0);
    }
    std::thread::sleep(Duration::from_micros(random.random_range(0..5000)));
    child.kill().unwrap();
    child.wait().unwrap();
    output.read_to_string(&mut reported).unwrap();
    reported
}

#[test]
fn two_hundred_kills_at_random_moments_lose_nothing_that_was_reported() {
    let mut random = ChaCha8Rng::seed_from_u64(8);
    for _ in 0..50 {
        let program = with_long_orders();
        for _ in 0..4 {
            let reported = kill_while_rolling(&program, &mut random);
            assert_nothing_lost(&program, &reported);
        }
    }
}

/// Shots whose typed dice all differ from their neighbours'. Nobody dies, so every line can be played.
fn typed_shots() -> (String, Vec<Value>) {
    let mut orders = "rules freeplay\nside Red\nside Blue\nspawn Bob as figure for Blue at 5,9 armor=99\n\
        spawn Ann as figure for Red at 5,5 range=30 dice=1d20 need=1 damage=2d20\nstart anyway\n"
        .to_owned();
    let mut faces = Vec::new();
    for shot in 0..600 {
        let [to_hit, first, second] = [shot % 17 + 2, shot % 19 + 1, shot % 13 + 1];
        orders += &format!("Ann shoots Bob anyway dice {to_hit} {first} {second}\n");
        faces.extend([json!([to_hit]), json!([first, second])]);
    }
    (orders, faces)
}

fn logged_faces(program: &Program) -> Vec<Value> {
    let battle = Battle::read(&program.path("fight")).unwrap();
    let events = battle.history().flat_map(|line| &line.events).map(|event| serde_json::to_value(event).unwrap());
    events.filter(|event| event["event"] == "rolled").map(|event| event["faces"].clone()).collect()
}

#[test]
fn a_hundred_kills_at_random_moments_change_no_typed_die_and_the_file_goes_on_where_it_stopped() {
    let mut random = ChaCha8Rng::seed_from_u64(12);
    let (orders, faces) = typed_shots();
    let mut kills = 0;
    while kills < 100 {
        let program = Program::new();
        fs::write(program.path("a.orders"), &orders).unwrap();
        while kills < 100 && (!program.path("fight").exists() || logged_faces(&program).len() < faces.len() / 2) {
            let reported = kill_while_rolling(&program, &mut random);
            assert_nothing_lost(&program, &reported);
            assert!(faces.starts_with(&logged_faces(&program)));
            kills += 1;
        }
        program.text(&PLAY);
        assert_eq!(logged_faces(&program), faces);
    }
}

#[test]
fn a_crash_between_declaring_and_settling_keeps_the_typed_miss() {
    let program = Program::new();
    let duel = "side Red\nside Blue\nspawn Ann for Red at 5,5\nspawn Bob for Blue at 5,15\nstart anyway\n";
    fs::write(program.path("a.orders"), format!("{duel}Ann shoots Bob dice 1\n")).unwrap();
    program.text(&PLAY);
    let log = fs::read_to_string(program.path("fight/battle.jsonl")).unwrap();
    let declared = log.rfind("\"declared\"").unwrap();
    fs::write(program.path("fight/battle.jsonl"), &log[..=declared + log[declared..].find('\n').unwrap()]).unwrap();
    assert_eq!(program.text(&PLAY[..4]), "Ann shoots Bob with a Gyro Rifle. Miss.\n");
    assert_eq!(logged_faces(&program), [json!([1])]);
}

/// A limit on the size of files stands in for a full disk: the write stops partway through a line.
#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_the_battle_reopens() {
    let program = with_long_orders();
    let output = program.shell("trap '' XFSZ; ulimit -f 16", &PLAY).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("free some disk space"), "{message}");
    assert_nothing_lost(&program, &String::from_utf8_lossy(&output.stdout));
}

#[test]
fn a_damaged_log_is_salvaged_only_when_asked() {
    let program = Program::new();
    fs::write(program.path("a.orders"), "say One\nsay Two\n").unwrap();
    program.text(&PLAY);
    let log = program.path("fight/battle.jsonl");
    let damaged = fs::read_to_string(&log).unwrap().replacen("One\"", "One", 1);
    fs::write(&log, &damaged).unwrap();
    assert!(program.refusal(&PLAY).contains("--salvage"));
    program.text(&[&PLAY[..], &["--salvage"]].concat());
    assert_eq!(fs::read_to_string(program.path("fight/battle.damaged-1.jsonl")).unwrap(), damaged);
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_battle_is_left_as_it_is_and_can_still_be_exported() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let program = Program::new();
    fs::write(program.path("a.orders"), "say One\n").unwrap();
    program.text(&PLAY);
    let log = fs::read(program.path("fight/battle.jsonl")).unwrap();
    let allow =
        |name: &str, mode: u32| fs::set_permissions(program.path(name), fs::Permissions::from_mode(mode)).unwrap();
    ["fight/battle.jsonl", "fight/battle.lock", "fight"].into_iter().for_each(|name| allow(name, 0o555));
    // Root writes anywhere, unless it gives up that right.
    let is_root = fs::metadata(program.path("fight")).unwrap().uid() == 0;
    let launcher: &[&str] = if is_root { &["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] } else { &[] };

    assert!(crate::program::refusal(&mut program.through(launcher, &PLAY)).contains("somewhere that you can write to"));
    assert!(program.through(launcher, &["export", "fight", "--report", "report"]).output().unwrap().status.success());
    assert!(fs::read_to_string(program.path("report/report.md")).unwrap().contains("One"));
    assert_eq!(fs::read(program.path("fight/battle.jsonl")).unwrap(), log);
    allow("fight", 0o755);
}
