//! The story so far, newest first. Any line can be put right where it stands.

use std::collections::BTreeMap;
use std::sync::Arc;

use battle::overlay::cast;
use battle::{Amendment, Battle, Command, Fate, Origin, StoryVersion, Transaction, TransactionId};
use egui::{Button, Context, Response, RichText, Ui};
use rules::{Event, Rule};
use selection::{Intent, words};

use crate::job::Job;
use crate::screens::play::blocks::portrait;
use crate::screens::play::context::PlayContext;
use crate::screens::play::controls::Control;
use crate::{theme, widgets};

/// So many more lines are shown each time that the players ask.
const PAGE: usize = 30;
/// So many changed pieces, and so many changed lines, are listed after an amendment.
const MOST_CHANGES: usize = 12;

const PORTRAIT: f32 = 34.0;

/// The log's lines as the report tells them. They are written away from the window's thread.
#[derive(Default)]
pub(crate) struct Narration {
    lines: BTreeMap<TransactionId, String>,
    asked: Option<StoryVersion>,
    writing: Job<BTreeMap<TransactionId, String>>,
}

impl Narration {
    pub(crate) fn follow(&mut self, context: &Context, battle: &Arc<Battle>) {
        if let Some(written) = self.writing.poll() {
            self.lines = written.unwrap_or_default();
        }
        if !self.writing.is_running() && self.asked.replace(battle.story_version()) != self.asked {
            let battle = Arc::clone(battle);
            self.writing = Job::start(context, "Telling the story", move |_| Ok(media::narrated_lines(&battle)?));
        }
    }
}

#[derive(Clone, Copy, Default)]
struct LogView {
    open: Option<TransactionId>,
    extra_pages: usize,
}

pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let id = ui.scope_id().with("log view");
    let top = ui.min_rect().top();
    let mut view: LogView = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    match last_amendment(cx.play.battle()) {
        Some(amendment) => changes(ui, cx, amendment),
        None => widgets::note(ui, "Click a line to correct it. Later lines are settled again with their own dice."),
    }
    ui.spacing_mut().item_spacing.y = 3.0;
    let mut told = cx.play.battle().history().rev().filter(|transaction| transaction.is_told());
    for transaction in told.by_ref().take(PAGE * (1 + view.extra_pages)) {
        let is_open = view.open == Some(transaction.id);
        if line(ui, cx, transaction, is_open).clicked() {
            view.open = if is_open { None } else { Some(transaction.id) };
        }
        if is_open {
            ui.push_id(transaction.id.0, |ui| amend(ui, cx, transaction, top));
        }
    }
    if told.next().is_some() && ui.button("Earlier").clicked() {
        view.extra_pages += 1;
    }
    ui.data_mut(|data| data.insert_temp(id, view));
}

/// One line, after the portrait of whoever acts in it. It is told plainly while it `is_open`, and to screen readers.
fn line(ui: &mut Ui, cx: &mut PlayContext<'_>, transaction: &Transaction, is_open: bool) -> Response {
    let (battle, game) = (cx.play.battle(), cx.play.game());
    let plain = words::attributed(battle, transaction.id, &transaction.story(game));
    let narrated = cx.narration.lines.get(&transaction.id).filter(|_| !is_open);
    let text =
        RichText::new(narrated.map_or(plain.clone(), |it| words::attributed(battle, transaction.id, it))).size(13.5);
    let actor = cast(&transaction.events).next().and_then(|piece| game.piece(piece));
    let turn = |event: &Event| if let Event::Turn { turn } = event { Some(turn.side) } else { None };
    // A line that begins a go tells of the end of the one before.
    let side = transaction.events.iter().rev().find_map(turn).filter(|_| actor.is_none()).map(|next| {
        let earlier = battle.history().rev().skip_while(|other| other.id != transaction.id).skip(1);
        earlier.flat_map(|other| other.events.iter().rev()).find_map(turn).unwrap_or(next)
    });
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        match (actor, side) {
            (Some(actor), _) => portrait(ui, cx, actor.id, PORTRAIT),
            (None, Some(side)) => widgets::sized_emblem(ui, game, side, 26.0),
            (None, None) => {}
        }
        let text = if side.is_some() { text.font(theme::bold(14.0)) } else { text };
        let line = Button::selectable(is_open, (text, egui::Atom::grow())).wrap();
        ui.add(line.min_size(egui::vec2(ui.available_width(), 0.0))).accessible_name(plain)
    };
    ui.horizontal_top(row).inner
}

/// The amendment that has just been made or redone, if nothing has happened since.
fn last_amendment(battle: &Battle) -> Option<&Transaction> {
    let last = battle.undoable().filter(|last| last.origin == Origin::Amendment)?;
    let mut rewritten = battle.changes().rewrites.iter().filter_map(|rewrite| rewrite.after.as_ref());
    rewritten.any(|after| after.id == last.id).then_some(last)
}

/// What an amendment has changed, and the way to take it back.
fn changes(ui: &mut Ui, cx: &mut PlayContext<'_>, amendment: &Transaction) {
    let changes = cx.play.battle().changes();
    ui.spacing_mut().item_spacing.y = 4.0;
    widgets::remark(ui, cx.play.game().say(&amendment.caption), theme::GOOD);
    for (lines, colour) in [(&changes.pieces, theme::TEXT), (&changes.later_lines, theme::WARN)] {
        lines.iter().take(MOST_CHANGES).for_each(|line| widgets::remark(ui, line, colour));
        if lines.len() > MOST_CHANGES {
            widgets::note(ui, format!("And {} more.", lines.len() - MOST_CHANGES));
        }
    }
    if changes.later_lines.is_empty() {
        widgets::note(ui, "No later line reads otherwise.");
    }
    cx.on_click(ui.button("Take this back"), Control::Undo);
    ui.separator();
}

/// The ways to put a line right. The panel begins at `top`.
fn amend(ui: &mut Ui, cx: &mut PlayContext<'_>, transaction: &Transaction, top: f32) {
    let id = transaction.id;
    ui.spacing_mut().item_spacing.y = 6.0;
    for event in &transaction.events {
        if let Event::Waived { objection } = event {
            let objection = words::objection(cx.play.game(), objection);
            widgets::remark(ui, format!("Went on despite: {objection}"), theme::WARN);
        } else if let Event::Thrown { dice } = event {
            let faces: Vec<String> = dice.iter().map(|die| die.face.to_string()).collect();
            widgets::note(ui, format!("Thrown: {} ({})", faces.join(" "), battle::how_thrown(dice)));
        }
    }
    let rules = Rule::behind_events(cx.play.game(), &transaction.events);
    if !rules.is_empty() {
        let why = egui::CollapsingHeader::new(theme::muted("Why?"));
        why.show_unindented(ui, |ui| rules.iter().for_each(|rule| widgets::note(ui, rule.why())));
    }
    if let Some(text) = widgets::edit_box(ui, "Caption", &cx.play.game().say(&transaction.caption), f32::INFINITY) {
        cx.ask(Intent::Send(Command::Caption { id, text }));
    }
    let mut amendment = None;
    widgets::wrapping_row(ui, |ui| {
        for fate in transaction.fates() {
            if widgets::chip(ui, &format!("{} died", cx.play.game().name(fate.piece)), fate.dies).clicked() {
                amendment = Some(Amendment::Fate(id, Fate { dies: !fate.dies, ..fate }));
            }
        }
        let starred = cx.play.battle().stars().iter().any(|star| star.abs_diff(transaction.time).as_millis() <= 1);
        if widgets::chip(ui, "★ Star", starred).clicked() {
            cx.ask(Intent::Send(Command::StarAt { time: transaction.time, on: !starred }));
        }
        if transaction.can_be_struck() && ui.button("Strike out").on_hover_text("As if it had never happened").clicked()
        {
            amendment = Some(Amendment::StrikeOut(id));
        }
    });
    if let Some(amendment) = amendment {
        cx.ask(Intent::Send(Command::Amend(amendment)));
        // What it changes is told at the top.
        ui.scroll_with_delta(egui::vec2(0.0, ui.cursor().top() - top));
    }
    ui.add_space(6.0);
}
