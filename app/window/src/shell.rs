//! What every screen shares.

use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

use battle::{Battle, Command, Home, LOG_FILE};
use egui::Context;
use live::Session;

use crate::notices::Notices;
use crate::portraits::Portraits;
use crate::questions::Question;
use crate::route::Route;

/// The state that outlives a screen.
pub(crate) struct Shell {
    /// Where settings, armies and battles are kept.
    pub(crate) home: Home,
    pub(crate) notices: Notices,
    pub(crate) portraits: Portraits,
    /// What is still to be asked about the open battle.
    pub(crate) questions: VecDeque<Question>,
    context: Context,
    session: Option<Rc<Session>>,
    route: Option<Route>,
}

impl Shell {
    pub(crate) fn new(context: &Context, home: Option<&Path>) -> Self {
        let mut notices = Notices::default();
        let home = home.map(Home::at).or_else(|| notices.check(Home::find()));
        let home = home.unwrap_or_else(|| Home::at("brikscope"));
        Self {
            home,
            notices,
            portraits: Portraits::default(),
            questions: VecDeque::new(),
            context: context.clone(),
            session: None,
            route: None,
        }
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    /// Runs `battle` in place of any open one.
    pub(crate) fn open(&mut self, battle: Battle) {
        self.close();
        media::remove_positions(battle.folder()).iter().for_each(|note| self.notices.warn(note));
        self.questions = Question::all(&battle, &self.home);
        self.session = Some(Rc::new(Session::new(battle, self.home.clone(), self.waker())));
    }

    /// Opens the battle in `folder`, and returns whether that worked.
    pub(crate) fn open_folder(&mut self, folder: &Path) -> bool {
        // Listed first, so that a damaged battle from elsewhere can be salvaged from the list.
        if folder.join(LOG_FILE).exists() {
            self.notices.check(self.home.note_battle(folder));
        }
        let Some(battle) = self.notices.check(Battle::open(folder)) else { return false };
        self.open(battle);
        true
    }

    /// Lets go of the open battle, its cameras and its recording.
    pub(crate) fn close(&mut self) {
        (self.session, self.portraits) = (None, Portraits::default());
        self.questions.clear();
    }

    /// The open battle and its cameras.
    pub(crate) fn session(&self) -> Option<Rc<Session>> {
        self.session.clone()
    }

    /// Sends the open battle a command, and returns whether it was carried out. Call it with the battle unlocked.
    pub(crate) fn run(&mut self, command: Command) -> bool {
        self.context.request_repaint();
        self.session.as_ref().and_then(|session| self.notices.check(session.battle().run(command))).is_some()
    }

    /// Starts or stops keeping footage, with a warning if the disk is short. Call it with the battle unlocked.
    pub(crate) fn set_recording(&mut self, on: bool) {
        let Some(session) = &self.session else { return };
        session.set_recording(on);
        self.questions.retain(|question| !matches!(question, Question::Recording));
        if let Some(warning) = on.then(|| media::space_warning(session.battle().folder())).flatten() {
            self.notices.warn(warning);
        }
    }

    /// Shows another screen from the next frame on.
    pub(crate) fn go_to(&mut self, route: Route) {
        self.route = Some(route);
    }

    pub(crate) fn take_route(&mut self) -> Option<Route> {
        self.route.take()
    }

    /// A function that any thread can call to have the window drawn again.
    pub(crate) fn waker(&self) -> impl Fn() + Send + Sync + 'static {
        let context = self.context.clone();
        move || context.request_repaint()
    }
}
