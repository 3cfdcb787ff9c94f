//! `--verbose`, `track --debug`, and the naming of another family of tags.

use std::fs;

use brikscope_tests::room::{self, NEAR_SIDE};
use calibration::{Family, MarkerRange, Table};
use scenes::Scene;
use tabletop::TagId;
use vision::Frame;

use crate::program::Program;
use crate::staging::entries;

const TRACK: [&str; 4] = ["track", "room.png", "--table", "table.toml"];
const DEBUG: [&str; 2] = ["--debug", "debug"];

fn in_a_room() -> Program {
    let (program, scene) = (Program::new(), room::scene(NEAR_SIDE));
    room::picture(&scene).save(program.path("room.png")).unwrap();
    fs::write(program.path("table.toml"), scene.table.to_toml()).unwrap();
    program
}

fn errors(program: &Program, arguments: &[&str]) -> String {
    String::from_utf8(program.command(arguments).output().unwrap().stderr).unwrap()
}

/// The share of a picture that is not grey, as marks are, and the share that is the grey of the room.
fn marks_and_room(program: &Program, name: &str) -> (f64, f64) {
    let picture = Frame::read(&program.path(name)).unwrap().rgba();
    let room = Frame::from_rgba(room::without_table(), std::time::Duration::ZERO).luma()[0];
    let share = |is: &dyn Fn([u8; 4]) -> bool| {
        picture.pixels().filter(|pixel| is(pixel.0)).count() as f64 / picture.pixels().len() as f64
    };
    (share(&|[red, green, ..]| red.abs_diff(green) > 10), share(&|pixel| pixel == [room, room, room, 255]))
}

#[test]
fn verbose_times_each_stage_on_standard_error() {
    let program = in_a_room();
    assert!(!errors(&program, &TRACK).contains("mean ms"));
    let verbose = [&TRACK[..], &["--verbose"]].concat();
    let times = errors(&program, &verbose);
    for stage in ["read frame", "detect tags", "judge clarity"] {
        let line = times.lines().find_map(|line| line.trim().strip_prefix(stage));
        let figures = line.unwrap_or_else(|| panic!("{times}")).split_whitespace().map(str::parse::<f64>);
        assert_eq!(figures.flatten().count(), 4, "{times}");
    }
    assert_eq!(program.json(&verbose)[0]["markers"].as_array().unwrap().len(), 2);
}

#[test]
fn debug_draws_each_stage_without_the_room_and_spares_a_changed_file() {
    let (program, arguments) = (in_a_room(), [&TRACK[..], &DEBUG].concat());
    program.text(&arguments);
    for stage in ["1-light", "2-edges", "3-squares", "4-places"] {
        let (marks, room) = marks_and_room(&program, &format!("debug/frame-00000/camera-1-{stage}.png"));
        assert!(marks > 1e-4 && room < room::HEADROOM_SHARE, "{stage}: {marks} and {room}");
    }
    let list = program.path("debug/frame-00000/camera-1-squares.txt");
    assert!(fs::read_to_string(&list).unwrap().contains("taken: 11"));

    fs::write(&list, "my notes").unwrap();
    program.text(&[&arguments[..], &["--whole-picture"]].concat());
    assert_eq!(fs::read_to_string(&list).unwrap(), "my notes");
    assert!(marks_and_room(&program, "debug/frame-00000/camera-1-3-squares.png").1 > 0.4);
    assert!(program.refusal(&[&TRACK[..], &["--debug", "table.toml"]].concat()).contains("is a file"));
}

#[test]
fn debug_withholds_pictures_with_no_table_and_stops_at_a_dozen() {
    let program = in_a_room();
    fs::create_dir(program.path("away")).unwrap();
    let away = image::RgbaImage::from_pixel(160, 120, room::COLOUR);
    (0..14).for_each(|number| away.save(program.path(&format!("away/{number}.png"))).unwrap());
    program.refusal(&[&["track", "away", "--table", "table.toml"][..], &DEBUG].concat());
    assert_eq!(entries(&program.path("debug")).len(), 12);
    assert_eq!(room::share_in(&program.path("debug/frame-00000/camera-1-3-squares.png")), 0.0);
}

#[test]
fn tags_of_another_family_are_named() {
    let (program, scene) = (in_a_room(), room::scene(NEAR_SIDE));
    for family in [Family::Aruco { cells: 4, count: 50 }, Family::Aruco { cells: 6, count: 50 }, Family::Tag25h9] {
        let markers = vec![MarkerRange { last: TagId(20), ..scene.table.markers()[1] }];
        let table = Table::new(family, scene.table.size(), scene.anchors.clone(), markers).unwrap();
        program.save("other.bmp", &Scene { table, ..scene.clone() }.render());
        let refusal = program.refusal(&["track", "other.bmp", "--table", "table.toml"]);
        assert!(refusal.contains(&format!("family = \"{family}\"")), "{refusal}");
        assert!(errors(&program, &["detect", "other.bmp"]).contains(&format!("--family {family}")));
    }
    room::without_table().save(program.path("bare.png")).unwrap();
    assert_eq!(errors(&program, &["detect", "bare.png"]), "");
}
