//! What the report says, in order.

use std::ops::Range;
use std::time::Duration;

use rules::{Casualty, Design, Event, Game, Kind, Listing, Piece, PieceId, Points, SideId};

use super::close_ups::CloseUps;
use super::illustrations::Illustrator;
use super::{Block, Line, Report, luck};
use crate::progress::ProgressReporter;
use crate::story::{Happening, Step, Story, Strength, one_line, side_name};
use crate::{Error, Style};

/// Later kills are told without pictures, so that the page stays small enough to send.
const MOST_KILLS_PICTURED: usize = 60;

pub(super) fn report(
    story: &Story,
    mut close_ups: CloseUps,
    style: Style,
    progress: &mut ProgressReporter<'_>,
) -> Result<Report, Error> {
    let (game, mut illustrator) = (&story.game, Illustrator::new(story, style));
    let mut blocks = Vec::new();
    if !story.recordings.notes.is_empty() {
        let missing = "Some of the camera's pictures are missing; maps and other pictures stand in for them.";
        blocks.push(Block::Paragraph(missing.to_owned()));
    }
    blocks.push(Block::Section("The armies".to_owned()));
    let turns = turns(story);
    let fielded = fielded(story, turns.first().map_or(0, |deployment| deployment.end));
    blocks.extend(game.sides().flat_map(|(side, _)| army(story, &fielded, side)));
    let mut games = Vec::new();
    for steps in turns {
        let title = match story.steps[..steps.end].last() {
            Some(last) if !games.is_empty() => format!("Turn {}", last.round.max(1)),
            _ => "Deployment".to_owned(),
        };
        blocks.push(Block::Section(title.clone()));
        narrate(story, steps.clone(), &mut illustrator, &mut close_ups, &mut blocks, progress)?;
        let end = story.steps.get(steps.end).map_or(Duration::MAX, Step::time);
        blocks.push(Block::Illustrations(illustrator.own(&close_ups.before(end))));
        blocks.push(Block::Illustrations(illustrator.turn(steps.clone(), &title)?));
        games.push(story.state(steps.end).game);
    }
    let undated = illustrator.own(&close_ups.rest());
    if !undated.is_empty() {
        blocks.extend([Block::Section("More pictures".to_owned()), Block::Illustrations(undated)]);
    }
    blocks.extend(casualties(story));
    if games.len() > 1 && game.sides().next().is_some() {
        let title = format!("The {} left", Strength::unit(game));
        blocks.extend([
            Block::Section(title.clone()),
            Block::Illustrations(vec![illustrator.chart(&games, &format!("{title} after each turn"))?]),
        ]);
    }
    blocks.extend(luck::blocks(story));
    blocks.retain(|block| match block {
        Block::List(lines) => !lines.is_empty(),
        Block::Illustrations(illustrations) => !illustrations.is_empty(),
        _ => true,
    });
    let settings = game.settings();
    let table = format!("{} by {}", settings.length(settings.table.width), settings.length(settings.table.depth))
        .replace(".0 ", " ");
    let summary = format!("{}. Rules: {}. Table: {table}.", story.result(), story.referee.ruleset().name);
    Ok(Report { title: story.title(), summary, blocks, notes: illustrator.notes })
}

/// The steps before anything happens, and then those of each round.
fn turns(story: &Story) -> Vec<Range<usize>> {
    let steps = &story.steps;
    let begun = steps.iter().position(|step| step.opens || step.kind.is_some_and(|kind| kind != Happening::Other));
    let mut edges = vec![0];
    edges.extend((0..steps.len()).filter(|&index| steps[index].opens || Some(index) == begun));
    edges.push(steps.len());
    edges.windows(2).map(|edge| edge[0]..edge[1]).collect()
}

/// Tells `steps` in sentences, with runs of moves as one, and breaks off for close-ups and for each kill.
fn narrate(
    story: &Story,
    steps: Range<usize>,
    illustrator: &mut Illustrator<'_>,
    close_ups: &mut CloseUps,
    blocks: &mut Vec<Block>,
    progress: &mut ProgressReporter<'_>,
) -> Result<(), Error> {
    let is_plain_move =
        |index: usize| story.steps[index].kind == Some(Happening::Move) && !story.steps[index].transaction.captioned;
    let is_told = |&index: &usize| {
        story.steps[index].kind.is_some_and(|kind| kind != Happening::Turn) || story.steps[index].transaction.captioned
    };
    let told: Vec<usize> = steps.filter(is_told).collect();
    let mut lines = Vec::new();
    for group in
        told.chunk_by(|&a, &b| is_plain_move(a) && is_plain_move(b) && story.steps[a].side == story.steps[b].side)
    {
        let (index, step) = (group[0], &story.steps[group[0]]);
        progress.reach(index as f32 / story.steps.len() as f32)?;
        let taken = close_ups.before(step.time());
        if !taken.is_empty() {
            blocks.extend([Block::List(std::mem::take(&mut lines)), Block::Illustrations(illustrator.own(&taken))]);
        }
        let side = step.cast().next().and_then(|piece| story.game.piece(piece)?.side).or(step.side);
        let is_kill = step.kind == Some(Happening::Kill);
        lines.push(Line { strong: is_kill, ..Line::about(side, story.caption(group)) });
        let earlier_kills = || story.steps[..index].iter().filter(|step| step.kind == Some(Happening::Kill)).count();
        if is_kill && earlier_kills() < MOST_KILLS_PICTURED {
            blocks.extend([Block::List(std::mem::take(&mut lines)), Block::Illustrations(illustrator.kill(index)?)]);
        }
    }
    blocks.push(Block::List(lines));
    Ok(())
}

/// Every piece as it took the field, in the first `deployment` steps or later: on its first side, and with all that
/// it set out with.
fn fielded(story: &Story, deployment: usize) -> Game {
    let mut fielded = story.state(deployment).game;
    let later = story.steps[deployment..].iter().flat_map(Step::events);
    later.filter(|event| matches!(event, Event::Added { .. })).for_each(|event| fielded.apply(event));
    fielded
}

/// A side's heading and its roster, with pieces that are built alike on one line.
fn army(story: &Story, fielded: &Game, side: SideId) -> [Block; 2] {
    let game = &story.game;
    let mut builds: Vec<(&Design, Vec<&Piece>)> = Vec::new();
    for piece in fielded.pieces().filter(|piece| piece.side == Some(side) && piece.kind != Kind::Object) {
        let design = &piece.design;
        match builds.iter_mut().find(|(known, _)| *known == design) {
            Some((_, alike)) => alike.push(piece),
            None => builds.push((design, vec![piece])),
        }
    }
    let row = |(design, alike): &(&Design, Vec<&Piece>)| {
        let names: Vec<String> = alike.iter().map(|piece| piece.name.clone()).collect();
        let lost = alike.iter().filter(|piece| !game.piece(piece.id).is_some_and(Piece::is_alive)).count();
        let cost = alike.iter().map(|piece| Points::from(piece.cost)).sum::<Points>().to_string();
        [names.join(", "), built_as(story, design), cost, format!("{lost} of {}", alike.len())]
            .map(Line::plain)
            .to_vec()
    };
    let (whole, units) = (Points::from(Strength::of(fielded, side).whole), Strength::unit(fielded));
    let unit = if whole == Points::ONE { units.trim_end_matches('s') } else { units };
    let heading = format!("{}: {whole} {unit}", side_name(game, Some(side)));
    let rows = builds.iter().map(row).collect();
    [
        Block::Subsection(Line::about(Some(side), heading)),
        Block::Table { head: vec!["Who", "What", "Points", "Lost"], rows },
    ]
}

/// `Trooper with Gyro Rifle and Radio`.
fn built_as(story: &Story, design: &Design) -> String {
    let catalogue = story.referee.catalogue();
    let name = |listings: &[&[Listing]], key: &str| {
        let listing = listings.iter().copied().flatten().find(|listing| listing.key.as_str() == key);
        listing.map_or(key, |listing| &listing.name).to_owned()
    };
    let unit = name(&[&catalogue.units], design.unit.as_str());
    let items: Vec<String> = design.items.iter().map(|item| name(&[&catalogue.items], item.key.as_str())).collect();
    if items.is_empty() { unit } else { format!("{unit} with {}", text::listed(items)) }
}

fn casualties(story: &Story) -> Vec<Block> {
    let game = &story.game;
    let casualties = game.casualties(story.steps.iter().flat_map(Step::events));
    let named = |piece: PieceId| Line::about(game.piece(piece).and_then(|piece| piece.side), game.name(piece));
    let row = |dead: &Casualty| {
        vec![named(dead.piece), Line::plain(dead.round.to_string()), dead.by.map_or(Line::plain("–"), named)]
    };
    let mut blocks = vec![Block::Section("Casualties".to_owned())];
    if casualties.is_empty() {
        blocks.push(Block::Paragraph("Nobody died.".to_owned()));
    } else {
        blocks
            .push(Block::Table { head: vec!["Who", "Turn", "Killed by"], rows: casualties.iter().map(row).collect() });
    }
    blocks.extend(top_killers(game, &Casualty::killers(&casualties)).map(Block::Paragraph));
    blocks
}

fn top_killers(game: &Game, killers: &[(PieceId, usize)]) -> Option<String> {
    let &(_, most) = killers.first()?;
    let best = killers.iter().take_while(|&&(_, kills)| kills == most);
    let names: Vec<String> = best.map(|&(piece, _)| one_line(game.name(piece))).collect();
    let (plural, each) = if names.len() > 1 { ("s", " each") } else { ("", "") };
    Some(format!("Top killer{plural}: {}, with {most}{each}.", text::listed(names)))
}
