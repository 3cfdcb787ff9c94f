use std::fs;

use battle::files::{self, OutputSet};
use battle::{Battle, LOG_FILE};
use vision::{Source, SourceSpec};

use crate::program::Program;

/// What a user has added to an earlier demo's battle, or changed in it.
const USERS_FILES: [&str; 3] = ["close-ups/a.jpg", "exports/report.md", "stills/retouched.jpg"];

/// A small battle that is listed as a demo's is, so that the demo need be played only once.
fn lay_out_earlier_demo(program: &Program) {
    let folder = program.path("out/battle");
    Battle::create(&folder, rules::Settings::new("tome"), 0).unwrap();
    for name in USERS_FILES.into_iter().chain(["stills/own.jpg"]) {
        files::create(&folder.join(name), b"made").unwrap();
    }
    OutputSet::adopt(&folder, [LOG_FILE, "stills/own.jpg", "stills/retouched.jpg"]).unwrap();
    USERS_FILES.into_iter().for_each(|name| fs::write(folder.join(name), "mine").unwrap());
}

#[test]
fn the_demo_goes_from_pixels_to_moves_shots_a_grenade_and_a_video() {
    let program = Program::new();
    lay_out_earlier_demo(&program);
    let events = program.json(&["demo", "--out", "out"]);
    assert!(USERS_FILES.iter().all(|name| fs::read(program.path("out/battle").join(name)).unwrap() == b"mine"));
    assert!(!program.path("out/battle/stills/own.jpg").exists());
    let count = |name: &str| events.iter().filter(|line| line["event"] == name).count();
    assert_eq!((count("moved"), count("blast")), (4, 1));
    assert!(count("attack") >= 4 && count("became") >= 1);

    let battle = Battle::open(&program.path("out/battle")).unwrap();
    assert!(battle.game().pieces().filter(|piece| piece.placement.is_some()).count() >= 36);
    let mut video = Source::open_at(&program.path("out/battle.mp4"), std::time::Duration::from_secs(38)).unwrap();
    let cropped = video.next_frame().unwrap().unwrap().size();
    assert!((1200..1920).contains(&cropped.width), "{cropped}");
    assert!(Source::open(&SourceSpec::File(program.path("out/battle/footage/0001.mp4"))).is_ok());
    assert!(live::is_untouched_demo(battle.folder()));
}

#[test]
fn the_demo_never_replaces_a_battle_that_was_played() {
    let program = Program::new();
    fs::write(program.path("a.orders"), "say Ours\n").unwrap();
    program.text(&["play", "out/battle", "--orders", "a.orders"]);
    assert!(program.refusal(&["demo", "--out", "out"]).contains("holds a battle already"));
}
