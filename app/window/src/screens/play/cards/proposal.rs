//! The card of an order or a volley, before anything is rolled.

use battle::{Command, Whereabouts};
use egui::{Key, Label, RichText, Ui};
use rules::{Card, CloseCall, Field, Input, Need, Order, PieceId, Prospect};
use tabletop::Reach;

use super::dice::{self, Finish};
use super::{Drafts, figures};
use crate::screens::play::controls::struck;
use crate::screens::play::desk::{Desk, Request};
use crate::screens::play::mode::{Mode, Proposal, toggle};
use crate::screens::play::parts;
use crate::{theme, widgets, words};

/// The option by which players overrule the line of sight, in every ruleset that has one.
const SIGHT: &str = "sight";

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, shown: &Proposal, drafts: &mut Drafts) {
    let (mut proposal, cards) = (shown.clone(), desk.advice.cards.as_slice());
    if parts::header(ui, &title(desk, shown), "Cancel") {
        return desk.select(shown.selection.pieces.clone());
    }
    opponents(ui, desk, shown, cards);
    let commands = if proposal.marked.is_some() {
        marking(ui, desk, &mut proposal)
    } else {
        options(ui, &mut proposal.orders, cards);
        warnings(ui, desk, shown, cards);
        doubts(ui, desk, shown, cards);
        let commands = finishing(ui, desk, &mut proposal, drafts);
        small_print(ui, desk, &mut proposal, drafts);
        commands
    };
    if let Some(then) = commands {
        desk.ask(Request::Settle([Command::Declare(proposal.action())].into_iter().chain(then).collect()));
    } else if proposal != *shown {
        desk.enter(Mode::Proposing(proposal));
    }
}

fn actors(proposal: &Proposal) -> Vec<PieceId> {
    proposal.orders.iter().filter_map(|order| order.actor).collect()
}

fn targets(proposal: &Proposal) -> Vec<PieceId> {
    distinct(proposal.orders.iter().filter_map(Order::target_piece))
}

fn distinct<T: PartialEq>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    all.into_iter().fold(Vec::new(), |mut kept, one| {
        kept.extend((!kept.contains(&one)).then_some(one));
        kept
    })
}

fn title(desk: &Desk<'_>, proposal: &Proposal) -> String {
    let who = || words::group(desk.game, &actors(proposal));
    match desk.advice.cards.as_slice() {
        [only] => desk.say(&only.title),
        _ if proposal.is_move() => format!("{}: move", who()),
        _ if proposal.changes_sides() => format!("{}: change sides", who()),
        _ => format!("{} fires at {}", who(), words::group(desk.game, &targets(proposal))),
    }
}

/// Two portraits and the distance between them.
fn opponents(ui: &mut Ui, desk: &Desk<'_>, proposal: &Proposal, cards: &[Card]) {
    let prospects: Vec<&Prospect> = cards.iter().filter_map(|card| card.prospect.as_ref()).collect();
    let by_distance = |a: &&&Prospect, b: &&&Prospect| a.distance.value.0.total_cmp(&b.distance.value.0);
    let (Some(nearest), Some(farthest)) = (prospects.iter().min_by(by_distance), prospects.iter().max_by(by_distance))
    else {
        return;
    };
    let doubtful = prospects.iter().find(|prospect| prospect.reach() == Reach::TooCloseToCall);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        actors(proposal).first().into_iter().for_each(|&piece| parts::portrait(ui, desk, piece, 48.0));
        if let Some(&piece) = targets(proposal).first() {
            ui.label(theme::muted("→"));
            parts::portrait(ui, desk, piece, 48.0);
        }
        let (near, far) = (desk.length(nearest.distance.value), desk.length(farthest.distance.value));
        let range = match (prospects.len(), nearest.limit) {
            (1, Some(limit)) => format!("range {}", desk.length(limit)),
            (1, None) => String::new(),
            _ => format!("to {far}"),
        };
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add_space(3.0);
            ui.label(theme::heading(near).color(if doubtful.is_some() { theme::WARN } else { theme::TEXT }));
            ui.label(theme::muted(range));
        });
    });
    doubtful.into_iter().for_each(|prospect| close_call(ui, desk, prospect));
}

fn close_call(ui: &mut Ui, desk: &Desk<'_>, prospect: &Prospect) {
    let ruling = match prospect.close_call(desk.game.settings().close_calls) {
        Some(CloseCall::Favoured) => "too close to call, so shooter's favour",
        Some(CloseCall::RolledOff) => "too close to call, so roll off",
        Some(CloseCall::Taped { is_likely_within: true }) => "too close to call, so use the tape",
        Some(CloseCall::Taped { is_likely_within: false }) => "probably too far, so use the tape",
        None => return,
    };
    widgets::remark(ui, format!("{}: {ruling}.", words::measured(desk.game, prospect.distance)), theme::WARN);
    parts::row(ui, |ui| {
        for (name, end) in [("Look at this end", prospect.line.0), ("That end", prospect.line.1)] {
            if ui.small_button(name).clicked() {
                desk.ask(Request::CloseIn(end));
            }
        }
    });
}

/// Chips and other options. In a volley a change goes to every order that has the option.
fn options(ui: &mut Ui, orders: &mut [Order], cards: &[Card]) {
    let mut fields: Vec<Field> = Vec::new();
    for field in cards.iter().flat_map(|card| &card.fields) {
        match fields.iter_mut().find(|held| held.key == field.key) {
            Some(held) if field.input == Input::Toggle && field.is_on() => held.clone_from(field),
            Some(_) => {}
            None => fields.push(field.clone()),
        }
    }
    let before: rules::Figures = fields.iter().map(|field| (field.key.clone(), field.value.clone())).collect();
    let mut values = before.clone();
    widgets::fields(ui, &fields, &mut values);
    if let Some(next) =
        fields.iter().find(|field| field.key == SIGHT).and_then(next_choice).filter(|_| struck(ui, Key::V))
    {
        values.insert(SIGHT.into(), next);
    }
    for (order, card) in orders.iter_mut().zip(cards) {
        for key in card.fields.iter().map(|field| &field.key).filter(|&key| values.get(key) != before.get(key)) {
            order.options.insert(key.clone(), values.get(key).cloned().unwrap_or_default());
        }
    }
}

fn next_choice(field: &Field) -> Option<String> {
    let Input::Choice(choices) = &field.input else { return None };
    let present = choices.iter().position(|choice| choice.key == field.value.as_str())?;
    Some(choices[(present + 1) % choices.len()].key.to_string())
}

/// Objections, and friends in harm's way.
fn warnings(ui: &mut Ui, desk: &Desk<'_>, proposal: &Proposal, cards: &[Card]) {
    for objection in distinct(cards.iter().flat_map(|card| &card.objections)).into_iter().take(4) {
        widgets::remark(ui, format!("⚠ {}", words::objection(desk.game, objection)), theme::WARN);
    }
    if cards.iter().any(|card| !card.objections.is_empty()) && desk.advice.refusal.is_none() {
        widgets::note(ui, "You can go ahead anyway; the log will say so.");
    }
    let side = actors(proposal)
        .first()
        .map_or(desk.game.turn().side, |&actor| desk.game.piece(actor).and_then(|piece| piece.side));
    let is_friend =
        |&piece: &PieceId| desk.game.piece(piece).is_some_and(|piece| desk.game.are_allies(side, piece.side));
    let (friends, others): (Vec<PieceId>, Vec<PieceId>) =
        distinct(cards.iter().flat_map(|card| card.caught.iter().copied())).into_iter().partition(is_friend);
    if !others.is_empty() && others != targets(proposal) && cards.len() == 1 {
        widgets::remark(ui, format!("Caught: {}", words::names(desk.game, &others)), theme::TEXT);
    }
    if !friends.is_empty() {
        widgets::remark(ui, format!("Friends caught: {}", words::names(desk.game, &friends)), theme::BAD);
    }
}

/// Asks after hidden pieces, now that a result depends on where they stand.
fn doubts(ui: &mut Ui, desk: &Desk<'_>, proposal: &Proposal, cards: &[Card]) {
    let caught = cards.iter().flat_map(|card| card.caught.iter().copied());
    let mut hidden = distinct(actors(proposal).into_iter().chain(targets(proposal)).chain(caught));
    hidden.retain(|&piece| matches!(desk.standing.of(piece), Whereabouts::Remembered(_) | Whereabouts::Lifted(None)));
    if hidden.is_empty() || cards.iter().all(|card| card.prospect.is_none() && card.caught.is_empty()) {
        return;
    }
    let verb = if hidden.len() == 1 { "is" } else { "are" };
    widgets::note(ui, format!("{} {verb} out of sight. Still on the dashed ring?", words::names(desk.game, &hidden)));
    if ui.small_button("No: click where").clicked() {
        desk.enter(Mode::Placing(hidden.into_iter().map(|piece| vec![piece]).collect()));
    }
}

/// Returns what follows the declaration, once the players say go.
fn finishing(ui: &mut Ui, desk: &Desk<'_>, proposal: &mut Proposal, drafts: &mut Drafts) -> Option<Vec<Command>> {
    if let Some(refusal) = &desk.advice.refusal {
        widgets::remark(ui, words::sentence(refusal), theme::BAD);
        return None;
    }
    if proposal.is_move() {
        widgets::note(ui, "Click the table to add a waypoint.");
    }
    let can_harm = desk.advice.cards.iter().any(|card| card.prospect.is_some() || !card.caught.is_empty())
        || proposal.orders.iter().any(|order| order.target.is_some());
    let finish = match &desk.advice.need {
        Some(Need::Rolls(rolls)) => dice::ask(ui, rolls, can_harm, drafts),
        need => {
            let text = if proposal.is_move() {
                "Move"
            } else if need.is_some() {
                "Go on"
            } else {
                "Do it"
            };
            if parts::finish(ui, text) {
                return Some(Vec::new());
            }
            (can_harm && dice::wants_to_mark(ui)).then_some(Finish::Mark)
        }
    };
    match finish? {
        Finish::Dice(command) => return Some(vec![command]),
        Finish::Mark => proposal.marked = Some(Vec::new()),
    }
    None
}

fn marking(ui: &mut Ui, desk: &Desk<'_>, proposal: &mut Proposal) -> Option<Vec<Command>> {
    let caught = desk.advice.cards.iter().flat_map(|card| card.caught.iter().copied());
    let mut dead = proposal.marked.clone()?;
    ui.label(theme::heading("Click whoever died").size(23.0).color(theme::ACCENT));
    parts::row(ui, |ui| {
        for piece in distinct(targets(proposal).into_iter().chain(caught).chain(dead.clone())) {
            let name = desk.game.name(piece);
            if widgets::chip(ui, name, dead.contains(&piece)).accessible_name(format!("Mark {name}")).clicked() {
                toggle(&mut dead, piece);
            }
        }
    });
    let done = parts::finish(
        ui,
        &if dead.is_empty() { "Nobody died".to_owned() } else { format!("Done: {} dead", dead.len()) },
    );
    proposal.marked = Some(dead).filter(|_| !widgets::quiet(ui, "Back to the dice").clicked());
    done.then(Vec::new)
}

fn small_print(ui: &mut Ui, desk: &Desk<'_>, proposal: &mut Proposal, drafts: &mut Drafts) {
    let cards = desk.advice.cards.as_slice();
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().interact_size.y = 22.0;
    if let [card] = cards {
        let has_chip = |reason: &str| card.fields.iter().any(|field| field.label.starts_with(&words::sentence(reason)));
        let modifiers = card.roll.iter().flat_map(|roll| &roll.modifiers).filter(|one| !has_chip(&one.reason));
        let modifiers: Vec<String> = modifiers.map(|one| format!("{} {}", one.reason, signed(&one.value))).collect();
        let odds = card.prospect.as_ref().and_then(|prospect| prospect.odds.as_ref()).filter(|_| !desk.looks.hide_odds);
        let at_ground = |odds: &rules::Odds| format!("{} on target", words::percent(&odds.hit));
        let odds = if targets(proposal).is_empty() { odds.map(at_ground) } else { odds.map(words::odds) };
        let lines = odds.into_iter().chain((!modifiers.is_empty()).then(|| modifiers.join(", ")));
        let notes = card.notes.iter().filter_map(|note| note.say(desk.game, !desk.looks.hide_odds));
        lines.chain(notes).for_each(|line| widgets::note(ui, words::sentence(&line)));
    } else if !proposal.is_move() && !proposal.changes_sides() {
        shots(ui, desk, proposal);
    }
    if let Some(token) =
        desk.standing.token.filter(|_| desk.advice.armed.as_ref().is_some_and(|offer| offer.aim == rules::Aim::Spot))
        && widgets::chip(ui, "At the blast token", proposal.at_token).clicked()
    {
        proposal.at_token ^= true;
        proposal.orders.iter_mut().for_each(|order| order.target = Some(token.into()));
    }
    let actor = actors(proposal).first().and_then(|&actor| desk.game.piece(actor));
    if let Some(actor) = actor.filter(|_| cards.iter().any(|card| card.roll.is_some())) {
        parts::fold(ui, "Change figures", |ui| {
            figures::show(ui, desk, actor, Some(&mut proposal.orders), &mut drafts.scope)
        });
    }
}

fn signed(dice: &rules::Dice) -> String {
    let text = dice.to_string();
    if text.starts_with('-') { text } else { format!("+{text}") }
}

/// A volley's shots, in the order of their dice.
fn shots(ui: &mut Ui, desk: &Desk<'_>, proposal: &mut Proposal) {
    let mut dropped = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, (order, card)) in proposal.orders.iter().zip(&desk.advice.cards).enumerate() {
        let name = |piece: Option<PieceId>| piece.map_or("a spot", |piece| desk.game.name(piece));
        let odds = card.prospect.as_ref().and_then(|prospect| prospect.odds.as_ref()).filter(|_| !desk.looks.hide_odds);
        let colour = if card.objections.is_empty() { theme::MUTED } else { theme::WARN };
        let left = |ui: &mut Ui| {
            let line = format!("{} → {}", name(order.actor), name(order.target_piece()));
            ui.add(Label::new(RichText::new(line).size(13.0).color(colour)).truncate());
        };
        let right = |ui: &mut Ui| {
            let cross = ui.add(egui::Button::new("×").small().frame_when_inactive(false)).on_hover_text("Hold fire");
            dropped = dropped
                .or(cross.accessible_name(format!("Hold {}'s fire", name(order.actor))).clicked().then_some(index));
            odds.into_iter().for_each(|odds| drop(ui.label(theme::muted(words::percent(&odds.kill)))));
        };
        egui::Sides::new().shrink_left().truncate().show(ui, left, right);
    }
    let idle: Vec<PieceId> =
        proposal.selection.pieces.iter().copied().filter(|piece| !actors(proposal).contains(piece)).collect();
    ui.add_space(4.0);
    let idle =
        if idle.is_empty() { String::new() } else { format!(" Not firing: {}.", words::names(desk.game, &idle)) };
    widgets::note(ui, format!("Drag a shooter to another target.{idle}"));
    dropped.into_iter().for_each(|index| drop(proposal.orders.remove(index)));
}
