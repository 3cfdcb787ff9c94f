//! A club's evenings: generator armies, objectives, survivors, and a battle sent as one file.

use std::fs::{self, File};
use std::io::Write;

use serde_json::json;
use zip::write::SimpleFileOptions;

use crate::program::Program;
use crate::staging::entries;

const GENERATOR: &str = include_str!("../../../examples/generator.json");
const CLUB_NIGHT: &str = include_str!("../../../examples/club-night.orders");

fn after(orders: &str) -> Program {
    let program = Program::new();
    fs::write(program.path("lost.json"), GENERATOR).unwrap();
    fs::write(program.path("a.orders"), orders).unwrap();
    program.text(&["play", "club", "--orders", "a.orders"]);
    program
}

fn read(program: &Program, name: &str) -> String {
    fs::read_to_string(program.path(name)).unwrap()
}

#[test]
fn a_generator_army_with_odd_numbers_is_fielded_with_every_unit_weapon_and_name() {
    let program = after("rules freeplay\nside Red army lost.json\nside Blue\n");
    let battle = battle::Battle::read(&program.path("club")).unwrap();
    let described = |piece: &rules::Piece| {
        let items = piece.design.items.iter().map(|item| battle.referee().catalogue().item_name(item));
        format!("{}: {}", piece.name, items.collect::<Vec<_>>().join(", "))
    };
    let pieces: Vec<String> = battle.game().pieces().map(described).collect();
    let hunter = |number| format!("Hunter {number}: Elephant gun, Explosive");
    assert_eq!(pieces[..3], [1, 2, 3].map(hunter));
    assert_eq!(pieces[3..], ["Doctor Zoë: Staff", "T-Rex: Bite", "Jeep 1: ", "Jeep 2: "]);
    let listed = program.text(&["army", "lost.json"]);
    assert!(
        ["Eggs hatch on a 6", "Medik", "2 of them", "Cannot see what stands still", "fast"]
            .iter()
            .all(|it| listed.contains(it)),
        "{listed}"
    );
}

#[test]
fn an_army_prints_as_cards() {
    let program = after("rules freeplay\n");
    program.text(&["army", "lost.json", "--cards", "cards.pdf"]);
    assert!(fs::read(program.path("cards.pdf")).unwrap().starts_with(b"%PDF"));
    assert!(program.refusal(&["army", "lost.json", "--cards", "lost.json"]).contains("lost.json"));
    assert_eq!(read(&program, "lost.json"), GENERATOR);
}

#[test]
fn the_report_tells_the_objectives_and_the_survivors_are_fielded_again() {
    let program = after(CLUB_NIGHT);
    program.text(&["export", "club", "--report", "report", "--survivors", "left"]);
    let report = read(&program, "report/report.md");
    assert!(["Objectives", "Old mill", "Crate", "Raiders"].iter().all(|it| report.contains(it)), "{report}");
    assert!(
        report.find("Yellow holds Old mill") < report.find("## Turn 2") && report.contains("| Yellow | 1 |"),
        "{report}"
    );
    assert_eq!(read(&program, "report/events.csv").matches(",score,").count(), 2);

    fs::write(program.path("b.orders"), "rules freeplay\nside Red army left/Red.toml\nside Blue army left/Blue.toml")
        .unwrap();
    program.text(&["play", "next", "--orders", "b.orders"]);
    let next = battle::Battle::read(&program.path("next")).unwrap();
    assert_eq!(next.game().pieces().map(|piece| piece.name.as_str()).collect::<Vec<_>>(), ["Ann", "Yan", "Bea"]);
    assert_eq!(program.json(&["army", "left/Red.toml"])[0]["legal"], json!(true));
}

#[test]
fn a_tall_model_is_in_reach_of_a_roof_and_of_a_blast_on_its_top() {
    let table = "rules freeplay\nside Red\nside Blue\nterrain building Tower from 10,10 to 14,14 height 5\n\
                 spawn Ann as figure for Red with hand-weapon at 13.8,12,5\n\
                 spawn Walker as vehicle for Blue length=3 width=3 height=6 at 16,12\nstart\n";
    for order in ["Ann attacks Walker answer dead", "explode at 16,12,6 radius=2 answer Walker"] {
        let battle = battle::Battle::read(&after(&format!("{table}{order}")).path("club")).unwrap();
        assert!(battle.game().pieces().all(|piece| piece.is_alive() == (piece.name == "Ann")), "{order}");
    }
}

#[test]
fn a_battle_sent_as_one_file_gives_the_same_story_and_report_elsewhere() {
    let (here, there) = (after(CLUB_NIGHT), Program::new());
    here.text(&["export", "club", "--archive", "club.zip", "--report", "report"]);
    fs::copy(here.path("club.zip"), there.path("club.zip")).unwrap();
    there.text(&["export", "club.zip", "--report", "report"]);
    assert_eq!(there.json(&["export", "club.zip", "--list"]), here.json(&["export", "club", "--list"]));
    for name in ["report/report.md", "report/events.csv"] {
        assert_eq!(read(&there, name), read(&here, name));
    }
}

/// Writes a zip of the club's log and these other files.
fn zipped(program: &Program, name: &str, others: &[(&str, &[u8])]) {
    let log = fs::read(program.path("club").join(battle::LOG_FILE)).unwrap();
    let mut zip = zip::ZipWriter::new(File::create(program.path(name)).unwrap());
    for (name, bytes) in [(battle::LOG_FILE, &log[..])].iter().chain(others) {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_damaged_or_swollen_file_is_refused_and_leaves_nothing_behind() {
    let program = after(CLUB_NIGHT);
    zipped(&program, "whole.zip", &[]);
    zipped(&program, "swollen.zip", &[("portraits/1.png", &vec![0; 70 << 20])]);
    zipped(&program, "climbing.zip", &[("portraits/../../up.png", b"x")]);
    let mut bytes = fs::read(program.path("whole.zip")).unwrap();
    fs::write(program.path("short.zip"), &bytes[..bytes.len() / 2]).unwrap();
    bytes[200] ^= 0xff;
    fs::write(program.path("flipped.zip"), bytes).unwrap();
    let home = battle::Home::at(program.path("theirs"));
    for (name, cause) in [
        ("short.zip", "is damaged"),
        ("flipped.zip", "is damaged"),
        ("climbing.zip", "is damaged"),
        ("swollen.zip", "past the limit"),
    ] {
        let message = program.refusal(&["export", name, "--report", "report"]);
        assert!(message.contains(name) && message.contains(cause), "{message}");
        assert!(home.import_battle(&program.path(name)).is_err());
    }
    assert!(!program.path("report").exists() && entries(&program.path("theirs/battles")).is_empty());
}

#[test]
fn only_a_battles_own_files_are_unpacked() {
    let program = after(CLUB_NIGHT);
    zipped(&program, "mixed.zip", &[("../outside.txt", b"x"), ("notes.txt", b"x")]);
    let folder = battle::Home::at(program.path("theirs")).import_battle(&program.path("mixed.zip")).unwrap();
    assert_eq!(entries(&folder), [folder.join(battle::LOG_FILE)]);
    assert_eq!(entries(&program.path("theirs/battles")), [folder]);
}
