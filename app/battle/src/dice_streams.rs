//! The dice that the program rolls for the players.

use std::collections::BTreeMap;

use rules::SeededDice;

use crate::TransactionId;

/// Each answer in the log uses up one stream of its seed. So a reopened battle rolls as it would have, and a seed that
/// is given again goes on where it was.
#[derive(Clone, Default)]
pub(crate) struct DiceStreams {
    pub(crate) seed: u64,
    streams_used: BTreeMap<u64, u64>,
}

impl DiceStreams {
    pub(crate) fn count_answers(&mut self, answers: usize) {
        *self.streams_used.entry(self.seed).or_default() += answers as u64;
    }

    /// The dice for the answer that follows `unlogged` more.
    pub(crate) fn cup(&self, unlogged: usize) -> SeededDice {
        SeededDice::new(self.seed, self.streams_used.get(&self.seed).copied().unwrap_or(0) + unlogged as u64)
    }

    /// The dice that an old line gets if it needs more. They are the same however often an amendment is tried.
    pub(crate) fn cup_for(&self, line: TransactionId) -> SeededDice {
        SeededDice::new(self.seed, u64::MAX - u64::from(line.0))
    }
}
