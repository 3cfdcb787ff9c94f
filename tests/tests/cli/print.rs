use std::process::Command;

use crate::program::Program;

fn words(program: &Program, file: &str) -> String {
    String::from_utf8(Command::new("pdftotext").arg(program.path(file)).arg("-").output().unwrap().stdout).unwrap()
}

#[test]
fn the_sheets_hold_what_was_asked_for() {
    let program = Program::new();
    let kit = program.json(&["print", "--out", "new folder/tags.pdf", "--paper", "a4"]);
    assert_eq!((kit[0]["ids"].as_str(), kit[0]["paper"].as_str()), (Some("0-49,400-405"), Some("a4")));
    let text = words(&program, "new folder/tags.pdf");
    for expected in ["Anchors 0-3 (80 mm)", "Blast tokens", "matt paper", "check this ruler", "Lens board", "tripod"] {
        assert!(text.contains(expected), "{expected}");
    }

    program.text(&[
        "print",
        "--out",
        "few.pdf",
        "--paper",
        "Letter",
        "--ids",
        "10-13",
        "--figure-mm",
        "32",
        "--no-guide",
    ]);
    let text = words(&program, "few.pdf");
    assert!(text.contains("Figures 10-13 (32 mm)") && text.contains("Letter, page 1 of 1"), "{text}");
    assert_eq!(text.matches("front").count(), 4);
}

#[test]
fn what_cannot_be_printed_leaves_no_file() {
    let program = Program::new();
    for (option, value, remedy) in [
        ("--ids", "49-10", "0-7,10-49"),
        ("--ids", "587", "0-586"),
        ("--paper", "a3", "a4 or letter"),
        ("--figure-mm", "NaN", "black square"),
        ("--anchor-mm", "170", "160 mm"),
        ("--table", "gone.toml", "no such file"),
    ] {
        let message = program.refusal(&["print", "--out", "tags.pdf", option, value]);
        assert!(message.contains(remedy) && !program.path("tags.pdf").exists(), "{message}");
    }
    assert!(program.refusal(&["print", "--out", "."]).contains("choose another place"));
}

#[test]
fn the_paper_is_the_locales_unless_one_is_named() {
    let program = Program::new();
    let paper = |lang: &str, lc_paper: &str, named: &[&str]| {
        let mut print = program.command(&[&["print", "--out", "one.pdf", "--ids", "10", "--json"], named].concat());
        let output = print.env_remove("LC_ALL").env("LANG", lang).env("LC_PAPER", lc_paper).output().unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["paper"].clone()
    };
    assert_eq!(paper("en_US.UTF-8", "", &[]), "letter");
    assert_eq!(paper("en_US.UTF-8", "de_DE.UTF-8", &[]), "a4");
    assert_eq!(paper("en_US.UTF-8", "", &["--paper", "a4"]), "a4");
}

#[test]
fn a_battle_gets_only_its_own_tags_and_the_same_ones_again() {
    let program = Program::new();
    let orders = "rules tome\nside Red\nspawn Trooper for Red count=3\nspawn Tank as ground-medium for Red\n";
    std::fs::write(program.path("game.orders"), orders).unwrap();
    program.text(&["play", "game", "--orders", "game.orders"]);
    for _ in 0..2 {
        let printed = program.json(&["print", "--out", "tags.pdf", "--battle", "game", "--paper-bases"]);
        assert_eq!((printed[0]["ids"].as_str(), printed[0]["pages"].as_u64()), (Some("10-12,400"), Some(2)));
    }
    let text = words(&program, "tags.pdf");
    assert!(text.starts_with("What you need") && text.contains("Figures: 3. For each, a strip of tape"), "{text}");
    assert!(!text.contains("anchor"), "{text}");
    assert_eq!(battle::Battle::read(&program.path("game")).unwrap().reservations().count(), 4);
}
