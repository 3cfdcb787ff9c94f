//! Calibrating a lens from the printed board, during set-up.

use brikscope_tests::boards::{FOCAL, SIZE, photograph};
use calibration::Camera;
use scenes::Scene;
use tabletop::Degrees;
use vision::{Board, Frame};

use crate::host::{House, TABLE, bare_table};
use crate::player::Player;

const CALIBRATED: &str = "lens is calibrated";

/// A table in a picture of the same size as the board's.
fn table() -> Frame {
    Scene { camera: Camera::framing(TABLE, SIZE, Degrees(15.0)), ..bare_table(15.0) }.render()
}

fn to_lens_step(host: &mut Player) {
    host.click("Next: print");
    host.click("Next: table");
    host.expect("Found a table");
    host.click("It is exact");
    host.click("Next: check");
    host.click("Calibrate the lens");
}

fn assert_true_lens_is_kept(house: &House, source: &str) {
    let focal = house.home().preferences().unwrap().lens(source).unwrap().focal()[0];
    assert!((focal / FOCAL - 1.0).abs() < 0.015, "{focal}");
}

#[test]
fn a_folder_of_board_photos_gives_the_lens() {
    let house = House::new();
    std::fs::create_dir(house.path("views")).unwrap();
    for view in 0..6 {
        house.photo(&format!("views/{view}.bmp"), &photograph(Board::PRINTED, view));
    }
    let (mut host, photo) = (house.start(), house.photo("table.png", &table()));
    host.begin_battle("freeplay");
    host.use_photo(&photo);
    to_lens_step(&mut host);
    host.type_in("Board photos or lens file", house.path("views").to_str().unwrap());
    host.expect(CALIBRATED);
    assert_true_lens_is_kept(&house, photo.to_str().unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn the_board_held_up_to_a_webcam_gives_the_lens() {
    brikscope_tests::webcam::Webcams::in_this_test(|webcams| {
        let (house, no_board) = (House::new(), table().rgba());
        let webcam = webcams.serve(0, &no_board);
        let mut host = house.start();
        host.begin_battle("freeplay");
        host.click("Use Emulated Webcam");
        to_lens_step(&mut host);
        host.click("Start calibrating");
        host.expect("Hold the board at the middle");
        for view in (0..40).map(|view| photograph(Board::PRINTED, view)) {
            webcam.show(&no_board);
            host.expect("board is not in view");
            webcam.show(&view.rgba());
            host.wait_until("the view to be kept", |host| host.sees("somewhere new") || host.sees(CALIBRATED));
            if host.sees(CALIBRATED) {
                break;
            }
        }
        host.expect(CALIBRATED);
        webcam.show(&no_board);
        for step in ["Next: check", "Next: tape", "Next: armies"] {
            host.click(step);
        }
        assert_true_lens_is_kept(&house, &house.battle().rig().unwrap().cameras[0].source);
    });
}
