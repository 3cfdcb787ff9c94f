//! How an action came out. It stays up as a checklist while hands do the wrecking.

use battle::Transaction;
use egui::{Label, RichText, Ui};
use rules::{Condition, Event, Game, Kind, PieceId};

use super::{Drafts, dice};
use crate::play::desk::{Desk, Request};
use crate::play::mode::toggle;
use crate::play::parts;
use crate::theme;

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, result: &Transaction, drafts: &mut Drafts) {
    let (caption, story) = (desk.say(&result.caption), result.story(desk.game));
    if parts::header(ui, &caption, "Put the result away") {
        desk.ask(Request::Dismiss);
    }
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().interact_size.y = 22.0;
    let done = drafts.chosen.get_or_insert_default();
    for (piece, chore) in chores(desk.game, &result.events) {
        let mut ticked = done.contains(&piece);
        let text = theme::strong(chore).color(if ticked { theme::MUTED } else { theme::BAD });
        if ui.checkbox(&mut ticked, text).changed() {
            toggle(done, piece);
        }
    }
    let outcome = story.strip_prefix(caption.trim_end_matches('.')).unwrap_or(&story).trim_start_matches(['.', ' ']);
    if !outcome.is_empty() {
        ui.add(Label::new(RichText::new(outcome).size(14.0)).wrap());
    }
    if result.events.iter().any(|event| matches!(event, Event::Rolled { .. })) {
        parts::fold(ui, "The dice", |ui| dice::rolled(ui, desk.game, &result.events));
    }
}

/// What must now be done to each model.
fn chores(game: &Game, events: &[Event]) -> Vec<(PieceId, String)> {
    let mut chores: Vec<(PieceId, String)> = Vec::new();
    for event in events {
        let Event::Became { piece, condition, .. } = event else { continue };
        let is_figure = game.piece(*piece).is_none_or(|piece| piece.kind == Kind::Figure);
        let fate = match condition {
            Condition::Dead if is_figure => "is dead",
            Condition::Dead => "is destroyed",
            Condition::Down => "is knocked down",
            Condition::Standing => "is up again",
        };
        chores.retain(|(other, _)| other != piece);
        chores.push((*piece, format!("{} {fate}", game.name(*piece))));
    }
    chores
}
