//! The game and its tags at one point of the story.

use rules::{Action, Game, Order};
use tabletop::Inches;

use crate::{Origin, Tagging, Tags, Transaction};

/// The fold of some transactions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The game.
    pub game: Game,
    /// Which tag stands for which piece.
    pub tags: Tags,
}

impl State {
    pub(crate) fn after<'a>(transactions: impl IntoIterator<Item = &'a Transaction>) -> Self {
        let mut state = Self::default();
        transactions.into_iter().for_each(|transaction| state.apply(transaction));
        state
    }

    /// Folds in one more.
    pub fn apply(&mut self, transaction: &Transaction) {
        self.game.extend(&transaction.events);
        transaction.tagging.iter().for_each(|change| self.tags.apply(change));
    }

    /// A place that the players choose pins its piece, and one that the camera has measured lets it be followed again.
    pub(crate) fn pins_after(&self, origin: Origin, action: &Action) -> Vec<Tagging> {
        let pin = |order: &Order| {
            let (piece, to) = order.actor.zip(order.to)?;
            if origin == Origin::Camera || to.error > Inches::ZERO {
                self.tags.is_pinned(piece).then_some(Tagging::Unpinned(piece))
            } else {
                Some(Tagging::Pinned(piece))
            }
        };
        action.orders.iter().filter_map(pin).collect()
    }
}
