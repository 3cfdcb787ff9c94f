//! A beat in the report's own words. The battle's seed chooses among the wordings, so it reads the same each time.

mod attacks;
mod moves;
mod wordings;

use std::collections::BTreeMap;

use rules::{Dice, Event, Game, Objection, PieceId, SeededDice};

use self::wordings::Wordings;
use crate::story::{Happening, State, Step, Story, one_line};

/// A stream of the seed that no roll uses.
const STREAM: u64 = 1 << 62;
const MOST_NAMED: usize = 3;

/// Tells beats, which must come in order.
pub(super) struct Narrator<'a> {
    story: &'a Story,
    /// The battle after its first `count` steps.
    state: State,
    count: usize,
    dice: SeededDice,
    /// For each list of wordings, those that have not had their turn, and the last that was used.
    decks: BTreeMap<Wordings, (Vec<&'static str>, &'static str)>,
}

/// Whom a sentence is about.
#[derive(Clone, Debug, Default, PartialEq)]
struct Subject {
    words: String,
    is_plural: bool,
}

impl Subject {
    /// Several pieces of one squad go by its name.
    fn of(game: &Game, pieces: &[PieceId]) -> Self {
        let squad = |id: PieceId| game.piece(id).and_then(|piece| Some((piece.side, piece.squad.as_deref()?)));
        let mut subjects: Vec<Self> = Vec::new();
        for &piece in pieces {
            let has_mate = |own| pieces.iter().any(|&other| other != piece && squad(other) == Some(own));
            let subject =
                match squad(piece).filter(|&own| has_mate(own)).and_then(|_| game.squad_name(game.piece(piece)?)) {
                    Some(words) => Self { is_plural: text::agreeing(&words, "", "s") == "s", words },
                    None => Self::named(game.name(piece)),
                };
            subjects.extend((!subjects.contains(&subject)).then_some(subject));
        }
        Self::all(subjects)
    }

    /// Each of `pieces` by its own name.
    fn each(game: &Game, pieces: &[PieceId]) -> Self {
        Self::all(pieces.iter().map(|&piece| Self::named(game.name(piece))).collect())
    }

    fn named(name: &str) -> Self {
        Self { words: name.to_owned(), is_plural: false }
    }

    fn all(mut subjects: Vec<Self>) -> Self {
        if subjects.len() > MOST_NAMED + 1 {
            let others = subjects.split_off(MOST_NAMED).len();
            subjects.push(Self::named(&format!("{} others", wordings::number(others))));
        }
        let is_plural = subjects.len() > 1 || subjects.iter().any(|subject| subject.is_plural);
        Self { words: text::listed(subjects.iter().map(|subject| &subject.words)), is_plural }
    }
}

impl<'a> Narrator<'a> {
    pub(super) fn new(story: &'a Story) -> Self {
        let dice = SeededDice::new(story.seed, STREAM);
        Self { story, state: State::default(), count: 0, dice, decks: BTreeMap::new() }
    }

    /// The sentences for these steps; none if nothing in them is worth telling.
    pub(super) fn tell(&mut self, indices: &[usize]) -> String {
        let story = self.story;
        let steps: Vec<_> = indices.iter().map(|&index| &story.steps[index]).collect();
        let count = indices.last().map_or(self.count, |last| last + 1);
        story.steps[self.count..count].iter().for_each(|step| self.state.apply(&step.transaction));
        self.count = count;
        let is_move = |step: &&Step| {
            step.kind == Some(Happening::Move) && !step.transaction.captioned && !step.is_about_objectives()
        };
        let runs = steps.chunk_by(|a, b| is_move(a) == is_move(b));
        let mut sentences = Vec::new();
        for run in runs {
            sentences.extend(if is_move(&run[0]) { self.moves(run) } else { self.actions(run) });
            // A line in the players' own words has its waivers already.
            sentences.extend(
                run.iter().filter(|step| !step.transaction.captioned).filter_map(|step| waivers(&story.game, step)),
            );
        }
        one_line(&sentences.join(" "))
    }

    /// One of `wordings` about `who`, with these `words` in its other gaps.
    fn say(&mut self, wordings: Wordings, who: &Subject, words: &[(&str, &str)]) -> String {
        let (unused, last) = self.decks.entry(wordings).or_default();
        if unused.is_empty() {
            unused.extend(wordings.iter().filter(|&wording| wording != last || wordings.len() == 1));
        }
        let face = self.dice.roll(&Dice::new(1, unused.len() as _)).first().map_or(0, |&face| usize::from(face) - 1);
        *last = unused.swap_remove(face);
        fill(last, who, words)
    }
}

/// What the players let pass in a step, and for whom.
fn waivers(game: &Game, step: &Step) -> Option<String> {
    let reasons = step.transaction.waived(game, Objection::with_verse)?;
    let acting = |event: &Event| match event {
        Event::Attack { attacker: piece, .. } | Event::Moved { piece, allowance: Some(_), .. } => Some(*piece),
        _ => None,
    };
    Some(match step.events().iter().filter_map(acting).collect::<Vec<_>>().as_slice() {
        [] => format!("Waived: {reasons}."),
        pieces => format!("Waived for {}: {reasons}.", Subject::of(game, pieces).words),
    })
}

/// Fills each `{gap}`. A gap of the form `{is|are}` agrees with `{who}`.
fn fill(wording: &str, who: &Subject, words: &[(&str, &str)]) -> String {
    let mut parts = wording.split('{');
    let mut sentence = parts.next().unwrap_or_default().to_owned();
    for (gap, rest) in parts.filter_map(|part| part.split_once('}')) {
        let word = match gap.split_once('|') {
            Some((singular, plural)) => {
                if who.is_plural {
                    plural
                } else {
                    singular
                }
            }
            None if gap == "who" => &who.words,
            None => words.iter().find(|(name, _)| *name == gap).map_or("", |(_, word)| word),
        };
        sentence.extend([word, rest]);
    }
    sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verbs_agree_and_names_stay_text() {
        let wording = "{who} rush{es|} at {whom}, and {is|are} glad.";
        let scouts = Subject { words: "Scouts".into(), is_plural: true };
        assert_eq!(fill(wording, &scouts, &[("whom", "{who}")]), "Scouts rush at {who}, and are glad.");
        assert_eq!(fill(wording, &Subject::named("{a|b}"), &[("whom", "Bob")]), "{a|b} rushes at Bob, and is glad.");
    }
}
