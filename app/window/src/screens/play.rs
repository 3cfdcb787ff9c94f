//! The play screen.
//!
//! A frame reads the battle through a [`Desk`] and changes nothing: bars, cards and the table only leave
//! [`Request`]s, which are carried out when all is drawn. Whatever the referee says is asked once and kept until the
//! battle's revision or the [`Mode`] changes.

mod advice;
mod bars;
mod cards;
mod clicks;
mod controls;
mod desk;
mod drags;
mod latest;
mod memo;
mod mode;
mod moving;
mod panels;
mod parts;
mod pointer;
mod requests;
mod scene;
mod stage;
mod standing;
mod tools;
mod whole_picture;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use battle::Battle;
use egui::{CentralPanel, Ui};
use live::{Health, Session};
use tabletop::TagId;

use crate::route::Route;
use crate::shell::Shell;
use crate::theme;
use advice::Advice;
use cards::Drafts;
use controls::Control;
use desk::{Desk, Looks, Request, Watch};
use latest::Latest;
use memo::Memo;
use mode::Mode;
use panels::Panel;
use stage::{Props, Stage};
use standing::Standing;
use tools::{Kit, Tool};
use whole_picture::WholePictureQuestion;

/// The play screen's state. It lasts as long as the battle is open.
#[derive(Default)]
pub(crate) struct Play {
    /// The battle that the rest is about.
    session: Weak<Session>,
    mode: Mode,
    tool: Option<Tool>,
    panel: Option<Panel>,
    looks: Looks,
    /// The stray tags that are not asked about.
    ignored: Vec<TagId>,
    stage: Stage,
    kit: Kit,
    drafts: Drafts,
    latest: Latest,
    standing: Memo<u64, Standing>,
    advice: Memo<(u64, Mode), Advice>,
    /// The health that the players have been told of.
    told: Health,
    whole_picture: WholePictureQuestion,
}

impl Play {
    /// Whether the window is to be read from across the room.
    pub(crate) fn is_on_television(&self) -> bool {
        self.looks.television
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let Some(session) = &shell.session() else { return shell.go_to(Route::Home) };
        if !self.session.ptr_eq(&Rc::downgrade(session)) {
            *self = Self { session: Rc::downgrade(session), ..Self::default() };
        }
        let watch =
            Watch { health: session.health(), is_recording: session.is_recording(), picture: session.picture() };
        self.tell_of(&watch.health, shell);
        let requests = self.draw(ui, shell, &session.battle(), &watch);
        self.whole_picture.show(ui.ctx(), shell, session, &watch);
        for request in requests {
            self.carry_out(request, ui.ctx(), shell, session);
            ui.ctx().request_repaint();
        }
    }

    fn draw(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle, watch: &Watch) -> Vec<Request> {
        let revision = battle.revision();
        let standing = self.standing.get(revision, || Standing::new(battle));
        self.mode.keep_up(battle.game(), standing.token);
        if let Some(line) = self.latest.follow(battle, standing, ui.input(|input| input.time)) {
            moving::objections_passed(battle.game(), line).into_iter().for_each(|text| shell.notices.warn(text));
        }
        let desk = Desk {
            battle,
            game: battle.game(),
            standing,
            advice: self
                .advice
                .get((revision, self.mode.clone()), || Advice::new(battle, &standing.status, &self.mode)),
            mode: &self.mode,
            tool: self.tool,
            panel: self.panel,
            looks: self.looks,
            ignored: &self.ignored,
            watch,
            shell: RefCell::new(shell),
            requests: RefCell::default(),
        };
        let pressed = Control::pressed(ui.ctx());
        egui::Panel::top("turn").frame(theme::bar()).show(ui, |ui| bars::top(ui, &desk));
        if !self.looks.television {
            egui::Panel::bottom("tools").frame(theme::bar()).show(ui, |ui| bars::bottom(ui, &desk));
        }
        let (room, result) = (ui.available_rect_before_wrap(), self.latest.result(battle));
        cards::column(ui.ctx(), room, &desk, result, &mut self.kit, &mut self.drafts);
        if self.looks.television && result.is_some() {
            bars::subtitle(ui.ctx(), room, &desk);
        }
        let moment = self.latest.moment(ui.ctx(), battle);
        self.stage.view.leave_column(if self.looks.television { cards::COLUMN / 2.0 } else { cards::COLUMN });
        let props = Props { moment, kit: &mut self.kit, drafts: &mut self.drafts };
        CentralPanel::no_frame().show(ui, |ui| self.stage.show(ui, &desk, props));
        pressed
            .into_iter()
            .filter(|control| control.is_possible(&desk))
            .for_each(|control| desk.ask(Request::Use(control)));
        desk.requests.into_inner()
    }

    /// Raises a notice for each new trouble. Warnings about the picture only light the camera's lamp.
    fn tell_of(&mut self, health: &Health, shell: &mut Shell) {
        for (now, before) in [(&health.unsaved, &self.told.unsaved), (&health.trouble, &self.told.trouble)] {
            if let Some(trouble) = now.as_ref().filter(|_| now != before) {
                shell.notices.error(trouble);
            }
        }
        self.told.clone_from(health);
    }
}
