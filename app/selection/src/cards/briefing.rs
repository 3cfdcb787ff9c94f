//! What is worth saying while nothing is in hand: deployment, reminders, and the camera's suspicions.

use battle::{Command, Sequel, Whereabouts};
use rules::{Casualty, Event, Game, Order, Settings, SideId, options, verbs};
use tabletop::TagId;

use crate::card_parts::{
    Block, Button, ButtonKind, Ink, Layout, TableRow, TextSize, button, icon, line, note, row, text,
};
use crate::{Intent, Link, Mode, PlayPanel, PlayState, Tool, formation, orders, words};

pub(super) fn cards(play: &PlayState) -> Vec<Vec<Block>> {
    let game = play.game();
    if play.seat().is_some() {
        return Vec::from_iter(for_seat(play));
    }
    let link = |label: &str, link| button(ButtonKind::Primary, label, Intent::Open(link));
    if play.battle.is_packed() {
        return vec![vec![heading("The table is packed away"), link("Lay it out again", Link::LayOut)]];
    }
    if game.pieces().next().is_none() {
        let aside = note("The ruler, blasts and Do anything work without them.");
        return vec![vec![heading("Nobody is here yet"), link("Choose armies", Link::Armies), aside]];
    }
    if let Some(winners) = game.winners() {
        return vec![victory(play, winners)];
    }
    let mut cards = Vec::new();
    if !game.turn().has_begun() {
        cards.extend([deployment(play), terms(play)]);
    } else if has_latecomers(play) || formation::is_any_undeployed(game) {
        cards.push(deployment(play));
    }
    let reminders = reminders(play);
    if !reminders.is_empty() {
        cards.push(vec![Block::Group(Layout::Close, reminders)]);
    }
    cards
}

/// A seat's roster says the rest, and whatever concerns the camera is the host's business.
fn for_seat(play: &PlayState) -> Option<Vec<Block>> {
    if let Some(winners) = play.game().winners() {
        return Some(victory(play, winners));
    }
    let reminders = play.summary.status.reminders.iter().map(|reminder| words::sentence(&play.say(reminder)));
    let mut lines: Vec<Block> = reminders.map(|line| text(TextSize::Body, Ink::Plain, line)).collect();
    lines.extend(points(play.game()).into_iter().chain(stakes(play.game())));
    (!lines.is_empty()).then_some(lines)
}

fn heading(words: impl Into<String>) -> Block {
    text(TextSize::Heading, Ink::Plain, words)
}

fn events(play: &PlayState) -> impl Iterator<Item = &Event> {
    play.battle.history().flat_map(|done| &done.events)
}

fn victory(play: &PlayState, winners: &[SideId]) -> Vec<Block> {
    let game = play.game();
    let emblems = winners.iter().map(|&side| Block::Emblem(Some(side)));
    let mut card = vec![row(emblems), text(TextSize::Large, Ink::Accent, words::turn(game))];
    card.extend(points(game));
    if let Some(&(killer, kills)) = Casualty::killers(&game.casualties(events(play))).first() {
        let deadliest = format!("Deadliest: {}, with {}", game.name(killer), words::counted(kills, "kill"));
        card.push(line([Block::Portrait(killer), text(TextSize::Body, Ink::Plain, deadliest)]));
    }
    if play.seat().is_none() {
        let sequel = |label, sequel| button(ButtonKind::Plain, label, Intent::Open(Link::Sequel(sequel)));
        card.push(row([
            sequel("Next battle, with the survivors", Sequel::Survivors),
            sequel("Rematch", Sequel::Rematch),
        ]));
        card.extend(extra_time(play));
        card.push(note("The report and the highlights are under Replay and export."));
    }
    card
}

/// The button that goes on from a battle which its turn limit has ended.
fn extra_time(play: &PlayState) -> Option<Block> {
    let (settings, round) = (play.game().settings(), play.game().turn().round);
    let settings = Settings { turns: Some(settings.turns.filter(|&last| last == round)? + 1), ..settings.clone() };
    let commands = vec![Command::Agree { settings, sides: Vec::new() }, play.ending_the_turn()];
    Some(button(ButtonKind::Plain, "Play one more turn", Intent::Finish(Command::All(commands))))
}

fn deployment(play: &PlayState) -> Vec<Block> {
    let unplaced = play.summary.those(|known| known == Whereabouts::Unplaced);
    let all = play.summary.on_foot();
    let count = heading(format!("{} of {all} on the table", all - unplaced.len()));
    if unplaced.is_empty() {
        return vec![count, note("Draw any terrain, drag whoever is out of place, and start the battle.")];
    }
    let has_tags = play.camera.has_picture && unplaced.iter().any(|&piece| play.battle.tags().binding(piece).is_some());
    let how = if has_tags { "Stand them where the camera sees their tags, or click" } else { "Click" };
    let buttons = row([
        button(ButtonKind::Primary, "Place by hand", Intent::Enter(Mode::placing(play.game(), &unplaced))),
        Button::new(ButtonKind::Plain, "Line up", Intent::LineUp).help("Stands them along their sides' edges").into(),
        button(ButtonKind::Plain, "Roll call", Intent::Show(Some(PlayPanel::RollCall))),
    ]);
    vec![count, note(format!("{how} where they go: {}.", words::names(play.game(), &unplaced))), buttons]
}

/// Whether some of the pieces that have joined in mid-battle are not on the table yet.
fn has_latecomers(play: &PlayState) -> bool {
    let late = events(play).skip_while(|event| !matches!(event, Event::Turn { .. }));
    late.filter_map(|event| if let Event::Added { piece } = event { play.game().piece(piece.id) } else { None })
        .any(|piece| piece.is_alive() && play.summary.of(piece.id) == Whereabouts::Unplaced)
}

/// What the battle is for, and who is away, while there is time to change either.
fn terms(play: &PlayState) -> Vec<Block> {
    let game = play.game();
    let mut card = stakes(game);
    let label = if card.is_empty() { "Play for objectives" } else { "Change the objectives" };
    card.push(button(ButtonKind::Plain, label, Intent::ToggleTool(Tool::Objectives)));
    for (id, side) in game.sides().filter(|(_, side)| side.out) {
        let back = orders::declaration(Order::new(verbs::REJOIN).naming(options::SIDE, id));
        card.push(button(ButtonKind::Plain, format!("{} is away: bring them back", side.name), Intent::Send(back)));
    }
    card
}

/// Each objective with its worth, and the turn limit.
fn stakes(game: &Game) -> Vec<Block> {
    let objectives = game.settings().objectives.iter().map(|it| format!("{}: {}.", it.name, it.worth()));
    let limit = game.settings().turns.map(|last| format!("Most points after turn {last} win."));
    let lines: Vec<Block> = objectives.chain(limit).map(note).collect();
    Vec::from_iter((!lines.is_empty()).then_some(Block::Group(Layout::Tight, lines)))
}

/// Each team's points, if there are any to be had.
fn points(game: &Game) -> Option<Block> {
    let rows = game.teams().into_iter().map(|team| (game.points(&team), team.name));
    let rows =
        rows.map(|(points, label)| TableRow { label, value: words::counted(points as usize, "point"), help: "" });
    (!game.settings().objectives.is_empty()).then(|| Block::Table(rows.collect()))
}

fn reminders(play: &PlayState) -> Vec<Block> {
    let summary = &play.summary;
    let mut lines: Vec<String> = summary.status.reminders.iter().map(|it| words::sentence(&play.say(it))).collect();
    lines.extend(play.camera.note.clone());
    let put_back = summary.those(|known| matches!(known, Whereabouts::PutBack(_)));
    if !put_back.is_empty() {
        lines.push(format!("Put {} back on the amber marks.", words::names(play.game(), &put_back)));
    }
    let bullet = |words| line([text(TextSize::Body, Ink::Accent, "•"), text(TextSize::Body, Ink::Plain, words)]);
    let mut blocks: Vec<Block> = lines.into_iter().map(bullet).collect();
    for (question, yes) in &summary.hints {
        blocks.push(button(ButtonKind::Plain, format!("{question} Yes"), Intent::Send(yes.clone())));
    }
    let tags: Vec<TagId> =
        summary.unbound_tags.iter().map(|tag| tag.id).filter(|id| !play.ignored.contains(id)).collect();
    if let Some(&first) = tags.first() {
        let label = match tags.len() {
            1 => format!("Tag {first} is new: add it?"),
            count => format!("{count} tags are new: add them?"),
        };
        let add = button(ButtonKind::Plain, label, Intent::Open(Link::Tags(Some(first))));
        blocks.push(line([add, icon("×", "Ignore these tags", Intent::Ignore(tags)).into()]));
    }
    blocks
}
