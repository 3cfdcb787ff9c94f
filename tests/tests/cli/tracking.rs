//! `brikscope track` on rendered scenes: its output, its refusals, and how it stands up to hard conditions.

use std::fs::File;
use std::time::Duration;

use calibration::{Camera, Lens, PictureSize, Pixel};
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder};
use scenes::{Cover, Marker, Optics, Scene, Score, Tone};
use serde_json::{Value, json};
use tabletop::{Degrees, Inches, Outline, Point};
use vision::Frame;

use crate::program::Program;

const WITH_LENS: [&str; 5] = ["frame.bmp", "--table", "table.toml", "--lens", "lens.yml"];

fn score(scene: &Scene, arguments: &[&str]) -> Score {
    let program = Program::new();
    program.stage(scene);
    let score = Score::of(&scene.truth(), &program.track(arguments));
    assert!(score.false_ids.is_empty(), "{score:#?}");
    score
}

fn over(at: Point, radius: f64) -> Cover {
    let corner = |way| at.stepped(Degrees(way), Inches(radius)).at_height(at.z + Inches(0.01));
    Cover { outline: Outline::rectangle(corner(45.0), corner(225.0)), brightness: 0.4 }
}

#[test]
fn a_picture_gives_one_line_with_every_piece_and_no_anchor() {
    let (program, scene) = (Program::new(), Scene::skirmish(1, 20));
    program.stage(&scene);
    let untimed = |threads| {
        let mut lines = program.json(&[&["track", "--threads", threads], &WITH_LENS[..]].concat());
        assert!(lines.len() == 1 && lines[0]["ms"].take().is_f64());
        lines.remove(0)
    };
    let line = untimed("1");
    assert_eq!(line, untimed("2"));
    assert_eq!([&line["frame"], &line["time_s"], &line["warnings"]], [&json!(0), &json!(0.0), &json!([])]);
    assert!(line["markers"][0].as_object().unwrap().keys().eq(["error", "heading", "id", "seen", "x", "y", "z"]));
    let score = Score::of(&scene.truth(), &[serde_json::from_value(line["markers"].clone()).unwrap()]);
    assert!(score.all.hits == 20 && score.false_ids.is_empty(), "{score:#?}");
    assert!(score.range.percentile(95) < 0.2 && score.heading.percentile(95) < 2.0, "{score:#?}");
    assert!(
        program.text(&[&["track"], &WITH_LENS[..]].concat()).starts_with("frame 0 at 0.00 s: 20 of 20 markers in view")
    );
}

#[test]
fn a_changing_table_reads_the_same_on_any_number_of_threads() {
    let (program, mut scene) = (Program::new(), Scene::skirmish(9, 12));
    program.stage(&scene);
    for frame in 0..3 {
        program.save(&format!("clip/{frame}.bmp"), &scene.render());
        scene.pieces[frame].pose.at.x += Inches(1.0);
        scene.camera = scene.camera.nudged([0.01 * frame as f64, 0.0, 0.0], [0.0; 3]);
    }
    let [one, four] = ["1", "4"].map(|threads| program.track(&["clip", "--table", "table.toml", "--threads", threads]));
    assert!(one == four && one[0] != one[2]);
}

#[test]
fn ranges_hold_through_other_optics_and_anchors_laid_by_hand() {
    let soft = Optics { blur: 1.1, ..Optics::default() };
    let punchy = Optics { tone: Tone::HARD, noise: 4.0, ..Optics::default() };
    for (seed, optics, slip) in [(2, soft, 0.0), (3, punchy, 0.0), (4, Optics::default(), 0.3)] {
        let mut scene = Scene { optics, ..Scene::skirmish(seed, 30) };
        scene.misplace_anchors(seed, Inches(slip), Degrees(10.0 * slip));
        let score = score(&scene, &WITH_LENS);
        assert!(score.all.ratio() >= 0.97 && score.range.percentile(95) <= 0.3, "{seed}: {score:#?}");
        assert!(score.covered.ratio() >= 0.9, "{seed}: {score:#?}");
    }
}

#[test]
fn a_barrel_lens_is_worked_out_from_the_anchors() {
    let mut scene = Scene::skirmish(5, 30);
    let lens = scene.camera.lens();
    scene.camera =
        scene.camera.with_lens(Lens::new(lens.size(), lens.focal(), lens.centre(), &[-0.25, 0.08, 0.0, 0.0]).unwrap());
    let score = score(&scene, &WITH_LENS[..3]);
    assert!(score.all.ratio() >= 0.97 && score.range.percentile(95) <= 0.3, "{score:#?}");
}

#[test]
fn a_lens_file_is_turned_with_a_photograph_as_its_exif_says() {
    let (program, mut scene) = (Program::new(), Scene::skirmish(10, 20));
    let (lens, size) = (scene.camera.lens(), scene.camera.size());
    let off_centre = Lens::new(Some(size), lens.focal(), Pixel::new(1000.0, 510.0), &[-0.15, 0.05, 0.0, 0.0]).unwrap();
    scene.camera = scene.camera.with_lens(off_centre);
    program.stage(&scene);
    let (frame, plain) = (scene.render(), program.track(&WITH_LENS).remove(0));
    for orientation in [3, 6, 8] {
        let mut encoder = JpegEncoder::new_with_quality(File::create(program.path("phone.jpg")).unwrap(), 100);
        let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[orientation, 0, 0, 0, 0, 0, 0, 0][..]];
        encoder.set_exif_metadata(exif.concat()).unwrap();
        encoder.write_image(frame.luma(), size.width, size.height, ExtendedColorType::L8).unwrap();
        assert_eq!(Frame::read(&program.path("phone.jpg")).unwrap().size() == size, orientation == 3);
        let mut line = program.json(&[&["track", "phone.jpg"], &WITH_LENS[1..]].concat()).remove(0);
        let turned: Vec<Marker> = serde_json::from_value(line["markers"].take()).unwrap();
        assert!(turned.len() == plain.len() && line["warnings"] == json!([]), "{orientation}: {line}");
        for (turned, plain) in turned.iter().zip(&plain) {
            assert!(turned.at().distance(plain.at()) < Inches(0.05), "{orientation}: {turned:?} {plain:?}");
        }
    }
}

#[test]
fn a_hidden_piece_is_remembered_and_a_lifted_one_is_gone() {
    let (program, mut scene) = (Program::new(), Scene::skirmish(6, 6));
    program.stage(&scene);
    program.save("clip/0.bmp", &scene.render());
    let (lifted, hidden) = (scene.pieces.remove(0), scene.pieces[0]);
    scene.covers.push(over(hidden.pose.at, 1.6));
    let later = scene.render();
    (1..6).for_each(|frame| program.save(&format!("clip/{frame}.bmp"), &later));
    let lines = program.json(&["track", "clip", "--table", "table.toml"]);
    assert!(lines.iter().map(|line| &line["frame"]).eq(0..6));
    let state = |id: u16| {
        let marker = lines[5]["markers"].as_array().unwrap().iter().find(|marker| marker["id"] == id).unwrap();
        (marker["seen"].clone(), marker["gone"].clone())
    };
    assert_eq!(state(scene.pieces[1].id.0), (json!(true), Value::Null));
    assert_eq!(state(hidden.id.0), (json!(false), Value::Null));
    assert_eq!(state(lifted.id.0), (json!(false), json!(true)));
}

#[test]
fn a_second_camera_fills_in_what_the_first_cannot_see() {
    let (program, mut scene) = (Program::new(), Scene::skirmish(7, 12));
    let truth = scene.truth();
    scene.covers.push(over(scene.pieces[0].pose.at, 1.2));
    program.stage(&scene);
    scene.covers = vec![over(scene.pieces[1].pose.at, 1.2)];
    scene.camera =
        Camera::looking_at(Point::new(24.0, 48.0, 50.0), scene.table.size().centre(), 1400.0, scene.camera.size());
    program.save("far.bmp", &scene.render());
    std::fs::write(program.path("far.yml"), scene.camera.lens().to_yaml()).unwrap();
    let track =
        program.track(&["frame.bmp", "far.bmp", "--table", "table.toml", "--lens", "lens.yml", "--lens", "far.yml"]);
    let score = Score::of(&truth, &track);
    assert!(track.len() == 1 && score.all.hits == 12 && score.range.percentile(95) < 0.2, "{score:#?}");
}

#[test]
fn a_table_that_is_never_found_is_refused_with_the_reason() {
    let (program, scene) = (Program::new(), Scene::skirmish(8, 3));
    program.stage(&scene);
    let refusal = |source: &str| program.refusal(&["track", source, "--table", "table.toml"]);
    program.save("mirrored.bmp", &scene.render().mirrored());
    assert!(refusal("mirrored.bmp").contains("mirrored"));
    let blank = Frame::from_luma(PictureSize::new(640, 480), vec![120; 640 * 480], Duration::ZERO);
    ["blank/1.bmp", "blank/2.bmp"].iter().for_each(|name| program.save(name, &blank));
    assert!(
        refusal("blank/1.bmp").contains("no anchor is in view") && refusal("blank").contains("no anchor is in view")
    );
    assert!(refusal("missing.mp4").contains("missing.mp4"));
    let wrong_lens = program.refusal(&["track", "blank", "--table", "table.toml", "--lens", "lens.yml"]);
    assert!(wrong_lens.contains("1920x1080") && wrong_lens.contains("640x480"), "{wrong_lens}");
    assert!(program.refusal(&[&["track", "--lens", "lens.yml"], &WITH_LENS[..]].concat()).contains("more lens files"));
    assert!(program.refusal(&["track", "frame.bmp", "--table", "lens.yml"]).contains("lens.yml, line 1"));
}
