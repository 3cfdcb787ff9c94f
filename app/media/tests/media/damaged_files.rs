//! Footage and stills that are damaged, missing or not the battle's own.

use std::fs;
use std::path::{Path, PathBuf};

use battle::CameraRecord;
use brikscope_media::{CLOSE_UPS, Request};

use crate::skirmish::{Skirmish, grey, seconds};

/// Exports the report, and returns its notes and its Markdown.
fn report(skirmish: &Skirmish) -> (String, String) {
    let exported = skirmish.export(&Request { report: Some(skirmish.path("report")), ..Request::default() });
    (exported.notes.join("\n"), fs::read_to_string(skirmish.path("report/report.md")).unwrap())
}

fn cut_in_half(bytes: &mut Vec<u8>) {
    bytes.truncate(bytes.len() / 2);
}

fn zero_a_part(bytes: &mut Vec<u8>) {
    let start = bytes.len() / 2;
    bytes.splice(start..start + 600, [0; 600]);
}

fn harm(path: &Path, how: fn(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    how(&mut bytes);
    fs::write(path, bytes).unwrap();
}

fn in_battle(skirmish: &Skirmish, name: &str) -> PathBuf {
    skirmish.battle.folder().join(name)
}

#[test]
fn damaged_and_missing_stills_are_named_and_footage_stands_in() {
    let mut skirmish = Skirmish::new();
    skirmish.film_for(0.0, 4);
    [0.0, 2.0, 3.0].into_iter().for_each(|time| skirmish.photograph(time, 90));
    skirmish.shoot(1.0, true);
    assert_eq!(report(&skirmish).0, "");
    harm(&in_battle(&skirmish, "stills/0.jpg"), cut_in_half);
    harm(&in_battle(&skirmish, "stills/2.jpg"), zero_a_part);
    fs::remove_file(in_battle(&skirmish, "stills/3.jpg")).unwrap();
    let (notes, story) = report(&skirmish);
    assert!(notes.contains("stills/0.jpg (damaged), stills/2.jpg (damaged) and stills/3.jpg (missing)"), "{notes}");
    assert!(story.contains("table.jpg"));
}

#[test]
fn footage_that_is_cut_short_or_has_a_hole_is_named() {
    for how in [cut_in_half, zero_a_part] {
        let mut skirmish = Skirmish::new();
        harm(&skirmish.film_for(0.0, 10), how);
        skirmish.shoot(9.0, true);
        let notes = skirmish.export(&Request { video: Some(skirmish.path("a.mp4")), ..Request::default() }).notes;
        assert!(notes.len() == 1 && notes[0].contains("footage/0.mp4") && notes[0].contains("damaged"), "{notes:?}");
    }
}

#[test]
fn a_name_that_the_log_uses_twice_is_the_later_recordings() {
    let mut skirmish = Skirmish::new();
    skirmish.film_for(0.0, 1);
    skirmish.battle.log_camera_record(seconds(50.0), CameraRecord::Footage("footage/0.mp4".into()));
    assert!(report(&skirmish).0.contains("footage/0.mp4 is missing"));
}

#[test]
#[cfg(unix)]
fn nothing_outside_the_battle_is_shown_through_a_link_a_path_or_a_playlist() {
    let mut skirmish = Skirmish::new();
    let (picture, video) = (skirmish.path("outside/private.jpg"), skirmish.path("outside/private.mp4"));
    brikscope_media::save_still(&picture, &grey(200, seconds(0.0))).unwrap();
    let footage = skirmish.film_for(0.0, 3);
    fs::rename(&footage, &video).unwrap();
    let link = |target: &Path, name| std::os::unix::fs::symlink(target, in_battle(&skirmish, name)).unwrap();
    link(&video, "footage/0.mp4");
    link(&picture, "linked.jpg");
    link(&skirmish.path("outside"), "stills");
    link(&skirmish.path("outside"), "exports");
    fs::create_dir(in_battle(&skirmish, CLOSE_UPS)).unwrap();
    link(&picture, "close-ups/a.jpg");
    fs::write(in_battle(&skirmish, "list.mp4"), format!("ffconcat version 1.0\nfile '{}'\n", video.display())).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(in_battle(&skirmish, "pipe")).status().unwrap().success());
    for name in ["linked.jpg", "stills/private.jpg", "../outside/private.jpg", picture.to_str().unwrap(), "pipe"] {
        skirmish.battle.log_camera_record(seconds(0.0), CameraRecord::Still(name.into()));
    }
    for name in ["list.mp4", video.to_str().unwrap(), &format!("file:{}", video.display()), "pipe"] {
        skirmish.battle.log_camera_record(seconds(0.0), CameraRecord::Footage(name.into()));
    }
    skirmish.shoot(1.0, false);

    let (notes, story) = report(&skirmish);
    assert!(!story.contains("table.jpg") && !story.contains("close-up.jpg"), "{story}");
    assert!(notes.contains("5 of the stills") && notes.contains("A close-up is left out"), "{notes}");
    let through_link = Request { report: Some(in_battle(&skirmish, "exports/report")), ..Request::default() };
    assert!(through_link.check(&skirmish.battle).unwrap_err().to_string().contains("is a link"));
}
