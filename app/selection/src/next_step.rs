//! The line that always says what can be done next.

use rules::{Aim, Need, Role, TurnPhase};

use crate::{Aiming, Mode, PlayState, Selection, formation, words};

const ROLL: &str = "Throw the dice and type their faces, or press Space to have them rolled.";

/// `end_turn` is what the chief button says.
pub(crate) fn next_step(play: &PlayState, end_turn: &str) -> String {
    let step = match (&play.mode, play.need()) {
        _ if play.panel.is_some() => "Esc closes this, and goes back to the table.",
        (Mode::Proposing(proposal), _) if proposal.marked.is_some() => "Click whoever died, then press Space.",
        (Mode::Proposing(_), _) if play.info.refusal.is_some() => "This cannot be done as it is. Esc drops it.",
        (Mode::Proposing(_), _) if play.info.breaks_rules() => {
            "This breaks a rule. Esc drops it, and Space goes on anyway."
        }
        (_, Some(Need::Rolls(_))) => ROLL,
        (Mode::Proposing(_), _) => "Press Space to go ahead, or Esc to think again.",
        (_, Some(Need::Question(_))) => "Answer on the card. Space gives the usual answer.",
        (Mode::Placing(_), _) => "Click where they stand.",
        (Mode::Selected(selection), _) if selection.aiming.is_some() || play.tool.is_none() => {
            selected(play, selection)
        }
        _ => match play.tool {
            Some(tool) => return format!("{}: follow its card. Esc puts it down.", tool.name()),
            None => return at_rest(play, end_turn),
        },
    };
    step.to_owned()
}

fn selected(play: &PlayState, selection: &Selection) -> &'static str {
    let aim = play.info.to_aim.as_ref().map(|offer| offer.aim);
    let can_move = play.info.piece.guides.iter().any(|guide| guide.role == Role::Move);
    match (&selection.aiming, aim) {
        (Some(Aiming::Move), _) => "Click where it goes, or use the arrows and Enter.",
        (Some(_), Some(Aim::Spot | Aim::Terrain)) => "Click where to aim, or use the arrows and Enter.",
        (Some(_), _) => "Click a target, or use Tab and Enter.",
        _ if !play.game().turn().has_begun() => "Drag it to its place.",
        (None, Some(Aim::Spot)) => "Click where to aim, or press W for the next piece.",
        (None, Some(_)) => match (play.info.has_legal_target(), can_move) {
            (true, true) => "Click an enemy to attack, or use Tab and Enter. Drag or arrows to move.",
            (true, false) => "Click an enemy to attack, or use Tab and Enter.",
            (false, true) => "It has no target now. Drag it or use the arrows to move, or press W for the next piece.",
            (false, false) => "It has no target now. Press W for the next piece.",
        },
        (None, None) => "Pick an order on its card, or press W for the next piece to act.",
    }
}

fn at_rest(play: &PlayState, end_turn: &str) -> String {
    let (game, status) = (play.game(), &play.summary.status);
    match game.turn() {
        _ if game.winners().is_some() => "Watch it again under Replay and export, or start the next battle.".to_owned(),
        _ if game.pieces().next().is_none() => "Choose armies on the card.".to_owned(),
        turn if !turn.has_begun() => format!("Set the pieces out, then press {end_turn}."),
        turn if formation::is_undeployed(game, turn.side) => {
            format!(
                "Put {} pieces on the table: the card has two ways.",
                text::possessive(words::side(game, turn.side))
            )
        }
        turn if status.waiting.is_empty() => {
            let side = words::side(game, turn.side);
            format!("{side} {} done: press {end_turn}.", text::agreeing(side, "is", "are"))
        }
        turn if turn.phase == TurnPhase::Movement => {
            let how = if play.camera.is_live { "Move the bricks." } else { "Drag a piece." };
            format!("{how} {}", status.cue)
        }
        _ => status.cue.to_owned(),
    }
}
