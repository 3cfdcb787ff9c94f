//! A battle that is open in the window, and the ways of a player at it.

use std::path::Path;

use battle::Battle;
use brikscope_window::Start;
use egui::epaint::ClippedShape;
use egui::{Key, Pos2, Shape, Vec2, vec2};
use rules::{Event, Need, Piece};

use crate::host::{House, scripted};
use crate::player::Player;

pub(crate) struct Evening {
    pub(crate) player: Player,
    pub(crate) house: House,
}

impl Evening {
    /// Opens a battle with no camera that these `orders` have set up.
    pub(crate) fn after(rules: &str, orders: &str) -> Self {
        Self::of(|folder| scripted(folder, rules, orders))
    }

    pub(crate) fn of(make: impl FnOnce(&Path) -> Battle) -> Self {
        let house = House::new();
        drop(make(&house.home().new_battle_folder("test")));
        Self::at_home(house, vec2(1280.0, 720.0))
    }

    fn at_home(house: House, size: Vec2) -> Self {
        let battle = Some(house.battle().folder().to_owned());
        let start = Start { home: Some(house.path("home")), battle, ..Start::default() };
        Self { player: Player::open(start, size), house }
    }

    /// Closes the window and opens it again.
    pub(crate) fn reopened(self) -> Self {
        self.resized(vec2(1280.0, 720.0))
    }

    /// The same, at another size.
    pub(crate) fn resized(self, size: Vec2) -> Self {
        drop(self.player);
        Self::at_home(self.house, size)
    }

    /// The battle as it is on disk.
    pub(crate) fn battle(&self) -> Battle {
        self.house.battle()
    }

    pub(crate) fn piece(&self, name: &str) -> Piece {
        self.battle().game().pieces().find(|piece| piece.name == name).unwrap_or_else(|| panic!("no {name}")).clone()
    }

    pub(crate) fn dead(&self) -> Vec<String> {
        self.battle().game().pieces().filter(|piece| !piece.is_alive()).map(|piece| piece.name.clone()).collect()
    }

    /// The events of the last thing that happened.
    pub(crate) fn last(&self) -> Vec<Event> {
        self.battle().undoable().unwrap().events.clone()
    }

    pub(crate) fn count(&self, is_wanted: fn(&Event) -> bool) -> usize {
        self.last().iter().filter(|event| is_wanted(event)).count()
    }

    /// Where a piece is on the screen.
    #[track_caller]
    pub(crate) fn at(&self, name: &str) -> Pos2 {
        self.player.find(&format!("{name},")).rect().center()
    }

    #[track_caller]
    pub(crate) fn click_piece(&mut self, name: &str) {
        self.player.click_at(self.at(name));
    }

    /// Where a spot of the table is on the map, judging by the two pieces that lie farthest apart.
    pub(crate) fn spot(&self, x: f64, y: f64) -> Pos2 {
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

    pub(crate) fn click_spot(&mut self, x: f64, y: f64) {
        self.player.click_at(self.spot(x, y));
    }

    pub(crate) fn swipe(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.player.drag(self.spot(from.0, from.1), self.spot(to.0, to.1));
    }

    pub(crate) fn drag_piece(&mut self, name: &str, x: f64, y: f64) {
        self.player.drag(self.at(name), self.spot(x, y));
    }

    /// Types real dice, with no click.
    pub(crate) fn roll(&mut self, faces: &str) {
        self.player.write(faces);
        self.player.press(Key::Enter);
    }

    /// Presses Space until the action is over.
    pub(crate) fn finish(&mut self) {
        self.player.press(Key::Space);
        for _ in 0..20 {
            if self.battle().pending().is_none() {
                return;
            }
            self.player.press(Key::Space);
        }
        panic!("Space does not finish it:\n{}", self.player.text());
    }

    /// Finishes the action with every real die showing `face`, and the usual answers.
    pub(crate) fn finish_with(&mut self, face: u16) {
        while let Some(need) = self.last_need() {
            match &need {
                Need::Rolls(rolls) => {
                    self.roll(&format!("{face} ").repeat(rolls.iter().flat_map(|roll| roll.dice.each()).count()));
                }
                Need::Question(_) => self.player.press(Key::Space),
            }
            assert!(self.last_need().as_ref() != Some(&need), "it is stuck:\n{}", self.player.text());
        }
    }

    fn last_need(&self) -> Option<Need> {
        self.battle().pending()?.progress.need.clone()
    }

    /// Every line of text that is painted, on the table too, where screen readers are not told of it.
    pub(crate) fn painted(&self) -> Vec<String> {
        let words = |shape: &ClippedShape| {
            if let Shape::Text(text) = &shape.shape { Some(text.galley.text().to_owned()) } else { None }
        };
        self.player.window.output().shapes.iter().filter_map(words).collect()
    }

    /// Where the last blast went off.
    pub(crate) fn blast(&self) -> Option<tabletop::Point> {
        self.last().iter().find_map(|event| if let Event::Blast { centre, .. } = event { Some(*centre) } else { None })
    }

    #[track_caller]
    pub(crate) fn shows(&self, words: &str) {
        assert!(self.player.sees(words), "\"{words}\" is not on show:\n{}", self.player.text());
    }
}

pub(crate) fn is_attack(event: &Event) -> bool {
    matches!(event, Event::Attack { .. })
}
