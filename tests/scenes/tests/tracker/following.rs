//! Pieces over time: standing, moving, hidden, lifted and doubled.

use brikscope_scenes::{Cover, Piece, Scene};
use calibration::{Camera, Table};
use tabletop::{Inches, Point, Presence, Sighting, TagId};
use vision::{Report, Warning};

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
