//! What is worth saying while nothing is in hand: deployment, reminders, and the camera's suspicions.

use std::collections::BTreeMap;

use battle::Whereabouts;
use egui::{Label, Ui};
use rules::{Condition, Event, PieceId, SideId};
use tabletop::TagId;

use super::card;
use crate::route::Route;
use crate::screens::play::desk::{Desk, Request};

use crate::screens::play::panels::Panel;
use crate::screens::play::{moving, parts};
use crate::{theme, widgets, words};

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>) {
    if desk.battle.is_packed() {
        return card(ui, |ui| door(ui, desk, "The table is packed away", "Lay it out again", Route::Resume));
    }
    if desk.game.pieces().next().is_none() {
        return card(ui, |ui| {
            door(ui, desk, "Nobody is here yet", "Choose armies", Route::Armies);
            widgets::note(ui, "The ruler, blasts and Do anything work without them.");
        });
    }
    if let Some(winners) = desk.game.winners() {
        return card(ui, |ui| victory(ui, desk, winners));
    }
    if desk.game.turn().round == 0 {
        card(ui, |ui| deployment(ui, desk));
    }
    let standing = desk.standing;
    let put_back = standing.those(|known| matches!(known, Whereabouts::PutBack(_)));
    let is_quiet = desk.watch.note().is_none()
        && standing.status.reminders.is_empty()
        && standing.hints.is_empty()
        && newcomers(desk).is_empty();
    if !is_quiet || !put_back.is_empty() {
        card(ui, |ui| reminders(ui, desk, &put_back));
    }
    // The first turn says how to play, until somebody has.
    let has_played =
        || desk.battle.history().flat_map(|done| &done.events).any(|event| matches!(event, Event::Attack { .. }));
    if desk.game.turn().round == 1 && !has_played() {
        card(ui, |ui| {
            ui.label(theme::strong("Click a piece, then click an enemy."));
            let moving = if desk.watch.is_live() { "Move the bricks themselves, or drag" } else { "Drag" };
            widgets::note(ui, format!("{moving} a piece to move it. F1 lists every key."));
        });
    }
}

fn door(ui: &mut Ui, desk: &Desk<'_>, title: &str, button: &str, door: Route) {
    ui.label(theme::heading(title));
    if widgets::primary(ui, button).clicked() {
        desk.ask(Request::Leave(door));
    }
}

fn victory(ui: &mut Ui, desk: &Desk<'_>, winners: &[SideId]) {
    ui.horizontal_wrapped(|ui| {
        winners.iter().for_each(|&side| widgets::emblem(ui, Some(side)));
        ui.label(theme::title(words::turn(desk.game)).color(theme::ACCENT));
    });
    let mut kills: BTreeMap<PieceId, usize> = BTreeMap::new();
    for event in desk.battle.history().flat_map(|done| &done.events) {
        if let Event::Became { condition: Condition::Dead, by: Some(killer), .. } = event {
            *kills.entry(*killer).or_default() += 1;
        }
    }
    if let Some((&killer, &count)) = kills.iter().max_by_key(|(_, count)| **count) {
        ui.horizontal(|ui| {
            parts::portrait(ui, desk, killer, 48.0);
            ui.add(
                Label::new(format!("Deadliest: {}, with {}", desk.game.name(killer), words::counted(count, "kill")))
                    .wrap(),
            );
        });
    }
    widgets::note(ui, "The report and the highlights are under Replay and export. Undo reopens the battle.");
}

/// The tags that stand for nobody, less those that the players have waved away.
fn newcomers(desk: &Desk<'_>) -> Vec<TagId> {
    desk.standing.strangers.iter().map(|tag| tag.id).filter(|tag| !desk.ignored.contains(tag)).collect()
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

fn reminders(ui: &mut Ui, desk: &Desk<'_>, put_back: &[PieceId]) {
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
    let tags = newcomers(desk);
    let Some(&first) = tags.first() else { return };
    let text = match tags.len() {
        1 => format!("Tag {first} is new: add it?"),
        count => format!("{count} tags are new: add them?"),
    };
    ui.horizontal(|ui| {
        if ui.button(text).clicked() {
            desk.ask(Request::Leave(Route::Tags(Some(first))));
        }
        if widgets::icon_button(ui, "×", "Ignore these tags").clicked() {
            desk.ask(Request::Ignore(tags));
        }
    });
}
