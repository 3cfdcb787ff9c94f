//! Holding an emulated webcam's controls, and leaving it as it was found.

use brikscope_vision::{Feed, FeedState};
use image::imageops::brighten;

use crate::emulator::{AUTO_EXPOSURE, AUTO_WHITE_BALANCE, AUTOFOCUS, DYNAMIC_FRAME_RATE, EXPOSURE, Webcam, Webcams};
use crate::support::{card, eventually};
use crate::webcams::{SIZE, first};

fn locked(webcams: &Webcams) -> (Webcam, Feed) {
    let camera = webcams.serve(0, &card(SIZE.0, SIZE.1));
    camera.add_controls();
    let feed = Feed::start(first());
    feed.lock_controls(true);
    eventually(|| feed.status().locks.is_tried);
    (camera, feed)
}

#[test]
fn controls_are_held_and_darkened_at_whole_flickers_and_given_back() {
    Webcams::in_this_test(|webcams| {
        let (camera, feed) = locked(webcams);
        let held = [AUTOFOCUS, AUTO_EXPOSURE, EXPOSURE, AUTO_WHITE_BALANCE, DYNAMIC_FRAME_RATE];
        assert_eq!(held.map(|control| camera.get(control)), ["0", "1", "600", "0", "0"]);
        feed.darken(true);
        eventually(|| feed.status().locks.stops_darker == 2);
        assert_eq!(camera.get(EXPOSURE), "100");
        drop(feed);
        webcam::await_webcams();
        assert!(camera.is_automatic());
    });
}

#[test]
fn a_driver_that_crashes_in_mid_game_leaves_no_control_on_manual() {
    Webcams::in_this_test(|webcams| {
        let (camera, feed) = locked(webcams);
        feed.lock_controls(false);
        eventually(|| camera.is_automatic());
        feed.lock_controls(true);
        eventually(|| feed.status().locks.focus);
        camera.set("crash", "");
        eventually(|| matches!(feed.status().state, FeedState::Reconnecting(why) if why.contains("crashed")));
        assert!(camera.is_automatic());
        eventually(|| camera.get(AUTOFOCUS) == "0");
    });
}

#[test]
fn a_camera_that_keeps_its_settings_while_it_is_unplugged_is_put_back_all_the_same() {
    Webcams::in_this_test(|webcams| {
        let (camera, feed) = locked(webcams);
        webcams.unplug(0);
        eventually(|| feed.status().to_string().contains("is not connected"));
        assert!(!camera.is_automatic());
        webcams.plug(0, &camera);
        eventually(|| feed.status().state == FeedState::Running);
        drop(feed);
        webcam::await_webcams();
        assert!(camera.is_automatic());
    });
}

#[test]
fn an_exposure_that_jumps_when_it_is_held_is_let_go() {
    Webcams::in_this_test(|webcams| {
        let (camera, feed) = locked(webcams);
        let (usual, dark) = (card(SIZE.0, SIZE.1), brighten(&card(SIZE.0, SIZE.1), -90));
        // The test plays the sensor. On a busy machine it may be too late for one check, and then it tries again.
        eventually(|| {
            feed.lock_controls(false);
            camera.show(&usual);
            eventually(|| camera.is_automatic());
            feed.lock_controls(true);
            eventually(|| camera.get(AUTO_EXPOSURE) == "1");
            camera.show(&dark);
            (0..45).any(|_| feed.next(crate::support::PATIENCE).is_some() && camera.get(AUTO_EXPOSURE) == "3")
        });
        eventually(|| !feed.status().locks.exposure);
        assert_eq!(camera.get(AUTOFOCUS), "0");
    });
}
