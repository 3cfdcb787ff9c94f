//! Carrying out what a frame asked for.

use battle::{Battle, Command, Origin, Transaction};
use egui::{Context, Vec2, ViewportCommand};
use live::Session;
use rules::{Condition, Event, Order, PieceId, verbs};

use super::Play;
use super::controls::Control;
use super::desk::Request;
use super::mode::{Mode, Selection};
use super::panels::Panel;
use super::tools::Tool;
use crate::shell::Shell;
use crate::words;

const ZOOM_STEP: f32 = 1.4;
/// So many changed pieces fit in a notice.
const MOST_TOLD: usize = 6;

impl Play {
    pub(super) fn carry_out(&mut self, request: Request, context: &Context, shell: &mut Shell, session: &Session) {
        match request {
            Request::Run(command) => drop(self.run(vec![command], shell, &mut session.battle())),
            Request::Settle(commands) => self.settle(commands, shell, &mut session.battle()),
            Request::Become(mode) => self.enter(mode),
            Request::Use(control) => self.operate(control, context, shell, session),
            Request::Show(panel) => self.panel = panel,
            Request::Leave(door) => {
                self.set_television(false, context);
                shell.go_to(door);
            }
            Request::CloseIn(point) => self.stage.close_in(point),
            Request::Dismiss => self.latest.dismiss(),
            Request::Ignore(tags) => self.ignored.extend(tags),
            Request::OfferWholePicture => self.whole_picture.open(),
            Request::KeepTableOnly => session.set_keep(live::Keep::Table),
            Request::Warn(text) => shell.notices.warn(text),
        }
    }

    fn enter(&mut self, mode: Mode) {
        if !matches!((&self.mode, &mode), (Mode::Proposing(_), Mode::Proposing(_))) {
            self.drafts.clear();
        }
        if mode != Mode::Rest {
            self.panel = None;
        }
        self.latest.dismiss();
        self.mode = mode;
    }

    /// Returns whether the first command was carried out. A refusal becomes a notice, and stops the rest.
    fn run(&mut self, commands: Vec<Command>, shell: &mut Shell, battle: &mut Battle) -> bool {
        let last = |battle: &Battle| battle.history().next_back().map(|transaction| transaction.id);
        let (before, mut done) = (last(battle), 0);
        for command in commands {
            self.drafts.note(&command);
            if shell.notices.check(battle.run(command)).is_none() {
                break;
            }
            done += 1;
        }
        // Whoever left the first dice to the program leaves it those that follow a question, too.
        if self.drafts.rolls_itself(battle) {
            shell.notices.check(battle.run(Command::RollForMe));
        }
        if let Some(id) = last(battle).filter(|&id| Some(id) > before && self.tool == Some(Tool::Anything))
            && let Some(text) = self.kit.take_caption()
        {
            shell.notices.check(battle.run(Command::Caption { id, text }));
        }
        done > 0
    }

    fn settle(&mut self, commands: Vec<Command>, shell: &mut Shell, battle: &mut Battle) {
        if self.run(commands, shell, battle) {
            (self.mode, self.panel) = (Mode::Rest, None);
            self.latest.dismiss();
        }
    }

    fn operate(&mut self, control: Control, context: &Context, shell: &mut Shell, session: &Session) {
        match control {
            Control::Tool(tool) => {
                self.tool = Some(tool).filter(|_| self.tool != Some(tool));
                let held = if self.tool == Some(Tool::Anything) { self.mode.pieces().to_vec() } else { Vec::new() };
                self.enter(Mode::select(held));
                self.panel = None;
                self.kit.put_down();
            }
            Control::Panel(panel) => self.panel = Some(panel).filter(|_| self.panel != Some(panel)),
            Control::Rest => self.rest(context, shell, &mut session.battle()),
            Control::Star => self.star(shell, session),
            Control::Undo => self.undo(shell, &mut session.battle()),
            Control::Redo => self.redo(shell, &mut session.battle()),
            Control::EndTurn => {
                let mut battle = session.battle();
                let verb = if battle.game().turn().round == 0 { verbs::START } else { verbs::END_TURN };
                if battle.pending().is_some() {
                    return shell.notices.warn("finish the card on the right, or Undo it, before ending the turn");
                }
                self.tool = None;
                self.settle(vec![Command::Declare(rules::Action::from(Order::new(verb)).anyway())], shell, &mut battle);
            }
            Control::NextPiece => self.select_next(&session.battle()),
            Control::Record => shell.set_recording(!session.is_recording()),
            Control::Map => {
                self.looks.map ^= true;
                self.stage.view.fit();
            }
            Control::Television => self.set_television(!self.looks.television, context),
            Control::Names => self.looks.names ^= true,
            Control::Odds => self.looks.hide_odds ^= true,
            Control::TurnView => self.stage.view.turn(),
            Control::ZoomIn => self.stage.view.zoom(ZOOM_STEP, Vec2::ZERO),
            Control::ZoomOut => self.stage.view.zoom(1.0 / ZOOM_STEP, Vec2::ZERO),
            Control::Fit => self.stage.view.fit(),
        }
    }

    /// Drops everything in hand, but for dice. With nothing in hand it leaves TV mode.
    fn rest(&mut self, context: &Context, shell: &mut Shell, battle: &mut Battle) {
        if self.drafts.has_faces() && self.panel.is_none() {
            return shell.notices.info("the faces that you typed stand: finish the card, or close it with its cross");
        }
        let has_card = battle.pending().is_some() || self.latest.result(battle).is_some();
        if self.mode == Mode::Rest && self.tool.is_none() && self.panel.is_none() && !has_card {
            self.set_television(false, context);
        }
        match battle.pending().filter(|_| self.panel.is_none()).map(|pending| pending.has_dice) {
            Some(true) => shell.notices.info("the dice stand: finish the card, or take it back with Undo"),
            Some(false) => drop(self.run(vec![Command::Cancel], shell, battle)),
            None => {}
        }
        (self.tool, self.panel) = (None, None);
        self.enter(Mode::Rest);
        self.stage.drop_drag();
        self.kit.put_down();
    }

    fn set_television(&mut self, on: bool, context: &Context) {
        if std::mem::replace(&mut self.looks.television, on) != on {
            context.send_viewport_cmd(ViewportCommand::Fullscreen(on));
        }
    }

    fn star(&mut self, shell: &mut Shell, session: &Session) {
        let starred = session.battle().run(Command::Star);
        if shell.notices.check(starred).is_some() {
            shell.notices.info("starred for the video and the report");
            shell.notices.check(session.keep_still());
        }
    }

    fn undo(&mut self, shell: &mut Shell, battle: &mut Battle) {
        let (report, needs_hands) = match (battle.pending(), battle.undoable()) {
            (Some(pending), _) if pending.has_dice => ("Undone. Redo brings it back with its dice.".to_owned(), false),
            (None, Some(last)) => undo_report(battle, last),
            _ => return self.settle(vec![Command::Undo], shell, battle),
        };
        let was_amendment = battle.undoable().is_some_and(|last| last.origin == Origin::Amendment);
        // The log stays open to show the line that has come back.
        let panel = self.panel.filter(|_| was_amendment);
        self.settle(vec![Command::Undo], shell, battle);
        self.panel = panel;
        if was_amendment && !battle.changes().pieces.is_empty() {
            let pieces: Vec<&str> = battle.changes().pieces.iter().take(MOST_TOLD).map(String::as_str).collect();
            return shell.notices.warn(format!("{report} {}", pieces.join(" ")));
        }
        if needs_hands { shell.notices.warn(report) } else { shell.notices.info(report) }
    }

    fn redo(&mut self, shell: &mut Shell, battle: &mut Battle) {
        if !self.run(vec![Command::Redo], shell, battle) {
            return;
        }
        shell.notices.retract("Undone");
        self.enter(Mode::Rest);
        let is_amendment = battle.undoable().is_some_and(|last| last.origin == Origin::Amendment);
        if is_amendment && battle.pending().is_none() {
            self.panel = Some(Panel::Log);
        } else {
            self.panel = None;
            battle.changes().later_lines.iter().for_each(|line| shell.notices.warn(line));
        }
    }

    /// Selects the next squad or piece that has not acted.
    fn select_next(&mut self, battle: &Battle) {
        let waiting = battle.referee().status(battle.game()).waiting;
        let (held, last) = (self.mode.pieces(), self.mode.pieces().first());
        let later = waiting.iter().find(|&piece| Some(piece) > last && !held.contains(piece));
        if let Some(&next) = later.or(waiting.first()) {
            let squad = Selection::squad(battle.game(), next);
            self.tool = None;
            self.enter(Mode::select(squad.into_iter().filter(|piece| waiting.contains(piece)).collect()));
        }
    }
}

/// What is being undone, and whether hands must now put the table right.
fn undo_report(battle: &Battle, undone: &Transaction) -> (String, bool) {
    let game = battle.game();
    let those = |pick: fn(&Event) -> Option<PieceId>| {
        let mut pieces: Vec<PieceId> = undone.events.iter().filter_map(pick).collect();
        pieces.sort();
        pieces.dedup();
        pieces
    };
    let fallen = those(|event| match event {
        Event::Became { piece, condition: Condition::Dead | Condition::Down, .. } => Some(*piece),
        _ => None,
    });
    let moved = those(|event| if let Event::Moved { piece, .. } = event { Some(*piece) } else { None });
    let mut report = format!("Undone: {}.", game.say(&undone.caption).trim_end_matches('.'));
    for (pieces, verb, place) in [(&fallen, "Stand", "back up"), (&moved, "Put", "back")] {
        if !pieces.is_empty() {
            report += &format!(" {verb} {} {place}.", words::names(game, pieces));
        }
    }
    (report, !fallen.is_empty() || !moved.is_empty())
}
