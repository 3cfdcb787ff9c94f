//! Orders files: a whole battle as text, read a line at a time against the game as it then stands.
//!
//! A line is read whole or refused. Each verb lists its parts and options, a `Draft` admits only those, `Given` admits
//! each once, and `Words::finish` refuses whatever is left.

mod clauses;
mod draft;
mod duplicates;
mod names;
mod objective;
mod options;
mod orders;
mod per_actor;
mod quantities;
mod replies;
mod setup;
mod side;
mod terrain;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use tabletop::TagId;
use text::{Document, Key, Problem};

use self::words::Words;
use crate::model::{Action, Army, Event, Game, Mount, Phrase, PieceId, SideId};
use crate::referee::Referee;
use crate::rulesets;

pub use replies::Replies;

/// What a line asks for. Whatever needs a file, a tag or time is left to the caller.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Step {
    /// Settle an action, with the dice and answers that were typed for it.
    Act { action: Action, replies: Replies },
    /// Change the game outright. After an [`Event::Agreed`] it needs a new [`Referee`].
    Edit { caption: Phrase, events: Vec<Event> },
    /// Bring in a ready-made army.
    Muster { side: SideId, army: Army },
    /// Bring in the army in this file.
    ArmyFile { side: SideId, path: String },
    /// Adopt the house rules in this file.
    HouseRules { path: String },
    /// Measure by the table file here.
    TableFile { path: String },
    /// Measure by the lens file here.
    LensFile { path: String },
    /// Tie a piece to a tag, which sits at `mount`, or else where is usual for the piece.
    Bind { piece: PieceId, tag: TagId, mount: Option<Mount> },
    /// Take the photograph here for the table's next picture.
    Photo { path: String },
    /// Watch the source for so long, or with none to its end.
    Wait(Option<Duration>),
    /// Roll from this seed.
    Seed(u64),
    /// Star this moment.
    Star,
    /// Take back the last step.
    Undo,
    /// Bring back what was undone.
    Redo,
}

/// An orders file, and how far it has been read.
///
/// ```
/// use brikscope_rules::{Game, Referee, Script, Settings, Step};
/// use brikscope_rules::text::Document;
///
/// let settings = Settings::new("freeplay");
/// let (referee, game) = (Referee::new(&settings)?, Game::new(settings));
/// let mut script = Script::new(Document::new("battle.orders", "# Who goes first?\nroll 2D6 + 2 dice 3 4"));
/// assert!(matches!(script.next_step(&referee, &game)?, Some(Step::Act { .. })));
/// assert_eq!(script.next_step(&referee, &game)?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Script {
    document: Document,
    /// The byte offset of the next line.
    offset: usize,
    /// The number of the line before that.
    line_number: usize,
    skipped: BTreeSet<usize>,
    queued: VecDeque<Step>,
}

impl Script {
    /// A script with nothing read yet.
    pub fn new(document: Document) -> Self {
        Self { document, offset: 0, line_number: 0, skipped: BTreeSet::new(), queued: VecDeque::new() }
    }

    /// The ruleset that its `rules` line names, for starting a new battle under.
    pub fn ruleset(&self) -> Option<&'static str> {
        let named = |line| {
            let mut words = Words::new(line).ok()?;
            let key = Key::new(&words.eat(&["rules"]).then(|| words.phrase(&[]))??);
            Some(rulesets::find(&key).ok()?.key)
        };
        self.document.text().lines().find_map(named)
    }

    /// Whether it has a `table` line. One that gives the size that the battle already has is no step.
    pub fn states_table(&self) -> bool {
        let is_table =
            |line| Words::new(line).is_ok_and(|words| setup::directive(&words) == Some(setup::Directive::Table));
        self.document.text().lines().any(is_table)
    }

    /// The next step, or none at the end. Carry each out before asking for the next, since names are looked up in `game`.
    pub fn next_step(&mut self, referee: &Referee, game: &Game) -> Result<Option<Step>, Problem> {
        while self.queued.is_empty() {
            let Some(line) = self.document.text().get(self.offset..).and_then(|rest| rest.lines().next()) else {
                break;
            };
            self.offset += line.len() + 1;
            self.line_number += 1;
            if self.skipped.contains(&self.line_number) {
                continue;
            }
            self.queued = steps(referee, game, line).map_err(|why| self.problem(why))?.into();
        }
        Ok(self.queued.pop_front())
    }

    /// Each line that holds an order: its number from 1, and its text with no comment and with single spaces.
    pub fn lines(&self) -> Vec<(usize, String)> {
        let texts = self.document.text().lines().map(|line| {
            let order = Words::new(line).map_or(line, |words| words.typed());
            order.split_whitespace().collect::<Vec<_>>().join(" ")
        });
        (1..).zip(texts).filter(|(_, text)| !text.is_empty()).collect()
    }

    /// Passes over the lines with these numbers.
    pub fn skip(&mut self, line_numbers: BTreeSet<usize>) {
        self.skipped = line_numbers;
    }

    /// The number of the line that the last step came from.
    pub fn line_number(&self) -> usize {
        self.line_number
    }

    /// Whether the last step was the last of its line. `side Red army red.toml`, for one, is two steps.
    pub fn is_line_done(&self) -> bool {
        self.queued.is_empty()
    }

    /// A problem with the line that the last step came from.
    pub fn problem(&self, message: impl ToString) -> Problem {
        self.problem_at(self.line_number, message)
    }

    /// A problem with the line of this number.
    pub fn problem_at(&self, line_number: usize, message: impl ToString) -> Problem {
        self.document.problem(Some(line_number), message.to_string())
    }
}

fn steps(referee: &Referee, game: &Game, line: &str) -> Result<Vec<Step>, String> {
    let mut words = Words::new(line)?;
    if words.is_done() {
        return Ok(Vec::new());
    }
    let reader = orders::Reader { referee, game };
    let steps = match setup::directive(&words) {
        Some(directive) if !reader.starts_with_actor(&words) => setup::read(directive, &mut words, referee, game)?,
        _ => vec![reader.line(&mut words)?],
    };
    words.finish()?;
    Ok(steps)
}
