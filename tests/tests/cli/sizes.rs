//! Battles on tables and with tags whose sizes nobody stated.

use calibration::{Camera, PictureSize, Table};
use scenes::{Piece, Scene};
use tabletop::{Degrees, Inches, Millimetres, Point, Pose, TableSize, TagId};

use crate::program::Program;
use crate::staging::number;

const PLAY: [&str; 6] = ["play", "battle", "--source", "table.png", "--orders", "duel.orders"];

/// Ann and Bob 19 in apart on a 44 x 33 in table, with tags of this size, and orders that begin with `first`.
fn duel(tag_mm: f64, first: &str) -> Program {
    let size = TableSize { width: Inches(44.0), depth: Inches(33.0) };
    let camera = Camera::framing(size, PictureSize::new(1600, 1200), Degrees(20.0));
    let mut scene = Scene::new(Table::standard(size), camera);
    for (id, x) in [(10, 12.0), (11, 31.0)] {
        let pose = Pose { at: Point::new(x, 15.0, 0.26), heading: Degrees(90.0) };
        scene.pieces.push(Piece { id: TagId(id), pose, size: Millimetres(tag_mm) });
    }
    let program = Program::new();
    program.save("table.png", &scene.render());
    let orders = "side Red\nside Blue\nspawn Ann with gyro-rifle\nspawn Bob for Blue\nbind Ann to tag 10\n\
                  bind Bob to tag 11\nstart anyway\nAnn shoots Bob";
    std::fs::write(program.path("duel.orders"), format!("{first}\n{orders}")).unwrap();
    program
}

/// The shot's range and its error.
fn range(program: &Program) -> (f64, f64) {
    let events = program.json(&PLAY);
    let distance = &events.iter().find(|event| event["event"] == "attack").unwrap()["distance"];
    (number(&distance["value"]), number(&distance["error"]))
}

#[test]
fn the_picture_gives_the_sizes_that_nobody_stated_and_the_battle_keeps_them() {
    for tag_mm in [25.6, 32.0, 19.2] {
        let program = duel(tag_mm, "");
        let (range, error) = range(&program);
        assert!((range - 19.0).abs() < 0.1 && error < 0.5, "{tag_mm} mm: {range} give or take {error}");
        let battle = battle::Battle::read(&program.path("battle")).unwrap();
        let (rig, size) = (battle.rig().unwrap(), battle.game().settings().table);
        assert_eq!((size.width, size.depth), (Inches(44.0), Inches(33.0)));
        assert_eq!(rig.table.tag_size(TagId(10)), Some(Millimetres(tag_mm)));
        assert!(!rig.assumed.table_size && !rig.assumed.tag_sizes.contains(&TagId(10)));
    }
}

#[test]
fn a_stated_table_stands_but_the_error_covers_what_the_anchors_say() {
    let (range, error) = range(&duel(25.6, "table 48 x 36"));
    assert!(range > 20.5 && range - error < 19.0, "{range} give or take {error}");
}

#[test]
fn figures_that_all_float_stop_the_run_unless_terrain_explains_it() {
    let refusal = duel(28.5, "").refusal(&PLAY);
    assert!(refusal.contains("taken to be 25.6 mm") && refusal.contains("table file"), "{refusal}");
    duel(28.5, "terrain hill from 0,0 to 44,33 height 4").text(&PLAY);
}
