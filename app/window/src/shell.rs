//! What every screen shares.

use std::collections::VecDeque;
use std::rc::Rc;

use battle::{Battle, Command, Home};
use egui::Context;
use live::Session;

use crate::Start;
use crate::app::Screen;
use crate::notices::Notices;
use crate::portraits::Portraits;
use crate::questions::Question;

type MakeScreen = dyn FnOnce(&mut Shell) -> Screen;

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
    next: Option<Box<MakeScreen>>,
}

impl Shell {
    pub(crate) fn new(context: &Context, start: &Start) -> Self {
        let mut notices = Notices::default();
        let home = start.home.as_ref().map(Home::at).or_else(|| notices.check(Home::find()));
        let home = home.unwrap_or_else(|| Home::at("brikscope"));
        Self {
            home,
            notices,
            portraits: Portraits::default(),
            questions: VecDeque::new(),
            context: context.clone(),
            session: None,
            next: None,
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

    /// Shows what `screen` makes from the next frame on. It is called once this frame is over, with nothing locked.
    pub(crate) fn go_to(&mut self, screen: impl FnOnce(&mut Self) -> Screen + 'static) {
        self.next = Some(Box::new(screen));
    }

    pub(crate) fn take_next(&mut self) -> Option<Screen> {
        Some(self.next.take()?(self))
    }

    /// A function that any thread can call to have the window drawn again.
    pub(crate) fn waker(&self) -> impl Fn() + Send + Sync + 'static {
        let context = self.context.clone();
        move || context.request_repaint()
    }
}
