//! Modes, owners and failing drivers, against emulated cameras that are as strict as Linux's.

use std::fs;

use brikscope_vision::{Feed, FeedState, Source};

use crate::emulator::{Webcams, jpeg};
use crate::support::{PATIENCE, assert_card, card, encode, eventually, failure};
use crate::webcams::{SIZE, first};

fn running(source: &str) -> (Feed, String) {
    let feed = Feed::start(source.parse().unwrap());
    eventually(|| !matches!(feed.status().state, FeedState::Connecting));
    let mode = feed.status().mode.unwrap_or_else(|| panic!("{}", feed.status())).to_string();
    (feed, mode)
}

#[test]
fn fractional_rates_are_listed_truly_and_run_and_the_mode_is_put_back() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.serve(0, &card(80, 48));
        camera.offer_interval("YUYV", (320, 192), "2/15", &[vec![128; 320 * 192 * 2]]);
        camera.offer_interval("MJPG", SIZE, "1001/30000", &[jpeg(&card(SIZE.0, SIZE.1))]);
        camera.offer("H264", (320, 192), 30, &[]);
        for left_in in ["YUYV 320 192 2/15", "H264 320 192 1/30"] {
            camera.set("mode", left_in);
            assert_eq!(running("camera:0").1, "160 x 96 MJPEG at 29.97 fps");
            assert_eq!(running("camera:0@320x192").1, "320 x 192 YUYV at 7.5 fps");
            assert_eq!(running("camera:0@80x48").1, "80 x 48 MJPEG at 15 fps");
            webcam::await_webcams();
            assert_eq!(camera.get("mode"), left_in);
        }
        assert!(failure("camera:0@80x48,60").contains("has no mode 80x48,60"));
    });
}

#[test]
fn a_feed_that_starts_as_another_is_dropped_gets_the_best_mode_and_a_second_one_is_refused() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.serve_like_a_c920(0, &card(SIZE.0, SIZE.1));
        for _ in 0..10 {
            assert_card(&Feed::start(first()).next(PATIENCE).unwrap());
        }
        let (feed, _) = running("camera:0");
        assert!(failure("camera:0").contains("cameras already"));
        assert_eq!(camera.get("started").lines().collect::<Vec<_>>(), ["MJPG 160 96 1/15"; 11]);
        assert_eq!(feed.status().breaks, 0);
    });
}

#[test]
fn a_full_usb_bus_gives_the_best_mode_that_fits_and_says_why() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.serve_like_a_c920(0, &card(SIZE.0, SIZE.1));
        camera.set("bandwidth", (80 * 48).to_string());
        assert!(failure("camera:0@160x96").contains("a socket of its own"));
        let (feed, mode) = running("camera:0");
        assert_eq!(mode, "80 x 48 YUYV at 24 fps");
        assert!(feed.status().passed_over.unwrap().contains("160 x 96 MJPEG at 15 fps, the camera needs more"));

        // A lens and a pose depend on the size, so it stays after a break.
        camera.clear("bandwidth");
        camera.set("crash", "");
        eventually(|| feed.status().breaks == 1 && feed.status().state == FeedState::Running);
        assert_eq!(feed.status().mode.unwrap().to_string(), mode);
    });
}

#[test]
fn a_driver_that_aborts_at_the_start_is_gone_round_in_the_same_mode() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.serve_like_a_c920(0, &card(SIZE.0, SIZE.1));
        camera.set("crash", "");
        let (feed, _) = running("camera:0");
        assert_eq!(camera.get("started").lines().collect::<Vec<_>>(), ["MJPG 160 96 1/15"; 2]);
        assert_eq!(feed.status().passed_over, None);
    });
}

#[test]
fn a_driver_that_hangs_is_ended_and_its_camera_is_free_for_the_next() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.serve(0, &card(SIZE.0, SIZE.1));
        let (feed, _) = running("camera:0");
        camera.set("stalled", "");
        eventually(|| camera.get("started").lines().count() == 2);
        camera.clear("stalled");
        eventually(|| feed.status().state == FeedState::Running);
        assert_eq!(feed.status().breaks, 1);
    });
}

#[test]
fn a_camera_with_nothing_but_h264_is_read_through_ffmpeg() {
    Webcams::in_this_test(|webcams| {
        let (folder, camera) = (tempfile::tempdir().unwrap(), webcams.camera("CAMERA-A"));
        encode("-frames:v 1 -pix_fmt yuv420p", &folder.path().join("frame.h264"));
        camera.offer("H264", SIZE, 30, &[fs::read(folder.path().join("frame.h264")).unwrap()]);
        webcams.plug(0, &camera);
        camera.set("busy", "");
        assert!(failure("camera:0").contains("is busy"));
        camera.clear("busy");
        assert_card(&Source::open(&first()).unwrap().next_frame().unwrap().unwrap());
    });
}
