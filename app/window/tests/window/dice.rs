//! Real dice, thrown for the camera or photographed.

use battle::Origin;
use rules::{DieSource, Event, ThrownDie};
use scenes::{Diorama, DrawnDie};

use crate::host::House;
use crate::player::Player;
use crate::quick_start::plain_table;

fn with_dice(table: &Diorama, dice: &[DrawnDie]) -> image::RgbaImage {
    let mut picture = table.render().rgba();
    dice.iter().for_each(|die| die.paint(&mut picture, &table.scene.camera));
    picture
}

/// A row of dice from `x` on.
fn row(x: f64, y: f64, faces: &[u8]) -> Vec<DrawnDie> {
    faces.iter().zip(0..).map(|(&face, place)| DrawnDie::new(x + 1.4 * f64::from(place), y, face)).collect()
}

fn throws(house: &House) -> Vec<Vec<ThrownDie>> {
    let thrown = |event: &Event| if let Event::Thrown { dice } = event { Some(dice.clone()) } else { None };
    house.battle().history().flat_map(|line| &line.events).filter_map(thrown).collect()
}

fn faces(dice: &[ThrownDie]) -> Vec<u16> {
    dice.iter().map(|die| die.face).collect()
}

impl Player {
    fn start_plain_battle(&mut self, table: &Diorama) {
        self.click_corners(table);
        self.fill("Near edge", "30");
        self.fill("Side edge", "20");
        self.expect("The table is 30.0 × 20.0 in");
        self.click_figures(table, false);
    }

    /// Has all of Red take aim.
    fn aim_volley(&mut self, table: &Diorama) {
        let [from, to] = [(1.0, 3.0), (28.0, 8.0)].map(|(x, y)| self.on_table(table, tabletop::Point::new(x, y, 0.0)));
        self.drag(from, to);
        self.click("Blue 3,");
        self.expect("Roll 5 dice");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_volley_of_five_takes_two_throws_and_no_key() {
    brikscope_tests::webcam::Webcams::in_this_test(|webcams| {
        let (house, table) = (House::new(), plain_table());
        let lying = row(4.0, 10.0, &[2, 6]);
        let webcam = webcams.serve(0, &with_dice(&table, &lying));
        let show = |dice: &[&[DrawnDie]]| webcam.show(&with_dice(&table, &[&lying[..], &dice.concat()].concat()));
        let mut host = house.start();
        host.click("Quick start");
        host.click("Use Emulated Webcam");
        host.start_plain_battle(&table);
        host.aim_volley(&table);
        host.expect("Red rolls to hit");
        host.let_the_camera_look();
        let (clicks, first) = (host.clicks, row(12.0, 9.0, &[5, 1, 6]));

        show(&[&first]);
        host.expect("3 read, and 2 more to come");
        show(&[&first, &row(13.0, 11.5, &[2, 4])]);
        host.expect("Red rolls for damage to");
        host.expect("Roll 3 dice");
        host.let_the_camera_look();
        show(&[&first, &row(19.0, 11.0, &[6, 1, 5])]);
        host.expect("1 kill");
        assert_eq!(host.clicks, clicks);

        let thrown = throws(&house);
        assert_eq!(Vec::from_iter(thrown.iter().map(|dice| faces(dice))), [vec![5, 1, 6, 2, 4], vec![6, 1, 5]]);
        assert!(thrown.concat().iter().all(|die| die.source == DieSource::Camera));
        assert!(thrown[1][0].at.unwrap().plan_distance(tabletop::Point::new(19.0, 11.0, 0.0)).0 < 0.4);
        assert!(house.battle().history().all(|line| line.origin != Origin::Camera), "{}", host.text());
    });
}

impl Player {
    /// Gives the camera a moment to see the table as it is before a throw.
    #[cfg(target_os = "linux")]
    fn let_the_camera_look(&mut self) {
        let start = std::time::Instant::now();
        self.wait_until("a moment to pass", |_| start.elapsed().as_secs() >= 2);
    }
}

#[test]
fn a_photograph_typing_and_the_program_share_a_throw_and_an_emblem_is_asked_about_once() {
    let (house, table) = (House::new(), plain_table());
    let mut host = house.start();
    host.click("Quick start");
    host.use_photo(&house.photo("table.png", &table.render()));
    host.start_plain_battle(&table);
    let photograph = |host: &mut Player, dice: &[DrawnDie]| {
        let middle = image::imageops::crop_imm(&with_dice(&table, dice), 440, 290, 400, 140).to_image();
        middle.save(house.path("dice.png")).unwrap();
        host.drop_file(&house.path("dice.png"));
    };
    let star = DrawnDie { pips: None, ..DrawnDie::new(17.0, 10.0, 1) };

    host.aim_volley(&table);
    photograph(&mut host, &row(11.5, 10.0, &[2, 3, 4, 5, 6, 2]));
    host.expect("1 too many");
    host.click("Forget these dice");
    photograph(&mut host, &[row(12.0, 10.0, &[1, 1, 3]), vec![star]].concat());
    host.expect("Is the emblem a 1 or a 6?");
    host.click("Make die 4 a 6");
    host.click("Make die 3 a 4");
    host.expect("4 read, and 1 more to come");
    host.write("5");
    host.press(egui::Key::Enter);
    host.expect("Roll 3 dice");
    photograph(&mut host, &[star]);
    host.expect("1 read, and 2 more to come");
    host.click("Roll the rest");
    host.expect("kill");

    let thrown = throws(&house);
    let sources = |dice: &[ThrownDie]| Vec::from_iter(dice.iter().map(|die| die.source));
    use DieSource::{Photograph, Player as Hand, Program};
    assert_eq!(faces(&thrown[0]), [1, 1, 4, 6, 5]);
    assert_eq!(sources(&thrown[0]), [Photograph, Photograph, Hand, Photograph, Hand]);
    assert_eq!((thrown[1][0].face, sources(&thrown[1])), (6, vec![Photograph, Program, Program]));
}
