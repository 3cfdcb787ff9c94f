//! Several orders settled as one, with their dice thrown together.

use std::collections::VecDeque;

use super::Referee;
use crate::kit::{Pausable, Pause, Resolver};
use crate::model::{Action, Dice, Event, Game, Need, Order, Piece, PieceId, Roll};

/// The rolls that have been thrown for one order before its turn, with their faces.
type Ahead = VecDeque<(Dice, Vec<u16>)>;

impl Referee {
    /// Throws the orders' dice together, and then settles each in turn. A shot whose target has fallen by then is wasted.
    pub(super) fn carry_out_volley(&self, resolver: &mut Resolver<'_>, action: &Action) -> Pausable {
        let thrown = self.throw_ahead(resolver, action)?;
        let (before, mut wasted) = (resolver.game.clone(), 0);
        for (order, ahead) in action.orders.iter().zip(thrown) {
            let alive = |game: &Game, id: &PieceId| game.piece(*id).is_some_and(Piece::is_alive);
            let fallen = |id: &PieceId| alive(&before, id) && !alive(&resolver.game, id);
            if order.actor.filter(fallen).is_some() {
                continue;
            }
            if order.target_piece().filter(fallen).is_some() {
                wasted += 1;
                self.ruleset.spend(resolver, order)?;
                continue;
            }
            resolver.rolled_ahead = ahead;
            self.carry_out(resolver, order)?;
            resolver.rolled_ahead.clear();
            self.settle(resolver)?;
        }
        match wasted {
            0 => {}
            1 => resolver.say_aside("One shot is wasted on the fallen."),
            _ => resolver.say_aside(format!("{wasted} shots are wasted on the fallen.")),
        }
        Ok(())
    }

    /// Asks for each order's first roll at once and, if the action goes by handfuls, for each one's next, and so on.
    ///
    /// Each is tried as if it were alone. Its dice are used in order or not at all, so no face decides whether it is
    /// itself used, and the odds are those of rolling each when it is needed.
    fn throw_ahead(&self, resolver: &mut Resolver<'_>, action: &Action) -> Pausable<Vec<Ahead>> {
        let mut thrown = vec![Ahead::new(); action.orders.len()];
        // The first order may open a phase, which is not worth doing again for each of the others.
        let mut game = resolver.game.clone();
        let opening = action.orders.first().map(|first| self.trial(&game, first, Ahead::new()).1).unwrap_or_default();
        opening.iter().filter(|event| matches!(event, Event::Turn { .. })).for_each(|event| game.apply(event));
        let mut trials: Vec<_> = action.orders.iter().map(|order| self.trial(&game, order, Ahead::new())).collect();
        while trials.iter().any(|(next, _)| next.is_some()) {
            let faces = resolver.faces(trials.iter().filter_map(|(next, _)| next.clone()).collect());
            if faces.is_err() && thrown.iter().any(|ahead| !ahead.is_empty()) {
                // What the dice have done so far is shown meanwhile. Who falls is not known until all are in.
                let shown = |event: &Event| matches!(event, Event::Attack { .. } | Event::Rolled { .. });
                resolver.events.extend(trials.drain(..).flat_map(|(_, events)| events).filter(shown));
            }
            let waiting =
                trials.iter_mut().zip(&mut thrown).zip(&action.orders).filter(|((trial, _), _)| trial.0.is_some());
            for (((trial, ahead), order), faces) in waiting.zip(faces?) {
                ahead.extend(trial.0.take().map(|roll| (roll.dice, faces)));
                if action.by_handfuls {
                    *trial = self.trial(&game, order, ahead.clone());
                }
            }
        }
        Ok(thrown)
    }

    /// The roll that an order would want after those that are thrown `ahead`, and its events up to there.
    pub(super) fn trial(&self, game: &Game, order: &Order, ahead: Ahead) -> (Option<Roll>, Vec<Event>) {
        let mut resolver = Resolver::new(game, &self.marks, |_| None);
        resolver.rolled_ahead = ahead;
        let next = match self.carry_out(&mut resolver, order) {
            Err(Pause::Need(Need::Rolls(rolls))) => <[Roll; 1]>::try_from(rolls).ok().map(|[roll]| roll),
            _ => None,
        };
        (next, resolver.events)
    }
}

#[cfg(test)]
mod tests;
