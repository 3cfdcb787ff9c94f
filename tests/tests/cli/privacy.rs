//! Only the table is kept and exported, unless the whole picture is asked for.

use std::fs;
use std::time::Duration;

use battle::{Battle, CameraRecord, Command};
use brikscope_tests::footage::convert;
use brikscope_tests::room::{self, FAR_CORNER, HEADROOM_SHARE, NEAR_SIDE};
use image::RgbaImage;
use vision::Source;

use crate::program::Program;
use crate::staging::entries;

const DUEL: &str = "side Red\nside Blue\nspawn Ann for Red with gyro-rifle\nspawn Bob for Blue\nspawn Cy for Blue at 40,30\n\
                    bind Ann to tag 10\nbind Bob to tag 11\nstart anyway\nAnn shoots Bob dice 6 6\n";
const WATCH: &str = "side Red\nside Blue\nwait 60\n";

fn with_pictures(pictures: &[RgbaImage]) -> Program {
    let program = Program::new();
    fs::create_dir(program.path("pictures")).unwrap();
    for (index, picture) in pictures.iter().enumerate() {
        picture.save(program.path(&format!("pictures/{index}.png"))).unwrap();
    }
    program
}

fn play(program: &Program, battle: &str, orders: &str, more: &[&str]) -> std::process::Output {
    fs::write(program.path("a.orders"), orders).unwrap();
    program.command(&[&["play", battle, "--orders", "a.orders"], more].concat()).output().unwrap()
}

/// What an export that must succeed says on standard error.
fn export(program: &Program, arguments: &[&str]) -> String {
    let output = program.command(&[&["export"], arguments].concat()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

/// The room's share of each JPEG in a folder.
fn in_pictures(program: &Program, folder: &str) -> Vec<f64> {
    let pictures = entries(&program.path(folder)).into_iter();
    pictures.filter(|path| path.extension().unwrap() == "jpg").map(|path| room::share_in(&path)).collect()
}

/// The room's share of each frame of a video.
fn in_video(program: &Program, name: &str) -> Vec<f64> {
    let mut video = Source::open_at(&program.path(name), Duration::ZERO).unwrap();
    std::iter::from_fn(|| video.next_frame().unwrap()).map(|frame| room::share(&frame)).collect()
}

/// The table is there, as the headroom round it shows, and no more of the room.
#[track_caller]
fn assert_table_only(shares: &[f64]) {
    assert!(
        shares.iter().all(|&share| share < HEADROOM_SHARE) && shares.iter().any(|&share| share > 0.005),
        "{shares:?}"
    );
}

fn most(shares: &[f64]) -> f64 {
    shares.iter().copied().fold(0.0, f64::max)
}

/// Photographs from two spots, with one of the room between them.
fn from_two_spots() -> [RgbaImage; 3] {
    [room::picture(&room::scene(NEAR_SIDE)), room::without_table(), room::picture(&room::scene(FAR_CORNER))]
}

#[test]
fn each_photograph_is_masked_from_its_own_spot_and_one_with_no_table_is_not_kept() {
    let program = with_pictures(&from_two_spots());
    assert!(play(&program, "fight", DUEL, &["--source", "pictures"]).status.success());
    let stills = in_pictures(&program, "fight/stills");
    assert_eq!(stills.len(), 2);
    assert_table_only(&stills);
    export(&program, &["fight", "--report", "report", "--crop"]);
    assert_table_only(&in_pictures(&program, "report/pictures"));
    assert!(program.refusal(&["export", "fight", "--report", "both", "--crop", "--whole-picture"]).contains("--crop"));
}

#[test]
fn stills_that_were_kept_whole_are_masked_at_export() {
    let [table, room, later] = from_two_spots();
    let program = with_pictures(&[table, room]);
    later.save(program.path("later.png")).unwrap();
    let orders = format!("{DUEL}wait 5\nend-turn\nend-turn\n");
    assert!(play(&program, "fight", &orders, &["--source", "pictures", "--whole-picture"]).status.success());
    assert!(matches!(in_pictures(&program, "fight/stills")[..], [table, room] if table > 0.5 && room > 0.99));
    assert!(export(&program, &["fight", "--report", "report"]).contains("The map stands in"));
    assert_table_only(&in_pictures(&program, "report/pictures"));
    export(&program, &["fight", "--report", "whole", "--whole-picture"]);
    assert_eq!(most(&in_pictures(&program, "whole/pictures")), 1.0, "nothing is drawn on the picture of the room");

    // The option is not kept with the battle.
    assert!(play(&program, "fight", "wait 1", &["--source", "later.png"]).status.success());
    assert_table_only(&in_pictures(&program, "fight/stills")[2..]);
}

/// `game.mp4`: for three seconds each, the camera faces the room, the table, the room and the table from another spot.
fn with_a_camera_that_is_carried_about() -> Program {
    let [near, room, far] = from_two_spots();
    let program = with_pictures(&[room.clone(), near, room, far]);
    let (pictures, encoding) = (program.path("pictures/%d.png"), "-r 3 -preset ultrafast -pix_fmt yuv420p");
    convert("-framerate 1/3", pictures, encoding, &program.path("game.mp4")).unwrap();
    program
}

#[test]
fn footage_starts_when_the_table_is_found_and_stops_while_it_is_lost() {
    let program = with_a_camera_that_is_carried_about();
    assert!(play(&program, "fight", WATCH, &["--source", "game.mp4", "--record", "fight.mp4"]).status.success());
    let battle = Battle::read(&program.path("fight")).unwrap();
    let footage = battle.camera_records().iter().filter_map(|(start, take)| match take {
        CameraRecord::Footage(name) => Some((start.as_secs(), name)),
        _ => None,
    });
    let (starts, names): (Vec<u64>, Vec<&String>) = footage.unzip();
    assert_eq!(starts, [3, 9]);
    names.into_iter().for_each(|name| assert_table_only(&in_video(&program, &format!("fight/{name}"))));
    assert_table_only(&in_video(&program, "fight.mp4"));
}

#[test]
fn footage_that_was_kept_whole_shows_the_map_wherever_the_camera_faced_the_room() {
    let program = with_a_camera_that_is_carried_about();
    let recording = ["--source", "game.mp4", "--record", "whole.mp4", "--whole-picture"];
    assert!(play(&program, "fight", WATCH, &recording).status.success());
    assert!(most(&in_video(&program, "whole.mp4")) > 0.9);
    assert!(export(&program, &["fight", "--video", "fight.mp4"]).contains("--whole-picture"));
    assert_table_only(&in_video(&program, "fight.mp4"));
}

#[test]
fn where_no_table_is_found_pictures_are_kept_and_exported_only_by_the_option() {
    let program = with_pictures(&[room::without_table()]);
    let orders = "side Red\nside Blue\nspawn Ann for Red at 5,5\nspawn Bob for Blue at 9,9\nstart anyway\n";
    let said = play(&program, "default", orders, &["--source", "pictures"]).stderr;
    assert!(String::from_utf8(said).unwrap().contains("--whole-picture") && !program.path("default/stills").exists());
    play(&program, "fight", orders, &["--source", "pictures", "--whole-picture"]);
    assert!(export(&program, &["fight", "--report", "report"]).contains("The map stands in"));
    assert_eq!(in_pictures(&program, "report/pictures"), [0.0; 0]);
    export(&program, &["fight", "--report", "whole", "--whole-picture"]);
    assert!(most(&in_pictures(&program, "whole/pictures")) > 0.9);
}

#[test]
fn stored_corners_mask_only_pictures_that_the_pieces_show_to_be_from_the_same_spot() {
    let [near, room, far] = from_two_spots();
    let program = with_pictures(&[near.clone(), room, far]);
    near.save(program.path("first.bmp")).unwrap();
    assert!(play(&program, "fight", DUEL, &["--source", "first.bmp"]).status.success());
    let mut battle = Battle::open(&program.path("fight")).unwrap();
    let mut rig = battle.rig().unwrap().clone();
    rig.cameras[0].fixed = Some(room::scene(NEAR_SIDE).camera);
    battle.run(Command::SetRig(rig)).unwrap();
    drop(battle);
    for (source, stills) in [("pictures/1.png", 1), ("pictures", 2)] {
        assert!(play(&program, "fight", "wait 5", &["--source", source]).status.success());
        assert_eq!(in_pictures(&program, "fight/stills").len(), stills, "{source}");
    }
    assert_table_only(&in_pictures(&program, "fight/stills"));
}

#[test]
fn playing_removes_the_position_from_a_close_up_and_says_so() {
    let program = Program::new();
    assert!(play(&program, "fight", "side Red", &[]).status.success());
    let close_up = program.path("fight/close-ups/1.jpg");
    program.save("fight/close-ups/1.jpg", &room::scene(NEAR_SIDE).render());
    let plain = fs::read(&close_up).unwrap();
    fs::write(&close_up, [&plain[..], b"\xa9xyz+51.5007-000.1246/"].concat()).unwrap();
    let said = String::from_utf8(play(&program, "fight", "side Blue", &[]).stderr).unwrap();
    assert!(said.contains("The position was removed from close-ups/1.jpg"), "{said}");
    assert_eq!(fs::read(close_up).unwrap(), plain);
}

#[test]
fn a_battles_one_file_holds_its_footage_but_nothing_of_the_room() {
    let program = with_a_camera_that_is_carried_about();
    let unpacked = |battle: &str, more: &[&str]| {
        let said = export(&program, &[&[battle, "--archive", "sent.zip"], more].concat());
        let folder = battle::Home::at(program.path("theirs")).import_battle(&program.path("sent.zip")).unwrap();
        let takes = if folder.join("footage").exists() { entries(&folder.join("footage")).len() } else { 0 };
        (folder.to_str().unwrap().to_owned(), takes, said)
    };
    for (battle, more) in [("masked", &[][..]), ("whole", &["--whole-picture"])] {
        let recording = [&["--source", "game.mp4", "--record", "fight.mp4"], more].concat();
        assert!(play(&program, battle, WATCH, &recording).status.success());
        assert!(
            play(&program, battle, "start anyway", &[&["--source", "pictures/1.png"], more].concat()).status.success()
        );
    }
    let (sent, takes, _) = unpacked("masked", &[]);
    assert_eq!((takes, unpacked("masked", &["--no-footage"]).1), (2, 0));
    export(&program, &["masked", "--report", "here"]);
    export(&program, &[&sent, "--report", "there"]);
    let pictures = |report: &str| {
        entries(&program.path(report).join("pictures")).iter().map(|it| fs::read(it).unwrap()).collect::<Vec<_>>()
    };
    assert!(pictures("here") == pictures("there"));

    let (sent, takes, said) = unpacked("whole", &[]);
    assert!(takes == 0 && said.contains("shows the room"), "{said}");
    assert_table_only(&in_pictures(&program, &format!("{sent}/stills")));
    assert_eq!(unpacked("whole", &["--whole-picture"]).1, 1);
}
