//! The game and its tags at one point of the story.

use rules::{Action, Game};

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

    /// A move that the players order pins its piece, and one that the camera sees lets it follow its tag again.
    pub(crate) fn pins_after(&self, origin: Origin, action: &Action) -> Vec<Tagging> {
        let movers = action.orders.iter().filter(|order| order.to.is_some()).filter_map(|order| order.actor);
        match origin {
            Origin::Camera => movers.filter(|&piece| self.tags.is_pinned(piece)).map(Tagging::Unpinned).collect(),
            _ => movers.map(Tagging::Pinned).collect(),
        }
    }
}
