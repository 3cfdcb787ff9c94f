//! How an action came out. It stays up as a checklist while hands do the wrecking.

use battle::Transaction;
use rules::{Condition, Event, Game, Kind, Objection, PieceId, Rule, Verdict};

use super::dice;
use crate::card_parts::{Block, ButtonKind, Ink, Layout, TextSize, button, header, note, text, why};
use crate::{Intent, PlayState, words};

/// More rolls than this are folded away.
const MOST_ROLLS_SHOWN: usize = 3;

pub(super) fn card(play: &PlayState, result: &Transaction) -> Vec<Block> {
    let (game, events) = (play.game(), result.events.as_slice());
    let chores = chores(game, events);
    let mut body = Vec::from_iter((!chores.is_empty()).then(|| note("Do this to the models, and tick them off:")));
    for (piece, chore) in chores {
        body.push(button(ButtonKind::Check(play.last_action.ticked.contains(&piece)), chore, Intent::Tick(piece)));
    }
    body.extend(account(game, events).into_iter().map(|line| text(TextSize::Body, Ink::Plain, line)));
    let waived = result.waived(game, Objection::with_verse);
    body.extend(waived.map(|reasons| text(TextSize::Small, Ink::Warning, format!("Waived: {reasons}."))));
    let rolls: Vec<Block> = events.iter().filter_map(|event| dice::rolled(game, event)).collect();
    if rolls.len() <= MOST_ROLLS_SHOWN {
        body.extend(rolls);
    } else {
        body.push(Block::Fold("The dice", rolls));
    }
    body.extend(why(Rule::behind_events(game, events)));
    let mut card = vec![header(play.say(&result.caption), "Put the result away", Intent::Dismiss)];
    card.extend(outcome(game, events).map(|(words, ink)| text(TextSize::Large, ink, words)));
    card.push(Block::Group(Layout::Close, body));
    card
}

/// How an attack or a blast came out, in a few words.
pub(crate) fn outcome(game: &Game, events: &[Event]) -> Option<(String, Ink)> {
    let is_blow = |event: &Event| matches!(event, Event::Attack { .. } | Event::Blast { .. });
    let is_harm = |event: &Event| match event {
        Event::Became { piece, .. } => game.piece(*piece).is_some_and(|piece| piece.kind != Kind::Object),
        _ => matches!(event, Event::Outcome { verdict: Verdict::Harmed, .. }),
    };
    match game.casualties(events).len() {
        _ if !events.iter().any(is_blow) => None,
        0 if events.iter().any(is_harm) => Some(("Damage done".to_owned(), Ink::Warning)),
        0 => Some(("No kills".to_owned(), Ink::Muted)),
        dead => Some((words::counted(dead, "kill"), Ink::Bad)),
    }
}

/// What happened, with a line for each attack and for each other piece that it touched: `Ann → Bob: hit, unharmed`.
fn account(game: &Game, events: &[Event]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    // Whom the last line is about, while more can be added to it.
    let mut subject = None;
    let harm =
        |event: &Event| if let Event::Outcome { piece, verdict: Verdict::Harmed, .. } = event { *piece } else { None };
    let harmed: Vec<PieceId> = events.iter().filter_map(harm).collect();
    for event in events {
        let (piece, word) = match event {
            Event::Attack { attacker, target, .. } => {
                let victim = target.map_or("the spot", |piece| game.name(piece));
                lines.push(format!("{} → {victim}:", game.name(*attacker)));
                subject = Some(*target);
                continue;
            }
            Event::Said { text, .. } => {
                lines.push(game.say(text));
                subject = None;
                continue;
            }
            // A later test that it passes, as against the blast of what rammed it, does not undo its harm.
            Event::Outcome { piece: Some(piece), verdict: Verdict::Unharmed, .. }
                if subject != Some(Some(*piece)) && harmed.contains(piece) =>
            {
                continue;
            }
            Event::Outcome { piece, word, .. } => (*piece, words::uncapitalised(word)),
            Event::Became { piece, condition: Condition::Dead, .. } => (Some(*piece), "dead".to_owned()),
            _ => continue,
        };
        let goes_on = subject == Some(piece) || (subject.is_some() && piece.is_none());
        match lines.last_mut() {
            Some(line) if goes_on => *line += &format!("{} {word}", if line.ends_with(':') { "" } else { "," }),
            _ => {
                lines.push(
                    piece.map_or_else(|| words::sentence(&word), |piece| format!("{}: {word}", game.name(piece))),
                );
                subject = Some(piece);
            }
        }
    }
    // The checklist has those who only died.
    lines.retain(|line| !line.ends_with(':') && (line.contains('→') || !line.ends_with(": dead")));
    lines.dedup();
    lines
}

/// What must now be done to each model.
fn chores(game: &Game, events: &[Event]) -> Vec<(PieceId, String)> {
    let mut chores: Vec<(PieceId, String)> = Vec::new();
    for event in events {
        if let Event::Moved { piece, used, allowance: None, .. } = event {
            let length = game.settings().length(*used);
            chores.push((*piece, format!("{} goes {length} along the arrow", game.name(*piece))));
        }
        let Event::Became { piece, condition, .. } = event else { continue };
        let is_figure = game.piece(*piece).is_none_or(|piece| piece.kind == Kind::Figure);
        let fate = match condition {
            Condition::Dead if is_figure => "is dead",
            Condition::Dead => "is destroyed",
            Condition::Down => "is knocked down",
            Condition::Standing => "is up again",
        };
        match chores.iter_mut().find(|(other, _)| other == piece) {
            Some((_, chore)) => *chore += &format!(", and {fate}"),
            None => chores.push((*piece, format!("{} {fate}", game.name(*piece)))),
        }
    }
    chores
}
