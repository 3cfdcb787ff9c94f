//! Looking up what a line names.

use text::Key;

use super::words::{Words, name_key};
use crate::tree::unknown;
use crate::{Game, Piece, PieceId, TerrainId, Verb};

/// The piece of this name, or else the living members of the squad.
/// Where two sides have such a squad, the side's name goes first: `Red Alpha`.
fn group(game: &Game, key: &Key) -> Option<Vec<PieceId>> {
    if let Some(piece) = game.pieces().find(|piece| name_key(&piece.name) == *key) {
        return Some(vec![piece.id]);
    }
    let is_member = |piece: &&Piece| {
        let side = piece.side.and_then(|side| game.side(side)).map_or("", |side| &side.name);
        let is_named = |squad: &String| name_key(squad) == *key || name_key(&format!("{side} {squad}")) == *key;
        piece.is_alive() && piece.squad.as_ref().is_some_and(is_named)
    };
    let members: Vec<&Piece> = game.pieces().filter(is_member).collect();
    let side = members.first()?.side;
    members.iter().all(|member| member.side == side).then(|| members.iter().map(|member| member.id).collect())
}

/// Takes a list of pieces and squads: `Ann, Bob and Alpha`.
pub(super) fn pieces(words: &mut Words<'_>, game: &Game) -> Option<Vec<PieceId>> {
    let one = |words: &mut Words<'_>| words.longest(|key| group(game, key));
    let mut pieces = one(words)?;
    while let Some(more) = words.attempt(|words| (words.mark(',') | words.eat(&["and"])).then(|| one(words))?) {
        let more: Vec<PieceId> = more.into_iter().filter(|piece| !pieces.contains(piece)).collect();
        pieces.extend(more);
    }
    Some(pieces)
}

/// Takes such a list, or `nobody`.
pub(super) fn pieces_or_nobody(words: &mut Words<'_>, game: &Game) -> Result<Vec<PieceId>, String> {
    let nobody = |words: &mut Words<'_>| words.eat(&["nobody", "none"]).then(Vec::new);
    pieces(words, game).or_else(|| nobody(words)).ok_or_else(|| no_such(words, game, "piece", &[]))
}

pub(super) fn terrain(words: &mut Words<'_>, game: &Game) -> Option<TerrainId> {
    words.longest(|key| game.terrain().iter().find(|(_, terrain)| name_key(&terrain.name) == *key).map(|(&id, _)| id))
}

/// Takes a verb or another word for it, perhaps with an `s` on its first word: `ends turn`.
pub(super) fn verb<'a>(words: &mut Words<'_>, verbs: &'a [Verb]) -> Option<&'a Verb> {
    words.longest(|key| {
        let (first, rest) = key.split_at(key.find('-').unwrap_or(key.len()));
        let stems = [Some(first), first.strip_suffix('s'), first.strip_suffix("es")];
        stems.into_iter().flatten().find_map(|stem| {
            let typed = Key::new(&format!("{stem}{rest}"));
            verbs
                .iter()
                .find(|verb| verb.key == typed)
                .or_else(|| verbs.iter().find(|verb| verb.aliases.contains(&typed)))
        })
    })
}

/// The message for next words that name no piece, squad or terrain, nor one of the `others`.
pub(super) fn no_such(words: &Words<'_>, game: &Game, what: &str, others: &[&str]) -> String {
    let mut ahead = words.clone();
    let Some(mut typed) = ahead.word() else {
        return format!("a {what} is missing {}; add one", if words.is_done() { "at the end" } else { "here" });
    };
    typed.extend(ahead.number::<u32>().map(|number| format!(" {number}")));
    let squads = || game.pieces().filter_map(|piece| piece.squad.as_deref());
    if squads().any(|squad| name_key(squad) == name_key(&typed)) {
        return format!("\"{typed}\" is wiped out, or is a squad of two sides; put its side's name before it");
    }
    let terrain = game.terrain().values().map(|terrain| terrain.name.as_str());
    let names = game.pieces().map(|piece| piece.name.as_str()).chain(squads()).chain(terrain);
    unknown(what, &typed, names.chain(others.iter().copied()))
}
