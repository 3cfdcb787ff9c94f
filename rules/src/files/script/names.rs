//! Looking up what a line names.

use text::{Key, unknown};

use super::words::{Words, name_key};
use crate::model::{Dice, Game, Kind, Piece, PieceId, TerrainId, VerbInfo};

/// Pieces that are named together: `Ann, Bob and Alpha`.
#[derive(Default)]
pub(super) struct List {
    pub(super) pieces: Vec<PieceId>,
    /// Those that go by their own name, and not by their squad's.
    pub(super) named: Vec<PieceId>,
    /// Why it cannot be taken as it stands.
    doubt: Option<String>,
}

impl List {
    /// Refuses a list that names someone twice, or that could end in two places.
    pub(super) fn checked(self) -> Result<Self, String> {
        match self.doubt {
            Some(doubt) => Err(doubt),
            None => Ok(self),
        }
    }
}

/// Which of these named things `key` means, and any doubt about it. Namesakes go by number: `Wall 1`, `Wall 2`.
fn namesake<'a, T>(things: impl Iterator<Item = (&'a str, T)> + Clone, key: &Key) -> Option<(T, Option<String>)> {
    let called = |key: Key| things.clone().filter(move |(name, _)| name_key(name) == key);
    let mut namesakes = called(key.clone());
    if let Some((name, first)) = namesakes.next() {
        let doubt = |_| format!("\"{name}\" could be {name} 1 or {name} 2, counting as they were added; say which");
        return Some((first, namesakes.next().map(doubt)));
    }
    let (name, number) = key.rsplit_once('-')?;
    let index = number.parse::<usize>().ok()?.checked_sub(1)?;
    called(Key::new(name)).nth(1)?;
    called(Key::new(name)).nth(index).map(|(_, thing)| (thing, None))
}

/// The piece of this name, or else the living members of the squad.
/// Where two sides have such a squad, the side's name goes first: `Red Alpha`.
fn group(game: &Game, key: &Key) -> Option<List> {
    let pieces: Vec<&Piece> = game.pieces().collect();
    if let Some((piece, doubt)) = namesake(pieces.iter().map(|piece| (piece.name.as_str(), piece)), key) {
        // Dropped weapons share their names, and an order about one that is out of reach is refused anyway.
        let doubt = if piece.kind == Kind::Object { None } else { doubt };
        return Some(List { pieces: vec![piece.id], named: vec![piece.id], doubt });
    }
    let is_member = |piece: &&Piece| {
        let side = piece.side.and_then(|side| game.side(side)).map_or("", |side| &side.name);
        let is_named = |squad: &String| name_key(squad) == *key || name_key(&format!("{side} {squad}")) == *key;
        piece.is_alive() && piece.squad.as_ref().is_some_and(is_named)
    };
    let members: Vec<&Piece> = game.pieces().filter(is_member).collect();
    let side = members.first()?.side;
    let list = List { pieces: members.iter().map(|member| member.id).collect(), ..List::default() };
    members.iter().all(|member| member.side == side).then_some(list)
}

/// Takes a list of pieces and squads.
pub(super) fn list(words: &mut Words<'_>, game: &Game) -> Option<List> {
    let one = |words: &mut Words<'_>| {
        let start = words.position();
        let mut list = words.name(|key| group(game, key))?;
        let typed = words.since(start);
        if let Some((shorter, count)) = typed.rsplit_once(' ')
            && words.peek().starts_with(['d', 'D'])
            && let Ok(dice) = format!("{count}{}", words.peek()).parse::<Dice>()
            && group(game, &name_key(shorter)).is_some()
        {
            list.doubt = Some(format!("this could be {typed}, or {shorter} and {dice}; put the name in quotes"));
        }
        Some((list, typed.to_owned()))
    };
    let (mut list, _) = one(words)?;
    while let Some((mut more, typed)) =
        words.attempt(|words| (words.mark(',') | words.eat(&["and"])).then(|| one(words))?)
    {
        more.pieces.retain(|piece| !list.pieces.contains(piece));
        if more.pieces.is_empty() {
            list.doubt = Some(format!("\"{typed}\" is in the list already; remove it"));
        }
        list.pieces.extend(more.pieces);
        list.named.extend(more.named);
        list.doubt = list.doubt.or(more.doubt);
    }
    Some(list)
}

/// Takes such a list, or `nobody`.
pub(super) fn pieces_or_nobody(words: &mut Words<'_>, game: &Game) -> Result<Vec<PieceId>, String> {
    match list(words, game) {
        Some(list) => Ok(list.checked()?.pieces),
        None if words.eat(&["nobody", "none"]) => Ok(Vec::new()),
        None => Err(no_such(words, game, "piece", &[])),
    }
}

/// Takes the name of a terrain feature, which is an error if several have it.
pub(super) fn terrain(words: &mut Words<'_>, game: &Game) -> Option<Result<TerrainId, String>> {
    let features = game.terrain().iter().map(|(&id, terrain)| (terrain.name.as_str(), id));
    words.name(|key| namesake(features.clone(), key)).map(|(id, doubt)| doubt.map_or(Ok(id), Err))
}

/// Takes a side's name, or `nobody`.
pub(super) fn side(words: &mut Words<'_>, game: &Game) -> Option<Key> {
    let names = || game.sides().map(|(_, side)| side.name.as_str()).chain(["nobody", "none", "neutral"]);
    words.name(|key| names().find(|name| name_key(name) == *key).map(Key::new))
}

/// Takes a verb or another word for it, perhaps with an `s` on its first word: `ends turn`.
pub(super) fn verb<'a>(words: &mut Words<'_>, verbs: &'a [VerbInfo]) -> Option<&'a VerbInfo> {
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
    let Some(mut typed) = ahead.word().map(str::to_owned) else {
        return match words.peek() {
            "" => format!("a {what} is missing at the end; add one"),
            mark => format!("a {what} is missing before \"{mark}\"; add one, or remove that"),
        };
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
