//! Going on from what can be read of a damaged log, and saying what is lost.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rules::{Design, Event, Game, Phrase, PieceId, RULESETS, Referee, Settings};
use serde::Deserialize;

use super::contents::{Contents, Gap, Header, Unreadable};
use super::{Store, lock, parse, read_bytes, write_row};
use crate::record::{Line, Record};
use crate::{Battle, Error, Transaction, TransactionId, files};

/// So many lost lines are described one by one, and the rest are counted.
const MOST_DESCRIBED: usize = 10;

impl Battle {
    /// What [`salvage`](Self::salvage) would lose of a damaged log, a sentence for each thing.
    pub fn losses(folder: &Path) -> Result<Vec<String>, Error> {
        let (path, bytes) = read_bytes(folder)?;
        let contents = parse(&path, &bytes)?;
        let done = transactions(&contents);
        let mut losses = lost_lines(&contents, &done);
        losses.extend(stand_in_settings(&contents).map(|Settings { rules, .. }| {
            format!("The first settings are lost, and the {rules} rules are assumed; check them and the table's size")
        }));
        losses.extend(lost_pieces(&done));
        Ok(losses)
    }
}

impl Store {
    /// Rewrites a damaged log with the lines that can be read, and returns where the original now is.
    pub(crate) fn salvage(folder: &Path) -> Result<PathBuf, Error> {
        // Read first, so that nothing is written into a folder that holds no battle, or a newer one.
        let (path, bytes) = read_bytes(folder)?;
        let contents = parse(&path, &bytes)?;
        let _lock = lock(folder)?;
        let mut log = Vec::new();
        write_row(
            &mut log,
            &Header::new(&contents.lines, Some(contents.gaps.iter().map(|gap| gap.ids.clone()).collect())),
        );
        if let Some(settings) = stand_in_settings(&contents) {
            write_row(&mut log, &Line::new(Duration::ZERO, Record::Done(Transaction::opening(settings))));
        }
        for row in &contents.rows {
            log.extend(row.trim_ascii_end());
            log.push(b'\n');
        }
        // Nothing is changed unless the result opens.
        Battle::from_log(&log)?;
        let mut names = (1..).map(|number| folder.join(format!("battle.damaged-{number}.jsonl")));
        let kept = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        files::create(&kept, &bytes)?;
        files::update(&path, &bytes, &log)?;
        Ok(kept)
    }
}

fn transactions<'a>(contents: &'a Contents<'_>) -> Vec<&'a Transaction> {
    let done = |line: &'a Line| if let Record::Done(transaction) = &line.record { Some(transaction) } else { None };
    contents.lines.iter().filter_map(done).collect()
}

fn events<'a>(done: &[&'a Transaction]) -> impl Iterator<Item = &'a Event> {
    done.iter().flat_map(|transaction| &transaction.events)
}

/// A sentence for each line that is unreadable or gone.
fn lost_lines(contents: &Contents<'_>, done: &[&Transaction]) -> Vec<String> {
    let mut game = Game::default();
    done.iter().for_each(|transaction| game.extend(&transaction.events));
    let is_record =
        |line: &&Unreadable<'_>| contents.has_header || line.number > 1 || after(line.row, "record").is_some();
    let unreadable: Vec<&Unreadable<'_>> = contents.unreadable.iter().filter(is_record).collect();
    let is_unexplained = |gap: &&Gap| {
        !gap.is_known && unreadable.iter().filter(|line| gap.between.contains(&line.number)).count() < gap.ids.len()
    };
    let gaps: Vec<&Gap> = contents.gaps.iter().filter(is_unexplained).collect();
    let described = unreadable.iter().map(|line| describe_line(line, &game));
    let described = described.chain(gaps.iter().map(|gap| describe_gap(gap, done, &game)));
    let mut losses: Vec<String> = described.take(MOST_DESCRIBED).collect();
    match unreadable.len() + gaps.len() - losses.len() {
        0 if losses.is_empty() => losses.push("No record is lost".to_owned()),
        0 => {}
        more => losses.push(format!("Lines are lost in {more} more places")),
    }
    losses
}

fn describe_line(line: &Unreadable<'_>, game: &Game) -> String {
    let caption = after(line.row, "caption").and_then(first_string);
    let kind = after(line.row, "record").and_then(|rest| first_string(rest.strip_prefix(b"{").unwrap_or(rest)));
    match (caption, kind) {
        (Some(caption), _) => format!("Line {} is lost: {:?}", line.number, game.say(&Phrase::from(caption))),
        (None, Some(kind)) => format!("Line {} is lost: a record of the kind {kind:?}", line.number),
        (None, None) => format!("Line {} is lost, and what it held cannot be told", line.number),
    }
}

fn describe_gap(gap: &Gap, done: &[&Transaction], game: &Game) -> String {
    let what = match gap.ids.len() {
        1 => "One order or edit is".to_owned(),
        count => format!("{count} orders or edits are"),
    };
    let next = done.iter().find(|transaction| transaction.id.0 >= gap.ids.end && transaction.is_told());
    let caption = next.map(|next| format!(", and before {:?}", game.say(&next.caption))).unwrap_or_default();
    format!("{what} missing before line {}{caption}", gap.between.end)
}

/// What follows `"key":` in a line that is no longer JSON.
fn after<'a>(row: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let key = format!("\"{key}\":");
    row.windows(key.len()).position(|bytes| bytes == key.as_bytes()).map(|start| &row[start + key.len()..])
}

fn first_string(bytes: &[u8]) -> Option<String> {
    String::deserialize(&mut serde_json::Deserializer::from_slice(bytes)).ok()
}

/// Tells of pieces that later lines use, although the line that brought them in is lost.
fn lost_pieces(done: &[&Transaction]) -> Option<String> {
    let (mut added, mut used) = (BTreeSet::<PieceId>::new(), BTreeSet::new());
    for event in events(done) {
        match event {
            Event::Added { piece } => _ = added.insert(piece.id),
            Event::Attack { attacker, target, .. } => used.extend([*attacker].into_iter().chain(*target)),
            Event::Placed { piece, .. } | Event::Moved { piece, .. } | Event::Became { piece, .. } => {
                used.insert(*piece);
            }
            _ => {}
        }
    }
    match used.difference(&added).count() {
        0 => None,
        1 => Some("A piece is lost, and the story calls it \"someone\"; add it again".to_owned()),
        count => {
            Some(format!("At least {count} pieces are lost, and the story calls each \"someone\"; add them again"))
        }
    }
}

/// Settings for a log that has lost its opening: the earliest that are left, or else those of the ruleset that a damaged
/// line names, or else of the one that knows most of the pieces.
fn stand_in_settings(contents: &Contents<'_>) -> Option<Settings> {
    let done = transactions(contents);
    if done.iter().any(|transaction| transaction.id == TransactionId(0)) {
        return None;
    }
    let mut designs: Vec<&Design> = Vec::new();
    for event in events(&done) {
        match event {
            Event::Agreed { settings } => return Some(settings.clone()),
            Event::Added { piece } => designs.push(&piece.design),
            _ => {}
        }
    }
    let named = contents.unreadable.iter().find_map(|line| first_string(after(line.row, "rules")?));
    let unknown_pieces = |settings: &Settings| {
        let referee = Referee::new(settings);
        designs.iter().filter(|design| !referee.as_ref().is_ok_and(|referee| referee.price(design).is_ok())).count()
    };
    let candidates = RULESETS.iter().map(|ruleset| Settings::new(ruleset.key));
    let doubt = |settings: &Settings| (named.as_deref() != Some(settings.rules.as_str()), unknown_pieces(settings));
    candidates.min_by_key(doubt)
}
