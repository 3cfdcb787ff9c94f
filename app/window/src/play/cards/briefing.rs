//! What is worth saying while nothing is in hand: deployment, reminders, and the camera's suspicions.

use battle::Whereabouts;
use egui::{Label, Ui};

use super::card;
use crate::play::desk::{Desk, Request};
use crate::play::doors::Door;

use crate::play::panels::Panel;
use crate::play::{moving, parts};
use crate::{theme, widgets, words};

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>) {
    if desk.battle.is_packed() {
        return card(ui, |ui| door(ui, desk, "The table is packed away", "Lay it out again", Door::Resume));
    }
    if desk.game.pieces().next().is_none() {
        return card(ui, |ui| {
            door(ui, desk, "Nobody is here yet", "Choose armies", Door::Armies);
            widgets::note(ui, "The ruler, blasts and Do anything work without them.");
        });
    }
    if desk.game.turn().round == 0 {
        card(ui, |ui| deployment(ui, desk));
    }
    let standing = desk.standing;
    let put_back = standing.those(|known| matches!(known, Whereabouts::PutBack(_)));
    let is_quiet = desk.watch.note().is_none()
        && standing.status.reminders.is_empty()
        && standing.hints.is_empty()
        && standing.strangers.is_empty();
    if !is_quiet || !put_back.is_empty() {
        card(ui, |ui| reminders(ui, desk, &put_back));
    }
    // The first turn says how to play, until somebody has.
    let has_played = || {
        desk.battle.history().flat_map(|done| &done.events).any(|event| matches!(event, rules::Event::Attack { .. }))
    };
    if desk.game.turn().round == 1 && !has_played() {
        card(ui, |ui| {
            ui.label(theme::strong("Click a piece, then click an enemy."));
            let moving = if desk.watch.is_live() { "Move the bricks themselves, or drag" } else { "Drag" };
            widgets::note(ui, format!("{moving} a piece to move it. F1 lists every key."));
        });
    }
}

fn door(ui: &mut Ui, desk: &Desk<'_>, title: &str, button: &str, door: Door) {
    ui.label(theme::heading(title));
    if widgets::primary(ui, button).clicked() {
        desk.ask(Request::Leave(door));
    }
}

fn deployment(ui: &mut Ui, desk: &Desk<'_>) {
    let unplaced = desk.standing.those(|known| known == Whereabouts::Unplaced);
    let all = desk.standing.on_foot();
    ui.label(theme::heading(format!("{} of {all} on the table", all - unplaced.len())));
    if unplaced.is_empty() {
        return widgets::note(ui, "Draw any terrain, drag whoever is out of place, and start the battle.");
    }
    let how = if desk.watch.has_picture() { "Stand them where the camera sees their tags, or click" } else { "Click" };
    widgets::note(ui, format!("{how} where they go: {}.", words::names(desk.game, &unplaced)));
    parts::row(ui, |ui| {
        if widgets::primary(ui, "Place by hand").clicked() {
            desk.enter(moving::placing(desk.game, &unplaced));
        }
        if ui.button("Roll call").clicked() {
            desk.ask(Request::Show(Some(Panel::RollCall)));
        }
    });
}

fn reminders(ui: &mut Ui, desk: &Desk<'_>, put_back: &[rules::PieceId]) {
    let line = |ui: &mut Ui, text: String| {
        ui.horizontal_top(|ui| {
            ui.label(egui::RichText::new("•").color(theme::ACCENT));
            ui.add(Label::new(egui::RichText::new(text).size(14.0)).wrap());
        });
    };
    ui.spacing_mut().item_spacing.y = 6.0;
    for reminder in &desk.standing.status.reminders {
        line(ui, words::sentence(&desk.say(reminder)));
    }
    desk.watch.note().into_iter().for_each(|note| line(ui, note));
    if !put_back.is_empty() {
        line(ui, format!("Put {} back on the amber marks.", words::names(desk.game, put_back)));
    }
    for (question, yes) in &desk.standing.hints {
        if ui.add(egui::Button::new(format!("{question} Yes")).wrap()).clicked() {
            desk.run(yes.clone());
        }
    }
    if let Some(tag) = desk.standing.strangers.first() {
        let text = match desk.standing.strangers.len() {
            1 => format!("Tag {} is new: add it?", tag.id),
            count => format!("{count} tags are new: add them?"),
        };
        if ui.button(text).clicked() {
            desk.ask(Request::Leave(Door::Tag(tag.id)));
        }
    }
}
