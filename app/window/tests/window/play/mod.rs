//! The play screen.

mod attacks;
mod by_hand;
mod camera;
mod machines;
mod rulesets;

use std::path::Path;

use battle::Battle;
use brikscope_window::Start;
use egui::{Key, Pos2, vec2};
use rules::{Event, Piece, Settings};
use tempfile::TempDir;

use crate::player::Player;

/// Five riflemen face five, nine inches apart, on Red's first turn.
const FIRING_LINE: &str = "
    side Red
    side Blue
    spawn Red as spaceman for Red at 20,10 facing 0 count=5 squad=Alpha items=\"gyro-rifle,grenade\"
    spawn Blue as spaceman for Blue at 29,16 facing 180 count=5 squad=Zulu items=gyro-rifle
    start anyway
";

/// A battle that is open in the window.
struct Evening {
    player: Player,
    home: TempDir,
}

impl Evening {
    /// Opens a battle with no camera that these `orders` have set up.
    fn after(rules: &str, orders: &str) -> Self {
        Self::of(|folder| set_up(folder, rules, orders))
    }

    fn of(make: impl FnOnce(&Path) -> Battle) -> Self {
        let home = tempfile::tempdir().unwrap();
        drop(make(&home.path().join("battle")));
        Self { player: open(home.path()), home }
    }

    /// Closes the window and opens it again.
    fn reopened(self) -> Self {
        drop(self.player);
        Self { player: open(self.home.path()), home: self.home }
    }

    /// The battle as it is on disk.
    fn battle(&self) -> Battle {
        Battle::read(&self.home.path().join("battle")).unwrap()
    }

    fn piece(&self, name: &str) -> Piece {
        self.battle().game().pieces().find(|piece| piece.name == name).unwrap_or_else(|| panic!("no {name}")).clone()
    }

    fn dead(&self) -> Vec<String> {
        self.battle().game().pieces().filter(|piece| !piece.is_alive()).map(|piece| piece.name.clone()).collect()
    }

    /// The events of the last thing that happened.
    fn last(&self) -> Vec<Event> {
        self.battle().undoable().unwrap().events.clone()
    }

    fn count(&self, is_wanted: fn(&Event) -> bool) -> usize {
        self.last().iter().filter(|event| is_wanted(event)).count()
    }

    /// Where a piece is on the screen.
    #[track_caller]
    fn at(&self, name: &str) -> Pos2 {
        self.player.find(&format!("{name},")).rect().center()
    }

    #[track_caller]
    fn click_piece(&mut self, name: &str) {
        self.player.click_at(self.at(name));
    }

    /// Where a spot of the table is on the map, judging by the two pieces that lie farthest apart.
    fn spot(&self, x: f64, y: f64) -> Pos2 {
        let battle = self.battle();
        let shown = || {
            battle.game().pieces().filter(|piece| piece.aboard.is_none()).filter_map(|piece| Some((piece, piece.at()?)))
        };
        let (first, from) = shown().next().unwrap();
        let (second, to) =
            shown().max_by(|a, b| a.1.plan_distance(from).0.total_cmp(&b.1.plan_distance(from).0)).unwrap();
        let inch = self.at(&first.name).distance(self.at(&second.name)) / from.plan_distance(to).0 as f32;
        self.at(&first.name) + vec2((x - from.x.0) as f32, (from.y.0 - y) as f32) * inch
    }

    fn click_spot(&mut self, x: f64, y: f64) {
        self.player.click_at(self.spot(x, y));
    }

    fn swipe(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.player.drag(self.spot(from.0, from.1), self.spot(to.0, to.1));
    }

    fn drag_piece(&mut self, name: &str, x: f64, y: f64) {
        self.player.drag(self.at(name), self.spot(x, y));
    }

    /// Types real dice, with no click.
    fn roll(&mut self, faces: &str) {
        self.player.write(faces);
        self.player.press(Key::Enter);
    }

    /// Presses Space until the action is over.
    fn finish(&mut self) {
        self.player.press(Key::Space);
        for _ in 0..20 {
            if self.battle().pending().is_none() {
                return;
            }
            self.player.press(Key::Space);
        }
        panic!("Space does not finish it:\n{}", self.player.text());
    }

    #[track_caller]
    fn shows(&self, words: &str) {
        assert!(self.player.sees(words), "\"{words}\" is not on show:\n{}", self.player.text());
    }
}

fn set_up(folder: &Path, rules: &str, orders: &str) -> Battle {
    let mut battle = Battle::create(folder, Settings::new(rules), 7).unwrap();
    let mut deaf = |_: &Battle, _: live::News<'_>| Ok(());
    let mut director = live::Director::new(&mut battle, &mut deaf);
    director.run(text::Document::new("the test's orders", orders), folder).unwrap();
    director.finish().unwrap();
    battle
}

fn open(home: &Path) -> Player {
    let start = Start { home: Some(home.to_owned()), battle: Some(home.join("battle")), ..Start::default() };
    Player::open(start, vec2(1280.0, 720.0))
}

fn is_attack(event: &Event) -> bool {
    matches!(event, Event::Attack { .. })
}
