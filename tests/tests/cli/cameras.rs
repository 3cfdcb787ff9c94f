use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use brikscope_tests::footage::PICTURE;
use brikscope_tests::webcam::Webcams;
use image::RgbaImage;
use serde_json::{Value, json};

use crate::program::Program;

#[test]
fn cameras_are_listed_with_their_best_mode_first() {
    let (program, webcams) = (Program::new(), Webcams::build());
    let listing = |arguments| webcams.attach(&mut program.command(arguments)).output().unwrap().stdout;
    assert_eq!(listing(&["cameras", "--json"]), b"[]\n");

    webcams.serve(2, &RgbaImage::new(64, 48)).offer("YUYV", (1920, 1080), 2, &[]);
    let cameras: Value = serde_json::from_slice(&listing(&["cameras", "--json"])).unwrap();
    assert_eq!(cameras[0]["modes"][0], json!({"width": 64, "height": 48, "format": "MJPEG", "fps": 15}));
    assert_eq!(
        String::from_utf8(listing(&["cameras"])).unwrap(),
        "camera:2  Emulated Webcam (serial EMULATED2)\n  64 x 48 MJPEG at 15 fps (preferred)\n  1920 x 1080 YUYV at 2 fps\n"
    );
}

#[test]
fn a_frozen_picture_is_warned_of_and_a_program_that_is_killed_leaves_the_mode_as_it_was() {
    let (program, webcams) = (Program::new(), Webcams::build());
    let webcam = webcams.serve_like_a_c920(0, &vision::Frame::read(PICTURE.as_ref()).unwrap().rgba());
    webcam.set("mode", "YUYV 1440 810 2/15");
    std::fs::write(program.path("table.toml"), calibration::Table::standard(Default::default()).to_toml()).unwrap();
    let mut track = program.command(&["track", "camera:0@1680x945,5", "--table", "table.toml", "--json"]);
    let mut track = webcams.attach(&mut track).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(track.stdout.as_mut().unwrap()).lines().take(100);
    let mut lines = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let warned = lines.find(|line| line["warnings"].to_string().contains("frozen")).unwrap();
    assert!(warned["time_s"].as_f64().unwrap() > 4.0 && !warned["markers"].as_array().unwrap().is_empty());
    assert_eq!(webcam.get("mode"), "MJPG 1680 945 1/5");

    track.kill().unwrap();
    track.wait().unwrap();
    let killed = Instant::now();
    while webcam.get("mode") != "YUYV 1440 810 2/15" {
        assert!(killed.elapsed() < Duration::from_secs(60), "it is left in {}", webcam.get("mode"));
        thread::sleep(Duration::from_millis(20));
    }
}
