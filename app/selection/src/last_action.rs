//! The newest transaction: it plays out on the table, and a result stays up until the players go on.

use std::time::Duration;

use battle::overlay::Overlay;
use battle::{Battle, Transaction, TransactionId};
use rules::{Event, PieceId};

use crate::BattleSummary;

#[derive(Default)]
pub(crate) struct LastAction {
    /// The last line of the story that has been noticed.
    noticed: Option<TransactionId>,
    /// What is playing out, and since when on the screen's clock.
    playing: Option<(TransactionId, Duration)>,
    /// The result that is held on its card and on the table.
    held: Option<(TransactionId, Duration)>,
    /// The pieces that have been ticked off on its checklist.
    pub(crate) ticked: Vec<PieceId>,
    now: Duration,
}

impl LastAction {
    /// Takes the story so far as old news.
    pub(crate) fn after(summary: &BattleSummary) -> Self {
        Self { noticed: summary.recent.last().map(|&(id, _)| id), ..Self::default() }
    }

    /// Notices a new last line, and returns it. One that an undo has uncovered is old news.
    pub(crate) fn follow<'a>(
        &mut self,
        battle: &'a Battle,
        summary: &BattleSummary,
        now: Duration,
    ) -> Option<&'a Transaction> {
        self.now = now;
        let &(last, _) = summary.recent.last()?;
        if self.noticed.replace(last) >= Some(last) {
            return None;
        }
        let line = battle.transaction(last)?;
        if is_result(line) {
            self.playing = None;
            self.held = Some((last, now));
            self.ticked.clear();
        } else {
            self.playing = Some((last, now));
        }
        Some(line)
    }

    pub(crate) fn dismiss(&mut self) {
        self.held = None;
    }

    pub(crate) fn result<'a>(&self, battle: &'a Battle) -> Option<&'a Transaction> {
        battle.transaction(self.held?.0)
    }

    /// How long the result has been up.
    pub(crate) fn result_age(&self) -> Option<Duration> {
        self.held.map(|(_, since)| self.now.saturating_sub(since))
    }

    /// What a screen that cannot animate shows: the result, and anything else until it would fade.
    pub(crate) fn on_show(&self) -> [Option<TransactionId>; 2] {
        let playing = self.playing.filter(|&(_, since)| self.now.saturating_sub(since) < Overlay::FADING);
        [self.held, playing].map(|shown| shown.map(|(id, _)| id))
    }

    /// Draws what is playing out. Returns how soon it must be drawn again, unless all is still for good.
    pub(crate) fn draw(&self, overlay: &mut Overlay, battle: &Battle) -> Option<Duration> {
        let held = self.held.map(|(id, since)| (id, self.now.saturating_sub(since).min(Overlay::SETTLED), true));
        let playing = self.playing.map(|(id, since)| (id, self.now.saturating_sub(since), false));
        let mut waits = Vec::new();
        for (id, age, stays) in held.into_iter().chain(playing).filter(|&(_, age, _)| age < Overlay::GONE) {
            let Some(transaction) = battle.transaction(id) else { continue };
            let is_still = (Overlay::still_from(&transaction.events)..Overlay::FADING).contains(&age);
            let mut moment = Overlay::new();
            moment.moment(battle.game(), &transaction.events, if is_still { Overlay::SETTLED } else { age });
            if moment != Overlay::new() && !(stays && is_still) {
                waits.push(if is_still { Overlay::FADING - age } else { Duration::ZERO });
            }
            overlay.add(moment);
        }
        waits.into_iter().min()
    }
}

/// Whether the players have something to read or to do about it.
fn is_result(transaction: &Transaction) -> bool {
    transaction.events.iter().any(|event| {
        matches!(event, Event::Rolled { .. } | Event::Outcome { .. } | Event::Blast { .. } | Event::MarkedByHand)
            || matches!(event, Event::Terrain { .. } if transaction.origin == battle::Origin::Order)
    })
}
