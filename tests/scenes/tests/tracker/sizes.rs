//! Tables and tags that are not of the size that was assumed or stated.

use brikscope_scenes::{Piece, Scene};
use calibration::{Assumed, Camera, PictureSize, Table};
use tabletop::{Inches, Millimetres, Outline, Point, TableSize, TagId};
use vision::{Expectations, Report, Tracker, Warning};

use crate::stage::{assert_placed, bare, glance, pose, sighting, squad};

const FIGURES: [u16; 2] = [10, 11];
const VEHICLES: [u16; 2] = [400, 401];

/// Two pieces 14 in apart, with tags of this size at this height.
fn pair(ids: [u16; 2], size: f64, height: f64) -> Scene {
    let mut scene = bare();
    for (id, x) in ids.into_iter().zip([8.0, 22.0]) {
        let mut pose = pose(x, 11.0, 90.0);
        pose.at.z = Inches(height);
        scene.pieces.push(Piece { id: TagId(id), pose, size: Millimetres(size) });
    }
    scene
}

/// The scene's pieces bound to their tags: figures on bases, and vehicles with a tag on the roof.
fn bound(scene: &Scene) -> Expectations {
    let mount = |piece: &Piece| (piece.id, Inches(if piece.id.0 < 400 { 0.26 } else { 1.6 }));
    Expectations { mounts: scene.pieces.iter().map(mount).collect(), ..Expectations::default() }
}

/// What a tracker that was told no size of tag makes of a scene.
fn unstated(scene: &Scene, known: Expectations) -> (Tracker, Report) {
    let mut tracker = Tracker::new(scene.table.clone(), vec![None]);
    tracker.assume(Assumed::tag_sizes_of(&scene.table));
    tracker.expect(known);
    let report = tracker.track(&[scene.render()]);
    (tracker, report)
}

fn range(report: &Report, ids: [u16; 2]) -> (f64, f64) {
    let [a, b] = ids.map(|id| sighting(report, TagId(id)));
    (a.pose.at.distance(b.pose.at).0, a.error.0.hypot(b.error.0))
}

#[test]
fn a_table_that_nobody_stated_is_measured_from_its_anchors_whichever_side_the_camera_is_on() {
    for (width, depth, camera_y) in [(44.0, 33.0, 0.0), (42.0, 30.0, 35.0), (47.24, 35.43, 5.0), (48.0, 36.0, 0.0)] {
        let size = TableSize { width: Inches(width), depth: Inches(depth) };
        let from = Point::new(width / 2.0, camera_y, 55.0);
        let mut scene = Scene::new(
            Table::standard(size),
            Camera::looking_at(from, size.centre(), 1400.0, PictureSize::new(1600, 1080)),
        );
        scene.place(TagId(10), pose(10.0, 12.0, 0.0));
        scene.place(TagId(11), pose(30.0, 12.0, 0.0));
        scene.anchors.remove(2);
        let mut tracker = Tracker::new(Table::standard(TableSize::default()), vec![None]);
        tracker.assume(Assumed { table_size: true, ..Assumed::default() });
        let report = tracker.track(&[scene.render()]);
        let found = tracker.table().size();
        assert!((found.width - size.width).abs().max((found.depth - size.depth).abs()) < Inches(0.15), "{found:?}");
        assert!((range(&report, FIGURES).0 - 20.0).abs() < 0.1, "{report:?}");
        assert!(report.warnings.is_empty() && tracker.assumed().is_nothing());
        scene.pieces.iter().for_each(|piece| assert_placed(&report, piece));
    }
}

#[test]
fn while_the_table_and_its_anchors_disagree_the_error_covers_both() {
    let scene = pair(FIGURES, 25.6, 0.26);
    let table = Table::standard(TableSize { width: Inches(32.5), depth: Inches(23.7) });
    let (measured, error) = range(&glance(&Scene { table, ..scene }), FIGURES);
    assert!(measured > 15.0 && measured - error < 14.0, "{measured} give or take {error}");
}

#[test]
fn tags_of_another_usual_size_are_measured_at_that_size() {
    let cases = [(FIGURES, 32.0, 0.26), (FIGURES, 51.2, 0.26), (FIGURES, 19.2, 0.26), (VEHICLES, 51.2, 2.2)];
    for (ids, size, height) in cases.into_iter().chain([(VEHICLES, 25.6, 1.2), (FIGURES, 25.6, 1.7)]) {
        let scene = pair(ids, size, height);
        let (tracker, report) = unstated(&scene, bound(&scene));
        assert_eq!(tracker.table().tag_size(TagId(ids[0])), Some(Millimetres(size)));
        assert!(report.warnings.is_empty() && !tracker.assumed().tag_sizes.contains(&TagId(ids[0])));
        assert!((range(&report, ids).0 - 14.0).abs() < 0.15, "{size} mm: {report:?}");
    }
}

#[test]
fn two_tags_that_float_alike_at_no_usual_size_are_disputed() {
    let scene = pair(FIGURES, 29.0, 0.26);
    let (_, report) = unstated(&scene, bound(&scene));
    let [Warning::TagSize { measured, .. }] = report.warnings[..] else { panic!("{report:?}") };
    let (range, error) = range(&report, FIGURES);
    assert!((measured.0 - 29.0).abs() < 0.3 && (range - 14.0).abs() < error, "{report:?}");
}

#[test]
fn a_stated_size_gives_way_when_tags_sink_or_float_at_another_usual_size_or_a_whole_army_floats() {
    let army = |size| {
        let mut scene = squad();
        scene.pieces.iter_mut().for_each(|piece| piece.size = Millimetres(size));
        scene
    };
    for scene in [pair(FIGURES, 22.5, 0.26), pair(FIGURES, 32.0, 0.26), army(24.1), army(28.2)] {
        let report = glance(&scene);
        let [Warning::Resized { measured, .. }] = report.warnings[..] else { panic!("{report:?}") };
        assert!((measured.0 - scene.pieces[0].size.0).abs() < 0.2 && report.warnings[0].to_string().contains("scale"));
        for piece in &scene.pieces {
            assert_placed(&report, piece);
            assert!(sighting(&report, piece.id).pose.at.distance(piece.pose.at) < Inches(0.15), "{report:?}");
        }
    }
}

#[test]
fn heights_that_something_explains_are_kept() {
    let high = pair(FIGURES, 25.6, 6.0);
    let roof = (Outline(high.table.size().corners().to_vec()), Inches(5.7));
    let mut one_on_the_table = high.clone();
    one_on_the_table.pieces[0].pose.at.z = Inches(0.26);
    let flyers = pair(VEHICLES, 38.4, 8.0);
    let mut truck = pair(VEHICLES, 38.4, 5.5);
    truck.pieces.pop();
    let cases = [
        (&high, Expectations { tops: vec![roof], ..bound(&high) }),
        (&one_on_the_table, bound(&high)),
        (&flyers, Expectations { airborne: VEHICLES.map(TagId).into(), ..Expectations::default() }),
        (&flyers, Expectations::default()),
        (&truck, bound(&truck)),
    ];
    for (scene, known) in cases {
        let (tracker, report) = unstated(scene, known);
        assert!(report.warnings.is_empty() && *tracker.table() == scene.table, "{report:?}");
        for piece in &scene.pieces {
            assert!((sighting(&report, piece.id).pose.at.z - piece.pose.at.z).abs() < Inches(0.4), "{report:?}");
        }
    }
}
