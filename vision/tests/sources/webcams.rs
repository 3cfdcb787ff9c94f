//! The real nokhwa and V4L2 path, against emulated cameras.

use std::time::Duration;

use brikscope_vision::{Feed, FeedState, Frame, Source, SourceSpec};
use image::imageops::flip_horizontal;
use webcam::PixelFormat;

use crate::emulator::{Webcams, jpeg};
use crate::support::{PATIENCE, assert_card, card, eventually, failure};

pub(crate) const SIZE: (u32, u32) = (160, 96);

pub(crate) fn first() -> SourceSpec {
    "camera:0".parse().unwrap()
}

/// The card as NV12, and as YUYV with `padding` bytes after each row.
fn raw_cards(padding: usize) -> (Vec<u8>, Vec<u8>) {
    let planes = Frame::from_rgba(card(SIZE.0, SIZE.1), Duration::ZERO).i420();
    let (y, chroma) = planes.split_at(160 * 96);
    let (u, v) = chroma.split_at(chroma.len() / 2);
    let nv12 = y.iter().copied().chain(u.iter().zip(v).flat_map(|(&u, &v)| [u, v])).collect();
    let row = (0..80).flat_map(|pair| [y[2 * pair], u[pair], y[2 * pair + 1], v[pair]]).chain(vec![0; padding]);
    (nv12, row.collect::<Vec<_>>().repeat(96))
}

#[test]
fn a_usable_mode_is_chosen_and_its_rate_measured() {
    Webcams::in_this_test(|webcams| {
        assert!(failure("camera:0").contains("is not connected; plug it in"));
        let camera = webcams.camera("CAMERA-A");
        camera.offer("YUYV", (320, 192), 2, &[vec![128; 320 * 192 * 2]]);
        camera.offer("MJPG", (80, 48), 30, &[jpeg(&card(80, 48))]);
        camera.offer("MJPG", SIZE, 60, &[]);
        camera.offer("MJPG", SIZE, 30, &[jpeg(&card(SIZE.0, SIZE.1))]);
        webcams.plug(0, &camera);
        webcams.plug(1, &webcams.camera("METADATA"));

        let feed = Feed::start(first());
        (0..10).for_each(|_| assert_card(&feed.next(PATIENCE).unwrap()));
        let status = feed.status();
        assert_eq!(status.mode.unwrap().to_string(), "160 x 96 MJPEG at 30 fps");
        assert!(status.to_string().starts_with(&format!("160 x 96 at {:.0} fps", status.rate.unwrap())), "{status}");

        let listed = webcam::webcams().unwrap();
        assert_eq!((listed.len(), listed[0].modes.len()), (1, 4));
        assert_eq!(listed[0].choice().to_string(), "camera:Emulated Webcam (serial CAMERA-A)");
    });
}

#[test]
fn uncompressed_frames_are_read_with_or_without_padding() {
    Webcams::in_this_test(|webcams| {
        let planar = Frame::from_rgba(card(SIZE.0, SIZE.1), Duration::ZERO).i420();
        let buffers = [("NV12", raw_cards(0).0), ("YUYV", raw_cards(0).1), ("YUYV", raw_cards(64).1), ("YU12", planar)];
        for (index, (fourcc, buffer)) in (0..).zip(buffers) {
            let camera = webcams.camera(&format!("CAMERA-{index}"));
            camera.offer(fourcc, SIZE, 30, &[buffer]);
            webcams.plug(index, &camera);
            let mut source = Source::open(&format!("camera:{index}").parse().unwrap()).unwrap();
            assert_card(&source.next_frame().unwrap().unwrap());
        }
    });
}

#[test]
fn a_mislabelled_mode_gives_way_to_another_or_is_named() {
    Webcams::in_this_test(|webcams| {
        let [with_spare, without] = ["CAMERA-A", "CAMERA-B"].map(|serial| webcams.camera(serial));
        with_spare.offer("NV12", SIZE, 60, &[raw_cards(0).1]);
        with_spare.offer("MJPG", SIZE, 30, &[jpeg(&card(SIZE.0, SIZE.1))]);
        without.offer("NV12", SIZE, 60, &[raw_cards(0).1]);
        webcams.plug(0, &with_spare);
        webcams.plug(1, &without);

        let feed = Feed::start(first());
        let message = failure("camera:1");
        assert!(message.contains("NV12") && message.contains("30720 bytes where 23040"), "{message}");
        assert_card(&feed.next(PATIENCE).unwrap());
        assert_eq!(feed.status().mode.unwrap().format, PixelFormat::Mjpeg);
    });
}

#[test]
fn bad_mjpeg_frames_are_dropped_and_counted() {
    Webcams::in_this_test(|webcams| {
        let (camera, good) = (webcams.camera("CAMERA-A"), jpeg(&card(SIZE.0, SIZE.1)));
        camera.offer("MJPG", SIZE, 60, &[b"junk".to_vec(), good[..good.len() * 3 / 4].to_vec(), Vec::new(), good]);
        webcams.plug(0, &camera);
        let feed = Feed::start(first());
        (0..15).for_each(|_| assert_card(&feed.next(PATIENCE).unwrap()));
        assert!(feed.status().damaged >= 45, "{}", feed.status());
    });
}

#[test]
fn a_blocked_camera_is_reported_and_holds_nobody_up() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.serve(0, &card(SIZE.0, SIZE.1));
        let feed = Feed::start(first());
        feed.next(PATIENCE).unwrap();
        camera.set("stalled", "");
        eventually(|| feed.status().state == FeedState::Stalled);
        assert_card(&feed.latest().unwrap());
        camera.clear("stalled");
        eventually(|| feed.status().state == FeedState::Running);
        // The feed is dropped, and the process ends, with the read still blocked.
        camera.set("stalled", "");
        eventually(|| feed.status().state == FeedState::Stalled);
    });
}

#[test]
fn a_slow_reader_gets_the_newest_frame() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.serve(0, &flip_horizontal(&card(SIZE.0, SIZE.1)));
        let feed = Feed::start(first());
        eventually(|| feed.status().skipped >= 10);
        camera.show(&card(SIZE.0, SIZE.1));
        let skipped = feed.status().skipped;
        eventually(|| feed.status().skipped >= skipped + 4);
        assert_card(&feed.next(PATIENCE).unwrap());
    });
}

#[test]
fn a_feed_waits_for_its_own_camera_while_a_twin_takes_its_number() {
    Webcams::in_this_test(|webcams| {
        let ours = webcams.serve(0, &card(SIZE.0, SIZE.1));
        let twin = webcams.camera("ANOTHER-ONE");
        twin.offer("MJPG", (80, 48), 30, &[jpeg(&card(80, 48))]);
        let feed = Feed::start(first());
        let (before, id) = (feed.next(PATIENCE).unwrap(), feed.status().camera.unwrap());

        webcams.unplug(0);
        webcams.plug(0, &twin);
        eventually(|| matches!(feed.status().state, FeedState::Reconnecting(why) if why.contains("not connected")));
        assert_ne!(webcam::webcams().unwrap()[0].id, id);
        assert_eq!(feed.latest().unwrap().size(), before.size());

        webcams.plug(2, &ours);
        eventually(|| feed.status().state == FeedState::Running);
        let after = feed.next(PATIENCE).unwrap();
        assert!(after.time() > before.time() && after.size() == before.size());
        assert_eq!(feed.status().camera, Some(id));
    });
}

#[test]
fn a_camera_in_use_elsewhere_is_called_busy_and_taken_when_free() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.serve(0, &card(SIZE.0, SIZE.1));
        camera.set("busy", "");
        let feed = Feed::start(first());
        eventually(|| feed.status().to_string().contains("is busy; close the program"));
        camera.clear("busy");
        assert_card(&feed.next(PATIENCE).unwrap());
    });
}

#[test]
fn a_camera_that_is_forbidden_or_unreadable_is_listed_with_its_remedy() {
    Webcams::in_this_test(|webcams| {
        webcams.serve(0, &card(SIZE.0, SIZE.1)).set("forbidden", "");
        let bayer = webcams.camera("CAMERA-B");
        bayer.offer("RGGB", SIZE, 30, &[]);
        webcams.plug(1, &bayer);
        let problems: Vec<_> = webcam::webcams().unwrap().into_iter().flat_map(|camera| camera.problem).collect();
        assert!(problems[0].contains("is not allowed") && problems[0].contains("usermod"), "{problems:?}");
        assert!(problems[1].contains("no kind of picture"), "{problems:?}");
        assert_eq!([failure("camera:0"), failure("camera:1")], problems[..]);
    });
}

#[test]
fn a_grey_camera_is_read() {
    Webcams::in_this_test(|webcams| {
        let camera = webcams.camera("CAMERA-A");
        camera.offer("GREY", SIZE, 30, &[vec![77; 160 * 96]]);
        webcams.plug(0, &camera);
        assert_eq!(Source::open(&first()).unwrap().next_frame().unwrap().unwrap().luma(), [77; 160 * 96]);
    });
}

#[test]
fn jpeg_with_no_end_marker_is_read_and_half_of_one_is_not() {
    Webcams::in_this_test(|webcams| {
        let (camera, good) = (webcams.camera("CAMERA-A"), jpeg(&card(SIZE.0, SIZE.1)));
        camera.offer("MJPG", SIZE, 60, &[good[..good.len() - 2].to_vec(), good[..good.len() * 3 / 4].to_vec()]);
        webcams.plug(0, &camera);
        let mut source = Source::open(&first()).unwrap();
        for _ in 0..4 {
            let frame = source.next_frame().unwrap().unwrap();
            assert_card(&frame);
            assert!(*frame.luma().last().unwrap() > 250, "the last row is whole");
        }
    });
}

#[test]
fn twins_with_one_serial_number_are_told_apart_by_their_sockets() {
    Webcams::in_this_test(|webcams| {
        for (index, size) in [(0, SIZE), (1, (80, 48))] {
            let twin = webcams.serve(index, &card(size.0, size.1));
            for (file, text) in [("serial", "200901010001"), ("busnum", "1"), ("devpath", &index.to_string())] {
                twin.set(file, text);
            }
        }
        let second = SourceSpec::Camera(webcam::webcams().unwrap()[1].choice());
        let width = || Source::open(&second).unwrap().next_frame().unwrap().unwrap().size().width;
        assert_eq!(width(), 80);
        assert!(failure("camera:Emulated Webcam (serial 200901010001)").contains("has a twin"));
        webcams.unplug(0);
        assert_eq!(width(), 80);
    });
}
