use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use brikscope_tests::room;
use brikscope_tests::webcam::Webcams;
use scenes::Scene;
use serde_json::Value;
use vision::Frame;

use crate::program::Program;
use crate::staging::{entries, file};

/// The exit status, and each line of the report with single spaces.
fn report(doctor: &mut Command) -> (Option<i32>, Vec<String>) {
    let output = doctor.output().unwrap();
    let tidy = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    (output.status.code(), String::from_utf8(output.stdout).unwrap().lines().map(tidy).collect())
}

#[track_caller]
fn assert_line(lines: &[String], start: &str, words: &str) {
    assert!(lines.iter().any(|line| line.starts_with(start) && line.contains(words)), "{lines:#?}");
}

#[test]
fn a_bare_computer_gets_a_remedy_for_each_lack() {
    let (program, webcams) = (Program::new(), Webcams::build());
    fs::write(program.path("home"), "a file where the folder should be").unwrap();
    let mut doctor = program.command(&["doctor"]);
    webcams
        .attach(&mut doctor)
        .env("PATH", "")
        .env("BRIKSCOPE_FFMPEG", "")
        .env("DISPLAY", "")
        .env("WAYLAND_DISPLAY", "");
    let (status, lines) = report(&mut doctor);
    assert_eq!(status, Some(1));
    assert_line(&lines, "warning camera", "plug one in");
    assert_line(&lines, "PROBLEM ffmpeg", "apt install ffmpeg");
    assert_line(&lines, "warning display", "from a desktop");
    assert_line(&lines, "PROBLEM disk", "BRIKSCOPE_HOME");
}

#[test]
fn an_ffmpeg_that_will_not_do_is_named() {
    let (program, webcams) = (Program::new(), Webcams::build());
    for (version, remedy) in [("4.4.2-0ubuntu0", "5.1 or later"), ("n7.1", "libx264")] {
        fs::write(program.path(version), format!("#!/bin/sh\necho ffmpeg version {version}")).unwrap();
        fs::set_permissions(program.path(version), PermissionsExt::from_mode(0o755)).unwrap();
        let mut doctor = program.command(&["doctor"]);
        let (_, lines) = report(webcams.attach(&mut doctor).env("BRIKSCOPE_FFMPEG", program.path(version)));
        assert_line(&lines, "PROBLEM ffmpeg", remedy);
    }
}

#[test]
fn an_ffmpeg_with_no_x264_uses_the_first_other_encoder_that_works() {
    let (program, webcams) = (Program::new(), Webcams::build());
    // It lists two others. Only the graphics card's works, and the real x264 stands in for that.
    let script = format!(
        r#"#!/bin/bash
        [[ $* != *-encoders* ]] || exec echo " V....D libopenh264 OpenH264"$'\n'" V....D h264_qsv Quick Sync"
        [[ $* != *x264* && $* != *-crf* && $* != *libopenh264* ]] || exit 1
        exec {:?} "${{@/#h264_qsv/libx264}}""#,
        system::ffmpeg::command().unwrap().get_program()
    );
    fs::write(program.path("ffmpeg"), script).unwrap();
    fs::set_permissions(program.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    let (_, lines) =
        report(webcams.attach(&mut program.command(&["doctor"])).env("BRIKSCOPE_FFMPEG", program.path("ffmpeg")));
    assert_line(&lines, "ok ffmpeg", "h264_qsv");

    fs::write(program.path("one.orders"), "rules freeplay\nside Red\nside Blue\n").unwrap();
    let mut play = program.command(&["play", "fight", "--orders", "one.orders", "--record", "fight.mp4"]);
    let output = play.env("BRIKSCOPE_FFMPEG", program.path("ffmpeg")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(program.path("fight.mp4").is_file());
}

#[test]
fn a_saved_set_up_replays_without_its_camera() {
    let (program, webcams) = (Program::new(), Webcams::build());
    program.stage(&Scene::skirmish(1, 6));
    webcams.serve(0, &Frame::read(&program.path("frame.bmp")).unwrap().rgba());
    let arguments =
        ["doctor", "--save", "saved", "--source", "camera:0", "--table", "table.toml", "--lens", "lens.yml"];
    let (status, lines) = report(webcams.attach(&mut program.command(&arguments)));
    assert_eq!(status, Some(0), "{lines:#?}");
    assert_line(&lines, "ok ffmpeg", "with H.264");
    assert_line(&lines, "", "camera:0 (Emulated Webcam) gives");
    let saved: Value = serde_json::from_slice(&fs::read(program.path("saved/doctor.json")).unwrap()).unwrap();
    assert_eq!(saved["cameras"][0]["modes"][0]["format"], "MJPEG");

    let command = lines.last().unwrap().split('`').nth(1).unwrap();
    let mut replay = program.command(&command.split(' ').skip(1).chain(["--json"]).collect::<Vec<_>>());
    let (_, frames) = report(replay.current_dir(program.path("saved")));
    assert_eq!(frames.len(), 5);
    assert_eq!(serde_json::from_str::<Value>(&frames[4]).unwrap()["markers"].as_array().unwrap().len(), 6);
    assert!(program.refusal(&arguments).contains("name a new folder"));
}

#[test]
fn no_picture_is_saved_from_a_camera_that_nobody_chose_or_that_does_not_see_the_table() {
    let (program, webcams) = (Program::new(), Webcams::build());
    let _webcam = webcams.serve(0, &image::RgbaImage::from_pixel(640, 480, room::COLOUR));
    let save = |folder: &str, more: &[&str]| {
        let (status, lines) =
            report(webcams.attach(&mut program.command(&[&["doctor", "--save", folder], more].concat())));
        assert_eq!(status, Some(0), "{lines:#?}");
        (entries(&program.path(folder)).len(), lines)
    };
    let (files, lines) = save("unchosen", &[]);
    assert_line(&lines, "warning source", "no camera has been chosen");
    assert_eq!(files, 1);
    let (files, lines) = save("lost", &["--source", "camera:0"]);
    assert_line(&lines, "warning source", "--whole-picture");
    assert_eq!(files, 1);
    let (_, lines) = save("whole", &["--source", "camera:0", "--whole-picture"]);
    assert_line(&lines, "warning saved", "shows the room");
    assert!(room::share_in(&program.path("whole/camera-1/frame-1.png")) > 0.99);
}

#[test]
fn a_bundle_shows_only_the_table_and_names_nobody() {
    let (program, webcams) = (Program::new(), Webcams::build());
    room::picture(&room::scene(room::NEAR_SIDE)).save(program.path("room.png")).unwrap();
    let path = |name: &str| file(&program.path(""), name);
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let stream = format!("http://quentin:hunter2@{}/video", server.local_addr().unwrap());
    std::thread::spawn(move || server.incoming().for_each(drop));
    let sources = [path("room.png"), path("media/quentin/gone.png"), stream];
    let sources = sources.each_ref().map(|source| ["--source", source]);
    let mut doctor = program.command(&[&["doctor", "--save", &path("saved")], sources.as_flattened()].concat());
    let (_, lines) = report(webcams.attach(&mut doctor).env("HOME", program.path("")).env("USER", "quentin"));
    assert_line(&lines, "", "for ~/home");
    let said = lines.concat() + &fs::read_to_string(program.path("saved/doctor.json")).unwrap();
    assert!(["quentin", "hunter2", &path("")].iter().all(|secret| !said.contains(secret)), "{said}");
    assert!(room::share_in(&program.path("saved/camera-1/frame-1.png")) < room::HEADROOM_SHARE);
    assert_line(&lines, "ok picture", "8 of 8 anchors and 2 other tags read");
    let stage = Frame::read(&program.path("saved/stages/camera-1-3-squares.png")).unwrap();
    let frame = Frame::read(&program.path("saved/camera-1/frame-1.png")).unwrap();
    assert_eq!(stage.luma()[..1280], frame.luma()[..1280], "the room above the table is blank in both");
}
