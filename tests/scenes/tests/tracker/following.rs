//! Pieces over time: standing, moving, hidden, lifted and doubled, and under a camera and a light that do not hold
//! still.

use brikscope_scenes::{Cover, Piece, Scene};
use calibration::{Camera, Table};
use tabletop::{Inches, Point, Presence, Sighting, TagId};
use vision::{Frame, Report, Warning};

use crate::stage::{Film, arm, assert_placed, bare, lit, pose, poses, sighting, squad};

/// How many times a piece's place changes by more than a tenth of an inch.
fn moves(reports: &[Report], id: TagId) -> usize {
    let places: Vec<Point> = reports.iter().map(|report| sighting(report, id).pose.at).collect();
    places.windows(2).filter(|pair| pair[0].distance(pair[1]) > Inches(0.1)).count()
}

#[test]
fn a_small_tag_that_squarely_faces_the_camera_holds_still() {
    let mut scene = bare();
    let centre = scene.table.size().centre();
    scene.camera = Camera::looking_at(centre.at_height(Inches(45.0)), centre, 780.0, scene.camera.size());
    scene.place(TagId(77), pose(centre.x.0, centre.y.0, 90.0));
    scene.optics.noise = 5.0;
    let reports = Film::of(&scene).run(&scene, 315);
    assert_placed(&reports[15], &scene.pieces[0]);
    assert!(reports[15..].iter().all(|report| report.sightings == reports[15].sightings && report.still));
}

#[test]
fn flickering_light_is_not_motion() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let mut is_still_at = |brightness: f64| {
        scene.covers = vec![Cover { brightness, ..arm(Point::new(17.0, 11.0, 0.3)) }];
        film.run(&scene, 1)[0].still
    };
    assert_eq!([0.4, 0.5, 0.4, 0.5, 0.1].map(&mut is_still_at)[1..], [true, true, true, false]);
}

#[test]
fn an_arm_moves_nobody_and_a_carried_piece_moves_once() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let mut reports = vec![film.settle(&scene)];
    let (carried, hidden) = (scene.pieces[1].id, scene.pieces[2].id);
    for step in 0..12 {
        let hand = Point::new(12.5 + 0.375 * f64::from(step), 8.0 + 0.25 * f64::from(step), 0.3);
        scene.pieces[1].pose.at = hand.at_height(Inches(1.0));
        scene.covers = vec![arm(hand)];
        reports.extend(film.run(&scene, 1));
    }
    assert!(!reports[12].still);
    assert_eq!(sighting(&reports[12], hidden).presence, Presence::Remembered);
    scene.covers.clear();
    scene.pieces[1].pose = pose(17.0, 11.0, 300.0);
    reports.extend(film.run(&scene, 15));
    for piece in &scene.pieces {
        assert_placed(&reports[27], piece);
        assert_eq!(moves(&reports, piece.id), usize::from(piece.id == carried), "{}", piece.id);
    }
    assert!(reports[27].still && reports[27].sightings.iter().all(|seen| seen.presence == Presence::Seen));
}

#[test]
fn a_piece_that_is_put_down_among_moving_shadows_is_found_at_once() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let before = film.settle(&scene);
    scene.pieces[0].pose = pose(10.0, 11.0, 0.0);
    let frame = scene.render();
    let shadowed = |step: u8| lit(&frame, |pixel| 0.8 + 0.2 * ((pixel.x - 15.0 * f64::from(step)) / 40.0).sin());
    let report = (0..8).map(|step| film.show(&[shadowed(step)])).last().unwrap();
    assert_placed(&report, &scene.pieces[0]);
    assert_eq!(poses(&report)[1..], poses(&before)[1..]);
    assert!(report.sightings.iter().all(|seen| seen.presence == Presence::Seen) && report.warnings.is_empty());
}

#[test]
fn a_piece_that_slides_slowly_ends_in_the_right_place() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    film.settle(&scene);
    for _ in 0..30 {
        scene.pieces[0].pose.at.x += Inches(0.02);
        assert_eq!(film.run(&scene, 1)[0].warnings, []);
    }
    assert_placed(&film.settle(&scene), &scene.pieces[0]);
}

#[test]
fn a_nudge_of_a_tenth_of_an_inch_is_followed() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let before = sighting(&film.settle(&scene), scene.pieces[3].id).pose.at;
    scene.pieces[3].pose.at.x += Inches(0.1);
    let after = sighting(&film.settle(&scene), scene.pieces[3].id).pose.at;
    assert!((after.x - before.x - Inches(0.1)).abs() < Inches(0.03), "{before:?} to {after:?}");
}

#[test]
fn a_piece_under_a_resting_arm_is_remembered_and_a_lifted_one_is_gone_until_it_returns() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let before = film.settle(&scene);
    let (lifted, hidden) = (scene.pieces.remove(7), scene.pieces[0]);
    scene.covers.push(arm(hidden.pose.at));
    let report = film.run(&scene, 90).pop().unwrap();
    assert_eq!(poses(&report), poses(&before));
    assert_eq!(
        [hidden, lifted].map(|piece| sighting(&report, piece.id).presence),
        [Presence::Remembered, Presence::Gone]
    );
    assert!(film.settle(&squad()).sightings.iter().all(|seen| seen.presence == Presence::Seen));
}

#[test]
fn a_piece_that_goes_back_to_where_it_came_from_is_found_there() {
    let (home, mut away) = (squad(), squad());
    away.pieces[0].pose = pose(10.0, 11.0, 0.0);
    let mut film = Film::of(&home);
    for scene in [&home, &away, &home, &away] {
        assert_placed(&film.settle(scene), &scene.pieces[0]);
    }
}

#[test]
fn a_spare_with_the_same_id_is_named_and_the_piece_stays_put() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let (piece, before) = (scene.pieces[0], film.settle(&scene));
    scene.pieces.push(Piece { pose: pose(26.5, 15.5, 0.0), ..piece });
    let report = film.settle(&scene);
    assert_eq!(report.warnings, [Warning::Duplicate { id: piece.id }]);
    assert!(report.warnings[0].to_string().contains("duplicate id 10"));
    let doubled = Sighting { presence: Presence::Doubled, ..sighting(&before, piece.id) };
    assert_eq!(sighting(&report, piece.id), doubled);
    scene.covers.push(arm(piece.pose.at));
    assert!(film.run(&scene, 90).iter().all(|report| poses(report) == poses(&before)));
    let report = film.settle(&squad());
    assert_eq!((sighting(&report, piece.id).presence, report.warnings), (Presence::Seen, vec![]));
}

#[test]
fn neither_of_two_tags_that_arrive_together_is_the_piece_until_the_other_is_taken_away() {
    let mut both = squad();
    let twins = [both.pieces[0], Piece { pose: pose(26.5, 15.5, 0.0), ..both.pieces[0] }];
    both.pieces.push(twins[1]);
    for (kept, taken) in [(twins[0], 8), (twins[1], 0)] {
        let mut film = Film::of(&both);
        let seen = sighting(&film.settle(&both), kept.id);
        assert_eq!(seen.presence, Presence::Doubled);
        assert!(seen.pose.at.distance(kept.pose.at) <= seen.error, "{seen:?}");
        let mut scene = both.clone();
        scene.covers.push(arm(kept.pose.at));
        assert!(film.run(&scene, 45).iter().all(|report| sighting(report, kept.id).presence == Presence::Doubled));
        film.settle(&both);
        scene.covers.clear();
        scene.pieces.remove(taken);
        let report = film.run(&scene, 120).pop().unwrap();
        assert_placed(&report, &kept);
        assert_eq!((sighting(&report, kept.id).presence, report.warnings), (Presence::Seen, vec![]));
    }
}

#[test]
fn pieces_of_a_small_family_are_followed_too() {
    let standard = bare().table;
    let family = "aruco-4x4-1000".parse().unwrap();
    let table = Table::new(family, standard.size(), standard.anchors().to_vec(), standard.markers().to_vec()).unwrap();
    let mut scene = Scene { table, ..squad() };
    let mut film = Film::of(&scene);
    film.settle(&scene);
    scene.pieces[0].pose = pose(10.0, 11.0, 120.0);
    let report = film.settle(&scene);
    assert_eq!(report.sightings.len(), 8);
    scene.pieces.iter().for_each(|piece| assert_placed(&report, piece));
}

/// The scene through a camera that is turned by so many pixels, up and sideways, and rolled a little with that.
fn turned(scene: &Scene, [up, sideways]: [f64; 2]) -> Scene {
    let turn = [up, sideways, up - sideways].map(|pixels| pixels / scene.camera.lens().focal()[0]);
    Scene { camera: scene.camera.nudged(turn, [0.0; 3]), ..scene.clone() }
}

/// Shows a settled squad in 36 disturbed frames, and in 36 more with one piece moved. They are made of `count` pictures
/// that come round in turn. Checks that the piece is followed and that nobody else stirs, and returns the last report.
#[track_caller]
fn assert_only_the_move_is_seen(count: u8, disturbed: impl Fn(&Scene, f64) -> Frame) -> Report {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let mut reports = vec![film.settle(&scene)];
    for place in [scene.pieces[0].pose, pose(10.0, 11.0, 30.0)] {
        scene.pieces[0].pose = place;
        let phases = (0..count).map(|step| std::f64::consts::TAU * f64::from(step) / f64::from(count));
        let frames: Vec<Frame> = phases.map(|phase| disturbed(&scene, phase)).collect();
        reports.extend(frames.chunks(1).cycle().take(36).map(|frame| film.show(frame)));
    }
    assert_placed(&reports[36 + 15], &scene.pieces[0]);
    assert_eq!(moves(&reports, scene.pieces[0].id), 1);
    for report in &reports {
        assert_eq!(poses(report)[1..], poses(&reports[0])[1..]);
        assert!(report.sightings[1..].iter().all(|seen| seen.presence == Presence::Seen));
        assert!(!report.warnings.contains(&Warning::CameraMoved { camera: 0 }));
    }
    reports.pop().unwrap()
}

#[test]
fn a_swaying_camera_moves_nobody_and_is_not_warned_of() {
    for pixels in [2.5, 9.0] {
        let sway = |scene: &Scene, phase: f64| {
            turned(scene, [pixels * phase.sin(), pixels * (2.0 * phase).sin() / 3.0]).render()
        };
        let report = assert_only_the_move_is_seen(9, sway);
        assert!(report.still && report.warnings.is_empty(), "{report:?}");
    }
}

#[test]
fn each_frame_has_its_own_camera_even_with_the_anchors_gone() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let before = film.settle(&scene);
    scene.anchors.clear();
    for turn in [[0.0, 0.0], [0.6, 0.3], [2.0, -1.5], [-3.0, 2.0]] {
        let swayed = turned(&scene, turn);
        let report = film.run(&swayed, 1).remove(0);
        for piece in &scene.pieces {
            let seen = |camera: &Camera| camera.project(piece.pose.at).unwrap();
            let [was, is] = [&before, &report].map(|report| seen(report.located(0).unwrap()));
            let (real_was, real_is) = (seen(&scene.camera), seen(&swayed.camera));
            let missed = (is.x - was.x - (real_is.x - real_was.x)).hypot(is.y - was.y - (real_is.y - real_was.y));
            assert!(missed < 0.15, "{missed} px for {turn:?}");
        }
    }
}

#[test]
fn a_creep_is_followed_in_silence_until_it_has_gone_far() {
    let scene = squad();
    let mut film = Film::of(&scene);
    let before = film.settle(&scene);
    let reports: Vec<Report> = (1..=12).map(|step| film.settle(&turned(&scene, [f64::from(step), 0.0]))).collect();
    assert!(reports[..4].iter().all(|report| report.warnings.is_empty() && poses(report) == poses(&before)));
    assert!(reports.iter().any(|report| report.warnings == [Warning::CameraMoved { camera: 0 }]));
    let reports = [vec![before], reports].concat();
    assert!(scene.pieces.iter().all(|piece| moves(&reports, piece.id) == 0));
}

#[test]
fn rolling_bands_are_named_and_divided_out() {
    let bands = |scene: &Scene, phase: f64| lit(&scene.render(), |pixel| 0.82 + 0.25 * (pixel.y / 38.0 + phase).sin());
    let report = assert_only_the_move_is_seen(3, bands);
    assert_eq!((report.still, &report.warnings[..]), (true, &[Warning::Flicker { camera: 0 }][..]));
    assert!(report.warnings[0].to_string().contains("flicker"));
}

#[test]
fn a_swing_of_exposure_is_neither_motion_nor_flicker() {
    let swing = |scene: &Scene, phase: f64| lit(&scene.render(), |_| 0.75 + 0.3 * phase.cos());
    let report = assert_only_the_move_is_seen(4, swing);
    assert!(report.still && report.warnings.is_empty(), "{report:?}");
}

/// The scene out of focus by `blur` pixels, with the breathing that goes with that.
fn defocused(scene: &Scene, blur: f64) -> Scene {
    let mut scene = scene.clone();
    scene.optics.blur += blur as f32;
    scene.camera = scene.camera.with_lens(scene.camera.lens().zoomed(1.0 + 0.002 * blur));
    scene
}

#[test]
fn a_focus_hunt_is_waited_out() {
    let hunt = |scene: &Scene, phase: f64| defocused(scene, 3.0 * phase.sin().max(0.0)).render();
    assert_eq!(assert_only_the_move_is_seen(9, hunt).warnings, []);
}

#[test]
fn a_focus_that_settles_softer_is_taken_up() {
    let mut scene = squad();
    let mut film = Film::of(&scene);
    let before = film.settle(&scene);
    scene.pieces[0].pose = pose(10.0, 11.0, 30.0);
    let reports = film.run(&defocused(&scene, 0.6), 100);
    assert_placed(&reports[99], &scene.pieces[0]);
    let reports = [vec![before], reports].concat();
    assert!(scene.pieces[1..].iter().all(|piece| moves(&reports, piece.id) == 0));
    assert!(reports.iter().all(|report| !report.warnings.contains(&Warning::CameraMoved { camera: 0 })));
}
