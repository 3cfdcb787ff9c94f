//! How an action came out. It stays up as a checklist while hands do the wrecking.

use battle::Transaction;
use egui::{Color32, Label, RichText, Ui};
use rules::{Condition, Event, Game, Kind, PieceId, Verdict};

use super::{Drafts, dice};
use crate::screens::play::desk::{Desk, Request};
use crate::screens::play::mode::toggle;
use crate::screens::play::parts;
use crate::{theme, words};

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, result: &Transaction, drafts: &mut Drafts) {
    if parts::header(ui, &desk.say(&result.caption), "Put the result away") {
        desk.ask(Request::Dismiss);
    }
    if let Some((headline, colour)) = headline(&result.events) {
        ui.label(theme::heading(headline).size(23.0).color(colour));
    }
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().interact_size.y = 22.0;
    let done = drafts.chosen.get_or_insert_default();
    for (piece, chore) in chores(desk.game, &result.events) {
        let mut ticked = done.contains(&piece);
        let text = theme::strong(chore).color(if ticked { theme::MUTED } else { theme::TEXT });
        if ui.checkbox(&mut ticked, text).changed() {
            toggle(done, piece);
        }
    }
    for line in account(desk.game, &result.events) {
        ui.add(Label::new(RichText::new(line).size(14.0)).wrap());
    }
    if result.events.iter().any(|event| matches!(event, Event::Rolled { .. })) {
        parts::fold(ui, "The dice", |ui| dice::rolled(ui, desk.game, &result.events));
    }
}

/// How an attack or a blast came out, in a few words.
fn headline(events: &[Event]) -> Option<(String, Color32)> {
    let count = |is_wanted: fn(&Event) -> bool| events.iter().filter(|event| is_wanted(event)).count();
    let dead = count(|event| matches!(event, Event::Became { condition: Condition::Dead, .. }));
    let harmed = count(|event| matches!(event, Event::Became { .. } | Event::Outcome { verdict: Verdict::Harmed, .. }));
    let blows = count(|event| matches!(event, Event::Attack { .. } | Event::Blast { .. }));
    match (blows, dead, harmed) {
        (0, ..) => None,
        (_, 0, 0) => Some(("No kills".to_owned(), theme::MUTED)),
        (_, 0, _) => Some(("Damage done".to_owned(), theme::WARN)),
        _ => Some((words::counted(dead, "kill"), theme::BAD)),
    }
}

/// What happened, with a line for each attack and for each other piece that it touched: `Ann → Bob: hit, unharmed`.
fn account(game: &Game, events: &[Event]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    // Whom the last line is about, while more can be added to it.
    let mut subject = None;
    for event in events {
        let (piece, word) = match event {
            Event::Attack { attacker, target, .. } => {
                lines.push(format!(
                    "{} → {}:",
                    game.name(*attacker),
                    target.map_or("the spot", |piece| game.name(piece))
                ));
                subject = Some(*target);
                continue;
            }
            Event::Said { text } => {
                lines.push(game.say(text));
                subject = None;
                continue;
            }
            Event::Outcome { piece, word, .. } => (*piece, words::uncapitalised(word)),
            Event::Became { piece, condition: Condition::Dead, .. } => (Some(*piece), "dead".to_owned()),
            _ => continue,
        };
        match lines.last_mut().filter(|_| subject == Some(piece) || (subject.is_some() && piece.is_none())) {
            Some(line) => *line += &format!("{} {word}", if line.ends_with(':') { "" } else { "," }),
            None => {
                lines.push(
                    piece.map_or_else(|| words::sentence(&word), |piece| format!("{}: {word}", game.name(piece))),
                );
                subject = Some(piece);
            }
        }
    }
    lines.retain(|line| !line.ends_with(':'));
    lines
}

/// What must now be done to each model.
fn chores(game: &Game, events: &[Event]) -> Vec<(PieceId, String)> {
    let mut chores: Vec<(PieceId, String)> = Vec::new();
    for event in events {
        if let Event::Moved { piece, used, allowance: None, .. } = event {
            chores.push((
                *piece,
                format!("{} goes {} along the arrow", game.name(*piece), game.settings().length(*used)),
            ));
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
