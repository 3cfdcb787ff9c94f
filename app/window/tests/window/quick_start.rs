//! A game with nothing printed.

use battle::Origin;
use egui::{Key, Pos2};
use egui_kittest::kittest::Queryable;
use scenes::{Diorama, Figurine};
use tabletop::{Inches, Point};

use crate::host::{House, TABLE, bare_table};
use crate::player::Player;

/// Five red figures in a row, and five blue ones facing them.
pub(crate) fn plain_table() -> Diorama {
    let mut scene = bare_table(25.0);
    scene.anchors.clear();
    let row = |y: f64, colour| (0..5).map(move |place| Figurine::new(7.0 + 4.0 * f64::from(place), y, colour));
    Diorama::new(scene, row(5.0, Figurine::RED).chain(row(15.0, Figurine::BLUE)).collect())
}

impl Player {
    pub(crate) fn click_corners(&mut self, table: &Diorama) {
        self.expect("Click the table's near left corner");
        self.wait_until("the picture", |player| player.text().lines().any(|line| line == "Table"));
        for corner in TABLE.corners() {
            self.click_at(self.in_picture(&table.scene, corner));
        }
    }

    /// Where a point is on the screen once the view is cropped to the table.
    pub(crate) fn on_table(&self, table: &Diorama, point: Point) -> Pos2 {
        let seen = |point: Point| {
            table.scene.camera.project(point).map(|pixel| egui::pos2(pixel.x as f32, pixel.y as f32)).unwrap()
        };
        let (around, step) =
            (egui::Rect::from_points(&TABLE.corners().map(seen)).scale_from_center(1.0 + 2.0 * 0.012), 1280.0 / 96.0);
        let subject = egui::Rect { min: (around.min / step).floor() * step, max: (around.max / step).ceil() * step };
        let subject = subject.intersect(egui::Rect::from_min_max(Pos2::ZERO, egui::pos2(1280.0, 720.0)));
        self.canvas().center() + (seen(point) - subject.center()) * (self.canvas().size() / subject.size()).min_elem()
    }

    /// Clicks each figure's chest, perhaps removes the last and clicks it again, and starts the battle.
    pub(crate) fn click_figures(&mut self, table: &Diorama, is_second_guessed: bool) {
        self.click("Next: figures");
        self.expect("Click each of Red's figures");
        self.wait_until("the picture", |player| !player.sees("Waiting for the camera"));
        for (index, figure) in table.figurines.iter().enumerate() {
            if index == 5 {
                self.click("Blue");
            }
            self.click_at(self.on_table(table, figure.feet.at_height(Inches(0.8))));
        }
        let shown = |count| move |player: &Self| player.window.query_all_by_label("Portrait").count() == count;
        self.wait_until("ten portraits", shown(10));
        if is_second_guessed {
            self.click_at(self.window.query_all_by_label("Portrait").last().unwrap().rect().center());
            self.click("Remove Blue 5");
            self.wait_until("nine portraits", shown(9));
            self.click_at(self.on_table(table, table.figurines[9].feet.at_height(Inches(0.8))));
            self.wait_until("the tenth again", shown(10));
        }
        assert!(!self.text().to_lowercase().contains("tag"), "{}", self.text());
        self.click("Start the battle");
        self.expect("Camera: 10 seen");
    }
}

fn place_of(house: &House, name: &str) -> Point {
    house.battle().game().pieces().find(|piece| piece.name == name).unwrap().at().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn from_a_first_start_to_a_followed_move_and_a_shot_takes_under_thirty_clicks() {
    brikscope_tests::webcam::Webcams::in_this_test(|webcams| {
        let (house, mut table) = (House::new(), plain_table());
        let webcam = webcams.serve(0, &table.render().rgba());
        let mut host = house.start();
        host.click("Quick start");
        host.click("Use Emulated Webcam");
        host.click_corners(&table);
        assert!(host.sees("Now give one length") && !host.text().to_lowercase().contains("tag"), "{}", host.text());
        host.fill("Near edge", "30");
        host.expect("The table is about 30.0 ×");
        host.click_figures(&table, false);

        table.figurines[1].feet.y += Inches(4.0);
        webcam.show(&table.render().rgba());
        host.expect("Red 2 moves");
        let (moved, error) = (place_of(&house, "Red 2"), house.battle().rig().unwrap().cameras[0].depth_error.unwrap());
        assert!(moved.distance(table.figurines[1].feet) < Inches(0.3) + error * 0.5, "{moved:?}");
        host.click("Red 2,");
        host.click("Blue 2,");
        host.press(Key::Space);
        host.expect("Red 2 shoots Blue 2");
        assert!(host.clicks <= 30, "{} clicks", host.clicks);
    });
}

#[test]
fn with_photographs_studs_give_the_size_and_questions_are_answered_on_the_table() {
    let (house, mut table) = (House::new(), plain_table());
    let mut host = house.start();
    host.click("Quick start");
    host.use_photo(&house.photo("first.png", &table.render()));
    host.click_corners(&table);
    host.click("Count studs");
    for x in [3.0, 3.0 + 64.0 * 8.0 / 25.4] {
        host.click_at(host.in_picture(&table.scene, Point::new(x, 10.0, 0.0)));
    }
    host.fill("Studs along it", "64");
    host.fill("Side edge", "20");
    host.expect("The table is 30.0 × 20.0 in");
    host.click_figures(&table, true);

    table.figurines[0].fallen = Some(tabletop::Degrees(190.0));
    table.figurines.pop();
    host.menu("Camera and table");
    host.click("Remove first.png");
    host.use_photo(&house.photo("second.png", &table.render()));
    for step in ["Same camera", "Next: print", "Next: table"] {
        host.click(step);
    }
    host.expect("The table is 30.0");
    for step in ["Next: check", "Next: tape", "Done"] {
        host.click(step);
    }
    host.expect("Red 1 has fallen over. Dead?");
    host.click("Later");
    host.expect("Blue 5 is gone");
    host.click("Dead");
    host.click("Red 1,");
    host.click("Alive");
    let battle = house.battle();
    let dead: Vec<&str> =
        battle.game().pieces().filter(|piece| !piece.is_alive()).map(|piece| &piece.name[..]).collect();
    assert!(dead == ["Blue 5"] && !host.sees("Dead?") && battle.history().all(|line| line.origin != Origin::Camera));
}

#[test]
fn the_sample_follows_a_squad_by_itself_and_then_prints_tags_for_one() {
    let house = House::new();
    let mut host = house.start();
    host.click("Play the sample battle");
    host.expect("The camera saw the bricks move");
    let battle = house.battle();
    let moves: Vec<_> = battle.history().filter(|line| line.origin == Origin::Camera).collect();
    assert!(moves.len() == 5 && moves.iter().all(|line| line.time.as_secs() < 30), "{moves:?}");
    assert!(host.sees("Camera: 26 seen") && !host.sees("Is this"), "{}", host.text());

    host.menu("Print tags");
    host.expect("This camera reads tags down to a 6 × 6 tile");
    host.click("None");
    host.click("Alpha");
    host.click("Make the PDF");
    host.expect("2 pages saved");
    assert_eq!(house.battle().reservations().count(), 5);
    host.click("Battle");
    host.expect("Camera: 26 seen");
}
