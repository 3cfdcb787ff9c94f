//! `brikscope detect`.

use std::time::Duration;

use calibration::{Camera, Family, PictureSize, Pixel, Table, tag_corners};
use scenes::{Piece, Scene, Tone, photos};
use serde_json::{Value, json};
use tabletop::{Degrees, Millimetres, Point, Pose, TableSize, TagId};
use vision::Frame;

use crate::program::Program;
use crate::staging::{entries, file, json_file, number};

/// Four tags of `family` at four quarter turns and a bit, seen at a slant.
fn four_tags(family: Family) -> Scene {
    let standard = Table::standard(TableSize::default());
    let table = Table::new(family, standard.size(), standard.anchors().to_vec(), Vec::new()).unwrap();
    let camera = Camera::looking_at(Point::new(1.0, -6.0, 10.0), Point::default(), 500.0, PictureSize::new(320, 240));
    let piece = |(id, x, y, heading)| Piece {
        id: TagId(id),
        pose: Pose { at: Point::new(x, y, 0.0), heading: Degrees(heading) },
        size: Millimetres(32.0),
    };
    let places =
        [(0, -1.2, -1.2, 97.0), (1, 1.2, -1.2, 190.0), (17, 1.2, 1.2, 300.0), (family.count() - 2, -1.2, 1.2, 20.0)];
    Scene { anchors: Vec::new(), pieces: places.map(piece).to_vec(), ..Scene::new(table, camera) }
}

/// The furthest that a found tag's corner is from `expected`, in pixels.
fn miss(found: &Value, expected: &Value) -> f64 {
    let [found, expected] =
        [found, expected].map(|tag| serde_json::from_value::<[[f64; 2]; 4]>(tag["corners"].clone()).unwrap());
    found.into_iter().zip(expected).map(|(a, b)| Pixel::from(a).distance(b.into())).fold(0.0, f64::max)
}

/// The worst corner of a scene's tags, all of which must be found.
fn worst_corner(scene: &Scene) -> f64 {
    let (program, family) = (Program::new(), scene.table.family().to_string());
    program.save("tags.png", &scene.render());
    let found = program.json(&["detect", "tags.png", "--family", &family]).remove(0);
    assert_eq!([&found["width"], &found["height"]], [scene.camera.size().width, scene.camera.size().height]);
    let tags = found["tags"].as_array().unwrap();
    assert!(tags.iter().map(|tag| &tag["id"]).eq(scene.pieces.iter().map(|piece| piece.id.0)), "{family}: {found}");
    let corners = |piece: &Piece| {
        tag_corners(piece.pose, piece.size).map(|at| <[f64; 2]>::from(scene.camera.project(at).unwrap()))
    };
    tags.iter()
        .zip(&scene.pieces)
        .map(|(tag, piece)| miss(tag, &json!({"corners": corners(piece)})))
        .fold(0.0, f64::max)
}

#[test]
fn every_family_is_read_upright_at_four_rotations() {
    for family in Family::all() {
        let worst = worst_corner(&four_tags(family));
        assert!(worst < 0.3, "{family}: {worst}");
    }
}

#[test]
fn blur_and_a_hard_tone_curve_do_not_shrink_a_tag() {
    let mut scene = four_tags(Family::default());
    (scene.optics.blur, scene.optics.tone) = (1.3, Tone::HARD);
    assert!(worst_corner(&scene) < 0.3);
}

#[test]
fn a_huge_sharp_tag_is_measured_to_a_fraction_of_a_pixel() {
    let mut scene = four_tags(Family::default());
    scene.pieces.truncate(1);
    scene.optics.blur = 0.0;
    let at = scene.pieces[0].pose.at;
    scene.camera =
        Camera::looking_at(Point { z: tabletop::Inches(2.0), ..at }, at, 1000.0, PictureSize::new(1000, 1000));
    assert!(worst_corner(&scene) < 0.3);
}

#[test]
fn a_mirrored_picture_is_named() {
    let program = Program::new();
    program.save("mirrored.png", &four_tags(Family::default()).render().mirrored());
    let output = program.command(&["detect", "mirrored.png"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).starts_with("0 tag36h11 tags in 320x240"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("mirrored"));
}

#[test]
fn pictures_of_any_shape_are_searched_and_bad_input_is_refused() {
    let program = Program::new();
    for (width, height) in [(1, 1), (3, 900), (900, 11), (13, 13)] {
        let (size, stripes) = (PictureSize::new(width, height), (0..width * height).map(|i| (i * 97) as u8));
        program.save("odd.png", &Frame::from_luma(size, stripes.collect(), Duration::ZERO));
        assert_eq!(program.json(&["detect", "odd.png", "--threads", "1"])[0]["tags"], json!([]));
    }
    assert!(program.refusal(&["detect", "missing.png"]).contains("missing.png"));
    assert!(program.refusal(&["detect", "odd.png", "--family", "aruco-6x6-200"]).contains("did you mean"));
}

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn nearly_every_tag_in_the_photographs_is_found_and_no_other() {
    let folder = photos("detect").unwrap();
    let (program, mut found_36h11) = (Program::new(), 0);
    for case in entries(&folder) {
        let expected = json_file(&case, "expected.json");
        let (Some(picture), Some(family)) = (expected["picture"].as_str(), expected["family"].as_str()) else {
            continue;
        };
        let found = program.json(&["detect", &file(&case, picture), "--family", family]).remove(0);
        let [found, listed] = [&found, &expected].map(|list| list["tags"].as_array().unwrap());
        let same = |tag: &Value, listed: &Value| {
            tag["id"] == listed["id"] && miss(tag, listed) < 3.0_f64.max(0.1 * number(&listed["side_px"]))
        };
        let (hits, misses): (Vec<_>, Vec<_>) =
            listed.iter().partition(|listed| found.iter().any(|tag| same(tag, listed)));
        assert!(misses.iter().all(|tag| tag["required"] == false), "{case:?}: {misses:?}");
        assert!(expected["complete"] == false || found.len() == hits.len(), "{case:?}: {found:?}");
        found_36h11 += if family == "tag36h11" { hits.len() } else { 0 };
    }
    assert!(found_36h11 >= 160, "{found_36h11} of 168");
}

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn photographs_of_bricks_hold_no_tags_even_of_the_weakest_families() {
    let folder = photos("no-tags").unwrap();
    let pictures = vision::pictures_in(&folder).unwrap();
    assert!(!pictures.is_empty());
    for picture in pictures {
        let frame = Frame::read(&picture).unwrap();
        for family in ["tag36h11", "tag16h5", "aruco-original", "aruco-4x4-1000"] {
            assert_eq!(vision::detect(&frame, family.parse().unwrap()), [], "{picture:?} {family}");
        }
    }
}
