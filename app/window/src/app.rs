//! Opening the window, and choosing what it shows.

use std::path::PathBuf;

use egui::{Context, Ui, ViewportBuilder};
use live::Keep;

use crate::awake::Awake;
use crate::desktop::{self, Desktop};
use crate::input_queue::InputQueue;
use crate::questions::OpeningQuestion;
use crate::route::Route;
use crate::screens::armies::{Armies, Tab};
use crate::screens::figures::Figures;
use crate::screens::home::HomeScreen;
use crate::screens::inspect::Inspect;
use crate::screens::maps::Maps;
use crate::screens::next_photograph::NextPhotograph;
use crate::screens::pack_up::PackUp;
use crate::screens::play::Play;
use crate::screens::post::PostScreen;
use crate::screens::print_tags::PrintTags;
use crate::screens::replay::ReplayScreen;
use crate::screens::restore_table::RestoreTable;
use crate::screens::setup::Setup;
use crate::screens::terms::Terms;
use crate::shell::{OpenBattle, Shell};
use crate::theme;
use crate::watch_window::WatchWindow;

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
    let make = |made: &eframe::CreationContext<'_>| -> Result<Box<dyn eframe::App>, _> {
        Desktop::note(made);
        Ok(Box::new(Native { app: App::new(&made.egui_ctx, start), awake: None }))
    };
    let outcome = eframe::run_native("brikscope", options, Box::new(make)).map_err(|why| WindowError(why.to_string()));
    outcome.inspect_err(|error| desktop::alert(&format!("Sorry: {error}. Updating the graphics driver may help.")))
}

/// What fills the window. Each screen holds its own state and leaves by [`Shell::go_to`].
enum Screen {
    Home(Box<HomeScreen>),
    Terms(Box<Terms>),
    Setup(Box<Setup>),
    Inspect(Box<Inspect>),
    Armies(Box<Armies>),
    Figures(Box<Figures>),
    PrintTags(Box<PrintTags>),
    /// Its state outlasts visits to the other screens, so [`App`] holds it.
    Play,
    PackUp(Box<PackUp>),
    RestoreTable(Box<RestoreTable>),
    Replay(Box<ReplayScreen>),
    NextPhotograph(Box<NextPhotograph>),
    Post(Box<PostScreen>),
    Maps(Box<Maps>),
}

impl Screen {
    fn at(route: Route, shell: &mut Shell) -> Self {
        if let Route::Sequel(sequel) = route
            && let Some(folder) = shell.open_battle().map(|open| open.battle.folder().to_owned())
        {
            shell.open_sequel(&folder, sequel);
        }
        match (route, &shell.open_battle()) {
            (Route::NewBattle, _) => Self::Terms(Terms::of_new_battle(shell).into()),
            (Route::QuickStart, _) => match Terms::of_new_battle(shell).open(shell) {
                Some(open) => Self::Setup(Setup::quick(shell, &open).into()),
                None => Self::at(Route::Home, shell),
            },
            (Route::Home, _) | (_, None) => Self::Home(HomeScreen::new(shell).into()),
            (Route::Terms, Some(open)) => Self::Terms(Terms::of(&open.battle).into()),
            (Route::Camera, Some(open)) => Self::Setup(Setup::new(shell, open).into()),
            (Route::Inspect, Some(_)) => Self::Inspect(Box::default()),
            (Route::Armies, Some(open)) => Self::Armies(Armies::new(shell, &open.battle, Tab::Armies, None).into()),
            (Route::Tags(tag), Some(open)) => Self::Armies(Armies::new(shell, &open.battle, Tab::Table, tag).into()),
            (Route::Figures, Some(open)) => Self::Figures(Figures::new(&open.battle).into()),
            (Route::PrintTags, Some(open)) => Self::PrintTags(PrintTags::new(shell, &open.battle).into()),
            (Route::Play | Route::Tutorial, Some(_)) => Self::Play,
            (Route::PackUp, Some(_)) => Self::PackUp(Box::default()),
            (Route::Replay, Some(open)) => Self::Replay(ReplayScreen::new(shell, open).into()),
            (Route::NextPhotograph, Some(_)) => Self::NextPhotograph(Box::default()),
            (Route::Post, Some(open)) => Self::Post(PostScreen::new(shell, &open.battle).into()),
            (Route::Maps, Some(open)) => Self::Maps(Maps::new(shell, &open.battle).into()),
            (Route::Resume | Route::Sequel(_), Some(OpenBattle { battle, .. })) => {
                match (battle.game().pieces().next(), battle.rig()) {
                    _ if battle.is_packed() => Self::RestoreTable(RestoreTable::new(shell, battle).into()),
                    (None, None) => Self::at(Route::Camera, shell),
                    (None, Some(_)) => Self::at(Route::Armies, shell),
                    (Some(_), _) => Self::Play,
                }
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, shell: &mut Shell, play: &mut Option<Play>) {
        match (self, &shell.open_battle()) {
            (Self::Home(screen), _) => screen.show(ui, shell),
            (Self::Terms(screen), _) => screen.show(ui, shell),
            (_, None) => shell.go_to(Route::Home),
            (Self::Setup(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::Inspect(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::Armies(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::Figures(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::PrintTags(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::Play, Some(open)) => {
                play.get_or_insert_with(|| Play::new(open.battle.clone())).show(ui, shell, open)
            }
            (Self::PackUp(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::RestoreTable(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::Replay(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::NextPhotograph(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::Post(screen), Some(open)) => screen.show(ui, shell, open),
            (Self::Maps(screen), Some(open)) => screen.show(ui, shell, open),
        }
    }
}

/// The whole window.
pub struct App {
    screen: Screen,
    play: Option<Play>,
    watch_window: Option<WatchWindow>,
    shell: Shell,
    zoom: theme::WindowZoom,
}

impl App {
    /// The window's contents, for any egui host.
    pub fn new(context: &Context, start: Start) -> Self {
        theme::install(context);
        context.add_plugin(InputQueue::default());
        let mut shell = Shell::new(context, start.home.as_deref());
        if let Some(folder) = &start.battle {
            shell.open_folder(folder);
        }
        if let Some(open) = shell.open_battle() {
            open.session.set_keep(start.keep);
        }
        if start.record {
            shell.set_recording(true);
        }
        Self {
            screen: Screen::at(Route::Resume, &mut shell),
            play: None,
            watch_window: None,
            shell,
            zoom: theme::WindowZoom::default(),
        }
    }

    /// Shows one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        self.shell.begin_frame();
        self.zoom.follow_window(ui.ctx());
        // A replay uses no camera.
        if !matches!(self.screen, Screen::Replay(_)) {
            OpeningQuestion::show_next(ui, &mut self.shell);
        }
        self.screen.show(ui, &mut self.shell, &mut self.play);
        self.shell.end_frame();
        self.shell.notices.show(ui.ctx());
        if let Some(route) = self.shell.take_route() {
            self.play.take_if(|_| matches!(route, Route::Sequel(_)));
            self.watch_window.take_if(|_| matches!(route, Route::Sequel(_)));
            if route == Route::Tutorial {
                self.play = self.shell.open_battle().map(|open| Play::with_tutorial(open.battle));
            }
            self.screen = Screen::at(route, &mut self.shell);
            ui.ctx().request_repaint();
        }
        if self.shell.open_battle().is_none() {
            self.play = None;
        }
        self.show_watch_window(ui.ctx());
        ui.ctx().with_plugin(|input: &mut InputQueue| input.is_held = self.shell.is_waiting());
        // A reply wakes the window by itself.
        if self.is_busy() && !self.shell.is_waiting() {
            ui.ctx().request_repaint();
        }
    }

    fn show_watch_window(&mut self, context: &Context) {
        let Some(open) = self.shell.open_battle().filter(|_| self.shell.sharing.has_watch_window) else {
            self.watch_window = None;
            return;
        };
        let window = self.watch_window.get_or_insert_with(|| WatchWindow::new(&open));
        if !window.show(context, &open, self.shell.sharing.options()) {
            self.shell.sharing.has_watch_window = false;
            context.request_repaint();
        }
    }

    /// Whether a command awaits its reply, or some input has yet to be acted on.
    pub fn is_busy(&self) -> bool {
        self.shell.is_waiting()
            || self.shell.context().with_plugin(|input: &mut InputQueue| input.is_empty()) == Some(false)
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
        self.awake = self.app.shell.open_battle().map(|_| self.awake.take().unwrap_or_else(Awake::new));
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKDROP.to_normalized_gamma_f32()
    }
}
