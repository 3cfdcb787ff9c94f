//! One battle from the first start to the second evening, with no file edited by hand.

use battle::Battle;
use egui::{Key, vec2};
use rules::{Event, Piece};
use scenes::Scene;
use tabletop::{Inches, Point};

use crate::evening::Evening;
use crate::host::{House, bare_table, lay_row};

const RED_TAGS: [u16; 5] = [10, 11, 12, 13, 14];
const BLUE_TAGS: [u16; 5] = [20, 21, 22, 23, 24];

/// Two ranks of five that face each other, seen from `tilt` degrees off vertical.
fn battlefield(tilt: f64) -> Scene {
    let mut scene = bare_table(tilt);
    lay_row(&mut scene, &RED_TAGS, (6.5, 5.8), 90.0);
    lay_row(&mut scene, &BLUE_TAGS, (6.5, 12.5), 270.0);
    scene
}

impl Evening {
    fn clicks_for(&mut self, doing: impl FnOnce(&mut Self)) -> usize {
        let before = self.player.clicks;
        doing(self);
        self.player.clicks - before
    }

    fn muster_and_deploy(&mut self) {
        for step in ["Build a new army", "SpaceMan", "Add a weapon or gear", "Grenade", "Add a weapon or gear", "CB"] {
            self.player.click(step);
        }
        self.player.fill("Unit name", "Trooper");
        self.player.type_in("Number of Trooper", "5");
        for step in ["Save and field for Red", "Field Red army", "Next: deploy", "Alpha"] {
            self.player.click(step);
        }
        self.player.box_tags(RED_TAGS[0], RED_TAGS[4]);
        self.player.box_tags(BLUE_TAGS[0], BLUE_TAGS[4]);
        self.player.expect("10 of 10 on the table");
        self.player.click("To battle");
        self.player.expect("10 seen");
        self.player.press(Key::E);
        // Both ranks stand ahead of their deployment strips, which the players wave through.
        if self.house.battle().game().turn().round == 0 {
            self.player.press(Key::Space);
        }
        assert_eq!(self.house.battle().game().turn().round, 1, "{}", self.player.text());
    }

    fn volley(&mut self) {
        let clicks = self.clicks_for(|night| {
            night.click_piece("Trooper 3");
            night.click_piece("Trooper 8");
            night.player.expect("Roll 5 dice");
            night.roll("62222");
            night.roll("6");
        });
        assert!(clicks <= 3, "a volley of five took {clicks} clicks");
        assert_eq!(
            (self.count(|event| matches!(event, Event::Attack { .. })), self.dead().len()),
            (5, 1),
            "{}",
            self.player.text()
        );
        // The six is dealt to any of the five, and the rest of the evening is written for Trooper 8's death.
        if self.house.battle().game().pieces().any(|piece| piece.name == "Trooper 8" && piece.is_alive()) {
            self.player.click("Undo");
            self.volley();
        }
    }

    fn grenade(&mut self) {
        let clicks = self.clicks_for(|night| {
            night.click_piece("Trooper 7");
            night.player.click("Throw Grenade");
            night.player.click_at(night.at("Trooper 1").lerp(night.at("Trooper 7"), 0.2));
            night.roll("6");
            night.finish_with(2);
        });
        assert!(clicks <= 4, "a grenade took {clicks} clicks");
        assert!(self.count(|event| matches!(event, Event::Blast { .. })) > 0, "{}", self.player.text());
    }

    fn melee(&mut self) {
        self.player.press(Key::Escape);
        let (blue, red) = (self.at("Trooper 10"), self.at("Trooper 5"));
        self.player.drag(blue, blue.lerp(red, 0.8));
        self.player.press(Key::Escape);
        self.click_piece("Trooper 10");
        self.player.click("Strike");
        self.click_piece("Trooper 5");
        self.roll("2");
        self.finish_with(2);
        assert!(
            self.count(|event| matches!(event, Event::Rolled { .. })) >= 2,
            "a strike and a counter:\n{}",
            self.player.text()
        );
    }

    fn breach_and_undo(&mut self) {
        let walls = |night: &Self| night.house.battle().game().terrain().len();
        let middle = self.player.canvas().lerp_inside([0.62, 0.5]);
        self.player.press(Key::Escape);
        self.player.click("Terrain");
        self.player.drag(middle - vec2(0.0, 120.0), middle + vec2(0.0, 120.0));
        self.player.click("Breach");
        self.player.drag(middle - vec2(40.0, 0.0), middle + vec2(40.0, 0.0));
        assert_eq!(walls(self), 2, "{}", self.player.text());
        self.player.press(Key::Escape);
        self.player.click("Undo");
        assert_eq!(walls(self), 1);
    }
}

fn places(battle: &Battle) -> Vec<Option<Point>> {
    battle.game().pieces().map(Piece::at).collect()
}

#[test]
fn from_the_first_start_to_the_second_evening() {
    let house = House::new();
    let mut night = Evening { player: house.start(), house };
    night.player.begin_battle("tome");
    night.player.set_up_from(&night.house.photo("table.png", &battlefield(15.0).render()), "Next: armies");
    night.muster_and_deploy();
    night.volley();
    night.player.click("End turn");
    night.grenade();
    night.melee();
    night.breach_and_undo();

    night.player.menu("Pack up");
    night.player.click("Pack up now");
    night.player.expect("table.jpg, map.png, roster.txt");
    let Evening { house, player: host } = night;
    drop(host);
    let packed = house.battle();
    let roster = std::fs::read_to_string(packed.folder().join("packed/roster.txt")).unwrap();
    assert!(roster.contains("Trooper 8: 10.5 in by 11.4 in, dead, tag 22"), "{roster}");

    // Next week the camera is elsewhere, and one figure is put down an inch and a half from its ghost.
    let mut scene = battlefield(35.0);
    scene.pieces.iter_mut().find(|piece| piece.id.0 == 23).unwrap().pose.at.y += Inches(1.5);
    house.photo("table.png", &scene.render());
    let mut host = house.start();
    host.expect("Turn 1, packed up");
    host.click("Continue");
    host.expect("1.5 in off");
    assert!(host.sees("Trooper 9") && !host.sees("Trooper 6"), "only what is out of place is listed:\n{}", host.text());
    assert_eq!(places(&house.battle()), places(&packed));
    host.click("Close enough");
    host.expect("End turn");

    let resumed = house.battle();
    let moves = |battle: &Battle| {
        battle.history().flat_map(|it| &it.events).filter(|it| matches!(it, Event::Moved { .. })).count()
    };
    assert_eq!((resumed.game().turn(), moves(&resumed)), (packed.game().turn(), moves(&packed)));
    let stray = resumed.game().pieces().find(|piece| piece.name == "Trooper 9").unwrap();
    assert!(stray.at().unwrap().distance(Point::new(12.5, 12.9, 0.0)) < Inches(0.25));
}
