//! What an undo, a redo or an amendment has changed, for the players to read.

use rules::{Condition, Event, Game, Piece, Referee};

use crate::reconcile::is_elsewhere;
use crate::{Origin, Transaction};

/// What happened to one line of the story.
#[derive(Clone, Debug, PartialEq)]
pub struct Rewrite {
    /// The line as it stood, if it did.
    pub before: Option<Transaction>,
    /// The line as it now stands, if it does.
    pub after: Option<Transaction>,
    /// How many dice were rolled for it that it had no need of before.
    pub newly_rolled: usize,
}

/// Everything that one undo, redo or amendment changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// The lines that it changed, in order. The first is the one that the players chose.
    pub rewrites: Vec<Rewrite>,
    /// A sentence for each later line that now reads otherwise.
    pub later_lines: Vec<String>,
    /// A sentence for each piece that is now otherwise.
    pub pieces: Vec<String>,
}

impl Changes {
    pub(crate) fn new(rewrites: Vec<Rewrite>, referee: &Referee, old: &Game, new: &Game) -> Self {
        let later_lines = rewrites.iter().skip(1).filter_map(|rewrite| line_change(rewrite, old, new)).collect();
        let (acted, still_acted) = (referee.status(old).acted, referee.status(new).acted);
        let change = |was: &Piece| {
            let mut parts = piece_changes(was, referee, old, new);
            if acted.contains(&was.id)
                && !still_acted.contains(&was.id)
                && new.piece(was.id).is_some_and(Piece::is_alive)
            {
                parts.push("can act again".to_owned());
            }
            (!parts.is_empty()).then(|| format!("{}: {}.", was.name, parts.join("; ")))
        };
        let pieces = old.pieces().filter_map(change).collect();
        Self { rewrites, later_lines, pieces }
    }
}

fn line_change(rewrite: &Rewrite, old: &Game, new: &Game) -> Option<String> {
    let is_told = |line: &&Transaction| line.is_told() && line.origin != Origin::Amendment;
    let before = rewrite.before.as_ref().filter(is_told);
    let Some(after) = rewrite.after.as_ref().filter(is_told) else {
        return Some(format!("Falls away: {}", before?.story(old)));
    };
    let mut remarks = Vec::new();
    for event in &after.events {
        if let Event::Waived { objection } = event
            && before.is_none_or(|before| !before.events.contains(event))
        {
            remarks.push(format!(" It now breaks a rule: {}.", new.say(&objection.reason)));
        }
    }
    match rewrite.newly_rolled {
        0 => {}
        1 => remarks.push(" It needed one more die, which was rolled for you.".to_owned()),
        dice => remarks.push(format!(" It needed {dice} more dice, which were rolled for you.")),
    }
    let story = after.story(new);
    if remarks.is_empty() && before.is_some_and(|before| before.story(old) == story) {
        return None;
    }
    Some(format!("Now: {story}{}", remarks.concat()))
}

fn piece_changes(was: &Piece, referee: &Referee, old: &Game, new: &Game) -> Vec<String> {
    let Some(is) = new.piece(was.id) else { return vec!["no longer in the battle".to_owned()] };
    if was == is {
        return Vec::new();
    }
    let mut parts: Vec<String> = Vec::new();
    if was.condition != is.condition {
        let word = match is.condition {
            Condition::Standing => "stand it back up",
            Condition::Down => "knocked down",
            Condition::Dead => "dead",
        };
        parts.push(word.to_owned());
    }
    if is.is_alive() && was.placement.zip(is.placement).is_some_and(|(was, is)| is_elsewhere(was, is)) {
        parts.push("put it on its ring".to_owned());
    }
    if was.is_alive() && is.is_alive() {
        let (before, after) = (referee.piece_info(old, was.id), referee.piece_info(new, is.id));
        for (label, value) in after.stats.iter().filter(|stat| !before.stats.contains(stat)) {
            match before.stats.iter().find(|(other, _)| other == label) {
                Some((_, old_value)) => parts.push(format!("{label} {old_value} → {value}")),
                None => parts.push(format!("has its {label}")),
            }
        }
        if parts.is_empty() {
            let lost = before.badges.iter().filter(|badge| !after.badges.contains(badge));
            parts.extend(lost.map(|badge| format!("no longer {}", badge.text)));
            parts.extend(after.badges.iter().filter(|badge| !before.badges.contains(badge)).map(|it| it.text.clone()));
        }
    }
    parts
}
