//! Sending a command, and what is done once the battle has carried it out.

use battle::{Battle, Command, Origin, Transaction, TransactionId};
use rules::{Condition, DieSource, Event, PieceId, ThrownDie};

use crate::state::Drafts;
use crate::{Effect, Mode, PlayPanel, PlayState, Tool, moving, words};

/// So many changed pieces fit in a notice.
const MOST_TOLD: usize = 6;
/// How the notice of an undo begins, so that a redo can take it down.
const UNDONE: &str = "Undone";

/// What waits for a command's reply. A refusal drops it, and leaves the card as it was.
pub(crate) enum FollowUp {
    Rest,
    Enter(Mode),
    /// Gives Do anything's line to whatever has been logged since this transaction.
    Caption(Option<TransactionId>),
    /// Says what was undone. The log stays open after an amendment, to show the line that has come back.
    Undone {
        report: String,
        needs_hands: bool,
        was_amendment: bool,
    },
    Redone,
    Starred,
}

impl PlayState {
    pub(crate) fn send(&mut self, command: Command) {
        note_in_drafts(self, &command);
        if self.tool == Some(Tool::Anything) {
            self.follow_ups.push(FollowUp::Caption(last_id(&self.battle)));
        }
        // Whoever left the first dice to the program leaves it those that follow a question, too.
        let rolls_on = self.drafts.is_rolling && matches!(command, Command::Answer(_));
        let command = if rolls_on { Command::All(vec![command, Command::RollForMe]) } else { command };
        self.effects.push(Effect::Send(command));
    }

    pub(crate) fn send_then(&mut self, command: Command, follow_up: FollowUp) {
        self.send(command);
        self.follow_ups.push(follow_up);
    }

    pub(crate) fn follow_up(&mut self, is_done: bool) {
        self.drafts.is_rolling &= self.battle.pending().is_some();
        self.tools.brush.sent = None;
        self.tools.objectives.sent = None;
        self.cursor = self.cursor.filter(|_| self.tool.is_some());
        let follow_ups = std::mem::take(&mut self.follow_ups);
        if is_done {
            follow_ups.into_iter().for_each(|follow_up| carry_out(self, follow_up));
        } else if self.mode == Mode::Rest {
            self.tools.orders.in_hand = None;
        }
    }
}

fn note_in_drafts(play: &mut PlayState, command: &Command) {
    match command {
        Command::All(commands) => commands.iter().for_each(|command| note_in_drafts(play, command)),
        Command::RollForMe => play.drafts.is_rolling = true,
        Command::Declare(_) | Command::Cancel | Command::Undo => {
            play.drafts = Drafts::default();
            play.throw.clear();
        }
        Command::Throw(dice) => {
            // Whoever has typed one throw is likely to type the next.
            let is_typed = |die: &ThrownDie| die.source == DieSource::Player && die.at.is_none();
            play.drafts.faces = dice.iter().flatten().any(is_typed).then(String::new);
            play.throw.clear();
        }
        Command::Answer(_) => play.drafts.answer = None,
        _ => {}
    }
}

fn carry_out(play: &mut PlayState, follow_up: FollowUp) {
    match follow_up {
        FollowUp::Rest => {
            if let Some(index) = play.tools.orders.in_hand.take() {
                play.tools.orders.strike_out(index);
            }
            // The drafts stay, since the action may still want dice.
            play.mode = Mode::Rest;
            play.panel = None;
            play.last_action.dismiss();
        }
        FollowUp::Enter(mode) => play.enter(mode),
        FollowUp::Caption(before) => {
            if let Some(id) = last_id(&play.battle).filter(|&id| Some(id) > before)
                && !play.tools.caption.trim().is_empty()
            {
                play.effects.push(Effect::Send(Command::Caption { id, text: std::mem::take(&mut play.tools.caption) }));
            }
        }
        FollowUp::Undone { report, needs_hands, was_amendment } => {
            play.enter(Mode::Rest);
            play.effects.push(Effect::Retract(moving::MOVE_STANDS));
            let changed = if was_amendment { play.battle.changes().pieces.as_slice() } else { &[] };
            let notice = changed.iter().take(MOST_TOLD).fold(report, |notice, piece| notice + " " + piece);
            let needs_a_look = needs_hands || !changed.is_empty();
            play.effects.push(if needs_a_look { Effect::Warn(notice) } else { Effect::Tell(notice) });
            if !was_amendment {
                play.panel = None;
            }
        }
        FollowUp::Redone => {
            play.effects.push(Effect::Retract(UNDONE));
            play.enter(Mode::Rest);
            if play.battle.pending().is_none() && play.battle.undoable().is_some_and(is_amendment) {
                play.panel = Some(PlayPanel::Log);
            } else {
                play.panel = None;
                play.effects.extend(play.battle.changes().later_lines.iter().cloned().map(Effect::Warn));
            }
        }
        FollowUp::Starred => {
            play.effects.extend([Effect::Tell("starred for the video and the report".to_owned()), Effect::KeepStill]);
        }
    }
}

/// What is to follow an undo; none if there is nothing to take back.
pub(crate) fn after_undo(battle: &Battle) -> Option<FollowUp> {
    match battle.pending() {
        Some(pending) if pending.has_dice => {
            let report = format!("{UNDONE}. Redo brings it back with its dice.");
            Some(FollowUp::Undone { report, needs_hands: false, was_amendment: false })
        }
        Some(_) => Some(FollowUp::Rest),
        None => battle.undoable().map(|undone| undo_report(battle, undone)),
    }
}

/// What is being undone, and what hands must do to put the table right.
fn undo_report(battle: &Battle, undone: &Transaction) -> FollowUp {
    let mut fallen: Vec<PieceId> = Vec::new();
    let mut moved: Vec<PieceId> = Vec::new();
    for event in &undone.events {
        match *event {
            Event::Became { piece, condition: Condition::Dead | Condition::Down, .. } => fallen.push(piece),
            Event::Moved { piece, .. } => moved.push(piece),
            _ => {}
        }
    }
    let needs_hands = !fallen.is_empty() || !moved.is_empty();
    let mut report = format!("{UNDONE}: {}.", battle.game().say(&undone.caption).trim_end_matches('.'));
    for (mut pieces, verb, place) in [(fallen, "Stand", "back up"), (moved, "Put", "back")] {
        pieces.sort();
        pieces.dedup();
        if !pieces.is_empty() {
            report += &format!(" {verb} {} {place}.", words::names(battle.game(), &pieces));
        }
    }
    FollowUp::Undone { report, needs_hands, was_amendment: is_amendment(undone) }
}

fn is_amendment(transaction: &Transaction) -> bool {
    transaction.origin == Origin::Amendment
}

fn last_id(battle: &Battle) -> Option<TransactionId> {
    battle.history().next_back().map(|transaction| transaction.id)
}
