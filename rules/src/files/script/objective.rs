//! The lines that say what is fought for: `objective Hill at 24,18 radius=4 points=2`.

use tabletop::{Inches, Outline, Point};
use text::{Key, unknown};

use super::duplicates::Given;
use super::names;
use super::quantities::Spots;
use super::words::{Words, name_key};
use crate::model::{Game, Goal, Measure, Objective, PieceId, Scenario};

const KEYWORDS: &[&str] = &["at", "radius", "points", "carry", "protect", "none"];

#[derive(Default)]
struct Clauses {
    at: Option<Point>,
    radius: Option<Inches>,
    points: Option<u32>,
    is_carried: bool,
    charge: Option<PieceId>,
}

/// Adds an objective, in place of any of that name, or with `none` takes that one away.
pub(super) fn read(words: &mut Words<'_>, game: &Game, objectives: &mut Vec<Objective>) -> Result<(), String> {
    let name = words.new_name(|words| words.sees(KEYWORDS) || words.sees_spot());
    let place_of = |name: &str| objectives.iter().position(|other| name_key(&other.name) == name_key(name));
    if words.eat(&["none"]) {
        let name = name.unwrap_or_default();
        let missing = || format!("there is no objective \"{name}\"; name the one to take away");
        objectives.remove(place_of(&name).ok_or_else(missing)?);
        return Ok(());
    }
    let Clauses { at, radius, points, is_carried, charge } = clauses(words, game)?;
    let goal = match (at, charge, is_carried, radius) {
        (Some(centre), None, false, radius) => Goal::Hold { centre, radius: radius.unwrap_or(Objective::USUAL_RADIUS) },
        (Some(at), None, true, None) => Goal::Carry { at },
        (None, Some(piece), false, None) => Goal::Protect { piece },
        (None, None, ..) => return Err("the objective has no place; write objective Hill at 24,18".into()),
        (.., Some(_)) => return Err("only a zone has a radius; remove that".into()),
        _ => return Err("a piece is protected wherever it is; write objective protect PIECE".into()),
    };
    let name =
        name.or(charge.map(|piece| game.name(piece).to_owned())).ok_or("the objective has no name; give it one")?;
    let (place, new) = (
        place_of(&name),
        Objective { id: game.next_objective(), name, points: points.unwrap_or(goal.usual_points()), goal },
    );
    match place {
        Some(place) => objectives[place] = Objective { id: objectives[place].id, ..new },
        None => objectives.push(new),
    }
    Ok(())
}

fn clauses(words: &mut Words<'_>, game: &Game) -> Result<Clauses, String> {
    let measure = Measure::of(game.settings());
    let (mut clauses, mut given) = (Clauses::default(), Given::default());
    while !words.is_done() {
        words.refuse_decimal_comma()?;
        let start = words.position();
        let word = |words: &mut Words<'_>| words.assignment().or_else(|| words.word().map(Key::from));
        let key = if words.sees_spot() { "at".into() } else { word(words).unwrap_or_else(|| words.peek().into()) };
        match key.as_str() {
            "at" => {
                let at = Spots::new(measure).next(words)?.ok_or("no spot follows \"at\"; give one like 24,18")?.at;
                if Outline(game.settings().table.corners().to_vec()).nearest(at).plan_distance(at) > Inches::ZERO {
                    return Err(format!("\"{}\" is off the table; give a spot on it", words.since(start)));
                }
                clauses.at = Some(at);
            }
            "radius" => {
                let radius = words.length(measure).filter(|&radius| radius > Inches::ZERO);
                clauses.radius = Some(radius.ok_or("the radius cannot be read; give a length over 0")?);
            }
            "points" => clauses.points = Some(whole(words, "points")?),
            "carry" => clauses.is_carried = true,
            "protect" => {
                let list = names::list(words, game).ok_or_else(|| names::no_such(words, game, "piece", &[]))?;
                let [piece] = *list.checked()?.pieces else { return Err("one piece is protected; name one".into()) };
                clauses.charge = Some(piece);
            }
            _ => return Err(unknown("word", &key, KEYWORDS)),
        }
        given.once(&key, words.since(start))?;
    }
    Ok(clauses)
}

/// Takes a number of points or of turns.
pub(super) fn whole(words: &mut Words<'_>, what: &str) -> Result<u32, String> {
    super::quantities::refuse_thousands(words.peek())?;
    let most = Objective::MOST_POINTS;
    let number = words.number::<f64>().filter(|number| number.fract() == 0.0 && (1.0..=most.into()).contains(number));
    number
        .map(|number| number as u32)
        .ok_or_else(|| format!("the {what} cannot be read; give a whole number from 1 to {most}"))
}

pub(super) fn scenario(words: &mut Words<'_>) -> Result<Scenario, String> {
    let typed = words.rest();
    let named = Scenario::ALL.into_iter().find(|scenario| name_key(scenario.name()) == name_key(typed));
    named.ok_or_else(|| unknown("scenario", typed, Scenario::ALL.map(Scenario::name)))
}
