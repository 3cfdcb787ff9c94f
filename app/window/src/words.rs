//! Figures and lists in the words that players read.

use battle::Whereabouts;
use rules::{Chance, CloseCalls, Game, Key, Listing, Objection, Odds, PieceId, Points, SideId};
use tabletop::{Inches, Measured};

/// The most names that are spelled out in a list.
const MOST_NAMES: usize = 6;

/// `Turn 3 · Red · Combat`.
pub(crate) fn turn(game: &Game) -> String {
    let turn = game.turn();
    match game.winners() {
        Some([]) => "The battle is drawn".to_owned(),
        Some(winners) => {
            let names: Vec<&str> = winners.iter().map(|&winner| side(game, Some(winner))).collect();
            format!("Victory for {}", names.join(" and "))
        }
        None if turn.round == 0 => "Deployment".to_owned(),
        None => {
            let round = format!("Turn {}", turn.round);
            let parts = [round.as_str(), if turn.side.is_some() { side(game, turn.side) } else { "" }, &turn.phase];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
        }
    }
}

pub(crate) fn side(game: &Game, side: Option<SideId>) -> &str {
    side.and_then(|side| game.side(side)).map_or("Neutral", |side| &side.name)
}

/// `Ann, Bob and Cy`, or `Ann, Bob and 9 more`.
pub(crate) fn names(game: &Game, pieces: &[PieceId]) -> String {
    let mut names: Vec<String> = pieces.iter().take(MOST_NAMES).map(|&piece| game.name(piece).to_owned()).collect();
    names.extend((pieces.len() > MOST_NAMES).then(|| format!("{} more", pieces.len() - MOST_NAMES)));
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A squad's name if these are all of one squad, and otherwise a name or a count.
pub(crate) fn group(game: &Game, pieces: &[PieceId]) -> String {
    let squad = |piece: &PieceId| game.piece(*piece).and_then(|piece| Some((piece.side, piece.squad.as_deref()?)));
    match pieces {
        [only] => game.name(*only).to_owned(),
        _ => {
            match pieces.first().and_then(squad).filter(|first| pieces.iter().all(|piece| squad(piece) == Some(*first)))
            {
                Some((_, name)) => name.to_owned(),
                None => format!("{} pieces", pieces.len()),
            }
        }
    }
}

/// A chance in whole percent, never rounded to none or to certain.
pub(crate) fn percent(chance: &Chance) -> String {
    match chance.to_f64() * 100.0 {
        share if share > 0.0 && share < 0.5 => "<1%".to_owned(),
        share if (99.5..100.0).contains(&share) => ">99%".to_owned(),
        share => format!("{share:.0}%"),
    }
}

pub(crate) fn odds(odds: &Odds) -> String {
    format!("{} to hit, {} to kill", percent(&odds.hit), percent(&odds.kill))
}

/// `12.1 in, give or take 0.3 in`; the bound is left out where it would not show.
pub(crate) fn measured(game: &Game, distance: Measured) -> String {
    let length = |length| game.settings().length(length);
    if distance.error < Inches(0.05) {
        length(distance.value)
    } else {
        format!("{}, give or take {}", length(distance.value), length(distance.error))
    }
}

pub(crate) fn whereabouts(known: Whereabouts) -> String {
    match known {
        Whereabouts::Unplaced => "not on the table".to_owned(),
        Whereabouts::Seen => "seen".to_owned(),
        Whereabouts::Remembered(Some(0)) => "last seen at deployment".to_owned(),
        Whereabouts::Remembered(Some(round)) => format!("last seen turn {round}"),
        Whereabouts::Remembered(None) => "not seen yet".to_owned(),
        Whereabouts::Lifted(_) => "lifted".to_owned(),
        Whereabouts::Pinned => "placed by hand".to_owned(),
        Whereabouts::PutBack(_) => "to be put back".to_owned(),
        Whereabouts::Aboard => "aboard".to_owned(),
    }
}

pub(crate) fn points(points: Points) -> String {
    format!("{points} {}", if points == Points::ONE { "point" } else { "points" })
}

/// `1 piece`, `3 pieces`.
pub(crate) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// `text` with a capital letter.
pub(crate) fn sentence(text: &str) -> String {
    let text = battle::without_home_folder(text);
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// An objection with its rule: `2.1 in too far (T-5.2)`.
pub(crate) fn objection(game: &Game, objection: &Objection) -> String {
    let rule = if objection.rule.is_empty() { String::new() } else { format!(" ({})", objection.rule) };
    sentence(&game.say(&objection.reason)) + &rule
}

pub(crate) fn policy(policy: CloseCalls) -> &'static str {
    match policy {
        CloseCalls::ShootersFavour => "Shooter's favour",
        CloseCalls::RollOff => "Roll off",
        CloseCalls::UseTheTape => "Use the tape",
    }
}

/// What a catalogue calls a unit or an item.
pub(crate) fn listed(listings: &[Listing], key: &Key) -> String {
    listings.iter().find(|listing| listing.key == *key).map_or_else(|| key.title(), |listing| listing.name.clone())
}

/// `text` without its capital letter, to follow other words.
pub(crate) fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
