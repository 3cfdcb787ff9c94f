//! The card of an order or a volley, before anything is rolled.

use battle::Whereabouts;
use rules::{
    Aim, AttackPreview, Card, CloseCall, Dice, Field, Input, Need, PieceId, Rule, Turn, TurnPhase, options, verbs,
};
use tabletop::Reach;

use super::{dice, stats, volley};
use crate::card_parts::{
    self, Block, Button, ButtonKind, CardInput, Ink, Layout, TextSize, button, finish, header, line, note, objecting,
    row, shortcut, text, why,
};
use crate::mode::{distinct, toggled};
use crate::targets::shown_odds;
use crate::{Intent, Mode, PlayState, Proposal, Setting, orders, words};

/// More objections than this would push the dice off the card.
const MOST_OBJECTIONS: usize = 4;

pub(super) fn card(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    let mut card = vec![header(title(play, proposal), "Cancel", Intent::select(proposal.selection.pieces.clone()))];
    card.extend(opponents(play, proposal));
    if let Some(dead) = &proposal.marked {
        card.extend(marking(play, proposal, dead));
        return card;
    }
    card.extend(volley::outlook(play, proposal));
    card.extend(volley::holding(play, proposal));
    card.extend(order_options(&play.info.cards));
    card.extend(warnings(play, proposal));
    card.extend(doubts(play, proposal));
    card.extend(ending(play, proposal).map(|words| text(TextSize::Body, Ink::Warning, words)));
    card.extend(finishing(play, proposal));
    card.push(Block::Group(Layout::Close, small_print(play, proposal)));
    card
}

/// The intent for the proposal as `change` leaves it.
pub(super) fn changed(proposal: &Proposal, change: impl FnOnce(&mut Proposal)) -> Intent {
    let mut proposal = proposal.clone();
    change(&mut proposal);
    Intent::Enter(Mode::Proposing(proposal))
}

/// Everyone whom the orders may harm.
fn caught(play: &PlayState) -> Vec<PieceId> {
    distinct(play.info.cards.iter().flat_map(|card| card.caught.iter().copied()))
}

/// Whether any order is an attack, or catches somebody.
fn is_violent(play: &PlayState) -> bool {
    play.info.cards.iter().any(|card| card.preview.is_some() || !card.caught.is_empty())
}

fn title(play: &PlayState, proposal: &Proposal) -> String {
    let who = words::group(play.game(), &proposal.actors());
    match play.info.cards.as_slice() {
        [only] => play.say(&only.title),
        _ if proposal.is_move() => format!("{who}: move"),
        _ if proposal.changes_sides() => format!("{who}: change sides"),
        _ => format!(
            "{who} {} at {}",
            ::text::agreeing(&who, "fires", "fire"),
            words::group(play.game(), &proposal.targets())
        ),
    }
}

/// Two portraits and the distance between them.
fn opponents(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    let mut previews: Vec<&AttackPreview> = play.info.cards.iter().filter_map(|card| card.preview.as_ref()).collect();
    let doubtful = previews.iter().copied().find(|preview| preview.reach() == Reach::TooCloseToCall);
    previews.sort_by(|a, b| a.distance.value.0.total_cmp(&b.distance.value.0));
    let range = match previews.as_slice() {
        [] => return Vec::new(),
        [only] => only.limit.map(|limit| format!("range {}", play.length(limit))).unwrap_or_default(),
        [.., farthest] => format!("to {}", play.length(farthest.distance.value)),
    };
    let ink = if doubtful.is_some() { Ink::Warning } else { Ink::Plain };
    let mut pair = Vec::from_iter(proposal.actors().first().copied().map(Block::Portrait));
    if let Some(&target) = proposal.targets().first() {
        pair.extend([note("→"), Block::Portrait(target)]);
    }
    let nearest = text(TextSize::Heading, ink, play.length(previews[0].distance.value));
    pair.push(Block::Group(Layout::Tight, vec![nearest, note(range)]));
    let mut blocks = vec![line(pair)];
    blocks.extend(doubtful.and_then(|preview| close_call(play, preview)).into_iter().flatten());
    blocks
}

fn close_call(play: &PlayState, preview: &AttackPreview) -> Option<[Block; 2]> {
    let ruling = match preview.close_call(play.game().settings().close_calls)? {
        CloseCall::Favoured => "too close to call, so shooter's favour",
        CloseCall::RolledOff => "too close to call, so roll off",
        CloseCall::Taped { is_likely_within: true } => "too close to call, so use the tape",
        CloseCall::Taped { is_likely_within: false } => "probably too far, so use the tape",
    };
    let ends = [("Look at this end", preview.line.0), ("That end", preview.line.1)];
    Some([
        text(TextSize::Small, Ink::Warning, format!("{}: {ruling}.", words::measured(play.game(), preview.distance))),
        row(ends.map(|(label, end)| button(ButtonKind::Small, label, Intent::CloseIn(end)))),
    ])
}

/// Chips and other options. In a volley a chip is lit if it is for any order.
fn order_options(cards: &[Card]) -> Vec<Block> {
    let mut fields: Vec<Field> = Vec::new();
    for field in cards.iter().flat_map(|card| &card.fields) {
        match fields.iter_mut().find(|held| held.key == field.key) {
            Some(held) if field.input == Input::Toggle && field.is_on() => held.clone_from(field),
            Some(_) => {}
            None => fields.push(field.clone()),
        }
    }
    let next_sight = fields.iter().find(|field| field.key == options::SIGHT).and_then(next_choice);
    let mut blocks = card_parts::fields(fields, Setting::Option);
    blocks.extend(next_sight.map(|next| shortcut("V", Intent::Set(Setting::Option(options::SIGHT.into()), next))));
    blocks
}

fn next_choice(field: &Field) -> Option<String> {
    let Input::Choice(choices) = &field.input else { return None };
    let present = choices.iter().position(|choice| choice.key == field.value.as_str())?;
    Some(choices[(present + 1) % choices.len()].key.to_string())
}

/// Objections, and friends in harm's way.
fn warnings(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    let game = play.game();
    let objections = distinct(play.info.cards.iter().flat_map(|card| &card.objections));
    let warning = |&objection| objecting(format!("⚠ {}", words::objection(game, objection)), objection);
    let mut blocks: Vec<Block> = objections.iter().take(MOST_OBJECTIONS).map(warning).collect();
    if !objections.is_empty() && play.info.refusal.is_none() {
        blocks.push(note("You can go ahead anyway; the log will say so."));
    }
    let actor = proposal.actors().first().copied();
    let endangered = play.info.cards.iter().flat_map(|card| orders::endangered(card, actor));
    let (friends, others): (Vec<PieceId>, Vec<PieceId>) =
        distinct(endangered).into_iter().partition(|&piece| orders::is_friend(game, actor, piece));
    if !others.is_empty() && others != proposal.targets() && proposal.orders.len() == 1 {
        blocks.push(text(TextSize::Small, Ink::Plain, format!("Caught: {}", words::names(game, &others))));
    }
    if !friends.is_empty() {
        blocks.push(text(TextSize::Small, Ink::Bad, format!("Friends caught: {}", words::names(game, &friends))));
    }
    blocks
}

/// Asks after hidden pieces, now that a result depends on where they stand.
fn doubts(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    let mut hidden = distinct([proposal.actors(), proposal.targets(), caught(play)].concat());
    hidden.retain(|&piece| matches!(play.summary.of(piece), Whereabouts::Remembered(_) | Whereabouts::Lifted(None)));
    if hidden.is_empty() || !is_violent(play) {
        return Vec::new();
    }
    let verb = if hidden.len() == 1 { "is" } else { "are" };
    let doubt = note(format!("{} {verb} out of sight. Still on the dashed ring?", words::names(play.game(), &hidden)));
    let placing = Mode::Placing(hidden.into_iter().map(|piece| vec![piece]).collect());
    vec![doubt, button(ButtonKind::Small, play.gesture("No: click where"), Intent::Enter(placing))]
}

/// What going ahead would put an end to.
fn ending(play: &PlayState, proposal: &Proposal) -> Option<String> {
    let (game, turn) = (play.game(), play.game().turn());
    if proposal.orders.iter().all(|order| order.verb == verbs::END_TURN) {
        let waiting = &play.summary.status.waiting;
        return (!waiting.is_empty()).then(|| format!("Yet to act: {}.", words::names(game, waiting)));
    }
    let is_same_turn = |next: &&Turn| next.round == turn.round && next.phase != turn.phase;
    play.info.next_go.as_ref().filter(is_same_turn).map(|_| match turn.phase {
        TurnPhase::Movement => "This ends the Movement phase, so make any moves first.".to_owned(),
        phase => format!("This ends the {} phase.", phase.name()),
    })
}

/// The ways to go ahead.
fn finishing(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    if let Some(refusal) = &play.info.refusal {
        return vec![text(TextSize::Small, Ink::Bad, words::sentence(refusal))];
    }
    let mut blocks = Vec::new();
    if proposal.is_move() {
        let again = button(ButtonKind::Small, "Aim again", Intent::Enter(Mode::Selected(proposal.selection.clone())));
        blocks.push(note(play.gesture("Click the table to add a waypoint.")));
        blocks.extend((!proposal.end_is_fixed).then_some(again));
    }
    let can_harm = is_violent(play) || proposal.orders.iter().any(|order| order.target.is_some());
    let mark = can_harm.then(|| dice::mark_button(Proposal { marked: Some(Vec::new()), ..proposal.clone() }));
    let label = match &play.info.need {
        Some(Need::Rolls(rolls)) => return [blocks, dice::ask(play, rolls, mark)].concat(),
        _ if proposal.is_move() => "Move",
        _ if proposal.orders.iter().all(|order| order.verb == verbs::END_TURN) => "End the turn",
        Some(Need::Question(_)) => "Go on",
        None => "Do it",
    };
    blocks.push(finish(play, label, Intent::Confirm));
    blocks.extend(mark);
    blocks
}

fn marking(play: &PlayState, proposal: &Proposal, dead: &[PieceId]) -> Vec<Block> {
    let chip = |piece: PieceId| {
        let name = play.game().name(piece);
        let intent = changed(proposal, |it| it.marked = Some(toggled(dead, piece)));
        Block::from(Button::new(ButtonKind::Chip(dead.contains(&piece)), name, intent).named(format!("Mark {name}")))
    };
    // A building is breached and a vehicle suffers a Ker-Pow!, more often than either is destroyed.
    let results = if let [card] = play.info.cards.as_slice() { card.results.clone() } else { None };
    let done = match dead.len() {
        0 if results.is_some() => "Done".to_owned(),
        0 => "Nobody died".to_owned(),
        dead => format!("Done: {dead} dead"),
    };
    // An action that is already declared goes on from its own card, with the dice that it has.
    let back = match play.battle.pending() {
        Some(_) => Intent::Enter(Mode::Rest),
        None => changed(proposal, |it| it.marked = None),
    };
    let mut blocks = vec![text(
        TextSize::Large,
        Ink::Accent,
        if results.is_some() { "What happened?" } else { "Click whoever died" },
    )];
    if let Some(results) = results {
        blocks.extend([
            Block::Input(Setting::Option(results.key.clone()), CardInput::Field(results)),
            note("Or click whatever was destroyed:"),
        ]);
    }
    blocks.extend([
        row(distinct([proposal.targets(), caught(play), dead.to_vec()].concat()).into_iter().map(chip)),
        button(ButtonKind::Finish, done, Intent::Confirm),
        button(ButtonKind::Quiet, "Back to the dice", back),
    ]);
    blocks
}

fn small_print(play: &PlayState, proposal: &Proposal) -> Vec<Block> {
    let mut blocks = match play.info.cards.as_slice() {
        [card] => notes(play, proposal, card).iter().map(|line| note(words::sentence(line))).collect(),
        _ if proposal.is_move() || proposal.changes_sides() => Vec::new(),
        _ => volley::shots(play, proposal),
    };
    let holds = play.info.holding.iter().filter_map(|(_, reason)| Rule::with_id(&reason.as_ref()?.rule));
    blocks.extend(why(distinct(Rule::behind_cards(play.game(), &play.info.cards).into_iter().chain(holds))));
    if let Some(token) = play.summary.token
        && play.info.to_aim.as_ref().is_some_and(|offer| offer.aim == Aim::Spot)
    {
        let intent = changed(proposal, |it| {
            it.retarget(token.into());
            it.at_token = !proposal.at_token;
        });
        blocks.push(button(ButtonKind::Chip(proposal.at_token), "At the blast token", intent));
    }
    if let Some(actor) = proposal.actors().first().and_then(|&actor| play.game().piece(actor))
        && play.info.cards.iter().any(|card| card.roll.is_some())
        && play.seat().is_none()
    {
        blocks.push(stats::fold(play, actor, proposal.orders.first()));
    }
    blocks
}

/// One order's odds, the modifiers that have no chip of their own, and its ruleset's notes.
fn notes(play: &PlayState, proposal: &Proposal, card: &Card) -> Vec<String> {
    let say_odds = if proposal.targets().is_empty() { words::odds_on_spot } else { words::odds };
    let mut lines = Vec::from_iter(shown_odds(play, card.preview.as_ref()).map(say_odds));
    let modifiers = card.roll.iter().flat_map(|roll| &roll.modifiers);
    let chipless = modifiers.filter(|one| card.fields.iter().all(|field| one.option.as_ref() != Some(&field.key)));
    let chipless: Vec<String> = chipless.map(|one| format!("{} {}", one.reason, signed(&one.value))).collect();
    if !chipless.is_empty() {
        lines.push(chipless.join(", "));
    }
    lines.extend(card.notes.iter().filter_map(|note| note.say(play.game(), !play.options.hide_odds)));
    lines
}

fn signed(dice: &Dice) -> String {
    let text = dice.to_string();
    if text.starts_with('-') { text } else { format!("+{text}") }
}
