//! Cameras that are knocked, covered, mirrored or doubled, and tables that are not as stated.

use std::time::Duration;

use brikscope_scenes::Scene;
use calibration::{Camera, Lens, PictureSize};
use tabletop::{Degrees, Inches, Point, Presence};
use vision::{Frame, Report, Tracker, Warning};

use crate::stage::{Film, arm, assert_placed, glance, pose, poses, sighting, squad};

fn knocked(camera: &Camera) -> Camera {
    camera.nudged([0.012, -0.008, 0.01], [0.2, 0.0, 0.0])
}

#[track_caller]
fn assert_unmoved(reports: &[Report], before: &Report) {
    for (now, then) in reports.iter().flat_map(|report| report.sightings.iter().zip(&before.sightings)) {
        assert!(now.pose.at.distance(then.pose.at) < Inches(0.06), "{then:?} to {now:?}");
    }
}

/// Films a squad, disturbs the camera, and checks that nobody moves until one piece really does.
#[track_caller]
fn assert_recovers(mut film: Film, mut scene: Scene, disturbed: Camera) {
    let before = film.settle(&scene);
    scene.camera = disturbed;
    let reports = film.run(&scene, 15);
    assert_unmoved(&reports, &before);
    assert_eq!(reports[14].warnings, [Warning::CameraMoved { camera: 0 }]);
    assert!(reports[14].sightings.iter().all(|seen| seen.presence == Presence::Seen));
    scene.pieces[0].pose = pose(10.0, 11.0, 0.0);
    let report = film.settle(&scene);
    let moved = scene.pieces[0];
    for other in &scene.pieces[1..] {
        let range = sighting(&report, moved.id).pose.at.distance(sighting(&report, other.id).pose.at);
        assert!((range - moved.pose.at.distance(other.pose.at)).abs() < Inches(0.08), "{range} to {other:?}");
    }
    assert_placed(&report, &moved);
}

#[test]
fn a_knock_moves_nobody() {
    let mut scene = squad();
    scene.misplace_anchors(1, Inches(0.2), Degrees(3.0));
    assert_recovers(Film::of(&scene), scene.clone(), knocked(&scene.camera));
}

#[test]
fn a_refocus_moves_nobody_with_or_without_a_lens_file() {
    let mut scene = squad();
    scene.pieces[5].pose.at.z = Inches(5.0);
    let zoomed = scene.camera.with_lens(Lens::pinhole(1.02 * scene.camera.lens().focal()[0], scene.camera.size()));
    assert_recovers(Film::of(&scene), scene.clone(), zoomed.clone());
    assert_recovers(Film::with(Tracker::new(scene.table.clone(), vec![None])), scene, zoomed);
}

#[test]
fn a_camera_with_no_anchors_is_found_again_from_the_pieces() {
    let scene = Scene { anchors: Vec::new(), ..squad() };
    let mut film = Film::of(&scene);
    film.tracker.fix_camera(0, scene.camera.clone());
    // Too far for the picture's own texture to follow.
    assert_recovers(film, scene.clone(), scene.camera.nudged([0.0, 0.0, 0.25], [0.2, 0.0, 0.0]));
}

#[test]
fn a_sagging_tripod_moves_nobody() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let before = film.settle(&scene);
    for _ in 0..12 {
        scene.camera = scene.camera.nudged([0.0002, 0.0, 0.0], [0.0; 3]);
        assert_unmoved(&film.run(&scene, 12), &before);
    }
    let camera = film.settle(&scene).cameras[0].clone().unwrap();
    let [found, real] = [&camera, &scene.camera].map(|camera| camera.project(scene.table.size().centre()).unwrap());
    assert!(found.distance(real) < 0.8, "{found:?} for {real:?}");
}

#[test]
fn a_moved_anchor_is_named_and_moves_nobody_even_after_a_knock() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let before = film.settle(&scene);
    scene.anchors[1].pose.at.x -= Inches(1.5);
    let report = film.settle(&scene);
    assert_eq!(poses(&report), poses(&before));
    let id = scene.anchors[1].id;
    assert!(matches!(report.warnings[..], [Warning::AnchorMoved { id: named, .. }] if named == id), "{report:?}");
    scene.camera = knocked(&scene.camera);
    assert_unmoved(&film.run(&scene, 15), &before);
}

#[test]
fn a_covered_lens_loses_nobody() {
    let scene = squad();
    let mut film = Film::of(&scene);
    let before = film.settle(&scene);
    let dark = [Frame::from_luma(scene.camera.size(), vec![8; scene.camera.size().area()], Duration::ZERO)];
    let report = (0..60).map(|_| film.show(&dark)).last().unwrap();
    assert!(matches!(report.warnings[..], [Warning::NoTable { camera: 0, .. }]), "{:?}", report.warnings);
    assert!(report.sightings.iter().all(|seen| seen.presence == Presence::Remembered));
    assert_eq!(poses(&report), poses(&before));
    let after = film.settle(&scene);
    assert_eq!((after.sightings, after.warnings), (before.sightings, Vec::new()));
}

#[test]
fn play_goes_on_when_the_anchors_are_taken_away() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    film.settle(&scene);
    scene.anchors.clear();
    film.settle(&scene);
    scene.pieces[0].pose = pose(10.0, 11.0, 0.0);
    assert_placed(&film.settle(&scene), &scene.pieces[0]);
}

#[test]
fn a_mirrored_picture_is_called_mirrored() {
    let scene = squad();
    let report = Film::of(&scene).show(&[scene.render().mirrored()]);
    assert_eq!(report.warnings, [Warning::Mirrored { camera: 0 }]);
    assert!(report.warnings[0].to_string().contains("mirrored") && report.cameras == [None]);
}

#[test]
fn a_shrunken_print_is_called_out_of_scale_and_heights_stay_right() {
    let mut scene = squad();
    scene.anchors.iter_mut().for_each(|anchor| anchor.size = anchor.size * 0.94);
    scene.pieces.iter_mut().for_each(|piece| piece.size = piece.size * 0.94);
    let report = glance(&scene);
    let said = report.warnings[0].to_string();
    assert!(said.contains("scale") && said.contains("94%"), "{said}");
    scene.pieces.iter().for_each(|piece| assert_placed(&report, piece));
}

#[test]
fn a_second_camera_narrows_the_errors_and_follows_what_the_first_cannot_see() {
    let mut near = squad();
    let opposite =
        Camera::looking_at(Point::new(15.0, 36.0, 30.0), near.table.size().centre(), 950.0, near.camera.size());
    let mut far = Scene { camera: opposite, ..squad() };
    let lenses = [&near, &far].map(|scene| Some(scene.camera.lens().clone()));
    let mut film = Film::with(Tracker::new(near.table.clone(), lenses.into()));
    let (alone, both) = (glance(&near), film.show(&[near.render(), far.render()]));
    assert!(alone.sightings.iter().zip(&both.sightings).all(|(alone, both)| both.error < alone.error));
    far.pieces[0].pose = pose(8.0, 11.0, 0.0);
    near.pieces = far.pieces.clone();
    near.covers.push(arm(far.pieces[0].pose.at));
    let frames = [near.render(), far.render()];
    let report = (0..15).map(|_| film.show(&frames)).last().unwrap();
    far.pieces.iter().for_each(|piece| assert_placed(&report, piece));
    assert_eq!(report.warnings, []);
}

#[test]
fn odd_frames_are_refused_without_losing_the_pieces() {
    let scene = squad();
    let mut film = Film::with(Tracker::new(scene.table.clone(), vec![None]));
    let before = film.settle(&scene);
    for size in [(0, 0), (1, 1), (9, 400), (401, 7)].map(|(width, height)| PictureSize::new(width, height)) {
        let report = film.show(&[Frame::from_luma(size, vec![99; size.area()], Duration::ZERO)]);
        assert!(matches!(report.warnings[..], [Warning::NoTable { .. }]));
        assert_eq!(poses(&report), poses(&before));
    }
    assert_eq!(poses(&film.show(&[])), poses(&before));
    assert!(film.settle(&scene).sightings.iter().all(|seen| seen.presence == Presence::Seen));
}
