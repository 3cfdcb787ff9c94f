//! The card of an action that waits for dice or an answer.

use battle::{Author, Command, Pending};
use rules::{Answer, Choice, Condition, Event, Form, Need, PieceId, Question, Roll};

use super::dice;
use crate::card_parts::{
    Block, Button, ButtonKind, CardInput, DIGITS, Ink, Layout, TextSize, button, header, icon, line, note, row, text,
};
use crate::mode::toggled;
use crate::{Intent, PlayState, Proposal, Selection, Setting, words};

/// So much of what has happened so far is told, from the end.
const RECENT_EVENTS: usize = 6;

pub(super) fn card(play: &PlayState, pending: &Pending) -> Vec<Block> {
    let close = if pending.has_dice { "Take it back" } else { "Cancel" };
    let mut card =
        vec![header(play.say(&pending.caption), close, Intent::Undo), so_far(play, &pending.progress.events)];
    if let (None, Some(author @ Author::Seat(_))) = (play.seat(), play.battle.pending_author()) {
        card.push(note(format!("Ordered from {}.", words::authors(play.game(), &[author]))));
    }
    match &pending.progress.need {
        _ if !play.is_asked() => card.push(text(TextSize::Heading, Ink::Muted, words::waiting_for(&play.battle))),
        Some(Need::Rolls(rolls)) => card.extend(rolling(play, pending, rolls)),
        Some(Need::Question(question)) => card.extend(asking(play, question)),
        None => {}
    }
    card
}

fn so_far(play: &PlayState, events: &[Event]) -> Block {
    let told = |event: &Event| match event {
        Event::Said { text: said, .. } => Some(text(TextSize::Small, Ink::Plain, play.say(said))),
        _ => dice::rolled(play.game(), event),
    };
    let mut lines: Vec<Block> = events.iter().rev().filter_map(told).take(RECENT_EVENTS).collect();
    lines.reverse();
    Block::Group(Layout::Tight, lines)
}

fn rolling(play: &PlayState, pending: &Pending, rolls: &[Roll]) -> Vec<Block> {
    let fallen = |event: &Event| match event {
        Event::Became { piece, condition: Condition::Dead, .. } => Some(*piece),
        _ => None,
    };
    let marked = Some(pending.progress.events.iter().filter_map(fallen).collect());
    let by_hand = Proposal { marked, ..Proposal::new(Selection::default(), pending.action.orders.clone()) };
    let can_harm = pending.action.orders.iter().any(|order| order.actor.is_some() || order.target.is_some());
    dice::ask(play, rolls, can_harm.then(|| dice::mark_button(by_hand)))
}

fn asking(play: &PlayState, question: &Question) -> Vec<Block> {
    let mut blocks = Vec::new();
    if question.side.is_some() {
        let chooser = format!("{} to choose", words::side(play.game(), question.side));
        blocks.push(line([Block::Emblem(question.side), text(TextSize::Strong, Ink::Plain, chooser)]));
    }
    let help = words::why(&question.rule);
    blocks.push(Block::Text { text: play.say(&question.text), style: TextSize::Heading, ink: Ink::Accent, help });
    let done = button(ButtonKind::Finish, "Done", Intent::Confirm);
    blocks.extend(match (&question.form, play.answer().unwrap_or(&question.default)) {
        (Form::Choice(choices), _) => choice_buttons(choices, &question.default),
        (Form::Spot, _) => spot_buttons(play, &question.default),
        (Form::Pieces(among), Answer::Pieces(chosen)) => {
            let chip = |&piece: &PieceId| {
                let intent = Intent::Draft(Answer::Pieces(toggled(chosen, piece)));
                button(ButtonKind::Chip(chosen.contains(&piece)), play.game().name(piece), intent)
            };
            vec![row(among.iter().map(chip)), done]
        }
        (Form::Number(range), &Answer::Number(value)) => {
            let step = |by: f64| Intent::Draft(Answer::Number((value + by).min(*range.end()).max(*range.start())));
            let input = CardInput::Number { name: "Number", value, range: range.clone(), decimals: 1 };
            let stepper = line([
                icon("−", "Less", step(-1.0)).into(),
                Block::Input(Setting::Answer, input),
                icon("+", "More", step(1.0)).into(),
                note(format!("from {} to {}", range.start(), range.end())),
            ]);
            vec![stepper, done]
        }
        (Form::Words, Answer::Words(said)) => {
            let input =
                CardInput::Typing { name: "Answer", hint: "Say what happens", text: said.clone(), confirms: true };
            vec![Block::Input(Setting::Answer, input), done]
        }
        _ => vec![done],
    });
    blocks
}

fn answering(answer: Answer) -> Intent {
    Intent::Send(Command::Answer(answer))
}

/// A button for each choice. Its number picks it, and Space picks the usual one.
fn choice_buttons(choices: &[Choice], default: &Answer) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (index, choice) in choices.iter().enumerate() {
        let answer = Answer::Choice(choice.key.clone());
        let is_usual = answer == *default;
        let kind = if is_usual { ButtonKind::Hidden } else { ButtonKind::Choice };
        let numbered = Button::new(kind, words::sentence(&choice.label), answering(answer.clone()));
        if is_usual {
            blocks.push(button(ButtonKind::Finish, &numbered.label, answering(answer)));
        }
        blocks.push(Button { key: DIGITS.get(index).copied(), ..numbered }.into());
    }
    blocks
}

fn spot_buttons(play: &PlayState, default: &Answer) -> Vec<Block> {
    let mut blocks = vec![note(play.gesture("Click the spot on the table, or lay the blast token there."))];
    let token = play.summary.token;
    blocks
        .extend(token.map(|token| button(ButtonKind::Finish, "Where the token lies", answering(Answer::Spot(token)))));
    let kind = if token.is_some() { ButtonKind::Plain } else { ButtonKind::Finish };
    blocks.push(button(kind, "At the amber dot", answering(default.clone())));
    blocks
}
