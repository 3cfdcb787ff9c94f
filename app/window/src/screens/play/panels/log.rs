//! The story so far, newest first. Any line can be put right where it stands.

use battle::{Amendment, Command, Fate, Origin, Transaction, TransactionId};
use egui::{Button, RichText, Ui};
use rules::Event;

use crate::screens::play::controls::Control;
use crate::screens::play::desk::Desk;
use crate::screens::play::parts;
use crate::{theme, widgets, words};

/// So many more lines are shown each time that the players ask.
const PAGE: usize = 30;
/// So many changed pieces, and so many changed lines, are listed after an amendment.
const MOST_CHANGES: usize = 12;

#[derive(Clone, Copy, Default)]
struct Reading {
    open: Option<TransactionId>,
    extra_pages: usize,
}

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>) {
    let id = ui.scope_id().with("reading");
    let top = ui.min_rect().top();
    let mut reading: Reading = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    match last_amendment(desk) {
        Some(amendment) => changes(ui, desk, amendment),
        None => widgets::note(ui, "Click a line to correct it. Later lines are settled again with their own dice."),
    }
    ui.spacing_mut().item_spacing.y = 3.0;
    let mut told = desk.battle.history().rev().filter(|transaction| transaction.is_told());
    for transaction in told.by_ref().take(PAGE * (1 + reading.extra_pages)) {
        let is_open = reading.open == Some(transaction.id);
        let is_turn = transaction.is_groundwork() && transaction.origin == Origin::Order;
        let text = RichText::new(transaction.story(desk.game)).size(13.0).color(if is_turn {
            theme::ACCENT
        } else {
            theme::TEXT
        });
        let line = Button::selectable(is_open, (text, egui::Atom::grow())).wrap();
        if ui.add(line.min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
            reading.open = Some(transaction.id).filter(|_| !is_open);
        }
        if is_open {
            ui.push_id(transaction.id.0, |ui| amend(ui, desk, transaction, top));
        }
    }
    if told.next().is_some() && ui.button("Earlier").clicked() {
        reading.extra_pages += 1;
    }
    ui.data_mut(|data| data.insert_temp(id, reading));
}

/// The amendment that has just been made or redone, if nothing has happened since.
fn last_amendment<'a>(desk: &Desk<'a>) -> Option<&'a Transaction> {
    let last = desk.battle.undoable().filter(|last| last.origin == Origin::Amendment)?;
    let is_fresh = desk
        .battle
        .changes()
        .rewrites
        .iter()
        .any(|rewrite| rewrite.after.as_ref().is_some_and(|after| after.id == last.id));
    is_fresh.then_some(last)
}

/// What an amendment has changed, and the way to take it back.
fn changes(ui: &mut Ui, desk: &Desk<'_>, amendment: &Transaction) {
    let changes = desk.battle.changes();
    ui.spacing_mut().item_spacing.y = 4.0;
    widgets::remark(ui, desk.say(&amendment.caption), theme::ACCENT);
    for (lines, colour) in [(&changes.pieces, theme::TEXT), (&changes.later_lines, theme::WARN)] {
        lines.iter().take(MOST_CHANGES).for_each(|line| widgets::remark(ui, line, colour));
        if lines.len() > MOST_CHANGES {
            widgets::note(ui, format!("And {} more.", lines.len() - MOST_CHANGES));
        }
    }
    if changes.later_lines.is_empty() {
        widgets::note(ui, "No later line reads otherwise.");
    }
    Control::Undo.answer(ui.button("Take this back"), desk);
    ui.separator();
}

/// The ways to put a line right. The panel begins at `top`.
fn amend(ui: &mut Ui, desk: &Desk<'_>, transaction: &Transaction, top: f32) {
    let id = transaction.id;
    ui.spacing_mut().item_spacing.y = 6.0;
    for event in &transaction.events {
        if let Event::Waived { objection } = event {
            widgets::remark(ui, format!("Went on despite: {}", words::objection(desk.game, objection)), theme::WARN);
        }
    }
    if let Some(text) = widgets::edit_box(ui, "Caption", &desk.say(&transaction.caption), f32::INFINITY) {
        desk.run(Command::Caption { id, text });
    }
    let mut amendment = None;
    parts::row(ui, |ui| {
        for fate in transaction.fates() {
            if widgets::chip(ui, &format!("{} died", desk.game.name(fate.piece)), fate.dies).clicked() {
                amendment = Some(Amendment::Fate(id, Fate { dies: !fate.dies, ..fate }));
            }
        }
        let starred = desk.battle.stars().iter().any(|star| star.abs_diff(transaction.time).as_millis() <= 1);
        if widgets::chip(ui, "★ Star", starred).clicked() {
            desk.run(Command::StarAt { time: transaction.time, on: !starred });
        }
        if transaction.can_be_struck() && ui.button("Strike out").on_hover_text("As if it had never happened").clicked()
        {
            amendment = Some(Amendment::StrikeOut(id));
        }
    });
    if let Some(amendment) = amendment {
        desk.run(Command::Amend(amendment));
        // What it changes is told at the top.
        ui.scroll_with_delta(egui::vec2(0.0, ui.cursor().top() - top));
    }
    ui.add_space(6.0);
}
