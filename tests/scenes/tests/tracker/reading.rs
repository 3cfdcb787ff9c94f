//! What is read from one picture, and what is not.

use brikscope_scenes::{Cover, Faults, Marker, Optics, Scene, Score, Tone, Truth, photos, ray_traced};
use calibration::{Camera, Family, MarkerRange, PictureSize, Table};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tabletop::{Degrees, Inches, Millimetres, Offset, Outline, Point, Pose, Presence, TableSize, TagId};
use vision::{Expectations, Frame, Tracker, detect};

use crate::stage::{Film, assert_placed, bar, bare, glance, lit, pose, sighting, squad};

/// Covers the front of a figure's tag, down to `depth` inches inside its black square.
fn cover_front(pose: Pose, depth: f64, brightness: f64) -> Cover {
    let end = |left| pose.point(Offset { ahead: Inches(0.9 - depth), left: Inches(left), up: Inches::ZERO });
    bar(end(-0.8), end(0.8), 0.8, brightness)
}

/// Paints a square of `count` cells a side, each an eighth of an inch, over a white tile.
fn mosaic(scene: &mut Scene, pose: Pose, count: u32, mut is_white: impl FnMut(u32, u32) -> bool) {
    let square = |[left, top]: [u32; 2], cells: u32, up: f64| {
        let corner = |(x, y): (u32, u32)| {
            let [left, ahead] =
                [left + x, top + y].map(|cell| Inches((f64::from(cell) - f64::from(count) / 2.0) / 8.0));
            pose.point(Offset { ahead, left, up: Inches(up) })
        };
        Outline([(0, 0), (cells, 0), (cells, cells), (0, cells)].map(corner).to_vec())
    };
    scene.covers.push(Cover { outline: square([0, 0], count, 0.0), brightness: 0.8 });
    let black = (0..count * count).map(|cell| [cell % count, cell / count]).filter(|&[x, y]| !is_white(x, y));
    scene.covers.extend(black.map(|cell| Cover { outline: square(cell, 1, 0.001), brightness: 0.035 }));
}

/// The same table in ArUco's smallest family, with figures' tags from 10 to 49.
fn with_few_cells(table: &Table) -> Table {
    let figures = MarkerRange { first: TagId(10), last: TagId(49), ..table.markers()[1] };
    Table::new(Family::Aruco { cells: 4, count: 50 }, table.size(), table.anchors().to_vec(), vec![figures]).unwrap()
}

/// Eight figures, each at another height, so that no level helps to place them.
fn staircase() -> Scene {
    let mut scene = squad();
    (0..).zip(&mut scene.pieces).for_each(|(step, piece)| piece.pose.at.z += Inches(0.8) * f64::from(step));
    scene
}

fn score_of(scene: &Scene) -> Score {
    Score::of(&scene.truth(), &[glance(scene).sightings.iter().map(Marker::from).collect()])
}

/// Chequers, grilles, studs, and squares that have a tag's border and margin around random cells.
fn clutter(seed: u64) -> Scene {
    let (mut scene, mut random) = (bare(), ChaCha8Rng::seed_from_u64(seed));
    for plot in 0..60 {
        let at =
            pose(6.0 + 2.0 * f64::from(plot % 10), 6.0 + 2.0 * f64::from(plot / 10), random.random_range(0.0..90.0));
        mosaic(&mut scene, at, 10, |x, y| match (plot % 6, x.min(y).min(9 - x).min(9 - y)) {
            (0, _) => (x / 2 + y / 2) % 2 == 0,
            (1, _) => x % 2 == 0,
            (2, _) => x % 3 == 1 && y % 3 == 1,
            (_, ring) => ring == 0 || (ring > 1 && random.random()),
        });
    }
    scene
}

#[test]
fn bricks_and_tag_like_mosaics_never_become_pieces() {
    let mut film = Film::of(&bare());
    for seed in 0..2 {
        let clean = clutter(seed).render();
        let noisy = [1, 2, 3].map(|seed| [Optics { blur: 0.0, noise: 6.0, seed, ..Optics::default() }.refilm(&clean)]);
        for report in noisy.iter().cycle().take(500).map(|frames| film.show(frames)) {
            assert!(report.cameras[0].is_some() && report.sightings.is_empty(), "{report:?}");
        }
    }
}

#[test]
fn mosaics_never_become_pieces_through_a_poor_camera() {
    for (faults, seed) in Faults::ALL.into_iter().zip(2..) {
        let mut scene = clutter(seed);
        scene.optics.faults = faults;
        let report = glance(&scene);
        assert!(report.cameras[0].is_some() && report.sightings.is_empty(), "{faults:?}: {report:?}");
    }
}

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn photographs_of_bricks_hold_nothing_at_any_scale() {
    let folder = photos("no-tags").unwrap();
    let pictures = vision::pictures_in(&folder).unwrap();
    assert!(!pictures.is_empty());
    for (path, pixels_an_inch) in pictures.iter().zip([18.0, 28.0, 45.0].into_iter().cycle()) {
        let (frame, size) = (Frame::read(path).unwrap(), TableSize::default());
        for table in [Table::standard(size), with_few_cells(&Table::standard(size))] {
            let mut tracker = Tracker::new(table, vec![None]);
            let above = size.centre().at_height(Inches(50.0));
            tracker.fix_camera(0, Camera::looking_at(above, size.centre(), 50.0 * pixels_an_inch, frame.size()));
            assert_eq!(tracker.track(std::slice::from_ref(&frame)).sightings, [], "{path:?}");
        }
    }
}

#[test]
fn tags_with_a_side_hidden_are_read_where_the_general_detector_fails() {
    let mut scene = squad();
    let shades = [0.03, 0.1, 0.3, 0.7].into_iter().cycle();
    scene.covers = scene.pieces.iter().zip(shades).map(|(piece, shade)| cover_front(piece.pose, 0.25, shade)).collect();
    assert!(detect(&scene.render(), scene.table.family()).len() <= scene.anchors.len() + 2);
    let report = glance(&scene);
    scene.pieces.iter().for_each(|piece| assert_placed(&report, piece));
}

#[test]
fn tags_in_their_own_figures_shadows_are_read() {
    let mut scene = squad();
    scene.covers = scene.pieces.iter().map(|piece| cover_front(piece.pose, 0.06, 0.1)).collect();
    let middles: Vec<_> = scene.pieces.iter().map(|piece| scene.camera.project(piece.pose.at).unwrap()).collect();
    let light = |pixel| middles.iter().map(|middle| middle.distance(pixel) - 12.0).fold(4.0, f64::min).max(0.0);
    let report = Film::of(&scene).show(&[lit(&scene.render(), |pixel| 0.6 + 0.1 * light(pixel))]);
    assert_eq!(report.sightings.len(), 8);
    for (seen, piece) in report.sightings.iter().zip(&scene.pieces) {
        assert!(seen.id == piece.id && seen.pose.at.distance(piece.pose.at) <= seen.error, "{seen:?}");
    }
}

#[test]
fn tags_outside_the_tables_ranges_are_ignored_whole_or_broken() {
    let mut scene = squad();
    let (table, ids) = (&scene.table, [TagId(10), TagId(21)]);
    let range = MarkerRange { first: ids[0], last: ids[1], ..table.markers()[1] };
    scene.table = Table::new(table.family(), table.size(), table.anchors().to_vec(), vec![range]).unwrap();
    scene.covers = scene.pieces[4..].iter().map(|piece| cover_front(piece.pose, 0.3, 0.3)).collect();
    assert!(glance(&scene).sightings.iter().map(|seen| seen.id).eq(ids));
}

#[test]
fn ids_in_play_are_read_from_fewer_cells_and_strangers_are_still_seen() {
    let mut scene = squad();
    let ids = Some(scene.pieces[1..].iter().map(|piece| piece.id).collect());
    let (mut unaided, mut aided) = (0, 0);
    for (depth, shade) in [(0.38, 0.03), (0.44, 0.3), (0.47, 0.3)] {
        scene.covers = scene.pieces[1..].iter().map(|piece| cover_front(piece.pose, depth, shade)).collect();
        let mut film = Film::of(&scene);
        unaided += film.settle(&scene).sightings.len();
        film.tracker.expect(Expectations::new(ids.clone(), Vec::new()));
        let report = film.settle(&scene);
        assert_eq!(sighting(&report, scene.pieces[0].id).presence, Presence::Seen);
        aided += report.sightings.len();
    }
    assert!(aided > unaided, "{aided} against {unaided}");
}

#[test]
fn a_tag_that_is_hidden_bit_by_bit_is_right_or_unseen() {
    let mut read = 0;
    for (step, shade) in (0..8).zip([0.03, 0.3, 0.75].into_iter().cycle()) {
        let mut scene = squad();
        scene.covers =
            scene.pieces.iter().map(|piece| cover_front(piece.pose, 0.09 * f64::from(step), shade)).collect();
        for seen in glance(&scene).sightings {
            let piece = scene.pieces.iter().find(|piece| piece.id == seen.id).unwrap();
            assert!(seen.pose.at.distance(piece.pose.at) < seen.error * 1.5, "step {step}: {seen:?}");
            read += 1;
        }
    }
    assert!(read >= 28, "{read}");
}

#[test]
fn a_tag_that_slides_off_the_picture_is_right_or_remembered() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let row = scene.camera.project(Point::new(0.0, 6.5, 0.26)).unwrap().y;
    let mut states = Vec::new();
    for column in [40.0, 20.0, 12.0, 8.0, 0.0, -30.0] {
        let at = scene.camera.locate(calibration::Pixel::new(column, row), Inches(0.26)).unwrap();
        scene.pieces[0].pose = Pose { at, heading: Degrees(90.0) };
        let seen = sighting(&film.settle(&scene), scene.pieces[0].id);
        assert!(seen.presence != Presence::Seen || seen.pose.at.distance(at) <= seen.error, "{column}: {seen:?}");
        states.push(seen.presence == Presence::Seen);
    }
    assert!(states[0] && !states[5], "{states:?}");
}

#[test]
fn a_piece_on_a_roof_far_off_the_axis_is_at_the_right_range() {
    let size = TableSize::default();
    let above = size.centre().at_height(Inches(52.0));
    let camera = Camera::looking_at(above, size.centre(), 1400.0, PictureSize::new(1920, 1080));
    let mut scene = Scene::new(Table::standard(size), camera);
    scene.place(TagId(20), pose(24.0, 18.0, 10.0));
    scene.place(TagId(30), Pose { at: Point::new(47.0, 25.0, 6.26), heading: Degrees(200.0) });
    let report = glance(&scene);
    let [low, high] = [20, 30].map(|id| sighting(&report, TagId(id)));
    let miss = (low.pose.at.distance(high.pose.at) - scene.pieces[0].pose.at.distance(scene.pieces[1].pose.at)).abs();
    assert!(miss < Inches(0.1) && miss < low.error + high.error, "{miss:.3}");
}

#[test]
fn heights_hold_through_any_tone_curve_and_blur() {
    let tones = [Tone { gamma: 1.0, contrast: 0.0 }, Tone { gamma: 1.7, contrast: 1.0 }, Tone::HARD];
    for (tone, blur) in tones.into_iter().zip([0.9, 0.5, 1.3]) {
        let mut scene = staircase();
        scene.optics.tone = tone;
        scene.optics.blur = blur;
        let score = score_of(&scene);
        assert!(
            score.all.hits == 8 && score.range.percentile(95) < 0.1 && score.covered.hits >= 7,
            "{tone:?}: {score:?}"
        );
    }
}

#[test]
fn heights_hold_through_cameras_that_the_fit_has_no_model_of() {
    for faults in Faults::ALL {
        let mut scene = staircase();
        scene.optics.faults = faults;
        let score = score_of(&scene);
        assert!(
            score.all.hits == 8 && score.range.percentile(95) < 0.25 && score.covered.hits >= 7,
            "{faults:?}: {score:?}"
        );
    }
}

#[test]
fn a_ray_traced_battle_is_read_through_each_poor_camera() {
    let folder = ray_traced("heights-1080p").unwrap();
    let (frame, truth) = (Frame::read(&folder.join("frame.jpg")).unwrap(), Truth::read(&folder).unwrap());
    for faults in Faults::ALL {
        let mut tracker = Tracker::new(Table::read(&folder.join("table.toml")).unwrap(), vec![None]);
        let report = tracker.track(&[Optics { blur: 0.0, faults, ..Optics::default() }.refilm(&frame)]);
        let score = Score::of(&truth, &[report.sightings.iter().map(Marker::from).collect()]);
        assert!(score.false_ids.is_empty() && score.clear.ratio() >= 0.93, "{faults:?}: {score:?}");
        assert!(score.range.percentile(95) < 0.25 && score.covered.ratio() >= 0.9, "{faults:?}: {score:?}");
    }
}

#[test]
fn a_rifle_along_one_side_does_not_make_a_tag_seem_higher() {
    let mut scene = staircase();
    // It is as dark as ink, and lies over the border and the inner half of the margin.
    let end = |pose: Pose, left| pose.point(Offset { ahead: Inches(0.5), left: Inches(left), up: Inches::ZERO });
    scene.covers =
        scene.pieces.iter().map(|piece| bar(end(piece.pose, -0.8), end(piece.pose, 0.8), 0.09, 0.035)).collect();
    let score = score_of(&scene);
    assert!(score.all.hits == 8 && score.range.percentile(95) < 0.25 && score.covered.hits >= 7, "{score:?}");
}

#[test]
fn whole_tags_of_a_small_family_are_read_where_the_general_detector_fails() {
    let mut scene = squad();
    scene.table = with_few_cells(&scene.table);
    (0..).zip(&mut scene.pieces).for_each(|(index, piece)| piece.id = TagId(10 + 5 * index));
    scene.optics.faults = Faults { defocus: [2.7; 2], ..Faults::BURNT_OUT };
    assert!(detect(&scene.render(), scene.table.family()).len() <= scene.anchors.len() + 5);
    let score = score_of(&scene);
    assert!(score.false_ids.is_empty() && score.all.hits == 8, "{score:?}");
}

#[test]
fn still_frames_bring_out_tags_that_one_noisy_frame_cannot() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let mut reports = Vec::new();
    for seed in 0..14 {
        scene.optics.seed = seed;
        let (frame, mut random) = (scene.render(), ChaCha8Rng::seed_from_u64(seed));
        let murky =
            frame.luma().iter().map(|&grey| 60 + grey / 6 + random.random_range(0..24) + random.random_range(0..12));
        reports.push(film.show(&[Frame::from_luma(frame.size(), murky.collect(), frame.time())]));
    }
    let doubt = |report: &vision::Report| {
        let error = |id| report.sightings.iter().find(|seen| seen.id == id).map_or(2.0, |seen| seen.error.0);
        scene.pieces.iter().map(|piece| error(piece.id)).sum::<f64>()
    };
    assert_eq!(reports[13].sightings.len(), 8);
    assert!(doubt(&reports[13]) < 0.8 * doubt(&reports[0]), "{} from {}", doubt(&reports[13]), doubt(&reports[0]));
}

#[test]
fn the_smallest_tag_that_a_camera_offers_reads_all_over_the_table() {
    let size = TableSize { width: Inches(30.0), depth: Inches(20.0) };
    for (picture, offered) in [(PictureSize::new(1920, 1080), 12.8), (PictureSize::new(1280, 720), 19.2)] {
        let (standard, camera) = (Table::standard(size), Camera::framing(size, picture, Degrees(10.0)));
        let side = camera.smallest_tag(size, standard.family()).unwrap();
        assert_eq!(side, Millimetres(offered));
        let markers = vec![MarkerRange { first: TagId(10), last: TagId(49), size: side }];
        let table = Table::new(standard.family(), size, standard.anchors().to_vec(), markers).unwrap();
        let mut scene = Scene::new(table, camera);
        for index in 0..20 {
            let (file, rank) = (f64::from(index % 5), f64::from(index / 5));
            scene.place(TagId(10 + index), pose(6.0 + 4.5 * file, 5.5 + 3.0 * rank, 31.0 * f64::from(index)));
        }
        assert_eq!(glance(&scene).sightings.len(), 20, "{side:?}");
    }
}
