//! Set-up and play say what the camera really reads, and why it reads no more.

use std::time::Duration;

use brikscope_tests::room;
use calibration::{Family, MarkerRange, Table};
use scenes::Scene;
use tabletop::{Millimetres, TagId};

use crate::armies::{field_six, tags};
use crate::host::{House, TABLE, bare_table, lay_row};
use crate::player::Player;

fn to_table_step(house: &House, source: &std::path::Path) -> Player {
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.use_photo(source);
    host.click("Next: print");
    host.click("Next: table");
    host
}

fn squad() -> Scene {
    let mut scene = bare_table(15.0);
    lay_row(&mut scene, &[10, 11, 12, 13, 14, 15], (8.0, 6.0), 90.0);
    scene
}

/// `frame` with `times` the light.
#[cfg(target_os = "linux")]
fn exposed(frame: &vision::Frame, times: f64) -> vision::Frame {
    let gain = times.powf(1.0 / 2.2);
    let greys = frame.luma().iter().map(|&grey| (f64::from(grey) * gain) as u8);
    vision::Frame::from_luma(frame.size(), greys.collect(), Duration::ZERO)
}

#[test]
fn a_blurred_picture_is_named_with_a_close_up_in_set_up_in_binding_and_in_play() {
    let (house, mut scene) = (House::new(), squad());
    scene.optics.blur = 2.0;
    let mut host = to_table_step(&house, &house.photo("table.png", &scene.render()));
    host.expect("Found a table");
    host.vouch_for_the_printer();
    host.click("Next: check");
    host.expect("Blur runs the cells");
    assert!(host.sees("8 of 8 anchors") && host.sees("Close-up of the spot") && !host.sees("all over the table"));
    host.click("What the camera sees");
    host.click("Light");
    host.expect("Each tag gives its blur");
    host.click("Next: tape");
    host.click("Next: armies");

    field_six(&mut host, "Scout");
    host.click("Next: deploy");
    host.click("Alpha");
    let empty = host.canvas().center();
    host.wait_until("the picture", |host| host.sees("blur runs the cells"));
    host.drag(empty, empty + egui::vec2(80.0, -60.0));
    host.expect("No free tag is read in that box");
    host.click("To battle");
    host.menu("What the camera sees");
    host.expect("Close-up of the spot");
    host.click("Battle");
    host.expect("blur runs the cells");
}

#[test]
fn a_sheet_of_spare_tags_is_never_offered_as_pieces() {
    let (house, mut scene) = (House::new(), squad());
    for (row, ids) in [[20, 21, 22], [23, 24, 25]].into_iter().enumerate() {
        for (column, id) in ids.into_iter().enumerate() {
            lay_row(&mut scene, &[id], (13.6 + 1.4 * column as f64, 10.0 + 1.72 * row as f64), 90.0);
        }
    }
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.set_up_from(&house.photo("table.png", &scene.render()), "Next: armies");
    field_six(&mut host, "Scout");
    host.click("Next: deploy");
    host.expect("6 free tags");
    host.click_at(host.canvas().center() + egui::vec2(150.0, 0.0));
    host.expect("No tag is read there");
    host.click("Alpha");
    host.click("Spare tag 21");
    host.expect("Tag 21 is on a sheet of spare tags");
    assert!(host.sees("0 of 6 on the table"));
    host.box_tags(10, 15);
    host.expect("6 of 6 on the table");
    assert_eq!(tags(&house.battle()), [10, 11, 12, 13, 14, 15]);
    host.click("To battle");
    host.menu("What the camera sees");
    host.expect("8 of 8 anchors and 6 other tags read, 6 more on a sheet of spares");
}

#[test]
fn a_video_that_has_ended_is_not_shown_as_a_live_camera() {
    let house = House::new();
    let (photo, video) = (house.photo("table.png", &squad().render()), house.path("table.mp4"));
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-loop", "1", "-i"]).arg(photo).args(["-frames:v", "10", "-crf", "12"]).arg(&video);
    assert!(ffmpeg.status().unwrap().success());
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.set_up_from(&video, "Next: armies");
    field_six(&mut host, "Scout");
    host.click("Next: deploy");
    host.click("To battle");
    host.expect("Video ended");
}

#[test]
fn another_family_is_named_and_its_table_file_measures_it() {
    let (house, mut scene) = (House::new(), squad());
    let markers = vec![MarkerRange { first: TagId(10), last: TagId(49), size: Millimetres(25.6) }];
    scene.table = Table::new(Family::Aruco { cells: 4, count: 50 }, TABLE, scene.anchors.clone(), markers).unwrap();
    let mut host = to_table_step(&house, &house.photo("table.png", &scene.render()));
    host.expect("These are aruco-4x4-50 tags");
    std::fs::write(house.path("table.toml"), scene.table.to_toml()).unwrap();
    host.click("Use a table file");
    host.type_in("Table file", house.path("table.toml").to_str().unwrap());
    host.expect("Found the anchors. The table is taken to be 30.0 × 20.0 in");
    host.click("Next: check");
    host.expect("8 of 8 anchors and 6 other tags read");
    for button in ["Next: tape", "Next: armies", "Next: deploy"] {
        host.click(button);
    }
    host.expect("6 free tags");
}

#[test]
fn a_photograph_that_cannot_be_placed_is_never_shown_with_the_last_ones_camera() {
    let (house, scene) = (House::new(), squad());
    std::fs::create_dir(house.path("photos")).unwrap();
    house.photo("photos/1.png", &scene.render());
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.set_up_from(&house.path("photos"), "Next: armies");
    let (folder, home) = (house.battle().folder().to_owned(), house.home());
    drop(host);

    room::without_table().save(house.path("photos/2.png")).unwrap();
    let session = live::Session::new(battle::Battle::open(&folder).unwrap(), home, || {});
    let began = std::time::Instant::now();
    while session.new_photographs().is_empty() || session.picture().is_none_or(|picture| picture.camera.is_none()) {
        assert!(began.elapsed() < Duration::from_secs(120), "the second photograph never came");
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(room::share(&session.picture().unwrap().frame) < 0.1, "it has taken the last good one's place");
    let second = session.new_photographs()[0].read().unwrap();
    assert!(live::Review::new(&session.snapshot(), &second, None).is_err());
}

#[cfg(target_os = "linux")]
#[test]
fn an_overexposed_webcam_is_darkened_in_set_up_and_in_play_and_left_as_it_was_found() {
    use brikscope_tests::webcam::{AUTO_EXPOSURE, EXPOSURE};
    brikscope_tests::webcam::Webcams::in_this_test(|webcams| {
        let mut scene = squad();
        scene.optics.blur = 1.2;
        let (frame, house) = (scene.render(), House::new());
        let webcam = webcams.serve(0, &exposed(&frame, 3.0).rgba());
        webcam.set(AUTO_EXPOSURE, "3");
        webcam.set(EXPOSURE, "600");
        // The emulator shows what it is given, so the test plays the sensor.
        let shown = std::cell::Cell::new(600.0);
        let exposure = || {
            let exposure = webcam.get(EXPOSURE).parse().unwrap_or(shown.get());
            if shown.replace(exposure) != exposure {
                webcam.show(&exposed(&frame, exposure / 200.0).rgba());
            }
            exposure
        };
        let mut host = house.start();
        host.begin_battle("freeplay");
        for step in ["Use Emulated Webcam", "Next: print", "Next: table"] {
            host.click(step);
        }
        host.expect("Found a table");
        host.click("It is exact");
        host.click("Next: check");
        host.expect("Overexposed: darken the camera");
        host.wait_until("a darker picture", |host| {
            exposure() < 600.0 && host.sees("Tags will read all over the table")
        });
        assert!(host.sees("The camera has been darkened by"));
        host.click("Lock focus and exposure");
        host.wait_until("the camera as it was", |_| exposure() == 600.0 && webcam.get(AUTO_EXPOSURE) == "3");

        for step in ["Lock focus and exposure", "Next: tape", "Next: armies", "Next: deploy"] {
            host.click(step);
        }
        host.wait_until("the warning", |host| exposure() > 0.0 && host.sees("overexposed"));
        host.wait_until("a darker picture", |host| exposure() < 600.0 && !host.sees("overexposed"));
        drop(host);
        ::webcam::await_webcams();
        assert_eq!([EXPOSURE, AUTO_EXPOSURE].map(|control| webcam.get(control)), ["600", "3"]);
    });
}
