//! The line that adds a side: `side Red team 1 army red.toml`.

use text::unknown;

use super::duplicates::Given;
use super::tokens::Kind;
use super::words::{Words, name_key};
use super::{Replies, Step, names};
use crate::model::{Army, Event, Game, Order, Phrase, Side, SideId, limits, options, verbs};

const KEYWORDS: &[&str] = &["team", "army", "ready-made", "limit", "leaves", "returns"];

/// A side that is there already is changed, or gets reinforcements.
pub(super) fn read(words: &mut Words<'_>, game: &Game) -> Result<Vec<Step>, String> {
    let start = words.position();
    let name = words.new_name(|words| ends_name(words, words.position() == start));
    let name = name.ok_or("the side has no name; give it one")?;
    limits::check_name("name", &name)?;
    if is_army_file(&name) {
        return Err(format!("\"{name}\" looks like a file; write side NAME army FILE"));
    }
    let known = game.side_named(&name).ok().flatten().and_then(|id| Some((id, game.side(id)?.clone())));
    if let Some((id, _)) = known
        && let Some(order) = coming_or_going(words, game, id)?
    {
        return Ok(vec![Step::Act { action: order.into(), replies: Replies::default() }]);
    }
    if known.is_none() && game.sides().count() >= Game::MOST_SIDES {
        return Err(format!("a battle has at most {} sides; join one of those", Game::MOST_SIDES));
    }
    let (id, mut side) = known.unwrap_or_else(|| (game.next_side(), Side { name, ..Side::default() }));
    let (mut armies, mut given) = (Vec::new(), Given::default());
    while !words.is_done() {
        let start = words.position();
        let or_name = |word: &str| format!("or if \"{word}\" ends the side's name, put that in quotes");
        if words.eat(&["team"]) {
            let team = words
                .number()
                .ok_or_else(|| format!("the team cannot be read; give its number, {}", or_name("team")))?;
            side.team = Some(team);
            given.once("team", words.since(start))?;
        } else if words.eat(&["limit"]) {
            side.limit = super::setup::limit(words)?;
            given.once("limit", words.since(start))?;
        } else if words.sees(&["leaves", "returns"]) {
            return Err(format!(
                "only a side that is in the battle leaves or returns; write side NAME {}",
                words.peek()
            ));
        } else if words.eat(&["army"]) {
            let path =
                path(words).ok_or_else(|| format!("the army file is missing; give its path, {}", or_name("army")))?;
            armies.push(Step::ArmyFile { side: id, path: path.to_owned() });
        } else if take_ready_made(words) {
            armies.push(ready_made(words, game, id)?);
        } else {
            return Err(unknown("word", words.peek(), KEYWORDS));
        }
    }
    let caption = Phrase::literal(&format!("A side joins: {}", side.name));
    let joining =
        (game.side(id) != Some(&side)).then(|| Step::Edit { caption, events: vec![Event::Side { id, side }] });
    Ok(joining.into_iter().chain(armies).collect())
}

/// Takes `leaves`, `leaves to Green` or `returns`.
fn coming_or_going(words: &mut Words<'_>, game: &Game, side: SideId) -> Result<Option<Order>, String> {
    let order = |verb| Order::new(verb).naming(options::SIDE, side);
    Ok(if words.eat(&["returns"]) {
        Some(order(verbs::REJOIN))
    } else if !words.eat(&["leaves"]) {
        None
    } else if words.eat(&["to"]) || !words.is_done() {
        let missing = |typed| unknown("side", typed, game.sides().map(|(_, side)| &side.name));
        Some(order(verbs::DEPART).option(options::HEIR, names::side(words, game).ok_or_else(|| missing(words.peek()))?))
    } else {
        Some(order(verbs::DEPART))
    })
}

fn take_ready_made(words: &mut Words<'_>) -> bool {
    words.longest(|key| matches!(key.as_str(), "ready-made" | "readymade").then_some(())).is_some()
}

fn starts_clause(words: &Words<'_>) -> bool {
    words.sees(KEYWORDS) || take_ready_made(&mut words.clone())
}

/// `Team Rocket` and `The Red Army` are names: `team` or `army` may start one, and with a capital may end one.
fn ends_name(words: &Words<'_>, is_first: bool) -> bool {
    if words.sees(&["limit", "leaves", "returns"]) {
        // `The King Returns` is a name.
        return !is_first && words.peek().starts_with(char::is_lowercase);
    }
    if !words.sees(&["team", "army"]) {
        return starts_clause(words);
    }
    let mut after = words.clone();
    let is_capitalised = matches!(after.word(), Some("Team" | "Army"));
    !(is_first || (is_capitalised && (after.is_done() || starts_clause(&after))))
}

fn is_army_file(typed: &str) -> bool {
    [".toml", ".json"].iter().any(|ending| typed.to_lowercase().ends_with(ending))
}

/// Takes a quotation, or everything up to `.toml` or `.json`, or else the words up to the next clause.
fn path<'a>(words: &mut Words<'a>) -> Option<&'a str> {
    let start = words.position();
    let unquoted = (0..).map_while(|ahead| words.token(ahead).filter(|token| token.kind != Kind::Quoted));
    let mut before_comment = unquoted.take_while(|token| token.kind != Kind::Hash || token.is_numbering());
    match before_comment.position(|token| is_army_file(token.text)) {
        Some(last) => {
            words.seek(start + last + 1);
            Some(words.since(start))
        }
        None => words.phrase_until(starts_clause),
    }
}

/// Takes the name of a ready-made army; with none, each side gets a different one.
fn ready_made(words: &mut Words<'_>, game: &Game, side: SideId) -> Result<Step, String> {
    let armies = Army::ready_made(&game.settings().rules);
    let named = words.longest(|key| armies.iter().find(|army| name_key(&army.name) == *key));
    let typed = if named.is_some() { None } else { words.phrase_until(starts_clause) };
    let army = match typed {
        Some(_) => None,
        None => named.or_else(|| armies.iter().cycle().nth(side.0.into())),
    };
    let missing = || unknown("ready-made army", typed.unwrap_or_default(), armies.iter().map(|army| &army.name));
    Ok(Step::Muster { side, army: army.ok_or_else(missing)?.clone() })
}
