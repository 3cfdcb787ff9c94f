//! Dice that the program rolls.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::Dice;

/// Seeded dice. The same seed and stream give the same faces in every release.
pub struct SeededDice(ChaCha8Rng);

impl SeededDice {
    /// One of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut words = ChaCha8Rng::seed_from_u64(seed);
        words.set_stream(stream);
        Self(words)
    }

    /// One face for each die.
    pub fn roll(&mut self, dice: &Dice) -> Vec<u16> {
        dice.each().map(|sides| self.below(sides.unsigned_abs() as usize) as u16 + 1).collect()
    }

    /// Puts `faces` in any order, by the Fisher-Yates shuffle.
    pub(crate) fn shuffle(&mut self, faces: &mut [u16]) {
        (1..faces.len()).for_each(|last| faces.swap(last, self.below(last + 1)));
    }

    /// Scaling a 64-bit word is fair to one part in 10^16, and needs no rejection loop.
    fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.0.next_u64()) * limit as u128) >> 64) as usize
    }
}
