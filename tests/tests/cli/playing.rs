use std::fs;
use std::path::{Path, PathBuf};

use battle::Battle;
use brikscope_tests::footage::PICTURE;
use serde_json::Value;

use crate::program::Program;

/// Two troopers of the sample picture, with tags 115 and 42, about 18 in apart.
const DUEL: &str = "rules tome\nside Red\nside Blue\n\
    spawn Ann as spaceman for Red at 1,1 items=gyro-rifle\nspawn Bob as spaceman for Blue at 1,30\n";
const BINDINGS: &str = "bind Ann to tag 115\nbind Bob to tag 42\n";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn with_orders(orders: &str) -> Program {
    let program = Program::new();
    fs::write(program.path("a.orders"), orders).unwrap();
    program
}

fn dead(program: &Program) -> Vec<String> {
    let battle = Battle::open(&program.path("fight")).unwrap();
    battle.game().pieces().filter(|piece| !piece.is_alive()).map(|piece| piece.name.clone()).collect()
}

fn first<'a>(events: &'a [Value], name: &str) -> &'a Value {
    events.iter().find(|line| line["event"] == name).unwrap_or_else(|| panic!("no {name} in {events:?}"))
}

const PLAY: [&str; 4] = ["play", "fight", "--orders", "a.orders"];

#[test]
fn every_example_plays_and_reopens() {
    let examples = fs::read_dir(in_repository("examples")).unwrap().map(|entry| entry.unwrap().path());
    let examples: Vec<PathBuf> = examples.filter(|path| path.extension().is_some_and(|end| end == "orders")).collect();
    assert!(!examples.is_empty());
    for orders in examples {
        let program = Program::new();
        let events = program.json(&["play", "fight", "--orders", orders.to_str().unwrap(), "--seed", "1"]);
        assert!(first(&events, "attack")["distance"]["value"].is_number());
        assert!(Battle::open(&program.path("fight")).unwrap().game().turn().round >= 1, "{}", orders.display());
    }
}

#[test]
fn a_seed_repeats_the_dice() {
    let rolled = |seed| with_orders("roll 20d20\n").json(&[&PLAY[..], &["--seed", seed]].concat());
    assert_eq!(rolled("5"), rolled("5"));
    assert_ne!(rolled("5"), rolled("6"));
}

#[test]
fn a_bad_line_is_named_and_the_battle_goes_on_from_the_line_before() {
    let program = with_orders(&format!("{DUEL}place Bob at 1,9\nstart anyway\n"));
    program.text(&PLAY);
    for (line, cause) in [
        ("Ann shoots Bob dice 7", "a d6 cannot show 7"),
        ("Ann shoots Bob with gyro-rifel", "gyro-rifle"),
        ("Ann shoots Bob dice 6 6 6", "6"),
    ] {
        fs::write(program.path("a.orders"), format!("say Ready\n{line}\n")).unwrap();
        let message = program.refusal(&PLAY);
        assert!(message.contains("a.orders, line 2") && message.contains(cause), "{message}");
        assert_eq!(dead(&program), [""; 0]);
    }
    fs::write(program.path("a.orders"), "Ann shoots Bob dice 6 6\n").unwrap();
    assert!(program.text(&PLAY).contains("Bob dies."));
}

#[test]
fn a_video_that_could_not_be_written_is_refused_before_the_battle_is_played() {
    let program = with_orders(DUEL);
    assert!(program.refusal(&[&PLAY[..], &["--record", "fight.avi"]].concat()).contains(".mp4"));
    assert_eq!(Battle::read(&program.path("fight")).unwrap().game().pieces().count(), 0);
}

#[test]
fn a_photograph_gives_the_range() {
    let program = with_orders(&format!("{DUEL}{BINDINGS}start anyway\nAnn shoots Bob dice 6 6\n"));
    let events = program.json(&[&PLAY[..], &["--source", PICTURE]].concat());
    let range = first(&events, "attack")["distance"]["value"].as_f64().unwrap();
    assert!((range - 18.1).abs() < 0.5, "{range}");
}

#[test]
fn a_missing_source_starts_no_battle_and_a_picture_with_no_table_is_refused() {
    let program = with_orders(&format!("{DUEL}start anyway\n"));
    assert!(program.refusal(&[&PLAY[..], &["--source", "table.png"]].concat()).contains("table.png"));
    assert!(!program.path("fight").exists());
    image::GrayImage::new(640, 480).save(program.path("table.png")).unwrap();
    assert!(program.refusal(&[&PLAY[..], &["--source", "table.png"]].concat()).contains("cannot find the table"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_emulated_webcam_leads_to_a_kill_in_the_log_and_a_playable_video() {
    let webcams = brikscope_tests::webcam::Webcams::build();
    let _webcam = webcams.serve(0, &vision::Frame::read(Path::new(PICTURE)).unwrap().rgba());
    let program = with_orders(&format!("{DUEL}{BINDINGS}start anyway\nwait 1\nAnn shoots Bob dice 6 6\n"));
    let mut play = program.command(&[&PLAY[..], &["--source", "camera:0", "--record", "fight.mp4"]].concat());
    let output = webcams.attach(&mut play).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(dead(&program), ["Bob"]);

    let mut video = vision::Source::open(&vision::SourceSpec::File(program.path("fight.mp4"))).unwrap();
    let last = std::iter::from_fn(|| video.next_frame().unwrap()).last().unwrap();
    assert!(last.size().width > 1200 && last.time().as_secs() >= 2, "{:?}", last.time());
}

#[test]
fn the_story_tells_each_thing_once() {
    let told = |example: &str| {
        let orders = in_repository(&format!("examples/tome-{example}.orders"));
        Program::new().text(&["play", "fight", "--orders", orders.to_str().unwrap(), "--seed", "1"])
    };
    let story = told("skirmish") + &told("combined-arms");
    for line in [
        "Alpha fires a volley of 4 at Pack. 2 hits. Sapper dies. Raider 2 is unharmed.",
        "Raider 1 throws a Hefty Grenade at Rifleman 3. Miss. It lands 1.0 in off. Rifleman 3 dies.",
        "Outpost shoots Tank with a Laser Mk2. Hit. Ker-Pow! Tank is down to half speed.",
    ] {
        assert!(story.lines().any(|told| told == line), "{line} is not in:\n{story}");
    }
}
