//! What is kept of the room, and how the host is asked.

use std::fs;
use std::path::PathBuf;

use brikscope_tests::room::{self, HEADROOM_SHARE, NEAR_SIDE};
use brikscope_tests::webcam::Webcams;

use crate::host::{House, scripted};
use crate::player::Player;

fn files(house: &House, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(house.battle().folder().join(folder)).into_iter().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths
}

/// Waits until the share of the room that the newest still shows is as `expected`.
fn expect_still(host: &mut Player, house: &House, expected: impl Fn(f64) -> bool) {
    let is_logged = |still: &&PathBuf| {
        house
            .battle()
            .camera_records()
            .iter()
            .any(|(_, take)| matches!(take, battle::CameraRecord::Still(name) if still.ends_with(name)))
    };
    let newest = || files(house, "stills").iter().rfind(is_logged).map(|still| room::share_in(still));
    host.wait_until("the still", |_| newest().is_some_and(&expected));
}

/// From the first start to the play screen, with Ann on tag 10.
fn set_up(host: &mut Player) {
    host.begin_battle("tome");
    for step in ["Use Emulated Webcam", "Next: print", "Next: table"] {
        host.click(step);
    }
    host.expect("Found a table");
    for step in ["It is exact", "Next: check", "Next: tape", "Next: armies", "Next: deploy", "Free tag 10", "Red"] {
        host.click(step);
    }
    host.fill("Name", "Ann");
    host.click("Add to the battle");
    host.expect("1 of 1 on the table");
    host.click("To battle");
}

#[test]
fn the_room_is_kept_only_while_the_host_has_seen_it_and_agreed() {
    Webcams::in_this_test(|webcams| {
        let table = room::picture(&room::scene(NEAR_SIDE));
        let (webcam, house) = (webcams.serve(0, &table), House::new());
        let mut host = house.start();
        set_up(&mut host);
        host.click("Record");
        host.wait_until("a still and footage", |_| {
            !files(&house, "stills").is_empty() && !files(&house, "footage").is_empty()
        });

        webcam.show(&room::without_table());
        host.expect("Keep this picture?");
        assert!(host.sees("The camera's whole picture"));
        host.click("Star");
        host.click("Stop recording");
        assert!(files(&house, "stills").iter().all(|still| room::share_in(still) < HEADROOM_SHARE));
        host.click("Keep all of it");
        expect_still(&mut host, &house, |share| share > 0.99);

        // The agreement ends when the table is found.
        webcam.show(&table);
        host.wait_until("the table", |host| !host.sees("the room too"));
        host.click("Star");
        expect_still(&mut host, &house, |share| share < HEADROOM_SHARE);
        for step in ["Camera: ", "Keep the whole picture", "Keep all of it"] {
            host.click(step);
        }
        expect_still(&mut host, &house, |share| share > 0.5);
        host.click("Keep only the table");
        host.menu("Pack up");
        host.click("Pack up now");
        host.expect("You can clear the table now");
        assert!(room::share_in(&house.battle().folder().join("packed/table.jpg")) < HEADROOM_SHARE);

        let mut footage = vision::Source::open_at(&files(&house, "footage")[0], std::time::Duration::ZERO).unwrap();
        let shares: Vec<f64> =
            std::iter::from_fn(|| footage.next_frame().unwrap()).map(|it| room::share(&it)).collect();
        assert!(!shares.is_empty() && shares.iter().all(|&share| share < HEADROOM_SHARE), "{shares:?}");
    });
}

#[test]
fn a_close_up_is_added_from_the_export_panel_without_its_position() {
    let house = House::new();
    scripted(&house.home().new_battle_folder("duel"), "tome", "side Red\nside Blue\nstart anyway");
    let photo = house.path("phone.jpg");
    image::RgbImage::new(32, 24).save(&photo).unwrap();
    let plain = fs::read(&photo).unwrap();
    fs::write(&photo, [&plain[..], b"\xa9xyz+51.5007-000.1246/"].concat()).unwrap();
    let mut host = house.start();
    for step in ["Replay", "Export", "Show the whole picture", "Add close-ups"] {
        host.click(step);
    }
    host.type_in("Close-up", photo.to_str().unwrap());
    host.expect("1 close-up added");
    assert_eq!(fs::read(&files(&house, "close-ups")[0]).unwrap(), plain);
}
