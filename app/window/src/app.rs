//! Opening the window, and choosing what it shows.

use std::path::PathBuf;

use egui::{Context, Ui, ViewportBuilder};
use live::Keep;

use crate::armies::Armies;
use crate::awake::Awake;
use crate::home::{self, HomeScreen, NewBattle};
use crate::packing::{LayOut, PackUp};
use crate::play::Play;
use crate::questions::Question;
use crate::replay::ReplayScreen;
use crate::setup::Setup;
use crate::shell::Shell;
use crate::theme;

/// What the window opens on.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The folder for battles, armies and remembered set-ups; none for the user's own.
    pub home: Option<PathBuf>,
    /// A battle's folder; none for the home screen.
    pub battle: Option<PathBuf>,
    /// Whether to record from the start.
    pub record: bool,
    /// How much of the camera's picture to keep in that battle.
    pub keep: Keep,
}

/// The window could not be opened.
#[derive(Debug, thiserror::Error)]
#[error("the window could not be opened ({0}); it needs a display with OpenGL 2 or later")]
pub struct WindowError(String);

/// Opens the window and returns when it is closed.
pub fn run(start: Start) -> Result<(), WindowError> {
    let viewport = ViewportBuilder::default()
        .with_title("brikscope")
        .with_app_id("brikscope")
        .with_icon(theme::icon())
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([960.0, 540.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        "brikscope",
        options,
        Box::new(|made| Ok(Box::new(Native { app: App::new(&made.egui_ctx, start), awake: None }))),
    )
    .map_err(|why| WindowError(why.to_string()))
}

/// What fills the window. Each screen holds its own state and leaves by [`Shell::go_to`].
pub(crate) enum Screen {
    Home(Box<HomeScreen>),
    NewBattle(Box<NewBattle>),
    Setup(Box<Setup>),
    Armies(Box<Armies>),
    /// Its state outlasts visits to the other screens, so [`App`] holds it.
    Play,
    PackUp(Box<PackUp>),
    LayOut(Box<LayOut>),
    Replay(Box<ReplayScreen>),
}

impl Screen {
    fn show(&mut self, ui: &mut Ui, shell: &mut Shell, play: &mut Play) {
        match self {
            Self::Home(screen) => screen.show(ui, shell),
            Self::NewBattle(screen) => screen.show(ui, shell),
            Self::Setup(screen) => screen.show(ui, shell),
            Self::Armies(screen) => screen.show(ui, shell),
            Self::Play => play.show(ui, shell),
            Self::PackUp(screen) => screen.show(ui, shell),
            Self::LayOut(screen) => screen.show(ui, shell),
            Self::Replay(screen) => screen.show(ui, shell),
        }
    }

    pub(crate) fn play(_: &mut Shell) -> Self {
        Self::Play
    }

    /// The battle that the window was started on, or else the home screen.
    fn first(shell: &mut Shell, start: &Start) -> Self {
        if let Some(folder) = &start.battle {
            home::open(shell, folder);
        }
        shell.session().inspect(|session| session.set_keep(start.keep));
        if start.record {
            shell.set_recording(true);
        }
        Self::where_left(shell)
    }
}

/// The whole window.
pub struct App {
    screen: Screen,
    play: Play,
    shell: Shell,
    scale: theme::Scale,
}

impl App {
    /// The window's contents, for any egui host.
    pub fn new(context: &Context, start: Start) -> Self {
        theme::install(context);
        let mut shell = Shell::new(context, &start);
        Self { screen: Screen::first(&mut shell, &start), play: Play::default(), shell, scale: theme::Scale::default() }
    }

    /// Shows one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        self.scale.follow_window(ui.ctx(), self.play.is_on_television());
        // A replay uses no camera.
        if !matches!(self.screen, Screen::Replay(_)) {
            Question::show_next(ui, &mut self.shell);
        }
        self.screen.show(ui, &mut self.shell, &mut self.play);
        self.shell.notices.show(ui.ctx());
        if let Some(next) = self.shell.take_next() {
            self.screen = next;
            ui.ctx().request_repaint();
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

/// The window on a real desktop, which it keeps awake while a battle is open.
struct Native {
    app: App,
    awake: Option<Awake>,
}

impl eframe::App for Native {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.app.show(ui);
        self.awake = self.app.shell.session().map(|_| self.awake.take().unwrap_or_else(Awake::new));
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKDROP.to_normalized_gamma_f32()
    }
}
