//! Replay and export.

use egui::Key;

use crate::host::{House, scripted};
use crate::player::Player;

const ORDERS: &str = "
    side Red
    side Blue
    spawn Ann as spaceman for Red at 20,10 items=gyro-rifle
    spawn Bob as spaceman for Blue at 29,16 count=2 items=gyro-rifle
    start anyway
    Ann shoots \"Bob 1\" dice 6 6
    end-turn
    \"Bob 2\" shoots Ann dice 2
";

/// The replay of a short battle that was played with no camera.
fn watching(house: &House) -> Player {
    scripted(&house.home().new_battle_folder("duel"), "tome", ORDERS);
    let mut viewer = house.start();
    viewer.expect("Turn 1");
    viewer.click("Replay");
    viewer.expect("Timeline");
    viewer
}

fn caption(viewer: &Player) -> String {
    viewer.find("Caption").value().unwrap_or_default()
}

#[test]
fn a_replay_is_scrubbed_stepped_reworded_and_starred() {
    let house = House::new();
    let mut viewer = watching(&house);
    viewer.click_at(viewer.find("Timeline").rect().right_center() - egui::vec2(2.0, 0.0));
    assert!(caption(&viewer).starts_with("Bob 2"), "{}", caption(&viewer));
    viewer.click("Previous event");
    viewer.press(Key::ArrowLeft);
    assert!(caption(&viewer).contains("Bob 1 dies"), "{}", caption(&viewer));

    viewer.fill("Caption", "Ann's <b>finest</b> hour");
    viewer.click("Star this moment");
    let battle = house.battle();
    assert!(battle.history().any(|it| it.story(battle.game()) == "Ann's <b>finest</b> hour"));
    assert_eq!(battle.stars().len(), 1);

    viewer.click("16×");
    viewer.click("Play");
    viewer.window.run_steps(80);
    assert!(caption(&viewer).starts_with("Bob 2") && !viewer.sees("Pause"), "it plays to the end and stops");
}

#[test]
fn a_cancelled_export_leaves_no_video_and_the_next_one_makes_its_report() {
    let house = House::new();
    let mut viewer = watching(&house);
    for step in ["Export", "Battle report", "Highlights", "Whole battle", "Export now", "Cancel"] {
        viewer.click(step);
    }
    viewer.expect("The export is cancelled");
    for step in ["Whole battle", "Battle report", "Export now"] {
        viewer.click(step);
    }
    viewer.expect("Open the folder");

    let exports = house.battle().folder().join("exports");
    assert!(viewer.sees(".html") && exports.join("report").is_dir() && !exports.join("battle.mp4").exists());
}

#[test]
fn a_clip_is_trimmed_at_the_playhead_and_made_as_a_gif() {
    let house = House::new();
    let mut viewer = watching(&house);
    for step in
        ["Next event", "Export", "Battle report", "Highlights", "Clip of this event", "GIF", "8 MB", "Start here"]
    {
        viewer.click(step);
    }
    for step in ["Next event", "End here", "Export now"] {
        viewer.click(step);
    }
    viewer.expect("Open the folder");
    assert!(house.battle().folder().join("exports/clip-4s-6s.gif").is_file(), "{}", viewer.text());
}
