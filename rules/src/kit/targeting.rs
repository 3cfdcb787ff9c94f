//! What an order is aimed at: the line to it, its name, and asking who under a blast dies.

use tabletop::{Inches, Measured, Outline, Point};

use crate::kit::{Pausable, Resolver};
use crate::model::{Answer, Form, Game, Phrase, Piece, PieceId, Question, Target};

/// The shortest line from `piece` to `target`, and its length.
pub(crate) fn line(game: &Game, piece: &Piece, target: Target) -> Option<((Point, Point), Measured)> {
    let (line, their_error) = match target {
        Target::Piece(id) => {
            let other = game.piece(id)?;
            (piece.line_to(other)?, other.placement?.error)
        }
        _ => {
            let to = point(game, target, piece.at()?)?;
            ((piece.nearest(to)?, to), Inches::ZERO)
        }
    };
    let error = Inches(piece.placement?.error.0.hypot(their_error.0));
    Some((line, Measured { value: line.0.distance(line.1), error }))
}

/// The point of `target` that is nearest to `from`.
pub(crate) fn point(game: &Game, target: Target, from: Point) -> Option<Point> {
    match target {
        Target::Piece(id) => game.piece(id)?.nearest(from),
        Target::Spot(spot) => Some(spot),
        Target::Terrain(id) => {
            let terrain = game.terrain().get(&id)?;
            Some(terrain.outline.nearest(from).at_height(from.z.min(terrain.height)))
        }
    }
}

/// Where a straight run from `from` first meets `target`, if it heads for the part nearest to `towards`.
pub(crate) fn struck(game: &Game, target: Target, from: Point, towards: Option<Point>) -> Option<Point> {
    let Some(towards) = towards else { return point(game, target, from) };
    let aim = point(game, target, towards.at_height(from.z))?;
    let first = outline(game, target).and_then(|outline| outline.crossings(from, aim).reduce(f64::min));
    Some(from.towards(aim, first.unwrap_or(1.0)))
}

/// The ground that a target covers, if it is more than a point.
pub(crate) fn outline(game: &Game, target: Target) -> Option<Outline> {
    match target {
        Target::Piece(id) => game.piece(id)?.outline(),
        Target::Spot(_) => None,
        Target::Terrain(id) => Some(game.terrain().get(&id)?.outline.clone()),
    }
}

/// The target as a part of a [`Phrase`].
pub(crate) fn name(game: &Game, target: Target) -> String {
    match target {
        Target::Piece(id) => id.to_string(),
        Target::Spot(_) => "the ground".to_owned(),
        Target::Terrain(id) => match game.terrain().get(&id) {
            Some(terrain) if !terrain.name.is_empty() => Phrase::escape(&terrain.name),
            Some(terrain) => format!("the {}", terrain.ground.key()),
            None => "the ground".to_owned(),
        },
    }
}

pub(crate) fn ask_who_dies(resolver: &mut Resolver<'_>, caught: Vec<PieceId>, by: Option<PieceId>) -> Pausable {
    let text = format!("It catches {}. Who dies?", text::listed(&caught));
    if let Answer::Pieces(dead) =
        resolver.ask(Question::new("", text, Form::Pieces(caught), Answer::Pieces(Vec::new())))?
    {
        dead.into_iter().for_each(|piece| resolver.kill(piece, by));
    }
    Ok(())
}
