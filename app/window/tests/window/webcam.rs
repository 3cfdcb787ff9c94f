//! A moving picture, from an emulated webcam behind the real camera code.

use brikscope_tests::webcam::{AUTOFOCUS, Webcam, Webcams};
use rules::Event;
use tabletop::Inches;

use crate::evening::Evening;
use crate::host::{House, bare_table, lay_row};
use crate::player::Player;

#[test]
fn a_webcam_is_picked_and_locked_sees_a_move_and_is_played_on_without() {
    Webcams::in_this_test(|webcams| {
        let mut scene = bare_table(15.0);
        lay_row(&mut scene, &[10], (10.0, 3.5), 90.0);
        lay_row(&mut scene, &[20], (18.0, 15.0), 270.0);
        let webcam = webcams.serve(0, &scene.render().rgba());
        webcam.add_controls();
        let house = House::new();
        let mut evening = Evening { player: house.start(), house };
        set_up(&mut evening, || webcam.get(AUTOFOCUS) == "0");

        // Lifted, Ann leaves her move ring behind; put down, she has moved.
        let ann = scene.pieces.remove(0);
        webcam.show(&scene.render().rgba());
        evening.player.expect("Ann, Red, lifted");
        scene.place(ann.id, tabletop::Pose { at: ann.pose.at.stepped(ann.pose.heading, Inches(4.0)), ..ann.pose });
        webcam.show(&scene.render().rgba());
        evening.player.expect("Ann moves");
        let used = |event: &Event| if let Event::Moved { used, .. } = event { Some(used.0) } else { None };
        assert!((evening.last().iter().find_map(used).unwrap() - 4.0).abs() < 0.25);

        // The lens is covered for the rest of the turn.
        webcam.show(&image::RgbaImage::new(1280, 720));
        evening.player.expect("Camera: Table not found");
        evening.shows("Ann, Red, last seen");
        evening.click_piece("Ann");
        evening.click_piece("Bob");
        for step in ["Just mark the result", "Nobody died", "End turn"] {
            evening.player.click(step);
        }
        evening.shows("Turn 1 · Blue");

        webcams.unplug(0);
        evening.player.expect("The camera is lost");
        webcam.show(&scene.render().rgba());
        webcams.plug(0, &webcam);
        evening.player.expect("Camera: 2 seen");
    });
}

/// Ann and Bob on a table, before a camera like a C920.
fn c920(webcams: &Webcams) -> (Webcam, Evening) {
    let mut scene = bare_table(15.0);
    lay_row(&mut scene, &[10], (10.0, 3.5), 90.0);
    lay_row(&mut scene, &[20], (18.0, 15.0), 270.0);
    let (webcam, house) = (webcams.serve_like_a_c920(0, &scene.render().rgba()), House::new());
    webcam.add_controls();
    webcam.set("mode", "YUYV 960 540 2/15");
    (webcam, Evening { player: house.start(), house })
}

/// Goes through set-up again from play, doing `at_first_step` there, until play has the camera back and locked.
fn set_up_again(host: &mut Player, webcam: &Webcam, at_first_step: impl FnOnce(&mut Player)) {
    let starts = || webcam.get("started").lines().count();
    host.menu("Camera and table");
    host.expect(" fps");
    at_first_step(host);
    for step in ["Next: print", "Next: table"] {
        host.click(step);
    }
    host.expect("Found");
    for step in ["Next: check", "Next: tape"] {
        host.click(step);
    }
    let before = starts();
    host.click("Done");
    host.wait_until("play's own camera", |_| starts() > before && webcam.get(AUTOFOCUS) == "0");
}

#[test]
fn ten_hand_overs_from_set_up_to_play_keep_the_best_mode_and_quitting_puts_the_camera_back() {
    Webcams::in_this_test(|webcams| {
        let (webcam, mut evening) = c920(webcams);
        set_up(&mut evening, || webcam.get(AUTOFOCUS) == "0");
        for _ in 0..10 {
            set_up_again(&mut evening.player, &webcam, |_| {});
        }
        let started = webcam.get("started");
        let after_preview: Vec<&str> = started.lines().skip_while(|mode| *mode == "MJPG 480 270 1/15").collect();
        assert_eq!(after_preview, ["MJPG 1280 720 1/15"; 22]);

        drop(evening);
        ::webcam::await_webcams();
        assert!(webcam.is_automatic());
        assert_eq!(webcam.get("mode"), "YUYV 960 540 2/15");
    });
}

#[test]
fn a_chosen_mode_is_played_in_and_remembered() {
    Webcams::in_this_test(|webcams| {
        let (webcam, mut evening) = c920(webcams);
        set_up(&mut evening, || webcam.get(AUTOFOCUS) == "0");
        set_up_again(&mut evening.player, &webcam, |host| {
            host.expect("The best that works");
            for step in ["Mode", "1120 x 630 MJPEG", "Rate", "5 fps"] {
                host.click(step);
            }
        });
        assert_eq!(webcam.get("mode"), "MJPG 1120 630 1/5");
        let remembered = evening.house.home().preferences().unwrap().rig.unwrap();
        assert_eq!(remembered.cameras[0].source, "camera:Emulated Webcam (serial EMULATED0)@1120x630,MJPEG,5");
    });
}

#[test]
fn every_step_of_set_up_tells_of_a_camera_that_is_frozen_or_gone() {
    Webcams::in_this_test(|webcams| {
        let (_webcam, Evening { player: mut host, house: _house }) = c920(webcams);
        host.begin_battle("tome");
        for step in ["Use Emulated Webcam", "Next: print", "Next: table"] {
            host.click(step);
        }
        host.expect("is frozen, so moves are not seen");
        webcams.unplug(0);
        host.expect("Emulated Webcam is not connected");
    });
}

#[test]
fn one_button_saves_a_failing_set_up_and_shows_what_is_in_it() {
    Webcams::in_this_test(|webcams| {
        let (room, house) = (image::RgbaImage::from_pixel(640, 360, image::Rgba([200; 4])), House::new());
        let _webcam = webcams.serve(0, &room);
        webcams.serve(1, &room).set("forbidden", "");
        let mut host = house.start();
        host.begin_battle("tome");
        host.expect("is not allowed");
        for step in ["Use Emulated Webcam", "Get help"] {
            host.click(step);
        }
        let saved = |name: &str| {
            let file = std::fs::File::open(house.home().folder().join("doctor").join(name)).unwrap();
            let archive = zip::ZipArchive::new(file).unwrap();
            archive.file_names().map(|name| name.unwrap().into_owned()).collect::<Vec<_>>()
        };
        host.expect("Your set-up is saved");
        assert!(host.sees("usermod") && host.sees("the table is not found"), "{}", host.text());
        assert_eq!(saved("brikscope-set-up.zip"), ["doctor.json"]);
        let report = std::fs::File::open(house.home().folder().join("doctor/brikscope-set-up.zip")).unwrap();
        let report = std::io::read_to_string(zip::ZipArchive::new(report).unwrap().by_index(0).unwrap()).unwrap();
        assert!(report.contains("Emulated Webcam") && !report.contains("EMULATED0"), "{report}");

        host.click("Save another, with the room");
        host.expect("shows the room and whoever is in it");
        assert!(saved("brikscope-set-up-with-the-room.zip").contains(&"camera-1/frame-5.png".to_owned()));
        assert!(host.sees("camera-1/frame-5.png"));
    });
}

/// From the first start to Red's first turn, with Ann on tag 10 and Bob on tag 20.
fn set_up(Evening { player: host, .. }: &mut Evening, is_focus_locked: impl Fn() -> bool) {
    host.begin_battle("tome");
    for step in ["Use Emulated Webcam", "Next: print", "Next: table"] {
        host.click(step);
    }
    host.expect("Found a table");
    host.click("It is exact");
    host.click("Next: check");
    host.wait_until("the focus lock", |_| is_focus_locked());
    for step in ["Next: tape", "Next: armies", "Next: deploy"] {
        host.click(step);
    }
    for (tag, side, name) in [("Free tag 10", "Red", "Ann"), ("Free tag 20", "Blue", "Bob")] {
        host.click(tag);
        host.click(side);
        host.fill("Name", name);
        host.click("Add to the battle");
    }
    host.expect("2 of 2 on the table");
    host.click("To battle");
    host.click("Start");
    host.expect("Turn 1 · Red");
}
