//! The table's next photograph: the host sees what has moved, mends it and accepts.

mod check;

use std::sync::Arc;

use battle::{Battle, Command};
use calibration::Pixel;
use egui::Ui;
use live::{NewPhotograph, Review, Session};
use vision::Frame;

use self::check::Check;
use crate::desktop::Desktop;
use crate::forms::{self, HeaderBar, HeaderButton};
use crate::job::{Job, JobResult};
use crate::photograph_inbox::PhotographInbox;
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::{theme, widgets};

const IS_LIVE: &str = "A live camera follows this table, so a photo can only be a close-up";

#[derive(Default)]
pub(crate) struct NextPhotograph {
    inbox: PhotographInbox,
    typed_path: String,
    /// The one that is being dealt with.
    current: Option<NewPhotograph>,
    placing: Job<(Frame, Result<Review, String>)>,
    check: Option<Check>,
    /// Writes what is kept of it, and gives the command that takes it into the battle.
    keeping: Job<Command>,
    /// What to say once that command is carried out.
    sent: Option<&'static str>,
}

/// What the host can do with a photograph.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Accept,
    CloseUp,
    Skip,
    PlaceBy([Pixel; 4]),
}

impl NextPhotograph {
    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, battle }: &OpenBattle) {
        self.inbox.poll(ui.ctx(), session, &mut shell.notices);
        self.follow(shell, session, battle);
        let is_busy = self.placing.is_running() || self.keeping.is_running() || self.sent.is_some();
        let why_disabled = match &self.check {
            _ if is_busy => Some("Wait a moment"),
            None => Some("Give a photo first"),
            Some(_) if session.health().is_live() => Some(IS_LIVE),
            Some(check) => check.why_not_accepted(),
        };
        let waiting = session.new_photographs().len().saturating_sub(1);
        let pressed = HeaderBar { back: "Battle", title: "Next photo", next: "Accept", why_disabled }.show(ui, |ui| {
            let more = if waiting > 0 { format!(", and {waiting} more to come") } else { String::new() };
            self.current.iter().for_each(|current| widgets::note(ui, format!("{}{more}", current.name())));
        });
        let warning = session.health().is_live().then_some(IS_LIVE);
        let mut choice = (pressed == Some(HeaderButton::Next)).then_some(Choice::Accept);
        match &mut self.check {
            Some(check) if !is_busy => choice = check.show(ui, battle, warning).or(choice),
            _ if self.current.is_some() => _ = forms::page(ui, 480.0, |ui| ui.label("Working on the photo…")),
            _ => forms::page(ui, 520.0, |ui| self.ask_for_one(ui)),
        }
        if let Some(choice) = choice {
            self.carry_out(choice, shell, session, battle);
        }
        if pressed == Some(HeaderButton::Back) && !self.keeping.is_running() {
            shell.go_to(Route::Resume);
        }
    }

    fn ask_for_one(&mut self, ui: &mut Ui) {
        let ways = if Desktop::of(ui.ctx()).ignores_drops { "Paste" } else { "Drop or paste" };
        ui.label(theme::heading(format!("{ways} a photo of the table here")));
        ui.label("Take it from any spot, from well above, with the whole table in it. You can give several at once.");
        if widgets::primary(ui, "Browse…").clicked() {
            self.inbox.browse(ui.ctx());
        }
        let typed =
            widgets::text_box(ui, "Photo", "Or type its path, and press Enter", &mut self.typed_path, f32::INFINITY);
        if widgets::entered(&typed) && !self.typed_path.trim().is_empty() {
            self.inbox.take(ui.ctx(), vec![forms::typed_path(&std::mem::take(&mut self.typed_path))]);
        }
        widgets::note(ui, "A phone that you have invited can send one too.");
    }

    /// Takes in the outcome of each piece of work, and starts on the next photograph.
    fn follow(&mut self, shell: &mut Shell, session: &Session, battle: &Arc<Battle>) {
        if let Some(done) = shell.after_reply(&mut self.sent) {
            shell.notices.info(done);
            self.put_away(session);
            if session.new_photographs().is_empty() {
                return shell.go_to(Route::Resume);
            }
        }
        match self.keeping.poll().map(|kept| shell.notices.check(kept)) {
            Some(Some(command)) => shell.send(command),
            Some(None) => self.sent = None,
            None => {}
        }
        match self.placing.poll().map(|placed| shell.notices.check(placed)) {
            Some(Some((frame, _))) if live::id_of(&frame).is_some_and(|id| battle.has_photograph(id)) => {
                let name = self.current.as_ref().map(NewPhotograph::name).unwrap_or_default();
                shell.notices.info(format!("This battle has had that photo already, so it changes nothing: {name}"));
                self.put_away(session);
            }
            Some(Some((frame, review))) => self.check = Some(Check::new(frame, review)),
            Some(None) => self.put_away(session),
            None => {}
        }
        if let (None, Some(next)) = (&self.current, session.new_photographs().into_iter().next()) {
            self.current = Some(next.clone());
            self.place(shell, battle, None, move || Ok(next.read()?));
        }
    }

    fn place(
        &mut self,
        shell: &Shell,
        battle: &Arc<Battle>,
        corners: Option<[Pixel; 4]>,
        read: impl FnOnce() -> JobResult<Frame> + Send + 'static,
    ) {
        let battle = Arc::clone(battle);
        self.placing = Job::start(shell.context(), "Placing the photo", move |_| {
            let frame = read()?;
            let review = Review::new(&battle, &frame, corners).map_err(|why| why.to_string());
            Ok((frame, review))
        });
    }

    fn put_away(&mut self, session: &Session) {
        self.current.take().inspect(|current| session.withdraw_photograph(current));
        self.check = None;
    }

    fn carry_out(&mut self, choice: Choice, shell: &mut Shell, session: &Session, battle: &Arc<Battle>) {
        let (Some(current), Some(check)) = (self.current.clone(), &self.check) else { return };
        let (frame, review, keeps_source) = (check.frame.clone(), check.review.clone(), session.watches_folder());
        self.sent = Some(match choice {
            Choice::PlaceBy(corners) => return self.place(shell, battle, Some(corners), move || Ok(frame)),
            Choice::Accept => "The photo is in the battle",
            Choice::CloseUp => "The photo is a close-up in the report",
            Choice::Skip => "The photo is left out",
        });
        let battle = Arc::clone(battle);
        self.keeping = Job::start(shell.context(), "Keeping the photo", move |_| match choice {
            Choice::Accept => Ok(review?.accept(&battle, keeps_source)?),
            Choice::CloseUp => Ok(current.keep_as_close_up(battle.folder(), &frame)?),
            // Only a folder would offer it again.
            _ => {
                let is_in_folder = matches!(current, NewPhotograph::InFolder(_));
                Ok(Command::All(NewPhotograph::passing_over(&frame).into_iter().filter(|_| is_in_folder).collect()))
            }
        });
    }
}
