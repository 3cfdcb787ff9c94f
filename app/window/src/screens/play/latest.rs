//! The newest transaction: it plays out on the table, and a result stays up until the players go on.

use std::time::Duration;

use battle::overlay::Overlay;
use battle::{Battle, Transaction, TransactionId};
use egui::Context;
use rules::Event;

use super::standing::Standing;

#[derive(Default)]
pub(super) struct Latest {
    /// The last line of the story that has been noticed; none before the first frame.
    noticed: Option<TransactionId>,
    /// What is playing out, and since when on the window's clock.
    playing: Option<(TransactionId, f64)>,
    /// The result that is held on its card and on the table.
    held: Option<(TransactionId, f64)>,
}

impl Latest {
    /// Notices a new last line, and returns it. One that an undo has uncovered is old news.
    pub(super) fn follow<'a>(&mut self, battle: &'a Battle, standing: &Standing, now: f64) -> Option<&'a Transaction> {
        let &(last, _) = standing.recent.last()?;
        if self.noticed.replace(last).is_none_or(|before| before >= last) {
            return None;
        }
        let line = find(battle, last)?;
        if is_result(line) {
            (self.playing, self.held) = (None, Some((last, now)));
        } else {
            self.playing = Some((last, now));
        }
        Some(line)
    }

    pub(super) fn dismiss(&mut self) {
        self.held = None;
    }

    pub(super) fn result<'a>(&self, battle: &'a Battle) -> Option<&'a Transaction> {
        find(battle, self.held?.0)
    }

    /// What to draw now. It asks for the next frame only while something is in motion.
    pub(super) fn moment(&mut self, context: &Context, battle: &Battle) -> Overlay {
        let now = context.input(|input| input.time);
        let age = |since: f64| Duration::try_from_secs_f64(now - since).unwrap_or_default();
        let mut overlay = Overlay::new();
        self.playing.take_if(|(_, since)| age(*since) >= Overlay::GONE);
        let held = self.held.map(|(id, since)| (id, age(since).min(Overlay::SETTLED), true));
        for (id, age, stays) in held.into_iter().chain(self.playing.map(|(id, since)| (id, age(since), false))) {
            let mut moment = Overlay::new();
            let is_still = (Overlay::SETTLED..Overlay::FADING).contains(&age);
            if let Some(transaction) = find(battle, id) {
                moment.moment(battle.game(), &transaction.events, if is_still { Overlay::SETTLED } else { age });
            }
            if moment != Overlay::new() && !(stays && is_still) {
                context.request_repaint_after(if is_still { Overlay::FADING - age } else { Duration::ZERO });
            }
            overlay.add(moment);
        }
        overlay
    }
}

fn find(battle: &Battle, id: TransactionId) -> Option<&Transaction> {
    battle.history().rev().take_while(|transaction| transaction.id >= id).find(|transaction| transaction.id == id)
}

/// Whether the players have something to read or to do about it.
fn is_result(transaction: &Transaction) -> bool {
    transaction.events.iter().any(|event| {
        matches!(event, Event::Rolled { .. } | Event::Outcome { .. } | Event::Blast { .. } | Event::MarkedByHand)
            || matches!(event, Event::Terrain { .. } if transaction.origin == battle::Origin::Order)
    })
}
