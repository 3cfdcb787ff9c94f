//! The report's lists: the armies, the casualties and the score.

use rules::{Casualty, Design, Event, Game, Kind, Objective, Piece, PieceId, Points, SideId, Team};

use super::{Block, Line};
use crate::story::{Step, Story, Strength, one_line, points, side_name};

/// What each side has left in `game`.
pub(super) fn score(game: &Game) -> Block {
    let left = |(side, _)| {
        let Strength { left, whole } = Strength::of(game, side);
        format!("{} {} of {}", side_name(game, Some(side)), points(left), points(whole))
    };
    let sides: Vec<String> = game.sides().map(left).collect();
    Block::Paragraph(Line::plain(format!("Still in the fight, in {}: {}.", Strength::unit(game), sides.join(", "))))
}

/// What each objective is worth, and what each team has from it in `game`.
pub(super) fn objectives(game: &Game) -> Vec<Block> {
    let (settings, teams) = (game.settings(), game.teams());
    if settings.objectives.is_empty() {
        return Vec::new();
    }
    let scorers = |points: &dyn Fn(&Team) -> u32| {
        let all: Vec<String> = teams.iter().map(|team| format!("{} {}", team.name, points(team))).collect();
        all.join(", ")
    };
    let row = |objective: &Objective| {
        let points = scorers(&|team| game.points_from(objective, team));
        [objective.name.clone(), objective.worth(), game.standing(objective), points].map(Line::plain).to_vec()
    };
    let limit = settings.turns.map(|last| format!(" Turn {last} is the last.")).unwrap_or_default();
    vec![
        Block::Section("Objectives".to_owned()),
        Block::Table {
            head: vec!["What", "Worth", "How it stands", "Points"],
            rows: settings.objectives.iter().map(row).collect(),
        },
        Block::Paragraph(Line::plain(format!("Points in all: {}.{limit}", scorers(&|team| game.points(team))))),
    ]
}

/// Each side's roster, for a battle whose `deployment` took so many steps.
pub(super) fn armies(story: &Story, deployment: usize) -> Vec<Block> {
    let fielded = fielded(story, deployment);
    let rosters = story.game.sides().flat_map(|(side, _)| army(story, &fielded, side));
    std::iter::once(Block::Section("The armies".to_owned())).chain(rosters).collect()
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
        [names.join(", "), story.referee.catalogue().describe(design), cost, format!("{lost} of {}", alike.len())]
            .map(Line::plain)
            .to_vec()
    };
    let (whole, units) = (Points::from(Strength::of(fielded, side).whole), Strength::unit(fielded));
    let unit = if whole == Points::ONE { units.trim_end_matches('s') } else { units };
    let team = game.teams().into_iter().find(|team| team.sides.len() > 1 && team.sides.contains(&side));
    let team = team.map(|team| format!(" ({})", team.name)).unwrap_or_default();
    let heading = format!("{}{team}: {whole} {unit}", side_name(game, Some(side)));
    let rows = builds.iter().map(row).collect();
    [
        Block::Subsection(Line::about(game, Some(side), heading)),
        Block::Table { head: vec!["Who", "What", "Points", "Lost"], rows },
    ]
}

/// Who died, and who did the most killing.
pub(super) fn casualties(story: &Story) -> Vec<Block> {
    let game = &story.game;
    let casualties = game.casualties(story.steps.iter().flat_map(Step::events));
    let named = |piece: PieceId| Line::about(game, game.piece(piece).and_then(|piece| piece.side), game.name(piece));
    let row = |dead: &Casualty| {
        vec![named(dead.piece), Line::plain(dead.round.to_string()), dead.by.map_or(Line::plain("–"), named)]
    };
    let mut blocks = vec![Block::Section("Casualties".to_owned())];
    if casualties.is_empty() {
        blocks.push(Block::Paragraph(Line::plain("Nobody died.")));
    } else {
        blocks
            .push(Block::Table { head: vec!["Who", "Turn", "Killed by"], rows: casualties.iter().map(row).collect() });
    }
    blocks.extend(top_killers(game, &Casualty::killers(&casualties)).map(Line::plain).map(Block::Paragraph));
    blocks
}

fn top_killers(game: &Game, killers: &[(PieceId, usize)]) -> Option<String> {
    let &(_, most) = killers.first()?;
    let best = killers.iter().take_while(|&&(_, kills)| kills == most);
    let names: Vec<String> = best.map(|&(piece, _)| one_line(game.name(piece))).collect();
    let (plural, each) = if names.len() > 1 { ("s", " each") } else { ("", "") };
    Some(format!("Top killer{plural}: {}, with {most}{each}.", text::listed(names)))
}
