//! What every screen shares: the open battle, the commands on their way to it, notices and the way to other screens.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use battle::{Author, Battle, Command, Home, LOG_FILE, Sequel};
use egui::{Context, ViewportId};
use live::{Reply, Session};

use crate::notices::Notices;
use crate::portraits::Portraits;
use crate::questions::OpeningQuestion;
use crate::route::Route;
use crate::sharing::{InviteChange, Sharing};

/// A running battle, and this frame's snapshot of it.
#[derive(Clone)]
pub(crate) struct OpenBattle {
    pub(crate) session: Arc<Session>,
    pub(crate) battle: Arc<Battle>,
}

/// The state that outlives a screen.
pub(crate) struct Shell {
    /// Where settings, armies and battles are kept.
    pub(crate) home: Home,
    pub(crate) notices: Notices,
    pub(crate) portraits: Portraits,
    pub(crate) sharing: Sharing,
    /// What is still to be asked about the open battle.
    pub(crate) questions: VecDeque<OpeningQuestion>,
    context: Context,
    open: Option<OpenBattle>,
    /// The commands of this frame, which go to the battle together at its end.
    outbox: Vec<Command>,
    awaited: Option<Reply>,
    reply: Option<bool>,
    route: Option<Route>,
}

impl Shell {
    pub(crate) fn new(context: &Context, home: Option<&Path>) -> Self {
        let mut notices = Notices::default();
        let home = home.map(Home::at).or_else(|| notices.check(Home::find()));
        Self {
            home: home.unwrap_or_else(|| Home::at("brikscope")),
            notices,
            portraits: Portraits::default(),
            sharing: Sharing::default(),
            questions: VecDeque::new(),
            context: context.clone(),
            open: None,
            outbox: Vec::new(),
            awaited: None,
            reply: None,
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
        self.questions = OpeningQuestion::all(&battle, &self.home);
        let session = Arc::new(Session::new(battle, self.home.clone(), self.waker()));
        session.schedule(live::sample_moves(&session.snapshot()));
        self.open = Some(OpenBattle { battle: session.snapshot(), session });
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

    /// Opens the battle that follows the one in `folder`, in place of any open one. Returns whether that worked.
    pub(crate) fn open_sequel(&mut self, folder: &Path, sequel: Sequel) -> bool {
        self.close();
        let Some(battle) = self.notices.check(self.home.sequel(folder, sequel)) else { return false };
        self.notices
            .info(format!("This is {}. The last battle is kept on the home screen", battle.game().settings().title));
        self.open(battle);
        true
    }

    /// Lets go of the open battle, its cameras, its recording and its guests.
    pub(crate) fn close(&mut self) {
        self.sharing = Sharing::default();
        self.open = None;
        self.portraits = Portraits::default();
        self.questions.clear();
    }

    pub(crate) fn open_battle(&self) -> Option<OpenBattle> {
        self.open.clone()
    }

    /// Takes in any reply, and then the newest snapshot. While a reply is awaited the old snapshot stays, so that a
    /// screen meets a command's change and its reply in the same frame.
    pub(crate) fn begin_frame(&mut self) {
        self.reply = self.awaited.as_ref().and_then(Reply::poll).map(|outcome| self.notices.check(outcome).is_some());
        if self.reply.is_some() {
            self.awaited = None;
        }
        if self.reply == Some(false) {
            self.route = None;
        }
        if let (Some(open), None) = (&mut self.open, &self.awaited) {
            open.battle = open.session.snapshot();
        }
    }

    /// Sends the frame's commands as one, so that none is carried out after one that is refused. One click can make
    /// two, when it leaves a box and presses a button.
    pub(crate) fn end_frame(&mut self) {
        if self.awaited.is_none() && !self.outbox.is_empty() {
            let commands = Command::All(std::mem::take(&mut self.outbox));
            self.awaited = self.open.as_ref().map(|open| {
                // A phone may have got in first, as by ending the same turn.
                let seen = self.sharing.invite().map(|_| open.battle.story_version());
                open.session.send(Command::From { author: Author::Host, seen, command: commands.into() })
            });
        }
    }

    /// Sends the open battle a command. Input waits for its [`reply`](Self::reply), and a refusal becomes a notice.
    pub(crate) fn send(&mut self, command: Command) {
        self.outbox.push(command);
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.awaited.is_some()
    }

    /// In the one frame in which the commands that were sent are answered: whether all were carried out.
    pub(crate) fn reply(&self) -> Option<bool> {
        self.reply
    }

    /// Gives back what a screen `kept` when it sent a command, once that is carried out. A refusal drops it.
    pub(crate) fn after_reply<T>(&self, kept: &mut Option<T>) -> Option<T> {
        let is_done = self.reply?;
        let kept = kept.take();
        if is_done { kept } else { None }
    }

    /// Starts or stops keeping footage, with a warning if the disk is short.
    pub(crate) fn set_recording(&mut self, on: bool) {
        let Some(open) = &self.open else { return };
        open.session.set_recording(on);
        self.questions.retain(|question| !matches!(question, OpeningQuestion::Recording));
        if on && let Some(warning) = media::space_warning(open.battle.folder()) {
            self.notices.warn(warning);
        }
    }

    /// Opens the battle to the network, closes it, or changes its links. A failure becomes a notice.
    pub(crate) fn change_invite(&mut self, change: InviteChange) {
        if let Some(open) = &self.open {
            self.notices.check(self.sharing.change(change, &open.session));
        }
    }

    /// Shows another screen once the commands sent so far are carried out. If one is refused, this screen stays.
    pub(crate) fn go_to(&mut self, route: Route) {
        self.route = Some(route);
    }

    pub(crate) fn take_route(&mut self) -> Option<Route> {
        if self.is_waiting() { None } else { self.route.take() }
    }

    /// A function that any thread can call to have the window drawn again.
    pub(crate) fn waker(&self) -> impl Fn() + Send + Sync + 'static {
        let context = self.context.clone();
        move || context.request_repaint_of(ViewportId::ROOT)
    }
}
