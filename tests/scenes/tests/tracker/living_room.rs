//! Paper, prints, lenses and lens files that are not as stated, and photographs taken by hand.

use brikscope_scenes::{Distortion, Paper, Piece, Scene, Score, Truth, ray_traced};
use calibration::{Anchor, Assumed, Camera, Family, Lens, MarkerRange, PictureSize, Pixel, Table};
use tabletop::{Degrees, Inches, Millimetres, Point, Pose, TableSize, TagId};
use vision::{Frame, Report, Tracker, Warning, detect};

use crate::stage::{Film, glance, poses, sighting, squad};

fn tracked(scene: &Scene, lens: Option<Lens>) -> Report {
    Tracker::new(scene.table.clone(), vec![lens]).track(&[scene.render()])
}

/// Checks that nearly every piece is found, within its error, and that ranges are right to `limit` inches.
#[track_caller]
fn assert_measured(scene: &Scene, report: &Report, limit: f64) {
    let score = Score::of(&scene.truth(), &[report.sightings.iter().map(Into::into).collect()]);
    assert!(score.false_ids.is_empty() && score.clear.ratio() >= 0.9, "{score:#?} {:?}", report.warnings);
    assert!(score.range.percentile(95) <= limit && score.covered.ratio() >= 0.9, "{score:#?} {:?}", report.warnings);
}

#[track_caller]
fn assert_names(report: &Report, cause: &str) {
    assert!(report.warnings.iter().any(|warning| warning.to_string().contains(cause)), "{:?}", report.warnings);
}

#[test]
fn curled_anchors_laid_by_eye_under_an_odd_lens_give_true_ranges() {
    for seed in 1..=3 {
        let mut scene = Scene { distortion: Distortion::Wave(0.008), ..Scene::skirmish(seed, 30) };
        scene.misplace_anchors(seed, Inches(0.6), Degrees(180.0));
        scene.make_by_hand(seed);
        let report = tracked(&scene, None);
        assert_measured(&scene, &report, 0.25);
        assert_names(&report, "curled");
    }
}

#[test]
fn sheets_that_are_short_either_way_are_measured_as_printed() {
    for stretch in [[0.98, 1.0], [1.0, 0.98], [0.94, 0.92]] {
        let mut scene = Scene::skirmish(4, 20);
        scene.print_on(Paper { stretch, ..Paper::default() });
        let report = tracked(&scene, None);
        assert_measured(&scene, &report, 0.1);
        assert!(report.warnings.iter().any(|it| matches!(it, Warning::ShortPrint { by } if (by - 0.02).abs() < 0.004)));
    }
}

#[test]
fn vehicles_tags_are_resized_with_the_figures_only_if_they_were_misstated_alike() {
    let mut scene = Scene::skirmish(11, 20);
    let vehicle = Pose { at: Point::new(24.0, 6.5, 2.3), heading: Degrees(30.0) };
    scene.pieces.retain(|piece| piece.pose.at.plan_distance(vehicle.at) > Inches(4.0));
    scene.pieces.push(Piece { id: TagId(400), pose: vehicle, size: Millimetres(38.4) });
    let (frame, truth) = (scene.render(), scene.table.clone());
    for (factor, misstated) in [(1.064, 10..=586), (0.96, 10..=586), (1.064, 10..=399)] {
        let stated = |&range: &MarkerRange| MarkerRange {
            size: range.size * if misstated.contains(&range.first.0) { factor } else { 1.0 },
            ..range
        };
        let table = truth.with_markers(truth.markers().iter().map(stated).collect()).unwrap();
        let report = Tracker::new(table, vec![None]).track(std::slice::from_ref(&frame));
        assert_measured(&scene, &report, 0.15);
        assert!(sighting(&report, TagId(400)).pose.at.distance(vehicle.at) < Inches(0.25), "{factor}: {report:?}");
    }
}

#[test]
fn anchors_that_alone_were_shrunk_leave_the_tables_size_in_no_doubt() {
    let mut scene = Scene::skirmish(12, 20);
    scene.anchors.iter_mut().for_each(|anchor| anchor.size = anchor.size * 0.94);
    let report = tracked(&scene, None);
    assert_measured(&scene, &report, 0.1);
    assert!(matches!(report.warnings[..], [Warning::AnchorScale { .. }]), "{:?}", report.warnings);
    assert!(report.sightings.iter().all(|sighting| sighting.error < Inches(1.5)), "{report:?}");
}

#[test]
fn a_lens_file_for_another_zoom_or_camera_is_set_aside() {
    let scene = Scene::skirmish(5, 20);
    let (size, focal) = (scene.camera.size(), scene.camera.lens().focal());
    let barrel = Lens::new(Some(size), focal, size.centre(), &[-0.3, 0.1, 0.0, 0.0]).unwrap();
    for lens in [Lens::pinhole(0.6 * focal[0], size), Lens::pinhole(1.4 * focal[0], size), barrel] {
        let report = tracked(&scene, Some(lens));
        assert_measured(&scene, &report, 0.1);
        assert_eq!(report.warnings, [Warning::LensSetAside { camera: 0 }]);
    }
    assert_eq!(glance(&scene).warnings, []);
}

#[test]
fn a_fisheye_is_measured_with_no_file_or_with_one_that_does_not_say_what_it_is() {
    let mut scene = Scene { distortion: Distortion::Fisheye, ..Scene::skirmish(6, 20) };
    let size = scene.camera.size();
    scene.camera = Camera::looking_at(Point::new(24.0, 10.0, 28.0), scene.table.size().centre(), 860.0, size);
    assert_measured(&scene, &tracked(&scene, None), 0.15);
    let report = tracked(&scene, Some(Lens::new(Some(size), [860.0; 2], size.centre(), &[0.0; 4]).unwrap()));
    assert_measured(&scene, &report, 0.1);
    assert!(report.warnings.contains(&Warning::FisheyeLens { camera: 0 }), "{:?}", report.warnings);
}

#[test]
fn a_picture_cropped_off_centre_gives_true_heights() {
    let mut scene = Scene::skirmish(7, 40);
    scene.pieces[0].pose.at.z = Inches(6.0);
    let (focal, size) = (scene.camera.lens().focal(), PictureSize::new(1100, 1080));
    scene.camera = scene.camera.with_lens(Lens::new(Some(size), focal, Pixel::new(959.5, 539.5), &[]).unwrap());
    let report = tracked(&scene, None);
    assert_measured(&scene, &report, 0.15);
    assert_names(&report, "cropped");
}

/// Each tag is a hundredth larger than stated, which by its size alone would lift it most of an inch off the floor.
#[test]
fn flat_tags_on_a_large_floor_lie_on_it_though_their_size_is_a_little_out() {
    let size = TableSize { width: Inches(84.0), depth: Inches(60.0) };
    let flat = |x: f64, y: f64| Pose { at: Point::new(x, y, 0.0), heading: Degrees(90.0) };
    let corners = (0..).zip(size.corners()).map(|(id, at)| Anchor {
        id: TagId(id),
        pose: flat(at.x.0, at.y.0),
        size: Millimetres(80.0),
    });
    let markers = vec![MarkerRange { first: TagId(4), last: TagId(49), size: Millimetres(80.0) }];
    let table = Table::new("aruco-4x4-50".parse::<Family>().unwrap(), size, corners.collect(), markers).unwrap();
    let camera = Camera::looking_at(Point::new(40.0, 5.0, 90.0), size.centre(), 1300.0, PictureSize::new(1920, 1080));
    let mut scene = Scene { distortion: Distortion::Wave(0.004), ..Scene::new(table, camera) };
    for index in 0..45 {
        let pose = flat(6.0 + 9.0 * f64::from(index % 9), 8.0 + 11.0 * f64::from(index / 9));
        scene.pieces.push(Piece { id: TagId(4 + index), pose, size: Millimetres(80.0) });
    }
    scene.make_by_hand(1);
    for (anchors, pieces) in [(80.8, 80.8), (80.0, 80.8), (80.0, 79.2)] {
        scene.anchors.iter_mut().for_each(|anchor| anchor.size = Millimetres(anchors));
        scene.pieces.iter_mut().for_each(|piece| piece.size = Millimetres(pieces));
        assert_measured(&scene, &tracked(&scene, None), 0.2);
    }
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn a_table_of_no_stated_size_is_measured_from_anchors_that_the_general_detector_misses() {
    let folder = ray_traced("home-photo-3").unwrap();
    let (frame, table) = (Frame::read(&folder.join("frame.jpg")).unwrap(), Table::standard(TableSize::default()));
    assert!(detect(&frame, table.family()).iter().filter(|tag| table.anchor(tag.id).is_some()).count() < 3);
    let mut tracker = Tracker::new(table, vec![None]);
    tracker.assume(Assumed { table_size: true, ..Assumed::default() });
    let markers = tracker.track(&[frame]).sightings.iter().map(Into::into).collect();
    let score = Score::of(&Truth::read(&folder).unwrap(), &[markers]);
    assert!(score.in_view().ratio() >= 0.9 && score.range.percentile(95) <= 0.5, "{score:#?}");
}

/// A battle on curled paper, and a phone at each of `spots` that looks at the second point with this focal length.
fn photographed(spots: &[(Point, Point, f64)]) -> (Scene, Report) {
    let mut scene = Scene::skirmish(8, 45);
    scene.misplace_anchors(8, Inches(0.5), Degrees(180.0));
    scene.make_by_hand(8);
    let photograph = |&(from, at, focal): &(Point, Point, f64)| {
        Scene { camera: Camera::looking_at(from, at, focal, PictureSize::new(1600, 1200)), ..scene.clone() }.render()
    };
    let frames: Vec<_> = spots.iter().map(photograph).collect();
    let report = Tracker::new(scene.table.clone(), vec![None; spots.len()]).track(&frames);
    (scene, report)
}

#[test]
fn a_close_up_with_no_anchors_is_placed_by_the_tags_that_it_shares_whichever_comes_first() {
    let whole = (Point::new(22.0, -12.0, 40.0), Point::new(24.0, 16.0, 0.0), 1250.0);
    let close = (Point::new(45.0, 30.0, 22.0), Point::new(24.0, 18.0, 0.0), 2900.0);
    for spots in [[whole, close], [close, whole]] {
        let (scene, report) = photographed(&spots);
        assert_measured(&scene, &report, 0.2);
        for (index, (from, ..)) in spots.into_iter().enumerate() {
            assert!(report.located(index).unwrap().position().distance(from) < Inches(2.0), "{:?}", report.cameras);
        }
    }
    let (_, alone) = photographed(&[close]);
    assert!(alone.located(0).is_none() && alone.sightings.is_empty(), "{alone:?}");
}

#[test]
fn a_picture_of_pieces_that_have_all_been_moved_is_not_placed_by_them() {
    let mut scene = squad();
    let mut film = Film::with(Tracker::new(scene.table.clone(), vec![None]));
    let before = film.settle(&scene);
    scene.anchors.clear();
    scene.camera =
        Camera::looking_at(Point::new(25.0, -4.0, 22.0), scene.table.size().centre(), 900.0, scene.camera.size());
    let places: Vec<Pose> = scene.pieces.iter().map(|piece| piece.pose).collect();
    scene.pieces.iter_mut().zip([5, 0, 7, 1, 2, 6, 4, 3]).for_each(|(piece, place)| piece.pose = places[place]);
    let after = film.settle(&scene);
    assert!(after.located(0).is_none() && poses(&after) == poses(&before), "{after:?}");
}

#[test]
fn an_army_that_is_set_out_later_corrects_the_size_of_its_tags() {
    let mut scene = squad();
    scene.pieces.iter_mut().for_each(|piece| piece.size = Millimetres(24.4));
    let mut film = Film::with(Tracker::new(scene.table.clone(), vec![None]));
    film.settle(&Scene { pieces: Vec::new(), ..scene.clone() });
    let report = film.run(&scene, 45).pop().unwrap();
    let is_resized = |it: &Warning| matches!(it, Warning::Resized { measured, .. } if (measured.0 - 24.4).abs() < 0.1);
    assert!(report.warnings.iter().any(is_resized), "{:?}", report.warnings);
    for piece in &scene.pieces {
        assert!(sighting(&report, piece.id).pose.at.distance(piece.pose.at) < Inches(0.1), "{report:?}");
    }
}
