//! What the host has made of the report's story. It changes nothing in the game, and Undo passes over it.

use std::collections::BTreeMap;

use rules::PieceId;
use serde::{Deserialize, Serialize};

use crate::{Error, TransactionId};

/// Longer words would not fit in a forum's post, or in a bubble.
const MOST_CHARACTERS: usize = 20_000;
const MOST_SPOKEN: usize = 200;
/// Of each of a beat's close-ups, bubbles and portraits.
const MOST_EXTRAS: usize = 6;

/// One change to the story, which replaces any earlier one to the same part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum StoryEdit {
    /// The `text` that opens a `turn`, or with none the whole report.
    Introduction { turn: Option<u32>, text: String },
    /// A beat as the host wants it.
    Beat(BeatEdit),
}

/// The host's changes to the beat that runs from one transaction to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BeatEdit {
    /// Its first transaction.
    pub first: TransactionId,
    /// Its last.
    pub last: TransactionId,
    /// Words in place of the program's.
    pub text: Option<String>,
    /// Whether it is left out of the report.
    pub is_hidden: bool,
    /// The file names of the close-ups that are pinned to it.
    pub close_ups: Vec<String>,
    /// Its speech bubbles.
    pub speech: Vec<Speech>,
    /// The pieces whose portraits are set into its picture.
    pub portraits: Vec<PieceId>,
}

/// A speech bubble.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speech {
    /// Who speaks.
    pub piece: PieceId,
    /// What they say.
    pub words: String,
    /// Where it points in the beat's first close-up, in shares of the width and height. With none it is on the table.
    pub in_close_up: Option<[f32; 2]>,
}

/// The changes that stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoryEdits {
    introductions: BTreeMap<Option<u32>, String>,
    beats: BTreeMap<TransactionId, BeatEdit>,
}

impl BeatEdit {
    /// One that changes nothing.
    pub fn none(first: TransactionId, last: TransactionId) -> Self {
        Self { first, last, text: None, is_hidden: false, close_ups: vec![], speech: vec![], portraits: vec![] }
    }
}

impl StoryEdit {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let within = |count: usize, most: usize, what: &str| {
            let refusal = || Error::Invalid(format!("that is over {most} {what}; use fewer"));
            if count <= most { Ok(()) } else { Err(refusal()) }
        };
        match self {
            Self::Introduction { text, .. } => within(text.chars().count(), MOST_CHARACTERS, "characters"),
            Self::Beat(beat) => {
                within(beat.text.iter().flat_map(|text| text.chars()).count(), MOST_CHARACTERS, "characters")?;
                within(beat.close_ups.len(), MOST_EXTRAS, "close-ups in a beat")?;
                within(beat.speech.len(), MOST_EXTRAS, "bubbles in a beat")?;
                within(beat.portraits.len(), MOST_EXTRAS, "portraits in a beat")?;
                let mut spoken = beat.speech.iter().map(|speech| speech.words.chars().count());
                spoken.try_for_each(|count| within(count, MOST_SPOKEN, "characters in a bubble"))
            }
        }
    }
}

impl StoryEdits {
    /// What opens a `turn`, or with none the whole report. It may be empty.
    pub fn introduction(&self, turn: Option<u32>) -> &str {
        self.introductions.get(&turn).map_or("", String::as_str)
    }

    /// The changes to the beat that a transaction is in.
    pub fn beat(&self, id: TransactionId) -> Option<&BeatEdit> {
        self.beats.range(..=id).next_back().map(|(_, beat)| beat).filter(|beat| id <= beat.last)
    }

    pub(crate) fn enter(&mut self, edit: StoryEdit) {
        match edit {
            StoryEdit::Introduction { turn, text } => _ = self.introductions.insert(turn, text),
            StoryEdit::Beat(beat) => {
                self.beats.retain(|_, other| other.last < beat.first || beat.last < other.first);
                if beat != BeatEdit::none(beat.first, beat.last) {
                    self.beats.insert(beat.first, beat);
                }
            }
        }
    }
}
