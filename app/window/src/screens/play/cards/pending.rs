//! The card of an action that waits for dice or an answer.

use battle::{Command, Pending};
use egui::{DragValue, Key, Label, Ui};
use rules::{Answer, Choice, Event, Form, Need, Question, Roll};

use super::Drafts;
use super::dice::{self, Finish};
use crate::screens::play::controls::{Control, key_hint, struck};
use crate::screens::play::desk::{Desk, Request};
use crate::screens::play::mode::{Mode, Proposal, Selection, toggle};
use crate::screens::play::parts;
use crate::{theme, widgets, words};

/// So much of what has happened so far is told, from the end.
const RECENT_EVENTS: usize = 6;
const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, pending: &Pending, drafts: &mut Drafts) {
    if parts::header(ui, &desk.say(&pending.caption), if pending.has_dice { "Take it back" } else { "Cancel" }) {
        desk.ask(Request::Use(Control::Undo));
    }
    so_far(ui, desk, &pending.progress.events);
    match &pending.progress.need {
        Some(Need::Rolls(rolls)) => rolling(ui, desk, pending, rolls, drafts),
        Some(Need::Question(question)) => {
            if let Some(answer) = asking(ui, desk, question, drafts) {
                desk.run(Command::Answer(answer));
            }
        }
        None => {}
    }
}

fn so_far(ui: &mut Ui, desk: &Desk<'_>, events: &[Event]) {
    let told: Vec<&Event> =
        events.iter().filter(|event| matches!(event, Event::Rolled { .. } | Event::Said { .. })).collect();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 22.0;
        for &event in &told[told.len().saturating_sub(RECENT_EVENTS)..] {
            match event {
                Event::Said { text } => widgets::remark(ui, desk.say(text), theme::TEXT),
                rolled => dice::rolled(ui, desk.game, std::slice::from_ref(rolled)),
            }
        }
    });
}

fn rolling(ui: &mut Ui, desk: &Desk<'_>, pending: &Pending, rolls: &[Roll], drafts: &mut Drafts) {
    let mut purposes: Vec<String> = rolls.iter().map(|roll| dice::purpose(desk.game, roll)).collect();
    purposes.dedup();
    widgets::note(ui, format!("Next: {}", purposes.join("; ")));
    let can_harm = pending.action.orders.iter().any(|order| order.actor.is_some() || order.target.is_some());
    match dice::ask(ui, rolls, can_harm, drafts) {
        Some(Finish::Dice(command)) => desk.run(command),
        Some(Finish::Mark) => {
            let fallen = |event: &Event| match event {
                Event::Became { piece, condition: rules::Condition::Dead, .. } => Some(*piece),
                _ => None,
            };
            let marked = Some(pending.progress.events.iter().filter_map(fallen).collect());
            let proposal = Proposal::new(Selection::default(), pending.action.orders.clone());
            desk.enter(Mode::Proposing(Proposal { marked, ..proposal }));
        }
        None => {}
    }
}

fn asking(ui: &mut Ui, desk: &Desk<'_>, question: &Question, drafts: &mut Drafts) -> Option<Answer> {
    if question.side.is_some() {
        ui.horizontal(|ui| {
            widgets::emblem(ui, question.side);
            ui.add(
                Label::new(theme::strong(format!("{} to choose", words::side(desk.game, question.side)))).truncate(),
            );
        });
    }
    let text = ui.add(Label::new(theme::heading(desk.say(&question.text)).size(18.0).color(theme::ACCENT)).wrap());
    if !question.rule.is_empty() {
        text.on_hover_text(format!("Rule {}", question.rule));
    }
    let draft = drafts.answer.get_or_insert_with(|| question.default.clone());
    match (&question.form, draft) {
        (Form::Choice(choices), _) => return choose(ui, choices, &question.default),
        (Form::Spot, _) => return spot(ui, desk, question),
        (Form::Pieces(among), _) => {
            let chosen = drafts.chosen(question);
            parts::row(ui, |ui| {
                for &piece in among {
                    if widgets::chip(ui, desk.game.name(piece), chosen.contains(&piece)).clicked() {
                        toggle(chosen, piece);
                    }
                }
            });
            return parts::finish(ui, "Done").then(|| Answer::Pieces(chosen.clone()));
        }
        (Form::Number(range), Answer::Number(number)) => {
            ui.horizontal(|ui| {
                let step =
                    |ui: &mut Ui, sign, name| f64::from(u8::from(widgets::icon_button(ui, sign, name).clicked()));
                *number -= step(ui, "−", "Less");
                ui.add(DragValue::new(number).range(range.clone()).speed(0.1).max_decimals(1))
                    .accessible_name("Number");
                *number = (*number + step(ui, "+", "More")).min(*range.end()).max(*range.start());
                ui.label(theme::muted(format!("from {} to {}", range.start(), range.end())));
            });
        }
        (Form::Words, Answer::Words(text)) => {
            let typing = widgets::text_box(ui, "Answer", "Say what happens", text, f32::INFINITY);
            if widgets::entered(&typing) {
                return Some(Answer::Words(text.clone()));
            }
        }
        _ => {}
    }
    drafts.answer.clone().filter(|_| parts::finish(ui, "Done"))
}

/// A button for each choice. Its number picks it, and Space picks the usual one.
fn choose(ui: &mut Ui, choices: &[Choice], default: &Answer) -> Option<Answer> {
    let mut picked = None;
    for (index, choice) in choices.iter().enumerate() {
        let answer = Answer::Choice(choice.key.clone());
        let label = words::sentence(&choice.label);
        let clicked = if answer == *default {
            parts::finish(ui, &label)
        } else {
            let hint = key_hint(DIGITS.get(index).map_or("", |key| key.name()));
            let button =
                egui::Button::new(&label).right_text(hint).wrap().min_size(egui::vec2(ui.available_width(), 36.0));
            ui.add(button).accessible_name(&label).clicked()
        };
        if clicked || DIGITS.get(index).is_some_and(|&key| struck(ui, key)) {
            picked = Some(answer);
        }
    }
    picked
}

fn spot(ui: &mut Ui, desk: &Desk<'_>, question: &Question) -> Option<Answer> {
    widgets::note(ui, "Click the spot on the table, or lay the blast token there.");
    match desk.standing.token {
        Some(token) if parts::finish(ui, "Where the token lies") => Some(Answer::Spot(token)),
        Some(_) => ui.button("At the amber dot").clicked().then(|| question.default.clone()),
        None => parts::finish(ui, "At the amber dot").then(|| question.default.clone()),
    }
}
