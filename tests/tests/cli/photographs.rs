//! `photo FILE`, and photographs as a source: each counts once, from whatever spot it was taken.

use std::fs;

use battle::{Battle, Origin};
use calibration::{Camera, PictureSize, Table};
use rules::Event;
use scenes::{Diorama, Figurine, Rod, Scene};
use tabletop::{Degrees, Inches, Point, Pose, TableSize, TagId};

use crate::program::Program;

const TABLE: TableSize = TableSize { width: Inches(36.0), depth: Inches(24.0) };
const SIDES: &str = "rules freeplay\ntable 36 x 24\nside Red\nside Blue\n";

/// The table, in a photograph from `eye`.
fn scene(eye: [f64; 3]) -> Scene {
    let from = Point::new(eye[0], eye[1], eye[2]);
    let focal = 36.0 * from.distance(TABLE.centre()).0;
    Scene::new(Table::standard(TABLE), Camera::looking_at(from, TABLE.centre(), focal, PictureSize::new(1920, 1440)))
}

/// Eight tagged pieces, of which the first has gone so many inches forward.
fn tagged(eye: [f64; 3], forward: f64) -> Scene {
    let mut scene = scene(eye);
    for index in 0..8 {
        let (x, y) = (8.0 + 6.0 * f64::from(index % 4), 7.0 + 10.0 * f64::from(index / 4));
        let at = Point::new(x, if index == 0 { y + forward } else { y }, 0.26);
        scene.place(TagId(10 + index), Pose { at, heading: Degrees(90.0) });
    }
    scene
}

fn muster() -> String {
    let line = |index: u16| {
        format!("spawn P{index} for {}\nbind P{index} to tag {}\n", ["Red", "Blue"][usize::from(index / 4)], 10 + index)
    };
    SIDES.to_owned() + &(0..8).map(line).collect::<String>()
}

/// Runs orders, and gives what the run says on standard error.
#[track_caller]
fn run(program: &Program, orders: &str, more: &[&str]) -> String {
    fs::write(program.path("a.orders"), orders).unwrap();
    let output = program.command(&[&["play", "fight", "--orders", "a.orders"], more].concat()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

/// Each move that a picture has shown: who, and where to, to the nearest inch.
fn moves(program: &Program) -> Vec<(String, [f64; 2])> {
    let battle = Battle::read(&program.path("fight")).unwrap();
    let seen = battle.history().filter(|line| line.origin == Origin::Camera).flat_map(|line| &line.events);
    let moved = |event: &Event| match event {
        Event::Moved { piece, to, .. } => {
            Some((battle.game().name(*piece).to_owned(), [to.pose.at.x.0.round(), to.pose.at.y.0.round()]))
        }
        _ => None,
    };
    seen.filter_map(moved).collect()
}

fn save(program: &Program, name: &str, frame: &vision::Frame) {
    frame.rgba().save(program.path(name)).unwrap();
}

#[test]
fn photographs_from_three_sides_fed_twice_across_reopenings_log_each_move_once() {
    let program = Program::new();
    for (name, eye, forward) in
        [("1.png", [18.0, -14.0, 34.0], 0.0), ("2.png", [50.0, 10.0, 38.0], 3.0), ("3.png", [14.0, 40.0, 36.0], 6.0)]
    {
        save(&program, name, &tagged(eye, forward).render());
    }
    run(&program, &format!("{}photo 1.png\nstart anyway\nphoto 2.png", muster()), &[]);
    let once = moves(&program);
    assert!(matches!(&once[..], [(name, [8.0, _])] if name == "P0"), "{once:?}");

    fs::copy(program.path("1.png"), program.path("renamed.png")).unwrap();
    assert!(run(&program, "photo renamed.png\nphoto 2.png", &[]).contains("has had renamed.png already"));
    assert_eq!(moves(&program), once);
    for _ in 0..2 {
        run(&program, "photo 1.png\nphoto 2.png\nphoto 3.png\nphoto 3.png", &[]);
    }
    run(&program, "wait 1", &["--source", "1.png"]);
    let twice = moves(&program);
    assert!(twice.len() == 2 && twice[1].1[1] == once[0].1[1] + 3.0, "{twice:?}");
    assert_eq!(fs::read_dir(program.path("fight/stills")).unwrap().count(), 3);
}

#[test]
fn a_folder_that_is_played_again_with_one_more_photograph_logs_only_that() {
    let program = Program::new();
    fs::create_dir(program.path("turns")).unwrap();
    let add = |turn: u8| {
        save(&program, &format!("turns/{turn}.png"), &tagged([18.0, -14.0, 34.0], 2.0 * f64::from(turn)).render())
    };
    (0..2).for_each(add);
    run(&program, &format!("{}start anyway\nwait to the end", muster()), &["--source", "turns"]);
    add(2);
    (0..2).for_each(|_| _ = run(&program, "wait to the end", &["--source", "turns"]));
    assert_eq!(moves(&program).len(), 2, "{:?}", moves(&program));
}

#[test]
fn with_no_anchors_the_pieces_place_a_photograph_and_with_neither_it_is_a_close_up() {
    let program = Program::new();
    save(&program, "1.png", &tagged([18.0, -14.0, 34.0], 0.0).render());
    let mut bare = tagged([30.0, -12.0, 36.0], 4.0);
    bare.anchors.clear();
    save(&program, "2.png", &bare.render());
    let mut nothing = scene([50.0, 10.0, 20.0]);
    nothing.anchors.clear();
    save(&program, "3.png", &Diorama::new(nothing, vec![Figurine::new(18.0, 12.0, Figurine::RED)]).render());
    let said =
        run(&program, &format!("{}photo 1.png\nstart anyway\nphoto 2.png\nphoto 3.png\nphoto 3.png", muster()), &[]);
    assert!(said.contains("3.png is kept as a close-up") && !said.contains("2.png is kept"), "{said}");
    assert!(matches!(&moves(&program)[..], [(name, [8.0, _])] if name == "P0"), "{:?}", moves(&program));
    assert_eq!(Battle::read(&program.path("fight")).unwrap().close_ups().len(), 1);
    fs::write(program.path("a.orders"), "photo missing.jpg").unwrap();
    assert!(program.refusal(&["play", "fight", "--orders", "a.orders"]).contains("missing.jpg"));
}

/// The moves that are logged for plain figures, of which two move between a photograph from the near side and one from
/// `eye`. The battle is closed in between.
fn untagged_moves(eye: [f64; 3]) -> (Vec<(String, [f64; 2])>, String) {
    let program = Program::new();
    let place = |index: u8| (8.0 + 5.0 * f64::from(index % 5), 6.0 + 12.0 * f64::from(index / 5));
    let figure = |index: u8| {
        Figurine::new(place(index).0, place(index).1, [Figurine::RED, Figurine::BLUE][usize::from(index / 5)])
    };
    let mut diorama = Diorama::new(scene([18.0, -12.0, 36.0]), (0..10).map(figure).collect());
    let wall = |z: f64| Rod {
        ends: [Point::new(20.0, 12.0, z), Point::new(26.0, 12.0, z)],
        radius: Inches(0.4),
        colour: [150; 3],
    };
    diorama.rods = [0.4, 1.0, 1.6].map(wall).to_vec();
    save(&program, "1.png", &diorama.render());
    diorama.scene = scene(eye);
    diorama.figurines[0].feet = Point::new(9.0, 10.0, 0.0);
    diorama.figurines[7].feet = Point::new(16.0, 15.0, 0.0);
    save(&program, "2.png", &diorama.render());

    let line = |index: u8| {
        format!(
            "spawn P{index} for {} at {},{}\n",
            ["Red", "Blue"][usize::from(index / 5)],
            place(index).0,
            place(index).1
        )
    };
    run(&program, &format!("{SIDES}{}photo 1.png\nstart anyway", (0..10).map(line).collect::<String>()), &[]);
    let said = run(&program, "photo 2.png", &[]);
    (moves(&program), said)
}

#[test]
fn untagged_figures_are_followed_from_one_hand_held_photograph_to_the_next() {
    let expected = [("P0".to_owned(), [9.0, 10.0]), ("P7".to_owned(), [16.0, 15.0])];
    let all = [
        [18.0, -12.0, 36.0],
        [21.0, -10.0, 34.0],
        [28.0, -12.0, 38.0],
        [42.0, -2.0, 36.0],
        [50.0, 12.0, 36.0],
        [18.0, 36.0, 36.0],
    ]
    .map(untagged_moves);
    assert!(all.iter().all(|(moves, _)| *moves == expected), "{all:#?}");
}

#[test]
fn look_alikes_that_were_ordered_to_cross_over_are_not_taken_for_each_other() {
    let program = Program::new();
    let figures = [(10.0, 3.0, Figurine::RED), (14.0, 3.0, Figurine::RED), (26.0, 18.0, Figurine::BLUE)];
    let figures = figures.map(|(x, y, colour)| Figurine::new(x, y, colour));
    let mut diorama = Diorama::new(scene([18.0, -12.0, 36.0]), figures.to_vec());
    save(&program, "0.png", &diorama.render());
    for (name, places) in [("1.png", [(10.0, 6.0), (14.0, 6.0)]), ("2.png", [(14.3, 9.2), (10.2, 8.8)])] {
        diorama.figurines.iter_mut().zip(places).for_each(|(figure, (x, y))| figure.feet = Point::new(x, y, 0.0));
        save(&program, name, &diorama.render());
    }
    let muster = "spawn Ann for Red at 10,3\nspawn Amy for Red at 14,3\nspawn Bob for Blue at 26,18\nphoto 0.png";
    let orders = "start anyway\nphoto 1.png\nAnn moves to 14,9 anyway\nAmy moves to 10,9 anyway";
    run(&program, &format!("{SIDES}{muster}\n{orders}"), &[]);
    run(&program, "photo 2.png", &[]);
    assert_eq!(moves(&program), [("Ann".to_owned(), [10.0, 6.0]), ("Amy".to_owned(), [14.0, 6.0])]);
    let battle = Battle::read(&program.path("fight")).unwrap();
    let ann = battle.game().pieces().next().and_then(|ann| ann.placement).unwrap();
    assert!(ann.error > Inches::ZERO && (ann.pose.at.x.0 - 14.3).abs() < 0.5, "she is not seen there: {ann:?}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs libheif's heif-enc on the PATH")]
fn a_heic_photograph_is_read() {
    let program = Program::new();
    save(&program, "1.png", &tagged([18.0, -14.0, 34.0], 0.0).render());
    let mut encoder = std::process::Command::new("heif-enc");
    assert!(
        encoder
            .args(["-q", "80", "1.png", "-o", "IMG_1.HEIC"])
            .current_dir(program.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    run(&program, &format!("{}photo IMG_1.HEIC", muster()), &[]);
    assert!(Battle::read(&program.path("fight")).unwrap().game().pieces().all(|piece| piece.placement.is_some()));
}

/// The tags that can be read in a picture file.
fn tags_in(program: &Program, file: &str) -> usize {
    let frame = vision::Source::open_at(&program.path(file), std::time::Duration::ZERO).unwrap().next_frame().unwrap();
    vision::detect(&frame.unwrap(), Table::standard(TABLE).family()).len()
}

#[test]
fn a_turns_pictures_are_straight_and_lose_every_tag_bound_or_not() {
    let program = Program::new();
    let mut scene = tagged([29.0, -14.0, 34.0], 0.0);
    scene.camera = scene.camera.nudged([0.0, 0.0, 0.06], [0.0; 3]);
    scene.place(TagId(77), Pose { at: Point::new(30.0, 12.0, 0.26), heading: Degrees(20.0) });
    save(&program, "1.png", &scene.render());
    run(&program, &format!("{}photo 1.png\nstart anyway\nkill P7", muster()), &[]);
    let export = |more: &[&str]| {
        program.text(
            &[
                &[
                    "export", "fight", "--report", "out", "--turn", "0", "--clip", "a.mp4", "--from", "5", "--to",
                    "0:05.5",
                ],
                more,
            ]
            .concat(),
        )
    };

    export(&[]);
    let picture = vision::Frame::read(&program.path("out/pictures/001-table.jpg")).unwrap();
    let tags = vision::detect(&picture, scene.table.family());
    let middle = |anchor: &calibration::Anchor| tags.iter().find(|tag| tag.id == anchor.id).unwrap().centre();
    let (anchors, mut both) = (scene.table.anchors(), None);
    for (left, right) in anchors.iter().flat_map(|left| anchors.iter().map(move |right| (left, right))) {
        if left.pose.at.y == right.pose.at.y && left.pose.at.x + right.pose.at.x == TABLE.width {
            let (left, right) = (middle(left), middle(right));
            let off_centre = left.x + right.x - *both.get_or_insert(left.x + right.x);
            assert!((left.y - right.y).abs() < 3.0 && off_centre.abs() < 6.0, "{left:?} {right:?}");
        }
    }
    assert!(tags.len() == anchors.len() + 9 && tags_in(&program, "a.mp4") > 3);

    fs::write(program.path("links.txt"), "\u{feff}https://h.example/a.jpg\r\nhttps://h.example/b.png\r\n").unwrap();
    export(&["--cover-tags", "--addresses", "links.txt", "--post", "reddit"]);
    let covered = vision::Frame::read(&program.path("out/pictures/001-table.jpg")).unwrap();
    assert!(vision::detect(&covered, scene.table.family()).is_empty() && tags_in(&program, "a.mp4") == 0);
    let paper =
        |frame: &vision::Frame| frame.rgba().pixels().filter(|pixel| pixel.0[..3].iter().all(|&it| it > 200)).count();
    assert!(paper(&covered) * 50 < paper(&picture), "{} of {}", paper(&covered), paper(&picture));
    let read = |name: &str| fs::read_to_string(program.path(name)).unwrap();
    assert!(read("out/report.bbcode.txt").contains("[img]https://h.example/a.jpg[/img]"));
    assert!(read("out/report.reddit.txt").contains("](https://h.example/b.png)"));
}

#[test]
fn a_figure_is_not_painted_out_where_an_anchor_was_never_laid() {
    let program = Program::new();
    let mut scene = scene([18.0, -12.0, 36.0]);
    let bare = scene.anchors.pop().unwrap().pose.at;
    save(&program, "1.png", &Diorama::new(scene, vec![Figurine::new(bare.x.0, bare.y.0, [235; 3])]).render());
    run(&program, &format!("{SIDES}photo 1.png"), &[]);
    program.text(&["export", "fight", "--report", "out", "--turn", "0", "--cover-tags"]);
    let picture = vision::Frame::read(&program.path("out/pictures/001-table.jpg")).unwrap().rgba();
    assert!(picture.pixels().filter(|pixel| pixel.0[..3].iter().all(|&it| it > 170)).count() > 100);
}
