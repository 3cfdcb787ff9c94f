//! Play over a picture, and play when the picture fails.

use std::path::Path;

use battle::{Battle, Binding, Command, Rig, RigCamera};
use egui::Key;
use rules::{Event, Mount};
use tabletop::TagId;

use super::{Evening, is_attack};
use crate::host::{bare_table, lay_row, scripted};

const PHOTO: &str = "table.png";

/// Ann and Bob on tags 10 and 11, with tag 12 and a blast token lying by.
fn watched(folder: &Path) -> Battle {
    let mut scene = bare_table(15.0);
    lay_row(&mut scene, &[10], (10.0, 6.0), 90.0);
    lay_row(&mut scene, &[11], (10.0, 14.0), 270.0);
    lay_row(&mut scene, &[12], (22.0, 6.0), 90.0);
    lay_row(&mut scene, &[8], (12.0, 11.0), 90.0);
    let orders = "side Red \n side Blue \n spawn Ann as spaceman for Red at 10,7.1 facing 90 items=\"gyro-rifle,grenade\"
        spawn Bob as spaceman for Blue at 10,12.9 facing 270 items=gyro-rifle \n spawn Cy as spaceman for Blue at 25,15 \n start anyway";
    let mut battle = scripted(folder, "tome", orders);
    scene.render().rgba().save(folder.join(PHOTO)).unwrap();
    let cameras = vec![RigCamera { source: PHOTO.to_owned(), ..RigCamera::default() }];
    battle.run(Command::SetRig(Rig::new(scene.table.clone(), cameras))).unwrap();
    let bindings =
        battle.game().pieces().zip([10, 11]).map(|(piece, tag)| Binding::new(piece, TagId(tag), Mount::usual(piece)));
    battle.run(Command::Bind(bindings.collect())).unwrap();
    battle
}

#[test]
fn a_grenade_is_thrown_at_the_printed_token() {
    let mut evening = Evening::of(watched);
    evening.player.expect("Camera: 2 seen");
    evening.shows("Tag 12 is new: add it?");
    evening.player.click("Ignore these tags");
    assert!(!evening.player.sees("Tag 12"));
    evening.click_piece("Ann");
    evening.player.click("Throw Grenade");
    evening.player.click("At the blast token");
    evening.roll("6");
    let centre = evening.blast();
    assert!(centre.unwrap().plan_distance(tabletop::Point::new(12.0, 11.0, 0.0)).0 < 0.25, "{centre:?}");
}

#[test]
fn a_piece_is_pinned_and_follows_its_tag_again() {
    let mut evening = Evening::of(watched);
    evening.player.expect("Camera: 2 seen");
    evening.click_piece("Ann");
    evening.player.click("Place and height");
    evening.player.click("Pin here");
    evening.player.expect("Ann, Red, placed by hand");
    evening.player.click("Follow tag 10");
    evening.player.expect("Ann, Red, seen");
}

#[test]
fn a_whole_turn_is_played_with_the_lens_covered() {
    let mut evening = Evening::of(watched);
    evening.player.expect("Camera: 2 seen");
    image::RgbImage::new(1280, 720).save(evening.battle().folder().join(PHOTO)).unwrap();
    let mut evening = evening.reopened();
    evening.player.expect("Table not found");
    evening.player.click("Camera:");
    evening.player.expect("0 of 3 seen");
    evening.player.press(Key::Escape);

    let (ann, bob) = (evening.at("Ann"), evening.at("Bob"));
    evening.player.drag(ann, ann.lerp(bob, 0.4));
    assert_eq!(evening.count(|event| matches!(event, Event::Moved { .. })), 1);
    evening.click_piece("Ann");
    evening.click_piece("Bob");
    evening.roll("6");
    evening.roll("6");
    assert_eq!((evening.count(is_attack), evening.dead()), (1, vec!["Bob".to_owned()]));
    evening.player.click("End turn");
    evening.shows("Turn 1 · Blue");
}

#[test]
fn a_moment_is_starred_with_a_still_and_the_map_plays_like_the_picture() {
    let mut evening = Evening::of(watched);
    evening.player.expect("Camera: 2 seen");
    evening.player.click("Star");
    let battle = evening.battle();
    assert_eq!(battle.stars().len(), 1);
    let is_kept = |(time, take): &(_, battle::CameraRecord)| {
        matches!(take, battle::CameraRecord::Still(_)) && *time >= battle.stars()[0]
    };
    evening
        .player
        .wait_until("the still", |_| Battle::read(battle.folder()).unwrap().camera_records().iter().any(is_kept));

    let in_picture = evening.at("Ann");
    evening.player.press(Key::M);
    assert_ne!(evening.at("Ann"), in_picture);
    evening.click_piece("Ann");
    evening.click_piece("Bob");
    evening.shows("Roll 1d6");
}

#[test]
fn a_hidden_piece_is_asked_after_only_when_it_is_shot_at() {
    let mut evening = Evening::of(|folder| {
        let mut battle = watched(folder);
        let cy = battle.game().pieces().last().unwrap();
        battle.run(Command::Bind(vec![Binding::new(cy, TagId(30), Mount::usual(cy))])).unwrap();
        battle
    });
    evening.player.expect("Camera: 2 seen, 1 remembered");
    evening.click_piece("Ann");
    evening.click_piece("Bob");
    assert!(!evening.player.sees("out of sight"));
    evening.click_piece("Cy");
    evening.shows("Cy is out of sight");

    evening.player.click("No: click where");
    evening.player.click_at(evening.at("Bob").lerp(evening.at("Cy"), 0.5));
    assert!((evening.piece("Cy").at().unwrap().x.0 - 17.5).abs() < 0.3);
}

#[test]
fn a_lost_camera_is_a_quiet_note_and_play_goes_on_on_the_map() {
    let mut evening = Evening::of(|folder| {
        let battle = watched(folder);
        std::fs::remove_file(folder.join(PHOTO)).unwrap();
        battle
    });
    evening.player.expect("The camera is lost: using the last positions.");
    evening.click_piece("Ann");
    evening.click_piece("Bob");
    evening.finish();
    assert_eq!(evening.count(is_attack), 1);
}

#[test]
fn tags_and_anchors_are_painted_out_of_the_live_picture() {
    let house = crate::host::House::new();
    let session = live::Session::new(watched(&house.home().new_battle_folder("test")), house.home(), || {});
    let is_tracked =
        || session.snapshot().sightings().count() == 4 && session.picture().is_some_and(|it| it.camera.is_some());
    house.start().wait_until("the tags", |_| is_tracked());
    let (battle, picture) = (session.snapshot(), session.picture().unwrap());
    let frame = media::MaskedFrame::whole(picture.frame.clone());
    let covered = media::TagCover::default().rgba(&frame, picture.camera.as_ref().unwrap(), &battle);
    let tags_in = |frame: &vision::Frame| vision::detect(frame, battle.rig().unwrap().table.family()).len();
    assert!(tags_in(&picture.frame) >= 8);
    assert_eq!(tags_in(&vision::Frame::from_rgba(covered, std::time::Duration::ZERO)), 0);
}
