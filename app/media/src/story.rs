//! A battle as it is retold: what stands, under today's names, with the pictures that there are of it.

mod backdrops;
mod file_integrity;
mod masker;
mod recordings;
mod strength;
mod tag_spots;

use std::ops::Range;
use std::time::Duration;

pub(crate) use backdrops::BackdropReader;
pub(crate) use battle::State;
use battle::overlay::{Overlay, RingStyle};
use battle::{Battle, Origin, StoryEdits, Transaction};
use calibration::{PictureSize, Table};
pub use recordings::footage_length;
pub(crate) use recordings::{Backdrop, Recordings};
use rules::{Casualty, Event, Game, Measure, PieceId, Referee, SideId, verbs};
pub(crate) use strength::{Strength, points};
use tabletop::{Inches, Point};

use crate::Error;
use crate::projection::Projection;

/// The state is kept after every so many steps, so that any moment is quick to reach.
const CHECKPOINT: usize = 64;
/// A shorter move is left out of the report and the highlights.
const SHORTEST_TOLD: Inches = Inches(2.0);

/// What sort of thing a line of the story tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    /// A turn, a side's go or a phase begins.
    Turn,
    /// A piece moves.
    Move,
    /// An attack, a blast or a roll that kills nobody.
    Attack,
    /// Somebody dies, or a vehicle or building is destroyed.
    Kill,
    /// Any other order, or a line that a player wrote.
    Other,
}

impl Happening {
    /// Set-up, corrections and sightings are no part of the story.
    fn of(transaction: &Transaction, casualties: &[Casualty]) -> Option<Self> {
        let has = |test: fn(&Event) -> bool| transaction.events.iter().any(test);
        if !casualties.is_empty() {
            Some(Self::Kill)
        } else if has(|event| matches!(event, Event::Attack { .. } | Event::Blast { .. })) {
            Some(Self::Attack)
        } else if has(|event| matches!(event, Event::Turn { .. })) && transaction.verb() != Some(verbs::MOVE) {
            Some(Self::Turn)
        } else if has(|event| matches!(event, Event::Rolled { .. } | Event::Outcome { .. })) {
            Some(Self::Attack)
        } else if has(|event| matches!(event, Event::Moved { .. })) {
            Some(Self::Move)
        } else {
            let is_order = transaction.origin == Origin::Order && has(|event| !matches!(event, Event::Placed { .. }));
            let is_arrival = transaction.origin == Origin::Edit && has(|event| matches!(event, Event::Added { .. }));
            (is_order || is_arrival || is_narrated(transaction)).then_some(Self::Other)
        }
    }

    /// Whether it is shown alone, with its own caption.
    pub(crate) fn is_action(self) -> bool {
        matches!(self, Self::Attack | Self::Kill | Self::Other)
    }
}

/// One standing transaction.
pub(crate) struct Step {
    pub(crate) transaction: Transaction,
    pub(crate) kind: Option<Happening>,
    /// Who died in it, though they may have been brought back since.
    pub(crate) casualties: Vec<Casualty>,
    /// Its sentences.
    pub(crate) text: String,
    /// The round and the side to act, once it has happened.
    pub(crate) round: u32,
    pub(crate) side: Option<SideId>,
    /// Whether it begins a round.
    pub(crate) opens: bool,
}

impl Step {
    pub(crate) fn time(&self) -> Duration {
        self.transaction.time
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.transaction.events
    }

    pub(crate) fn is_action(&self) -> bool {
        self.kind.is_some_and(Happening::is_action)
    }

    pub(crate) fn is_attack(&self) -> bool {
        self.events().iter().any(|event| matches!(event, Event::Attack { .. } | Event::Blast { .. }))
    }

    /// Whether it ends the battle.
    pub(crate) fn ends(&self) -> bool {
        self.events().iter().any(|event| matches!(event, Event::Ended { .. }))
    }

    /// Whether an objective is scored, picked up or dropped in it.
    pub(crate) fn is_about_objectives(&self) -> bool {
        self.events().iter().any(Event::is_about_objectives)
    }

    /// Whether it begins a round and scores the last, under which it is told.
    pub(crate) fn scores_last_round(&self) -> bool {
        self.opens && self.round > 1 && self.is_about_objectives()
    }

    /// Those who move, attack or are struck in it.
    pub(crate) fn cast(&self) -> impl Iterator<Item = PieceId> {
        battle::overlay::cast(self.events())
    }
}

pub(crate) struct Story {
    pub(crate) steps: Vec<Step>,
    /// The battle as it stands now.
    pub(crate) game: Game,
    pub(crate) referee: Referee,
    pub(crate) stars: Vec<Duration>,
    pub(crate) recordings: Recordings,
    pub(crate) edits: StoryEdits,
    pub(crate) seed: u64,
    pub(crate) table: Option<Table>,
    checkpoints: Vec<State>,
}

impl Story {
    pub(crate) fn new(battle: &Battle, recordings: Recordings) -> Result<Self, Error> {
        let game = battle.game().clone();
        let (mut state, mut steps, mut checkpoints) = (State::default(), Vec::new(), vec![State::default()]);
        for transaction in battle.history() {
            let (transaction, before) = (renamed(transaction, &game), state.game.turn().round);
            state.apply(&transaction);
            let casualties = state.game.casualties(&transaction.events);
            let (kind, turn) = (Happening::of(&transaction, &casualties), state.game.turn());
            let text = if kind.is_some() { one_line(&transaction.story(&game)) } else { String::new() };
            steps.push(Step {
                transaction,
                kind,
                casualties,
                text,
                round: turn.round,
                side: turn.side,
                opens: turn.round != before,
            });
            if steps.len().is_multiple_of(CHECKPOINT) {
                checkpoints.push(state.clone());
            }
        }
        leave_out_set_up(&mut steps);
        let referee = Referee::new(game.settings()).map_err(|refusal| Error::Request(refusal.to_string()))?;
        let table = battle.rig().map(|rig| rig.table.clone());
        let (stars, edits, seed) = (battle.stars().to_vec(), battle.story_edits().clone(), battle.seed());
        Ok(Self { steps, game, referee, stars, recordings, edits, seed, table, checkpoints })
    }

    /// The battle after its first `count` steps.
    pub(crate) fn state(&self, count: usize) -> State {
        let mut state = self.checkpoints[count / CHECKPOINT].clone();
        self.steps[count / CHECKPOINT * CHECKPOINT..count].iter().for_each(|step| state.apply(&step.transaction));
        state
    }

    /// How many steps happened before `time`.
    pub(crate) fn count_before(&self, time: Duration) -> usize {
        self.steps.partition_point(|step| step.time() < time)
    }

    /// Each turn's number and steps. Turn 0 is all that comes before anything happens.
    pub(crate) fn turns(&self) -> Vec<(u32, Range<usize>)> {
        let (mut turns, mut has_begun) = (vec![(0, 0..0)], false);
        for (index, step) in self.steps.iter().enumerate() {
            has_begun |= step.opens || step.kind.is_some_and(|kind| kind != Happening::Other);
            let number = if has_begun { step.round.max(1) } else { 0 };
            match turns.last_mut() {
                Some((last, steps)) if *last >= number => steps.end = index + 1,
                _ => turns.push((number, index..index + 1)),
            }
        }
        turns
    }

    /// The steps of one turn.
    pub(crate) fn turn(&self, number: u32) -> Result<Range<usize>, Error> {
        let turns = self.turns();
        let last = turns.last().map_or(0, |(last, _)| *last);
        let refusal = || {
            Error::Request(format!("the battle has no turn {number}; choose from 0, which is deployment, to {last}"))
        };
        turns.into_iter().find(|(turn, _)| *turn == number).map(|(_, steps)| steps).ok_or_else(refusal)
    }

    pub(crate) fn title(&self) -> String {
        let title = one_line(&self.game.settings().title);
        let sides: Vec<String> = self.game.teams().iter().map(|team| one_line(&team.name)).collect();
        match (title.is_empty(), sides.len()) {
            (false, _) => title,
            (true, 2..) => sides.join(" against "),
            (true, _) => "A BrikWars battle".to_owned(),
        }
    }

    /// Who won, or how far the battle has got.
    pub(crate) fn result(&self) -> String {
        match (self.game.winners(), self.game.turn().round) {
            (Some([]), _) => "A draw".to_owned(),
            (Some(winners), _) => format!("Victory for {}", one_line(&self.game.names_of(winners))),
            (None, 0) => "The battle has not begun".to_owned(),
            (None, round) => format!("Undecided in turn {round}"),
        }
    }

    /// How the table appears in the `picture` for `backdrop`, or with none on the map.
    pub(crate) fn projection(&self, backdrop: Backdrop, picture: Option<PictureSize>) -> Projection {
        Projection::new(self.game.settings().table, picture, self.recordings.camera(backdrop))
    }

    /// The table at rest in `game`, with no badges, and on a map if it is not `pictured`.
    pub(crate) fn table_overlay(&self, game: &Game, pictured: bool) -> Overlay {
        let mut overlay = Overlay::of(game, &self.referee, |_| RingStyle::default());
        overlay.without_labels();
        if !pictured {
            overlay.map(game.settings().table, Measure::of(game.settings())).terrain_names(game);
        }
        overlay
    }
}

/// Each piece that `events` move far enough to tell of, with where it starts and ends.
pub(crate) fn journeys<'a>(events: impl Iterator<Item = &'a Event>) -> Vec<(PieceId, Point, Point)> {
    let mut journeys: Vec<(PieceId, Point, Point)> = Vec::new();
    for event in events {
        if let Event::Moved { piece, path, to, .. } = event {
            match journeys.iter_mut().find(|(mover, ..)| mover == piece) {
                Some((.., end)) => *end = to.pose.at,
                None => journeys.push((*piece, path.first().copied().unwrap_or(to.pose.at), to.pose.at)),
            }
        }
    }
    journeys.retain(|(_, from, to)| from.distance(*to) >= SHORTEST_TOLD);
    journeys
}

/// Takes out of the story the orders that only lay the table out, such as `spawn`. Those are the ones before the first
/// turn or, in a battle without turns, before the first move or attack.
fn leave_out_set_up(steps: &mut [Step]) {
    let first_action = || steps.iter().position(|step| step.kind.is_some_and(|kind| kind != Happening::Other));
    let begins = steps.iter().position(|step| step.round > 0).or_else(first_action).unwrap_or(steps.len());
    for step in &mut steps[..begins] {
        if step.kind == Some(Happening::Other) && !is_narrated(&step.transaction) {
            step.kind = None;
            step.text.clear();
        }
    }
}

/// Whether a transaction has words of its own for the story.
fn is_narrated(transaction: &Transaction) -> bool {
    let has_words = |event: &Event| matches!(event, Event::Said { .. } | Event::Ended { .. });
    transaction.captioned || transaction.events.iter().any(has_words)
}

/// A transaction in which everyone already has the name that they have in `last`.
fn renamed(transaction: &Transaction, last: &Game) -> Transaction {
    let mut transaction = transaction.clone();
    for event in &mut transaction.events {
        match event {
            Event::Added { piece } => piece.name = last.name(piece.id).to_owned(),
            Event::Renamed { piece, name } => *name = last.name(*piece).to_owned(),
            Event::Side { id, side } => side.name = side_name(last, Some(*id)),
            _ => {}
        }
    }
    transaction
}

/// `text` without line breaks, control characters or the marks that would turn what follows it round.
pub(crate) fn one_line(text: &str) -> String {
    let is_unwanted = |one: char| one.is_control() || matches!(one, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_unwanted, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn side_name(game: &Game, side: Option<SideId>) -> String {
    let Some(id) = side else { return "Neutrals".to_owned() };
    let name = game.side(id).map(|side| one_line(&side.name)).filter(|name| !name.is_empty());
    name.unwrap_or_else(|| format!("Side {}", u16::from(id.0) + 1))
}
