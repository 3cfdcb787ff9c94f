//! Dice that are thrown in drawn video.

use std::time::Duration;

use brikscope_scenes::{DrawnDie, Scene};
use calibration::{Camera, PictureSize, Table};
use changes::{Face, Throw};
use tabletop::{Degrees, Inches, TableSize};
use vision::Frame;

const TABLE: TableSize = TableSize { width: Inches(16.0), depth: Inches(12.0) };

struct Film {
    scene: Scene,
    now: Duration,
}

impl Film {
    /// Its camera also sees beside the table.
    fn new() -> Self {
        let view = TableSize { width: Inches(26.0), ..TABLE };
        let mut scene =
            Scene::new(Table::standard(TABLE), Camera::framing(view, PictureSize::new(800, 450), Degrees(15.0)));
        scene.anchors.clear();
        Self { scene, now: Duration::ZERO }
    }

    fn frame(&self, dice: &[DrawnDie]) -> Frame {
        let mut picture = self.scene.render().rgba();
        dice.iter().for_each(|die| die.paint(&mut picture, &self.scene.camera));
        Frame::from_rgba(picture, self.now)
    }

    fn start(&self, lying: &[DrawnDie]) -> Throw {
        Throw::new(TABLE, (&self.frame(lying), &self.scene.camera), &[])
    }

    /// The faces that come in while some `dice` lie there for so many `tenths` of a second, and whether each is sure.
    fn show(&mut self, throw: &mut Throw, dice: &[DrawnDie], tenths: u32) -> Vec<(u8, bool)> {
        let (frame, mut read) = (self.frame(dice), Vec::new());
        for _ in 0..tenths {
            self.now += Duration::from_millis(100);
            read.extend(throw.watch(&frame.at(self.now), &self.scene.camera));
        }
        read.iter().map(|die| (if let Face::Pips(pips) = die.face { pips } else { 0 }, die.is_sure)).collect()
    }
}

#[test]
fn dice_count_once_each_when_they_have_lain_still_on_the_table_or_beside_it() {
    let mut film = Film::new();
    let [old, first, tray] = [(4.0, 3), (9.0, 5), (21.0, 2)].map(|(x, pips)| DrawnDie::new(x, 6.0, pips));
    let mut throw = film.start(&[old]);
    assert_eq!(film.show(&mut throw, &[old, DrawnDie::new(12.0, 4.0, 6)], 4), []);
    assert_eq!(film.show(&mut throw, &[old, first], 15), [(5, true)]);
    assert_eq!(film.show(&mut throw, &[old, first, tray], 15), [(2, true)]);
    assert_eq!(film.show(&mut throw, &[old], 10), []);
    assert_eq!(film.show(&mut throw, &[DrawnDie::new(14.0, 9.0, 3)], 15), [(3, true)]);
}

#[test]
fn a_die_that_has_only_slid_is_unsure_and_a_nudge_of_the_camera_throws_none() {
    let mut film = Film::new();
    let old = DrawnDie::new(4.0, 6.0, 6);
    let mut throw = film.start(&[old]);
    assert_eq!(film.show(&mut throw, &[old, DrawnDie::new(9.0, 6.0, 4)], 15), [(4, true)]);
    let lying = [old, DrawnDie::new(10.0, 6.3, 4)];
    assert_eq!(film.show(&mut throw, &lying, 15), [(4, false)]);
    film.scene.camera = film.scene.camera.nudged([0.012, -0.008, 0.0], [0.0; 3]);
    assert_eq!(film.show(&mut throw, &lying, 15), []);
}

#[test]
fn a_die_that_a_hand_hid_at_the_start_is_not_of_the_throw() {
    let mut film = Film::new();
    let old = [DrawnDie::new(8.0, 6.0, 6)];
    let earlier = [(film.frame(&old), film.scene.camera.clone())];
    let mut throw = Throw::new(TABLE, (&film.frame(&[]), &film.scene.camera), &earlier);
    assert_eq!(film.show(&mut throw, &old, 15), []);
}
