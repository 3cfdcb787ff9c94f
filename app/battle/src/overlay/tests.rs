use std::collections::HashSet;
use std::time::Duration;

use calibration::{Camera, PictureSize};
use rules::{Condition, Design, Dice, Event, Game, Piece, PieceId, Placement, Referee, Roll, Settings, SideId};
use tabletop::{Degrees, Inches, Point};

use super::*;

const BOUNDS: Rect = Rect { min: [0.0; 2], max: [1280.0, 720.0] };

fn camera() -> Camera {
    Camera::looking_at(Point::new(24.0, -12.0, 40.0), Point::new(24.0, 16.0, 0.0), 950.0, PictureSize::new(1280, 720))
}

fn draw(overlay: &Overlay, layout: &mut LabelLayout) -> Vec<Primitive> {
    let camera = camera();
    let project = |point| camera.project(point).map(|pixel| [pixel.x as f32, pixel.y as f32]);
    let measure = |text: &str, size: f32| text.chars().count() as f32 * size * 0.55;
    overlay.project(&Viewport { project: &project, measure: &measure, bounds: BOUNDS, scale: 1.0 }, layout).primitives
}

/// `count` figures in close ranks.
fn crowd(count: u32) -> Game {
    let mut game = Game::new(Settings::new("freeplay"));
    let referee = Referee::new(game.settings()).unwrap();
    for index in 0..count {
        let design = Design::new(referee.catalogue().units[0].key.as_str(), &[]);
        let mut piece =
            referee.recruit(&game, &format!("Trooper {index}"), Some(SideId(index as u8 % 6)), design).unwrap();
        let at = Point::new(4.0 + f64::from(index % 20) * 2.1, 4.0 + f64::from(index / 20) * 3.0, 0.0);
        piece.placement = Some(Placement::exact(at, Degrees(90.0)));
        game.apply(&Event::Added { piece: Box::new(piece) });
    }
    game
}

fn named<'a>(game: &Game, pieces: impl Iterator<Item = &'a Piece>) -> Overlay {
    let mut overlay = Overlay::new();
    pieces.for_each(|piece| _ = overlay.piece(game, piece, RingStyle::default()).name(game, piece));
    overlay
}

fn texts(marks: &[Primitive]) -> Vec<(&str, Spot)> {
    marks
        .iter()
        .filter_map(
            |mark| if let Primitive::Text { text, centre, .. } = mark { Some((text.as_str(), *centre)) } else { None },
        )
        .collect()
}

fn plates(marks: &[Primitive]) -> Vec<Rect> {
    marks.iter().filter_map(|mark| if let Primitive::Plate { rect, .. } = mark { Some(*rect) } else { None }).collect()
}

#[test]
fn a_ring_lies_on_the_table_in_perspective() {
    let (mut overlay, centre) = (Overlay::new(), Point::new(10.0, 20.0, 2.0));
    overlay.shape(&rules::Shape::Ring { centre, radius: Inches(6.0) }, Pen::solid(Colour::WHITE, 2.0));
    let Some(Primitive::Line { points, closed: true, .. }) = draw(&overlay, &mut LabelLayout::default()).pop() else {
        panic!("no ring")
    };
    assert!(points.len() > 40);
    for [x, y] in points {
        let on_table = camera().locate(calibration::Pixel::new(x.into(), y.into()), centre.z).unwrap();
        assert!((on_table.distance(centre).0 - 6.0).abs() < 0.01);
    }
}

#[test]
fn a_ring_that_passes_behind_the_camera_is_broken_and_not_filled() {
    let mut overlay = Overlay::new();
    overlay.shape(
        &rules::Shape::Ring { centre: Point::new(24.0, -60.0, 0.0), radius: Inches(80.0) },
        Pen::solid(Colour::WHITE, 2.0).filled(0.5),
    );
    let marks = draw(&overlay, &mut LabelLayout::default());
    assert!(!marks.is_empty() && marks.iter().all(|mark| matches!(mark, Primitive::Line { closed: false, .. })));
}

#[test]
fn sides_and_states_differ_in_shape_and_not_only_in_colour() {
    let piece = crowd(1).pieces().next().unwrap().clone();
    let shape = |side: Option<u8>, condition, trace| {
        let mut piece = piece.clone();
        (piece.side, piece.condition) = (side.map(SideId), condition);
        let marks = draw(
            Overlay::new().piece(&Game::default(), &piece, RingStyle { trace, ..RingStyle::default() }),
            &mut LabelLayout::default(),
        );
        let lines = marks
            .into_iter()
            .filter_map(|mark| if let Primitive::Line { points, .. } = mark { Some(points) } else { None });
        format!("{:?}", lines.collect::<Vec<_>>())
    };
    let mut shapes: HashSet<String> =
        (0..6).map(Some).chain([None]).map(|side| shape(side, Condition::Standing, RingKind::Seen)).collect();
    shapes.extend([Condition::Down, Condition::Dead].map(|condition| shape(Some(0), condition, RingKind::Seen)));
    shapes.extend([RingKind::Remembered, RingKind::Pinned].map(|trace| shape(Some(0), Condition::Standing, trace)));
    assert_eq!(shapes.len(), 11);
}

#[test]
fn labels_stay_put_when_another_goes_and_comes_back() {
    let (game, mut layout) = (crowd(200), LabelLayout::default());
    let first = draw(&named(&game, game.pieces()), &mut layout);
    for skipped in [1, 0] {
        let later = draw(&named(&game, game.pieces().skip(skipped)), &mut layout);
        assert!(
            texts(&first).iter().filter(|(name, _)| *name != "Trooper 0").all(|label| texts(&later).contains(label))
        );
    }
}

#[test]
fn a_moment_shows_its_dice_and_its_last_word_and_then_goes() {
    let (game, piece) = (crowd(1), PieceId(1));
    let mut roll = Roll::default();
    (roll.purpose, roll.piece, roll.dice) = ("damage".to_owned(), Some(piece), Dice::new(1, 6) + Dice::new(1, 10) + 2);
    let events = [
        Event::Rolled { roll, faces: vec![5, 9], total: 16 },
        Event::Became { piece, condition: Condition::Dead, by: None },
        Event::Outcome { piece: Some(piece), verdict: rules::Verdict::Hit, word: "Hit".to_owned() },
    ];
    let at = |age| draw(Overlay::new().moment(&game, &events, age), &mut LabelLayout::default());
    let settled = at(Overlay::SETTLED);
    assert_eq!(texts(&settled).iter().map(|(text, _)| *text).collect::<Vec<_>>(), ["9", "+2 = 16", "damage", "KILLED"]);
    assert_eq!(plates(&settled).iter().filter(|plate| plate.size()[0] < 8.0).count(), 5, "the d6's pips");
    assert_eq!(at(Overlay::FADING), settled);
    assert!(at(Duration::ZERO).is_empty() && at(Overlay::GONE).is_empty());
}

#[test]
fn a_volley_shows_one_shot_at_a_time_and_then_every_outcome_with_no_dice() {
    let game = crowd(6);
    let shot = |number: u32| {
        let (attacker, target) = (PieceId(number), PieceId(number + 3));
        let [from, to] = [attacker, target].map(|piece| game.piece(piece).unwrap().at().unwrap());
        let attack = serde_json::json!({ "event": "attack", "attacker": attacker, "target": target, "weapon": "",
            "from": from, "to": to, "distance": { "value": 1.0, "error": 0.0 } });
        let roll = Roll { purpose: format!("roll {number}"), dice: Dice::new(1, 6), ..Roll::default() };
        let outcome =
            Event::Outcome { piece: Some(target), verdict: rules::Verdict::Miss, word: format!("word {number}") };
        [serde_json::from_value(attack).unwrap(), Event::Rolled { roll, faces: vec![1], total: 1 }, outcome]
    };
    let events = [1, 2, 3].map(shot).concat();
    let words = |age| {
        let drawn = draw(Overlay::new().moment(&game, &events, age), &mut LabelLayout::default());
        texts(&drawn).iter().map(|(text, _)| *text).collect::<Vec<_>>().join(", ")
    };
    for number in 1..=3 {
        let age = Overlay::lead_in(&events) * number / 3 - Duration::from_millis(50);
        assert_eq!(words(age), format!("roll {number}, WORD {number}"));
    }
    assert_eq!(words(Overlay::SETTLED), "WORD 1, WORD 2, WORD 3");
}

#[test]
fn triangles_cover_each_emblem_exactly() {
    let area = |points: &[Spot]| {
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        sides.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f32>().abs() / 2.0
    };
    for side in 0..6 {
        let corners = Emblem::of(Some(SideId(side))).corners();
        let covered: f32 =
            triangles(&corners).iter().map(|triangle| area(&triangle.map(|index| corners[index as usize]))).sum();
        assert!((covered - area(&corners)).abs() < 1e-3, "side {side}");
    }
}
