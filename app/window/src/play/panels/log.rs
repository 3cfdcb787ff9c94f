//! The story so far, newest first. Any line can be put right where it stands.

use battle::{Command, Origin, Transaction, TransactionId};
use egui::{Button, RichText, Ui};
use rules::{Condition, Event, Phrase, PieceId};

use crate::play::desk::Desk;
use crate::play::parts;
use crate::{theme, widgets};

/// So many more lines are shown each time that the players ask.
const PAGE: usize = 30;

#[derive(Clone, Copy, Default)]
struct Reading {
    open: Option<TransactionId>,
    extra_pages: usize,
}

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>) {
    let id = ui.scope_id().with("reading");
    let mut reading: Reading = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    widgets::note(ui, "Click a line to correct it. Later lines stand as they were settled.");
    ui.spacing_mut().item_spacing.y = 3.0;
    let mut told = desk.battle.history().rev().filter(|transaction| transaction.is_told());
    for transaction in told.by_ref().take(PAGE * (1 + reading.extra_pages)) {
        let is_open = reading.open == Some(transaction.id);
        let is_turn = is_footing(transaction) && transaction.origin == Origin::Order;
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
            ui.push_id(transaction.id.0, |ui| amend(ui, desk, transaction));
        }
    }
    if told.next().is_some() && ui.button("Earlier").clicked() {
        reading.extra_pages += 1;
    }
    ui.data_mut(|data| data.insert_temp(id, reading));
}

fn amend(ui: &mut Ui, desk: &Desk<'_>, transaction: &Transaction) {
    let id = transaction.id;
    ui.spacing_mut().item_spacing.y = 6.0;
    if let Some(text) = widgets::edit_box(ui, "Caption", &desk.say(&transaction.caption), f32::INFINITY) {
        desk.run(Command::Caption { id, text });
    }
    parts::row(ui, |ui| {
        for piece in involved(&transaction.events) {
            let died = transaction.events.iter().any(|event| kills(event, piece));
            if widgets::chip(ui, &format!("{} died", desk.game.name(piece)), died).clicked() {
                desk.run(Command::Amend { id, events: with_fate(&transaction.events, piece, !died) });
            }
        }
        let starred = desk.battle.stars().iter().any(|star| star.abs_diff(transaction.time).as_millis() <= 1);
        if widgets::chip(ui, "★ Star", starred).clicked() {
            desk.run(Command::StarAt { time: transaction.time, on: !starred });
        }
        let can_strike = !transaction.events.is_empty() && !is_footing(transaction);
        if can_strike && ui.button("Strike out").on_hover_text("As if it had never happened").clicked() {
            // The first shot of a turn also opens its next phase, which stands.
            let phases = transaction.events.iter().filter(|event| matches!(event, Event::Turn { .. }));
            desk.run(Command::Amend { id, events: phases.cloned().collect() });
        }
    });
    ui.add_space(6.0);
}

/// Whether it brings in terms, an army or a turn. Those hold up everything after them, so only Undo takes them back.
fn is_footing(transaction: &Transaction) -> bool {
    let has = |is_wanted: fn(&Event) -> bool| transaction.events.iter().any(is_wanted);
    has(|event| matches!(event, Event::Agreed { .. } | Event::Side { .. } | Event::Turn { .. }))
        && !has(|event| matches!(event, Event::Attack { .. }))
}

/// The pieces whose fate a transaction decided.
fn involved(events: &[Event]) -> Vec<PieceId> {
    let victim = |event: &Event| match event {
        Event::Attack { target: piece, .. } | Event::Outcome { piece, .. } => *piece,
        Event::Became { piece, .. } => Some(*piece),
        _ => None,
    };
    let mut pieces: Vec<PieceId> = events.iter().filter_map(victim).collect();
    pieces.sort();
    pieces.dedup();
    pieces
}

fn kills(event: &Event, victim: PieceId) -> bool {
    matches!(event, Event::Became { piece, condition: Condition::Dead, .. } if *piece == victim)
}

/// The same events, but with `victim` dead or spared, and the story saying so.
fn with_fate(events: &[Event], victim: PieceId, dead: bool) -> Vec<Event> {
    let correction = |dead| Event::Said {
        text: Phrase::from(format!("Corrected: {victim} {}.", if dead { "dies" } else { "lives" })),
    };
    let is_stale = |event: &Event| kills(event, victim) || *event == correction(!dead);
    let killer = events.iter().find_map(|event| match event {
        Event::Attack { attacker, target, .. } if target.is_none_or(|target| target == victim) => Some(*attacker),
        _ => None,
    });
    let death = dead.then_some(Event::Became { piece: victim, condition: Condition::Dead, by: killer });
    events.iter().filter(|event| !is_stale(event)).cloned().chain(death).chain([correction(dead)]).collect()
}
