//! Someone with a table, a camera and a home folder, who gets a battle ready.

use std::path::{Path, PathBuf};

use battle::{Battle, Home};
use calibration::{Camera, PictureSize, Table};
use egui::{Key, Pos2, Rect, vec2};
use scenes::Scene;
use tabletop::{Degrees, Inches, Point, Pose, TableSize, TagId};
use tempfile::TempDir;
use vision::Frame;

use crate::player::Player;

pub(crate) const TABLE: TableSize = TableSize { width: Inches(30.0), depth: Inches(20.0) };
const PICTURE: PictureSize = PictureSize::new(1280, 720);

/// A small table with its anchors down, seen from `tilt` degrees off vertical.
pub(crate) fn bare_table(tilt: f64) -> Scene {
    Scene::new(Table::standard(TABLE), Camera::framing(TABLE, PICTURE, Degrees(tilt)))
}

/// Lays tags on bases in a row from `x`, `y` rightwards, two inches apart and facing `heading`.
pub(crate) fn lay_row(scene: &mut Scene, ids: &[u16], (x, y): (f64, f64), heading: f64) {
    for (&id, step) in ids.iter().zip(0..) {
        scene.place(TagId(id), Pose { at: Point::new(x + 2.0 * f64::from(step), y, 0.26), heading: Degrees(heading) });
    }
}

/// The folders of one test.
pub(crate) struct House(TempDir);

impl House {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn home(&self) -> Home {
        Home::at(self.path("home"))
    }

    pub(crate) fn start(&self) -> Player {
        Player::at_home(&self.path("home"))
    }

    /// Saves a frame as a photograph.
    pub(crate) fn photo(&self, name: &str, frame: &Frame) -> PathBuf {
        let path = self.path(name);
        frame.rgba().save(&path).unwrap();
        path
    }

    /// The battle that was last played, as it is on disk.
    pub(crate) fn battle(&self) -> Battle {
        Battle::read(&self.home().battles()[0].folder).unwrap()
    }
}

/// A battle in `folder` that these `orders` have set up, with seeded dice.
pub(crate) fn scripted(folder: &Path, rules: &str, orders: &str) -> Battle {
    let mut battle = Battle::create(folder, rules::Settings::new(rules), 7).unwrap();
    let mut deaf = |_: &Battle, _: live::RunEvent<'_>| Ok(());
    let mut runner = live::ScriptRunner::new(&mut battle, &mut deaf);
    runner.run(text::Document::new("the test's orders", orders), folder).unwrap();
    runner.finish().unwrap();
    battle
}

/// Runs this test again in a process that has these environment variables.
pub(crate) fn rerun_with(variables: &[(&str, &Path)]) {
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.args(["--exact", std::thread::current().name().unwrap()]).envs(variables.iter().copied());
    let report = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(report.contains(" 1 passed;"), "{report}");
}

impl Player {
    /// From the home screen to the first step of set-up.
    pub(crate) fn begin_battle(&mut self, rules: &str) {
        self.click("New battle");
        self.click(rules::RULESETS.iter().find(|ruleset| ruleset.key == rules).unwrap().name);
        self.click("Next: camera");
    }

    pub(crate) fn type_in(&mut self, label: &str, text: &str) {
        self.find(label).scroll_to_me();
        self.fill(label, text);
        self.press(Key::Enter);
    }

    pub(crate) fn use_photo(&mut self, photo: &Path) {
        self.type_in("Photo or video", photo.to_str().unwrap());
    }

    /// From the first step of set-up to the end of it, with anchors that lie anywhere.
    pub(crate) fn set_up_from(&mut self, photo: &Path, last_button: &str) {
        self.use_photo(photo);
        self.click("Next: print");
        self.click("Next: table");
        self.expect("Found a table");
        self.vouch_for_the_printer();
        for button in ["Next: check", "Next: tape", last_button] {
            self.click(button);
        }
    }

    /// Says that the printed ruler is exact, if set-up asks.
    pub(crate) fn vouch_for_the_printer(&mut self) {
        if self.sees("How long is the ruler") {
            self.click("It is exact");
        }
    }

    /// From the first step of set-up to the armies.
    pub(crate) fn set_up_no_camera(&mut self) {
        self.click("Go on with no camera");
        self.click("Next: armies");
    }

    /// Where a point of the table is on the screen during set-up, which shows the whole picture.
    pub(crate) fn in_picture(&self, scene: &Scene, point: Point) -> Pos2 {
        let (view, pixel) = (self.canvas(), scene.camera.project(point).unwrap());
        let size = vec2(PICTURE.width as f32, PICTURE.height as f32);
        view.center()
            + (vec2(pixel.x as f32 + 0.5, pixel.y as f32 + 0.5) - size / 2.0) * (view.size() / size).min_elem()
    }

    pub(crate) fn canvas(&self) -> Rect {
        use egui_kittest::kittest::Queryable;
        self.window.get_by_role_and_label(egui::Role::Canvas, "Table").rect()
    }

    /// Ends the turn by its key, which asks first.
    pub(crate) fn end_turn(&mut self) {
        self.press(Key::E);
        self.press(Key::Space);
    }

    pub(crate) fn menu(&mut self, item: &str) {
        self.click("Menu");
        self.click(item);
    }

    /// Drags a box round the free tags from `first` to `last`.
    pub(crate) fn box_tags(&mut self, first: u16, last: u16) {
        let [first, last] = [first, last].map(|id| format!("Free tag {id}"));
        self.expect(&last);
        let both = self.find(&first).rect().union(self.find(&last).rect());
        self.drag(both.min, both.max);
    }
}
