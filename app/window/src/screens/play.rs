//! The play screen. It paints what a [`PlayState`] shows, and turns the pointer and the keys into its intents.
//!
//! A frame changes nothing while it draws: bars, cards and the table only leave [`Ask`]s, which are carried out after.

mod announcing;
mod blocks;
mod bubble;
mod column;
mod context;
mod controls;
mod dice_photograph;
mod keyboard;
mod panels;
mod score;
mod spotlight;
mod table_area;
mod tool_bar;
mod turn_banner;
mod turn_bar;
mod tutorial;
mod whole_picture;

use std::sync::Arc;
use std::time::Duration;

use battle::Battle;
use egui::{CentralPanel, Margin, Panel, Rect, Ui, Vec2};
use live::{Health, Keep, Session};
use selection::{Effect, Intent, Link, PlayPanel, PlayState};

use crate::photograph_inbox::PhotographInbox;
use crate::route::Route;
use crate::sharing::InviteChange;
use crate::shell::{OpenBattle, Shell};
use crate::theme;
use column::Column;
use context::{Ask, CameraState, PlayContext};
use controls::Control;
use dice_photograph::DicePhotograph;
use panels::Narration;
use table_area::TableArea;
use turn_banner::TurnBanner;
use whole_picture::WholePictureQuestion;

/// How much nearer one press of a key brings the table.
const ZOOM_STEP: f32 = 1.4;

/// The play screen's state. It lasts as long as the battle is open.
pub(crate) struct Play {
    state: PlayState,
    table: TableArea,
    column: Column,
    turn_banner: TurnBanner,
    narration: Narration,
    /// The index of the camera whose picture is on show.
    camera: usize,
    /// The health that the players have been told of.
    told: Health,
    whole_picture: WholePictureQuestion,
    dice_photograph: DicePhotograph,
    inbox: PhotographInbox,
}

impl Play {
    pub(crate) fn new(battle: Arc<Battle>) -> Self {
        Self {
            state: PlayState::new(battle),
            table: TableArea::default(),
            column: Column::default(),
            turn_banner: TurnBanner::default(),
            narration: Narration::default(),
            camera: 0,
            told: Health::default(),
            whole_picture: WholePictureQuestion::default(),
            dice_photograph: DicePhotograph::default(),
            inbox: PhotographInbox::default(),
        }
    }

    /// The same, with the tutorial on.
    pub(crate) fn with_tutorial(battle: Arc<Battle>) -> Self {
        let mut play = Self::new(battle);
        play.state.apply(Intent::Tutorial(Some(0)));
        play
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, battle }: &OpenBattle) {
        let cameras = CameraState::of(session);
        self.tell_of(&cameras.health, shell);
        if battle.close_ups().len() > self.state.battle().close_ups().len() {
            shell.notices.info("a close-up has been added to the report");
        }
        let now = Duration::try_from_secs_f64(ui.input(|input| input.time)).unwrap_or_default();
        let throw = self.state.wanted_throw();
        let status = cameras.status((throw, session.want_throw(throw)));
        for effect in self.state.update(Arc::clone(battle), status, shell.reply(), now) {
            self.take_effect(effect, shell, session);
        }
        if self.state.is_about_to_go_on() || self.state.wanted_throw() != throw {
            ui.ctx().request_repaint_after(Duration::from_millis(50));
        }
        if self.state.panel() == Some(PlayPanel::Log) {
            self.narration.follow(ui.ctx(), battle);
        }
        self.table.view.cover_tags((!self.state.options().tags).then_some(battle));
        let mut asks = self.draw(ui, shell, &cameras);
        asks.extend(self.dice_photograph.poll(ui.ctx(), shell, self.state.wants_pips()).map(Ask::from));
        if self.inbox.poll(ui.ctx(), session, &mut shell.notices) {
            asks.push(Ask::Leave(Route::NextPhotograph));
        }
        self.whole_picture.show(ui.ctx(), shell, session, &cameras);
        for ask in asks {
            self.carry_out(ask, shell, session);
            ui.ctx().request_repaint();
        }
        shell.sharing.set_options(self.state.options());
    }

    fn draw(&mut self, ui: &mut Ui, shell: &mut Shell, cameras: &CameraState) -> Vec<Ask> {
        let Shell { portraits, sharing, .. } = shell;
        let (play, narration, camera) = (&self.state, &self.narration, self.camera);
        let mut cx = PlayContext { play, cameras, portraits, sharing, narration, camera, asks: Vec::new() };
        let view = play.view();
        let pressed = Control::pressed(ui.ctx());
        if pressed.contains(&Control::NextPiece) {
            // Whatever Tab had reached lets go, so that Tab and the arrows work the table again.
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if let Some(mapping) = self.table.mapping() {
            keyboard::take_keys(ui.ctx(), &mut cx, mapping);
        }
        let frame = theme::bar().inner_margin(Margin::symmetric(8, 4));
        Panel::top("turn").frame(frame).show(ui, |ui| turn_bar::show(ui, &mut cx, &view));
        Panel::bottom("tools").frame(frame).show(ui, |ui| tool_bar::show(ui, &mut cx, &view.score));
        if let Some(lesson) = &view.tutorial {
            tutorial::show(ui, &mut cx, lesson);
        }
        let (room, mapping) = (ui.available_rect_before_wrap(), self.table.mapping());
        let mut cards = Vec::from_iter(self.column.show(ui.ctx(), (room, mapping), &mut cx, &view));
        if let Some((question, mapping)) = view.bubble.as_ref().zip(mapping) {
            let beside = |column: &Rect| {
                if column.center().x < room.center().x {
                    room.with_min_x(column.right())
                } else {
                    room.with_max_x(column.left())
                }
            };
            cards.extend(bubble::show(ui.ctx(), cards.first().map_or(room, beside), mapping, &mut cx, question));
        }
        self.table.view.leave_column(column::WIDTH);
        CentralPanel::no_frame().show(ui, |ui| self.table.show(ui, &mut cx, &cards));
        self.turn_banner.show(ui.ctx(), room, play.game());
        for control in pressed {
            if control.is_possible(&cx) {
                cx.ask(control);
            }
        }
        // A click that leaves a box means what was typed there, even if its button is drawn first.
        cx.asks.sort_by_key(|ask| !matches!(ask, Ask::Intent(intent) if matches!(**intent, Intent::Set(..))));
        cx.asks
    }

    /// Raises a notice for each new trouble. Warnings about the picture only light the camera's lamp.
    fn tell_of(&mut self, health: &Health, shell: &mut Shell) {
        for (now, before) in [(&health.unsaved, &self.told.unsaved), (&health.trouble, &self.told.trouble)] {
            if let Some(trouble) = now
                && now != before
            {
                shell.notices.error(trouble);
            }
        }
        self.told.clone_from(health);
    }

    fn carry_out(&mut self, ask: Ask, shell: &mut Shell, session: &Session) {
        let intent = match ask {
            Ask::Intent(intent) => *intent,
            Ask::Control(control) => self.operate(control, shell, session),
            Ask::Leave(route) => return self.leave(route, shell, session),
            Ask::Invite(change) => return shell.change_invite(change),
            Ask::Tell(text) => return shell.notices.info(text),
            Ask::OfferWholePicture => return self.whole_picture.open(),
            Ask::KeepTableOnly => return session.set_keep(Keep::Table),
        };
        for effect in self.state.apply(intent) {
            self.take_effect(effect, shell, session);
        }
    }

    /// Does the window's own part of a control, and returns the rest.
    fn operate(&mut self, control: Control, shell: &mut Shell, session: &Session) -> Intent {
        match control {
            Control::Rest => self.table.drop_drag(),
            Control::Record => shell.set_recording(!session.is_recording()),
            Control::Panel(PlayPanel::Invite) => shell.change_invite(InviteChange::Open),
            Control::NextPhotograph => self.leave(Route::NextPhotograph, shell, session),
            Control::Post => self.leave(Route::Post, shell, session),
            Control::WatchWindow => shell.sharing.has_watch_window ^= true,
            Control::Map | Control::Fit => self.table.view.fit(),
            Control::NextCamera => {
                let later = |picture: live::Picture| picture.other_cameras().find(|&index| index > self.camera);
                self.camera = session.picture().and_then(later).unwrap_or(0);
                self.table.view.fit();
            }
            Control::TurnView => self.table.view.turn(),
            Control::ZoomIn => self.table.view.zoom(ZOOM_STEP, Vec2::ZERO),
            Control::ZoomOut => self.table.view.zoom(1.0 / ZOOM_STEP, Vec2::ZERO),
            _ => {}
        }
        control.intent(&self.state)
    }

    fn take_effect(&mut self, effect: Effect, shell: &mut Shell, session: &Session) {
        match effect {
            Effect::Send(command) => shell.send(command),
            Effect::Tell(text) => shell.notices.info(text),
            Effect::Warn(text) => shell.notices.warn(text),
            Effect::Retract(start) => shell.notices.retract(start),
            Effect::Open(Link::Armies) => self.leave(Route::Armies, shell, session),
            Effect::Open(Link::Tags(tag)) => self.leave(Route::Tags(tag), shell, session),
            Effect::Open(Link::LayOut) => self.leave(Route::Resume, shell, session),
            Effect::Open(Link::Replay) => self.leave(Route::Replay, shell, session),
            Effect::Open(Link::Sequel(sequel)) => self.leave(Route::Sequel(sequel), shell, session),
            Effect::Open(Link::Maps) => self.leave(Route::Maps, shell, session),
            Effect::Open(Link::DicePhotograph) => self.dice_photograph.browse(),
            Effect::CloseIn(point) => self.table.close_in(point),
            Effect::KeepStill => session.keep_still(),
        }
    }

    fn leave(&mut self, route: Route, shell: &mut Shell, session: &Session) {
        session.want_throw(None);
        self.state.apply(Intent::LookAfresh);
        shell.go_to(route);
    }
}
