//! Someone at the window, who counts their clicks.

use std::path::Path;
use std::time::{Duration, Instant};

use brikscope_window::{App, Start};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};

/// How long to wait for another thread, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Player {
    pub(crate) window: Harness<'static, App>,
    pub(crate) clicks: usize,
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|why| why.to_string())
    }
}

impl Player {
    /// Opens the window at 1280x720 with its files in `home`.
    pub(crate) fn at_home(home: &Path) -> Self {
        Self::open(Start { home: Some(home.to_owned()), ..Start::default() }, Vec2::new(1280.0, 720.0))
    }

    pub(crate) fn open(start: Start, size: Vec2) -> Self {
        let builder = Harness::builder().with_size(size).with_step_dt(0.02);
        let mut player = Self { window: builder.build_eframe(|made| App::new(&made.egui_ctx, start)), clicks: 0 };
        player.settle();
        player
    }

    /// Lets the window and the battle catch up, and checks that every control has a name.
    pub(crate) fn settle(&mut self) {
        self.window.step();
        let began = Instant::now();
        while self.window.state().is_busy() {
            assert!(began.elapsed() < PATIENCE, "the battle never answered:\n{}", self.text());
            std::thread::sleep(Duration::from_millis(2));
            self.window.step();
        }
        self.window.run_steps(3);
        self.window.check_accessibility();
    }

    /// Every label and value on show, one a line.
    pub(crate) fn text(&self) -> String {
        let words = |node: Node<'_>| [node.accesskit_node().label(), node.accesskit_node().value()];
        let mut lines: Vec<String> = self.window.root().children_recursive().flat_map(words).flatten().collect();
        lines.dedup();
        lines.join("\n")
    }

    pub(crate) fn sees(&self, words: &str) -> bool {
        self.text().contains(words)
    }

    /// Waits for other threads until `is_so`.
    #[track_caller]
    pub(crate) fn wait_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            assert!(began.elapsed() < PATIENCE, "\"{what}\" never came:\n{}", self.text());
            std::thread::sleep(Duration::from_millis(50));
            self.window.step();
        }
    }

    /// Waits until `words` are on show.
    #[track_caller]
    pub(crate) fn expect(&mut self, words: &str) {
        self.wait_until(words, |player| player.sees(words));
        self.settle();
    }

    /// The control with exactly this label, or else the first whose label starts so.
    fn query<'a>(&'a self, label: &'a str) -> Option<Node<'a>> {
        let controls = || {
            let named = self.window.query_all_by_label_contains(label);
            named.filter(|node| !matches!(node.accesskit_node().role(), egui::Role::Label | egui::Role::TextRun))
        };
        let name = |node: &Node<'_>| node.accesskit_node().label().unwrap_or_default();
        controls().find(|node| name(node) == label).or_else(|| controls().find(|node| name(node).starts_with(label)))
    }

    #[track_caller]
    pub(crate) fn find<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.query(label).unwrap_or_else(|| panic!("no control is called \"{label}\":\n{}", self.text()))
    }

    /// Waits for a control, scrolls to it and clicks it.
    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        self.wait_until(label, |player| player.query(label).is_some());
        self.find(label).scroll_to_me();
        self.settle();
        self.find(label).click();
        self.clicks += 1;
        self.settle();
    }

    pub(crate) fn click_at(&mut self, position: Pos2) {
        self.drag(position, position);
    }

    /// Presses at `from` and lets go at `to`. It counts as one click.
    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.window.hover_at(from);
        self.window.event(button(from, true));
        if from != to {
            self.window.hover_at(from.lerp(to, 0.5));
            self.window.hover_at(to);
        }
        self.window.event(button(to, false));
        self.clicks += 1;
        self.settle();
    }

    /// Replaces the text of a box. It counts as one click.
    #[track_caller]
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        self.find(label).focus();
        self.clicks += 1;
        self.window.step();
        self.window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.write(text);
    }

    /// Drops a file on the window, in the next frame.
    pub(crate) fn drop_file(&mut self, path: &Path) {
        self.window.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.to_owned())));
    }

    /// Types into whatever has the focus.
    pub(crate) fn write(&mut self, text: &str) {
        self.window.event(Event::Text(text.to_owned()));
        self.settle();
    }

    pub(crate) fn press(&mut self, key: Key) {
        self.window.key_press(key);
        self.settle();
    }
}
