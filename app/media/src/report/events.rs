//! The events as CSV, one a row.

use std::io;

use rules::{Condition, Event, Game, PieceId};
use serde::Serialize;
use tabletop::Point;

use crate::story::{Step, Story, one_line, side_name};

const COLUMNS: &str =
    "id,time_s,turn,side,event,piece,target,detail,x_in,y_in,distance_in,dice,faces,total,p_hit,p_kill,story";

#[derive(Default, Serialize)]
struct Row {
    id: u32,
    time_s: f64,
    turn: u32,
    side: Text,
    event: &'static str,
    piece: Text,
    target: Text,
    detail: Text,
    x_in: Option<f64>,
    y_in: Option<f64>,
    distance_in: Option<f64>,
    dice: Text,
    faces: Text,
    total: Option<i32>,
    p_hit: Option<f64>,
    p_kill: Option<f64>,
    story: Text,
}

/// A cell that a spreadsheet will not take for a formula, even where it parts cells at semicolons.
#[derive(Default, Serialize)]
struct Text(String);

impl Text {
    fn new(text: impl AsRef<str>) -> Self {
        let harmless = |part: &str| {
            let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
            if is_formula { format!("'{part}") } else { part.to_owned() }
        };
        Self(one_line(text.as_ref()).split(';').map(harmless).collect::<Vec<_>>().join(";"))
    }
}

pub(super) fn csv(story: &Story, steps: std::ops::Range<usize>) -> io::Result<String> {
    // The byte-order mark is how Excel knows UTF-8.
    let heading = format!("\u{feff}{COLUMNS}\n").into_bytes();
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(heading);
    for step in story.steps[steps].iter().filter(|step| step.kind.is_some()) {
        rows(&story.game, step).into_iter().try_for_each(|row| writer.serialize(row))?;
    }
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?).into_owned())
}

/// A step's rows. The first carries its sentences.
fn rows(game: &Game, step: &Step) -> Vec<Row> {
    let mut rows: Vec<Row> = step.events().iter().filter_map(|event| row(game, event)).collect();
    if rows.is_empty() {
        rows.push(Row { event: "other", ..Row::default() });
    }
    for row in &mut rows {
        row.id = step.transaction.id.0;
        row.time_s = step.time().as_millis() as f64 / 1000.0;
        row.turn = step.round;
        row.side = step.side.map(|side| Text::new(side_name(game, Some(side)))).unwrap_or_default();
    }
    rows[0].story = Text::new(&step.text);
    rows
}

fn row(game: &Game, event: &Event) -> Option<Row> {
    let name = |piece: Option<PieceId>| piece.map(|piece| Text::new(game.name(piece))).unwrap_or_default();
    let about = |event, piece: Option<PieceId>| Row { event, piece: name(piece), ..Row::default() };
    let at = |point: Point, row: Row| Row { x_in: Some(point.x.rounded().0), y_in: Some(point.y.rounded().0), ..row };
    let spaced = |words: Vec<String>| Text::new(words.join(" "));
    Some(match event {
        Event::Turn { turn } => Row { detail: Text::new(turn.phase.name()), ..about("turn", None) },
        Event::Moved { piece, to, used, .. } => {
            Row { distance_in: Some(used.rounded().0), ..at(to.pose.at, about("move", Some(*piece))) }
        }
        Event::Attack { attacker, target, weapon, to, distance, p_hit, p_kill, .. } => Row {
            target: name(*target),
            detail: Text::new(weapon),
            distance_in: Some(distance.value.rounded().0),
            p_hit: *p_hit,
            p_kill: *p_kill,
            ..at(*to, about("attack", Some(*attacker)))
        },
        Event::Blast { centre, rings } => {
            Row { distance_in: rings.last().map(|ring| ring.rounded().0), ..at(*centre, about("blast", None)) }
        }
        Event::Rolled { roll, faces, total } => Row {
            detail: Text::new(&roll.purpose),
            dice: Text::new(roll.dice.to_string()),
            faces: spaced(faces.iter().map(u16::to_string).collect()),
            total: Some(*total),
            ..about("roll", roll.piece)
        },
        Event::Thrown { dice } => Row {
            detail: Text::new(battle::how_thrown(dice)),
            faces: spaced(dice.iter().map(|die| die.face.to_string()).collect()),
            ..about("throw", None)
        },
        Event::Outcome { piece, word, .. } => Row { detail: Text::new(word), ..about("outcome", *piece) },
        Event::Became { piece, condition, by } => {
            let event = match condition {
                Condition::Dead => "kill",
                Condition::Down => "down",
                Condition::Standing => "stand",
            };
            Row { target: name(Some(*piece)), ..about(event, *by) }
        }
        Event::Boarded { piece, carrier } => {
            Row { target: name(*carrier), ..about(if carrier.is_some() { "board" } else { "leave" }, Some(*piece)) }
        }
        Event::Waived { objection } => Row { detail: Text::new(game.say(&objection.reason)), ..about("waive", None) },
        Event::Scored { score } => {
            let objective = game.settings().objectives.iter().find(|objective| objective.id == score.objective);
            Row {
                target: Text::new(objective.map_or("", |objective| &objective.name)),
                detail: Text::new(game.names_of(&score.sides)),
                total: Some(score.points.cast_signed()),
                ..about("score", None)
            }
        }
        Event::Ended { winners } => Row {
            detail: spaced(winners.iter().map(|&side| side_name(game, Some(side))).collect()),
            ..about("end", None)
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_formula_starts_after_a_semicolon() {
        assert_eq!(Text::new(";=2+2; \"@A1; and 1+1").0, ";'=2+2;' \"@A1; and 1+1");
    }
}
