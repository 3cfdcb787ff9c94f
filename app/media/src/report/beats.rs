//! The story in beats: steps that are told together, in one paragraph.

use std::collections::BTreeMap;

use battle::{Battle, BeatEdit, TransactionId};
use rules::{Event, PieceId, SideId};

use super::narrator::Narrator;
use crate::Error;
use crate::story::{Happening, Recordings, Step, Story, journeys};

/// So many attacks that kill nobody make one beat, with the kill that ends them.
const MOST_ATTACKS: usize = 4;

/// A side's moves, a few attacks that may end in a kill, or one other order.
#[derive(Clone, Debug, PartialEq)]
pub struct Beat {
    /// The turn that it is in; 0 for deployment.
    pub turn: u32,
    /// The side that acts first in it.
    pub side: Option<SideId>,
    /// Its sentences as the program tells them.
    pub narrated: String,
    /// What the host has made of it, if anything.
    pub edit: BeatEdit,
    /// Those who move, attack or are struck in it.
    pub cast: Vec<PieceId>,
    /// The indices of its steps, of which it has at least one.
    pub(super) steps: Vec<usize>,
}

impl Beat {
    /// Its sentences as the report has them.
    pub fn text(&self) -> &str {
        self.edit.text.as_deref().unwrap_or(&self.narrated)
    }

    pub(super) fn last_step(&self) -> usize {
        self.steps[self.steps.len() - 1]
    }
}

/// The beats of a battle's story, hidden ones too.
pub fn beats(battle: &Battle) -> Result<Vec<Beat>, Error> {
    Ok(of(&Story::new(battle, Recordings::default())?))
}

/// Each line of the log that the story tells, in the story's words.
pub fn narrated_lines(battle: &Battle) -> Result<BTreeMap<TransactionId, String>, Error> {
    let story = Story::new(battle, Recordings::default())?;
    let mut narrator = Narrator::new(&story);
    let told = story.steps.iter().enumerate().filter(|(_, step)| is_told(step));
    let lines = told.map(|(index, step)| (step.transaction.id, narrator.tell(&[index])));
    Ok(lines.filter(|(_, words)| !words.is_empty()).collect())
}

pub(super) fn of(story: &Story) -> Vec<Beat> {
    let (mut narrator, mut beats) = (Narrator::new(story), Vec::new());
    for (turn, steps) in story.turns() {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for index in steps.filter(|&index| is_told(&story.steps[index])) {
            match groups.last_mut() {
                Some(group) if goes_on(story, group, &story.steps[index]) => group.push(index),
                _ => groups.push(vec![index]),
            }
        }
        for steps in groups {
            let [first, last] = [steps[0], steps[steps.len() - 1]].map(|step| story.steps[step].transaction.id);
            let mut cast: Vec<PieceId> = Vec::new();
            for piece in steps.iter().flat_map(|&step| story.steps[step].cast()) {
                cast.extend((!cast.contains(&piece)).then_some(piece));
            }
            let (narrated, edit) = (narrator.tell(&steps), story.edits.beat(first).cloned());
            if !narrated.is_empty() || edit.is_some() {
                let moves = steps.iter().map(|&step| &story.steps[step]).filter(|it| it.kind == Some(Happening::Move));
                let mover = journeys(moves.flat_map(Step::events)).first().and_then(|it| story.game.piece(it.0)?.side);
                let side = mover.or_else(|| actors_side(story, &story.steps[steps[0]]));
                beats.push(Beat {
                    turn: turn - u32::from(story.steps[steps[0]].scores_last_round()),
                    side,
                    narrated,
                    edit: edit.unwrap_or(BeatEdit::none(first, last)),
                    cast,
                    steps,
                });
            }
        }
    }
    beats
}

fn is_told(step: &Step) -> bool {
    let is_bookkeeping = |event: &Event| {
        matches!(event, Event::Renamed { .. } | Event::Redesigned { .. } | Event::Resized { .. } | Event::Based { .. })
    };
    let is_news = !step.events().iter().all(is_bookkeeping);
    let is_waived = step.events().iter().any(|event| matches!(event, Event::Waived { .. }));
    step.kind.is_some_and(|kind| is_waived || (kind != Happening::Turn && is_news))
        || step.transaction.captioned
        || step.ends()
        || step.is_about_objectives()
}

fn actors_side(story: &Story, step: &Step) -> Option<SideId> {
    step.cast().next().and_then(|piece| story.game.piece(piece)?.side).or(step.side)
}

/// Whether `next` is told with a `group` of steps. A beat that the host has changed keeps its steps, and gets no more.
fn goes_on(story: &Story, group: &[usize], next: &Step) -> bool {
    let last = &story.steps[group[group.len() - 1]];
    let [edit, next_edit] = [last, next].map(|step| story.edits.beat(step.transaction.id).map(|edit| edit.first));
    match (last.kind, next.kind) {
        _ if edit.is_some() || next_edit.is_some() => edit == next_edit,
        _ if last.transaction.captioned || next.transaction.captioned => false,
        (Some(Happening::Move), Some(Happening::Move)) => last.side == next.side,
        (Some(Happening::Attack), Some(Happening::Attack | Happening::Kill)) => {
            group.len() < MOST_ATTACKS && actors_side(story, last) == actors_side(story, next)
        }
        _ => false,
    }
}
