//! Plain figures, followed through drawn video.

use std::time::Duration;

use brikscope_scenes::{Diorama, Figurine, Rod, Scene};
use calibration::{Camera, PictureSize, Table};
use changes::{Body, Doubt, FollowId, Followed, Follower, Piece, Prospects, Shape, Sight, State, feet_at};
use tabletop::{Degrees, Inches, Outline, Point, Pose, TableSize, TagId};
use vision::{Tracker, Warning};

const TABLE: TableSize = TableSize { width: Inches(24.0), depth: Inches(18.0) };
const FRAME: Duration = Duration::from_millis(100);
const RED: [u8; 3] = Figurine::RED;
const BLUE: [u8; 3] = Figurine::BLUE;

/// A table with no anchors, whose corners were clicked. Each figure's id is its place in the first list.
struct Game {
    table: Diorama,
    tracker: Tracker,
    follower: Follower,
    tops: Vec<(Outline, Inches)>,
    time: Duration,
}

fn clicked(id: u32, feet: Point) -> Piece {
    Piece::clicked(FollowId(id), Pose { at: feet, heading: Degrees(90.0) }, Shape::MINIFIG)
}

impl Game {
    fn new(figures: &[(f64, f64, [u8; 3])]) -> Self {
        let mut scene =
            Scene::new(Table::standard(TABLE), Camera::framing(TABLE, PictureSize::new(960, 640), Degrees(25.0)));
        scene.anchors.clear();
        let mut tracker = Tracker::new(scene.table.clone(), vec![Some(scene.camera.lens().clone())]);
        tracker.fix_camera(0, scene.camera.clone());
        let mut table =
            Diorama::new(scene, figures.iter().map(|&(x, y, colour)| Figurine::new(x, y, colour)).collect());
        // Rubble, which is scenery and gives the camera something to hold on to.
        table.rods.extend((0..24).map(|index| {
            let at = Point::new(1.0 + f64::from(index % 12) * 2.0, if index < 12 { 1.0 } else { 17.0 }, 0.2);
            let end = at.stepped(Degrees(f64::from(index * 67)), Inches(0.7));
            Rod { ends: [at, end], radius: Inches(0.2), colour: [if index % 2 == 0 { 235 } else { 20 }; 3] }
        }));
        let mut follower = Follower::new(TABLE);
        follower.place(table.figurines.iter().zip(0..).map(|(figure, id)| clicked(id, figure.feet)));
        let mut game = Self { table, tracker, follower, tops: Vec::new(), time: Duration::ZERO };
        game.watch(0.5);
        game
    }

    /// Films the table as it is for so many seconds.
    fn watch(&mut self, seconds: f64) {
        let picture = self.table.render();
        for _ in 0..(seconds / FRAME.as_secs_f64()).round() as u32 {
            self.time += FRAME;
            let frame = picture.at(self.time);
            let report = self.tracker.track(std::slice::from_ref(&frame));
            let tagged = Body::of_tags(&report.sightings, &self.table.scene.table);
            let sight = Sight::of_photograph(&frame, report.located(0).unwrap());
            self.follower.watch(&Sight { is_still: Some(report.still), tagged: &tagged, tops: &self.tops, ..sight });
        }
    }

    /// A hand passes over the table, makes a `change`, and leaves.
    fn play(&mut self, change: impl FnOnce(&mut Diorama)) {
        self.table.rods.push(Rod::arm(TABLE.centre()));
        self.watch(0.1);
        self.table.rods.pop();
        change(&mut self.table);
        self.watch(0.8);
    }

    fn piece(&self, id: usize) -> Followed {
        self.follower.pieces().nth(id).unwrap()
    }

    /// Asserts that a piece is surely where its figure stands, within its stated error.
    #[track_caller]
    fn assert_follows(&self, id: usize, figure: usize) {
        let (piece, feet) = (self.piece(id), self.table.figurines[figure].feet);
        assert!(piece.pose.at.distance(feet) < piece.error && piece.error < Inches(0.45), "{piece:?} for {feet:?}");
        assert_eq!((piece.state, piece.doubt), (State::Standing, None));
    }
}

fn put(table: &mut Diorama, figure: usize, x: f64, y: f64) {
    table.figurines[figure].feet = Point::new(x, y, 0.0);
}

#[test]
fn two_sides_that_cross_are_told_apart_by_colour_and_loose_bricks_move_nobody() {
    let mut game = Game::new(&[(8.0, 8.0, RED), (13.0, 8.0, BLUE), (18.0, 12.0, RED)]);
    game.play(|table| {
        put(table, 0, 12.0, 10.0);
        put(table, 1, 9.0, 10.5);
    });
    game.play(|table| {
        let ends = [Point::new(16.0, 9.0, 0.2), Point::new(16.6, 9.0, 0.2)];
        table.rods.push(Rod { ends, radius: Inches(0.3), colour: RED });
    });
    (0..3).for_each(|id| game.assert_follows(id, id));
}

#[test]
fn look_alikes_that_could_have_gone_either_way_are_asked_about_unless_the_game_can_tell() {
    let either_way = |prospects: [Prospects; 2]| {
        let mut game = Game::new(&[(10.0, 9.0, RED), (14.0, 9.0, RED)]);
        prospects.into_iter().zip(0..).for_each(|(prospects, id)| game.follower.expect(FollowId(id), prospects));
        game.play(|table| {
            put(table, 0, 11.8, 6.0);
            put(table, 1, 12.2, 12.5);
        });
        game
    };
    let strangers = either_way([Prospects::default(); 2]);
    let doubts = [0, 1].map(|id| strangers.piece(id).doubt);
    assert_eq!(doubts, [1, 0].map(|other| Some(Doubt::Swapped(FollowId(other)))));
    let squad = either_way([Prospects { squad: Some(7), ..Prospects::default() }; 2]);
    assert_eq!([0, 1].map(|id| squad.piece(id).doubt), [None; 2]);
}

#[test]
fn of_two_look_alikes_the_one_whose_turn_it_is_has_moved_and_the_other_is_gone() {
    for mover in [0, 1] {
        let mut game = Game::new(&[(10.0, 9.0, RED), (14.0, 9.0, RED)]);
        game.follower.expect(FollowId(1 - mover as u32), Prospects { has_turn: false, ..Prospects::default() });
        game.play(|table| table.figurines = vec![Figurine::new(12.0, 12.0, RED)]);
        game.assert_follows(mover, 0);
        assert_eq!(game.piece(1 - mover).state, State::Gone);
    }
}

#[test]
fn a_figure_falls_is_stood_up_is_taken_away_and_comes_back() {
    let mut game = Game::new(&[(8.0, 8.0, RED), (16.0, 8.0, BLUE)]);
    game.play(|table| table.figurines[1].fallen = Some(Degrees(200.0)));
    assert_eq!((game.piece(1).state, game.piece(1).pose.at), (State::Toppled, Point::new(16.0, 8.0, 0.0)));
    game.play(|table| table.figurines[1].fallen = None);
    game.assert_follows(1, 1);
    game.play(|table| table.figurines.truncate(1));
    assert_eq!((game.piece(1).state, game.piece(1).doubt), (State::Gone, None));
    game.play(|table| table.figurines.push(Figurine::new(13.0, 11.0, BLUE)));
    (0..2).for_each(|id| game.assert_follows(id, id));
}

#[test]
fn an_arm_that_rests_on_the_table_hides_one_figure_and_holds_up_no_other() {
    let mut game = Game::new(&[(6.0, 8.0, RED), (16.0, 8.0, BLUE)]);
    game.table.rods.push(Rod::arm(Point::new(6.3, 9.0, 0.0)));
    game.watch(1.0);
    assert_eq!(game.piece(0).state, State::Standing, "a pause is waited out");
    put(&mut game.table, 1, 18.0, 11.0);
    put(&mut game.table, 0, 6.2, 4.0);
    game.watch(3.0);
    assert_eq!((game.piece(0).state, game.piece(0).pose.at.y), (State::Hidden, Inches(8.0)));
    game.assert_follows(1, 1);
    game.table.rods.pop();
    game.watch(0.8);
    game.assert_follows(0, 0);
}

#[test]
fn a_figure_that_is_pushed_with_no_hand_in_view_is_noticed() {
    let mut game = Game::new(&[(8.0, 8.0, RED)]);
    put(&mut game.table, 0, 9.2, 8.0);
    game.watch(1.2);
    game.assert_follows(0, 0);
}

#[test]
fn a_knock_and_a_dimmed_lamp_move_nobody_and_the_next_move_is_followed() {
    let mut game = Game::new(&[(8.0, 8.0, RED), (16.0, 8.0, BLUE), (12.0, 13.0, BLUE)]);
    let before: Vec<Followed> = game.follower.pieces().collect();
    game.play(|table| table.scene.camera = table.scene.camera.nudged([0.02, -0.04, 0.004], [0.0; 3]));
    game.play(|table| table.scene.ground *= 0.7);
    assert_eq!(game.follower.pieces().collect::<Vec<_>>(), before);
    game.play(|table| put(table, 0, 10.0, 11.0));
    game.assert_follows(0, 0);
}

#[test]
fn a_camera_that_is_turned_away_moves_nobody_and_says_so_until_it_is_turned_back() {
    let mut game = Game::new(&[(8.0, 8.0, RED), (16.0, 8.0, BLUE), (12.0, 13.0, BLUE)]);
    let camera = game.table.scene.camera.clone();
    assert!(game.follower.vouches_for_camera());
    game.play(|table| table.scene.camera = camera.nudged([0.12, 0.16, 0.3], [0.0; 3]));
    game.watch(3.0);
    assert_eq!((game.follower.warning(), game.piece(0).state), (Some(Warning::OtherView { camera: 0 }), State::Hidden));
    assert!(!game.follower.vouches_for_camera());
    game.play(|table| table.scene.camera = camera);
    assert_eq!(game.follower.warning(), None);
    (0..3).for_each(|id| game.assert_follows(id, id));
}

#[test]
fn a_look_alike_on_a_tag_is_not_taken_for_a_figure_that_has_left() {
    let mut game = Game::new(&[(8.0, 8.0, RED)]);
    game.play(|table| {
        table.scene.place(TagId(20), Pose { at: Point::new(11.0, 8.0, 0.26), heading: Degrees(90.0) });
        table.figurines = vec![Figurine { feet: Point::new(11.0, 9.1, 0.13), ..table.figurines[0] }];
    });
    assert_eq!(game.piece(0).state, State::Gone);
}

#[test]
fn a_figure_on_drawn_terrain_is_at_its_height() {
    let mut game = Game::new(&[(15.0, 9.0, RED)]);
    game.tops.push((Outline::rectangle(Point::new(16.0, 11.0, 0.0), Point::new(21.0, 15.0, 0.0)), Inches(3.0)));
    game.play(|table| table.figurines[0].feet = Point::new(18.0, 13.0, 3.0));
    game.assert_follows(0, 0);
}

#[test]
fn a_click_on_a_figure_corrects_and_one_ahead_of_the_model_waits_for_it() {
    let mut game = Game::new(&[(8.0, 8.0, RED), (16.0, 8.0, RED)]);
    let on_map = |id: u32, x: f64, y: f64| Piece { is_there: false, ..clicked(id, Point::new(x, y, 0.0)) };
    game.follower.place([on_map(0, 16.0, 8.0), on_map(1, 8.0, 8.0)]);
    game.assert_follows(0, 1);
    game.follower.place([on_map(0, 16.0, 12.0), on_map(2, 4.0, 12.0)]);
    game.assert_follows(0, 1);
    assert_eq!(game.piece(2).state, State::Hidden);
    game.play(|table| table.figurines.push(Figurine::new(4.0, 12.0, BLUE)));
    game.assert_follows(2, 2);
}

#[test]
fn a_click_anywhere_on_a_figure_finds_its_feet_and_one_on_the_table_stays_there() {
    let game = Game::new(&[(20.0, 14.0, RED)]);
    let (frame, camera) = (game.table.render(), &game.table.scene.camera);
    let found = |at: Point| feet_at(&frame, camera, camera.project(at).unwrap(), &[]).unwrap();
    for height in [0.1, 0.8, 1.4] {
        let feet = found(Point::new(20.0, 14.0, height));
        assert!(feet.distance(Point::new(20.0, 14.0, 0.0)) < Piece::CLICK_ERROR, "{feet:?} from {height} in up");
    }
    assert!(found(TABLE.centre()).distance(TABLE.centre()) < Inches(0.01));
}
