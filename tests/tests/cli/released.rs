//! Files as each release wrote them. Every later release must open them whole, so they are never edited.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use battle::{Battle, LOG_FILE};
use calibration::{Lens, Table};
use scenes::Marker;
use serde_json::Value;
use tabletop::{Inches, Millimetres, TagId};

use crate::program::Program;

fn version_1(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/version-1").join(name)
}

#[test]
fn a_version_1_battle_opens() {
    let battle = Battle::read(&version_1("battle")).unwrap();
    let game = battle.game();
    let dead: Vec<&str> = game.pieces().filter(|piece| !piece.is_alive()).map(|piece| piece.name.as_str()).collect();
    assert_eq!((game.pieces().count(), game.terrain().len(), game.turn().round), (43, 6, 2));
    assert!(dead.contains(&"Marshal") && dead.contains(&"Lookout"), "{dead:?}");
    assert!(battle.camera().is_some() && battle.rig().unwrap().cameras[0].lens.is_some());
    assert_eq!(battle.tags().bindings().count(), 39);
}

/// Whether `now` has everything that `then` had.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => then.iter().all(|(key, value)| keeps(&now[key], value)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

fn entries(folder: &str) -> Vec<PathBuf> {
    fs::read_dir(version_1(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn json_lines(file: &Path) -> Vec<Value> {
    fs::read_to_string(file).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_prints(now: &[Value], then: &Path) {
    let then_lines = json_lines(then);
    for (now, then_line) in now.iter().zip(&then_lines) {
        assert!(keeps(now, then_line), "{}:\n{now}\n{then_line}", then.display());
    }
    assert_eq!(now.len(), then_lines.len(), "{}", then.display());
}

#[test]
fn a_version_1_battle_of_each_ruleset_loses_no_event_and_no_field() {
    let whole = ["battle", "tome", "professionals", "legowars"].map(version_1);
    for folder in whole.into_iter().chain(entries("marks")).chain(entries("half-rolled")) {
        let battle = Battle::read(&folder).unwrap();
        let records: Vec<Value> =
            json_lines(&folder.join(LOG_FILE)).into_iter().map(|mut line| line["record"].take()).collect();
        let times = |kind: &str, done: &Value| records.iter().filter(|record| record[kind] == done["id"]).count();
        let stands = |done: &Value| done.is_object() && times("undo", done) == times("redo", done);
        let stored: Vec<Value> = records.iter().map(|record| record["done"].clone()).filter(stands).collect();
        let history = serde_json::to_value(battle.history().collect::<Vec<_>>()).unwrap();
        assert!(keeps(&history, &stored.into()), "{}", folder.display());
    }
}

#[test]
fn a_version_1_roll_goes_on_under_its_house_rules_with_the_same_dice() {
    for folder in entries("half-rolled") {
        let program = Program::new();
        fs::create_dir(program.path("fight")).unwrap();
        fs::copy(folder.join(LOG_FILE), program.path("fight").join(LOG_FILE)).unwrap();
        fs::write(program.path("none.orders"), "").unwrap();
        assert_prints(&program.json(&["play", "fight", "--orders", "none.orders"]), &folder.join("finished.jsonl"));
    }
}

#[test]
fn version_1_orders_print_the_json_that_they_did() {
    for name in ["freeplay", "legowars", "professionals", "tome-combined-arms", "tome-skirmish"] {
        let orders = version_1(&format!("printed/{name}.orders"));
        let mut now = Program::new().json(&["play", "fight", "--orders", orders.to_str().unwrap(), "--seed", "1"]);
        // Version 1 did not record where a breach is.
        now.retain(|line| line["mark"] != "holes");
        // It measured from a flyer's underside, where a model's whole height now counts.
        for shot in now.iter_mut().filter(|line| name == "freeplay" && line["attacker"] == 13) {
            assert_eq!((&shot["from"]["z"], &shot["distance"]["value"]), (&4.0.into(), &4.5_f64.sqrt().into()));
            (shot["from"]["z"], shot["distance"]["value"]) = (3.0.into(), 5.5_f64.sqrt().into());
        }
        assert_prints(&now, &orders.with_extension("jsonl"));
    }
}

/// No fewer markers are found, with the same fields. All but one that version 1 found are among them, in the same
/// place to within the error.
fn assert_tracks_as_version_1_did(scene: &str) {
    let folder = scenes::ray_traced(scene).expect("BRIKSCOPE_SCENES");
    let (frame, table) = (folder.join("frame.jpg"), folder.join("table.toml"));
    let now = Program::new().track(&[frame.to_str().unwrap(), "--table", table.to_str().unwrap()]).remove(0);
    let mut then = json_lines(&version_1(&format!("printed/track-{scene}.jsonl")));
    let then: Vec<Marker> = serde_json::from_value(then[0]["markers"].take()).unwrap();
    let pairs: Vec<_> =
        then.iter().filter_map(|then| Some((now.iter().find(|now| now.id == then.id)?, then))).collect();
    assert!(now.len() >= then.len() && pairs.len() + 1 >= then.len(), "{scene}: {now:?}");
    for (now, then) in pairs {
        let is_near = now.at().distance(then.at()) <= Inches(then.error.max(now.error));
        assert!(now.seen && is_near, "{scene}: {now:?} {then:?}");
    }
}

#[test]
fn track_finds_what_version_1_did() {
    assert_tracks_as_version_1_did("heights-1080p");
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn track_finds_what_version_1_did_on_every_kind_scene() {
    ["overhead-1080p", "oblique-1080p", "second-view", "dim-1080p", "wide-720p", "big-1080p", "big-4k"]
        .into_iter()
        .for_each(assert_tracks_as_version_1_did);
}

#[test]
fn version_1_marks_still_mean_what_they_did() {
    let battle = Battle::read(&version_1("tome")).unwrap();
    let tank = battle.game().pieces().find(|piece| piece.name == "Tank").unwrap();
    let badges = battle.referee().piece_info(battle.game(), tank.id).badges;
    assert!(badges.iter().any(|badge| badge.text.contains("half speed")), "{badges:?}");
}

#[test]
fn version_1_corrections_stars_and_dates_hold() {
    let battle = Battle::read(&version_1("freeplay")).unwrap();
    let story: Vec<String> = battle.history().rev().take(2).map(|done| done.story(battle.game())).collect();
    assert_eq!(story, ["Brought back. Amended.", "The gold is theirs"]);
    assert!(battle.is_packed() && battle.stars().len() == 1);
    assert_eq!(battle.time_at("2026-12-25T18:30:02".parse().unwrap()), Some(Duration::from_secs(3)));
}

#[test]
fn version_1_orders_and_house_rules_run() {
    let (program, orders, house_rules) = (Program::new(), version_1("skirmish.orders"), version_1("house-rules.toml"));
    assert!(
        program.text(&["play", "fight", "--orders", orders.to_str().unwrap(), "--seed", "1"]).contains("Biker dies")
    );
    let odds = "odds --rules legowars --attacker spaceman --weapon ray-gun --target ogre --distance 8 --house-rules";
    let odds: Vec<&str> = odds.split(' ').chain(house_rules.to_str()).collect();
    assert_eq!(program.json(&odds)[0]["p_kill"], "1/2");
}

#[test]
fn a_version_1_army_table_and_lens_open() {
    assert_eq!(Program::new().json(&["army", version_1("army.toml").to_str().unwrap()])[0]["cost"], 236.0);
    let table = Table::read(&version_1("table.toml")).unwrap();
    assert_eq!((table.size().width, table.anchors().len()), (Inches(48.0), 8));
    assert_eq!(table.tag_size(TagId(400)), Some(Millimetres(38.4)));
    assert_eq!(Lens::read(&version_1("lens.yml")).unwrap().focal()[0].round(), 1395.0);
}
