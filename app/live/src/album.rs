//! Choosing the hands-free pictures that a report needs: each turn, and before and after each kill.

use battle::{Battle, Footing, TransactionId};
use rules::{Condition, Event};

#[derive(Default)]
pub(crate) struct Album {
    /// The last transaction looked at; none before the first picture.
    read_to: Option<TransactionId>,
    /// The story has moved on since the last picture.
    due: bool,
    /// A model has been moved since the last picture.
    stale: bool,
    /// Someone has died, and no hand has come for the model yet.
    casualty: bool,
}

impl Album {
    /// Whether to keep the present frame.
    pub(crate) fn wants(&mut self, battle: &Battle, still: bool, footing: Footing) -> bool {
        let read_to = std::mem::replace(&mut self.read_to, battle.history().next_back().map(|last| last.id));
        self.due |= read_to.is_none();
        let news = battle.history().rev().take_while(|transaction| read_to.is_some_and(|last| transaction.id > last));
        for event in news.flat_map(|transaction| &transaction.events).collect::<Vec<_>>().into_iter().rev() {
            match event {
                Event::Moved { .. } => self.stale = true,
                Event::Turn { .. } | Event::Ended { .. } | Event::Attack { .. } => self.due |= self.stale,
                Event::Became { condition: Condition::Dead, .. } => self.casualty = true,
                _ => {}
            }
        }
        if !still && std::mem::take(&mut self.casualty) {
            self.due = true;
        }
        let keep = footing == Footing::Photograph || (self.due && still);
        if keep {
            (self.due, self.stale) = (false, false);
        }
        keep
    }
}
