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
